//! Values: whatever can stand in an operand or a metadata field.

use super::arena::id;
use super::{
    Attrs, Field, Flags, Float, List, Name, NodeId, NodeKind, Opcode, Pools, Predicate, Str, SymbolId, TypeId, View,
};
use crate::llvm::{Row, table};

id!(
    /// A parameter, block or result of the function that it appears in.
    LocalId
);
id!(
    /// An interned [`Constant`].
    ConstId
);

table! {
    /// A value that is one fixed word.
    pub enum Keyword: Row {
        True = "true" {},
        False = "false" {},
        Null = "null" {},
        None = "none" {},
        Undef = "undef" {},
        Poison = "poison" {},
        Zero = "zeroinitializer" {},
        Ellipsis = "..." {},
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Local(LocalId),
    Symbol(SymbolId),
    /// An `@llvm.*` function that the module calls without declaring it.
    Undeclared(Str),
    /// An integer that fits. One that has a type is sign-extended from it; an `i1` is `true` or `false` instead.
    Int(i32),
    /// Any other integer: the fewest bytes that hold it in two's complement, the lowest first.
    WideInt(Str),
    Keyword(Keyword),
    Constant(ConstId),
    /// `!7`
    Node(NodeId),
    /// `!"text"`
    MetadataString(Str),
    /// `"text"`, in a debug field.
    Text(Str),
    /// An enumerator of a debug field, or several joined by ` | `; or a literal whose value we cannot work out.
    Word(Str),
    /// The value of a field that is only a type.
    Nothing,
}

impl Value {
    pub const NULL: Self = Self::Keyword(Keyword::Null);

    pub fn as_symbol(self) -> Option<SymbolId> {
        if let Self::Symbol(id) = self { Some(id) } else { None }
    }

    pub fn as_local(self) -> Option<LocalId> {
        if let Self::Local(id) = self { Some(id) } else { None }
    }

    pub fn as_node(self) -> Option<NodeId> {
        if let Self::Node(id) = self { Some(id) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    /// `None` where the text implies no type: callees, indices, bundles and most block names.
    pub ty: Option<TypeId>,
    /// Attributes of an argument, or the word before a landing pad's clause or an `inrange` index.
    pub attrs: Attrs,
    pub value: Value,
}

impl Operand {
    pub fn typed(ty: TypeId, value: Value) -> Self {
        Self {
            ty: Some(ty),
            attrs: Attrs::EMPTY,
            value,
        }
    }

    pub fn bare(value: Value) -> Self {
        Self {
            ty: None,
            attrs: Attrs::EMPTY,
            value,
        }
    }

    /// A block, as a branch names it.
    pub fn block(label: LocalId) -> Self {
        Self::typed(TypeId::LABEL, Value::Local(label))
    }

    /// The operand without an argument's attributes.
    pub fn plain(self) -> Self {
        Self {
            attrs: Attrs::EMPTY,
            ..self
        }
    }

    /// Its type; `void` if it has none.
    pub fn value_type(self) -> TypeId {
        self.ty.unwrap_or(TypeId::VOID)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aggregate {
    Array,
    Vector,
    Struct,
    PackedStruct,
}

/// A compound value that is written in place and has no identity.
///
/// Only `Bundle`, `AsMetadata` and `Node` may hold locals; these belong to the function that uses the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Float(Float),
    /// An array of `i8`s that are all numbers.
    Bytes(Str),
    /// A vector of `len` equal numbers that are not zero.
    Splat {
        len: u64,
        element: Operand,
    },
    Aggregate {
        kind: Aggregate,
        elements: List<Operand>,
    },
    /// `ty` is a cast's result or a `getelementptr`'s source.
    Expr {
        opcode: Opcode,
        flags: Flags,
        predicate: Option<Predicate>,
        /// `inrange(...)`, and the flags that the tables do not know.
        attrs: Attrs,
        ty: Option<TypeId>,
        operands: List<Operand>,
    },
    /// The block keeps the name or number that it was read with.
    BlockAddress {
        function: Value,
        block: Name,
    },
    /// `dso_local_equivalent @f` or `no_cfi @f`.
    WrappedSymbol {
        word: Str,
        symbol: Value,
    },
    Asm {
        flags: Flags,
        /// The flags that the tables do not know.
        attrs: Attrs,
        text: Str,
        constraints: Str,
    },
    /// `"tag"(operands)` on a call.
    Bundle {
        tag: Str,
        operands: List<Operand>,
    },
    /// A value used as metadata: `metadata i32 %x`.
    AsMetadata(Operand),
    /// An unnumbered metadata node: `!{...}`, or `!Kind(...)`.
    Node {
        kind: Option<NodeKind>,
        fields: List<Field>,
    },
    /// `Name(...)` inside a debug node, as vendors' expression operators are written; without a name, `{...}`.
    Operator {
        name: Str,
        fields: List<Field>,
    },
}

impl Pools {
    /// The one value in all lanes of a splat; any other value is returned as it is.
    pub fn splat_value(&self, value: Value) -> Value {
        match self.as_constant(value) {
            Some(Constant::Splat { element, .. }) => element.value,
            Some(Constant::Expr {
                opcode: Opcode::Splat,
                operands,
                ..
            }) => self[operands].first().map_or(value, |only| only.value),
            _ => value,
        }
    }

    /// A constant that lists its elements, even if it has a shorter form. [`super::Module::aggregate`] gives that.
    pub fn aggregate(&mut self, kind: Aggregate, elements: &[Operand]) -> Value {
        let elements = self.list(elements);
        self.constant(Constant::Aggregate { kind, elements })
    }

    /// The elements of a constant that lists them.
    pub fn elements(&self, value: Value) -> &[Operand] {
        match self.as_constant(value) {
            Some(Constant::Aggregate { elements, .. }) => &self[elements],
            _ => &[],
        }
    }

    pub fn cast(&mut self, opcode: Opcode, source: Operand, ty: TypeId) -> Value {
        self.expr(
            Flags::NONE,
            View::Cast {
                opcode,
                value: source,
                to: ty,
            },
        )
    }

    /// `value` without the constant casts and zero offsets that leave its address as it is.
    pub fn strip_casts(&self, mut value: Value) -> Value {
        loop {
            value = match self.view(value) {
                Some(View::Cast {
                    opcode: Opcode::BitCast | Opcode::AddrSpaceCast,
                    value: source,
                    ..
                }) => source.value,
                Some(View::GetElementPtr { pointer, indices, .. })
                    if indices.iter().all(|index| self.is_zero(index.value)) =>
                {
                    pointer.value
                }
                _ => return value,
            };
        }
    }
}
