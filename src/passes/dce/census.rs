//! How much a module holds, so that a report can say how much it lost.

use crate::ir::{Module, Symbol, SymbolKind};
use crate::report::{Action, Journal};

/// The numbers of the items that have no linkage.
#[derive(Default, PartialEq)]
pub struct Census {
    pub comdats: usize,
    pub types: usize,
    pub groups: usize,
    pub nodes: usize,
}

impl Census {
    pub fn of(module: &Module) -> Self {
        Self {
            comdats: module.comdats.iter().count(),
            types: module.types.iter().count(),
            groups: module.groups.values().filter(|group| !group.attrs.is_empty()).count(),
            nodes: module.nodes.iter().count(),
        }
    }

    pub fn count_losses(&self, after: &Self, journal: &mut Journal) {
        journal.count(Action::Removed, "comdat", self.comdats.saturating_sub(after.comdats));
        journal.count(Action::Removed, "type", self.types.saturating_sub(after.types));
        journal.count(
            Action::Removed,
            "attribute group",
            self.groups.saturating_sub(after.groups),
        );
        journal.count(Action::Removed, "metadata node", self.nodes.saturating_sub(after.nodes));
    }
}

/// What reports call a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Function,
    /// Of a function.
    Declaration,
    /// Or an ifunc.
    Alias,
    Variable,
}

impl Category {
    pub fn of(symbol: &Symbol) -> Self {
        match symbol.kind {
            SymbolKind::Function(_) if symbol.is_definition() => Self::Function,
            SymbolKind::Function(_) => Self::Declaration,
            SymbolKind::Alias(_) | SymbolKind::Ifunc(_) => Self::Alias,
            SymbolKind::Variable(_) => Self::Variable,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Declaration => "declaration",
            Self::Alias => "alias",
            Self::Variable => "variable",
        }
    }
}
