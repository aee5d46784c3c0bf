//! What aliases stand for.

use crate::collections::HashMap;
use crate::ir::{IdSet, Module, SymbolId, SymbolKind};

/// The function or variable behind each alias. An alias in a cycle, or of no symbol, has none.
pub struct Aliases(HashMap<SymbolId, SymbolId>);

impl Aliases {
    pub fn new(module: &Module) -> Self {
        let next = |alias: SymbolId| {
            let SymbolKind::Alias(target) = &module.symbols[alias].kind else {
                return None;
            };
            module.pools.first_symbol(target.value)
        };
        let is_alias = |id: SymbolId| matches!(module.symbols[id].kind, SymbolKind::Alias(_));
        let (mut targets, mut visited) = (HashMap::default(), IdSet::default());
        for (first, _) in module.symbols.iter().filter(|(id, _)| is_alias(*id)) {
            let (mut chain, mut last) = (Vec::new(), Some(first));
            while let Some(alias) = last.filter(|&id| is_alias(id) && visited.insert(id)) {
                chain.push(alias);
                last = next(alias);
            }
            if let Some(target) = last.and_then(|id| {
                if is_alias(id) {
                    targets.get(&id).copied()
                } else {
                    Some(id)
                }
            }) {
                targets.extend(chain.into_iter().map(|alias| (alias, target)));
            }
        }
        Self(targets)
    }

    /// What is behind `id`, or else `id` itself.
    pub fn object(&self, id: SymbolId) -> SymbolId {
        self.0.get(&id).copied().unwrap_or(id)
    }
}
