//! What the header of a function, a variable or an alias may say. Each code is the number in the symbol's record.

use super::release::{ALL, since, until};
use super::{NO_CODE, Releases, Row, table};

pub struct LinkageRow {
    pub code: u32,
    /// The numbers that only releases before 7 wrote, and that LLVM still reads.
    pub old_codes: &'static [u64],
}

impl LinkageRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        old_codes: &[],
    };
}

table! {
    /// How a symbol resolves against others of its name.
    pub enum Linkage: LinkageRow {
        External = "external" { code: 0, old_codes: &[5, 6, 15] },
        ExternWeak = "extern_weak" { code: 7 },
        Private = "private" { code: 9, old_codes: &[13, 14] },
        Internal = "internal" { code: 3 },
        AvailableExternally = "available_externally" { code: 12 },
        Linkonce = "linkonce" { code: 18, old_codes: &[4] },
        LinkonceOdr = "linkonce_odr" { code: 19, old_codes: &[11] },
        Weak = "weak" { code: 16, old_codes: &[1] },
        WeakOdr = "weak_odr" { code: 17, old_codes: &[10] },
        Common = "common" { code: 8 },
        Appending = "appending" { code: 2 },
    }
}

impl Linkage {
    /// Whether no other module can name the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether a later link may put a definition that behaves differently in its place.
    pub(crate) fn is_interposable(self) -> bool {
        matches!(
            self,
            Self::Weak | Self::Linkonce | Self::Common | Self::ExternWeak | Self::Appending
        )
    }

    /// Whether LLVM may drop the definition when its module does not use it.
    pub fn is_discardable(self) -> bool {
        self.is_local() || matches!(self, Self::Linkonce | Self::LinkonceOdr | Self::AvailableExternally)
    }
}

table! {
    /// Who outside a shared object can see a symbol. Each row is stricter than the one before.
    #[derive(Default, PartialOrd, Ord)]
    pub enum Visibility: Row {
        #[default]
        Default = "default" { code: 0 },
        Protected = "protected" { code: 2 },
        Hidden = "hidden" { code: 1 },
    }
}

table! {
    /// How a symbol crosses the border of a Windows DLL.
    pub enum DllStorage: Row {
        Import = "dllimport" { code: 1 },
        Export = "dllexport" { code: 2 },
    }
}

table! {
    /// Where a symbol's address means nothing. The second row promises more than the first.
    #[derive(PartialOrd, Ord)]
    pub enum UnnamedAddr: Row {
        Local = "local_unnamed_addr" { code: 2 },
        Global = "unnamed_addr" { code: 1 },
    }
}

table! {
    /// The word in `thread_local(...)`.
    pub enum ThreadLocalMode: Row {
        /// It is written as plain `thread_local`:
        GeneralDynamic = "" { code: 1 },
        LocalDynamic = "localdynamic" { code: 2 },
        InitialExec = "initialexec" { code: 3 },
        LocalExec = "localexec" { code: 4 },
    }
}

table! {
    /// The string after `code_model`.
    pub enum CodeModel: Row {
        Tiny = "tiny" { code: 1 },
        Small = "small" { code: 2 },
        Kernel = "kernel" { code: 3 },
        Medium = "medium" { code: 4 },
        Large = "large" { code: 5 },
    }
}

table! {
    /// Which of the comdats of one name a link keeps. The code is a `COMDAT_SELECTION_KIND_*`.
    pub enum SelectionKind: Row {
        Any = "any" { code: 1 },
        ExactMatch = "exactmatch" { code: 2 },
        Largest = "largest" { code: 3 },
        NoDeduplicate = "nodeduplicate" { code: 4, releases: since(13) },
        /// The older word for `NoDeduplicate`:
        NoDuplicates = "noduplicates" { code: 4, releases: until(12) },
        SameSize = "samesize" { code: 5 },
    }
}

pub struct PropertyRow {
    /// Unused: each has an operand of its own.
    pub code: u32,
    pub releases: Releases,
    /// Whether a typed constant follows the word, and not a string.
    pub takes_constant: bool,
}

impl PropertyRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        releases: ALL,
        takes_constant: false,
    };
}

table! {
    /// A word near the end of a header that a string or a constant follows.
    pub enum Property: PropertyRow {
        Section = "section" {},
        Partition = "partition" { releases: since(9) },
        CodeModel = "code_model" { releases: since(18) },
        Gc = "gc" {},
        Prefix = "prefix" { takes_constant: true },
        Prologue = "prologue" { takes_constant: true },
        Personality = "personality" { takes_constant: true },
    }
}
