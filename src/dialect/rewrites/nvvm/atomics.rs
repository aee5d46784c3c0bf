//! libNVVM has no atomic load or store, no `fence`, and only integer atomics of 32 bits and more. It never orders
//! those.

use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::atomics::{self, accessed_type};
use crate::dialect::rewrites::intrinsics::calls::rewrite_calls;
use crate::dialect::rewrites::intrinsics::declarations::declarations_of;
use crate::dialect::rewrites::nvptx::barriers::{lower_access, surround};
use crate::dialect::rewrites::partial_words::exchange_in_word;
use crate::ir::{AddrSpace, Atomic, AtomicOperation, Detail, InstId, Layout, Opcode, Operand, Ordering, TypeId, View};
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
            builder.replace_call(call.id, old);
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
