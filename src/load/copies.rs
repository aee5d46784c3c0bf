//! Reads the inputs of a link, but not the copies of functions that will lose, nor what only those use.
//!
//! Each C++ unit has its own copy of every inline function and template that it uses, with their debug info. A copy that
//! is sure to lose becomes a declaration, or is left out if nothing uses it. A debug type that an earlier input defines may
//! become a declaration too.

use std::borrow::Cow;
use std::sync::Arc;

use hashbrown::HashTable;

use super::{Entry, Input, PartialModule};
use crate::collections::{HashMap, HashSet, hash_of};
use crate::error::Error;
use crate::glob::Globs;
use crate::gpu::later_calls::may_be_called_later;
use crate::gpu::marks::{Context, Header, Kind};
use crate::ir::{Constant, DefinedTypes, Depth, IdSet, Linkage, Module, SymbolId, SymbolKind, UnnamedAddr, Visibility};
use crate::llvm::DebugNode;
use crate::passes::dce::Category;
use crate::{Options, Report, Warning, parallel};

/// An indexed input of a link.
#[derive(Clone, Copy)]
pub struct LinkedInput<'f> {
    pub input: &'f dyn Input,
    /// As [`Module::overrides`].
    pub overrides: bool,
}

/// How many times as many inputs a wave has as all before it.
const WAVE_GROWTH: usize = 7;

/// A module for each input, in their order.
pub fn read_for_link(inputs: &[LinkedInput], options: &Options, report: &mut Report) -> Result<Vec<Module>, Error> {
    let keep = Globs::new(&options.keep);
    let (mut modules, mut defined) = (Vec::new(), Arc::<DefinedTypes>::default());
    let mut waiting = inputs.iter().zip(losers(inputs, &keep, options.threads));
    // Each wave is spared the debug types that those before it define. The waves do not depend on the threads.
    while modules.len() < inputs.len() {
        let wave: Vec<_> = waiting.by_ref().take((WAVE_GROWTH * modules.len()).max(1)).collect();
        let (threads_for_all, threads) = parallel::share(options.threads, wave.len());
        let read = |(linked, losers): (&LinkedInput, Losers)| -> Result<(Module, Vec<Warning>), Error> {
            let LinkedInput { input, overrides } = *linked;
            let verified = options.verify.then(|| input.read_verified(threads));
            let (whole, warnings) = verified.transpose()?.unzip();
            let module = match read_without(input, losers, &keep, &defined, threads).or(whole) {
                Some(module) => module,
                None => input.read_all(threads)?,
            };
            Ok((Module { overrides, ..module }, warnings.unwrap_or_default()))
        };
        for result in parallel::map(threads_for_all, wave, read) {
            let (module, warnings) = result?;
            report.warnings.extend(warnings);
            if !module.rows(Module::COMPILE_UNITS).is_empty() && waiting.len() > 0 {
                Arc::get_mut(&mut defined)
                    .expect("the wave has ended")
                    .add_those_of(&module);
            }
            modules.push(module);
        }
    }
    Ok(modules)
}

/// The `linkonce` functions of one input whose names another input's definition will get.
type Losers = HashMap<Entry, Loser>;

#[derive(Clone, Copy, PartialEq)]
enum Loser {
    /// Its header has a say in that of the winner.
    Declared,
    /// An earlier copy says the same, so it is declared only if its own input uses it.
    Redundant,
}

/// A visible function that an input defines.
struct Definition<'a> {
    entry: Entry,
    name: Cow<'a, [u8]>,
    hash: u64,
    may_lose: bool,
    /// Whatever may be a root is read, so that it meets all the rules of the link.
    may_be_root: bool,
    /// What the winner takes from all the copies.
    promises: (Visibility, Option<UnnamedAddr>),
}

fn definitions<'a>(&LinkedInput { input, overrides }: &LinkedInput<'a>, keep: &Globs) -> Vec<Definition<'a>> {
    let mut definitions = Vec::new();
    input.headers(&input.entries(), &mut |entry, header| {
        let is_visible = !header.linkage.is_local() && header.linkage != Linkage::AvailableExternally;
        if is_visible && !header.name.is_empty() && header.kind == Kind::Function {
            definitions.push(Definition {
                entry,
                name: input.name_of(entry),
                hash: hash_of(&header.name),
                may_lose: header.linkage.is_discardable() && !overrides,
                may_be_root: may_be_root(&header, keep),
                promises: (header.modifiers.visibility, header.modifiers.unnamed_addr),
            });
        }
    });
    definitions
}

fn may_be_root(header: &Header, keep: &Globs) -> bool {
    header.section.is_some() || header.mark(Context::default()).is_some() || keep.is_match(&header.name)
}

