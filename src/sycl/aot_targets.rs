//! What the targets of an ahead-of-time SYCL build can run, as DPC++ 2025 knows them.

const GROUPS: &str =
    "ext_oneapi_ballot_group ext_oneapi_fixed_size_group ext_oneapi_opportunistic_group ext_oneapi_tangle_group";

/// Names of targets, their aspects, and their sub-group sizes.
const TARGETS: [(&str, &[&str], &[i128]); 5] = [
    (
        "spir64_x86_64 x86_64",
        &[
            "cpu fp16 fp64 atomic64 online_compiler online_linker queue_profiling usm_device_allocations \
             usm_host_allocations usm_shared_allocations usm_system_allocations usm_atomic_host_allocations \
             usm_atomic_shared_allocations ext_intel_gpu_slices ext_intel_gpu_subslices_per_slice \
             ext_intel_gpu_eu_count_per_subslice ext_intel_gpu_hw_threads_per_eu ext_intel_device_id \
             ext_intel_legacy_image ext_oneapi_srgb ext_oneapi_native_assert ext_oneapi_private_alloca \
             ext_oneapi_virtual_functions",
            GROUPS,
        ],
        &[4, 8, 16, 32, 64],
    ),
    ("spir64 spir64_gen spir64_fpga", &[], &[]),
    (
        "bdw skl kbl apl glk whl aml cml mtl_u mtl_h arl_h",
        &["fp16 fp64 atomic64 ext_intel_esimd", GROUPS],
        &[8, 16, 32],
    ),
    (
        "icllp ehl tgllp rkl adl_s adl_p adl_n dg1 acm_g10 acm_g11 acm_g12",
        &["fp16 atomic64 ext_intel_esimd", GROUPS],
        &[8, 16, 32],
    ),
    ("pvc pvc_vg bmg_g21 lnl_m ptl_h ptl_u", &["fp16 fp64 atomic64 ext_intel_esimd", GROUPS], &[16, 32]),
];

/// Whether a target has the named aspects and the sub-group size. One that we do not know is taken to have all.
pub fn can_run(target: &str, aspects: &[String], sub_group_size: Option<i128>) -> bool {
    let lists = |list: &str, name: &str| list.split(' ').any(|listed| listed == name);
    let name = target.strip_prefix("intel_gpu_").unwrap_or(target);
    TARGETS.iter().find(|(names, ..)| lists(names, name)).is_none_or(|(_, has, sizes)| {
        aspects.iter().all(|aspect| has.iter().any(|list| lists(list, aspect)))
            && sub_group_size.is_none_or(|size| sizes.contains(&size))
    })
}
