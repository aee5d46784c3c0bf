//! What is known about memory on GPU targets although no attribute says it.

use super::sycl::has_prefix;
use crate::ir::{AddrSpace, Module, Symbol};

/// A declared function whose effect on memory we know by its name.
#[derive(Clone, Copy, PartialEq)]
pub enum Builtin {
    /// Returns what its first argument points at.
    Load,
    /// Stores its second argument through its first.
    Store,
    /// `(destination, source, length, ..., is volatile)`
    Copy,
    /// `(destination, byte, length, ..., is volatile)`
    Fill,
    /// Starts or ends the life of a stack slot.
    Lifetime,
    /// Touches no memory, and returns.
    Pure,
}

pub fn builtin(name: &[u8]) -> Option<Builtin> {
    // The length in the mangled name keeps longer names from matching.
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
    let is_atomic = || name.windows(b"atomic".len()).any(|part| part == b"atomic");
    Some(match () {
        () if starts(&["_Z13__esimd_vload"]) || name == b"__esimd_vload" => Builtin::Load,
        () if starts(&["_Z14__esimd_vstore"]) || name == b"__esimd_vstore" => Builtin::Store,
        () if starts(&["llvm.memcpy.", "llvm.memmove."]) && !is_atomic() => Builtin::Copy,
        () if starts(&["llvm.memset.p"]) && !starts(&["llvm.memset.pattern"]) => Builtin::Fill,
        () if starts(&["llvm.lifetime."]) => Builtin::Lifetime,
        () if starts(&["llvm.dbg.", "llvm.assume", "llvm.experimental.noalias.scope.decl"]) => Builtin::Pure,
        () if has_prefix(name, &["__esimd_rdregion", "__esimd_wrregion"]) => Builtin::Pure,
        () => return None,
    })
}

/// Whether two functions pass a vector in the same registers. On x86 that depends on the features of each.
pub fn agree_on_vectors(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    let triple = &module.pools[module.header.triple.unwrap_or_default()];
    !matches!(triple, [b'x', b'8', b'6', ..] | [b'i', _, b'8', b'6', ..])
        || ["target-cpu", "target-features", "min-legal-vector-width"]
            .iter()
            .all(|key| module.string_attr(caller, key) == module.string_attr(callee, key))
}

/// The address space of stack slots.
pub fn stack_space(module: &Module) -> AddrSpace {
    const AMDGPU_PRIVATE: AddrSpace = AddrSpace(5);
    // LLVM takes no other there, even in a module that has no data layout.
    let is_amdgpu = module.pools[module.header.triple.unwrap_or_default()].starts_with(b"amdg");
    module.layout_space(b'A').unwrap_or(if is_amdgpu { AMDGPU_PRIVATE } else { AddrSpace::DEFAULT })
}

/// The promise of an AMDGPU function that neither it nor a callee casts a stack slot to a flat pointer.
pub const NO_FLAT_SCRATCH: &str = "amdgpu-no-flat-scratch-init";

/// Whether a pointer in `space` can point at a stack slot: whether that is the stack's own space or the generic one.
pub fn can_point_at_stack(module: &Module, space: AddrSpace) -> bool {
    const SPIR_GENERIC: AddrSpace = AddrSpace(4);
    let triple = &module.pools[module.header.triple.unwrap_or_default()];
    let generic_is_zero = ["amdg", "r600", "nvptx"].iter().any(|start| triple.starts_with(start.as_bytes()));
    space == stack_space(module) || space == if generic_is_zero { AddrSpace::DEFAULT } else { SPIR_GENERIC }
}
