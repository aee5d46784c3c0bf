//! The blocks of one function, their predecessors and their dominators.

use petgraph::graph::{DiGraph, NodeIndex};

use super::dominators::immediate_dominators;
use crate::ir::{Function, Id, InstId, Value};

/// Blocks go by their position in the function, so the entry is 0.
pub struct Blocks {
    /// The label of each block, and then the end of the body.
    starts: Vec<usize>,
    /// By [`crate::ir::LocalId`].
    of_label: Vec<Option<u32>>,
    /// An edge for each time that a terminator names a block.
    edges: DiGraph<(), ()>,
}

impl Blocks {
    pub fn new(function: &Function) -> Self {
        let mut blocks = Self {
            starts: Vec::new(),
            of_label: vec![None; function.locals.len()],
            edges: DiGraph::new(),
        };
        for (id, inst) in function.iter() {
            if inst.opcode.is_label()
                && let Some(label) = inst.result
            {
                blocks.of_label[label.index()] = Some(blocks.starts.len() as u32);
                blocks.starts.push(id.index());
                blocks.edges.add_node(());
            }
        }
        blocks.starts.push(function.insts.len());
        for (block, insts) in function.blocks().enumerate() {
            let Some(terminator) = insts.iter().rfind(|inst| inst.opcode.is_terminator()) else {
                continue;
            };
            for operand in function.operands(terminator) {
                if let Some(target) = blocks.named(operand.value) {
                    blocks.edges.add_edge(NodeIndex::new(block), NodeIndex::new(target), ());
                }
            }
        }
        blocks
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The block whose label `value` is.
    pub fn named(&self, value: Value) -> Option<usize> {
        Some((*self.of_label.get(value.as_local()?.index())?)? as usize)
    }

    /// The block that holds an instruction.
    pub fn containing(&self, inst: InstId) -> usize {
        self.starts.partition_point(|&start| start <= inst.index()) - 1
    }

    pub fn label(&self, block: usize) -> InstId {
        InstId::from_index(self.starts[block])
    }

    /// The instructions after a block's label.
    pub fn insts(&self, block: usize) -> impl DoubleEndedIterator<Item = InstId> + use<> {
        (self.starts[block] + 1..self.starts[block + 1]).map(InstId::from_index)
    }

    /// Each block that goes to `block`, as often as it does.
    pub fn predecessors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.edges
            .neighbors_directed(NodeIndex::new(block), petgraph::Incoming)
            .map(NodeIndex::index)
    }

    /// Each block that `block` goes to, as often as it does.
    pub fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.edges.neighbors(NodeIndex::new(block)).map(NodeIndex::index)
    }

    pub fn terminator(&self, function: &Function, block: usize) -> Option<InstId> {
        self.insts(block).rfind(|&id| function[id].opcode.is_terminator())
    }

    pub fn dominator_tree(&self) -> DominatorTree {
        let (mut parents, mut children) = (vec![None; self.count()], vec![Vec::new(); self.count()]);
        for (block, dominator) in immediate_dominators(&self.edges, &[NodeIndex::new(0)]) {
            parents[block.index()] = dominator.map(NodeIndex::index);
        }
        for (block, parent) in parents.iter().enumerate().rev() {
            if let &Some(parent) = parent {
                children[parent].push(block);
            }
        }
        let (mut order, mut work) = (Vec::new(), vec![0]);
        while let Some(block) = work.pop() {
            order.push(block);
            work.extend(&children[block]);
        }
        DominatorTree { order, parents }
    }

    pub fn dominators(&self) -> Dominators {
        if self.count() == 1 {
            return Dominators {
                spans: vec![Some(Subtree { first: 0, size: 1 })],
            };
        }
        let tree = immediate_dominators(&self.edges, &[NodeIndex::new(0)]);
        let mut sizes = vec![1; self.count()];
        for (block, dominator) in tree.iter().rev() {
            if let Some(dominator) = dominator {
                sizes[dominator.index()] += sizes[block.index()];
            }
        }
        // Each block takes the next free stretch of its dominator's numbers.
        let (mut spans, mut next_free) = (vec![None; self.count()], vec![0; self.count()]);
        for (block, dominator) in tree {
            let size = sizes[block.index()];
            let mut first = 0;
            if let Some(dominator) = dominator {
                first = next_free[dominator.index()];
                next_free[dominator.index()] += size;
            }
            next_free[block.index()] = first + 1;
            spans[block.index()] = Some(Subtree { first, size });
        }
        Dominators { spans }
    }
}

pub struct DominatorTree {
    /// The blocks that the entry reaches. Each is directly followed by all that it dominates.
    pub order: Vec<usize>,
    /// The immediate dominator of each block.
    pub parents: Vec<Option<usize>>,
}

impl DominatorTree {
    pub fn is_reachable(&self, block: usize) -> bool {
        block == 0 || self.parents[block].is_some()
    }

    /// The blocks in `order`, and then those that the entry does not reach.
    pub fn all_blocks(&self) -> impl Iterator<Item = usize> {
        self.order
            .iter()
            .copied()
            .chain((0..self.parents.len()).filter(|&block| !self.is_reachable(block)))
    }
}

/// The numbers that a walk of the dominator tree gives to a block and to all below it.
#[derive(Clone, Copy)]
struct Subtree {
    first: u32,
    size: u32,
}

pub struct Dominators {
    /// `None` for a block that the entry does not reach.
    spans: Vec<Option<Subtree>>,
}

impl Dominators {
    pub fn is_reachable(&self, block: usize) -> bool {
        self.spans[block].is_some()
    }

    /// Whether every path from the entry to `block` passes through `dominator`. That holds too if there is none.
    pub fn dominates(&self, dominator: usize, block: usize) -> bool {
        match (self.spans[dominator], self.spans[block]) {
            (_, None) => true,
            (None, _) => false,
            (Some(outer), Some(inner)) => (outer.first..outer.first + outer.size).contains(&inner.first),
        }
    }
}
