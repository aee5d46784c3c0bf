//! Carries out the plans: on the functions themselves, and then on their calls.

use super::plan::{Change, Plan, Plans};
use super::promote::VectorCopy;
use super::retype::Renamed;
use super::wrappers::Wrappers;
use crate::analysis::Origins;
use crate::gpu::memory::stack_space;
use crate::gpu::sycl::PARAMETER_DECORATIONS;
use crate::ir::{
    AttrKind, Attrs, Call, Editor, IdSet, InstId, Linkage, LocalId, Module, Opcode, Operand, Param, SymbolId, Tail,
    TypeId, Value, View,
};
use crate::llvm::MetadataKind;
use crate::report::{Action, Journal};

/// Returns the functions that now cast a stack slot to another address space.
pub fn apply(module: &mut Module, wrappers: &mut Wrappers, plans: &Plans, journal: &mut Journal) -> Vec<SymbolId> {
    let mut casting = Vec::new();
    for (&id, plan) in plans {
        let Some((old_result, old_types, variadic)) = module.signature(plan.old_type) else {
            continue;
        };
        let old_types = old_types.to_vec();
        let returned = plan.params.iter().find_map(|change| {
            if let Change::Returned(slot) = change {
                Some(slot.vector)
            } else {
                None
            }
        });
        let result = returned
            .or(plan.result.map(|wrapper| wrapper.vector))
            .unwrap_or(old_result);
        let types: Vec<TypeId> = plan
            .params
            .iter()
            .zip(&old_types)
            .filter_map(|(change, old)| new_type(*change, *old))
            .collect();
        module.symbols[id].ty = module.function_type(result, &types, variadic);
        if module.edit(id, |editor| rewrite_function(editor, wrappers, plan, &old_types)) == Some(true) {
            casting.push(id);
        }

        let symbol = &mut module.symbols[id];
        if plan.changes_abi() {
            symbol.leave_comdat(&mut module.pools);
            symbol.set_linkage(if symbol.linkage.is_local() {
                symbol.linkage
            } else {
                Linkage::Internal
            });
            symbol.attachments.retain(|attached| {
                !module
                    .pools
                    .is_any(attached.kind, &[PARAMETER_DECORATIONS, MetadataKind::Callback.word()])
            });
        }
        let detail = || format!("now {}", crate::text::spell_type(module, module.symbols[id].ty));
        journal.note(Action::Rewritten, "signature", || (module.display_symbol(id), detail()));
    }
    casting
}

/// The type of a parameter afterwards, unless it goes.
fn new_type(change: Change, old: TypeId) -> Option<TypeId> {
    match change {
        Change::None => Some(old),
        Change::Pointer(ty) => Some(ty),
        Change::Value(wrapper) => Some(wrapper.vector),
        Change::Passed(slot) => Some(slot.vector),
        Change::Returned(_) => None,
    }
}

fn new_attrs(module: &mut Module, wrappers: &Wrappers, plan: &Plan, change: Change, old: Attrs) -> Attrs {
    let attrs = match change {
        Change::None | Change::Value(_) => old,
        Change::Pointer(_) => wrappers.retype_attrs(module, old),
        Change::Passed(_) | Change::Returned(_) => Attrs::EMPTY,
    };
    if plan.changes_abi() {
        module.pools.without_attrs(attrs, &[AttrKind::Returned])
    } else {
        attrs
    }
}

/// A parameter as the body knows it, and as it now arrives.
struct Arrival {
    change: Change,
    old: LocalId,
    old_type: TypeId,
    new: LocalId,
}

