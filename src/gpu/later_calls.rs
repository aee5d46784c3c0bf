//! The calls that a back end or a later pass adds to code, by what brings them about.
//!
//! A pattern that ends in `*` stands for every name that starts so.

/// What a call of the function or intrinsic `name` will lead to.
pub fn after_call_of(name: &[u8]) -> &'static [&'static str] {
    match name {
        b"printf" => &["__printf_alloc", "vprintf"],
        b"__kmpc_target_init" => OPENMP_RUNTIME,
        _ if name.starts_with(b"__kmpc_parallel_") => OPENMP_RUNTIME,
        _ if name.starts_with(b"llvm.instrprof.") => PROFILE_RUNTIME,
        b"llvm.stackprotector" => STACK_PROTECTOR,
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

const PROFILE_RUNTIME: &[&str] = &[
    "__llvm_profile_instrument_gpu",
    "__llvm_profile_instrument_memop",
    "__llvm_profile_instrument_target",
    "__llvm_profile_register_function",
    "__llvm_profile_register_names_function",
    "__llvm_profile_runtime",
];

const STACK_PROTECTOR: &[&str] = &["__stack_chk_fail", "__stack_chk_guard"];

/// What a function with the attribute `word` will be made to call.
pub fn after_attribute(word: &[u8]) -> &'static [&'static str] {
    match word {
        b"sanitize_address" => &["__asan_*", "__sanitizer_*"],
        b"sanitize_hwaddress" => &["__hwasan_*"],
        b"sanitize_memory" => &["__msan_*"],
        b"sanitize_thread" => &["__tsan_*"],
        b"sanitize_type" => &["__tysan_*"],
        b"sanitize_numerical_stability" => &["__nsan_*"],
        b"sanitize_realtime" | b"sanitize_realtime_blocking" => &["__rtsan_*"],
        b"ssp" | b"sspstrong" | b"sspreq" => STACK_PROTECTOR,
        b"safestack" => &["__safestack_*"],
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
