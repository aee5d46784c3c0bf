//! Works out how much local memory and how many named barriers each kernel needs, and which of them each call gets.
//!
//! `slm_init` takes the start of local memory. Each `slm_allocator` is a frame on a stack above that, whose offset is
//! the most that any path to it holds.

use std::ops::Range;

use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};

use super::genx::IntrinsicCall;
use super::intrinsics::Declarations;
use super::row::{Effect, Reservation};
use super::{LOCAL_SPACE, is_kernel, marks, refusal};
use crate::analysis::{Blocks, Roots, UseGraph, UseKind};
use crate::collections::HashMap;
use crate::error::Error;
use crate::ir::{Call, Editor, Function, IdSet, InstId, Module, Operand, SymbolId, TypeId, Value};

/// What a kernel is launched with.
#[derive(Clone, Copy, Default)]
pub struct Resources {
    pub local_bytes: u64,
    pub barriers: u64,
    /// Whether the size of local memory is set as the kernel runs.
    is_sized_late: bool,
}

/// Lowers the reservations in `functions`. Kernels that have none may be missing from the result.
pub fn lower(
    module: &mut Module,
    functions: &[SymbolId],
    declarations: &Declarations,
    roots: &Roots,
) -> Result<HashMap<SymbolId, Resources>, Error> {
    let (mut resources, mut frame_owners) = (HashMap::default(), Vec::new());
    for &id in functions {
        let calls = reserving_calls(module, id, declarations);
        if calls.iter().any(|call| call.reservation == Reservation::LocalFrame) {
            frame_owners.push(id);
        }
        if !calls.is_empty()
            && let Some(own) = module.edit(id, |editor| lower_own(editor, &calls))
        {
            resources.insert(id, own.map_err(|reason| refusal(module, id, reason))?);
        }
    }
    if !frame_owners.is_empty() {
        let callees_first = callers_in_order(module, functions, &frame_owners, roots)?;
        place_frames(module, &callees_first, declarations, &mut resources)?;
    }
    Ok(resources)
}

struct ReservingCall {
    id: InstId,
    reservation: Reservation,
    argument: Option<Operand>,
}

fn reserving_calls(module: &Module, function: SymbolId, declarations: &Declarations) -> Vec<ReservingCall> {
    let mut found = Vec::new();
    for (id, call) in module.symbols[function].body().into_iter().flat_map(Function::calls) {
        if let Some(reservation) = declarations.reservation(call.callee) {
            found.push(ReservingCall {
                id,
                reservation,
                argument: only_argument(call),
            });
        }
    }
    found
}

fn only_argument(call: Call) -> Option<Operand> {
    if let [only] = call.args {
        Some(only.plain())
    } else {
        None
    }
}

/// The value of a constant that is not signed, and has at most 32 bits.
fn amount(module: &Module, argument: Option<Operand>) -> Option<u64> {
    let width = module
        .pools
        .int_width(argument?.value_type())
        .filter(|&width| width <= 32)?;
    Some(module.pools.as_int(argument?.value)? as u64 & ((1 << width) - 1))
}

/// Removes a call, whose result becomes `number`.
fn settle(editor: &mut Editor, id: InstId, number: u64) -> Result<(), &'static str> {
    if let (Some(result), Some(call)) = (editor.inst(id).result, editor.parts(id).call()) {
        let ty = editor.module.call_result(call);
        let is_scalar = editor.module.pools.lanes(ty).is_none();
        let width = editor
            .module
            .pools
            .int_width(ty)
            .filter(|&width| is_scalar && u128::from(number) >> width.min(64) == 0);
        let value = editor
            .module
            .pools
            .wrapped_int(width.ok_or("reserves more than it can number")?, number.into());
        editor.replace_uses(result, value);
    }
    editor.remove(id);
    Ok(())
}