/// Each changed parameter gets a new local, and the old one is defined from it at the entry. The body stays as it is.
/// Returns whether a new stack slot had to be cast to another address space.
fn rewrite_function(editor: &mut Editor, wrappers: &mut Wrappers, plan: &Plan, old_types: &[TypeId]) -> bool {
    let is_declaration = editor.function().insts.is_empty();
    let old_params = std::mem::take(editor.params_mut());
    let (mut renamed, mut arrivals) = (Renamed::default(), Vec::new());
    for ((old, &change), &old_type) in old_params.iter().zip(&plan.params).zip(old_types) {
        let new = match change {
            _ if is_declaration => old.local,
            Change::Pointer(ty) if ty != old_type => renamed.replace(editor, old.local, ty),
            Change::Value(_) | Change::Passed(_) => editor.new_local_named_as(old.local),
            Change::None | Change::Returned(_) | Change::Pointer(_) => old.local,
        };
        arrivals.push(Arrival {
            change,
            old: old.local,
            old_type,
            new,
        });
        if !matches!(change, Change::Returned(_)) {
            let attrs = new_attrs(editor.module, wrappers, plan, change, old.attrs);
            editor.params_mut().push(Param {
                local: new,
                attrs,
                ..*old
            });
        }
    }
    if is_declaration {
        return false;
    }

    let with_slots: Vec<&Arrival> = arrivals
        .iter()
        .filter(|arrival| matches!(arrival.change, Change::Passed(_) | Change::Returned(_)))
        .collect();
    if !with_slots.is_empty() {
        forget_facts_about(editor, wrappers, &with_slots);
    }
    let stack = stack_space(editor.module);
    let casts_a_slot = with_slots
        .iter()
        .any(|arrival| editor.module.pools.pointer_space(arrival.old_type) != Some(stack));

    editor.after(InstId::ENTRY);
    let mut returned = None;
    for &Arrival {
        change,
        old,
        old_type,
        new,
    } in &arrivals
    {
        let new = Value::Local(new);
        match change {
            Change::Pointer(ty) if ty != old_type => {
                editor.defining(old).insert(View::Cast {
                    opcode: Opcode::BitCast,
                    value: Operand::typed(ty, new),
                    to: old_type,
                });
            }
            Change::Value(wrapper) => wrapper.wrap(editor, old, new),
            Change::Passed(slot) => {
                let pointer = define_slot(editor, slot, old, old_type);
                editor.insert_aligned(
                    View::Store {
                        value: Operand::typed(slot.vector, new),
                        pointer,
                    },
                    slot.align,
                );
            }
            Change::Returned(slot) => returned = Some((slot, define_slot(editor, slot, old, old_type))),
            Change::None | Change::Pointer(_) => {}
        }
    }
    for id in editor.ids() {
        let View::Return { value } = editor.view(id) else {
            continue;
        };
        let vector = match (returned, plan.result, value) {
            (Some((slot, pointer)), ..) => editor.before(id).insert_aligned(
                View::Load {
                    ty: slot.vector,
                    pointer,
                },
                slot.align,
            ),
            (None, Some(wrapper), Some(wrapped)) => wrapper.open(editor.before(id), wrapped.value),
            _ => continue,
        };
        editor.replace(id, View::Return { value: Some(vector) });
    }
    renamed.move_debug_info(editor);
    casts_a_slot
}

/// Defines `old`, a pointer of type `old_type`, as the address of a new stack slot.
fn define_slot(editor: &mut Editor, slot: VectorCopy, old: LocalId, old_type: TypeId) -> Operand {
    let space = stack_space(editor.module);
    let alloca = View::Alloca {
        ty: slot.vector,
        count: None,
        space,
    };
    if editor.module.pools.pointer_space(old_type) == Some(space) {
        return editor.defining(old).insert_aligned(alloca, slot.align);
    }
    let address = editor.insert_aligned(alloca, slot.align);
    editor.defining(old).insert(View::Cast {
        opcode: Opcode::AddrSpaceCast,
        value: address,
        to: old_type,
    });
    address
}

/// Drops what was true of the caller's memory, and is not of the stack slots that these parameters become.
fn forget_facts_about(editor: &mut Editor, wrappers: &mut Wrappers, with_slots: &[&Arrival]) {
    let origins = Origins::new(editor.module, &mut wrappers.layout, editor.function());
    let slots: IdSet<LocalId> = with_slots.iter().map(|arrival| arrival.old).collect();
    for id in editor.ids() {
        let is_slot = |arg: &Operand| {
            origins
                .of(editor.module, arg.value)
                .base
                .as_local()
                .is_some_and(|base| slots.contains(base))
        };
        // `tail` promises that the callee touches no stack slot of its caller.
        if matches!(editor.view(id), View::Call(call) if call.args.iter().any(is_slot)) {
            editor.inst_mut(id).tail.take_if(|tail| *tail == Tail::Allowed);
        }
        editor.detach(id, &[MetadataKind::InvariantLoad, MetadataKind::InvariantGroup]);
    }
}

/// Returns whether the arguments of a call through a pointer changed, for which there is no plan.
pub fn rewrite_calls(
    module: &mut Module,
    wrappers: &mut Wrappers,
    plans: &Plans,
    scope: &IdSet<SymbolId>,
    journal: &mut Journal,
) -> bool {
    let is_opaque = module.dialect.has_opaque_pointers();
    let mut rewritten = 0;
    for caller in module.symbols.ids() {
        module.edit(caller, |editor| {
            for id in editor.ids() {
                let View::Call(call) = editor.view(id) else { continue };
                if let Some((callee, plan)) = plan_for(editor.module, plans, call) {
                    rewrite_call(editor, wrappers, id, callee, plan);
                } else if is_opaque
                    && call.callee.as_local().is_some()
                    && scope.contains(caller)
                    && editor.inst(id).tail != Some(Tail::Required)
                {
                    rewritten += retype_arguments(editor, wrappers, id);
                }
            }
        });
    }
    journal.count(Action::Rewritten, "indirect argument", rewritten);
    rewritten > 0
}

