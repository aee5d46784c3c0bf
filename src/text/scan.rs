//! Finds where each top-level item begins and ends. Only what stands outside all brackets is lexed.

use std::convert::Infallible;
use std::num::NonZeroU32;
use std::ops::Range;

use super::lexer::{Kind, Lexer, Spelling, Token};
use super::skim;
use crate::collections::hash_of;
use crate::llvm::MetadataKind;
use crate::parallel;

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
        matches!(
            self,
            Self::Variable | Self::Alias | Self::Declaration | Self::Definition
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// Whether it holds something odd, such as a mistyped `define`. Such an item is checked even if it is dead.
    pub irregular: bool,
    /// Whether `!associated` stands in it, outside all brackets.
    pub has_associated: bool,
    pub line: u32,
    pub start: u32,
    pub end: u32,
    name: Option<DefinedName>,
    /// Where a definition's body starts; `end` in any other item.
    pub body: u32,
    /// Where a symbol's `comdat` stands.
    pub comdat: Option<NonZeroU32>,
}

/// The name that an item defines.
#[derive(Clone, Copy, Debug)]
struct DefinedName {
    start: u32,
    end: u32,
    key: NameKey,
}

/// What a name is looked up by. It is worked out during the scan, while the text is in the processor's cache.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NameKey {
    Hash(u32),
    Number(u32),
    /// As in `@""`.
    Empty,
    TooLarge,
}

impl NameKey {
    pub fn hash(name: &[u8]) -> u32 {
        hash_of(name) as u32
    }

    pub fn of(spelling: &Spelling) -> Self {
        match spelling {
            Spelling::Named(name) if name.is_empty() => Self::Empty,
            Spelling::Named(name) => Self::Hash(Self::hash(name)),
            Spelling::Numbered(number) => number.map_or(Self::TooLarge, Self::Number),
        }
    }
}

impl Item {
    /// The name that it defines.
    pub fn name(&self) -> Option<Token> {
        let kind = match self.kind {
            ItemKind::Type => Kind::Local,
            ItemKind::Comdat => Kind::ComdatName,
            ItemKind::Group => Kind::GroupNumber,
            ItemKind::NamedMetadata => Kind::MetadataName,
            ItemKind::Node => Kind::NodeNumber,
            _ => Kind::Global,
        };
        self.name.map(|name| Token::new(kind, name.start, name.end))
    }

    pub fn name_key(&self) -> Option<NameKey> {
        self.name.map(|name| name.key)
    }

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
        self.items
            .len()
            .checked_sub(2)
            .map_or(0, |index| self.items[index].start as usize)
    }

    /// Scans `text`, which extends whatever was scanned before.
    ///
    /// Each thread starts at a line that looks like the start of an item. That is only a guess, since the line may
    /// be inside a string, and it counts only if the scan of the text before arrives at the same place.
    pub fn scan(&mut self, text: &[u8], threads: usize) {
        let (mut at, mut line) = (
            self.settled(),
            self.items
                .len()
                .checked_sub(2)
                .map_or(1, |index| self.items[index].line),
        );
        self.items.truncate(self.items.len().saturating_sub(2));
        let parts = cut_into_parts(at..text.len(), threads);
        let scan_part = |part: usize| match part {
            0 => Some(ScannedRun::scan(text, parts[0].clone())),
            _ => ScannedRun::guess(text, parts[part].clone()),
        };
        let mut ends = parts.iter().map(|part| part.end);
        let add_part = |mut guessed: Option<ScannedRun>| {
            let end = ends.next().expect("each part comes once");
            // The guess may have passed over items, or have been wrong.
            for stop in [guessed.as_ref().map_or(end, |run| run.start), end] {
                let mut run = match guessed.take_if(|run| run.start == at) {
                    Some(run) => run,
                    None if at < stop => ScannedRun::scan(text, at..stop),
                    None => continue,
                };
                run.items.iter_mut().for_each(|item| item.line += line);
                (at, line) = (run.end, line + run.lines);
                if self.items.is_empty() {
                    self.items = run.items
                } else {
                    self.items.append(&mut run.items)
                }
            }
            Ok::<(), Infallible>(())
        };
        let Ok(()) = parallel::stream(threads, parts.len(), scan_part, add_part);
    }
}

