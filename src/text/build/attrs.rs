//! Actions for attributes, and for the other words that stand in lists.
//!
//! The grammar takes flags, modifiers and attributes alike as lists of words. What a word means is decided when the list
//! is complete, by the place where it stands.

use super::{Actions, Count, pop_list};
use crate::ir::{
    AddrSpace, Attr, AttrGroup, AttrKind, Attrs, List, Name, Piece, PieceKind, Property, TypeId, UnknownArguments,
    Value,
};
use crate::llvm::{Argument, UWTABLE_ASYNC};
use crate::text::arguments;
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Kind, Token};

/// An entry of a list whose place is not known yet.
#[derive(Clone, Copy)]
pub enum Word {
    Plain(Token),
    /// `word(...)`
    Applied(Token, List<Piece>),
    /// `word=4`
    Assigned(Token, Value),
    /// The number after `cc`.
    Convention(Token),
    /// What means the same in every place.
    Attr(Attr),
}

/// Stands for a comdat that is not defined, which is a fault already.
const NO_COMDAT: Attr = Attr::Unknown(List::EMPTY, UnknownArguments::None);

impl Actions<'_> {
    /// The last `count` words, as attributes.
    #[inline]
    pub(super) fn pop_attrs(&mut self, count: Count) -> Attrs {
        if count == 0 {
            Attrs::EMPTY
        } else {
            self.pop_attrs_except(count, |_, _| false)
        }
    }

    /// Like [`Self::pop_attrs`], without the words that `take` has another use for.
    #[inline(always)]
    pub(super) fn pop_attrs_except(&mut self, count: Count, mut take: impl FnMut(&mut Self, Word) -> bool) -> Attrs {
        let first = self.stacks.words.len() - count as usize;
        for position in first..first + count as usize {
            let word = self.stacks.words[position];
            if !take(self, word) {
                let attr = self.attr_of(word);
                self.stacks.attrs.push(attr);
            }
        }
        self.stacks.words.truncate(first);
        let count = self.stacks.attrs.len() as Count;
        pop_list(&mut self.builder.module.pools, &mut self.builder.stacks.attrs, count)
    }

    fn attr_of(&mut self, word: Word) -> Attr {
        let (token, arguments) = match word {
            Word::Attr(attr) => return attr,
            Word::Plain(token) | Word::Convention(token) => (token, UnknownArguments::None),
            Word::Applied(token, pieces) => (token, UnknownArguments::Enclosed(pieces)),
            Word::Assigned(token, number) => (token, UnknownArguments::Assigned(number)),
        };
        let known = AttrKind::from_word(token.text(self.text)).and_then(|kind| self.known_attr(kind, arguments));
        known.unwrap_or_else(|| Attr::Unknown(self.intern(token), arguments))
    }

    fn known_attr(&mut self, kind: AttrKind, arguments: UnknownArguments) -> Option<Attr> {
        match arguments {
            UnknownArguments::None => Some(Attr::Enum(kind)),
            UnknownArguments::Assigned(_) if kind.row().argument != Argument::Int => None,
            UnknownArguments::Assigned(number) => Some(Attr::Int(kind, self.module.pools.as_u64(number)?)),
            UnknownArguments::Enclosed(pieces) => {
                // A few lists of arguments serve a whole module.
                if let Some(&known) = self.attributes.get(&(kind, pieces)) {
                    return known;
                }
                let tokens = self.module.pools[pieces].to_vec();
                self.module.dialect.spellings_of_23 |= arguments::names_all_target_memory(&self.module.pools, &tokens);
                let attr = match arguments::read(self.pools(), kind, &tokens) {
                    Some(Attr::Int(AttrKind::UwTable, UWTABLE_ASYNC)) => Some(Attr::Enum(kind)),
                    other => other,
                };
                self.attributes.insert((kind, pieces), attr);
                attr
            }
        }
    }

    /// Pieces never nest in one another's types, so all that are pushed belong together.
    pub(super) fn pop_pieces(&mut self) -> List<Piece> {
        let count = self.stacks.pieces.len() as Count;
        pop_list(&mut self.builder.module.pools, &mut self.builder.stacks.pieces, count)
    }

    fn push_attr(&mut self, attr: Attr) {
        self.stacks.words.push(Word::Attr(attr));
    }

    pub fn push_word(&mut self, word: Token) {
        self.stacks.words.push(Word::Plain(word));
    }

    pub fn push_applied(&mut self, word: Token) {
        let pieces = self.pop_pieces();
        self.stacks.words.push(Word::Applied(word, pieces));
    }

    pub fn push_convention(&mut self, number: Token) {
        self.stacks.words.push(Word::Convention(number));
    }

    pub fn push_assigned(&mut self, word: Token, number: Token) {
        let number = self.number(number);
        self.stacks.words.push(Word::Assigned(word, number));
    }

    pub fn push_alignment(&mut self, bytes: Token) -> Fallible<()> {
        let attr = Attr::align(self.unsigned(bytes)?);
        self.push_attr(attr);
        Ok(())
    }

    fn property(&self, word: Token) -> Property {
        Property::from_word(word.text(self.text)).expect("the lexer has found it in the table")
    }

    pub fn push_titled(&mut self, word: Token, text: Token) {
        let attr = Attr::Text(self.property(word), self.contents(text));
        self.push_attr(attr);
    }

    pub fn push_data(&mut self, word: Token, ty: TypeId, value: Value) {
        let attr = Attr::Data(self.property(word), self.operand(ty, value));
        self.push_attr(attr);
    }

    pub fn push_string_attr(&mut self, key: Token, value: Option<Token>) {
        let attr = Attr::String(self.contents(key), value.map(|value| self.contents(value)));
        self.push_attr(attr);
    }

    pub fn push_space(&mut self, space: AddrSpace) {
        self.push_attr(Attr::AddrSpace(space));
    }

    /// The number in `#3` or `!3`.
    pub(super) fn sigil_number(&mut self, token: Token) -> Fallible<u32> {
        let Name::Numbered(number) = self.name(token)? else {
            return Err(Fault::syntax(token, "expected a number"));
        };
        Ok(number)
    }

    pub fn push_group(&mut self, token: Token) -> Fallible<()> {
        let number = self.sigil_number(token)?;
        if self.item().kind == crate::text::ItemKind::Group {
            return Err(Fault::syntax(token, "an attribute group cannot refer to another"));
        }
        if self.resolver.outline.resolve(token).is_none() {
            // LLVM allows this. The empty entry keeps a new group from taking the number.
            self.module.groups.insert(
                number,
                AttrGroup {
                    line: 0,
                    attrs: Attrs::EMPTY,
                },
            );
        }
        self.push_attr(Attr::Group(number));
        Ok(())
    }

    pub fn push_comdat(&mut self, name: Token) {
        let attr = self.resolve(name).map_or(NO_COMDAT, Attr::Comdat);
        self.push_attr(attr);
    }

    /// A bare `comdat` names the one that is called like its symbol.
    pub fn push_own_comdat(&mut self, word: Token) {
        let outline = self.resolver.outline;
        let id = outline
            .find_comdat(&outline.name(self.items[0]))
            .and_then(|item| self.resolver.id(item));
        if id.is_none() {
            self.complain(word, "needs a comdat of the symbol's own name, which is not defined");
        }
        self.push_attr(id.map_or(NO_COMDAT, Attr::Comdat));
    }

    pub fn push_piece(&mut self, token: Token) {
        // The slash is the end of a comment, which may be all that parts two words.
        let is_space = |byte: u8| matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | 0 | b'/');
        let spaced = !self.stacks.pieces.is_empty() && is_space(self.text[token.start() as usize - 1]);
        let kind = match token.kind {
            Kind::Number => PieceKind::Number(self.number(token)),
            _ => PieceKind::Token(self.intern(token)),
        };
        self.stacks.pieces.push(Piece { spaced, kind });
    }

    pub fn push_type_piece(&mut self, ty: TypeId) {
        let is_comma = |piece: &Piece| matches!(piece.kind, PieceKind::Token(text) if self.module.pools.is(text, ","));
        let spaced = self.stacks.pieces.last().is_some_and(is_comma);
        self.stacks.pieces.push(Piece {
            spaced,
            kind: PieceKind::Type(ty),
        });
    }
}
