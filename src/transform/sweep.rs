//! Removes symbols, and then whatever only they used.

use super::repair::Repair;
use crate::collections::HashSet;
use crate::ir::{
    ComdatId, IdSet, Mention, Mentions, Module, NamedTypeId, NodeId, SharedIdSet, Str, SymbolId, Value, Visit,
};
use crate::parallel;

/// Keeps the symbols in `live`, which must hold everything that their code and data use.
/// Returns how many rows of named metadata went.
pub fn sweep(module: &mut Module, live: &IdSet<SymbolId>, threads: usize) -> usize {
    module.symbols.retain(live);
    module.symbol_table.retain(|_, id| live.contains(*id));
    let mut repair = Repair { live, dropped_rows: 0 };
    repair.named_metadata(module);
    repair.symbols(module);

    let units = module.pools.find_str(Module::COMPILE_UNITS);
    let mut used = Used::by_symbols_and_lists(module, units, &repair, threads);
    // A node is repaired before it is looked into, so that what it loses is not marked.
    while let Some(id) = used.unrepaired.pop() {
        repair.fields(&mut module.nodes[id].fields, &mut module.pools);
        let mut marker = Marker::new(module, &used.marks, &repair);
        marker.mentions().node(&module.nodes[id]);
        marker.close();
        used.groups.extend(marker.groups);
        used.unrepaired.extend(marker.unrepaired);
    }
    let Marks { nodes, types, comdats } = &used.marks;

    if let Some(list) = units.and_then(|units| module.named_metadata.get_mut(&units)) {
        let before = list.rows.len();
        list.rows
            .retain(|row| row.as_node().is_some_and(|unit| nodes.contains(unit)));
        repair.dropped_rows += before - list.rows.len();
    }
    module.nodes.retain(&nodes.to_set());
    module.types.retain(&types.to_set());
    module.comdats.retain(&comdats.to_set());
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
struct Used {
    marks: Marks,
    groups: HashSet<u32>,
    /// The nodes that are marked, but not looked into, because they name a symbol that is gone.
    unrepaired: Vec<NodeId>,
}

/// All threads share these, so that each entity is looked into once.
struct Marks {
    nodes: SharedIdSet<NodeId>,
    types: SharedIdSet<NamedTypeId>,
    comdats: SharedIdSet<ComdatId>,
}

impl Used {
    /// `units` is the name of the list of compile units, which keeps none by itself.
    fn by_symbols_and_lists(module: &Module, units: Option<Str>, repair: &Repair, threads: usize) -> Self {
        let marks = Marks {
            nodes: SharedIdSet::new(module.nodes.bound()),
            types: SharedIdSet::new(module.types.bound()),
            comdats: SharedIdSet::new(module.comdats.bound()),
        };
        let ids = module.symbols.ids();
        let batches = module.batches(&ids);
        // A small module is swept in less time than a thread takes to start.
        let threads = parallel::thread_count(threads, batches.len() / 4);
        let mut markers: Vec<Marker> = (0..threads).map(|_| Marker::new(module, &marks, repair)).collect();
        parallel::map_with_states(&mut markers, batches, |marker, batch| {
            for &id in batch {
                marker.mentions().symbol(&module.symbols[id]);
                marker.close();
            }
        });
        let first = &mut markers[0];
        module.asm.iter().for_each(|asm| first.mentions().module_asm(asm));
        let other_lists = module.named_metadata.iter().filter(|(name, _)| Some(**name) != units);
        let rows = other_lists.flat_map(|(_, list)| &list.rows).copied();
        rows.chain(units_of_variables(module))
            .for_each(|row| first.mentions().value(&row));
        first.close();

        let (mut groups, mut unrepaired) = (HashSet::default(), Vec::new());
        for marker in markers {
            groups.extend(marker.groups);
            unrepaired.extend(marker.unrepaired);
        }
        // The repairs are made in the same order, however the threads shared the work.
        unrepaired.sort_unstable();
        Self {
            marks,
            groups,
            unrepaired,
        }
    }
}

/// One thread's part of the marking.
struct Marker<'a> {
    module: &'a Module,
    marks: &'a Marks,
    repair: &'a Repair<'a>,
    groups: HashSet<u32>,
    unrepaired: Vec<NodeId>,
    /// What is marked, but has not been looked into.
    pending: Vec<Mention>,
}

impl<'a> Marker<'a> {
    fn new(module: &'a Module, marks: &'a Marks, repair: &'a Repair) -> Self {
        let (groups, unrepaired, pending) = Default::default();
        Self {
            module,
            marks,
            repair,
            groups,
            unrepaired,
            pending,
        }
    }

    /// Marks what it visits. What that uses follows in [`Self::close`].
    fn mentions(&mut self) -> Mentions<'a, impl FnMut(Mention)> {
        Mentions::new(&self.module.pools, |mention| self.note(mention))
    }

    fn close(&mut self) {
        let module = self.module;
        while let Some(mention) = self.pending.pop() {
            if let Mention::Node(id) = mention
                && self.repair.is_needed(&module.nodes[id].fields, &module.pools)
            {
                self.unrepaired.push(id);
                continue;
            }
            let mut mentions = self.mentions();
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

    #[inline]
    fn note(&mut self, mention: Mention) {
        let is_new = match mention {
            Mention::Node(id) => self.marks.nodes.insert(id),
            Mention::Type(id) => self.marks.types.insert(id),
            Mention::Group(number) => self.groups.insert(number),
            Mention::Comdat(id) => self.marks.comdats.insert(id),
            _ => false,
        };
        if is_new {
            self.pending.push(mention);
        }
    }
}
