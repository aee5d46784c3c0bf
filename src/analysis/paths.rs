//! Shortest paths through the use graph.

use std::collections::VecDeque;

use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{Use, UseGraph};
use crate::collections::HashMap;
use crate::ir::SymbolId;

/// A symbol, and the use by which the one before it on a path reaches it. The first has none.
pub type Step = (SymbolId, Option<Use>);

/// For each node that a search has reached, the edge that it came by.
pub struct Paths {
    direction: Direction,
    came_by: HashMap<NodeIndex, Option<(NodeIndex, Use)>>,
}

impl Paths {
    /// A search that goes from users to what they use, or with [`Direction::Incoming`] the other way.
    pub fn new(direction: Direction) -> Self {
        Self {
            direction,
            came_by: HashMap::default(),
        }
    }

    /// Searches from `starts`, breadth first, through what no earlier search has reached.
    pub fn extend(&mut self, uses: &UseGraph, starts: impl IntoIterator<Item = SymbolId>) {
        let mut queue: VecDeque<NodeIndex> = starts.into_iter().map(UseGraph::node).collect();
        queue.retain(|node| !self.came_by.contains_key(node));
        self.came_by.extend(queue.iter().map(|&start| (start, None)));
        let mut edges = Vec::new();
        while let Some(node) = queue.pop_front() {
            edges.extend(uses.graph.edges_directed(node, self.direction));
            while let Some(edge) = edges.pop() {
                let next = if self.direction == Direction::Outgoing {
                    edge.target()
                } else {
                    edge.source()
                };
                self.came_by.entry(next).or_insert_with(|| {
                    // The step into a comdat or a set is only half a step.
                    match uses.symbol(next) {
                        Some(_) => queue.push_back(next),
                        None => queue.push_front(next),
                    }
                    Some((node, *edge.weight()))
                });
            }
        }
    }

    /// The symbols that the search has reached, in no order.
    pub fn reached(&self, uses: &UseGraph) -> impl Iterator<Item = SymbolId> {
        self.came_by.keys().filter_map(|&node| uses.symbol(node))
    }

    /// The path between `end` and a start of the search, from the user to what is used.
    pub fn path(&self, uses: &UseGraph, end: SymbolId) -> Option<Vec<Step>> {
        let (mut nodes, mut edges) = (vec![UseGraph::node(end)], Vec::new());
        while let Some((from, by)) = *self.came_by.get(nodes.last()?)? {
            nodes.push(from);
            edges.push(Some(by));
        }
        if self.direction == Direction::Outgoing {
            nodes.reverse();
            edges.reverse();
        }
        let (mut steps, mut into_set) = (Vec::new(), None);
        for (node, by) in nodes.into_iter().zip([None].into_iter().chain(edges)) {
            match uses.symbol(node) {
                // The edge into a set has the user's line.
                Some(id) => steps.push((id, into_set.take().or(by))),
                None if uses.is_set(node) => into_set = by,
                None => {}
            }
        }
        Some(steps)
    }
}
