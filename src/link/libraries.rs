//! Finds what each library must give, from outlines alone, and parses only that.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;

use crate::analysis::{Needs, Wanted};
use crate::error::Error;
use crate::glob::Globs;
use crate::gpu::marks::{Context, RUNTIME_KERNELS};
use crate::gpu::roots::RootReason;
use crate::hash::{HashMap, HashSet};
use crate::ir::{Id, IdSet, Linkage, Mention, Mentions, Module, Str, SymbolId, Visit};
use crate::load::HeaderReader;
use crate::passes::dce;
use crate::report::Journal;
use crate::text::{Depth, ItemId, ItemKind, Outline, Selector, Text};
use crate::{Options, gpu, load};

/// For each library that gives anything, a module of what it gives.
pub fn needed_parts(
    programs: &[Module],
    libraries: &[&Text],
    options: &Options,
    journal: &mut Journal,
) -> Result<Vec<Module>, Error> {
    if libraries.is_empty() {
        return Ok(Vec::new());
    }
    journal.warn(libraries.iter().filter_map(|library| load::warning_if_empty(library, options)));
    let mut search = Search::new(programs, libraries, options);
    for program in programs {
        external_uses(program, |name| search.want_name(name));
        search.want_needs_of(program);
    }
    if !options.keep.is_empty() {
        search.want_matching(&Globs::new(&options.keep));
    }
    // What a definition needs without mentioning it shows only once it is parsed.
    const MOST_ROUNDS: usize = 16;
    let mut parts: Vec<Option<Module>> = libraries.iter().map(|_| None).collect();
    for round in 1.. {
        let grown = search.select();
        if grown.is_empty() {
            break;
        }
        for (library, opened) in grown.iter().filter_map(|&library| Some((library, search.opened[library].as_ref()?))) {
            parts[library] = Some(parse(libraries[library], &opened.selector, options)?);
        }
        for part in grown.iter().filter_map(|&library| parts[library].as_ref()) {
            search.want_needs_of(part);
        }
        // Real chains of such needs are short. Ending a longer one at once keeps the time linear.
        if round == MOST_ROUNDS {
            search.want_matching(&Globs::new(&["*".to_owned()]));
            search.want_sections();
        }
    }
    // A library may give nothing just because it is cut off.
    for (library, _) in libraries.iter().zip(&parts).filter(|(_, part)| part.is_none()) {
        library.parse_selected(&vec![Depth::Skipped; library.outline().items.len()], options.threads)?;
    }
    Ok(parts.into_iter().flatten().collect())
}

/// Gathers what the libraries must give.
struct Search<'a> {
    libraries: &'a [&'a Text<'a>],
    options: &'a Options,
    providers: Providers<'a>,
    /// Items that are yet to be selected, each with its library.
    wanted: Vec<(usize, ItemId)>,
    met_needs: HashSet<Wanted>,
    /// The members of each section in all libraries, once a section is wanted.
    sections: Option<HashMap<Vec<u8>, Vec<(usize, ItemId)>>>,
    opened: Vec<Option<Opened<'a>>>,
}

/// A library that gives something.
struct Opened<'a> {
    selector: Selector<'a>,
    associates: HashMap<ItemId, Vec<ItemId>>,
}

impl<'a> Search<'a> {
    fn new(programs: &'a [Module], libraries: &'a [&'a Text<'a>], options: &'a Options) -> Self {
        Self {
            libraries,
            options,
            providers: Providers::new(programs, libraries),
            wanted: Vec::new(),
            met_needs: HashSet::default(),
            sections: None,
            opened: libraries.iter().map(|_| None).collect(),
        }
    }

    fn want_name(&mut self, name: &[u8]) {
        self.wanted.extend(self.providers.of(name));
    }

    fn want_matching(&mut self, patterns: &Globs) {
        for outline in self.libraries.iter().map(|library| library.outline()) {
            for name in outline.ids(ItemKind::is_symbol).map(|item| outline.name(item)) {
                if patterns.is_match(&name) {
                    self.want_name(&name);
                }
            }
        }
    }

