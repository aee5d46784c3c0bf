//! Finds where each top-level item begins and ends. Only what stands outside all brackets is lexed.

use std::ops::Range;

use super::lexer::{Kind, Lexer, Token};
use super::skim;

/// A position in an outline's list of items.
pub type ItemId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// The triple, the data layout or the source's name; also whatever precedes the first real item.
    Header,
    ModuleAsm,
    Type,
    Comdat,
    Variable,
    /// An alias or an ifunc.
    Alias,
    Declaration,
    Definition,
    Group,
    NamedMetadata,
    Node,
    UseListOrder,
    Summary,
}

impl ItemKind {
    pub fn is_symbol(self) -> bool {
        matches!(self, Self::Variable | Self::Alias | Self::Declaration | Self::Definition)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// Whether it holds something odd, such as a mistyped `define`. Such an item is checked even if it is dead.
    pub irregular: bool,
    pub line: u32,
    pub start: u32,
    pub end: u32,
    /// The name that it defines.
    pub name: Option<Token>,
    /// Where a definition's body starts; `end` in any other item.
    pub body: u32,
}

impl Item {
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn header_span(&self) -> Range<usize> {
        self.start as usize..self.body as usize
    }
}

/// The items of a text that may still be arriving.
#[derive(Default)]
pub struct Scanner {
    pub items: Vec<Item>,
}

impl Scanner {
    /// The offset from which [`Self::scan`] reads again. A cut-off word may have looked like the start of an item,
    /// so the last two items are provisional.
    pub fn settled(&self) -> usize {
        self.items.len().checked_sub(2).map_or(0, |index| self.items[index].start as usize)
    }

    /// Scans `text`, which extends whatever was scanned before.
    pub fn scan(&mut self, text: &[u8]) {
        let from = self.settled();
        let line = self.items.len().checked_sub(2).map_or(1, |index| self.items[index].line);
        self.items.truncate(self.items.len().saturating_sub(2));
        let (mut counted, mut line) = (from, line);

        let mut lexer = Lexer::new(text, from..text.len());
        let mut current: Option<Draft> = None;
        let mut previous = Token { kind: Kind::EndOfItem, start: from as u32, end: from as u32 };
        let mut end_before_previous = previous.end;
        while let Some(token) = lexer.next_outermost() {
            let opening = match (item_after(previous.kind, token.kind), item_at(token.kind)) {
                (Some(kind), _) => Some((kind, previous, end_before_previous)),
                (None, Some(kind)) => Some((kind, token, previous.end)),
                (None, None) => current.is_none().then_some((ItemKind::Header, token, token.start)),
            };
            if let Some((kind, first, end)) = opening {
                // A draft that holds only this item's first token was no item.
                self.items
                    .extend(current.filter(|draft| draft.item.start < first.start).map(|draft| draft.finish(end)));
                line += skim::count_lines(&text[counted..first.start as usize]);
                counted = first.start as usize;
                current = Some(Draft::new(kind, first, line));
            } else if let Some(draft) = &mut current {
                draft.note(token, text[token.start as usize - 1] == b'\n');
            }
            (end_before_previous, previous) = (previous.end, token);
        }
        self.items.extend(current.map(|draft| draft.finish(previous.end)));
    }
}

/// The item that a token starts by itself.
fn item_at(kind: Kind) -> Option<ItemKind> {
    Some(match kind {
        Kind::Define => ItemKind::Definition,
        Kind::Declare => ItemKind::Declaration,
        Kind::Attributes => ItemKind::Group,
        Kind::SourceFilename | Kind::Deplibs => ItemKind::Header,
        Kind::UseListOrder | Kind::UseListOrderBb => ItemKind::UseListOrder,
        _ => return None,
    })
}

/// The item that `first` starts when `second` follows it.
fn item_after(first: Kind, second: Kind) -> Option<ItemKind> {
    Some(match (first, second) {
        (Kind::Global, Kind::Equals) => ItemKind::Variable,
        (Kind::Local, Kind::Equals) => ItemKind::Type,
        (Kind::ComdatName, Kind::Equals) => ItemKind::Comdat,
        (Kind::MetadataName, Kind::Equals) => ItemKind::NamedMetadata,
        (Kind::NodeNumber, Kind::Equals) => ItemKind::Node,
        (Kind::SummaryNumber, Kind::Equals) => ItemKind::Summary,
        (Kind::Module, Kind::Asm) => ItemKind::ModuleAsm,
        (Kind::Target, Kind::Word) => ItemKind::Header,
        _ => return None,
    })
}

/// An item whose end is not yet known.
struct Draft {
    item: Item,
    /// The first token that has no business here, unless it turns out to start the next item.
    stray: u32,
    last_brace: Option<Token>,
}

impl Draft {
    fn new(kind: ItemKind, first: Token, line: u32) -> Self {
        let names =
            matches!(first.kind, Kind::Global | Kind::Local | Kind::ComdatName | Kind::MetadataName | Kind::NodeNumber);
        let name = (names && kind != ItemKind::Header).then_some(first);
        let item = Item { kind, irregular: false, line, start: first.start, end: 0, name, body: 0 };
        Self { item, stray: u32::MAX, last_brace: None }
    }

