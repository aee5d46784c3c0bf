//! Attributes that promise more in one release than in another.

use super::attributes::change_lists;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::ir::{Architecture, Attr, AttrKind, Call, MemoryEffects, MemoryLocation, ModRef, Module, View};
use crate::llvm::Place;
use crate::llvm::intrinsics::Intrinsic;

/// From LLVM 12, a value that breaks its `nonnull` or its `align` is only poison. Before, that is undefined behaviour, as it
/// still is together with `noundef`.
pub fn drop_poison_generating(conversion: &mut Conversion) -> Outcome {
    // With these, `align` says where the callee finds its copy.
    const IN_MEMORY: [AttrKind; 4] = [
        AttrKind::ByVal,
        AttrKind::ByRef,
        AttrKind::InAlloca,
        AttrKind::Preallocated,
    ];
    keep_alignments_of_accesses(conversion)?;
    change_lists(conversion, |pools, place, list| {
        // `dereferenceable` implies `noundef`.
        let is_defined = pools.has_attr(list, &[AttrKind::NoUndef, AttrKind::Dereferenceable]);
        if !matches!(place, Place::Param | Place::Result) || is_defined || pools.has_attr(list, &IN_MEMORY) {
            return Ok(list);
        }
        Ok(pools.without_attrs(list, &[AttrKind::NonNull, AttrKind::Alignment]))
    })?;
    conversion.survey_again();
    Ok(())
}

/// `llvm.memcpy` and the masked accesses have their alignment only as that attribute, and use their pointers. Marking those
/// as `noundef` keeps it.
fn keep_alignments_of_accesses(conversion: &mut Conversion) -> Outcome {
    use Intrinsic::*;
    let is_access = |module: &Module, call: Call| {
        matches!(
            module.callee_intrinsic(call.callee),
            Some(
                Memcpy
                    | MemcpyInline
                    | Memmove
                    | Memset
                    | MemsetInline
                    | MaskedLoad
                    | MaskedStore
                    | MaskedGather
                    | MaskedScatter
            ) | Some(MemcpyElementUnorderedAtomic | MemmoveElementUnorderedAtomic | MemsetElementUnorderedAtomic)
        )
    };
    conversion.edit_each(
        |module, function, inst| function.call(inst).is_some_and(|call| is_access(module, call)),
        |builder, id| {
            let parts = builder.editor.parts(id);
            let Some(call) = parts.call() else { return Ok(()) };
            let mut args = call.args.to_vec();
            for arg in &mut args {
                let pools = builder.pools();
                if pools.alignment(arg.attrs).is_some() && !pools.has_attr(arg.attrs, &[AttrKind::NoUndef]) {
                    arg.attrs = pools.edited(arg.attrs, |attrs, _| attrs.push(Attr::Enum(AttrKind::NoUndef)));
                }
            }
            builder.editor.replace(id, View::Call(Call { args: &args, ..call }));
            Ok(())
        },
    )?;
    conversion.survey_again();
    Ok(())
}

pub fn drop_noundef(conversion: &mut Conversion) -> Outcome {
    conversion.remove_attrs(|_, attr| attr.is(AttrKind::NoUndef));
    Ok(())
}

/// From LLVM 23, `dereferenceable` holds only where the pointer is passed. Older releases would load from it after it was freed.
pub fn drop_dereferenceable(conversion: &mut Conversion) -> Outcome {
    if conversion.nearest_source() >= 23 {
        conversion.remove_attrs(|_, attr| attr.is_any(&[AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull]));
    }
    Ok(())
}

/// On AArch64, what is a target's own memory in LLVM 23 was inaccessible memory before.
pub fn allow_target_memory(conversion: &mut Conversion) -> Outcome {
    if conversion.architecture() == Architecture::AArch64 && conversion.nearest_source() < 23 {
        let touches_it = |effects: MemoryEffects| effects.get(MemoryLocation::InaccessibleMem) != ModRef::None;
        conversion.remove_attrs(|_, attr| matches!(attr, Attr::Memory(effects) if touches_it(effects)));
    }
    Ok(())
}
