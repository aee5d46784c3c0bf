//! Metadata nodes by their content.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::{Arena, Node, NodeId};
use crate::collections::{hash_of, widened};

/// The nodes that it holds must not change while it lives.
#[derive(Default)]
pub struct NodeTable(HashTable<(NodeId, u32)>);

impl NodeTable {
    pub fn with_capacity(nodes: usize) -> Self {
        Self(HashTable::with_capacity(nodes))
    }

    /// One of `nodes` that equals `node` and was added before, or else `id`, which `node` has or is about to get.
    pub fn find_or_add(&mut self, nodes: &Arena<NodeId, Node>, node: &Node, id: NodeId) -> NodeId {
        if node.has_identity(id) {
            return id;
        }
        let hash = hash_of((&node.kind, &node.fields)) as u32;
        let is_equal = |&(other, other_hash): &(NodeId, u32)| {
            other_hash == hash && nodes[other].kind == node.kind && nodes[other].fields == node.fields
        };
        match self.0.entry(widened(hash), is_equal, |entry| widened(entry.1)) {
            Entry::Occupied(equal) => equal.get().0,
            Entry::Vacant(free) => free.insert((id, hash)).get().0,
        }
    }
}
