//! Gives each image the compile units that it needs, and in their lists only the rows that are its own.
//!
//! A unit lists the variables, types and imports of all its functions. Each such row leads to its function's debug info,
//! so whole lists would put the debug info of every kernel into every image.

use crate::collections::{HashMap, HashSet, IndexMap};
use crate::ir::{Copier, Field, Imports, Module, Node, NodeId, SymbolId, Value, VisitMut};
use crate::llvm::DebugNode;

/// The fields of a compile unit that are lists of such rows.
const LISTS: [&str; 4] = ["globals", "imports", "enums", "retainedTypes"];

/// One row of one list of one unit. The order is that of the module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Row {
    /// The unit's position in `!llvm.dbg.cu`.
    unit: usize,
    /// The list's position among the unit's fields.
    field: usize,
    position: usize,
}

/// In which images a row is.
enum Owner {
    /// In all that have its unit.
    Unit,
    /// In those whose metadata has this node for another reason: a variable's record, or a function's subprogram.
    Node(NodeId),
}

#[derive(Default)]
pub struct Units {
    /// The position of each unit in `!llvm.dbg.cu`.
    positions: HashMap<NodeId, usize>,
    /// Each unit that has rows with owners, with those lists left empty.
    pub without_rows: HashMap<NodeId, Node>,
    /// The rows that come with a node. Those that have no other owner come with their unit.
    rows: HashMap<NodeId, Vec<Row>>,
    /// The units that list each record of a variable.
    units_of_records: HashMap<Value, Vec<usize>>,
}

impl Units {
    pub fn new(module: &Module) -> Self {
        let mut units = Self::default();
        if module.rows(Module::COMPILE_UNITS).is_empty() {
            return units;
        }
        let mut owners = Owners::new(module);
        for (position, unit) in module.rows(Module::COMPILE_UNITS).iter().enumerate() {
            if let Some(id) = unit.as_node()
                && units.positions.insert(id, position).is_none()
            {
                units.add_unit(module, &mut owners, position, id);
            }
        }
        units
    }

    fn add_unit(&mut self, module: &Module, owners: &mut Owners, unit: usize, id: NodeId) {
        for (field, list) in module.nodes[id].fields.iter().enumerate() {
            if !list.name.is_some_and(|name| module.pools.is_any(name, &LISTS)) {
                continue;
            }
            let rows = module.fields(list.value);
            for row in rows.iter().filter(|row| owners.attached.contains(&row.value)) {
                self.units_of_records.entry(row.value).or_default().push(unit);
            }
            let row_owners: Vec<Owner> = rows.iter().map(|row| owners.of(row.value)).collect();
            if row_owners.iter().all(|owner| matches!(owner, Owner::Unit)) {
                continue;
            }
            self.without_rows
                .entry(id)
                .or_insert_with(|| module.nodes[id].clone())
                .fields[field]
                .value = Value::NULL;
            for (position, owner) in row_owners.into_iter().enumerate() {
                let node = if let Owner::Node(node) = owner { node } else { id };
                self.rows.entry(node).or_default().push(Row { unit, field, position });
            }
        }
    }

    /// Completes an image whose `symbols` are copied: adds the units of its variables, fills the lists that were left
    /// empty, and lists the units.
    pub fn complete(&self, from: &Module, symbols: &[SymbolId], imports: &mut Imports, image: &mut Module) {
        let all = from.rows(Module::COMPILE_UNITS);
        if all.is_empty() {
            return;
        }
        // The record of a variable need not lead to its unit.
        imports.import_with(from, image, &self.without_rows, |copier| {
            for attached in symbols.iter().flat_map(|&id| &from.symbols[id].attachments) {
                for &unit in self.units_of_records.get(&attached.node).into_iter().flatten() {
                    copier.copy(&all[unit], Copier::value);
                }
            }
        });
        let rows = self.copy_rows(from, imports, image);
        self.fill_lists(from, imports, image, rows);

        let mut copied: Vec<(usize, NodeId)> = imports
            .nodes
            .iter()
            .filter_map(|(old, new)| Some((*self.positions.get(&old)?, new)))
            .collect();
        copied.sort_unstable();
        let name = image.pools.str(Module::COMPILE_UNITS);
        if let Some(list) = image.named_metadata.get_mut(&name) {
            list.rows = copied.into_iter().map(|(_, unit)| Value::Node(unit)).collect();
        }
    }