fn losers(inputs: &[LinkedInput], keep: &Globs, threads: usize) -> Vec<Losers> {
    let mut losers = vec![Losers::default(); inputs.len()];
    if inputs.len() < 2 {
        return losers;
    }
    let (threads, _) = parallel::share(threads, inputs.len());
    let all = parallel::map(threads, inputs.iter().collect(), |linked| definitions(linked, keep));
    // Comdats of other kinds compete by more than their order.
    let has_plain_comdats = inputs.iter().all(|linked| linked.input.has_only_plain_comdats());
    // The first definition of each name, with the position of its input.
    let mut firsts: HashTable<(usize, &Definition)> = HashTable::new();
    for (position, definitions) in all.iter().enumerate() {
        for own in definitions {
            let first = firsts.entry(own.hash, |(_, other)| other.name == own.name, |(_, other)| other.hash);
            let (earlier, first) = *first.or_insert((position, own)).get();
            if earlier == position {
                continue;
            }
            if own.may_lose && !own.may_be_root {
                let is_redundant = has_plain_comdats && own.promises == first.promises;
                losers[position].insert(
                    own.entry,
                    if is_redundant {
                        Loser::Redundant
                    } else {
                        Loser::Declared
                    },
                );
            } else if !own.may_lose && first.may_lose && !first.may_be_root {
                losers[earlier].insert(first.entry, Loser::Declared);
            }
        }
    }
    losers
}

/// `None` if the whole input must be read, or has a fault.
fn read_without(
    input: &dyn Input,
    losers: Losers,
    keep: &Globs,
    defined: &Arc<DefinedTypes>,
    threads: usize,
) -> Option<Module> {
    if losers.is_empty() {
        return None;
    }
    let entries = input.entries();
    let mut on_demand: HashSet<Entry> = entries
        .iter()
        .copied()
        .filter(|&it| is_only_for_its_users(input, it))
        .collect();
    input.headers(&Vec::from_iter(on_demand.iter().copied()), &mut |entry, header| {
        if may_be_root(&header, keep) {
            on_demand.remove(&entry);
        }
    });
    for entry in input.associates(threads).into_values().flatten() {
        on_demand.remove(&entry);
    }

    let depth_of = |entry: Entry| {
        if losers.contains_key(&entry) {
            Depth::Header
        } else {
            Depth::Whole
        }
    };
    let mut selection = input.select(threads);
    if !defined.is_empty() {
        selection.skip_type_definitions(Arc::clone(defined));
    }
    selection.need_tables(|_| true);
    let is_needed = |entry: &&Entry| !on_demand.contains(entry) && losers.get(entry) != Some(&Loser::Redundant);
    for &entry in entries.iter().filter(is_needed) {
        selection.need(entry, depth_of(entry));
    }
    selection.close_with(&mut |entry| depth_of(entry));
    // Metadata needs only the header of what it names, but no stub may stay.
    if on_demand.iter().any(|&entry| selection.depth(entry) == Depth::Header) {
        for &entry in &entries {
            selection.need(entry, depth_of(entry));
        }
        selection.close_with(&mut |entry| depth_of(entry));
    }

    let part = selection.read().ok()?;
    let unread: IdSet<SymbolId> = losers.keys().filter_map(|&entry| part.symbol(entry)).collect();
    let is_skipped = |entry: &Entry| losers.contains_key(entry) && selection.depth(*entry) == Depth::Skipped;
    let skipped = entries
        .into_iter()
        .filter(is_skipped)
        .map(|entry| input.display(entry))
        .collect();
    let PartialModule { mut module, .. } = part;
    // A link shares types only if two modules have compile units.
    let shares_no_types = !defined.is_empty()
        && module.rows(Module::COMPILE_UNITS).is_empty()
        && module
            .nodes
            .iter()
            .any(|(id, _)| module.node_is(id, DebugNode::CompositeType));
    if shares_no_types || is_any_pointed_into(&module, &unread) {
        return None;
    }
    unread.iter().for_each(|id| module.make_declaration(id));
    (module.unread_copies, module.skipped_copies) = (unread, skipped);
    Some(module)
}

/// Whether a symbol is a local function that no later tool knows by its name, or a private variable such as a string.
fn is_only_for_its_users(input: &dyn Input, entry: Entry) -> bool {
    match (input.category(entry), input.linkage_of_definition(entry)) {
        (Category::Function, Some(linkage)) => linkage.is_local() && !may_be_called_later(&input.name_of(entry)),
        (Category::Variable, Some(linkage)) => linkage == Linkage::Private,
        _ => false,
    }
}

/// An alias, an ifunc or a block address needs this module's own body of a function.
fn is_any_pointed_into(module: &Module, functions: &IdSet<SymbolId>) -> bool {
    let pools = &module.pools;
    let mut targets = module.symbols.iter().filter_map(|(_, symbol)| match symbol.kind {
        SymbolKind::Alias(target) | SymbolKind::Ifunc(target) => pools.first_symbol(target.value),
        _ => None,
    });
    let mut with_blocks = pools.all_constants().filter_map(|id| match pools[id] {
        Constant::BlockAddress { function, .. } => function.as_symbol(),
        _ => None,
    });
    targets.any(|id| functions.contains(id)) || with_blocks.any(|id| functions.contains(id))
}
