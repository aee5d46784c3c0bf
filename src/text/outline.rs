//! The items of a text by name, and what can be learnt about them without parsing.

use std::borrow::Cow;
use std::ops::Range;

use super::lexer::{Kind, Lexer, Spelling, Token};
use super::names::Names;
use super::scan::{Item, ItemId, ItemKind};
use super::skim;
use crate::ir::string;

/// Something that stands outside all brackets in a symbol's header.
pub enum HeaderWord<'a> {
    Word(&'a [u8]),
    String(Cow<'a, [u8]>),
    Group(ItemId),
    /// The symbol's own name, or that of another.
    Name,
}

#[derive(Clone, Copy)]
pub struct Outline<'a> {
    pub text: &'a [u8],
    pub items: &'a [Item],
    pub(super) names: &'a Names,
}

impl<'a> Outline<'a> {
    /// The items of some kinds, which must not include nodes.
    pub fn ids(&self, wanted: impl Fn(ItemKind) -> bool) -> impl Iterator<Item = ItemId> {
        assert!(!wanted(ItemKind::Node), "nodes are not listed");
        self.names
            .other_than_nodes
            .iter()
            .copied()
            .filter(move |&id| wanted(self.items[id].kind))
    }

    /// The name that an item defines; empty if it has only a number.
    pub fn name(&self, item: ItemId) -> Cow<'a, [u8]> {
        match self.items[item].name().map(|name| name.spelling(self.text)) {
            Some(Spelling::Named(name)) => name,
            _ => Cow::Borrowed(&[]),
        }
    }

    /// The name or the number that an item defines, as reports give it.
    pub fn display(&self, item: ItemId) -> String {
        match (
            self.implicit_number(item),
            self.items[item].name().map(|name| name.spelling(self.text)),
        ) {
            (Some(number), _) | (_, Some(Spelling::Numbered(Some(number)))) => number.to_string(),
            _ => string::lossy(&self.name(item)),
        }
    }

    /// Whether an item is an attribute group that a later one replaces.
    pub fn is_replaced(&self, id: ItemId) -> bool {
        let item = &self.items[id];
        item.kind == ItemKind::Group && item.name().and_then(|name| self.resolve(name)) != Some(id)
    }

    pub(super) fn implicit_number(&self, item: ItemId) -> Option<u32> {
        self.names.implicit_numbers.get(&item).copied()
    }

    pub fn find_symbol(&self, name: &[u8]) -> Option<ItemId> {
        self.names.symbols.get(self.text, &Spelling::Named(name.into()))
    }

    pub fn find_comdat(&self, name: &[u8]) -> Option<ItemId> {
        self.names.comdats.get(self.text, &Spelling::Named(name.into()))
    }

    /// The item that a token refers to. A `%name` is taken for a type.
    #[inline]
    pub(super) fn resolve(&self, token: Token) -> Option<ItemId> {
        let namespace = match token.kind {
            Kind::Global => &self.names.symbols,
            Kind::Local => &self.names.types,
            Kind::ComdatName => &self.names.comdats,
            Kind::NodeNumber => &self.names.nodes,
            Kind::GroupNumber => &self.names.groups,
            _ => return None,
        };
        namespace.get(self.text, &token.spelling(self.text))
    }

    /// Reports the words of a symbol's header, or of an attribute group.
    pub fn header_words(&self, id: ItemId, found: impl FnMut(HeaderWord<'a>)) {
        let item = &self.items[id];
        let mut lexer = Lexer::new(self.text, item.header_span());
        let tokens = std::iter::from_fn(|| {
            if item.kind == ItemKind::Group {
                lexer.next()
            } else {
                lexer.next_outermost()
            }
        });
        let word = |token: Token| match token.kind {
            Kind::Global => Some(HeaderWord::Name),
            Kind::Word | Kind::Cc | Kind::Titled => Some(HeaderWord::Word(token.text(self.text))),
            Kind::String => Some(HeaderWord::String(string::unescape(token.contents(self.text)))),
            Kind::GroupNumber => self.resolve(token).map(HeaderWord::Group),
            _ => None,
        };
        tokens.filter_map(word).for_each(found);
    }

    pub fn comdat_of(&self, symbol: ItemId) -> Option<ItemId> {
        let item = &self.items[symbol];
        let mut after_word = Lexer::new(self.text, item.comdat?.get() as usize..item.end as usize).skip(1);
        match after_word.next() {
            Some(Token {
                kind: Kind::OpenParen, ..
            }) => self.resolve(after_word.next()?),
            _ => self.find_comdat(&self.name(symbol)),
        }
    }

    /// Reports every item that a part of the text may refer to, but for the comdat of a bare `comdat`, and every
    /// plain string in it. It may report too much, never too little.
    pub fn references(&self, part: Range<usize>, mut item: impl FnMut(ItemId), mut string: impl FnMut(&[u8])) {
        let (text, mut from) = (&self.text[..part.end], part.start);
        while let Some(at) = skim::next_sigil(text, from) {
            let digits = text[at + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let numbered = |kind: Kind| Some(Token::new(kind, at as u32, (at + 1 + digits) as u32));
            // These two are nearly all that there is, and are not worth starting a lexer.
            let token = match text[at] {
                b'!' if digits > 0 => numbered(Kind::NodeNumber),
                b'%' if digits > 0 => numbered(Kind::Local),
                _ => Lexer::new(text, at..text.len()).next(),
            };
            let Some(token) = token else { return };
            from = token.end() as usize;
            if token.kind == Kind::String {
                string(token.contents(text));
            }
            self.resolve(token).map(&mut item);
        }
    }
}
