//! What tells the public ids of one module from those of another, and from its own outdated ones.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use super::SymbolId;
use crate::collections::HashMap;

/// A random number. A counter would be state that all modules share.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tag(u64);

impl Default for Tag {
    fn default() -> Self {
        Self(RandomState::new().hash_one(()))
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

#[derive(Default)]
pub struct Identity {
    /// That of symbols' ids, which the clones of a module share.
    pub of_symbols: Tag,
    /// That of all other ids.
    pub of_values: Tag,
    /// How often the public editor has closed on each function, which moves its instructions.
    pub edits: HashMap<SymbolId, u32>,
}

impl Identity {
    /// Outdates all ids but those of symbols. A pass may remove or renumber anything else.
    pub fn outdate_values(&mut self) {
        *self = self.clone();
    }

    pub fn edits_of(&self, function: SymbolId) -> u32 {
        self.edits.get(&function).copied().unwrap_or(0)
    }
}

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self {
            of_symbols: self.of_symbols,
            ..Self::default()
        }
    }
}
