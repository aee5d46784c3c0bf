//! A module's `target datalayout`, parsed once. [`Layout`](super::Layout) computes the sizes of types from it.

mod entry;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;

use self::entry::Content;
pub use self::entry::{Alignments, Entry, PointerSpec};
use super::AddrSpace;
use crate::llvm::Releases;
use crate::llvm::data_layout::Specifier;

/// What holds where a data layout has no entry. Floats and vectors are then aligned to their size.
const DEFAULT_ENTRIES: &str = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-a:0:64";

#[derive(Clone, Debug)]
pub struct DataLayout {
    /// As it was written.
    text: Vec<u8>,
    entries: Vec<Entry>,
    pub is_big_endian: bool,
    /// Whether a vector without an entry of its own is aligned like its element.
    pub has_element_aligned_vectors: bool,
    /// The address space of functions.
    pub program_space: AddrSpace,
    pub alloca_space: AddrSpace,
    /// The address space of the variables that LLVM makes.
    pub globals_space: AddrSpace,
    named_spaces: BTreeMap<String, AddrSpace>,
    pointers: BTreeMap<AddrSpace, PointerSpec>,
    /// By width, as are the next two.
    integers: BTreeMap<u32, Alignments>,
    floats: BTreeMap<u32, Alignments>,
    vectors: BTreeMap<u32, Alignments>,
    aggregates: Option<Alignments>,
    first_fault: Option<Malformed>,
}

/// Why no release of LLVM reads a data layout.
#[derive(Clone, Debug)]
pub struct Malformed {
    entry: String,
    reason: String,
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entry.as_str() {
            "" => f.write_str("the data layout has an empty entry"),
            entry => write!(f, "the data layout's entry `{entry}` is malformed: {}", self.reason),
        }
    }
}

impl DataLayout {
    /// Takes any text, so that a fork's passes through. [`Self::check`] tells whether LLVM takes it.
    pub fn parse(text: &[u8]) -> Self {
        let mut layout = Self {
            text: text.to_vec(),
            entries: Vec::new(),
            is_big_endian: false,
            has_element_aligned_vectors: false,
            program_space: AddrSpace::DEFAULT,
            alloca_space: AddrSpace::DEFAULT,
            globals_space: AddrSpace::DEFAULT,
            named_spaces: BTreeMap::new(),
            pointers: BTreeMap::new(),
            integers: BTreeMap::new(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            aggregates: None,
            first_fault: None,
        };
        for default in DEFAULT_ENTRIES.split('-') {
            layout.apply(&Entry::parse(default));
        }
        if !text.is_empty() {
            let mut releases = Releases::ALL;
            for entry in String::from_utf8_lossy(text).split('-').map(Entry::parse) {
                releases = releases.and(entry.releases());
                if let Err(reason) = &entry.validity {
                    layout.refuse(&entry, reason);
                } else if releases.first > releases.last {
                    layout.refuse(&entry, "no one release of LLVM takes both it and the entries before it");
                }
                layout.apply(&entry);
                layout.entries.push(entry);
            }
        }
        layout
    }

    /// The data layout that has these entries, in this order.
    pub fn from_entries<'a>(entries: impl IntoIterator<Item = &'a str>) -> Self {
        Self::parse(Vec::from_iter(entries).join("-").as_bytes())
    }

