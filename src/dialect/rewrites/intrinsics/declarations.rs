//! The intrinsics that a module declares.

use crate::ir::{Module, Name, SymbolId};
use crate::llvm::intrinsics::{Intrinsic, Namespace};

/// Each declaration of an intrinsic that the table knows. Those of debug info are converted with the debug info.
pub fn declared(module: &Module) -> impl Iterator<Item = (SymbolId, Intrinsic)> {
    module.symbols.iter().filter_map(|(id, symbol)| {
        let intrinsic = module.intrinsic_of(id)?;
        (!symbol.is_definition() && module.namespace_of(id) != Some(Namespace::Debug)).then_some((id, intrinsic))
    })
}

/// The declarations of the intrinsics that `is_wanted` picks.
pub fn declarations_of(module: &Module, is_wanted: impl Fn(Intrinsic) -> bool) -> Vec<SymbolId> {
    declared(module)
        .filter(|&(_, intrinsic)| is_wanted(intrinsic))
        .map(|(id, _)| id)
        .collect()
}

/// Removes a symbol that nothing mentions.
pub fn remove(module: &mut Module, id: SymbolId) {
    if let Some(Name::Named(name)) = module.symbols.remove(id).map(|symbol| symbol.name) {
        module.symbol_table.swap_remove(&name);
    }
}
