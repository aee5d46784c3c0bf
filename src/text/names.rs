//! Which item of a text defines each name.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::fault::{Fault, Faults};
use super::lexer::{Kind, Spelling, Token};
use super::number_map::NumberMap;
use super::scan::{Item, ItemId, ItemKind, NameKey};
use crate::collections::{HashMap, widened};

/// The items of one name space.
pub struct Namespace {
    named: HashTable<Named>,
    numbered: NumberMap<u32>,
}

/// A name stays in the text, so that making the table reads none of it.
#[derive(Clone, Copy)]
struct Named {
    hash: u32,
    item: u32,
    start: u32,
    end: u32,
}

impl Named {
    #[inline]
    fn is(self, text: &[u8], name: &[u8]) -> bool {
        let token = Token::new(Kind::Global, self.start, self.end);
        matches!(token.spelling(text), Spelling::Named(own) if *own == *name)
    }
}

impl Namespace {
    /// With room for `count` names.
    fn new(items: &[Item], count: usize) -> Self {
        Self {
            named: HashTable::with_capacity(count),
            numbered: NumberMap::new(2 * items.len()),
        }
    }

    #[inline(always)]
    pub fn get(&self, text: &[u8], spelling: &Spelling) -> Option<ItemId> {
        let item = match spelling {
            Spelling::Named(name) => self.get_named(text, name),
            Spelling::Numbered(number) => self.numbered.get((*number)?),
        };
        item.map(|item| item as ItemId)
    }

    fn get_named(&self, text: &[u8], name: &[u8]) -> Option<u32> {
        let hash = NameKey::hash(name);
        let found = self
            .named
            .find(widened(hash), |other| other.hash == hash && other.is(text, name));
        found.map(|found| found.item)
    }

    /// Returns the item that had the name before.
    fn insert(&mut self, text: &[u8], name: Token, key: NameKey, item: u32) -> Option<u32> {
        let hash = match key {
            NameKey::Hash(hash) => hash,
            NameKey::Empty => NameKey::hash(&[]),
            NameKey::TooLarge => return None,
            NameKey::Number(number) => {
                let earlier = self.numbered.get(number);
                self.numbered.insert(number, item);
                return earlier;
            }
        };
        let new = Named {
            hash,
            item,
            start: name.start(),
            end: name.end(),
        };
        let is_same = |other: &Named| {
            other.hash == hash && matches!(name.spelling(text), Spelling::Named(own) if other.is(text, &own))
        };
        match self.named.entry(widened(hash), is_same, |other| widened(other.hash)) {
            Entry::Occupied(mut earlier) => Some(std::mem::replace(earlier.get_mut(), new).item),
            Entry::Vacant(free) => {
                free.insert(new);
                None
            }
        }
    }
}

pub struct Names {
    pub symbols: Namespace,
    pub types: Namespace,
    pub comdats: Namespace,
    pub nodes: Namespace,
    pub groups: Namespace,
    /// The items that are no nodes. With debug info they are few, and they are gone through often.
    pub other_than_nodes: Vec<ItemId>,
    /// The number that each `@""` takes.
    pub implicit_numbers: HashMap<ItemId, u32>,
    /// The names that are defined twice.
    pub faults: Faults,
}

impl Names {
    pub fn new(text: &[u8], items: &[Item]) -> Self {
        let other_than_nodes: Vec<ItemId> = (0..items.len())
            .filter(|&id| items[id].kind != ItemKind::Node)
            .collect();
        let count =
            |belongs: fn(ItemKind) -> bool| other_than_nodes.iter().filter(|&&id| belongs(items[id].kind)).count();
        let mut names = Self {
            symbols: Namespace::new(items, count(ItemKind::is_symbol)),
            types: Namespace::new(items, count(|kind| kind == ItemKind::Type)),
            comdats: Namespace::new(items, count(|kind| kind == ItemKind::Comdat)),
            nodes: Namespace::new(items, 0),
            groups: Namespace::new(items, 0),
            other_than_nodes,
            implicit_numbers: HashMap::default(),
            faults: Faults::default(),
        };
        let mut next_number = 0u32;
        for (id, item) in items.iter().enumerate() {
            let (Some(token), Some(mut key)) = (item.name(), item.name_key()) else {
                continue;
            };
            if item.kind.is_symbol() {
                if key == NameKey::Empty {
                    names.implicit_numbers.insert(id, next_number);
                    key = NameKey::Number(next_number);
                }
                if let NameKey::Number(number) = key {
                    next_number = number.saturating_add(1);
                }
            }
            let namespace = match item.kind {
                ItemKind::Node => &mut names.nodes,
                ItemKind::Type => &mut names.types,
                ItemKind::Comdat => &mut names.comdats,
                ItemKind::Group => &mut names.groups,
                ItemKind::NamedMetadata => continue,
                _ => &mut names.symbols,
            };
            // A later attribute group replaces an earlier one, as in LLVM.
            if let Some(earlier) = namespace.insert(text, token, key, id as u32)
                && item.kind != ItemKind::Group
            {
                names
                    .faults
                    .add(Fault::defined_twice(token, items[earlier as usize].name(), text));
            }
        }
        names
    }
}
