//! NVVM's intrinsics that became instructions or took another name, and new ones that are one instruction of PTX.

use super::calls::IntrinsicCall;
use super::floats;
use crate::dialect::builder::{Builder, int32};
use crate::dialect::rewrites::ptx::as_assembly;
use crate::ir::{
    AddrSpace, Atomic, AtomicOperation, IntPredicate, Opcode, Operand, Ordering, Primitive, Qualifiers, SyncScope,
    TypeId, Value, View,
};
use crate::llvm::MetadataKind;
use crate::llvm::intrinsics::Intrinsic::{self, *};

pub fn expand(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let with_same_arguments = |builder: &mut Builder, older| builder.call(older, &[], call.result, call.args);
    let on_first_barrier = call.args.first().is_some_and(|barrier| barrier.value == Value::Int(0));
    let format = builder.format_of(call.result);
    let is_pair = builder.lane_count(call.result) == Some(2);
    match (call.intrinsic, call.result) {
        (NvvmBarrierCtaSyncAlignedAll, _) if on_first_barrier => builder.call(NvvmBarrier0, &[], TypeId::VOID, &[]),
        (NvvmBarrierCtaSyncAlignedAll, _) => with_same_arguments(builder, NvvmBarrierN),
        (NvvmBarrierCtaSyncAlignedCount, _) => with_same_arguments(builder, NvvmBarrier),
        (NvvmBarrierCtaSyncAll, _) => with_same_arguments(builder, NvvmBarrierSync),
        (NvvmBarrierCtaSyncCount, _) => with_same_arguments(builder, NvvmBarrierSyncCnt),
        (NvvmBarrierCtaRedAndAlignedAll, _) if on_first_barrier => expand_reduction(builder, call, NvvmBarrier0And),
        (NvvmBarrierCtaRedOrAlignedAll, _) if on_first_barrier => expand_reduction(builder, call, NvvmBarrier0Or),
        (NvvmBarrierCtaRedPopcAlignedAll, _) if on_first_barrier => expand_reduction(builder, call, NvvmBarrier0Popc),
        // Before these were overloaded, each type had an intrinsic of its own.
        (NvvmFabs, TypeId::FLOAT) => with_same_arguments(builder, NvvmFabsF),
        (NvvmFabs, TypeId::DOUBLE) => with_same_arguments(builder, NvvmFabsD),
        (NvvmFabs, _) if matches!(format, Some(Primitive::Half | Primitive::Bfloat)) => {
            floats::magnitude(builder, *call.args.first()?)
        }
        (NvvmFabsFtz, TypeId::FLOAT) => with_same_arguments(builder, NvvmFabsFtzF),
        (NvvmEx2Approx, TypeId::FLOAT) => with_same_arguments(builder, NvvmEx2ApproxF),
        (NvvmEx2Approx, TypeId::DOUBLE) => with_same_arguments(builder, NvvmEx2ApproxD),
        (NvvmEx2Approx, _)
            if format == Some(Primitive::Half) && is_pair && NvvmEx2ApproxF16x2.exists_in(builder.release) =>
        {
            with_same_arguments(builder, NvvmEx2ApproxF16x2)
        }
        (NvvmEx2ApproxFtz, TypeId::FLOAT) => with_same_arguments(builder, NvvmEx2ApproxFtzF),
        _ => as_assembly(builder, call.intrinsic, call.args, call.result),
    }
}

/// A barrier that combines a predicate of all threads. The `older` intrinsic takes and gives an `i32`.
fn expand_reduction(builder: &mut Builder, call: &IntrinsicCall, older: Intrinsic) -> Option<Operand> {
    let &[_barrier, predicate] = call.args else { return None };
    let predicate = builder.cast(Opcode::ZExt, predicate, TypeId::I32);
    let value = builder.call(older, &[], TypeId::I32, &[predicate])?;
    Some(builder.cast(Opcode::Trunc, value, call.result))
}

