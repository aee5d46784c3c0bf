//! Places a phi wherever different contents of a slot may meet, and inserts those that a load needs.

use super::contents::Contents;
use super::debug::Variables;
use super::joins::Joins;
use super::slots::Slots;
use crate::analysis::{Blocks, DominatorTree};
use crate::collections::HashMap;
use crate::ir::{Editor, LocalId, Opcode, Operand, TypeId, Value, View};
use crate::transform::substitutions::Substitutions;

struct Phi {
    slot: usize,
    ty: TypeId,
    result: LocalId,
    /// Empty until a load is known to need the phi, since a join may have any number of edges.
    incoming: Vec<[Operand; 2]>,
}

impl Phi {
    fn choices(&self) -> impl Iterator<Item = Value> {
        self.incoming.iter().map(|[value, _]| value.value)
    }
}

/// The phis of each block.
pub struct Phis(Vec<Vec<Phi>>);

impl Phis {
    pub fn place(editor: &mut Editor, blocks: &Blocks, tree: &DominatorTree, slots: &Slots) -> Self {
        let mut joins = Joins::new(blocks, tree);
        let mut phis: Vec<Vec<Phi>> = (0..blocks.count()).map(|_| Vec::new()).collect();
        for (position, slot) in slots.all.iter().enumerate() {
            let Some(ty) = slot.ty else { continue };
            for join in joins.of(slot) {
                phis[join].push(Phi {
                    slot: position,
                    ty,
                    result: editor.new_local(),
                    incoming: Vec::new(),
                });
            }
        }
        Self(phis)
    }

    /// The slot and the result of each phi in a block.
    pub fn of(&self, block: usize) -> impl Iterator<Item = (usize, Value)> {
        self.0[block].iter().map(|phi| (phi.slot, Value::Local(phi.result)))
    }

    /// Fills in the phis that `loaded` values lead to, and forgets the others.
    pub fn keep_needed(&mut self, editor: &Editor, blocks: &Blocks, contents: &Contents, mut loaded: Vec<Value>) {
        let mut unfilled: HashMap<LocalId, (usize, &mut Phi)> = HashMap::default();
        for (block, phis) in self.0.iter_mut().enumerate() {
            unfilled.extend(phis.iter_mut().map(|phi| (phi.result, (block, phi))));
        }
        while let Some(value) = loaded.pop() {
            let Some((block, phi)) = value.as_local().and_then(|local| unfilled.remove(&local)) else {
                continue;
            };
            let mut sources: Vec<usize> = blocks.predecessors(block).collect();
            crate::collections::sort_by_number(&mut sources, |&source| contents.entered_at(source));
            for source in sources {
                let label = editor
                    .inst(blocks.label(source))
                    .result
                    .map_or(Value::Nothing, Value::Local);
                phi.incoming.push([
                    Operand::typed(phi.ty, contents.at_end_of(source, phi.slot)),
                    Operand::bare(label),
                ]);
            }
            loaded.extend(phi.choices());
        }
        for phis in &mut self.0 {
            phis.retain(|phi| !phi.incoming.is_empty());
        }
    }

    pub fn insert(
        self,
        editor: &mut Editor,
        blocks: &Blocks,
        tree: &DominatorTree,
        variables: &Variables,
        substitutions: &mut Substitutions,
    ) {
        for &block in &tree.order {
            let mut inserted = Vec::new();
            editor.after(blocks.label(block));
            for phi in &self.0[block] {
                if let Some(only) = substitutions.only_choice(phi.result, phi.choices()) {
                    substitutions.set(phi.result, only);
                } else {
                    let view = View::Phi {
                        ty: phi.ty,
                        incoming: &phi.incoming,
                    };
                    inserted.push((phi.slot, editor.defining(phi.result).insert(view)));
                }
            }
            if inserted.is_empty() {
                continue;
            }
            let mut rest = std::iter::successors(editor.next(blocks.label(block)), |&id| editor.next(id));
            let comes_first = |opcode| {
                matches!(
                    opcode,
                    Opcode::Phi | Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad
                )
            };
            if let Some(first) = rest.find(|&id| !comes_first(editor.inst(id).opcode))
                && editor.inst(first).opcode != Opcode::CatchSwitch
            {
                editor.before(first);
                inserted
                    .into_iter()
                    .for_each(|(slot, value)| variables.describe(editor, slot, value));
            }
        }
    }
}
