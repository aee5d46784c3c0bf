//! Reads a text and runs passes on it. When they start with `dce`, dead items are never parsed.
//!
//! What is skipped is decided in two rounds. First only the headers that might be roots are parsed, and the real
//! analysis finds the roots among them. Then the outline is followed from those roots, and what it reaches is
//! parsed. The analysis runs again on that, so the skim only has to find too much rather than too little.

mod headers;

use self::headers::Catalog;
pub use self::headers::{HeaderReader, associates, by_section};
use crate::analysis::{Needs, Roots, UseGraph};
use crate::error::Error;
use crate::glob::Globs;
use crate::gpu::marks::{Context, Kind};
use crate::ir::{Id, IdSet, Module, SymbolId};
use crate::passes::dce::{self, Census};
use crate::passes::{self, Pass};
use crate::report::Action;
use crate::text::{Depth, ItemId, ItemKind, Outline, Selector, Text};
use crate::{Options, Report, Warning, WarningKind, gpu, parallel};

pub fn run(text: &Text, passes: &[Pass], options: &Options, report: &mut Report) -> Result<Module, Error> {
    let outline = report.timed("scan", |_| text.scan(options.threads));
    report.warnings.extend(warning_if_empty(text, options));
    // On any fault the whole text is parsed, so that the message does not depend on what was skipped.
    let live_part = match passes {
        [Pass::Dce, ..] => report.timed("parse", |_| parse_live(text, options)),
        _ => None,
    };
    let Some(LivePart { mut module, items, roots, live }) = live_part else {
        let mut module = report.timed("parse", |_| text.parse(options.threads))?;
        return passes::run(&mut module, passes, options, report).map(|()| module);
    };
    passes::run_step(&mut module, Pass::Dce.name(), options, report, |module, journal| {
        let mut live_items = live.iter().map(|id| items[id.index()]).peekable();
        for item in outline.ids(ItemKind::is_symbol).filter(|item| live_items.next_if_eq(item).is_none()) {
            journal.note(Action::Removed, Census::kind_of_item(outline.items[item].kind), || {
                (outline.display(item), String::new())
            });
        }
        dce::remove_dead(module, roots, &live, Census::of_outline(outline), journal);
        Ok(())
    })?;
    passes::run(&mut module, &passes[1..], options, report).map(|()| module)
}

pub fn warning_if_empty(text: &Text, options: &Options) -> Option<Warning> {
    let message = || format!("{} is empty; if it comes from a pipe, the command before may have failed", text.name);
    text.scan(options.threads).items.is_empty().then(|| WarningKind::EmptyInput.saying(message()))
}

/// Parses what is marked as any kind of root, every exported variable, and all that those reach. What only metadata
/// names gets a stub, so the caller must go on to prune by roots of those kinds.
pub fn parse_marked_and_variables(text: &Text, options: &Options) -> Result<Module, Error> {
    let (outline, mut selector) = (text.outline(), selector(text, options));
    select_possible_roots(outline, options, false, &mut selector);
    for (id, item) in outline.items.iter().enumerate() {
        let is_exported_variable = item.kind == ItemKind::Variable
            && outline.linkage_of_definition(id).is_some_and(|linkage| !linkage.is_discardable());
        if selector.depths()[id] == Depth::Header
            || is_exported_variable
            || matches!(item.kind, ItemKind::Header | ItemKind::NamedMetadata)
        {
            selector.need(id, Depth::Whole);
        }
    }
    let catalog = Catalog::new(outline);
    for _ in 0..ROUNDS {
        selector.close();
        let Ok((module, _)) = text.parse_selected(selector.depths(), options.threads) else { break };
        let mut missing = unread_needs(&Needs::of(&module), |_| true, &catalog, &selector);
        missing.extend(named_in_strings(&module, outline).filter(|&item| selector.depths()[item] != Depth::Whole));
        if missing.is_empty() {
            return Ok(module);
        }
        missing.into_iter().for_each(|item| selector.need(item, Depth::Whole));
    }
    text.parse(options.threads)
}

/// How often more is selected before all is parsed instead. The skim misses little: what is live through an alias's
/// comdat or a call by pointer, and what code needs without mentioning it.
const ROUNDS: usize = 4;

/// The definitions that the symbols which `counts` picks need, and that are not selected whole.
fn unread_needs(
    needs: &Needs,
    counts: impl Fn(SymbolId) -> bool,
    catalog: &Catalog,
    selector: &Selector,
) -> Vec<ItemId> {
    let items = needs.wanted_by(counts).into_iter().flat_map(|wanted| catalog.find(wanted));
    items.filter(|&item| selector.depths()[item] != Depth::Whole).collect()
}

/// The variables that the module's tables, and its kernels' attributes, give by name alone.
fn named_in_strings(module: &Module, outline: Outline) -> impl Iterator<Item = ItemId> {
    let mut names = gpu::tables::declare_target_names(module);
    names.extend(gpu::kernels::find(module).iter().filter_map(|kernel| gpu::ties::handle_name(module, kernel)));
    names.into_iter().filter_map(move |name| outline.find_symbol(&name))
}

