//! Parts the ESIMD code of a module from the ordinary code, which another back end compiles.

use super::is_kernel;
use crate::analysis::{UseGraph, UseKind};
use crate::collections::HashMap;
use crate::gpu::sycl;
use crate::ir::{Attachment, IdSet, Module, Replacements, SymbolId, Value};
use crate::transform::{CommonNodes, clone_function};

/// `functions` and all that call them, directly or not.
pub fn with_callers(module: &Module, mut functions: Vec<SymbolId>) -> IdSet<SymbolId> {
    let mut found: IdSet<SymbolId> = functions.iter().copied().collect();
    if functions.is_empty() {
        return found;
    }
    let uses = UseGraph::new(module);
    while let Some(callee) = functions.pop() {
        for (caller, by) in uses.neighbours(callee, petgraph::Incoming) {
            if by.kind == UseKind::Call && found.insert(caller) {
                functions.push(caller);
            }
        }
    }
    found
}

/// Marks as ESIMD each kernel that calls ESIMD code, as one does that wraps the program's own.
/// Returns whether there was any.
pub fn mark_calling_kernels(module: &mut Module) -> bool {
    let is_marked = |id: &SymbolId| sycl::is_explicit_simd(module, &module.symbols[*id]);
    let (marked, mut kernels): (Vec<SymbolId>, Vec<SymbolId>) = module.symbols.ids().into_iter().partition(is_marked);
    kernels.retain(|&id| is_kernel(module, id) && module.symbols[id].is_definition());
    if kernels.is_empty() {
        return false;
    }
    let callers = with_callers(module, marked);
    kernels.retain(|&id| callers.contains(id));
    for &id in &kernels {
        let attachment = Attachment {
            kind: module.pools.str(sycl::EXPLICIT_SIMD),
            node: module.add_tuple(&[]),
        };
        module.symbols[id].attachments.push(attachment);
    }
    !kernels.is_empty()
}

/// What is compiled as ESIMD.
pub struct Side {
    /// Functions with bodies. None is ordinary code too.
    pub functions: Vec<SymbolId>,
    /// The variables and declarations that those use, and the functions that turned out to be dead.
    pub used: Vec<SymbolId>,
    /// What ordinary code uses or is.
    pub ordinary: IdSet<SymbolId>,
    /// The index of the first symbol that lowering adds.
    pub first_new_symbol: usize,
}

impl Side {
    /// All of a module that has no ordinary code.
    pub fn whole(module: &Module) -> Self {
        let (functions, used) = module
            .symbols
            .ids()
            .into_iter()
            .partition(|&id| module.symbols[id].body().is_some());
        Self {
            functions,
            used,
            ordinary: IdSet::default(),
            first_new_symbol: module.symbols.bound(),
        }
    }

    /// What the functions that are marked as ESIMD reach. A function that ordinary code can reach too is copied.
    pub fn separate(module: &mut Module) -> Self {
        let uses = UseGraph::new(module);
        let is_marked = |id: SymbolId| sycl::is_explicit_simd(module, &module.symbols[id]);
        let reached = uses.reach_by_mentions(module.symbols.ids().into_iter().filter(|&id| is_marked(id)), |_| false);
        let is_ordinary_start = |id: &SymbolId| {
            let symbol = &module.symbols[*id];
            symbol.body().is_some() && (!symbol.linkage.is_discardable() || reached.binary_search(id).is_err())
        };
        let ordinary = uses.reach_by_mentions(module.symbols.ids().into_iter().filter(is_ordinary_start), is_marked);
        let ordinary: IdSet<SymbolId> = ordinary.into_iter().filter(|&id| !is_marked(id)).collect();

        let (mut functions, used): (Vec<SymbolId>, _) =
            reached.into_iter().partition(|&id| module.symbols[id].body().is_some());
        let (mut copies, mut common) = (HashMap::default(), CommonNodes::default());
        for id in functions.iter_mut().filter(|id| ordinary.contains(**id)) {
            let name = module.free_name(*id, super::COPY_SUFFIX);
            let copy = clone_function(module, *id, name, &mut common);
            copies.insert(Value::Symbol(*id), Value::Symbol(copy));
            *id = copy;
        }
        if !copies.is_empty() {
            for &id in &functions {
                module.edit(id, |editor| editor.rewrite(Replacements(&copies)));
            }
        }
        Self {
            functions,
            used,
            ordinary,
            first_new_symbol: module.symbols.bound(),
        }
    }

    pub fn forget_removed(&mut self, module: &Module) {
        self.functions.retain(|&id| module.symbols.get(id).is_some());
    }
}
