//! Metadata: its views, and how it is made.

use super::{Builder, DebugNode, ValueId};
use crate::api::edit::refusal;
use crate::ir::{self, Keyword, Operand, string};
use crate::llvm::Storage;
use crate::{Error, SymbolId, Value};

/// What a metadata node is made of. [`Value::node`] gives it with views of its parts, and [`Builder::add_node`] takes it with their ids.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node<V = ValueId> {
    /// `None` for a tuple, such as `!{i32 1}`.
    pub kind: Option<DebugNode>,
    /// Whether it is never merged with an equal node.
    pub is_distinct: bool,
    /// Each with its name, which is empty in a tuple, a `DIExpression` and a `DIArgList`.
    pub fields: Vec<(String, Field<V>)>,
}

/// What stands in a field of a [`Node`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Field<V = ValueId> {
    /// `null`
    Null,
    /// Another node, or a constant. A `DIArgList` may hold locals too.
    Value(V),
    /// `!"text"`
    String(Vec<u8>),
    /// `"text"`, in a debug node.
    Text(Vec<u8>),
    /// A number without a type, in a debug node.
    Int(i128),
    /// `true` or `false`, in a debug node.
    Bool(bool),
    /// An enumerator such as `DW_TAG_member`, or several flags with ` | ` between them, in a debug node.
    Word(String),
}

impl<V> Node<V> {
    /// A tuple.
    pub fn tuple(fields: impl IntoIterator<Item = Field<V>>) -> Self {
        Self {
            kind: None,
            is_distinct: false,
            fields: fields.into_iter().map(|field| (String::new(), field)).collect(),
        }
    }

    /// A debug node.
    pub fn debug<'n>(kind: DebugNode, fields: impl IntoIterator<Item = (&'n str, Field<V>)>) -> Self {
        Self {
            kind: Some(kind),
            is_distinct: false,
            fields: fields
                .into_iter()
                .map(|(name, field)| (name.to_owned(), field))
                .collect(),
        }
    }

    /// The same node, but distinct.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self {
            is_distinct: true,
            ..self
        }
    }

    /// The same node, with what `convert` makes of each value in it.
    ///
    /// # Errors
    /// The first that `convert` returns.
    pub fn try_map<W, E>(self, mut convert: impl FnMut(V) -> Result<W, E>) -> Result<Node<W>, E> {
        let mut fields = Vec::new();
        for (name, field) in self.fields {
            let field = match field {
                Field::Null => Field::Null,
                Field::Value(value) => Field::Value(convert(value)?),
                Field::String(text) => Field::String(text),
                Field::Text(text) => Field::Text(text),
                Field::Int(number) => Field::Int(number),
                Field::Bool(truth) => Field::Bool(truth),
                Field::Word(word) => Field::Word(word),
            };
            fields.push((name, field));
        }
        Ok(Node {
            kind: self.kind,
            is_distinct: self.is_distinct,
            fields,
        })
    }
}

impl<'a> Value<'a> {
    /// What it is made of, if it is a node of a kind that llpost knows. Nodes may form cycles.
    pub fn node(self) -> Option<Node<Value<'a>>> {
        let (module, value) = (self.scope.module, self.field.value);
        let is_node =
            value.as_node().is_some() || matches!(module.pools.as_constant(value), Some(ir::Constant::Node { .. }));
        let kind = module.debug_node(value);
        if !is_node || kind.is_none() && module.node_kind(value).is_some() {
            return None;
        }
        let mut fields = Vec::new();
        for field in module.fields(value) {
            let name = string::lossy(&module.pools[field.name.unwrap_or_default()]);
            let content = match field.value {
                _ if field.ty.is_some() => Field::Value(self.scope.value(field.ty, field.value)),
                ir::Value::NULL => Field::Null,
                ir::Value::MetadataString(text) => Field::String(module.pools[text].to_vec()),
                ir::Value::Text(text) => Field::Text(module.pools[text].to_vec()),
                ir::Value::Word(word) => Field::Word(string::lossy(&module.pools[word])),
                ir::Value::Keyword(truth @ (Keyword::True | Keyword::False)) => Field::Bool(truth == Keyword::True),
                other => module
                    .pools
                    .as_int(other)
                    .map_or(Field::Value(self.scope.value(None, other)), Field::Int),
            };
            fields.push((name, content));
        }
        let is_distinct = value.as_node().is_some_and(|id| module.nodes[id].distinct);
        Some(Node {
            kind,
            is_distinct,
            fields,
        })
    }
}

