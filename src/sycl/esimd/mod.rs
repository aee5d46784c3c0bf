//! `lower-esimd`: turns explicit SIMD code, as DPC++ 2025 compiles it, into what Intel's vector back end takes.
//!
//! It always inlines and simplifies that code, replaces the `__esimd_*` functions by intrinsics, and marks kernels,
//! functions and variables. It never changes ordinary code: a function that both kinds use is copied first.

mod conversions;
mod copies;
mod genx;
mod globals;
mod inlining;
mod intrinsics;
mod marks;
mod reservations;
mod row;
mod sides;
mod simplify;
mod slots;
mod table;

use self::globals::SpecialGlobals;
use self::intrinsics::Declarations;
use self::sides::Side;
pub use self::sides::mark_calling_kernels;
use self::simplify::Simplifier;
use crate::analysis::{Roots, UseGraph};
use crate::error::{Error, ErrorKind};
use crate::gpu::{kernels, sycl};
use crate::ir::{Id, IdSet, Layout, Module, SymbolId};
use crate::passes::unwrap;
use crate::report::{Action, Journal};
use crate::{Options, transform};

/// The address spaces of SPIR.
const GLOBAL_SPACE: u32 = 1;
const LOCAL_SPACE: u32 = 3;
const GENERIC_SPACE: u32 = 4;

/// What the name gains in ESIMD code's copy of a function that ordinary code uses too.
pub const COPY_SUFFIX: &str = "_esimd";

/// How a module is to be lowered.
#[derive(Clone, Copy, Default)]
pub struct Request {
    /// Whether all its code is ESIMD, marked or not.
    pub has_no_ordinary_code: bool,
    /// Whether `noinline` is overruled, as it is under `-split-esimd`.
    pub inlines_everything: bool,
    /// Whether the code reaches the memory of accessors through surfaces, and not through pointers.
    pub is_stateful: bool,
}

/// Whether a symbol is ESIMD code that has not been lowered.
fn awaits_lowering(module: &Module, id: SymbolId) -> bool {
    let symbol = &module.symbols[id];
    symbol.is_definition() && sycl::is_explicit_simd(module, symbol) && !module.has_string_attr(symbol, marks::FUNCTION)
}

/// The pass by itself, on a module that may hold ordinary code too.
pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let has_marked = mark_calling_kernels(module);
    Ok(lower(module, Request::default(), options, journal)? || has_marked)
}

/// Returns whether there was anything to lower. `options` say what is a root, and so stays when it is inlined.
pub fn lower(module: &mut Module, request: Request, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let Some(first) = module.symbols.ids().into_iter().find(|&id| awaits_lowering(module, id)) else {
        return Ok(false);
    };
    if module.dialect.has_typed_pointers() {
        return Err(refusal(
            module,
            first,
            "is ESIMD code with typed pointers, and only DPC++ 2025's can be lowered",
        ));
    }
    module.forget_derived_tables();
    let mut side = if request.has_no_ordinary_code {
        Side::whole(module)
    } else {
        Side::separate(module)
    };
    let (declarations, mut simplifier) = (Declarations::new(module), Simplifier::new(module));
    let mut layout = Layout::new(module);

    // Before inlining, each call is there only once.
    for &id in &side.functions {
        let lowered = module
            .edit(id, |editor| declarations.lower_calls(editor, &mut layout))
            .transpose()?;
        journal.count(Action::Rewritten, "call", lowered.unwrap_or(0));
        module.edit(id, conversions::widen);
        simplifier.shrink(module, id, journal);
    }
    // Only once a function is inlined is it known whether its references are to a global that is bound to registers.
    let keeps_noinline = !request.inlines_everything && !SpecialGlobals::new(module).has_volatile();
    inlining::run(module, &side.functions, &declarations, keeps_noinline, options, journal)?;
    side.forget_removed(module);
    side.functions
        .iter()
        .for_each(|&id| simplifier.simplify(module, id, journal));
    if unwrap_vectors(module, &side, options)? {
        side.functions
            .iter()
            .for_each(|&id| simplifier.simplify(module, id, journal));
    }

    let roots = Roots::find(module, options)?;
    let live = live_symbols(module, &UseGraph::new(module), &side, &roots);
    side.used
        .extend(side.functions.extract_if(.., |id| !live.contains(*id)));
    let special = SpecialGlobals::new(module);
    for &id in &side.functions {
        let lowered = module
            .edit(id, |editor| special.lower_accesses(editor, &mut layout))
            .transpose();
        if lowered.map_err(|reason| refusal(module, id, &reason))? == Some(true) {
            simplifier.simplify(module, id, journal);
        }
    }
    let resources = reservations::lower(module, &side.functions, &declarations, &roots)?;
    for &id in side.functions.iter().filter(|id| resources.contains_key(id)) {
        simplifier.simplify(module, id, journal);
    }

    let uses = UseGraph::new(module);
    for &id in side
        .functions
        .iter()
        .filter(|&&id| is_kernel(module, id))
        .collect::<Vec<_>>()
    {
        if request.is_stateful {
            marks::pass_buffers_as_surfaces(module, id, !uses.neighbours(id, petgraph::Incoming).is_empty())?;
        }
        marks::mark_kernel(module, id, resources.get(&id).copied().unwrap_or_default());
        journal.note(Action::Rewritten, "kernel", || {
            (module.display_symbol(id), String::new())
        });
    }
    finish(module, &side, &declarations, &roots)?;
    Ok(true)
}

