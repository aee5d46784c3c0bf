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

/// A hash that was kept in 32 bits, for a table, which takes its bucket from the low bits and its tag from the high ones.
pub fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// A stable sort. All its callers share one copy of the sorting code, where each `sort_by_key` adds kilobytes of its own.
pub fn sort_by_number<T>(items: &mut [T], number: impl FnMut(&T) -> usize) {
    items.sort_by_cached_key(number);
}
