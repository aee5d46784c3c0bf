//! How toolchains mark a function as a kernel.

use super::conventions::{self, Role};
use super::families::Family;
use crate::ir::{Attr, CallingConv, Convention, IdSet, Module, Pools, Symbol, SymbolId, Value};
use crate::llvm::intrinsics::Namespace;

/// Named metadata whose rows start with a function and may make it a kernel.
pub const TABLES: [&str; 4] = ["nvvm.annotations", "opencl.kernels", "genx.kernels", "igc.functions"];

pub fn is_kernel_convention(convention: CallingConv) -> bool {
    conventions::role_of(convention) == Role::Kernel
}

pub fn has_kernel_convention(symbol: &Symbol) -> bool {
    is_kernel_convention(symbol.modifiers.convention)
}

/// The first release that lets no call have the convention of a kernel or a shader.
pub fn uncallable_since(convention: CallingConv) -> Option<u8> {
    match conventions::role_of(convention) {
        Role::Kernel if convention.is(Convention::PtxKernel) => Some(23),
        Role::Kernel | Role::Shader => Some(21),
        Role::Ordinary | Role::Unknown => None,
    }
}

/// Every kernel, defined or only declared.
pub fn find(module: &Module) -> IdSet<SymbolId> {
    let mut kernels: IdSet<SymbolId> = in_tables(module).into_iter().map(|(id, _)| id).collect();
    for (id, symbol) in module.symbols.iter() {
        if symbol.function().is_some() && has_kernel_convention(symbol) {
            kernels.insert(id);
        }
    }
    kernels
}

/// The functions that one of [`TABLES`] makes kernels, each with that table.
pub fn in_tables(module: &Module) -> Vec<(SymbolId, &'static str)> {
    let mut kernels = Vec::new();
    for table in TABLES {
        for &row in module.rows(table) {
            if let Some(id) = module.row_symbol(row)
                && module.symbols[id].function().is_some()
                && marks_kernel(module, table, row)
            {
                kernels.push((id, table));
            }
        }
    }
    kernels
}

fn marks_kernel(module: &Module, table: &str, row: Value) -> bool {
    let is_pair = |pair: &[crate::ir::Field], key: &str, number: i128| {
        matches!(pair, [name, value, ..] if module.is_metadata_string(name.value, key)
            && module.pools.as_int(value.value) == Some(number))
    };
    let rest = module.fields(row).get(1..).unwrap_or_default();
    match table {
        "nvvm.annotations" => rest.chunks(2).any(|pair| is_pair(pair, "kernel", 1)),
        "igc.functions" => {
            const USER_FUNCTION: i128 = 2;
            let mut properties = rest.iter().flat_map(|list| module.fields(list.value));
            !properties.any(|property| is_pair(module.fields(property.value), "function_type", USER_FUNCTION))
        }
        _ => true,
    }
}

/// The calling convention for a callable copy of a kernel that has the convention `own`.
pub fn ordinary_convention(module: &Module, own: CallingConv) -> CallingConv {
    if !is_kernel_convention(own) {
        own
    } else if own.is(Convention::SpirKernel) {
        Family::of(module).callable_spir_convention
    } else {
        CallingConv::C
    }
}

/// Attachments that describe a launch. A final `*` stands for anything.
const LAUNCH_METADATA: &str = "kernel_arg_* kernel_attributes reqd_work_group_size work_group_size_hint \
    max_work_group_size max_linear_work_group_size work_group_num_dim vec_type_hint reqd_sub_group_size \
    intel_reqd_sub_group_size intel_reqd_workgroup_walk_order sycl_kernel_omit_args min_work_groups_per_cu \
    max_work_groups_per_mp max_global_work_dim no_global_work_offset num_simd_work_items scheduler_target_fmax_mhz \
    ip_interface pipeline_kernel RegisterAllocMode MaximumRegisters llvm.amdgcn.lds.kernel.id associated";

/// String attributes that describe a launch, or that make a function an entry point or a root.
const LAUNCH_ATTRIBUTES: &str = "amdgpu-flat-work-group-size amdgpu-max-work-group-size amdgpu-max-num-workgroups \
    amdgpu-waves-per-eu amdgpu-cluster-dims amdgpu-implicitarg-num-bytes amdgpu-lds-size amdgpu-num-sgpr \
    amdgpu-num-vgpr uniform-work-group-size enqueued-block runtime-handle calls-enqueue-kernel nvvm.maxntid \
    nvvm.reqntid nvvm.minctasm nvvm.maxnreg nvvm.cluster_dim nvvm.maxclusterrank nvvm.blocksareclusters \
    nvvm.grid_constant nvvm.kernel kernel omp_target_* CMGenxMain VCSLMSize VCNamedBarrierCount oclrt \
    sycl-work-group-* sycl-max-* sycl-sub-group-size sycl-single-task* sycl-nd-range-kernel sycl-grf-size \
    sycl-register-alloc-mode sycl-entry-point sycl-module-id referenced-indirectly indirectly-callable device-init \
    device-fini hlsl.shader llpost-source";

fn is_listed(list: &str, name: &[u8]) -> bool {
    list.split(' ')
        .any(|pattern| crate::glob::matches(pattern.as_bytes(), name))
}

pub fn is_launch_metadata(kind: &[u8], in_explicit_simd: bool) -> bool {
    // Every explicit-SIMD function states its sub-group size, kernel or not.
    is_listed(LAUNCH_METADATA, kind) && !(in_explicit_simd && kind == super::sycl::SUB_GROUP_SIZE.as_bytes())
}

pub fn is_launch_attribute(pools: &Pools, attr: Attr) -> bool {
    matches!(attr, Attr::String(key, _) if is_listed(LAUNCH_ATTRIBUTES, &pools[key]))
}

/// Whether a function tells a work-item's place, so that a range on its result may stem from the launch size.
pub fn is_launch_query(module: &Module, callee: Value) -> bool {
    module.callee_namespace(callee) == Some(Namespace::SpecialRegister)
}
