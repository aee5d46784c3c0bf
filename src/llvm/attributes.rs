//! Attributes. Those that LLVM writes as strings, such as `"target-cpu"`, need no rows.

use super::release::{ALL, since, until};
use super::{NO_CODE, Releases, table};
use Place::{Function, Operand, Param, Result, Variable};

/// Where an attribute stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// On a function or a call as a whole.
    Function,
    /// On a parameter or an argument.
    Param,
    Result,
    Variable,
    /// Before a clause of a `landingpad`, or in a constant `getelementptr`.
    Operand,
}

const FUNCTION: &[Place] = &[Function];
const PARAM: &[Place] = &[Param];
const VALUE: &[Place] = &[Param, Result];

/// What an attribute has between its parentheses. The forms from `Int` to `DenormalModes` are kept as the one number that
/// bitcode has for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    None,
    /// `dereferenceable(8)`
    Int,
    /// `allocsize(0)` or `allocsize(0,1)`: the first number above bit 32, and below it the second or [`NO_ELEMENT_COUNT`].
    AllocSize,
    /// `vscale_range(1,16)`: the first number above bit 32, and the second below it.
    VScaleRange,
    /// `uwtable(sync)`. The word may also stand alone.
    UnwindTable,
    /// `allockind("alloc,zeroed")`, with the bits of [`ALLOC_KINDS`].
    AllocKinds,
    /// `nofpclass(nan inf)`, with the bits of [`FP_CLASSES`].
    FpClasses,
    /// `captures(address, ret: provenance)`: the bits of [`CAPTURE_COMPONENTS`] for the result, and above those four the
    /// bits for all other ways out.
    Captures,
    /// `dead_on_return(8)`. The word may also stand alone, which bitcode has as [`ALL_BYTES`].
    OptionalBytes,
    /// `denormal_fpenv(preservesign|ieee, float: dynamic)`, with two bits for each of four
    /// [modes](super::DenormalMode).
    DenormalModes,
    /// `byval(%T)`. Old releases have the word alone.
    Type,
    /// `memory(argmem: read)`
    Memory,
    /// `range(i32 0, 10)`
    Range,
    /// `initializes((0, 4), (8, 12))`
    RangeList,
}

/// The types of the parameters and results that an attribute may describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suits {
    Any,
    /// All but `void`.
    Values,
    Integers,
    Floats,
    Pointers,
    /// A pointer. If it is a typed one, it must point at the attribute's type.
    Pointee,
    /// The type of the attribute's bounds, or a vector of that.
    RangeType,
}

pub struct AttrRow {
    /// An `ATTR_KIND_*`.
    pub code: u32,
    pub places: &'static [Place],
    pub argument: Argument,
    pub suits: Suits,
    pub releases: Releases,
    /// Whether it only helps the optimizer or a tool, so that a release which lacks it can do without. Any other
    /// changes what the code means or how it is called.
    pub is_hint: bool,
}

impl AttrRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        places: &[],
        argument: Argument::None,
        suits: Suits::Any,
        releases: ALL,
        is_hint: false,
    };
}

