//! Name resolution. The outline knows every name beforehand, so threads resolve without talking to each other.

use crate::collections::{HashMap, HashSet};
use crate::ir::Depth;
use crate::ir::{DataLayout, Id, Module, Name, SymbolId, string};
use crate::text::fault::{Fault, Faults};
use crate::text::lexer::{Lexer, Spelling, Token};
use crate::text::{ItemId, ItemKind, Outline};
use std::sync::OnceLock;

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
    /// Whether `i8*` means `ptr`, as it does to LLVM in a text that has both.
    pub forgets_pointees: bool,
    /// Whether debug nodes may be left out of the selection although something refers to them.
    pub has_unread_nodes: bool,
    data_layout: OnceLock<DataLayout>,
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
        Self {
            outline,
            selection,
            counts,
            forgets_pointees: false,
            has_unread_nodes: false,
            data_layout: OnceLock::new(),
            checks_only_syntax: false,
            indices,
        }
    }

    pub fn id<I: Id>(&self, item: ItemId) -> Option<I> {
        (self.selection[item] != Depth::Skipped).then(|| I::from_index(self.indices[item] as usize))
    }

    /// The data layout, whether its item is selected or not.
    pub fn data_layout(&self) -> &DataLayout {
        self.data_layout.get_or_init(|| {
            let (text, mut found) = (self.outline.text, &[][..]);
            for item in self.outline.items.iter().filter(|item| item.kind == ItemKind::Header) {
                let tokens: Vec<Token> = Lexer::new(text, item.span()).take(4).collect();
                if let [_, word, _, layout] = tokens[..]
                    && word.text(text) == b"datalayout"
                {
                    found = layout.contents(text);
                }
            }
            DataLayout::parse(&string::unescape(found))
        })
    }

    /// Checks that each block address names a block of a defined function.
    pub fn check_block_addresses(&self, module: &Module, addresses: &[(Token, Token)]) -> Result<(), Faults> {
        let text = self.outline.text;
        let mut labels: HashMap<SymbolId, HashSet<Name>> = HashMap::default();
        let mut faults = Faults::default();
        for &(function, block) in addresses {
            let item = self.outline.resolve(function);
            if item.is_some_and(|item| self.selection[item] == Depth::Header) {
                continue;
            }
            let name = match block.spelling(text) {
                Spelling::Named(name) => module.pools.find_str(name).map(Name::Named),
                Spelling::Numbered(number) => number.map(Name::Numbered),
            };
            let found = item.and_then(|item| self.id(item)).zip(name).is_some_and(|(id, name)| {
                labels
                    .entry(id)
                    .or_insert_with(|| label_names(module, id))
                    .contains(&name)
            });
            if !found {
                faults.add(*Fault::name(block, text, "is not a block of that function"));
            }
        }
        faults.into_result()
    }
}

fn label_names(module: &Module, id: SymbolId) -> HashSet<Name> {
    let Some(function) = module.symbols[id].function() else {
        return HashSet::default();
    };
    let labels = function
        .insts
        .iter()
        .filter(|inst| inst.opcode.is_label())
        .filter_map(|inst| inst.result);
    labels.map(|label| function.locals[label.index()]).collect()
}
