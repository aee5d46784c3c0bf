//! Carries out the plans: on the functions themselves, and then on their calls.

use super::plan::{Change, Plan, Plans, call_fits};
use super::promote::Slot;
use super::retype::Renamed;
use super::wrappers::Wrappers;
use crate::analysis::Origins;
use crate::gpu::memory::stack_space;
use crate::gpu::sycl::PARAMETER_DECORATIONS;
use crate::ir::{
    AddrSpace, Attr, Attrs, Call, Constant, Emitter, Function, Id, IdSet, Inst, Linkage, LocalId, Module, Opcode,
    Operand, Param, PointerStyle, SymbolId, Tail, TypeId, Value,
};
use crate::report::{Action, Journal};

pub fn apply(module: &mut Module, wrappers: &mut Wrappers, plans: &Plans, journal: &mut Journal) {
    for (&id, plan) in plans {
        let Some((old_result, old_types, variadic)) = module.signature(plan.old_type) else { continue };
        let old_types = old_types.to_vec();
        let returned = plan
            .params
            .iter()
            .find_map(|change| if let Change::Returned(slot) = change { Some(slot.vector) } else { None });
        let result = returned.or(plan.result.map(|wrapper| wrapper.vector)).unwrap_or(old_result);
        let types: Vec<TypeId> =
            plan.params.iter().zip(&old_types).filter_map(|(change, old)| new_type(*change, *old)).collect();
        module.symbols[id].ty = module.function_type(result, &types, variadic);
        module.edit_function(id, |module, function| rewrite_function(module, wrappers, function, plan, &old_types));

        let symbol = &mut module.symbols[id];
        if plan.changes_abi() {
            symbol.leave_comdat(&mut module.pools);
            symbol.set_linkage(
                if symbol.linkage.is_local() { symbol.linkage } else { Linkage::Internal },
                &mut module.pools,
            );
            symbol
                .attachments
                .retain(|attached| !module.pools.is_any(attached.kind, &[PARAMETER_DECORATIONS, "callback"]));
        }
        let detail = || format!("now {}", crate::text::spell_type(module, module.symbols[id].ty));
        journal.note(Action::Rewritten, "signature", || (module.display_symbol(id), detail()));
    }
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
    if plan.changes_abi() { module.pools.without_attrs(attrs, &["returned"]) } else { attrs }
}

/// Each changed parameter gets a new local, and the old one is defined from it at the entry. The body stays as it is.
fn rewrite_function(
    module: &mut Module,
    wrappers: &mut Wrappers,
    function: &mut Function,
    plan: &Plan,
    old_types: &[TypeId],
) {
    let old_params = std::mem::take(&mut function.params);
    let (mut renamed, mut entries) = (Renamed::default(), Vec::new());
    for ((old, &change), &old_type) in old_params.iter().zip(&plan.params).zip(old_types) {
        let local = match change {
            _ if function.insts.is_empty() => old.local,
            Change::None | Change::Returned(_) => old.local,
            Change::Pointer(ty) if ty == old_type => old.local,
            Change::Pointer(ty) => renamed.replace(function, old.local, ty).value.as_local().unwrap_or(old.local),
            Change::Value(_) | Change::Passed(_) => {
                let new = function.new_local();
                function.locals.swap(old.local.index(), new.index());
                new
            }
        };
        entries.push((change, old.local, old_type, Value::Local(local)));
        if !matches!(change, Change::Returned(_)) {
            function.params.push(Param { local, attrs: new_attrs(module, wrappers, plan, change, old.attrs), ..*old });
        }
    }
    let has_slot = |change: &Change| matches!(change, Change::Passed(_) | Change::Returned(_));
    let slots: Vec<Value> =
        entries.iter().filter(|entry| has_slot(&entry.0)).map(|entry| Value::Local(entry.1)).collect();
    if !slots.is_empty() {
        forget_facts_about(module, wrappers, function, &slots);
    }

    let (mut entries, mut returned) = (Some(entries), None);
    Emitter::rebuild(function, |emitter, mut inst| {
        if inst.opcode == Opcode::Ret {
            let old = emitter.function.operands(&inst).first().copied();
            let vector = match (returned, plan.result.zip(old)) {
                (Some((Slot { vector, align, .. }, pointer)), _) => {
                    Some(Operand::typed(vector, emitter.load(module, vector, pointer, align)))
                }
                (None, wrapped) => wrapped.map(|(wrapper, old)| wrapper.open(emitter, old.value)),
            };
            vector.into_iter().for_each(|vector| inst.operands = emitter.function.add_operands(&[vector]));
        }
        emitter.keep(inst);
        // The first instruction is the entry's label.
        for (change, old, old_type, new) in entries.take().into_iter().flatten() {
            match change {
                Change::Pointer(ty) if ty != old_type => {
                    _ = emitter.cast(Some(old), Opcode::BitCast, Operand::typed(ty, new), old_type)
                }
                Change::Value(wrapper) => wrapper.wrap(emitter, old, new),
                Change::Passed(slot) => {
                    let pointer = define_slot(module, emitter, slot, old, old_type);
                    emitter.store(module, Operand::typed(slot.vector, new), pointer, slot.align);
                }
                Change::Returned(slot) => returned = Some((slot, define_slot(module, emitter, slot, old, old_type))),
                Change::None | Change::Pointer(_) => {}
            }
        }
    });
    renamed.move_debug_info(module, function);
}

