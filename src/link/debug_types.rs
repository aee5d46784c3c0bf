//! Copies metadata so that the linked module has each debug type once, and no two equal nodes.
//!
//! Types with one `identifier` are one type, by C++'s one-definition rule. The first definition that is met stands for all,
//! and completes a declaration. What only the other copies refer to is never looked at.

use crate::collections::HashMap;
use crate::ir::{Copier, Field, Id, IdSet, Importer, Module, Node, NodeId, NodeTable, Pools, Value, VisitMut};
use crate::llvm::DebugNode;

/// What the linked module has so far. Its values belong to that module.
#[derive(Default)]
pub struct SharedNodes {
    by_content: NodeTable,
    types: HashMap<TypeKey, SharedType>,
    /// The types that were first met as declarations.
    declared: Vec<TypeKey>,
    members: HashMap<MemberKey, NodeId>,
    /// The nodes of the current part that get their ids by their content, and whose copying has begun but not ended.
    opened: IdSet<NodeId>,
}

/// Not every producer's identifiers are unique, so the tag and the name must agree too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeKey {
    identifier: Value,
    tag: Value,
    name: Value,
}

impl TypeKey {
    /// The key of a composite type of `from`, if it has an identifier. `linked` are the pools of the linked module.
    pub fn of(from: &Module, id: NodeId, linked: &mut Pools) -> Option<Self> {
        let mut field = |name: &str| match from.field(Value::Node(id), name)? {
            Value::Text(text) => Some(Value::Text(linked.str(&from.pools[text]))),
            Value::Word(word) => Some(Value::Word(linked.str(&from.pools[word]))),
            number @ Value::Int(_) => Some(number),
            _ => None,
        };
        Some(Self {
            identifier: field("identifier")?,
            tag: field("tag")?,
            name: field("name").unwrap_or(Value::Nothing),
        })
    }
}

struct SharedType {
    id: NodeId,
    /// `None` while only declarations were met.
    size: Option<Value>,
}

/// A field, or the declaration of a method. Units may spell the file that it is in differently.
#[derive(PartialEq, Eq, Hash)]
struct MemberKey {
    owner: NodeId,
    kind: DebugNode,
    name: Value,
    offset: Value,
}

/// The walk has no recursion, since chains of nodes may be long.
enum Step {
    /// Give the node an id in the linked module, now or when it is copied.
    Meet(NodeId),
    /// Meet what the node refers to, and then copy it.
    Open(NodeId),
    Copy(NodeId),
}

impl SharedNodes {
    /// A type that has only been met as a declaration, and that this has not returned yet.
    pub fn next_undefined(&mut self) -> Option<TypeKey> {
        std::iter::from_fn(|| self.declared.pop()).find(|key| self.types[key].size.is_none())
    }

    /// Copies `roots` and all that they refer to, and notes the copies in the copier's imports.
    pub fn import(&mut self, from: &Module, roots: Vec<NodeId>, copier: &mut Importer) {
        let mut walk = Walk {
            shared: self,
            from,
            copier,
            steps: roots.into_iter().rev().map(Step::Meet).collect(),
            unfilled: Vec::new(),
            fields: Vec::new(),
        };
        while let Some(step) = walk.steps.pop().or_else(|| walk.unfilled.pop().map(Step::Open)) {
            match step {
                Step::Meet(id) => walk.meet(id),
                Step::Open(id) => walk.open(id),
                Step::Copy(id) => walk.copy(id),
            }
        }
    }
}

/// The import from one part.
struct Walk<'a, 'c> {
    shared: &'a mut SharedNodes,
    from: &'a Module,
    copier: &'a mut Importer<'c>,
    steps: Vec<Step>,
    /// The nodes that have their ids and await their content. Putting them off breaks nearly all cycles.
    unfilled: Vec<NodeId>,
    /// The copy of one node's fields. Most nodes are there already, and need no memory of their own.
    fields: Vec<Field>,
}

impl Walk<'_, '_> {
    fn copy_of(&self, id: NodeId) -> Option<NodeId> {
        self.copier.mapping.imports.nodes.get(id)
    }

    fn map(&mut self, id: NodeId, copy: NodeId) -> NodeId {
        self.copier.mapping.imports.nodes.insert(id, copy);
        copy
    }

    fn reserve(&mut self, id: NodeId) -> NodeId {
        let copy = self.copier.mapping.nodes.reserve();
        self.map(id, copy)
    }

    fn meet(&mut self, id: NodeId) {
        if self.copy_of(id).is_some() {
            return;
        }
        if self.shared.opened.contains(id) {
            // It leads back to itself, so it needs an id before its content is known.
            self.reserve(id);
        } else if self.shared_type(id).is_some() || self.shared_member(id).is_some() {
            // It has its id now.
        } else if self.from.nodes[id].distinct {
            self.reserve(id);
            self.unfilled.push(id);
        } else {
            self.shared.opened.insert(id);
            self.steps.push(Step::Open(id));
        }
    }

