//! Reads only what is live.
//!
//! First only the headers that might be roots are read, and the real analysis finds the roots among them. Then
//! references are followed from those roots, and what they reach is read. The analysis runs again on that, so
//! following references only has to find too much rather than too little.

use super::catalog::Catalog;
use super::{Entry, Input, PartialModule, Selection};
use crate::analysis::{Needs, Roots, UseGraph};
use crate::error::Error;
use crate::glob::Globs;
use crate::gpu::marks::{Context, Kind};
use crate::ir::{DebugDetail, Depth, Id, IdSet, Module, SymbolId};
use crate::passes::dce::Category;
use crate::{Options, gpu, parallel};

/// How often more is selected before all is read instead. Following references misses little: what is live through an
/// alias's comdat or a call by pointer, and what code needs without mentioning it.
const ROUNDS: usize = 4;

/// A module in which everything live is whole. The rest may be stubs, and must be swept before anyone sees it.
pub struct LivePart {
    pub part: PartialModule,
    pub roots: Roots,
    pub live: IdSet<SymbolId>,
}

/// `None` if the input has a fault, or needs too many rounds.
///
/// `also` count as live, with all that they reach.
pub fn read_live(input: &dyn Input, also: &[Entry], detail: DebugDetail, options: &Options) -> Option<LivePart> {
    let mut selection = input.select(options.threads);
    selection.limit_debug_info(detail);
    select_possible_roots(input, options, false, &mut *selection);
    let PartialModule {
        module: headers,
        entries,
    } = selection.read().ok()?;
    let roots = Roots::find(&headers, options).ok()?;
    if gpu::roots::is_openmp_device(&headers) {
        select_possible_roots(input, options, true, &mut *selection);
    }
    for entry in named_in_strings(&headers, input)
        .into_iter()
        .chain(also.iter().copied())
    {
        selection.need(entry, Depth::Whole);
    }
    if !roots.is_closed {
        // A library's other roots are among the symbols that the analysis has not seen.
        for entry in input.entries() {
            if selection.depth(entry) == Depth::Skipped && is_exported(input, entry) {
                selection.need(entry, Depth::Whole);
            }
        }
    }
    for &root in roots.reasons.keys() {
        if gpu::roots::root_list(&headers, root).is_some() {
            selection.need_without_uses(entries[root.index()]);
        } else {
            selection.need(entries[root.index()], Depth::Whole);
        }
    }
    selection.need_tables(|_| true);

    let catalog = Catalog::new(input);
    for _ in 0..ROUNDS {
        selection.close();
        let part = selection.read().ok()?;
        let roots = Roots::find(&part.module, options).ok()?;
        let uses = UseGraph::on_threads(&part.module, options.threads);
        let mut live = uses.live(&roots);
        for id in uses.reach(also.iter().filter_map(|&entry| part.symbol(entry))) {
            live.insert(id);
        }
        let mut needed = needed_unmentioned(&uses.needs, |id| live.contains(id), &catalog);
        needed.extend(live.iter().map(|id| part.entries[id.index()]));
        if !need_whole(&mut *selection, needed) {
            return Some(LivePart { part, roots, live });
        }
    }
    None
}

/// Reads what is marked as any kind of root, every exported variable, and all that those reach. What only metadata
/// names gets a stub, so the caller must go on to prune by roots of those kinds.
pub fn read_marked_and_variables(input: &dyn Input, options: &Options) -> Result<Module, Error> {
    let mut selection = input.select(options.threads);
    select_possible_roots(input, options, false, &mut *selection);
    for entry in input.entries() {
        if selection.depth(entry) == Depth::Header
            || input.category(entry) == Category::Variable && is_exported(input, entry)
        {
            selection.need(entry, Depth::Whole);
        }
    }
    selection.need_tables(|_| true);
    let catalog = Catalog::new(input);
    for _ in 0..ROUNDS {
        selection.close();
        let Ok(PartialModule { module, .. }) = selection.read() else {
            break;
        };
        let mut needed = needed_unmentioned(&Needs::of(&module), |_| true, &catalog);
        needed.extend(named_in_strings(&module, input));
        if !need_whole(&mut *selection, needed) {
            return Ok(module);
        }
    }
    input.read_all(options.threads)
}

/// Returns whether any of `entries` was not whole yet.
pub fn need_whole(selection: &mut dyn Selection, mut entries: Vec<Entry>) -> bool {
    entries.retain(|&entry| selection.depth(entry) != Depth::Whole);
    entries.iter().for_each(|&entry| selection.need(entry, Depth::Whole));
    !entries.is_empty()
}

fn is_exported(input: &dyn Input, entry: Entry) -> bool {
    input
        .linkage_of_definition(entry)
        .is_some_and(|linkage| !linkage.is_discardable())
}

/// The definitions that the symbols which `counts` picks need without mentioning them.
pub fn needed_unmentioned(needs: &Needs, counts: impl Fn(SymbolId) -> bool, catalog: &Catalog) -> Vec<Entry> {
    needs
        .wanted_by(counts)
        .into_iter()
        .flat_map(|wanted| catalog.find(wanted))
        .collect()
}

/// The variables that the module's tables, and its kernels' attributes, give by name alone.
pub fn named_in_strings(module: &Module, input: &dyn Input) -> Vec<Entry> {
    let mut names = gpu::tables::declare_target_names(module);
    names.extend(
        gpu::kernels::find(module)
            .iter()
            .filter_map(|kernel| gpu::ties::handle_name(module, kernel)),
    );
    names.into_iter().filter_map(|name| input.find(&name)).collect()
}

/// Selects whatever [`Roots::find`] could care about, except for what makes a library's symbols roots.
fn select_possible_roots(input: &dyn Input, options: &Options, is_openmp_device: bool, selection: &mut dyn Selection) {
    const BATCH: usize = 2048;
    let (entries, keep) = (input.entries(), Globs::new(&options.keep));
    let context = Context {
        is_openmp_device,
        sycl_external: options.sycl_external,
    };
    let associates = input.associates(options.threads);
    let batches: Vec<&[Entry]> = entries.chunks(BATCH).collect();
    let threads = parallel::thread_count(options.threads, batches.len());
    let possible = parallel::map(threads, batches, |batch| possible_roots(input, batch, &keep, context));
    // One definition is enough for the warning that a module has definitions but no entry point.
    let a_definition = entries
        .iter()
        .copied()
        .find(|&entry| input.linkage_of_definition(entry).is_some());
    for entry in possible.into_iter().flatten().chain(a_definition) {
        selection.need(entry, Depth::Header);
    }
    // A header is read without its metadata, which is what ties these to other symbols.
    for entry in associates.into_values().flatten() {
        selection.need(entry, Depth::Whole);
    }
    selection.need_tables(gpu::tables::decides_roots);
    selection.close();
}

fn possible_roots(input: &dyn Input, entries: &[Entry], keep: &Globs, context: Context) -> Vec<Entry> {
    let mut possible = Vec::new();
    input.headers(entries, &mut |entry, header| {
        // An alias may be a kernel's, and a list is one whatever its linkage.
        let is_list = gpu::roots::is_reserved(&header.name) || gpu::roots::is_clang_used(&header.name);
        if header.kind == Kind::Alias || is_list || header.mark(context).is_some() {
            possible.push(entry);
        }
    });
    if !keep.is_empty() {
        possible.extend(entries.iter().filter(|&&entry| keep.is_match(&input.name_of(entry))));
    }
    possible
}
