//! Tokens. Opcodes, types and top-level words are a closed set; any other word is a [`Kind::Word`].

use std::borrow::Cow;
use std::ops::Range;

use logos::{FilterResult, Logos};

use super::skim;
use crate::ir::string;
use crate::llvm::{Opcode, Primitive, Property, Syntax, Tail};

/// What a token is. Words that the grammar treats alike share a variant, which keeps its table small.
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
// A whole word and no payload, for the reason that `Token` gives.
#[repr(u64)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n\x00]+")]
#[logos(subpattern name = r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
pub enum Kind {
    #[regex(r"@[-a-zA-Z$._]", rest_of_name)]
    #[regex(r"@[0-9]+")]
    #[token("@\"", quoted)]
    Global,
    #[regex(r"%((?&name)|[0-9]+)")]
    #[token("%\"", quoted)]
    Local,
    #[regex(r"\$(?&name)")]
    #[token("$\"", quoted)]
    ComdatName,
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    #[regex(r"![0-9]+")]
    NodeNumber,
    #[token("!\"", quoted)]
    MetadataString,
    #[token("!{")]
    #[token("!", spaced_bang)]
    OpenTuple,
    #[regex(r"#[0-9]+")]
    GroupNumber,
    #[regex(r"#dbg_[a-z_]+")]
    DebugRecord,
    #[regex(r"\^[0-9]+")]
    SummaryNumber,
    /// A block's label or a field's name, with its colon.
    #[regex(r"[-a-zA-Z$._0-9]+:")]
    Label,
    #[token("\"", string_or_label)]
    String,
    #[regex(r"-?[0-9]+")]
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    #[regex(r"(0x[HKLMR]?|[usf]0x)[0-9A-Fa-f]+", priority = 20)]
    #[regex(r"[-+]?0x[0-9A-Fa-f]+(\.[0-9A-Fa-f]*)?[pP][-+]?[0-9]+")]
    #[regex(r"[-+](inf|qnan|s?nan\(0x[0-9A-Fa-f]+\))")]
    Number,
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*", classify, priority = 1)]
    Word,

    #[token("true")]
    #[token("false")]
    #[token("null")]
    #[token("none")]
    #[token("undef")]
    #[token("poison")]
    #[token("zeroinitializer")]
    Keyword,

    /// `<4 x float>`, spelled as LLVM prints it. Device code is full of these, and one token is cheaper than five.
    #[regex(r"<[1-9][0-9]? x (i1|i8|i16|i32|i64|half|float|double)>")]
    CommonVector,
    /// `i32` or `b8`.
    #[regex(r"[ib][0-9]+")]
    SizedType,

    // These are words that `classify` finds in the tables.
    Primitive,
    /// An opcode that is followed by `type value, value`.
    Binary,
    /// An opcode that is followed by `type value to type`.
    Cast,
    /// An opcode that is followed by typed values.
    Plain,
    /// An opcode that is followed by a type, and then by typed values.
    Typed,
    Pad,
    ConstantOpcode,
    Tail,

    /// A word that is followed by a string.
    Titled,
    /// A word that is followed by a typed constant.
    Data,

    #[token("catch")]
    #[token("filter")]
    Clause,
    #[token("dso_local_equivalent")]
    #[token("no_cfi")]
    Marker,
    #[token("global")]
    #[token("constant")]
    Storage,
    #[token("alias")]
    #[token("ifunc")]
    Indirection,

    #[token("addrspace")]
    AddrSpace,
    #[token("align")]
    Align,
    #[token("asm")]
    Asm,
    #[token("attributes")]
    Attributes,
    #[token("blockaddress")]
    BlockAddress,
    #[token("c")]
    C,
    #[token("call")]
    Call,
    #[token("callbr")]
    CallBr,
    #[token("catchret")]
    CatchRet,
    #[token("catchswitch")]
    CatchSwitch,
    #[token("cc")]
    Cc,
    #[token("cleanup")]
    Cleanup,
    #[token("cleanupret")]
    CleanupRet,
    #[token("comdat")]
    Comdat,
    #[token("declare")]
    Declare,
    #[token("define")]
    Define,
    #[token("deplibs")]
    Deplibs,
    #[token("distinct")]
    Distinct,
    #[token("fence")]
    Fence,
    #[token("from")]
    From,
    #[token("indirectbr")]
    IndirectBr,
    #[token("inrange")]
    InRange,
    #[token("invoke")]
    Invoke,
    #[token("landingpad")]
    LandingPad,
    #[token("metadata")]
    Metadata,
    #[token("module")]
    Module,
    #[token("opaque")]
    Opaque,
    #[token("phi")]
    Phi,
    #[token("ptr")]
    Ptr,
    #[token("ret")]
    Ret,
    #[token("source_filename")]
    SourceFilename,
    #[token("switch")]
    Switch,
    #[token("target")]
    Target,
    #[token("to")]
    To,
    #[token("type")]
    Type,
    #[token("unreachable")]
    Unreachable,
    #[token("unwind")]
    Unwind,
    #[token("uselistorder")]
    UseListOrder,
    #[token("uselistorder_bb")]
    UseListOrderBb,
    #[token("va_arg")]
    VaArg,
    #[token("void")]
    Void,
    #[token("vscale")]
    Vscale,
    #[token("within")]
    Within,
    #[token("x")]
    X,

    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<", angle_or_packed)]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    /// `<{`
    OpenPacked,
    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token(":")]
    Colon,
    #[token("...")]
    Ellipsis,

    /// Bytes that are no token, or a string or comment that never ends.
    #[token(";", comments)]
    #[token("/*", comments)]
    Invalid,
    // The parser's feed makes the rest.
    /// Any token of a summary.
    Uninterpreted,
    /// A bracket past the limit on nesting, which no rule takes.
    TooDeep,
    /// Stands for a body that is not parsed.
    SkippedBody,
    EndOfItem,
}

