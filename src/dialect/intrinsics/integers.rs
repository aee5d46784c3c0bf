//! Newer intrinsics on integers and pointers, in the instructions of LLVM 7. Each works on vectors too.

use super::Site;
use crate::dialect::builder::Builder;
use crate::ir::{Opcode, Operand, Type, TypeId, View};

pub fn expand(builder: &mut Builder, site: &Site) -> Option<Operand> {
    Some(match (site.base, site.args) {
        ("smax" | "smin" | "umax" | "umin", &[left, right]) => extreme(builder, site.base, left, right)?,
        ("abs", &[value, _]) => {
            let zero = builder.int(site.result, 0);
            let (is_negative, negated) =
                (builder.compare("slt", value, zero), builder.binary(Opcode::Sub, zero, value));
            builder.select(is_negative, negated, value)
        }
        ("scmp" | "ucmp", &[left, right]) => {
            let predicates = if site.base == "scmp" { ["sgt", "slt"] } else { ["ugt", "ult"] };
            let [above, below] = predicates.map(|predicate| {
                let holds = builder.compare(predicate, left, right);
                builder.cast(Opcode::ZExt, holds, site.result)
            });
            builder.binary(Opcode::Sub, above, below)
        }
        ("uadd.sat", &[left, right]) => {
            let sum = builder.binary(Opcode::Add, left, right);
            let (wraps, greatest) = (builder.compare("ult", sum, left), builder.int(site.result, -1));
            builder.select(wraps, greatest, sum)
        }
        ("usub.sat", &[left, right]) => {
            let larger = builder.pick("ugt", left, right);
            builder.binary(Opcode::Sub, larger, right)
        }
        ("sadd.sat" | "ssub.sat", &[left, right]) => {
            let is_sum = site.base == "sadd.sat";
            let wrapped = builder.binary(if is_sum { Opcode::Add } else { Opcode::Sub }, left, right);
            // Without an overflow, the result moves away from `left` as the sign of `right` says.
            let has_fallen = builder.compare("slt", wrapped, left);
            let should_fall = builder.compare_to(if is_sum { "slt" } else { "sgt" }, right, 0);
            let overflows = builder.binary(Opcode::Xor, has_fallen, should_fall);
            let limit = limit_with_sign_of(builder, left)?;
            builder.select(overflows, limit, wrapped)
        }
        ("ushl.sat" | "sshl.sat", &[value, amount]) => {
            let is_signed = site.base == "sshl.sat";
            let shifted = builder.binary(Opcode::Shl, value, amount);
            let back = builder.binary(if is_signed { Opcode::AShr } else { Opcode::LShr }, shifted, amount);
            let fits = builder.compare("eq", back, value);
            let limit = if is_signed { limit_with_sign_of(builder, value)? } else { builder.int(site.result, -1) };
            builder.select(fits, shifted, limit)
        }
        ("ptrmask", &[pointer, mask]) => builder.for_each_lane(site.result, &[pointer, mask], masked_pointer)?,
        _ if site.base.ends_with(".with.overflow") => widened_overflow(builder, site)?,
        _ => return None,
    })
}

/// `smax`, `smin`, `umax` or `umin`.
pub fn extreme(builder: &mut Builder, operation: &str, left: Operand, right: Operand) -> Option<Operand> {
    let predicate = match operation {
        "smax" => "sgt",
        "smin" => "slt",
        "umax" => "ugt",
        "umin" => "ult",
        _ => return None,
    };
    Some(builder.pick(predicate, left, right))
}

/// The greatest signed number of the type of `value`, or the least if that is negative.
fn limit_with_sign_of(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let width = builder.pools().int_width(value.value_type()).filter(|&width| width <= i128::BITS)?;
    let signs = builder.with_number(Opcode::AShr, value, (width - 1).into());
    Some(builder.with_number(Opcode::Xor, signs, i128::MAX >> (i128::BITS - width)))
}

/// Steps back by the bits that the mask clears, so that the result is still based on the pointer.
fn masked_pointer(builder: &mut Builder, args: &[Operand]) -> Option<Operand> {
    let &[pointer, mask] = args else { return None };
    let address = builder.cast(Opcode::PtrToInt, pointer, mask.value_type());
    let masked = builder.binary(Opcode::And, address, mask);
    let indices = &[builder.binary(Opcode::Sub, masked, address)];
    let bytes = builder.pointer_to(TypeId::I8, pointer, None)?;
    let moved = builder.insert(View::GetElementPtr { source: TypeId::I8, pointer: bytes, indices });
    Some(builder.cast(Opcode::BitCast, moved, pointer.value_type()))
}

/// `sadd.with.overflow` and its kin, through the same operation in twice the width.
pub fn widened_overflow(builder: &mut Builder, site: &Site) -> Option<Operand> {
    let &[left, right] = site.args else { return None };
    let opcode = Opcode::from_word(site.base.as_bytes().get(1..4)?)?;
    let extension = if site.base.starts_with('s') { Opcode::SExt } else { Opcode::ZExt };
    let (ty, width) = (left.value_type(), builder.pools().int_width(left.value_type())?);
    let wide = builder.with_scalar(ty, Type::Int(width.checked_mul(2)?.checked_next_power_of_two()?));
    let [left, right] = [left, right].map(|value| builder.cast(extension, value, wide));
    let exact = builder.binary(opcode, left, right);
    let wrapped = builder.cast(Opcode::Trunc, exact, ty);
    let back = builder.cast(extension, wrapped, wide);
    let overflows = builder.compare("ne", back, exact);
    Some(builder.pair(site.result, [wrapped, overflows]))
}
