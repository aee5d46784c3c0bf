//! `bfloat` on GPUs whose back end lacks it, or rounds to it wrongly.
//!
//! Arithmetic is done in `float`, whose upper half a `bfloat` is, and rounded on the bits. Where a back end cannot even copy a
//! `bfloat`, the type then becomes `i16`.

use super::intrinsics::declarations::declared;
use super::intrinsics::floats;
use super::short_floats::{computes_with, store_as_integers};
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::ir::{
    Architecture, FloatPredicate, InstId, IntPredicate, Opcode, Operand, Pools, Primitive, Type, TypeId, View,
};
use crate::llvm::intrinsics::Intrinsic::{self, *};

const BFLOAT: Type = Type::Primitive(Primitive::Bfloat);
/// The first release whose GPU back ends can load, store, choose and pass it, and the first that computes with it rightly.
const STORAGE_SINCE: u8 = 17;
const ARITHMETIC_SINCE: u8 = 19;
/// No compiler for a GPU wrote it before this release.
const FIRST_IN_USE: u8 = 16;

fn is_bfloat(pools: &Pools, ty: TypeId) -> bool {
    pools[pools.scalar_of(ty)] == BFLOAT
}

pub fn lower(conversion: &mut Conversion) -> Outcome {
    let is_used = conversion
        .module
        .pools
        .find_type(BFLOAT)
        .is_some_and(|ty| conversion.survey.types.contains_key(&ty));
    let is_for_gpu = matches!(conversion.architecture(), Architecture::Amdgpu | Architecture::Nvptx);
    let lacks_arithmetic = conversion.release < ARITHMETIC_SINCE && conversion.may_be_since(FIRST_IN_USE);
    if !is_used || !is_for_gpu || !lacks_arithmetic {
        return Ok(());
    }
    widen_intrinsics(conversion)?;
    conversion.edit_each(
        |module, function, inst| computes_with(Primitive::Bfloat, module, function, inst),
        |builder, id| {
            let what = format!("this `{}` on `bfloat`", builder.editor.inst(id).opcode.word());
            let value = widen_instruction(builder, id).ok_or_else(|| Unsupported::since(ARITHMETIC_SINCE, what))?;
            builder.replace_with(id, value);
            Ok(())
        },
    )?;
    if conversion.release < STORAGE_SINCE {
        store_as_integers(conversion, Primitive::Bfloat, |what| {
            Unsupported::since(STORAGE_SINCE, what)
        })?;
    }
    conversion.survey_again();
    Ok(())
}

/// The generic intrinsics that compute something. They are exact in `float`, or as exact as they promise to be.
fn is_math(intrinsic: Intrinsic) -> bool {
    matches!(
        intrinsic,
        Fabs | Copysign
            | Sqrt
            | Fmuladd
            | Fma
            | Canonicalize
            | Floor
            | Ceil
            | Trunc
            | Rint
            | Nearbyint
            | Round
            | Roundeven
    ) || matches!(
        intrinsic,
        Minnum | Maxnum | Minimum | Maximum | Minimumnum | Maximumnum | FptosiSat | FptouiSat
    ) || matches!(
        intrinsic,
        Sin | Cos | Tan | Tanh | Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Pow
    )
}

fn widen_intrinsics(conversion: &mut Conversion) -> Outcome {
    let module = &*conversion.module;
    let mut chosen = Vec::new();
    for (id, intrinsic) in declared(module) {
        let params = module
            .signature(module.symbols[id].ty)
            .map_or(&[][..], |(_, params, _)| params);
        if is_math(intrinsic) && params.first().is_some_and(|&ty| is_bfloat(&module.pools, ty)) {
            chosen.push(id);
        }
    }
    super::intrinsics::calls::rewrite_calls(conversion, &chosen, |builder, call| {
        let mut args: Vec<Operand> = call.args.iter().map(|&arg| to_float(builder, arg)).collect();
        if call.intrinsic == Fma {
            // A `double` keeps all that decides how the sum rounds, but for addends that are far apart.
            let doubles = builder.with_scalar(call.result, Type::Primitive(Primitive::Double));
            args.iter_mut()
                .for_each(|arg| *arg = builder.cast(Opcode::FpExt, *arg, doubles));
        }
        let value = if is_bfloat(builder.pools(), call.result) {
            builder
                .math(call.intrinsic, &args)
                .and_then(|wide| rounded(builder, wide))
        } else {
            builder.call(call.intrinsic, &[call.result, args[0].value_type()], call.result, &args)
        };
        builder.replace_call(
            call.id,
            value.ok_or_else(|| Unsupported::since(ARITHMETIC_SINCE, call.describe()))?,
        );
        Ok(true)
    })?;
    Ok(())
}