/// Lowers the calls that only a kernel itself may make.
fn lower_own(editor: &mut Editor, calls: &[ReservingCall]) -> Result<Resources, &'static str> {
    const NOT_CONSTANT: &str = "reserves a number of named barriers that is not a constant";
    let (mut resources, mut allocations) = (Resources::default(), Vec::new());
    let mut has_local_memory = false;
    for call in calls {
        let amount = amount(editor.module, call.argument);
        match call.reservation {
            Reservation::LocalFrame | Reservation::EndOfLocalFrame => continue,
            _ if !is_kernel(editor.module, editor.symbol) => {
                return Err(
                    "reserves local memory or named barriers, but is no kernel and is not only inlined into one",
                );
            }
            // Each of these would take local memory from offset 0.
            Reservation::LocalMemory if has_local_memory => return Err("calls `slm_init` more than once"),
            Reservation::LocalMemory
                if !marks::accessor_positions(editor.module, editor.symbol, LOCAL_SPACE).is_empty() =>
            {
                return Err("calls `slm_init`, and has a local accessor whose memory would be the same");
            }
            Reservation::LocalMemory => match amount {
                Some(bytes) => resources.local_bytes = bytes,
                None => {
                    resources.is_sized_late = true;
                    let (args, effect) = (call.argument.as_slice(), Effect::Any);
                    IntrinsicCall {
                        stem: "llvm.genx.slm.init",
                        overloads: &[],
                        effect,
                        result: TypeId::VOID,
                        args,
                    }
                    .insert(editor.before(call.id))
                    .map_err(|_| "calls `slm_init` with a size of an unexpected type")?;
                }
            },
            Reservation::Barriers => resources.barriers = resources.barriers.max(amount.ok_or(NOT_CONSTANT)?),
            Reservation::MoreBarriers => {
                allocations.push((call.id, amount.ok_or(NOT_CONSTANT)?));
                continue;
            }
        }
        has_local_memory |= call.reservation == Reservation::LocalMemory;
        settle(editor, call.id, 0)?;
    }
    // Any order would do. This is the one of Intel's tool.
    for (id, count) in allocations.into_iter().rev() {
        settle(editor, id, resources.barriers)?;
        resources.barriers += count;
    }
    Ok(resources)
}

/// The frames of one function, in bytes from the first that is free when it starts.
#[derive(Default)]
struct Frames {
    offsets: HashMap<InstId, u64>,
    peak: u64,
    /// Each function that it calls, and what is held at that call.
    calls: Vec<(SymbolId, u64)>,
}

impl Frames {
    fn of(module: &Module, function: &Function, declarations: &Declarations) -> Result<Self, &'static str> {
        let (blocks, mut frames) = (Blocks::new(function), Self::default());
        let mut held_after: Vec<Option<u64>> = vec![None; blocks.count()];
        let mut held_before = held_after.clone();
        let mut extents: HashMap<Value, Range<u64>> = HashMap::default();
        for block in reverse_postorder(&blocks) {
            let mut held = blocks
                .predecessors(block)
                .filter_map(|before| held_after[before])
                .max()
                .unwrap_or(0);
            held_before[block] = Some(held);
            for id in blocks.insts(block) {
                let Some(call) = function.call(&function[id]) else {
                    continue;
                };
                match declarations.reservation(call.callee) {
                    Some(Reservation::LocalFrame) => {
                        let size =
                            amount(module, only_argument(call)).ok_or("has an `slm_allocator` of no constant size")?;
                        frames.offsets.insert(id, held);
                        extents.extend(
                            function[id]
                                .result
                                .map(|result| (Value::Local(result), held..held + size)),
                        );
                        held += size;
                        frames.peak = frames.peak.max(held);
                    }
                    // A frame that is not known, or is not on top, stays held.
                    Some(Reservation::EndOfLocalFrame) => {
                        match only_argument(call).and_then(|it| extents.get(&it.value)) {
                            Some(extent) if extent.end == held => held = extent.start,
                            _ => {}
                        }
                    }
                    _ => frames
                        .calls
                        .extend(call.callee.as_symbol().map(|callee| (callee, held))),
                }
            }
            held_after[block] = Some(held);
        }
        let grows = |block: usize| {
            blocks
                .predecessors(block)
                .any(|before| held_after[before] > held_before[block])
        };
        if (0..blocks.count()).any(grows) {
            return Err("has an `slm_allocator` in a loop that is not seen to release it");
        }
        Ok(frames)
    }
}

