//! Orders memory accesses with `membar`, for the readers that do not.

use crate::dialect::builder::{Builder, NOTHING};
use crate::ir::{Atomic, Flag, InstId, Opcode, Operand, Qualifiers, SyncScope, TypeId};
use crate::llvm::intrinsics::Intrinsic;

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
pub fn surround(builder: &mut Builder, id: InstId, before: bool, after: bool) -> Option<()> {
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
pub fn lower_access(builder: &mut Builder, id: InstId, size: u64) -> Option<()> {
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
