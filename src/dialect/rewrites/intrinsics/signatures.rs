//! Holds each call of an intrinsic against the signature and the name that the target gives it.

use super::calls::{IntrinsicCall, replace_calls};
use super::declarations::declarations_of;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::ir::{Module, Opcode, Operand, Pools, Primitive, SymbolId, Type, TypeId, Value};
use crate::llvm::Releases;
use crate::llvm::intrinsics::Intrinsic::{self, *};
use crate::llvm::intrinsics::signature::Pattern;

/// The releases in which the declaration `id` has the right types and the right name. One that is right in none is older than
/// LLVM 7, or misspelled, and every reader mends it or refuses it alike.
pub fn releases(module: &Module, id: SymbolId) -> Releases {
    let Some(intrinsic) = module.intrinsic_of(id) else {
        return Releases::ALL;
    };
    let (mut by_types, mut by_name) = (None, None);
    let widen = |found: &mut Option<Releases>, span: Releases| {
        *found = Some(Releases::between(
            found.map_or(span.first, |earlier| earlier.first),
            span.last,
        ));
    };
    if intrinsic.spans().count() == 1 {
        return Releases::ALL;
    }
    for span in intrinsic.spans() {
        if let Ok(overloads) = module.match_intrinsic(intrinsic, module.symbols[id].ty, span.first) {
            widen(&mut by_types, span);
            if module.overloaded_name(intrinsic.name().as_bytes(), &overloads) == module.name_of(id) {
                widen(&mut by_name, span);
            }
        }
    }
    let Some(Releases { first, last }) = by_name.or(by_types) else {
        return Releases::ALL;
    };
    // When the intrinsic came and went is for its name to say.
    let whole = intrinsic.releases();
    Releases::between(
        if first == whole.first {
            Releases::ALL.first
        } else {
            first
        },
        if last == whole.last { Releases::ALL.last } else { last },
    )
}

/// Whether `release` has the intrinsic that `id` declares, but not with its types, which another release has.
pub fn has_other_types_in(module: &Module, id: SymbolId, intrinsic: Intrinsic, release: u8) -> bool {
    let fits = |release| {
        module
            .match_intrinsic(intrinsic, module.symbols[id].ty, release)
            .is_ok()
    };
    intrinsic.spans().count() > 2
        && intrinsic.exists_in(release)
        && !fits(release)
        && intrinsic.spans().any(|span| fits(span.first))
}

/// Gives a call the target's name for its intrinsic, and the target's types where those hold the same bits.
pub fn adapt(builder: &mut Builder, call: &IntrinsicCall) -> Option<()> {
    let (intrinsic, release) = (call.intrinsic, builder.release);
    let signature = intrinsic.signature(release)?;
    if signature.params.len() != call.args.len() {
        return None;
    }
    let result = wanted_type(builder.pools(), &signature.result, call.result);
    let mut params = Vec::new();
    for (param, arg) in signature.params.iter().zip(call.args) {
        params.push(wanted_type(builder.pools(), &param.pattern, arg.value_type()));
    }
    let ty = builder.module().function_type(result, &params, false);
    let overloads = builder.module().match_intrinsic(intrinsic, ty, release).ok()?;
    let name = builder.module().intrinsic_name(intrinsic, &overloads, release);
    if name == call.name.as_bytes() && ty == builder.module().symbols[call.callee].ty {
        return None;
    }

    let mut args = builder.args_of(call.id);
    for (arg, &param) in args.iter_mut().zip(&params) {
        if arg.ty != Some(param) {
            *arg = converted(builder, intrinsic, arg.plain(), param)?;
        }
    }
    if result == call.result {
        return builder.redirect(call.id, &name, result, &args);
    }
    bit_count(builder.pools(), result).filter(|&bits| Some(bits) == bit_count(builder.pools(), call.result))?;
    let value = builder.call_named(name, result, &args)?;
    let value = converted(builder, intrinsic, value, call.result)?;
    builder.replace_call(call.id, value);
    Some(())
}

/// The number or the vector that `pattern` fixes, or else `own`.
fn wanted_type(pools: &mut Pools, pattern: &Pattern, own: TypeId) -> TypeId {
    match pattern {
        Pattern::Int(width) => pools.ty(Type::Int(*width)),
        Pattern::Primitive(word) => {
            Primitive::from_word(word.as_bytes()).map_or(own, |it| pools.ty(Type::Primitive(it)))
        }
        Pattern::Vector { len, element } if !matches!(**element, Pattern::Overload(_) | Pattern::Match(_)) => {
            let element = wanted_type(pools, element, pools.scalar_of(own));
            pools.ty(Type::Vector {
                len: *len,
                element,
                scalable: false,
            })
        }
        _ => own,
    }
}

