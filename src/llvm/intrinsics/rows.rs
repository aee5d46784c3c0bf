//! How the table is stored: as one string and an array of offsets into it.
//!
//! An array of `&str` would make the loader relocate thousands of pointers each time that the program starts.

use super::Intrinsic;
use super::table::TEXT;
use crate::llvm::Releases;

/// As the last release of a row: the newest one listed, and all later ones.
pub const LATER: u8 = u8::MAX;

/// One signature of one intrinsic. The rows are sorted by name, and then by release.
#[derive(Clone, Copy)]
pub struct Row {
    pub intrinsic: Intrinsic,
    pub releases: Releases,
    /// Where its name starts in `TEXT`. The signature follows the name.
    start: u32,
    name_len: u16,
    signature_len: u16,
}

impl Row {
    /// A row that does not know yet where it starts.
    pub const fn new(intrinsic: Intrinsic, name: &str, first: u8, last: u8, signature: &str) -> Self {
        let releases = Releases::between(first, last);
        Self {
            intrinsic,
            releases,
            start: 0,
            name_len: name.len() as u16,
            signature_len: signature.len() as u16,
        }
    }

    /// Lets each row start where the one before it ends.
    pub const fn placed<const COUNT: usize>(mut rows: [Self; COUNT]) -> [Self; COUNT] {
        let mut index = 1;
        while index < COUNT {
            let before = rows[index - 1];
            rows[index].start = before.start + before.name_len as u32 + before.signature_len as u32;
            index += 1;
        }
        rows
    }

    pub fn name(&self) -> &'static str {
        &TEXT[self.start as usize..][..self.name_len.into()]
    }

    pub fn signature(&self) -> &'static str {
        &TEXT[self.start as usize + usize::from(self.name_len)..][..self.signature_len.into()]
    }

    pub fn is_overloaded(&self) -> bool {
        // The notation has a colon only where it introduces an overloaded type.
        self.signature().contains(':')
    }
}

/// Declares `Intrinsic`, `TEXT` and `ROWS`.
macro_rules! intrinsics {
    ($($variant:ident $($name:literal $first:literal ..= $last:tt $signature:literal)+;)*) => {
        use super::rows::{LATER, Row};

        /// An intrinsic that some release has, without the types that it is overloaded on.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum Intrinsic { $($variant,)* }

        pub static TEXT: &str = concat!($($($name, $signature,)+)*);
        pub static ROWS: &[Row] =
            &Row::placed([$($(Row::new(Intrinsic::$variant, $name, $first, $last, $signature),)+)*]);
    };
}
pub(super) use intrinsics;
