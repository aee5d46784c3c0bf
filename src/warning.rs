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
    /// Linked inputs spell their target or their data layout differently, or disagree on a module flag or on the
    /// type of a symbol.
    Mismatch,
    /// Something is used that is only declared.
    Undefined,
    /// llpost never gives this warning, because a split keeps the kernels that share a variable in one image.
    UnsharedVariable,
    /// A function has a calling convention that llpost does not know, so it is kept.
    UnknownConvention,
    /// Some releases of LLVM refuse the module, and it does not show which it is meant for.
    Release,
    /// A change of dialect dropped debug info or a mark, changed a visible name, or left something to the user.
    Dialect,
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
            Self::UnknownConvention => "unknown convention",
            Self::Release => "release",
            Self::Dialect => "dialect",
        }
    }

    pub(crate) fn saying(self, message: String) -> Warning {
        Warning {
            kind: self,
            message: crate::error::printable(message),
            option: None,
        }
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
    /// The field of [`Options`](crate::Options) whose value it is about, if any. The first thing that the message
    /// quotes is that value.
    pub option: Option<&'static str>,
}

impl Warning {
    pub(crate) fn about(self, option: &'static str) -> Self {
        Self {
            option: Some(option),
            ..self
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
