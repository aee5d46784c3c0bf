//! The markers of a stack slot's lifetime, which lost their size in LLVM 22.

use super::calls::IntrinsicCall;
use crate::collections::HashMap;
use crate::dialect::builder::{Builder, NOTHING};
use crate::ir::{Call, InstId, Keyword, MAX_NESTING, Opcode, Operand, SymbolId, TypeId, Value, View};
use crate::llvm::intrinsics::Intrinsic;

/// The stack slots that the lifetime markers of one function are about.
#[derive(Default)]
pub struct MarkedSlots {
    function: Option<SymbolId>,
    /// Empty if any marker's slot is unknown: an end without its start would free a slot that is in use.
    slots: HashMap<InstId, Operand>,
}

impl MarkedSlots {
    fn slot(&mut self, builder: &mut Builder, marker: InstId) -> Option<Operand> {
        if self.function != Some(builder.editor.symbol) {
            self.function = Some(builder.editor.symbol);
            self.slots = Self::trace(builder).unwrap_or_default();
        }
        self.slots.get(&marker).copied()
    }

    fn trace(builder: &Builder) -> Option<HashMap<InstId, Operand>> {
        let (editor, pools) = (&*builder.editor, &builder.editor.module.pools);
        let ids = editor.ids();
        let definitions: HashMap<Value, InstId> = ids
            .iter()
            .filter_map(|&id| Some((Value::Local(editor.inst(id).result?), id)))
            .collect();
        let source = |pointer: &Operand| match editor.view(*definitions.get(&pointer.value)?) {
            View::GetElementPtr { pointer, indices, .. } if indices.iter().all(|index| pools.is_zero(index.value)) => {
                Some(pointer)
            }
            other => other.same_address(),
        };
        let mut slots = HashMap::default();
        for id in ids {
            let View::Call(Call {
                callee,
                args: &[_, pointer],
                ..
            }) = editor.view(id)
            else {
                continue;
            };
            if !matches!(
                editor.module.callee_intrinsic(callee),
                Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
            ) {
                continue;
            }
            let slot = std::iter::successors(Some(pointer), source)
                .take(MAX_NESTING as usize)
                .last()?;
            match definitions.get(&slot.value).map(|&id| editor.inst(id).opcode) {
                Some(Opcode::Alloca) => _ = slots.insert(id, slot.plain()),
                None if matches!(slot.value, Value::Keyword(Keyword::Undef | Keyword::Poison)) => {}
                _ => return None,
            }
        }
        Some(slots)
    }
}

/// From 22, a marker has no size, and its operand is the `alloca` itself.
pub fn upgrade(builder: &mut Builder, call: &IntrinsicCall, slots: &mut MarkedSlots) -> Option<()> {
    let Some(slot) = slots.slot(builder, call.id) else {
        builder.replace_with(call.id, NOTHING);
        return Some(());
    };
    let name = builder
        .editor
        .module
        .intrinsic_name(call.intrinsic, &[slot.value_type()], builder.release);
    builder.redirect(call.id, &name, TypeId::VOID, &[slot])
}
