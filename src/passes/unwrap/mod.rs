//! `unwrap-vectors` and `unwrap-esimd-vectors`: put vectors in place of the structs that only wrap one.
//!
//! They always retype variables and stack slots. They change a signature only where the program cannot tell, and
//! never that of a kernel, an intrinsic or a declared built-in.

mod evidence;
mod plan;
mod promote;
mod retype;
mod signature;
mod wrappers;

use self::wrappers::Wrappers;
use crate::Options;
use crate::analysis::{Roots, UseGraph};
use crate::collections::HashMap;
use crate::error::Error;
use crate::gpu::memory::NO_FLAT_SCRATCH;
use crate::gpu::sycl;
use crate::ir::{Attr, IdSet, Module, Replacements, SymbolId, TypeId, Value};
use crate::report::{Action, Journal};

pub fn run_everywhere(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    run(module, options, module.symbols.ids(), journal)
}

pub fn run_on_explicit_simd(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let marked = module
        .symbols
        .iter()
        .filter(|(_, symbol)| sycl::is_explicit_simd(module, symbol));
    run(module, options, marked.map(|(id, _)| id).collect(), journal)
}

/// Works on what `starts` reach.
fn run(module: &mut Module, options: &Options, starts: Vec<SymbolId>, journal: &mut Journal) -> Result<bool, Error> {
    if starts.is_empty() {
        return Ok(false);
    }
    let mut wrappers = Wrappers::new(module);
    if wrappers.is_empty() {
        return Ok(false);
    }
    let roots = Roots::find(module, options)?;
    let mut has_changed = false;
    // Passing one function's parameter by value can show that its caller's qualifies too, and retyping can settle
    // evidence that was in conflict.
    for round in 0.. {
        let uses = UseGraph::new(module);
        let scope: IdSet<SymbolId> = uses
            .reach_by_mentions(starts.iter().copied(), |_| false)
            .into_iter()
            .collect();
        let is_opaque = module.dialect.has_opaque_pointers();
        let evidence = if is_opaque {
            evidence::wrapper_params(module, &mut wrappers)
        } else {
            HashMap::default()
        };
        let old_types: Vec<(SymbolId, TypeId)> = if is_opaque {
            Vec::new()
        } else {
            scope.iter().map(|id| (id, module.address_type(id))).collect()
        };

        let retyped = retype::storage(module, &mut wrappers, &scope, journal);
        let facts = plan::Facts {
            roots: &roots,
            uses: &uses,
            scope: &scope,
            evidence: &evidence,
        };
        let (plans, refusals) = plan::signatures(module, &mut wrappers, facts);
        if round == 0 {
            for (id, reason) in refusals {
                journal.note(Action::Kept, "parameter", || (module.display_symbol(id), reason));
            }
        }
        let casting = signature::apply(module, &mut wrappers, &plans, journal);
        allow_flat_scratch(module, &uses, casting);
        cast_other_uses(module, &old_types);
        has_changed |= signature::rewrite_calls(module, &mut wrappers, &plans, &scope, journal);
        has_changed |= retyped.any || !plans.is_empty();
        if plans.is_empty() && !retyped.storage {
            break;
        }
    }
    Ok(has_changed)
}

/// The functions in `casting` now cast a stack slot to a generic pointer. Whatever may run them must allow for that.
fn allow_flat_scratch(module: &mut Module, uses: &UseGraph, mut casting: Vec<SymbolId>) {
    let mut affected = IdSet::default();
    while let Some(id) = casting.pop() {
        if affected.insert(id) {
            casting.extend(
                uses.neighbours(id, petgraph::Incoming)
                    .into_iter()
                    .map(|(user, _)| user),
            );
        }
    }
    let affected: Vec<SymbolId> = affected.iter().collect();
    module.remove_attrs(
        &affected,
        |pools, attr| matches!(attr, Attr::String(key, _) if pools.is(key, NO_FLAT_SCRATCH)),
    );
}

/// With typed pointers, a symbol's address has another type now, and its users still expect the old one.
fn cast_other_uses(module: &mut Module, old_types: &[(SymbolId, TypeId)]) {
    let mut casts: HashMap<Value, Value> = old_types
        .iter()
        .map(|&(id, old)| (Value::Symbol(id), module.address_as(id, old)))
        .collect();
    casts.retain(|symbol, cast| symbol != cast);
    if casts.is_empty() {
        return;
    }
    module.rewrite(Replacements(&casts));
    // Tables in metadata are read without looking through casts, and a field may have any type.
    let direct: HashMap<Value, SymbolId> = casts
        .iter()
        .filter_map(|(symbol, cast)| Some((*cast, symbol.as_symbol()?)))
        .collect();
    let types: HashMap<SymbolId, TypeId> = direct.values().map(|&id| (id, module.address_type(id))).collect();
    for field in module.nodes.iter_mut().flat_map(|(_, node)| &mut node.fields) {
        if let Some(id) = direct.get(&field.value) {
            (field.ty, field.value) = (Some(types[id]), Value::Symbol(*id));
        }
    }
}
