//! The records of `call`, `invoke` and `callbr`, and of their bundles.

use super::constants::{Key, Target};
use super::draft::PendingOperand;
use super::function::Body;
use super::metadata::Metadata;
use super::{Written, refused};
use crate::bitcode::codes;
use crate::ir::{AddrSpace, Call, Constant, Inst, Opcode, Operand, TypeId, Value};

impl Body<'_, '_> {
    pub fn call(&mut self, inst: &Inst, call: Call, flags: u64) -> Written<u32> {
        let module = self.writer.module;
        for (tag, operands) in call.bundles(&module.pools) {
            let tag = self.writer.bundle_tags.insert_full(tag).0;
            self.numbers([tag as u64]);
            for &operand in operands {
                if operand.ty == Some(TypeId::METADATA) {
                    self.numbers([codes::METADATA_IN_BUNDLE]);
                    self.argument(operand)?;
                } else {
                    self.value_and_type(operand)?;
                }
            }
            self.end_record(codes::FUNC_CODE_OPERAND_BUNDLE);
        }

        let attributes =
            self.writer
                .attribute_list(inst.attrs, inst.result_attrs(), call.args.iter().map(|arg| arg.attrs))?;
        let convention = self.writer.convention(inst.convention(), inst.result_attrs())?;
        let marks = convention << 1 | 1 << codes::CALL_EXPLICIT_TYPE | inst.tail.map_or(0, |tail| 1 << tail.code());
        let code = match (call.opcode, call.destinations()) {
            (Opcode::Invoke, &[normal, unwinding]) => {
                self.numbers([attributes, convention | 1 << codes::INVOKE_EXPLICIT_TYPE]);
                self.absolute(normal)?;
                self.absolute(unwinding)?;
                codes::FUNC_CODE_INST_INVOKE
            }
            (Opcode::CallBr, &[normal, ref others @ ..]) => {
                self.numbers([attributes, marks]);
                self.absolute(normal)?;
                self.numbers([others.len() as u64]);
                others.iter().try_for_each(|&block| self.absolute(block))?;
                codes::FUNC_CODE_INST_CALLBR
            }
            _ if flags != 0 => {
                self.numbers([attributes, marks | 1 << codes::CALL_FMF, flags]);
                codes::FUNC_CODE_INST_CALL
            }
            _ => {
                self.numbers([attributes, marks]);
                codes::FUNC_CODE_INST_CALL
            }
        };
        self.callee(inst, call)?;
        let fixed = module
            .signature(call.ty)
            .map_or(call.args.len(), |(_, params, _)| params.len());
        for (position, &arg) in call.args.iter().enumerate() {
            if position < fixed {
                self.argument(arg)
            } else {
                self.value_and_type(arg)
            }?;
        }
        Ok(code)
    }

    #[inline]
    fn argument(&mut self, arg: Operand) -> Written {
        match arg.value_type() {
            TypeId::LABEL => self.absolute(arg),
            TypeId::METADATA => {
                let id = self.metadata_id(Metadata::of_operand(self.writer.module, arg.value)?);
                self.pending.push(PendingOperand::Relative(Target::Numbered(id)));
                Ok(())
            }
            _ => self.value(arg),
        }
    }

    /// The signature and the callee, whose own type the text does not give.
    fn callee(&mut self, inst: &Inst, call: Call) -> Written {
        let (module, signature) = (self.writer.module, self.writer.types.signature(call));
        let pointer = |body: &mut Self| {
            let is_asm = matches!(module.pools.as_constant(call.callee), Some(Constant::Asm { .. }));
            let space = module
                .pools
                .addr_space(inst.result_attrs())
                .unwrap_or(module.data_layout().program_space);
            body.writer
                .types
                .pointer(signature, if is_asm { AddrSpace::DEFAULT } else { space })
        };
        let target = match call.callee {
            Value::Symbol(_) | Value::Local(_) => self.target(Operand::bare(call.callee))?,
            Value::Undeclared(name) => Target::Numbered(
                self.writer
                    .symbols
                    .intrinsic_number(name, signature)
                    .ok_or_else(|| refused("this call"))?,
            ),
            value => {
                let key = Key {
                    ty: pointer(self),
                    value,
                    signature,
                };
                self.writer.keyed_constant(&mut self.constants, key, TypeId::VOID)?
            }
        };
        self.numbers([signature.into()]);
        self.pending.push(PendingOperand::Relative(target));
        if self.is_ahead(target) {
            let ty = pointer(self);
            self.numbers([ty.into()]);
        }
        Ok(())
    }
}
