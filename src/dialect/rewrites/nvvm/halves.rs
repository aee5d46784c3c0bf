//! Takes `half` away from the older reader, which drops it in silence wherever a function takes or gives one.
//!
//! Its optimizer makes such functions too, of those that load a `half`. So the type becomes `i16`, as it is in CUDA's headers.

use super::floats::{HALF_ARITHMETIC_SINCE, is_negation, short_instruction};
use super::{OLDER_READER, is_for_at_least};
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::short_floats::{computes_with, store_as_integers};
use crate::ir::{InstId, Opcode, Operand, Primitive, Type, TypeId, View};
use crate::llvm::intrinsics::Intrinsic::{ConvertFromFp16, ConvertToFp16};

const HALF: Type = Type::Primitive(Primitive::Half);

pub fn lower(conversion: &mut Conversion) -> Outcome {
    let half = conversion.module.pools.find_type(HALF);
    if conversion.release != OLDER_READER || !half.is_some_and(|ty| conversion.survey.types.contains_key(&ty)) {
        return Ok(());
    }
    conversion.edit_each(
        |module, function, inst| computes_with(Primitive::Half, module, function, inst),
        |builder, id| {
            let what = format!("this `{}` on `half`", builder.editor.inst(id).opcode.word());
            let value = without_half(builder, id).ok_or_else(|| Unsupported::in_libnvvm(what))?;
            builder.replace_with(id, value);
            Ok(())
        },
    )?;
    store_as_integers(conversion, Primitive::Half, Unsupported::in_libnvvm)?;
    conversion.survey_again();
    Ok(())
}

fn without_half(builder: &mut Builder, id: InstId) -> Option<Operand> {
    let inst = builder.editor.inst(id);
    match builder.editor.parts(id).view() {
        View::Binary { right, .. } if is_negation(builder.editor.module, builder.editor.function(), &inst) => {
            let bits = builder.bits_of(right)?;
            let negated = builder.binary_with_int(Opcode::Xor, bits, 0x8000);
            Some(builder.cast(Opcode::BitCast, negated, right.value_type()))
        }
        // Those that must round are gone, so `ptxas` may fuse these.
        View::Binary {
            opcode: opcode @ (Opcode::FAdd | Opcode::FSub | Opcode::FMul),
            left,
            right,
        } if is_for_at_least(builder, HALF_ARITHMETIC_SINCE) => {
            short_instruction(builder, &opcode.word()[1..], &[left, right])
        }
        View::Binary { opcode, left, right } => {
            let (left, right) = (widened(builder, left)?, widened(builder, right)?);
            let wide = builder.binary(opcode, left, right);
            rounded(builder, wide)
        }
        View::Compare { predicate, left, right } => {
            let (left, right) = (widened(builder, left)?, widened(builder, right)?);
            Some(builder.compare(predicate, left, right))
        }
        View::Cast {
            opcode: Opcode::FpTrunc,
            value,
            ..
        } => rounded(builder, value),
        // An integer that a `float` does not hold exactly is too large for a `half` anyway.
        View::Cast {
            opcode: opcode @ (Opcode::SiToFp | Opcode::UiToFp),
            value,
            to,
        } => {
            let floats = builder.with_scalar(to, Type::Primitive(Primitive::Float));
            let wide = builder.cast(opcode, value, floats);
            rounded(builder, wide)
        }
        View::Cast { opcode, value, to } => {
            let wide = widened(builder, value)?;
            Some(builder.cast(opcode, wide, to))
        }
        _ => None,
    }
}

fn widened(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let (floats, bits) = (
        builder.with_scalar(value.value_type(), Type::Primitive(Primitive::Float)),
        builder.bits_of(value)?,
    );
    builder.for_each_lane(floats, &[bits], |builder, lanes| {
        builder.call(ConvertFromFp16, &[TypeId::FLOAT], TypeId::FLOAT, lanes)
    })
}

fn rounded(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let (ty, short) = (value.value_type(), builder.int_type(16));
    let (shorts, halves) = (builder.with_scalar(ty, Type::Int(16)), builder.with_scalar(ty, HALF));
    let bits = builder.for_each_lane(shorts, &[value], |builder, lanes| {
        builder.call(ConvertToFp16, &[lanes[0].value_type()], short, lanes)
    })?;
    Some(builder.cast(Opcode::BitCast, bits, halves))
}
