//! Sorts the words of an instruction or of a symbol's header into their fields.

use super::attrs::Word;
use super::{Actions, Count};
use crate::ir::{
    AtomicOperation, Attr, Attrs, CallingConv, Convention, Detail, DllStorage, Flag, Flags, Modifiers, Opcode,
    Ordering, Piece, PieceKind, Predicate, SyncScope, ThreadLocalMode, UnnamedAddr, Visibility, string,
};
use crate::llvm::Releases;
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Token, decimal};

/// The words between an opcode and its first type.
#[derive(Clone, Copy, Default)]
pub struct Leading {
    pub flags: Flags,
    pub predicate: Option<Predicate>,
    pub atomic: AtomicWords,
    pub convention: CallingConv,
    /// The attributes of a call's result, or whatever else is left.
    pub rest: Attrs,
}

/// The leading words of an atomic instruction, which wait for its orderings.
#[derive(Clone, Copy, Default)]
pub struct AtomicWords {
    /// Whether a load or a store says `atomic`.
    pub is_atomic: bool,
    pub operation: Option<AtomicOperation>,
}

impl Actions<'_> {
    // Returning the result through memory would stall the processor once for each instruction.
    #[inline(always)]
    pub(super) fn pop_leading(&mut self, at: Token, opcode: Opcode, count: Count) -> Fallible<Leading> {
        let mut leading = Leading::default();
        if count > 0 {
            leading.rest = self.pop_attrs_except(count, |this, word| this.take_leading(opcode, word, &mut leading));
        }
        if matches!(opcode, Opcode::ICmp | Opcode::FCmp) && leading.predicate.is_none() {
            return Err(Fault::syntax(
                at,
                format!("expected a predicate of `{}`", opcode.word()),
            ));
        }
        Ok(leading)
    }

    #[inline(always)]
    fn take_leading(&mut self, opcode: Opcode, word: Word, leading: &mut Leading) -> bool {
        if let Word::Plain(token) = word {
            let text = token.text(self.text);
            // A call's `swifterror` and the like are attributes.
            let is_flag = |flag: &Flag| !opcode.is_call() || Flags::FAST_MATH.has(*flag);
            if let Some(flag) = Flag::from_word(text).filter(is_flag) {
                leading.flags = leading.flags.with(flag);
                return true;
            } else if text == Flag::FAST.as_bytes() {
                leading.flags = leading.flags | Flags::FAST_MATH;
                return true;
            }
            match opcode {
                Opcode::ICmp | Opcode::FCmp if leading.predicate.is_none() => {
                    leading.predicate = Predicate::from_word(opcode, text);
                    return leading.predicate.is_some();
                }
                Opcode::AtomicRmw if leading.atomic.operation.is_none() => {
                    leading.atomic.operation = AtomicOperation::from_word(text);
                    return leading.atomic.operation.is_some();
                }
                Opcode::Load | Opcode::Store if text == b"atomic" => {
                    leading.atomic.is_atomic = true;
                    return true;
                }
                _ => {}
            }
        }
        let mut convention = leading.convention;
        let is_taken = opcode.is_call() && self.take_convention(word, &mut convention);
        leading.convention = convention;
        is_taken
    }

    /// Takes `fastcc`, `cc 10`, `cc10` or `riscv_vls_cc(32)`, unless there has been a convention already.
    fn take_convention(&mut self, word: Word, convention: &mut CallingConv) -> bool {
        let numbered = |digits: &[u8]| {
            let number = u16::try_from(decimal(digits)?).ok().filter(|_| !digits.is_empty())?;
            Some(CallingConv::numbered(number, Releases::ALL))
        };
        let found = match word {
            Word::Convention(number) => numbered(number.text(self.text)),
            Word::Plain(token) => {
                let text = token.text(self.text);
                Convention::from_word(text)
                    .map(CallingConv::named)
                    .or_else(|| numbered(text.strip_prefix(b"cc")?))
            }
            Word::Applied(token, pieces) if token.text(self.text).ends_with(b"cc") => match self.module.pools[pieces] {
                [
                    Piece {
                        kind: PieceKind::Number(number),
                        ..
                    },
                ] if let Some(number) = self.module.pools.as_u64(number) => {
                    let name = format!("{}({number})", string::lossy(token.text(self.text)));
                    Convention::from_word(name.as_bytes()).map(CallingConv::named)
                }
                _ => None,
            },
            _ => None,
        };
        match found {
            Some(found) if *convention == CallingConv::C => {
                *convention = found;
                true
            }
            _ => false,
        }
    }

    /// The scope and the orderings after the operands of an instruction, if it has any words there.
    pub(super) fn pop_atomic(&mut self, at: Token, opcode: Opcode, leading: AtomicWords) -> Fallible<Detail> {
        let (mut scope, mut orderings) = (SyncScope::SYSTEM, Vec::new());
        for word in std::mem::take(&mut self.stacks.words) {
            match word {
                Word::Plain(token) if let Some(ordering) = Ordering::from_word(token.text(self.text)) => {
                    orderings.push(ordering);
                }
                Word::Applied(token, pieces) if token.text(self.text) == b"syncscope" && orderings.is_empty() => {
                    let name = match self.module.pools[pieces] {
                        [
                            Piece {
                                kind: PieceKind::Token(name),
                                ..
                            },
                        ] => &self.module.pools[name],
                        _ => &[],
                    };
                    let [b'"', name @ .., b'"'] = name else {
                        return Err(Fault::syntax(token, "expected the name of a scope, in quotes"));
                    };
                    let name = string::unescape(name).into_owned();
                    scope = SyncScope(self.pools().str(name));
                }
                Word::Plain(token) | Word::Applied(token, _) => {
                    return Err(Fault::syntax(token, "expected an ordering"));
                }
                _ => return Err(Fault::syntax(at, "expected an ordering")),
            }
        }
        let (expected, words) = match opcode {
            Opcode::CmpXchg => (2, "two orderings"),
            Opcode::Fence | Opcode::AtomicRmw => (1, "one ordering"),
            _ if leading.is_atomic => (1, "one ordering"),
            _ => (0, "no ordering without `atomic`"),
        };
        match orderings[..] {
            [ordering, ..] if orderings.len() == expected => {
                let failure_ordering = orderings.get(1).copied();
                Ok(Detail::Atomic {
                    ordering,
                    failure_ordering,
                    operation: leading.operation,
                    scope,
                })
            }
            _ => Err(Fault::syntax(
                at,
                format!("expected {words} in this `{}`", opcode.word()),
            )),
        }
    }

    /// Puts a word of a symbol's header into `modifiers`, if it belongs there.
    pub(super) fn take_modifier(&mut self, word: Word, modifiers: &mut Modifiers) -> bool {
        match word {
            Word::Plain(token) => match token.text(self.text) {
                b"dso_local" => modifiers.is_dso_local = true,
                b"dso_preemptable" => modifiers.is_dso_local = false,
                b"thread_local" => modifiers.thread_local = Some(ThreadLocalMode::GeneralDynamic),
                b"externally_initialized" => modifiers.is_externally_initialized = true,
                text if let Some(visibility) = Visibility::from_word(text) => modifiers.visibility = visibility,
                text if let Some(storage) = DllStorage::from_word(text) => modifiers.dll_storage = Some(storage),
                text if let Some(unnamed) = UnnamedAddr::from_word(text) => modifiers.unnamed_addr = Some(unnamed),
                _ => return self.take_convention(word, &mut modifiers.convention),
            },
            Word::Applied(token, pieces) if token.text(self.text) == b"thread_local" => {
                let [
                    Piece {
                        kind: PieceKind::Token(mode),
                        ..
                    },
                ] = self.module.pools[pieces]
                else {
                    return false;
                };
                let Some(mode) = ThreadLocalMode::from_word(&self.module.pools[mode]) else {
                    return false;
                };
                modifiers.thread_local = Some(mode);
            }
            Word::Attr(Attr::AddrSpace(space)) => modifiers.space = Some(space),
            _ => return self.take_convention(word, &mut modifiers.convention),
        }
        true
    }
}