table! {
    /// The variants have the names of LLVM's `Attribute::AttrKind`.
    pub enum AttrKind: AttrRow {
        Alignment = "align" { code: 1, places: VALUE, argument: Argument::Int, is_hint: true },
        AlwaysInline = "alwaysinline" { code: 2, places: FUNCTION },
        ByVal = "byval" { code: 3, places: PARAM, argument: Argument::Type, suits: Suits::Pointee },
        InlineHint = "inlinehint" { code: 4, places: FUNCTION, is_hint: true },
        InReg = "inreg" { code: 5, places: VALUE },
        MinSize = "minsize" { code: 6, places: FUNCTION, is_hint: true },
        Naked = "naked" { code: 7, places: FUNCTION },
        Nest = "nest" { code: 8, places: PARAM },
        NoAlias = "noalias" { code: 9, places: VALUE, suits: Suits::Pointers, is_hint: true },
        NoBuiltin = "nobuiltin" { code: 10, places: FUNCTION },
        NoCapture = "nocapture" { code: 11, places: PARAM, suits: Suits::Pointers, releases: until(20), is_hint: true },
        NoDuplicate = "noduplicate" { code: 12, places: FUNCTION },
        NoImplicitFloat = "noimplicitfloat" { code: 13, places: FUNCTION },
        NoInline = "noinline" { code: 14, places: FUNCTION },
        NonLazyBind = "nonlazybind" { code: 15, places: FUNCTION, is_hint: true },
        NoRedZone = "noredzone" { code: 16, places: FUNCTION },
        NoReturn = "noreturn" { code: 17, places: FUNCTION, is_hint: true },
        NoUnwind = "nounwind" { code: 18, places: FUNCTION, is_hint: true },
        OptimizeForSize = "optsize" { code: 19, places: FUNCTION, is_hint: true },
        ReadNone = "readnone" { code: 20, places: &[Function, Param], suits: Suits::Pointers, is_hint: true },
        ReadOnly = "readonly" { code: 21, places: &[Function, Param], suits: Suits::Pointers, is_hint: true },
        Returned = "returned" { code: 22, places: PARAM, is_hint: true },
        ReturnsTwice = "returns_twice" { code: 23, places: FUNCTION },
        SExt = "signext" { code: 24, places: VALUE, suits: Suits::Integers },
        StackAlignment = "alignstack" { code: 25, places: &[Function, Param, Result], argument: Argument::Int },
        StackProtect = "ssp" { code: 26, places: FUNCTION },
        StackProtectReq = "sspreq" { code: 27, places: FUNCTION },
        StackProtectStrong = "sspstrong" { code: 28, places: FUNCTION },
        StructRet = "sret" { code: 29, places: PARAM, argument: Argument::Type, suits: Suits::Pointee },
        SanitizeAddress = "sanitize_address" { code: 30, places: FUNCTION },
        SanitizeThread = "sanitize_thread" { code: 31, places: FUNCTION },
        SanitizeMemory = "sanitize_memory" { code: 32, places: FUNCTION },
        UwTable = "uwtable" { code: 33, places: FUNCTION, argument: Argument::UnwindTable },
        ZExt = "zeroext" { code: 34, places: VALUE, suits: Suits::Integers },
        Builtin = "builtin" { code: 35, places: FUNCTION },
        Cold = "cold" { code: 36, places: FUNCTION, is_hint: true },
        OptimizeNone = "optnone" { code: 37, places: FUNCTION },
        InAlloca = "inalloca" { code: 38, places: PARAM, argument: Argument::Type, suits: Suits::Pointee },
        NonNull = "nonnull" { code: 39, places: VALUE, suits: Suits::Pointers, is_hint: true },
        JumpTable = "jumptable" { code: 40, places: FUNCTION },
        Dereferenceable = "dereferenceable" {
            code: 41, places: VALUE, argument: Argument::Int, suits: Suits::Pointers, is_hint: true
        },
        DereferenceableOrNull = "dereferenceable_or_null" {
            code: 42, places: VALUE, argument: Argument::Int, suits: Suits::Pointers, is_hint: true
        },
        Convergent = "convergent" { code: 43, places: FUNCTION },
        SafeStack = "safestack" { code: 44, places: FUNCTION },
        ArgMemOnly = "argmemonly" { code: 45, places: FUNCTION, releases: until(15), is_hint: true },
        SwiftSelf = "swiftself" { code: 46, places: PARAM },
        SwiftError = "swifterror" { code: 47, places: PARAM },
        NoRecurse = "norecurse" { code: 48, places: FUNCTION, is_hint: true },
        InaccessibleMemOnly = "inaccessiblememonly" { code: 49, places: FUNCTION, releases: until(15), is_hint: true },
        InaccessibleMemOrArgMemOnly = "inaccessiblemem_or_argmemonly" {
            code: 50, places: FUNCTION, releases: until(15), is_hint: true
        },
        AllocSize = "allocsize" { code: 51, places: FUNCTION, argument: Argument::AllocSize, is_hint: true },
        WriteOnly = "writeonly" { code: 52, places: &[Function, Param], is_hint: true },
        Speculatable = "speculatable" { code: 53, places: FUNCTION, is_hint: true },
        StrictFp = "strictfp" { code: 54, places: FUNCTION },
        SanitizeHwAddress = "sanitize_hwaddress" { code: 55, places: FUNCTION },
        NoCfCheck = "nocf_check" { code: 56, places: FUNCTION },
        OptForFuzzing = "optforfuzzing" { code: 57, places: FUNCTION, is_hint: true },
        ShadowCallStack = "shadowcallstack" { code: 58, places: FUNCTION },
        SpeculativeLoadHardening = "speculative_load_hardening" { code: 59, places: FUNCTION, releases: since(8) },
        ImmArg = "immarg" { code: 60, places: PARAM, releases: since(9), is_hint: true },
        WillReturn = "willreturn" { code: 61, places: FUNCTION, releases: since(9), is_hint: true },
        NoFree = "nofree" { code: 62, places: &[Function, Param], releases: since(9), is_hint: true },
        NoSync = "nosync" { code: 63, places: FUNCTION, releases: since(9), is_hint: true },
        SanitizeMemTag = "sanitize_memtag" {
            code: 64, places: &[Function, Variable], releases: since(9), is_hint: true
        },
        Preallocated = "preallocated" {
            code: 65, places: &[Function, Param], argument: Argument::Type, suits: Suits::Pointee, releases: since(11)
        },
        NoMerge = "nomerge" { code: 66, places: FUNCTION, releases: since(11), is_hint: true },
        NullPointerIsValid = "null_pointer_is_valid" { code: 67, places: FUNCTION, releases: since(11) },
        NoUndef = "noundef" { code: 68, places: VALUE, suits: Suits::Values, releases: since(11), is_hint: true },
        ByRef = "byref" {
            code: 69, places: PARAM, argument: Argument::Type, suits: Suits::Pointee, releases: since(12)
        },
        MustProgress = "mustprogress" { code: 70, places: FUNCTION, releases: since(12), is_hint: true },
        NoCallback = "nocallback" { code: 71, places: FUNCTION, releases: since(12), is_hint: true },
        Hot = "hot" { code: 72, places: FUNCTION, releases: since(12), is_hint: true },
        // LLVM 12 parses it, but cannot read it from bitcode.
        NoProfile = "noprofile" { code: 73, places: FUNCTION, releases: since(13), is_hint: true },
        VScaleRange = "vscale_range" {
            code: 74, places: FUNCTION, argument: Argument::VScaleRange, releases: since(13), is_hint: true
        },
        SwiftAsync = "swiftasync" { code: 75, places: PARAM, releases: since(13) },
        NoSanitizeCoverage = "nosanitize_coverage" { code: 76, places: FUNCTION, releases: since(13), is_hint: true },
        ElementType = "elementtype" {
            code: 77, places: VALUE, argument: Argument::Type, suits: Suits::Pointee, releases: since(13)
        },
        DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation" {
            code: 78, places: FUNCTION, releases: since(14), is_hint: true
        },
        NoSanitizeBounds = "nosanitize_bounds" { code: 79, places: FUNCTION, releases: since(15), is_hint: true },
        AllocAlign = "allocalign" {
            code: 80, places: PARAM, suits: Suits::Integers, releases: since(15), is_hint: true
        },
        AllocatedPointer = "allocptr" { code: 81, places: PARAM, releases: since(15), is_hint: true },
        AllocKind = "allockind" {
            code: 82, places: FUNCTION, argument: Argument::AllocKinds, releases: since(15), is_hint: true
        },
        PresplitCoroutine = "presplitcoroutine" { code: 83, places: FUNCTION, releases: since(15) },
        FnRetThunkExtern = "fn_ret_thunk_extern" { code: 84, places: FUNCTION, releases: since(15) },
        SkipProfile = "skipprofile" { code: 85, places: FUNCTION, releases: since(16), is_hint: true },
        Memory = "memory" {
            code: 86, places: FUNCTION, argument: Argument::Memory, releases: since(16), is_hint: true
        },
        NoFpClass = "nofpclass" {
            code: 87, places: VALUE, argument: Argument::FpClasses, suits: Suits::Floats,
            releases: since(17), is_hint: true
        },
        OptimizeForDebugging = "optdebug" { code: 88, places: FUNCTION, releases: since(18), is_hint: true },
        Writable = "writable" { code: 89, places: PARAM, suits: Suits::Pointers, releases: since(18), is_hint: true },
        CoroDestroyOnlyWhenComplete = "coro_only_destroy_when_complete" {
            code: 90, places: FUNCTION, releases: since(18), is_hint: true
        },
        DeadOnUnwind = "dead_on_unwind" {
            code: 91, places: PARAM, suits: Suits::Pointers, releases: since(18), is_hint: true
        },
        Range = "range" {
            code: 92, places: VALUE, argument: Argument::Range, suits: Suits::RangeType,
            releases: since(19), is_hint: true
        },
        SanitizeNumericalStability = "sanitize_numerical_stability" {
            code: 93, places: FUNCTION, releases: since(19), is_hint: true
        },
        Initializes = "initializes" {
            code: 94, places: PARAM, argument: Argument::RangeList, suits: Suits::Pointers,
            releases: since(19), is_hint: true
        },
        HybridPatchable = "hybrid_patchable" { code: 95, places: FUNCTION, releases: since(19) },
        SanitizeRealtime = "sanitize_realtime" { code: 96, places: FUNCTION, releases: since(20), is_hint: true },
        SanitizeRealtimeBlocking = "sanitize_realtime_blocking" {
            code: 97, places: FUNCTION, releases: since(20), is_hint: true
        },
        CoroElideSafe = "coro_elide_safe" { code: 98, places: FUNCTION, releases: since(20), is_hint: true },
        NoExt = "noext" { code: 99, places: VALUE, releases: since(20), is_hint: true },
        NoDivergenceSource = "nodivergencesource" { code: 100, places: FUNCTION, releases: since(20), is_hint: true },
        SanitizeType = "sanitize_type" { code: 101, places: FUNCTION, releases: since(20), is_hint: true },
        Captures = "captures" {
            code: 102, places: PARAM, argument: Argument::Captures, suits: Suits::Pointers,
            releases: since(20), is_hint: true
        },
        DeadOnReturn = "dead_on_return" {
            code: 103, places: PARAM, argument: Argument::OptionalBytes, releases: since(21), is_hint: true
        },
        SanitizeAllocToken = "sanitize_alloc_token" { code: 104, places: FUNCTION, releases: since(22), is_hint: true },
        NoCreateUndefOrPoison = "nocreateundeforpoison" {
            code: 105, places: FUNCTION, releases: since(22), is_hint: true
        },
        DenormalFpEnv = "denormal_fpenv" {
            code: 106, places: FUNCTION, argument: Argument::DenormalModes, releases: since(23)
        },
        NoOutline = "nooutline" { code: 107, places: FUNCTION, releases: since(23), is_hint: true },
        Flatten = "flatten" { code: 108, places: FUNCTION, releases: since(23), is_hint: true },
        NoIpa = "noipa" { code: 109, places: FUNCTION, releases: since(23), is_hint: true },

        // Intel's compilers number these after the last of the release that they are built on.
        AlwaysInlineRecursive = "alwaysinline_recursive" { places: FUNCTION, is_hint: true },
        InlineHintRecursive = "inlinehint_recursive" { places: FUNCTION, is_hint: true },

        // LLVM has no attributes for these, but they are written where attributes are.
        NoSanitizeAddress = "no_sanitize_address" { places: &[Variable], releases: since(15), is_hint: true },
        NoSanitizeHwAddress = "no_sanitize_hwaddress" { places: &[Variable], releases: since(15), is_hint: true },
        SanitizeAddressDynInit = "sanitize_address_dyninit" { places: &[Variable], releases: since(15), is_hint: true },
        PrefAlign = "prefalign" { places: FUNCTION, argument: Argument::Int, releases: since(23), is_hint: true },
        InRange = "inrange" { places: &[Operand], argument: Argument::RangeList, is_hint: true },
        Catch = "catch" { places: &[Operand] },
        Filter = "filter" { places: &[Operand] },
    }
}

