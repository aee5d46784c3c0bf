//! The intrinsics that libNVVM lacks or gets wrong, though the release that it is built on has them.

use super::floats::{HALF_ARITHMETIC_SINCE, short_instruction};
use super::{OLDER_READER, bits, is_for_at_least, wide};
use crate::dialect::builder::{Builder, NOTHING};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::intrinsics::calls::{IntrinsicCall, name_of_callee, rewrite_calls};
use crate::dialect::rewrites::intrinsics::declarations::declared;
use crate::dialect::rewrites::intrinsics::{self, changes, floats, forms, nvptx};
use crate::dialect::rewrites::ptx;
use crate::gpu::roots::is_reserved;
use crate::ir::{Module, Opcode, Operand, Primitive, SymbolId, Type, TypeId, Value};
use crate::llvm::intrinsics::Intrinsic::{self, *};
use crate::llvm::intrinsics::{Namespace, Target};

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

/// Whether libNVVM compiles the calls of a declaration.
fn is_kept(module: &Module, release: u8, id: SymbolId, intrinsic: Intrinsic) -> bool {
    let is_half = |&ty: &TypeId| module.pools[module.pools.scalar_of(ty)] == Type::Primitive(Primitive::Half);
    let signature = module.signature(module.symbols[id].ty);
    let is_on_half = signature.is_some_and(|(result, params, _)| is_half(&result) || params.iter().any(is_half));
    let gives_float = signature.is_some_and(|(result, ..)| module.pools.float_width(result).is_some());
    match intrinsic {
        // That type [must go](super::halves).
        _ if is_on_half && release == OLDER_READER => false,
        // Their `bfloat` has become an integer.
        NvvmAtomicAddGenFCta | NvvmAtomicAddGenFSys | NvvmLdgGlobalF | NvvmLduGlobalF if !gives_float => false,
        // The table tells only of their first type, and they fail for some results.
        FptosiSat | FptouiSat | Lround | Llround => false,
        // These need more around them than `scripts/list-nvvm` gives a call.
        ExperimentalNoaliasScopeDecl | InvariantStart | VaStart | NvvmReflect => true,
        NvvmLdgGlobalF | NvvmLdgGlobalI | NvvmLdgGlobalP | NvvmTexsurfHandle | NvvmTexsurfHandleInternal => true,
        _ => ptx::is_in_libnvvm(module, release, intrinsic, module.symbols[id].ty),
    }
}

pub fn replace_unsupported(conversion: &mut Conversion) -> Outcome {
    /// A replacement may call another intrinsic, as a vector becomes lanes and each lane becomes words.
    const ROUNDS: usize = 6;
    for round in 1..=ROUNDS {
        let (module, release) = (&*conversion.module, conversion.release);
        let lacking = declared(module).filter(|&(id, intrinsic)| !is_kept(module, release, id, intrinsic));
        let chosen: Vec<SymbolId> = lacking.map(|(id, _)| id).collect();
        rewrite_calls(conversion, &chosen, |builder, call| {
            let value = if round < ROUNDS {
                replacement(builder, call)
            } else {
                None
            };
            builder.replace_call(call.id, value.ok_or_else(|| Unsupported::in_libnvvm(call.describe()))?);
            Ok(true)
        })?;
    }
    if conversion.release == OLDER_READER {
        bits::mask_rotations(conversion)?;
    }
    refuse_unknown(conversion)
}

/// A name that no table has is taken for one of libNVVM's own if it is in NVPTX's namespace. Any other would reach the PTX.
fn refuse_unknown(conversion: &mut Conversion) -> Outcome {
    let is_unknown = |module: &Module, callee: Value| {
        let name = module.callee_name(callee);
        is_reserved(name)
            && module.callee_intrinsic(callee).is_none()
            && module.callee_namespace(callee) != Some(Namespace::Debug)
            && Target::of_name(name) != Some(Target::Nvvm)
    };
    conversion.edit_each(
        |module, function, inst| function.call(inst).is_some_and(|call| is_unknown(module, call.callee)),
        |builder, id| {
            let name = name_of_callee(builder, id);
            Err(Unsupported::in_libnvvm(format!("the intrinsic `{name}`")))
        },
    )
}

/// Whether each lane of the result comes from that lane of the arguments, and the only overload is the result's type.
fn is_lane_by_lane(intrinsic: Intrinsic) -> bool {
    matches!(
        intrinsic,
        Ctpop | Ctlz | Cttz | Bswap | Bitreverse | Fshl | Fshr | Smax | Smin | Umax | Umin | Abs
    ) || matches!(intrinsic, Sqrt | Floor | Ceil | Fma | Fmuladd | Minnum | Maxnum)
}

