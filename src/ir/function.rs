//! A function's parameters and body.

use super::{
    Attachment, Attrs, Call, Copier, Id, Inst, InstId, Keyword, LocalId, Name, Opcode, Operand, Pools, Span, Value,
    VisitMut,
};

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
        function.params = params
            .map(|attrs| Param {
                local: function.new_local(),
                attrs,
                written: false,
            })
            .collect();
        function
    }

    /// A definition with the same parameters, whose body is `unreachable`.
    pub fn stub(&self) -> Self {
        let mut stub = Self::declared(self.params.iter().map(|param| param.attrs));
        let label = Inst {
            result: Some(stub.new_local()),
            ..Inst::new(Opcode::ImplicitLabel, 0)
        };
        stub.insts = vec![label, Inst::new(Opcode::Unreachable, 0)];
        stub
    }

    /// The same function without the locals, operands and attachments that edits have left behind. Locals lose their
    /// names.
    pub fn compacted(&self, pools: &mut Pools) -> Self {
        let mut compact = Self::default();
        let mut locals = vec![None; self.locals.len()];
        let mut renumber = |old: LocalId| *locals[old.index()].get_or_insert_with(|| compact.new_local());
        let params = self
            .params
            .iter()
            .map(|param| Param {
                local: renumber(param.local),
                ..*param
            })
            .collect();
        let results: Vec<Option<LocalId>> = self.insts.iter().map(|inst| inst.result.map(&mut renumber)).collect();
        compact.params = params;
        let mapping = |value: Value| match value {
            Value::Local(old) => locals[old.index()].map_or(Value::Keyword(Keyword::Undef), Value::Local),
            other => other,
        };
        let mut copier = Copier::within(pools, mapping);
        for (inst, result) in self.insts.iter().zip(results) {
            let start = compact.operands.len();
            for operand in self.operands(inst) {
                compact.operands.push(Operand {
                    value: copier.copy(&operand.value, Copier::value),
                    ..*operand
                });
            }
            let operands = Span::new(start..compact.operands.len());
            let attachments = compact.add_attachments(self.attachments(inst));
            compact.insts.push(Inst {
                result,
                operands,
                attachments,
                ..*inst
            });
        }
        compact
    }

    pub fn operands(&self, inst: &Inst) -> &[Operand] {
        &self.operands[inst.operands.range()]
    }

    pub fn attachments(&self, inst: &Inst) -> &[Attachment] {
        &self.attachments[inst.attachments.range()]
    }

    /// The instructions, labels and debug records, in order.
    pub fn iter(&self) -> impl Iterator<Item = (InstId, &Inst)> {
        self.insts
            .iter()
            .enumerate()
            .map(|(position, inst)| (InstId::from_index(position), inst))
    }

    pub fn calls(&self) -> impl Iterator<Item = (InstId, Call<'_>)> {
        self.iter().filter_map(|(id, inst)| Some((id, self.call(inst)?)))
    }

    /// The blocks, each as its label and then its instructions.
    pub fn blocks(&self) -> impl Iterator<Item = &[Inst]> {
        self.insts.chunk_by(|_, next| !next.opcode.is_label())
    }

    pub fn new_local(&mut self) -> LocalId {
        self.locals.push(Name::Unnamed);
        LocalId::from_index(self.locals.len() - 1)
    }

    pub fn add_attachments(&mut self, attachments: &[Attachment]) -> Span {
        self.attachments.extend_from_slice(attachments);
        Span::new(self.attachments.len() - attachments.len()..self.attachments.len())
    }

    /// Keeps, on every instruction, only the attachments that `keep` accepts.
    pub fn retain_attachments(&mut self, keep: impl Fn(&Attachment) -> bool) {
        self.edit_attachments(|attached| keep(attached));
    }

    /// Like [`Self::retain_attachments`], where `keep` may change them too.
    pub fn edit_attachments(&mut self, mut keep: impl FnMut(&mut Attachment) -> bool) {
        let old = std::mem::take(&mut self.attachments);
        for inst in &mut self.insts {
            let start = self.attachments.len();
            for mut attached in old[inst.attachments.range()].iter().copied() {
                if keep(&mut attached) {
                    self.attachments.push(attached);
                }
            }
            inst.attachments = Span::new(start..self.attachments.len());
        }
    }

    /// For each local, the instruction or label that defines it.
    pub fn definitions(&self) -> Definitions {
        let mut definitions = vec![None; self.locals.len()];
        for (id, inst) in self.iter() {
            if let Some(result) = inst.result {
                definitions[result.index()] = Some(id);
            }
        }
        Definitions(definitions)
    }

    /// The position in `params` of the parameter that `value` is.
    pub fn param_position(&self, value: Value) -> Option<usize> {
        self.params.iter().position(|param| value == Value::Local(param.local))
    }
}

impl std::ops::Index<InstId> for Function {
    type Output = Inst;

    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id.index()]
    }
}

/// Where the locals of one function are defined.
pub struct Definitions(Vec<Option<InstId>>);

impl Definitions {
    /// The instruction or label that `value` is the result of. Parameters and constants have none.
    pub fn of(&self, value: Value) -> Option<InstId> {
        *self.0.get(value.as_local()?.index())?
    }
}
