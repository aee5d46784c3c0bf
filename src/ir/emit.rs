//! Inserting instructions.

use super::{Attrs, Function, Inst, LocalId, Module, Opcode, Operand, TypeId, Value};

/// Builds a function's new list of instructions.
pub struct Emitter<'a> {
    pub function: &'a mut Function,
    /// The line that new instructions are put down to.
    pub line: u32,
}

impl<'a> Emitter<'a> {
    /// Takes the instructions out of `function`, and lets `each` emit what is to stand for every one of them.
    pub fn rebuild(function: &'a mut Function, mut each: impl FnMut(&mut Self, Inst)) {
        let old = std::mem::take(&mut function.insts);
        function.insts.reserve(old.len());
        let mut emitter = Self { function, line: 0 };
        for inst in old {
            emitter.line = inst.line;
            each(&mut emitter, inst);
        }
    }

    pub fn keep(&mut self, inst: Inst) {
        self.function.insts.push(inst);
    }

    /// Emits an instruction that defines `result`, or else a new local.
    pub fn define(
        &mut self,
        result: Option<LocalId>,
        opcode: Opcode,
        ty: Option<TypeId>,
        operands: &[Operand],
        suffix: Attrs,
    ) -> Value {
        let result = result.unwrap_or_else(|| self.function.new_local());
        let inst = self.function.new_inst(opcode, self.line, operands);
        self.keep(Inst { result: Some(result), ty, suffix, ..inst });
        Value::Local(result)
    }

    pub fn cast(&mut self, result: Option<LocalId>, opcode: Opcode, source: Operand, ty: TypeId) -> Value {
        self.define(result, opcode, Some(ty), &[source], Attrs::EMPTY)
    }

    pub fn load(&mut self, module: &mut Module, ty: TypeId, pointer: Operand, align: u64) -> Value {
        let suffix = module.pools.aligned(align);
        self.define(None, Opcode::Load, Some(ty), &[Operand { attrs: Attrs::EMPTY, ..pointer }], suffix)
    }

    pub fn store(&mut self, module: &mut Module, value: Operand, pointer: Operand, align: u64) {
        let inst =
            self.function.new_inst(Opcode::Store, self.line, &[value, Operand { attrs: Attrs::EMPTY, ..pointer }]);
        self.keep(Inst { suffix: module.pools.aligned(align), ..inst });
    }
}