fn widen_instruction(builder: &mut Builder, id: InstId) -> Option<Operand> {
    match builder.editor.parts(id).view() {
        View::Unary { value, .. } => {
            let bits = builder.bits_of(value)?;
            let negated = builder.binary_with_int(Opcode::Xor, bits, 0x8000);
            Some(builder.cast(Opcode::BitCast, negated, value.value_type()))
        }
        View::Binary { opcode, left, right } => {
            // A `float` has more than twice the digits, so to round twice gives the same as to round once.
            let (left, right) = (to_float(builder, left), to_float(builder, right));
            let wide = builder.binary(opcode, left, right);
            rounded(builder, wide)
        }
        View::Compare { predicate, left, right } => {
            let (left, right) = (to_float(builder, left), to_float(builder, right));
            Some(builder.compare(predicate, left, right))
        }
        View::Cast { opcode, value, to } if !is_bfloat(builder.pools(), to) => {
            let wide = to_float(builder, value);
            Some(builder.cast(opcode, wide, to))
        }
        View::Cast {
            opcode: Opcode::FpTrunc,
            value,
            ..
        } => rounded(builder, value),
        View::Cast { opcode, value, to } => {
            let wide = from_integer(builder, opcode, value, to)?;
            rounded(builder, wide)
        }
        _ => None,
    }
}

/// A `float` or a `double` that rounds to the same `bfloat` as an integer does.
fn from_integer(builder: &mut Builder, opcode: Opcode, mut value: Operand, to: TypeId) -> Option<Operand> {
    let width = builder
        .pools()
        .int_width(value.value_type())
        .filter(|&width| width <= 64)?;
    if width > 53 {
        // Far below the digits that count, one bit says whether any was set. Then the `double` is exact.
        let high = builder.binary_with_int(
            if opcode == Opcode::SiToFp {
                Opcode::AShr
            } else {
                Opcode::LShr
            },
            value,
            40,
        );
        let high = builder.binary_with_int(Opcode::Add, high, 1);
        let is_large = builder.compare_to(IntPredicate::Ugt, high, 1);
        let low = builder.binary_with_int(Opcode::And, value, 0x7FF);
        let carried = builder.binary_with_int(Opcode::Add, low, 0x7FF);
        let marked = builder.binary(Opcode::Or, value, carried);
        let marked = builder.binary_with_int(Opcode::And, marked, !0x7FF);
        value = builder.select(is_large, marked, value);
    }
    let wide = builder.with_scalar(
        to,
        Type::Primitive(if width <= 24 {
            Primitive::Float
        } else {
            Primitive::Double
        }),
    );
    Some(builder.cast(opcode, value, wide))
}

/// The `float` with the same value. Any other type stays as it is.
fn to_float(builder: &mut Builder, value: Operand) -> Operand {
    let ty = value.value_type();
    let Some(bits) = is_bfloat(builder.pools(), ty).then(|| builder.bits_of(value)).flatten() else {
        return value;
    };
    let (words, floats) = (
        builder.with_scalar(ty, Type::Int(32)),
        builder.with_scalar(ty, Type::Primitive(Primitive::Float)),
    );
    let bits = builder.cast(Opcode::ZExt, bits, words);
    let bits = builder.binary_with_int(Opcode::Shl, bits, 16);
    builder.cast(Opcode::BitCast, bits, floats)
}

/// The `bfloat` that is nearest to a `float` or a `double`; of two, the even one.
fn rounded(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let ty = value.value_type();
    let bits = match builder.format_of(ty)? {
        Primitive::Float => builder.bits_of(value)?,
        Primitive::Double => float_bits_rounded_to_odd(builder, value)?,
        _ => return None,
    };
    let upper = builder.binary_with_int(Opcode::LShr, bits, 16);
    let is_odd = builder.binary_with_int(Opcode::And, upper, 1);
    let bias = builder.binary_with_int(Opcode::Add, is_odd, 0x7FFF);
    let sum = builder.binary(Opcode::Add, bits, bias);
    let nearest = builder.binary_with_int(Opcode::LShr, sum, 16);
    let quiet = builder.binary_with_int(Opcode::Or, upper, 0x40);
    let is_nan = builder.compare(FloatPredicate::Uno, value, value);
    let chosen = builder.select(is_nan, quiet, nearest);
    let (halves, bfloats) = (builder.with_scalar(ty, Type::Int(16)), builder.with_scalar(ty, BFLOAT));
    let chosen = builder.cast(Opcode::Trunc, chosen, halves);
    Some(builder.cast(Opcode::BitCast, chosen, bfloats))
}

/// The bits of the `float` next to a `double` towards zero, with the last one set if that is inexact. No second rounding takes
/// such a number for a tie.
fn float_bits_rounded_to_odd(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let floats = builder.with_scalar(value.value_type(), Type::Primitive(Primitive::Float));
    let nearest = builder.cast(Opcode::FpTrunc, value, floats);
    let back = builder.cast(Opcode::FpExt, nearest, value.value_type());
    let (own_size, size) = (floats::magnitude(builder, value)?, floats::magnitude(builder, back)?);
    let (has_grown, is_inexact) = (
        builder.compare(FloatPredicate::Ogt, size, own_size),
        builder.compare(FloatPredicate::One, size, own_size),
    );
    let bits = builder.bits_of(nearest)?;
    let [step, last] = [has_grown, is_inexact].map(|holds| builder.cast(Opcode::ZExt, holds, bits.value_type()));
    let towards_zero = builder.binary(Opcode::Sub, bits, step);
    Some(builder.binary(Opcode::Or, towards_zero, last))
}
