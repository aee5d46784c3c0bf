//! Name resolution. The outline knows every name beforehand, so threads resolve without talking to each other.

use super::Builder;
use crate::hash::{HashMap, HashSet};
use crate::ir::{Id, IdSet, Module, Name, NamedTypeId, SymbolId, Type, TypeId};
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Spelling, Token};
use crate::text::{Depth, ItemId, ItemKind, Outline};

/// How many items of each kind are selected.
#[derive(Default)]
pub struct Counts {
    pub symbols: usize,
    pub types: usize,
    pub comdats: usize,
    pub nodes: usize,
}

pub struct Resolver<'a> {
    pub outline: Outline<'a>,
    pub selection: &'a [Depth],
    pub counts: Counts,
    /// The named types that stand for a signature without a result.
    pub void_types: IdSet<NamedTypeId>,
    /// Whether what is built will be thrown away, so that types and comdats need no place.
    pub checks_only_syntax: bool,
    /// Each selected item's index in the arena of its kind. Ids follow the input's order.
    indices: Vec<u32>,
}

impl<'a> Resolver<'a> {
    pub fn new(outline: Outline<'a>, selection: &'a [Depth]) -> Self {
        let mut counts = Counts::default();
        let next_index = |(item, depth): (&crate::text::scan::Item, &Depth)| {
            let count = match item.kind {
                _ if *depth == Depth::Skipped => return 0,
                ItemKind::Type => &mut counts.types,
                ItemKind::Comdat => &mut counts.comdats,
                ItemKind::Node => &mut counts.nodes,
                kind if kind.is_symbol() => &mut counts.symbols,
                _ => return 0,
            };
            *count += 1;
            *count as u32 - 1
        };
        let indices = outline.items.iter().zip(selection).map(next_index).collect();
        Self { outline, selection, counts, void_types: IdSet::default(), checks_only_syntax: false, indices }
    }

    pub fn id<I: Id>(&self, item: ItemId) -> Option<I> {
        (self.selection[item] != Depth::Skipped).then(|| I::from_index(self.indices[item] as usize))
    }

    /// Checks that each block address names a block of a defined function.
    pub fn check_block_addresses(&self, module: &Module, addresses: &[(Token, Token)]) -> Fallible<()> {
        let text = self.outline.text;
        let mut labels: HashMap<SymbolId, HashSet<Name>> = HashMap::default();
        let mut fault = None;
        for &(function, block) in addresses {
            let item = self.outline.resolve(function);
            if item.is_some_and(|item| self.selection[item] == Depth::Header) {
                continue;
            }
            let name = match block.spelling(text) {
                Spelling::Named(name) => module.pools.find_str(name).map(Name::Named),
                Spelling::Numbered(number) => number.map(Name::Numbered),
            };
            let found = item
                .and_then(|item| self.id(item))
                .zip(name)
                .is_some_and(|(id, name)| labels.entry(id).or_insert_with(|| label_names(module, id)).contains(&name));
            if !found {
                Fault::keep_first(&mut fault, Fault::name(block, text, "is not a block of that function"));
            }
        }
        fault.map_or(Ok(()), Err)
    }
}

fn label_names(module: &Module, id: SymbolId) -> HashSet<Name> {
    let Some(function) = module.symbols[id].function() else { return HashSet::default() };
    let labels = function.insts.iter().filter(|inst| inst.opcode.is_label()).filter_map(|inst| inst.result);
    labels.map(|label| function.locals[label.index()]).collect()
}

impl Builder {
    /// Points each name that is a mere alias of another name at the end of its chain, and refuses a cycle.
    /// Returns the names that stand for a signature without a result.
    pub fn check_type_aliases(&mut self, resolver: &Resolver) -> IdSet<NamedTypeId> {
        let Module { types, pools, .. } = &mut self.module;
        let (mut visited, mut void_types) = (IdSet::default(), IdSet::default());
        let items = resolver.outline.ids(|kind| kind == ItemKind::Type);
        for (item, first) in items.filter_map(|item| Some((item, resolver.id::<NamedTypeId>(item)?))) {
            let body_of = |id: NamedTypeId| types.get(id).and_then(|ty| ty.body).map(|body| pools[body]);
            let (mut chain, mut last) = (Vec::new(), first);
            while let Some(Type::Named(next)) = body_of(last)
                && visited.insert(last)
            {
                chain.push(last);
                last = next;
            }
            if chain.contains(&last)
                && let Some(name) = resolver.outline.items[item].name
            {
                Fault::keep_first(&mut self.fault, Fault::name(name, resolver.outline.text, "is defined by itself"));
            }
            if let Some(Type::Named(end)) = body_of(last) {
                last = end;
            }
            if let Some(Type::Function { result: TypeId::VOID, .. }) = body_of(last) {
                void_types.insert(first);
            }
            for alias in chain {
                types[alias].body = Some(pools.ty(Type::Named(last)));
            }
        }
        void_types
    }
}
