//! Attributes by the slot that they describe, and what the common ones mean.

use super::{Attr, Attrs, Call, Inst, Module, PieceKind, Pools, Symbol};

/// What an attribute of a function or of a call is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Function,
    Result,
    Param(usize),
}

/// The words before a symbol's type that say how it is linked.
pub const LINKING_WORDS: [&str; 7] =
    ["dso_local", "dso_preemptable", "default", "hidden", "protected", "dllimport", "dllexport"];
pub const FAST_MATH_FLAGS: [&str; 8] = ["fast", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"];

/// What a function's attributes allow it to do to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryEffects {
    pub reads: bool,
    pub writes: bool,
    /// Whether it touches only what its arguments point at.
    pub only_arguments: bool,
}

impl Module {
    /// The attributes of a function in one slot, with groups spelled out.
    pub fn attrs_at(&self, function: &Symbol, slot: Slot) -> impl Iterator<Item = Attr> + use<'_> {
        let param = |index: usize| Some(function.function()?.params.get(index)?.attrs);
        self.in_slot(
            slot,
            match slot {
                Slot::Function => function.attrs(),
                Slot::Result => function.modifiers,
                Slot::Param(index) => param(index).unwrap_or_default(),
            },
        )
    }

    /// The attributes that a call itself states for one slot.
    pub fn call_attrs_at(&self, inst: &Inst, call: Call, slot: Slot) -> impl Iterator<Item = Attr> + use<'_> {
        self.in_slot(
            slot,
            match slot {
                Slot::Function => inst.suffix,
                Slot::Result => inst.flags,
                Slot::Param(index) => call.args.get(index).map_or(Attrs::EMPTY, |arg| arg.attrs),
            },
        )
    }

    /// The attributes in a list that may hold other words too.
    pub fn in_slot(&self, slot: Slot, list: Attrs) -> impl Iterator<Item = Attr> + use<'_> {
        let pools = &self.pools;
        self.expanded(list).filter(move |&attr| match slot {
            Slot::Function => pools.is_attribute(attr),
            Slot::Result => {
                !(matches!(attr, Attr::AddrSpace(_))
                    || pools.attr_is(attr, &LINKING_WORDS)
                    || pools.attr_is(attr, &FAST_MATH_FLAGS)
                    || pools.is_calling_convention(attr))
            }
            Slot::Param(_) => true,
        })
    }

    /// Whether a function has one of these attributes in a slot.
    pub fn has_attr_at(&self, function: &Symbol, slot: Slot, words: &[&str]) -> bool {
        self.attrs_at(function, slot).any(|attr| self.pools.attr_is(attr, words))
    }
}

impl Pools {
    /// The words and signs between an attribute's parentheses.
    pub fn attr_words(&self, attr: Attr) -> impl Iterator<Item = &[u8]> {
        let pieces = if let Attr::Applied(_, pieces) = attr { &self[pieces] } else { &[] };
        pieces
            .iter()
            .filter_map(|piece| if let PieceKind::Token(token) = piece.kind { Some(&self[token]) } else { None })
    }

    /// What the attributes of a function's own slot allow, in the spelling of any release.
    pub fn memory_effects(&self, attrs: &[Attr]) -> MemoryEffects {
        let mut effects = MemoryEffects { reads: true, writes: true, only_arguments: false };
        for &attr in attrs {
            if self.attr_is(attr, &["memory"]) {
                let words: Vec<&[u8]> = self.attr_words(attr).collect();
                effects.reads &= words.iter().any(|&word| matches!(word, b"read" | b"readwrite"));
                effects.writes &= words.iter().any(|&word| matches!(word, b"write" | b"readwrite"));
                effects.only_arguments |= matches!(words[..], [b"argmem:", _] | [b"argmem", b":", _]);
            }
            effects.reads &= !self.attr_is(attr, &["readnone"]);
            effects.writes &= !self.attr_is(attr, &["readnone", "readonly"]);
            effects.only_arguments |= self.attr_is(attr, &["argmemonly"]);
        }
        effects
    }

    /// Whether an attribute promises that no copy of a pointer outlives the call.
    pub fn is_no_capture(&self, attr: Attr) -> bool {
        self.attr_is(attr, &["nocapture"]) || self.attr_is(attr, &["captures"]) && self.attr_words(attr).eq([b"none"])
    }
}
