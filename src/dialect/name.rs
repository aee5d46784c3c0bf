//! The readers that a module can be written for.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, ErrorKind};
use crate::ir::{NEWEST_RELEASE, OLDEST_RELEASE};

/// The IR that one reader takes: `llvm-7` to `llvm-23`, `nvvm-7` or `nvvm-20`. It parses from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub(crate) release: u8,
    /// Whether the reader is libNVVM, which takes less than the release of LLVM that it is built on.
    pub(crate) is_nvvm: bool,
}

impl Dialect {
    /// Every dialect.
    pub fn all() -> impl Iterator<Item = Self> {
        let nvvm = [7, 20].map(|release| Self { release, is_nvvm: true });
        (OLDEST_RELEASE..=NEWEST_RELEASE)
            .map(|release| Self {
                release,
                is_nvvm: false,
            })
            .chain(nvvm)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", if self.is_nvvm { "nvvm" } else { "llvm" }, self.release)
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|dialect| dialect.to_string() == name).ok_or_else(|| {
            let known = format!("llvm-{OLDEST_RELEASE} to llvm-{NEWEST_RELEASE}, nvvm-7 and nvvm-20");
            Error::new(
                ErrorKind::Argument,
                format!("`{name}` is no dialect; there are {known}"),
            )
        })
    }
}
