//! `lower-invoke-simd`: turns `__builtin_invoke_simd(helper, target, args...)` into a call of a helper that calls
//! its target directly.
//!
//! It always marks helpers and targets for Intel's back end. It never rewrites a call whose target could vary.

mod sites;

use self::sites::{InvokeSimdCall, find_sites};
use crate::Options;
use crate::analysis::{Roots, UseGraph};
use crate::collections::HashMap;
use crate::error::Error;
use crate::gpu::sycl;
use crate::ir::{
    Attachment, Attr, AttrKind, Call, Field, Function, InstId, Linkage, Module, Name, Operand, Param, Symbol, SymbolId,
    SymbolKind, TypeId, Value, View,
};
use crate::report::{Action, Journal};
use crate::transform::{CommonNodes, clone_function};

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    if !module
        .symbols
        .iter()
        .any(|(id, _)| sycl::is_invoke_simd(module.name_of(id)))
    {
        return Ok(false);
    }
    let mut lowering = Lowering::default();
    // A helper's copy knows its target, which may settle a call inside it.
    let unlowered = loop {
        let sites = find_sites(module, &Roots::find(module, options)?);
        let mut has_lowered = false;
        for site in sites.iter().filter(|site| !site.target_calls.is_empty()) {
            let (Some(helper), Some(target)) = (site.helper, site.target) else {
                continue;
            };
            lowering.lower(module, site, helper, target);
            has_lowered = true;
            journal.note(Action::Rewritten, "call", || {
                (
                    module.display_symbol(site.caller),
                    format!("invokes {} directly", module.display_symbol(target)),
                )
            });
        }
        if !has_lowered {
            break sites;
        }
        release_unused_helpers(module, lowering.helpers.keys().map(|(helper, _)| *helper).collect());
    };
    let mut marks = 0;
    for site in unlowered {
        let caller = module.display_symbol(site.caller);
        match (site.helper, site.target) {
            (Some(helper), _) => {
                marks += mark_helper(module, helper);
                journal.note(Action::Kept, "call", || (caller, "its target is not known".to_owned()));
            }
            (None, Some(target)) => marks += usize::from(module.add_string_attr(target, sycl::STACK_CALL)),
            (None, None) => journal.note(Action::Kept, "call", || {
                (caller, "it has no helper, and its target is not known".to_owned())
            }),
        }
    }
    journal.count(Action::Rewritten, "mark", marks);
    Ok(marks > 0 || !lowering.helpers.is_empty())
}

/// What the name of the built-in gains in a call that is lowered.
const DIRECT: &str = "_direct";

/// What has been made so far, so that equal calls share it.
#[derive(Default)]
struct Lowering {
    helpers: HashMap<(SymbolId, SymbolId), SymbolId>,
    builtins: HashMap<(Value, TypeId), SymbolId>,
    common_nodes: CommonNodes,
}

impl Lowering {
    fn lower(&mut self, module: &mut Module, site: &InvokeSimdCall, helper: SymbolId, target: SymbolId) {
        let direct = *self
            .helpers
            .entry((helper, target))
            .or_insert_with(|| specialize(module, helper, target, &site.target_calls, &mut self.common_nodes));
        module.add_string_attr(target, sycl::INVOKE_SIMD_TARGET);
        module.edit(site.caller, |editor| {
            let parts = editor.parts(site.call);
            let Some(
                call @ Call {
                    args: [old_helper, _target, others @ ..],
                    ..
                },
            ) = parts.call()
            else {
                return;
            };
            let module = &mut *editor.module;
            let mut args = vec![Operand {
                attrs: old_helper.attrs,
                ..Operand::typed(module.address_type(direct), Value::Symbol(direct))
            }];
            args.extend_from_slice(others);
            let lowered = Call {
                ty: module.call_result(call),
                args: &args,
                ..call
            };
            let (old, signature) = (module.pools.strip_casts(call.callee), module.call_signature(lowered));
            let builtin = *self
                .builtins
                .entry((old, signature))
                .or_insert_with(|| declare_like(module, old, signature, &args));
            editor.replace(
                site.call,
                View::Call(Call {
                    callee: Value::Symbol(builtin),
                    ..lowered
                }),
            );
        });
    }
}