    fn want_needs_of(&mut self, module: &Module) {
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

    fn want_sections(&mut self) {
        let members = std::mem::take(self.sections());
        self.wanted.extend(members.into_values().flatten());
    }

    fn sections(&mut self) -> &mut HashMap<Vec<u8>, Vec<(usize, ItemId)>> {
        self.sections.get_or_insert_with(|| {
            let mut all: HashMap<Vec<u8>, Vec<(usize, ItemId)>> = HashMap::default();
            for (library, text) in self.libraries.iter().enumerate() {
                for (section, members) in load::by_section(text.outline()) {
                    let own =
                        members.into_iter().filter(|&item| self.providers.may_give(text.outline(), library, item));
                    all.entry(section).or_default().extend(own.map(|item| (library, item)));
                }
            }
            all
        })
    }

    /// Selects what is wanted and all that it uses. Returns the libraries that now give more.
    fn select(&mut self) -> BTreeSet<usize> {
        let mut grown = BTreeSet::new();
        let Self { libraries, options, providers, wanted, opened, .. } = self;
        while let Some((library, item)) = wanted.pop() {
            let outline = libraries[library].outline();
            let own = |item: &ItemId| providers.may_give(outline, library, *item);
            let is_new = opened[library].is_none();
            let Opened { selector, associates } = opened[library].get_or_insert_with(|| {
                wanted.extend(found_by_runtime(outline).into_iter().filter(own).map(|item| (library, item)));
                Opened { selector: open(libraries[library], options), associates: load::associates(outline) }
            });
            if is_new || selector.depths()[item] != Depth::Whole {
                grown.insert(library);
            }
            let mut want_associates = |of: ItemId, wanted: &mut Vec<(usize, ItemId)>| {
                wanted.extend(associates.remove(&of).into_iter().flatten().filter(own).map(|item| (library, item)));
            };
            want_associates(item, wanted);
            selector.need(item, Depth::Whole);
            selector.close_with(|used| {
                want_associates(used, wanted);
                let (linkage, name) = (outline.linkage_of_definition(used), outline.name(used));
                if name.is_empty() || linkage.is_some_and(|linkage| linkage.is_local() || linkage == Linkage::Appending)
                {
                    return Depth::Whole;
                }
                let provider = providers.of(&name);
                wanted.extend(provider.filter(|&(other, _)| other != library));
                if linkage.is_none() || provider == Some((library, used)) { Depth::Whole } else { Depth::Header }
            });
        }
        grown
    }
}

/// The marked variables of a library and its initializer kernels. Nothing in the inputs would ask for them.
fn found_by_runtime(outline: Outline) -> Vec<ItemId> {
    let mut reader = HeaderReader::new(outline);
    let kernels = RUNTIME_KERNELS.iter().filter_map(|name| outline.find_symbol(name.as_bytes()));
    let mut items: Vec<ItemId> = outline.ids(|kind| kind == ItemKind::Variable).chain(kernels).collect();
    items.retain(|&item| {
        let mark = reader.read(item).and_then(|header| header.mark(Context::default()));
        mark.is_some_and(|mark| {
            matches!(mark.reason, RootReason::HostVariable | RootReason::Section | RootReason::RuntimeKernel)
        })
    });
    items
}

/// A library's definition of a name. Of several the least wins: a real one before a mere copy, then the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    is_copy: bool,
    library: usize,
    item: ItemId,
}

impl Offer {
    fn of(outline: Outline, library: usize, item: ItemId) -> Option<Self> {
        let linkage = outline.linkage_of_definition(item).filter(|linkage| !linkage.is_local())?;
        Some(Self { is_copy: linkage == Linkage::AvailableExternally, library, item })
    }
}

/// Who defines each name.
struct Providers<'a> {
    in_programs: HashSet<&'a [u8]>,
    /// These are asked for each name, which spares an index of all that they hold.
    first_libraries: &'a [&'a Text<'a>],
    /// The best offers of the others, since asking each of thousands would take quadratic time.
    in_other_libraries: HashMap<Cow<'a, [u8]>, Offer>,
}

