//! Follows uses through the libraries.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::providers::Providers;
use crate::analysis::{Needs, Wanted};
use crate::collections::{HashMap, HashSet};
use crate::dialect::BackEnd;
use crate::glob::Globs;
use crate::gpu::marks::{Context, RUNTIME_KERNELS};
use crate::gpu::roots::RootReason;
use crate::ir::{Depth, IdSet, Linkage, Mention, Mentions, Module, Str, SymbolId, Visit};
use crate::load::{self, Entry, Input, Selection};
use crate::passes::dce::Category;
use crate::{Options, gpu};

/// A library's position, and a symbol of it.
type LibraryItem = (usize, Entry);

/// Gathers what the libraries must give.
pub struct Search<'a> {
    libraries: &'a [&'a dyn Input],
    /// Known if the user has chosen the GPU.
    back_end: Option<BackEnd>,
    options: &'a Options,
    providers: Providers<'a>,
    /// What is yet to be selected.
    wanted: Vec<LibraryItem>,
    met_needs: HashSet<Wanted>,
    /// The members of each section in all libraries, once a section is wanted.
    sections: Option<HashMap<Vec<u8>, Vec<LibraryItem>>>,
    opened: Vec<Option<Opened<'a>>>,
}

/// A library that gives something.
struct Opened<'a> {
    selection: Box<dyn Selection + 'a>,
    associates: HashMap<Entry, Vec<Entry>>,
}

impl<'a> Search<'a> {
    pub fn new(
        programs: &'a [Module],
        libraries: &'a [&'a dyn Input],
        back_end: Option<BackEnd>,
        options: &'a Options,
    ) -> Self {
        Self {
            libraries,
            back_end,
            options,
            providers: Providers::new(programs, libraries),
            wanted: Vec::new(),
            met_needs: HashSet::default(),
            sections: None,
            opened: libraries.iter().map(|_| None).collect(),
        }
    }

    /// What a library gives so far, if anything.
    pub fn selection(&mut self, library: usize) -> Option<&mut (dyn Selection + 'a)> {
        self.opened[library].as_mut().map(|opened| &mut *opened.selection)
    }

    pub fn want_uses_of(&mut self, program: &Module) {
        external_uses(program, |name| self.want_name(name));
        self.want_needs_of(program);
    }

    fn want_name(&mut self, name: &[u8]) {
        self.wanted.extend(self.providers.of(name));
    }

    pub fn want_matching(&mut self, patterns: &Globs) {
        for library in self.libraries {
            for name in library.entries().into_iter().map(|entry| library.name_of(entry)) {
                if patterns.is_match(&name) {
                    self.want_name(&name);
                }
            }
        }
    }

    /// Wants what a module needs without mentioning it.
    pub fn want_needs_of(&mut self, module: &Module) {
        for name in self
            .back_end
            .map(|back_end| back_end.wanted_by(module))
            .unwrap_or_default()
        {
            self.want_name(name.as_bytes());
        }
        let needs = Needs::of(module);
        // A declaration that nothing uses asks for nothing.
        let used = OnceCell::new();
        let counts =
            |id: SymbolId| module.symbols[id].is_definition() || used.get_or_init(|| mentioned(module).0).contains(id);
        for wanted in needs.wanted_by(counts) {
            if !self.met_needs.insert(wanted.clone()) {
                continue;
            }
            match wanted {
                Wanted::Name(name) => self.want_name(name),
                Wanted::Prefix(start) => self.want_matching(&Globs::new(&[format!("{start}*")])),
                Wanted::Section(name) => {
                    let members = self.sections().remove(name);
                    self.wanted.extend(members.into_iter().flatten());
                }
            }
        }
    }

    /// Wants whatever any need could ask for.
    pub fn want_everything(&mut self) {
        self.want_matching(&Globs::new(&["*".to_owned()]));
        let members = std::mem::take(self.sections());
        self.wanted.extend(members.into_values().flatten());
    }

    fn sections(&mut self) -> &mut HashMap<Vec<u8>, Vec<LibraryItem>> {
        self.sections.get_or_insert_with(|| {
            let mut all: HashMap<Vec<u8>, Vec<LibraryItem>> = HashMap::default();
            for (library, &input) in self.libraries.iter().enumerate() {
                for (section, members) in load::by_section(input) {
                    let own = members
                        .into_iter()
                        .filter(|&item| self.providers.may_give(input, library, item));
                    all.entry(section).or_default().extend(own.map(|item| (library, item)));
                }
            }
            all
        })
    }

    /// Selects what is wanted and all that it uses. Returns the libraries that now give more.
    pub fn select(&mut self) -> BTreeSet<usize> {
        let mut grown = BTreeSet::new();
        let Self {
            libraries,
            options,
            providers,
            wanted,
            opened,
            ..
        } = self;
        while let Some((library, item)) = wanted.pop() {
            let input = libraries[library];
            let own = |item: &Entry| providers.may_give(input, library, *item);
            let is_new = opened[library].is_none();
            let Opened { selection, associates } = opened[library].get_or_insert_with(|| {
                wanted.extend(
                    found_by_runtime(input)
                        .into_iter()
                        .filter(own)
                        .map(|item| (library, item)),
                );
                Opened {
                    selection: open(input, options),
                    associates: input.associates(options.threads),
                }
            });
            if is_new || selection.depth(item) != Depth::Whole {
                grown.insert(library);
            }
            let mut want_associates = |of: Entry, wanted: &mut Vec<LibraryItem>| {
                wanted.extend(
                    associates
                        .remove(&of)
                        .into_iter()
                        .flatten()
                        .filter(own)
                        .map(|item| (library, item)),
                );
            };
            want_associates(item, wanted);
            selection.need(item, Depth::Whole);
            selection.close_with(&mut |used| {
                want_associates(used, wanted);
                let (linkage, name) = (input.linkage_of_definition(used), input.name_of(used));
                if name.is_empty() || linkage.is_some_and(|linkage| linkage.is_local() || linkage == Linkage::Appending)
                {
                    return Depth::Whole;
                }
                let provider = providers.of(&name);
                wanted.extend(provider.filter(|&(other, _)| other != library));
                if linkage.is_none() || provider == Some((library, used)) {
                    Depth::Whole
                } else {
                    Depth::Header
                }
            });
        }
        grown
    }
}

