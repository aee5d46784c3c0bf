//! Attributes, flags and calling conventions: an open set of words, kept in the order that they were read.

use super::{AddrSpace, ComdatId, FAST_MATH_FLAGS, LINKING_WORDS, List, Operand, Pools, Str, TypeId, Value};

pub type Attrs = List<Attr>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// `nounwind`
    Word(Str),
    /// `cc 10`, `section "a"`
    Spaced(Str, Value),
    /// `alignstack=4`, in an attribute group
    Assigned(Str, Value),
    /// `memory(argmem: read)`, `byval(%T)`
    Applied(Str, List<Piece>),
    /// `personality ptr @f`
    Data(Str, Operand),
    /// `"key"` or `"key"="value"`
    String(Str, Option<Str>),
    /// `#3`
    Group(u32),
    /// In bytes.
    Align(u64),
    AddrSpace(AddrSpace),
    Comdat(ComdatId),
}

/// One token between an attribute's parentheses. Types and integers are understood; any other token is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Whether white space came before it.
    pub spaced: bool,
    pub kind: PieceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PieceKind {
    Token(Str),
    Type(TypeId),
    Number(Value),
}

impl Attr {
    /// The word or the string key that the attribute starts with.
    pub fn key(self) -> Option<Str> {
        match self {
            Self::Word(key)
            | Self::Spaced(key, _)
            | Self::Assigned(key, _)
            | Self::Applied(key, _)
            | Self::Data(key, _)
            | Self::String(key, _) => Some(key),
            Self::Group(_) | Self::Align(_) | Self::AddrSpace(_) | Self::Comdat(_) => None,
        }
    }
}

/// Calling conventions that do not end in `cc`, by how they start.
const CONVENTION_PREFIXES: [&str; 8] = ["spir_", "ptx_", "amdgpu_", "aarch64_", "riscv_", "hhvm", "cheriot_", "intel_"];

impl Pools {
    pub fn word(&mut self, word: &str) -> Attr {
        Attr::Word(self.str(word))
    }

    /// Whether something that follows a function's parameters is an attribute, and no property such as its section.
    pub fn is_attribute(&self, attr: Attr) -> bool {
        matches!(attr, Attr::Word(_) | Attr::Applied(..) | Attr::Assigned(..) | Attr::String(..))
            && !self.attr_is(attr, &["unnamed_addr", "local_unnamed_addr", "prefalign"])
    }

    /// Whether `attr` starts with one of `words`. A string attribute never does.
    pub fn attr_is(&self, attr: Attr, words: &[&str]) -> bool {
        match attr {
            Attr::String(..) => false,
            Attr::Align(_) => words.contains(&"align"),
            _ => attr.key().is_some_and(|key| self.is_any(key, words)),
        }
    }

    pub fn find_attr(&self, attrs: Attrs, word: &str) -> Option<Attr> {
        self[attrs].iter().copied().find(|&attr| self.attr_is(attr, &[word]))
    }

    pub fn has_attr(&self, attrs: Attrs, words: &[&str]) -> bool {
        self[attrs].iter().any(|&attr| self.attr_is(attr, words))
    }

    pub fn without_attrs(&mut self, attrs: Attrs, words: &[&str]) -> Attrs {
        self.edited(attrs, |attrs, pools| attrs.retain(|&attr| !pools.attr_is(attr, words)))
    }

    /// The type in `word(type)`.
    pub fn attr_type(&self, attrs: Attrs, word: &str) -> Option<TypeId> {
        self.type_in(self.find_attr(attrs, word)?)
    }

    pub fn type_attr(&mut self, word: &str, ty: TypeId) -> Attr {
        Attr::Applied(self.str(word), self.list(&[Piece { spaced: false, kind: PieceKind::Type(ty) }]))
    }

    /// The number in `word 4`, `word=4` or `word(4)`.
    pub fn attr_number(&self, attrs: Attrs, word: &str) -> Option<u64> {
        self.number_in(self.find_attr(attrs, word)?)
    }