impl<'a> Providers<'a> {
    fn new(programs: &'a [Module], libraries: &'a [&'a Text<'a>]) -> Self {
        const MOST_ASKED: usize = 32;
        let defined = |program: &'a Module| {
            let is_real = |linkage: Linkage| !linkage.is_local() && linkage != Linkage::AvailableExternally;
            let definitions =
                program.symbols.iter().filter(move |(_, symbol)| symbol.is_definition() && is_real(symbol.linkage));
            definitions.map(|(id, _)| program.name_of(id))
        };
        let mut in_other_libraries = HashMap::default();
        for (library, outline) in libraries.iter().map(|text| text.outline()).enumerate().skip(MOST_ASKED) {
            let named = outline.ids(ItemKind::is_symbol).filter(|&item| !outline.name(item).is_empty());
            for offer in named.filter_map(|item| Offer::of(outline, library, item)) {
                let best = in_other_libraries.entry(outline.name(offer.item)).or_insert(offer);
                *best = offer.min(*best);
            }
        }
        let first_libraries = &libraries[..libraries.len().min(MOST_ASKED)];
        Self { in_programs: programs.iter().flat_map(defined).collect(), first_libraries, in_other_libraries }
    }

    /// The library, and its item, that gives a name: the first to define it, unless a program does.
    fn of(&self, name: &[u8]) -> Option<(usize, ItemId)> {
        if self.in_programs.contains(name) {
            return None;
        }
        let outlines = self.first_libraries.iter().map(|text| text.outline()).enumerate();
        let offers = outlines.filter_map(|(library, outline)| Offer::of(outline, library, outline.find_symbol(name)?));
        let best = offers.chain(self.in_other_libraries.get(name).copied()).min();
        best.map(|offer| (offer.library, offer.item))
    }

    /// Whether a definition is local to its library, or is the one that gives its name.
    fn may_give(&self, outline: Outline, library: usize, item: ItemId) -> bool {
        let name = outline.name(item);
        name.is_empty()
            || outline.linkage_of_definition(item).is_some_and(Linkage::is_local)
            || self.of(&name) == Some((library, item))
    }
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
    used.iter().filter(|&id| !is_local(id)).for_each(|id| needed(module.name_of(id)));
    for text in asm {
        gpu::asm::names(&module.pools[text], |name| {
            if !module.find_symbol(name).is_some_and(is_local) {
                needed(name);
            }
        });
    }
}

/// A selector that has what a library gives along with anything else.
fn open<'a>(library: &'a Text, options: &Options) -> Selector<'a> {
    let (outline, mut selector) = (library.outline(), load::selector(library, options));
    for (id, item) in outline.items.iter().enumerate() {
        let comes_along = match item.kind {
            ItemKind::Header | ItemKind::ModuleAsm | ItemKind::NamedMetadata => true,
            ItemKind::Variable => outline.linkage_of_definition(id) == Some(Linkage::Appending),
            _ => false,
        };
        if comes_along {
            selector.need(id, Depth::Whole);
        }
    }
    selector
}

fn parse(library: &Text, selector: &Selector, options: &Options) -> Result<Module, Error> {
    // A fault elsewhere in the text may be the cause of one in these parts.
    let first_fault = |in_part: Error| library.parse(options.threads).err().unwrap_or(in_part);
    let (mut module, items) = library.parse_selected(selector.depths(), options.threads).map_err(first_fault)?;
    // What is not whole is either given by another input, or only named by metadata.
    let (whole, stubs): (Vec<SymbolId>, Vec<SymbolId>) =
        module.symbols.ids().into_iter().partition(|id| selector.depths()[items[id.index()]] == Depth::Whole);
    let mut kept: IdSet<SymbolId> = whole.iter().copied().collect();
    let found = |mention: Mention| {
        if let Mention::Symbol(id) = mention {
            kept.insert(id);
        }
    };
    let mut mentions = Mentions::new(&module.pools, found);
    whole.iter().for_each(|&id| mentions.symbol(&module.symbols[id]));
    stubs.into_iter().for_each(|id| module.make_declaration(id));
    dce::sweep(&mut module, &kept);
    Ok(module)
}
