//! Bitcode as an [`Input`].

use std::borrow::Cow;
use std::sync::Arc;

use super::input::{Entry, Input, PartialModule, Selection};
use crate::bitcode::{Bitcode, Index, Selector};
use crate::collections::HashMap;
use crate::error::Error;
use crate::gpu::marks::{Attributes, Header, Kind};
use crate::gpu::{self, conventions, ties};
use crate::ir::{DebugDetail, DefinedTypes, Depth, Id, Linkage, Module, SymbolId, Triple};
use crate::passes::dce::{Category, Census};
use crate::verify;
use crate::warning::Warning;

fn index_of<'a>(bitcode: &'a Bitcode) -> &'a Index {
    bitcode.index().expect("an input is indexed before it is asked about")
}

impl Input for Bitcode<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn index(&self, _: usize) -> Result<(), Error> {
        Bitcode::index(self).map(drop)
    }

    fn is_empty(&self) -> bool {
        false
    }

    fn triple(&self) -> Triple {
        index_of(self).triple().clone()
    }

    fn entries(&self) -> Vec<Entry> {
        (0..index_of(self).symbols.len()).collect()
    }

    fn find(&self, name: &[u8]) -> Option<Entry> {
        Bitcode::find(self, index_of(self), name)
    }

    fn name_of(&self, entry: Entry) -> Cow<'_, [u8]> {
        Bitcode::name_of(self, index_of(self), entry).into()
    }

    fn display(&self, entry: Entry) -> String {
        Bitcode::display(self, index_of(self), entry)
    }

    fn category(&self, entry: Entry) -> Category {
        match &index_of(self).symbols[entry] {
            raw if raw.is_variable() => Category::Variable,
            raw if !raw.is_function() => Category::Alias,
            raw if raw.is_definition() => Category::Function,
            _ => Category::Declaration,
        }
    }

    fn linkage_of_definition(&self, entry: Entry) -> Option<Linkage> {
        let raw = &index_of(self).symbols[entry];
        raw.is_definition().then_some(raw.linkage)
    }

    fn headers(&self, entries: &[Entry], found: &mut dyn FnMut(Entry, Header)) {
        let (index, mut by_list) = (index_of(self), HashMap::<u64, Attributes>::default());
        for &entry in entries {
            let raw = &index.symbols[entry];
            let kind = match self.category(entry) {
                _ if !raw.is_definition() => continue,
                Category::Variable => Kind::Variable,
                Category::Alias => Kind::Alias,
                Category::Function | Category::Declaration => Kind::Function,
            };
            let attributes = *by_list.entry(raw.attribute_list.into()).or_insert_with_key(|&list| {
                let mut attributes = Attributes::default();
                index
                    .attribute_keys(list)
                    .for_each(|key| attributes |= Attributes::of_key(key));
                attributes
            });
            let section = index.section_of(raw).map(Cow::Borrowed);
            let convention = conventions::role_of_number(raw.convention);
            found(
                entry,
                Header {
                    name: Input::name_of(self, entry),
                    kind,
                    linkage: raw.linkage,
                    modifiers: raw.modifiers(),
                    section,
                    convention,
                    attributes,
                },
            );
        }
    }

    fn has_only_plain_comdats(&self) -> bool {
        index_of(self).has_only_plain_comdats()
    }

    fn associates(&self, threads: usize) -> HashMap<Entry, Vec<Entry>> {
        let (index, mut associates) = (index_of(self), HashMap::<Entry, Vec<Entry>>::default());
        let candidates = self.with_attachment(index, ties::ASSOCIATED, threads);
        let Some(&(mut last_read)) = candidates.first() else {
            return associates;
        };
        let mut selector = Selector::new(self, index, |_, _| {}, 1);
        for &entry in &candidates {
            if !selector.has_fault() {
                last_read = entry;
                selector.need(entry, Depth::Whole);
                selector.close_with(&mut |_| Depth::Header);
            }
        }
        let Ok(module) = selector.read() else {
            // A damaged symbol could be tied to any other. So each brings it, and reading it reports the fault.
            return self
                .entries()
                .into_iter()
                .map(|entry| (entry, vec![last_read]))
                .collect();
        };
        for entry in candidates {
            let attached = module.attachment(
                &module.symbols[SymbolId::from_index(entry)].attachments,
                ties::ASSOCIATED,
            );
            if let Some(named) = attached.and_then(|node| module.row_symbol(node)) {
                associates.entry(named.index()).or_default().push(entry);
            }
        }
        associates
    }

    fn users(&self, _: &[Entry], _: usize) -> Option<Vec<Entry>> {
        None
    }

    fn census(&self) -> Option<Census> {
        None
    }

    fn select(&self, threads: usize) -> Box<dyn Selection + '_> {
        let selector = Selector::new(
            self,
            index_of(self),
            |text, found| gpu::asm::names(text, found),
            threads,
        );
        Box::new(BitcodeSelection {
            selector,
            entries: self.entries(),
        })
    }

    fn read_all(&self, threads: usize) -> Result<Module, Error> {
        Bitcode::read_all(self, threads)
    }

    fn read_verified(&self, threads: usize) -> Result<(Module, Vec<Warning>), Error> {
        let module = Bitcode::read_all(self, threads)?;
        let warnings = verify::check(&module, None, threads)?;
        Ok((module, warnings))
    }
}

struct BitcodeSelection<'a> {
    selector: Selector<'a>,
    entries: Vec<Entry>,
}

impl Selection for BitcodeSelection<'_> {
    fn depth(&self, entry: Entry) -> Depth {
        self.selector.depth(entry)
    }

    fn limit_debug_info(&mut self, detail: DebugDetail) {
        self.selector.limit_debug_info(detail);
    }

    fn skip_type_definitions(&mut self, types: Arc<DefinedTypes>) {
        self.selector.skip_type_definitions(types);
    }

    fn need(&mut self, entry: Entry, depth: Depth) {
        self.selector.need(entry, depth);
    }

    fn need_without_uses(&mut self, entry: Entry) {
        self.selector.need_without_uses(entry);
    }

    fn need_tables(&mut self, is_wanted: fn(&[u8]) -> bool) {
        self.selector.need_tables(is_wanted);
    }

    fn close_with(&mut self, on_use: &mut dyn FnMut(Entry) -> Depth) {
        self.selector.close_with(on_use);
    }

    fn read(&mut self) -> Result<PartialModule, Error> {
        Ok(PartialModule {
            module: self.selector.read()?,
            entries: self.entries.clone(),
        })
    }
}
