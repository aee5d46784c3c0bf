//! `dce`: removes everything that the roots do not reach.
//!
//! It always removes unreached symbols, whatever their linkage, and the comdats, types, attribute groups and
//! metadata that nothing live uses. It never looks inside a live function for dead instructions.

mod census;

pub use census::{Category, Census};

use crate::Options;
use crate::analysis::{Roots, UseGraph};
use crate::error::Error;
use crate::gpu;
use crate::ir::{IdSet, Module, SymbolId};
use crate::report::{Action, Journal};
use crate::transform::{retain_rows_of, retype_listed_lists, sweep};

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let roots = Roots::find(module, options)?;
    let live = UseGraph::on_threads(module, options.threads).live(&roots);
    let mut has_removed = false;
    for (id, symbol) in module.symbols.iter().filter(|(id, _)| !live.contains(*id)) {
        has_removed = true;
        journal.note(Action::Removed, Category::of(symbol).name(), || {
            (module.display_symbol(id), String::new())
        });
    }
    Ok(remove_dead(module, roots, &live, Census::of(module), options.threads, journal) | has_removed)
}

/// The part of the pass that follows marking. `before` is what the input held, read or not.
/// Returns whether anything but symbols went.
pub fn remove_dead(
    module: &mut Module,
    roots: Roots,
    live: &IdSet<SymbolId>,
    before: Census,
    threads: usize,
    journal: &mut Journal,
) -> bool {
    let mut members = 0;
    if roots.unlisted.iter().next().is_some() {
        for list in gpu::roots::used_lists(module) {
            members += retain_rows_of(module, list, |module, row| !roots.drops_row(module, row.value));
        }
        retype_listed_lists(module);
    }
    let rows = sweep(module, live, threads);
    let after = Census::of(module);
    journal.count(Action::Removed, "list member", members);
    journal.count(Action::Removed, "metadata row", rows);
    before.count_losses(&after, journal);
    journal.warn(roots.warnings);
    members + rows > 0 || before != after
}
