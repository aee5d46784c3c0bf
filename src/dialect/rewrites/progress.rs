//! Code that never returns, such as Rust's `loop {}`.
//!
//! From LLVM 12, that is defined unless the code says `mustprogress`. Older optimizers delete it if it has no side effects.

use petgraph::graph::DiGraph;

use crate::collections::HashSet;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::gpu::roots::is_reserved;
use crate::ir::{
    Attr, AttrIndex, AttrKind, Function, Id, IdSet, Inst, InstId, MemoryEffects, Module, Opcode, Symbol, SymbolId,
    TypeId, Value,
};
use crate::llvm::MetadataKind;
use crate::llvm::intrinsics::Intrinsic;

const PROMISES: [AttrKind; 2] = [AttrKind::MustProgress, AttrKind::WillReturn];

pub fn keep_endless_code(conversion: &mut Conversion) -> Outcome {
    if conversion.is_for_libnvvm && conversion.is_from_libnvvm {
        return Ok(());
    }
    let functions = conversion.functions(may_be_endless);
    let recursive = recursive_functions(conversion.module, &functions);
    let module = &mut *conversion.module;
    for &id in &functions {
        let Some(body) = module.symbols[id].body() else {
            continue;
        };
        let (back_edges, is_recursive) = (unpromised_back_edges(module, body), recursive.contains(id));
        if back_edges.is_empty() && !is_recursive {
            continue;
        }
        let signature = module.function_type(TypeId::VOID, &[], false);
        let name = Intrinsic::Sideeffect.name().as_bytes();
        let side_effect = module.declare(name, signature, crate::ir::CallingConv::C, module.symbols[id].line);
        module.edit(id, |editor| {
            for terminator in back_edges {
                editor.before(terminator).insert_call(side_effect, &[]);
            }
            if is_recursive {
                editor.after(InstId::ENTRY).insert_call(side_effect, &[]);
            }
        });
    }
    forget_purity(conversion, &functions)
}

fn may_be_endless(module: &Module, function: &Symbol) -> bool {
    let is_intrinsic = function
        .name
        .as_str()
        .is_some_and(|name| is_reserved(&module.pools[name]));
    !is_intrinsic && !module.has_attr_at(function, AttrIndex::Function, &PROMISES)
}

/// The terminators that close a cycle of blocks, unless their loop says that it ends.
fn unpromised_back_edges(module: &Module, body: &Function) -> Vec<InstId> {
    let promises_to_end = |inst: &Inst| {
        let properties = module
            .attachment(body.attachments(inst), MetadataKind::Loop)
            .map_or(&[][..], |node| module.fields(node));
        let mut names = properties
            .iter()
            .filter_map(|property| module.fields(property.value).first());
        names.any(|name| module.is_metadata_string(name.value, "llvm.loop.mustprogress"))
    };
    let flow = crate::analysis::Flow::new(body);
    let blocks = crate::analysis::Blocks::new(body);
    let mut jumps = Vec::new();
    for block in 0..blocks.count() {
        let is_promised = blocks
            .terminator(body, block)
            .is_some_and(|id| promises_to_end(&body[id]));
        if !is_promised {
            jumps.extend(
                blocks
                    .successors(block)
                    .map(|successor| (block as u32, successor as u32)),
            );
        }
    }
    let mut edges = Vec::new();
    for block in nodes_in_cycles(jumps) {
        // Each cycle jumps back at least once. Nothing may stand before a `catchswitch`.
        if let Some(id) = blocks.terminator(body, block)
            && flow.jumps_back(id.index())
            && body[id].opcode != Opcode::CatchSwitch
        {
            edges.push(id);
        }
    }
    edges
}

/// Those of `functions` that can call themselves, through each other.
pub fn recursive_functions(module: &Module, functions: &[SymbolId]) -> IdSet<SymbolId> {
    let mut calls = Vec::new();
    for &id in functions {
        for (_, call) in module.symbols[id].body().into_iter().flat_map(Function::calls) {
            if let Value::Symbol(callee) = module.pools.strip_casts(call.callee) {
                calls.push((id.index() as u32, callee.index() as u32));
            }
        }
    }
    nodes_in_cycles(calls).into_iter().map(SymbolId::from_index).collect()
}

fn nodes_in_cycles(edges: Vec<(u32, u32)>) -> Vec<usize> {
    let graph: DiGraph<(), ()> = DiGraph::from_edges(edges);
    let mut components = petgraph::algo::kosaraju_scc(&graph);
    components.retain(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    let mut nodes: Vec<usize> = components.iter().flatten().map(|node| node.index()).collect();
    nodes.sort_unstable();
    nodes
}

/// An older optimizer deletes an unused call that writes no memory, without asking whether it returns.
fn forget_purity(conversion: &mut Conversion, functions: &[SymbolId]) -> Outcome {
    let is_pure = |attr: Attr| MemoryEffects::stated_by(attr).is_some_and(|effects| !effects.access().writes());
    let module = &*conversion.module;
    let pure: Vec<SymbolId> = functions
        .iter()
        .copied()
        .filter(|&id| module.expanded(module.symbols[id].attrs()).any(is_pure))
        .collect();
    let endless: HashSet<Value> = functions.iter().copied().map(Value::Symbol).collect();
    conversion.edit_each(
        |module, function, inst| {
            function
                .call(inst)
                .is_some_and(|call| endless.contains(&call.callee) || matches!(call.callee, Value::Local(_)))
                && module.expanded(inst.attrs).any(is_pure)
                && !module.expanded(inst.attrs).any(|attr| attr.is_any(&PROMISES))
        },
        |builder, id| {
            let attrs = builder.editor.inst(id).attrs;
            let kept: Vec<Attr> = builder
                .module()
                .expanded(attrs)
                .filter(|&attr| !is_pure(attr))
                .collect();
            builder.editor.inst_mut(id).attrs = builder.pools().list(&kept);
            Ok(())
        },
    )?;
    conversion.edit_attrs(&pure, |attrs| attrs.remove_if(|_, attr| is_pure(attr)));
    conversion.survey_again();
    Ok(())
}
