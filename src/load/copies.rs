//! Reads the inputs of a link, but not the copies of functions that will lose, nor what only those use.
//!
//! Each C++ unit has its own copy of every inline function and template that it uses, with their debug info. A copy that
//! is sure to lose becomes a declaration, and so may a debug type that an earlier input defines.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Entry, Input, PartialModule};
use crate::collections::{HashMap, HashSet};
use crate::error::Error;
use crate::glob::Globs;
use crate::gpu::later_calls::may_be_called_later;
use crate::gpu::marks::Context;
use crate::ir::{Constant, DefinedTypes, Depth, IdSet, Linkage, Module, SymbolId, SymbolKind};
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
    let mut waiting = inputs.iter().zip(losers(inputs));
    // Each wave is spared the debug types that those before it define. The waves do not depend on the threads.
    while modules.len() < inputs.len() {
        let wave: Vec<_> = waiting.by_ref().take((WAVE_GROWTH * modules.len()).max(1)).collect();
        let (threads_for_all, threads) = parallel::share(options.threads, wave.len());
        let read = |(linked, losers): (&LinkedInput, HashSet<Entry>)| -> Result<(Module, Vec<Warning>), Error> {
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

/// For each input, the `linkonce` functions whose names another input's definition will get.
fn losers(inputs: &[LinkedInput]) -> Vec<HashSet<Entry>> {
    let mut losers = vec![HashSet::default(); inputs.len()];
    if inputs.len() < 2 {
        return losers;
    }
    // For each name that is defined so far, where its definition is if a stronger one would beat it.
    let mut winners: HashMap<Cow<[u8]>, Option<(usize, Entry)>> = HashMap::default();
    for (position, &LinkedInput { input, overrides }) in inputs.iter().enumerate() {
        for entry in input.entries() {
            let Some(linkage) = input.linkage_of_definition(entry) else {
                continue;
            };
            let is_visible = !linkage.is_local() && linkage != Linkage::AvailableExternally;
            let name = input.name_of(entry);
            if !is_visible || name.is_empty() || input.category(entry) != Category::Function {
                continue;
            }
            if linkage.is_discardable() && !overrides {
                let own = Some((position, entry));
                if *winners.entry(name).or_insert(own) != own {
                    losers[position].insert(entry);
                }
            } else if let Some(Some((earlier, beaten))) = winners.insert(name, None) {
                losers[earlier].insert(beaten);
            }
        }
    }
    losers
}

/// `None` if the whole input must be read, or has a fault.
fn read_without(
    input: &dyn Input,
    mut losers: HashSet<Entry>,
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
    // Whatever may be a root is read, so that it meets all the rules of the link.
    let skippable: Vec<Entry> = losers.iter().chain(&on_demand).copied().collect();
    input.headers(&skippable, &mut |entry, header| {
        if header.section.is_some() || header.mark(Context::default()).is_some() || keep.is_match(&header.name) {
            losers.remove(&entry);
            on_demand.remove(&entry);
        }
    });
    for entry in input.associates(threads).into_values().flatten() {
        on_demand.remove(&entry);
    }

    let depth_of = |entry: Entry| {
        if losers.contains(&entry) {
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
    for &entry in entries.iter().filter(|entry| !on_demand.contains(entry)) {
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
    let unread: IdSet<SymbolId> = losers.iter().filter_map(|&entry| part.symbol(entry)).collect();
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
    module.unread_copies = unread;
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
