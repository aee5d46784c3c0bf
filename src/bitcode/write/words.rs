//! What the words before and after an instruction's operands come to.

use super::{Writer, Written, refused};
use crate::bitcode::attributes::bits_of;
use crate::bitcode::codes::{self, place_of};
use crate::collections::{HashMap, IndexSet};
use crate::ir::{AddrSpace, Attr, Attrs, Opcode};

/// Few lists of words serve all instructions, so each is read once.
pub struct Words {
    flags: HashMap<(Opcode, Attrs), Flags>,
    suffixes: HashMap<Attrs, Suffix>,
    pub scopes: IndexSet<Vec<u8>>,
}

impl Default for Words {
    fn default() -> Self {
        let scopes = codes::FIXED_SCOPES.iter().map(|scope| scope.as_bytes().to_vec()).collect();
        Self { flags: HashMap::default(), suffixes: HashMap::default(), scopes }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub bits: u64,
    /// A predicate, an atomic operation or a calling convention.
    pub choice: u64,
    pub is_volatile: bool,
    pub is_atomic: bool,
    pub is_weak: bool,
}

#[derive(Clone, Copy)]
pub struct Suffix {
    /// As it is stored.
    pub alignment: u64,
    pub scope: u64,
    pub ordering: u64,
    pub failure_ordering: u64,
    pub space: AddrSpace,
}

/// An alignment is stored as its logarithm plus one.
pub fn stored_alignment(bytes: Option<u64>) -> u64 {
    bytes.and_then(u64::checked_ilog2).map_or(0, |logarithm| u64::from(logarithm) + 1)
}

impl Writer<'_> {
    #[inline]
    pub fn flags(&mut self, opcode: Opcode, attrs: Attrs) -> Written<Flags> {
        if attrs.is_empty() {
            return Ok(Flags::default());
        } else if let Some(&known) = self.words.flags.get(&(opcode, attrs)) {
            return Ok(known);
        }
        let mut flags = Flags::default();
        for &attr in &self.module.pools[attrs] {
            if self.add_flag(opcode, attr, &mut flags).is_none() {
                return Err(refused(format!("{} on `{}`", self.quoted(attr.key().unwrap_or_default()), opcode.word())));
            }
        }
        // Before there was `nusw`, `inbounds` did not imply it.
        if opcode == Opcode::GetElementPtr && self.release < 19 {
            flags.bits &= 1;
        }
        self.words.flags.insert((opcode, attrs), flags);
        Ok(flags)
    }

    fn add_flag(&self, opcode: Opcode, attr: Attr, flags: &mut Flags) -> Option<()> {
        let pools = &self.module.pools;
        let word = &pools[attr.key().unwrap_or_default()];
        if let Attr::Word(_) = attr
            && let Some(bits) = bits_of(codes::flags_of(opcode), [word])
        {
            flags.bits |= bits;
            return Some(());
        }
        match (opcode, word) {
            _ if opcode.is_call() && pools.is_calling_convention(attr) => {
                flags.choice = pools.convention_number(attr)?.into()
            }
            // All else there belongs to the result.
            _ if opcode.is_call() => {}
            (Opcode::GetElementPtr, b"inrange") => {}
            (Opcode::ICmp, _) => {
                flags.choice = codes::FIRST_INTEGER_PREDICATE + place_of(&codes::INTEGER_PREDICATES, word)?
            }
            (Opcode::FCmp, _) => flags.choice = place_of(&codes::FLOAT_PREDICATES, word)?,
            (Opcode::Load | Opcode::Store | Opcode::CmpXchg | Opcode::AtomicRmw, b"volatile") => {
                flags.is_volatile = true
            }
            (Opcode::Load | Opcode::Store, b"atomic") => flags.is_atomic = true,
            (Opcode::CmpXchg, b"weak") => flags.is_weak = true,
            (Opcode::AtomicRmw, _) => flags.choice = place_of(&codes::ATOMIC_OPERATIONS, word)?,
            _ => return None,
        }
        Some(())
    }

    /// The suffix of a stack slot, an access or a fence.
    #[inline]
    pub fn suffix(&mut self, attrs: Attrs) -> Written<Suffix> {
        if let Some(&known) = self.words.suffixes.get(&attrs) {
            return Ok(known);
        }
        const WHOLE_SYSTEM: u64 = 1;
        let pools = &self.module.pools;
        let mut suffix =
            Suffix { alignment: 0, scope: WHOLE_SYSTEM, ordering: 0, failure_ordering: 0, space: AddrSpace::DEFAULT };
        for &attr in &pools[attrs] {
            let word = attr.key().unwrap_or_default();
            match (attr, place_of(&codes::ORDERINGS, &pools[word]), pools.string_in(attr)) {
                (Attr::Align(bytes), ..) => suffix.alignment = stored_alignment(Some(bytes)),
                (Attr::AddrSpace(space), ..) => suffix.space = space,
                (_, Some(ordering), _) if suffix.ordering == 0 => suffix.ordering = ordering,
                (_, Some(ordering), _) => suffix.failure_ordering = ordering,
                (_, _, Some(scope)) if pools.is(word, "syncscope") => {
                    suffix.scope = self.words.scopes.insert_full(scope).0 as u64
                }
                _ => return Err(refused(self.quoted(word))),
            }
        }
        self.words.suffixes.insert(attrs, suffix);
        Ok(suffix)
    }
}

/// The number of a cast or of a binary operation.
pub fn operation(opcode: Opcode) -> u64 {
    let table: &[Opcode] = if opcode.is_cast() { &codes::CASTS } else { &codes::INTEGER_OPERATIONS };
    match table.iter().position(|&known| known == opcode) {
        Some(place) => place as u64,
        None => codes::number(&codes::FLOAT_OPERATIONS, opcode).unwrap_or_default(),
    }
}
