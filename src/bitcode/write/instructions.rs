//! The record of each instruction but calls.

use super::draft::Part;
use super::function::Body;
use super::words::{Flags, operation};
use super::{Written, refused};
use crate::bitcode::codes::{self, inst};
use crate::ir::{Function, Inst, Opcode, Operand, Primitive, Type, TypeId, Value, View};

impl Body<'_, '_> {
    /// A value whose type the reader knows.
    #[inline]
    pub fn value(&mut self, operand: Operand) -> Written {
        let target = self.target(operand)?;
        self.parts.push(Part::Relative(target));
        Ok(())
    }

    /// A value, and its type if it is defined later.
    #[inline]
    pub fn value_and_type(&mut self, operand: Operand) -> Written {
        let target = self.target(operand)?;
        self.parts.push(Part::Relative(target));
        if self.is_ahead(target) {
            self.ty(operand.value_type());
        }
        Ok(())
    }

    /// A block, or a value where the format has its id and no distance.
    #[inline]
    pub fn absolute(&mut self, operand: Operand) -> Written {
        let target = self.target(operand)?;
        self.parts.push(Part::Absolute(target));
        Ok(())
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) {
        let number = self.writer.types.number(ty);
        self.numbers([number.into()]);
    }

    /// Flags that end a record are left out if there are none.
    #[inline]
    fn last_flags(&mut self, flags: Flags) {
        if flags.bits != 0 {
            self.numbers([flags.bits]);
        }
    }

    /// Appends the operands of an instruction's record, and returns its code.
    #[inline]
    pub fn instruction(&mut self, function: &Function, inst: &Inst) -> Written<u32> {
        let flags = self.writer.flags(inst.opcode, inst.flags)?;
        Ok(match function.view(inst) {
            View::Call(call) => self.call(inst, call, flags)?,
            View::Load { ty, pointer } => {
                self.value_and_type(pointer)?;
                self.ty(ty);
                self.access(inst, flags)?;
                if flags.is_atomic { inst::ATOMIC_LOAD } else { inst::LOAD }
            }
            View::Store { value, pointer } => {
                self.value_and_type(pointer)?;
                self.value_and_type(value)?;
                self.access(inst, flags)?;
                if flags.is_atomic { inst::ATOMIC_STORE } else { inst::STORE }
            }
            View::Binary { opcode, left, right } => {
                self.value_and_type(left)?;
                self.value(right)?;
                self.numbers([operation(opcode)]);
                self.last_flags(flags);
                inst::BINARY
            }
            View::Compare { left, right, .. } => {
                self.value_and_type(left)?;
                self.value(right)?;
                self.numbers([flags.choice]);
                self.last_flags(flags);
                inst::COMPARE
            }
            View::Cast { opcode, value, to } => {
                self.value_and_type(value)?;
                self.ty(to);
                self.numbers([operation(opcode)]);
                self.last_flags(flags);
                inst::CAST
            }
            View::GetElementPtr { source, pointer, indices } => {
                self.numbers([flags.bits]);
                self.ty(source);
                [pointer].iter().chain(indices).try_for_each(|&operand| self.value_and_type(operand))?;
                inst::GEP
            }
            View::Select { condition, then, otherwise } => {
                self.value_and_type(then)?;
                self.value(otherwise)?;
                self.value_and_type(condition)?;
                self.last_flags(flags);
                inst::SELECT
            }
            View::Unary { opcode: Opcode::Freeze, value } => {
                self.value_and_type(value)?;
                inst::FREEZE
            }
            View::Unary { value, .. } => {
                self.value_and_type(value)?;
                self.numbers([0]);
                self.last_flags(flags);
                inst::UNARY
            }
            View::ExtractElement { vector, index } => {
                self.value_and_type(vector)?;
                self.value_and_type(index)?;
                inst::EXTRACT_ELEMENT
            }
            View::InsertElement { vector, element, index } => {
                self.value_and_type(vector)?;
                self.value(element)?;
                self.value_and_type(index)?;
                inst::INSERT_ELEMENT
            }
            View::ShuffleVector { left, right, mask } => {
                self.value_and_type(left)?;
                self.value(right)?;
                self.value(mask)?;
                inst::SHUFFLE
            }
            View::ExtractValue { aggregate, indices } => {
                self.value_and_type(aggregate)?;
                self.indices(indices);
                inst::EXTRACT_VALUE
            }
            View::InsertValue { aggregate, element, indices } => {
                self.value_and_type(aggregate)?;
                self.value_and_type(element)?;
                self.indices(indices);
                inst::INSERT_VALUE
            }
            View::Return { value } => {
                value.map_or(Ok(()), |value| self.value_and_type(value))?;
                inst::RET
            }
            View::Jump { target } => {
                self.absolute(target)?;
                inst::BR
            }
            View::Branch { condition, then, otherwise } => {
                self.absolute(then)?;
                self.absolute(otherwise)?;
                self.value(condition)?;
                inst::BR
            }
            View::Switch { value, default, cases } => {
                self.ty(value.value_type());
                self.value(value)?;
                [default].iter().chain(cases.as_flattened()).try_for_each(|&operand| self.absolute(operand))?;
                inst::SWITCH
            }
            View::Phi { ty, incoming } => {
                self.ty(ty);
                for &[value, block] in incoming {
                    let target = self.target(Operand::typed(ty, value.value))?;
                    self.parts.push(Part::Signed(target));
                    self.absolute(block)?;
                }
                self.last_flags(flags);
                inst::PHI
            }
            View::Alloca { ty, count } => self.alloca(inst, ty, count, flags)?,
            View::CmpXchg { pointer, expected, new } => {
                let suffix = self.writer.suffix(inst.suffix)?;
                self.value_and_type(pointer)?;
                self.value_and_type(expected)?;
                self.value(new)?;
                self.numbers([
                    flags.is_volatile.into(),
                    suffix.ordering,
                    suffix.scope,
                    suffix.failure_ordering,
                    flags.is_weak.into(),
                ]);
                if self.writer.release >= 13 {
                    self.numbers([suffix.alignment]);
                }
                inst::CMPXCHG
            }
            View::AtomicRmw { pointer, value } => self.atomic_update(inst, pointer, value, flags)?,
            View::Other { operands, .. } => self.other(inst, operands)?,
        })
    }

