//! The use graph: which symbol needs which.

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Aliases, Needs, Roots};
use crate::collections::{HashMap, HashSet};
use crate::ir::{Call, Constant, Function, Id, IdSet, Mention, Mentions, Module, SymbolId, SymbolKind, Value, Visit};
use crate::{gpu, parallel};

/// How one symbol uses another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UseKind {
    /// It calls it.
    Call,
    /// Its code mentions it in any other way.
    Address,
    /// Its initializer, or its target as an alias, mentions it.
    Initializer,
    /// They are in one comdat.
    Comdat,
    /// Its inline assembly names it.
    Asm,
    /// It stands for the start or the end of the section that holds it.
    SectionBound,
    /// A back end or a later pass will add a call of it.
    LaterCall,
    /// It is, or has, an instruction or an intrinsic that may become a call of it.
    LibraryCall,
    /// Metadata or an attribute ties the two together.
    Associated,
}

impl UseKind {
    /// The kind as reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Address => "address taken",
            Self::Initializer => "initializer",
            Self::Comdat => "comdat",
            Self::Asm => "asm",
            Self::SectionBound => "section bound",
            Self::LaterCall => "later call",
            Self::LibraryCall => "library call",
            Self::Associated => "associated",
        }
    }

    /// Whether the text has no mention for such a use, so that LLVM's optimizer does not see it either.
    pub(crate) fn is_hidden(self) -> bool {
        !matches!(self, Self::Call | Self::Address | Self::Initializer | Self::Comdat)
    }
}

/// The first use of its kind.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub kind: UseKind,
    pub line: u32,
}

/// There is a node for each slot of the symbol arena, at the same index, and then one for each comdat. A comdat's
/// members point at its node and back, so that a large comdat needs few edges. The last nodes each stand for a set of
/// symbols that are wanted together, such as a sanitizer's functions: users point at the node, and it at the members.
///
/// `llvm.used` and its like have no edges: their members are roots in their own right.
pub struct UseGraph {
    pub graph: DiGraph<(), Use>,
    symbols: usize,
    /// The index of the first node of a set.
    first_set: usize,
    pub needs: Needs,
    /// The functions that call through a pointer.
    pub indirect_callers: IdSet<SymbolId>,
}

impl UseGraph {
    pub fn new(module: &Module) -> Self {
        Self::on_threads(module, 1)
    }

    pub fn on_threads(module: &Module, threads: usize) -> Self {
        const MANY_SYMBOLS: usize = 1024;
        let threads = parallel::threads_if(module.symbol_table.len() >= MANY_SYMBOLS, threads);
        let (needs, mut uses) = parallel::both(threads, || Needs::of(module), || Self::of_mentions(module));
        uses.needs = needs;
        uses.add_needs(module);
        for tie in gpu::ties::find(module) {
            let by = Use {
                kind: UseKind::Associated,
                line: tie.line,
            };
            uses.graph.add_edge(Self::node(tie.user), Self::node(tie.used), by);
        }
        uses
    }

    fn of_mentions(module: &Module) -> Self {
        let symbols = module.symbols.bound();
        let first_set = symbols + module.comdats.bound();
        let mut uses = Self {
            graph: DiGraph::new(),
            symbols,
            first_set,
            needs: Needs::default(),
            indirect_callers: IdSet::default(),
        };
        for _ in 0..first_set {
            uses.graph.add_node(());
        }
        // For each symbol, its latest user and the kinds of use seen from there.
        let mut seen: Vec<(Option<SymbolId>, u8)> = vec![(None, 0); symbols];
        let aliases = Aliases::new(module);
        for (user, symbol) in module.symbols.iter() {
            let graph = &mut uses.graph;
            let mut add = |used: SymbolId, kind: UseKind, line: u32| {
                let (latest, kinds) = &mut seen[used.index()];
                let earlier = if latest.replace(user) == Some(user) { *kinds } else { 0 };
                *kinds = earlier | 1 << kind as u8;
                if *kinds != earlier {
                    graph.add_edge(Self::node(user), Self::node(used), Use { kind, line });
                }
            };
            let in_data = |mention: Mention| {
                if let Mention::Symbol(used) = mention {
                    add(used, UseKind::Initializer, symbol.line);
                }
            };
            match &symbol.kind {
                SymbolKind::Function(function) => {
                    Mentions::new(&module.pools, in_data).symbol_header(symbol);
                    if code_uses(module, function, &mut add) {
                        uses.indirect_callers.insert(user);
                    }
                }
                _ if gpu::roots::root_list(module, user).is_some() => {}
                _ => Mentions::new(&module.pools, in_data).symbol(symbol),
            }
            if let Some(comdat) = module.symbols[aliases.object(user)].comdat(&module.pools) {
                let (group, link) = (
                    NodeIndex::new(symbols + comdat.index()),
                    Use {
                        kind: UseKind::Comdat,
                        line: symbol.line,
                    },
                );
                uses.graph
                    .extend_with_edges([(Self::node(user), group, link), (group, Self::node(user), link)]);
            }
        }
        uses
    }

