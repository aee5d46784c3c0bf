//! What a release reads, but its back end for the module's target aborts on or gets wrong.

use super::atomics::{self, accessed_type};
use super::intrinsics::calls::{IntrinsicCall, replace_calls};
use super::intrinsics::declarations::declared;
use super::intrinsics::{self, floats};
use super::partial_words::{exchange_in_word, load_from_word, store_by_exchange};
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::ir::{
    Architecture::{self, Amdgpu, Nvptx, Unstated, X86},
    AtomicOperation, Flag, Inst, Layout, OLDEST_RELEASE, Opcode, Operand, TypeId, View,
};
use crate::llvm::intrinsics::Intrinsic::{self, *};

/// No release selects it.
const NEVER: u8 = u8::MAX;

/// The first release whose back end compiles an intrinsic rightly. `float_width` is that of its first argument.
pub fn first_selecting(architecture: Architecture, intrinsic: Intrinsic, float_width: Option<u32>) -> u8 {
    let is_double = float_width == Some(64);
    match (architecture, intrinsic) {
        (Amdgpu | Nvptx, Minimum | Maximum | VectorReduceFminimum | VectorReduceFmaximum) => 19,
        (Amdgpu | Nvptx, Roundeven) => 16,
        (Amdgpu | Nvptx, Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Modf) => NEVER,
        (Amdgpu, Lround | Llround | Lrint | Llrint) => 20,
        (Amdgpu, Sin | Cos | Sincos | Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Pow | Powi) if is_double => NEVER,
        (Nvptx, Round) => 9,
        (Nvptx, Ldexp | Frexp) => 19,
        (Nvptx, Minimumnum | Maximumnum | Canonicalize) => 21,
        (Nvptx, Exp2) if is_double => NEVER,
        (Nvptx, Exp2) => 20,
        (Nvptx, Lround | Llround | Lrint | Llrint | Sin | Cos | Sincos) => NEVER,
        (Nvptx, Exp | Exp10 | Log | Log2 | Log10 | Pow | Powi) => NEVER,
        (X86 | Unstated, Minimum | Maximum) => 17,
        // LLVM 20 and 21 select these, but give the wrong operand.
        (X86 | Unstated, Minimumnum | Maximumnum) => 22,
        (X86 | Unstated, Canonicalize) => 20,
        // These serve scalable vectors, and back ends abort on some fixed ones.
        (_, VectorInsert | VectorExtract | ExperimentalVectorInsert | ExperimentalVectorExtract) => 22,
        (
            _,
            VectorInterleave2 | VectorDeinterleave2 | ExperimentalVectorInterleave2 | ExperimentalVectorDeinterleave2,
        ) => 22,
        _ => OLDEST_RELEASE,
    }
}

pub fn replace_intrinsics(conversion: &mut Conversion) -> Outcome {
    if conversion.is_for_libnvvm {
        return Ok(());
    }
    // An expansion may need another, as `lround` needs `round`, and `sincos` needs `sin`.
    for _ in 0..2 {
        let (module, architecture) = (&*conversion.module, conversion.architecture());
        let mut chosen = Vec::new();
        for (id, intrinsic) in declared(module) {
            let first = module
                .signature(module.symbols[id].ty)
                .and_then(|(_, params, _)| params.first());
            let since = first_selecting(
                architecture,
                intrinsic,
                first.and_then(|&ty| module.pools.float_width(ty)),
            );
            // For a CPU, features decide too. What the target's own compilers wrote is taken to suit them.
            let is_targets_own = conversion.source.contains(conversion.release) && !conversion.may_be_since(since);
            if conversion.release < since && (matches!(architecture, Amdgpu | Nvptx) || !is_targets_own) {
                chosen.push(id);
            }
        }
        replace_calls(conversion, &chosen, |builder, call| Ok(replacement(builder, call)))?;
    }
    Ok(())
}

pub fn replacement(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    if builder.module().triple().architecture == Nvptx
        && let Some(approximation) = nvptx_approximation(builder, call)
    {
        return builder.for_each_lane(call.result, call.args, |builder, lanes| match approximation {
            Approximation::Selected => None,
            Approximation::Native(intrinsic) => builder.call(intrinsic, &[], TypeId::FLOAT, lanes),
        });
    }
    match call.intrinsic {
        Sin | Cos | Exp | Exp2 | Log | Log2 | Log10 | Pow => floats::library_call(builder, call.intrinsic, call.args),
        // A back end multiplies a constant power out.
        Powi => match call.args {
            [_, power] if power.ty == Some(TypeId::I32) && power.value.as_local().is_some() => {
                floats::library_call(builder, Powi, call.args)
            }
            _ => None,
        },
        _ => intrinsics::expand(builder, call),
    }
}

