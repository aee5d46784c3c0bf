//! Drives the grammar over the items of an outline, on all cores.

use std::ops::Range;

use super::build::{Builder, Resolver};
use super::fault::{Fallible, Fault};
use super::grammar::ItemsParser;
use super::lexer::{Kind, Lexer, Token};
use super::{ItemId, ItemKind, MAX_NESTING, Outline, Text};
use crate::error::Error;
use crate::ir::{Arena, Module, SymbolId, Translation, VisitMut};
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
    first.module.types = Arena::with_holes(resolver.counts.types);
    first.module.comdats = Arena::with_holes(resolver.counts.comdats);
    run_grammar(&mut first, &resolver, &others);
    resolver.void_types = first.check_type_aliases(&resolver);

    let chunks = chunks(outline, selection, &bulk);
    let mut builders = vec![first];
    builders.resize_with(parallel::thread_count(threads, chunks.len()), Builder::new);
    parallel::with_states(&mut builders, chunks.len(), |builder, chunk| {
        let items = &bulk[chunks[chunk].clone()];
        // The earliest fault is reported, whichever thread meets it, so only later text may be left unread.
        if !builder.fault.as_ref().is_some_and(|fault| fault.is_syntax_before(outline.items[items[0]].start)) {
            run_grammar(builder, &resolver, items);
        }
    });

    let mut fault = None;
    builders
        .iter_mut()
        .filter_map(|builder| builder.fault.take())
        .for_each(|found| Fault::keep_first(&mut fault, found));
    fault.map_or(Ok(()), Err)?;
    let addresses: Vec<_> =
        builders.iter_mut().flat_map(|builder| std::mem::take(&mut builder.block_addresses)).collect();
    let module = join(builders, &resolver, threads);
    resolver.check_block_addresses(&module, &addresses)?;
    Ok(module)
}

/// Runs of items, each with enough text to be worth a thread's while.
fn chunks(outline: Outline, selection: &[Depth], items: &[ItemId]) -> Vec<Range<usize>> {
    const BYTES: usize = 128 << 10;
    let mut chunks = Vec::new();
    let (mut start, mut bytes) = (0, 0);
    for (position, &item) in items.iter().enumerate() {
        bytes += parsed_span(outline, selection, item).len();
        if bytes >= BYTES || position + 1 == items.len() {
            chunks.push(start..position + 1);
            (start, bytes) = (position + 1, 0);
        }
    }
    chunks
}

fn parsed_span(outline: Outline, selection: &[Depth], item: ItemId) -> Range<usize> {
    if selection[item] == Depth::Whole { outline.items[item].span() } else { outline.items[item].header_span() }
}

/// Makes one module of what each thread built with pools of its own.
fn join(mut builders: Vec<Builder>, resolver: &Resolver, threads: usize) -> Module {
    const BATCH: usize = 1024;
    let mut module = std::mem::take(&mut builders[0].module);
    for builder in &mut builders[1..] {
        let part = std::mem::take(&mut builder.module);
        module.adopt_dialect(&part);
        module.groups.extend(part.groups);
        let translation = Translation::new(&part.pools, &mut module.pools);
        parallel::map(threads, builder.symbols.chunks_mut(BATCH / 16).collect(), |symbols| {
            symbols.iter_mut().for_each(|(_, symbol)| (&translation).symbol(symbol));
        });
        parallel::map(threads, builder.nodes.chunks_mut(BATCH).collect(), |nodes| {
            nodes.iter_mut().for_each(|(_, node)| (&translation).node(node));
        });
    }
    module.symbols = Arena::with_holes(resolver.counts.symbols);
    module.nodes = Arena::with_holes(resolver.counts.nodes);
    for builder in builders {
        builder.symbols.into_iter().for_each(|(id, symbol)| module.symbols.fill(id, symbol));
        builder.nodes.into_iter().for_each(|(id, node)| module.nodes.fill(id, node));
    }
    let named = |(id, symbol): (SymbolId, &crate::ir::Symbol)| Some((symbol.name.as_str()?, id));
    module.symbol_table = module.symbols.iter().filter_map(named).collect();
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
        // A body's own braces are not nesting.
        self.depth = -i32::from(item.kind == ItemKind::Definition);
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
        if self.depth > MAX_NESTING as i32 {
            return Some(Err(Fault::too_deep(token)));
        }
        if self.in_summary && !matches!(token.kind, OpenParen | CloseParen | Invalid) {
            token.kind = Uninterpreted;
        }
        Some(Ok(token))
    }
}
