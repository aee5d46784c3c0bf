//! Processors that are no GPU, and modules that name no target.

use super::Family;
use crate::gpu::memory::agree_on_vectors;
use crate::gpu::processor::{features_of, has_processor_of};
use crate::ir::{AddrSpace, CallingConv, Convention, Module, Symbol};

pub static OTHER: Family = BASE;

/// A module without a triple may be meant for any target, SPIR included.
pub static UNSTATED: Family = Family {
    name: "unstated",
    callable_spir_convention: CallingConv::named(Convention::SpirFunc),
    has_opencl_builtins: true,
    needs_used_lists: false,
    ..BASE
};

/// What holds for a family that does not say otherwise.
pub const BASE: Family = Family {
    name: "other",
    global_space: AddrSpace::DEFAULT,
    // OpenCL and SYCL number the address spaces as SPIR does, where the target has no numbers of its own.
    generic_space: AddrSpace(4),
    stack_space: AddrSpace::DEFAULT,
    usual_layout: "",
    // These compilers accept `spir_kernel` as a mark, but call functions in their own way.
    callable_spir_convention: CallingConv::C,
    has_features_of: has_same_features,
    machine_of: |_| None,
    supplied_functions: &[],
    makes_library_calls: true,
    has_c_runtime: true,
    has_opencl_builtins: false,
    math_function: |function| function.name_in_c(),
    library_convention: CallingConv::C,
    has_ldexp_intrinsic: false,
    has_weak_aliases: true,
    has_ptx_names: false,
    needs_used_lists: true,
};

fn has_same_features(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    has_processor_of(module, caller, callee)
        && features_of(module, caller) == features_of(module, callee)
        && agree_on_vectors(module, caller, callee)
}
