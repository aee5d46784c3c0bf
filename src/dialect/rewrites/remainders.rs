//! An exact `frem`, for the back ends that subtract a rounded product, which is wrong where the quotient is large.

use super::atomics::Loop;
use super::intrinsics::floats;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::freezing::Excluding;
use crate::ir::{Architecture, Flag, FloatPredicate, InstId, Opcode, Operand, Type, View};

/// AMDGPU's back end is exact from LLVM 22.
pub fn make_exact_on_amdgpu(conversion: &mut Conversion) -> Outcome {
    if conversion.architecture() == Architecture::Amdgpu {
        make_exact(conversion)?;
    }
    Ok(())
}

pub fn make_exact(conversion: &mut Conversion) -> Outcome {
    if !conversion.survey.has(Opcode::FRem) {
        return Ok(());
    }
    conversion.edit_each(
        |_, _, inst| inst.opcode == Opcode::FRem && !inst.flags.has(Flag::ApproxFunc),
        |builder, id| {
            let View::Binary { left, right, .. } = builder.editor.view(id) else {
                return Ok(());
            };
            let args = [left, right].map(|value| builder.frozen(value, Excluding::UndefAndPoison));
            let rest = floats::in_float_or_double(builder, &args, |builder, lanes| {
                remainder(builder, id, lanes[0], lanes[1])
            });
            rest.into_iter().for_each(|rest| builder.replace_with(id, rest));
            Ok(())
        },
    )
}

/// Long division, in loops ahead of `follower`. Each subtraction in it is exact.
fn remainder(builder: &mut Builder, follower: InstId, left: Operand, right: Operand) -> Option<Operand> {
    let ty = left.value_type();
    let [zero, half, one, infinity, nan] =
        [0.0, 0.5, 1.0, f64::INFINITY, f64::NAN].map(|number| builder.float(ty, number));
    let (dividend, divisor) = (floats::magnitude(builder, left)?, floats::magnitude(builder, right)?);
    let is_finite = builder.compare(FloatPredicate::Olt, dividend, infinity?);
    let is_divisor = builder.compare(FloatPredicate::Ogt, divisor, zero?);
    let has_result = builder.binary(Opcode::And, is_finite, is_divisor);
    let is_larger = builder.compare(FloatPredicate::Oge, dividend, divisor);
    let needs_steps = builder.binary(Opcode::And, has_result, is_larger);
    // Other operands would keep the loops from ending.
    let (start, unit) = (
        builder.select(needs_steps, dividend, one?),
        builder.select(needs_steps, divisor, one?),
    );

    // The greatest multiple of the divisor by a power of two that is not above the dividend.
    let growth = Loop::start(builder, follower, unit);
    let multiple = growth.carried;
    builder.editor.defining(growth.next);
    let doubled = builder.binary(Opcode::FAdd, multiple, multiple);
    let is_too_large = builder.compare(FloatPredicate::Ogt, doubled, start);
    growth.end(builder, is_too_large);

    let fields = builder.pools().list(&[ty, ty]);
    let state = builder.pools().ty(Type::Struct { fields, packed: false });
    let first = builder.pair(state, [start, multiple]);
    let division = Loop::start(builder, follower, first);
    let (rest, multiple) = (
        builder.extract_value(division.carried, 0),
        builder.extract_value(division.carried, 1),
    );
    let (fits, difference) = (
        builder.compare(FloatPredicate::Oge, rest, multiple),
        builder.binary(Opcode::FSub, rest, multiple),
    );
    let (rest, halved) = (
        builder.select(fits, difference, rest),
        builder.binary(Opcode::FMul, multiple, half?),
    );
    builder.pair(state, [rest, halved]);
    let newest = builder.newest();
    builder.editor.inst_mut(newest).result = Some(division.next);
    let is_last = builder.compare(FloatPredicate::Ole, multiple, unit);
    division.end(builder, is_last);

    let rest = builder.select(needs_steps, rest, dividend);
    let signed = floats::with_sign_of(builder, rest, left)?;
    Some(builder.select(has_result, signed, nan?))
}
