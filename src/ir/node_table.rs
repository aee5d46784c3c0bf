//! Metadata nodes by their content.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

use super::{Arena, Field, Id, Node, NodeId, NodeKind};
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
            Vec::from_iter(mergeable.map(|id| (id, hash(nodes[id].kind, &nodes[id].fields))))
        });
        // Equal nodes have equal hashes, so each thread can look at its own share of the hashes.
        let shares = parallel::thread_count(threads, hashes.len());
        // The table uses the lowest and the highest bits.
        let share_of = |hash: u32| (usize::from((hash >> 17) as u8) * shares) >> 8;
        let found = parallel::map(threads, (0..shares).collect(), |share| {
            let own = || hashes.iter().flatten().filter(|(_, hash)| share_of(*hash) == share);
            let mut table = Self::with_capacity(own().count());
            own().any(|&(id, hash)| {
                let equals =
                    |other: NodeId| nodes[other].kind == nodes[id].kind && nodes[other].fields == nodes[id].fields;
                table.find_or_add_hashed(id, hash, equals) != id
            })
        });
        found.contains(&true)
    }

    /// One of `nodes` that equals `node` and was added before, or else `id`, which `node` has or is about to get.
    pub fn find_or_add(&mut self, nodes: &Arena<NodeId, Node>, node: &Node, id: NodeId) -> NodeId {
        if node.has_identity(id) {
            id
        } else {
            self.find_or_add_content(nodes, node.kind, &node.fields, id)
        }
    }

    /// Like [`Self::find_or_add`], for the parts of a node that has no identity.
    pub fn find_or_add_content(
        &mut self,
        nodes: &Arena<NodeId, Node>,
        kind: Option<NodeKind>,
        fields: &[Field],
        id: NodeId,
    ) -> NodeId {
        self.find_or_add_hashed(id, hash(kind, fields), |other| {
            nodes[other].kind == kind && *nodes[other].fields == *fields
        })
    }

    fn find_or_add_hashed(&mut self, id: NodeId, hash: u32, equals: impl Fn(NodeId) -> bool) -> NodeId {
        let is_equal = |&(other, other_hash): &(NodeId, u32)| other_hash == hash && equals(other);
        match self.0.entry(widened(hash), is_equal, |entry| widened(entry.1)) {
            Entry::Occupied(equal) => equal.get().0,
            Entry::Vacant(free) => free.insert((id, hash)).get().0,
        }
    }
}

/// The hasher's cost is in the number of its steps, so a name and a type take one together.
fn hash(kind: Option<NodeKind>, fields: &[Field]) -> u32 {
    let mut hasher = FxHasher::default();
    kind.hash(&mut hasher);
    for field in fields {
        let (name, ty) = (
            field.name.map_or(0, Id::index) as u64,
            field.ty.map_or(0, Id::index) as u64,
        );
        (name << 32 | ty, field.value).hash(&mut hasher);
    }
    hasher.finish() as u32
}
