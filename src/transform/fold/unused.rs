//! Removes the instructions that have no effect and whose results nothing needs, cycles of phis too.

use crate::collections::HashMap;
use crate::gpu::reflect;
use crate::ir::{
    Attr, AttrIndex, AttrKind, Attrs, Call, Editor, Function, Id, Inst, InstId, MemoryEffects, Mention, Mentions,
    Module, Opcode, Primitive, SymbolId, Type, Value, Visit,
};
use crate::transform::substitutions::Substitutions;

/// Whether calls are pure, by their callee and their own attributes. Few calls differ in those.
pub type PureCalls = HashMap<(SymbolId, Attrs), bool>;

/// Returns how many went. Operands are read through `substitutions`, which are not applied yet.
pub fn remove(editor: &mut Editor, substitutions: &mut Substitutions, pure_calls: &mut PureCalls) -> usize {
    let (module, function, ids) = (&*editor.module, editor.function(), editor.ids());
    // The instructions that could go, by their results. Each is taken out of here when a use of it is found.
    let mut unneeded: Vec<Option<InstId>> = vec![None; function.locals.len()];
    let mut work = Vec::new();
    for id in ids {
        match function[id].result {
            Some(result) if is_pure(module, function, &function[id], pure_calls) => unneeded[result.index()] = Some(id),
            _ if function[id].opcode != Opcode::UseListOrder => work.push(id),
            _ => {}
        }
    }
    while let Some(id) = work.pop() {
        let only_describes = module.debug_kind(function, &function[id]).is_some();
        let found = |mention: Mention| {
            let (Mention::Local(local) | Mention::LocalInMetadata(local)) = mention else {
                return;
            };
            let Value::Local(used) = substitutions.resolve(Value::Local(local)) else {
                return;
            };
            // A variable that code never touches keeps its slot, for the debugger.
            let is_use = |definition: &mut InstId| !only_describes || function[*definition].opcode == Opcode::Alloca;
            work.extend(unneeded[used.index()].take_if(is_use));
        };
        let mut mentions = Mentions::new(&module.pools, found);
        function
            .operands(&function[id])
            .iter()
            .for_each(|operand| mentions.value(&operand.value));
    }
    let mut count = 0;
    for id in unneeded.into_iter().flatten() {
        if let Some(result) = editor.inst(id).result {
            substitutions.set(result, editor.module.lost_value());
        }
        editor.remove(id);
        count += 1;
    }
    count
}

fn is_pure(module: &Module, function: &Function, inst: &Inst, pure_calls: &mut PureCalls) -> bool {
    use Opcode::*;
    match (inst.opcode, function.call(inst)) {
        (FNeg | Freeze | ICmp | FCmp | Select | Phi | GetElementPtr, _) => true,
        (ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue, _) => true,
        (Alloca | Load, _) => inst.is_simple(),
        (
            Call,
            Some(
                call @ self::Call {
                    callee: Value::Symbol(callee),
                    rest: [],
                    ..
                },
            ),
        ) => {
            let gives_token = module.pools[module.call_result(call)] == Type::Primitive(Primitive::Token);
            let entry = pure_calls.entry((callee, inst.attrs));
            !gives_token && *entry.or_insert_with(|| is_pure_call(module, inst, call, callee))
        }
        (opcode, _) => opcode.is_binary() || opcode.is_cast(),
    }
}

/// Whether a call writes nothing, comes back, and needs no other work-item.
fn is_pure_call(module: &Module, inst: &Inst, call: Call, callee: SymbolId) -> bool {
    if reflect::is_pointer_conversion(module, call.callee) {
        return true;
    }
    let stated = module.call_attrs_at(inst, call, AttrIndex::Function);
    let attrs: Vec<Attr> = stated
        .chain(module.attrs_at(&module.symbols[callee], AttrIndex::Function))
        .collect();
    let has = |kinds: &[AttrKind]| attrs.iter().any(|&attr| attr.is_any(kinds));
    has(&[AttrKind::WillReturn, AttrKind::Speculatable])
        && has(&[AttrKind::NoUnwind])
        && !has(&[AttrKind::Convergent, AttrKind::ReturnsTwice])
        && !MemoryEffects::of(attrs.iter().copied()).access().writes()
}
