//! What can be learnt of a text's symbols without parsing them.

use std::ops::Range;

use memchr::memmem::Finder;

use crate::collections::HashMap;
use crate::gpu::conventions::{self, Role};
use crate::gpu::marks::{Attributes, Header, Kind};
use crate::gpu::ties;
use crate::ir::{DllStorage, Linkage, Modifiers, UnnamedAddr, Visibility};
use crate::text::{HeaderWord, ItemId, ItemKind, Outline};

pub struct HeaderReader<'a> {
    outline: Outline<'a>,
    groups: HashMap<ItemId, Attributes>,
}

impl<'a> HeaderReader<'a> {
    pub fn new(outline: Outline<'a>) -> Self {
        Self {
            outline,
            groups: HashMap::default(),
        }
    }

    /// The header of a symbol, if it is a definition. Its convention may be [`Role::Unknown`] where a parser would know.
    pub fn read(&mut self, item: ItemId) -> Option<Header<'a>> {
        let outline = self.outline;
        let kind = match outline.items[item].kind {
            ItemKind::Definition => Kind::Function,
            ItemKind::Variable => Kind::Variable,
            ItemKind::Alias => Kind::Alias,
            _ => return None,
        };
        let mut header = Header {
            name: outline.name(item),
            kind,
            linkage: Linkage::External,
            modifiers: Modifiers::default(),
            section: None,
            convention: Role::Ordinary,
            attributes: Attributes::default(),
        };
        let (mut is_before_name, mut is_after_section, mut is_declared) = (true, false, false);
        outline.header_words(item, |word| {
            let names_section = std::mem::take(&mut is_after_section);
            match word {
                HeaderWord::Name => is_before_name = false,
                HeaderWord::Word(b"section") => is_after_section = true,
                HeaderWord::Word(word) if kind == Kind::Function && !is_before_name => {
                    header.modifiers.unnamed_addr =
                        header.modifiers.unnamed_addr.or_else(|| UnnamedAddr::from_word(word));
                }
                HeaderWord::Word(word) => {
                    if let Some(visibility) = Visibility::from_word(word) {
                        header.modifiers.visibility = visibility;
                    } else if let Some(storage) = DllStorage::from_word(word) {
                        header.modifiers.dll_storage = Some(storage);
                    } else if word == b"externally_initialized" {
                        header.modifiers.is_externally_initialized = true;
                    } else if let Some(linkage) = Linkage::from_word(word) {
                        header.linkage = linkage;
                        is_declared =
                            kind == Kind::Variable && matches!(linkage, Linkage::External | Linkage::ExternWeak);
                    } else if kind == Kind::Function && header.convention == Role::Ordinary {
                        header.convention = conventions::role_of_word(word).unwrap_or_default();
                    }
                }
                HeaderWord::String(name) if names_section => header.section = Some(name),
                HeaderWord::String(key) => header.attributes |= Attributes::of_key(&key),
                HeaderWord::Group(group) => header.attributes |= self.group(group),
            }
        });
        (!is_declared).then_some(header)
    }

    fn group(&mut self, group: ItemId) -> Attributes {
        *self.groups.entry(group).or_insert_with(|| {
            let mut found = Attributes::default();
            self.outline.header_words(group, |word| {
                if let HeaderWord::String(key) = word {
                    found |= Attributes::of_key(&key);
                }
            });
            found
        })
    }
}

/// The definitions that have `!associated`, by the symbol that it names.
pub fn associates(outline: Outline) -> HashMap<ItemId, Vec<ItemId>> {
    let word = format!("!{}", ties::ASSOCIATED);
    let finder = Finder::new(&word);
    let first_reference = |part: Range<usize>, is_wanted: fn(ItemKind) -> bool| {
        let mut first = None;
        let note = |item: ItemId| {
            if first.is_none() && is_wanted(outline.items[item].kind) {
                first = Some(item);
            }
        };
        outline.references(part, note, |_| {});
        first
    };
    let mut found: HashMap<ItemId, Vec<ItemId>> = HashMap::default();
    for item in outline.ids(|kind| matches!(kind, ItemKind::Definition | ItemKind::Variable)) {
        if !outline.items[item].has_associated {
            continue;
        }
        let header = outline.items[item].header_span();
        let Some(offset) = finder.find_iter(&outline.text[header.clone()]).last() else {
            continue;
        };
        let attached = first_reference(header.start + offset..header.end, |kind| {
            kind == ItemKind::Node || kind.is_symbol()
        });
        // A node that is written in place names the symbol at once.
        let named = match attached {
            Some(node) if outline.items[node].kind == ItemKind::Node => {
                first_reference(outline.items[node].span(), ItemKind::is_symbol)
            }
            symbol => symbol,
        };
        if let Some(named) = named {
            found.entry(named).or_default().push(item);
        }
    }
    found
}
