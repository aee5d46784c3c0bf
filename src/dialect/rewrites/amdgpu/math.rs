//! The functions that AMDGPU's back end came to compute in full.
//!
//! In older releases each is one instruction, which is some units off in the last place and takes no denormals. The code here
//! starts from that instruction and reaches the later accuracy.

use crate::dialect::builder::{Builder, int32};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::freezing::Excluding;
use crate::dialect::rewrites::intrinsics::calls::{IntrinsicCall, replace_calls};
use crate::dialect::rewrites::intrinsics::declarations::declarations_of;
use crate::dialect::rewrites::intrinsics::floats::power_of_two;
use crate::ir::{Architecture, Flag, FloatPredicate, Opcode, Operand, TypeId};
use crate::llvm::MetadataKind;
use crate::llvm::intrinsics::Intrinsic::{self, *};

/// The first release that computes an intrinsic in full for a scalar type, if any came to.
fn accurate_since(intrinsic: Intrinsic, ty: TypeId) -> Option<u8> {
    match (intrinsic, ty) {
        (Sqrt, TypeId::FLOAT) => Some(18),
        (Sqrt, TypeId::DOUBLE) | (Exp | Exp2 | Log | Log2 | Log10, TypeId::FLOAT) => Some(17),
        _ => None,
    }
}

pub fn refine(conversion: &mut Conversion) -> Outcome {
    if conversion.architecture() != Architecture::Amdgpu {
        return Ok(());
    }
    let source = conversion.source;
    let chosen = declarations_of(conversion.module, |intrinsic| {
        accurate_since(intrinsic, TypeId::FLOAT).is_some()
    });
    replace_calls(conversion, &chosen, |builder, call| {
        let since = accurate_since(call.intrinsic, builder.pools().scalar_of(call.result));
        if !since.is_some_and(|since| builder.release < since && source.last >= since) || allows_error(builder, call) {
            return Ok(None);
        }
        Ok(builder.for_each_lane(call.result, call.args, |builder, lanes| {
            let value = builder.frozen(*lanes.first()?, Excluding::Undef);
            match call.intrinsic {
                Sqrt if value.ty == Some(TypeId::DOUBLE) => double_root(builder, value),
                Sqrt => float_root(builder, value),
                Exp => exponential(builder, value),
                Exp2 => power(builder, value),
                logarithm => logarithm_of(builder, logarithm, value),
            }
        }))
    })
}

fn allows_error(builder: &Builder, call: &IntrinsicCall) -> bool {
    let (editor, inst) = (&*builder.editor, builder.editor.inst(call.id));
    let has_tolerance = editor
        .module
        .attachment(editor.function().attachments(&inst), MetadataKind::FpMath)
        .is_some();
    inst.flags.has(Flag::ApproxFunc) || has_tolerance && call.intrinsic == Sqrt
}

/// `value` times two to the power of `exponent` if `condition` holds, and else `value`.
fn scaled_if(builder: &mut Builder, condition: Operand, value: Operand, exponent: i128) -> Option<Operand> {
    let (factor, one) = (
        power_of_two(builder, value.value_type(), exponent)?,
        builder.float(value.value_type(), 1.0)?,
    );
    let factor = builder.select(condition, factor, one);
    Some(builder.binary(Opcode::FMul, value, factor))
}

fn is_below_power(builder: &mut Builder, value: Operand, exponent: i128) -> Option<Operand> {
    let bound = power_of_two(builder, value.value_type(), exponent)?;
    Some(builder.compare(FloatPredicate::Olt, value, bound))
}

/// `minuend - left * right`, rounded once.
fn less_product(builder: &mut Builder, minuend: Operand, left: Operand, right: Operand) -> Option<Operand> {
    let zero = builder.float(left.value_type(), -0.0)?;
    let negated = builder.binary(Opcode::FSub, zero, left);
    builder.math(Fma, &[negated, right, minuend])
}

/// Zeros and infinity are their own roots, and would give a NaN in the steps.
fn own_root_or(builder: &mut Builder, value: Operand, root: Operand) -> Option<Operand> {
    let (zero, infinity) = (
        builder.float(value.value_type(), 0.0)?,
        builder.float(value.value_type(), f64::INFINITY)?,
    );
    let is_zero = builder.compare(FloatPredicate::Oeq, value, zero);
    let is_infinite = builder.compare(FloatPredicate::Oeq, value, infinity);
    let is_own = builder.binary(Opcode::Or, is_zero, is_infinite);
    Some(builder.select(is_own, value, root))
}

/// Goldschmidt's iteration from the reciprocal root, and two of Newton's steps.
fn double_root(builder: &mut Builder, value: Operand) -> Option<Operand> {
    // The residuals of a tiny number would underflow.
    let is_tiny = is_below_power(builder, value, -767)?;
    let square = scaled_if(builder, is_tiny, value, 256)?;
    let (reciprocal, half) = (builder.math(AmdgcnRsq, &[square])?, builder.float(TypeId::DOUBLE, 0.5)?);
    let root = builder.binary(Opcode::FMul, square, reciprocal);
    let half_reciprocal = builder.binary(Opcode::FMul, reciprocal, half);
    let error = less_product(builder, half, half_reciprocal, root)?;
    let mut root = builder.math(Fma, &[root, error, root])?;
    let half_reciprocal = builder.math(Fma, &[half_reciprocal, error, half_reciprocal])?;
    for _ in 0..2 {
        let residual = less_product(builder, square, root, root)?;
        root = builder.math(Fma, &[residual, half_reciprocal, root])?;
    }
    let root = scaled_if(builder, is_tiny, root, -128)?;
    own_root_or(builder, square, root)
}

