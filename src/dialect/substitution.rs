//! Puts other types, constants and attributes wherever a module has them.

use super::walks::{SYMBOLS_PER_JOB, for_each_in, for_each_symbol};
use crate::ir::{Copier, Mapping, Module, Translation, VisitMut};

/// Asks `mapping` once about each entry of the pools, and then rewrites the module by table, on all threads. Returns the
/// mapping, for what it has noted.
pub fn substitute<M: Mapping>(module: &mut Module, mapping: M, threads: usize) -> M {
    let mut copier = Copier::within(&mut module.pools, mapping);
    let mut tables = &Translation::of(&mut copier);
    let mapping = copier.mapping;
    for_each_symbol(module, threads, |symbol| tables.apply(symbol));
    for_each_in(module.nodes.slots_mut(), 32 * SYMBOLS_PER_JOB, threads, |node| {
        // The visitor needs `&mut self`, so each call takes its own copy of the shared reference.
        let mut tables = tables;
        tables.node(node)
    });
    module.types.iter_mut().for_each(|(_, ty)| tables.type_definition(ty));
    module
        .groups
        .values_mut()
        .for_each(|group| tables.attrs(&mut group.attrs));
    module
        .named_metadata
        .values_mut()
        .flat_map(|list| &mut list.rows)
        .for_each(|row| tables.value(row));
    mapping
}