type Logo<'a> = logos::Lexer<'a, Kind>;

/// The kind of a word that has no token of its own.
fn classify(lexer: &mut Logo) -> Kind {
    let word = lexer.slice();
    if let Some(opcode) = Opcode::from_word(word) {
        match opcode.row().syntax {
            Syntax::Binary => Kind::Binary,
            Syntax::Cast => Kind::Cast,
            Syntax::Plain => Kind::Plain,
            Syntax::Typed => Kind::Typed,
            Syntax::Pad => Kind::Pad,
            Syntax::Constant => Kind::ConstantOpcode,
            Syntax::Own => Kind::Word,
        }
    } else if Primitive::from_word(word).is_some() {
        Kind::Primitive
    } else if Tail::from_word(word).is_some() {
        Kind::Tail
    } else if let Some(property) = Property::from_word(word) {
        if property.row().takes_constant {
            Kind::Data
        } else {
            Kind::Titled
        }
    } else {
        Kind::Word
    }
}

fn rest_of_name(lexer: &mut Logo) {
    lexer.bump(skim::name_length(lexer.remainder()));
}

/// Takes the rest of a string whose opening quote is read. There is no `\"`.
fn quoted(lexer: &mut Logo) -> Result<(), ()> {
    let close = memchr::memchr(b'"', lexer.remainder());
    lexer.bump(close.map_or(lexer.remainder().len(), |close| close + 1));
    close.map(drop).ok_or(())
}

fn string_or_label(lexer: &mut Logo) -> Result<Kind, ()> {
    quoted(lexer)?;
    let is_label = lexer.remainder().first() == Some(&b':');
    lexer.bump(is_label.into());
    Ok(if is_label { Kind::Label } else { Kind::String })
}

/// Skips a whole run of comments. logos calls itself after each skip, so one skip for each would overflow the stack.
fn comments(lexer: &mut Logo) -> FilterResult<(), ()> {
    let (source, opening) = (lexer.source(), lexer.span());
    let end = skim::skip_trivia(source, opening.start);
    let never_ends = end == opening.start;
    lexer.bump(if never_ends { source.len() } else { end } - opening.end);
    if never_ends {
        FilterResult::Error(())
    } else {
        FilterResult::Skip
    }
}