/// Whether the text writes nodes of a kind in place, without a number.
fn is_written_in_place(kind: Option<DebugNode>) -> bool {
    matches!(kind, Some(DebugNode::Expression | DebugNode::ArgList))
}

/// Metadata.
impl Builder<'_> {
    /// `!"text"`, as an argument of an intrinsic.
    pub fn metadata_string(&mut self, text: impl AsRef<[u8]>) -> ValueId {
        let text = ir::Value::MetadataString(self.module.pools.str(text));
        self.give(Operand::typed(ir::TypeId::METADATA, text), None)
    }

    /// Adds a node. For a cycle, add an empty tuple first, and fill it with [`Builder::set_node`].
    ///
    /// # Errors
    /// If nodes of its kind have no such field, or if a field holds something of the wrong sort.
    pub fn add_node(&mut self, node: Node) -> Result<ValueId, Error> {
        let mut locals = node.fields.iter().filter_map(|(_, field)| match field {
            Field::Value(value) => value.function,
            _ => None,
        });
        let function = locals.next().filter(|_| node.kind == Some(DebugNode::ArgList));
        let fields = self.own_fields(&node, function)?;
        let value = if is_written_in_place(node.kind) {
            self.module.pools.inline_node(node.kind, &fields)
        } else {
            let value = self.module.add_node(node.kind, &fields);
            value
                .as_node()
                .into_iter()
                .for_each(|id| self.module.nodes[id].distinct = node.is_distinct);
            value
        };
        Ok(self.give(Operand::typed(ir::TypeId::METADATA, value), function))
    }

    /// Gives a node other contents. Whatever refers to it sees them.
    ///
    /// # Errors
    /// As [`Builder::add_node`], and if the old or the new node is one that is written in place: a `DIExpression` or a `DIArgList`.
    pub fn set_node(&mut self, id: ValueId, node: Node) -> Result<(), Error> {
        let id = self
            .own_value(id, None)?
            .value
            .as_node()
            .filter(|_| !is_written_in_place(node.kind));
        let id = id.ok_or_else(|| refusal("only a numbered node can be changed".to_owned()))?;
        let fields = self.own_fields(&node, None)?.into();
        let own = &mut self.module.nodes[id];
        (own.kind, own.distinct, own.fields) = (node.kind.map(ir::NodeKind::Known), node.is_distinct, fields);
        Ok(())
    }

    fn own_fields(&mut self, node: &Node, function: Option<ir::SymbolId>) -> Result<Vec<ir::Field>, Error> {
        let mut fields: Vec<ir::Field> = Vec::new();
        for (name, field) in &node.fields {
            let own_name = (!name.is_empty()).then(|| self.module.pools.str(name));
            let is_repeated = own_name.is_some() && fields.iter().any(|earlier| earlier.name == own_name);
            if is_repeated || !may_hold(node.kind, name, field) {
                let kind = node.kind.map_or("tuple", DebugNode::word);
                return Err(refusal(format!(
                    "a `{kind}` cannot have {field:?} in a field with the name `{name}`"
                )));
            }
            let pools = &mut self.module.pools;
            let (ty, value) = match field {
                Field::Null => (None, ir::Value::NULL),
                Field::String(text) => (None, ir::Value::MetadataString(pools.list(text))),
                Field::Text(text) => (None, ir::Value::Text(pools.list(text))),
                Field::Int(number) => (None, pools.int(*number)),
                Field::Bool(truth) => (None, ir::Value::boolean(*truth)),
                Field::Word(word) => (None, ir::Value::Word(pools.str(word))),
                Field::Value(value) => {
                    let Operand { ty, value, .. } = self.own_value(*value, function)?;
                    (ty.filter(|&ty| ty != ir::TypeId::METADATA), value)
                }
            };
            // Nodes that are written in place must not nest without a bound.
            if node.kind == Some(DebugNode::ArgList) && ty.is_none() {
                return Err(refusal("a `DIArgList` holds values, and no metadata".to_owned()));
            }
            fields.push(ir::Field {
                name: own_name,
                ty,
                value,
            });
        }
        Ok(fields)
    }

    /// A node as an attachment, or as a row of a named list.
    pub(super) fn own_node(&mut self, node: ValueId) -> Result<ir::Value, Error> {
        let value = self.own_value(node, None)?.value;
        let is_in_place = matches!(self.module.pools.as_constant(value), Some(ir::Constant::Node { .. }));
        if value.as_node().is_none() && !is_in_place || self.module.debug_node(value) == Some(DebugNode::ArgList) {
            return Err(refusal("a value stands where a metadata node must".to_owned()));
        }
        Ok(value)
    }

    /// Adds rows to the named metadata `name`, which is given without `!`. With no rows, it only makes the list exist.
    ///
    /// # Errors
    /// If a row is no node.
    pub fn add_named_metadata(&mut self, name: &str, rows: &[ValueId]) -> Result<(), Error> {
        self.name(name.as_bytes())?;
        let rows: Vec<ir::Value> = rows.iter().map(|&row| self.own_node(row)).collect::<Result<_, _>>()?;
        self.module.rows_mut(name).extend(rows);
        Ok(())
    }

    /// Attaches a node to a function or a variable. `kind` is given without `!`. A symbol may have several of one kind, except
    /// that a function's `dbg` takes the place of any other.
    ///
    /// # Errors
    /// If `node` is no node, or the symbol is an alias.
    pub fn attach(&mut self, symbol: SymbolId, kind: &str, node: ValueId) -> Result<(), Error> {
        let id = self.own_symbol(symbol)?;
        let attachment = ir::Attachment {
            kind: self.name(kind.as_bytes())?,
            node: self.own_node(node)?,
        };
        let symbol = &mut self.module.symbols[id];
        if matches!(symbol.kind, ir::SymbolKind::Alias(_)) {
            return Err(refusal("an alias has no metadata".to_owned()));
        } else if symbol.function().is_some() && kind == "dbg" {
            symbol.attachments.retain(|other| other.kind != attachment.kind);
        }
        symbol.attachments.push(attachment);
        Ok(())
    }
}

