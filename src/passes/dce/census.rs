//! How much a module holds, so that a report can say how much it lost.

use crate::ir::{Module, Symbol, SymbolKind};
use crate::report::{Action, Journal};
use crate::text::{ItemKind, Outline};

/// The numbers of the items that have no linkage.
pub struct Census([usize; 4]);

const KINDS: [(ItemKind, &str); 4] = [
    (ItemKind::Comdat, "comdat"),
    (ItemKind::Type, "type"),
    (ItemKind::Group, "attribute group"),
    (ItemKind::Node, "metadata node"),
];

impl Census {
    pub fn of_module(module: &Module) -> Self {
        let groups = module.groups.values().filter(|group| !group.attrs.is_empty()).count();
        Self([module.comdats.iter().count(), module.types.iter().count(), groups, module.nodes.iter().count()])
    }

    pub fn of_outline(outline: Outline) -> Self {
        // An attribute group may be defined again, and then only its last definition counts.
        let counts = |kind: ItemKind| outline.ids(|found| found == kind).filter(|&id| !outline.is_replaced(id)).count();
        Self(KINDS.map(|(kind, _)| counts(kind)))
    }

    pub fn count_losses(&self, after: &Self, journal: &mut Journal) {
        for ((before, after), (_, name)) in self.0.iter().zip(after.0).zip(KINDS) {
            journal.count(Action::Removed, name, before.saturating_sub(after));
        }
    }

    /// What reports call the symbol that an item defines.
    pub fn kind_of_item(kind: ItemKind) -> &'static str {
        match kind {
            ItemKind::Definition => "function",
            ItemKind::Declaration => "declaration",
            ItemKind::Alias => "alias",
            _ => "variable",
        }
    }
}

pub fn kind_of(symbol: &Symbol) -> &'static str {
    Census::kind_of_item(match symbol.kind {
        SymbolKind::Function(_) if symbol.is_definition() => ItemKind::Definition,
        SymbolKind::Function(_) => ItemKind::Declaration,
        SymbolKind::Alias(_) | SymbolKind::Ifunc(_) => ItemKind::Alias,
        SymbolKind::Variable(_) => ItemKind::Variable,
    })
}
