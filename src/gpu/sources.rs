//! Which source file a kernel comes from.

use super::{kernels, sycl};
use crate::ir::{Architecture, Module, Symbol, SymbolId, Value};
use crate::llvm::MetadataKind;

/// The attribute in which a link notes the source of a kernel, since only SYCL's compilers do that themselves.
pub const SOURCE: &str = "llpost-source";

fn is_for_cuda_or_hip(module: &Module) -> bool {
    matches!(module.triple().architecture, Architecture::Nvptx | Architecture::Amdgpu)
}

fn mark<'a>(module: &'a Module, kernel: &Symbol) -> Option<&'a [u8]> {
    [sycl::MODULE_ID, SOURCE]
        .into_iter()
        .find_map(|key| module.string_attr(kernel, key))
}

/// The kernels that a module for NVIDIA or AMD defines, and that do not name their source.
pub fn unmarked_kernels(module: &Module) -> Vec<SymbolId> {
    if !is_for_cuda_or_hip(module) {
        return Vec::new();
    }
    let is_unmarked = |symbol: &Symbol| symbol.is_definition() && mark(module, symbol).is_none();
    kernels::find(module)
        .iter()
        .filter(|&id| is_unmarked(&module.symbols[id]))
        .collect()
}

/// What tells the source of a kernel from the others of its module. Empty if nothing does.
pub fn of<'a>(module: &'a Module, kernel: &Symbol) -> &'a [u8] {
    mark(module, kernel)
        .or_else(|| by_debug_info(module, kernel))
        .unwrap_or_default()
}

/// Another linker leaves no mark, but keeps the compile units.
fn by_debug_info<'a>(module: &'a Module, kernel: &Symbol) -> Option<&'a [u8]> {
    if !is_for_cuda_or_hip(module) || module.rows(Module::COMPILE_UNITS).len() < 2 {
        return None;
    }
    let subprogram = module.attachment(&kernel.attachments, MetadataKind::Dbg)?;
    let file = module.field(module.field(subprogram, "unit")?, "file")?;
    match module.field(file, "filename")? {
        Value::Text(name) => Some(&module.pools[name]),
        _ => None,
    }
}
