//! Shortest paths through the use graph.

use std::collections::VecDeque;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{Use, UseGraph};
use crate::hash::HashMap;
use crate::ir::SymbolId;

/// A symbol, and the use by which the one before it on a path reaches it. The first has none.
pub type Step = (SymbolId, Option<Use>);

/// For each node that a search has reached, the edge that it came by.
pub struct Paths<'a> {
    uses: &'a UseGraph,
    came_by: HashMap<NodeIndex, Option<(NodeIndex, Use)>>,
}

impl<'a> Paths<'a> {
    pub fn new(uses: &'a UseGraph) -> Self {
        Self { uses, came_by: HashMap::default() }
    }

    /// Searches from `starts`, breadth first, through what no earlier search has reached.
    pub fn extend(&mut self, starts: impl IntoIterator<Item = SymbolId>) {
        let mut queue: VecDeque<NodeIndex> = starts.into_iter().map(UseGraph::node).collect();
        queue.retain(|node| !self.came_by.contains_key(node));
        self.came_by.extend(queue.iter().map(|&start| (start, None)));
        while let Some(node) = queue.pop_front() {
            let edges: Vec<_> = self.uses.graph.edges(node).collect();
            for edge in edges.into_iter().rev() {
                self.came_by.entry(edge.target()).or_insert_with(|| {
                    // The step into a comdat is only half a step.
                    match self.uses.symbol(edge.target()) {
                        Some(_) => queue.push_back(edge.target()),
                        None => queue.push_front(edge.target()),
                    }
                    Some((node, *edge.weight()))
                });
            }
        }
    }

    pub fn to(&self, target: SymbolId) -> Option<Vec<Step>> {
        let (mut steps, mut next) = (Vec::new(), Some(UseGraph::node(target)));
        while let Some(node) = next {
            let edge = *self.came_by.get(&node)?;
            steps.extend(self.uses.symbol(node).map(|id| (id, edge.map(|(_, by)| by))));
            next = edge.map(|(from, _)| from);
        }
        steps.reverse();
        Some(steps)
    }
}
