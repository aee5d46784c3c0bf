//! Debug info: how much of it is wanted, and the records and calls that describe a variable inside a body.

use super::{Constant, DebugStyle, Function, Inst, Keyword, List, Module, Opcode, Pools, Value};

/// How much debug info to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugDetail {
    Nothing,
    /// What ties instructions to places in the source.
    Lines,
    All,
}

impl DebugDetail {
    /// Whether nodes of a kind stay. A tuple has the empty kind.
    pub fn keeps(self, kind: &[u8]) -> bool {
        const FOR_LINES: [&[u8]; 6] =
            [b"DILocation", b"DISubprogram", b"DILexicalBlock", b"DILexicalBlockFile", b"DIFile", b"DICompileUnit"];
        match self {
            Self::Nothing => kind.is_empty(),
            Self::Lines => kind.is_empty() || FOR_LINES.contains(&kind),
            Self::All => true,
        }
    }
}

impl Pools {
    /// What a reader puts in place of a debug node that is not wanted. Only `strip-debug` may meet it, and removes it.
    pub fn unread_node(&mut self) -> Value {
        let kind = Some(self.str("DIUnread"));
        self.constant(Constant::Node { kind, fields: List::EMPTY })
    }
}

impl Module {
    /// What a debug record or a call of a debug intrinsic is, such as `declare` or `value`.
    pub fn debug_kind(&self, function: &Function, inst: &Inst) -> Option<&[u8]> {
        if inst.opcode == Opcode::DebugRecord {
            return self.pools[self.pools[inst.flags].first()?.key()?].strip_prefix(b"#dbg_");
        }
        self.callee_name(function.call(inst)?.callee).strip_prefix(b"llvm.dbg.")
    }

    /// Whether it is an instruction that does something when the program runs.
    pub fn is_code(&self, function: &Function, inst: &Inst) -> bool {
        inst.opcode.is_instruction() && self.debug_kind(function, inst).is_none()
    }

    /// What debug info says in place of a value that is gone.
    pub fn lost_value(&self) -> Value {
        // Releases that have records all have `poison`; older ones may not.
        let has_records = self.dialect.debug_style == Some(DebugStyle::Records);
        Value::Keyword(if has_records { Keyword::Poison } else { Keyword::Undef })
    }
}