    fn open(&mut self, id: NodeId) {
        self.steps.push(Step::Copy(id));
        let from = self.from;
        for field in from.nodes[id].fields.iter().rev() {
            from.pools.for_each_node_in(field.value, |used| {
                if self.copy_of(used).is_none() {
                    self.steps.push(Step::Meet(used));
                }
            });
        }
    }

    fn copy(&mut self, id: NodeId) {
        self.shared.opened.remove(id);
        let node = &self.from.nodes[id];
        let mut copy = Node {
            fields: Box::default(),
            ..*node
        };
        self.copier.node(&mut copy);
        self.fields.clear();
        self.fields.extend_from_slice(&node.fields);
        self.fields.iter_mut().for_each(|field| self.copier.field(field));

        let place = self.copy_of(id);
        let nodes = &mut *self.copier.mapping.nodes;
        let place = match place {
            // A type's definition may have come before the turn of its declaration.
            Some(place) if nodes.get(place).is_some() && self.from.is_type_declaration(id) => return,
            Some(place) => place,
            // A location lies in a function, so no other part has an equal one.
            None if self.from.node_is(id, DebugNode::Location) => self.reserve(id),
            None => {
                let next = NodeId::from_index(nodes.bound());
                let equal = self
                    .shared
                    .by_content
                    .find_or_add_content(nodes, copy.kind, &self.fields, next);
                if equal != next {
                    self.map(id, equal);
                    return;
                }
                self.reserve(id)
            }
        };
        copy.fields = self.fields[..].into();
        self.copier.mapping.nodes.fill(place, copy);
    }

    /// A field that refers to no node, as a value of the linked module.
    fn plain_field(&mut self, id: NodeId, name: &str) -> Option<Value> {
        let value = self.from.field(Value::Node(id), name)?;
        let is_plain = matches!(
            value,
            Value::Text(_) | Value::Word(_) | Value::Int(_) | Value::WideInt(_)
        );
        is_plain.then(|| self.copier.copy(&value, Copier::value))
    }

    /// The copy of a type that has an identifier. `None` for any other node.
    fn shared_type(&mut self, id: NodeId) -> Option<NodeId> {
        if !self.from.node_is(id, DebugNode::CompositeType) || self.from.is_local_type(id) {
            return None;
        }
        let key = TypeKey::of(self.from, id, self.copier.pools())?;
        let size = match self.from.is_type_declaration(id) {
            true => None,
            false => Some(self.plain_field(id, "size").unwrap_or(Value::Int(0))),
        };
        let Some(known) = self.shared.types.get_mut(&key) else {
            let copy = self.reserve(id);
            self.shared.types.insert(key, SharedType { id: copy, size });
            self.shared.declared.extend(size.is_none().then_some(key));
            self.unfilled.push(id);
            return Some(copy);
        };
        match (known.size, size) {
            // The program breaks the rule, and each unit's variables need their own type.
            (Some(one), Some(other)) if one != other => return None,
            (None, Some(_)) => {
                known.size = size;
                self.unfilled.push(id);
            }
            _ => {}
        }
        let copy = known.id;
        Some(self.map(id, copy))
    }

    /// The copy of a named member of a shared type. `None` for any other node.
    fn shared_member(&mut self, id: NodeId) -> Option<NodeId> {
        let (from, node) = (self.from, Value::Node(id));
        let kind = from.debug_node(node).filter(|_| !from.nodes[id].distinct)?;
        let name_field = match kind {
            DebugNode::Subprogram => "linkageName",
            DebugNode::DerivedType => "name",
            _ => return None,
        };
        let scope = from.field(node, "scope")?.as_node()?;
        let is_member = || kind == DebugNode::Subprogram || from.field_has_word(id, "tag", "DW_TAG_member");
        if !from.node_is(scope, DebugNode::CompositeType) || !is_member() {
            return None;
        }
        from.field(Value::Node(scope), "identifier")?;
        let name = self.plain_field(id, name_field)?;
        let owner = self.copy_of(scope).or_else(|| self.shared_type(scope))?;
        let key = MemberKey {
            owner,
            kind,
            name,
            offset: self.plain_field(id, "offset").unwrap_or(Value::Int(0)),
        };
        if let Some(&known) = self.shared.members.get(&key) {
            return Some(self.map(id, known));
        }
        let copy = self.reserve(id);
        self.shared.members.insert(key, copy);
        self.unfilled.push(id);
        Some(copy)
    }
}
