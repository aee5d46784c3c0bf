//! Metadata nodes by their content.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

use super::{Arena, Id, Node, NodeId};
use crate::collections::widened;
use crate::parallel;

/// The nodes that it holds must not change while it lives.
#[derive(Default)]
pub struct NodeTable(HashTable<(NodeId, u32)>);

impl NodeTable {
    pub fn with_capacity(nodes: usize) -> Self {
        Self(HashTable::with_capacity(nodes))
    }

    /// Whether two of `nodes` could be merged.
    pub fn has_equal(nodes: &Arena<NodeId, Node>, threads: usize) -> bool {
        const BATCH: usize = 8192;
        let hashes = parallel::map(threads, (0..nodes.bound()).step_by(BATCH).collect(), |start| {
            let ids = (start..nodes.bound().min(start + BATCH)).map(NodeId::from_index);
            let mergeable = ids.filter(|&id| nodes.get(id).is_some_and(|node| !node.has_identity(id)));
            Vec::from_iter(mergeable.map(|id| (id, hash(&nodes[id]))))
        });
        let mut table = Self::with_capacity(hashes.iter().map(Vec::len).sum());
        hashes
            .into_iter()
            .flatten()
            .any(|(id, hash)| table.find_or_add_hashed(nodes, &nodes[id], id, hash) != id)
    }

    /// One of `nodes` that equals `node` and was added before, or else `id`, which `node` has or is about to get.
    pub fn find_or_add(&mut self, nodes: &Arena<NodeId, Node>, node: &Node, id: NodeId) -> NodeId {
        if node.has_identity(id) {
            id
        } else {
            self.find_or_add_hashed(nodes, node, id, hash(node))
        }
    }

    fn find_or_add_hashed(&mut self, nodes: &Arena<NodeId, Node>, node: &Node, id: NodeId, hash: u32) -> NodeId {
        let is_equal = |&(other, other_hash): &(NodeId, u32)| {
            other_hash == hash && nodes[other].kind == node.kind && nodes[other].fields == node.fields
        };
        match self.0.entry(widened(hash), is_equal, |entry| widened(entry.1)) {
            Entry::Occupied(equal) => equal.get().0,
            Entry::Vacant(free) => free.insert((id, hash)).get().0,
        }
    }
}

/// The hasher's cost is in the number of its steps, so a name and a type take one together.
fn hash(node: &Node) -> u32 {
    let mut hasher = FxHasher::default();
    node.kind.hash(&mut hasher);
    for field in &node.fields {
        let (name, ty) = (
            field.name.map_or(0, Id::index) as u64,
            field.ty.map_or(0, Id::index) as u64,
        );
        (name << 32 | ty, field.value).hash(&mut hasher);
    }
    hasher.finish() as u32
}
