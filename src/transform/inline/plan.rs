//! Decides which calls are inlined, before any body is touched.

use petgraph::graph::{DiGraph, NodeIndex};

use super::obstacles::Obstacles;
use crate::Options;
use crate::analysis::{Aliases, Flow, Roots, UseGraph};
use crate::error::Error;
use crate::ir::{Attrs, Function, Id, IdSet, Inst, InstId, Layout, Module, Opcode, SymbolId};
use crate::report::{Action, Journal};

/// A direct call of a defined function, for a policy to judge.
pub struct InlineCandidate {
    pub caller: SymbolId,
    pub call: InstId,
    pub callee: SymbolId,
    /// The function attributes of the call itself.
    pub attrs: Attrs,
    /// The callee's instructions, with all that is inlined into it. Debug info does not count, and a long
    /// instruction counts as [several](weight).
    pub callee_size: usize,
    /// How many instructions are copied into the caller, if this call is inlined after the earlier ones.
    pub growth: usize,
    /// Whether this call is all that keeps the callee in the module.
    pub is_only_use: bool,
}

#[derive(Clone, Default)]
struct Planned {
    size: usize,
    /// How many instructions a copy of it takes, counting the calls and returns that vanish on the way.
    work: usize,
    /// How many direct calls of it there are.
    calls: usize,
    /// Whether only calls keep it in the module.
    is_removable: bool,
    has_loop: bool,
    /// Its own calls that are inlined, in order, each with its callee.
    chosen: Vec<(InstId, SymbolId)>,
}

pub struct Plan {
    /// The defined functions. Outside a recursion, each comes after all its callers.
    pub callers_first: Vec<SymbolId>,
    /// By [`SymbolId`].
    functions: Vec<Planned>,
}

/// How many instructions one counts as. The limits on growth would bound nothing if one of any length counted once.
fn weight(body: &Function, inst: &Inst) -> usize {
    const OPERANDS_PER_INSTRUCTION: usize = 16;
    let operands = body.operands(inst).len();
    // The value and the default of a switch are a pair, as each case is.
    let per_instruction = if inst.opcode == Opcode::Switch {
        2
    } else {
        OPERANDS_PER_INSTRUCTION
    };
    operands.div_ceil(per_instruction).max(1)
}

/// The weight of all that a copy of a body holds, with its labels and its debug info.
pub fn whole_weight(body: &Function) -> usize {
    body.insts.iter().map(|inst| weight(body, inst)).sum()
}

/// The calls in a function that name a symbol, through casts too.
pub fn direct_calls(module: &Module, caller: SymbolId) -> impl Iterator<Item = (InstId, SymbolId)> {
    let calls = module.symbols[caller].body().into_iter().flat_map(|body| body.calls());
    calls.filter_map(|(id, call)| Some((id, module.pools.strip_casts(call.callee).as_symbol()?)))
}

