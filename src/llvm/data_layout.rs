//! The kinds of entries in a data layout, and the releases that take each way of writing them.

use super::release::{ALL, since, until};
use super::{NO_CODE, Releases, Row, table};

pub struct SpecifierRow {
    /// Bitcode has a data layout as text, so no row has a number.
    pub code: u32,
    pub releases: Releases,
    /// Whether the entry is only a default or a hint, so that a release which refuses it can do without.
    pub is_hint: bool,
}

impl SpecifierRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        releases: ALL,
        is_hint: false,
    };
}

table! {
    /// What an entry starts with.
    pub enum Specifier: SpecifierRow {
        LittleEndian = "e" {},
        BigEndian = "E" {},
        Pointer = "p" {},
        Integer = "i" {},
        Float = "f" {},
        Vector = "v" {},
        ElementAlignedVectors = "ve" { releases: since(23) },
        Aggregate = "a" {},
        NativeIntegers = "n" {},
        NonIntegralSpaces = "ni" {},
        Mangling = "m" {},
        StackAlignment = "S" { is_hint: true },
        /// Every release ignores it.
        StackObjects = "s" { is_hint: true },
        FunctionPointerAlignment = "F" { releases: since(9), is_hint: true },
        ProgramSpace = "P" {},
        AllocaSpace = "A" {},
        GlobalsSpace = "G" { releases: since(12), is_hint: true },
    }
}

table! {
    /// The letter after `m:`.
    pub enum Mangling: Row {
        Elf = "e" {},
        Goff = "l" { releases: since(14) },
        MachO = "o" {},
        Mips = "m" {},
        WinCoff = "w" {},
        WinCoffX86 = "x" {},
        Xcoff = "a" { releases: since(11) },
    }
}

table! {
    /// A letter between `p` and the number of the address space.
    pub enum PointerFlag: Row {
        Unstable = "u" { releases: since(22) },
        ExternalState = "e" { releases: since(22) },
        NullIsAllZeros = "z" { releases: since(23) },
        NullIsAllOnes = "o" { releases: since(23) },
    }
}

/// `p3(shared):32:32`
pub const NAMED_SPACES: Releases = since(22);
/// `p:20:32`, where the width of a pointer or of its index is no whole number of bytes.
pub const ODD_POINTER_WIDTHS: Releases = since(14);
/// `p:32:32:32:64`
pub const INDICES_WIDER_THAN_POINTERS: Releases = until(17);
/// `i8:16`
pub const OVERALIGNED_BYTES: Releases = until(15);
/// `S24`, where the alignment of the stack or of a function pointer is no power of two.
pub const ODD_ALIGNMENTS: Releases = until(9);
/// `i8:8:0`, where a preferred alignment of zero stands for one byte.
pub const ZERO_FOR_ONE_BYTE: Releases = Releases::between(10, 19);
/// Text after an entry's last field, a zero that says nothing, and a number of more than 24 bits (16 for an alignment).
pub const LOOSE_ENTRIES: Releases = until(19);
/// `s:`
pub const EMPTY_IGNORED_FIELDS: Releases = since(20);
