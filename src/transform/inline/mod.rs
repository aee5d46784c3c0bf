//! Puts the bodies of functions in place of the calls that a policy chooses.
//!
//! All calls are decided first, from the callees up, on sizes alone. Bodies are then copied from the callers down, and
//! only into the functions that stay. So the time is that of the result, however deep the calls nest.

mod metadata;
mod obstacles;
mod plan;
mod splice;
mod stack;

pub use self::plan::InlineCandidate;
use self::plan::Plan;
use self::splice::Splicer;
use super::sweep;
use crate::Options;
use crate::error::Error;
use crate::ir::{Attr, AttrIndex, AttrKind, IdSet, Layout, Module, SymbolId};
use crate::report::{Action, Journal};

/// Whatever the policy, a module gains at most this many instructions, and this many more for each that it has.
const MODULE_GROWTH: usize = 2_000_000;
const MODULE_GROWTH_FACTOR: usize = 50;

/// Inlines each direct call that `wants` picks, unless that could change its meaning; the journal says which those are.
/// `noinline` and `optnone` are the policy's to mind. A callee that LLVM may discard goes with its last call, unless it is
/// a root. A call that only becomes direct by inlining is left for another run.
///
/// Returns whether anything changed.
pub fn inline(
    module: &mut Module,
    options: &Options,
    journal: &mut Journal,
    wants: impl FnMut(&Module, &InlineCandidate) -> bool,
) -> Result<bool, Error> {
    let mut layout = Layout::new(module);
    let plan = Plan::new(module, options, &mut layout, journal, wants)?;
    let size: usize = module
        .symbols
        .iter()
        .filter_map(|(_, symbol)| symbol.body())
        .map(plan::whole_weight)
        .sum();
    let mut splicer = Splicer::new(&plan, layout, MODULE_GROWTH + MODULE_GROWTH_FACTOR * size);

    let (mut is_inlined, mut is_still_called, mut gone) = (IdSet::default(), IdSet::default(), IdSet::default());
    let mut may_loop_forever = Vec::new();
    for &caller in &plan.callers_first {
        if is_inlined.contains(caller) && !is_still_called.contains(caller) && plan.is_removable(caller) {
            gone.insert(caller);
            journal.note(Action::Removed, "function", || {
                (module.display_symbol(caller), String::new())
            });
            continue;
        }
        let callees = splicer.expand(module, caller, journal);
        for &callee in &callees {
            is_inlined.insert(callee);
        }
        let has =
            |id: SymbolId, kinds: &[AttrKind]| module.has_attr_at(&module.symbols[id], AttrIndex::Function, kinds);
        if callees
            .iter()
            .any(|&id| plan.has_loop(id) && !has(id, &[AttrKind::MustProgress, AttrKind::WillReturn]))
        {
            may_loop_forever.push(caller);
        }
        if callees.iter().any(|&id| has(id, &[AttrKind::Convergent])) && !has(caller, &[AttrKind::Convergent]) {
            let convergent = Attr::Enum(AttrKind::Convergent);
            module.add_attr(caller, convergent);
        }
        for (_, callee) in plan::direct_calls(module, caller) {
            is_still_called.insert(callee);
        }
    }
    // The promise to make progress would now cover loops that never gave it.
    module.remove_attrs(&may_loop_forever, |_, attr| attr.is(AttrKind::MustProgress));
    if gone.iter().next().is_some() {
        let staying = module
            .symbols
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| !gone.contains(id))
            .collect();
        module.forget_derived_tables();
        sweep(module, &staying, 1);
    }
    Ok(is_inlined.iter().next().is_some())
}
