//! Calling conventions.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Attr, Attrs, Convention, Pools};
use crate::llvm::Releases;

/// A calling convention, which is a number. Two are equal if their numbers are.
#[derive(Clone, Copy, Debug)]
pub struct CallingConv {
    /// The number, and the bit [`IS_NAMED`]. Two bytes keep instructions small.
    bits: u16,
}

/// Set if the convention is written by its name. Only some releases may have that, and all read `cc 104`.
const IS_NAMED: u16 = 1 << 15;

/// Beside an ending in `cc`, these beginnings make an unknown word a calling convention.
const NAME_PREFIXES: [&str; 8] = [
    "spir_", "ptx_", "amdgpu_", "aarch64_", "riscv_", "hhvm", "cheriot_", "intel_",
];

impl CallingConv {
    /// The one of a function that states none.
    pub const C: Self = Self::named(Convention::C);
    /// LLVM's `CallingConv::MaxID`.
    pub const LARGEST: u16 = 1023;

    /// A convention that LLVM has a name for.
    pub const fn named(convention: Convention) -> Self {
        Self {
            bits: convention.code() as u16 | IS_NAMED,
        }
    }

    /// The convention of a number. It is written by name if every one of `releases` has a name for it.
    pub(crate) fn numbered(number: u16, releases: Releases) -> Self {
        let has_name = |known: Convention| known.row().releases.and(releases) == releases;
        Convention::from_code(number.into())
            .filter(|&known| has_name(known))
            .map_or(Self { bits: number }, Self::named)
    }

    /// Its number, as in `cc 71`.
    pub fn number(self) -> u16 {
        self.bits & !IS_NAMED
    }

    /// The convention, if LLVM has a name for it.
    pub fn known(self) -> Option<Convention> {
        Convention::from_code(self.number().into())
    }

    /// Its row, if it is written by name.
    pub(crate) fn name(self) -> Option<Convention> {
        if self.bits & IS_NAMED != 0 { self.known() } else { None }
    }

    /// Whether it is that convention, however it is written.
    pub fn is(self, convention: Convention) -> bool {
        u64::from(self.number()) == convention.code()
    }
}

impl Default for CallingConv {
    fn default() -> Self {
        Self::C
    }
}

impl PartialEq for CallingConv {
    fn eq(&self, other: &Self) -> bool {
        self.number() == other.number()
    }
}

impl Eq for CallingConv {}

impl Hash for CallingConv {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number().hash(state);
    }
}

impl fmt::Display for CallingConv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(convention) => f.write_str(convention.word()),
            None => write!(f, "cc{}", self.number()),
        }
    }
}

impl Pools {
    /// Whether it is a word that the tables lack, and that is spelled as the names of conventions are.
    pub fn is_unknown_convention(&self, attr: Attr) -> bool {
        let Attr::Unknown(word, _) = attr else { return false };
        self[word].ends_with(b"cc")
            || NAME_PREFIXES
                .iter()
                .any(|prefix| self[word].starts_with(prefix.as_bytes()))
    }

    /// Such a word among the attributes of a result, which is where a convention is written.
    pub fn unknown_convention(&self, result_attrs: Attrs) -> Option<Attr> {
        self[result_attrs]
            .iter()
            .copied()
            .find(|&attr| self.is_unknown_convention(attr))
    }
}
