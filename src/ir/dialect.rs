//! What is known of the LLVM release that a module is meant for.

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

/// A text does not state its release, so this holds what its spellings have shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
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
        self.pointers = self.pointers.max(part.pointers);
        self.debug_style = self.debug_style.max(part.debug_style);
        self.hex_backslash |= part.hex_backslash;
        self.splats |= part.splats;
        self.own_float_bits |= part.own_float_bits;
    }

    /// A release that is no later than the one that is meant.
    pub fn oldest_release(self) -> u8 {
        if self.own_float_bits { 23 } else { 7 }
    }

    pub fn has_typed_pointers(self) -> bool {
        self.pointers == Some(PointerStyle::Typed)
    }

    pub fn has_opaque_pointers(self) -> bool {
        self.pointers == Some(PointerStyle::Opaque)
    }
}
