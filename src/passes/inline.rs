//! `inline`: inlines `alwaysinline` functions, local functions that have one caller, and small library functions.
//!
//! It never inlines what is `noinline` or `optnone`, and puts only `alwaysinline` functions into an `optnone` one.

use crate::Options;
use crate::error::Error;
use crate::gpu::{inlining, later_calls, roots, sycl};
use crate::ir::{AttrIndex, AttrKind, Module, Symbol};
use crate::report::Journal;
use crate::transform::{InlineCandidate, inline};

/// About what LLVM's cost model inlines for NVIDIA and AMD GPUs, where a call is dear.
const SMALL: usize = 500;
/// The most instructions that one function gains.
const MOST_GROWTH: usize = 100_000;

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let is_openmp = roots::is_openmp_device(module);
    inline(
        module,
        options,
        journal,
        if is_openmp { wants_in_openmp } else { wants },
    )
}

/// OpenMP's optimizer runs after the link, and knows kernels and parallel regions by their calls of the runtime.
fn wants_in_openmp(module: &Module, site: &InlineCandidate) -> bool {
    !later_calls::is_in_openmp_runtime(module.name_of(site.callee)) && wants(module, site)
}

fn wants(module: &Module, site: &InlineCandidate) -> bool {
    let (caller, callee) = (&module.symbols[site.caller], &module.symbols[site.callee]);
    let has = |symbol: &Symbol, kinds: &[AttrKind]| module.has_attr_at(symbol, AttrIndex::Function, kinds);
    let call_has = |kind: AttrKind| module.expanded(site.attrs).any(|attr| attr.is(kind));
    if has(callee, &[AttrKind::NoInline, AttrKind::OptimizeNone])
        || call_has(AttrKind::NoInline)
        || site.growth > MOST_GROWTH
    {
        return false;
    }
    // A work-item of explicit-SIMD code stands for a whole sub-group of ordinary code.
    if sycl::is_explicit_simd(module, callee) && !sycl::is_explicit_simd(module, caller) {
        return false;
    }
    if has(callee, &[AttrKind::AlwaysInline]) || call_has(AttrKind::AlwaysInline) {
        return true;
    }
    // Libraries give their functions a linkage that lets the unused ones go.
    let is_small_library_function = callee.linkage.is_discardable() && site.callee_size <= SMALL;
    (is_small_library_function || site.is_only_use && callee.linkage.is_local())
        && !has(caller, &[AttrKind::OptimizeNone])
        && !inlining::is_treated_differently(module, caller, callee)
}
