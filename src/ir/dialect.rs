//! What is known of the LLVM release that a module is meant for.

use crate::llvm::{OLDEST_RELEASE, OWN_FLOAT_BITS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PointerStyle {
    Typed,
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DebugStyle {
    Intrinsics,
    Records,
}

/// A text does not state its release, so most of this is what its spellings have shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// Known if bitcode has said it, or the module was converted.
    pub release: Option<u8>,
    /// `None` if the input has no pointer type.
    pub pointers: Option<PointerStyle>,
    /// `None` if the input has no debug record or intrinsic.
    pub debug_style: Option<DebugStyle>,
    /// Whether a backslash is spelled `\5C`, as LLVM did before 10.
    pub hex_backslash: bool,
    /// Whether a vector of equal numbers is spelled `splat (...)`, as LLVM does from 20.
    pub splats: bool,
    /// Whether a float is spelled by its own bits, as LLVM does after 22.
    pub own_float_bits: bool,
}

impl Dialect {
    /// Takes on the spellings of another part of the module. LLVM reads a text that has any opaque pointer as opaque.
    pub fn adopt(&mut self, part: Self) {
        self.release = self.release.max(part.release);
        self.pointers = self.pointers.max(part.pointers);
        self.debug_style = self.debug_style.max(part.debug_style);
        self.hex_backslash |= part.hex_backslash;
        self.splats |= part.splats;
        self.own_float_bits |= part.own_float_bits;
    }

    /// The releases that the module may be meant for.
    pub fn releases(self) -> std::ops::RangeInclusive<u8> {
        match self.release {
            Some(release) => release..=release,
            None if self.own_float_bits => OWN_FLOAT_BITS.first..=u8::MAX,
            None => OLDEST_RELEASE..=u8::MAX,
        }
    }

    /// Makes the spellings those of a release.
    pub fn set_release(&mut self, release: u8) {
        self.release = Some(release);
        self.hex_backslash = release < 10;
        self.splats = release >= 20;
        self.own_float_bits = OWN_FLOAT_BITS.contains(release);
    }

    pub fn has_typed_pointers(self) -> bool {
        self.pointers == Some(PointerStyle::Typed)
    }

    pub fn has_opaque_pointers(self) -> bool {
        self.pointers == Some(PointerStyle::Opaque)
    }
}
