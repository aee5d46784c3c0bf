//! The named metadata that each module of a link brings, and what its repeats mean.
//!
//! A list that is not here may mean something by its order or its count, as `llvm.printf.fmts` does.

/// Lists of which a consumer reads one row.
pub const VERSIONS: [&str; 4] = [
    "opencl.ocl.version",
    "opencl.spir.version",
    "opencl.cxx.version",
    NVVM_VERSION,
];
pub const NVVM_VERSION: &str = "nvvmir.version";

/// Lists whose rows together are one set of names.
pub const NAME_SETS: [&str; 2] = ["opencl.used.extensions", "opencl.used.optional.core.features"];

/// Lists in which a repeated row says nothing new.
pub const ROW_SETS: [&str; 16] = [
    "llvm.ident",
    "llvm.commandline",
    "llvm.dependent-libraries",
    "llvm.errno.tbaa",
    "opencl.compiler.options",
    "opencl.compiler.ext.options",
    "opencl.enable.FP_CONTRACT",
    "spirv.Source",
    "spirv.SourceExtension",
    "spirv.Generator",
    "spirv.MemoryModel",
    "spirv.Extension",
    "spirv.Capability",
    "sycl_aspects",
    "sycl_types_that_use_aspects",
    "sycl-esimd-split-status",
];

pub const PRINTF_FORMATS: &str = "llvm.printf.fmts";

/// The number by which code picks a row of [`PRINTF_FORMATS`]. HIP's rows all say 0, and are picked by a hash.
pub fn printf_format_id(row: &[u8]) -> Option<u32> {
    let digits = row.split(|&byte| byte == b':').next()?;
    std::str::from_utf8(digits).ok()?.parse().ok().filter(|&id| id != 0)
}