/// `!` is a token of its own to LLVM, so space may follow it.
fn spaced_bang(lexer: &mut Logo) -> Result<Kind, ()> {
    let rest = lexer.remainder();
    let next = skim::skip_trivia(rest, 0);
    let digits = rest[next..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (kind, length) = match rest.get(next) {
        Some(b'{') => (Kind::OpenTuple, 1),
        Some(b'"') => (Kind::MetadataString, 1),
        _ if digits > 0 => (Kind::NodeNumber, digits),
        _ => return Err(()),
    };
    lexer.bump(next + length);
    if kind == Kind::MetadataString {
        quoted(lexer).map(|()| kind)
    } else {
        Ok(kind)
    }
}

/// `<` before `{` always opens a packed struct.
fn angle_or_packed(lexer: &mut Logo) -> Kind {
    let next = skim::skip_trivia(lexer.remainder(), 0);
    if lexer.remainder().get(next) != Some(&b'{') {
        return Kind::OpenAngle;
    }
    lexer.bump(next + 1);
    Kind::OpenPacked
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// Its start and, above that, its end. With only two fields a token is passed in registers, and the parser never stalls
    /// on reading as one word what it wrote as two.
    bounds: u64,
    pub kind: Kind,
}

/// A name as the text gives it.
#[derive(Debug, PartialEq)]
pub enum Spelling<'a> {
    /// Decoded. Empty for `@""`, which has no name.
    Named(Cow<'a, [u8]>),
    /// `None` if it is too large.
    Numbered(Option<u32>),
}

impl Token {
    pub fn new(kind: Kind, start: u32, end: u32) -> Self {
        Self {
            bounds: u64::from(end) << 32 | u64::from(start),
            kind,
        }
    }

    pub fn start(self) -> u32 {
        self.bounds as u32
    }

    pub fn end(self) -> u32 {
        (self.bounds >> 32) as u32
    }

    pub fn ending_at(self, end: u32) -> Self {
        Self::new(self.kind, self.start(), end)
    }

    pub fn span(self) -> Range<usize> {
        self.start() as usize..self.end() as usize
    }

    pub fn text(self, source: &[u8]) -> &[u8] {
        &source[self.span()]
    }

    /// What stands between the quotes of a string, as written.
    pub fn contents(self, source: &[u8]) -> &[u8] {
        let text = &source[self.start() as usize..self.end() as usize - 1];
        &text[memchr::memrchr(b'"', text).map_or(0, |quote| quote + 1)..]
    }

    /// The name in a label, or after a sigil.
    #[inline(always)]
    pub fn spelling(self, source: &[u8]) -> Spelling<'_> {
        // Most are short numbers after a sigil, whose digits the lexer has checked.
        match self.text(source) {
            [b'%' | b'!' | b'#', digits @ ..] if (1..10).contains(&digits.len()) && digits[0].is_ascii_digit() => {
                Spelling::Numbered(Some(
                    digits
                        .iter()
                        .fold(0, |number, digit| number * 10 + u32::from(digit - b'0')),
                ))
            }
            text => self.any_spelling(text),
        }
    }

    fn any_spelling(self, text: &[u8]) -> Spelling<'_> {
        let name = match self.kind {
            Kind::Label => &text[..text.len() - 1],
            Kind::NodeNumber if !text[1].is_ascii_digit() => &text[skim::skip_trivia(text, 1)..],
            _ => &text[1..],
        };
        match name {
            [b'"', inner @ .., _] => Spelling::Named(string::unescape(inner)),
            [b'0'..=b'9', ..] if name.iter().all(u8::is_ascii_digit) => {
                Spelling::Numbered(decimal(name).and_then(|number| number.try_into().ok()))
            }
            _ if self.kind == Kind::MetadataName => Spelling::Named(string::unescape(name)),
            _ => Spelling::Named(Cow::Borrowed(name)),
        }
    }
}

/// The value of a run of digits, if it is one and fits.
pub fn decimal(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0u64, |number, digit| {
        number
            .checked_mul(10)?
            .checked_add(digit.is_ascii_digit().then(|| u64::from(digit - b'0'))?)
    })
}

/// The tokens of one part of a source.
pub struct Lexer<'a>(Logo<'a>);

impl<'a> Lexer<'a> {
    pub fn new(source: &'a [u8], part: Range<usize>) -> Self {
        let mut lexer = Kind::lexer(&source[..part.end]);
        lexer.bump(part.start);
        Self(lexer)
    }

    /// The next token. If it opens a bracket, it is stretched to the matching one, and nothing between is lexed.
    pub fn next_outermost(&mut self) -> Option<Token> {
        let token = self.next()?;
        let (open, close) = match token.kind {
            Kind::OpenParen => (b'(', b')'),
            Kind::OpenBracket => (b'[', b']'),
            Kind::OpenBrace | Kind::OpenTuple | Kind::OpenPacked => (b'{', b'}'),
            _ => return Some(token),
        };
        let source = self.0.source();
        let end = skim::group_end(source, token.end() as usize, open, close).unwrap_or(source.len());
        self.0.bump(end - token.end() as usize);
        Some(token.ending_at(end as u32))
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        // Half of all tokens follow one space, and passing it here spares the automaton a jump that is hard to predict.
        let is_spaced = self.0.remainder().first() == Some(&b' ');
        self.0.bump(is_spaced.into());
        let kind = self.0.next()?.unwrap_or(Kind::Invalid);
        let span = self.0.span();
        Some(Token::new(kind, span.start as u32, span.end as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(text: &str) -> Vec<Kind> {
        Lexer::new(text.as_bytes(), 0..text.len())
            .map(|token| token.kind)
            .collect()
    }

    #[test]
    fn anything_that_touches_a_colon_is_a_label() {
        assert_eq!(kinds(r#"ret: i32: -1: 0x10: 1.5: .: $a: "a b":"#), [Kind::Label; 8]);
    }

    #[test]
    fn tokens_may_touch() {
        assert_eq!(
            kinds("i32-1 2x 0to"),
            [
                Kind::SizedType,
                Kind::Number,
                Kind::Number,
                Kind::X,
                Kind::Number,
                Kind::To
            ]
        );
    }

    #[test]
    fn later_float_literals_are_one_token_each() {
        assert_eq!(
            kinds("f0x3F800000 -0x1.8p-3 +inf +qnan +nan(0xdead) -snan(0x1) 1. 0xK4000"),
            [Kind::Number; 8]
        );
    }

    #[test]
    fn a_bang_may_stand_apart() {
        assert_eq!(
            kinds("! 0 ! ; no\n{ ! \"a\""),
            [Kind::NodeNumber, Kind::OpenTuple, Kind::MetadataString]
        );
    }
}
