//! Metadata on instructions that an older release would refuse or misread. A kind that it does not know is harmless.

use crate::dialect::conversion::{Conversion, Outcome};
use crate::ir::{Attachment, AttrKind, Function, Inst, Module, Value, View};
use crate::llvm::MetadataKind;
use crate::llvm::intrinsics::{Intrinsic, Namespace};

/// From this release, a load that breaks its `!range`, `!nonnull` or `!align` gives poison, so it may have been moved
/// to where it does. Before, that was undefined behaviour.
const POISON_SINCE: u8 = 17;
const SCOPE_DECLARATIONS_SINCE: u8 = 12;
/// The kinds that [`DropRules::drops`] may drop.
const KINDS: [MetadataKind; 7] = [
    MetadataKind::Range,
    MetadataKind::NonNull,
    MetadataKind::Align,
    MetadataKind::Annotation,
    MetadataKind::Prof,
    MetadataKind::AliasScope,
    MetadataKind::NoAlias,
];

struct DropRules {
    release: u8,
    loses_load_facts: bool,
    /// Without the calls that declare them, scopes would be wrong once a loop is unrolled.
    loses_scopes: bool,
}

impl DropRules {
    fn drops(&self, module: &Module, function: &Function, inst: &Inst, attached: &Attachment) -> bool {
        let fields = || module.fields(attached.node).iter().map(|field| field.value);
        let is_unsafe_fact = || self.loses_load_facts && !is_defined(module, function, inst);
        let Some(kind) = attached.known_kind(&module.pools) else {
            return false;
        };
        if kind.row().is_poison_generating && is_unsafe_fact() {
            return true;
        }
        match kind {
            MetadataKind::Range => self.release < 17 && gives_vector(module, function.view(inst)),
            MetadataKind::Annotation => {
                self.release < 17 && fields().any(|field| module.metadata_string(field).is_none())
            }
            MetadataKind::Prof => fields()
                .next()
                .is_some_and(|first| module.is_metadata_string(first, "unknown")),
            MetadataKind::AliasScope | MetadataKind::NoAlias => self.loses_scopes,
            _ => false,
        }
    }
}

/// Whether it is undefined behaviour anyway if the result of a load or a call is poison.
fn is_defined(module: &Module, function: &Function, inst: &Inst) -> bool {
    match function.call(inst) {
        Some(call) => {
            module.pools.has_attr(inst.result_attrs(), &[AttrKind::NoUndef])
                || module.callee_namespace(call.callee) == Some(Namespace::SpecialRegister)
        }
        None => module
            .attachment(function.attachments(inst), MetadataKind::NoUndef)
            .is_some(),
    }
}

fn gives_vector(module: &Module, view: View) -> bool {
    match view {
        View::Load { ty, .. } => module.pools.lanes(ty).is_some(),
        View::Call(call) => module.pools.lanes(module.call_result(call)).is_some(),
        _ => false,
    }
}

/// Drops the attachments that the target would refuse, or would take as a stronger promise than the source made.
pub fn lower(conversion: &mut Conversion) -> Outcome {
    let (may_be_newer, may_give_poison) = (
        conversion.may_be_since(conversion.release + 1),
        conversion.may_be_since(POISON_SINCE),
    );
    let (module, release) = (&mut *conversion.module, conversion.release);
    if release < 19 {
        drop_expected_from_branch_weights(module);
    }
    if !may_be_newer
        || !KINDS
            .iter()
            .any(|&kind| conversion.survey.has_attachment(&module.pools, kind))
    {
        return Ok(());
    }
    let rules = DropRules {
        release,
        loses_load_facts: release < POISON_SINCE && may_give_poison,
        loses_scopes: release < SCOPE_DECLARATIONS_SINCE
            && module
                .find_symbol(Intrinsic::ExperimentalNoaliasScopeDecl.name())
                .is_some(),
    };
    conversion.edit_each(
        |module, function, inst| {
            function
                .attachments(inst)
                .iter()
                .any(|attached| rules.drops(module, function, inst, attached))
        },
        |builder, id| {
            let (module, function) = (&*builder.editor.module, builder.editor.function());
            let attachments = function.attachments(&function[id]).iter();
            let dropped = attachments.filter(|attached| rules.drops(module, function, &function[id], attached));
            let kinds: Vec<MetadataKind> = dropped
                .filter_map(|attached| attached.known_kind(&module.pools))
                .collect();
            builder.editor.detach(id, &kinds);
            Ok(())
        },
    )
}

/// Takes `!"expected"` out of branch weights.
fn drop_expected_from_branch_weights(module: &mut Module) {
    let [Some(weights), Some(origin)] =
        ["branch_weights", "expected"].map(|text| module.pools.find_str(text).map(Value::MetadataString))
    else {
        return;
    };
    for (_, node) in module.nodes.iter_mut() {
        if let [first, second, rest @ ..] = &*node.fields
            && (first.value, second.value) == (weights, origin)
        {
            node.fields = [&[*first], rest].concat().into();
        }
    }
}
