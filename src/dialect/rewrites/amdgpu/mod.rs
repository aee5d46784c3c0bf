//! What AMDGPU's back end takes or assumes in one release, and not in another.

pub mod code_object;
mod hidden_arguments;
pub mod math;

use crate::dialect::conversion::{Conversion, Outcome};
use crate::gpu::kernels::has_kernel_convention;
use crate::gpu::processor::PROCESSOR;
use crate::ir::{Architecture, Atomic, Detail, Module, Symbol, SyncScope};

/// Moves the processor from a triple such as `amdgpu9.42-amd-amdhsa` to the functions.
pub fn lower_triple(conversion: &mut Conversion) -> Outcome {
    let triple = conversion.module.triple().clone();
    if let Some(processor) = triple.processor() {
        let names_none =
            |module: &Module, symbol: &Symbol| symbol.is_definition() && !module.has_string_attr(symbol, PROCESSOR);
        conversion.edit_attrs(&conversion.functions(names_none), |attrs| {
            attrs.set(PROCESSOR, processor)
        });
    }
    conversion.module.header.triple = Some(triple.with_architecture("amdgcn"));
    Ok(())
}

/// A kernel that states no limit may have 1024 work-items from LLVM 10, and only 256 before.
pub fn state_work_group_limits(conversion: &mut Conversion) -> Outcome {
    const LIMITS: &str = "amdgpu-flat-work-group-size";
    if conversion.architecture() == Architecture::Amdgpu {
        let states_none =
            |module: &Module, symbol: &Symbol| has_kernel_convention(symbol) && !module.has_string_attr(symbol, LIMITS);
        conversion.edit_attrs(&conversion.functions(states_none), |attrs| attrs.set(LIMITS, b"1,1024"));
    }
    Ok(())
}

/// The scope that `release` has for `scope`. It is the same one, or a wider one.
fn known_scope(mut scope: &[u8], release: u8) -> Vec<u8> {
    const ONE_SPACE_SINCE: u8 = 9;
    const CLUSTERS_SINCE: u8 = 22;
    if release < ONE_SPACE_SINCE
        && let Some(rest) = scope.strip_suffix(b"one-as")
    {
        scope = rest.strip_suffix(b"-").unwrap_or(rest);
    }
    match scope.strip_prefix(b"cluster") {
        Some(rest) if release < CLUSTERS_SINCE => [b"agent", rest].concat(),
        _ => scope.to_vec(),
    }
}

pub fn lower_scopes(conversion: &mut Conversion) -> Outcome {
    if conversion.architecture() != Architecture::Amdgpu {
        return Ok(());
    }
    let release = conversion.release;
    conversion.edit_each(
        |module, _, inst| {
            inst.atomic().is_some_and(|atomic| {
                known_scope(&module.pools[atomic.scope.0], release) != module.pools[atomic.scope.0]
            })
        },
        |builder, id| {
            if let Some(atomic) = builder.editor.inst(id).atomic() {
                let name = known_scope(&builder.pools()[atomic.scope.0], release);
                let scope = SyncScope(builder.pools().str(name));
                builder.editor.inst_mut(id).detail = Detail::from(Atomic { scope, ..atomic });
            }
            Ok(())
        },
    )
}
