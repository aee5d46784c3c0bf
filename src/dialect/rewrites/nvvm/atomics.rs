//! libNVVM has no atomic load or store, no `fence`, and only integer atomics of 32 bits and more. It never orders
//! those.

use crate::dialect::builder::{Builder, NOTHING};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::atomics::{self, Loop, accessed_type};
use crate::dialect::rewrites::intrinsics::calls::rewrite_calls;
use crate::dialect::rewrites::intrinsics::declarations::declarations_of;
use crate::ir::{
    AddrSpace, Atomic, AtomicOperation, Detail, Flag, InstId, IntPredicate, Layout, Opcode, Operand, Ordering,
    Qualifiers, SyncScope, TypeId, ValueType, View,
};
use crate::llvm::intrinsics::Intrinsic;

/// The operations that libNVVM has.
const NATIVE: [AtomicOperation; 10] = {
    use AtomicOperation::*;
    [Xchg, Add, Sub, And, Or, Xor, Max, Min, UMax, UMin]
};

pub fn lower(conversion: &mut Conversion) -> Outcome {
    if conversion.release > 7 {
        // The newer reader would make an `atomicrmw fadd` of these, and then refuse that.
        let is_sum = |intrinsic| {
            matches!(
                intrinsic,
                Intrinsic::NvvmAtomicLoadAddF32 | Intrinsic::NvvmAtomicLoadAddF64
            )
        };
        let sums = declarations_of(conversion.module, is_sum);
        rewrite_calls(conversion, &sums, |builder, call| {
            let &[pointer, value] = call.args else { return Ok(false) };
            let Some(old) = add_float(builder, pointer, value) else {
                return Ok(false);
            };
            builder.replace_with(call.id, old);
            Ok(true)
        })?;
    }
    let mut layout = Layout::new(conversion.module);
    // A loop brings in an atomic load, so the loads come last.
    for opcodes in [
        &[Opcode::AtomicRmw][..],
        &[Opcode::CmpXchg],
        &[Opcode::Load, Opcode::Store, Opcode::Fence],
    ] {
        conversion.edit_each(
            |_, _, inst| opcodes.contains(&inst.opcode) && inst.atomic().is_some(),
            |builder, id| {
                let inst = builder.editor.inst(id);
                let ty = accessed_type(builder.editor.function(), &inst);
                let size = layout.of(builder.editor.module, ty).map_or(0, |shape| shape.store_size);
                let lowered = match inst.opcode {
                    Opcode::AtomicRmw | Opcode::CmpXchg => lower_update(builder, id, ty, size),
                    _ => lower_access(builder, id, size),
                };
                lowered.ok_or_else(|| {
                    Unsupported::in_libnvvm(format!("this atomic `{}` of {size} bytes", inst.opcode.word()))
                })
            },
        )?;
    }
    Ok(())
}

/// Orders memory accesses in a scope.
fn barrier(builder: &mut Builder, SyncScope(scope): SyncScope) -> Option<Operand> {
    let membar = match &builder.pools()[scope] {
        b"singlethread" | b"block" => Intrinsic::NvvmMembarCta,
        b"cluster" | b"device" => Intrinsic::NvvmMembarGl,
        _ => Intrinsic::NvvmMembarSys,
    };
    builder.call(membar, &[], TypeId::VOID, &[])
}

/// Puts barriers around an instruction, and leaves the builder ahead of it.
fn surround(builder: &mut Builder, id: InstId, before: bool, after: bool) -> Option<()> {
    let scope = builder.editor.inst(id).atomic()?.scope;
    if before {
        barrier(builder, scope)?;
    }
    if after {
        builder.editor.after(id);
        barrier(builder, scope)?;
    }
    builder.move_before(id);
    Some(())
}

/// A volatile access is one that other threads see whole.
fn lower_access(builder: &mut Builder, id: InstId, size: u64) -> Option<()> {
    let inst = builder.editor.inst(id);
    let Atomic { ordering, scope, .. } = inst.atomic()?;
    if inst.opcode == Opcode::Fence {
        barrier(builder, scope)?;
        builder.replace_with(id, NOTHING);
        return Some(());
    }
    if size > 8 {
        return None;
    }
    surround(
        builder,
        id,
        ordering.is_release_or_stronger(),
        inst.opcode == Opcode::Load && ordering.is_acquire_or_stronger(),
    )?;
    builder.editor.inst_mut(id).set_qualifiers(Qualifiers {
        align: inst.align,
        ..Qualifiers::with_flags(Flag::Volatile)
    });
    Some(())
}

