//! The instructions of one function.

use super::attributes::check_alignment;
use super::{Checked, Position, Problem, Verifier, require};
use crate::analysis::{Blocks, Dominators};
use crate::collections::HashSet;
use crate::ir::{
    Atomic, AtomicOperation, Attrs, Constant, Definitions, Function, Id, Inst, InstId, Opcode, Operand, Ordering,
    Property, Symbol, Type, TypeId, Value, ValueType, View,
};
use crate::llvm::MetadataKind;

/// A function, with its side tables.
pub(super) struct Body<'a> {
    pub symbol: &'a Symbol,
    pub function: &'a Function,
    pub definitions: Definitions,
    pub blocks: Blocks,
    pub dominators: Dominators,
    /// By [`crate::ir::LocalId`].
    types: Vec<LocalType>,
}

#[derive(Clone, Copy, PartialEq)]
enum LocalType {
    Undefined,
    Is(TypeId),
    /// No operand can have its type.
    Unwritten,
    /// Its instruction is at fault, and its uses are not to be blamed as well.
    Unknown,
}

impl<'a> Verifier<'a> {
    pub(super) fn body(&mut self, symbol: &'a Symbol, function: &'a Function) {
        let module = self.module;
        let mut types = vec![LocalType::Undefined; function.locals.len()];
        for (param, &ty) in function
            .params
            .iter()
            .zip(module.signature(symbol.ty).map_or(&[][..], |(_, types, _)| types))
        {
            types[param.local.index()] = LocalType::Is(ty);
        }
        for inst in &function.insts {
            let Some(result) = inst.result else { continue };
            let ty = module.result_type(function.view(inst));
            let ty = ty.map_or(LocalType::Unknown, |ty| {
                ty.find(&module.pools).map_or(LocalType::Unwritten, LocalType::Is)
            });
            if std::mem::replace(&mut types[result.index()], ty) != LocalType::Undefined {
                let problem = Problem::new(format!("`{}` is defined twice", self.spell(Value::Local(result))));
                self.report(Err(problem.at(Value::Local(result))), inst.line, |_| String::new());
            }
        }
        let blocks = Blocks::new(function);
        let body = Body {
            symbol,
            function,
            definitions: function.definitions(),
            dominators: blocks.dominators(),
            blocks,
            types,
        };
        for block in 0..body.blocks.count() {
            self.block_shape(&body, block);
            for id in body.blocks.insts(block) {
                let outcome = self.instruction(&body, block, id);
                if outcome.is_err() {
                    self.report_inst(outcome, &function[id]);
                    if self.is_full() {
                        return;
                    }
                }
            }
        }
    }

    pub(super) fn report_inst(&mut self, outcome: Checked, inst: &Inst) {
        self.report(outcome, inst.line, |_| inst.opcode.word().to_owned());
    }

    /// Where a local is defined.
    pub(super) fn definition_place(&self, body: &Body, local: Value) -> Position {
        let line = body
            .definitions
            .of(local)
            .map_or(body.symbol.line, |id| body.function[id].line);
        Position {
            line,
            symbol: self.current,
            near: self.spell(local),
        }
    }

    fn instruction(&mut self, body: &Body, block: usize, id: InstId) -> Checked {
        let inst = &body.function[id];
        let view = body.function.view(inst);
        for &operand in body.function.operands(inst) {
            self.operand(body, operand)?;
            if inst.opcode != Opcode::Phi && inst.opcode != Opcode::UseListOrder {
                self.dominance(body, operand.value, block, id)?;
            }
        }
        let callee = match view {
            View::Call(call) => self.local_type(body, call.callee),
            _ => None,
        };
        self.on_its_own(body.symbol, inst, view, callee)?;
        match view {
            View::Phi { incoming, .. } => self.phi(body, block, incoming)?,
            View::Call(call) => self.destinations(body, call)?,
            _ => {}
        }
        self.attachments(body.function, inst, view)?;
        self.debug_info(body, inst, view)
    }

