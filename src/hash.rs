//! The crate's hash tables, whose hasher puts keys that count up side by side.
//!
//! Ids count up, and so do generated names: `.str.41`, `.str.42`. They are mostly met in that order, too. An ordinary
//! hash scatters them, so once a table outgrows the processor's caches every key waits for memory, and time grows faster
//! than the input. Here a run of up to 256 keys lies in one stretch of memory. Other keys are scattered as usual.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxHasher;

pub type HashMap<K, V> = std::collections::HashMap<K, V, Neighbourly>;
pub type HashSet<T> = std::collections::HashSet<T, Neighbourly>;
pub type IndexMap<K, V> = indexmap::IndexMap<K, V, Neighbourly>;
pub type IndexSet<T> = indexmap::IndexSet<T, Neighbourly>;

/// A map with room for `count` entries.
pub fn map_for<K, V>(count: usize) -> HashMap<K, V> {
    HashMap::with_capacity_and_hasher(count, Neighbourly::default())
}

pub fn hash_of(key: impl Hash) -> u64 {
    Neighbourly::default().hash_one(key)
}

/// Hashes all of a key but eight bits, and adds those afterwards. They are the low byte of its last `u32`, or the
/// values of what may be its string's last two digits.
#[derive(Clone, Default)]
pub struct Neighbourly {
    run: FxHasher,
    place_in_run: u8,
}

impl BuildHasher for Neighbourly {
    type Hasher = Self;

    fn build_hasher(&self) -> Self {
        Self::default()
    }
}

impl Hasher for Neighbourly {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let [others @ .., tens, ones] = bytes else { return self.run.write(bytes) };
        self.run.write(others);
        self.write_u32(u32::from_le_bytes([tens << 4 | ones & 0x0F, tens & 0xF0 | ones >> 4, 0, 0]));
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        let earlier_place = std::mem::replace(&mut self.place_in_run, number as u8);
        self.run.write_u32(number & !0xFF | u32::from(earlier_place));
    }

    #[inline]
    fn write_u8(&mut self, number: u8) {
        self.run.write_u8(number);
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        self.run.write_u64(number);
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.run.write_usize(number);
    }

    #[inline]
    fn finish(&self) -> u64 {
        // A table takes the bucket from the low bits, and tells neighbours apart by the top seven of 32 or of 64.
        const BUCKET_AND_TAGS: u64 = 1 | 1 << 25 | 1 << 57;
        self.run.finish().wrapping_add(BUCKET_AND_TAGS.wrapping_mul(self.place_in_run.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bucket(key: impl Hash) -> u16 {
        hash_of(key) as u16
    }

    #[test]
    fn keys_that_count_up_are_neighbours() {
        assert_eq!(bucket(4_001u32), bucket(4_000u32).wrapping_add(1));
        assert_eq!(bucket(&b".str.159"[..]), bucket(&b".str.140"[..]).wrapping_add(0x19));
    }

    #[test]
    fn no_part_of_a_key_is_lost() {
        let triples = (0..40u32).flat_map(|a| (0..40u32).flat_map(move |b| (0..40u32).map(move |c| (a, b, c))));
        let hashes: std::collections::BTreeSet<u64> = triples.map(hash_of).collect();
        assert_eq!(hashes.len(), 40 * 40 * 40);
        let strings: std::collections::BTreeSet<u64> =
            (0..=u16::MAX).map(|pair| hash_of(&pair.to_le_bytes()[..])).collect();
        assert_eq!(strings.len(), 1 << 16);
    }
}
