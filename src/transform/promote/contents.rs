//! What each slot holds during a walk through the dominator tree, and what it held at the end of each block.

use crate::analysis::DominatorTree;
use crate::ir::{Keyword, Value};

const UNSET: Value = Value::Keyword(Keyword::Undef);

pub struct Contents {
    /// How many blocks have been entered.
    time: usize,
    /// For each block, when it was entered.
    entered_at: Vec<usize>,
    /// For each slot, each value that it took, and when.
    histories: Vec<Vec<(usize, Value)>>,
    /// Each slot that was set on the way here, with what it held before.
    earlier: Vec<(usize, Value)>,
    /// The present block and its dominators, each with how much of `earlier` was there before it.
    path: Vec<(usize, usize)>,
}

impl Contents {
    pub fn new(slots: usize, blocks: usize) -> Self {
        let (entered_at, histories) = (vec![0; blocks], vec![Vec::new(); slots]);
        Self {
            time: 0,
            entered_at,
            histories,
            earlier: Vec::new(),
            path: Vec::new(),
        }
    }

    /// Goes on to the next block of the walk, where the slots hold what its immediate dominator left in them.
    pub fn enter(&mut self, block: usize, tree: &DominatorTree) {
        self.time += 1;
        self.entered_at[block] = self.time;
        while let Some((_, length)) = self.path.pop_if(|(above, _)| Some(*above) != tree.parents[block]) {
            for (slot, value) in self.earlier.drain(length..).rev() {
                self.histories[slot].push((self.time, value));
            }
        }
        self.path.push((block, self.earlier.len()));
    }

    pub fn get(&self, slot: usize) -> Value {
        self.histories[slot].last().map_or(UNSET, |&(_, value)| value)
    }

    pub fn set(&mut self, slot: usize, value: Value) {
        self.earlier.push((slot, self.get(slot)));
        self.histories[slot].push((self.time, value));
    }

    pub fn entered_at(&self, block: usize) -> usize {
        self.entered_at[block]
    }

    /// What a slot held at the end of a block that the walk has passed.
    pub fn at_end_of(&self, block: usize, slot: usize) -> Value {
        let history = &self.histories[slot];
        let until_then = history.partition_point(|&(time, _)| time <= self.entered_at[block]);
        history[..until_then].last().map_or(UNSET, |&(_, value)| value)
    }
}
