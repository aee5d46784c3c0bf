//! What some releases' verifiers ask of debug info. One fault makes LLVM throw all of it away.

use super::{list_in, set_field, set_list};
use crate::collections::{HashMap, IndexMap, IndexSet};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::ir::{Field, IdSet, Module, NodeId, NodeKind, Value};
use crate::llvm::{DebugNode, MetadataKind, dwarf};

fn nodes_of(module: &Module, kind: DebugNode) -> Vec<NodeId> {
    module
        .nodes
        .iter()
        .filter(|(_, node)| node.kind == Some(NodeKind::Known(kind)))
        .map(|(id, _)| id)
        .collect()
}

fn has(module: &Module, id: NodeId, name: &str) -> bool {
    module
        .field(Value::Node(id), name)
        .is_some_and(|value| !matches!(value, Value::NULL | Value::Text(crate::ir::Str::EMPTY)))
}

/// Does nothing to a module that the target's own verifier has passed.
pub fn lower(conversion: &mut Conversion) -> Outcome {
    if conversion.survey.debug_fields.is_empty() {
        return Ok(());
    }
    let release = conversion.release;
    lower_tags(conversion);
    move_retained_nodes(conversion);
    if release < 17 {
        drop_partial_sources(conversion);
    }
    if release < 15 {
        name_variables(conversion.module);
    }
    if release < 11 {
        count_without_expressions(conversion);
        drop_wide_enumerators(conversion);
        type_variables(conversion.module);
    }
    if release < 9 {
        detach_from_declarations(conversion.module);
    }
    Ok(())
}

/// Replaces each tag that the target does not allow on its kind of node.
fn lower_tags(conversion: &mut Conversion) {
    let module = &mut *conversion.module;
    for &kind in DebugNode::ALL {
        for new in kind.row().new_tags.iter().filter(|new| conversion.release < new.since) {
            let [tag, stand_in] = [new.tag, new.stand_in].map(|name| format!("{}{name}", dwarf::TAGS.prefix));
            let Some(tag) = module.pools.find_str(tag).map(Value::Word) else {
                continue;
            };
            let stand_in = Value::Word(module.pools.str(stand_in));
            for id in nodes_of(module, kind) {
                for field in module.nodes[id].fields.iter_mut().filter(|field| field.value == tag) {
                    field.value = stand_in;
                }
            }
        }
    }
}

/// A subprogram could retain only its local variables and labels, and from LLVM 17 its imports. The unit listed what else a
/// function declares.
fn move_retained_nodes(conversion: &mut Conversion) {
    let (module, retains_imports) = (&mut *conversion.module, conversion.release >= 17);
    let mut moved: IndexMap<(NodeId, &str), Vec<Field>> = IndexMap::default();
    for subprogram in nodes_of(module, DebugNode::Subprogram) {
        let is_local = |node: &Field| match module.debug_node(node.value) {
            Some(DebugNode::LocalVariable | DebugNode::Label) => true,
            Some(DebugNode::ImportedEntity) => retains_imports,
            _ => false,
        };
        let (locals, others): (Vec<Field>, Vec<Field>) = list_in(module, subprogram, "retainedNodes")
            .into_iter()
            .partition(is_local);
        if others.is_empty() {
            continue;
        }
        if let Some(Value::Node(unit)) = module.field(Value::Node(subprogram), "unit") {
            for node in others {
                let list = match module.debug_node(node.value) {
                    Some(DebugNode::ImportedEntity) => "imports",
                    Some(DebugNode::GlobalVariableExpression) => "globals",
                    _ if is_enumeration(module, node.value) => "enums",
                    _ => "retainedTypes",
                };
                moved.entry((unit, list)).or_default().push(node);
            }
        }
        set_list(module, subprogram, "retainedNodes", &locals);
    }
    for ((unit, list), nodes) in moved {
        let joined = [list_in(module, unit, list), nodes].concat();
        set_list(module, unit, list, &joined);
    }
}

fn is_enumeration(module: &Module, node: Value) -> bool {
    matches!(module.field(node, "tag"), Some(Value::Word(tag)) if module.pools.is(tag, "DW_TAG_enumeration_type"))
}

/// From LLVM 23, a subprogram retains the static variables, the enumerations and the imports that its function declares, and
/// the unit may no longer list them.
pub fn retain_local_nodes(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let (mut owners, mut moved) = (HashMap::default(), IndexMap::<NodeId, Vec<Field>>::default());
    for unit in nodes_of(module, DebugNode::CompileUnit) {
        for list in ["enums", "globals", "imports"] {
            retain_in_list(module, unit, list, |module, node| {
                let Some(subprogram) = local_owner(module, node, &mut owners) else {
                    return true;
                };
                moved.entry(subprogram).or_default().push(Field::bare(node));
                false
            });
        }
    }
    for (subprogram, nodes) in moved {
        let joined: IndexSet<Field> = list_in(module, subprogram, "retainedNodes")
            .into_iter()
            .chain(nodes)
            .collect();
        set_list(module, subprogram, "retainedNodes", &Vec::from_iter(joined));
    }
    Ok(())
}

/// From LLVM 23, each subprogram needs a type.
pub fn type_subprograms(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let mut unknown_type = None;
    for subprogram in nodes_of(module, DebugNode::Subprogram) {
        if !has(module, subprogram, "type") {
            let types = Field::named(module.pools.str("types"), Value::NULL);
            let ty = *unknown_type.get_or_insert_with(|| module.add_node(Some(DebugNode::SubroutineType), &[types]));
            set_field(module, subprogram, "type", Some(ty));
        }
    }
    Ok(())
}

