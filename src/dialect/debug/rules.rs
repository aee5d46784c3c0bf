//! What some releases' verifiers ask of debug info. One fault makes LLVM throw all of it away.

use super::{list_in, set_field, set_list};
use crate::collections::IndexMap;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::ir::{Field, Module, NodeId, Value, dwarf};

/// The tags that a kind of node has had only since some release, and the tag that stands in for each.
const NEW_TAGS: [(&str, &str, u8, &str); 8] = [
    ("DIBasicType", "string_type", 12, "unspecified_type"),
    ("DIDerivedType", "set_type", 13, "typedef"),
    ("DIDerivedType", "immutable_type", 14, "const_type"),
    ("DIDerivedType", "variable", 18, "member"),
    ("DIDerivedType", "LLVM_ptrauth_type", 19, "typedef"),
    ("DIDerivedType", "template_alias", 19, "typedef"),
    ("DICompositeType", "namelist", 14, "structure_type"),
    ("DICompositeType", "variant", 21, "structure_type"),
];

fn nodes_of(module: &Module, kind: &str) -> Vec<NodeId> {
    let Some(kind) = module.pools.find_str(kind) else { return Vec::new() };
    module.nodes.iter().filter(|(_, node)| node.kind == Some(kind)).map(|(id, _)| id).collect()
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
    if release < 17 {
        move_retained_nodes(conversion);
        drop_partial_sources(conversion);
    }
    if release < 15 {
        name_variables(conversion.module);
    }
    if release < 11 {
        count_without_expressions(conversion);
    }
    if release < 9 {
        detach_from_declarations(conversion.module);
    }
    Ok(())
}

fn lower_tags(conversion: &mut Conversion) {
    let module = &mut *conversion.module;
    let mut changes = Vec::new();
    for (kind, tag, _, older) in NEW_TAGS.into_iter().filter(|(_, _, since, _)| conversion.release < *since) {
        let [tag, older] = [tag, older].map(|name| format!("{}{name}", dwarf::TAGS.prefix));
        if let (Some(kind), Some(tag)) = (module.pools.find_str(kind), module.pools.find_str(tag)) {
            changes.push((kind, Value::Word(tag), Value::Word(module.pools.str(older))));
        }
    }
    for (_, node) in module.nodes.iter_mut() {
        for &(_, tag, older) in changes.iter().filter(|(kind, ..)| node.kind == Some(*kind)) {
            node.fields.iter_mut().filter(|field| field.value == tag).for_each(|field| field.value = older);
        }
    }
}

/// A subprogram could retain only variables and labels. The unit listed what else a function declares.
fn move_retained_nodes(conversion: &mut Conversion) {
    let module = &mut *conversion.module;
    let mut moved: IndexMap<(NodeId, &str), Vec<Field>> = IndexMap::default();
    for subprogram in nodes_of(module, "DISubprogram") {
        let is_local = |node: &Field| matches!(module.node_kind(node.value), b"DILocalVariable" | b"DILabel");
        let (locals, others): (Vec<Field>, Vec<Field>) =
            list_in(module, subprogram, "retainedNodes").into_iter().partition(is_local);
        if others.is_empty() {
            continue;
        }
        if let Some(Value::Node(unit)) = module.field(Value::Node(subprogram), "unit") {
            for node in others {
                let list = match module.node_kind(node.value) {
                    b"DIImportedEntity" => "imports",
                    b"DIGlobalVariableExpression" => "globals",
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

/// Either all files had their source text, or none.
fn drop_partial_sources(conversion: &mut Conversion) {
    let module = &mut *conversion.module;
    let files = nodes_of(module, "DIFile");
    let with_source: Vec<NodeId> =
        files.iter().copied().filter(|&file| module.field(Value::Node(file), "source").is_some()).collect();
    if conversion.source >= 15 && !with_source.is_empty() && with_source.len() < files.len() {
        with_source.into_iter().for_each(|file| set_field(module, file, "source", None));
        conversion.lose_debug_info("the source text of some files");
    }
}

/// String literals have no name.
fn name_variables(module: &mut Module) {
    for variable in nodes_of(module, "DIGlobalVariable") {
        if !has(module, variable, "name") {
            let name = Value::Text(module.pools.str("__unnamed"));
            set_field(module, variable, "name", Some(name));
        }
    }
}

fn count_without_expressions(conversion: &mut Conversion) {
    for subrange in nodes_of(conversion.module, "DISubrange") {
        let count = conversion.module.field(Value::Node(subrange), "count");
        if count.is_none_or(|count| conversion.module.node_kind(count) == b"DIExpression") {
            set_field(conversion.module, subrange, "count", Some(Value::Int(-1)));
            count.inspect(|_| conversion.lose_debug_info("computed lengths of arrays"));
        }
    }
}

/// The subprogram of a declaration serves only the descriptions of call sites, which came later.
fn detach_from_declarations(module: &mut Module) {
    for (_, symbol) in module.symbols.iter_mut() {
        if symbol.function().is_some() && !symbol.is_definition() {
            symbol.attachments.retain(|attached| !module.pools.is(attached.kind, "dbg"));
        }
    }
}
