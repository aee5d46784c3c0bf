//! `pin-entry-points` and `internalize`: tell later tools what they must keep, and what they may drop.

use crate::Options;
use crate::analysis::{Aliases, Roots, UseGraph, UseKind};
use crate::error::Error;
use crate::gpu::{self, roots::RootReason};
use crate::ir::{ComdatId, IdSet, Linkage, Module, SymbolId};
use crate::report::{Action, Journal};

/// Nothing in a module calls an entry point, so an inliner or a linker would discard a `linkonce` one.
pub fn pin_entry_points(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let mut has_changed = false;
    let roots = Roots::find(module, options)?;
    for (&id, &reason) in &roots.reasons {
        if !reason.is_entry_point() && reason != RootReason::RuntimeKernel {
            continue;
        }
        let pinned = match module.symbols[id].linkage {
            Linkage::Linkonce => Linkage::Weak,
            Linkage::LinkonceOdr => Linkage::WeakOdr,
            _ => continue,
        };
        module.symbols[id].linkage = pinned;
        has_changed = true;
        journal.note(Action::Rewritten, "entry point", || {
            (module.display_symbol(id), format!("now {}", pinned.word()))
        });
    }
    Ok(has_changed)
}

/// Makes local every definition that is no root, unless something else needs its name.
pub fn internalize(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let (roots, uses) = (Roots::find(module, options)?, UseGraph::new(module));
    Ok(internalize_among(module, roots, &uses, |_| true, journal))
}

/// Makes local what `library` holds, even in a module that will be linked again: each user has its own copy.
pub fn internalize_library(
    module: &mut Module,
    uses: &UseGraph,
    library: &IdSet<SymbolId>,
    options: &Options,
    journal: &mut Journal,
) -> Result<bool, Error> {
    let mut roots = Roots::find(module, options)?;
    roots
        .reasons
        .retain(|&id, reason| *reason != RootReason::Exported || !library.contains(id));
    Ok(internalize_among(
        module,
        roots,
        uses,
        |id| library.contains(id),
        journal,
    ))
}

fn internalize_among(
    module: &mut Module,
    roots: Roots,
    uses: &UseGraph,
    is_chosen: impl Fn(SymbolId) -> bool,
    journal: &mut Journal,
) -> bool {
    let (aliases, mut has_changed) = (Aliases::new(module), false);
    let hidden_uses = uses.hidden_uses(uses.live(&roots).iter());
    let pointer_targets: IdSet<SymbolId> = roots.pointer_targets.iter().copied().collect();
    let own_reason = |id: SymbolId| {
        let symbol = &module.symbols[id];
        let is_shared_state = !roots.is_closed && symbol.variable().is_some_and(|variable| !variable.constant);
        match symbol.linkage {
            _ if roots.contains(id) || pointer_targets.contains(id) => Some("it is a root"),
            Linkage::Private | Linkage::Internal => None,
            _ if !is_chosen(id) => Some("it is the program's"),
            Linkage::Appending | Linkage::AvailableExternally => Some("its linkage has no local form"),
            _ if gpu::roots::is_reserved(module.name_of(id)) => Some("its name belongs to LLVM"),
            _ if hidden_uses.get(&id) == Some(&UseKind::Asm) => Some("live assembly names it"),
            _ if hidden_uses.contains_key(&id) => Some("live code needs it in a way that an optimizer does not see"),
            _ if is_shared_state => Some("other modules must share the variable"),
            _ => None,
        }
    };
    let comdat_of = |id: SymbolId| module.symbols[aliases.object(id)].comdat(&module.pools);
    let definitions = || {
        module
            .symbols
            .iter()
            .filter(|(_, symbol)| symbol.is_definition())
            .map(|(id, _)| id)
    };
    let pinned: IdSet<ComdatId> = definitions()
        .filter(|&id| own_reason(id).is_some())
        .filter_map(comdat_of)
        .collect();
    let in_pinned = |id: SymbolId| {
        comdat_of(id)
            .filter(|&comdat| pinned.contains(comdat))
            .map(|_| "its comdat must stay whole")
    };
    let candidates = definitions().filter(|&id| is_chosen(id) && !roots.contains(id));
    let verdicts: Vec<_> = candidates.map(|id| (id, own_reason(id).or(in_pinned(id)))).collect();

    for (id, reason) in verdicts {
        let symbol = &mut module.symbols[id];
        let is_local = symbol.linkage.is_local();
        match reason {
            Some(_) if is_local => {}
            Some(reason) => journal.note(Action::Kept, "symbol", || {
                (module.display_symbol(id), reason.to_owned())
            }),
            None if is_local && symbol.comdat(&module.pools).is_none() => {}
            None => {
                // A later link could pick another module's copy of the comdat, and drop our local members with it.
                symbol.leave_comdat(&mut module.pools);
                has_changed = true;
                symbol.set_linkage(if is_local { symbol.linkage } else { Linkage::Internal });
                journal.note(Action::Rewritten, "symbol", || {
                    (module.display_symbol(id), "now local".to_owned())
                });
            }
        }
    }
    journal.warn(roots.warnings);
    has_changed
}
