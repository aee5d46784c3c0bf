//! What a row says of one field of a debug node. The rows themselves are in `debug_nodes.rs`.

use super::dwarf::{self, Enumeration};
use super::{OLDEST_RELEASE, RecordVersion, Releases};

/// How a record of bitcode holds a field.
#[derive(Clone, Copy)]
pub enum Storage {
    /// The id of any metadata plus one, or zero.
    Node,
    /// The id itself.
    RequiredNode,
    /// The id of a string plus one, or zero.
    Text,
    Unsigned,
    /// A number that is left out only if it is zero and so are the two lowest bits of the operand before it, which
    /// hold the virtuality.
    VirtualIndex,
    Signed,
    Bool,
    /// One of the flags in the first operand.
    Bit(u32),
    /// Some bits of an operand. One alone is a truth value.
    Bits {
        shift: u32,
        width: u32,
    },
    /// A number plus one, or zero.
    Optional,
    /// A number or, if this bit of the first operand is set, metadata.
    Size(u32),
    /// Metadata, where a constant is written as a bare number.
    Bound,
    /// Metadata, where an expression that only pushes a constant is written as a bare number.
    ExpressionBound,
    Enum(&'static Enumeration),
    /// A language, in the enumeration that the operand's highest bit does or does not stand for.
    Language {
        is_name: bool,
    },
    Flags(&'static Enumeration),
}

#[derive(Clone, Copy)]
pub struct DebugFieldRow {
    pub name: &'static str,
    pub storage: Storage,
    /// The position of its operand in the node's current record. `None` if that record lacks it, or has no fixed place
    /// for it.
    pub operand: Option<usize>,
    /// The same for the node's old record.
    pub old_operand: Option<usize>,
    /// What is stored when the text does not have the field.
    pub absent: u64,
    /// Whether it is printed even then.
    pub is_always_printed: bool,
    /// The releases whose text has it.
    pub releases: Releases,
    /// The first release in which its value may be metadata, if that came later than the field.
    pub metadata_since: u8,
    /// Whether it only steers LLVM, and tells a debugger nothing about the program.
    pub is_hint: bool,
}

impl DebugFieldRow {
    pub fn operand_in(&self, version: RecordVersion) -> Option<usize> {
        match version {
            RecordVersion::Current => self.operand,
            RecordVersion::Old => self.old_operand,
        }
    }

    pub(super) const fn always_printed(self) -> Self {
        Self {
            is_always_printed: true,
            ..self
        }
    }

    pub(super) const fn absent(self, absent: u64) -> Self {
        Self { absent, ..self }
    }

    pub(super) const fn since(self, first: u8) -> Self {
        Self {
            releases: Releases { first, ..self.releases },
            ..self
        }
    }

    pub(super) const fn until(self, last: u8) -> Self {
        Self {
            releases: Releases { last, ..self.releases },
            ..self
        }
    }

    pub(super) const fn metadata_since(self, metadata_since: u8) -> Self {
        Self { metadata_since, ..self }
    }

    pub(super) const fn hint(self) -> Self {
        Self { is_hint: true, ..self }
    }

    /// The old record has it too, at this position.
    pub(super) const fn old(self, operand: usize) -> Self {
        Self {
            old_operand: Some(operand),
            ..self
        }
    }

    /// Its position is one in the old record, and the current record lacks it.
    pub(super) const fn only_old(self) -> Self {
        Self {
            operand: None,
            old_operand: self.operand,
            ..self
        }
    }
}

// Short forms for the rows.

/// A field that has no fixed place in a record, so that the reader and the writer have code for it.
pub(super) const fn irregular(name: &'static str, storage: Storage) -> DebugFieldRow {
    DebugFieldRow {
        name,
        storage,
        operand: None,
        old_operand: None,
        absent: 0,
        is_always_printed: false,
        releases: Releases::ALL,
        metadata_since: OLDEST_RELEASE,
        is_hint: false,
    }
}

pub(super) const fn field(name: &'static str, operand: usize, storage: Storage) -> DebugFieldRow {
    DebugFieldRow {
        operand: Some(operand),
        ..irregular(name, storage)
    }
}

pub(super) const fn node(name: &'static str, operand: usize) -> DebugFieldRow {
    field(name, operand, Storage::Node)
}

pub(super) const fn text(name: &'static str, operand: usize) -> DebugFieldRow {
    field(name, operand, Storage::Text)
}

pub(super) const fn number(name: &'static str, operand: usize) -> DebugFieldRow {
    field(name, operand, Storage::Unsigned)
}

pub(super) const fn boolean(name: &'static str, operand: usize) -> DebugFieldRow {
    field(name, operand, Storage::Bool)
}

/// A size or an offset. `bit` of the first operand says that it is metadata.
pub(super) const fn size(name: &'static str, operand: usize, bit: u32) -> DebugFieldRow {
    field(name, operand, Storage::Size(bit)).metadata_since(21)
}

pub(super) const fn tag(operand: usize) -> DebugFieldRow {
    field("tag", operand, Storage::Enum(&dwarf::TAGS))
}

pub(super) const fn flags(operand: usize) -> DebugFieldRow {
    field("flags", operand, Storage::Flags(&dwarf::FLAGS))
}

pub(super) const fn encoding(operand: usize) -> DebugFieldRow {
    field("encoding", operand, Storage::Enum(&dwarf::ENCODINGS))
}
