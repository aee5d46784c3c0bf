//! Attributes, flags and calling conventions.

use super::Writer;
use super::recent::Phrase;
use crate::ir::{
    Attr, AttrKind, Attrs, CallingConv, Convention, Flag, Flags, List, Name, Operand, Piece, PieceKind,
    UnknownArguments,
};
use crate::llvm::Argument;
use crate::text::arguments;

impl Writer<'_> {
    /// A word, with a space before it.
    #[inline]
    pub(super) fn word(&mut self, word: &str) {
        self.put(" ");
        self.put(word);
    }

    #[inline]
    pub(super) fn flags(&mut self, mut flags: Flags) {
        if flags.has_all(Flags::FAST_MATH) {
            self.word(Flag::FAST);
            flags = flags.except(Flags::FAST_MATH);
        }
        // `inbounds` implies it.
        if flags.has(Flag::InBounds) {
            flags = flags.without(Flag::NoUnsignedSignedWrap);
        }
        for flag in flags.iter() {
            self.word(flag.word());
        }
    }

    #[inline]
    pub(super) fn convention(&mut self, convention: CallingConv) {
        match convention.name() {
            Some(Convention::C) => {}
            Some(name) => {
                self.word(name.word());
                // LLVM prints these two with a space of their own.
                if matches!(name, Convention::AvrIntr | Convention::AvrSignal) {
                    self.put(" ");
                }
            }
            None => self.word(&convention.to_string()),
        }
    }

    /// Each attribute, with a space before it.
    #[inline]
    pub(super) fn attrs(&mut self, attrs: Attrs) {
        if !attrs.is_empty() {
            self.phrase(Phrase::Attrs(attrs));
        }
    }

    /// Like [`Self::attrs`], for a list whose order means nothing.
    #[inline]
    pub(super) fn unordered_attrs(&mut self, attrs: Attrs) {
        if !attrs.is_empty() && self.references.is_some() {
            return self.sorted_attrs(attrs, Name::Unnamed);
        }
        self.attrs(attrs);
    }

    pub(super) fn spell_attrs(&mut self, attrs: Attrs) {
        for attr in &self.module.pools[attrs] {
            self.put(" ");
            self.attr(*attr, Name::Unnamed);
        }
    }

    /// An attribute between the braces of a group, where alignments are written with `=`.
    pub(super) fn attr_in_group(&mut self, attr: Attr) {
        if let Attr::Int(kind @ (AttrKind::Alignment | AttrKind::StackAlignment), bytes) = attr {
            self.put(kind.word());
            self.put("=");
            self.number(bytes);
        } else {
            self.attr(attr, Name::Unnamed);
        }
    }

    /// One attribute of the symbol `owner`, whose own comdat goes without a name.
    pub(super) fn attr(&mut self, attr: Attr, owner: Name) {
        match attr {
            Attr::Enum(kind) => self.put(kind.word()),
            Attr::Int(AttrKind::Alignment, bytes) => {
                self.put("align ");
                self.number(bytes);
            }
            Attr::Int(kind, number) if kind.row().argument == Argument::Int => {
                self.applied(kind, |writer| writer.number(number));
            }
            Attr::Int(kind, number) => {
                self.applied(kind, |writer| {
                    writer.put(&arguments::spell_number(kind.row().argument, number))
                });
            }
            Attr::Type(kind, ty) => self.applied(kind, |writer| writer.ty(ty)),
            Attr::Memory(effects) => {
                let text = arguments::spell_memory(effects, self.dialect.spellings_of_23);
                self.applied(AttrKind::Memory, |writer| writer.put(&text));
            }
            Attr::Ranges(kind, bounds) => self.applied(kind, |writer| writer.ranges(kind, bounds)),
            Attr::Text(property, text) => {
                self.put(property.word());
                self.put(" ");
                self.quoted(text);
            }
            Attr::Data(property, operand) => {
                self.put(property.word());
                self.put(" ");
                self.operand(&operand);
            }
            Attr::String(key, value) => {
                self.quoted(key);
                if let Some(value) = value {
                    self.put("=");
                    self.quoted(value);
                }
            }
            Attr::Group(number) => {
                self.put("#");
                self.number(number);
            }
            Attr::AddrSpace(space) => self.space(space),
            Attr::Comdat(id) => {
                self.put("comdat");
                let name = Name::Named(self.module.comdats[id].name);
                if name != owner {
                    self.put("(");
                    self.name(b'$', name);
                    self.put(")");
                }
            }
            Attr::Unknown(word, arguments) => {
                self.raw(word);
                self.unknown_arguments(arguments);
            }
        }
    }

    fn applied(&mut self, kind: AttrKind, arguments: impl FnOnce(&mut Self)) {
        self.put(kind.word());
        self.put("(");
        arguments(self);
        self.put(")");
    }

    fn ranges(&mut self, kind: AttrKind, bounds: List<Operand>) {
        let has_several = kind == AttrKind::Initializes;
        self.separated(self.module.pools[bounds].as_chunks().0, |writer, [lower, upper]| {
            writer.put(if has_several { "(" } else { "" });
            writer.operand(lower);
            writer.put(", ");
            writer.value(upper.value);
            writer.put(if has_several { ")" } else { "" });
        });
    }

    fn unknown_arguments(&mut self, arguments: UnknownArguments) {
        match arguments {
            UnknownArguments::None => {}
            UnknownArguments::Assigned(number) => {
                self.put("=");
                self.value(number);
            }
            UnknownArguments::Enclosed(pieces) => {
                self.put("(");
                self.pieces(pieces);
                self.put(")");
            }
        }
    }

    pub(super) fn pieces(&mut self, pieces: List<Piece>) {
        for piece in &self.module.pools[pieces] {
            self.put(if piece.spaced { " " } else { "" });
            match piece.kind {
                PieceKind::Token(text) => self.raw(text),
                PieceKind::Type(ty) => self.ty(ty),
                PieceKind::Number(number) => self.value(number),
            }
        }
    }
}