fn bit_count(pools: &Pools, ty: TypeId) -> Option<u64> {
    let lane = pools.int_width(ty).or(pools.float_width(ty))?;
    Some(u64::from(lane) * pools.lanes(ty).map_or(1, |lanes| lanes.len))
}

fn converted(builder: &mut Builder, intrinsic: Intrinsic, value: Operand, to: TypeId) -> Option<Operand> {
    // The size of a buffer got 64 bits for GPUs that the releases with 32 bits do not know.
    if matches!(intrinsic, AmdgcnMakeBufferRsrc | XrayCustomevent | XrayTypedevent) {
        let width = builder.pools().int_width(value.value_type())?;
        return Some(match builder.pools().as_int(value.value) {
            Some(number) => builder.int(to, number & (i128::MAX >> (i128::BITS - 1 - width.min(64)))),
            None => builder.resize(Opcode::ZExt, value, to),
        });
    }
    // Targets first passed `bfloat`s as integers, and a vector of one lane as that lane.
    intrinsic.target()?;
    let has_same_bits = bit_count(builder.pools(), value.value_type())? == bit_count(builder.pools(), to)?;
    has_same_bits.then(|| builder.cast(Opcode::BitCast, value, to))
}

/// Whether LLVM's own reader rewrites the calls of an old form that llpost has no rewrite for.
#[rustfmt::skip]
pub fn is_upgraded_by_llvm(intrinsic: Intrinsic) -> bool {
    matches!(
        intrinsic,
        AmdgcnDsFaddV2bf16 | AmdgcnFlatAtomicFaddV2bf16 | AmdgcnGlobalAtomicFaddV2bf16
            | AmdgcnWmmaBf16_16x16x32Bf16 | AmdgcnWmmaBf16f32_16x16x32Bf16 | AmdgcnWmmaF16_16x16x32F16
            | AmdgcnWmmaF32_16x16x32Bf16 | AmdgcnWmmaF32_16x16x32F16 | AmdgcnWmmaF32_16x16x4F32
            | CoroEnd | NvvmAbsBf16 | NvvmAbsBf16x2 | NvvmPtrGenToParam | NvvmPtrParamToGen | NvvmMapaSharedCluster
            | NvvmCpAsyncBulkGlobalToSharedCluster | NvvmCpAsyncBulkSharedCtaToCluster
            | NvvmCpAsyncBulkTensorG2sIm2col3d | NvvmCpAsyncBulkTensorG2sIm2col4d | NvvmCpAsyncBulkTensorG2sIm2col5d
            | NvvmCpAsyncBulkTensorG2sTile1d | NvvmCpAsyncBulkTensorG2sTile2d | NvvmCpAsyncBulkTensorG2sTile3d
            | NvvmCpAsyncBulkTensorG2sTile4d | NvvmCpAsyncBulkTensorG2sTile5d
            | NvvmAtomicAddGenFCta | NvvmAtomicAddGenFSys | NvvmAtomicAddGenICta | NvvmAtomicAddGenISys
            | NvvmAtomicAndGenICta | NvvmAtomicAndGenISys | NvvmAtomicCasGenICta | NvvmAtomicCasGenISys
            | NvvmAtomicDecGenICta | NvvmAtomicDecGenISys | NvvmAtomicExchGenICta | NvvmAtomicExchGenISys
            | NvvmAtomicIncGenICta | NvvmAtomicIncGenISys | NvvmAtomicMaxGenICta | NvvmAtomicMaxGenISys
            | NvvmAtomicMinGenICta | NvvmAtomicMinGenISys | NvvmAtomicOrGenICta | NvvmAtomicOrGenISys
            | NvvmAtomicXorGenICta | NvvmAtomicXorGenISys
    )
}

/// Fails on an argument that the target wants as a constant, and a later release does not.
pub fn refuse_variable_arguments(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    let chosen = declarations_of(conversion.module, |intrinsic| {
        first_variable_release(intrinsic, release).is_some()
    });
    replace_calls(conversion, &chosen, |_, call| {
        let (Some(signature), Some(since)) = (
            call.intrinsic.signature(release),
            first_variable_release(call.intrinsic, release),
        ) else {
            return Ok(None);
        };
        for (param, arg) in signature.params.iter().zip(call.args) {
            if param.immarg && matches!(arg.value, Value::Local(_)) {
                return Err(Unsupported::since(
                    since,
                    format!("a variable as this argument of `{}`", call.name),
                ));
            }
        }
        Ok(None)
    })
}

/// The first release after `release` in which fewer of an intrinsic's arguments must be constants.
fn first_variable_release(intrinsic: Intrinsic, release: u8) -> Option<u8> {
    let constants = |release| {
        intrinsic
            .signature_text(release)
            .map(|text| text.matches("immarg").count())
    };
    let own = constants(release)?;
    intrinsic
        .spans()
        .map(|span| span.first)
        .find(|&later| later > release && constants(later) < Some(own))
}
