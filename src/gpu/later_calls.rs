//! The calls that a back end or a later pass adds to code, by what brings them about.
//!
//! A pattern that ends in `*` stands for every name that starts so.

use crate::ir::{AttrKind, Pools, Str};
use crate::llvm::intrinsics::{Intrinsic, Namespace};

/// What a call of the function or intrinsic `name` will lead to.
pub fn after_call_of(pools: &Pools, name: Str) -> &'static [&'static str] {
    match &pools[name] {
        b"printf" => &["__printf_alloc", "vprintf"],
        b"__kmpc_target_init" => OPENMP_RUNTIME,
        text if text.starts_with(b"__kmpc_parallel_") => OPENMP_RUNTIME,
        _ if pools.intrinsic_namespace(name) == Some(Namespace::Profiling) => PROFILE_RUNTIME,
        _ if pools.intrinsic(name) == Some(Intrinsic::Stackprotector) => STACK_PROTECTOR,
        _ => &[],
    }
}

/// What the optimizer calls when it rebuilds an OpenMP kernel's state machine, or makes the kernel SPMD.
pub const OPENMP_RUNTIME: &[&str] = &[
    "__kmpc_alloc_shared",
    "__kmpc_barrier",
    "__kmpc_barrier_simple_generic",
    "__kmpc_barrier_simple_spmd",
    "__kmpc_free_shared",
    "__kmpc_get_hardware_num_blocks",
    "__kmpc_get_hardware_num_threads_in_block",
    "__kmpc_get_hardware_thread_id_in_block",
    "__kmpc_get_warp_size",
    "__kmpc_global_thread_num",
    "__kmpc_is_spmd_exec_mode",
    "__kmpc_kernel_end_parallel",
    "__kmpc_kernel_parallel",
    "__kmpc_parallel_level",
];

pub fn is_in_openmp_runtime(name: &[u8]) -> bool {
    name.starts_with(b"__kmpc_") || name.starts_with(b"omp_")
}

const PROFILE_RUNTIME: &[&str] = &[
    "__llvm_profile_instrument_gpu",
    "__llvm_profile_instrument_memop",
    "__llvm_profile_instrument_target",
    "__llvm_profile_register_function",
    "__llvm_profile_register_names_function",
    "__llvm_profile_runtime",
];

const STACK_PROTECTOR: &[&str] = &["__stack_chk_fail", "__stack_chk_guard"];

/// What a function with an attribute will be made to call.
pub fn after_attribute(kind: AttrKind) -> &'static [&'static str] {
    match kind {
        AttrKind::SanitizeAddress => &["__asan_*", "__sanitizer_*"],
        AttrKind::SanitizeHwAddress => &["__hwasan_*"],
        AttrKind::SanitizeMemory => &["__msan_*"],
        AttrKind::SanitizeThread => &["__tsan_*"],
        AttrKind::SanitizeType => &["__tysan_*"],
        AttrKind::SanitizeNumericalStability => &["__nsan_*"],
        AttrKind::SanitizeRealtime | AttrKind::SanitizeRealtimeBlocking => &["__rtsan_*"],
        AttrKind::StackProtect | AttrKind::StackProtectStrong | AttrKind::StackProtectReq => STACK_PROTECTOR,
        AttrKind::SafeStack => &["__safestack_*"],
        _ => &[],
    }
}

/// The string attributes, of a function or a call, whose value names a function that will be called.
pub const NAMING_ATTRIBUTES: [&str; 8] = [
    "trap-func-name",
    "instrument-function-entry",
    "instrument-function-entry-inlined",
    "instrument-function-exit",
    "instrument-function-exit-inlined",
    "counting-function",
    "probe-stack",
    "alloc-variant-zeroed",
];

/// Whether a name could be in these tables or in those of library calls, which hold only C's names.
pub fn may_be_called_later(name: &[u8]) -> bool {
    let is_mangled = name.starts_with(b"_Z") || name.starts_with(b"_R");
    !is_mangled
}
