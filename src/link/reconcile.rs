//! What the symbols of one name leave on the one that wins.

use super::Part;
use super::resolve::Contest;
use crate::ir::{Attr, Linkage, Pools, Symbol, SymbolKind};

/// Gives the winner the strictest visibility, and takes from it what any other member does not promise.
pub fn reconcile(winner: &mut Symbol, contest: &Contest, parts: &[Part], pools: &mut Pools) {
    if contest.members.len() == 1 {
        return;
    }
    let members =
        || contest.members.iter().map(|&(part, id)| (&parts[part].module.pools, &parts[part].module.symbols[id]));
    let visibility = ["hidden", "protected"]
        .into_iter()
        .find(|word| members().any(|(pools, symbol)| pools.has_attr(symbol.modifiers, &[word])));
    if let Some(word) = visibility.filter(|_| !pools.has_attr(winner.modifiers, &["dllimport", "dllexport"])) {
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

    let common_align = members()
        .filter(|(_, symbol)| symbol.linkage == Linkage::Common)
        .filter_map(|(pools, symbol)| pools.attr_number(symbol.properties, "align"));
    if let Some(align) = common_align.max().filter(|_| winner.linkage == Linkage::Common) {
        let others = pools.without_attrs(winner.properties, &["align"]);
        winner.properties = pools.edited(others, |attrs: &mut Vec<Attr>, pools| attrs.push(pools.align_attr(align)));
    }
    if let SymbolKind::Variable(variable) = &mut winner.kind {
        variable.constant &= variable.initializer.is_some()
            || members().all(|(_, symbol)| symbol.variable().is_none_or(|other| other.constant));
    }
}