impl AttrKind {
    /// The releases that have it in one place. A few attributes came to some places later, or left them.
    pub fn releases_at(self, place: Place) -> Releases {
        match (self, place) {
            (Self::NoFree, Param) => since(10),
            (Self::StackAlignment, Param) => since(13),
            (Self::StackAlignment, Result) => since(21),
            (Self::ElementType, Result) => since(23),
            (Self::SanitizeMemTag, Variable) => since(15),
            (Self::ReadNone | Self::ReadOnly | Self::WriteOnly, Function) => until(15),
            _ => self.row().releases,
        }
    }
}

pub const NO_ELEMENT_COUNT: u64 = u32::MAX as u64;
pub const ALL_BYTES: u64 = u64::MAX;
/// The releases in which `dead_on_return` can have a number of bytes.
pub const DEAD_BYTE_COUNTS: Releases = since(23);
pub const UWTABLE_SYNC: u64 = 1;
pub const UWTABLE_ASYNC: u64 = 2;

/// A word for some bits of a mask. The order of a list matters: printing takes the first entry whose bits are all set, and
/// clears them, so `nan` must come before `snan`.
pub struct NamedBits {
    pub word: &'static str,
    pub bits: u64,
}

impl NamedBits {
    /// The words of a table for a mask; `None` if some bit has no word.
    pub fn spell(table: &[Self], mut mask: u64) -> Option<Vec<&'static str>> {
        let mut words = Vec::new();
        for &Self { word, bits } in table {
            if mask & bits == bits {
                words.push(word);
                mask &= !bits;
            }
        }
        (mask == 0).then_some(words)
    }
}