/// Whether a function of libdevice takes the place of the intrinsic.
pub fn needs_library(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Sin | Cos | Exp | Exp2 | Log | Log2 | Log10 | Pow | Powi)
}

fn replacement(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let is_short = matches!(
        builder.format_of(call.result),
        Some(Primitive::Half | Primitive::Bfloat)
    );
    if is_short && matches!(call.intrinsic, Fma | Fmuladd) {
        if is_for_at_least(builder, HALF_ARITHMETIC_SINCE) {
            return short_instruction(builder, "fma.rn", call.args);
        }
        let doubles = builder.with_scalar(call.result, Type::Primitive(Primitive::Double));
        let args: Vec<Operand> = call
            .args
            .iter()
            .map(|&arg| builder.cast(Opcode::FpExt, arg, doubles))
            .collect();
        let wide = builder.math(Fma, &args)?;
        return Some(builder.cast(Opcode::FpTrunc, wide, call.result));
    }
    if is_lane_by_lane(call.intrinsic) && builder.pools().lanes(call.result).is_some() {
        return builder.for_each_lane(call.result, call.args, |builder, lanes| {
            builder.math(call.intrinsic, lanes)
        });
    }
    match (call.intrinsic, call.args) {
        (Fabs, _) => magnitude(builder, call),
        (Trunc, &[value]) => native(builder, TOWARDS_ZERO, value),
        (Rint | Nearbyint | Roundeven, &[value]) => native(builder, TO_NEAREST_EVEN, value),
        (Round, &[value]) => rounded_away(builder, value),
        (Lrint | Llrint | Lround | Llround, _) => rounded_to_integer(builder, call),
        (Copysign, &[value, signed]) => floats::with_sign_of(builder, value, signed),
        (intrinsic, args) if needs_library(intrinsic) => floats::library_call(builder, intrinsic, args),
        (Fmuladd, args) => builder.math(Fma, args),
        (Sqrt | Floor | Ceil | Minnum | Maxnum, args) if is_short => {
            floats::in_float_or_double(builder, args, |builder, lanes| builder.math(call.intrinsic, lanes))
        }
        (Ctpop | Ctlz | Cttz | Bswap | Bitreverse, _) => bits::by_words(builder, call),
        (Fshl | Fshr, _) => bits::funnel_shift(builder, call),
        (UmulWithOverflow, &[left, _]) if matches!(builder.pools()[left.value_type()], Type::Int(65..=4096)) => {
            wide::checked_product(builder, call)
        }
        (Objectsize, _) => unknown_size(builder, call),
        (Prefetch | Donothing | Sideeffect, _) => Some(NOTHING),
        (Expect, &[value, _]) | (LaunderInvariantGroup | StripInvariantGroup, &[value]) => Some(value),
        // PTX has no such addresses, and zero says that they are not known.
        (Returnaddress | Frameaddress, _) => Some(Operand::typed(call.result, Value::NULL)),
        (Readcyclecounter, _) => builder.call(NvvmReadPtxSregClock64, &[], call.result, &[]),
        (Readsteadycounter, _) => builder.call(NvvmReadPtxSregGlobaltimer, &[], call.result, &[]),
        (Stacksave, _) => {
            let top = builder.asm("stacksave.u64 $0;", "=l,~{memory}", TypeId::I64, &[]);
            Some(builder.cast(Opcode::IntToPtr, top, call.result))
        }
        (Stackrestore, &[top]) => {
            let top = builder.cast(Opcode::PtrToInt, top, TypeId::I64);
            Some(builder.asm("stackrestore.u64 $0;", "l,~{memory}", TypeId::VOID, &[top]))
        }
        (intrinsic, _) if nvptx::is_address_space_cast(intrinsic) => nvptx::converted_pointer(builder, call),
        (intrinsic, _) if changes::is_wide_match(intrinsic) && has_wide_mask(builder, call) => {
            forms::change_mask(builder, call, TypeId::I32)
        }
        (intrinsic, _) if intrinsic.target() == Some(Target::Nvvm) => {
            ptx::as_assembly(builder, intrinsic, call.args, call.result).or_else(|| intrinsics::upgrade(builder, call))
        }
        _ => intrinsics::expand(builder, call),
    }
}

fn has_wide_mask(builder: &mut Builder, call: &IntrinsicCall) -> bool {
    builder.module().member_type(call.result, 0).unwrap_or(call.result) == TypeId::I64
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

/// The nearest whole number; of two, the one further from zero.
fn rounded_away(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let whole = native(builder, TOWARDS_ZERO, value)?;
    floats::rounded_away(builder, value, whole)
}
