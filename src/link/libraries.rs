//! Finds what each library must give, from outlines alone, and parses only that.

use std::borrow::Cow;

use crate::error::Error;
use crate::glob::Globs;
use crate::hash::{HashMap, HashSet};
use crate::ir::{Id, IdSet, Linkage, Mention, Mentions, Module, SymbolId, Visit};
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
    let providers = Providers::new(programs, libraries);
    let mut wanted: Vec<(usize, ItemId)> = Vec::new();
    programs.iter().for_each(|program| external_uses(program, |name| wanted.extend(providers.of(name))));
    let keep = Globs::new(&options.keep);
    for outline in libraries.iter().filter(|_| !options.keep.is_empty()).map(|library| library.outline()) {
        let names = outline.ids(ItemKind::is_symbol).map(|item| outline.name(item));
        wanted.extend(names.filter(|name| keep.is_match(name)).filter_map(|name| providers.of(&name)));
    }

    let mut selectors: Vec<Option<Selector>> = libraries.iter().map(|_| None).collect();
    while let Some((library, item)) = wanted.pop() {
        let outline = libraries[library].outline();
        let selector = selectors[library].get_or_insert_with(|| open(libraries[library], options));
        selector.need(item, Depth::Whole);
        selector.close_with(|used| {
            let (linkage, name) = (outline.linkage_of_definition(used), outline.name(used));
            if name.is_empty() || linkage.is_some_and(|linkage| linkage.is_local() || linkage == Linkage::Appending) {
                return Depth::Whole;
            }
            let provider = providers.of(&name);
            wanted.extend(provider.filter(|&(other, _)| other != library));
            if linkage.is_none() || provider == Some((library, used)) { Depth::Whole } else { Depth::Header }
        });
    }
    // A library may give nothing just because it is cut off.
    for (library, _) in libraries.iter().zip(&selectors).filter(|(_, selector)| selector.is_none()) {
        library.parse_selected(&vec![Depth::Skipped; library.outline().items.len()], options.threads)?;
    }
    let giving = libraries.iter().zip(selectors).filter_map(|(library, selector)| Some((library, selector?)));
    giving.map(|(library, selector)| parse(library, &selector, options)).collect()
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
        let outlines = self.first_libraries.iter().map(|text| text.outline()).enumerate();
        let offers = outlines.filter_map(|(library, outline)| Offer::of(outline, library, outline.find_symbol(name)?));
        let best = offers.chain(self.in_other_libraries.get(name).copied()).min();
        best.filter(|_| !self.in_programs.contains(name)).map(|offer| (offer.library, offer.item))
    }
}

/// Reports the names that a module's code, data and assembly may need from elsewhere.
fn external_uses(module: &Module, mut needed: impl FnMut(&[u8])) {
    let (mut used, mut asm) =
        (IdSet::default(), module.asm.iter().flat_map(|asm| asm.texts.clone()).collect::<Vec<_>>());
    let found = |mention: Mention| match mention {
        Mention::Symbol(id) => _ = used.insert(id),
        Mention::Asm(text) => asm.push(text),
        _ => {}
    };
    let mut mentions = Mentions::new(&module.pools, found);
    module.symbols.iter().for_each(|(_, symbol)| mentions.symbol(symbol));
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