pub const ALLOC_KINDS: &[NamedBits] = &[
    NamedBits { word: "alloc", bits: 1 },
    NamedBits {
        word: "realloc",
        bits: 2,
    },
    NamedBits { word: "free", bits: 4 },
    NamedBits {
        word: "uninitialized",
        bits: 8,
    },
    NamedBits {
        word: "zeroed",
        bits: 16,
    },
    NamedBits {
        word: "aligned",
        bits: 32,
    },
];

pub const CAPTURE_COMPONENTS: &[NamedBits] = &[
    NamedBits {
        word: "address",
        bits: 3,
    },
    NamedBits {
        word: "address_is_null",
        bits: 1,
    },
    NamedBits {
        word: "provenance",
        bits: 12,
    },
    NamedBits {
        word: "read_provenance",
        bits: 4,
    },
];

pub const FP_CLASSES: &[NamedBits] = &[
    NamedBits {
        word: "all",
        bits: 1023,
    },
    NamedBits { word: "nan", bits: 3 },
    NamedBits { word: "snan", bits: 1 },
    NamedBits { word: "qnan", bits: 2 },
    NamedBits { word: "inf", bits: 516 },
    NamedBits { word: "ninf", bits: 4 },
    NamedBits {
        word: "pinf",
        bits: 512,
    },
    NamedBits { word: "zero", bits: 96 },
    NamedBits {
        word: "nzero",
        bits: 32,
    },
    NamedBits {
        word: "pzero",
        bits: 64,
    },
    NamedBits { word: "sub", bits: 144 },
    NamedBits { word: "nsub", bits: 16 },
    NamedBits {
        word: "psub",
        bits: 128,
    },
    NamedBits {
        word: "norm",
        bits: 264,
    },
    NamedBits { word: "nnorm", bits: 8 },
    NamedBits {
        word: "pnorm",
        bits: 256,
    },
];

/// The largest alignment in bytes, and the largest that the releases before [`LARGE_ALIGNMENTS`] have.
pub const LARGEST_ALIGNMENT: u64 = 1 << 32;
pub const LARGEST_OLD_ALIGNMENT: u64 = 1 << 29;
pub const LARGE_ALIGNMENTS: Releases = since(14);
/// The releases in which a function or a call can state an address space.
pub const FUNCTION_ADDRESS_SPACES: Releases = since(8);
