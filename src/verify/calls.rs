//! Calls, and what they must agree on with their callees.

use super::body::Body;
use super::{Checked, Problem, Verifier, require};
use crate::gpu;
use crate::ir::{
    AttrIndex, AttrKind, Call, Constant, Inst, Opcode, Operand, Symbol, SymbolId, Tail, Type, TypeId, Value, ValueType,
    View,
};
use crate::llvm::Place;

impl Verifier<'_> {
    pub(super) fn call(
        &mut self,
        caller: &Symbol,
        inst: &Inst,
        call: Call,
        local_callee: Option<ValueType>,
    ) -> Checked {
        let (module, pools) = (self.module, &self.module.pools);
        self.well_formed(call.ty)?;
        if let Some((_, params, variadic)) = module.signature(call.ty) {
            self.arguments(call, params, variadic)?;
        }
        let result = module.call_result(call);
        self.fast_math(inst.flags, result)?;
        self.attributes(inst.result_attrs(), Place::Result, result)?;
        self.own_attributes(inst.attrs, Place::Function)?;
        for arg in call.args {
            self.attributes(arg.attrs, Place::Param, arg.value_type())?;
        }
        self.callee(inst, call, local_callee)?;
        if inst.tail == Some(Tail::Required) {
            let own_result = module.signature(caller.ty).map_or(TypeId::VOID, |(result, ..)| result);
            let are_pointers = [own_result, result].iter().all(|&ty| pools.pointer_space(ty).is_some());
            require(
                own_result == result || are_pointers,
                "a `musttail` call must return what its function does",
            )?;
        }
        if gpu::kernels::is_kernel_convention(inst.convention())
            && let Some(since) = gpu::kernels::uncallable_since(inst.convention())
        {
            return Err(
                Problem::new("a kernel cannot be called; the pass `clone-kernels` gives it a copy that can")
                    .at(call.callee)
                    .only_in(since..=u8::MAX),
            );
        }
        Ok(())
    }

    pub(super) fn destinations(&self, body: &Body, call: Call) -> Checked {
        for destination in call.destinations() {
            require(
                body.blocks.named(destination.value).is_some(),
                "a destination must be a block",
            )?;
        }
        if let (Opcode::Invoke, [_, unwinding]) = (call.opcode, call.destinations()) {
            let first = body.blocks.named(unwinding.value).and_then(|block| {
                body.blocks
                    .insts(block)
                    .map(|id| body.function[id].opcode)
                    .find(|&opcode| opcode.is_instruction() && opcode != Opcode::Phi)
            });
            let is_pad = matches!(
                first,
                Some(Opcode::LandingPad | Opcode::CatchSwitch | Opcode::CleanupPad | Opcode::CatchPad)
            );
            require(is_pad, "an `invoke` must unwind to a block that starts with a pad")
                .map_err(|problem| problem.at(unwinding.value))?;
        }
        Ok(())
    }

    fn arguments(&self, call: Call, params: &[TypeId], variadic: bool) -> Checked {
        if call.args.len() < params.len() || call.args.len() > params.len() && !variadic {
            return Err(Problem::new(format!(
                "the callee takes {} arguments, but gets {}",
                params.len(),
                call.args.len()
            ))
            .at(call.callee));
        }
        for (index, (&arg, &param)) in call.args.iter().zip(params).enumerate() {
            if arg.ty != Some(param) {
                return self.expect(arg, param, &format!("argument {}", index + 1));
            }
        }
        Ok(())
    }

    fn callee(&mut self, inst: &Inst, call: Call, local_callee: Option<ValueType>) -> Checked {
        let (module, pools) = (self.module, &self.module.pools);
        let own = match call.callee {
            Value::Symbol(id) => Some(self.address_type(id)),
            Value::Local(_) => local_callee,
            Value::Int(_) | Value::WideInt(_) => {
                return Err(Problem::new("the callee must be a pointer").at(call.callee));
            }
            _ => match (pools.view(call.callee), pools.as_constant(call.callee)) {
                (Some(view @ View::Cast { .. }), _) => {
                    self.constant(Operand::bare(call.callee))?;
                    module.result_type(view)
                }
                (_, Some(Constant::Asm { constraints, .. })) => return self.asm_operands(call, &pools[constraints]),
                _ => None,
            },
        };
        let (pointee, space) = match own {
            None => return Ok(()),
            Some(ValueType::Built {
                scalar: Type::Pointer { pointee, space },
                lanes: None,
            }) => (pointee, space),
            Some(ValueType::Known(ty)) if matches!(pools[ty], Type::Pointer { .. }) => (
                pools.pointee(ty),
                pools.pointer_space(ty).unwrap_or(crate::ir::AddrSpace::DEFAULT),
            ),
            Some(_) => return Err(Problem::new("the callee must be a pointer").at(call.callee)),
        };
        require(
            pools.addr_space(inst.result_attrs()).unwrap_or(self.shared.code_space) == space,
            "a call must state its callee's address space",
        )
        .map_err(|problem| problem.at(call.callee))?;
        let intrinsic = call
            .callee
            .as_symbol()
            .filter(|&id| gpu::roots::is_reserved(module.name_of(id)) && module.symbols[id].function().is_some());
        if let Some(id) = intrinsic {
            self.signature(call, module.symbols[id].ty)?;
            self.immediate_arguments(call, id)?;
            self.intrinsic_declaration(id)
        } else if let Some(signature) = pointee
            && module.dialect.has_typed_pointers()
        {
            self.signature(call, signature)
                .map_err(|problem| self.of_pointees(problem))
        } else {
            // With opaque pointers, a call may disagree with its callee. That is only undefined when it runs.
            Ok(())
        }
    }

    fn signature(&self, call: Call, signature: TypeId) -> Checked {
        if self.module.call_fits(call, signature) {
            return Ok(());
        }
        let mut problem = match self
            .module
            .signature(signature)
            .map(|(_, params, variadic)| self.arguments(call, params, variadic))
        {
            Some(Err(about_arguments)) => about_arguments,
            _ => Problem::new(format!(
                "the callee has the type `{}`, but the call states `{}`",
                self.spell_type(signature),
                self.spell_type(call.ty)
            ))
            .at(call.callee),
        };
        if let Value::Symbol(id) = call.callee {
            problem = problem.with("it is declared here", self.symbol_place(id));
        }
        Err(problem)
    }

    fn immediate_arguments(&self, call: Call, intrinsic: SymbolId) -> Checked {
        for (index, arg) in call.args.iter().enumerate() {
            if arg.value.as_local().is_some()
                && self.module.has_attr_at(
                    &self.module.symbols[intrinsic],
                    AttrIndex::Param(index),
                    &[AttrKind::ImmArg],
                )
            {
                return Err(
                    Problem::new(format!("argument {} is `immarg`, so it must be a constant", index + 1)).at(arg.value),
                );
            }
        }
        Ok(())
    }

    /// Each constraint is an output, an input, a label or a clobber.
    fn asm_operands(&self, call: Call, constraints: &[u8]) -> Checked {
        if call.opcode == Opcode::CallBr {
            return Ok(());
        }
        let (mut results, mut args) = (0, 0);
        for constraint in constraints.split(|&byte| byte == b',') {
            match constraint {
                [] | [b'~' | b'!', ..] => {}
                [b'=', rest @ ..] if !rest.starts_with(b"*") => results += 1,
                _ => args += 1,
            }
        }
        require(
            args == call.args.len(),
            "the constraints of the assembly do not match its arguments",
        )?;
        require(
            (results == 0) == (self.module.call_result(call) == TypeId::VOID),
            "the constraints of the assembly do not match its result",
        )
    }
}
