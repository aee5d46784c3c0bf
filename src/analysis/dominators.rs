//! Immediate dominators, by the method of Lengauer and Tarjan. Petgraph's takes quadratic time on a call chain whose
//! links share a helper.

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

/// Each node that `roots` reach, with the nearest node that all paths to it pass through, if there is one. A node
/// comes after its dominator.
pub fn immediate_dominators<E>(graph: &DiGraph<(), E>, roots: &[NodeIndex]) -> Vec<(NodeIndex, Option<NodeIndex>)> {
    let Search {
        nodes,
        numbers,
        parents,
    } = Search::new(graph, roots);
    let count = nodes.len();
    let mut forest = Forest::new(count);
    let mut is_root = vec![false; graph.node_count()];
    roots.iter().for_each(|root| is_root[root.index()] = true);
    // The nodes whose semidominator is a given one, as linked lists.
    let (mut first_waiting, mut next_waiting) = (vec![None; count], vec![None; count]);
    let mut dominators = vec![OUTSIDE; count];
    for node in (1..count).rev() {
        let users = graph
            .neighbors_directed(nodes[node], Direction::Incoming)
            .filter_map(|user| numbers[user.index()]);
        for user in users.chain(is_root[nodes[node].index()].then_some(OUTSIDE)) {
            let lowest = forest.lowest_above(user);
            forest.semidominators[node] = forest.semidominators[node].min(forest.semidominators[lowest]);
        }
        next_waiting[node] = first_waiting[forest.semidominators[node]].replace(node);
        let parent = parents[node];
        forest.ancestors[node] = Some(parent);
        for waiting in std::iter::successors(first_waiting[parent].take(), |&waiting| next_waiting[waiting]) {
            let lowest = forest.lowest_above(waiting);
            let is_bypassed = forest.semidominators[lowest] < forest.semidominators[waiting];
            dominators[waiting] = if is_bypassed { lowest } else { parent };
        }
    }
    for node in 1..count {
        if dominators[node] != forest.semidominators[node] {
            dominators[node] = dominators[dominators[node]];
        }
    }
    (1..count)
        .map(|node| {
            (
                nodes[node],
                (dominators[node] != OUTSIDE).then(|| nodes[dominators[node]]),
            )
        })
        .collect()
}

/// The number of an imagined node that uses every root.
const OUTSIDE: usize = 0;

/// A depth-first search, which numbers the nodes as it meets them.
struct Search {
    nodes: Vec<NodeIndex>,
    /// By the index of the node.
    numbers: Vec<Option<usize>>,
    parents: Vec<usize>,
}

impl Search {
    fn new<E>(graph: &DiGraph<(), E>, roots: &[NodeIndex]) -> Self {
        let mut search = Self {
            nodes: vec![NodeIndex::end()],
            numbers: vec![None; graph.node_count()],
            parents: vec![OUTSIDE],
        };
        let mut work: Vec<(NodeIndex, usize)> = roots.iter().map(|&root| (root, OUTSIDE)).collect();
        while let Some((node, parent)) = work.pop() {
            if search.numbers[node.index()].is_none() {
                let number = search.nodes.len();
                search.numbers[node.index()] = Some(number);
                search.nodes.push(node);
                search.parents.push(parent);
                work.extend(graph.neighbors(node).map(|used| (used, number)));
            }
        }
        search
    }
}

/// The part of the search tree that has been looked at, with its paths shortened as they are walked.
struct Forest {
    semidominators: Vec<usize>,
    ancestors: Vec<Option<usize>>,
    /// The node with the least semidominator on the way to the ancestor.
    lowest: Vec<usize>,
}

impl Forest {
    fn new(count: usize) -> Self {
        Self {
            semidominators: (0..count).collect(),
            ancestors: vec![None; count],
            lowest: (0..count).collect(),
        }
    }

    /// The node with the least semidominator from `node` up to, but not including, the top of its tree.
    fn lowest_above(&mut self, node: usize) -> usize {
        let (mut path, mut below) = (Vec::new(), node);
        while let Some(above) = self.ancestors[below].filter(|&above| self.ancestors[above].is_some()) {
            path.push((below, above));
            below = above;
        }
        for (below, above) in path.into_iter().rev() {
            if self.semidominators[self.lowest[above]] < self.semidominators[self.lowest[below]] {
                self.lowest[below] = self.lowest[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.lowest[node]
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
            cases: 1000,
            ..Default::default()
        })]

        #[test]
        fn they_are_those_of_petgraph(edges in vec((0..16u32, 0..16u32), 0..40), roots in vec(0..16u32, 1..3)) {
            let mut graph = DiGraph::<(), ()>::from_edges(edges.iter().chain(&[(15, 15)]));
            let roots: Vec<NodeIndex> = roots.into_iter().map(NodeIndex::from).collect();
            let mut found = immediate_dominators(&graph, &roots);
            found.sort();

            let outside = graph.add_node(());
            graph.extend_with_edges(roots.iter().map(|&root| (outside, root)));
            let expected = petgraph::algo::dominators::simple_fast(&graph, outside);
            let with_dominator = |node| Some((node, Some(expected.immediate_dominator(node)?).filter(|&it| it != outside)));
            assert_eq!(found, Vec::from_iter(graph.node_indices().filter_map(with_dominator)));
        }
    }
}
