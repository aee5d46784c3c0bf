//! What a function may do to memory, in the spelling of any release.

use super::{Attr, AttrKind, MemoryLocation, ModRef};
use crate::llvm::Releases;

/// What a function may do to each kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects([ModRef; MemoryLocation::ALL.len()]);

/// An attribute of the releases before `memory(...)`, which allows some accesses to some kinds of memory.
struct OldAttribute {
    kind: AttrKind,
    access: ModRef,
    /// `None` for all.
    locations: Option<&'static [MemoryLocation]>,
}

const OLD_ATTRIBUTES: [OldAttribute; 6] = {
    use {AttrKind::*, MemoryLocation::*};
    [
        OldAttribute {
            kind: ArgMemOnly,
            access: ModRef::ReadWrite,
            locations: Some(&[ArgMem]),
        },
        OldAttribute {
            kind: InaccessibleMemOnly,
            access: ModRef::ReadWrite,
            locations: Some(&[InaccessibleMem]),
        },
        OldAttribute {
            kind: InaccessibleMemOrArgMemOnly,
            access: ModRef::ReadWrite,
            locations: Some(&[ArgMem, InaccessibleMem]),
        },
        OldAttribute {
            kind: ReadNone,
            access: ModRef::None,
            locations: None,
        },
        OldAttribute {
            kind: ReadOnly,
            access: ModRef::Read,
            locations: None,
        },
        OldAttribute {
            kind: WriteOnly,
            access: ModRef::Write,
            locations: None,
        },
    ]
};

impl ModRef {
    /// The access that the lowest two bits stand for.
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self::ALL[bits as usize & 3]
    }

    /// Whether it may read.
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadWrite)
    }

    /// Whether it may write.
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::ReadWrite)
    }

    fn or(self, other: Self) -> Self {
        Self::from_bits(self.code() | other.code())
    }

    fn and(self, other: Self) -> Self {
        Self::from_bits(self.code() & other.code())
    }
}

impl MemoryEffects {
    /// What a function without attributes may do.
    pub const ANY: Self = Self::everywhere(ModRef::ReadWrite);

    /// The same access to all kinds of memory.
    pub const fn everywhere(access: ModRef) -> Self {
        Self([access; MemoryLocation::ALL.len()])
    }

    /// What the attributes of a function or of a call allow together.
    pub(crate) fn of(attrs: impl IntoIterator<Item = Attr>) -> Self {
        let mut effects = Self::ANY;
        for allowed in attrs.into_iter().filter_map(Self::stated_by) {
            for (own, allowed) in effects.0.iter_mut().zip(allowed.0) {
                *own = own.and(allowed);
            }
        }
        effects
    }

    /// What one attribute of a function allows, if it is about memory.
    pub(crate) fn stated_by(attr: Attr) -> Option<Self> {
        let kind = match attr {
            Attr::Memory(effects) => return Some(effects),
            Attr::Enum(kind) => kind,
            _ => return None,
        };
        let old = OLD_ATTRIBUTES.iter().find(|old| old.kind == kind)?;
        let mut effects = Self::everywhere(ModRef::None);
        for &location in old.locations.unwrap_or(MemoryLocation::ALL) {
            effects.set(location, old.access);
        }
        Some(effects)
    }

    /// What it may do to one kind of memory.
    pub fn get(self, location: MemoryLocation) -> ModRef {
        self.0[location as usize]
    }

    /// Says what it may do to one kind of memory.
    pub fn set(&mut self, location: MemoryLocation, access: ModRef) {
        self.0[location as usize] = access;
    }

    /// What it may do to any memory.
    pub fn access(self) -> ModRef {
        self.0.into_iter().fold(ModRef::None, ModRef::or)
    }

    /// Whether it touches only what its arguments point at, if anything.
    pub fn is_only_on_arguments(self) -> bool {
        self.touched().all(|location| location == MemoryLocation::ArgMem)
    }

    fn touched(self) -> impl Iterator<Item = MemoryLocation> {
        MemoryLocation::ALL
            .iter()
            .copied()
            .filter(move |&location| self.get(location) != ModRef::None)
    }

    /// The kinds of memory that its text must name, because they differ from all other memory.
    pub fn named_locations(self) -> impl Iterator<Item = MemoryLocation> {
        let other = self.get(MemoryLocation::Other);
        MemoryLocation::ALL
            .iter()
            .copied()
            .filter(move |&location| self.get(location) != other)
    }

    /// The releases that can say it as `memory(...)`.
    pub fn releases(self) -> Releases {
        let named = self.named_locations().map(|location| location.row().releases);
        Releases::common(named).and(AttrKind::Memory.row().releases)
    }

    /// The strongest attributes of `release` that allow all of it.
    pub fn attrs_for(mut self, release: u8) -> Vec<Attr> {
        let mut lacking = Vec::new();
        for &location in MemoryLocation::ALL {
            if let Some(whole) = location.row().part_of
                && !location.row().releases.contains(release)
            {
                self.set(whole, self.get(whole).or(self.get(location)));
                lacking.push(location);
            }
        }
        for location in lacking {
            self.set(location, self.get(MemoryLocation::Other));
        }
        if AttrKind::Memory.row().releases.contains(release) {
            return vec![Attr::Memory(self)];
        }

        let touched: Vec<MemoryLocation> = self.touched().collect();
        let says_it = |old: &&OldAttribute| match old.locations {
            Some(locations) => locations == touched,
            None => old.access == self.access(),
        };
        OLD_ATTRIBUTES
            .iter()
            .filter(says_it)
            .map(|old| Attr::Enum(old.kind))
            .collect()
    }
}
