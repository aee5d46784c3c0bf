//! AMDGPU's intrinsics that became instructions or generic intrinsics, and those that took a generic one's place.

use super::calls::IntrinsicCall;
use crate::dialect::builder::{Builder, int32};
use crate::ir::{
    AddrSpace, Atomic, AtomicOperation, Flag, Flags, Opcode, Operand, Ordering, Qualifiers, SyncScope, Type, TypeId,
    View,
};
use crate::llvm::intrinsics::Intrinsic::{self, *};

/// The operation of `atomicrmw` that an intrinsic became.
fn atomic_operation(intrinsic: Intrinsic) -> Option<AtomicOperation> {
    Some(match intrinsic {
        AmdgcnAtomicInc => AtomicOperation::UIncWrap,
        AmdgcnAtomicDec => AtomicOperation::UDecWrap,
        AmdgcnAtomicCondSubU32 => AtomicOperation::USubCond,
        AmdgcnGlobalAtomicCsub => AtomicOperation::USubSat,
        AmdgcnDsFadd | AmdgcnGlobalAtomicFadd | AmdgcnFlatAtomicFadd => AtomicOperation::FAdd,
        AmdgcnDsFaddV2bf16 | AmdgcnGlobalAtomicFaddV2bf16 | AmdgcnFlatAtomicFaddV2bf16 => AtomicOperation::FAdd,
        AmdgcnDsFmin | AmdgcnGlobalAtomicFmin | AmdgcnFlatAtomicFmin => AtomicOperation::FMin,
        AmdgcnDsFmax | AmdgcnGlobalAtomicFmax | AmdgcnFlatAtomicFmax => AtomicOperation::FMax,
        _ => return None,
    })
}

pub fn expand(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    match (call.intrinsic, call.args) {
        // These are the bare instructions. In the releases before them, the generic intrinsics gave just those.
        (AmdgcnExp2, _) => builder.math(Exp2, call.args),
        (AmdgcnLog, _) => builder.math(Log2, call.args),
        (AmdgcnSqrt, _) => builder.math(Sqrt, call.args),
        (AmdgcnBallot, &[predicate]) => ballot(builder, predicate, call.result),
        (AmdgcnReadfirstlane | AmdgcnReadlane | AmdgcnWritelane, _) => in_words(builder, call),
        (AmdgcnPermlane16 | AmdgcnPermlanex16 | AmdgcnPermlane64, _) => in_words(builder, call),
        (AmdgcnPermlaneBcast | AmdgcnPermlaneUp | AmdgcnPermlaneDown | AmdgcnPermlaneXor, _) => in_words(builder, call),
        _ => None,
    }
}

/// Moves a value between lanes 32 bits at a time, which is all that the intrinsic took before it was overloaded.
fn in_words(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    if !call.intrinsic.exists_in(builder.release) {
        return None;
    }
    let pointer_bits = builder
        .pools()
        .pointer_space(call.result)
        .map(|space| builder.module().data_layout().pointer(space).bits);
    let lane_bits = pointer_bits
        .or(builder.pools().int_width(call.result))
        .or(builder.pools().float_width(call.result))?;
    let lanes = if builder.pools().lanes(call.result).is_some() {
        builder.lane_count(call.result)?
    } else {
        1
    };
    let bits = lane_bits.checked_mul(lanes as u32)?;
    let integers = builder.with_scalar(call.result, Type::Int(lane_bits));
    let [whole, padded] = [bits, bits.checked_next_multiple_of(32)?].map(|width| builder.pools().ty(Type::Int(width)));
    let words = builder.pools().ty(Type::Vector {
        len: bits.div_ceil(32).into(),
        element: TypeId::I32,
        scalable: false,
    });
    let (to_integers, from_integers) = match pointer_bits {
        Some(_) => (Opcode::PtrToInt, Opcode::IntToPtr),
        None => (Opcode::BitCast, Opcode::BitCast),
    };

    let mut args = call.args.to_vec();
    for arg in args.iter_mut().filter(|arg| arg.ty == Some(call.result)) {
        for (opcode, ty) in [
            (to_integers, integers),
            (Opcode::BitCast, whole),
            (Opcode::ZExt, padded),
            (Opcode::BitCast, words),
        ] {
            *arg = builder.cast(opcode, *arg, ty);
        }
    }
    let mut value = builder.for_each_lane(words, &args, |builder, args| {
        builder.call(call.intrinsic, &[], TypeId::I32, args)
    })?;
    for (opcode, ty) in [
        (Opcode::BitCast, padded),
        (Opcode::Trunc, whole),
        (Opcode::BitCast, integers),
        (from_integers, call.result),
    ] {
        value = builder.cast(opcode, value, ty);
    }
    Some(value)
}

fn ballot(builder: &mut Builder, predicate: Operand, mask: TypeId) -> Option<Operand> {
    const NOT_EQUAL: i32 = 33;
    // The mask had 64 bits until the intrinsic was overloaded on it.
    let overloads: &[TypeId] = match mask {
        _ if builder.release >= 9 => &[mask, TypeId::I32],
        TypeId::I64 => &[TypeId::I32],
        _ => return None,
    };
    let predicate = builder.cast(Opcode::ZExt, predicate, TypeId::I32);
    builder.call(AmdgcnIcmp, overloads, mask, &[predicate, int32(0), int32(NOT_EQUAL)])
}

pub fn upgrade(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    match call.intrinsic {
        AmdgcnLdexp => builder.call(Ldexp, &[call.result, TypeId::I32], call.result, call.args),
        AmdgcnAlignbit => builder.math(Fshr, call.args),
        other => as_atomicrmw(builder, call, atomic_operation(other)?),
    }
}

fn as_atomicrmw(builder: &mut Builder, call: &IntrinsicCall, operation: AtomicOperation) -> Option<Operand> {
    let &[pointer, value, ref options @ ..] = call.args else {
        return None;
    };
    // Pairs of `bfloat` came as integers.
    if operation.row().is_on_floats && builder.pools().float_width(call.result).is_none() {
        return None;
    }
    let pools = builder.pools();
    let (ordering, is_volatile) = match options {
        [ordering, _scope, volatile] => (pools.as_int(ordering.value), !pools.is_zero(volatile.value)),
        _ => (None, false),
    };
    let ordering = match ordering {
        Some(2) => Ordering::Monotonic,
        Some(4) => Ordering::Acquire,
        Some(5) => Ordering::Release,
        Some(6) => Ordering::AcqRel,
        _ => Ordering::SeqCst,
    };
    // The scope never had an effect. This one is the widest that still gives the instruction.
    let atomic = Atomic {
        operation: Some(operation),
        ..Atomic::new(ordering, SyncScope(pools.str("agent")))
    };
    let space = pools.pointer_space(pointer.value_type())?;
    let flags = if is_volatile {
        Flag::Volatile.into()
    } else {
        Flags::NONE
    };
    let old = builder.insert_with(
        View::AtomicRmw { pointer, value },
        Qualifiers {
            flags,
            ..Qualifiers::atomic(atomic, None)
        },
    );
    const LOCAL: AddrSpace = AddrSpace(3);
    if space != LOCAL {
        builder.attach_empty_node(builder.newest(), "amdgpu.no.fine.grained.memory");
        if operation == AtomicOperation::FAdd && call.result == TypeId::FLOAT {
            builder.attach_empty_node(builder.newest(), "amdgpu.ignore.denormal.mode");
        }
    }
    Some(old)
}
