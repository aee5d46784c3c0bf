//! What is known about memory on GPU targets although no attribute says it.

use super::families::Family;
use super::sycl::has_prefix;
use crate::ir::{AddrSpace, Architecture, Module, Symbol, Value};
use crate::llvm::intrinsics::{Intrinsic, Namespace};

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

pub fn builtin(module: &Module, callee: Value) -> Option<Builtin> {
    match module.callee_intrinsic(callee) {
        Some(Intrinsic::Memcpy | Intrinsic::MemcpyInline | Intrinsic::Memmove) => Some(Builtin::Copy),
        Some(Intrinsic::Memset) => Some(Builtin::Fill),
        Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => Some(Builtin::Lifetime),
        Some(Intrinsic::Assume | Intrinsic::ExperimentalNoaliasScopeDecl) => Some(Builtin::Pure),
        _ if module.callee_namespace(callee) == Some(Namespace::Debug) => Some(Builtin::Pure),
        _ => esimd_builtin(module.callee_name(callee)),
    }
}

fn esimd_builtin(name: &[u8]) -> Option<Builtin> {
    // The length in the mangled name keeps longer names from matching.
    if name.starts_with(b"_Z13__esimd_vload") || name == b"__esimd_vload" {
        Some(Builtin::Load)
    } else if name.starts_with(b"_Z14__esimd_vstore") || name == b"__esimd_vstore" {
        Some(Builtin::Store)
    } else if has_prefix(name, &["__esimd_rdregion", "__esimd_wrregion"]) {
        Some(Builtin::Pure)
    } else {
        None
    }
}

/// Whether two functions pass a vector in the same registers. On x86 that depends on the features of each.
pub fn agree_on_vectors(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    module.triple().architecture != Architecture::X86
        || ["target-cpu", "target-features", "min-legal-vector-width"]
            .iter()
            .all(|key| module.string_attr(caller, key) == module.string_attr(callee, key))
}

/// The address space of stack slots.
pub fn stack_space(module: &Module) -> AddrSpace {
    match module.data_layout().alloca_space {
        AddrSpace::DEFAULT => Family::of(module).stack_space,
        stated => stated,
    }
}

/// The promise of an AMDGPU function that neither it nor a callee casts a stack slot to a flat pointer.
pub const NO_FLAT_SCRATCH: &str = "amdgpu-no-flat-scratch-init";

/// Whether a pointer in `space` can point at a stack slot: whether that is the stack's own space or the generic one.
pub fn can_point_at_stack(module: &Module, space: AddrSpace) -> bool {
    space == stack_space(module) || space == Family::of(module).generic_space
}
