//! How much each of several symbols reaches, and how much of that another reaches too.

use petgraph::graph::NodeIndex;

use super::{Size, UseGraph};
use crate::collections::HashMap;
use crate::ir::SymbolId;

/// What a symbol reaches, itself included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// All of it.
    pub reached: Size,
    /// The part that another of the symbols which were asked about reaches too.
    pub shared: Size,
}

/// Which of the starts reach a node.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    Only(usize),
    Several,
}

/// The share of each start, and that of all together. `sizes` go by the index of a node.
pub fn shares(uses: &UseGraph, sizes: &[Size], starts: &[SymbolId]) -> (Vec<Share>, Share) {
    let starts: Vec<NodeIndex> = starts.iter().copied().map(UseGraph::node).collect();
    let owners = owners(uses, &starts);
    let (mut shares, mut total) = (vec![Share::default(); starts.len()], Share::default());
    for (owner, &size) in owners.iter().zip(sizes).filter(|(owner, _)| **owner != Owner::Nobody) {
        total.reached += size;
        match owner {
            Owner::Only(start) => shares[*start].reached += size,
            _ => total.shared += size,
        }
    }
    if owners.contains(&Owner::Several) {
        let shared_size = |node: NodeIndex| (owners[node.index()] == Owner::Several).then(|| sizes[node.index()]);
        let cycles = Cycles::new(uses, |node| shared_size(node).unwrap_or_default());
        for (starts, shares) in starts.chunks(AT_ONCE).zip(shares.chunks_mut(AT_ONCE)) {
            for (share, shared) in shares.iter_mut().zip(cycles.reached_sizes(uses, starts)) {
                *share = Share {
                    reached: share.reached + shared,
                    shared,
                };
            }
        }
    }
    (shares, total)
}

fn owners(uses: &UseGraph, starts: &[NodeIndex]) -> Vec<Owner> {
    let mut owners = vec![Owner::Nobody; uses.graph.node_count()];
    let mut work: Vec<(NodeIndex, Owner)> = starts.iter().copied().zip((0..).map(Owner::Only)).collect();
    while let Some((node, claim)) = work.pop() {
        let held = owners[node.index()];
        if held != claim && held != Owner::Several {
            owners[node.index()] = if held == Owner::Nobody { claim } else { Owner::Several };
            work.extend(uses.graph.neighbors(node).map(|used| (used, owners[node.index()])));
        }
    }
    owners
}

/// No method is known that sums up what every start reaches in linear time, so each walk serves many: a bit for each.
type Starts = u128;
const AT_ONCE: usize = Starts::BITS as usize;

/// The graph's strongly connected components, each numbered after all that it uses.
struct Cycles {
    members: Vec<Vec<NodeIndex>>,
    sizes: Vec<Size>,
    /// By the index of a node.
    numbers: Vec<usize>,
}

impl Cycles {
    fn new(uses: &UseGraph, size: impl Fn(NodeIndex) -> Size) -> Self {
        let (members, mut numbers) = (
            petgraph::algo::kosaraju_scc(&uses.graph),
            vec![0; uses.graph.node_count()],
        );
        for (number, nodes) in members.iter().enumerate() {
            nodes.iter().for_each(|node| numbers[node.index()] = number);
        }
        Self {
            sizes: members
                .iter()
                .map(|nodes| nodes.iter().copied().map(&size).sum())
                .collect(),
            members,
            numbers,
        }
    }

    fn reached_sizes(&self, uses: &UseGraph, starts: &[NodeIndex]) -> Vec<Size> {
        let mut pending = std::collections::BTreeMap::<usize, Starts>::new();
        for (bit, start) in starts.iter().enumerate() {
            *pending.entry(self.numbers[start.index()]).or_default() |= 1 << bit;
        }
        let mut by_starts = HashMap::<Starts, Size>::default();
        while let Some((number, reaching)) = pending.pop_last() {
            *by_starts.entry(reaching).or_default() += self.sizes[number];
            let used = self.members[number].iter().flat_map(|&node| uses.graph.neighbors(node));
            for other in used
                .map(|node| self.numbers[node.index()])
                .filter(|&other| other != number)
            {
                *pending.entry(other).or_default() |= reaching;
            }
        }
        let of_start = |bit| {
            by_starts
                .iter()
                .filter(|(starts, _)| *starts >> bit & 1 == 1)
                .map(|(_, size)| *size)
                .sum()
        };
        (0..starts.len()).map(of_start).collect()
    }
}
