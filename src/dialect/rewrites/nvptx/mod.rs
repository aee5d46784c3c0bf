//! What NVPTX's back end compiles into something else, or not at all, in older releases.

pub mod barriers;

use self::barriers::{lower_access, surround};
use super::atomics::{self, accessed_type};
use super::intrinsics::calls::replace_calls;
use super::intrinsics::declarations::declarations_of;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::ir::{
    AddrSpace, Architecture, AtomicOperation, Detail, Flag, FloatPredicate, Inst, InstId, IntPredicate, Layout, Opcode,
    Operand, Ordering, SyncScope, TypeId, Value, View,
};
use crate::llvm::intrinsics::Intrinsic::{self, *};

/// The first releases that have `fence` and ordered loads and stores, and that order `cmpxchg` and `atomicrmw`.
const ACCESSES_SINCE: u8 = 20;
const CMPXCHG_SINCE: u8 = 21;
const ATOMICRMW_SINCE: u8 = 23;
/// The first release that gives `cmpxchg` its scope. Until then, it and `atomicrmw` have that of the device.
const CMPXCHG_SCOPES_SINCE: u8 = 22;

fn is_for_llc(conversion: &Conversion) -> bool {
    conversion.architecture() == Architecture::Nvptx && !conversion.is_for_libnvvm
}

/// Gives atomics the ordering and the scope that the target's back end would ignore or abort on.
pub fn order_atomics(conversion: &mut Conversion) -> Outcome {
    if !is_for_llc(conversion) || conversion.survey.atomics.is_empty() && !conversion.survey.has(Opcode::Fence) {
        return Ok(());
    }
    let release = conversion.release;
    let loses = |since: u8| release < since && conversion.may_be_since(since);
    // Until LLVM 22, clang gives `seq_cst` and the system's scope to CUDA's relaxed atomics on the device.
    let is_meant = |since: u8| release < since && conversion.nearest_source() >= since;
    let (orders_cmpxchg, orders_atomicrmw) = (loses(CMPXCHG_SINCE), loses(ATOMICRMW_SINCE));
    let (widens_cmpxchg, means_atomicrmw) = (is_meant(CMPXCHG_SCOPES_SINCE), is_meant(ATOMICRMW_SINCE));
    let mut layout = Layout::new(conversion.module);
    if means_atomicrmw {
        conversion.edit_each(
            |_, _, inst| inst.opcode == Opcode::AtomicRmw,
            |builder, id| {
                order_update(builder, id);
                update_in_system_scope(builder, id, &mut layout);
                Ok(())
            },
        )?;
    }
    let is_ordered = |inst: &Inst| {
        inst.atomic()
            .is_some_and(|atomic| !matches!(atomic.ordering, Ordering::Unordered | Ordering::Monotonic))
    };
    conversion.edit_each(
        |_, _, inst| inst.atomic().is_some(),
        |builder, id| {
            let inst = builder.editor.inst(id);
            match inst.opcode {
                Opcode::CmpXchg => {
                    if orders_cmpxchg || widens_cmpxchg {
                        order_update(builder, id);
                    }
                    if widens_cmpxchg {
                        exchange_in_system_scope(builder, id);
                    }
                }
                Opcode::AtomicRmw
                    if orders_atomicrmw && inst.atomic().is_some_and(|it| it.ordering != Ordering::SeqCst) =>
                {
                    order_update(builder, id);
                }
                Opcode::Load | Opcode::Store | Opcode::Fence
                    if release < ACCESSES_SINCE && (is_ordered(&inst) || release < 9) =>
                {
                    let ty = accessed_type(builder.editor.function(), &inst);
                    let size = layout
                        .of(builder.editor.module, ty)
                        .map_or(0, |layout| layout.store_size);
                    let what = || Unsupported::since(ACCESSES_SINCE, format!("this atomic `{}`", inst.opcode.word()));
                    lower_access(builder, id, size).ok_or_else(what)?;
                }
                _ => {}
            }
            Ok(())
        },
    )
}

/// Puts the ordering of an `atomicrmw` or a `cmpxchg` into barriers around it.
pub fn order_update(builder: &mut Builder, id: InstId) -> Option<()> {
    let atomic = builder.editor.inst(id).atomic()?;
    let orderings = [atomic.ordering, atomic.failure_ordering.unwrap_or(atomic.ordering)];
    let releases = orderings.into_iter().any(Ordering::is_release_or_stronger);
    let acquires = orderings.into_iter().any(Ordering::is_acquire_or_stronger);
    surround(builder, id, releases, acquires)?;
    builder.editor.inst_mut(id).detail = Detail::from(atomic.relaxed());
    Some(())
}

/// The generic form of the pointer of an atomic, if the whole system is to see that and can reach the memory.
fn pointer_for_system(builder: &mut Builder, id: InstId, pointer: Operand, ty: TypeId) -> Option<Operand> {
    let space = builder.pools().pointer_space(pointer.value_type())?;
    let is_shared_with_system = builder.editor.inst(id).atomic()?.scope == SyncScope::SYSTEM
        && [builder.family.generic_space, builder.family.global_space].contains(&space);
    if !is_shared_with_system || ![TypeId::I32, TypeId::I64, TypeId::FLOAT, TypeId::DOUBLE].contains(&ty) {
        return None;
    }
    builder.pointer_to(ty, pointer, Some(AddrSpace::DEFAULT))
}

