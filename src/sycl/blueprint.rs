//! What each image is to hold, and the cutting of its module from the input.

use super::groups::{EntryGroup, Planner};
use crate::gpu::roots::USED_LISTS;
use crate::ir::{Id, IdSet, Linkage, Module, Operand, SymbolId};
use crate::split::Extractor;
use crate::transform;

/// One image, in terms of the input's symbols.
pub struct Blueprint {
    /// In order.
    symbols: Vec<SymbolId>,
    /// What becomes of each of `symbols`.
    roles: Vec<Role>,
    /// Whether all its entry points are ESIMD.
    is_esimd: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A variable or a declaration, which stays as it is.
    Unchanged,
    /// A function that another image defines.
    Declared,
    Function(Linkage),
    EntryPoint(Linkage),
}

/// The module of an image, before anything in it is lowered.
pub struct Cutout {
    pub module: Module,
    pub entry_points: Vec<SymbolId>,
    pub is_esimd: bool,
}

impl Blueprint {
    /// The images of a group of entry points.
    pub fn of_group(planner: &Planner, extractor: &Extractor, group: &[SymbolId]) -> Vec<Self> {
        let of_part = |EntryGroup { entry_points, is_esimd }| {
            let symbols = planner.contents(group, &entry_points, extractor);
            let role = |&id: &SymbolId| match planner.linkage(&entry_points, id) {
                _ if planner.is_declared(group, id) => Role::Declared,
                _ if !planner.has_body(id) => Role::Unchanged,
                linkage if entry_points.binary_search(&id).is_ok() => Role::EntryPoint(linkage),
                linkage => Role::Function(linkage),
            };
            Self {
                roles: symbols.iter().map(role).collect(),
                symbols,
                is_esimd,
            }
        };
        planner.parts(group).into_iter().map(of_part).collect()
    }

    /// Copies the image's part of the input, at the cost of that part.
    pub fn extract(&self, extractor: &Extractor) -> Cutout {
        let is_declared = |id| {
            self.symbols
                .binary_search(&id)
                .is_ok_and(|place| self.roles[place] == Role::Declared)
        };
        let module = extractor.extract(&self.symbols, &self.symbols, is_declared);
        self.assign_roles(module, (0..self.symbols.len()).map(SymbolId::from_index))
    }

    /// Removes all else from the input. That costs the whole input, but far less for each thing in it.
    pub fn carve(&self, mut module: Module) -> Cutout {
        let kept: IdSet<SymbolId> = self.symbols.iter().copied().collect();
        for list in USED_LISTS {
            let is_here = |module: &Module, row: &Operand| {
                module.pools.first_symbol(row.value).is_none_or(|id| kept.contains(id))
            };
            transform::retain_rows(&mut module, list, is_here);
        }
        for (&id, &role) in self.symbols.iter().zip(&self.roles) {
            if role == Role::Declared {
                module.make_declaration(id);
            }
        }
        let mut cutout = self.assign_roles(module, self.symbols.iter().copied());
        cutout.module.forget_derived_tables();
        transform::sweep(&mut cutout.module, &kept, 1);
        cutout
    }

    /// `places` are the ids that the symbols have in `module`.
    fn assign_roles(&self, mut module: Module, places: impl Iterator<Item = SymbolId>) -> Cutout {
        let mut entry_points = Vec::new();
        for (id, &role) in places.zip(&self.roles) {
            let (Role::Function(linkage) | Role::EntryPoint(linkage)) = role else {
                continue;
            };
            module.symbols[id].set_linkage(linkage);
            if linkage == Linkage::Internal {
                module.symbols[id].leave_comdat(&mut module.pools);
            }
            if matches!(role, Role::EntryPoint(_)) {
                entry_points.push(id);
            }
        }
        Cutout {
            module,
            entry_points,
            is_esimd: self.is_esimd,
        }
    }
}
