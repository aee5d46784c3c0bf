//! `unify-metadata`: removes the repeats that linking leaves in metadata.
//!
//! It always merges equal nodes. It never merges a `distinct` one, and never touches a list that it does not know.

use crate::collections::{HashMap, HashSet, IndexSet};
use crate::error::Error;
use crate::gpu::records;
use crate::ir::{
    Copier, Field, IdSet, Mention, Mentions, Module, NodeId, NodeTable, Replacements, Value, Visit, VisitMut,
};
use crate::report::{Action, Journal};
use crate::{Options, VersionPolicy};

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    // Rows are compared field by field, so what their fields refer to must be merged first.
    let mut merged = merge_equal_nodes(module, options.threads);
    let mut has_changed_rows = false;
    for list in records::VERSIONS {
        let rows = chosen_version(module, list, options.version_policy);
        has_changed_rows |= set_rows(module, list, rows, journal);
    }
    for list in records::ROW_SETS {
        let mut seen = HashSet::default();
        let is_first = |row: &&Value| {
            let identity = row
                .as_node()
                .filter(|&id| module.nodes[id].kind.is_some() || module.nodes[id].has_identity(id));
            seen.insert((identity, module.fields(**row)))
        };
        let rows = module.rows(list).iter().filter(is_first).copied().collect();
        has_changed_rows |= set_rows(module, list, rows, journal);
    }
    for list in records::NAME_SETS {
        if let Some(names) = united_names(module, module.rows(list)) {
            let row = module.add_tuple(&names);
            has_changed_rows |= set_rows(module, list, vec![row], journal);
            // The union may equal a node that was there.
            merged += merge_equal_nodes(module, options.threads);
        }
    }
    journal.count(Action::Merged, "metadata node", merged);
    Ok(has_changed_rows || merged > 0)
}

/// Returns whether the list had other rows.
fn set_rows(module: &mut Module, name: &str, rows: Vec<Value>, journal: &mut Journal) -> bool {
    let list = module
        .pools
        .find_str(name)
        .and_then(|name| module.named_metadata.get_mut(&name));
    let Some(list) = list.filter(|list| list.rows != rows) else {
        return false;
    };
    journal.note(Action::Merged, "named list", || {
        (
            name.to_owned(),
            format!("from {} rows to {}", list.rows.len(), rows.len()),
        )
    });
    list.rows = rows;
    true
}

fn chosen_version(module: &Module, list: &str, policy: VersionPolicy) -> Vec<Value> {
    let rows = module.rows(list);
    let numbers = |row: &&Value| {
        module
            .fields(**row)
            .iter()
            .map(|field| module.pools.as_int(field.value))
            .collect::<Vec<_>>()
    };
    let chosen = match policy {
        VersionPolicy::First => rows.first(),
        // Of equal ones, the last that is looked at wins.
        VersionPolicy::Max => rows.iter().rev().max_by_key(numbers),
    };
    let Some(chosen) = chosen else { return Vec::new() };
    // A longer row of the same version goes on with the versions of the debug info, which libNVVM needs.
    let is_longer_form =
        |row: &&Value| numbers(row).len() > numbers(&chosen).len() && numbers(row).starts_with(&numbers(&chosen));
    let has_debug_versions =
        |row: &&Value| list == records::NVVM_VERSION && numbers(row).len() > numbers(&chosen).len();
    vec![
        *rows
            .iter()
            .find(is_longer_form)
            .or_else(|| rows.iter().find(has_debug_versions))
            .unwrap_or(chosen),
    ]
}

/// Each name once, unless the list is one such row already, or holds anything but names.
fn united_names(module: &Module, rows: &[Value]) -> Option<Vec<Field>> {
    let all: Vec<Field> = rows.iter().flat_map(|&row| module.fields(row)).copied().collect();
    let names: IndexSet<Field> = all.iter().copied().collect();
    let has_repeats = rows.len() > 1 || names.len() < all.len();
    (has_repeats && all.iter().all(|field| matches!(field.value, Value::MetadataString(_))))
        .then(|| names.into_iter().collect())
}

/// Merges nodes until no two are equal, and counts those that went.
fn merge_equal_nodes(module: &mut Module, threads: usize) -> usize {
    // What LLVM has printed has no two equal nodes, and one look shows it.
    if !NodeTable::has_equal(&module.nodes, threads) {
        return 0;
    }
    let mut total = 0;
    // One round settles all that is free of cycles, since it meets each node after those that the node refers to.
    loop {
        let (mut merged, mut table) = (HashMap::default(), NodeTable::with_capacity(module.nodes.bound()));
        for id in post_order(module) {
            Copier::within(&mut module.pools, Replacements(&merged)).node(&mut module.nodes[id]);
            let equal = table.find_or_add(&module.nodes, &module.nodes[id], id);
            if equal != id {
                merged.insert(Value::Node(id), Value::Node(equal));
                module.nodes.remove(id);
            }
        }
        if merged.is_empty() {
            return total;
        }
        total += merged.len();
        module.rewrite(Replacements(&merged));
    }
}

fn post_order(module: &Module) -> Vec<NodeId> {
    let (mut order, mut entered) = (Vec::new(), IdSet::default());
    let mut work: Vec<(NodeId, bool)> = module.nodes.ids().into_iter().rev().map(|id| (id, false)).collect();
    while let Some((id, is_done)) = work.pop() {
        if is_done {
            order.push(id);
        } else if entered.insert(id) {
            work.push((id, true));
            let found = |mention: Mention| {
                // A distinct node is never merged, so nothing need wait for it, and cycles through one do no harm.
                if let Mention::Node(child) = mention
                    && !module.nodes[child].distinct
                {
                    work.push((child, false));
                }
            };
            Mentions::new(&module.pools, found).node(&module.nodes[id]);
        }
    }
    order
}
