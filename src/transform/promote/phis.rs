//! Places a phi wherever different contents of a slot may meet, and inserts those that a load needs.

use super::debug::Variables;
use super::slots::Slots;
use crate::analysis::{Blocks, DominatorTree};
use crate::collections::HashMap;
use crate::ir::{Editor, IdSet, LocalId, Opcode, Operand, TypeId, Value, View};
use crate::transform::substitutions::Substitutions;

struct Phi {
    slot: usize,
    ty: TypeId,
    result: LocalId,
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
        let (frontiers, dominators) = (tree.frontiers(blocks), blocks.dominators());
        let mut phis: Vec<Vec<Phi>> = frontiers.iter().map(|_| Vec::new()).collect();
        for (position, slot) in slots.all.iter().enumerate() {
            let (Some(ty), Some((first, last))) = (slot.ty, slot.accessed_in) else { continue };
            // If one store comes before all else, the slot only matters in what that store dominates.
            let is_confined =
                slot.is_stored_first && dominators.is_reachable(last) && dominators.dominates(first, last);
            let matters_in = |block: usize| !is_confined || block != first && dominators.dominates(first, block);
            let mut work = slot.stored_in.clone();
            while let Some(block) = work.pop() {
                for &join in &frontiers[block] {
                    if matters_in(join) && phis[join].last().is_none_or(|phi| phi.slot != position) {
                        phis[join].push(Phi { slot: position, ty, result: editor.new_local(), incoming: Vec::new() });
                        work.push(join);
                    }
                }
            }
        }
        Self(phis)
    }

    /// The slot and the result of each phi in a block.
    pub fn of(&self, block: usize) -> impl Iterator<Item = (usize, Value)> {
        self.0[block].iter().map(|phi| (phi.slot, Value::Local(phi.result)))
    }

    /// Adds the entries for one edge into `block`, on which the slots hold `contents`.
    pub fn add_edge(&mut self, block: usize, from: Operand, contents: &[Value]) {
        for phi in &mut self.0[block] {
            phi.incoming.push([Operand::typed(phi.ty, contents[phi.slot]), from]);
        }
    }

    /// The results of the phis that `loaded` values lead to.
    fn needed(&self, mut loaded: Vec<Value>) -> IdSet<LocalId> {
        let by_result: HashMap<LocalId, &Phi> = self.0.iter().flatten().map(|phi| (phi.result, phi)).collect();
        let mut needed = IdSet::default();
        while let Some(value) = loaded.pop() {
            if let Some(phi) = value.as_local().and_then(|local| by_result.get(&local))
                && needed.insert(phi.result)
            {
                loaded.extend(phi.choices());
            }
        }
        needed
    }

    pub fn insert(
        self,
        editor: &mut Editor,
        blocks: &Blocks,
        tree: &DominatorTree,
        loaded: Vec<Value>,
        variables: &Variables,
        substitutions: &mut Substitutions,
    ) {
        let needed = self.needed(loaded);
        for &block in &tree.order {
            let mut inserted = Vec::new();
            editor.after(blocks.label(block));
            for phi in self.0[block].iter().filter(|phi| needed.contains(phi.result)) {
                if let Some(only) = substitutions.only_choice(phi.result, phi.choices()) {
                    substitutions.set(phi.result, only);
                } else {
                    let view = View::Phi { ty: phi.ty, incoming: &phi.incoming };
                    inserted.push((phi.slot, editor.defining(phi.result).insert(view)));
                }
            }
            if inserted.is_empty() {
                continue;
            }
            let mut rest = std::iter::successors(editor.next(blocks.label(block)), |&id| editor.next(id));
            let comes_first =
                |opcode| matches!(opcode, Opcode::Phi | Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad);
            if let Some(first) = rest.find(|&id| !comes_first(editor.inst(id).opcode))
                && editor.inst(first).opcode != Opcode::CatchSwitch
            {
                editor.before(first);
                inserted.into_iter().for_each(|(slot, value)| variables.describe(editor, slot, value));
            }
        }
    }
}
