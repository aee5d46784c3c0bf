//! Which opaque pointer parameters point at a wrapper. They have no type, so their uses must tell.

use petgraph::unionfind::UnionFind;

use super::wrappers::{Wrapper, Wrappers};
use crate::analysis::Origins;
use crate::collections::HashMap;
use crate::ir::{Definitions, Function, Id, LocalId, Module, Operand, SymbolId, Type, TypeId, Value, View};

/// The wrapper behind a parameter, by function and position.
pub type Evidence = HashMap<(SymbolId, usize), Wrapper>;

/// An argument and its parameter point at the same thing, so they form one class, and any member's type, index
/// computation, load or store speaks for all. This only picks candidates: their safety is proved apart.
pub fn wrapper_params(module: &Module, wrappers: &mut Wrappers) -> Evidence {
    // Each symbol, and each local of each function, has an index.
    let mut first_local = vec![0; module.symbols.bound()];
    let mut count = module.symbols.bound();
    for (id, function) in module
        .symbols
        .iter()
        .filter_map(|(id, symbol)| Some((id, symbol.function()?)))
    {
        first_local[id.index()] = count;
        count += function.locals.len();
    }
    let local = |function: SymbolId, local: LocalId| first_local[function.index()] + local.index();
    let mut classes: UnionFind<usize> = UnionFind::new(count);
    let mut clues: Vec<(usize, Wrapper)> = Vec::new();

    for (id, symbol) in module.symbols.iter() {
        clues.extend(wrappers.get(symbol.ty).map(|wrapper| (id.index(), wrapper)));
        let Some(function) = symbol.function() else { continue };
        clues.extend(
            function
                .params
                .iter()
                .filter_map(|param| Some((local(id, param.local), wrappers.in_attrs(module, param.attrs)?))),
        );
        let origins = Origins::new(module, &mut wrappers.layout, function);
        let member = |pointer: Value| match origins.of(module, pointer) {
            origin if origin.offset != Some(0) => None,
            origin => origin
                .base
                .as_local()
                .map(|base| local(id, base))
                .or(origin.base.as_symbol().map(Id::index)),
        };
        for inst in &function.insts {
            let (pointer, ty) = match function.view(inst) {
                View::Alloca { ty, .. } => (inst.result.map(Value::Local), ty),
                View::Load { ty, pointer }
                | View::GetElementPtr {
                    source: ty, pointer, ..
                } => (Some(pointer.value), ty),
                View::Store { value, pointer } => (Some(pointer.value), value.value_type()),
                _ => continue,
            };
            if let Some(wrapper) = wrappers.get(ty) {
                clues.extend(pointer.and_then(member).map(|member| (member, wrapper)));
            }
        }
        let definitions = function.definitions();
        for (_, call) in function.calls() {
            // A declaration such as a lifetime marker takes pointers to anything.
            let Some((callee, body)) = call
                .callee
                .as_symbol()
                .and_then(|id| Some((id, module.symbols[id].body()?)))
            else {
                continue;
            };
            for (arg, param) in call.args.iter().zip(&body.params) {
                let indexed = indexed_wrapper(module, wrappers, function, &definitions, arg.value);
                clues.extend(indexed.map(|wrapper| (local(callee, param.local), wrapper)));
                if let Some(member) = member(arg.value).or(arg.value.as_local().map(|arg| local(id, arg))) {
                    classes.union(member, local(callee, param.local));
                }
            }
        }
    }

    // A class whose members disagree on the vector has none.
    let mut verdicts: HashMap<usize, Option<Wrapper>> = HashMap::default();
    for &(member, wrapper) in &clues {
        verdicts
            .entry(classes.find_mut(member))
            .or_insert(Some(wrapper))
            .take_if(|known| known.vector != wrapper.vector);
    }
    // A parameter's own uses outrank what its class says.
    let own: HashMap<usize, Wrapper> = clues.into_iter().rev().collect();
    let mut evidence = Evidence::default();
    for (id, function) in module
        .symbols
        .iter()
        .filter_map(|(id, symbol)| Some((id, symbol.body()?)))
    {
        for (position, param) in function.params.iter().enumerate() {
            let member = local(id, param.local);
            let wrapper = own
                .get(&member)
                .copied()
                .or_else(|| *verdicts.get(&classes.find_mut(member))?);
            evidence.extend(wrapper.map(|wrapper| ((id, position), wrapper)));
        }
    }
    evidence
}

/// The wrapper that `pointer` selects in an array or a larger struct, if it is a `getelementptr` or a cast of one.
fn indexed_wrapper(
    module: &Module,
    wrappers: &Wrappers,
    function: &Function,
    definitions: &Definitions,
    mut pointer: Value,
) -> Option<Wrapper> {
    // Casts may form a cycle in unreachable code.
    const MOST_CASTS: usize = 8;
    for _ in 0..MOST_CASTS {
        let view = module
            .pools
            .view(pointer)
            .or_else(|| Some(function.view(&function[definitions.of(pointer)?])))?;
        if let View::GetElementPtr { source, indices, .. } = view {
            return first_wrapper(module, wrappers, source, indices.get(1..)?);
        }
        pointer = view.same_address()?.value;
    }
    None
}

/// The first wrapper on the way from `ty` through `indices`, unless they go on to a lane of it.
fn first_wrapper(module: &Module, wrappers: &Wrappers, mut ty: TypeId, indices: &[Operand]) -> Option<Wrapper> {
    for (level, index) in indices.iter().enumerate() {
        if let Some(wrapper) = wrappers.get(ty) {
            return (indices.len() - level <= wrapper.depth).then_some(wrapper);
        }
        ty = match module.resolved(ty) {
            Type::Array { element, .. } => element,
            Type::Struct { .. } => module.member_type(ty, module.pools.as_u64(index.value)?)?,
            _ => return None,
        };
    }
    wrappers.get(ty)
}
