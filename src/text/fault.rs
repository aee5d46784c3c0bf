//! Faults in a text, before they are given a file, a line and a column.

use std::ops::Range;

use lalrpop_util::ParseError;

use super::lexer::{Kind, Lexer, Token};
use crate::error::{Error, ErrorKind, Location, MOST_FAULTS};
use crate::ir::string::lossy;

/// The order in which faults are reported. Broken syntax comes first, since it makes names look undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Syntax,
    Name,
}

#[derive(Clone, Debug)]
pub struct Fault {
    rank: Rank,
    kind: ErrorKind,
    span: Range<usize>,
    message: String,
    /// Where a name that is defined twice was defined first.
    first: Option<Range<usize>>,
    /// Whether the text seems cut off here.
    is_cut: bool,
}

/// The faults to report, in order.
#[derive(Clone, Default)]
pub struct Faults(Vec<Fault>);

impl Faults {
    pub fn add(&mut self, fault: Fault) {
        let place = self
            .0
            .partition_point(|kept| (kept.rank, kept.span.start) <= (fault.rank, fault.span.start));
        self.0.insert(place, fault);
        self.0.truncate(MOST_FAULTS);
    }

    pub fn append(&mut self, others: Self) {
        others.0.into_iter().for_each(|fault| self.add(fault));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether no fault from `offset` on would be reported any more.
    pub fn is_full_before(&self, offset: u32) -> bool {
        self.0
            .get(MOST_FAULTS - 1)
            .is_some_and(|last| last.rank == Rank::Syntax && last.span.start < offset as usize)
    }

    pub fn has_syntax(&self) -> bool {
        self.0.iter().any(|fault| fault.rank == Rank::Syntax)
    }

    pub fn has_cut(&self) -> bool {
        self.0.iter().any(|fault| fault.is_cut)
    }

    pub fn only_syntax(mut self) -> Self {
        self.0.retain(|fault| fault.rank == Rank::Syntax);
        self
    }

    /// Where each fault starts.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|fault| fault.span.start)
    }

    pub fn into_result(self) -> Result<(), Self> {
        if self.is_empty() { Ok(()) } else { Err(self) }
    }

    pub fn into_errors(self, file: &str, source: &[u8]) -> Vec<Error> {
        let locate = |span: Range<usize>| Location::of_span(file, source, span);
        let mut errors = Vec::new();
        for Fault {
            kind,
            span,
            message,
            first,
            ..
        } in self.0
        {
            let error = Error::new(kind, message).at(locate(span));
            errors.push(match first {
                Some(first) => error.related_to("it is first defined here", locate(first)),
                None => error,
            });
        }
        errors
    }
}

impl From<Box<Fault>> for Faults {
    fn from(fault: Box<Fault>) -> Self {
        Self(vec![*fault])
    }
}

/// Faults are boxed, so that the parser's results stay small.
pub type Fallible<T> = Result<T, Box<Fault>>;

impl Fault {
    #[cold]
    pub fn syntax(token: Token, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            rank: Rank::Syntax,
            kind: ErrorKind::Syntax,
            span: token.span(),
            message: message.into(),
            first: None,
            is_cut: false,
        })
    }

    #[cold]
    fn cut_off(token: Token, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            is_cut: true,
            ..*Self::syntax(token, message)
        })
    }

    /// A name that is undefined or defined twice.
    #[cold]
    pub fn name(token: Token, source: &[u8], complaint: &str) -> Box<Self> {
        let message = format!("{} {complaint}", quote(token, source));
        Box::new(Self {
            rank: Rank::Name,
            ..*Self::syntax(token, message)
        })
    }

    #[cold]
    pub fn too_deep(token: Token) -> Box<Self> {
        Self::past_limit(
            token,
            format!("nesting is deeper than the limit of {}", crate::ir::MAX_NESTING),
        )
    }

    #[cold]
    pub fn past_limit(token: Token, message: String) -> Box<Self> {
        Box::new(Self {
            kind: ErrorKind::Limit,
            ..*Self::syntax(token, message)
        })
    }

    pub fn offset(&self) -> usize {
        self.span.start
    }

    #[cold]
    pub fn defined_twice(token: Token, first: Option<Token>, source: &[u8]) -> Self {
        Self {
            first: first.map(Token::span),
            ..*Self::name(token, source, "is defined twice")
        }
    }

    /// Explains what the parser refused, in the item that starts at `item_start`.
    pub fn from_parser(error: ParseError<(), Token, Box<Self>>, source: &[u8], item_start: usize) -> Box<Self> {
        let (token, expected) = match error {
            ParseError::User { error } => return error,
            ParseError::UnrecognizedToken {
                token: (_, token, _), ..
            } if token.kind == Kind::TooDeep => {
                return Self::too_deep(token);
            }
            ParseError::UnrecognizedToken { token, expected } => (token.1, expected),
            ParseError::ExtraToken { token } => (token.1, Vec::new()),
            // The feed ends every item with a token of its own, and makes a token of any bytes.
            ParseError::InvalidToken { .. } | ParseError::UnrecognizedEof { .. } => (
                Token::new(Kind::EndOfItem, item_start as u32, item_start as u32),
                Vec::new(),
            ),
        };
        let expected = describe(&expected);
        let text = token.text(source);
        let is_last = Lexer::new(source, token.end() as usize..source.len()).next().is_none();
        if let Some(word) = unknown_first_word(source, item_start, token) {
            return Self::syntax(
                word,
                format!(
                    "expected an instruction or a top-level item, found {}",
                    quote(word, source)
                ),
            );
        }
        let found = || format!("expected {expected}, found {}", quote(token, source));
        match token.kind {
            Kind::Invalid if text.starts_with(b"/*") => {
                Self::cut_off(token, "this comment never ends; is the input cut off?")
            }
            Kind::Invalid if text.contains(&b'"') => {
                Self::cut_off(token, "this string never ends; is the input cut off?")
            }
            Kind::EndOfItem if is_last => Self::cut_off(
                token,
                format!("unexpected end of input, which seems cut off: expected {expected}"),
            ),
            Kind::EndOfItem => Self::syntax(token, format!("expected {expected} before the next top-level item")),
            _ if is_last && !source[token.end() as usize..].contains(&b'\n') => {
                Self::cut_off(token, format!("{} at the end of input, which seems cut off", found()))
            }
            _ => Self::syntax(token, found()),
        }
    }
}

