//! The record of each instruction but calls.

use super::draft::PendingOperand;
use super::function::Body;
use super::{Written, refused};
use crate::bitcode::codes;
use crate::bitcode::flags::encode_alignment;
use crate::ir::{
    AddrSpace, AttrKind, Attrs, Flag, Function, Inst, Opcode, Operand, Primitive, Type, TypeId, Value, View,
};

impl Body<'_, '_> {
    /// A value whose type the reader knows.
    #[inline]
    pub fn value(&mut self, operand: Operand) -> Written {
        let target = self.target(operand)?;
        self.pending.push(PendingOperand::Relative(target));
        Ok(())
    }

    /// A value, and its type if it is defined later.
    #[inline]
    pub fn value_and_type(&mut self, operand: Operand) -> Written {
        let target = self.target(operand)?;
        self.pending.push(PendingOperand::Relative(target));
        if self.is_ahead(target) {
            self.ty(operand.value_type());
        }
        Ok(())
    }

    /// A block, or a value where the format has its id and no distance.
    #[inline]
    pub fn absolute(&mut self, operand: Operand) -> Written {
        let target = self.target(operand)?;
        self.pending.push(PendingOperand::Absolute(target));
        Ok(())
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) {
        let number = self.writer.types.number(ty);
        self.numbers([number.into()]);
    }

    /// Flags that end a record are left out if there are none.
    #[inline]
    fn last_flags(&mut self, flags: u64) {
        if flags != 0 {
            self.numbers([flags]);
        }
    }

    /// Appends the operands of an instruction's record, and returns its code.
    #[inline]
    pub fn instruction(&mut self, function: &Function, inst: &Inst) -> Written<u32> {
        let unknown = if inst.opcode.is_call() {
            Attrs::EMPTY
        } else {
            inst.attrs
        };
        let flags = self.writer.flags(inst.opcode, inst.flags, unknown)?;
        Ok(match function.view(inst) {
            View::Call(call) => self.call(inst, call, flags)?,
            View::Load { ty, pointer } => {
                self.value_and_type(pointer)?;
                self.ty(ty);
                self.access(inst)?;
                if inst.atomic().is_some() {
                    codes::FUNC_CODE_INST_LOADATOMIC
                } else {
                    codes::FUNC_CODE_INST_LOAD
                }
            }
            View::Store { value, pointer } => {
                self.value_and_type(pointer)?;
                self.value_and_type(value)?;
                self.access(inst)?;
                if inst.atomic().is_some() {
                    codes::FUNC_CODE_INST_STOREATOMIC
                } else {
                    codes::FUNC_CODE_INST_STORE
                }
            }
            View::Binary { opcode, left, right } => {
                self.value_and_type(left)?;
                self.value(right)?;
                self.numbers([opcode.code()]);
                self.last_flags(flags);
                codes::FUNC_CODE_INST_BINOP
            }
            View::Compare { predicate, left, right } => {
                self.value_and_type(left)?;
                self.value(right)?;
                self.numbers([predicate.code()]);
                self.last_flags(flags);
                codes::FUNC_CODE_INST_CMP2
            }
            View::Cast { opcode, value, to } => {
                self.value_and_type(value)?;
                self.ty(to);
                self.numbers([opcode.code()]);
                self.last_flags(flags);
                codes::FUNC_CODE_INST_CAST
            }
            View::GetElementPtr {
                source,
                pointer,
                indices,
            } => {
                self.numbers([flags]);
                self.ty(source);
                [pointer]
                    .iter()
                    .chain(indices)
                    .try_for_each(|&operand| self.value_and_type(operand))?;
                codes::FUNC_CODE_INST_GEP
            }
            View::Select {
                condition,
                then,
                otherwise,
            } => {
                self.value_and_type(then)?;
                self.value(otherwise)?;
                self.value_and_type(condition)?;
                self.last_flags(flags);
                codes::FUNC_CODE_INST_VSELECT
            }
            View::Unary {
                opcode: Opcode::Freeze,
                value,
            } => {
                self.value_and_type(value)?;
                codes::FUNC_CODE_INST_FREEZE
            }
            View::Unary { value, .. } => {
                self.value_and_type(value)?;
                self.numbers([0]);
                self.last_flags(flags);
                codes::FUNC_CODE_INST_UNOP
            }
            View::ExtractElement { vector, index } => {
                self.value_and_type(vector)?;
                self.value_and_type(index)?;
                codes::FUNC_CODE_INST_EXTRACTELT
            }
            View::InsertElement { vector, element, index } => {
                self.value_and_type(vector)?;
                self.value(element)?;
                self.value_and_type(index)?;
                codes::FUNC_CODE_INST_INSERTELT
            }
            View::ShuffleVector { left, right, mask } => {
                self.value_and_type(left)?;
                self.value(right)?;
                self.value(mask)?;
                codes::FUNC_CODE_INST_SHUFFLEVEC
            }
            View::ExtractValue { aggregate, indices } => {
                self.value_and_type(aggregate)?;
                self.indices(indices);
                codes::FUNC_CODE_INST_EXTRACTVAL
            }
            View::InsertValue {
                aggregate,
                element,
                indices,
            } => {
                self.value_and_type(aggregate)?;
                self.value_and_type(element)?;
                self.indices(indices);
                codes::FUNC_CODE_INST_INSERTVAL
            }
            View::Return { value } => {
                value.map_or(Ok(()), |value| self.value_and_type(value))?;
                codes::FUNC_CODE_INST_RET
            }
            View::Jump { target } => {
                self.absolute(target)?;
                codes::FUNC_CODE_INST_BR
            }
            View::Branch {
                condition,
                then,
                otherwise,
            } => {
                self.absolute(then)?;
                self.absolute(otherwise)?;
                self.value(condition)?;
                codes::FUNC_CODE_INST_BR
            }
            View::Switch { value, default, cases } => {
                self.ty(value.value_type());
                self.value(value)?;
                [default]
                    .iter()
                    .chain(cases.as_flattened())
                    .try_for_each(|&operand| self.absolute(operand))?;
                codes::FUNC_CODE_INST_SWITCH
            }
            View::Phi { ty, incoming } => {
                self.ty(ty);
                for &[value, block] in incoming {
                    let target = self.target(Operand::typed(ty, value.value))?;
                    self.pending.push(PendingOperand::Signed(target));
                    self.absolute(block)?;
                }
                self.last_flags(flags);
                codes::FUNC_CODE_INST_PHI
            }
            View::Alloca { ty, count, space } => self.alloca(inst, ty, count, space, flags)?,
            View::CmpXchg { pointer, expected, new } => {
                let [ordering, scope] = self.writer.ordering_and_scope(inst)?;
                let failure_ordering = inst
                    .atomic()
                    .and_then(|atomic| atomic.failure_ordering)
                    .map_or(0, |it| it.code());
                self.value_and_type(pointer)?;
                self.value_and_type(expected)?;
                self.value(new)?;
                self.numbers([
                    inst.flags.has(Flag::Volatile).into(),
                    ordering,
                    scope,
                    failure_ordering,
                    inst.flags.has(Flag::Weak).into(),
                ]);
                if self.writer.release >= 13 {
                    self.numbers([encode_alignment(inst.align)]);
                }
                codes::FUNC_CODE_INST_CMPXCHG
            }
            View::AtomicRmw { pointer, value } => self.atomic_update(inst, pointer, value)?,
            View::Other { operands, .. } => self.other(inst, operands)?,
        })
    }