/// Whether a node of `kind` has a field `name`, which takes something of this sort.
fn may_hold(kind: Option<DebugNode>, name: &str, field: &Field) -> bool {
    let is_metadata = matches!(field, Field::Null | Field::Value(_) | Field::String(_));
    // A word is printed as it is, so it must be nothing more.
    let is_word = |word: &str| {
        let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        word.split(" | ")
            .all(|part| !part.is_empty() && part.chars().all(is_letter))
    };
    let is_enumerator = matches!(field, Field::Int(_)) || matches!(field, Field::Word(word) if is_word(word));
    let storage = match kind {
        None | Some(DebugNode::ArgList) => return name.is_empty() && is_metadata,
        Some(DebugNode::Expression) => return name.is_empty() && is_enumerator,
        Some(kind) => kind.field(name.as_bytes()).map(|row| row.storage),
    };
    match storage {
        None => false,
        Some(Storage::Node) => is_metadata,
        Some(Storage::RequiredNode) => matches!(field, Field::Value(_)),
        Some(Storage::Text) => matches!(field, Field::Text(_)),
        Some(Storage::Bool | Storage::Bit(_) | Storage::Bits { width: 1, .. }) => matches!(field, Field::Bool(_)),
        Some(Storage::Enum(_) | Storage::Flags(_) | Storage::Language { .. }) => is_enumerator,
        Some(Storage::Size(_) | Storage::Bound | Storage::ExpressionBound) => {
            is_metadata || matches!(field, Field::Int(_))
        }
        Some(
            Storage::Unsigned | Storage::VirtualIndex | Storage::Signed | Storage::Optional | Storage::Bits { .. },
        ) => {
            matches!(field, Field::Int(_))
        }
    }
}
