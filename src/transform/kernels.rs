//! Gives each kernel that is called an ordinary function to be called instead.
//!
//! It always moves every call, and never any other use: a launch, a table or an annotation stays on the kernel.

use super::{CommonNodes, clone_function};
use crate::analysis::Aliases;
use crate::collections::HashMap;
use crate::gpu::{kernels, sycl};
use crate::ir::{
    AttrKind, CallingConv, Copier, Definitions, Function, IdSet, InstId, MAX_NESTING, Module, Operand, Replacements,
    SymbolId, Tail, TypeId, Value, View, VisitMut,
};
use crate::llvm::MetadataKind;
use crate::report::{Action, Journal};
use crate::warning::WarningKind;

/// Returns whether any kernel was cloned.
pub fn clone_called_kernels(module: &mut Module, journal: &mut Journal) -> bool {
    let (all_kernels, aliases) = (kernels::find(module), Aliases::new(module));
    if all_kernels.iter().next().is_none() {
        return false;
    }
    let kernel_behind = |id: SymbolId| Some(aliases.object(id)).filter(|&target| all_kernels.contains(target));
    for caller in module.symbols.ids() {
        fold_callee_casts(module, caller, |module, id| {
            kernel_behind(id).is_some_and(|id| module.symbols[id].is_definition())
        });
    }

    // A callee may be an alias of its kernel.
    let (mut callees, mut called_kernels) = (IdSet::default(), IdSet::default());
    for (_, call) in module
        .symbols
        .iter()
        .filter_map(|(_, symbol)| symbol.body())
        .flat_map(Function::calls)
    {
        if let Value::Symbol(callee) = module.pools.strip_casts(call.callee)
            && let Some(kernel) = kernel_behind(callee)
        {
            callees.insert(callee);
            called_kernels.insert(kernel);
        }
    }

    let (mut clones, mut common) = (HashMap::<SymbolId, SymbolId>::default(), CommonNodes::default());
    for kernel in called_kernels.iter() {
        let name = module.display_symbol(kernel);
        if module.symbols[kernel].is_definition() {
            let clone = clone_kernel(module, kernel, &mut common);
            clones.insert(kernel, clone);
            journal.note(Action::Cloned, "kernel", || {
                (name, format!("calls now go to {}", module.display_symbol(clone)))
            });
        } else {
            journal.warn([WarningKind::Undefined.saying(format!(
                "the kernel `{name}` is called, but only declared, so it cannot be cloned"
            ))]);
            journal.note(Action::Kept, "kernel", || {
                (name, "it is called, but only declared".to_owned())
            });
        }
    }
    if clones.is_empty() {
        return false;
    }
    let in_order: IdSet<SymbolId> = clones.values().copied().collect();
    module.remove_attrs(&Vec::from_iter(in_order.iter()), kernels::is_launch_attribute);

    let mut redirection = Redirection::default();
    for callee in callees.iter() {
        let Some(&clone) = clones.get(&aliases.object(callee)) else {
            continue;
        };
        // An alias may have another type than its kernel.
        let ty = module.address_type(callee);
        redirection
            .callees
            .insert(Value::Symbol(callee), module.address_as(clone, ty));
        redirection
            .conventions
            .insert(Value::Symbol(callee), module.symbols[clone].modifiers.convention);
    }
    for caller in module.symbols.ids() {
        redirection.apply(module, caller);
    }
    true
}

/// A call whose callee is a constant that instructions have cast.
struct CastCallee {
    call: InstId,
    constant: Operand,
    cast_to: TypeId,
}