/// The marked variables of a library and its initializer kernels. Nothing in the inputs would ask for them.
fn found_by_runtime(input: &dyn Input) -> Vec<Entry> {
    let mut candidates = variables(input);
    candidates.extend(RUNTIME_KERNELS.iter().filter_map(|name| input.find(name.as_bytes())));
    let mut found = Vec::new();
    input.headers(&candidates, &mut |entry, header| {
        let reason = header.mark(Context::default()).map(|mark| mark.reason);
        if matches!(
            reason,
            Some(RootReason::HostVariable | RootReason::Section | RootReason::RuntimeKernel)
        ) {
            found.push(entry);
        }
    });
    found
}

fn variables(input: &dyn Input) -> Vec<Entry> {
    input
        .entries()
        .into_iter()
        .filter(|&entry| input.category(entry) == Category::Variable)
        .collect()
}

/// The symbols that a module's code and data mention, and the texts of its assembly.
fn mentioned(module: &Module) -> (IdSet<SymbolId>, Vec<Str>) {
    let mut used = IdSet::default();
    let mut asm: Vec<Str> = module.asm.iter().flat_map(|asm| asm.texts.clone()).collect();
    let found = |mention: Mention| match mention {
        Mention::Symbol(id) => _ = used.insert(id),
        Mention::Asm(text) => asm.push(text),
        _ => {}
    };
    let mut mentions = Mentions::new(&module.pools, found);
    module.symbols.iter().for_each(|(_, symbol)| mentions.symbol(symbol));
    (used, asm)
}

/// Reports the names that a module's code, data and assembly may need from elsewhere.
fn external_uses(module: &Module, mut needed: impl FnMut(&[u8])) {
    let (used, asm) = mentioned(module);
    let is_local = |id: SymbolId| module.symbols[id].linkage.is_local();
    used.iter()
        .filter(|&id| !is_local(id))
        .for_each(|id| needed(module.name_of(id)));
    for text in asm {
        gpu::asm::names(&module.pools[text], |name| {
            if !module.find_symbol(name).is_some_and(is_local) {
                needed(name);
            }
        });
    }
}

/// A selection that has what a library gives along with anything else.
fn open<'a>(library: &'a dyn Input, options: &Options) -> Box<dyn Selection + 'a> {
    let mut selection = library.select(options.threads);
    selection.need_tables(|_| true);
    for entry in variables(library) {
        if library.linkage_of_definition(entry) == Some(Linkage::Appending) {
            selection.need(entry, Depth::Whole);
        }
    }
    selection
}
