//! Makes values of what C++ keeps in memory, and constants of what can be known.
//!
//! The back end needs many arguments of intrinsics as constants, and vectors in registers.

use super::{copies, slots};
use crate::collections::HashSet;
use crate::ir::{Constant, Editor, Layout, Module, SymbolId};
use crate::report::Journal;
use crate::transform::{Folder, Promoter};

/// An object whose address is kept in another is free only once that one is gone. So many such steps are followed.
const MOST_ROUNDS: usize = 16;

pub struct Simplifier {
    layout: Layout,
    promoter: Promoter,
    folder: Folder,
}

impl Simplifier {
    pub fn new(module: &Module) -> Self {
        let mut folder = Folder::new(module);
        folder.builds_vectors = true;
        Self {
            layout: Layout::new(module),
            promoter: Promoter::new(module),
            folder,
        }
    }

    /// Takes away the slots of parameters and plain variables, which are most of an unoptimized function.
    pub fn shrink(&mut self, module: &mut Module, id: SymbolId, journal: &mut Journal) {
        self.promoter.function(module, id, journal);
    }

    pub fn simplify(&mut self, module: &mut Module, id: SymbolId, journal: &mut Journal) {
        for round in 0..MOST_ROUNDS {
            let mut has_changed = self.promoter.function(module, id, journal);
            has_changed |= module.edit(id, |editor| copies::expand(editor, &mut self.layout)) == Some(true);
            if module.edit(id, |editor| slots::split(editor, &mut self.layout)) == Some(true) {
                self.promoter.function(module, id, journal);
                has_changed = true;
            }
            if round > 0 && !has_changed {
                break;
            }
            self.folder.function(module, id, journal);
        }
        module.edit(id, forget_lost_variables);
    }
}

/// Removes what debug info says of the variables that never have a value. Those are most of them: each `this` or
/// reference that pointed at a stack slot.
fn forget_lost_variables(editor: &mut Editor) {
    let (module, function) = (&*editor.module, editor.function());
    let (mut lost, mut with_value) = (Vec::new(), HashSet::default());
    for (id, inst) in function
        .iter()
        .filter(|(_, inst)| module.debug_kind(function, inst).is_some())
    {
        let [value, variable, ..] = function.call(inst).map_or(function.operands(inst), |call| call.args) else {
            continue;
        };
        match module.pools.as_constant(value.value) {
            Some(Constant::AsMetadata(value)) if value.value.is_undefined() => lost.push((id, variable.value)),
            _ => _ = with_value.insert(variable.value),
        }
    }
    for (id, variable) in lost {
        if !with_value.contains(&variable) {
            editor.remove(id);
        }
    }
}
