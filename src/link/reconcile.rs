//! What the symbols of one name leave on the one that wins.

use super::layouts::Layouts;
use super::resolve::{Contest, Member};
use crate::ir::{Attr, AttrKind, Pools, Symbol, SymbolKind, Visibility};

/// Gives the winner the strictest visibility and alignment, and takes from it what any other member does not promise.
pub fn reconcile(winner: &mut Symbol, contest: &Contest, layouts: &mut Layouts, pools: &mut Pools) {
    if contest.members.len() == 1 {
        return;
    }
    let parts = layouts.parts;
    let members = || {
        contest
            .members
            .iter()
            .map(|&(part, id)| &parts[part].module.symbols[id])
    };
    let strictest = members()
        .map(|symbol| symbol.modifiers.visibility)
        .max()
        .unwrap_or_default();
    if strictest != Visibility::Default && winner.modifiers.dll_storage.is_none() {
        winner.modifiers.visibility = strictest;
        winner.modifiers.is_dso_local = false;
    }
    winner.modifiers.unnamed_addr = members().map(|symbol| symbol.modifiers.unnamed_addr).min().flatten();

    // Padding would break a table that is laid out in a section.
    let is_in_table = winner.is_definition() && winner.section(pools).is_some();
    if winner.variable().is_some()
        && !is_in_table
        && let Some(align) = stricter_align(contest, layouts)
    {
        let others = pools.without_attrs(winner.properties, &[AttrKind::Alignment]);
        winner.properties = pools.edited(others, |attrs, _| attrs.push(Attr::align(align)));
    }
    if let SymbolKind::Variable(variable) = &mut winner.kind {
        variable.constant &= variable.initializer.is_some()
            || members().all(|symbol| symbol.variable().is_none_or(|other| other.constant));
    }
}

/// The alignment that the code of some part counts on, if the winner has less.
fn stricter_align(contest: &Contest, layouts: &mut Layouts) -> Option<u64> {
    let parts = layouts.parts;
    let stated = |&(part, id): &Member| {
        let module = &parts[part].module;
        module.pools.alignment(module.symbols[id].properties)
    };
    let mut align = |member @ &(part, id): &Member| {
        let symbol = &parts[part].module.symbols[id];
        symbol.variable()?;
        stated(member).or_else(|| layouts.natural_align(part, symbol.ty))
    };
    let own = align(&contest.winner).unwrap_or(1);
    contest
        .members
        .iter()
        .filter_map(align)
        .max()
        .filter(|&strictest| strictest > own)
}
