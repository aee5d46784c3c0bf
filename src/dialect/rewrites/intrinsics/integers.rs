//! Newer intrinsics on integers and pointers, in the instructions of LLVM 7. Each works on vectors too.

use super::calls::{IntrinsicCall, replace_calls};
use super::declarations::declarations_of;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::ir::{IntPredicate, Opcode, Operand, Type, TypeId, View};
use crate::llvm::intrinsics::Intrinsic::{self, *};

pub fn expand(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    Some(match (call.intrinsic, call.args) {
        (Smax | Smin | Umax | Umin, &[left, right]) => extreme(builder, call.intrinsic, left, right)?,
        (Abs, &[value, _]) => {
            let zero = builder.int(call.result, 0);
            let (is_negative, negated) = (
                builder.compare(IntPredicate::Slt, value, zero),
                builder.binary(Opcode::Sub, zero, value),
            );
            builder.select(is_negative, negated, value)
        }
        (Scmp | Ucmp, &[left, right]) => {
            let predicates = if call.intrinsic == Scmp {
                [IntPredicate::Sgt, IntPredicate::Slt]
            } else {
                [IntPredicate::Ugt, IntPredicate::Ult]
            };
            let [above, below] = predicates.map(|predicate| {
                let holds = builder.compare(predicate, left, right);
                builder.cast(Opcode::ZExt, holds, call.result)
            });
            builder.binary(Opcode::Sub, above, below)
        }
        (UaddSat, &[left, right]) => {
            let sum = builder.binary(Opcode::Add, left, right);
            let (wraps, greatest) = (
                builder.compare(IntPredicate::Ult, sum, left),
                builder.int(call.result, -1),
            );
            builder.select(wraps, greatest, sum)
        }
        (UsubSat, &[left, right]) => {
            let larger = builder.compare_and_select(IntPredicate::Ugt, left, right);
            builder.binary(Opcode::Sub, larger, right)
        }
        (SaddSat | SsubSat, &[left, right]) => {
            let is_sum = call.intrinsic == SaddSat;
            let wrapped = builder.binary(if is_sum { Opcode::Add } else { Opcode::Sub }, left, right);
            // Without an overflow, the result moves away from `left` as the sign of `right` says.
            let has_fallen = builder.compare(IntPredicate::Slt, wrapped, left);
            let should_fall = builder.compare_to(if is_sum { IntPredicate::Slt } else { IntPredicate::Sgt }, right, 0);
            let overflows = builder.binary(Opcode::Xor, has_fallen, should_fall);
            let limit = limit_with_sign_of(builder, left)?;
            builder.select(overflows, limit, wrapped)
        }
        (UshlSat | SshlSat, &[value, amount]) => {
            let is_signed = call.intrinsic == SshlSat;
            let shifted = builder.binary(Opcode::Shl, value, amount);
            let back = builder.binary(if is_signed { Opcode::AShr } else { Opcode::LShr }, shifted, amount);
            let fits = builder.compare(IntPredicate::Eq, back, value);
            let limit = if is_signed {
                limit_with_sign_of(builder, value)?
            } else {
                builder.int(call.result, -1)
            };
            builder.select(fits, shifted, limit)
        }
        (MaskedSdiv | MaskedSrem | MaskedUdiv | MaskedUrem, &[left, right, mask]) => {
            let opcode = match call.intrinsic {
                MaskedSdiv => Opcode::SDiv,
                MaskedSrem => Opcode::SRem,
                MaskedUdiv => Opcode::UDiv,
                _ => Opcode::URem,
            };
            // A lane that is off may give anything, but must not trap.
            let one = builder.int(call.result, 1);
            let divisor = builder.select(mask, right, one);
            builder.binary(opcode, left, divisor)
        }
        (Pdep | Pext, &[value, mask]) => moved_bits(builder, call.intrinsic, value, mask)?,
        (Ptrmask, &[pointer, mask]) => builder.for_each_lane(call.result, &[pointer, mask], masked_pointer)?,
        _ if checked_operation(call.intrinsic).is_some() => widened_overflow(builder, call)?,
        _ => return None,
    })
}

/// `smax`, `smin`, `umax` or `umin`.
pub fn extreme(builder: &mut Builder, operation: Intrinsic, left: Operand, right: Operand) -> Option<Operand> {
    let predicate = match operation {
        Smax => IntPredicate::Sgt,
        Smin => IntPredicate::Slt,
        Umax => IntPredicate::Ugt,
        Umin => IntPredicate::Ult,
        _ => return None,
    };
    Some(builder.compare_and_select(predicate, left, right))
}