fn is_kernel(module: &Module, id: SymbolId) -> bool {
    kernels::has_kernel_convention(&module.symbols[id])
}

/// The error that says what `function` does that cannot be lowered.
fn refusal(module: &Module, function: SymbolId, what_it_does: &str) -> Error {
    let message = format!("`{}` {what_it_does}", module.display_symbol(function));
    module.error_at(module.symbols[function].line, ErrorKind::Unsupported, message)
}

/// Makes globals, and the parameters of the functions that are left, vectors. Returns whether that may have changed code.
fn unwrap_vectors(module: &mut Module, side: &Side, options: &Options) -> Result<bool, Error> {
    let has_callee = side.functions.iter().any(|&id| !is_kernel(module, id));
    let is_struct = |&id: &SymbolId| matches!(module.resolved(module.symbols[id].ty), crate::ir::Type::Struct { .. });
    let may_have_wrappers = has_callee || side.used.iter().any(is_struct);
    if may_have_wrappers && unwrap::run_on_explicit_simd(module, options, &mut Journal::new("", options))? {
        module.forget_derived_tables();
    }
    Ok(has_callee)
}

/// All but the ESIMD code and what it used, as far as LLVM may discard those and nothing reaches them any more.
fn live_symbols(module: &Module, uses: &UseGraph, side: &Side, roots: &Roots) -> IdSet<SymbolId> {
    let mut candidates = IdSet::default();
    for &id in side.functions.iter().chain(&side.used) {
        if !module.symbols[id].is_definition() || module.symbols[id].linkage.is_discardable() {
            candidates.insert(id);
        }
    }
    let mut starts = roots.pointer_targets.clone();
    for (id, _) in module.symbols.iter() {
        let is_new = id.index() >= side.first_new_symbol;
        if roots.contains(id) || !candidates.contains(id) && !is_new {
            starts.push(id);
            starts.extend(UseGraph::list_members(module, id));
        }
    }
    uses.reach(starts).into_iter().collect()
}

/// Marks what ESIMD code uses now, and removes what it no longer does.
fn finish(module: &mut Module, side: &Side, declarations: &Declarations, roots: &Roots) -> Result<(), Error> {
    let uses = UseGraph::new(module);
    for &id in &side.functions {
        let mut used = uses.neighbours(id, petgraph::Outgoing).into_iter();
        if let Some((left, _)) = used.find(|(used, _)| declarations.is_esimd(*used)) {
            let name = module.display_symbol(left);
            return Err(refusal(
                module,
                id,
                &format!("uses `{name}` other than by a plain call"),
            ));
        }
    }
    let live = live_symbols(module, &uses, side, roots);
    let kept_variables = side.used.iter().filter(|&&id| module.symbols[id].variable().is_some());
    let starts = side
        .functions
        .iter()
        .chain(kept_variables)
        .copied()
        .filter(|&id| live.contains(id));
    for id in uses.reach_by_mentions(starts, |id| side.ordinary.contains(id)) {
        if !side.ordinary.contains(id) || module.symbols[id].variable().is_some() {
            marks::mark_symbol(module, id);
        }
    }
    transform::sweep(module, &live, 1);
    Ok(())
}
