//! Copies a function, with the metadata and the block addresses that must be its own.

use crate::collections::{HashMap, HashSet};
use crate::ir::{
    Attachment, Constant, Copier, IdSet, Linkage, Mapping, Mention, Mentions, Module, Name, Node, NodeId, NodeKind,
    Pools, Str, Symbol, SymbolId, Value, Visit, VisitMut,
};
use crate::llvm::{DebugNode, MetadataKind};

/// Whether the `distinct` nodes of an attachment identify something inside one function.
pub(super) fn is_local_identity(pools: &Pools, attached: &Attachment) -> bool {
    match attached.known_kind(pools) {
        Some(kind) => kind.row().is_local_identity,
        // Intel's compilers have this kind.
        None => pools.is(attached.kind, "llvm.index.group"),
    }
}

/// The nodes that are known to lead to nothing which a function could own. Each is then walked for one clone only.
#[derive(Default)]
pub struct CommonNodes(IdSet<NodeId>);

/// Adds an internal copy of a definition, outside any comdat. Calls in it, to the original too, stay as they are.
pub fn clone_function(module: &mut Module, original: SymbolId, name: Str, common: &mut CommonNodes) -> SymbolId {
    let clone = module.symbols.reserve();
    let own_nodes = own_nodes(module, &module.symbols[original], common);
    let tables = block_tables(module, original);
    let mut fresh: HashMap<Value, Value> = HashMap::default();
    let node_copies: Vec<NodeId> = own_nodes.iter().map(|_| module.nodes.reserve()).collect();
    let table_copies: Vec<SymbolId> = tables.iter().map(|_| module.symbols.reserve()).collect();
    fresh.extend(
        own_nodes
            .iter()
            .zip(&node_copies)
            .map(|(old, new)| (Value::Node(*old), Value::Node(*new))),
    );
    fresh.extend(
        tables
            .iter()
            .zip(&table_copies)
            .map(|(old, new)| (Value::Symbol(*old), Value::Symbol(*new))),
    );

    let mut copier = Copier::within(&mut module.pools, Cloning { original, clone, fresh });
    for (old, new) in own_nodes.into_iter().zip(node_copies) {
        let copy = copier.copy(&module.nodes[old], Copier::node);
        module.nodes.fill(
            new,
            Node {
                number: None,
                line: Module::LAST_LINE,
                ..copy
            },
        );
    }
    let function = copier.copy(&module.symbols[original], Copier::symbol);
    let copies: Vec<Symbol> = tables
        .iter()
        .map(|&table| copier.copy(&module.symbols[table], Copier::symbol))
        .collect();

    add_internal(module, clone, name, function);
    for ((table, new), copy) in tables.into_iter().zip(table_copies).zip(copies) {
        let name = module.free_name(table, "_clone");
        add_internal(
            module,
            new,
            name,
            Symbol {
                attachments: Vec::new(),
                ..copy
            },
        );
    }
    rename_subprogram(module, clone);
    clone
}

fn add_internal(module: &mut Module, id: SymbolId, name: Str, mut symbol: Symbol) {
    symbol.name = Name::Named(name);
    symbol.set_linkage(Linkage::Internal);
    symbol.leave_comdat(&mut module.pools);
    module.fill_symbol(id, symbol);
}

struct Cloning {
    original: SymbolId,
    clone: SymbolId,
    fresh: HashMap<Value, Value>,
}

impl Mapping for Cloning {
    fn entity(&mut self, value: Value, _: &mut Pools) -> Value {
        self.fresh.get(&value).copied().unwrap_or(value)
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        pools.constant(match constant {
            Constant::BlockAddress { function, block } if function == Value::Symbol(self.original) => {
                Constant::BlockAddress {
                    function: Value::Symbol(self.clone),
                    block,
                }
            }
            other => other,
        })
    }
}

/// The variables that a function uses and that hold addresses of its blocks: the tables of a computed `goto`.
fn block_tables(module: &Module, function: SymbolId) -> Vec<SymbolId> {
    fn holds_block(pools: &Pools, value: Value, function: Value) -> bool {
        match pools.as_constant(value) {
            Some(Constant::BlockAddress { function: owner, .. }) => owner == function,
            Some(Constant::Aggregate { elements: parts, .. } | Constant::Expr { operands: parts, .. }) => {
                pools[parts].iter().any(|part| holds_block(pools, part.value, function))
            }
            _ => false,
        }
    }
    let jumps = |body: &crate::ir::Function| {
        body.insts
            .iter()
            .any(|inst| inst.opcode == crate::ir::Opcode::IndirectBr)
    };
    let Some(body) = module.symbols[function].body().filter(|body| jumps(body)) else {
        return Vec::new();
    };
    let operands = body.insts.iter().flat_map(|inst| body.operands(inst));
    let mut used: Vec<SymbolId> = operands
        .flat_map(|operand| module.pools.symbols_in(operand.value))
        .collect();
    used.sort_unstable();
    used.dedup();
    used.retain(|&id| {
        module.symbols[id]
            .initializer()
            .is_some_and(|value| holds_block(&module.pools, value, Value::Symbol(function)))
    });
    used
}

