//! Chooses the members that a link takes from the archives that it searches, by the rule of `clang-linker-wrapper`.
//!
//! A member is taken whole if it defines a name that is undefined so far, or one that the host could look up and that
//! nothing has defined yet. The order of the inputs and the archives does not matter, except that of two members the first
//! is tried first.

use std::collections::BTreeSet;

use super::{Chosen, Input};
use crate::collections::{HashMap, HashSet};
use crate::error::Error;
use crate::glob::Globs;
use crate::gpu::marks::{Context, Headers};
use crate::gpu::{kernels, roots};
use crate::ir::{Depth, Linkage, Module, Symbol, UnnamedAddr, Visibility};
use crate::{Options, parallel};

/// The visible names of one module.
#[derive(Default)]
struct Names {
    defined: Vec<Definition>,
    /// Weak references take no member, so they are not among these.
    undefined: Vec<Vec<u8>>,
}

struct Definition {
    name: Vec<u8>,
    /// Whether the host, or the user, may want it though no device code does.
    is_wanted_outside: bool,
}

/// The `members` that are taken, in the order in which that happens. All of them, and the `inputs`, are indexed.
pub fn take_members<'f>(
    inputs: &[&dyn Input],
    members: &[Chosen<'f>],
    options: &Options,
) -> Result<Vec<&'f dyn Input>, Error> {
    if members.is_empty() {
        return Ok(Vec::new());
    }
    let mut modules: Vec<(&dyn Input, bool)> = members.iter().map(|it| (it.input, it.has_host_side)).collect();
    modules.extend(inputs.iter().map(|&input| (input, false)));
    let keep = Globs::new(&options.keep);
    let all = parallel::map(options.threads, modules, |(input, has_host_side)| {
        Ok(Names::of(&read_headers(input)?, has_host_side, &keep))
    });
    let all = all.into_iter().collect::<Result<Vec<Names>, Error>>()?;
    let (of_members, of_inputs) = all.split_at(members.len());

    let mut search = Search::new(of_members);
    of_inputs.iter().for_each(|names| search.add(names));
    let mut taken = Vec::new();
    while let Some(member) = search.to_try.pop_first() {
        if search.wants(&of_members[member]) {
            search.add(&of_members[member]);
            taken.push(members[member].input);
        }
    }
    Ok(taken)
}

/// A module with every symbol's header, and the tables that make kernels.
fn read_headers(input: &dyn Input) -> Result<Module, Error> {
    let mut selection = input.select(1);
    for entry in input.entries() {
        selection.need(entry, Depth::Header);
    }
    selection.need_tables(crate::gpu::tables::decides_roots);
    selection.close_with(&mut |_| Depth::Header);
    // Reading everything gives the message that does not depend on what was skipped.
    selection.read().map(|part| part.module).or_else(|_| input.read_all(1))
}

impl Names {
    fn of(module: &Module, has_host_side: bool, keep: &Globs) -> Self {
        let (mut names, mut headers, kernels) = (Self::default(), Headers::new(module), kernels::find(module));
        for (id, symbol) in module.symbols.iter() {
            let name = module.name_of(id);
            if symbol.linkage.is_local() || name.is_empty() || roots::is_reserved(name) {
                continue;
            } else if !symbol.is_definition() || symbol.linkage == Linkage::AvailableExternally {
                if symbol.linkage != Linkage::ExternWeak {
                    names.undefined.push(name.to_vec());
                }
                continue;
            }
            // Plain IR does not tell whether it has a host side, and there all functions are often exported.
            let may_be_looked_up = match has_host_side {
                true => symbol.modifiers.visibility != Visibility::Hidden && !may_be_omitted(symbol),
                false => kernels.contains(id) || headers.of(id).mark(Context::default()).is_some(),
            };
            names.defined.push(Definition {
                name: name.to_vec(),
                is_wanted_outside: may_be_looked_up || keep.is_match(name),
            });
        }
        names
    }
}

/// LLVM's `canBeOmittedFromSymbolTable`: whoever uses the symbol has a copy, and nobody compares its address.
fn may_be_omitted(symbol: &Symbol) -> bool {
    let is_mutable = symbol.variable().is_some_and(|variable| !variable.constant);
    symbol.linkage == Linkage::LinkonceOdr
        && match symbol.modifiers.unnamed_addr {
            Some(UnnamedAddr::Global) => true,
            Some(UnnamedAddr::Local) => !is_mutable,
            None => false,
        }
}

struct Search<'n> {
    defined: HashSet<&'n [u8]>,
    /// These may be defined by now.
    needed: HashSet<&'n [u8]>,
    /// The members that define each name.
    definers: HashMap<&'n [u8], Vec<usize>>,
    /// The members that were not tried since one of their names came to be needed.
    to_try: BTreeSet<usize>,
}

impl<'n> Search<'n> {
    fn new(members: &'n [Names]) -> Self {
        let mut definers: HashMap<&[u8], Vec<usize>> = HashMap::default();
        for (member, names) in members.iter().enumerate() {
            for definition in &names.defined {
                definers.entry(&definition.name).or_default().push(member);
            }
        }
        Self {
            defined: HashSet::default(),
            needed: HashSet::default(),
            definers,
            to_try: (0..members.len()).collect(),
        }
    }

    fn wants(&self, member: &Names) -> bool {
        member.defined.iter().any(
            |Definition {
                 name,
                 is_wanted_outside,
             }| {
                !self.defined.contains(&name[..]) && (*is_wanted_outside || self.needed.contains(&name[..]))
            },
        )
    }

    fn add(&mut self, module: &'n Names) {
        self.defined
            .extend(module.defined.iter().map(|definition| &definition.name[..]));
        for name in &module.undefined {
            if self.needed.insert(name) && !self.defined.contains(&name[..]) {
                self.to_try.extend(self.definers.get(&name[..]).into_iter().flatten());
            }
        }
    }
}
