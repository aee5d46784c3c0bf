//! What is no error, but the user should hear of.

use std::fmt;

/// What a warning is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// An input holds nothing.
    EmptyInput,
    /// A module has no entry point, so it is treated as a library.
    NoEntryPoint,
    /// An option matches nothing, or has no effect.
    UnusedOption,
    /// Linked inputs disagree on a target, a data layout or a module flag.
    Mismatch,
    /// Something is used that is only declared.
    Undefined,
    /// Kernels that shared a mutable variable each have their own after a split.
    UnsharedVariable,
}

impl WarningKind {
    /// The kind as reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::EmptyInput => "empty input",
            Self::NoEntryPoint => "no entry point",
            Self::UnusedOption => "unused option",
            Self::Mismatch => "mismatch",
            Self::Undefined => "undefined",
            Self::UnsharedVariable => "unshared variable",
        }
    }

    pub(crate) fn saying(self, message: String) -> Warning {
        Warning { kind: self, message }
    }
}

/// Something that is no error, but that the user should hear of. It displays as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// For a person to read. Its wording may change between releases.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