/// The subprogram of a node whose own scope is that subprogram or one of its blocks.
fn local_owner(module: &Module, node: Value, known: &mut HashMap<NodeId, Option<NodeId>>) -> Option<NodeId> {
    let scope = module.field(module.field(node, "var").unwrap_or(node), "scope")?;
    match module.debug_node(scope)? {
        DebugNode::Subprogram | DebugNode::LexicalBlock | DebugNode::LexicalBlockFile => owner(module, node, known),
        _ => None,
    }
}

/// Either all the files of a unit's subprograms had their source text, or none.
fn drop_partial_sources(conversion: &mut Conversion) {
    let module = &mut *conversion.module;
    let has_source = |node: Value| Some(module.field(module.field(node, "file")?, "source").is_some());
    let differs = |subprogram: NodeId| {
        let of_unit = has_source(module.field(Value::Node(subprogram), "unit")?)?;
        Some(has_source(Value::Node(subprogram))? != of_unit)
    };
    if module.pools.find_str("source").is_some()
        && nodes_of(module, DebugNode::Subprogram)
            .into_iter()
            .any(|id| differs(id) == Some(true))
    {
        nodes_of(module, DebugNode::File)
            .into_iter()
            .for_each(|file| set_field(module, file, "source", None));
        conversion.lose_debug_info("the source text of files");
    }
}

/// String literals have no name.
fn name_variables(module: &mut Module) {
    for variable in nodes_of(module, DebugNode::GlobalVariable) {
        if !has(module, variable, "name") {
            let name = Value::Text(module.pools.str("__unnamed"));
            set_field(module, variable, "name", Some(name));
        }
    }
}

fn count_without_expressions(conversion: &mut Conversion) {
    for subrange in nodes_of(conversion.module, DebugNode::Subrange) {
        let count = conversion.module.field(Value::Node(subrange), "count");
        if count.is_none_or(|count| conversion.module.debug_node(count) == Some(DebugNode::Expression)) {
            set_field(conversion.module, subrange, "count", Some(Value::Int(-1)));
            if count.is_some() {
                conversion.lose_debug_info("computed lengths of arrays");
            }
        }
    }
}

/// An enumerator had 64 bits.
fn drop_wide_enumerators(conversion: &mut Conversion) {
    let module = &mut *conversion.module;
    let is_narrow = |id: NodeId| {
        let number = module
            .pools
            .as_int(module.field(Value::Node(id), "value").unwrap_or(Value::Int(0)));
        let is_unsigned = module.field(Value::Node(id), "isUnsigned") == Some(Value::boolean(true));
        number.is_some_and(|number| {
            if is_unsigned {
                u64::try_from(number).is_ok()
            } else {
                i64::try_from(number).is_ok()
            }
        })
    };
    let wide: IdSet<NodeId> = nodes_of(module, DebugNode::Enumerator)
        .into_iter()
        .filter(|&id| !is_narrow(id))
        .collect();
    if wide.iter().next().is_none() {
        return;
    }
    wide.iter()
        .for_each(|id| set_field(module, id, "value", Some(Value::Int(0))));
    for composite in nodes_of(module, DebugNode::CompositeType) {
        retain_in_list(module, composite, "elements", |_, element| {
            !element.as_node().is_some_and(|id| wide.contains(id))
        });
    }
    conversion.lose_debug_info("enumerators of more than 64 bits");
}

/// Even a variable that is only declared needed a type.
fn type_variables(module: &mut Module) {
    for variable in nodes_of(module, DebugNode::GlobalVariable) {
        if !has(module, variable, "type") {
            let tag = Field::named(
                module.pools.str("tag"),
                Value::Word(module.pools.str("DW_TAG_unspecified_type")),
            );
            let unspecified = module.add_node(Some(DebugNode::BasicType), &[tag]);
            set_field(module, variable, "type", Some(unspecified));
        }
    }
}

/// The subprogram of a declaration serves only the descriptions of call sites, which came later.
fn detach_from_declarations(module: &mut Module) {
    for (_, symbol) in module.symbols.iter_mut() {
        if symbol.function().is_some() && !symbol.is_definition() {
            symbol
                .attachments
                .retain(|attached| !attached.is(&module.pools, MetadataKind::Dbg));
        }
    }
}

/// Takes from lists what older verifiers passed over.
pub fn tidy(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    for composite in nodes_of(module, DebugNode::CompositeType) {
        retain_in_list(module, composite, "elements", |_, element| element != Value::NULL);
    }
    let mut owners = HashMap::default();
    for subprogram in nodes_of(module, DebugNode::Subprogram) {
        retain_in_list(module, subprogram, "retainedNodes", |module, node| {
            owner(module, node, &mut owners) == Some(subprogram)
        });
    }
    Ok(())
}

fn retain_in_list(module: &mut Module, id: NodeId, name: &str, mut keep: impl FnMut(&Module, Value) -> bool) {
    let mut members = list_in(module, id, name);
    let count = members.len();
    members.retain(|member| keep(module, member.value));
    if members.len() < count {
        set_list(module, id, name, &members);
    }
}

/// The subprogram that a node's scopes lead to. `known` has those of the scopes that were passed before.
fn owner(module: &Module, node: Value, known: &mut HashMap<NodeId, Option<NodeId>>) -> Option<NodeId> {
    let scope_of = |node: Value| {
        module
            .field(module.field(node, "var").unwrap_or(node), "scope")?
            .as_node()
    };
    let (mut scope, mut passed) = (scope_of(node), Vec::new());
    while let Some(id) = scope.filter(|&id| !module.node_is(id, DebugNode::Subprogram)) {
        // An entry that is made on the way also ends a cycle.
        if let Some(&found) = known.get(&id) {
            scope = found;
            break;
        }
        known.insert(id, None);
        passed.push(id);
        scope = scope_of(Value::Node(id));
    }
    known.extend(passed.into_iter().map(|id| (id, scope)));
    scope
}
