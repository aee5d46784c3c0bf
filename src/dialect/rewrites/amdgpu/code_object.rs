//! The version of the code object, which decides where a kernel finds its hidden arguments.
//!
//! Versions 2 to 4 have one layout of those, and 5 and 6 another. Each release has a default, and takes only some others.

use super::hidden_arguments;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::rewrites::intrinsics::declarations::declarations_of;
use crate::gpu::kernels::has_kernel_convention;
use crate::gpu::statements::CODE_OBJECT_FLAGS;
use crate::ir::{Architecture, Attr, Module, Pools, System};
use crate::llvm::intrinsics::Intrinsic;

/// The first version that has the new layout.
const NEW_LAYOUT: i32 = 500;
/// Before this release, the back end ignores the module flag.
const FLAG_SINCE: u8 = 17;
/// The size of the hidden arguments. Before LLVM 14, a kernel that does not state it gets none.
const HIDDEN_BYTES: &str = "amdgpu-implicitarg-num-bytes";
const HIDDEN_BY_DEFAULT_SINCE: u8 = 14;

fn default_version(release: u8) -> i32 {
    match release {
        ..=17 => 400,
        18..=20 => 500,
        21.. => 600,
    }
}

/// The version of `release` that is nearest to `version`.
fn nearest_version(version: i32, release: u8) -> i32 {
    match release {
        ..FLAG_SINCE => version.min(400),
        17 => version.min(500),
        18 => version.clamp(400, 500),
        19.. => version.max(400),
    }
}

fn stated_version(module: &Module) -> Option<i32> {
    let value = CODE_OBJECT_FLAGS.iter().find_map(|key| module.flag(key))?;
    module.pools.as_int(value)?.try_into().ok()
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let (module, release) = (&*conversion.module, conversion.release);
    if conversion.architecture() != Architecture::Amdgpu || module.triple().system != Some(System::AmdHsa) {
        return Ok(());
    }
    // Clang 15 and 16 tell their own back end the version by an option.
    if conversion.source.first == release && conversion.source.last < FLAG_SINCE {
        return Ok(());
    }
    let stated = stated_version(module);
    let own = stated.unwrap_or(default_version(conversion.nearest_source()));
    let version = nearest_version(own, release);
    let readers = declarations_of(module, |intrinsic| intrinsic == Intrinsic::AmdgcnImplicitargPtr);

    if own >= NEW_LAYOUT && version < NEW_LAYOUT {
        hidden_arguments::read_from_old_layout(conversion, &readers)?;
        conversion.remove_attrs(is_about_new_layout);
    }
    let needs_flag = !readers.is_empty() && (version >= NEW_LAYOUT) != (default_version(release) >= NEW_LAYOUT);
    if stated.map_or(needs_flag, |stated| stated != version) {
        const MUST_AGREE: i32 = 1;
        let [old_key, new_key] = CODE_OBJECT_FLAGS;
        conversion
            .module
            .set_flag(MUST_AGREE, if release < 19 { old_key } else { new_key }, version);
    }
    if release < HIDDEN_BY_DEFAULT_SINCE && conversion.may_be_since(HIDDEN_BY_DEFAULT_SINCE) && !readers.is_empty() {
        let kernels = conversion
            .functions(|module, symbol| has_kernel_convention(symbol) && !module.has_string_attr(symbol, HIDDEN_BYTES));
        conversion.edit_attrs(&kernels, |attrs| attrs.set(HIDDEN_BYTES, b"56"));
    }
    Ok(())
}

/// What says how large the new layout is, or that a function can do without a pointer that only the old one needs.
fn is_about_new_layout(pools: &Pools, attr: Attr) -> bool {
    matches!(attr, Attr::String(key, _) if pools.is_any(key, &[HIDDEN_BYTES, "amdgpu-no-dispatch-ptr", "amdgpu-no-queue-ptr"]))
}