    fn indices(&mut self, indices: &[Operand]) {
        let pools = &self.writer.module.pools;
        self.pending.extend(
            indices
                .iter()
                .map(|index| PendingOperand::Number(pools.as_u64(index.value).unwrap_or(0))),
        );
    }

    #[inline]
    fn access(&mut self, inst: &Inst) -> Written {
        self.numbers([encode_alignment(inst.align), inst.flags.has(Flag::Volatile).into()]);
        if inst.atomic().is_some() {
            let operands = self.writer.ordering_and_scope(inst)?;
            self.numbers(operands);
        }
        Ok(())
    }

    fn alloca(
        &mut self,
        inst: &Inst,
        ty: TypeId,
        count: Option<Operand>,
        space: AddrSpace,
        flags: u64,
    ) -> Written<u32> {
        let (alignment, count) = (
            encode_alignment(inst.align),
            count.unwrap_or(Operand::typed(TypeId::I32, Value::Int(1))),
        );
        self.ty(ty);
        self.ty(count.value_type());
        self.absolute(count)?;
        self.numbers([alignment & 31 | alignment >> 5 << 8 | codes::ALLOCA_HAS_TYPE | flags]);
        if space != self.writer.stack_space {
            if self.writer.release < 15 {
                return Err(refused(
                    "an `alloca` outside the address space that the data layout has for the stack",
                ));
            }
            self.numbers([space.0.into()]);
        }
        Ok(codes::FUNC_CODE_INST_ALLOCA)
    }