    /// Copies the rows whose owners the image has. A row may bring the owners of more.
    fn copy_rows(&self, from: &Module, imports: &mut Imports, image: &mut Module) -> Vec<(Row, Field)> {
        let all = from.rows(Module::COMPILE_UNITS);
        let mut copies = Vec::new();
        let mut next = 0;
        // Nodes are noted in the order in which they are met, so each is looked at once.
        while next < imports.nodes.met.len() {
            let met = imports.nodes.met[next..].iter();
            let rows: Vec<Row> = met.filter_map(|node| self.rows.get(node)).flatten().copied().collect();
            next = imports.nodes.met.len();
            imports.import_with(from, image, &self.without_rows, |copier| {
                for row in rows {
                    let list = from.fields(all[row.unit])[row.field].value;
                    copier.copy(&all[row.unit], Copier::value);
                    copies.push((row, copier.copy(&from.fields(list)[row.position], Copier::field)));
                }
            });
        }
        copies.sort_unstable_by_key(|(row, _)| *row);
        copies
    }

    fn fill_lists(&self, from: &Module, imports: &Imports, image: &mut Module, rows: Vec<(Row, Field)>) {
        let all = from.rows(Module::COMPILE_UNITS);
        let mut lists: IndexMap<(usize, usize), Vec<Field>> = IndexMap::default();
        for (row, copy) in rows {
            lists.entry((row.unit, row.field)).or_default().push(copy);
        }
        for ((unit, field), rows) in lists {
            let Some(copy) = all[unit].as_node().and_then(|unit| imports.nodes.get(unit)) else {
                continue;
            };
            let list = image.add_tuple(&rows);
            image.nodes[copy].fields[field].value = list;
        }
        // LLVM leaves out a list that is empty.
        for (_, copy) in imports
            .nodes
            .iter()
            .filter(|(old, _)| self.without_rows.contains_key(old))
        {
            let Module { nodes, pools, .. } = image;
            let is_empty_list =
                |field: &Field| field.value == Value::NULL && field.name.is_some_and(|name| pools.is_any(name, &LISTS));
            nodes[copy].fields = nodes[copy]
                .fields
                .iter()
                .copied()
                .filter(|field| !is_empty_list(field))
                .collect();
        }
    }
}

/// Finds the owners of rows.
struct Owners<'a> {
    module: &'a Module,
    /// The records that variables carry.
    attached: HashSet<Value>,
    /// For each scope that was met, the subprogram that it is in.
    subprograms: HashMap<NodeId, Option<NodeId>>,
}

impl<'a> Owners<'a> {
    fn new(module: &'a Module) -> Self {
        let variables = module.symbols.iter().filter(|(_, symbol)| symbol.variable().is_some());
        let attached = variables
            .flat_map(|(_, symbol)| &symbol.attachments)
            .map(|attached| attached.node)
            .collect();
        Self {
            module,
            attached,
            subprograms: HashMap::default(),
        }
    }

    fn of(&mut self, row: Value) -> Owner {
        let module = self.module;
        let Some(id) = row.as_node() else { return Owner::Unit };
        let variable = module.field(row, "var");
        // Without a variable, a record says something only if its expression gives a constant.
        let has_expression = module
            .field(row, "expr")
            .is_some_and(|expression| !module.fields(expression).is_empty());
        if self.attached.contains(&row) || variable.is_some() && !has_expression {
            return Owner::Node(id);
        }
        self.subprogram_around(variable.unwrap_or(row))
            .map_or(Owner::Unit, Owner::Node)
    }

    /// The definition of a function that a node's scopes lead to.
    fn subprogram_around(&mut self, node: Value) -> Option<NodeId> {
        let module = self.module;
        let (mut path, mut found) = (Vec::new(), None);
        let mut scope = module.field(node, "scope").and_then(Value::as_node);
        while let Some(id) = scope {
            if let Some(&known) = self.subprograms.get(&id) {
                found = known;
                break;
            } else if module.node_is(id, DebugNode::Subprogram) && module.nodes[id].distinct {
                found = Some(id);
                break;
            }
            // This also ends a cycle of scopes.
            self.subprograms.insert(id, None);
            path.push(id);
            scope = module.field(Value::Node(id), "scope").and_then(Value::as_node);
        }
        self.subprograms.extend(path.into_iter().map(|id| (id, found)));
        found
    }
}