/// The blocks that can be reached. Loops aside, each comes after its predecessors.
fn reverse_postorder(blocks: &Blocks) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; blocks.count()]);
    let mut path = vec![(0, blocks.successors(0))];
    is_seen[0] = true;
    while let Some((block, successors)) = path.last_mut() {
        match successors.find(|&next| !std::mem::replace(&mut is_seen[next], true)) {
            Some(next) => path.push((next, blocks.successors(next))),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

fn place_frames(
    module: &mut Module,
    callees_first: &[SymbolId],
    declarations: &Declarations,
    resources: &mut HashMap<SymbolId, Resources>,
) -> Result<(), Error> {
    let mut frames: HashMap<SymbolId, Frames> = HashMap::default();
    for &id in callees_first {
        let Some(body) = module.symbols[id].body() else {
            continue;
        };
        frames.insert(
            id,
            Frames::of(module, body, declarations).map_err(|reason| refusal(module, id, reason))?,
        );
    }
    // A function has one copy for all its callers, so its frames start above those of each.
    let mut starts: HashMap<SymbolId, u64> = resources.iter().map(|(&id, own)| (id, own.local_bytes)).collect();
    for id in callees_first.iter().rev() {
        let start = *starts.entry(*id).or_default();
        for &(callee, held) in &frames[id].calls {
            let callee_start = starts.entry(callee).or_default();
            *callee_start = (*callee_start).max(start + held);
        }
    }
    let mut ends: HashMap<SymbolId, u64> = HashMap::default();
    for &id in callees_first {
        let (start, own) = (starts[&id], &frames[&id]);
        let end = own
            .calls
            .iter()
            .filter_map(|(callee, _)| ends.get(callee).copied())
            .fold(start + own.peak, u64::max);
        ends.insert(id, end);
        if is_kernel(module, id) {
            let resources = resources.entry(id).or_default();
            if resources.is_sized_late {
                return Err(refusal(
                    module,
                    id,
                    "has an `slm_allocator` above an `slm_init` whose size is not a constant",
                ));
            }
            resources.local_bytes = end;
        }
        let calls = reserving_calls(module, id, declarations);
        let settle_all = |editor: &mut Editor| {
            calls
                .iter()
                .try_for_each(|call| settle(editor, call.id, start + own.offsets.get(&call.id).unwrap_or(&0)))
        };
        module
            .edit(id, settle_all)
            .transpose()
            .map_err(|reason| refusal(module, id, reason))?;
    }
    Ok(())
}

/// The `owners` of frames and all that call them, each before its callers.
fn callers_in_order(
    module: &Module,
    functions: &[SymbolId],
    owners: &[SymbolId],
    roots: &Roots,
) -> Result<Vec<SymbolId>, Error> {
    let (uses, is_esimd) = (UseGraph::new(module), IdSet::from_iter(functions.iter().copied()));
    let mut calls = DiGraph::<SymbolId, ()>::new();
    let mut nodes: HashMap<SymbolId, NodeIndex> = owners.iter().map(|&id| (id, calls.add_node(id))).collect();
    let mut work = owners.to_vec();
    while let Some(callee) = work.pop() {
        if !is_kernel(module, callee) && !roots.knows_all_callers(module, &uses, callee) {
            return Err(refusal(
                module,
                callee,
                "leads to an `slm_allocator`, but may have callers that are not known",
            ));
        }
        for (caller, by) in uses.neighbours(callee, petgraph::Incoming) {
            if by.kind == UseKind::Call && is_esimd.contains(caller) {
                let node = *nodes.entry(caller).or_insert_with(|| {
                    work.push(caller);
                    calls.add_node(caller)
                });
                calls.add_edge(nodes[&callee], node, ());
            }
        }
    }
    match toposort(&calls, None) {
        Ok(order) => Ok(order.into_iter().map(|node| calls[node]).collect()),
        Err(cycle) => Err(refusal(
            module,
            calls[cycle.node_id()],
            "leads to an `slm_allocator`, and is recursive",
        )),
    }
}
