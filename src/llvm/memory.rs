//! The words of the attribute `memory(...)`.

use super::release::since;
use super::{NO_CODE, Releases, Row, table};

table! {
    /// What a function may do to some memory. In the code, bit 0 allows reads, and bit 1 writes.
    pub enum ModRef: Row {
        None = "none" { code: 0 },
        Read = "read" { code: 1 },
        Write = "write" { code: 2 },
        ReadWrite = "readwrite" { code: 3 },
    }
}

pub struct LocationRow {
    /// Unused: bitcode has two bits for each row that the release has, in the order of the rows.
    pub code: u32,
    /// The releases that tell it from other memory.
    pub releases: Releases,
    /// What it was a part of in the releases before those.
    pub part_of: Option<MemoryLocation>,
}

impl LocationRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        releases: since(16),
        part_of: None,
    };
}

table! {
    /// A kind of memory.
    pub enum MemoryLocation: LocationRow {
        ArgMem = "argmem" {},
        InaccessibleMem = "inaccessiblemem" {},
        ErrnoMem = "errnomem" { releases: since(21), part_of: Some(Self::Other) },
        /// All that has no name:
        Other = "" {},
        TargetMem0 = "target_mem0" { releases: since(22), part_of: Some(Self::InaccessibleMem) },
        TargetMem1 = "target_mem1" { releases: since(22), part_of: Some(Self::InaccessibleMem) },
    }
}

/// From LLVM 23, this word stands for both kinds of a target's own memory.
pub const ALL_TARGET_MEMORY: &str = "target_mem";