/// Metadata takes far longer than bodies do, so only small parts keep all threads busy.
const PART_BYTES: usize = 512 << 10;

/// At least one part.
fn cut_into_parts(whole: Range<usize>, threads: usize) -> Vec<Range<usize>> {
    let mut count = whole.len() / PART_BYTES;
    if parallel::thread_count(threads, count) == 1 {
        count = 1;
    }
    let start_of = |part: usize| whole.start + part * PART_BYTES;
    let mut parts: Vec<_> = (1..count).map(|next| start_of(next - 1)..start_of(next)).collect();
    parts.push(start_of(count - 1)..whole.end);
    parts
}

/// The first line that starts in `part` and looks like an item.
fn likely_start(text: &[u8], part: Range<usize>) -> Option<usize> {
    let mut lines = memchr::memchr_iter(b'\n', &text[part.start - 1..part.end - 1]).map(|newline| part.start + newline);
    lines.find(|&start| {
        text[start..].starts_with(b"define ") || matches!(text.get(start), Some(b'!' | b'@' | b'%' | b'$'))
    })
}

/// Some consecutive items, with their lines counted from the start of the part.
struct ScannedRun {
    items: Vec<Item>,
    start: usize,
    /// Where the next item starts, and after how many line breaks.
    end: usize,
    lines: u32,
}

impl ScannedRun {
    /// Like [`Self::scan`], from the first line in `range` that looks like an item.
    fn guess(text: &[u8], range: Range<usize>) -> Option<Self> {
        let start = likely_start(text, range.clone())?;
        // After a wrong guess the rest of the text may look like one item, which not every part must scan. The limit is the
        // end of a line, so that it cuts no word.
        let far = text.len().min(range.end + PART_BYTES);
        let limit = memchr::memchr(b'\n', &text[far..]).map_or(text.len(), |length| far + length + 1);
        let run = Self::scan(&text[..limit], start..range.end);
        (run.end < limit || limit == text.len()).then_some(run)
    }

    /// Scans the items that start in `range`.
    fn scan(text: &[u8], range: Range<usize>) -> Self {
        let mut part = Self {
            items: Vec::new(),
            start: range.start,
            end: range.start,
            lines: 0,
        };
        let mut lexer = Lexer::new(text, range.start..text.len());
        let mut current: Option<Draft> = None;
        let mut previous = Token::new(Kind::EndOfItem, range.start as u32, range.start as u32);
        let mut end_before_previous = previous.end();
        while let Some(token) = lexer.next_outermost() {
            let opening = match (item_after(previous.kind, token.kind), item_at(token.kind)) {
                (Some(kind), _) => Some((kind, previous, end_before_previous)),
                (None, Some(kind)) => Some((kind, token, previous.end())),
                (None, None) => current.is_none().then_some((ItemKind::Header, token, token.start())),
            };
            if let Some((kind, first, end)) = opening {
                // A draft that holds only this item's first token was no item.
                part.items.extend(
                    current
                        .filter(|draft| draft.item.start < first.start())
                        .map(|draft| draft.finish(text, end)),
                );
                part.lines += skim::count_lines(text, part.end..first.start() as usize);
                part.end = first.start() as usize;
                if part.end >= range.end {
                    return part;
                }
                current = Some(Draft::new(kind, first, part.lines));
            } else if let Some(draft) = &mut current {
                draft.note(text, token);
            }
            (end_before_previous, previous) = (previous.end(), token);
        }
        part.items
            .extend(current.map(|draft| draft.finish(text, previous.end())));
        Self {
            end: text.len(),
            ..part
        }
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
    name: Option<Token>,
    /// The first token that has no business here, unless it turns out to start the next item.
    stray: u32,
    last_brace: Option<Token>,
}

impl Draft {
    fn new(kind: ItemKind, first: Token, line: u32) -> Self {
        let names = matches!(
            first.kind,
            Kind::Global | Kind::Local | Kind::ComdatName | Kind::MetadataName | Kind::NodeNumber
        );
        let name = (names && kind != ItemKind::Header).then_some(first);
        let item = Item {
            kind,
            irregular: false,
            has_associated: false,
            line,
            start: first.start(),
            end: 0,
            name: None,
            body: 0,
            comdat: None,
        };
        Self {
            item,
            name,
            stray: u32::MAX,
            last_brace: None,
        }
    }