    pub fn number_in(&self, attr: Attr) -> Option<u64> {
        match attr {
            Attr::Align(bytes) => Some(bytes),
            Attr::Spaced(_, number) | Attr::Assigned(_, number) => self.as_u64(number),
            Attr::Applied(_, pieces) => match self[pieces] {
                [Piece { kind: PieceKind::Number(number), .. }] => self.as_u64(number),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn alignment(&self, attrs: Attrs) -> Option<u64> {
        self[attrs].iter().find_map(|attr| if let Attr::Align(bytes) = attr { Some(*bytes) } else { None })
    }

    /// The string in `section "a"` or the like.
    pub fn attr_text(&self, attrs: Attrs, word: &str) -> Option<Str> {
        if let Attr::Spaced(_, Value::Text(text)) = self.find_attr(attrs, word)? { Some(text) } else { None }
    }

    pub fn addr_space(&self, attrs: Attrs) -> Option<AddrSpace> {
        self[attrs].iter().find_map(|attr| if let Attr::AddrSpace(space) = attr { Some(*space) } else { None })
    }

    pub fn is_calling_convention(&self, attr: Attr) -> bool {
        let (Attr::Word(word) | Attr::Spaced(word, _) | Attr::Applied(word, _)) = attr else { return false };
        let word = &self[word];
        word.ends_with(b"cc")
            || self.convention_number(attr).is_some()
            || CONVENTION_PREFIXES.iter().any(|prefix| word.starts_with(prefix.as_bytes()))
    }

    pub fn calling_convention(&self, attrs: Attrs) -> Option<Attr> {
        self[attrs].iter().copied().find(|&attr| self.is_calling_convention(attr))
    }

    /// An attribute with arguments that hold no type, such as `memory` with `read, argmem: none`.
    pub fn applied(&mut self, word: &str, arguments: &str) -> Attr {
        let pieces = self.pieces(None, arguments);
        Attr::Applied(self.str(word), pieces)
    }

    /// The pieces of a type, if there is one, and of a text, cut as a reader would cut them.
    pub fn pieces(&mut self, ty: Option<TypeId>, mut text: &str) -> List<Piece> {
        let mut pieces = Vec::from_iter(ty.map(|ty| Piece { spaced: false, kind: PieceKind::Type(ty) }));
        while let Some(first) = text.trim_start().chars().next() {
            let (spaced, rest) = (text.starts_with(' '), text.trim_start());
            let length = match first {
                '"' => rest[1..].find('"').map_or(rest.len(), |inner| inner + 2),
                '(' | ')' | ',' => 1,
                _ => rest.find([' ', '(', ')', ',']).unwrap_or(rest.len()),
            };
            let kind = match rest[..length].parse() {
                Ok(number) => PieceKind::Number(self.int(number)),
                Err(_) => PieceKind::Token(self.str(&rest[..length])),
            };
            pieces.push(Piece { spaced, kind });
            text = &rest[length..];
        }
        self.list(&pieces)
    }

    /// The integers between an attribute's parentheses.
    pub fn attr_numbers(&self, attr: Attr) -> Vec<Value> {
        let pieces = if let Attr::Applied(_, pieces) = attr { &self[pieces] } else { &[] };
        pieces
            .iter()
            .filter_map(|piece| if let PieceKind::Number(number) = piece.kind { Some(number) } else { None })
            .collect()
    }

    /// The type between an attribute's parentheses.
    pub fn type_in(&self, attr: Attr) -> Option<TypeId> {
        let Attr::Applied(_, pieces) = attr else { return None };
        self[pieces].iter().find_map(|piece| if let PieceKind::Type(ty) = piece.kind { Some(ty) } else { None })
    }

    /// The bytes of the string between an attribute's parentheses, as in `syncscope("agent")`.
    pub fn string_in(&self, attr: Attr) -> Option<Vec<u8>> {
        let quoted = self.attr_words(attr).next()?;
        Some(super::string::unescape(quoted.strip_prefix(b"\"")?.strip_suffix(b"\"")?).into())
    }

    /// `word("text")`
    pub fn applied_to_string(&mut self, word: &str, text: &[u8]) -> Attr {
        let mut quoted = vec![b'"'];
        super::string::escape(text, false, &mut quoted);
        quoted.push(b'"');
        let piece = Piece { spaced: false, kind: PieceKind::Token(self.str(quoted)) };
        Attr::Applied(self.str(word), self.list(&[piece]))
    }

    /// A call's or a function's leading words with another calling convention, or with the default one.
    pub fn with_calling_convention(&mut self, attrs: Attrs, convention: Option<Attr>) -> Attrs {
        self.edited(attrs, |attrs, pools| {
            attrs.retain(|&attr| !pools.is_calling_convention(attr));
            let comes_earlier =
                |attr: &&Attr| pools.attr_is(**attr, &LINKING_WORDS) || pools.attr_is(**attr, &FAST_MATH_FLAGS);
            let place = attrs.iter().take_while(comes_earlier).count();
            attrs.splice(place..place, convention);
        })
    }
}
