//! Integers of more than 64 bits. libNVVM divides them, and converts them to and from floats, only at a width of 128.

use super::OLDER_READER;
use super::carriers::with_bits;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::freezing::Excluding;
use crate::dialect::rewrites::atomics::Loop;
use crate::dialect::rewrites::intrinsics::calls::IntrinsicCall;
use crate::ir::{Function, Inst, InstId, IntPredicate, Module, Opcode, Operand, Pools, Primitive, TypeId, View};

const SUPPORTED: u32 = 128;

/// The width of the integers that an instruction divides or converts.
fn width_of(module: &Module, function: &Function, inst: &Inst) -> Option<u32> {
    use Opcode::*;
    module.pools.int_width(match function.view(inst) {
        View::Binary {
            opcode: SDiv | UDiv | SRem | URem,
            left: value,
            ..
        }
        | View::Cast {
            opcode: SiToFp | UiToFp,
            value,
            ..
        } => value.value_type(),
        View::Cast {
            opcode: FpToSi | FpToUi,
            to,
            ..
        } => to,
        _ => return None,
    })
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    conversion.edit_each(
        |module, function, inst| match width_of(module, function, inst) {
            Some(SUPPORTED) => matches!(function.view(inst), View::Cast { value, to, .. } if is_short(&module.pools, value.value_type()) || is_short(&module.pools, to)),
            width => width > Some(64),
        },
        |builder, id| {
            let inst = builder.editor.inst(id);
            let width = width_of(builder.editor.module, builder.editor.function(), &inst).unwrap_or_default();
            let value = match builder.editor.parts(id).view() {
                View::Binary { .. } if width > SUPPORTED && builder.release != OLDER_READER => return Ok(()),
                View::Binary { opcode, left, right } => builder.for_each_lane(left.value_type(), &[left, right], |builder, lanes| {
                    divided(builder, id, opcode, lanes[0], lanes[1])
                }),
                View::Cast { opcode, value, to } if width <= SUPPORTED => {
                    let scalar = builder.pools().scalar_of(to);
                    builder.for_each_lane(to, &[value], |builder, lanes| converted(builder, opcode, lanes[0], scalar))
                }
                _ => None,
            };
            let what = || Unsupported::in_libnvvm(format!("`{}` on {width} bits", inst.opcode.word()));
            builder.replace_with(id, value.ok_or_else(what)?);
            Ok(())
        },
    )
}

/// The same integer, of which the optimizer knows nothing. It would otherwise undo a widening.
fn opaque(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let ty = value.value_type();
    let mut whole = builder.int(ty, 0);
    for start in (0..builder.pools().int_width(ty)?).step_by(64) {
        let shifted = builder.binary_with_int(Opcode::LShr, value, start.into());
        let word = builder.cast(Opcode::Trunc, shifted, TypeId::I64);
        let word = builder.pure_asm("mov.b64 $0, $1;", "=l,l", TypeId::I64, &[word]);
        whole = with_bits(builder, whole, word, start.into());
    }
    Some(whole)
}

fn widened(builder: &mut Builder, value: Operand, is_signed: bool) -> Option<Operand> {
    let wide = builder.int_type(SUPPORTED);
    let extended = builder.cast(if is_signed { Opcode::SExt } else { Opcode::ZExt }, value, wide);
    opaque(builder, extended)
}

fn is_short(pools: &Pools, ty: TypeId) -> bool {
    pools.float_width(ty) == Some(16)
}

/// A `half` or a `bfloat` goes through a `float`, which the optimizer must not skip.
fn converted(builder: &mut Builder, opcode: Opcode, mut value: Operand, to: TypeId) -> Option<Operand> {
    let copied = |builder: &mut Builder, float| builder.pure_asm("mov.f32 $0, $1;", "=f,f", TypeId::FLOAT, &[float]);
    if matches!(opcode, Opcode::SiToFp | Opcode::UiToFp) {
        let wide = widened(builder, value, opcode == Opcode::SiToFp)?;
        return match builder.format_of(to)? {
            // An integer that a `float` does not hold exactly is too large for a `half` anyway.
            Primitive::Half => {
                let float = builder.cast(opcode, wide, TypeId::FLOAT);
                let float = copied(builder, float);
                Some(builder.cast(Opcode::FpTrunc, float, to))
            }
            Primitive::Bfloat => None,
            _ => Some(builder.cast(opcode, wide, to)),
        };
    }
    if is_short(builder.pools(), value.value_type()) {
        let float = builder.cast(Opcode::FpExt, value, TypeId::FLOAT);
        value = copied(builder, float);
    }
    let wide = builder.int_type(SUPPORTED);
    let wide = builder.cast(opcode, value, wide);
    Some(builder.cast(Opcode::Trunc, wide, to))
}

