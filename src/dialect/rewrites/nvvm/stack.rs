//! Pointers that may lead to a stack slot, and the atomics on them. PTX has none there, and libNVVM puts a trap for each.

use crate::collections::HashMap;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::atomics::updated;
use crate::gpu::kernels;
use crate::ir::{
    AddrSpace, Definitions, Function, InstId, IntPredicate, Opcode, Operand, Qualifiers, SymbolId, TypeId, Value,
    ValueType, View,
};
use crate::llvm::intrinsics::Intrinsic;

const LOCAL: AddrSpace = AddrSpace(5);

/// What a pointer is based on, through offsets and casts.
pub fn object_of(function: &Function, definitions: &Definitions, mut pointer: Value) -> Value {
    const MOST_STEPS: usize = 16;
    for _ in 0..MOST_STEPS {
        match definitions.of(pointer).map(|id| function.view(&function[id])) {
            Some(View::GetElementPtr { pointer: base, .. } | View::Cast { value: base, .. }) => pointer = base.value,
            _ => break,
        }
    }
    pointer
}

/// Inlining may make a stack slot of any local, but for a kernel's parameter.
pub fn may_be_slot(function: &Function, is_kernel: bool, object: Value) -> bool {
    matches!(object, Value::Local(_)) && !(is_kernel && function.param_position(object).is_some())
}

/// No other thread sees a stack slot, so an update there needs no atomic. Where that is not known, the code asks.
pub fn update_slots_plainly(conversion: &mut Conversion) -> Outcome {
    if conversion.is_from_libnvvm || conversion.survey.atomics.is_empty() {
        return Ok(());
    }
    let entries = kernels::find(conversion.module);
    let mut all_definitions: HashMap<SymbolId, Definitions> = HashMap::default();
    conversion.edit_each(
        |_, _, inst| matches!(inst.opcode, Opcode::AtomicRmw | Opcode::CmpXchg),
        |builder, id| {
            let (function, own) = (builder.editor.function(), builder.editor.symbol);
            let (View::AtomicRmw { pointer, .. } | View::CmpXchg { pointer, .. }) = builder.editor.view(id) else {
                return Ok(());
            };
            let definitions = all_definitions.entry(own).or_insert_with(|| function.definitions());
            let object = object_of(function, definitions, pointer.value);
            let is_slot = definitions
                .of(object)
                .is_some_and(|id| function[id].opcode == Opcode::Alloca);
            let old = match builder.editor.module.pools.pointer_space(pointer.value_type()) {
                space if is_slot || space == Some(LOCAL) => plain_update(builder, id),
                Some(AddrSpace::DEFAULT) if may_be_slot(function, entries.contains(own), object) => {
                    update_by_space(builder, id, pointer)
                }
                _ => return Ok(()),
            };
            builder.replace_with(
                id,
                old.ok_or_else(|| Unsupported::in_libnvvm("this atomic on the stack"))?,
            );
            Ok(())
        },
    )
}

fn update_by_space(builder: &mut Builder, id: InstId, pointer: Operand) -> Option<Operand> {
    let bytes = builder.pointer_to(TypeId::I8, pointer, None)?;
    let is_local = builder.call(Intrinsic::NvvmIsspacepLocal, &[], TypeId::I1, &[bytes])?;
    let (parts, qualifiers) = (builder.editor.parts(id), builder.editor.inst(id).qualifiers());
    builder.choose(id, &[is_local], |builder, case| match case {
        0 => plain_update(builder, id),
        _ => Some(builder.insert_with(parts.view(), qualifiers)),
    })
}

fn plain_update(builder: &mut Builder, id: InstId) -> Option<Operand> {
    let inst = builder.editor.inst(id);
    let qualifiers = Qualifiers {
        align: inst.align,
        ..Qualifiers::default()
    };
    let (pointer, value, result) = match builder.editor.parts(id).view() {
        View::AtomicRmw { pointer, value } => {
            let old = builder.insert_with(
                View::Load {
                    ty: value.value_type(),
                    pointer,
                },
                qualifiers,
            );
            (pointer, updated(builder, inst.atomic()?.operation?, old, value)?, old)
        }
        View::CmpXchg { pointer, expected, new } => {
            let old = builder.insert_with(
                View::Load {
                    ty: new.value_type(),
                    pointer,
                },
                qualifiers,
            );
            let is_equal = builder.compare(IntPredicate::Eq, old, expected);
            let both = ValueType::Exchanged(new.value_type()).intern(builder.pools());
            (
                pointer,
                builder.select(is_equal, new, old),
                builder.pair(both, [old, is_equal]),
            )
        }
        _ => return None,
    };
    builder.insert_with(View::Store { value, pointer }, qualifiers);
    Some(result)
}
