//! The attributes and intrinsics that tie code to the function that it stands in.

use super::processor::{self, FEATURES, PROCESSOR, features};
use super::targets::Target;
use crate::ir::{Attr, Module, Slot, Symbol};

/// Intrinsics that look at their function's frame, arguments or place in the program, by how their names start.
const BOUND_TO_FUNCTION: [&str; 23] = [
    "addressofreturnaddress",
    "amdgcn.call.whole.wave",
    "amdgcn.cs.chain",
    "amdgcn.init.",
    "amdgcn.kernarg.segment.ptr",
    "call.preallocated.",
    "coro.",
    "eh.",
    "experimental.convergence.",
    "experimental.deoptimize",
    "experimental.guard",
    "frameaddress",
    "gcroot",
    "icall.branch.funnel",
    "localaddress",
    "localescape",
    "returnaddress",
    "seh.",
    "sponentry",
    "stackprotector",
    "swift.async.",
    "va_start",
    "xray.",
];

/// String attributes that let a back end change floating-point results when they are `true`.
pub const RELAXATIONS: [&str; 7] = [
    "unsafe-fp-math",
    "no-nans-fp-math",
    "no-infs-fp-math",
    "no-signed-zeros-fp-math",
    "approx-func-fp-math",
    "less-precise-fpmad",
    "amdgpu-unsafe-fp-atomics",
];

/// String attributes that set a mode of the hardware, each with its default.
pub const MODES: [(&str, &str); 4] =
    [("amdgpu-ieee", "true"), ("amdgpu-dx10-clamp", "true"), ("nvptx-f32ftz", "false"), ("use-soft-float", "false")];

pub const DENORMALS: &str = "denormal-fp-math";
pub const FLOAT_DENORMALS: &str = "denormal-fp-math-f32";
/// What takes the place of both after LLVM 22.
pub const DENORMAL_ENVIRONMENT: &str = "denormal_fpenv";

pub fn is_bound_to_function(callee: &[u8]) -> bool {
    let Some(name) = callee.strip_prefix(b"llvm.") else { return false };
    BOUND_TO_FUNCTION.iter().any(|start| name.starts_with(start.as_bytes()))
}

pub fn makes_convergence_token(callee: &[u8]) -> bool {
    callee.starts_with(b"llvm.experimental.convergence.")
}

/// Why the code of `callee` would mean something else, or not compile, under the attributes of `caller`.
pub fn conflict(module: &Module, caller: &Symbol, callee: &Symbol) -> Option<&'static str> {
    let has = |symbol: &Symbol, word: &str| module.has_attr_at(symbol, Slot::Function, &[word]);
    let is_true = |symbol: &Symbol, key: &str| module.string_attr(symbol, key) == Some(b"true");
    let may_use_null =
        |symbol: &Symbol| has(symbol, "null_pointer_is_valid") || is_true(symbol, "null-pointer-is-valid");
    let has_same_mode = |(key, default): &(&str, &str)| {
        let mode = |symbol: &Symbol| module.string_attr(symbol, key).unwrap_or(default.as_bytes());
        mode(caller) == mode(callee)
    };
    if !has_features_of(module, caller, callee) {
        Some("its caller lacks its processor or its features")
    } else if has(caller, "strictfp") != has(callee, "strictfp")
        || !MODES.iter().all(has_same_mode)
        || !has_denormals_of(module, caller, callee)
        || RELAXATIONS.iter().any(|key| is_true(caller, key) && !is_true(callee, key))
    {
        Some("its caller has other floating-point rules")
    } else if may_use_null(callee) && !may_use_null(caller) {
        Some("it may use the null address, and its caller may not")
    } else {
        None
    }
}

fn has_features_of(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    let stated = |symbol: &Symbol, key: &str| module.string_attr(symbol, key).unwrap_or_default();
    let (own, needed) = (stated(caller, FEATURES), stated(callee, FEATURES));
    let (own_processor, needed_processor) = (stated(caller, PROCESSOR), stated(callee, PROCESSOR));
    let has_processor = needed_processor.is_empty() || needed_processor == own_processor;
    let has_feature = |feature: &[u8]| match features(own).filter(|it| processor::decide_the_same(it, feature)).last() {
        Some(stated) => stated == feature,
        None => processor::implies(own_processor, feature),
    };
    match Target::of(module) {
        // All of a module is compiled for one processor and one version of PTX.
        Target::Nvptx => true,
        Target::Amdgpu => has_processor && (own == needed || features(needed).all(has_feature)),
        _ => has_processor && own == needed && super::memory::agree_on_vectors(module, caller, callee),
    }
}

/// How a function treats denormal results and denormal inputs: for most types, and then for `float`.
pub fn denormal_modes<'a>(module: &'a Module, symbol: &Symbol) -> [&'a [u8]; 4] {
    let split = |mode: &'a [u8]| match memchr::memchr(b',', mode) {
        Some(comma) => [&mode[..comma], &mode[comma + 1..]],
        None => [mode, mode],
    };
    let [results, inputs] = split(module.string_attr(symbol, DENORMALS).unwrap_or(b"ieee"));
    let [float_results, float_inputs] = module.string_attr(symbol, FLOAT_DENORMALS).map_or([results, inputs], split);
    [results, inputs, float_results, float_inputs]
}

fn has_denormals_of(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    let later_spelling = |symbol: &Symbol| -> Option<Attr> {
        module.attrs_at(symbol, Slot::Function).find(|&attr| module.pools.attr_is(attr, &[DENORMAL_ENVIRONMENT]))
    };
    let mut pairs = denormal_modes(module, caller).into_iter().zip(denormal_modes(module, callee));
    later_spelling(caller) == later_spelling(callee) && pairs.all(|(own, needed)| own == needed || needed == b"dynamic")
}

/// Whether `callee` asks for treatment, such as a sanitizer's, that differs from its caller's. `alwaysinline`
/// overrides that, as it does in LLVM.
pub fn is_treated_differently(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    const ON_BOTH: [&str; 4] = ["sanitize_", "safestack", "shadowcallstack", "disable_sanitizer"];
    const ON_CALLER_TOO: [&str; 6] =
        ["ssp", "no-builtin", "instrument-function-", "speculative_load_hardening", "noimplicitfloat", "probe-stack"];
    let lacks = |lacking: &Symbol, having: &Symbol, starts: &[&str]| {
        module.attrs_at(having, Slot::Function).any(|attr| {
            let key = &module.pools[attr.key().unwrap_or_default()];
            starts.iter().any(|start| key.starts_with(start.as_bytes()))
                && !module.attrs_at(lacking, Slot::Function).any(|other| other == attr)
        })
    };
    lacks(caller, callee, &ON_BOTH) || lacks(callee, caller, &ON_BOTH) || lacks(caller, callee, &ON_CALLER_TOO)
}
