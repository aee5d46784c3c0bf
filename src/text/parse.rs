//! Drives the grammar over the items of an outline, on all cores.

use std::ops::Range;

use super::build::{Builder, Resolver};
use super::fault::{Fault, Faults};
use super::grammar::ItemsParser;
use super::lexer::{Kind, Lexer, Token};
use super::{ItemId, ItemKind, Outline, Text};
use crate::error::Error;
use crate::ir::{Arena, DebugDetail, Depth, MAX_NESTING, Module, Node, Symbol, SymbolId, Translation, VisitMut};
use crate::parallel;

impl Text<'_> {
    pub fn parse(&self, threads: usize) -> Result<Module, Error> {
        let everything = vec![Depth::Whole; self.scan(threads).items.len()];
        self.parse_selected(&everything, DebugDetail::All, threads)
            .map(|(module, _)| module)
    }

    /// The module of the selected items, and the item of each of its symbols. Whatever they refer to must be
    /// selected too, but for the debug nodes beyond `detail`.
    pub fn parse_selected(
        &self,
        selection: &[Depth],
        detail: DebugDetail,
        threads: usize,
    ) -> Result<(Module, Vec<ItemId>), Error> {
        let items = self
            .outline()
            .ids(ItemKind::is_symbol)
            .filter(|&item| selection[item] != Depth::Skipped)
            .collect();
        match self.try_parse(selection, detail, threads) {
            Ok(module) => Ok((module, items)),
            Err(faults) => Err(Error::gather(self.errors(faults)).expect_err("a parse fails for some fault")),
        }
    }

    /// All faults of the text, and the module without the bodies that hold them, unless some lie elsewhere.
    pub fn parse_around_faults(&self, threads: usize) -> (Option<Module>, Vec<Error>) {
        let items = self.scan(threads).items;
        let mut selection = vec![Depth::Whole; items.len()];
        let faults = match self.try_parse(&selection, DebugDetail::All, threads) {
            Ok(module) => return (Some(module), Vec::new()),
            Err(faults) => faults,
        };
        for offset in faults.offsets() {
            let item = items
                .partition_point(|item| item.start as usize <= offset)
                .saturating_sub(1);
            if items[item].kind == ItemKind::Definition {
                selection[item] = Depth::Header;
            }
        }
        // A skipped item is not checked again, since its fault is known.
        let module = parse_items(&mut Resolver::new(self.outline(), &selection), threads).ok();
        (
            module.map(|module| Module {
                name: self.name.clone(),
                ..module
            }),
            self.errors(faults),
        )
    }

    fn try_parse(&self, selection: &[Depth], detail: DebugDetail, threads: usize) -> Result<Module, Faults> {
        let outline = self.outline();
        check_skipped(outline, selection)?;
        let mut resolver = Resolver::new(outline, selection);
        resolver.has_unread_nodes = detail != DebugDetail::All;
        let module = parse_items(&mut resolver, threads)?;
        super::cut::check_end(outline)?;
        Ok(Module {
            name: self.name.clone(),
            ..module
        })
    }
}

/// Checks the syntax of the items that must not go unread although they are dead: the last one, which shows
/// whether the input is cut off, and any that may have swallowed a live one.
fn check_skipped(outline: Outline, selection: &[Depth]) -> Result<(), Faults> {
    let is_suspect = |id: &ItemId| outline.items[*id].irregular || id + 1 == outline.items.len();
    let suspects: Vec<ItemId> = (0..selection.len())
        .filter(|id| selection[*id] != Depth::Whole && is_suspect(id))
        .collect();
    if suspects.is_empty() {
        return Ok(());
    }
    let everything = vec![Depth::Whole; selection.len()];
    let mut resolver = Resolver::new(outline, &everything);
    resolver.checks_only_syntax = true;
    let mut builder = Builder::new();
    run_grammar(&mut builder, &resolver, &suspects);
    builder.faults.only_syntax().into_result()
}

fn parse_items(resolver: &mut Resolver, threads: usize) -> Result<Module, Faults> {
    let Resolver { outline, selection, .. } = *resolver;
    let is_bulk = |kind: ItemKind| kind.is_symbol() || kind == ItemKind::Node;
    let selected = (0..selection.len()).filter(|&item| selection[item] != Depth::Skipped);
    let (bulk, others): (Vec<ItemId>, Vec<ItemId>) = selected.partition(|&item| is_bulk(outline.items[item].kind));

    // Types come first, since they decide what a literal means.
    let mut first = Builder::new();
    first.faults.clone_from(&outline.names.faults);
    first.module.pools.reserve(0, resolver.counts.types);
    first.module.types = Arena::with_holes(resolver.counts.types);
    first.module.comdats = Arena::with_holes(resolver.counts.comdats);
    run_grammar(&mut first, resolver, &others);

    let (mut symbols, mut nodes) = (
        Arena::with_holes(resolver.counts.symbols),
        Arena::with_holes(resolver.counts.nodes),
    );
    let runs = runs(resolver, &bulk, symbols.slots_mut(), nodes.slots_mut());
    let forks: Vec<Builder> = (1..parallel::thread_count(threads, runs.len()))
        .map(|_| first.fork())
        .collect();
    first.module.pools.reserve(resolver.counts.symbols, 0);
    let mut builders: Vec<_> = [first].into_iter().chain(forks).enumerate().collect();
    let runs = parallel::map_with_states(&mut builders, runs, |(thread, builder), mut run| {
        run.parse(builder, resolver);
        (*thread, run)
    });

    let has_typed_pointers = builders.iter().any(|(_, builder)| builder.has_typed_pointers);
    if has_typed_pointers
        && builders
            .iter()
            .any(|(_, builder)| builder.module.dialect.has_opaque_pointers())
    {
        resolver.forgets_pointees = true;
        return parse_items(resolver, threads);
    }

    let (mut faults, mut addresses, mut parts) = (Faults::default(), Vec::new(), Vec::new());
    for (_, builder) in builders {
        faults.append(builder.faults);
        addresses.extend(builder.block_addresses);
        parts.push(builder.module);
    }
    // Names that the lost rest of the text defines would bury the one real fault.
    if faults.has_cut() || (faults.has_syntax() && super::cut::ends_in_open_bracket(outline)) {
        return Err(faults.only_syntax());
    }
    faults.into_result()?;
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
    symbols: &'a mut [Option<Box<Symbol>>],
    nodes: &'a mut [Option<Node>],
}