impl Plan {
    pub fn new(
        module: &Module,
        options: &Options,
        layout: &mut Layout,
        journal: &mut Journal,
        mut wants: impl FnMut(&Module, &InlineCandidate) -> bool,
    ) -> Result<Self, Error> {
        let roots = Roots::find(module, options)?;
        let mut plan = Self {
            callers_first: Vec::new(),
            functions: vec![Planned::default(); module.symbols.bound()],
        };
        plan.find_removable(module, &roots);
        let (callees_first, recursive) = plan.order(module);
        let mut obstacles = Obstacles::new(module, &roots.kernels, &recursive);
        for &caller in &callees_first {
            let Some(body) = module.symbols[caller].body() else {
                continue;
            };
            let own_size: usize = body
                .insts
                .iter()
                .filter(|inst| module.is_code(body, inst))
                .map(|inst| weight(body, inst))
                .sum();
            let (mut size, mut copied, mut chosen) = (own_size, 0usize, Vec::new());
            for (id, callee) in direct_calls(module, caller).filter(|(_, id)| module.symbols[*id].body().is_some()) {
                let Planned {
                    size: callee_size,
                    work,
                    calls,
                    is_removable,
                    ..
                } = plan.functions[callee.index()];
                let (growth, is_only_use) = (copied.saturating_add(work), calls == 1 && is_removable);
                if !wants(
                    module,
                    &InlineCandidate {
                        caller,
                        call: id,
                        callee,
                        attrs: body[id].attrs,
                        callee_size,
                        growth,
                        is_only_use,
                    },
                ) {
                    continue;
                }
                if let Some(reason) = obstacles.find(layout, caller, &body[id], callee) {
                    let detail = || format!("in {}: {reason}", module.display_symbol(caller));
                    journal.note(Action::Kept, "call", || (module.display_symbol(callee), detail()));
                    continue;
                }
                chosen.push((id, callee));
                copied = growth;
                // The call goes, and so does a return.
                size = size.saturating_add(callee_size).saturating_sub(2);
            }
            let (planned, flow) = (&mut plan.functions[caller.index()], Flow::new(body));
            planned.size = size;
            planned.work = copied.saturating_add(own_size);
            planned.has_loop = (0..body.insts.len()).any(|position| flow.jumps_back(position));
            planned.chosen = chosen;
        }
        plan.callers_first = callees_first.into_iter().rev().collect();
        Ok(plan)
    }

    fn find_removable(&mut self, module: &Module, roots: &Roots) {
        let (uses, aliases) = (UseGraph::new(module), Aliases::new(module));
        let comdat_of = |id: SymbolId| module.symbols[aliases.object(id)].comdat(&module.pools);
        let mut members = vec![0usize; module.comdats.bound()];
        module
            .symbols
            .iter()
            .filter_map(|(id, _)| comdat_of(id))
            .for_each(|comdat| members[comdat.index()] += 1);
        let listed = module
            .symbols
            .iter()
            .flat_map(|(id, _)| UseGraph::list_members(module, id));
        let also_needed: IdSet<SymbolId> = listed.chain(roots.pointer_targets.iter().copied()).collect();

        for (id, symbol) in module.symbols.iter().filter(|(_, symbol)| symbol.body().is_some()) {
            self.functions[id.index()].is_removable = symbol.linkage.is_discardable()
                && !roots.contains(id)
                && !also_needed.contains(id)
                && !uses.is_address_taken(id)
                && comdat_of(id).is_none_or(|comdat| members[comdat.index()] == 1);
        }
    }

    /// The defined functions, callees first, and those that can reach themselves. It also counts the calls.
    fn order(&mut self, module: &Module) -> (Vec<SymbolId>, IdSet<SymbolId>) {
        let mut graph = DiGraph::<(), ()>::new();
        for _ in 0..module.symbols.bound() {
            graph.add_node(());
        }
        let mut recursive = IdSet::default();
        for (caller, _) in module.symbols.iter() {
            for (_, callee) in direct_calls(module, caller) {
                self.functions[callee.index()].calls += 1;
                graph.add_edge(NodeIndex::new(caller.index()), NodeIndex::new(callee.index()), ());
                if callee == caller {
                    recursive.insert(caller);
                }
            }
        }
        let mut callees_first = Vec::new();
        // Unlike petgraph's other search for cycles, this one does not recurse.
        for component in petgraph::algo::kosaraju_scc(&graph) {
            for id in component.iter().map(|node| SymbolId::from_index(node.index())) {
                if component.len() > 1 {
                    recursive.insert(id);
                }
                if module.symbols.get(id).is_some_and(|symbol| symbol.body().is_some()) {
                    callees_first.push(id);
                }
            }
        }
        (callees_first, recursive)
    }

    pub fn chosen(&self, caller: SymbolId) -> &[(InstId, SymbolId)] {
        &self.functions[caller.index()].chosen
    }

    pub fn is_removable(&self, id: SymbolId) -> bool {
        self.functions[id.index()].is_removable
    }

    pub fn has_loop(&self, id: SymbolId) -> bool {
        self.functions[id.index()].has_loop
    }
}