    fn note(&mut self, token: Token, starts_line: bool) {
        let item = &mut self.item;
        match (token.kind, item.kind) {
            (Kind::Global, ItemKind::Definition | ItemKind::Declaration) | (Kind::GroupNumber, ItemKind::Group) => {
                item.name.get_or_insert(token);
            }
            (Kind::Indirection, ItemKind::Variable) => item.kind = ItemKind::Alias,
            (Kind::OpenBrace, ItemKind::Definition) => {
                // Two groups of braces after the name are rare, unless a second function has run into this one.
                item.irregular |= self.last_brace.is_some();
                self.last_brace = item.name.map(|_| token);
                return;
            }
            (Kind::OpenBrace, ItemKind::Declaration) => item.irregular |= item.name.is_some(),
            _ => {}
        }
        if starts_line || token.kind == Kind::Invalid {
            self.stray = self.stray.min(token.start);
        }
    }

    fn finish(self, end: u32) -> Item {
        let body = self.last_brace.filter(|brace| brace.end == end);
        let lacks_body = self.item.kind == ItemKind::Definition && body.is_none();
        let irregular = self.item.irregular || self.stray < end || lacks_body;
        // The name may have been the next item's.
        let name = self.item.name.filter(|name| name.end <= end);
        Item { end, body: body.map_or(end, |brace| brace.start), irregular, name, ..self.item }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "@a = external global i8 @b = alias i8, ptr @a ; }\n\
        define {i8} @f() defined { \"}\" }\nmodule asm \"x\" !0 = !{}\n!n = !{!0}";

    fn outline(scanner: &Scanner) -> Vec<(ItemKind, u32, &'static str)> {
        scanner.items.iter().map(|item| (item.kind, item.line, &TEXT[item.span()])).collect()
    }

    #[test]
    fn items_do_not_depend_on_lines() {
        let mut scanner = Scanner::default();
        scanner.scan(TEXT.as_bytes());
        let expected = [
            (ItemKind::Variable, 1, "@a = external global i8"),
            (ItemKind::Alias, 1, "@b = alias i8, ptr @a"),
            (ItemKind::Definition, 2, "define {i8} @f() defined { \"}\" }"),
            (ItemKind::ModuleAsm, 3, "module asm \"x\""),
            (ItemKind::Node, 3, "!0 = !{}"),
            (ItemKind::NamedMetadata, 4, "!n = !{!0}"),
        ];
        assert_eq!(outline(&scanner), expected);
    }

    #[test]
    fn text_may_arrive_a_byte_at_a_time() {
        let (mut whole, mut piecemeal) = (Scanner::default(), Scanner::default());
        whole.scan(TEXT.as_bytes());
        (0..=TEXT.len()).for_each(|length| piecemeal.scan(&TEXT.as_bytes()[..length]));
        assert_eq!(outline(&piecemeal), outline(&whole));
    }
}
