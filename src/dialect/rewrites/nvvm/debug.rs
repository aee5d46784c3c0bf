//! The debug info that libNVVM refuses, or crashes on.

use super::OLDER_READER;
use super::optimizer::forbid_inlining;
use crate::collections::{HashMap, IndexSet};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::rewrites::debug::directives::DIRECTIVES_ONLY;
use crate::dialect::rewrites::debug::{list_in, set_field, set_list};
use crate::ir::{DebugKind, Field, Module, NodeId, Replacements, Value};

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    merge_units(module);
    if !module
        .rows(Module::COMPILE_UNITS)
        .iter()
        .any(|&unit| is_full(module, unit))
    {
        return Ok(());
    }
    keep_frames(conversion);
    if conversion.release == OLDER_READER {
        make_unions_of_variants(conversion);
    }
    Ok(())
}

fn has_word(module: &Module, node: Value, field: &str, word: &str) -> bool {
    matches!(module.field(node, field), Some(Value::Word(own)) if module.pools.is(own, word))
}

fn is_full(module: &Module, unit: Value) -> bool {
    has_word(module, unit, "emissionKind", "FullDebug")
}

/// libNVVM expects full debug info only with `-g`, where it does not inline. If it does inline a function that has a variable in
/// memory, it may fail on that variable, or write debug info that `ptxas` refuses.
fn keep_frames(conversion: &mut Conversion) {
    let functions = conversion.functions(|module, symbol| {
        let Some(body) = symbol.body() else { return false };
        let is_declaration = |inst| module.debug_kind(body, inst) == Some(DebugKind::Declare);
        body.insts.iter().any(is_declaration)
    });
    forbid_inlining(conversion.module, functions.into_iter());
}

/// The older reader crashes on a variant part, which Rust's enums have. A union still shows the members of each variant.
fn make_unions_of_variants(conversion: &mut Conversion) {
    let module = &mut *conversion.module;
    let is_variant_part = |module: &Module, node: Value| has_word(module, node, "tag", "DW_TAG_variant_part");
    let mut changed: Vec<(NodeId, Vec<Field>)> = Vec::new();
    for (id, _) in module.nodes.iter() {
        let own = list_in(module, id, "elements");
        if !is_variant_part(module, Value::Node(id)) && !own.iter().any(|member| is_variant_part(module, member.value))
        {
            continue;
        }
        let mut members = Vec::new();
        for member in own {
            match member.value.as_node().filter(|_| is_variant_part(module, member.value)) {
                Some(part) => members.extend(list_in(module, part, "elements")),
                None => members.push(member),
            }
        }
        changed.push((id, members));
    }
    let union = Value::Word(module.pools.str("DW_TAG_union_type"));
    for (id, members) in &changed {
        set_field(module, *id, "tag", Some(union));
        set_field(module, *id, "discriminator", None);
        set_list(module, *id, "elements", members);
    }
    if !changed.is_empty() {
        conversion.lose_debug_info("which variant of an enum is active");
    }
}

/// libNVVM takes only one compile unit. So the first of those that have the most debug info takes over all the others.
fn merge_units(module: &mut Module) {
    let units: IndexSet<NodeId> = module
        .rows(Module::COMPILE_UNITS)
        .iter()
        .filter_map(|unit| unit.as_node())
        .collect();
    if units.len() < 2 {
        return;
    }
    let by_kind = |kind| {
        units
            .iter()
            .find(|&&unit| has_word(module, Value::Node(unit), "emissionKind", kind))
    };
    let kinds = ["FullDebug", DIRECTIVES_ONLY, "LineTablesOnly"];
    let kept = kinds.into_iter().find_map(by_kind).copied().unwrap_or(units[0]);
    for list in ["enums", "retainedTypes", "globals", "imports", "macros"] {
        let members: IndexSet<Field> = units.iter().flat_map(|&unit| list_in(module, unit, list)).collect();
        set_list(module, kept, list, &Vec::from_iter(members));
    }
    let mut replacements = HashMap::default();
    for &unit in units.iter().filter(|&&unit| unit != kept) {
        replacements.insert(Value::Node(unit), Value::Node(kept));
        module.nodes.remove(unit);
    }
    module.rewrite(Replacements(&replacements));
    *module.rows_mut(Module::COMPILE_UNITS) = vec![Value::Node(kept)];
}
