//! Debug info. What a release cannot say is dropped, and named in one warning.

pub mod directives;
pub mod locations;
pub mod nodes;
pub mod records;
pub mod rules;

use crate::ir::{Field, Module, NodeId, Pools, Value};

fn is_named(pools: &Pools, field: &Field, name: &str) -> bool {
    field.name.is_some_and(|own| pools.is(own, name))
}

/// Gives a field a value or, with `None`, removes it.
fn set_in(pools: &mut Pools, fields: &mut Vec<Field>, name: &str, value: Option<Value>) {
    let place = fields.iter().position(|field| is_named(pools, field, name));
    let new = value.map(|value| Field::named(pools.str(name), value));
    match (place, new) {
        (Some(place), Some(new)) => fields[place] = new,
        (Some(place), None) => _ = fields.remove(place),
        (None, Some(new)) => fields.push(new),
        (None, None) => {}
    }
}

/// Like [`set_in`], for a numbered node.
pub fn set_field(module: &mut Module, id: NodeId, name: &str, value: Option<Value>) {
    let mut fields = module.nodes[id].fields.to_vec();
    set_in(&mut module.pools, &mut fields, name, value);
    module.nodes[id].fields = fields.into();
}

/// The members of the list in a node's field.
pub fn list_in(module: &Module, id: NodeId, name: &str) -> Vec<Field> {
    module
        .field(Value::Node(id), name)
        .map_or(Vec::new(), |list| module.fields(list).to_vec())
}

/// Gives a node's field a list of its own, since the old one may be shared.
pub fn set_list(module: &mut Module, id: NodeId, name: &str, members: &[Field]) {
    let list = (!members.is_empty()).then(|| module.add_tuple(members));
    set_field(module, id, name, list);
}
