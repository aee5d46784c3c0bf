//! Which variables the code of a module may write.

use super::UseGraph;
use crate::collections::{HashMap, HashSet};
use crate::ir::{Function, IdSet, LocalId, Module, SymbolId, Value, View};

/// Those of `variables` whose address is used in any other way than to load through it. It errs towards too many.
pub fn maybe_written(module: &Module, uses: &UseGraph, variables: &IdSet<SymbolId>) -> IdSet<SymbolId> {
    let mut written = IdSet::default();
    let mut users = IdSet::default();
    for variable in variables.iter() {
        for (user, by) in uses.neighbours(variable, petgraph::Direction::Incoming) {
            if by.kind == super::UseKind::Address {
                users.insert(user);
            } else {
                written.insert(variable);
            }
        }
    }
    for body in users.iter().filter_map(|user| module.symbols[user].body()) {
        for address in addresses_not_only_read(body) {
            for id in module
                .pools
                .symbols_in(address)
                .into_iter()
                .filter(|&id| variables.contains(id))
            {
                written.insert(id);
            }
        }
    }
    written
}

/// The constants of a body that are used, or give a pointer that is used, other than as the pointer of a load.
fn addresses_not_only_read(body: &Function) -> Vec<Value> {
    let mut sources: HashMap<LocalId, Value> = HashMap::default();
    let mut work: Vec<Value> = Vec::new();
    for inst in &body.insts {
        let view = body.view(inst);
        let others = match (view, view.derived_from(), inst.result) {
            (View::Load { .. }, ..) => &[],
            (_, Some(pointer), Some(result)) => {
                sources.insert(result, pointer.value);
                if let View::GetElementPtr { indices, .. } = view {
                    indices
                } else {
                    &[]
                }
            }
            _ => body.operands(inst),
        };
        work.extend(others.iter().map(|operand| operand.value));
    }
    let mut constants = HashSet::default();
    while let Some(value) = work.pop() {
        match value {
            Value::Local(local) => work.extend(sources.remove(&local)),
            Value::Symbol(_) | Value::Constant(_) => _ = constants.insert(value),
            _ => {}
        }
    }
    constants.into_iter().collect()
}
