//! Metadata nodes, named lists and attachments.

use super::arena::id;
use super::{Constant, Module, Pools, Str, SymbolId, TypeId, Value};
use crate::llvm::{DebugNode, MetadataKind};

id!(NodeId);

/// An operand of a tuple, or a `name: value` of a debug node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Option<Str>,
    /// Present when the value is an ordinary constant, such as `i32 1` or `ptr @f`.
    pub ty: Option<TypeId>,
    pub value: Value,
}

impl Field {
    pub fn bare(value: Value) -> Self {
        Self {
            name: None,
            ty: None,
            value,
        }
    }

    pub fn named(name: Str, value: Value) -> Self {
        Self {
            name: Some(name),
            ty: None,
            value,
        }
    }

    pub fn typed(ty: TypeId, value: Value) -> Self {
        Self {
            name: None,
            ty: Some(ty),
            value,
        }
    }
}

/// The word before the fields of a debug node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    Known(DebugNode),
    /// A node of a fork or of a later release. It never has the word of a known one.
    Unknown(Str),
}

impl NodeKind {
    pub fn known(self) -> Option<DebugNode> {
        match self {
            Self::Known(node) => Some(node),
            Self::Unknown(_) => None,
        }
    }

    pub fn word(self, pools: &Pools) -> &[u8] {
        match self {
            Self::Known(node) => node.word().as_bytes(),
            Self::Unknown(word) => &pools[word],
        }
    }
}

/// `!7 = ...`
#[derive(Clone)]
pub struct Node {
    /// `None` in a new node: the printer finds it a free number.
    pub number: Option<u32>,
    pub line: u32,
    pub distinct: bool,
    /// `None` for a tuple.
    pub kind: Option<NodeKind>,
    pub fields: Box<[Field]>,
}

impl Node {
    /// Whether the node `id` must never be merged with an equal one. LLVM makes a self-referring node distinct.
    pub fn has_identity(&self, id: NodeId) -> bool {
        self.distinct || self.fields.iter().any(|field| field.value == Value::Node(id))
    }
}

/// `!name = !{...}`
#[derive(Clone, Default)]
pub struct NamedMetadata {
    pub line: u32,
    pub rows: Vec<Value>,
}

/// `!kind !7` on a symbol or an instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    /// Any name is a kind. Those that LLVM gives a meaning are the [`MetadataKind`]s.
    pub kind: Str,
    pub node: Value,
}

impl Attachment {
    pub fn is(&self, pools: &Pools, kind: MetadataKind) -> bool {
        pools.is(self.kind, kind.word())
    }

    pub fn known_kind(&self, pools: &Pools) -> Option<MetadataKind> {
        MetadataKind::from_word(&pools[self.kind])
    }
}

impl Pools {
    /// The value of the debug field `name`.
    pub fn field_among(&self, fields: &[Field], name: &str) -> Option<Value> {
        let named = |field: &&Field| field.name.is_some_and(|found| self.is(found, name));
        fields.iter().find(named).map(|field| field.value)
    }

    /// A node that is written in place. Without a kind, it is a tuple.
    pub fn inline_node(&mut self, kind: Option<DebugNode>, fields: &[Field]) -> Value {
        let fields = self.list(fields);
        self.constant(Constant::Node {
            kind: kind.map(NodeKind::Known),
            fields,
        })
    }
}

impl Module {
    /// The fields of a node, numbered or written in place. Any other value has none.
    pub fn fields(&self, node: Value) -> &[Field] {
        match (node, self.pools.as_constant(node)) {
            (Value::Node(id), _) => &self.nodes[id].fields,
            (_, Some(Constant::Node { fields, .. })) => &self.pools[fields],
            _ => &[],
        }
    }

    /// The value of the debug field `name`.
    pub fn field(&self, node: Value, name: &str) -> Option<Value> {
        self.pools.field_among(self.fields(node), name)
    }

    /// The kind of a debug node, numbered or written in place; `None` for anything else.
    pub fn node_kind(&self, node: Value) -> Option<NodeKind> {
        match (node, self.pools.as_constant(node)) {
            (Value::Node(id), _) => self.nodes[id].kind,
            (_, Some(Constant::Node { kind, .. })) => kind,
            _ => None,
        }
    }

    /// Like [`Self::node_kind`], but also `None` for a kind that the tables lack.
    pub fn debug_node(&self, node: Value) -> Option<DebugNode> {
        self.node_kind(node)?.known()
    }

    pub fn node_is(&self, id: NodeId, kind: DebugNode) -> bool {
        self.nodes[id].kind == Some(NodeKind::Known(kind))
    }

    /// The rows of a named list, or none if the module lacks it.
    pub fn rows(&self, list: &str) -> &[Value] {
        let found = self
            .pools
            .find_str(list)
            .and_then(|name| self.named_metadata.get(&name));
        found.map_or(&[], |list| &list.rows)
    }

    /// The rows of a list of named metadata, which is made if the module lacks it.
    pub fn rows_mut(&mut self, list: &str) -> &mut Vec<Value> {
        let name = self.pools.str(list);
        &mut self
            .named_metadata
            .entry(name)
            .or_insert(NamedMetadata {
                line: Self::LAST_LINE,
                rows: Vec::new(),
            })
            .rows
    }

    /// The symbol that a table's row starts with.
    pub fn row_symbol(&self, row: Value) -> Option<SymbolId> {
        self.pools.strip_casts(self.fields(row).first()?.value).as_symbol()
    }

    /// The bytes of a `!"string"`.
    pub fn metadata_string(&self, value: Value) -> Option<&[u8]> {
        if let Value::MetadataString(text) = value {
            Some(&self.pools[text])
        } else {
            None
        }
    }

    pub fn is_metadata_string(&self, value: Value, text: &str) -> bool {
        self.metadata_string(value) == Some(text.as_bytes())
    }

    /// The node that is attached as `kind`, which is a [`MetadataKind`] or the name of any other.
    pub fn attachment(&self, attachments: &[Attachment], kind: impl AsRef<[u8]>) -> Option<Value> {
        let found = attachments
            .iter()
            .find(|attached| self.pools[attached.kind] == *kind.as_ref());
        found.map(|attached| attached.node)
    }

    /// The value of the module flag `key`.
    pub fn flag(&self, key: &str) -> Option<Value> {
        self.rows(Self::FLAGS).iter().find_map(|&row| match self.fields(row) {
            [_, name, value] if self.is_metadata_string(name.value, key) => Some(value.value),
            _ => None,
        })
    }

    pub fn add_tuple(&mut self, fields: &[Field]) -> Value {
        self.add_node(None, fields)
    }

    pub fn add_node(&mut self, kind: Option<DebugNode>, fields: &[Field]) -> Value {
        let kind = kind.map(NodeKind::Known);
        let node = Node {
            number: None,
            line: Self::LAST_LINE,
            distinct: false,
            kind,
            fields: fields.into(),
        };
        Value::Node(self.nodes.push(node))
    }
}
