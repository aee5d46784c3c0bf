//! Small changes to a text. Most work on whole words or lines, so that the result often still parses.

use proptest::prelude::*;
use proptest::sample::Index;

#[derive(Clone, Debug)]
pub enum Edit {
    SetByte(Index, u8),
    CutOff(Index),
    RemoveLine(Index),
    MoveLine(Index, Index),
    RemoveWord(Index),
    /// Replaces a word by another that starts with the same character, such as one `@name` by another.
    SwapInKind(Index, Index),
}

pub fn any_edit() -> impl Strategy<Value = Edit> {
    let place = any::<Index>;
    prop_oneof![
        1 => (place(), any::<u8>()).prop_map(|(at, byte)| Edit::SetByte(at, byte)),
        1 => place().prop_map(Edit::CutOff),
        2 => place().prop_map(Edit::RemoveLine),
        2 => (place(), place()).prop_map(|(from, to)| Edit::MoveLine(from, to)),
        2 => place().prop_map(Edit::RemoveWord),
        12 => (place(), place()).prop_map(|(at, other)| Edit::SwapInKind(at, other)),
    ]
}

impl Edit {
    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        if text.is_empty() {
            return Vec::new();
        }
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"@%!#$._".contains(byte);
        let mut parts: Vec<&[u8]> = match self {
            Self::SetByte(..) | Self::CutOff(_) => text.chunks(1).collect(),
            Self::RemoveLine(_) | Self::MoveLine(..) => text.split_inclusive(|&byte| byte == b'\n').collect(),
            Self::RemoveWord(_) | Self::SwapInKind(..) => text.chunk_by(|a, b| in_word(a) && in_word(b)).collect(),
        };
        let count = parts.len();
        let first_word_from = |at: &Index| (at.index(count)..count).find(|&at| in_word(&parts[at][0])).unwrap_or(0);
        match self {
            Self::SetByte(at, byte) => parts[at.index(count)] = std::slice::from_ref(byte),
            Self::CutOff(at) => parts.truncate(at.index(count)),
            Self::RemoveLine(at) => _ = parts.remove(at.index(count)),
            Self::MoveLine(from, to) => {
                let line = parts.remove(from.index(count));
                parts.insert(to.index(count), line);
            }
            Self::RemoveWord(at) => _ = parts.remove(first_word_from(at)),
            Self::SwapInKind(at, other) => {
                let at = first_word_from(at);
                let alike: Vec<&[u8]> = parts.iter().copied().filter(|word| word[0] == parts[at][0]).collect();
                parts[at] = alike[other.index(alike.len())];
            }
        }
        parts.concat()
    }
}
