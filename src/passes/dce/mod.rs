//! `dce`: removes everything that the roots do not reach.
//!
//! It always removes unreached symbols, whatever their linkage, and the comdats, types, attribute groups and
//! metadata that nothing live uses. It never looks inside a live function for dead instructions.

mod census;
mod repair;
mod sweep;

pub use census::Census;
pub use sweep::sweep;

use crate::Options;
use crate::analysis::{Roots, UseGraph};
use crate::error::Error;
use crate::gpu;
use crate::ir::{Aggregate, IdSet, Module, Operand, SymbolId, Type};
use crate::report::{Action, Journal};

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<(), Error> {
    let roots = Roots::find(module, options)?;
    let live = UseGraph::new(module).live(&roots);
    for (id, symbol) in module.symbols.iter().filter(|(id, _)| !live.contains(*id)) {
        journal.note(Action::Removed, census::kind_of(symbol), || (module.display_symbol(id), String::new()));
    }
    remove_dead(module, roots, &live, Census::of_module(module), journal);
    Ok(())
}

/// The part of the pass that follows marking. `before` is what the input held, parsed or not.
pub fn remove_dead(module: &mut Module, roots: Roots, live: &IdSet<SymbolId>, before: Census, journal: &mut Journal) {
    for list in gpu::roots::USED_LISTS {
        let dropped = retain_rows(module, list, |module, row| !roots.drops_row(module, list, row.value));
        journal.count(Action::Removed, "list member", dropped);
    }
    journal.count(Action::Removed, "metadata row", sweep(module, live));
    before.count_losses(&Census::of_module(module), journal);
    journal.warn(roots.warnings);
}

/// Keeps some rows of the array variable `list`, and counts the others.
pub fn retain_rows(module: &mut Module, list: &str, keep: impl Fn(&Module, &Operand) -> bool) -> usize {
    let Some(id) = module.find_symbol(list) else { return 0 };
    let rows = module.symbols[id].initializer().map_or(&[][..], |rows| module.pools.elements(rows));
    let kept: Vec<Operand> = rows.iter().filter(|row| keep(module, row)).copied().collect();
    let dropped = rows.len() - kept.len();
    if dropped > 0 {
        set_rows(module, id, &kept);
    }
    dropped
}

/// Gives an array variable other rows, and the length to match.
pub fn set_rows(module: &mut Module, id: SymbolId, rows: &[Operand]) {
    if let Type::Array { element, .. } = module.shape(module.symbols[id].ty) {
        module.symbols[id].ty = module.pools.ty(Type::Array { len: rows.len() as u64, element });
    }
    let initializer = module.pools.aggregate(Aggregate::Array, rows);
    if let crate::ir::SymbolKind::Variable(variable) = &mut module.symbols[id].kind {
        variable.initializer = Some(initializer);
    }
}
