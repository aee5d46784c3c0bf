//! The reasons for being a root, and the lists whose members are roots.

use crate::ir::{Module, SymbolId};

pub const USED: &str = "llvm.used";
pub const COMPILER_USED: &str = "llvm.compiler.used";
pub const ANNOTATIONS: &str = "llvm.global.annotations";
/// LLVM's lists that a kernel leaves when it is not among the chosen entry points.
pub const USED_LISTS: [&str; 3] = [USED, COMPILER_USED, ANNOTATIONS];
/// One more such list, of what the host side of a CUDA or HIP unit names. It is local, so a link adds suffixes.
pub const CLANG_USED: &str = "__clang_gpu_used_external";
pub const CONSTRUCTOR_LISTS: [&str; 2] = ["llvm.global_ctors", "llvm.global_dtors"];

/// Why a symbol is a root. Where several reasons hold, one that makes it an entry point is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RootReason {
    /// It is a kernel.
    Kernel,
    /// It is an exported alias of a kernel.
    KernelAlias,
    /// [`Options::keep`](crate::Options::keep) names it.
    Kept,
    /// It is `SYCL_EXTERNAL`, and [`Options::sycl_external`](crate::Options::sycl_external) is set.
    SyclExternal,
    /// It is marked as a target of calls through pointers.
    CalledIndirectly,
    /// The host looks the variable up by name.
    HostVariable,
    /// It is a member of `llvm.used`, a constructor list or the like.
    Listed,
    /// It is such a list, or another variable that the toolchain reads.
    Toolchain,
    /// Module-level assembly names it.
    ModuleAsm,
    /// It is visible to other modules, and this one is a library; or it is `dllexport`.
    Exported,
    /// It is an entry point of a graphics or ray-tracing pipeline, or a Metal kernel.
    Shader,
    /// It is the kernel that the runtime launches when it loads or unloads the image.
    RuntimeKernel,
    /// It is in a section where a runtime may look for it.
    Section,
    /// Its calling convention is unknown, so it may be a kernel.
    UnknownConvention,
}

impl RootReason {
    /// The reason as reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::KernelAlias => "kernel alias",
            Self::Kept => "kept",
            Self::SyclExternal => "sycl external",
            Self::CalledIndirectly => "called indirectly",
            Self::HostVariable => "host variable",
            Self::Listed => "listed",
            Self::Toolchain => "toolchain",
            Self::ModuleAsm => "module asm",
            Self::Exported => "exported",
            Self::Shader => "shader",
            Self::RuntimeKernel => "runtime kernel",
            Self::Section => "section",
            Self::UnknownConvention => "unknown convention",
        }
    }

    /// Whether such a root is an entry point, which makes its module a closed world.
    pub fn is_entry_point(self) -> bool {
        matches!(
            self,
            Self::Kernel | Self::KernelAlias | Self::Kept | Self::SyclExternal | Self::Shader
        )
    }
}

/// Whether a name belongs to LLVM: an intrinsic, or a variable that speaks to the back end.
pub fn is_reserved(name: &[u8]) -> bool {
    name.starts_with(b"llvm.")
}

/// The name of the list that `id` is, if it is one whose members are roots.
pub fn root_list(module: &Module, id: SymbolId) -> Option<&'static str> {
    module.symbols[id].initializer()?;
    let name = module.name_of(id);
    if is_clang_used(name) {
        return Some(CLANG_USED);
    }
    USED_LISTS
        .into_iter()
        .chain(CONSTRUCTOR_LISTS)
        .find(|list| list.as_bytes() == name)
}

pub fn is_clang_used(name: &[u8]) -> bool {
    name.starts_with(CLANG_USED.as_bytes())
}

/// The lists that a kernel leaves when it is not among the chosen entry points.
pub fn used_lists(module: &Module) -> Vec<SymbolId> {
    let mut lists = module.symbols.ids();
    lists.retain(|&id| root_list(module, id).is_some_and(|list| !CONSTRUCTOR_LISTS.contains(&list)));
    lists
}

pub fn is_openmp_device(module: &Module) -> bool {
    module.flag("openmp-device").is_some()
}
