//! Turns stack slots that are only loaded and stored into values, with phis where paths meet.
//!
//! A slot may be reached through casts and zero offsets, but every access must have one type, and be neither volatile nor
//! atomic. A variable that debug info placed in the slot then follows the values.

mod contents;
mod debug;
mod frontiers;
mod joins;
mod phis;
mod slots;

use self::contents::Contents;
use self::debug::Variables;
use self::phis::Phis;
use self::slots::{Access, Slots};
use super::substitutions::Substitutions;
use crate::analysis::{Blocks, DominatorTree};
use crate::ir::{Editor, Layout, Module, Opcode, SymbolId};
use crate::report::{Action, Journal};

/// A slot whose address was kept in another is free only once that one is gone. This many such steps are followed.
const MOST_ROUNDS: usize = 16;

/// Promotes the slots in the functions of one module.
pub struct Promoter {
    layout: Layout,
}

impl Promoter {
    pub fn new(module: &Module) -> Self {
        Self {
            layout: Layout::new(module),
        }
    }

    /// Returns whether anything changed. A symbol that defines no function is left alone.
    pub fn function(&mut self, module: &mut Module, id: SymbolId, journal: &mut Journal) -> bool {
        let mut count = 0;
        for _ in 0..MOST_ROUNDS {
            let Some(body) = module.symbols[id].body() else { break };
            if body.insts.iter().all(|inst| inst.opcode != Opcode::Alloca) {
                break;
            }
            let blocks = Blocks::new(body);
            let tree = blocks.dominator_tree();
            let slots = Slots::find(module, body, &blocks, &tree);
            if slots.all.is_empty() {
                break;
            }
            count += slots.all.len();
            module.edit(id, |editor| self.rewrite(editor, &blocks, &tree, &slots));
        }
        journal.count(Action::Removed, "stack slot", count);
        count > 0
    }

    fn rewrite(&mut self, editor: &mut Editor, blocks: &Blocks, tree: &DominatorTree, slots: &Slots) {
        let variables = Variables::find(editor, &mut self.layout, slots);
        let mut phis = Phis::place(editor, blocks, tree, slots);
        let mut substitutions = Substitutions::default();
        let mut contents = Contents::new(slots.all.len(), blocks.count());
        let mut loaded = Vec::new();
        for block in tree.all_blocks() {
            contents.enter(block, tree);
            phis.of(block).for_each(|(slot, result)| contents.set(slot, result));
            for id in blocks.insts(block) {
                let Some((slot, access)) = slots.access(id) else {
                    continue;
                };
                let result = editor.inst(id).result;
                match access {
                    Access::Load => {
                        loaded.push(contents.get(slot));
                        result
                            .into_iter()
                            .for_each(|result| substitutions.set(result, contents.get(slot)));
                    }
                    Access::Store(value) => {
                        contents.set(slot, value.value);
                        variables.describe(editor.before(id), slot, value);
                    }
                    // Only debug info can still name the slot's address.
                    Access::Other | Access::Declaration => {
                        result
                            .into_iter()
                            .for_each(|result| substitutions.set(result, editor.module.lost_value()));
                    }
                }
                editor.remove(id);
            }
        }
        phis.keep_needed(editor, blocks, &contents, loaded);
        phis.insert(editor, blocks, tree, &variables, &mut substitutions);
        substitutions.apply(editor);
    }
}
