//! Decides how each signature changes.

use super::evidence::Evidence;
use super::promote::{self, VectorCopy};
use super::wrappers::{Wrapper, Wrappers};
use crate::analysis::{Roots, UseGraph};
use crate::collections::IndexMap;
use crate::gpu::{self, sycl};
use crate::ir::{AttrKind, IdSet, Module, Opcode, SymbolId, Tail, Type, TypeId, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    None,
    /// It stays a pointer, of this type, and its `byval` or the like names the vector.
    Pointer(TypeId),
    /// A wrapper value becomes a vector value.
    Value(Wrapper),
    /// A pointer that is only read becomes the vector that it points at.
    Passed(VectorCopy),
    /// An `sret` pointer goes, and the vector is returned.
    Returned(VectorCopy),
}

pub struct Plan {
    pub old_type: TypeId,
    pub params: Vec<Change>,
    /// The wrapper that is returned as a value.
    pub result: Option<Wrapper>,
}

impl Plan {
    pub fn changes_abi(&self) -> bool {
        self.result.is_some()
            || self
                .params
                .iter()
                .any(|change| !matches!(change, Change::None | Change::Pointer(_)))
    }
}

pub type Plans = IndexMap<SymbolId, Plan>;

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub roots: &'a Roots,
    pub uses: &'a UseGraph,
    pub scope: &'a IdSet<SymbolId>,
    pub evidence: &'a Evidence,
}

/// The plans, and for each wrapper parameter that keeps its form, its function and the reason.
pub fn signatures(module: &mut Module, wrappers: &mut Wrappers, facts: Facts) -> (Plans, Vec<(SymbolId, String)>) {
    let (tied, oddly_called) = survey_calls(module);
    let is_fixed = |module: &Module, id: SymbolId| {
        let (symbol, name) = (&module.symbols[id], module.name_of(id));
        facts.roots.kernels.contains(id)
            || gpu::roots::is_reserved(name)
            || !symbol.is_definition() && sycl::has_fixed_signature(name)
            || tied.contains(id)
    };
    let obstacle = |module: &Module, id: SymbolId| {
        let symbol = &module.symbols[id];
        if !facts.scope.contains(id) || is_fixed(module, id) {
            Some("the signature is fixed")
        } else if !symbol.is_definition() || !facts.roots.knows_all_callers(module, facts.uses, id) {
            Some("not all callers are known")
        } else if module.signature(symbol.ty).is_none_or(|(.., variadic)| variadic) {
            Some("the function is variadic")
        } else if oddly_called.contains(id) {
            Some("it is invoked, or called with another signature or ABI")
        } else if module.has_attr_at(
            symbol,
            crate::ir::AttrIndex::Function,
            &[AttrKind::Naked, AttrKind::AllocSize],
        ) {
            Some("an attribute depends on its parameters")
        } else {
            None
        }
    };
    let verdicts = promote::judge(module, wrappers, facts, |id| obstacle(module, id));

    let (mut plans, mut refusals) = (Plans::default(), Vec::new());
    for id in facts.scope.iter() {
        let symbol = &module.symbols[id];
        let (Some(function), Some((result, types, _))) = (symbol.function(), module.signature(symbol.ty)) else {
            continue;
        };
        if is_fixed(module, id) {
            continue;
        }
        let (old_type, obstacle) = (symbol.ty, obstacle(module, id));
        let params: Vec<_> = function
            .params
            .iter()
            .map(|param| param.attrs)
            .zip(types.iter().copied())
            .collect();
        let result = if obstacle.is_none() { wrappers.get(result) } else { None };
        let mut plan = Plan {
            old_type,
            params: Vec::new(),
            result,
        };
        for (position, (attrs, ty)) in params.into_iter().enumerate() {
            let by_value = wrappers
                .get(ty)
                .map(|wrapper| obstacle.map_or(Ok(Change::Value(wrapper)), Err));
            let verdict = by_value.or_else(|| verdicts.get(&(id, position)).copied());
            if let Some(Err(reason)) = verdict {
                refusals.push((id, format!("parameter {position}: {reason}")));
            }
            plan.params.push(
                verdict
                    .and_then(Result::ok)
                    .unwrap_or_else(|| pointer_change(module, wrappers, ty, attrs)),
            );
        }
        if plan.result.is_some() || plan.params.iter().any(|change| *change != Change::None) {
            plans.insert(id, plan);
        }
    }
    (plans, refusals)
}

fn pointer_change(module: &mut Module, wrappers: &Wrappers, ty: TypeId, attrs: crate::ir::Attrs) -> Change {
    let Type::Pointer { pointee, space } = module.resolved(ty) else {
        return Change::None;
    };
    if module.pools.has_attr(
        attrs,
        &[
            AttrKind::InAlloca,
            AttrKind::Preallocated,
            AttrKind::SwiftError,
            AttrKind::ElementType,
        ],
    ) {
        return Change::None;
    }
    match pointee.and_then(|pointee| wrappers.get(pointee)) {
        _ if module.dialect.has_opaque_pointers() => wrappers
            .in_attrs(module, attrs)
            .map_or(Change::None, |_| Change::Pointer(ty)),
        Some(wrapper) => Change::Pointer(module.pointer_to(wrapper.vector, space)),
        None => Change::None,
    }
}

/// The functions whose signature `musttail` ties to another's, and those with a call that cannot be rewritten.
fn survey_calls(module: &Module) -> (IdSet<SymbolId>, IdSet<SymbolId>) {
    let (mut tied, mut oddly_called) = (IdSet::default(), IdSet::default());
    for (caller, function) in module
        .symbols
        .iter()
        .filter_map(|(id, symbol)| Some((id, symbol.body()?)))
    {
        for (id, call) in function.calls() {
            let is_tied = function[id].tail == Some(Tail::Required);
            if is_tied {
                tied.insert(caller);
            }
            let Value::Symbol(callee) = module.pools.strip_casts(call.callee) else {
                continue;
            };
            if is_tied {
                tied.insert(callee);
            }
            let is_plain = call.opcode == Opcode::Call
                && call.callee == Value::Symbol(callee)
                && module.call_fits(call, module.symbols[callee].ty)
                && gpu::memory::agree_on_vectors(module, &module.symbols[caller], &module.symbols[callee]);
            if !is_plain {
                oddly_called.insert(callee);
            }
        }
    }
    (tied, oddly_called)
}
