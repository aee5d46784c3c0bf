//! A function's parameters and body.

use super::{Attachment, Attrs, Call, Id, Inst, LocalId, Name, Opcode, Operand, Span, Value};

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub local: LocalId,
    pub attrs: Attrs,
    /// Whether its name or number is written. LLVM before 10 takes no number here.
    pub written: bool,
}

/// Everything local to a function. Its signature is the type of its [`super::Symbol`].
///
/// The tables are the function's own, so bodies can be parsed and printed side by side. `operands` and
/// `attachments` may hold entries that no instruction spans any more; the walker skips those, so their ids
/// may mean nothing, and they must never be read.
#[derive(Clone, Default)]
pub struct Function {
    pub params: Vec<Param>,
    /// Names by [`LocalId`]. A number here is the one that was read; the printer makes its own.
    pub locals: Vec<Name>,
    /// The blocks, one after another, each starting with its label. Empty in a declaration.
    pub insts: Vec<Inst>,
    pub operands: Vec<Operand>,
    pub attachments: Vec<Attachment>,
}

impl Function {
    /// A declaration whose parameters have these attributes.
    pub fn declared(params: impl Iterator<Item = Attrs>) -> Self {
        let mut function = Self::default();
        function.params = params.map(|attrs| Param { local: function.new_local(), attrs, written: false }).collect();
        function
    }

    /// A definition with the same parameters, whose body is `unreachable`.
    pub fn stub(&self) -> Self {
        let mut stub = Self::declared(self.params.iter().map(|param| param.attrs));
        let label = Inst { result: Some(stub.new_local()), ..Inst::new(Opcode::ImplicitLabel, 0) };
        stub.insts = vec![label, Inst::new(Opcode::Unreachable, 0)];
        stub
    }

    pub fn operands(&self, inst: &Inst) -> &[Operand] {
        &self.operands[inst.operands.range()]
    }

    pub fn attachments(&self, inst: &Inst) -> &[Attachment] {
        &self.attachments[inst.attachments.range()]
    }

    pub fn call(&self, inst: &Inst) -> Option<Call<'_>> {
        inst.opcode.is_call().then(|| Call::new(self.operands(inst)))
    }

    /// Every call, with its position in `insts`.
    pub fn calls(&self) -> impl Iterator<Item = (usize, Call<'_>)> {
        self.insts.iter().enumerate().filter_map(|(position, inst)| Some((position, self.call(inst)?)))
    }

    pub fn new_local(&mut self) -> LocalId {
        self.locals.push(Name::Unnamed);
        LocalId::from_index(self.locals.len() - 1)
    }

    pub fn add_operands(&mut self, operands: &[Operand]) -> Span {
        self.operands.extend_from_slice(operands);
        Span::new(self.operands.len() - operands.len()..self.operands.len())
    }

    pub fn add_attachments(&mut self, attachments: &[Attachment]) -> Span {
        self.attachments.extend_from_slice(attachments);
        Span::new(self.attachments.len() - attachments.len()..self.attachments.len())
    }

    /// Keeps, on every instruction, only the attachments that `keep` accepts.
    pub fn retain_attachments(&mut self, keep: impl Fn(&Attachment) -> bool) {
        let old = std::mem::take(&mut self.attachments);
        for inst in &mut self.insts {
            let start = self.attachments.len();
            self.attachments.extend(old[inst.attachments.range()].iter().filter(|attached| keep(attached)));
            inst.attachments = Span::new(start..self.attachments.len());
        }
    }

    /// An instruction that is not yet placed in `insts`.
    pub fn new_inst(&mut self, opcode: Opcode, line: u32, operands: &[Operand]) -> Inst {
        Inst { operands: self.add_operands(operands), ..Inst::new(opcode, line) }
    }

    /// For each local, the position of the instruction or label that defines it.
    pub fn definitions(&self) -> Vec<Option<usize>> {
        let mut positions = vec![None; self.locals.len()];
        for (position, inst) in self.insts.iter().enumerate() {
            if let Some(result) = inst.result {
                positions[result.index()] = Some(position);
            }
        }
        positions
    }

    /// The position in `params` of the parameter that `value` is.
    pub fn param_position(&self, value: Value) -> Option<usize> {
        self.params.iter().position(|param| value == Value::Local(param.local))
    }
}