/// A copy of `helper` in which its first parameter is `target`.
fn specialize(
    module: &mut Module,
    helper: SymbolId,
    target: SymbolId,
    target_calls: &[InstId],
    common: &mut CommonNodes,
) -> SymbolId {
    let suffix = format!("_for_{}", module.display_symbol(target).replace('.', "_"));
    let name = module.free_name(helper, &suffix);
    // A link merges copies by name, so one is visible only if its name means the same pair in every module.
    let is_known_everywhere = |id: SymbolId| !module.symbols[id].linkage.is_local() && !module.name_of(id).is_empty();
    let is_visible = is_known_everywhere(helper)
        && is_known_everywhere(target)
        && module.pools[name] == [module.name_of(helper), b"_for_", module.name_of(target)].concat();
    let direct = clone_function(module, helper, name, common);
    if is_visible {
        module.symbols[direct].linkage = Linkage::WeakOdr;
    }
    let Some((result, [first, rest @ ..], variadic)) = module.signature(module.symbols[helper].ty) else {
        return direct;
    };
    let (first, rest) = (*first, rest.to_vec());
    module.symbols[direct].ty = module.function_type(result, &rest, variadic);
    let (address, space) = (
        module.address_as(target, first),
        module.space_of(&module.symbols[target]),
    );
    let stated_space = module.symbols[target].modifiers.space.map(Attr::AddrSpace);
    module.edit(direct, |editor| {
        let param = editor.params_mut().remove(0).local;
        editor.replace_uses(param, address);
        for &id in target_calls {
            let parts = editor.parts(id);
            let Some(call) = parts.call() else { continue };
            let signature = editor.module.call_signature(call);
            let pointer = editor.module.pointer_to(signature, space);
            let callee = editor.module.address_as(target, pointer);
            editor.set_callee(id, callee);
            let result_attrs = editor.module.pools.edited(editor.inst(id).result_attrs(), |attrs, _| {
                attrs.retain(|attr| !matches!(attr, Attr::AddrSpace(_)));
                attrs.extend(stated_space);
            });
            editor.inst_mut(id).set_result_attrs(result_attrs);
            // With debug info, only a call through a pointer may lack a location.
            editor.require_location(id);
        }
    });
    mark_helper(module, direct);
    direct
}

/// Declares the built-in again, with another signature.
fn declare_like(module: &mut Module, old: Value, ty: TypeId, args: &[Operand]) -> SymbolId {
    let old = old.as_symbol().expect("the built-in's name is not an intrinsic's");
    let name = Name::Named(module.free_name(old, DIRECT));
    let mut function = Function::default();
    for arg in args {
        // Other attributes hold for one call only, and the declaration is shared.
        let attrs = module.pools.edited(arg.attrs, |attrs, _| {
            attrs.retain(|&attr| {
                attr.is_any(&[
                    AttrKind::ByVal,
                    AttrKind::ByRef,
                    AttrKind::ZExt,
                    AttrKind::SExt,
                    AttrKind::InReg,
                ])
            });
        });
        let local = function.new_local();
        function.params.push(Param {
            local,
            attrs,
            written: false,
        });
    }
    let Symbol {
        line,
        modifiers,
        result_attrs,
        properties,
        ..
    } = module.symbols[old];
    let (linkage, attachments, kind) = (Linkage::External, Vec::new(), SymbolKind::Function(function));
    let mut declaration = Symbol {
        name,
        line,
        linkage,
        modifiers,
        result_attrs,
        ty,
        properties,
        attachments,
        kind,
    };
    declaration.leave_comdat(&mut module.pools);
    module.add_symbol(declaration)
}

/// Makes a helper a vector function that, unless it is local, no clean-up discards. Returns how many marks it lacked.
fn mark_helper(module: &mut Module, helper: SymbolId) -> usize {
    let mut added = usize::from(module.add_string_attr(helper, sycl::STACK_CALL));
    let linkage = &mut module.symbols[helper].linkage;
    if !linkage.is_local() && *linkage != Linkage::WeakOdr {
        *linkage = Linkage::WeakOdr;
        added += 1;
    }
    for (kind, fields) in [
        (sycl::EXPLICIT_SIMD, &[][..]),
        (sycl::SUB_GROUP_SIZE, &[Field::typed(TypeId::I32, Value::Int(1))]),
    ] {
        if module.attachment(&module.symbols[helper].attachments, kind).is_none() {
            let attachment = Attachment {
                kind: module.pools.str(kind),
                node: module.add_tuple(fields),
            };
            module.symbols[helper].attachments.push(attachment);
            added += 1;
        }
    }
    added
}

/// A helper that nothing passes any more is no target of a pointer, so it need not be a root or an entry point.
fn release_unused_helpers(module: &mut Module, mut helpers: Vec<SymbolId>) {
    let uses = UseGraph::new(module);
    helpers.sort_unstable();
    helpers.retain(|&helper| module.symbols[helper].linkage.is_discardable() && !uses.is_address_taken(helper));
    module.remove_attrs(
        &helpers,
        |pools, attr| matches!(attr, Attr::String(key, _) if pools.is_any(key, &[sycl::REFERENCED_INDIRECTLY, sycl::MODULE_ID])),
    );
}
