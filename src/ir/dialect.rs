//! What is known of the LLVM release that a module is meant for.

use crate::llvm::OLDEST_RELEASE;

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
    /// Whether `splat (ptr null)` stands for a vector of null pointers, as it does from LLVM 23. Earlier releases read it.
    pub null_splats: bool,
    /// Whether a `half` or a `bfloat` may be spelled in decimal, as it is from LLVM 23. Earlier releases read an exact one.
    pub decimal_halves: bool,
    /// Whether a comment names the classes that `llvm.is.fpclass` tests, as it does from LLVM 23.
    pub class_comments: bool,
    /// Whether it has spellings that no release before 23 reads, such as `f0x3F800001` and `target_mem:`.
    pub spellings_of_23: bool,
    /// Whether a text was linked into it, which may be of a later release than [`Self::release`].
    pub has_linked_text: bool,
    /// Whether a link gave it code that was not written for libNVVM, whatever its data layout now suggests.
    pub has_code_for_llvm: bool,
}

impl Dialect {
    /// Takes on the spellings of another part of the module. LLVM reads a text that has any opaque pointer as opaque.
    pub fn adopt(&mut self, part: Self) {
        self.release = self.release.max(part.release);
        self.pointers = self.pointers.max(part.pointers);
        self.debug_style = self.debug_style.max(part.debug_style);
        self.hex_backslash |= part.hex_backslash;
        self.splats |= part.splats;
        self.null_splats |= part.null_splats;
        self.class_comments |= part.class_comments;
        self.decimal_halves |= part.decimal_halves;
        self.spellings_of_23 |= part.spellings_of_23;
        self.has_linked_text |= part.has_linked_text;
        self.has_code_for_llvm |= part.has_code_for_llvm;
    }

    /// The releases that the module may be meant for.
    pub fn releases(self) -> std::ops::RangeInclusive<u8> {
        match self.release {
            Some(release) => release..=release,
            None if self.spellings_of_23 => 23..=u8::MAX,
            None => OLDEST_RELEASE..=u8::MAX,
        }
    }

    /// Makes the spellings those of a release.
    pub fn set_release(&mut self, release: u8) {
        self.release = Some(release);
        self.hex_backslash = release < 10;
        self.splats = release >= 20;
        self.null_splats = release >= 23;
        self.class_comments = release >= 23;
        self.decimal_halves = release >= 23;
        self.spellings_of_23 = release >= 23;
        self.has_linked_text = false;
    }

    pub fn has_typed_pointers(self) -> bool {
        self.pointers == Some(PointerStyle::Typed)
    }

    pub fn has_opaque_pointers(self) -> bool {
        self.pointers == Some(PointerStyle::Opaque)
    }
}