pub fn upgrade(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    match (call.intrinsic, call.args) {
        (NvvmBarrier0, []) => builder.call(NvvmBarrierCtaSyncAlignedAll, &[], TypeId::VOID, &[int32(0)]),
        (NvvmBarrierN | NvvmBarSync, args) => builder.call(NvvmBarrierCtaSyncAlignedAll, &[], TypeId::VOID, args),
        (NvvmBarrier, args) => builder.call(NvvmBarrierCtaSyncAlignedCount, &[], TypeId::VOID, args),
        (NvvmBarrierSync, args) => builder.call(NvvmBarrierCtaSyncAll, &[], TypeId::VOID, args),
        (NvvmBarrierSyncCnt, args) => builder.call(NvvmBarrierCtaSyncCount, &[], TypeId::VOID, args),
        (NvvmBarrier0And, &[value]) => upgrade_reduction(builder, NvvmBarrierCtaRedAndAlignedAll, TypeId::I1, value),
        (NvvmBarrier0Or, &[value]) => upgrade_reduction(builder, NvvmBarrierCtaRedOrAlignedAll, TypeId::I1, value),
        (NvvmBarrier0Popc, &[value]) => upgrade_reduction(builder, NvvmBarrierCtaRedPopcAlignedAll, TypeId::I32, value),
        (NvvmFabsF | NvvmFabsD, args) => builder.math(NvvmFabs, args),
        (NvvmFabsFtzF, args) => builder.math(NvvmFabsFtz, args),
        (NvvmEx2ApproxF | NvvmEx2ApproxD | NvvmEx2ApproxF16x2, args) => builder.math(NvvmEx2Approx, args),
        (NvvmEx2ApproxFtzF, args) => builder.math(NvvmEx2ApproxFtz, args),
        (NvvmRotateB32 | NvvmRotateB64 | NvvmRotateRightB64, &[value, amount]) => {
            let amount = builder.resize(Opcode::ZExt, amount, call.result);
            builder.math(
                if call.intrinsic == NvvmRotateRightB64 {
                    Fshr
                } else {
                    Fshl
                },
                &[value, value, amount],
            )
        }
        (NvvmSwapLoHiB64, &[value]) => {
            let half = builder.int(call.result, 32);
            builder.math(Fshl, &[value, value, half])
        }
        (NvvmBitcastF2i | NvvmBitcastI2f | NvvmBitcastD2ll | NvvmBitcastLl2d, &[value]) => {
            Some(builder.cast(Opcode::BitCast, value, call.result))
        }
        (NvvmLdgGlobalF | NvvmLdgGlobalI | NvvmLdgGlobalP, &[pointer, align]) => {
            const GLOBAL: AddrSpace = AddrSpace(1);
            let align = builder.pools().as_u64(align.value)?;
            let pointer = builder.pointer_to(call.result, pointer, Some(GLOBAL))?;
            let value = builder.editor.insert_aligned(
                View::Load {
                    ty: call.result,
                    pointer,
                },
                align.max(1),
            );
            builder.attach_empty_node(builder.newest(), MetadataKind::InvariantLoad);
            Some(value)
        }
        (NvvmAtomicLoadAddF32 | NvvmAtomicLoadAddF64, args) => as_atomicrmw(builder, AtomicOperation::FAdd, args),
        (NvvmAtomicLoadInc32, args) => as_atomicrmw(builder, AtomicOperation::UIncWrap, args),
        (NvvmAtomicLoadDec32, args) => as_atomicrmw(builder, AtomicOperation::UDecWrap, args),
        (other, _) if is_address_space_cast(other) => converted_pointer(builder, call),
        _ => None,
    }
}

/// The reverse of [`expand_reduction`]. The `newer` intrinsic gives a `result`.
fn upgrade_reduction(builder: &mut Builder, newer: Intrinsic, result: TypeId, predicate: Operand) -> Option<Operand> {
    let holds = builder.compare_to(IntPredicate::Ne, predicate, 0);
    let value = builder.call(newer, &[], result, &[int32(0), holds])?;
    Some(builder.cast(Opcode::ZExt, value, TypeId::I32))
}

fn as_atomicrmw(builder: &mut Builder, operation: AtomicOperation, args: &[Operand]) -> Option<Operand> {
    let &[pointer, value] = args else { return None };
    let pointer = builder.pointer_to(value.value_type(), pointer, None)?;
    let atomic = Atomic {
        operation: Some(operation),
        ..Atomic::new(Ordering::SeqCst, SyncScope::SYSTEM)
    };
    Some(builder.insert_with(View::AtomicRmw { pointer, value }, Qualifiers::atomic(atomic, None)))
}

/// Whether an intrinsic does what `addrspacecast` does. Those for the space of parameters do more.
pub fn is_address_space_cast(intrinsic: Intrinsic) -> bool {
    matches!(
        intrinsic,
        NvvmPtrConstantToGen | NvvmPtrGlobalToGen | NvvmPtrLocalToGen | NvvmPtrSharedToGen
    ) || matches!(
        intrinsic,
        NvvmPtrGenToConstant | NvvmPtrGenToGlobal | NvvmPtrGenToLocal | NvvmPtrGenToShared
    )
}

/// `nvvm.ptr.global.to.gen` and its kin, as a cast.
pub fn converted_pointer(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let &[pointer] = call.args else { return None };
    let keeps_space =
        builder.pools().pointer_space(pointer.value_type())? == builder.pools().pointer_space(call.result)?;
    Some(builder.cast(
        if keeps_space {
            Opcode::BitCast
        } else {
            Opcode::AddrSpaceCast
        },
        pointer,
        call.result,
    ))
}
