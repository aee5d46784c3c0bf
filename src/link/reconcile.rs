//! What the symbols of one name leave on the one that wins.

use super::layouts::Layouts;
use super::resolve::{Contest, Member};
use crate::ir::{Attr, Pools, Symbol, SymbolKind};

/// Gives the winner the strictest visibility and alignment, and takes from it what any other member does not promise.
pub fn reconcile(winner: &mut Symbol, contest: &Contest, layouts: &mut Layouts, pools: &mut Pools) {
    if contest.members.len() == 1 {
        return;
    }
    let parts = layouts.parts;
    let members =
        || contest.members.iter().map(|&(part, id)| (&parts[part].module.pools, &parts[part].module.symbols[id]));
    let visibility = ["hidden", "protected"]
        .into_iter()
        .find(|word| members().any(|(pools, symbol)| pools.has_attr(symbol.modifiers, &[word])));
    if let Some(word) = visibility
        && !pools.has_attr(winner.modifiers, &["dllimport", "dllexport"])
    {
        let others =
            pools.without_attrs(winner.modifiers, &["default", "hidden", "protected", "dso_local", "dso_preemptable"]);
        winner.modifiers = pools.edited(others, |attrs, pools| attrs.insert(0, pools.word(word)));
    }

    const UNNAMED_ADDR: [&str; 2] = ["local_unnamed_addr", "unnamed_addr"];
    let strength = |(pools, symbol): (&Pools, &Symbol)| {
        UNNAMED_ADDR
            .iter()
            .position(|word| pools.has_attr(symbol.modifiers, &[word]) || pools.has_attr(symbol.properties, &[word]))
    };
    let weakest = members().map(strength).min().flatten().map(|position| pools.word(UNNAMED_ADDR[position]));
    let list = if winner.function().is_some() { &mut winner.properties } else { &mut winner.modifiers };
    *list = pools.edited(*list, |attrs, pools| {
        *attrs = attrs
            .iter()
            .filter_map(|&attr| if pools.attr_is(attr, &UNNAMED_ADDR) { weakest } else { Some(attr) })
            .collect();
    });

    // Padding would break a table that is laid out in a section.
    let is_in_table = winner.is_definition() && pools.has_attr(winner.properties, &["section"]);
    if winner.variable().is_some()
        && !is_in_table
        && let Some(align) = stricter_align(contest, layouts)
    {
        let others = pools.without_attrs(winner.properties, &["align"]);
        winner.properties = pools.edited(others, |attrs, _| attrs.push(Attr::Align(align)));
    }
    if let SymbolKind::Variable(variable) = &mut winner.kind {
        variable.constant &= variable.initializer.is_some()
            || members().all(|(_, symbol)| symbol.variable().is_none_or(|other| other.constant));
    }
}

/// The alignment that the code of some part counts on, if the winner has less.
fn stricter_align(contest: &Contest, layouts: &mut Layouts) -> Option<u64> {
    let parts = layouts.parts;
    let stated = |&(part, id): &Member| {
        let module = &parts[part].module;
        module.pools.attr_number(module.symbols[id].properties, "align")
    };
    let mut align = |member @ &(part, id): &Member| {
        let symbol = &parts[part].module.symbols[id];
        symbol.variable()?;
        stated(member).or_else(|| layouts.natural_align(part, symbol.ty))
    };
    let own = align(&contest.winner).unwrap_or(1);
    contest.members.iter().filter_map(align).max().filter(|&strictest| strictest > own)
}