    fn note(&mut self, text: &[u8], token: Token) {
        let item = &mut self.item;
        match (token.kind, item.kind) {
            (Kind::Global, ItemKind::Definition | ItemKind::Declaration) | (Kind::GroupNumber, ItemKind::Group) => {
                self.name.get_or_insert(token);
            }
            (Kind::MetadataName, ItemKind::Definition | ItemKind::Variable) => {
                item.has_associated |=
                    token.spelling(text) == Spelling::Named(MetadataKind::Associated.word().as_bytes().into());
            }
            (Kind::Comdat, ItemKind::Definition | ItemKind::Declaration | ItemKind::Variable | ItemKind::Alias) => {
                item.comdat = NonZeroU32::new(token.start())
            }
            (Kind::Indirection, ItemKind::Variable) => item.kind = ItemKind::Alias,
            (Kind::OpenBrace, ItemKind::Definition) => {
                // Two groups of braces after the name are rare, unless a second function has run into this one.
                item.irregular |= self.last_brace.is_some();
                self.last_brace = self.name.map(|_| token);
                return;
            }
            (Kind::OpenBrace, ItemKind::Declaration) => item.irregular |= self.name.is_some(),
            _ => {}
        }
        let starts_line = text[token.start() as usize - 1] == b'\n';
        if starts_line || token.kind == Kind::Invalid {
            self.stray = self.stray.min(token.start());
        }
    }

    fn finish(self, text: &[u8], end: u32) -> Item {
        let body = self.last_brace.filter(|brace| brace.end() == end);
        let lacks_body = self.item.kind == ItemKind::Definition && body.is_none();
        let irregular = self.item.irregular || self.stray < end || lacks_body;
        // The name may have been the next item's.
        let name = self.name.filter(|name| name.end() <= end).map(|name| DefinedName {
            start: name.start(),
            end: name.end(),
            key: NameKey::of(&name.spelling(text)),
        });
        Item {
            end,
            body: body.map_or(end, |brace| brace.start()),
            irregular,
            name,
            ..self.item
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "@a = external global i8 @b = alias i8, ptr @a ; }\n\
        define {i8} @f() defined { \"}\" }\nmodule asm \"x\" !0 = !{}\n!n = !{!0}";

    fn outline(scanner: &Scanner) -> Vec<(ItemKind, u32, &'static str)> {
        scanner
            .items
            .iter()
            .map(|item| (item.kind, item.line, &TEXT[item.span()]))
            .collect()
    }

    #[test]
    fn items_do_not_depend_on_lines() {
        let mut scanner = Scanner::default();
        scanner.scan(TEXT.as_bytes(), 1);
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
    fn a_wrong_guess_of_a_start_changes_nothing() {
        // Some threads start inside the string, among lines that look like items.
        let real = "!0 = !{}\n".repeat(200_000);
        // Others start in a list that is longer than any of them may scan.
        let list = "@s,\n".repeat(500_000);
        let text = format!("{real}@s = constant [1 x i8] c\"\n{real}\"\n@t = [\n{list}]\n{real}");
        let scanned = |threads| {
            let mut scanner = Scanner::default();
            scanner.scan(text.as_bytes(), threads);
            scanner
                .items
                .iter()
                .map(|item| (item.line, item.span()))
                .collect::<Vec<_>>()
        };
        let alone = scanned(1);
        assert_eq!(alone.len(), 400_002);
        assert!(scanned(2) == alone && scanned(5) == alone);
    }

    #[test]
    fn text_may_arrive_a_byte_at_a_time() {
        let (mut whole, mut piecemeal) = (Scanner::default(), Scanner::default());
        whole.scan(TEXT.as_bytes(), 1);
        (0..=TEXT.len()).for_each(|length| piecemeal.scan(&TEXT.as_bytes()[..length], 1));
        assert_eq!(outline(&piecemeal), outline(&whole));
    }
}