/// Uses `atom.sys`. An operation that has no intrinsic for that becomes a loop around `cmpxchg`, which gets it later.
pub fn update_in_system_scope(builder: &mut Builder, id: InstId, layout: &mut Layout) -> Option<()> {
    let View::AtomicRmw { pointer, mut value } = builder.editor.view(id) else {
        return None;
    };
    let (ty, operation) = (value.value_type(), builder.editor.inst(id).atomic()?.operation?);
    let pointer = pointer_for_system(builder, id, pointer, ty)?;
    let intrinsic: Intrinsic = match operation {
        AtomicOperation::Xchg if builder.pools().int_width(ty).is_some() => NvvmAtomicExchGenISys,
        AtomicOperation::Add => NvvmAtomicAddGenISys,
        AtomicOperation::Sub => {
            let zero = builder.int(ty, 0);
            value = builder.binary(Opcode::Sub, zero, value);
            NvvmAtomicAddGenISys
        }
        AtomicOperation::FAdd => NvvmAtomicAddGenFSys,
        AtomicOperation::And => NvvmAtomicAndGenISys,
        AtomicOperation::Or => NvvmAtomicOrGenISys,
        AtomicOperation::Xor => NvvmAtomicXorGenISys,
        AtomicOperation::Max => NvvmAtomicMaxGenISys,
        AtomicOperation::Min => NvvmAtomicMinGenISys,
        _ => return atomics::update_in_loop(builder, id, layout.of(builder.editor.module, ty)?.store_size),
    };
    let old = builder.call(intrinsic, &[ty, pointer.value_type()], ty, &[pointer, value])?;
    builder.replace_with(id, old);
    Some(())
}

fn exchange_in_system_scope(builder: &mut Builder, id: InstId) -> Option<()> {
    let View::CmpXchg { pointer, expected, new } = builder.editor.view(id) else {
        return None;
    };
    let ty = new.value_type();
    let pointer = pointer_for_system(builder, id, pointer, ty)?;
    let old = builder.call(
        NvvmAtomicCasGenISys,
        &[ty, pointer.value_type()],
        ty,
        &[pointer, expected, new],
    )?;
    let has_succeeded = builder.compare(IntPredicate::Eq, old, expected);
    let result = crate::ir::ValueType::Exchanged(ty).intern(builder.pools());
    let both = builder.pair(result, [old, has_succeeded]);
    builder.replace_with(id, both);
    Some(())
}

/// Before LLVM 13, `frem` rounds its quotient down, so its sign is wrong where those of its operands differ. Before 16, it gives
/// a NaN for an infinite divisor.
pub fn truncate_remainders(conversion: &mut Conversion) -> Outcome {
    if !is_for_llc(conversion) || !conversion.survey.has(Opcode::FRem) {
        return Ok(());
    }
    conversion.edit_each(
        |_, _, inst| inst.opcode == Opcode::FRem,
        |builder, id| {
            let rest = remainder(builder, id).ok_or_else(|| Unsupported::since(16, "this `frem` on NVPTX"))?;
            builder.replace_with(id, rest);
            Ok(())
        },
    )
}

fn remainder(builder: &mut Builder, id: InstId) -> Option<Operand> {
    let View::Binary { left, right, .. } = builder.editor.view(id) else {
        return None;
    };
    let quotient = builder.binary(Opcode::FDiv, left, right);
    let whole = builder.math(Trunc, &[quotient])?;
    let product = builder.binary(Opcode::FMul, whole, right);
    let rest = builder.binary(Opcode::FSub, left, product);
    if builder.editor.inst(id).flags.has(Flag::NoInfs) {
        return Some(rest);
    }
    let (magnitude, infinity) = (
        builder.math(Fabs, &[right])?,
        builder.float(right.value_type(), f64::INFINITY)?,
    );
    let is_infinite = builder.compare(FloatPredicate::Oeq, magnitude, infinity);
    Some(builder.select(is_infinite, left, rest))
}

/// In libNVVM and before LLVM 17, an `unreachable` gives no PTX. `ptxas` then takes the next block for its successor, and may let threads reach
/// a barrier there apart.
pub fn exit_where_unreachable(conversion: &mut Conversion) -> Outcome {
    const EXITS_SINCE: u8 = 17;
    if !conversion.is_for_libnvvm && (conversion.release >= EXITS_SINCE || !conversion.may_be_since(EXITS_SINCE)) {
        return Ok(());
    }
    let is_as_written = conversion.is_for_libnvvm && conversion.is_from_libnvvm;
    if conversion.architecture() != Architecture::Nvptx || is_as_written || !conversion.survey.has(Opcode::Unreachable)
    {
        return Ok(());
    }
    conversion.edit_each(
        |_, _, inst| inst.opcode == Opcode::Unreachable,
        |builder, _| {
            builder.asm("exit;", "", TypeId::VOID, &[]);
            Ok(())
        },
    )
}

/// Before LLVM 19, a rotation of 64 bits does not take its amount modulo 64. The back end would drop a plain `and` as needless.
pub fn mask_rotations(conversion: &mut Conversion) -> Outcome {
    if !is_for_llc(conversion) {
        return Ok(());
    }
    let chosen = declarations_of(conversion.module, |intrinsic| matches!(intrinsic, Fshl | Fshr));
    replace_calls(conversion, &chosen, |builder, call| {
        let &[
            high,
            low,
            amount @ Operand {
                value: Value::Local(_), ..
            },
        ] = call.args
        else {
            return Ok(None);
        };
        if builder.pools().int_width(call.result) != Some(64) {
            return Ok(None);
        }
        let masked = builder.for_each_lane(call.result, &[amount], |builder, lanes| {
            Some(builder.pure_asm("and.b64 $0, $1, 63;", "=l,l", TypeId::I64, lanes))
        });
        Ok(masked.and_then(|amount| builder.math(call.intrinsic, &[high, low, amount])))
    })
}
