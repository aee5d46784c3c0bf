//! The marks that SYCL compilers leave in device code.

use super::itanium::unmangled_start;
use crate::ir::{Module, Symbol};

/// The attribute that names a function's translation unit.
pub const MODULE_ID: &str = "sycl-module-id";
/// The attribute by which the host finds a device global.
pub const UNIQUE_ID: &str = "sycl-unique-id";
/// The attribute that makes a variable a device global.
pub const DEVICE_GLOBAL_SIZE: &str = "sycl-device-global-size";
/// The attribute of a function that may be called through a pointer.
pub const REFERENCED_INDIRECTLY: &str = "referenced-indirectly";
/// The attribute of a virtual function.
pub const INDIRECTLY_CALLABLE: &str = "indirectly-callable";
/// The attachment of a function that is written in explicit SIMD.
pub const EXPLICIT_SIMD: &str = "sycl_explicit_simd";

/// Whether a name starts with one of `prefixes`, mangled or not.
pub fn has_prefix(name: &[u8], prefixes: &[&str]) -> bool {
    prefixes
        .iter()
        .any(|prefix| unmangled_start(name).starts_with(prefix.as_bytes()))
}

pub fn is_builtin(name: &[u8]) -> bool {
    has_prefix(name, &["__spirv_", "__sycl_", "__esimd_"])
}

pub fn is_explicit_simd(module: &Module, symbol: &Symbol) -> bool {
    symbol.function().is_some() && module.attachment(&symbol.attachments, EXPLICIT_SIMD).is_some()
}

/// Whether a name is an instance of `__builtin_invoke_simd`.
pub fn is_invoke_simd(name: &[u8]) -> bool {
    has_prefix(
        name,
        &[
            "__regcall3____builtin_invoke_simd",
            "__regcall4____builtin_invoke_simd",
            "__builtin_invoke_simd",
        ],
    )
}

/// The attribute by which Intel's back end knows a function that is called with a stack.
pub const STACK_CALL: &str = "VCStackCall";
/// The attribute of a function that `invoke_simd` is known to call.
pub const INVOKE_SIMD_TARGET: &str = "__invoke_simd_target";
pub const SUB_GROUP_SIZE: &str = "intel_reqd_sub_group_size";

/// Whether a declaration is matched by name and signature further down the toolchain.
pub fn has_fixed_signature(name: &[u8]) -> bool {
    has_prefix(name, &["__spirv_", "__sycl_", "__devicelib_"]) || is_invoke_simd(name)
}

/// How the name starts of the built-in that gives the address of a matrix's element.
pub const MATRIX_ACCESS: &[u8] = b"_Z19__spirv_AccessChain";
/// The target type inside a `joint_matrix`.
pub const COOPERATIVE_MATRIX: &str = "spirv.CooperativeMatrixKHR";

/// The attachment that has a row for each parameter of a function.
pub const PARAMETER_DECORATIONS: &str = "spirv.ParameterDecorations";
