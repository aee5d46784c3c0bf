//! `inline`: inlines `alwaysinline` functions, local functions that have one caller, and small library functions.
//!
//! It never inlines what is `noinline` or `optnone`, and puts only `alwaysinline` functions into an `optnone` one.

use crate::Options;
use crate::error::Error;
use crate::gpu::{inlining, sycl};
use crate::ir::{Module, Slot, Symbol};
use crate::report::Journal;
use crate::transform::{Site, inline};

/// About what LLVM's cost model inlines for NVIDIA and AMD GPUs, where a call is dear.
const SMALL: usize = 500;
/// The most instructions that one function gains.
const MOST_GROWTH: usize = 100_000;

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    inline(module, options, journal, wants)
}

fn wants(module: &Module, site: &Site) -> bool {
    let (caller, callee) = (&module.symbols[site.caller], &module.symbols[site.callee]);
    let has = |symbol: &Symbol, words: &[&str]| module.has_attr_at(symbol, Slot::Function, words);
    let call_has = |word: &str| module.expanded(site.attrs).any(|attr| module.pools.attr_is(attr, &[word]));
    if has(callee, &["noinline", "optnone"]) || call_has("noinline") || site.growth > MOST_GROWTH {
        return false;
    }
    // A work-item of explicit-SIMD code stands for a whole sub-group of ordinary code.
    if sycl::is_explicit_simd(module, callee) && !sycl::is_explicit_simd(module, caller) {
        return false;
    }
    if has(callee, &["alwaysinline"]) || call_has("alwaysinline") {
        return true;
    }
    // Libraries give their functions a linkage that lets the unused ones go.
    let is_small_library_function = callee.linkage.is_discardable() && site.callee_size <= SMALL;
    (is_small_library_function || site.is_only_use && callee.linkage.is_local())
        && !has(caller, &["optnone"])
        && !inlining::is_treated_differently(module, caller, callee)
}
