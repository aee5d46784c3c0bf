//! What live code needs and nothing defines.

use crate::gpu;
use crate::ir::{IdSet, Linkage, Module, SymbolId};

/// The live declarations that some later link must resolve. Intrinsics need no definition, a weak reference may
/// stay null, and the launch provides dynamic shared memory.
pub fn undefined(module: &Module, live: &IdSet<SymbolId>) -> Vec<SymbolId> {
    let is_missing = |&id: &SymbolId| {
        let symbol = &module.symbols[id];
        !symbol.is_definition()
            && symbol.linkage != Linkage::ExternWeak
            && !gpu::roots::is_reserved(module.name_of(id))
            && !gpu::storage::is_work_group_local(module, symbol)
    };
    live.iter().filter(is_missing).collect()
}