/// The callee and its plan, if the call is one that the plan covers.
fn plan_for<'p>(module: &Module, plans: &'p Plans, call: Call) -> Option<(SymbolId, &'p Plan)> {
    let callee = module.pools.strip_casts(call.callee).as_symbol()?;
    let plan = plans.get(&callee)?;
    // With typed pointers, the callee is by now a cast to its old type.
    let is_direct = if module.dialect.has_opaque_pointers() {
        call.callee == Value::Symbol(callee)
    } else {
        !changes_space(module, call.callee)
    };
    (is_direct && module.call_fits(call, plan.old_type)).then_some((callee, plan))
}

/// Whether a constant is an `addrspacecast`, under any other casts. A call through one states that address space.
fn changes_space(module: &Module, mut value: Value) -> bool {
    while let Some(view) = module.pools.view(value) {
        match view.derived_from() {
            Some(source)
                if !matches!(
                    view,
                    View::Cast {
                        opcode: Opcode::AddrSpaceCast,
                        ..
                    }
                ) =>
            {
                value = source.value
            }
            _ => return true,
        }
    }
    false
}

/// Returns how many arguments changed.
fn retype_arguments(editor: &mut Editor, wrappers: &Wrappers, id: InstId) -> usize {
    let parts = editor.parts(id);
    let Some(call) = parts.call() else { return 0 };
    let args: Vec<Operand> = call
        .args
        .iter()
        .map(|arg| Operand {
            attrs: wrappers.retype_attrs(editor.module, arg.attrs),
            ..*arg
        })
        .collect();
    editor.replace(id, View::Call(Call { args: &args, ..call }));
    args.iter().zip(call.args).filter(|(new, old)| new != old).count()
}

/// Where a vector that is now returned used to be written.
struct ResultPlace {
    vector: TypeId,
    pointer: Operand,
    align: u64,
}

fn rewrite_call(editor: &mut Editor, wrappers: &Wrappers, id: InstId, callee: SymbolId, plan: &Plan) {
    let parts = editor.parts(id);
    let Some(call) = parts.call() else { return };
    editor.before(id);
    let (mut args, mut returned) = (Vec::new(), None);
    for (&arg, &change) in call.args.iter().zip(&plan.params) {
        let stated_align = editor.module.pools.alignment(arg.attrs).unwrap_or(1);
        let passed = match change {
            Change::None => arg,
            Change::Pointer(to) if arg.ty != Some(to) && arg.value.as_local().is_some() => editor.insert(View::Cast {
                opcode: Opcode::BitCast,
                value: arg,
                to,
            }),
            Change::Pointer(to) => Operand::typed(to, editor.module.pools.pointer_cast(arg.plain(), to)),
            Change::Value(wrapper) => wrapper.open(editor, arg.value),
            Change::Passed(slot) => editor.insert_aligned(
                View::Load {
                    ty: slot.vector,
                    pointer: arg,
                },
                stated_align.max(slot.caller_align),
            ),
            Change::Returned(slot) => {
                returned = Some(ResultPlace {
                    vector: slot.vector,
                    pointer: arg,
                    align: stated_align.max(slot.caller_align),
                });
                continue;
            }
        };
        args.push(Operand {
            attrs: new_attrs(editor.module, wrappers, plan, change, arg.attrs),
            ..passed
        });
    }
    args.extend_from_slice(&call.args[plan.params.len()..]);
    let ty = editor.module.stated_call_type(editor.module.symbols[callee].ty);
    editor.replace(
        id,
        View::Call(Call {
            ty,
            callee: Value::Symbol(callee),
            args: &args,
            ..call
        }),
    );
    if returned.is_none() && plan.result.is_none() {
        return;
    }

    let vector = editor.new_local();
    let old = editor.inst_mut(id).result.replace(vector);
    editor.after(id);
    if let Some(ResultPlace {
        vector: ty,
        pointer,
        align,
    }) = returned
    {
        editor.insert_aligned(
            View::Store {
                value: Operand::typed(ty, Value::Local(vector)),
                pointer,
            },
            align,
        );
    } else if let (Some(wrapper), Some(old)) = (plan.result, old) {
        wrapper.wrap(editor, old, Value::Local(vector));
    }
}