/// `seq_cst` gets no barrier: it is what compilers give CUDA's relaxed atomics.
fn lower_update(builder: &mut Builder, id: InstId, ty: TypeId, size: u64) -> Option<()> {
    let inst = builder.editor.inst(id);
    let atomic = inst.atomic()?;
    let own = [Some(atomic.ordering), atomic.failure_ordering];
    let own = || {
        own.into_iter()
            .flatten()
            .filter(|&ordering| ordering != Ordering::SeqCst)
    };
    let (releases, acquires) = (
        own().any(Ordering::is_release_or_stronger),
        own().any(Ordering::is_acquire_or_stronger),
    );
    if releases || acquires {
        surround(builder, id, releases, acquires)?;
        let failure_ordering = atomic.failure_ordering.map(|_| Ordering::Monotonic);
        let relaxed = Atomic {
            ordering: Ordering::Monotonic,
            failure_ordering,
            ..atomic
        };
        builder.editor.inst_mut(id).detail = Detail::from(relaxed);
    }
    let is_whole_integer = size >= 4 && builder.pools().int_width(ty).is_some() && builder.pools().lanes(ty).is_none();
    match builder.editor.parts(id).view() {
        View::CmpXchg { .. } if is_whole_integer => Some(()),
        View::CmpXchg { pointer, expected, new } if size < 4 => {
            exchange_in_word(builder, id, pointer, [expected, new], size)
        }
        View::AtomicRmw { .. } if is_whole_integer && NATIVE.contains(&atomic.operation?) => Some(()),
        View::AtomicRmw { pointer, value }
            if atomic.operation == Some(AtomicOperation::FAdd)
                && builder.release > 7
                && [TypeId::FLOAT, TypeId::DOUBLE].contains(&ty) =>
        {
            let old = add_float(builder, pointer, value)?;
            builder.replace_with(id, old);
            Some(())
        }
        _ => atomics::expand(builder, id, size),
    }
}

/// A `cmpxchg` of one or two bytes, on the word that holds them. It tries again if only their neighbours differed.
fn exchange_in_word(
    builder: &mut Builder,
    id: InstId,
    pointer: Operand,
    values: [Operand; 2],
    size: u64,
) -> Option<()> {
    let (inst, ty) = (builder.editor.inst(id), values[0].value_type());
    let address = builder.cast(Opcode::PtrToInt, pointer, TypeId::I32);
    let (offset, zero) = (
        builder.binary_with_int(Opcode::And, address, 3),
        builder.int(TypeId::I32, 0),
    );
    let (bytes, back) = (
        builder.pointer_to(TypeId::I8, pointer, None)?,
        builder.binary(Opcode::Sub, zero, offset),
    );
    let start = builder.insert(View::GetElementPtr {
        source: TypeId::I8,
        pointer: bytes,
        indices: &[back],
    });
    let (pointer, shift) = (
        builder.pointer_to(TypeId::I32, start, None)?,
        builder.binary_with_int(Opcode::Mul, offset, 8),
    );
    let ones = builder.int(TypeId::I32, (1 << (8 * size)) - 1);
    let [ones, expected, new] = [ones, values[0], values[1]].map(|value| {
        let wide = builder.cast(Opcode::ZExt, value, TypeId::I32);
        builder.binary(Opcode::Shl, wide, shift)
    });
    let mask = builder.binary_with_int(Opcode::Xor, ones, -1);

    // The first guess of the neighbours may be anything.
    let retry = Loop::start(builder, id, zero);
    let [expected, new] = [expected, new].map(|own| builder.binary(Opcode::Or, retry.carried, own));
    let outcome = builder.insert_with(
        View::CmpXchg { pointer, expected, new },
        Qualifiers {
            align: None,
            ..inst.qualifiers()
        },
    );
    let (seen, has_succeeded) = (builder.extract_value(outcome, 0), builder.extract_value(outcome, 1));
    builder.editor.defining(retry.next);
    let neighbours = builder.binary(Opcode::And, seen, mask);
    let was_right_guess = builder.compare(IntPredicate::Eq, neighbours, retry.carried);
    retry.end(builder, was_right_guess);

    let old = builder.binary(Opcode::LShr, seen, shift);
    let (old, result) = (
        builder.cast(Opcode::Trunc, old, ty),
        ValueType::Exchanged(ty).intern(builder.pools()),
    );
    let result = builder.pair(result, [old, has_succeeded]);
    builder.replace_with(id, result);
    Some(())
}

fn add_float(builder: &mut Builder, pointer: Operand, value: Operand) -> Option<Operand> {
    let ty = value.value_type();
    let generic = builder.pointer_to(ty, pointer, Some(AddrSpace::DEFAULT))?;
    let (width, register) = if ty == TypeId::FLOAT { (32, 'f') } else { (64, 'd') };
    let constraints = format!("={register},l,{register},~{{memory}}");
    Some(builder.asm(
        &format!("atom.add.f{width} $0, [$1], $2;"),
        &constraints,
        ty,
        &[generic, value],
    ))
}
