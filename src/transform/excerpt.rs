//! Cuts a module down to some named symbols, whatever its roots are.

use super::sweep;
use crate::analysis::UseGraph;
use crate::ir::{Constant, IdSet, Linkage, List, Module, Operand, Pools, SymbolId, SymbolKind, Value, Visit};

pub struct Excerpt {
    pub uses: UseGraph,
    named: Vec<SymbolId>,
    /// The symbols that keep their definitions.
    pub defined: IdSet<SymbolId>,
    /// What their text mentions besides.
    declared: IdSet<SymbolId>,
}

impl Excerpt {
    /// With `has_all_uses`, everything that `named` reach stays defined.
    pub fn new(module: &Module, named: &[SymbolId], has_all_uses: bool) -> Self {
        let uses = UseGraph::new(module);
        let (mut defined, mut declared) = (IdSet::default(), IdSet::default());
        let mut work = named.to_vec();
        if has_all_uses {
            work.extend(named.iter().flat_map(|&id| UseGraph::list_members(module, id)));
            work = uses.reach(work);
        }
        while let Some(id) = work.pop() {
            if !defined.insert(id) {
                continue;
            }
            // LLVM has no alias of a declaration, and no address of a block in one.
            let is_alias = matches!(module.symbols[id].kind, SymbolKind::Alias(_) | SymbolKind::Ifunc(_));
            BlockOwners {
                pools: &module.pools,
                found: &mut work,
            }
            .symbol(&module.symbols[id]);
            let neighbours = uses.neighbours(id, petgraph::Direction::Outgoing);
            let mentioned = neighbours
                .iter()
                .filter(|(_, by)| !by.kind.is_hidden())
                .map(|(used, _)| *used);
            for used in mentioned.chain(UseGraph::list_members(module, id)) {
                if is_alias {
                    work.push(used);
                } else {
                    declared.insert(used);
                }
            }
        }
        Self {
            uses,
            named: named.to_vec(),
            defined,
            declared,
        }
    }

    pub fn cut_out(mut self, module: &mut Module) {
        for id in self.declared.iter() {
            if self.defined.insert(id) {
                module.make_declaration(id);
            }
        }
        // The next tool must not drop what was asked for.
        for id in self.named {
            let symbol = &mut module.symbols[id];
            symbol.linkage = match symbol.linkage {
                Linkage::Private | Linkage::Internal => Linkage::External,
                Linkage::Linkonce => Linkage::Weak,
                Linkage::LinkonceOdr | Linkage::AvailableExternally => Linkage::WeakOdr,
                lasting => lasting,
            };
        }
        sweep(module, &self.defined, 1);
        module.forget_derived_tables();
    }
}

/// Finds the functions whose blocks have their addresses taken in what it visits.
struct BlockOwners<'a> {
    pools: &'a Pools,
    found: &'a mut Vec<SymbolId>,
}

impl Visit for BlockOwners<'_> {
    fn value(&mut self, value: &Value) {
        match self.pools.as_constant(*value) {
            Some(Constant::BlockAddress { function, .. }) => self.found.extend(function.as_symbol()),
            Some(Constant::AsMetadata(_)) | None => {}
            Some(constant) => self.constant_parts(&constant),
        }
    }

    fn operand_list(&mut self, list: &List<Operand>) {
        self.pools[*list].iter().for_each(|operand| self.operand(operand));
    }
}
