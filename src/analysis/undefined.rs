//! What live code needs and nothing defines.

use crate::collections::HashSet;
use crate::gpu::families::Family;
use crate::gpu::{self, sections};
use crate::ir::{IdSet, Linkage, Module, SymbolId};

/// The live declarations that some later link must resolve. Intrinsics need no definition, a weak reference may
/// stay null, the launch provides dynamic shared memory, the linker the bounds of a section that has members, and the
/// back end or the driver a few functions.
pub fn undefined(module: &Module, live: &IdSet<SymbolId>) -> Vec<SymbolId> {
    let family = Family::of(module);
    let mut filled = HashSet::default();
    for section in module
        .symbols
        .iter()
        .filter_map(|(_, symbol)| sections::of(module, symbol))
    {
        filled.insert(sections::whole_of(section).to_vec());
    }
    // The arrays of constructors have bounds even when they are empty.
    let has_bounds = |section: &[u8]| section.starts_with(b".") || filled.contains(section);
    let is_missing = |&id: &SymbolId| {
        let symbol = &module.symbols[id];
        !symbol.is_definition()
            && symbol.linkage != Linkage::ExternWeak
            && !gpu::roots::is_reserved(module.name_of(id))
            && !gpu::storage::is_work_group_local(module, symbol)
            && !family.supplies(module.name_of(id))
            && !sections::bounded_by(module.name_of(id)).is_some_and(has_bounds)
    };
    live.iter().filter(is_missing).collect()
}