impl Run<'_> {
    fn parse(&mut self, builder: &mut Builder, resolver: &Resolver) {
        run_grammar(builder, resolver, self.items);
        self.symbols
            .iter_mut()
            .zip(builder.symbols.drain(..))
            .for_each(|(slot, symbol)| *slot = Some(Box::new(symbol)));
        self.nodes
            .iter_mut()
            .zip(builder.nodes.drain(..))
            .for_each(|(slot, node)| *slot = Some(node));
    }
}

/// Cuts `items` into runs, each with enough text to be worth a thread's while.
fn runs<'a>(
    &Resolver { outline, selection, .. }: &Resolver,
    items: &'a [ItemId],
    mut symbols: &'a mut [Option<Box<Symbol>>],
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
        let symbol_count = items
            .iter()
            .filter(|&&item| outline.items[item].kind.is_symbol())
            .count();
        Run {
            items,
            symbols: symbols.split_off_mut(..symbol_count).expect(HAS_PLACES),
            nodes: nodes.split_off_mut(..items.len() - symbol_count).expect(HAS_PLACES),
        }
    };
    items.split_inclusive(ends_run).map(with_places).collect()
}

fn parsed_span(outline: Outline, selection: &[Depth], item: ItemId) -> Range<usize> {
    if selection[item] == Depth::Whole {
        outline.items[item].span()
    } else {
        outline.items[item].header_span()
    }
}

/// Moves what the other threads have built, each with pools of its own, to the pools of the first.
fn join(mut parts: Vec<Module>, mut runs: Vec<(usize, Run)>, threads: usize) -> Module {
    let mut module = parts.remove(0);
    let translate = |part: Module| {
        module.dialect.adopt(part.dialect);
        module.groups.extend(part.groups);
        Translation::new(&part.pools, &mut module.pools)
    };
    let translations: Vec<Translation> = parts.into_iter().map(translate).collect();
    runs.retain(|(thread, _)| *thread > 0);
    parallel::map(threads, runs, |(thread, run)| {
        let mut translation = &translations[thread - 1];
        run.symbols
            .iter_mut()
            .flatten()
            .for_each(|symbol| translation.symbol(symbol));
        run.nodes.iter_mut().flatten().for_each(|node| translation.node(node));
    });
    module
}

/// Parses `items` into `builder`, which keeps the faults. After one, it goes on with the next item.
fn run_grammar(builder: &mut Builder, resolver: &Resolver, items: &[ItemId]) {
    let mut next = 0;
    // The earliest faults are reported, whichever thread meets them, so only later text may be left unread.
    while next < items.len() && !builder.faults.is_full_before(resolver.outline.items[items[next]].start) {
        let feed = Feed {
            resolver,
            items: items[next..].iter(),
            lexer: Lexer::new(&[], 0..0),
            ending: Vec::new(),
            depth: 0,
            body: 0,
            after_brace: false,
            in_summary: false,
        };
        let mut actions = builder.actions(resolver, &items[next..]);
        let Err(error) = ItemsParser::new().parse(&mut actions, feed) else {
            return;
        };
        let fault = Fault::from_parser(error, resolver.outline.text, actions.item_start());
        // The parser may refuse an item's first token before it has closed the item before.
        let offset = fault.offset();
        next = items.len() - actions.later_items().len();
        next += items[next..]
            .iter()
            .take_while(|&&item| resolver.outline.items[item].start as usize <= offset)
            .count();
        builder.faults.add(*fault);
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
        let at_end = |kind| Token::new(kind, span.end as u32, span.end as u32);
        self.ending.push(at_end(Kind::EndOfItem));
        self.ending
            .extend((span.end < item.end as usize).then(|| at_end(Kind::SkippedBody)));
        (self.depth, self.body) = (0, item.body);
        self.in_summary = item.kind == ItemKind::Summary;
        self.lexer = Lexer::new(outline.text, span);
        self.lexer.next()
    }
}

impl Iterator for Feed<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        use Kind::*;
        let Some(mut token) = self.lexer.next() else {
            return self.between_items();
        };
        self.depth += match token.kind {
            OpenParen | OpenBracket | OpenBrace | OpenAngle | OpenTuple | OpenPacked => 1,
            // `}>` closes one level, and no vector ends in a brace.
            CloseAngle if self.after_brace => 0,
            CloseParen | CloseBracket | CloseBrace | CloseAngle => -1,
            _ => 0,
        };
        self.after_brace = token.kind == CloseBrace;
        // A body's own braces are not nesting.
        if self.depth > MAX_NESTING as i32 && self.depth - i32::from(token.start() > self.body) > MAX_NESTING as i32 {
            token.kind = Kind::TooDeep;
        } else if self.in_summary && !matches!(token.kind, OpenParen | CloseParen | Invalid) {
            token.kind = Uninterpreted;
        }
        Some(token)
    }
}
