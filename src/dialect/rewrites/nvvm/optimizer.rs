//! Keeps libNVVM's optimizer from seeing the code that it gets wrong, or does not finish.

use super::aliases::forward;
use super::{OLDER_READER, stack};
use crate::collections::{HashMap, HashSet};
use crate::dialect::builder::{Builder, boolean};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::progress::recursive_functions;
use crate::dialect::rewrites::stricter::new_function;
use crate::gpu::kernels;
use crate::ir::{
    AddrSpace, Attr, AttrIndex, AttrKind, Attrs, Call, Function, InstId, Layout, MemoryEffects, Module, Opcode,
    Operand, SymbolId, Type, TypeId, Value, View,
};
use crate::llvm::intrinsics::Intrinsic;

/// The inliner does not come to an end among functions that call each other, as those do that format a panic's message.
pub fn keep_recursive_calls(conversion: &mut Conversion) -> Outcome {
    if !conversion.is_from_libnvvm {
        let functions = conversion.functions(|_, symbol| symbol.is_definition());
        let recursive = recursive_functions(conversion.module, &functions);
        forbid_inlining(conversion.module, recursive.iter());
    }
    Ok(())
}

/// Kernels, and functions that ask to be inlined always, stay as they are.
pub fn forbid_inlining(module: &mut Module, functions: impl Iterator<Item = SymbolId>) {
    let entries = kernels::find(module);
    for id in functions {
        if !entries.contains(id)
            && !module.has_attr_at(&module.symbols[id], AttrIndex::Function, &[AttrKind::AlwaysInline])
        {
            module.add_attr(id, Attr::Enum(AttrKind::NoInline));
        }
    }
}

/// Version 12.9 deletes the stores through two `select`s that each choose between an unread stack slot and other memory.
/// So such a pointer goes through assembly, after which the slot counts as read.
pub fn hide_chosen_slots(conversion: &mut Conversion) -> Outcome {
    if !conversion.survey.has(Opcode::Select) {
        return Ok(());
    }
    let entries = kernels::find(conversion.module);
    let mut all_risky: HashMap<SymbolId, HashSet<InstId>> = HashMap::default();
    conversion.edit_each(
        |module, function, inst| match function.view(inst) {
            View::Select { then, .. } => matches!(
                module.pools[then.value_type()],
                Type::Pointer {
                    space: AddrSpace::DEFAULT,
                    ..
                }
            ),
            _ => false,
        },
        |builder, id| {
            let (function, own) = (builder.editor.function(), builder.editor.symbol);
            let risky = all_risky
                .entry(own)
                .or_insert_with(|| risky_selects(function, entries.contains(own)));
            if risky.contains(&id)
                && let View::Select {
                    condition,
                    then,
                    otherwise,
                } = builder.editor.view(id)
            {
                let chosen = builder.select(condition, then, otherwise);
                let address = builder.cast(Opcode::PtrToInt, chosen, TypeId::I64);
                let hidden = builder.pure_asm("mov.b64 $0, $1;", "=l,l", TypeId::I64, &[address]);
                let pointer = builder.cast(Opcode::IntToPtr, hidden, then.value_type());
                builder.replace_with(id, pointer);
            }
            Ok(())
        },
    )
}

/// The `select`s between two objects of which one may be a stack slot, if something may be written through them.
fn risky_selects(function: &Function, is_kernel: bool) -> HashSet<InstId> {
    let definitions = function.definitions();
    let object_of = |pointer| stack::object_of(function, &definitions, pointer);
    let may_be_slot = |object| stack::may_be_slot(function, is_kernel, object);
    let mut risky = HashSet::default();
    for (_, inst) in function.iter() {
        if matches!(
            inst.opcode,
            Opcode::Load | Opcode::ICmp | Opcode::GetElementPtr | Opcode::BitCast | Opcode::DebugRecord
        ) {
            continue;
        }
        for operand in function.operands(inst) {
            if let Some(id) = definitions.of(object_of(operand.value))
                && let View::Select { then, otherwise, .. } = function.view(&function[id])
                && let [one, other] = [then, otherwise].map(|pointer| object_of(pointer.value))
                && one != other
                && ![one, other].contains(&Value::NULL)
                && (may_be_slot(one) || may_be_slot(other))
            {
                risky.insert(id);
            }
        }
    }
    risky
}

