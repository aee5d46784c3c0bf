//! The order and the numbers of the nodes.

use crate::collections::HashSet;
use crate::ir::{Id, IdSet, Module, NodeId, Opcode, Symbol, Value};
use crate::parallel;

pub struct NodeOrder {
    pub ids: Vec<NodeId>,
    /// These two are by [`NodeId`].
    pub numbers: Vec<u32>,
    pub lines: Vec<u32>,
}

impl NodeOrder {
    /// Nodes keep their order and their numbers. If none has a number, as after a link or in bitcode, they get the order of
    /// their first use, so that it does not depend on how they were read.
    pub fn new(module: &Module, threads: usize) -> Self {
        let bound = module.nodes.bound();
        let (mut numbers, mut lines) = (vec![0; bound], vec![0; bound]);
        let (mut ids, mut new, mut highest) = (Vec::new(), Vec::new(), None);
        for (id, node) in module.nodes.iter() {
            ids.push(id);
            lines[id.index()] = node.line;
            match node.number {
                Some(number) => numbers[id.index()] = number,
                None => new.push(id),
            }
            highest = highest.max(node.number);
        }
        if highest.is_none() {
            ids = by_first_use(module, ids, threads);
            new.clone_from(&ids);
        }

        // New nodes follow the highest number or, if there is no room up there, fill the gaps.
        let after_highest = highest.map_or(0, |highest| u64::from(highest) + 1);
        let (first, taken) = if after_highest + bound as u64 <= u64::from(u32::MAX) {
            (after_highest as u32, HashSet::default())
        } else {
            (0, module.nodes.iter().filter_map(|(_, node)| node.number).collect())
        };
        let mut free = (first..u32::MAX).filter(|number| !taken.contains(number));
        for id in new {
            numbers[id.index()] = free.next().unwrap_or(u32::MAX);
        }
        Self { ids, numbers, lines }
    }
}

/// How many nodes share one [`Children`].
const BATCH: usize = 8192;

/// The nodes that each of some nodes refers to. Following them here is much faster than following them through the nodes,
/// which lie all over the memory.
struct Children {
    all: Vec<NodeId>,
    /// Those of the node at `position` are `all[bounds[position]..bounds[position + 1]]`, last first.
    bounds: Vec<u32>,
}

impl Children {
    fn of_batch(module: &Module, first: usize) -> Self {
        let (mut all, mut bounds) = (Vec::new(), vec![0]);
        for id in (first..module.nodes.bound().min(first + BATCH)).map(NodeId::from_index) {
            if let Some(node) = module.nodes.get(id) {
                node.fields
                    .iter()
                    .rev()
                    .for_each(|field| module.pools.for_each_node_in(field.value, |id| all.push(id)));
            }
            bounds.push(all.len() as u32);
        }
        Self { all, bounds }
    }

    fn of(batches: &[Self], id: NodeId) -> &[NodeId] {
        let (Self { all, bounds }, position) = (&batches[id.index() / BATCH], id.index() % BATCH);
        &all[bounds[position] as usize..bounds[position + 1] as usize]
    }
}

fn by_first_use(module: &Module, ids: Vec<NodeId>, threads: usize) -> Vec<NodeId> {
    if ids.is_empty() {
        return ids;
    }
    let threads = parallel::threads_if(ids.len() > BATCH, threads);
    let firsts = (0..module.nodes.bound()).step_by(BATCH).collect();
    let children = parallel::map(threads, firsts, |first| Children::of_batch(module, first));
    let starts = used_outside_nodes(module, threads);

    let (mut order, mut seen, mut work) = (Vec::with_capacity(ids.len()), IdSet::default(), Vec::new());
    for start in starts.into_iter().flatten().chain(ids) {
        work.push(start);
        while let Some(id) = work.pop() {
            if seen.insert(id) {
                order.push(id);
                work.extend(
                    Children::of(&children, id)
                        .iter()
                        .filter(|&&child| !seen.contains(child)),
                );
            }
        }
    }
    order
}

/// The nodes that variables, named metadata and functions refer to, in that order and in several parts.
fn used_outside_nodes(module: &Module, threads: usize) -> Vec<Vec<NodeId>> {
    const FUNCTIONS_IN_PART: usize = 256;
    let symbols = module.symbols.iter().map(|(_, symbol)| symbol);
    let (functions, others): (Vec<&Symbol>, Vec<&Symbol>) = symbols.partition(|symbol| symbol.function().is_some());
    let mut first = used_by_symbols(module, &others);
    for &row in module.named_metadata.values().flat_map(|list| &list.rows) {
        module.pools.for_each_node_in(row, |id| first.push(id));
    }
    let mut parts = vec![first];
    parts.extend(parallel::map(
        threads,
        functions.chunks(FUNCTIONS_IN_PART).collect(),
        |part| used_by_symbols(module, part),
    ));
    parts
}

fn used_by_symbols(module: &Module, symbols: &[&Symbol]) -> Vec<NodeId> {
    let mut used = Vec::new();
    let mut note = |value: Value| module.pools.for_each_node_in(value, |id| used.push(id));
    for symbol in symbols {
        symbol.attachments.iter().for_each(|attached| note(attached.node));
        let Some(body) = symbol.body() else { continue };
        for inst in &body.insts {
            if inst.opcode.is_call() || inst.opcode == Opcode::DebugRecord {
                body.operands(inst).iter().for_each(|operand| note(operand.value));
            }
            body.attachments(inst).iter().for_each(|attached| note(attached.node));
        }
    }
    used
}
