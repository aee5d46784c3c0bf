//! Removes symbols, and then whatever only they used.

use super::repair::Repair;
use crate::collections::HashSet;
use crate::ir::{ComdatId, IdSet, Mention, Mentions, Module, NamedTypeId, NodeId, SymbolId, Value, Visit};

/// Keeps the symbols in `live`, which must hold everything that their code and data use.
/// Returns how many rows of named metadata went.
pub fn sweep(module: &mut Module, live: &IdSet<SymbolId>) -> usize {
    module.symbols.retain(live);
    module.symbol_table.retain(|_, id| live.contains(*id));
    let mut repair = Repair { live, dropped_rows: 0 };
    repair.named_metadata(module);
    repair.symbols(module);

    let mut used = Used::default();
    let units = module.pools.find_str(Module::COMPILE_UNITS);
    let mut mentions = Mentions::new(&module.pools, |mention| used.note(mention));
    module.symbols.iter().for_each(|(_, symbol)| mentions.symbol(symbol));
    module.asm.iter().for_each(|asm| mentions.module_asm(asm));
    let other_lists = module.named_metadata.iter().filter(|(name, _)| Some(**name) != units);
    other_lists
        .flat_map(|(_, list)| &list.rows)
        .for_each(|row| mentions.value(row));
    units_of_variables(module).for_each(|unit| mentions.value(&unit));
    used.close(module, &repair);

    if let Some(list) = units.and_then(|units| module.named_metadata.get_mut(&units)) {
        let before = list.rows.len();
        list.rows
            .retain(|row| row.as_node().is_some_and(|unit| used.nodes.contains(unit)));
        repair.dropped_rows += before - list.rows.len();
    }
    module.nodes.retain(&used.nodes);
    module.types.retain(&used.types);
    module.comdats.retain(&used.comdats);
    module.groups.retain(|number, _| used.groups.contains(number));
    repair.dropped_rows
}

/// The compile units that list a variable of the module. The variable's own record need not lead to its unit.
fn units_of_variables(module: &Module) -> impl Iterator<Item = Value> {
    let variables = module.symbols.iter().filter(|(_, symbol)| symbol.variable().is_some());
    let records: HashSet<Value> = variables
        .flat_map(|(_, symbol)| &symbol.attachments)
        .map(|attached| attached.node)
        .collect();
    module.rows(Module::COMPILE_UNITS).iter().copied().filter(move |&unit| {
        let globals = module
            .field(unit, "globals")
            .map_or(&[][..], |list| module.fields(list));
        !records.is_empty() && globals.iter().any(|record| records.contains(&record.value))
    })
}

/// What the symbols that stay have been found to use.
#[derive(Default)]
struct Used {
    nodes: IdSet<NodeId>,
    types: IdSet<NamedTypeId>,
    comdats: IdSet<ComdatId>,
    groups: HashSet<u32>,
    /// What is marked, but has not been looked into.
    pending: Vec<Mention>,
}

impl Used {
    fn note(&mut self, mention: Mention) {
        let is_new = match mention {
            Mention::Node(id) => self.nodes.insert(id),
            Mention::Type(id) => self.types.insert(id),
            Mention::Group(number) => self.groups.insert(number),
            Mention::Comdat(id) => self.comdats.insert(id),
            _ => false,
        };
        if is_new {
            self.pending.push(mention);
        }
    }

    /// Marks what the marked things use. A node is repaired first, so that what it loses is not marked.
    fn close(&mut self, module: &mut Module, repair: &Repair) {
        while let Some(mention) = self.pending.pop() {
            if let Mention::Node(id) = mention {
                repair.fields(&mut module.nodes[id].fields, &mut module.pools);
            }
            let mut mentions = Mentions::new(&module.pools, |mention| self.note(mention));
            match mention {
                Mention::Node(id) => mentions.node(&module.nodes[id]),
                Mention::Type(id) => mentions.type_definition(&module.types[id]),
                Mention::Group(number) => module
                    .groups
                    .get(&number)
                    .iter()
                    .for_each(|group| mentions.attrs(&group.attrs)),
                _ => {}
            }
        }
    }
}
