//! The records of `call`, `invoke` and `callbr`, and of their bundles.

use super::constants::{Key, Target};
use super::draft::Part;
use super::function::Body;
use super::metadata::Metadata;
use super::words::Flags;
use super::{Written, refused};
use crate::bitcode::codes::{self, call, inst};
use crate::ir::{AddrSpace, Call, Constant, Inst, Opcode, Operand, TypeId, Value};

impl Body<'_, '_> {
    pub fn call(&mut self, inst: &Inst, call: Call, flags: Flags) -> Written<u32> {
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
            self.end_record(inst::BUNDLE);
        }

        let attributes = self.writer.attribute_list(inst.suffix, inst.flags, call.args.iter().map(|arg| arg.attrs))?;
        let marks = flags.choice << 1
            | call::HAS_TYPE
            | inst.tail.and_then(|tail| codes::number(&codes::TAILS, tail)).unwrap_or(0);
        let code = match (call.opcode, call.destinations()) {
            (Opcode::Invoke, &[normal, unwinding]) => {
                self.numbers([attributes, flags.choice | call::INVOKE_HAS_TYPE]);
                self.absolute(normal)?;
                self.absolute(unwinding)?;
                inst::INVOKE
            }
            (Opcode::CallBr, &[normal, ref others @ ..]) => {
                self.numbers([attributes, marks]);
                self.absolute(normal)?;
                self.numbers([others.len() as u64]);
                others.iter().try_for_each(|&block| self.absolute(block))?;
                inst::CALL_BR
            }
            _ if flags.bits != 0 => {
                self.numbers([attributes, marks | call::HAS_FAST_MATH, flags.bits]);
                inst::CALL
            }
            _ => {
                self.numbers([attributes, marks]);
                inst::CALL
            }
        };
        self.callee(inst, call)?;
        let fixed = module.signature(call.ty).map_or(call.args.len(), |(_, params, _)| params.len());
        for (position, &arg) in call.args.iter().enumerate() {
            if position < fixed { self.argument(arg) } else { self.value_and_type(arg) }?;
        }
        Ok(code)
    }

    #[inline]
    fn argument(&mut self, arg: Operand) -> Written {
        match arg.value_type() {
            TypeId::LABEL => self.absolute(arg),
            TypeId::METADATA => {
                let id = self.metadata_id(Metadata::of_operand(self.writer.module, arg.value)?);
                self.parts.push(Part::Relative(Target::Numbered(id)));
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
            let space = module.pools.addr_space(inst.flags).or_else(|| module.layout_space(b'P'));
            body.writer
                .types
                .pointer(signature, if is_asm { AddrSpace::DEFAULT } else { space.unwrap_or(AddrSpace::DEFAULT) })
        };
        let target = match call.callee {
            Value::Symbol(_) | Value::Local(_) => self.target(Operand::bare(call.callee))?,
            Value::Undeclared(name) => Target::Numbered(
                self.writer.symbols.intrinsic_number(name, signature).ok_or_else(|| refused("this call"))?,
            ),
            value => {
                let key = Key { ty: pointer(self), value, signature };
                self.writer.keyed_constant(&mut self.constants, key, TypeId::VOID)?
            }
        };
        self.numbers([signature.into()]);
        self.parts.push(Part::Relative(target));
        if self.is_ahead(target) {
            let ty = pointer(self);
            self.numbers([ty.into()]);
        }
        Ok(())
    }
}
