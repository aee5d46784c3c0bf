//! Drops the constructors and destructors that belong to a definition which has lost.

use super::LinkInput;
use super::resolve::Resolution;
use crate::gpu::roots::CONSTRUCTOR_LISTS;
use crate::ir::{Module, Operand, SymbolId};
use crate::transform;

/// The fields of a row are a priority, a function and, in most, the symbol that the function sets up.
const FUNCTION: usize = 1;
const KEY: usize = 2;

/// A row goes if its key is another part's now. A library's own definition of that is a declaration by this time.
pub fn drop_lost_rows(parts: &mut [LinkInput], resolution: &mut Resolution) {
    for index in 0..parts.len() {
        for list in CONSTRUCTOR_LISTS {
            let module = &parts[index].module;
            let Some(id) = module.find_symbol(list) else { continue };
            let Some(initializer) = module.symbols[id].initializer() else {
                continue;
            };
            let has_lost = |key: SymbolId| {
                let winner = resolution.contest((index, key)).map(|contest| contest.winner);
                let is_outdone = winner
                    .is_some_and(|(part, winner)| part != index && parts[part].module.symbols[winner].is_definition());
                is_outdone || resolution.optional[index].contains(key)
            };
            let (lost, kept): (Vec<Operand>, Vec<Operand>) = module
                .pools
                .elements(initializer)
                .iter()
                .partition(|row| symbol_in(module, row, KEY).is_some_and(has_lost));
            if lost.is_empty() {
                continue;
            }
            for function in lost.iter().filter_map(|row| symbol_in(module, row, FUNCTION)) {
                if module.symbols[function].linkage.is_local() {
                    resolution.optional[index].insert(function);
                }
            }
            transform::set_rows(&mut parts[index].module, id, &kept);
        }
    }
}

fn symbol_in(module: &Module, row: &Operand, field: usize) -> Option<SymbolId> {
    module
        .pools
        .strip_casts(module.pools.elements(row.value).get(field)?.value)
        .as_symbol()
}
