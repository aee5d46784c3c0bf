//! What the targets of an ahead-of-time SYCL build can run, as DPC++ 2025 knows them.

/// Targets that can run the same. Each text is a list with spaces between its words.
struct Family {
    prefix: &'static str,
    names: &'static str,
    aspects: &'static [&'static str],
    sub_group_sizes: &'static [i128],
}

const fn family(
    prefix: &'static str,
    names: &'static str,
    aspects: &'static [&'static str],
    sub_group_sizes: &'static [i128],
) -> Family {
    Family {
        prefix,
        names,
        aspects,
        sub_group_sizes,
    }
}

const GROUPS: &str = "ext_oneapi_ballot_group ext_oneapi_fixed_size_group ext_oneapi_opportunistic_group";
const USM: &str = "usm_device_allocations usm_host_allocations usm_shared_allocations";
const ATOMIC_USM: &str = "usm_atomic_host_allocations usm_atomic_shared_allocations";
const GRAPHS: &str = "ext_intel_device_info_uuid ext_oneapi_graph ext_oneapi_limited_graph";
const CPU: &str = "cpu fp16 fp64 atomic64 online_compiler online_linker queue_profiling usm_system_allocations \
    ext_intel_gpu_slices ext_intel_gpu_subslices_per_slice ext_intel_gpu_eu_count_per_subslice \
    ext_intel_gpu_hw_threads_per_eu ext_intel_device_id ext_intel_legacy_image ext_oneapi_srgb \
    ext_oneapi_native_assert ext_oneapi_private_alloca ext_oneapi_virtual_functions ext_oneapi_tangle_group";
const INTEL: &str = "fp16 atomic64 ext_intel_esimd ext_oneapi_tangle_group";
/// What every GPU of AMD and of NVIDIA has.
const GPU: &str = "gpu fp64 online_compiler online_linker queue_profiling ext_intel_device_id \
    ext_intel_memory_bus_width ext_intel_memory_clock_rate ext_intel_pci_address";
const AMD: &str = "fp16 ext_intel_free_memory";
const NVIDIA: &str = "ext_intel_free_memory ext_oneapi_native_assert ext_oneapi_bindless_images \
    ext_oneapi_bindless_images_1d_usm ext_oneapi_bindless_images_2d_usm ext_oneapi_bindless_images_sample_2d_usm \
    ext_oneapi_bindless_images_shared_usm ext_oneapi_cubemap ext_oneapi_cubemap_seamless_filtering \
    ext_oneapi_external_memory_import ext_oneapi_external_semaphore_import ext_oneapi_image_array ext_oneapi_mipmap \
    ext_oneapi_mipmap_anisotropy ext_oneapi_mipmap_level_reference ext_oneapi_unique_addressing_per_dim";
const AMPERE: &str = "fp16 atomic64 ext_oneapi_cuda_async_barrier";
const HOPPER: &str = "ext_oneapi_cuda_cluster_group usm_system_allocations";

#[rustfmt::skip]
const FAMILIES: &[Family] = &[
    family("", "spir64 spir64_gen spir64_fpga amd_gpu_gfx1200 amd_gpu_gfx1201", &[], &[]),
    family("", "spir64_x86_64 x86_64 intel_cpu_spr", &[CPU, USM, ATOMIC_USM, GROUPS], &[4, 8, 16, 32, 64]),

    family("intel_gpu_", "bdw skl kbl cfl apl glk whl aml cml mtl_u mtl_h arl_h", &[INTEL, GROUPS, "fp64"], &[8, 16, 32]),
    family("intel_gpu_", "icllp ehl tgllp rkl adl_s adl_p adl_n dg1 acm_g10 acm_g11 acm_g12", &[INTEL, GROUPS], &[8, 16, 32]),
    family("intel_gpu_", "pvc pvc_vg bmg_g21 bmg_g31 lnl_m ptl_h ptl_u wcl", &[INTEL, GROUPS, "fp64"], &[16, 32]),

    family("amd_gpu_gfx", "700 701 702 703 704 705 801 802 803 805 810", &[GPU, AMD], &[16]),
    family("amd_gpu_gfx", "900 902 904 909", &[GPU, AMD], &[64]),
    family("amd_gpu_gfx", "906 90c", &[GPU, AMD, USM, ATOMIC_USM], &[64]),
    family("amd_gpu_gfx", "908 940 941 942", &[GPU, AMD, USM, ATOMIC_USM, GRAPHS], &[64]),
    family("amd_gpu_gfx", "90a", &[GPU, AMD, USM, ATOMIC_USM, GRAPHS, "atomic64 ext_oneapi_native_assert"], &[64]),
    family("amd_gpu_gfx", "1010 1011 1012 1013 1032 1033 1034 1035 1036", &[GPU, AMD, USM, ATOMIC_USM], &[32]),
    family("amd_gpu_gfx", "1030", &[GPU, AMD, USM, ATOMIC_USM, GRAPHS, "atomic64"], &[32]),
    family("amd_gpu_gfx", "1031", &[GPU, USM, ATOMIC_USM, "fp16"], &[32]),
    family("amd_gpu_gfx", "1100", &[GPU, AMD, USM, ATOMIC_USM, GRAPHS], &[32]),
    family("amd_gpu_gfx", "1101 1102 1103 1150 1151", &[GPU, AMD, USM, ATOMIC_USM], &[32]),

    family("nvidia_gpu_sm_", "50 52", &[GPU, NVIDIA, USM, GRAPHS, GROUPS], &[32]),
    family("nvidia_gpu_sm_", "53", &[GPU, NVIDIA, USM, GRAPHS, GROUPS, "fp16"], &[32]),
    family("nvidia_gpu_sm_", "60 61 62 70 72 75", &[GPU, NVIDIA, USM, GRAPHS, GROUPS, "fp16 atomic64"], &[32]),
    family("nvidia_gpu_sm_", "80 86 87 89", &[GPU, NVIDIA, USM, GRAPHS, GROUPS, AMPERE], &[32]),
    family("nvidia_gpu_sm_", "90 90a", &[GPU, NVIDIA, USM, ATOMIC_USM, GRAPHS, GROUPS, AMPERE, HOPPER], &[32]),
];

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether a target has the named aspects and the sub-group size. One that we do not know is taken to have all.
pub fn can_run(target: &str, aspects: &[String], sub_group_size: Option<i128>) -> bool {
    let has_target = |family: &&Family| {
        target
            .strip_prefix(family.prefix)
            .is_some_and(|name| lists(family.names, name))
    };
    let Some(family) = FAMILIES.iter().find(has_target) else {
        return true;
    };
    aspects
        .iter()
        .all(|aspect| family.aspects.iter().any(|list| lists(list, aspect)))
        && sub_group_size.is_none_or(|size| family.sub_group_sizes.contains(&size))
}
