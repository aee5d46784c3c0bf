//! The ways to say where a variable is. A place that a release cannot say becomes unknown, and never a wrong one.

use super::records::{Description, has_kind, undeclare};
use super::{nodes, set_field};
use crate::collections::{HashSet, IndexSet};
use crate::dialect::builder::undefined;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::survey::{DebugField, Survey};
use crate::dialect::walks::for_each_symbol;
use crate::ir::{Constant, DebugKind, DebugStyle, Field, Module, NodeKind, Opcode, Operand, Pools, TypeId, Value};
use crate::llvm::{DebugNode, MetadataKind, Releases};

const LISTS_SINCE: u8 = DebugNode::ArgList.row().releases.first;

/// The releases that can say where all of a module's variables are.
pub fn releases(module: &Module, survey: &Survey) -> Releases {
    let limited = DebugKind::KNOWN
        .into_iter()
        .filter(|kind| kind.releases() != Releases::ALL);
    let of_kinds = limited
        .filter(|&kind| has_kind(module, survey, kind))
        .map(DebugKind::releases);
    let is_about_places = |field: &&DebugField| {
        matches!(
            field.kind.known(),
            Some(DebugNode::Expression | DebugNode::ArgList | DebugNode::AssignId)
        )
    };
    let fields = survey.debug_fields.iter().filter(is_about_places);
    Releases::common(of_kinds.chain(fields.map(|&field| nodes::releases_of(&module.pools, field))))
}

fn is_too_new(module: &Module, expression: Value, release: u8) -> bool {
    let kind = NodeKind::Known(DebugNode::Expression);
    module.node_kind(expression) == Some(kind)
        && module
            .fields(expression)
            .iter()
            .any(|part| release < nodes::releases_of(&module.pools, DebugField::new(kind, part)).first)
}

fn is_operator(pools: &Pools, part: &Field, name: &str) -> bool {
    matches!(part.value, Value::Word(word) if pools.is(word, name))
}

fn expression(pools: &mut Pools, parts: &[Field]) -> Value {
    pools.inline_node(Some(DebugNode::Expression), parts)
}

/// An expression's parts, and those at its end that say which fragment of the variable it is about.
fn split_fragment(module: &Module, expression: Value) -> (Vec<Field>, Vec<Field>) {
    let parts = module.fields(expression);
    let fragment = parts
        .iter()
        .position(|part| is_operator(&module.pools, part, "DW_OP_LLVM_fragment"));
    let (place, fragment) = parts.split_at(fragment.unwrap_or(parts.len()));
    (place.to_vec(), fragment.to_vec())
}

fn needs_work(module: &Module, said: &Description, release: u8) -> bool {
    let is_list = |value: Value| release < LISTS_SINCE && module.debug_node(value) == Some(DebugNode::ArgList);
    !said.kind.releases().contains(release)
        || said
            .operands
            .iter()
            .any(|&value| is_list(value) || is_too_new(module, value, release))
}

/// Returns what was lost, if anything.
fn rewrite(module: &mut Module, said: &mut Description, release: u8) -> Option<&'static str> {
    let [mut place, variable, old, ..] = said.operands[..] else {
        return None;
    };
    let (mut parts, fragment) = split_fragment(module, old);
    let mut lost = None;
    match said.kind {
        DebugKind::Addr => parts.push(Field::bare(Value::Word(module.pools.str("DW_OP_deref")))),
        DebugKind::Assign => lost = Some("the stack slots of variables whose assignments are tracked"),
        _ => {}
    }
    if said.kind != DebugKind::Declare {
        said.kind = DebugKind::Value;
    }
    // A list of one, which is used once and at the start, is the same as its member.
    let mut is_list = release < LISTS_SINCE && module.debug_node(place) == Some(DebugNode::ArgList);
    if let (
        true,
        &[
            Field {
                ty: Some(ty), value, ..
            },
        ],
    ) = (is_list, module.fields(place))
        && parts
            .first()
            .is_some_and(|first| is_operator(&module.pools, first, "DW_OP_LLVM_arg"))
    {
        parts.drain(..parts.len().min(2));
        (place, is_list) = (
            module.pools.constant(Constant::AsMetadata(Operand::typed(ty, value))),
            false,
        );
    }
    let mut new = expression(&mut module.pools, &[parts, fragment.clone()].concat());
    if is_list || is_too_new(module, new, release) {
        place = module.pools.constant(Constant::AsMetadata(undefined(TypeId::I32)));
        (said.kind, new) = (DebugKind::Value, expression(&mut module.pools, &fragment));
        lost = Some("the places of variables that need a newer expression");
    }
    said.operands = vec![place, variable, new];
    lost
}

/// Rewrites the descriptions and the expressions that the target lacks.
pub fn convert(conversion: &mut Conversion) -> Outcome {
    let (release, mut losses) = (conversion.release, IndexSet::default());
    conversion.edit_each(
        |module, function, inst| {
            Description::of(module, function, inst).is_some_and(|said| needs_work(module, &said, release))
        },
        |builder, id| {
            let Some(mut said) = Description::at(builder, id) else {
                return Ok(());
            };
            losses.extend(rewrite(builder.module(), &mut said, release));
            let is_record = builder.editor.inst(id).opcode == Opcode::DebugRecord;
            said.replace(
                builder,
                id,
                if is_record {
                    DebugStyle::Records
                } else {
                    DebugStyle::Intrinsics
                },
            );
            Ok(())
        },
    )?;
    losses.into_iter().for_each(|lost| conversion.lose_debug_info(lost));
    for kind in DebugKind::KNOWN
        .into_iter()
        .filter(|kind| !kind.releases().contains(release))
    {
        undeclare(conversion, kind);
    }
    if !MetadataKind::AssignId.row().releases.contains(release)
        && let Some(assignment) = conversion.module.pools.find_str(MetadataKind::AssignId)
    {
        for_each_symbol(conversion.module, conversion.threads, |symbol| {
            symbol
                .function_mut()
                .into_iter()
                .for_each(|body| body.retain_attachments(|attached| attached.kind != assignment));
        });
    }
    drop_new_expressions(conversion);
    Ok(())
}

/// Takes the expressions that are too new from the nodes that have them.
fn drop_new_expressions(conversion: &mut Conversion) {
    let (module, release) = (&mut *conversion.module, conversion.release);
    let (mut placeless, mut has_lost) = (HashSet::default(), false);
    for id in module.nodes.ids() {
        let too_new = module.nodes[id]
            .fields
            .iter()
            .filter(|field| is_too_new(module, field.value, release));
        let names: Vec<String> = too_new
            .filter_map(|field| Some(crate::ir::string::lossy(&module.pools[field.name?])))
            .collect();
        for name in names {
            has_lost = true;
            let is_variable = module.node_is(id, DebugNode::GlobalVariableExpression);
            let empty = is_variable.then(|| expression(&mut module.pools, &[]));
            set_field(module, id, &name, empty);
            placeless.extend(is_variable.then_some(Value::Node(id)));
        }
    }
    for (_, symbol) in module.symbols.iter_mut() {
        symbol
            .attachments
            .retain(|attached| !placeless.contains(&attached.node));
    }
    if has_lost {
        conversion.lose_debug_info("places and bounds that need a newer expression");
    }
}
