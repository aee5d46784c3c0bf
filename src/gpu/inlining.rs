//! The attributes and intrinsics that tie code to the function that it stands in.

use super::families::Family;
use crate::ir::{Attr, AttrIndex, AttrKind, DenormalEnv, Module, Str, Symbol, Value};
use crate::llvm::DenormalMode;
use crate::llvm::intrinsics::{Intrinsic, Namespace};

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

/// A string attribute that sets a mode of the hardware.
pub struct Mode {
    pub key: &'static str,
    default: &'static str,
}

pub const MODES: [Mode; 4] = [
    Mode {
        key: "amdgpu-ieee",
        default: "true",
    },
    Mode {
        key: "amdgpu-dx10-clamp",
        default: "true",
    },
    Mode {
        key: "nvptx-f32ftz",
        default: "false",
    },
    Mode {
        key: "use-soft-float",
        default: "false",
    },
];

/// Whether `callee` is an intrinsic that looks at its function's frame, arguments or place in the program.
pub fn is_bound_to_function(module: &Module, callee: Value) -> bool {
    use Intrinsic::*;
    const NAMESPACES: [Namespace; 7] = [
        Namespace::AmdgcnInit,
        Namespace::CallPreallocated,
        Namespace::Convergence,
        Namespace::Coroutine,
        Namespace::ExceptionHandling,
        Namespace::SwiftAsync,
        Namespace::XRay,
    ];
    const OTHERS: [Intrinsic; 15] = [
        Addressofreturnaddress,
        AmdgcnCallWholeWave,
        AmdgcnCsChain,
        AmdgcnKernargSegmentPtr,
        ExperimentalDeoptimize,
        ExperimentalGuard,
        Frameaddress,
        Gcroot,
        IcallBranchFunnel,
        Localaddress,
        Localescape,
        Returnaddress,
        Sponentry,
        Stackprotector,
        VaStart,
    ];
    module
        .callee_namespace(callee)
        .is_some_and(|namespace| NAMESPACES.contains(&namespace))
        || module
            .callee_intrinsic(callee)
            .is_some_and(|intrinsic| OTHERS.contains(&intrinsic))
}

pub fn makes_convergence_token(module: &Module, callee: Value) -> bool {
    module.callee_namespace(callee) == Some(Namespace::Convergence)
}

/// Why the code of `callee` would mean something else, or not compile, under the attributes of `caller`.
pub fn conflict(module: &Module, caller: &Symbol, callee: &Symbol) -> Option<&'static str> {
    let has = |symbol: &Symbol, kind: AttrKind| module.has_attr_at(symbol, AttrIndex::Function, &[kind]);
    let is_true = |symbol: &Symbol, key: &str| module.string_attr(symbol, key) == Some(b"true");
    let may_use_null =
        |symbol: &Symbol| has(symbol, AttrKind::NullPointerIsValid) || is_true(symbol, "null-pointer-is-valid");
    let has_same_mode = |Mode { key, default }: &Mode| {
        let mode = |symbol: &Symbol| module.string_attr(symbol, key).unwrap_or(default.as_bytes());
        mode(caller) == mode(callee)
    };
    if !(Family::of(module).has_features_of)(module, caller, callee) {
        Some("its caller lacks its processor or its features")
    } else if has(caller, AttrKind::StrictFp) != has(callee, AttrKind::StrictFp)
        || !MODES.iter().all(has_same_mode)
        || !has_denormals_of(module, caller, callee)
        || RELAXATIONS
            .iter()
            .any(|key| is_true(caller, key) && !is_true(callee, key))
    {
        Some("its caller has other floating-point rules")
    } else if may_use_null(callee) && !may_use_null(caller) {
        Some("it may use the null address, and its caller may not")
    } else {
        None
    }
}

fn has_denormals_of(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    let modes = |function| DenormalEnv::of(module, function).unwrap_or(DenormalEnv::IEEE).modes();
    let mut pairs = modes(caller).into_iter().zip(modes(callee));
    pairs.all(|(own, needed)| own == needed || needed == DenormalMode::Dynamic)
}

/// Whether `callee` asks for treatment, such as a sanitizer's, that differs from its caller's. `alwaysinline`
/// overrides that, as it does in LLVM.
pub fn is_treated_differently(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    use crate::ir::AttrKind::*;
    const ON_BOTH: &[AttrKind] = &[
        SanitizeAddress,
        SanitizeAllocToken,
        SanitizeHwAddress,
        SanitizeMemTag,
        SanitizeMemory,
        SanitizeNumericalStability,
        SanitizeRealtime,
        SanitizeRealtimeBlocking,
        SanitizeThread,
        SanitizeType,
        SafeStack,
        ShadowCallStack,
        DisableSanitizerInstrumentation,
    ];
    const ON_CALLER_TOO: &[AttrKind] = &[
        StackProtect,
        StackProtectReq,
        StackProtectStrong,
        SpeculativeLoadHardening,
        NoImplicitFloat,
    ];
    let pools = &module.pools;
    let starts_with_any =
        |key: Str, starts: &[&str]| starts.iter().any(|start| pools[key].starts_with(start.as_bytes()));
    let is_on_both = |attr: Attr| match attr {
        Attr::String(key, _) | Attr::Unknown(key, _) => starts_with_any(key, &["sanitize_"]),
        _ => attr.is_any(ON_BOTH),
    };
    let is_on_caller_too = |attr: Attr| match attr {
        Attr::String(key, _) => starts_with_any(key, &["no-builtin", "instrument-function-", "probe-stack"]),
        _ => attr.is_any(ON_CALLER_TOO),
    };
    let lacks = |symbol: &Symbol, attr: Attr| !module.attrs_at(symbol, AttrIndex::Function).any(|other| other == attr);
    let mut of_caller = module.attrs_at(caller, AttrIndex::Function);
    let mut of_callee = module.attrs_at(callee, AttrIndex::Function);
    of_caller.any(|attr| is_on_both(attr) && lacks(callee, attr))
        || of_callee.any(|attr| (is_on_both(attr) || is_on_caller_too(attr)) && lacks(caller, attr))
}
