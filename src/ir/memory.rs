//! The `memory(...)` attribute.

use super::{Attr, Pools};

/// What a function may do to each kind of memory: bit 0 allows reads, and bit 1 writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory(pub [u8; Self::LOCATIONS.len()]);

const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];

impl Memory {
    /// Each kind of memory, and the first release that tells it from all other memory, which has no name.
    pub const LOCATIONS: [(&str, u8); 6] =
        [("argmem", 16), ("inaccessiblemem", 16), ("errnomem", 21), ("", 16), ("target_mem0", 22), ("target_mem1", 22)];
    pub const ARGUMENTS: usize = 0;
    pub const INACCESSIBLE: usize = 1;
    pub const OTHER: usize = 3;

    /// `None` if it is another attribute, or names a kind of memory that we do not know.
    pub fn of(pools: &Pools, attr: Attr) -> Option<Self> {
        if !pools.attr_is(attr, &["memory"]) {
            return None;
        }
        let (mut memory, mut location) = (Self([0; 6]), None);
        for word in pools.attr_words(attr).filter(|word| !matches!(*word, b"," | b":")) {
            match (ACCESSES.iter().position(|access| access.as_bytes() == word), location.take()) {
                (Some(access), Some(location)) => memory.0[location] = access as u8,
                (Some(access), None) => memory.0 = [access as u8; 6],
                (None, _) => {
                    let name = word.strip_suffix(b":").unwrap_or(word);
                    location = Some(Self::LOCATIONS.iter().position(|(known, _)| known.as_bytes() == name)?);
                }
            }
        }
        Some(memory)
    }

    /// The attribute, with the kinds of memory that `release` knows.
    pub fn attr(self, pools: &mut Pools, release: u8) -> Attr {
        let other = self.0[Self::OTHER];
        let mut parts = Vec::new();
        for (&(name, since), access) in Self::LOCATIONS.iter().zip(self.0) {
            if since <= release && access != other {
                parts.push(format!("{name}: {}", ACCESSES[usize::from(access)]));
            }
        }
        if other != 0 || parts.is_empty() {
            parts.insert(0, ACCESSES[usize::from(other)].to_owned());
        }
        pools.applied("memory", &parts.join(", "))
    }
}
