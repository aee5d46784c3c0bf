//! How toolchains mark a function as a kernel.

use super::targets::Target;
use crate::ir::{Attr, Attrs, IdSet, Module, Pools, SymbolId, Value};

/// Each kernel calling convention by name and number, with the target's convention for ordinary functions.
const CONVENTIONS: [(&str, u32, Option<&str>); 3] =
    [("spir_kernel", 76, Some("spir_func")), ("amdgpu_kernel", 91, None), ("ptx_kernel", 71, None)];

/// Named metadata whose rows start with a function and may make it a kernel.
pub const TABLES: [&str; 4] = ["nvvm.annotations", "opencl.kernels", "genx.kernels", "igc.functions"];

fn convention(pools: &Pools, modifiers: Attrs) -> Option<(&'static str, u32, Option<&'static str>)> {
    let own = pools[modifiers].iter().find_map(|&attr| pools.convention_number(attr))?;
    CONVENTIONS.into_iter().find(|&(_, number, _)| number == own)
}

pub fn has_kernel_convention(pools: &Pools, modifiers: Attrs) -> bool {
    convention(pools, modifiers).is_some()
}

/// Whether a convention is one that LLVM lets no call have. It has no such rule for `ptx_kernel`.
pub fn forbids_calls(pools: &Pools, modifiers: Attrs) -> bool {
    convention(pools, modifiers).is_some_and(|(name, ..)| name != "ptx_kernel")
}

/// Every kernel, defined or only declared.
pub fn find(module: &Module) -> IdSet<SymbolId> {
    let mut kernels: IdSet<SymbolId> = in_tables(module).into_iter().map(|(id, _)| id).collect();
    for (id, symbol) in module.symbols.iter() {
        if symbol.function().is_some() && has_kernel_convention(&module.pools, symbol.modifiers) {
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

/// The calling convention for a callable copy of a kernel, given the kernel's own leading words.
pub fn ordinary_convention(module: &mut Module, modifiers: Attrs) -> Option<Attr> {
    let Some((_, _, ordinary)) = convention(&module.pools, modifiers) else {
        return module.pools.calling_convention(modifiers);
    };
    // Other targets' compilers accept `spir_kernel` as a mark, but call functions in their own way.
    if !Target::of(module).may_be_spir() {
        return None;
    }
    ordinary.map(|word| module.pools.word(word))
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
    device-fini hlsl.shader";

fn is_listed(list: &str, name: &[u8]) -> bool {
    list.split(' ').any(|pattern| crate::glob::matches(pattern.as_bytes(), name))
}

pub fn is_launch_metadata(kind: &[u8], in_explicit_simd: bool) -> bool {
    // Every explicit-SIMD function states its sub-group size, kernel or not.
    is_listed(LAUNCH_METADATA, kind) && !(in_explicit_simd && kind == super::sycl::SUB_GROUP_SIZE.as_bytes())
}

pub fn is_launch_attribute(pools: &Pools, attr: Attr) -> bool {
    matches!(attr, Attr::String(key, _) if is_listed(LAUNCH_ATTRIBUTES, &pools[key]))
}

/// Whether a function tells a work-item's place, so that a range on its result may stem from the launch size.
pub fn is_launch_query(name: &[u8]) -> bool {
    is_listed("llvm.amdgcn.workitem.id.* llvm.r600.read.* llvm.nvvm.read.ptx.sreg.*", name)
}
