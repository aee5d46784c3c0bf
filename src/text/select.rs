//! Chooses the items to parse: some that are asked for, and all that those refer to.

use rustc_hash::FxHashMap;

use super::{Depth, ItemId, ItemKind, Outline};

/// Reports the names that the text of some assembly may refer to.
pub type AsmNames = fn(&[u8], &mut dyn FnMut(&[u8]));

/// The members of each comdat.
pub type ComdatMembers = FxHashMap<ItemId, Vec<ItemId>>;

pub fn comdat_members(outline: Outline) -> ComdatMembers {
    let mut members = ComdatMembers::default();
    for item in outline.ids(ItemKind::is_symbol) {
        outline.comdat_of(item).into_iter().for_each(|comdat| members.entry(comdat).or_default().push(item));
    }
    members
}

/// Code and data need the whole of what they use. Metadata, and a symbol of which only the header is needed, need
/// only the headers of the symbols that they name. A symbol brings the rest of its comdat to its own depth.
pub struct Selector<'a> {
    outline: Outline<'a>,
    members: &'a ComdatMembers,
    asm_names: AsmNames,
    depths: Vec<Depth>,
    pending: Vec<ItemId>,
}

impl<'a> Selector<'a> {
    pub fn new(outline: Outline<'a>, members: &'a ComdatMembers, asm_names: AsmNames) -> Self {
        Self { outline, members, asm_names, depths: vec![Depth::Skipped; outline.items.len()], pending: Vec::new() }
    }

    pub fn depths(&self) -> &[Depth] {
        &self.depths
    }

    /// Asks for an item. What it refers to follows in [`Self::close`].
    pub fn need(&mut self, item: ItemId, depth: Depth) {
        if depth > self.depths[item] {
            self.depths[item] = depth;
            self.pending.push(item);
        }
    }

    /// Asks for the whole of an item, but only for the headers of the symbols that it uses.
    pub fn need_without_uses(&mut self, item: ItemId) {
        self.depths[item] = Depth::Whole;
        self.follow(item, &mut |_| Depth::Header);
    }

    pub fn close(&mut self) {
        self.close_with(|_| Depth::Whole);
    }

    /// Like [`Self::close`], where `on_use` says how much is needed of a symbol that code or data uses.
    pub fn close_with(&mut self, mut on_use: impl FnMut(ItemId) -> Depth) {
        while let Some(item) = self.pending.pop() {
            self.follow(item, &mut on_use);
        }
    }

    fn follow(&mut self, id: ItemId, on_use: &mut dyn FnMut(ItemId) -> Depth) {
        let (outline, depth) = (self.outline, self.depths[id]);
        let item = &outline.items[id];
        let mut symbol_depth = |symbol: ItemId| match item.kind {
            ItemKind::Comdat | ItemKind::ModuleAsm if depth == Depth::Whole => on_use(symbol),
            kind if kind.is_symbol() && depth == Depth::Whole => on_use(symbol),
            _ => Depth::Header,
        };
        if item.kind == ItemKind::Comdat {
            let members = self.members.get(&id).into_iter().flatten();
            return members.for_each(|&member| self.need(member, symbol_depth(member)));
        }
        let span = if depth == Depth::Whole { item.span() } else { item.header_span() };
        let (mut in_asm, asm_names) = (Vec::new(), self.asm_names);
        let referenced = |target: ItemId| match outline.items[target].kind {
            _ if target == id => {}
            kind if kind.is_symbol() => self.need(target, symbol_depth(target)),
            ItemKind::Node if depth == Depth::Header => {}
            ItemKind::Comdat => self.need(target, depth),
            _ => self.need(target, Depth::Whole),
        };
        // Any string counts as assembly in an item that has the word.
        let mut has_asm = None;
        outline.references(span.clone(), referenced, |string| {
            let may_hold_asm = matches!(item.kind, ItemKind::Definition | ItemKind::ModuleAsm);
            if may_hold_asm
                && *has_asm.get_or_insert_with(|| memchr::memmem::find(&outline.text[span.clone()], b"asm").is_some())
            {
                asm_names(string, &mut |name| in_asm.extend(outline.find_symbol(name)));
            }
        });
        in_asm.into_iter().for_each(|symbol| self.need(symbol, symbol_depth(symbol)));
        outline.comdat_of(id).into_iter().for_each(|comdat| self.need(comdat, depth));
    }
}

impl Outline<'_> {
    /// A symbol's linkage, if it is a definition.
    pub fn linkage_of_definition(&self, symbol: ItemId) -> Option<crate::ir::Linkage> {
        use crate::ir::Linkage;
        let item = &self.items[symbol];
        // It follows `define`, or `@name =`.
        let position = if item.kind == ItemKind::Definition { 1 } else { 2 };
        let word = super::lexer::Lexer::new(self.text, item.span()).nth(position);
        match (item.kind, word.and_then(|word| Linkage::from_word(word.text(self.text)))) {
            (ItemKind::Declaration, _) | (ItemKind::Variable, Some(Linkage::External | Linkage::ExternWeak)) => None,
            (_, written) => Some(written.unwrap_or(Linkage::External)),
        }
    }
}
