//! The names of choices, for callers that cannot hold a Rust enum: other languages, and files of settings.

use std::str::FromStr;

use crate::{Error, ErrorKind, Linkage, SpecConstantMode, SplitBy, VersionPolicy};

impl ErrorKind {
    /// The kind as a word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Bitcode => "bitcode",
            Self::Format => "format",
            Self::Limit => "limit",
            Self::Argument => "argument",
            Self::Link => "link",
            Self::Unsupported => "unsupported",
            Self::Io => "io",
            Self::Invalid => "invalid",
        }
    }
}

impl Linkage {
    /// The word that IR has for it, such as `linkonce_odr`.
    pub fn name(self) -> &'static str {
        self.word()
    }
}

/// Parses the word that IR has for it, such as `linkonce_odr`.
impl FromStr for Linkage {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        Self::from_word(word.as_bytes())
            .ok_or_else(|| Error::new(ErrorKind::Argument, format!("`{word}` is no linkage")))
    }
}

/// Parses `kernel`, `source` or `none`.
impl FromStr for SplitBy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose(
            name,
            &[("kernel", Self::Kernel), ("source", Self::Source), ("none", Self::None)],
        )
    }
}

/// Parses `first` or `max`.
impl FromStr for VersionPolicy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose(name, &[("first", Self::First), ("max", Self::Max)])
    }
}

/// Parses `native` or `emulation`.
impl FromStr for SpecConstantMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose(name, &[("native", Self::Native), ("emulation", Self::Emulation)])
    }
}

pub(super) fn choose<T: Copy>(wanted: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    choices
        .iter()
        .find(|(name, _)| *name == wanted)
        .map(|&(_, choice)| choice)
        .ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
            Error::new(
                ErrorKind::Argument,
                format!("`{wanted}` is not one of: {}", names.join(", ")),
            )
        })
}