    fn indices(&mut self, indices: &[Operand]) {
        let pools = &self.writer.module.pools;
        self.parts.extend(indices.iter().map(|index| Part::Number(pools.as_u64(index.value).unwrap_or(0))));
    }

    #[inline]
    fn access(&mut self, inst: &Inst, flags: Flags) -> Written {
        let suffix = self.writer.suffix(inst.suffix)?;
        self.numbers([suffix.alignment, flags.is_volatile.into()]);
        if flags.is_atomic {
            self.numbers([suffix.ordering, suffix.scope]);
        }
        Ok(())
    }

    fn alloca(&mut self, inst: &Inst, ty: TypeId, count: Option<Operand>, flags: Flags) -> Written<u32> {
        let (suffix, count) =
            (self.writer.suffix(inst.suffix)?, count.unwrap_or(Operand::typed(TypeId::I32, Value::Int(1))));
        self.ty(ty);
        self.ty(count.value_type());
        self.absolute(count)?;
        self.numbers([suffix.alignment & 31 | suffix.alignment >> 5 << 8 | codes::ALLOCA_HAS_TYPE | flags.bits]);
        if suffix.space != self.writer.stack_space {
            if self.writer.release < 14 {
                return Err(refused("an `alloca` outside the address space that the data layout has for the stack"));
            }
            self.numbers([suffix.space.0.into()]);
        }
        Ok(inst::ALLOCA)
    }