    /// Checks what does not depend on the other instructions. `callee` is the type of a callee that is a local.
    #[inline]
    pub(super) fn on_its_own(
        &mut self,
        symbol: &Symbol,
        inst: &Inst,
        view: View,
        callee: Option<ValueType>,
    ) -> Checked {
        if inst.opcode.is_instruction() {
            self.flags(
                inst.opcode,
                inst.flags,
                if inst.opcode.is_call() {
                    Attrs::EMPTY
                } else {
                    inst.attrs
                },
            )?;
        }
        match view {
            View::Return { value } => self.returns(symbol, value)?,
            View::Jump { target } => self.expect(target, TypeId::LABEL, "the target")?,
            View::Branch {
                condition,
                then,
                otherwise,
            } => {
                self.expect(condition, TypeId::I1, "the condition")?;
                self.expect(then, TypeId::LABEL, "a target")?;
                self.expect(otherwise, TypeId::LABEL, "a target")?;
            }
            View::Switch { value, default, cases } => self.switch(value, default, cases)?,
            View::Phi { ty, .. } => self.fast_math(inst.flags, ty)?,
            View::Alloca { .. }
            | View::Load { .. }
            | View::Store { .. }
            | View::CmpXchg { .. }
            | View::AtomicRmw { .. } => self.access(inst, view)?,
            View::Call(call) => self.call(symbol, inst, call, callee)?,
            View::Other { opcode, operands, .. } => self.exception_handling(symbol, opcode, operands)?,
            _ => self.operation(view, inst.flags)?,
        }
        Ok(())
    }

    #[inline]
    pub(super) fn operand(&mut self, body: &Body, operand: Operand) -> Checked {
        match (operand.value, operand.ty) {
            (Value::Local(local), Some(ty)) if body.types[local.index()] == LocalType::Is(ty) => Ok(()),
            (Value::Local(local), _) => match body.types[local.index()] {
                LocalType::Undefined => {
                    Err(Problem::new(format!("`{}` is not defined", self.spell(operand.value))).at(operand.value))
                }
                LocalType::Is(_) | LocalType::Unwritten if operand.ty.is_some() => {
                    let own = self
                        .local_type(body, operand.value)
                        .unwrap_or(ValueType::Known(TypeId::VOID));
                    Err(self
                        .mismatch(operand, own)
                        .with("it is defined here", self.definition_place(body, operand.value)))
                }
                _ => Ok(()),
            },
            (Value::Constant(id), None | Some(TypeId::METADATA)) => self.holder_of_locals(body, self.module.pools[id]),
            (_, Some(ty)) => self.well_formed(ty).and_then(|()| self.constant(operand)),
            (_, None) => Ok(()),
        }
    }

