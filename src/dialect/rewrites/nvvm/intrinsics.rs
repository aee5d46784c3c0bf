//! The intrinsics that libNVVM refuses or lacks, though the release that it is built on has them.

use crate::collections::IndexMap;
use crate::dialect::builder::{Builder, NOTHING};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::intrinsics::calls::{IntrinsicCall, rewrite_calls};
use crate::dialect::rewrites::intrinsics::declarations::declared;
use crate::dialect::rewrites::intrinsics::{changes, floats, forms, integers, nvptx};
use crate::ir::{Opcode, Operand, SymbolId, Type, TypeId, Value};
use crate::llvm::intrinsics::Intrinsic::{self, *};

/// NVVM's intrinsics for one operation.
#[derive(Clone, Copy)]
struct Native {
    float: Intrinsic,
    double: Intrinsic,
}

const MAGNITUDE: Native = Native {
    float: NvvmFabsF,
    double: NvvmFabsD,
};
const TOWARDS_ZERO: Native = Native {
    float: NvvmTruncF,
    double: NvvmTruncD,
};
const TO_NEAREST_EVEN: Native = Native {
    float: NvvmRoundF,
    double: NvvmRoundD,
};

enum Replacement {
    Native(Native),
    /// The function of libdevice that has the intrinsic's name.
    Libdevice,
    /// Other code, if there is any for the call's types.
    Expand(fn(&mut Builder, &IntrinsicCall) -> Option<Operand>),
    Impossible,
}

/// What stands in for `intrinsic`, or nothing if libNVVM takes it as it is. `first` is the type of its first parameter.
fn replacement(intrinsic: Intrinsic, first: Option<Type>) -> Option<Replacement> {
    Some(match intrinsic {
        Fabs => Replacement::Expand(magnitude),
        Trunc => Replacement::Native(TOWARDS_ZERO),
        Rint | Nearbyint => Replacement::Native(TO_NEAREST_EVEN),
        Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh => Replacement::Libdevice,
        Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Pow | Powi => Replacement::Libdevice,
        Copysign => Replacement::Expand(copy_sign),
        Round => Replacement::Expand(|builder, call| rounded_away(builder, *call.args.first()?)),
        Lrint | Llrint | Lround | Llround => Replacement::Expand(rounded_to_integer),
        Canonicalize | Minimumnum | Maximumnum => Replacement::Expand(floats::expand),
        Objectsize => Replacement::Expand(unknown_size),
        Prefetch => Replacement::Expand(|_, _| Some(NOTHING)),
        Readcyclecounter => {
            Replacement::Expand(|builder, call| builder.call(NvvmReadPtxSregClock64, &[], call.result, &[]))
        }
        Stacksave | Stackrestore => Replacement::Impossible,
        NvvmBarSync => Replacement::Expand(|builder, call| builder.call(NvvmBarrierN, &[], TypeId::VOID, call.args)),
        NvvmActivemask | NvvmBarrier | NvvmNanosleep | NvvmReadPtxSregGlobaltimer | NvvmReadPtxSregGlobaltimerLo => {
            Replacement::Expand(nvptx::as_assembly)
        }
        _ if changes::is_wide_match(intrinsic) => {
            Replacement::Expand(|builder, call| forms::change_mask(builder, call, TypeId::I32))
        }
        _ if nvptx::is_address_space_cast(intrinsic) => Replacement::Expand(nvptx::converted_pointer),
        _ if integers::checked_operation(intrinsic).is_some() && !matches!(first, Some(Type::Int(16 | 32 | 64))) => {
            Replacement::Expand(widened_overflow)
        }
        _ => return None,
    })
}

pub fn replace_unsupported(conversion: &mut Conversion) -> Outcome {
    let module = &*conversion.module;
    let mut replacements = IndexMap::default();
    for (id, intrinsic) in declared(module) {
        let first = module
            .signature(module.symbols[id].ty)
            .and_then(|(_, params, _)| params.first());
        if let Some(replacement) = replacement(intrinsic, first.map(|&ty| module.pools[ty])) {
            replacements.insert(id, replacement);
        }
    }
    let chosen: Vec<SymbolId> = replacements.keys().copied().collect();
    rewrite_calls(conversion, &chosen, |builder, call| {
        let value = match (&replacements[&call.callee], call.args) {
            (&Replacement::Native(operation), &[value]) => native(builder, operation, value),
            (Replacement::Libdevice, args) => floats::library_call(builder, call.intrinsic, args),
            (Replacement::Expand(expand), _) => expand(builder, call),
            (Replacement::Native(_) | Replacement::Impossible, _) => None,
        };
        builder.replace_call(call.id, value.ok_or_else(|| Unsupported::in_libnvvm(call.describe()))?);
        Ok(true)
    })?;
    Ok(())
}

fn native(builder: &mut Builder, operation: Native, value: Operand) -> Option<Operand> {
    floats::in_float_or_double(builder, &[value], |builder, lanes| {
        let ty = lanes[0].value_type();
        builder.call(
            if ty == TypeId::FLOAT {
                operation.float
            } else {
                operation.double
            },
            &[],
            ty,
            lanes,
        )
    })
}

fn magnitude(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let &[value] = call.args else { return None };
    match call.result {
        TypeId::FLOAT | TypeId::DOUBLE => native(builder, MAGNITUDE, value),
        _ => floats::magnitude(builder, value),
    }
}

fn copy_sign(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let &[value, signed] = call.args else { return None };
    floats::with_sign_of(builder, value, signed)
}

fn rounded_to_integer(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let &[value] = call.args else { return None };
    let whole = match call.intrinsic {
        Lrint | Llrint => native(builder, TO_NEAREST_EVEN, value)?,
        _ => rounded_away(builder, value)?,
    };
    Some(builder.cast(Opcode::FpToSi, whole, call.result))
}

/// The least size or the greatest, as the call asks.
fn unknown_size(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let wants_least = call.args.get(1)?.value == Value::boolean(true);
    Some(builder.int(call.result, if wants_least { 0 } else { -1 }))
}

/// libNVVM has no integers of more than 128 bits to widen to.
fn widened_overflow(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let width = builder.pools().int_width(call.args.first()?.value_type())?;
    if width <= 64 {
        integers::widened_overflow(builder, call)
    } else {
        None
    }
}

/// The nearest whole number; of two, the one further from zero.
fn rounded_away(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let whole = native(builder, TOWARDS_ZERO, value)?;
    floats::rounded_away(builder, value, whole)
}
