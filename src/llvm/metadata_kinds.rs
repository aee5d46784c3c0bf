//! The kinds of attachments that LLVM gives a meaning, its "fixed metadata kinds".
//!
//! Any other name is a kind too, so an attachment keeps its kind as a string. A release passes over the kinds that it
//! does not know.

use super::release::{ALL, since};
use super::{NO_CODE, Releases, table};

pub struct MetadataKindRow {
    /// Unused: each file of bitcode numbers the kinds for itself.
    pub code: u32,
    /// The releases that give it a meaning.
    pub releases: Releases,
    /// Whether it promises something of a loaded value, which is poison if the promise is broken.
    pub is_poison_generating: bool,
    /// Whether its `distinct` nodes identify something inside one function, so that a copy needs its own.
    pub is_local_identity: bool,
    /// Whether it makes a claim about the symbols that it lists, which `null` in their place would falsify.
    pub needs_its_symbols: bool,
}

impl MetadataKindRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        releases: ALL,
        is_poison_generating: false,
        is_local_identity: false,
        needs_its_symbols: false,
    };
}

table! {
    /// The variants have the names of LLVM's `MD_*`, and its order.
    pub enum MetadataKind: MetadataKindRow {
        Dbg = "dbg" {},
        Tbaa = "tbaa" {},
        Prof = "prof" {},
        FpMath = "fpmath" {},
        Range = "range" { is_poison_generating: true },
        TbaaStruct = "tbaa.struct" {},
        InvariantLoad = "invariant.load" {},
        AliasScope = "alias.scope" { is_local_identity: true },
        NoAlias = "noalias" { is_local_identity: true },
        NonTemporal = "nontemporal" {},
        MemParallelLoopAccess = "llvm.mem.parallel_loop_access" { is_local_identity: true },
        NonNull = "nonnull" { is_poison_generating: true },
        Dereferenceable = "dereferenceable" {},
        DereferenceableOrNull = "dereferenceable_or_null" {},
        MakeImplicit = "make.implicit" {},
        Unpredictable = "unpredictable" {},
        InvariantGroup = "invariant.group" {},
        Align = "align" { is_poison_generating: true },
        Loop = "llvm.loop" { is_local_identity: true },
        Type = "type" {},
        SectionPrefix = "section_prefix" {},
        AbsoluteSymbol = "absolute_symbol" {},
        Associated = "associated" { needs_its_symbols: true },
        Callees = "callees" { needs_its_symbols: true },
        IrrLoop = "irr_loop" {},
        AccessGroup = "llvm.access.group" { releases: since(8), is_local_identity: true },
        Callback = "callback" { releases: since(9) },
        PreserveAccessIndex = "llvm.preserve.access.index" { releases: since(9) },
        MisExpect = "misexpect" { releases: Releases::between(10, 11) },
        VCallVisibility = "vcall_visibility" { releases: since(10) },
        NoUndef = "noundef" { releases: since(12) },
        Annotation = "annotation" { releases: since(12) },
        NoSanitize = "nosanitize" { releases: since(15) },
        FuncSanitize = "func_sanitize" { releases: since(15) },
        Exclude = "exclude" { releases: since(15) },
        MemProf = "memprof" { releases: since(15) },
        CallSite = "callsite" { releases: since(15) },
        KcfiType = "kcfi_type" { releases: since(16) },
        PcSections = "pcsections" { releases: since(16) },
        AssignId = "DIAssignID" { releases: since(16), is_local_identity: true },
        CoroOutsideFrame = "coro.outside.frame" { releases: since(18) },
        Mmra = "mmra" { releases: since(19) },
        NoAliasAddrSpace = "noalias.addrspace" { releases: since(20) },
        CalleeType = "callee_type" { releases: since(22) },
        NoFree = "nofree" { releases: since(22) },
        Captures = "captures" { releases: since(22) },
        AllocToken = "alloc_token" { releases: since(22) },
        ImplicitRef = "implicit.ref" { releases: since(22), needs_its_symbols: true },
        NoFpClass = "nofpclass" { releases: since(23) },
        CallTarget = "call_target" { releases: since(23) },
        InlineHistory = "inline_history" { releases: since(23) },
        ElfSectionProperties = "elf_section_properties" { releases: since(23) },
        UniqueId = "guid" { releases: since(23) },
        MemCacheHint = "mem.cache_hint" { releases: since(23) },
        BlockUniformityProfile = "block.uniformity.profile" { releases: since(23) },
        CallGraph = "callgraph" { releases: since(23) },
    }
}

/// So that a function which takes the name of any kind also takes these.
impl AsRef<[u8]> for MetadataKind {
    fn as_ref(&self) -> &[u8] {
        self.word().as_bytes()
    }
}
