//! Finds the groups of kernels that must be one image, because they share a variable that may be written.
//!
//! Two groups share such a variable exactly if both reach some symbol that leads to one. So one search, in which each
//! symbol goes to the first group that reaches it, finds every tie in linear time.

use petgraph::Direction;
use petgraph::graph::NodeIndex;

use crate::Options;
use crate::analysis::{Roots, UseGraph, maybe_written};
use crate::glob::Globs;
use crate::gpu::roots::{RootReason, is_reserved};
use crate::gpu::storage;
use crate::ir::{IdSet, Module, SymbolId};
use crate::warning::{Warning, WarningKind};

/// Two groups, by their positions, and a variable that both use.
pub struct Tie {
    pub earlier: usize,
    pub later: usize,
    pub variable: SymbolId,
}

/// The variables that a kernel or the host may write, but for those of which the user allows copies.
pub fn tying_variables(
    module: &Module,
    uses: &UseGraph,
    roots: &Roots,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> IdSet<SymbolId> {
    let copied = Globs::new(&options.copied_variables);
    let mut is_matched = vec![false; options.copied_variables.len()];
    let (mut tying, mut up_to_the_code) = (IdSet::default(), IdSet::default());
    for (id, symbol) in module.symbols.iter() {
        let Some(variable) = symbol.variable() else { continue };
        let patterns = copied.matching(module.name_of(id));
        patterns.iter().for_each(|&pattern| is_matched[pattern] = true);
        // A declaration names the same variable in every image.
        let is_copied = symbol.is_definition() && !is_reserved(module.name_of(id));
        if !is_copied || !patterns.is_empty() || storage::is_work_group_local(module, symbol) {
            continue;
        }
        let host_finds_it = !symbol.linkage.is_local() || roots.contains(id);
        if symbol.modifiers.is_externally_initialized || !variable.constant && host_finds_it {
            tying.insert(id);
        } else if !variable.constant {
            up_to_the_code.insert(id);
        }
    }
    for id in maybe_written(module, uses, &up_to_the_code).iter() {
        tying.insert(id);
    }
    for (pattern, _) in options
        .copied_variables
        .iter()
        .zip(is_matched)
        .filter(|(_, is_matched)| !is_matched)
    {
        let message = format!("the pattern `{pattern}` matches no variable");
        warnings.push(WarningKind::UnusedOption.saying(message).about("copied_variables"));
    }
    tying
}

/// Enough ties to join all the `groups` that share one of `variables`. `common` are the roots of every image.
pub fn ties(
    module: &Module,
    uses: &UseGraph,
    common: &Roots,
    groups: &[&[SymbolId]],
    variables: &IdSet<SymbolId>,
) -> Vec<Tie> {
    let graph = Reachability::new(module, uses, common);
    let leads_to = graph.variables_ahead(variables);
    let mut owners: Vec<Option<usize>> = vec![None; leads_to.len()];
    let mut ties = Vec::new();
    for (group, kernels) in groups.iter().enumerate() {
        let mut work: Vec<NodeIndex> = kernels.iter().map(|&kernel| UseGraph::node(kernel)).collect();
        while let Some(node) = work.pop() {
            let Some(variable) = leads_to[node.index()] else {
                continue;
            };
            match owners[node.index()] {
                Some(owner) if owner != group => ties.push(Tie {
                    earlier: owner,
                    later: group,
                    variable,
                }),
                Some(_) => {}
                None => {
                    owners[node.index()] = Some(group);
                    graph.add_neighbours(node, Direction::Outgoing, &mut work);
                }
            }
        }
    }
    ties
}

/// The use graph, with one more node through which each call by pointer leads to all that it may call.
struct Reachability<'a> {
    uses: &'a UseGraph,
    pointer_call: NodeIndex,
    pointer_targets: IdSet<SymbolId>,
}

impl<'a> Reachability<'a> {
    fn new(module: &Module, uses: &'a UseGraph, common: &Roots) -> Self {
        let mut pointer_targets: IdSet<SymbolId> = common.pointer_targets.iter().copied().collect();
        for (&id, &reason) in &common.reasons {
            // The host may hand a kernel the address of any function that it can look up.
            let is_looked_up = !matches!(reason, RootReason::RuntimeKernel | RootReason::Listed);
            if is_looked_up && module.symbols[id].function().is_some() {
                pointer_targets.insert(id);
            }
        }
        Self {
            uses,
            pointer_call: NodeIndex::new(uses.graph.node_count()),
            pointer_targets,
        }
    }

    fn add_neighbours(&self, node: NodeIndex, direction: Direction, found: &mut Vec<NodeIndex>) {
        let (before, beyond) = match direction {
            Direction::Outgoing => (&self.uses.indirect_callers, &self.pointer_targets),
            Direction::Incoming => (&self.pointer_targets, &self.uses.indirect_callers),
        };
        if node == self.pointer_call {
            found.extend(beyond.iter().map(UseGraph::node));
            return;
        }
        found.extend(self.uses.graph.neighbors_directed(node, direction));
        if self.uses.symbol(node).is_some_and(|id| before.contains(id)) {
            found.push(self.pointer_call);
        }
    }

    /// For each node, one of `variables` that it is or leads to.
    fn variables_ahead(&self, variables: &IdSet<SymbolId>) -> Vec<Option<SymbolId>> {
        let mut ahead = vec![None; self.pointer_call.index() + 1];
        for variable in variables.iter() {
            ahead[UseGraph::node(variable).index()] = Some(variable);
        }
        let mut work = Vec::new();
        for variable in variables.iter() {
            self.add_neighbours(UseGraph::node(variable), Direction::Incoming, &mut work);
            while let Some(user) = work.pop() {
                if ahead[user.index()].is_none() {
                    ahead[user.index()] = Some(variable);
                    self.add_neighbours(user, Direction::Incoming, &mut work);
                }
            }
        }
        ahead
    }
}