/// Defines `old`, a pointer of type `old_type`, as the address of a new stack slot.
fn define_slot(module: &mut Module, emitter: &mut Emitter, slot: Slot, old: LocalId, old_type: TypeId) -> Operand {
    let space = stack_space(module);
    let mut suffix = vec![module.pools.align_attr(slot.align)];
    suffix.extend((space != AddrSpace::DEFAULT).then_some(Attr::AddrSpace(space)));
    let ty = module.pointer_to(slot.vector, space);
    let is_same_space = matches!(module.shape(old_type), crate::ir::Type::Pointer { space: old, .. } if old == space);
    let address = emitter.define(
        is_same_space.then_some(old),
        Opcode::Alloca,
        Some(slot.vector),
        &[],
        module.pools.list(&suffix),
    );
    if !is_same_space {
        emitter.cast(Some(old), Opcode::AddrSpaceCast, Operand::typed(ty, address), old_type);
    }
    Operand::typed(ty, address)
}

/// Drops what was true of the caller's memory, and is not of the stack slots that `pointers` become.
fn forget_facts_about(module: &Module, wrappers: &mut Wrappers, function: &mut Function, pointers: &[Value]) {
    let origins = Origins::new(module, &mut wrappers.layout, function);
    let is_slot = |operand: &Operand| pointers.contains(&origins.of(module, operand.value).base);
    for inst in &mut function.insts {
        // `tail` promises that the callee touches no stack slot of its caller.
        inst.tail
            .take_if(|tail| *tail == Tail::Allowed && function.operands[inst.operands.range()].iter().any(is_slot));
    }
    function.retain_attachments(|attached| !module.pools.is_any(attached.kind, &["invariant.load", "invariant.group"]));
}

