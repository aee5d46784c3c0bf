//! Reads bitcode: an index of where everything is, and from that whatever is asked for.

mod attached;
mod attributes;
mod calls;
mod constants;
mod debug;
mod file;
mod function;
mod index;
mod instructions;
mod merge;
mod metadata;
mod part;
mod reader;
mod select;
mod symbol_records;
mod symbols;
mod types;
mod whole;

pub use file::{Bitcode, is_bitcode};
pub use index::Index;
pub use select::Selector;

/// The deepest nesting and the most parts that a type or a constant has when it is spelled out. Bitcode shares its
/// parts, so a few records could stand for a text that never ends.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    parts: u32,
}

impl Extent {
    /// The extent of something that holds these.
    fn around(parts: impl IntoIterator<Item = Self>, most_parts: u32) -> super::fault::Fallible<Self> {
        let mut whole = Self::default();
        for part in parts {
            whole.depth = whole.depth.max(part.depth + 1);
            whole.parts = whole.parts.saturating_add(part.parts).saturating_add(1);
        }
        if whole.depth > crate::ir::MAX_NESTING {
            return Err(super::fault::past_limit(format!(
                "nesting is deeper than {}",
                crate::ir::MAX_NESTING
            )));
        } else if whole.parts > most_parts {
            return Err(super::fault::past_limit(format!(
                "a type or a constant has more than {most_parts} parts"
            )));
        }
        Ok(whole)
    }
}
