//! Which library gives each name.

use std::borrow::Cow;

use crate::hash::{HashMap, HashSet};
use crate::ir::{Linkage, Module};
use crate::text::{ItemId, ItemKind, Outline, Text};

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
pub struct Providers<'a> {
    in_programs: HashSet<&'a [u8]>,
    /// These are asked for each name, which spares an index of all that they hold.
    first_libraries: &'a [&'a Text<'a>],
    /// The best offers of the others, since asking each of thousands would take quadratic time.
    in_other_libraries: HashMap<Cow<'a, [u8]>, Offer>,
}

impl<'a> Providers<'a> {
    pub fn new(programs: &'a [Module], libraries: &'a [&'a Text<'a>]) -> Self {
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
    pub fn of(&self, name: &[u8]) -> Option<(usize, ItemId)> {
        if self.in_programs.contains(name) {
            return None;
        }
        let outlines = self.first_libraries.iter().map(|text| text.outline()).enumerate();
        let offers = outlines.filter_map(|(library, outline)| Offer::of(outline, library, outline.find_symbol(name)?));
        let best = offers.chain(self.in_other_libraries.get(name).copied()).min();
        best.map(|offer| (offer.library, offer.item))
    }

    /// Whether a definition is local to its library, or is the one that gives its name.
    pub fn may_give(&self, outline: Outline, library: usize, item: ItemId) -> bool {
        let name = outline.name(item);
        name.is_empty()
            || outline.linkage_of_definition(item).is_some_and(Linkage::is_local)
            || self.of(&name) == Some((library, item))
    }
}