/// A mistyped opcode after a call reads as one more attribute, and only what follows it is refused.
fn unknown_first_word(source: &[u8], item_start: usize, refused: Token) -> Option<Token> {
    let line_start = memchr::memrchr(b'\n', &source[item_start..refused.start() as usize])? + item_start;
    let mut on_line =
        Lexer::new(source, item_start..refused.start() as usize).skip_while(|t| t.start() as usize <= line_start);
    let first = on_line
        .next()
        .filter(|first| first.kind == Kind::Word && refused.kind != Kind::EndOfItem)?;
    on_line.all(|token| token.kind == Kind::Word).then_some(first)
}

fn quote(token: Token, source: &[u8]) -> String {
    const LONGEST: usize = 80;
    let text = token.text(source);
    // Such a token is one byte of a character that may be invisible, like a no-break space pasted from a web page.
    if token.kind == Kind::Invalid && !text.first().is_some_and(u8::is_ascii_graphic) {
        let rest = &source[token.start() as usize..source.len().min(token.start() as usize + 4)];
        if let Some(character) = rest.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
            return format!("the character U+{:04X}", u32::from(character));
        }
    }
    let shown = lossy(&text[..text.len().min(LONGEST)]).replace(|c: char| c.is_control(), "?");
    format!("`{shown}{}`", if text.len() > LONGEST { "..." } else { "" })
}

/// The parser's list of expected terminals, in a person's words.
fn describe(terminals: &[String]) -> String {
    /// A terminal that shows that a whole class is expected, the class's name, and its other terminals.
    const CLASSES: [(&str, &str, &str); 8] = [
        ("define", "a top-level item", ""),
        (
            "module",
            "an attribute's argument",
            "Word Label Number String Keyword Binary Cast Plain Typed Tail Titled Data Clause Storage Indirection \
            | : = ( align c call cc cleanup from opaque ret to type unwind x",
        ),
        (
            "ret",
            "an instruction",
            "Binary Cast Plain Typed Pad Tail Label Local DebugRecord call callbr catchret \
            catchswitch cleanupret fence indirectbr invoke landingpad phi switch unreachable uselistorder va_arg",
        ),
        (
            "blockaddress",
            "a value",
            "Binary Cast Plain Typed ConstantOpcode Marker Keyword Number Global Local asm c \
            [ { < <{ ( * addrspace",
        ),
        (
            "SizedType",
            "a type",
            "CommonVector Primitive Local ptr void target metadata [ { < <{",
        ),
        ("NodeNumber", "metadata", "MetadataString MetadataName !{"),
        (
            "GroupNumber",
            "an attribute",
            "Word String Titled Data align cc comdat addrspace",
        ),
        ("*", "", "( addrspace"),
    ];
    let mut rest: Vec<&str> = terminals.iter().map(|terminal| terminal.trim_matches('"')).collect();
    let mut phrases = Vec::new();
    for (sign, name, members) in CLASSES {
        if rest.contains(&sign) {
            rest.retain(|terminal| {
                sign != "define" && *terminal != sign && !members.split(' ').any(|m| m == *terminal)
            });
            phrases.extend((!name.is_empty()).then(|| name.to_owned()));
        }
    }
    phrases.extend(
        rest.iter()
            .filter(|terminal| **terminal != "SkippedBody")
            .map(|terminal| match *terminal {
                "EndOfItem" => "the next top-level item".to_owned(),
                "Global" => "an `@name`".to_owned(),
                "Local" => "a `%name`".to_owned(),
                "ComdatName" => "a `$name`".to_owned(),
                "MetadataName" => "a `!name`".to_owned(),
                "Label" => "a `name:`".to_owned(),
                "Storage" => "`global`, `constant`".to_owned(),
                "Indirection" => "`alias`, `ifunc`".to_owned(),
                "Clause" => "`catch`, `filter`".to_owned(),
                "Binary" | "Keyword" | "Word" => "a word".to_owned(),
                class if class.starts_with(char::is_uppercase) => format!("a {}", class.to_lowercase()),
                literal => format!("`{literal}`"),
            }),
    );
    phrases.dedup();
    match phrases.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => phrases.pop().unwrap_or_else(|| "something else".to_owned()),
    }
}
