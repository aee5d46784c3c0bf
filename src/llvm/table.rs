//! The macro that makes an enum of a table.

use super::Releases;

/// The `code` of a row that bitcode has no number for.
pub const NO_CODE: u32 = u32::MAX;

/// The row of a table that says no more than this.
pub struct Row {
    /// The number in bitcode.
    pub code: u32,
    pub releases: Releases,
}

impl Row {
    pub const DEFAULT: Self = Self {
        code: NO_CODE,
        releases: Releases::ALL,
    };
}

/// Declares an enum with a variant for each row of a table:
///
/// ```text
/// table! {
///     pub enum Visibility: Row {
///         Hidden = "hidden" { code: 1 },
///     }
/// }
/// ```
///
/// A row has the variant, its word in text, and the fields in which it differs from the row type's `DEFAULT`. The row
/// type must have the field `code`. The enum gets `ALL`, `word`, `from_word`, `row`, `code` and `from_code`.
macro_rules! table {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident: $row:ident {
            $($(#[$doc:meta])* $variant:ident = $word:literal { $($field:ident: $value:expr),* },)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        $vis enum $name {
            $($(#[$doc])* #[doc = concat!("`", $word, "`")] $variant,)*
        }

        // No table needs all of these, and a row may give every field.
        #[allow(dead_code, clippy::needless_update)]
        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)*];
            const WORDS: &[&str] = &[$($word,)*];
            const ROWS: &[$row] = &[$($row { $($field: $value,)* ..$row::DEFAULT },)*];

            /// The word as LLVM spells it.
            pub const fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            pub(crate) fn from_word(word: &[u8]) -> Option<Self> {
                // Only a constant can be a pattern, so each word gets one.
                #[allow(non_upper_case_globals)]
                mod bytes {
                    $(pub const $variant: &[u8] = $word.as_bytes();)*
                }
                match word {
                    $(bytes::$variant => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub(crate) const fn row(self) -> &'static $row {
                &Self::ROWS[self as usize]
            }

            /// The number in bitcode.
            pub(crate) const fn code(self) -> u64 {
                self.row().code as u64
            }

            /// The first row that has a number.
            pub(crate) fn from_code(code: u64) -> Option<Self> {
                // Every number of LLVM's tables is small, and the reader of bitcode asks often. Raise the length if a
                // new row does not fit.
                static BY_CODE: [Option<$name>; 256] = {
                    let mut by_code = [None; 256];
                    let mut position = $name::ALL.len();
                    while position > 0 {
                        position -= 1;
                        if $name::ROWS[position].code != $crate::llvm::NO_CODE {
                            by_code[$name::ROWS[position].code as usize] = Some($name::ALL[position]);
                        }
                    }
                    by_code
                };
                *BY_CODE.get(usize::try_from(code).ok()?)?
            }
        }
    };
}
pub(crate) use table;