pub fn rewrite_calls(
    module: &mut Module,
    wrappers: &mut Wrappers,
    plans: &Plans,
    scope: &IdSet<SymbolId>,
    journal: &mut Journal,
) {
    let is_opaque = module.pointers == Some(PointerStyle::Opaque);
    let mut rewritten = 0;
    for caller in module.symbols.ids() {
        module.edit_function(caller, |module, function| {
            Emitter::rebuild(function, |emitter, inst| {
                let Some(call) = emitter.function.call(&inst) else { return emitter.keep(inst) };
                // With typed pointers, the callee is by now a cast to its old type.
                let callee = module.pools.strip_casts(call.callee).as_symbol();
                let fits = |id: SymbolId, plan: &Plan| {
                    let is_direct =
                        if is_opaque { call.callee == Value::Symbol(id) } else { !changes_space(module, call.callee) };
                    is_direct && call_fits(module, &inst, call, plan.old_type)
                };
                match callee.and_then(|id| Some((id, plans.get(&id).filter(|plan| fits(id, plan))?))) {
                    Some((id, plan)) => rewrite_call(module, wrappers, emitter, inst, id, plan),
                    None if is_opaque
                        && call.callee.as_local().is_some()
                        && scope.contains(caller)
                        && inst.tail != Some(Tail::Required) =>
                    {
                        for arg in &mut emitter.function.operands[inst.operands.range()] {
                            let attrs = wrappers.retype_attrs(module, arg.attrs);
                            rewritten += usize::from(std::mem::replace(&mut arg.attrs, attrs) != attrs);
                        }
                        emitter.keep(inst);
                    }
                    None => emitter.keep(inst),
                }
            });
        });
    }
    journal.count(Action::Rewritten, "indirect argument", rewritten);
}

/// Whether a constant is an `addrspacecast`, under any other casts. A call through one states that address space.
fn changes_space(module: &Module, mut value: Value) -> bool {
    while let Some(Constant::Expr { opcode, operands, .. }) = module.pools.as_constant(value) {
        match module.pools[operands].first() {
            Some(source) if opcode != Opcode::AddrSpaceCast => value = source.value,
            _ => return true,
        }
    }
    false
}

fn rewrite_call(
    module: &mut Module,
    wrappers: &Wrappers,
    emitter: &mut Emitter,
    mut inst: Inst,
    callee: SymbolId,
    plan: &Plan,
) {
    let old_operands = emitter.function.operands(&inst).to_vec();
    let (mut operands, mut returned) = (vec![Operand::bare(Value::Symbol(callee))], None);
    for (arg, &change) in Call::new(&old_operands).args.iter().zip(&plan.params) {
        let plain = Operand { attrs: Attrs::EMPTY, ..*arg };
        let known_align = |module: &Module, slot: Slot| {
            module.pools.attr_number(arg.attrs, "align").unwrap_or(1).max(slot.caller_align)
        };
        let value = match change {
            Change::None => arg.value,
            Change::Pointer(ty) if arg.ty != Some(ty) && arg.value.as_local().is_some() => {
                emitter.cast(None, Opcode::BitCast, plain, ty)
            }
            Change::Pointer(ty) => module.pools.pointer_cast(plain, ty),
            Change::Value(wrapper) => wrapper.open(emitter, arg.value).value,
            Change::Passed(slot) => emitter.load(module, slot.vector, plain, known_align(module, slot)),
            Change::Returned(slot) => {
                returned = Some((slot.vector, plain, known_align(module, slot)));
                continue;
            }
        };
        operands.push(Operand {
            ty: arg.ty.and_then(|old| new_type(change, old)),
            attrs: new_attrs(module, wrappers, plan, change, arg.attrs),
            value,
        });
    }
    operands.extend_from_slice(&old_operands[1 + plan.params.len()..]);
    inst.operands = emitter.function.add_operands(&operands);
    let signature = module.symbols[callee].ty;
    inst.ty = module.signature(signature).map(|(result, _, variadic)| if variadic { signature } else { result });

    if returned.is_none() && plan.result.is_none() {
        return emitter.keep(inst);
    }
    let vector = emitter.function.new_local();
    emitter.keep(Inst { result: Some(vector), ..inst });
    if let Some((ty, pointer, align)) = returned {
        emitter.store(module, Operand::typed(ty, Value::Local(vector)), pointer, align);
    } else if let Some((wrapper, old)) = plan.result.zip(inst.result) {
        wrapper.wrap(emitter, old, Value::Local(vector));
    }
}
