//! Finds dominance frontiers on demand. Written out, those of nested loops or of a state machine take quadratic space.
//!
//! An edge puts its target into the frontier of its source, and of each dominator of its source that is at least as deep
//! in the dominator tree as the target. So a block's frontier is found among the edges that start below it, which lie
//! side by side here, by asking a tree of minima for those that reach up to the block's depth.

use std::ops::Range;

use crate::analysis::{Blocks, DominatorTree};

/// The depth of an edge that is in no frontier.
const TAKEN: usize = usize::MAX;

struct Edge {
    target: usize,
    /// The depth of the highest block whose frontier gets the target from this edge.
    depth: usize,
}

pub struct Frontiers {
    /// By their sources, in the order of the dominator tree.
    edges: Vec<Edge>,
    /// For each block, its depth in the dominator tree.
    depths: Vec<usize>,
    /// For each block, the edges that start in what it dominates.
    edges_below: Vec<Range<usize>>,
    /// A binary tree whose node `n` has the lesser of the nodes `2n` and `2n + 1`. Its second half has the edges' depths.
    minima: Vec<usize>,
    taken: Vec<usize>,
}

impl Frontiers {
    pub fn new(blocks: &Blocks, tree: &DominatorTree) -> Self {
        let mut depths = vec![0; blocks.count()];
        for &block in &tree.order {
            depths[block] = tree.parents[block].map_or(0, |parent| depths[parent] + 1);
        }
        let (mut edges, mut edges_below) = (Vec::new(), vec![0..0; blocks.count()]);
        let mut latest_edge_to: Vec<Option<usize>> = vec![None; blocks.count()];
        // The present block and its dominators, by depth.
        let mut path: Vec<usize> = Vec::new();
        for &block in &tree.order {
            for done in path.drain(depths[block]..) {
                edges_below[done].end = edges.len();
            }
            path.push(block);
            edges_below[block].start = edges.len();
            for target in blocks.successors(block) {
                // The blocks above an earlier edge to the same target get it from there, and so only once.
                let served = latest_edge_to[target].map_or(0, |earlier| {
                    path.partition_point(|&above| edges_below[above].start <= earlier)
                });
                let depth = depths[target].max(served);
                if depth <= depths[block] {
                    latest_edge_to[target] = Some(edges.len());
                    edges.push(Edge { target, depth });
                }
            }
        }
        for done in path {
            edges_below[done].end = edges.len();
        }

        let mut minima = vec![TAKEN; edges.len()];
        minima.extend(edges.iter().map(|edge| edge.depth));
        for node in (1..edges.len()).rev() {
            minima[node] = minima[2 * node].min(minima[2 * node + 1]);
        }
        Self {
            edges,
            depths,
            edges_below,
            minima,
            taken: Vec::new(),
        }
    }

    /// A block in the frontier of `block`. The edge that leads to it counts for no frontier until [`Self::restore`].
    pub fn take(&mut self, block: usize) -> Option<usize> {
        let edge = self.find(self.edges_below[block].clone(), self.depths[block])?;
        self.set_depth(edge, TAKEN);
        self.taken.push(edge);
        Some(self.edges[edge].target)
    }

    pub fn restore(&mut self) {
        while let Some(edge) = self.taken.pop() {
            self.set_depth(edge, self.edges[edge].depth);
        }
    }

    /// One of the edges in `range` whose depth is at most `depth`.
    fn find(&self, range: Range<usize>, depth: usize) -> Option<usize> {
        let leaves = self.edges.len();
        let (mut start, mut end) = (leaves + range.start, leaves + range.end);
        let mut node = loop {
            if start >= end {
                return None;
            } else if start % 2 == 1 && self.minima[start] <= depth {
                break start;
            } else if end % 2 == 1 && self.minima[end - 1] <= depth {
                break end - 1;
            }
            (start, end) = (start.div_ceil(2), end / 2);
        };
        while node < leaves {
            node = if self.minima[2 * node] <= depth {
                2 * node
            } else {
                2 * node + 1
            };
        }
        Some(node - leaves)
    }

    fn set_depth(&mut self, edge: usize, depth: usize) {
        let mut node = self.edges.len() + edge;
        self.minima[node] = depth;
        while node > 1 {
            node /= 2;
            self.minima[node] = self.minima[2 * node].min(self.minima[2 * node + 1]);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;

    use super::*;

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 300,
            ..Default::default()
        })]

        #[test]
        fn they_are_those_of_the_definition(successors in vec(vec(1..12usize, 0..4), 12)) {
            let mut text = "define void @f(ptr %to) {\n".to_owned();
            for (block, targets) in successors.iter().enumerate() {
                let labels: Vec<String> = targets.iter().map(|target| format!("label %b{target}")).collect();
                text += &format!("b{block}: indirectbr ptr %to, [{}]\n", labels.join(", "));
            }
            let module = crate::Module::parse(text + "}").unwrap().0;
            let blocks = Blocks::new(module.symbols[module.find_symbol("f").unwrap()].body().unwrap());
            let (tree, dominators) = (blocks.dominator_tree(), blocks.dominators());
            let mut frontiers = Frontiers::new(&blocks, &tree);
            for &block in &tree.order {
                let dominates = |other: usize| tree.is_reachable(other) && dominators.dominates(block, other);
                let is_in_frontier =
                    |&join: &usize| blocks.predecessors(join).any(dominates) && (join == block || !dominates(join));
                let mut found: Vec<usize> = std::iter::from_fn(|| frontiers.take(block)).collect();
                frontiers.restore();
                found.sort_unstable();
                assert_eq!(found, Vec::from_iter((0..blocks.count()).filter(is_in_frontier)));
            }
        }
    }
}
