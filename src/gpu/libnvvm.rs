//! Tells a module that was written for NVIDIA's libNVVM, such as Numba's, from one that was written for LLVM.
//!
//! The same IR promises less there: any product may be fused with a sum, and an atomic has no ordering and covers one GPU.

use super::records::NVVM_VERSION;
use crate::ir::Module;

/// The release that its older reader is built on.
pub const OLDER_READER: u8 = 7;

/// How libNVVM's data layout ends, after its pointers. LLVM leaves out the entries that are its defaults.
pub const LAYOUT: &str = "i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-\
    v32:32:32-v64:64:64-v128:128:128-n16:32:64";

/// The version alone does not tell, since clang writes it too and libdevice brings it along.
pub fn is_written_for(module: &Module) -> bool {
    module.data_layout().text().ends_with(LAYOUT.as_bytes())
        && !module.rows(NVVM_VERSION).is_empty()
        && !module.dialect.has_code_for_llvm
}

/// Whether linking this module into one for libNVVM brings in code that needs LLVM's meaning. libdevice suits both.
pub fn has_code_for_llvm(module: &Module) -> bool {
    !is_written_for(module) && module.triple().text() != b"nvptx64-nvidia-gpulibs"
}