/// Where a call reaches a kernel through cast instructions, makes its callee the same casts as a constant.
fn fold_callee_casts(module: &mut Module, caller: SymbolId, is_kernel: impl Fn(&Module, SymbolId) -> bool) {
    let Some(function) = module.symbols[caller].body() else {
        return;
    };
    let (mut definitions, mut found) = (None, Vec::new());
    for (id, call) in function.calls().filter(|(_, call)| call.callee.as_local().is_some()) {
        let definitions = definitions.get_or_insert_with(|| function.definitions());
        if let Some(cast) = cast_callee(function, definitions, id, call.callee)
            && module
                .pools
                .strip_casts(cast.constant.value)
                .as_symbol()
                .is_some_and(|callee| is_kernel(module, callee))
        {
            found.push(cast);
        }
    }
    module.edit(caller, |editor| {
        for CastCallee {
            call,
            constant,
            cast_to,
        } in found
        {
            let callee = editor.module.pools.pointer_cast(constant, cast_to);
            editor.set_callee(call, callee);
        }
    });
}

fn cast_callee(function: &Function, definitions: &Definitions, call: InstId, callee: Value) -> Option<CastCallee> {
    let definition = |value: Value| Some(function.view(&function[definitions.of(value)?]));
    let last_cast @ View::Cast { to: cast_to, .. } = definition(callee)? else {
        return None;
    };
    // Casts may form a cycle in unreachable code.
    let sources = std::iter::successors(last_cast.same_address(), |source| {
        definition(source.value)?.same_address()
    });
    Some(CastCallee {
        call,
        constant: sources.take(MAX_NESTING as usize).last()?,
        cast_to,
    })
}

fn clone_kernel(module: &mut Module, kernel: SymbolId, common: &mut CommonNodes) -> SymbolId {
    let name = module.free_name(kernel, "_callable");
    let clone = clone_function(module, kernel, name, common);
    let in_explicit_simd = sycl::is_explicit_simd(module, &module.symbols[clone]);
    let convention = kernels::ordinary_convention(module, module.symbols[clone].modifiers.convention);
    let symbol = &mut module.symbols[clone];
    symbol.modifiers.convention = convention;
    symbol
        .attachments
        .retain(|attached| !kernels::is_launch_metadata(&module.pools[attached.kind], in_explicit_simd));
    for param in symbol
        .function_mut()
        .into_iter()
        .flat_map(|function| &mut function.params)
    {
        param.attrs = module.pools.edited(param.attrs, |attrs, pools| {
            attrs.retain(|&attr| !kernels::is_launch_attribute(pools, attr))
        });
    }
    module.edit(clone, |editor| {
        for id in editor.ids() {
            let View::Call(call) = editor.view(id) else { continue };
            let is_query = kernels::is_launch_query(editor.module, call.callee);
            // `musttail` needs both sides to have one convention, and the clone's has changed.
            if editor.inst(id).convention() != convention {
                editor.inst_mut(id).tail.take_if(|tail| *tail == Tail::Required);
            }
            // The clone runs under its caller's launch, so bounds that came from the kernel's no longer hold.
            if is_query {
                editor.detach(id, &[MetadataKind::Range]);
                let result_attrs = editor
                    .module
                    .pools
                    .without_attrs(editor.inst(id).result_attrs(), &[AttrKind::Range]);
                editor.inst_mut(id).set_result_attrs(result_attrs);
            }
        }
    });
    clone
}

/// What takes the place of each called kernel or alias, and the convention to call that with.
#[derive(Default)]
struct Redirection {
    callees: HashMap<Value, Value>,
    conventions: HashMap<Value, CallingConv>,
}

impl Redirection {
    fn apply(&self, module: &mut Module, caller: SymbolId) {
        let own_convention = module.symbols[caller].modifiers.convention;
        module.edit(caller, |editor| {
            let calls: Vec<(InstId, Value)> = editor.function().calls().map(|(id, call)| (id, call.callee)).collect();
            for (id, mut callee) in calls {
                let Some(&convention) = self.conventions.get(&editor.module.pools.strip_casts(callee)) else {
                    continue;
                };
                Copier::within(&mut editor.module.pools, Replacements(&self.callees)).value(&mut callee);
                editor.set_callee(id, callee);
                editor.inst_mut(id).set_convention(convention);
                // `musttail` needs both sides to have one convention.
                if convention != own_convention {
                    editor.inst_mut(id).tail.take_if(|tail| *tail == Tail::Required);
                }
            }
        });
    }
}
