//! `clone-kernels`: gives each kernel that is called an ordinary function to be called instead.
//!
//! It always moves every call, and never any other use: a launch, a table or an annotation stays on the kernel.

use super::cloning::{CommonNodes, clone_function};
use crate::Options;
use crate::analysis::Aliases;
use crate::error::Error;
use crate::gpu::{kernels, sycl};
use crate::hash::HashMap;
use crate::ir::{
    Attr, Call, Copier, Function, Id, IdSet, Module, Opcode, Operand, Replacements, SymbolId, Tail, Value, VisitMut,
};
use crate::report::{Action, Journal};
use crate::text::MAX_NESTING;
use crate::warning::WarningKind;

pub fn run(module: &mut Module, _: &Options, journal: &mut Journal) -> Result<(), Error> {
    let (all_kernels, aliases) = (kernels::find(module), Aliases::new(module));
    let kernel_behind = |id: SymbolId| Some(aliases.object(id)).filter(|&target| all_kernels.contains(target));
    for caller in module.symbols.ids() {
        fold_callee_casts(module, caller, |module, id| {
            kernel_behind(id).is_some_and(|id| module.symbols[id].is_definition())
        });
    }
    let calls = module.symbols.iter().filter_map(|(_, symbol)| symbol.body()).flat_map(|body| body.calls());
    let callees = calls.filter_map(|(_, call)| module.pools.strip_casts(call.callee).as_symbol());
    let called: IdSet<SymbolId> = callees.filter(|&callee| kernel_behind(callee).is_some()).collect();

    let (mut clones, mut common) = (HashMap::<SymbolId, SymbolId>::default(), CommonNodes::default());
    for kernel in called.iter().filter_map(kernel_behind).collect::<IdSet<_>>().iter() {
        let name = module.display_symbol(kernel);
        if module.symbols[kernel].is_definition() {
            let clone = clone_kernel(module, kernel, &mut common);
            clones.insert(kernel, clone);
            journal
                .note(Action::Cloned, "kernel", || (name, format!("calls now go to {}", module.display_symbol(clone))));
        } else {
            journal.warn([WarningKind::Undefined
                .saying(format!("the kernel `{name}` is called, but only declared, so it cannot be cloned"))]);
            journal.note(Action::Kept, "kernel", || (name, "it is called, but only declared".to_owned()));
        }
    }
    let in_order: IdSet<SymbolId> = clones.values().copied().collect();
    module.remove_attrs(&Vec::from_iter(in_order.iter()), kernels::is_launch_attribute);

    let mut redirection = Redirection::default();
    for (callee, clone) in called.iter().filter_map(|callee| Some((callee, *clones.get(&kernel_behind(callee)?)?))) {
        // An alias may have another type than its kernel.
        let ty = module.address_type(callee);
        redirection.callees.insert(Value::Symbol(callee), module.address_as(clone, ty));
        redirection
            .conventions
            .insert(Value::Symbol(callee), module.pools.calling_convention(module.symbols[clone].modifiers));
    }
    if !clones.is_empty() {
        module.symbols.ids().into_iter().for_each(|caller| redirection.apply(module, caller));
    }
    Ok(())
}

/// Where a call reaches a kernel through cast instructions, makes its callee the same casts as a constant.
fn fold_callee_casts(module: &mut Module, caller: SymbolId, is_kernel: impl Fn(&Module, SymbolId) -> bool) {
    let calls_local = |body: &&Function| body.calls().any(|(_, call)| call.callee.as_local().is_some());
    let Some(function) = module.symbols[caller].body().filter(calls_local) else { return };
    let definitions = function.definitions();
    let cast_behind = |value: Value| {
        let inst = &function.insts[definitions[value.as_local()?.index()]?];
        matches!(inst.opcode, Opcode::BitCast | Opcode::AddrSpaceCast).then(|| (function.operands(inst)[0], inst.ty))
    };
    let through_casts = |(position, call): (usize, Call)| {
        // Casts may form a cycle in unreachable code.
        let chain = std::iter::successors(cast_behind(call.callee), |(source, _)| cast_behind(source.value));
        let (source, _) = chain.take(MAX_NESTING as usize).last()?;
        is_kernel(module, module.pools.strip_casts(source.value).as_symbol()?).then_some((
            function.insts[position].operands.range().start,
            source,
            cast_behind(call.callee)?.1?,
        ))
    };
    for (operand, source, ty) in function.calls().filter_map(through_casts).collect::<Vec<(_, Operand, _)>>() {
        let callee = module.pools.pointer_cast(source, ty);
        module.edit_function(caller, |_, function| function.operands[operand].value = callee);
    }
}

fn clone_kernel(module: &mut Module, kernel: SymbolId, common: &mut CommonNodes) -> SymbolId {
    let name = module.free_name(kernel, "_callable");
    let clone = clone_function(module, kernel, name, common);
    let in_explicit_simd = sycl::is_explicit_simd(module, &module.symbols[clone]);
    let convention = kernels::ordinary_convention(module, module.symbols[clone].modifiers);
    let symbol = &mut module.symbols[clone];
    symbol.modifiers = module.pools.with_calling_convention(symbol.modifiers, convention);
    symbol.attachments.retain(|attached| !kernels::is_launch_metadata(&module.pools[attached.kind], in_explicit_simd));

    module.edit_function(clone, |module, function| {
        for param in &mut function.params {
            param.attrs = module
                .pools
                .edited(param.attrs, |attrs, pools| attrs.retain(|&attr| !kernels::is_launch_attribute(pools, attr)));
        }
        // `musttail` needs both sides to have one convention, and the clone's has changed.
        for inst in &mut function.insts {
            inst.tail
                .take_if(|tail| *tail == Tail::Required && module.pools.calling_convention(inst.flags) != convention);
        }
        // The clone runs under its caller's launch, so bounds that came from the kernel's no longer hold.
        let queries = function.calls().filter(|(_, call)| kernels::is_launch_query(module.callee_name(call.callee)));
        for position in queries.map(|(position, _)| position).collect::<Vec<_>>() {
            let mut attachments = function.attachments(&function.insts[position]).to_vec();
            attachments.retain(|attached| !module.pools.is(attached.kind, "range"));
            function.insts[position].attachments = function.add_attachments(&attachments);
            function.insts[position].flags = module.pools.without_attrs(function.insts[position].flags, &["range"]);
        }
    });
    clone
}

/// What takes the place of each called kernel or alias, and the convention to call that with.
#[derive(Default)]
struct Redirection {
    callees: HashMap<Value, Value>,
    conventions: HashMap<Value, Option<Attr>>,
}

impl Redirection {
    fn apply(&self, module: &mut Module, caller: SymbolId) {
        let (symbol, pools) = (&mut module.symbols[caller], &mut module.pools);
        let own_convention = pools.calling_convention(symbol.modifiers);
        let Some(function) = symbol.function_mut() else { return };
        for inst in function.insts.iter_mut().filter(|inst| inst.opcode.is_call()) {
            let callee = &mut function.operands[inst.operands.range().start].value;
            let Some(&convention) = self.conventions.get(&pools.strip_casts(*callee)) else { continue };
            Copier::within(pools, Replacements(&self.callees)).value(callee);
            inst.flags = pools.with_calling_convention(inst.flags, convention);
            // `musttail` needs both sides to have one convention.
            inst.tail.take_if(|tail| *tail == Tail::Required && convention != own_convention);
        }
    }
}
