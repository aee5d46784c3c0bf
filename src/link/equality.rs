//! Compares metadata by its content, since equal nodes of different parts are not merged.

use std::collections::VecDeque;

use crate::collections::{HashMap, HashSet, hash_of};
use crate::ir::{Constant, Field, Module, NodeKind, Value};

#[derive(Default)]
pub struct MetadataSet(HashMap<u64, Vec<Field>>);

impl MetadataSet {
    /// Whether `field` equals none that came before.
    pub fn insert(&mut self, module: &Module, field: Field) -> bool {
        let alike = self.0.entry(fingerprint(module, field)).or_default();
        let is_new = alike.iter().all(|&known| !are_equal(module, known, field));
        alike.extend(is_new.then_some(field));
        is_new
    }
}

/// A hash that equal values share. Nodes may form cycles and share parts, so it covers only the outermost few.
fn fingerprint(module: &Module, outermost: Field) -> u64 {
    const MOST_NODES: usize = 64;
    let (mut hash, mut waiting, mut opened) = (0, VecDeque::from([outermost]), 0);
    while let Some(field) = waiting.pop_front() {
        match merging_kind(module, field.value) {
            None => hash = hash_of((hash, field)),
            Some(kind) if opened < MOST_NODES => {
                opened += 1;
                hash = hash_of((hash, kind, module.fields(field.value).len()));
                waiting.extend(module.fields(field.value));
            }
            Some(_) => {}
        }
    }
    hash
}

/// The kind of a node that LLVM merges with its equals; `Some(None)` for a tuple.
fn merging_kind(module: &Module, value: Value) -> Option<Option<NodeKind>> {
    match (value, module.pools.as_constant(value)) {
        (Value::Node(id), _) => (!module.nodes[id].has_identity(id)).then_some(module.nodes[id].kind),
        (_, Some(Constant::Node { kind, .. })) => Some(kind),
        _ => None,
    }
}

/// Whether LLVM would take two pieces of metadata for the same.
pub fn are_equal(module: &Module, left: Field, right: Field) -> bool {
    let (mut work, mut seen) = (vec![(left, right)], HashSet::default());
    while let Some((left, right)) = work.pop() {
        if left == right || !seen.insert((left, right)) {
            continue;
        }
        let (a, b) = (left.value, right.value);
        let kind = merging_kind(module, a);
        let fits =
            kind.is_some() && kind == merging_kind(module, b) && module.fields(a).len() == module.fields(b).len();
        if !fits || (left.name, left.ty) != (right.name, right.ty) {
            return false;
        }
        work.extend(module.fields(a).iter().copied().zip(module.fields(b).iter().copied()));
    }
    true
}
