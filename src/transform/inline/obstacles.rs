//! Why a call cannot be inlined without a change of meaning.

use super::stack;
use crate::analysis::AddressedBlocks;
use crate::collections::HashMap;
use crate::gpu::conventions::{self, Role};
use crate::gpu::inlining;
use crate::ir::{
    Attr, AttrIndex, AttrKind, Attrs, Call, Constant, Function, IdSet, Inst, Layout, Module, Opcode, Property, Symbol,
    SymbolId, Tail, Value,
};

type Reason = Option<&'static str>;

/// Parameters that are passed in a way that only a real call can do.
const SPECIAL_PARAMS: [AttrKind; 3] = [AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::SwiftError];

pub struct Obstacles<'a> {
    module: &'a Module,
    kernels: &'a IdSet<SymbolId>,
    recursive: &'a IdSet<SymbolId>,
    addressed: AddressedBlocks,
    in_callers: HashMap<SymbolId, Reason>,
    in_callees: HashMap<SymbolId, Reason>,
    /// By the attributes of the caller and of the callee.
    conflicts: HashMap<(Attrs, Attrs), Reason>,
}

impl<'a> Obstacles<'a> {
    pub fn new(module: &'a Module, kernels: &'a IdSet<SymbolId>, recursive: &'a IdSet<SymbolId>) -> Self {
        let (in_callers, in_callees, conflicts) = Default::default();
        Self {
            module,
            kernels,
            recursive,
            addressed: AddressedBlocks::new(module),
            in_callers,
            in_callees,
            conflicts,
        }
    }

    pub fn find(&mut self, layout: &mut Layout, caller: SymbolId, inst: &Inst, callee: SymbolId) -> Reason {
        let module = self.module;
        let (outer, inner) = (&module.symbols[caller], &module.symbols[callee]);
        let call = outer.body()?.call(inst)?;
        if self.recursive.contains(callee) {
            return Some("it is recursive");
        } else if self.kernels.contains(callee) {
            return Some("it is a kernel");
        } else if self.addressed.has_any(callee) {
            return Some("the address of one of its blocks is taken");
        }
        let attrs = (outer.attrs(), inner.attrs());
        (*self
            .in_callees
            .entry(callee)
            .or_insert_with(|| in_callee(module, inner)))
        .or_else(|| {
            *self
                .in_callers
                .entry(caller)
                .or_insert_with(|| in_caller(module, outer))
        })
        .or_else(|| {
            *self
                .conflicts
                .entry(attrs)
                .or_insert_with(|| inlining::conflict(module, outer, inner))
        })
        .or_else(|| in_call(module, layout, inst, call, inner))
    }
}

fn in_caller(module: &Module, caller: &Symbol) -> Reason {
    let mut callees = caller.body()?.calls().map(|(_, call)| call.callee);
    if module.has_attr_at(
        caller,
        AttrIndex::Function,
        &[AttrKind::Naked, AttrKind::PresplitCoroutine],
    ) || module.has_string_attr(caller, "coroutine.presplit")
    {
        Some("its caller has no ordinary stack frame")
    } else if callees.any(|callee| inlining::makes_convergence_token(module, callee)) {
        Some("its caller controls convergence with tokens")
    } else {
        None
    }
}

fn in_callee(module: &Module, callee: &Symbol) -> Reason {
    let (pools, body) = (&module.pools, callee.body()?);
    let has_data = pools[callee.properties]
        .iter()
        .any(|attr| matches!(attr, Attr::Data(..)));
    if !module.is_final(callee) {
        return Some("a later link may replace it");
    } else if conventions::role(module, callee) != Role::Ordinary {
        return Some("it has no ordinary calling convention");
    } else if has_data
        || pools.property_text(callee.properties, Property::Gc).is_some()
        || module.has_attr_at(
            callee,
            AttrIndex::Function,
            &[AttrKind::Naked, AttrKind::PresplitCoroutine, AttrKind::ReturnsTwice],
        )
        || body
            .params
            .iter()
            .any(|param| pools.has_attr(param.attrs, &SPECIAL_PARAMS))
    {
        return Some("it needs a stack frame of its own");
    } else if !body
        .blocks()
        .all(|block| block.iter().any(|inst| inst.opcode.is_terminator()))
    {
        return Some("it has a block with no end");
    }
    for (position, block) in body.blocks().enumerate() {
        for inst in block {
            if inst.opcode == Opcode::Alloca && (position > 0 || !stack::is_static_slot(module, body, inst)) {
                return Some("it allocates stack space as it runs");
            } else if let Some(reason) = in_instruction(module, body, inst) {
                return Some(reason);
            }
        }
    }
    None
}

fn in_instruction(module: &Module, body: &Function, inst: &Inst) -> Reason {
    use Opcode::*;
    let pools = &module.pools;
    let is_block_address = |value: Value| {
        matches!(
            pools.as_constant(pools.strip_casts(value)),
            Some(Constant::BlockAddress { .. })
        )
    };
    if inst.opcode.is_terminator() && !matches!(inst.opcode, Ret | Br | Switch | Unreachable) {
        return Some("it handles exceptions, or jumps to an address");
    } else if body
        .operands(inst)
        .iter()
        .any(|operand| is_block_address(operand.value))
    {
        return Some("it uses the address of a block");
    }
    let call = body.call(inst)?;
    let target = pools.strip_casts(call.callee).as_symbol().map(|id| &module.symbols[id]);
    let has = |kind: AttrKind| {
        module
            .call_attrs_at(inst, call, AttrIndex::Function)
            .any(|attr| attr.is(kind))
            || target.is_some_and(|target| module.has_attr_at(target, AttrIndex::Function, &[kind]))
    };
    let is_bound = inlining::is_bound_to_function(module, call.callee);
    if inst.tail == Some(Tail::Required) || is_bound || has(AttrKind::ReturnsTwice) {
        Some("it makes a call that depends on its stack frame")
    } else if has(AttrKind::NoDuplicate) {
        Some("it makes a call that must not be copied")
    } else {
        None
    }
}

fn in_call(module: &Module, layout: &mut Layout, inst: &Inst, call: Call, callee: &Symbol) -> Reason {
    let pools = &module.pools;
    if call.opcode != Opcode::Call || !call.rest.is_empty() || inst.tail == Some(Tail::Required) {
        return Some("the call is an invoke, is musttail, or has a bundle");
    } else if call.callee.as_symbol().is_none()
        || !module.call_fits(call, callee.ty)
        || inst.convention() != callee.modifiers.convention
        || pools.unknown_convention(inst.result_attrs()).is_some()
    {
        return Some("the call does not fit its type or its calling convention");
    }
    for (param, &arg) in callee.body()?.params.iter().zip(call.args) {
        let is_copied = pools.has_attr(param.attrs, &[AttrKind::ByVal]);
        if !is_copied && pools.has_attr(arg.attrs, &[AttrKind::ByVal]) || pools.has_attr(arg.attrs, &SPECIAL_PARAMS) {
            return Some("the call does not fit its type or its calling convention");
        } else if is_copied && stack::ArgumentCopy::of(module, layout, param.attrs, arg).is_none() {
            return Some("a byval argument cannot be copied to the stack");
        }
    }
    None
}
