//! Types.

use std::num::NonZeroU32;

use super::arena::id;
use super::{List, Name, Primitive, Str};

id!(
    /// An interned [`Type`].
    TypeId
);
id!(NamedTypeId);

/// The number of an address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddrSpace(pub u32);

impl AddrSpace {
    /// The one of a pointer that states none.
    pub const DEFAULT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Primitive(Primitive),
    Int(u32),
    Byte(u32),
    /// An opaque pointer has no pointee.
    Pointer {
        pointee: Option<TypeId>,
        space: AddrSpace,
    },
    Vector {
        len: u64,
        element: TypeId,
        scalable: bool,
    },
    Array {
        len: u64,
        element: TypeId,
    },
    Struct {
        fields: List<TypeId>,
        packed: bool,
    },
    Function {
        result: TypeId,
        params: List<TypeId>,
        variadic: bool,
    },
    Named(NamedTypeId),
    /// `target("name", types..., integers...)`.
    Target {
        name: Str,
        params: List<super::Field>,
    },
}

impl TypeId {
    /// What every pool starts with, in the order of the constants below.
    pub(super) const COMMON: [Type; 10] = [
        Type::Primitive(Primitive::Void),
        Type::Primitive(Primitive::Label),
        Type::Primitive(Primitive::Metadata),
        Type::Primitive(Primitive::Float),
        Type::Primitive(Primitive::Double),
        Type::Int(1),
        Type::Int(8),
        Type::Int(32),
        Type::Int(64),
        Type::Pointer {
            pointee: None,
            space: AddrSpace::DEFAULT,
        },
    ];
    pub const VOID: Self = Self::common(0);
    pub const LABEL: Self = Self::common(1);
    pub const METADATA: Self = Self::common(2);
    pub const FLOAT: Self = Self::common(3);
    pub const DOUBLE: Self = Self::common(4);
    pub const I1: Self = Self::common(5);
    pub const I8: Self = Self::common(6);
    pub const I32: Self = Self::common(7);
    pub const I64: Self = Self::common(8);
    pub const PTR: Self = Self::common(9);

    /// Whether it is one of those above, which hold no other type.
    pub(super) fn is_common(self) -> bool {
        super::Id::index(self) < Self::COMMON.len()
    }

    const fn common(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index))
    }
}

/// `%name = type ...`
#[derive(Clone)]
pub struct NamedType {
    pub name: Name,
    pub line: u32,
    /// `None` for `opaque`. Anything but a struct makes the name a mere alias, which no type or value mentions.
    pub body: Option<TypeId>,
}
