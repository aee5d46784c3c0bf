//! The numbers for the flags, the scope and the calling convention of an instruction.

use super::{Writer, Written, refused};
use crate::bitcode::{codes, flags};
use crate::collections::{HashMap, IndexSet};
use crate::ir::{Atomic, AttrKind, Attrs, CallingConv, Flags, Inst, Opcode, SyncScope};

pub struct Numbers {
    /// Few sets of flags serve all instructions, so each is worked out once.
    flags: HashMap<(Opcode, Flags), u64>,
    /// The names of the scopes, by their numbers.
    pub scopes: IndexSet<Vec<u8>>,
}

impl Default for Numbers {
    fn default() -> Self {
        let scopes = codes::FIXED_SCOPES
            .iter()
            .map(|scope| scope.as_bytes().to_vec())
            .collect();
        Self {
            flags: HashMap::default(),
            scopes,
        }
    }
}

impl Writer<'_> {
    /// The operand of flags. `others` holds what the tables do not know, which has no bit.
    #[inline]
    pub fn flags(&mut self, opcode: Opcode, flags: Flags, others: Attrs) -> Written<u64> {
        if flags.is_empty() && others.is_empty() {
            Ok(0)
        } else {
            self.some_flags(opcode, flags, others)
        }
    }

    fn some_flags(&mut self, opcode: Opcode, flags: Flags, others: Attrs) -> Written<u64> {
        let refusal = |word: &str| refused(format!("`{word}` on `{}`", opcode.word()));
        if let Some(&unknown) = self.module.pools[others]
            .iter()
            .find(|attr| !attr.is(AttrKind::InRange))
        {
            return Err(refusal(&self.module.pools.attr_name(unknown)));
        } else if let Some(&known) = self.numbers.flags.get(&(opcode, flags)) {
            return Ok(known);
        }
        let bits = flags::encode(opcode, flags, self.release).map_err(|flag| refusal(flag.word()))?;
        self.numbers.flags.insert((opcode, flags), bits);
        Ok(bits)
    }

    /// The operands for the ordering and the scope, which most records have side by side.
    pub fn ordering_and_scope(&mut self, inst: &Inst) -> Written<[u64; 2]> {
        let Some(Atomic {
            ordering,
            scope: SyncScope(name),
            ..
        }) = inst.atomic()
        else {
            return Err(refused(format!("`{}` without an ordering", inst.opcode.word())));
        };
        Ok([
            ordering.code(),
            self.numbers.scopes.insert_full(self.module.pools[name].to_vec()).0 as u64,
        ])
    }

    /// The number of a convention. One that the tables do not know stands among `result_attrs`, and has none.
    #[inline]
    pub fn convention(&self, convention: CallingConv, result_attrs: Attrs) -> Written<u64> {
        match self.module.pools.unknown_convention(result_attrs) {
            Some(word) => Err(refused(format!(
                "the convention `{}`",
                self.module.pools.attr_name(word)
            ))),
            None if convention.number() > CallingConv::LARGEST => {
                Err(refused(format!("the convention `{convention}`")))
            }
            None => Ok(convention.number().into()),
        }
    }
}
