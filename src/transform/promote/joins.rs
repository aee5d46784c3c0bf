//! Finds the blocks where a slot may need a phi.
//!
//! Those are in the iterated dominance frontier of its stores, and the slot is live there. Either set can span the
//! function while the other is tiny: the first for a local deep in a chain of `else if`, the second for a parameter. So
//! both searches get a budget, which doubles until one of them ends.

use petgraph::graph::{DiGraph, NodeIndex};

use super::frontiers::Frontiers;
use super::slots::PromotableAlloca;
use crate::analysis::{Blocks, DominatorTree, Dominators};
use crate::collections::HashSet;

pub struct Joins<'a> {
    blocks: &'a Blocks,
    dominators: Dominators,
    frontiers: Frontiers,
    /// For each block, a number that no path makes smaller.
    ranks: Vec<usize>,
}

impl<'a> Joins<'a> {
    pub fn new(blocks: &'a Blocks, tree: &DominatorTree) -> Self {
        Self {
            blocks,
            dominators: blocks.dominators(),
            frontiers: Frontiers::new(blocks, tree),
            ranks: ranks(blocks),
        }
    }

    /// Each block where the slot needs a phi, and perhaps some where no load would read one.
    pub fn of(&mut self, slot: &PromotableAlloca) -> Vec<usize> {
        let latest_load = slot.loaded_first_in.iter().map(|&block| self.ranks[block]).max();
        let (Some((first, last)), Some(latest_load)) = (slot.accessed_in, latest_load) else {
            return Vec::new();
        };
        // If one store comes before all else, the slot only matters in what that store dominates.
        let dominators = &self.dominators;
        let is_confined = slot.is_stored_first && dominators.is_reachable(last) && dominators.dominates(first, last);
        let is_in_scope = |block: usize| !is_confined || block != first && dominators.dominates(first, block);
        let may_matter_in = |block: usize| self.ranks[block] <= latest_load && is_in_scope(block);

        let mut budget = 8 + 2 * (slot.stored_in.len() + slot.loaded_first_in.len());
        let mut live: Option<HashSet<usize>> = None;
        loop {
            let matters_in = |block| {
                live.as_ref()
                    .map_or_else(|| may_matter_in(block), |live| live.contains(&block))
            };
            let joins = iterated_frontier(&mut self.frontiers, slot, matters_in, budget);
            self.frontiers.restore();
            if let Some(joins) = joins {
                return joins;
            }
            live = live.or_else(|| live_blocks(self.blocks, slot, budget));
            budget *= 2;
        }
    }
}

/// Numbers the blocks in the order of the flow. Those of one loop get the same number.
fn ranks(blocks: &Blocks) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in 0..blocks.count() {
        graph.add_node(());
    }
    for block in 0..blocks.count() {
        graph.extend_with_edges(
            blocks
                .successors(block)
                .map(|next| (NodeIndex::new(block), NodeIndex::new(next))),
        );
    }
    let mut ranks = vec![0; blocks.count()];
    for (rank, component) in petgraph::algo::kosaraju_scc(&graph).into_iter().rev().enumerate() {
        component.into_iter().for_each(|block| ranks[block.index()] = rank);
    }
    ranks
}

/// The blocks where the slot matters and different contents of it meet, unless that takes more than `budget` edges.
fn iterated_frontier(
    frontiers: &mut Frontiers,
    slot: &PromotableAlloca,
    matters_in: impl Fn(usize) -> bool,
    mut budget: usize,
) -> Option<Vec<usize>> {
    let (mut joins, mut work) = (HashSet::default(), slot.stored_in.clone());
    while let Some(block) = work.pop() {
        while let Some(join) = frontiers.take(block) {
            budget = budget.checked_sub(1)?;
            if matters_in(join) && joins.insert(join) {
                work.push(join);
            }
        }
    }
    Some(joins.into_iter().collect())
}

/// The blocks at whose start the slot holds what a load may read, unless finding them takes more than `budget` edges.
fn live_blocks(blocks: &Blocks, slot: &PromotableAlloca, mut budget: usize) -> Option<HashSet<usize>> {
    let storing: HashSet<usize> = slot.stored_in.iter().copied().collect();
    let mut work = slot.loaded_first_in.clone();
    let mut live: HashSet<usize> = work.iter().copied().collect();
    while let Some(block) = work.pop() {
        for predecessor in blocks.predecessors(block) {
            budget = budget.checked_sub(1)?;
            if !storing.contains(&predecessor) && live.insert(predecessor) {
                work.push(predecessor);
            }
        }
    }
    Some(live)
}