fn divided(builder: &mut Builder, follower: InstId, opcode: Opcode, left: Operand, right: Operand) -> Option<Operand> {
    let (ty, is_signed) = (left.value_type(), matches!(opcode, Opcode::SDiv | Opcode::SRem));
    if builder.pools().int_width(ty)? < SUPPORTED {
        let (left, right) = (widened(builder, left, is_signed)?, widened(builder, right, is_signed)?);
        let result = builder.binary(opcode, left, right);
        return Some(builder.cast(Opcode::Trunc, result, ty));
    }
    let [left, right] = [left, right].map(|value| builder.frozen(value, Excluding::UndefAndPoison));
    if !is_signed {
        let [quotient, remainder] = long_division(builder, follower, left, right)?;
        return Some(if opcode == Opcode::UDiv { quotient } else { remainder });
    }
    let [left_sign, right_sign] = [left, right].map(|value| builder.compare_to(IntPredicate::Slt, value, 0));
    let (left, right) = (
        negated_if(builder, left_sign, left),
        negated_if(builder, right_sign, right),
    );
    let [quotient, remainder] = long_division(builder, follower, left, right)?;
    if opcode == Opcode::SRem {
        return Some(negated_if(builder, left_sign, remainder));
    }
    let signs_differ = builder.binary(Opcode::Xor, left_sign, right_sign);
    Some(negated_if(builder, signs_differ, quotient))
}

fn negated_if(builder: &mut Builder, condition: Operand, value: Operand) -> Operand {
    let zero = builder.int(value.value_type(), 0);
    let negated = builder.binary(Opcode::Sub, zero, value);
    builder.select(condition, negated, value)
}

/// The quotient and the remainder, from a loop ahead of `follower`. Each round moves one bit of the dividend into the remainder,
/// and one bit of the quotient into the place that this frees.
fn long_division(builder: &mut Builder, follower: InstId, dividend: Operand, divisor: Operand) -> Option<[Operand; 2]> {
    let (ty, width) = (dividend.value_type(), builder.pools().int_width(dividend.value_type())?);
    let state = builder.struct_type(&[ty, ty, TypeId::I32]);
    let (zero, count) = (builder.int(ty, 0), builder.int(TypeId::I32, width.into()));
    let first = builder.collect(state, &[dividend, zero, count]);
    let division = Loop::start(builder, follower, first);
    let [digits, remainder, count] = [0, 1, 2].map(|index| builder.extract_value(division.carried, index));
    let (top, doubled) = (
        builder.binary_with_int(Opcode::LShr, digits, (width - 1).into()),
        builder.binary_with_int(Opcode::Shl, remainder, 1),
    );
    let remainder = builder.binary(Opcode::Or, doubled, top);
    let (fits, difference) = (
        builder.compare(IntPredicate::Uge, remainder, divisor),
        builder.binary(Opcode::Sub, remainder, divisor),
    );
    let remainder = builder.select(fits, difference, remainder);
    let (moved, bit) = (
        builder.binary_with_int(Opcode::Shl, digits, 1),
        builder.cast(Opcode::ZExt, fits, ty),
    );
    let (digits, count) = (
        builder.binary(Opcode::Or, moved, bit),
        builder.binary_with_int(Opcode::Sub, count, 1),
    );
    builder.collect(state, &[digits, remainder, count]);
    let newest = builder.newest();
    builder.editor.inst_mut(newest).result = Some(division.next);
    let is_last = builder.compare_to(IntPredicate::Eq, count, 0);
    division.end(builder, is_last);
    Some([digits, remainder])
}

/// `umul.with.overflow` of a wide integer. The older reader would make the intrinsic again of its plain expansion, and crash.
pub fn checked_product(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let &[left, right] = call.args else { return None };
    let (ty, width) = (left.value_type(), builder.pools().int_width(left.value_type())?);
    let wide = builder.int_type(width.checked_mul(2)?.checked_next_multiple_of(64)?);
    let [left, right] = [left, right].map(|value| builder.cast(Opcode::ZExt, value, wide));
    let product = builder.binary(Opcode::Mul, left, right);
    let product = opaque(builder, product)?;
    let (low, high) = (
        builder.cast(Opcode::Trunc, product, ty),
        builder.binary_with_int(Opcode::LShr, product, width.into()),
    );
    let overflows = builder.compare_to(IntPredicate::Ne, high, 0);
    Some(builder.pair(call.result, [low, overflows]))
}