/// The newer reader of version 12.9 inlines a function without copying a `byval` argument that it only reads, though the original may change
/// meanwhile. So the body moves to a function that takes a plain pointer, and each caller makes the copy.
pub fn copy_arguments_in_callers(conversion: &mut Conversion) -> Outcome {
    if conversion.release == OLDER_READER
        || !conversion
            .survey
            .attributes(&conversion.module.pools)
            .any(|(_, attr)| attr.is(AttrKind::ByVal))
    {
        return Ok(());
    }
    let mut functions = conversion.functions(|module, symbol| {
        let is_variadic = module.signature(symbol.ty).is_some_and(|(.., is_variadic)| is_variadic);
        let mut params = symbol.body().into_iter().flat_map(|body| &body.params);
        params.any(|param| module.pools.has_attr(param.attrs, &[AttrKind::ByVal]))
            && module.is_final(symbol)
            && !is_variadic
    });
    let entries = kernels::find(conversion.module);
    functions.retain(|&id| !entries.contains(id));
    let bodies: HashMap<Value, SymbolId> = functions
        .iter()
        .map(|&id| (Value::Symbol(id), move_body(conversion.module, id)))
        .collect();
    let mut layout = Layout::new(conversion.module);
    conversion.edit_each(
        |module, function, inst| {
            let body = |call: Call| {
                bodies
                    .get(&call.callee)
                    .filter(|&&body| module.call_fits(call, module.symbols[body].ty))
            };
            function.call(inst).and_then(body).is_some()
        },
        |builder, id| {
            call_body(builder, id, &bodies, &mut layout)
                .ok_or_else(|| Unsupported::in_libnvvm("this call with `byval`"))
        },
    )?;
    conversion.survey_again();
    Ok(())
}

/// What a function says of memory leaves out its own copies, which are now its callers'.
fn without_memory_effects(module: &mut Module, attrs: Attrs) -> Attrs {
    let kept: Vec<Attr> = module
        .expanded(attrs)
        .filter(|&attr| MemoryEffects::stated_by(attr).is_none())
        .collect();
    module.pools.list(&kept)
}

/// Returns the new function. The old one then only calls it, for those that have its address.
fn move_body(module: &mut Module, old: SymbolId) -> SymbolId {
    let new = new_function(module, old, "_body", module.symbols[old].ty);
    let stub = module.symbols[new].kind.clone();
    module.symbols[new].kind = std::mem::replace(&mut module.symbols[old].kind, stub);
    module.symbols[new].attachments = std::mem::take(&mut module.symbols[old].attachments);
    module.symbols[new].modifiers.convention = module.symbols[old].modifiers.convention;
    module.symbols[new].result_attrs = module.symbols[old].result_attrs;
    module.symbols[new].properties = module.symbols[old].properties;
    let (symbol, pools) = (&mut module.symbols[new], &mut module.pools);
    symbol.leave_comdat(pools);
    module.edit_attrs(&[new], |attrs| {
        attrs.remove_if(|_, attr| MemoryEffects::stated_by(attr).is_some())
    });
    module.remove_attrs(&[old], |_, attr| attr.is(AttrKind::AlwaysInline));
    module.add_attr(old, Attr::Enum(AttrKind::NoInline));

    let own: Vec<Attrs> = module.symbols[new]
        .function()
        .iter()
        .flat_map(|body| &body.params)
        .map(|param| param.attrs)
        .collect();
    let plain: Vec<Attrs> = own
        .iter()
        .map(|&attrs| module.pools.without_attrs(attrs, &[AttrKind::ByVal]))
        .collect();
    for (param, &attrs) in module.symbols[new]
        .function_mut()
        .into_iter()
        .flat_map(|body| &mut body.params)
        .zip(&plain)
    {
        param.attrs = attrs;
    }
    forward(module, old, new, &own);
    new
}

fn call_body(builder: &mut Builder, id: InstId, bodies: &HashMap<Value, SymbolId>, layout: &mut Layout) -> Option<()> {
    let parts = builder.editor.parts(id);
    let call = parts.call()?;
    let params = builder.module().symbols[call.callee.as_symbol()?]
        .function()?
        .params
        .clone();
    let mut args = call.args.to_vec();
    for (arg, param) in args.iter_mut().zip(params) {
        let Some(ty) = builder.pools()[param.attrs]
            .iter()
            .find(|attr| attr.is(AttrKind::ByVal))
            .and_then(|attr| attr.ty())
        else {
            continue;
        };
        let shape = layout.of(builder.editor.module, ty)?;
        let align = builder.pools().alignment(param.attrs).unwrap_or(1).max(shape.abi_align);
        let slot = View::Alloca {
            ty,
            count: None,
            space: AddrSpace::DEFAULT,
        };
        let copy = builder.editor.after(InstId::ENTRY).insert_aligned(slot, align);
        builder.editor.before(id);
        // The parameter's alignment holds for the original too.
        let stated = builder
            .pools()
            .alignment(param.attrs)
            .map(|align| Attr::Int(AttrKind::Alignment, align));
        let attrs = builder.pools().list(stated.as_slice());
        let (to, from) = (Operand { attrs, ..copy }, Operand { attrs, ..*arg });
        let size = builder.int(TypeId::I64, shape.alloc_size.into());
        let overloads = [to, from, size].map(Operand::value_type);
        builder.call(
            Intrinsic::Memcpy,
            &overloads,
            TypeId::VOID,
            &[to, from, size, boolean(false)],
        )?;
        *arg = builder.cast(Opcode::AddrSpaceCast, copy, arg.value_type());
    }
    let callee = Value::Symbol(bodies[&call.callee]);
    builder.editor.replace(
        id,
        View::Call(Call {
            callee,
            args: &args,
            ..call
        }),
    );
    let attrs = builder.editor.inst(id).attrs;
    let attrs = without_memory_effects(builder.module(), attrs);
    let inst = builder.editor.inst_mut(id);
    (inst.attrs, inst.tail) = (attrs, None);
    Some(())
}
