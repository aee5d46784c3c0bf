//! What describes a variable inside a body: debug records, and the calls of intrinsics that came before them.

use super::{DebugStyle, Function, Inst, Keyword, Module, Opcode, Value};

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