    fn add_needs(&mut self, module: &Module) {
        let mut targets = Vec::new();
        for (kind, members) in self.needs.definitions(module) {
            targets.push(match members[..] {
                [] => None,
                [only] => Some((kind, Self::node(only))),
                _ => {
                    let set = self.graph.add_node(());
                    for member in members {
                        self.graph.add_edge(
                            set,
                            Self::node(member),
                            Use {
                                kind,
                                line: module.symbols[member].line,
                            },
                        );
                    }
                    Some((kind, set))
                }
            });
        }
        for need in &self.needs.all {
            if let Some((kind, target)) = targets[need.group] {
                self.graph
                    .add_edge(Self::node(need.user), target, Use { kind, line: need.line });
            }
        }
    }

    /// Whether a node stands for a set of symbols that are wanted together.
    pub fn is_set(&self, node: NodeIndex) -> bool {
        node.index() >= self.first_set
    }

    fn is_comdat(&self, node: NodeIndex) -> bool {
        self.symbol(node).is_none() && !self.is_set(node)
    }

    pub fn node(id: SymbolId) -> NodeIndex {
        NodeIndex::new(id.index())
    }

    /// The symbol that a node stands for, unless it is a comdat's or a set's.
    pub fn symbol(&self, node: NodeIndex) -> Option<SymbolId> {
        (node.index() < self.symbols).then(|| SymbolId::from_index(node.index()))
    }

    /// The symbols that use `id`, or that it uses, comdats aside, in the order of the text.
    pub fn neighbours(&self, id: SymbolId, direction: Direction) -> Vec<(SymbolId, Use)> {
        let ends = |node: NodeIndex| {
            self.graph.edges_directed(node, direction).map(move |edge| {
                (
                    if direction == Direction::Outgoing {
                        edge.target()
                    } else {
                        edge.source()
                    },
                    *edge.weight(),
                )
            })
        };
        let mut found = Vec::new();
        for (node, by) in ends(Self::node(id)) {
            if !self.is_set(node) {
                found.extend(self.symbol(node).map(|other| (other, by)));
                continue;
            }
            for (beyond, from_user) in ends(node) {
                let by = if direction == Direction::Outgoing {
                    by
                } else {
                    from_user
                };
                found.extend(self.symbol(beyond).map(|other| (other, by)));
            }
        }
        found.reverse();
        found
    }

    /// The other members of the comdat of `id`.
    pub fn comdat_mates(&self, id: SymbolId) -> Vec<(SymbolId, Use)> {
        let comdat = self
            .graph
            .neighbors(Self::node(id))
            .filter(|&node| self.is_comdat(node));
        let members = comdat
            .flat_map(|comdat| self.graph.edges(comdat))
            .filter_map(|edge| Some((self.symbol(edge.target())?, *edge.weight())));
        let mut mates: Vec<_> = members.filter(|(member, _)| *member != id).collect();
        mates.reverse();
        mates
    }

    /// Whether anything uses `id` other than by calling it.
    pub fn is_address_taken(&self, id: SymbolId) -> bool {
        let mut uses = self.graph.edges_directed(Self::node(id), Direction::Incoming);
        uses.any(|edge| !matches!(edge.weight().kind, UseKind::Call | UseKind::Comdat))
    }

    /// The symbols that `users` use in a way that the optimizer does not see, each with one such way. They are found
    /// by name or by section later on, so they must not become local.
    pub fn hidden_uses(&self, users: impl IntoIterator<Item = SymbolId>) -> HashMap<SymbolId, UseKind> {
        let mut work: Vec<NodeIndex> = users.into_iter().map(Self::node).collect();
        let (mut seen_sets, mut found) = (HashSet::default(), HashMap::default());
        while let Some(node) = work.pop() {
            for edge in self.graph.edges(node).filter(|edge| edge.weight().kind.is_hidden()) {
                if let Some(used) = self.symbol(edge.target()) {
                    found.insert(used, edge.weight().kind);
                } else if seen_sets.insert(edge.target()) {
                    work.push(edge.target());
                }
            }
        }
        found
    }

    /// What `starts` reach, themselves included, in the order of the arena. The cost is that of the result.
    pub fn reach(&self, starts: impl IntoIterator<Item = SymbolId>) -> Vec<SymbolId> {
        self.search(starts, |_| true)
    }

