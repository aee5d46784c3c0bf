//! Chooses the items to parse: some that are asked for, and all that those refer to.

use super::lexer::{Kind, Lexer};
use super::{ItemId, ItemKind, Outline};
use crate::ir::{DebugDetail, Depth};
use crate::llvm::DebugNode;
use crate::parallel;

/// Reports the names that the text of some assembly may refer to.
pub type AsmNames = fn(&[u8], &mut dyn FnMut(&[u8]));

/// Each symbol that is in a comdat, after that comdat. The pairs are sorted.
pub struct ComdatMembers(Vec<(ItemId, ItemId)>);

impl ComdatMembers {
    pub fn new(outline: Outline, threads: usize) -> Self {
        const BATCH: usize = 2048;
        let mut members = Vec::from_iter(outline.ids(ItemKind::is_symbol));
        members.retain(|&item| outline.items[item].comdat.is_some());
        let batches = parallel::map(threads, members.chunks(BATCH).collect(), |batch| {
            Vec::from_iter(batch.iter().filter_map(|&item| Some((outline.comdat_of(item)?, item))))
        });
        let mut pairs = batches.concat();
        pairs.sort_unstable();
        Self(pairs)
    }

    fn of(&self, comdat: ItemId) -> impl Iterator<Item = ItemId> {
        let first = self.0.partition_point(|&(other, _)| other < comdat);
        let pairs = self.0[first..].iter().take_while(move |&&(other, _)| other == comdat);
        pairs.map(|&(_, member)| member)
    }
}

/// Follows references through the text, which finds too much rather than too little.
pub struct Selector<'a> {
    outline: Outline<'a>,
    members: &'a ComdatMembers,
    asm_names: AsmNames,
    threads: usize,
    /// Nodes of other kinds are never selected.
    pub debug_detail: DebugDetail,
    depths: Vec<Depth>,
    pending: Vec<ItemId>,
}

impl<'a> Selector<'a> {
    pub fn new(outline: Outline<'a>, members: &'a ComdatMembers, asm_names: AsmNames, threads: usize) -> Self {
        Self {
            outline,
            members,
            asm_names,
            threads,
            debug_detail: DebugDetail::All,
            depths: vec![Depth::Skipped; outline.items.len()],
            pending: Vec::new(),
        }
    }

    pub fn depths(&self) -> &[Depth] {
        &self.depths
    }

    /// Asks for an item. What it refers to follows in [`Self::close_with`].
    pub fn need(&mut self, item: ItemId, depth: Depth) {
        if depth > self.depths[item] {
            self.depths[item] = depth;
            self.pending.push(item);
        }
    }

    /// Asks for the whole of an item, but only for the headers of the symbols that it uses.
    pub fn need_without_uses(&mut self, item: ItemId) {
        self.depths[item] = Depth::Whole;
        self.needs_of(&[item])
            .into_iter()
            .for_each(|(target, depth)| self.need(target, depth.unwrap_or(Depth::Header)));
    }

    /// Follows all references. `on_use` says how much is needed of a symbol that code or data uses.
    pub fn close_with(&mut self, mut on_use: impl FnMut(ItemId) -> Depth) {
        const BATCH: usize = 512;
        // In waves, so that threads can share one, and each reads its part of the text from front to back.
        while !self.pending.is_empty() {
            let mut wave = std::mem::take(&mut self.pending);
            wave.sort_unstable();
            let needs = parallel::map(self.threads, wave.chunks(BATCH).collect(), |items| self.needs_of(items));
            needs
                .into_iter()
                .flatten()
                .for_each(|(target, depth)| self.need(target, depth.unwrap_or_else(|| on_use(target))));
        }
    }

    fn wants_node(&self, node: ItemId) -> bool {
        let keeps = |word| self.debug_detail.keeps_debug_node(DebugNode::from_word(word));
        self.debug_detail == DebugDetail::All || self.outline.node_kind(node).is_none_or(keeps)
    }

    /// What `items` refer to and is not yet whole, with the depth that is needed; none for a symbol that is used.
    fn needs_of(&self, items: &[ItemId]) -> Vec<(ItemId, Option<Depth>)> {
        let (outline, mut needs) = (self.outline, Vec::new());
        for &id in items {
            let (item, depth) = (&outline.items[id], self.depths[id]);
            let can_use = item.kind.is_symbol() || matches!(item.kind, ItemKind::Comdat | ItemKind::ModuleAsm);
            let mut refer_to = |target: ItemId| {
                if self.depths[target] == Depth::Whole {
                    return;
                }
                match outline.items[target].kind {
                    kind if kind.is_symbol() => {
                        needs.push((target, (!can_use || depth == Depth::Header).then_some(Depth::Header)))
                    }
                    ItemKind::Node if depth == Depth::Header || !self.wants_node(target) => {}
                    ItemKind::Comdat => needs.push((target, Some(depth))),
                    _ => needs.push((target, Some(Depth::Whole))),
                }
            };
            let span = if depth == Depth::Whole {
                item.span()
            } else {
                item.header_span()
            };
            // Any string counts as assembly in an item that has the word.
            let (mut has_asm, mut in_asm) = (None, Vec::new());
            outline.references(span.clone(), &mut refer_to, |string| {
                let may_hold_asm = matches!(item.kind, ItemKind::Definition | ItemKind::ModuleAsm);
                if may_hold_asm
                    && *has_asm
                        .get_or_insert_with(|| memchr::memmem::find(&outline.text[span.clone()], b"asm").is_some())
                {
                    (self.asm_names)(&crate::ir::string::unescape(string), &mut |name| {
                        in_asm.extend(outline.find_symbol(name))
                    });
                }
            });
            let members = (item.kind == ItemKind::Comdat)
                .then(|| self.members.of(id))
                .into_iter()
                .flatten();
            in_asm
                .into_iter()
                .chain(members)
                .chain(outline.comdat_of(id))
                .for_each(refer_to);
        }
        needs
    }
}

impl Outline<'_> {
    /// The kind of a debug node; `None` for a tuple.
    fn node_kind(&self, node: ItemId) -> Option<&[u8]> {
        // It follows `!7 =`, and perhaps `distinct`.
        let mut tokens = Lexer::new(self.text, self.items[node].span()).skip(2).take(2);
        let first = tokens.find(|token| token.text(self.text) != b"distinct");
        first
            .filter(|token| token.kind == Kind::MetadataName)
            .map(|token| &token.text(self.text)[1..])
    }

    /// A symbol's linkage, if it is a definition.
    pub fn linkage_of_definition(&self, symbol: ItemId) -> Option<crate::ir::Linkage> {
        use crate::ir::Linkage;
        let item = &self.items[symbol];
        // It follows `define`, or `@name =`.
        let position = if item.kind == ItemKind::Definition { 1 } else { 2 };
        let word = Lexer::new(self.text, item.span()).nth(position);
        match (
            item.kind,
            word.and_then(|word| Linkage::from_word(word.text(self.text))),
        ) {
            (ItemKind::Declaration, _) | (ItemKind::Variable, Some(Linkage::External | Linkage::ExternWeak)) => None,
            (_, written) => Some(written.unwrap_or(Linkage::External)),
        }
    }
}