#[derive(Clone, Copy)]
enum Approximation {
    /// The back end selects the call as it is.
    Selected,
    Native(Intrinsic),
}

/// PTX has approximations of a few functions of `float`. A back end uses them where `afn` or the function allows it.
fn nvptx_approximation(builder: &mut Builder, call: &IntrinsicCall) -> Option<Approximation> {
    const FLAG_COUNTS_SINCE: u8 = 21;
    const ATTRIBUTE_COUNTS_UNTIL: u8 = 21;
    let (module, release) = (&*builder.editor.module, builder.release);
    let has_flag = builder.editor.inst(call.id).flags.has(Flag::ApproxFunc);
    let has_attribute = module.string_attr(&module.symbols[builder.editor.symbol], "unsafe-fp-math") == Some(b"true");
    let is_selected = has_flag && release >= FLAG_COUNTS_SINCE || has_attribute && release <= ATTRIBUTE_COUNTS_UNTIL;
    let is_float = module.pools.scalar_of(call.result) == TypeId::FLOAT;
    Some(match call.intrinsic {
        _ if module.pools.float_width(call.result)? > 32 => return None,
        Sin | Cos if is_selected => Approximation::Selected,
        Tanh if has_flag && release >= 22 => Approximation::Selected,
        Sin if is_float && (has_flag || has_attribute) => Approximation::Native(NvvmSinApproxF),
        Cos if is_float && (has_flag || has_attribute) => Approximation::Native(NvvmCosApproxF),
        // The later back ends use it for every call.
        Exp2 if is_float => Approximation::Native(NvvmEx2ApproxF),
        _ => return None,
    })
}

/// The first release whose back end has an atomic instruction on `size` bytes.
fn first_with_atomic(architecture: Architecture, inst: &Inst, size: u64) -> u8 {
    use AtomicOperation::*;
    let is_access = matches!(inst.opcode, Opcode::Load | Opcode::Store);
    match (architecture, inst.atomic().and_then(|atomic| atomic.operation)) {
        (Amdgpu, _) if is_access && size < 4 => 15,
        _ if is_access => OLDEST_RELEASE,
        (Amdgpu, Some(UIncWrap | UDecWrap)) => 17,
        (Amdgpu, _) if size < 4 => 16,
        (Amdgpu, Some(Nand)) => 8,
        (Nvptx, Some(FAdd | FSub | FMin | FMax)) if size < 4 => 16,
        (Nvptx, _) if size < 4 => 15,
        (Nvptx, Some(FSub | Nand)) => 15,
        _ => OLDEST_RELEASE,
    }
}

pub fn replace_atomics(conversion: &mut Conversion) -> Outcome {
    const LAST_WITH_GAPS: u8 = 16;
    let (architecture, release) = (conversion.architecture(), conversion.release);
    if release > LAST_WITH_GAPS || conversion.is_for_libnvvm || conversion.survey.atomics.is_empty() {
        return Ok(());
    }
    let mut layout = Layout::new(conversion.module);
    // The rewrite of each may bring in those after it.
    for opcode in [Opcode::Store, Opcode::AtomicRmw, Opcode::CmpXchg, Opcode::Load] {
        conversion.edit_each(
            |_, _, inst| inst.opcode == opcode && inst.atomic().is_some(),
            |builder, id| {
                let inst = builder.editor.inst(id);
                let ty = accessed_type(builder.editor.function(), &inst);
                let size = layout
                    .of(builder.editor.module, ty)
                    .map_or(0, |layout| layout.store_size);
                let since = first_with_atomic(architecture, &inst, size);
                let replaced = match builder.editor.view(id) {
                    _ if release >= since => Some(()),
                    View::CmpXchg { pointer, expected, new } => {
                        exchange_in_word(builder, id, pointer, [expected, new], size)
                    }
                    View::Load { .. } => load_from_word(builder, id, size),
                    View::Store { .. } => store_by_exchange(builder, id),
                    _ => atomics::update_in_loop(builder, id, size),
                };
                replaced.ok_or_else(|| Unsupported::since(since, format!("this `{}` on that GPU", opcode.word())))
            },
        )?;
    }
    Ok(())
}