    /// Checks the values inside a bundle or a debug operand.
    fn holder_of_locals(&mut self, body: &Body, constant: Constant) -> Checked {
        let pools = &self.module.pools;
        match constant {
            Constant::AsMetadata(inner) => self.operand(body, inner),
            Constant::Bundle { operands, .. } => {
                pools[operands].iter().try_for_each(|&inner| self.operand(body, inner))
            }
            Constant::Node { fields, .. } => {
                let values = pools[fields]
                    .iter()
                    .filter_map(|field| Some(Operand::typed(field.ty?, field.value)));
                { values }.try_for_each(|inner| self.operand(body, inner))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn local_type(&self, body: &Body, local: Value) -> Option<ValueType> {
        if let LocalType::Is(ty) = body.types[local.as_local()?.index()] {
            return Some(ValueType::Known(ty));
        }
        let inst = &body.function[body.definitions.of(local)?];
        self.module.result_type(body.function.view(inst))
    }

    fn returns(&self, symbol: &Symbol, value: Option<Operand>) -> Checked {
        let expected = self
            .module
            .signature(symbol.ty)
            .map_or(TypeId::VOID, |(result, ..)| result);
        let given = value.map_or(TypeId::VOID, Operand::value_type);
        if given == expected {
            return Ok(());
        }
        let problem = Problem::new(format!(
            "the function returns `{}`, not `{}`",
            self.spell_type(expected),
            self.spell_type(given)
        ));
        Err(match self.current {
            Some(id) => problem.with("it is defined here", self.symbol_place(id)),
            None => problem,
        })
    }

    fn switch(&self, value: Operand, default: Operand, cases: &[[Operand; 2]]) -> Checked {
        let pools = &self.module.pools;
        self.expect_class(
            value,
            matches!(pools[value.value_type()], Type::Int(_)),
            "the value",
            "an integer",
        )?;
        self.expect(default, TypeId::LABEL, "the default")?;
        let mut seen = HashSet::default();
        for &[case, target] in cases {
            self.expect(case, value.value_type(), "a case")?;
            self.expect(target, TypeId::LABEL, "a case's target")?;
            // LLVM's reader works an expression out.
            require(
                pools.is_number(case) || pools.view(case.value).is_some(),
                "a case must be a constant integer",
            )
            .map_err(|problem| problem.at(case.value))?;
            if !seen.insert(case.value) {
                return Err(Problem::new(format!(
                    "the case `{}` is there twice",
                    self.spell(case.value)
                )));
            }
        }
        Ok(())
    }

    fn access(&self, inst: &Inst, view: View) -> Checked {
        let pools = &self.module.pools;
        inst.alignment().map_or(Ok(()), check_alignment)?;
        let (pointer, ty) = match view {
            View::Alloca { ty, count, .. } => {
                self.require_size(ty, "a stack slot")?;
                let Some(count) = count else { return Ok(()) };
                return self.expect_class(
                    count,
                    matches!(pools[count.value_type()], Type::Int(_)),
                    "the count",
                    "an integer",
                );
            }
            View::Load { ty, pointer } => (pointer, ty),
            View::CmpXchg { pointer, expected, new } => {
                self.expect(new, expected.value_type(), "the new value")?;
                let fits = matches!(pools[new.value_type()], Type::Int(_) | Type::Pointer { .. });
                self.expect_class(new, fits, "the value", "an integer or a pointer")?;
                (pointer, new.value_type())
            }
            View::Store { value, pointer } | View::AtomicRmw { pointer, value } => (pointer, value.value_type()),
            _ => return Ok(()),
        };
        self.expect_class(
            pointer,
            matches!(pools[pointer.value_type()], Type::Pointer { .. }),
            "the address",
            "a pointer",
        )?;
        self.points_at(pointer, ty)?;
        self.require_size(ty, "what is loaded or stored")?;
        inst.atomic()
            .map_or(Ok(()), |atomic| self.atomic_access(inst, atomic, ty))
    }

    fn atomic_access(&self, inst: &Inst, atomic: Atomic, ty: TypeId) -> Checked {
        use Ordering::*;
        let pools = &self.module.pools;
        let is_forbidden = match inst.opcode {
            Opcode::Load => matches!(atomic.ordering, Release | AcqRel),
            Opcode::Store => matches!(atomic.ordering, Acquire | AcqRel),
            _ => atomic.ordering == Unordered || matches!(atomic.failure_ordering, Some(Unordered | Release | AcqRel)),
        };
        require(!is_forbidden, "this access cannot have that ordering")?;
        if matches!(inst.opcode, Opcode::Load | Opcode::Store) {
            require(inst.align.is_some(), "an atomic load or store must state its alignment")?;
        }
        let fits = match pools[ty] {
            Type::Int(width) => width >= 8 && width.is_power_of_two(),
            Type::Array { .. } | Type::Struct { .. } | Type::Named(_) => false,
            _ => true,
        };
        require(
            fits,
            "an atomic access needs a scalar whose size in bytes is a power of two",
        )?;
        match atomic.operation {
            None => require(inst.opcode != Opcode::AtomicRmw, "an `atomicrmw` needs an operation"),
            Some(AtomicOperation::Xchg) => Ok(()),
            Some(operation) if operation.row().is_on_floats => {
                require(pools.float_width(ty).is_some(), "this operation needs a float")
            }
            Some(_) => require(pools.int_width(ty).is_some(), "this operation needs an integer"),
        }
    }

    fn exception_handling(&self, symbol: &Symbol, opcode: Opcode, operands: &[Operand]) -> Checked {
        use Opcode::*;
        let pools = &self.module.pools;
        match (opcode, operands) {
            (IndirectBr, &[address, ..]) => self.expect_class(
                address,
                matches!(pools[address.value_type()], Type::Pointer { .. }),
                "the address",
                "a pointer",
            ),
            (LandingPad | CatchPad | CleanupPad | CatchSwitch | Resume, _) => require(
                pools.property_data(symbol.properties, Property::Personality).is_some(),
                "a function that handles exceptions needs a personality",
            ),
            _ => Ok(()),
        }
    }

    /// The metadata that only suits some types.
    pub(super) fn attachments(&self, function: &Function, inst: &Inst, view: View) -> Checked {
        let (module, pools) = (self.module, &self.module.pools);
        for attached in function.attachments(inst) {
            self.require_node(attached.node)?;
            let result = || {
                module
                    .result_type(view)
                    .and_then(|ty| ty.find(pools))
                    .unwrap_or(TypeId::VOID)
            };
            match attached.known_kind(pools) {
                Some(MetadataKind::Dbg) => self.require_location(attached.node)?,
                Some(MetadataKind::Range) => {
                    let bounds = module.fields(attached.node);
                    require(
                        bounds.iter().all(|bound| bound.ty == Some(pools.scalar_of(result()))),
                        "`!range` must have the type of the result",
                    )?;
                }
                Some(MetadataKind::FpMath) => {
                    require(self.holds_floats(result()), "`!fpmath` needs a floating-point result")?
                }
                Some(MetadataKind::NonNull | MetadataKind::Dereferenceable | MetadataKind::DereferenceableOrNull) => {
                    require(
                        pools.pointer_space(result()).is_some(),
                        "this metadata needs a result that is a pointer",
                    )?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
