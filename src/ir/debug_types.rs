//! The debug types that C++'s one-definition rule makes the same in all units.

use super::{Field, Module, Node, NodeId, Pools, Value};
use crate::collections::HashMap;
use crate::llvm::DebugNode;

const FORWARD_DECLARATION: &str = "DIFlagFwdDecl";

/// The definitions of types that some modules have, in a form that any other module can be asked about.
#[derive(Default)]
pub struct DefinedTypes {
    /// `None` where they disagree, and so break the rule.
    sizes: HashMap<Vec<u8>, Option<i32>>,
}

impl DefinedTypes {
    pub fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

    pub fn add_those_of(&mut self, module: &Module) {
        for id in module.shared_type_definitions() {
            let Some((key, size)) = key_and_size(&module.nodes[id], &module.pools) else {
                continue;
            };
            let known = self.sizes.entry(key).or_insert(size);
            *known = known.filter(|_| *known == size);
        }
    }

    /// Whether a composite type is one of them. Only its tag, its name, its identifier and its size count.
    pub fn has(&self, node: &Node, pools: &Pools) -> bool {
        key_and_size(node, pools).is_some_and(|(key, size)| size.is_some() && self.sizes.get(&key) == Some(&size))
    }
}

/// `None` unless it is a class, a struct or a union with an identifier.
fn key_and_size(node: &Node, pools: &Pools) -> Option<(Vec<u8>, Option<i32>)> {
    let text = |name| match pools.field_among(&node.fields, name) {
        Some(Value::Text(text) | Value::Word(text)) => &pools[text],
        _ => &[],
    };
    let (tag, identifier) = (text("tag"), text("identifier"));
    if identifier.is_empty()
        || !matches!(
            tag,
            b"DW_TAG_class_type" | b"DW_TAG_structure_type" | b"DW_TAG_union_type"
        )
    {
        return None;
    }
    let size = match pools.field_among(&node.fields, "size") {
        Some(Value::Int(size)) => Some(size),
        _ => None,
    };
    Some((
        [tag, &identifier.len().to_le_bytes(), identifier, text("name")].concat(),
        size,
    ))
}

impl Node {
    /// Makes a composite type only a declaration of itself.
    pub fn declare_only(&mut self, pools: &mut Pools) {
        const KEPT: [&str; 6] = ["tag", "name", "scope", "file", "line", "identifier"];
        let mut fields = self.fields.to_vec();
        fields.retain(|field| field.name.is_some_and(|name| pools.is_any(name, &KEPT)));
        let flags = Field::named(pools.str("flags"), Value::Word(pools.str(FORWARD_DECLARATION)));
        fields.insert(fields.len().saturating_sub(1), flags);
        self.fields = fields.into();
    }
}

impl Module {
    /// The composite types that are defined, and not inside a function.
    pub fn shared_type_definitions(&self) -> impl Iterator<Item = NodeId> {
        let types = self
            .nodes
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| self.node_is(id, DebugNode::CompositeType));
        types.filter(|&id| !self.is_type_declaration(id) && !self.is_local_type(id))
    }

    /// Whether a field is an enumerator, or a set of flags, that has `word`.
    pub fn field_has_word(&self, id: NodeId, field: &str, word: &str) -> bool {
        let Some(Value::Word(words)) = self.field(Value::Node(id), field) else {
            return false;
        };
        let mut words = self.pools[words].split(|&byte| byte == b'|');
        words.any(|own| own.trim_ascii() == word.as_bytes())
    }

    pub fn is_type_declaration(&self, id: NodeId) -> bool {
        const FLAG_FWD_DECL: u64 = 4;
        let number = self
            .field(Value::Node(id), "flags")
            .and_then(|flags| self.pools.as_u64(flags));
        self.field_has_word(id, "flags", FORWARD_DECLARATION) || number.is_some_and(|flags| flags & FLAG_FWD_DECL != 0)
    }

    /// Whether a type is declared in a function. Each copy of the function may list its own, and LLVM requires that it does.
    pub fn is_local_type(&self, id: NodeId) -> bool {
        let scope = self
            .field(Value::Node(id), "scope")
            .and_then(|scope| self.debug_node(scope));
        scope.is_some_and(DebugNode::is_local_scope)
    }
}

impl DebugNode {
    pub(crate) fn is_local_scope(self) -> bool {
        matches!(self, Self::Subprogram | Self::LexicalBlock | Self::LexicalBlockFile)
    }
}
