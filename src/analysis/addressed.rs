//! The blocks whose addresses are taken.

use crate::collections::HashSet;
use crate::ir::{Constant, Function, Id, IdSet, LocalId, Module, Name, SymbolId};

/// It reads the pool of constants, so an address that nothing uses any more may still count.
#[derive(Default)]
pub struct AddressedBlocks {
    functions: IdSet<SymbolId>,
    blocks: HashSet<(SymbolId, Name)>,
}

impl AddressedBlocks {
    pub fn new(module: &Module) -> Self {
        let mut addressed = Self::default();
        for id in module.pools.all_constants() {
            if let Constant::BlockAddress { function, block } = module.pools[id]
                && let Some(function) = function.as_symbol()
            {
                addressed.functions.insert(function);
                addressed.blocks.insert((function, block));
            }
        }
        addressed
    }

    pub fn has_any(&self, function: SymbolId) -> bool {
        self.functions.contains(function)
    }

    pub fn contains(&self, symbol: SymbolId, function: &Function, label: LocalId) -> bool {
        self.has_any(symbol) && self.blocks.contains(&(symbol, function.locals[label.index()]))
    }
}