    /// Lets an entry take the place of any earlier one for the same thing.
    fn apply(&mut self, entry: &Entry) {
        let Some(specifier) = entry.specifier else { return };
        match (specifier, &entry.content) {
            (Specifier::LittleEndian, _) => self.is_big_endian = false,
            (Specifier::BigEndian, _) => self.is_big_endian = true,
            (Specifier::ElementAlignedVectors, _) => self.has_element_aligned_vectors = true,
            (Specifier::ProgramSpace, &Content::Space(space)) => self.program_space = space,
            (Specifier::AllocaSpace, &Content::Space(space)) => self.alloca_space = space,
            (Specifier::GlobalsSpace, &Content::Space(space)) => self.globals_space = space,
            (_, Content::Pointer { space, name, spec }) => {
                self.pointers.insert(*space, *spec);
                if let Some(name) = name
                    && self.named_spaces.insert(name.clone(), *space).is_some()
                {
                    self.refuse(entry, "an earlier entry has the same name");
                }
            }
            (Specifier::Integer, &Content::Type { bits, alignments }) => {
                self.integers.insert(bits, alignments);
            }
            (Specifier::Float, &Content::Type { bits, alignments }) => {
                self.floats.insert(bits, alignments);
            }
            (Specifier::Vector, &Content::Type { bits, alignments }) => {
                self.vectors.insert(bits, alignments);
            }
            (Specifier::Aggregate, &Content::Type { bits: 0, alignments }) => self.aggregates = Some(alignments),
            _ => {}
        }
    }

    fn refuse(&mut self, entry: &Entry, reason: &str) {
        self.first_fault.get_or_insert_with(|| Malformed {
            entry: entry.text.clone(),
            reason: reason.to_owned(),
        });
    }

    /// Fails if no release of LLVM reads it.
    pub fn check(&self) -> Result<(), &Malformed> {
        self.first_fault.as_ref().map_or(Ok(()), Err)
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Whether a back end will use the sizes that it gives. For an empty one, the back end takes its target's own, and an
    /// entry that llpost cannot read may mean anything.
    pub fn is_certain(&self) -> bool {
        !self.text.is_empty() && self.first_fault.is_none()
    }

    /// The releases that take every entry.
    pub fn releases(&self) -> Releases {
        Releases::common(self.entries.iter().map(Entry::releases))
    }

    /// The same data layout with another address space for stack slots.
    pub fn with_alloca_space(&self, AddrSpace(space): AddrSpace) -> Self {
        let others = self
            .entries
            .iter()
            .filter(|entry| entry.specifier != Some(Specifier::AllocaSpace));
        let new = format!("A{space}");
        Self::from_entries(others.map(|entry| entry.text.as_str()).chain([new.as_str()]))
    }

    /// The address space that `addrspace("name")` stands for.
    pub fn space_named(&self, name: &[u8]) -> Option<AddrSpace> {
        match Specifier::from_word(name) {
            Some(Specifier::ProgramSpace) => Some(self.program_space),
            Some(Specifier::AllocaSpace) => Some(self.alloca_space),
            Some(Specifier::GlobalsSpace) => Some(self.globals_space),
            _ => self.named_spaces.get(&*String::from_utf8_lossy(name)).copied(),
        }
    }

    /// The pointers of an address space. One without an entry has those of the default space.
    pub fn pointer(&self, space: AddrSpace) -> PointerSpec {
        self.own_pointer(space)
            .unwrap_or_else(|| self.pointers[&AddrSpace::DEFAULT])
    }

    /// The pointers of an address space that has an entry.
    pub fn own_pointer(&self, space: AddrSpace) -> Option<PointerSpec> {
        self.pointers.get(&space).copied()
    }

    /// The width of the pointers of an address space, unless they hold more than an offset can change.
    pub fn address_width(&self, space: AddrSpace) -> Option<u32> {
        let pointer = self.pointer(space);
        (pointer.index_bits == pointer.bits).then_some(pointer.bits)
    }

    /// An integer without an entry is aligned like the next wider one that has one, or else like the widest.
    pub fn integer(&self, bits: u32) -> Alignments {
        let next_wider = self.integers.range(bits..).next();
        let nearest = next_wider.or_else(|| self.integers.last_key_value());
        *nearest.expect("the default entries have integers").1
    }

    pub fn float(&self, bits: u32) -> Option<Alignments> {
        self.floats.get(&bits).copied()
    }

    pub fn vector(&self, bits: u64) -> Option<Alignments> {
        self.vectors.get(&bits.try_into().ok()?).copied()
    }

    pub fn aggregate(&self) -> Alignments {
        self.aggregates.expect("the default entries have one for aggregates")
    }
}
