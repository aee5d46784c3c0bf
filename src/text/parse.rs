//! Drives the grammar over the items of an outline, on all cores.

use std::ops::Range;

use super::build::{Builder, Resolver};
use super::fault::{Fallible, Fault};
use super::grammar::ItemsParser;
use super::lexer::{Kind, Lexer, Token};
use super::{ItemId, ItemKind, MAX_NESTING, Outline, Text};
use crate::error::Error;
use crate::ir::{Arena, Module, Node, Symbol, SymbolId, Translation, VisitMut};
use crate::parallel;

/// How much of an item is parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Skipped,
    /// A symbol is parsed without its metadata, and a function gets a stub for its body.
    Header,
    Whole,
}

impl Text<'_> {
    pub fn parse(&self, threads: usize) -> Result<Module, Error> {
        let everything = vec![Depth::Whole; self.scan(threads).items.len()];
        self.parse_selected(&everything, threads).map(|(module, _)| module)
    }

    /// The module of the selected items, and the item of each of its symbols. Whatever they refer to must be
    /// selected too.
    pub fn parse_selected(&self, selection: &[Depth], threads: usize) -> Result<(Module, Vec<ItemId>), Error> {
        let outline = self.outline();
        let mut module = check_skipped(outline, selection)
            .and_then(|()| parse_items(outline, selection, threads))
            .and_then(|module| super::cut::check_end(outline).map(|()| module))
            .map_err(|fault| self.locate(*fault))?;
        module.name.clone_from(&self.name);
        Ok((module, outline.ids(ItemKind::is_symbol).filter(|&item| selection[item] != Depth::Skipped).collect()))
    }
}

/// Checks the syntax of the items that must not go unread although they are dead: the last one, which shows
/// whether the input is cut off, and any that may have swallowed a live one.
fn check_skipped(outline: Outline, selection: &[Depth]) -> Fallible<()> {
    let is_suspect = |id: &ItemId| outline.items[*id].irregular || id + 1 == outline.items.len();
    let suspects: Vec<ItemId> =
        (0..selection.len()).filter(|id| selection[*id] != Depth::Whole && is_suspect(id)).collect();
    if suspects.is_empty() {
        return Ok(());
    }
    let everything = vec![Depth::Whole; selection.len()];
    let mut resolver = Resolver::new(outline, &everything);
    resolver.checks_only_syntax = true;
    let mut builder = Builder::new();
    run_grammar(&mut builder, &resolver, &suspects);
    builder.fault.filter(|fault| fault.is_syntax()).map_or(Ok(()), Err)
}

fn parse_items(outline: Outline, selection: &[Depth], threads: usize) -> Fallible<Module> {
    let mut resolver = Resolver::new(outline, selection);
    let is_bulk = |kind: ItemKind| kind.is_symbol() || kind == ItemKind::Node;
    let selected = (0..selection.len()).filter(|&item| selection[item] != Depth::Skipped);
    let (bulk, others): (Vec<ItemId>, Vec<ItemId>) = selected.partition(|&item| is_bulk(outline.items[item].kind));

    // Types come first: whether a call takes a number depends on them.
    let mut first = Builder::new();
    first.fault.clone_from(&outline.names.fault);
    first.module.pools.reserve(resolver.counts.symbols, resolver.counts.types);
    first.module.types = Arena::with_holes(resolver.counts.types);
    first.module.comdats = Arena::with_holes(resolver.counts.comdats);
    run_grammar(&mut first, &resolver, &others);
    resolver.void_types = first.check_type_aliases(&resolver);

    let (mut symbols, mut nodes) =
        (Arena::with_holes(resolver.counts.symbols), Arena::with_holes(resolver.counts.nodes));
    let runs = runs(&resolver, &bulk, symbols.slots_mut(), nodes.slots_mut());
    let builders = [first].into_iter().chain(std::iter::repeat_with(Builder::new));
    let mut builders: Vec<_> = builders.enumerate().take(parallel::thread_count(threads, runs.len())).collect();
    let runs = parallel::map_with_states(&mut builders, runs, |(thread, builder), mut run| {
        run.parse(builder, &resolver);
        (*thread, run)
    });

    let (mut fault, mut addresses, mut parts) = (None, Vec::new(), Vec::new());
    for (_, builder) in builders {
        builder.fault.into_iter().for_each(|found| Fault::keep_first(&mut fault, found));
        addresses.extend(builder.block_addresses);
        parts.push(builder.module);
    }
    fault.map_or(Ok(()), Err)?;
    let mut module = join(parts, runs, threads);
    let named = |(id, symbol): (SymbolId, &Symbol)| Some((symbol.name.as_str()?, id));
    module.symbol_table.reserve(symbols.bound());
    module.symbol_table.extend(symbols.iter().filter_map(named));
    (module.symbols, module.nodes) = (symbols, nodes);
    resolver.check_block_addresses(&module, &addresses)?;
    Ok(module)
}

/// Consecutive symbols and nodes, with their places in the module's arenas.
struct Run<'a> {
    items: &'a [ItemId],
    symbols: &'a mut [Option<Symbol>],
    nodes: &'a mut [Option<Node>],
}

