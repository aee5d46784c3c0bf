//! Values: whatever can stand in an operand or a metadata field.

use super::arena::id;
use super::{Attrs, Field, List, Name, NodeId, Opcode, Pools, Str, SymbolId, TypeId, words};

id!(
    /// A parameter, block or result of the function that it appears in.
    LocalId
);
id!(
    /// An interned [`Constant`].
    ConstId
);

words! {
    /// A value that is one fixed word.
    pub enum Keyword {
        True = "true",
        False = "false",
        Null = "null",
        None = "none",
        Undef = "undef",
        Poison = "poison",
        Zero = "zeroinitializer",
        Ellipsis = "...",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Local(LocalId),
    Symbol(SymbolId),
    /// An `@llvm.*` function that the module calls without declaring it.
    Undeclared(Str),
    /// A small integer, written in plain decimal.
    Int(i32),
    /// Any other numeric literal, as written.
    Number(Str),
    Keyword(Keyword),
    Constant(ConstId),
    /// `!7`
    Node(NodeId),
    /// `!"text"`
    MetadataString(Str),
    /// `"text"`, in a debug field or after a word such as `section`.
    Text(Str),
    /// An enumerator of a debug field, or several joined by ` | `.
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
        Self { ty: Some(ty), attrs: Attrs::EMPTY, value }
    }

    pub fn bare(value: Value) -> Self {
        Self { ty: None, attrs: Attrs::EMPTY, value }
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
    /// `c"text"`
    Bytes(Str),
    Aggregate {
        kind: Aggregate,
        elements: List<Operand>,
    },
    /// `ty` is a cast's result or a `getelementptr`'s source.
    Expr {
        opcode: Opcode,
        flags: Attrs,
        ty: Option<TypeId>,
        operands: List<Operand>,
    },
    /// The block keeps the name or number that it was read with.
    BlockAddress {
        function: Value,
        block: Name,
    },
    /// `dso_local_equivalent @f` or `no_cfi @f`.
    Marked {
        word: Str,
        symbol: Value,
    },
    Asm {
        flags: Attrs,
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
        kind: Option<Str>,
        fields: List<Field>,
    },
    /// `Name(...)` inside a debug node, as vendors' expression operators are written; without a name, `{...}`.
    Operator {
        name: Str,
        fields: List<Field>,
    },
}

impl Pools {
    pub fn int(&mut self, number: i128) -> Value {
        i32::try_from(number).map_or_else(|_| Value::Number(self.str(number.to_string())), Value::Int)
    }

    /// The number that an integer constant is written as.
    pub fn as_int(&self, value: Value) -> Option<i128> {
        match value {
            Value::Int(number) => Some(number.into()),
            Value::Keyword(Keyword::True) => Some(1),
            Value::Keyword(Keyword::False | Keyword::Zero) => Some(0),
            Value::Number(text) => {
                let text = std::str::from_utf8(&self[text]).ok()?;
                text.strip_prefix("u0x").map_or_else(|| text.parse(), |hex| i128::from_str_radix(hex, 16)).ok()
            }
            _ => None,
        }
    }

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
        let operands = self.list(&[source]);
        self.constant(Constant::Expr { opcode, flags: Attrs::EMPTY, ty: Some(ty), operands })
    }

    /// `value` without the constant casts and zero offsets that leave its address as it is.
    pub fn strip_casts(&self, mut value: Value) -> Value {
        while let Some(Constant::Expr { opcode, operands, .. }) = self.as_constant(value) {
            let Some((source, indices)) = self[operands].split_first() else { break };
            let same_address = match opcode {
                Opcode::BitCast | Opcode::AddrSpaceCast => true,
                Opcode::GetElementPtr => indices.iter().all(|index| self.as_int(index.value) == Some(0)),
                _ => false,
            };
            if !same_address {
                break;
            }
            value = source.value;
        }
        value
    }
}