    fn atomic_update(&mut self, inst: &Inst, pointer: Operand, value: Operand, flags: Flags) -> Written<u32> {
        let (suffix, is_old) = (self.writer.suffix(inst.suffix)?, self.writer.release < 13);
        self.value_and_type(pointer)?;
        if is_old { self.value(value) } else { self.value_and_type(value) }?;
        self.numbers([flags.choice, flags.is_volatile.into(), suffix.ordering, suffix.scope]);
        if is_old {
            return Ok(inst::ATOMIC_RMW_7);
        }
        self.numbers([suffix.alignment]);
        Ok(inst::ATOMIC_RMW)
    }

    /// The pad that a pad or a return belongs to, which the text gives without its type.
    fn pad(&mut self, parent: Operand) -> Written {
        let target = match parent.value {
            Value::Local(_) => self.target(parent)?,
            value => {
                let ty = self.writer.types.number_built(Type::Primitive(Primitive::Token));
                self.writer.keyed_constant(
                    &mut self.constants,
                    super::constants::Key { ty, value, signature: 0 },
                    TypeId::VOID,
                )?
            }
        };
        self.parts.push(Part::Relative(target));
        Ok(())
    }

    /// Blocks, of which the last may be the caller.
    fn destinations(&mut self, blocks: &[Operand]) -> Written {
        blocks.iter().filter(|block| block.value != Value::Nothing).try_for_each(|&block| self.absolute(block))
    }

    /// The instructions that have no named parts.
    fn other(&mut self, inst: &Inst, operands: &[Operand]) -> Written<u32> {
        let pools = &self.writer.module.pools;
        Ok(match (inst.opcode, inst.ty, operands) {
            (Opcode::Unreachable, ..) => inst::UNREACHABLE,
            (Opcode::Resume, _, &[value]) => {
                self.value_and_type(value)?;
                inst::RESUME
            }
            (Opcode::Fence, ..) => {
                let suffix = self.writer.suffix(inst.suffix)?;
                self.numbers([suffix.ordering, suffix.scope]);
                inst::FENCE
            }
            (Opcode::VaArg, Some(ty), &[list]) => {
                self.ty(list.value_type());
                self.value(list)?;
                self.ty(ty);
                inst::VA_ARG
            }
            (Opcode::IndirectBr, _, &[address, ref blocks @ ..]) => {
                self.ty(address.value_type());
                self.value(address)?;
                self.destinations(blocks)?;
                inst::INDIRECT_BR
            }
            (Opcode::LandingPad, Some(ty), clauses) => {
                self.ty(ty);
                self.numbers([pools.has_attr(inst.suffix, &["cleanup"]).into(), clauses.len() as u64]);
                for &clause in clauses {
                    self.numbers([pools.has_attr(clause.attrs, &["filter"]).into()]);
                    self.value_and_type(clause)?;
                }
                inst::LANDING_PAD
            }
            (Opcode::CatchPad | Opcode::CleanupPad, _, &[parent, ref args @ ..]) => {
                self.pad(parent)?;
                self.numbers([args.len() as u64]);
                args.iter().try_for_each(|&arg| self.value_and_type(arg))?;
                if inst.opcode == Opcode::CatchPad { inst::CATCH_PAD } else { inst::CLEANUP_PAD }
            }
            (Opcode::CatchSwitch, _, &[parent, ref handlers @ .., unwinding]) => {
                self.pad(parent)?;
                self.numbers([handlers.len() as u64]);
                self.destinations(handlers)?;
                self.destinations(&[unwinding])?;
                inst::CATCH_SWITCH
            }
            (Opcode::CatchRet | Opcode::CleanupRet, _, &[parent, block]) => {
                self.pad(parent)?;
                self.destinations(&[block])?;
                if inst.opcode == Opcode::CatchRet { inst::CATCH_RET } else { inst::CLEANUP_RET }
            }
            (opcode, ..) => return Err(refused(format!("this `{}`", opcode.word()))),
        })
    }
}