/// The greatest signed number of the type of `value`, or the least if that is negative.
fn limit_with_sign_of(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let width = builder
        .pools()
        .int_width(value.value_type())
        .filter(|&width| width <= i128::BITS)?;
    let signs = builder.binary_with_int(Opcode::AShr, value, (width - 1).into());
    Some(builder.binary_with_int(Opcode::Xor, signs, i128::MAX >> (i128::BITS - width)))
}

/// `pdep` or `pext`. Each step takes the lowest bit that is left of the mask.
fn moved_bits(builder: &mut Builder, operation: Intrinsic, value: Operand, mut mask: Operand) -> Option<Operand> {
    let ty = value.value_type();
    let width = builder.pools().int_width(ty).filter(|&width| width <= i128::BITS)?;
    let zero = builder.int(ty, 0);
    let mut result = zero;
    for position in 0..width {
        let negated = builder.binary(Opcode::Sub, zero, mask);
        let (spread, packed) = (
            builder.binary(Opcode::And, mask, negated),
            builder.int(ty, 1 << position),
        );
        let (from, to) = if operation == Pdep {
            (packed, spread)
        } else {
            (spread, packed)
        };
        let bit = builder.binary(Opcode::And, value, from);
        let is_set = builder.compare(IntPredicate::Ne, bit, zero);
        let moved = builder.select(is_set, to, zero);
        result = builder.binary(Opcode::Or, result, moved);
        mask = builder.binary(Opcode::Xor, mask, spread);
    }
    Some(result)
}

/// From LLVM 18, `ptrmask` leaves the bits of a pointer that lie above its index. Before, it clears them.
pub fn expand_narrow_pointer_masks(conversion: &mut Conversion) -> Outcome {
    let chosen = declarations_of(conversion.module, |intrinsic| intrinsic == Ptrmask);
    replace_calls(conversion, &chosen, |builder, call| {
        let (&[_, mask], Some(space)) = (call.args, builder.pools().pointer_space(call.result)) else {
            return Ok(None);
        };
        let pointer = builder.module().data_layout().pointer(space);
        let is_narrow = pointer.index_bits < pointer.bits
            && builder.pools().int_width(mask.value_type()) == Some(pointer.index_bits);
        Ok(if is_narrow {
            builder.for_each_lane(call.result, call.args, masked_pointer)
        } else {
            None
        })
    })
}

/// Steps back by the bits that the mask clears, so that the result is still based on the pointer.
fn masked_pointer(builder: &mut Builder, args: &[Operand]) -> Option<Operand> {
    let &[pointer, mask] = args else { return None };
    let address = builder.cast(Opcode::PtrToInt, pointer, mask.value_type());
    let masked = builder.binary(Opcode::And, address, mask);
    let indices = &[builder.binary(Opcode::Sub, masked, address)];
    let bytes = builder.pointer_to(TypeId::I8, pointer, None)?;
    let moved = builder.insert(View::GetElementPtr {
        source: TypeId::I8,
        pointer: bytes,
        indices,
    });
    Some(builder.cast(Opcode::BitCast, moved, pointer.value_type()))
}

/// The arithmetic of an intrinsic that also tells whether it overflows.
pub struct CheckedOperation {
    opcode: Opcode,
    /// `sext` for signed numbers, and else `zext`.
    extension: Opcode,
}

pub fn checked_operation(intrinsic: Intrinsic) -> Option<CheckedOperation> {
    let opcode = match intrinsic {
        SaddWithOverflow | UaddWithOverflow => Opcode::Add,
        SsubWithOverflow | UsubWithOverflow => Opcode::Sub,
        SmulWithOverflow | UmulWithOverflow => Opcode::Mul,
        _ => return None,
    };
    let is_signed = matches!(intrinsic, SaddWithOverflow | SsubWithOverflow | SmulWithOverflow);
    Some(CheckedOperation {
        opcode,
        extension: if is_signed { Opcode::SExt } else { Opcode::ZExt },
    })
}

/// `sadd.with.overflow` and its kin, through the same operation in twice the width.
pub fn widened_overflow(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let &[left, right] = call.args else { return None };
    let CheckedOperation { opcode, extension } = checked_operation(call.intrinsic)?;
    let (ty, width) = (left.value_type(), builder.pools().int_width(left.value_type())?);
    let wide = builder.with_scalar(ty, Type::Int(width.checked_mul(2)?.checked_next_power_of_two()?));
    let [left, right] = [left, right].map(|value| builder.cast(extension, value, wide));
    let exact = builder.binary(opcode, left, right);
    let wrapped = builder.cast(Opcode::Trunc, exact, ty);
    let back = builder.cast(extension, wrapped, wide);
    let overflows = builder.compare(IntPredicate::Ne, back, exact);
    Some(builder.pair(call.result, [wrapped, overflows]))
}
