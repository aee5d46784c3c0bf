//! Paths through one function, from instruction to instruction.

use crate::ir::{Definitions, Function, Id};

pub struct Flow<'a> {
    function: &'a Function,
    definitions: Definitions,
}

impl<'a> Flow<'a> {
    pub fn new(function: &'a Function) -> Self {
        Self {
            function,
            definitions: function.definitions(),
        }
    }

    /// The positions that may run right after `position`.
    pub fn successors(&self, position: usize) -> impl Iterator<Item = usize> {
        let insts = &self.function.insts;
        let ends_block = insts[position].opcode.is_terminator();
        let operands = if ends_block {
            self.function.operands(&insts[position])
        } else {
            &[]
        };
        let targets = operands
            .iter()
            .filter_map(|operand| self.definitions.of(operand.value))
            .map(Id::index);
        let next = (!ends_block && position + 1 < insts.len()).then_some(position + 1);
        targets.filter(|&target| insts[target].opcode.is_label()).chain(next)
    }

    /// Whether an instruction may jump back, as one in every loop does.
    pub fn jumps_back(&self, position: usize) -> bool {
        self.successors(position).any(|target| target <= position)
    }

    /// Which positions paths from `starts` reach. A path ends at, and includes, a position that `stops` it.
    pub fn reach(&self, starts: impl IntoIterator<Item = usize>, stops: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.function.insts.len()];
        let mut work: Vec<usize> = starts.into_iter().collect();
        while let Some(position) = work.pop() {
            if !std::mem::replace(&mut reached[position], true) && !stops(position) {
                work.extend(self.successors(position));
            }
        }
        reached
    }

    /// Which positions may run at some time after one of `positions`.
    pub fn after(&self, positions: impl IntoIterator<Item = usize>) -> Vec<bool> {
        self.reach(
            positions.into_iter().flat_map(|position| self.successors(position)),
            |_| false,
        )
    }
}