/// A module in which everything live is whole. The rest may be stubs, and must be swept before anyone sees it.
struct LivePart {
    module: Module,
    /// The item of each symbol.
    items: Vec<ItemId>,
    roots: Roots,
    live: IdSet<SymbolId>,
}

fn parse_live(text: &Text, options: &Options) -> Option<LivePart> {
    let outline = text.outline();
    let mut selector = selector(text, options);
    select_possible_roots(outline, options, false, &mut selector);
    let (headers, items) = text.parse_selected(selector.depths(), options.threads).ok()?;
    let roots = Roots::find(&headers, options).ok()?;
    if gpu::roots::is_openmp_device(&headers) {
        select_possible_roots(outline, options, true, &mut selector);
    }
    for item in named_in_strings(&headers, outline) {
        selector.need(item, Depth::Whole);
    }
    if !roots.is_closed {
        select_exported(outline, &mut selector);
    }
    for &root in roots.reasons.keys() {
        if gpu::roots::root_list(&headers, root).is_some() {
            selector.need_without_uses(items[root.index()]);
        } else {
            selector.need(items[root.index()], Depth::Whole);
        }
    }
    outline
        .ids(|kind| matches!(kind, ItemKind::Header | ItemKind::NamedMetadata))
        .for_each(|item| selector.need(item, Depth::Whole));

    let catalog = Catalog::new(outline);
    for _ in 0..ROUNDS {
        selector.close();
        // These are dropped unless nothing else is.
        if outline.ids(ItemKind::is_symbol).all(|item| selector.depths()[item] == Depth::Whole) {
            outline
                .ids(|kind| matches!(kind, ItemKind::UseListOrder | ItemKind::Summary))
                .for_each(|item| selector.need(item, Depth::Whole));
            selector.close();
        }
        let (module, items) = text.parse_selected(selector.depths(), options.threads).ok()?;
        let roots = Roots::find(&module, options).ok()?;
        let uses = UseGraph::new(&module);
        let live = uses.live(&roots);
        let mut missing: Vec<ItemId> =
            live.iter().map(|id| items[id.index()]).filter(|&item| selector.depths()[item] != Depth::Whole).collect();
        missing.extend(unread_needs(&uses.needs, |id| live.contains(id), &catalog, &selector));
        if missing.is_empty() {
            return Some(LivePart { module, items, roots, live });
        }
        missing.into_iter().for_each(|item| selector.need(item, Depth::Whole));
    }
    None
}

/// A selector that knows how assembly names symbols.
pub fn selector<'a>(text: &'a Text, options: &Options) -> Selector<'a> {
    Selector::new(text.outline(), text.comdat_members(), |text, found| gpu::asm::names(text, found), options.threads)
}

/// Selects whatever [`Roots::find`] could care about, except for what makes a library's symbols roots.
fn select_possible_roots(outline: Outline, options: &Options, is_openmp_device: bool, selector: &mut Selector) {
    const BATCH: usize = 2048;
    let (symbols, keep) = (Vec::from_iter(outline.ids(ItemKind::is_symbol)), Globs::new(&options.keep));
    let context = Context { is_openmp_device, sycl_external: options.sycl_external };
    let possible = parallel::map(options.threads, symbols.chunks(BATCH).collect(), |batch| {
        possible_roots(outline, batch, &keep, context)
    });
    possible.into_iter().flatten().for_each(|item| selector.need(item, Depth::Header));
    // One definition is enough for the warning that a module has definitions but no entry point.
    let a_definition = outline.ids(ItemKind::is_symbol).find(|&item| outline.linkage_of_definition(item).is_some());
    a_definition.into_iter().for_each(|item| selector.need(item, Depth::Header));

    // A header is parsed without its metadata, which is what ties these to other symbols.
    for item in associates(outline).into_values().flatten() {
        selector.need(item, Depth::Whole);
    }
    for item in outline.ids(|kind| matches!(kind, ItemKind::NamedMetadata | ItemKind::ModuleAsm)) {
        if outline.items[item].kind == ItemKind::ModuleAsm || gpu::tables::decides_roots(&outline.name(item)) {
            selector.need(item, Depth::Whole);
        }
    }
    selector.close();
}

fn possible_roots(outline: Outline, symbols: &[ItemId], keep: &Globs, context: Context) -> Vec<ItemId> {
    let (mut reader, mut possible) = (HeaderReader::new(outline), Vec::new());
    for &item in symbols {
        let is_possible = match reader.read(item) {
            // An alias may be a kernel's, and a list is one whatever its linkage.
            Some(header) => {
                header.kind == Kind::Alias
                    || gpu::roots::is_reserved(&header.name)
                    || header.mark(context).is_some()
                    || keep.is_match(&header.name)
            }
            None => keep.is_match(&outline.name(item)),
        };
        if is_possible {
            possible.push(item);
        }
    }
    possible
}

/// Selects a library's roots among the symbols that the analysis has not seen.
fn select_exported(outline: Outline, selector: &mut Selector) {
    for item in outline.ids(ItemKind::is_symbol) {
        let is_exported = || outline.linkage_of_definition(item).is_some_and(|linkage| !linkage.is_discardable());
        if selector.depths()[item] == Depth::Skipped && is_exported() {
            selector.need(item, Depth::Whole);
        }
    }
}
