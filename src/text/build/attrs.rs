//! Actions for attributes.

use super::{Actions, Count, pop_list};
use crate::ir::{AddrSpace, Attr, AttrGroup, Attrs, List, Name, Piece, PieceKind, TypeId, Value};
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Kind, Token};

impl Actions<'_> {
    pub(super) fn pop_attrs(&mut self, count: Count) -> Attrs {
        pop_list(&mut self.builder.module.pools, &mut self.builder.stacks.attrs, count)
    }

    /// Pieces never nest in one another's types, so all that are pushed belong together.
    pub(super) fn pop_pieces(&mut self) -> List<Piece> {
        let count = self.stacks.pieces.len() as Count;
        pop_list(&mut self.builder.module.pools, &mut self.builder.stacks.pieces, count)
    }

    fn push_attr(&mut self, attr: Attr) {
        self.stacks.attrs.push(attr);
    }

    pub fn push_word(&mut self, word: Token) {
        let attr = Attr::Word(self.intern(word));
        self.push_attr(attr);
    }

    pub fn push_applied(&mut self, word: Token) {
        let attr = Attr::Applied(self.intern(word), self.pop_pieces());
        self.push_attr(attr);
    }

    pub fn push_spaced(&mut self, word: Token, value: Token) {
        let value = if value.kind == Kind::String { Value::Text(self.contents(value)) } else { self.number(value) };
        let attr = Attr::Spaced(self.intern(word), value);
        self.push_attr(attr);
    }

    pub fn push_assigned(&mut self, word: Token, number: Token) {
        let attr = Attr::Assigned(self.intern(word), self.number(number));
        self.push_attr(attr);
    }

    pub fn push_alignment(&mut self, bytes: Token) -> Fallible<()> {
        let attr = Attr::Align(self.unsigned(bytes)?);
        self.push_attr(attr);
        Ok(())
    }

    pub fn push_data(&mut self, word: Token, ty: TypeId, value: Value) {
        let attr = Attr::Data(self.intern(word), self.operand(ty, value));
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
        let Name::Numbered(number) = self.name(token)? else { return Err(Fault::syntax(token, "expected a number")) };
        Ok(number)
    }

    pub fn push_group(&mut self, token: Token) -> Fallible<()> {
        let number = self.sigil_number(token)?;
        if self.item().kind == crate::text::ItemKind::Group {
            return Err(Fault::syntax(token, "an attribute group cannot refer to another"));
        }
        if self.resolver.outline.resolve(token).is_none() {
            // LLVM allows this. The empty entry keeps a new group from taking the number.
            self.module.groups.insert(number, AttrGroup { line: 0, attrs: Attrs::EMPTY });
        }
        self.push_attr(Attr::Group(number));
        Ok(())
    }

    pub fn push_comdat(&mut self, name: Token) {
        let attr = self.resolve(name).map_or(Attr::Word(List::EMPTY), Attr::Comdat);
        self.push_attr(attr);
    }

    /// A bare `comdat` names the one that is called like its symbol.
    pub fn push_own_comdat(&mut self, word: Token) {
        let outline = self.resolver.outline;
        let id = outline.find_comdat(&outline.name(self.items[0])).and_then(|item| self.resolver.id(item));
        if id.is_none() {
            self.complain(word, "needs a comdat of the symbol's own name, which is not defined");
        }
        self.push_attr(id.map_or(Attr::Word(List::EMPTY), Attr::Comdat));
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
        self.stacks.pieces.push(Piece { spaced, kind: PieceKind::Type(ty) });
    }
}