    /// Like [`Self::reach`], but not through comdats, nor beyond a symbol that `is_end` picks.
    pub fn reach_by_mentions(
        &self,
        starts: impl IntoIterator<Item = SymbolId>,
        is_end: impl Fn(SymbolId) -> bool,
    ) -> Vec<SymbolId> {
        self.search(starts, |node| {
            self.symbol(node).map_or(self.is_set(node), |id| !is_end(id))
        })
    }

    fn search(&self, starts: impl IntoIterator<Item = SymbolId>, goes_on: impl Fn(NodeIndex) -> bool) -> Vec<SymbolId> {
        let mut seen: HashSet<NodeIndex> = starts.into_iter().map(Self::node).collect();
        let mut work: Vec<NodeIndex> = seen.iter().copied().collect();
        while let Some(node) = work.pop() {
            if goes_on(node) {
                work.extend(self.graph.neighbors(node).filter(|&used| seen.insert(used)));
            }
        }
        let mut reached: Vec<SymbolId> = seen.into_iter().filter_map(|node| self.symbol(node)).collect();
        reached.sort_unstable();
        reached
    }

    /// What `roots` reach; and, if that calls through a pointer, what `pointer_targets` reach too.
    pub fn reach_with_pointer_targets(&self, roots: &[SymbolId], pointer_targets: &[SymbolId]) -> Vec<SymbolId> {
        let reached = self.reach(roots.iter().copied());
        if pointer_targets.is_empty() || !reached.iter().any(|&id| self.indirect_callers.contains(id)) {
            return reached;
        }
        self.reach(roots.iter().chain(pointer_targets).copied())
    }

    /// The members of `id`, if it is one of the lists that have no edges.
    pub fn list_members(module: &Module, id: SymbolId) -> Vec<SymbolId> {
        let rows = gpu::roots::root_list(module, id).and_then(|_| module.symbols[id].initializer());
        rows.map_or(Vec::new(), |rows| module.pools.symbols_in(rows))
    }

    /// `symbols` and what the text of any of them mentions, directly or not.
    pub fn needed_by(&self, module: &Module, symbols: impl Iterator<Item = SymbolId>) -> Vec<SymbolId> {
        let starts = symbols.flat_map(|id| Self::list_members(module, id).into_iter().chain([id]));
        self.reach_by_mentions(starts, |_| false)
    }

    /// Every symbol that dead-code removal keeps.
    pub fn live(&self, roots: &Roots) -> IdSet<SymbolId> {
        let starts: Vec<SymbolId> = roots.reasons.keys().copied().collect();
        self.reach_with_pointer_targets(&starts, &roots.pointer_targets)
            .into_iter()
            .collect()
    }
}

/// Reports the uses in a body, and returns whether it calls through a pointer.
fn code_uses(module: &Module, function: &Function, add: &mut impl FnMut(SymbolId, UseKind, u32)) -> bool {
    let mut calls_indirectly = false;
    for inst in &function.insts {
        let mut operands = function.operands(inst);
        if let Some(call) = function.call(inst) {
            calls_indirectly |= is_indirect(module, call);
            if let Value::Symbol(callee) = module.pools.strip_casts(call.callee) {
                add(callee, UseKind::Call, inst.line);
                operands = &operands[Call::FIRST_ARGUMENT..];
            }
        }
        for operand in operands {
            let may_use = match operand.value {
                Value::Constant(id) => !matches!(module.pools[id], Constant::Float(_)),
                other => other.as_symbol().is_some(),
            };
            if !may_use {
                continue;
            }
            let found = |mention: Mention| match mention {
                Mention::Symbol(used) => add(used, UseKind::Address, inst.line),
                Mention::Asm(text) => gpu::asm::names(&module.pools[text], |name| {
                    module
                        .find_symbol(name)
                        .into_iter()
                        .for_each(|used| add(used, UseKind::Asm, inst.line));
                }),
                _ => {}
            };
            Mentions::new(&module.pools, found).value(&operand.value);
        }
    }
    calls_indirectly
}

fn is_indirect(module: &Module, call: Call) -> bool {
    // The older form of invoke_simd calls its first argument.
    let callee = match call.args.first() {
        Some(first) if gpu::sycl::is_invoke_simd(module.callee_name(call.callee)) => first.value,
        _ => call.callee,
    };
    match module.pools.strip_casts(callee) {
        Value::Symbol(_) | Value::Undeclared(_) => false,
        other => !matches!(module.pools.as_constant(other), Some(Constant::Asm { .. })),
    }
}
