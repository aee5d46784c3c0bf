//! Text as an [`Input`].

use std::borrow::Cow;

use super::input::{Entry, Input, PartialModule, Selection};
use super::text_headers::{HeaderReader, associates};
use crate::collections::HashMap;
use crate::error::Error;
use crate::gpu::{self, marks::Header};
use crate::ir::{DebugDetail, Depth, Linkage, Module, SelectionKind, Triple};
use crate::passes::dce::{Category, Census};
use crate::text::{ItemKind, Selector, Text};
use crate::verify;
use crate::warning::Warning;

impl Input for Text<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn index(&self, threads: usize) -> Result<(), Error> {
        self.scan(threads);
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.outline().items.is_empty()
    }

    fn triple(&self) -> Triple {
        let mut selection = self.select(1);
        selection.close_with(&mut |_| Depth::Header);
        selection
            .read()
            .map_or(Triple::EMPTY, |part| part.module.triple().clone())
    }

    fn entries(&self) -> Vec<Entry> {
        self.outline().ids(ItemKind::is_symbol).collect()
    }

    fn find(&self, name: &[u8]) -> Option<Entry> {
        self.outline().find_symbol(name)
    }

    fn name_of(&self, entry: Entry) -> Cow<'_, [u8]> {
        self.outline().name(entry)
    }

    fn display(&self, entry: Entry) -> String {
        self.outline().display(entry)
    }

    fn category(&self, entry: Entry) -> Category {
        match self.outline().items[entry].kind {
            ItemKind::Definition => Category::Function,
            ItemKind::Declaration => Category::Declaration,
            ItemKind::Alias => Category::Alias,
            _ => Category::Variable,
        }
    }

    fn linkage_of_definition(&self, entry: Entry) -> Option<Linkage> {
        self.outline().linkage_of_definition(entry)
    }

    fn headers(&self, entries: &[Entry], found: &mut dyn FnMut(Entry, Header)) {
        let mut reader = HeaderReader::new(self.outline());
        for &entry in entries {
            if let Some(header) = reader.read(entry) {
                found(entry, header);
            }
        }
    }

    fn has_only_plain_comdats(&self) -> bool {
        let outline = self.outline();
        let mut comdats = outline.ids(|kind| kind == ItemKind::Comdat);
        comdats.all(|item| outline.text[outline.items[item].span()].ends_with(SelectionKind::Any.word().as_bytes()))
    }

    fn associates(&self, _: usize) -> HashMap<Entry, Vec<Entry>> {
        associates(self.outline())
    }

    fn users(&self, entries: &[Entry], threads: usize) -> Option<Vec<Entry>> {
        super::text_users::find(self.outline(), entries, threads)
    }

    fn census(&self) -> Option<Census> {
        let (outline, mut census) = (self.outline(), Census::default());
        for (id, item) in outline.items.iter().enumerate() {
            match item.kind {
                ItemKind::Comdat => census.comdats += 1,
                ItemKind::Type => census.types += 1,
                ItemKind::Node => census.nodes += 1,
                // An attribute group may be defined again, and then only its last definition counts.
                ItemKind::Group if !outline.is_replaced(id) => census.groups += 1,
                _ => {}
            }
        }
        Some(census)
    }

    fn select(&self, threads: usize) -> Box<dyn Selection + '_> {
        let outline = self.outline();
        let mut selector = Selector::new(
            outline,
            self.comdat_members(threads),
            |text, found| gpu::asm::names(text, found),
            threads,
        );
        for item in outline.ids(|kind| matches!(kind, ItemKind::Header | ItemKind::ModuleAsm)) {
            selector.need(item, Depth::Whole);
        }
        Box::new(TextSelection {
            text: self,
            selector,
            threads,
        })
    }

    fn read_all(&self, threads: usize) -> Result<Module, Error> {
        self.parse(threads)
    }

    fn read_verified(&self, threads: usize) -> Result<(Module, Vec<Warning>), Error> {
        let (module, mut errors) = self.parse_around_faults(threads);
        let mut warnings = Vec::new();
        if let Some(module) = &module {
            let invalid;
            (invalid, warnings) =
                verify::check_with(module, None, threads, &|line, near| Some(self.locate(line, near)));
            errors.extend(invalid);
            crate::collections::sort_by_number(&mut errors, |error| {
                error.location().map_or(0, |location| location.line as usize)
            });
        }
        Error::gather(errors)?;
        Ok((module.expect("a text without faults is parsed"), warnings))
    }
}

struct TextSelection<'a, 't> {
    text: &'a Text<'t>,
    selector: Selector<'a>,
    threads: usize,
}

impl Selection for TextSelection<'_, '_> {
    fn depth(&self, entry: Entry) -> Depth {
        self.selector.depths()[entry]
    }

    fn limit_debug_info(&mut self, detail: DebugDetail) {
        self.selector.debug_detail = detail;
    }

    fn need(&mut self, entry: Entry, depth: Depth) {
        self.selector.need(entry, depth);
    }

    fn need_without_uses(&mut self, entry: Entry) {
        self.selector.need_without_uses(entry);
    }

    fn need_tables(&mut self, is_wanted: fn(&[u8]) -> bool) {
        let outline = self.text.outline();
        for item in outline
            .ids(|kind| kind == ItemKind::NamedMetadata)
            .filter(|&item| is_wanted(&outline.name(item)))
        {
            self.selector.need(item, Depth::Whole);
        }
    }

    fn close_with(&mut self, on_use: &mut dyn FnMut(Entry) -> Depth) {
        self.selector.close_with(on_use);
    }

    fn read(&mut self) -> Result<PartialModule, Error> {
        let outline = self.text.outline();
        // These are dropped unless nothing else is.
        if outline
            .ids(ItemKind::is_symbol)
            .all(|item| self.depth(item) == Depth::Whole)
        {
            for item in outline.ids(|kind| matches!(kind, ItemKind::UseListOrder | ItemKind::Summary)) {
                self.selector.need(item, Depth::Whole);
            }
            self.close();
        }
        let (module, entries) =
            self.text
                .parse_selected(self.selector.depths(), self.selector.debug_detail, self.threads)?;
        Ok(PartialModule { module, entries })
    }
}