    fn atomic_update(&mut self, inst: &Inst, pointer: Operand, value: Operand) -> Written<u32> {
        let ([ordering, scope], is_old) = (self.writer.ordering_and_scope(inst)?, self.writer.release < 13);
        let Some(operation) = inst.atomic().and_then(|atomic| atomic.operation) else {
            return Err(refused("this operation of `atomicrmw`"));
        };
        let elementwise = if inst.flags.has(Flag::Elementwise) {
            codes::RMW_ELEMENTWISE_FLAG
        } else {
            0
        };
        self.value_and_type(pointer)?;
        if is_old {
            self.value(value)
        } else {
            self.value_and_type(value)
        }?;
        self.numbers([
            operation.code() | elementwise,
            inst.flags.has(Flag::Volatile).into(),
            ordering,
            scope,
        ]);
        if is_old {
            return Ok(codes::FUNC_CODE_INST_ATOMICRMW_OLD);
        }
        self.numbers([encode_alignment(inst.align)]);
        Ok(codes::FUNC_CODE_INST_ATOMICRMW)
    }

    /// The pad that a pad or a return belongs to, which the text gives without its type.
    fn pad(&mut self, parent: Operand) -> Written {
        let target = match parent.value {
            Value::Local(_) => self.target(parent)?,
            value => {
                let ty = self.writer.types.number_built(Type::Primitive(Primitive::Token));
                self.writer.keyed_constant(
                    &mut self.constants,
                    super::constants::Key {
                        ty,
                        value,
                        signature: 0,
                    },
                    TypeId::VOID,
                )?
            }
        };
        self.pending.push(PendingOperand::Relative(target));
        Ok(())
    }

    /// Blocks, of which the last may be the caller.
    fn destinations(&mut self, blocks: &[Operand]) -> Written {
        blocks
            .iter()
            .filter(|block| block.value != Value::Nothing)
            .try_for_each(|&block| self.absolute(block))
    }

    /// The instructions that have no named parts.
    fn other(&mut self, inst: &Inst, operands: &[Operand]) -> Written<u32> {
        let pools = &self.writer.module.pools;
        Ok(match (inst.opcode, inst.ty, operands) {
            (Opcode::Unreachable, ..) => codes::FUNC_CODE_INST_UNREACHABLE,
            (Opcode::Resume, _, &[value]) => {
                self.value_and_type(value)?;
                codes::FUNC_CODE_INST_RESUME
            }
            (Opcode::Fence, ..) => {
                let operands = self.writer.ordering_and_scope(inst)?;
                self.numbers(operands);
                codes::FUNC_CODE_INST_FENCE
            }
            (Opcode::VaArg, Some(ty), &[list]) => {
                self.ty(list.value_type());
                self.value(list)?;
                self.ty(ty);
                codes::FUNC_CODE_INST_VAARG
            }
            (Opcode::IndirectBr, _, &[address, ref blocks @ ..]) => {
                self.ty(address.value_type());
                self.value(address)?;
                self.destinations(blocks)?;
                codes::FUNC_CODE_INST_INDIRECTBR
            }
            (Opcode::LandingPad, Some(ty), clauses) => {
                self.ty(ty);
                self.numbers([inst.flags.has(Flag::Cleanup).into(), clauses.len() as u64]);
                for &clause in clauses {
                    self.numbers([pools.has_attr(clause.attrs, &[AttrKind::Filter]).into()]);
                    self.value_and_type(clause)?;
                }
                codes::FUNC_CODE_INST_LANDINGPAD
            }
            (Opcode::CatchPad | Opcode::CleanupPad, _, &[parent, ref args @ ..]) => {
                self.pad(parent)?;
                self.numbers([args.len() as u64]);
                args.iter().try_for_each(|&arg| self.value_and_type(arg))?;
                if inst.opcode == Opcode::CatchPad {
                    codes::FUNC_CODE_INST_CATCHPAD
                } else {
                    codes::FUNC_CODE_INST_CLEANUPPAD
                }
            }
            (Opcode::CatchSwitch, _, &[parent, ref handlers @ .., unwinding]) => {
                self.pad(parent)?;
                self.numbers([handlers.len() as u64]);
                self.destinations(handlers)?;
                self.destinations(&[unwinding])?;
                codes::FUNC_CODE_INST_CATCHSWITCH
            }
            (Opcode::CatchRet | Opcode::CleanupRet, _, &[parent, block]) => {
                self.pad(parent)?;
                self.destinations(&[block])?;
                if inst.opcode == Opcode::CatchRet {
                    codes::FUNC_CODE_INST_CATCHRET
                } else {
                    codes::FUNC_CODE_INST_CLEANUPRET
                }
            }
            (opcode, ..) => return Err(refused(format!("this `{}`", opcode.word()))),
        })
    }
}