/// The instruction is at most one unit off, and the signs of two residuals tell which neighbour is right.
fn float_root(builder: &mut Builder, value: Operand) -> Option<Operand> {
    // After this, no residual is denormal, so the function's mode does not matter.
    let is_tiny = is_below_power(builder, value, -64)?;
    let square = scaled_if(builder, is_tiny, value, 96)?;
    let (guess, zero) = (builder.math(Sqrt, &[square])?, builder.float(TypeId::FLOAT, 0.0)?);
    let (bits, mut root) = (builder.bits_of(guess)?, guess);
    for (step, is_better) in [(-1, FloatPredicate::Ole), (1, FloatPredicate::Ogt)] {
        let neighbour = builder.binary_with_int(Opcode::Add, bits, step);
        let neighbour = builder.cast(Opcode::BitCast, neighbour, TypeId::FLOAT);
        let residual = less_product(builder, square, neighbour, guess)?;
        let is_better = builder.compare(is_better, residual, zero);
        root = builder.select(is_better, neighbour, root);
    }
    let root = scaled_if(builder, is_tiny, root, -48)?;
    own_root_or(builder, square, root)
}

/// `exp2`, also where the result is denormal.
fn power(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let (least, raise) = (
        builder.float(TypeId::FLOAT, -126.0)?,
        builder.float(TypeId::FLOAT, 64.0)?,
    );
    let is_tiny = builder.compare(FloatPredicate::Olt, value, least);
    let raised = builder.binary(Opcode::FAdd, value, raise);
    let exponent = builder.select(is_tiny, raised, value);
    let result = builder.math(Exp2, &[exponent])?;
    scaled_if(builder, is_tiny, result, -64)
}

/// `value * factor` as a rounded product, and what that lacks.
fn exact_product(builder: &mut Builder, value: Operand, factor: f64) -> Option<[Operand; 2]> {
    let high = f64::from(factor as f32);
    let (high, low) = (
        builder.float(TypeId::FLOAT, high)?,
        builder.float(TypeId::FLOAT, factor - high)?,
    );
    let (product, zero) = (
        builder.binary(Opcode::FMul, value, high),
        builder.float(TypeId::FLOAT, -0.0)?,
    );
    let negated = builder.binary(Opcode::FSub, zero, product);
    let error = builder.math(Fma, &[value, high, negated])?;
    Some([product, builder.math(Fma, &[value, low, error])?])
}

/// Splits `value * log2(e)` into a whole number and a small rest, so that the product's error is not magnified.
fn exponential(builder: &mut Builder, value: Operand) -> Option<Operand> {
    // Beyond these, the result is zero or infinite anyway. A NaN passes both comparisons.
    let mut value = value;
    for (is_beyond, bound) in [(FloatPredicate::Olt, -110.0), (FloatPredicate::Ogt, 90.0)] {
        let bound = builder.float(TypeId::FLOAT, bound)?;
        let is_beyond = builder.compare(is_beyond, value, bound);
        value = builder.select(is_beyond, bound, value);
    }
    let [product, error] = exact_product(builder, value, std::f64::consts::LOG2_E)?;
    let whole = builder.math(Rint, &[product])?;
    let rest = builder.binary(Opcode::FSub, product, whole);
    let rest = builder.binary(Opcode::FAdd, rest, error);
    let fraction = builder.math(Exp2, &[rest])?;
    let (is_number, exponent) = (
        builder.compare(FloatPredicate::Ord, value, value),
        builder.cast(Opcode::FpToSi, whole, TypeId::I32),
    );
    let exponent = builder.select(is_number, exponent, int32(0));
    builder.call(AmdgcnLdexp, &[TypeId::FLOAT], TypeId::FLOAT, &[fraction, exponent])
}

fn logarithm_of(builder: &mut Builder, intrinsic: Intrinsic, value: Operand) -> Option<Operand> {
    const RAISE: i8 = 32;
    let factor = match intrinsic {
        Log => std::f64::consts::LN_2,
        Log10 => std::f64::consts::LOG10_2,
        _ => 1.0,
    };
    let is_denormal = is_below_power(builder, value, -126)?;
    let normal = scaled_if(builder, is_denormal, value, RAISE.into())?;
    let mut result = builder.math(Log2, &[normal])?;
    if intrinsic != Log2 {
        let [product, error] = exact_product(builder, result, factor)?;
        let (sum, is_finite) = (
            builder.binary(Opcode::FAdd, product, error),
            builder.compare(FloatPredicate::Ord, error, error),
        );
        result = builder.select(is_finite, sum, result);
    }
    let excess = builder.float(TypeId::FLOAT, f64::from(RAISE) * factor)?;
    let lowered = builder.binary(Opcode::FSub, result, excess);
    Some(builder.select(is_denormal, lowered, result))
}
