//! Turns stack slots that are only loaded and stored into values, with phis where paths meet.
//!
//! A slot may be reached through casts and zero offsets, but every access must have one type, and be neither volatile nor
//! atomic. A variable that debug info placed in the slot then follows the values.

mod debug;
mod phis;
mod slots;

use self::debug::Variables;
use self::phis::Phis;
use self::slots::{Access, Slots};
use super::substitutions::Substitutions;
use crate::analysis::{Blocks, DominatorTree};
use crate::ir::{Editor, Keyword, Layout, Module, Opcode, Operand, SymbolId, Value};
use crate::report::{Action, Journal};

/// A slot whose address was kept in another is free only once that one is gone. This many such steps are followed.
const MOST_ROUNDS: usize = 16;

const UNSET: Value = Value::Keyword(Keyword::Undef);

/// Promotes the slots in the functions of one module.
pub struct Promoter {
    layout: Layout,
}

impl Promoter {
    pub fn new(module: &Module) -> Self {
        Self { layout: Layout::new(module) }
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
        let mut contents = Contents { values: vec![UNSET; slots.all.len()], earlier: Vec::new() };
        let mut loaded = Vec::new();
        // The blocks that dominate the present one, each with how much of `earlier` was there before it.
        let mut path: Vec<(usize, usize)> = Vec::new();
        for block in tree.all_blocks() {
            while let Some((_, length)) = path.pop_if(|(above, _)| Some(*above) != tree.parents[block]) {
                contents.restore(length);
            }
            path.push((block, contents.earlier.len()));
            phis.of(block).for_each(|(slot, result)| contents.set(slot, result));
            for id in blocks.insts(block) {
                let Some((slot, access)) = slots.access(id) else { continue };
                let result = editor.inst(id).result;
                match access {
                    Access::Load => {
                        loaded.push(contents.values[slot]);
                        result.into_iter().for_each(|result| substitutions.set(result, contents.values[slot]));
                    }
                    Access::Store(value) => {
                        contents.set(slot, value.value);
                        variables.describe(editor.before(id), slot, value);
                    }
                    // Only debug info can still name the slot's address.
                    Access::Other | Access::Declaration => {
                        result.into_iter().for_each(|result| substitutions.set(result, editor.module.lost_value()));
                    }
                }
                editor.remove(id);
            }
            let label = editor.inst(blocks.label(block)).result.map_or(Value::Nothing, Value::Local);
            for successor in blocks.successors(block) {
                phis.add_edge(successor, Operand::bare(label), &contents.values);
            }
        }
        phis.insert(editor, blocks, tree, loaded, &variables, &mut substitutions);
        substitutions.apply(editor);
    }
}

/// What each slot holds at one point of a walk through the dominator tree.
struct Contents {
    values: Vec<Value>,
    /// Each slot that was set on the way here, with what it held before.
    earlier: Vec<(usize, Value)>,
}

impl Contents {
    fn set(&mut self, slot: usize, value: Value) {
        self.earlier.push((slot, std::mem::replace(&mut self.values[slot], value)));
    }

    fn restore(&mut self, length: usize) {
        for (slot, value) in self.earlier.drain(length..).rev() {
            self.values[slot] = value;
        }
    }
}