impl Run<'_> {
    fn parse(&mut self, builder: &mut Builder, resolver: &Resolver) {
        // The earliest fault is reported, whichever thread meets it, so only later text may be left unread.
        let start = resolver.outline.items[self.items[0]].start;
        if !builder.fault.as_ref().is_some_and(|fault| fault.is_syntax_before(start)) {
            run_grammar(builder, resolver, self.items);
        }
        self.symbols.iter_mut().zip(builder.symbols.drain(..)).for_each(|(slot, symbol)| *slot = Some(symbol));
        self.nodes.iter_mut().zip(builder.nodes.drain(..)).for_each(|(slot, node)| *slot = Some(node));
    }
}

/// Cuts `items` into runs, each with enough text to be worth a thread's while.
fn runs<'a>(
    &Resolver { outline, selection, .. }: &Resolver,
    items: &'a [ItemId],
    mut symbols: &'a mut [Option<Symbol>],
    mut nodes: &'a mut [Option<Node>],
) -> Vec<Run<'a>> {
    const BYTES: usize = 128 << 10;
    const HAS_PLACES: &str = "the resolver has counted every selected item";
    let mut bytes = 0;
    let ends_run = |&item: &ItemId| {
        bytes = if bytes >= BYTES { 0 } else { bytes } + parsed_span(outline, selection, item).len();
        bytes >= BYTES
    };
    let with_places = |items: &'a [ItemId]| {
        let symbol_count = items.iter().filter(|&&item| outline.items[item].kind.is_symbol()).count();
        Run {
            items,
            symbols: symbols.split_off_mut(..symbol_count).expect(HAS_PLACES),
            nodes: nodes.split_off_mut(..items.len() - symbol_count).expect(HAS_PLACES),
        }
    };
    items.split_inclusive(ends_run).map(with_places).collect()
}

fn parsed_span(outline: Outline, selection: &[Depth], item: ItemId) -> Range<usize> {
    if selection[item] == Depth::Whole { outline.items[item].span() } else { outline.items[item].header_span() }
}

/// Moves what the other threads have built, each with pools of its own, to the pools of the first.
fn join(mut parts: Vec<Module>, mut runs: Vec<(usize, Run)>, threads: usize) -> Module {
    let mut module = parts.remove(0);
    let translate = |part: Module| {
        module.adopt_dialect(&part);
        module.groups.extend(part.groups);
        Translation::new(&part.pools, &mut module.pools)
    };
    let translations: Vec<Translation> = parts.into_iter().map(translate).collect();
    runs.retain(|(thread, _)| *thread > 0);
    parallel::map(threads, runs, |(thread, run)| {
        let mut translation = &translations[thread - 1];
        run.symbols.iter_mut().flatten().for_each(|symbol| translation.symbol(symbol));
        run.nodes.iter_mut().flatten().for_each(|node| translation.node(node));
    });
    module
}

/// Parses `items` into `builder`, which keeps any fault.
fn run_grammar(builder: &mut Builder, resolver: &Resolver, items: &[ItemId]) {
    let feed = Feed {
        resolver,
        items: items.iter(),
        lexer: Lexer::new(&[], 0..0),
        ending: Vec::new(),
        depth: 0,
        body: 0,
        after_brace: false,
        in_summary: false,
    };
    let mut actions = builder.actions(resolver, items);
    if let Err(error) = ItemsParser::new().parse(&mut actions, feed) {
        let fault = Fault::from_parser(error, resolver.outline.text, actions.item_start());
        Fault::keep_first(&mut builder.fault, fault);
    }
}

/// The tokens of some items, each item closed by [`Kind::EndOfItem`].
struct Feed<'a> {
    resolver: &'a Resolver<'a>,
    items: std::slice::Iter<'a, ItemId>,
    lexer: Lexer<'a>,
    /// What follows the lexer's tokens, last first.
    ending: Vec<Token>,
    depth: i32,
    /// Where the item's body starts.
    body: u32,
    after_brace: bool,
    in_summary: bool,
}

impl Feed<'_> {
    #[inline(never)]
    fn between_items(&mut self) -> Option<Token> {
        if let Some(token) = self.ending.pop() {
            return Some(token);
        }
        let Resolver { outline, selection, .. } = *self.resolver;
        let id = *self.items.next()?;
        let (item, span) = (&outline.items[id], parsed_span(outline, selection, id));
        let at_end = |kind| Token { kind, start: span.end as u32, end: span.end as u32 };
        self.ending.push(at_end(Kind::EndOfItem));
        self.ending.extend((span.end < item.end as usize).then(|| at_end(Kind::SkippedBody)));
        (self.depth, self.body) = (0, item.body);
        self.in_summary = item.kind == ItemKind::Summary;
        self.lexer = Lexer::new(outline.text, span);
        self.lexer.next()
    }
}

impl Iterator for Feed<'_> {
    type Item = Fallible<Token>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        use Kind::*;
        let Some(mut token) = self.lexer.next() else { return self.between_items().map(Ok) };
        self.depth += match token.kind {
            OpenParen | OpenBracket | OpenBrace | OpenAngle | OpenTuple | OpenPacked => 1,
            // `}>` closes one level, and no vector ends in a brace.
            CloseAngle if self.after_brace => 0,
            CloseParen | CloseBracket | CloseBrace | CloseAngle => -1,
            _ => 0,
        };
        self.after_brace = token.kind == CloseBrace;
        // A body's own braces are not nesting.
        if self.depth > MAX_NESTING as i32 && self.depth - i32::from(token.start > self.body) > MAX_NESTING as i32 {
            return Some(Err(Fault::too_deep(token)));
        }
        if self.in_summary && !matches!(token.kind, OpenParen | CloseParen | Invalid) {
            token.kind = Uninterpreted;
        }
        Some(Ok(token))
    }
}
