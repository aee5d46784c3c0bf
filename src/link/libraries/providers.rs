//! Which library gives each name.

use std::borrow::Cow;

use crate::collections::{HashMap, HashSet};
use crate::ir::{Linkage, Module};
use crate::load::{Entry, Input};

/// A library's definition of a name. Of several the least wins: a real one before a mere copy, then the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    is_copy: bool,
    library: usize,
    entry: Entry,
}

impl Offer {
    fn of(input: &dyn Input, library: usize, entry: Entry) -> Option<Self> {
        let linkage = input
            .linkage_of_definition(entry)
            .filter(|linkage| !linkage.is_local())?;
        Some(Self {
            is_copy: linkage == Linkage::AvailableExternally,
            library,
            entry,
        })
    }
}

/// Who defines each name.
pub struct Providers<'a> {
    in_programs: HashSet<&'a [u8]>,
    /// These are asked for each name, which spares an index of all that they hold.
    first_libraries: &'a [&'a dyn Input],
    /// The best offers of the others, since asking each of thousands would take quadratic time.
    in_other_libraries: HashMap<Cow<'a, [u8]>, Offer>,
}

impl<'a> Providers<'a> {
    pub fn new(programs: &'a [Module], libraries: &'a [&'a dyn Input]) -> Self {
        const MOST_ASKED: usize = 32;
        let defined = |program: &'a Module| {
            let is_real = |linkage: Linkage| !linkage.is_local() && linkage != Linkage::AvailableExternally;
            let definitions = program
                .symbols
                .iter()
                .filter(move |(_, symbol)| symbol.is_definition() && is_real(symbol.linkage));
            definitions.map(|(id, _)| program.name_of(id))
        };
        let mut in_other_libraries = HashMap::default();
        for (library, &input) in libraries.iter().enumerate().skip(MOST_ASKED) {
            let named = input
                .entries()
                .into_iter()
                .filter(|&entry| !input.name_of(entry).is_empty());
            for offer in named.filter_map(|entry| Offer::of(input, library, entry)) {
                let best = in_other_libraries.entry(input.name_of(offer.entry)).or_insert(offer);
                *best = offer.min(*best);
            }
        }
        let first_libraries = &libraries[..libraries.len().min(MOST_ASKED)];
        Self {
            in_programs: programs.iter().flat_map(defined).collect(),
            first_libraries,
            in_other_libraries,
        }
    }

    /// The library, and its symbol, that gives a name: the first to define it, unless a program does.
    pub fn of(&self, name: &[u8]) -> Option<(usize, Entry)> {
        if self.in_programs.contains(name) {
            return None;
        }
        let offers = self
            .first_libraries
            .iter()
            .enumerate()
            .filter_map(|(library, &input)| Offer::of(input, library, input.find(name)?));
        let best = offers.chain(self.in_other_libraries.get(name).copied()).min();
        best.map(|offer| (offer.library, offer.entry))
    }

    /// Whether a definition is local to its library, or is the one that gives its name.
    pub fn may_give(&self, input: &dyn Input, library: usize, entry: Entry) -> bool {
        let name = input.name_of(entry);
        name.is_empty()
            || input.linkage_of_definition(entry).is_some_and(Linkage::is_local)
            || self.of(&name) == Some((library, entry))
    }
}
