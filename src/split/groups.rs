//! Decides which kernels share an image.

use petgraph::unionfind::UnionFind;

use super::sharing::Tie;
use super::{SplitBy, SplitOptions, names};
use crate::analysis::{Aliases, Roots};
use crate::collections::{HashMap, HashSet, IndexSet};
use crate::error::{Error, ErrorKind};
use crate::gpu::roots::RootReason;
use crate::gpu::{sources, sycl};
use crate::ir::{Module, SymbolId};

/// The kernels of one image, with their exported aliases.
#[derive(Default)]
pub struct Group {
    pub name: String,
    pub kernels: Vec<SymbolId>,
    /// The variables that made it of several groups.
    pub tying_variables: IndexSet<SymbolId>,
    pub is_simd: bool,
}

impl Group {
    /// The group of a module that has no kernel.
    pub fn empty() -> Self {
        Self {
            name: names::image_name(SplitBy::None, &[], false),
            ..Self::default()
        }
    }
}

/// The groups that the user asks for, in the order of their first kernels.
pub fn as_asked(module: &Module, roots: &Roots, how: &SplitOptions) -> Vec<Group> {
    let aliases = Aliases::new(module);
    let mut groups: Vec<Group> = Vec::new();
    let mut taken_names: HashSet<String> = HashSet::default();
    let mut positions: HashMap<(Vec<u8>, bool, Option<SymbolId>), usize> = HashMap::default();
    for id in roots.entry_points(module) {
        let kernel = aliases.object(id);
        if !roots.is_choosable(kernel) || roots.reasons[&id] == RootReason::Kept {
            continue;
        }
        let symbol = &module.symbols[kernel];
        let (key, identity) = match how.by {
            SplitBy::Kernel => (module.display_symbol(kernel).into_bytes(), Some(kernel)),
            SplitBy::Source => (sources::of(module, symbol).to_vec(), None),
            SplitBy::None => (Vec::new(), None),
        };
        let is_simd = how.esimd && sycl::is_explicit_simd(module, symbol);
        let position = *positions
            .entry((key, is_simd, identity))
            .or_insert_with_key(|(key, ..)| {
                let mut name = names::image_name(how.by, key, is_simd);
                if !taken_names.insert(name.clone()) {
                    name = format!("{name}-{}", groups.len());
                }
                groups.push(Group {
                    name,
                    is_simd,
                    ..Group::default()
                });
                groups.len() - 1
            });
        groups[position].kernels.push(id);
    }
    groups
}

/// Makes one of the groups that are tied. It has the name and the position of the first of them.
pub fn join(module: &Module, groups: Vec<Group>, ties: &[Tie]) -> Result<Vec<Group>, Error> {
    let mut sets = UnionFind::new(groups.len());
    for &Tie {
        earlier,
        later,
        variable,
    } in ties
    {
        if groups[earlier].is_simd != groups[later].is_simd {
            let message = format!(
                "explicit-SIMD kernels cannot be parted from the others: both use `{}`, which may be written",
                module.display_symbol(variable)
            );
            let error = module.error_at(module.symbols[variable].line, ErrorKind::Unsupported, message);
            return Err(error.about("copied_variables"));
        }
        sets.union(earlier, later);
    }

    let mut joined: Vec<Group> = Vec::new();
    let mut positions: HashMap<usize, usize> = HashMap::default();
    for (index, group) in groups.into_iter().enumerate() {
        let position = *positions.entry(sets.find_mut(index)).or_insert(joined.len());
        match joined.get_mut(position) {
            Some(first) => first.kernels.extend(group.kernels),
            None => joined.push(group),
        }
    }
    for tie in ties {
        joined[positions[&sets.find_mut(tie.later)]]
            .tying_variables
            .insert(tie.variable);
    }
    Ok(joined)
}
