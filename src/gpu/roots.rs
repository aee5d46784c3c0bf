//! How symbols other than kernels are marked as needed from outside the module.

use super::sycl;
use crate::ir::{Linkage, Module, Symbol, SymbolId};

pub const USED: &str = "llvm.used";
pub const COMPILER_USED: &str = "llvm.compiler.used";
/// Lists that a kernel leaves when it is not among the chosen entry points.
pub const USED_LISTS: [&str; 3] = [USED, COMPILER_USED, "llvm.global.annotations"];
pub const CONSTRUCTOR_LISTS: [&str; 2] = ["llvm.global_ctors", "llvm.global_dtors"];

const EXTERNALLY_INITIALIZED: &str = "externally_initialized";
const PROTECTED: &str = "protected";

/// Whether a name belongs to LLVM: an intrinsic, or a variable that speaks to the back end.
pub fn is_reserved(name: &[u8]) -> bool {
    name.starts_with(b"llvm.")
}

/// The name of the list that `id` is, if it is one whose members are roots.
pub fn root_list(module: &Module, id: SymbolId) -> Option<&'static str> {
    module.symbols[id].initializer()?;
    USED_LISTS.into_iter().chain(CONSTRUCTOR_LISTS).find(|list| list.as_bytes() == module.name_of(id))
}

/// Whether a variable means something to the linker or the back end although nothing uses it.
pub fn is_for_toolchain(module: &Module, id: SymbolId) -> bool {
    let symbol = &module.symbols[id];
    let is_marked =
        symbol.linkage == Linkage::Appending || is_reserved(module.name_of(id)) && !symbol.linkage.is_discardable();
    symbol.initializer().is_some() && is_marked
}

pub fn is_openmp_device(module: &Module) -> bool {
    module.flag("openmp-device").is_some()
}

/// Whether the host looks a variable up by name.
pub fn is_host_variable(module: &Module, symbol: &Symbol, in_openmp_device: bool) -> bool {
    let has = |word: &str| module.pools.has_attr(symbol.modifiers, &[word]);
    symbol.initializer().is_some()
        && (has(EXTERNALLY_INITIALIZED) && !symbol.linkage.is_local()
            || module.has_string_attr(symbol, sycl::UNIQUE_ID)
            || in_openmp_device && has(PROTECTED))
}

/// Whether a word of a variable's header may make it a root. The reader must parse the headers that have one.
pub fn may_mark_variable(word: &[u8]) -> bool {
    [EXTERNALLY_INITIALIZED, PROTECTED, Linkage::Appending.word()].iter().any(|mark| mark.as_bytes() == word)
}

/// Whether a string attribute may make a symbol a root.
pub fn may_mark(key: &[u8], sycl_external: bool) -> bool {
    [sycl::REFERENCED_INDIRECTLY, sycl::INDIRECTLY_CALLABLE, sycl::UNIQUE_ID].iter().any(|mark| mark.as_bytes() == key)
        || sycl_external && key == sycl::MODULE_ID.as_bytes()
}
