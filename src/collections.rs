//! The crate's hash tables, with a hasher that is fast for ids and names.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

pub type HashMap<K, V> = std::collections::HashMap<K, V, FxBuildHasher>;
pub type HashSet<T> = std::collections::HashSet<T, FxBuildHasher>;
pub type IndexMap<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
pub type IndexSet<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// A map with room for `count` entries.
pub fn map_for<K, V>(count: usize) -> HashMap<K, V> {
    HashMap::with_capacity_and_hasher(count, FxBuildHasher)
}

pub fn hash_of(key: impl Hash) -> u64 {
    FxBuildHasher.hash_one(key)
}
