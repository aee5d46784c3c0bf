//! Reads a text and runs passes on it. When they start with `dce`, dead items are never parsed.
//!
//! What is skipped is decided in two rounds. First only the headers that might be roots are parsed, and the real
//! analysis finds the roots among them. Then the outline is followed from those roots, and what it reaches is
//! parsed. The analysis runs again on that, so the skim only has to find too much rather than too little.

use crate::analysis::{Roots, UseGraph};
use crate::error::Error;
use crate::glob::Globs;
use crate::hash::HashMap;
use crate::ir::{Id, IdSet, Module, SymbolId};
use crate::passes::dce::{self, Census};
use crate::passes::{self, Pass};
use crate::report::Action;
use crate::text::{Depth, HeaderWord, ItemId, ItemKind, Outline, Selector, Text};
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
    select_possible_roots(outline, options, &mut selector);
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
    selector.close();
    text.parse_selected(selector.depths(), options.threads)
        .map(|(module, _)| module)
        .or_else(|_| text.parse(options.threads))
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
    /// The skim misses little: only what is live through an alias's comdat, or through a call by pointer.
    const ROUNDS: usize = 4;
    let outline = text.outline();
    let mut selector = selector(text, options);
    select_possible_roots(outline, options, &mut selector);
    let (headers, items) = text.parse_selected(selector.depths(), options.threads).ok()?;
    let roots = Roots::find(&headers, options).ok()?;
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
        let live = UseGraph::new(&module).live(&roots);
        let stubs: Vec<ItemId> =
            live.iter().map(|id| items[id.index()]).filter(|&item| selector.depths()[item] != Depth::Whole).collect();
        if stubs.is_empty() {
            return Some(LivePart { module, items, roots, live });
        }
        stubs.into_iter().for_each(|item| selector.need(item, Depth::Whole));
    }
    None
}

/// A selector that knows how assembly names symbols.
pub fn selector<'a>(text: &'a Text, options: &Options) -> Selector<'a> {
    Selector::new(text.outline(), text.comdat_members(), |text, found| gpu::asm::names(text, found), options.threads)
}

/// Selects whatever [`Roots::find`] could care about, except for what makes a library's symbols roots.
fn select_possible_roots(outline: Outline, options: &Options, selector: &mut Selector) {
    const BATCH: usize = 2048;
    let (symbols, keep) = (Vec::from_iter(outline.ids(ItemKind::is_symbol)), Globs::new(&options.keep));
    let possible = parallel::map(options.threads, symbols.chunks(BATCH).collect(), |batch| {
        possible_roots(outline, batch, &keep, options)
    });
    possible.into_iter().flatten().for_each(|item| selector.need(item, Depth::Header));
    // One definition is enough for the warning that a module has definitions but no entry point.
    let a_definition = outline.ids(ItemKind::is_symbol).find(|&item| outline.linkage_of_definition(item).is_some());
    a_definition.into_iter().for_each(|item| selector.need(item, Depth::Header));

    let is_table =
        |name: &[u8]| gpu::kernels::TABLES.iter().chain([&Module::FLAGS]).any(|table| table.as_bytes() == name);
    let tables = outline.ids(|kind| kind == ItemKind::NamedMetadata).filter(|&item| is_table(&outline.name(item)));
    tables.chain(outline.ids(|kind| kind == ItemKind::ModuleAsm)).for_each(|item| selector.need(item, Depth::Whole));
    selector.close();
}

fn possible_roots(outline: Outline, symbols: &[ItemId], keep: &Globs, options: &Options) -> Vec<ItemId> {
    let marks =
        |word: &HeaderWord| matches!(word, HeaderWord::String(key) if gpu::roots::may_mark(key, options.sycl_external));
    let mut marking_groups: HashMap<ItemId, bool> = HashMap::default();
    let mut group_marks = |group: ItemId| {
        *marking_groups.entry(group).or_insert_with(|| {
            let mut found = false;
            outline.header_words(group, |word| found |= marks(&word));
            found
        })
    };
    let is_possible = |&item: &ItemId| {
        let (kind, name) = (outline.items[item].kind, outline.name(item));
        let is_variable = kind == ItemKind::Variable;
        let mut may_be_root =
            kind == ItemKind::Alias || is_variable && gpu::roots::is_reserved(&name) || keep.is_match(&name);
        if kind != ItemKind::Declaration {
            outline.header_words(item, |word| {
                may_be_root |= match word {
                    HeaderWord::Word(word) if is_variable => gpu::roots::may_mark_variable(word),
                    HeaderWord::Word(word) => gpu::kernels::may_be_convention(word),
                    HeaderWord::Group(group) => group_marks(group),
                    other => marks(&other),
                };
            });
        }
        may_be_root
    };
    symbols.iter().copied().filter(is_possible).collect()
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
