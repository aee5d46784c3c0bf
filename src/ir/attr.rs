//! Attributes, in lists that keep the order in which they were read.

use super::{AddrSpace, AttrKind, ComdatId, List, MemoryEffects, Operand, Pools, Property, Str, TypeId, Value};

pub type Attrs = List<Attr>;

/// An attribute, or something else that is written among attributes, such as a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// `nounwind`
    Enum(AttrKind),
    /// `align 4` or `dereferenceable(8)`. The row's [`Argument`](crate::llvm::Argument) says what the number means.
    Int(AttrKind, u64),
    /// `byval(%T)`
    Type(AttrKind, TypeId),
    /// `memory(argmem: read)`
    Memory(MemoryEffects),
    /// `range(i32 0, 10)` or `initializes((0, 4))`: each lower bound, and then its upper one. Only those of `range` have a
    /// type.
    Ranges(AttrKind, List<Operand>),
    /// `"key"` or `"key"="value"`
    String(Str, Option<Str>),
    /// `#3`
    Group(u32),
    /// `section "a"`
    Text(Property, Str),
    /// `personality ptr @f`
    Data(Property, Operand),
    /// The address space of a callee.
    AddrSpace(AddrSpace),
    Comdat(ComdatId),
    /// A word that the tables do not know, or do not know with these arguments. Text passes it through.
    Unknown(Str, UnknownArguments),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnknownArguments {
    None,
    /// `word=4`, in an attribute group
    Assigned(Value),
    /// `word(...)`
    Enclosed(List<Piece>),
}

/// One token between parentheses that llpost passes through. Types and integers are understood.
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
    pub const fn align(bytes: u64) -> Self {
        Self::Int(AttrKind::Alignment, bytes)
    }

    /// Its row in the table, if it has one.
    pub fn kind(self) -> Option<AttrKind> {
        match self {
            Self::Enum(kind) | Self::Int(kind, _) | Self::Type(kind, _) | Self::Ranges(kind, _) => Some(kind),
            Self::Memory(_) => Some(AttrKind::Memory),
            _ => None,
        }
    }

    pub fn is(self, kind: AttrKind) -> bool {
        self.kind() == Some(kind)
    }

    pub fn is_any(self, kinds: &[AttrKind]) -> bool {
        self.kind().is_some_and(|kind| kinds.contains(&kind))
    }

    pub fn property(self) -> Option<Property> {
        if let Self::Text(property, _) | Self::Data(property, _) = self {
            Some(property)
        } else {
            None
        }
    }

    pub fn number(self) -> Option<u64> {
        if let Self::Int(_, number) = self {
            Some(number)
        } else {
            None
        }
    }

    /// The type in `byval(%T)` and the like.
    pub fn ty(self) -> Option<TypeId> {
        if let Self::Type(_, ty) = self { Some(ty) } else { None }
    }

    /// Whether it promises that no copy of a pointer outlives the call.
    pub fn is_no_capture(self) -> bool {
        matches!(self, Self::Enum(AttrKind::NoCapture) | Self::Int(AttrKind::Captures, 0))
    }

    /// Whether something that follows a function's parameters is an attribute, and no property such as its section.
    pub fn is_function_attribute(self) -> bool {
        let is_property = matches!(
            self,
            Self::Text(..) | Self::Data(..) | Self::AddrSpace(_) | Self::Comdat(_)
        );
        !is_property && !self.is_any(&[AttrKind::Alignment, AttrKind::PrefAlign])
    }
}

impl Pools {
    /// The row of an attribute, also where its arguments are newer than the tables.
    pub fn named_kind(&self, attr: Attr) -> Option<AttrKind> {
        match attr {
            Attr::Unknown(word, _) => AttrKind::from_word(&self[word]),
            known => known.kind(),
        }
    }

    /// The word or the string that an attribute starts with, by which users name it.
    pub fn attr_key(&self, attr: Attr) -> Option<&[u8]> {
        match attr {
            Attr::String(key, _) | Attr::Unknown(key, _) => Some(&self[key]),
            Attr::Text(property, _) | Attr::Data(property, _) => Some(property.word().as_bytes()),
            Attr::AddrSpace(_) => Some(b"addrspace"),
            Attr::Comdat(_) => Some(b"comdat"),
            Attr::Group(_) => None,
            known => Some(known.kind()?.word().as_bytes()),
        }
    }

    /// Its key, for a message.
    pub fn attr_name(&self, attr: Attr) -> String {
        match attr {
            Attr::Group(number) => format!("#{number}"),
            _ => super::string::lossy(self.attr_key(attr).unwrap_or_default()),
        }
    }

    pub fn find_attr(&self, attrs: Attrs, kind: AttrKind) -> Option<Attr> {
        self[attrs].iter().copied().find(|attr| attr.is(kind))
    }

    /// Whether a list has any of `kinds`. It does not look into groups.
    pub fn has_attr(&self, attrs: Attrs, kinds: &[AttrKind]) -> bool {
        self[attrs].iter().any(|attr| attr.is_any(kinds))
    }

    pub fn without_attrs(&mut self, attrs: Attrs, kinds: &[AttrKind]) -> Attrs {
        self.edited(attrs, |attrs, pools| {
            attrs.retain(|&attr| !pools.named_kind(attr).is_some_and(|kind| kinds.contains(&kind)));
        })
    }

    pub fn attr_type(&self, attrs: Attrs, kind: AttrKind) -> Option<TypeId> {
        self.find_attr(attrs, kind)?.ty()
    }

    pub fn attr_number(&self, attrs: Attrs, kind: AttrKind) -> Option<u64> {
        self.find_attr(attrs, kind)?.number()
    }

    /// In bytes.
    pub fn alignment(&self, attrs: Attrs) -> Option<u64> {
        self.attr_number(attrs, AttrKind::Alignment)
    }

    /// The string in `section "a"` or the like.
    pub fn property_text(&self, attrs: Attrs, wanted: Property) -> Option<Str> {
        self[attrs].iter().find_map(|&attr| match attr {
            Attr::Text(property, text) if property == wanted => Some(text),
            _ => None,
        })
    }

    /// The constant in `personality ptr @f` or the like.
    pub fn property_data(&self, attrs: Attrs, wanted: Property) -> Option<Operand> {
        self[attrs].iter().find_map(|&attr| match attr {
            Attr::Data(property, data) if property == wanted => Some(data),
            _ => None,
        })
    }

    pub fn addr_space(&self, attrs: Attrs) -> Option<AddrSpace> {
        self[attrs].iter().find_map(|attr| {
            if let Attr::AddrSpace(space) = attr {
                Some(*space)
            } else {
                None
            }
        })
    }
}