fn nodes_in(pools: &Pools, visit: impl FnOnce(&mut Mentions<&mut dyn FnMut(Mention)>)) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    let mut found = |mention: Mention| {
        if let Mention::Node(id) = mention {
            nodes.push(id);
        }
    };
    visit(&mut Mentions::new(pools, &mut found));
    nodes
}

/// The nodes that a copy of the function cannot share: its subprogram, its local identities, and whatever leads
/// to those.
fn own_nodes(module: &Module, symbol: &Symbol, CommonNodes(common): &mut CommonNodes) -> Vec<NodeId> {
    let subprogram = module
        .attachment(&symbol.attachments, MetadataKind::Dbg)
        .and_then(Value::as_node);
    let is_local = |id: &NodeId| {
        Some(*id) == subprogram || !common.contains(*id) && !is_shared_kind(&module.pools, &module.nodes[*id])
    };
    let children = |id: NodeId| nodes_in(&module.pools, |mentions| mentions.node(&module.nodes[id]));
    let mentioned = nodes_in(&module.pools, |mentions| mentions.symbol(symbol));

    let mut users: HashMap<NodeId, Vec<NodeId>> = HashMap::default();
    let walked = closure(mentioned.iter().copied().filter(is_local), |user| {
        let local: Vec<NodeId> = children(user).into_iter().filter(is_local).collect();
        local.iter().for_each(|used| users.entry(*used).or_default().push(user));
        local
    });
    let leading_to = |nodes: Vec<NodeId>| closure(nodes, |id| users.get(&id).cloned().unwrap_or_default());

    let attached = symbol
        .function()
        .into_iter()
        .flat_map(|body| body.insts.iter().flat_map(|inst| body.attachments(inst)));
    let identifying = attached.filter(|attached| is_local_identity(&module.pools, attached));
    let starts = identifying.flat_map(|attached| nodes_in(&module.pools, |mentions| mentions.attachment(attached)));
    let is_tuple = |id: &NodeId| module.nodes[*id].kind.is_none();
    let mut seeds = closure(starts, |id| {
        children(id).into_iter().filter(is_tuple).filter(is_local).collect()
    });
    seeds.retain(|&id| module.nodes[id].has_identity(id) && is_tuple(&id));
    // A record may hold an assignment id that no instruction carries any more.
    seeds.extend(
        mentioned
            .into_iter()
            .filter(|&id| module.node_is(id, DebugNode::AssignId))
            .chain(subprogram),
    );

    let may_be_owned = |id: NodeId| {
        module.nodes[id].has_identity(id)
            || module.node_is(id, DebugNode::Subprogram)
            || module.node_is(id, DebugNode::AssignId)
    };
    let near_owned =
        |&id: &NodeId| Some(id) == subprogram || may_be_owned(id) || children(id).into_iter().any(may_be_owned);
    let ownable = leading_to(walked.iter().copied().filter(near_owned).collect());
    for id in walked {
        if ownable.binary_search(&id).is_err() {
            common.insert(id);
        }
    }
    leading_to(seeds)
}

/// Whether a node describes the program rather than one function's body.
fn is_shared_kind(pools: &Pools, node: &Node) -> bool {
    match node.kind {
        Some(NodeKind::Known(kind)) => kind.row().is_shared,
        // Later releases mostly add kinds of types.
        Some(NodeKind::Unknown(word)) => pools[word].ends_with(b"Type"),
        None => false,
    }
}

/// Everything that `next` leads to from `starts`, in the arena's order.
fn closure(starts: impl IntoIterator<Item = NodeId>, mut next: impl FnMut(NodeId) -> Vec<NodeId>) -> Vec<NodeId> {
    let mut seen: HashSet<NodeId> = starts.into_iter().collect();
    let mut work: Vec<NodeId> = seen.iter().copied().collect();
    while let Some(id) = work.pop() {
        work.extend(next(id).into_iter().filter(|&found| seen.insert(found)));
    }
    let mut all: Vec<NodeId> = seen.into_iter().collect();
    all.sort_unstable();
    all
}

/// Gives the clone's subprogram the clone's linkage name, if it has such a field.
fn rename_subprogram(module: &mut Module, clone: SymbolId) {
    let Some(Value::Node(subprogram)) = module.attachment(&module.symbols[clone].attachments, MetadataKind::Dbg) else {
        return;
    };
    let (key, name) = (
        module.pools.str("linkageName"),
        module.symbols[clone].name.as_str().unwrap_or_default(),
    );
    for field in &mut module.nodes[subprogram].fields {
        if field.name == Some(key) {
            field.value = Value::Text(name);
        }
    }
}
