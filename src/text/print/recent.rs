//! The latest short spellings. A few types, flags and field names are most of any text, and copying a fixed number of
//! bytes is much faster than spelling them again.

use super::Writer;
use crate::ir::{Attrs, Id, Str, TypeId};

/// Something whose text is the same wherever it stands.
#[derive(Clone, Copy)]
pub enum Phrase {
    Type(TypeId),
    Attrs(Attrs),
    Word(Str),
    FieldName(Str),
    MetadataName(Str),
}

impl Phrase {
    /// A number that no other phrase has, and that is not 0.
    #[inline]
    fn key(self) -> u64 {
        let (kind, index) = match self {
            Self::Type(id) => (1, id.index()),
            Self::Attrs(id) => (2, id.index()),
            Self::Word(id) => (3, id.index()),
            Self::FieldName(id) => (4, id.index()),
            Self::MetadataName(id) => (5, id.index()),
        };
        5 * index as u64 + kind
    }
}

const LONGEST: usize = 48;
const SLOTS: usize = 1024;

#[derive(Clone, Copy)]
pub struct Spelled {
    key: u64,
    length: usize,
    bytes: [u8; LONGEST],
}

impl Writer<'_> {
    /// Makes [`Self::phrase`] remember, which pays only for a long text.
    pub(super) fn remember_phrases(&mut self) {
        self.recent = vec![
            Spelled {
                key: 0,
                length: 0,
                bytes: [0; LONGEST]
            };
            SLOTS
        ];
    }

    #[inline(always)]
    pub(super) fn phrase(&mut self, phrase: Phrase) {
        match self.recent.get(phrase.key() as usize % SLOTS) {
            Some(spelled) if spelled.key == phrase.key() => {
                let end = self.out.len() + spelled.length;
                self.out.extend_from_slice(&spelled.bytes);
                self.out.truncate(end);
            }
            _ => self.spell_phrase(phrase),
        }
    }

    #[inline(never)]
    fn spell_phrase(&mut self, phrase: Phrase) {
        let start = self.out.len();
        match phrase {
            Phrase::Type(ty) => self.type_parts(self.module.pools[ty]),
            Phrase::Attrs(attrs) => self.spell_attrs(attrs),
            Phrase::Word(word) => self.raw(word),
            Phrase::FieldName(name) => {
                self.identifier(name);
                self.put(": ");
            }
            Phrase::MetadataName(name) => self.spell_metadata_name(name),
        }
        let text = &self.out[start..];
        if let Some(slot) = self.recent.get_mut(phrase.key() as usize % SLOTS)
            && text.len() <= LONGEST
        {
            (slot.key, slot.length) = (phrase.key(), text.len());
            slot.bytes[..text.len()].copy_from_slice(text);
        }
    }
}
