//! What `kernels` says of a launch is what `llc` writes.

use llpost::{Kernel, LaunchBounds, Module, Options};

use crate::tools::{check_each, silently, text};

const NVPTX: &str = "target triple = \"nvptx64-nvidia-cuda\"\n";
const AMDGPU: &str = "target triple = \"amdgcn-amd-amdhsa\"\n";

/// `BYVAL` stands for the way in which the target passes a struct in memory.
const PARAMETERS: &str = "i8 %byte, i64 %long, i16 %short, <3 x float> %three, i8 %again, double %double, half %half, \
    ptr addrspace(1) %global, <2 x i16> %pair, { i8, i32, i8 } %record, [3 x i16] %array, i32 %int, i128 %wide, \
    BYVAL({ i8, double }) %copy, i8 %last, BYVAL([5 x i8]) align 32 %aligned, ptr %generic, float %float";

fn only_kernel(module: &Module) -> Kernel {
    module.kernels(&Options::default()).unwrap().kernels.remove(0)
}

/// A kernel with those parameters, which reaches two of three work-group variables.
fn program(header: &str, convention: &str, by_value: &str) -> String {
    format!(
        "{header}
        @small = internal addrspace(3) global [5 x i8] poison
        @large = internal addrspace(3) global [100 x double] poison, align 16
        @other = internal addrspace(3) global [64 x i32] poison
        define internal void @touch(i32 %at) alwaysinline {{
          %element = getelementptr double, ptr addrspace(3) @large, i32 %at
          store volatile double 1.0, ptr addrspace(3) %element
          ret void
        }}
        define {convention} void @k({}) {{
          %element = getelementptr i8, ptr addrspace(3) @small, i32 %int
          store volatile i8 1, ptr addrspace(3) %element
          call void @touch(i32 %int)
          ret void
        }}",
        PARAMETERS.replace("BYVAL", by_value)
    )
}

/// The numbers that follow `key` at the start of a line.
fn numbers_after(assembly: &str, key: &str) -> Vec<u64> {
    let lines = assembly.lines().map(|line| line.trim_start_matches([' ', '\t', '-']));
    lines
        .filter_map(|line| line.strip_prefix(key)?.trim().parse().ok())
        .collect()
}

#[test]
fn offsets_and_sizes_are_those_in_amds_metadata() {
    let program = program(AMDGPU, "amdgpu_kernel", "ptr addrspace(4) byref");
    let kernel = only_kernel(&Module::parse(&program).unwrap());
    check_each(&["llc-19", "llc-22"], |llc| {
        let assembly = text(silently(llc, &["-mcpu=gfx90a"], program.as_bytes()));
        let declared = |key| numbers_after(&assembly, key)[..kernel.parameters.len()].to_vec();
        assert_eq!(
            Vec::from_iter(kernel.parameters.iter().map(|it| it.offset)),
            declared(".offset:")
        );
        assert_eq!(
            Vec::from_iter(kernel.parameters.iter().map(|it| it.size)),
            declared(".size:")
        );
        assert_eq!(
            [kernel.work_group_bytes],
            numbers_after(&assembly, ".group_segment_fixed_size:")[..]
        );
    });
}

/// The alignment and the size in `.param .align 8 .b8 k_param_0[16]` or `.param .u32 k_param_1`.
fn shape_of(declaration: &str) -> (u64, u64) {
    let words: Vec<&str> = declaration.trim_end_matches(',').split([' ', '[', ']']).collect();
    if words[1] == ".align" {
        return (words[2].parse().unwrap(), words[5].parse().unwrap());
    }
    let bytes = words[1][2..].parse::<u64>().unwrap() / 8;
    (bytes, bytes)
}

#[test]
fn alignments_and_sizes_are_those_in_ptx() {
    let program = program(NVPTX, "ptx_kernel", "ptr byval");
    let kernel = only_kernel(&Module::parse(&program).unwrap());
    check_each(&["llc-19", "llc-22"], |llc| {
        let ptx = text(silently(llc, &["-mcpu=sm_80"], program.as_bytes()));
        let declarations = ptx
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with(".param") && line.contains(" k_param_"));
        // PTX lays parameters out in order, each at its alignment.
        let (mut expected, mut end) = (Vec::new(), 0u64);
        for (alignment, size) in declarations.map(shape_of) {
            expected.push((end.next_multiple_of(alignment), alignment, size));
            end = end.next_multiple_of(alignment) + size;
        }
        assert_eq!(
            Vec::from_iter(kernel.parameters.iter().map(|it| (it.offset, it.alignment, it.size))),
            expected
        );
        assert_eq!((kernel.parameter_bytes, kernel.work_group_bytes), (end, 805));
    });
}

#[test]
fn each_back_end_sees_the_bounds_of_a_new_kernel() {
    let mut bounds = LaunchBounds::default();
    (bounds.required_size, bounds.min_occupancy) = (Some([8, 4, 2]), Some(2));
    let for_nvptx = (NVPTX, "sm_80", [".entry k", ".reqntid 8, 4, 2", ".minnctapersm 2"]);
    let for_amdgpu = (
        AMDGPU,
        "gfx90a",
        [
            ".amdhsa_kernel k",
            ".max_flat_workgroup_size: 64",
            ".reqd_workgroup_size:",
        ],
    );
    for (header, processor, expected) in [for_nvptx, for_amdgpu] {
        // The module is of one release when the function becomes a kernel, and is then written for another.
        for (before, after) in [(14, 14), (14, 22), (22, 14), (22, 19), (22, 22)] {
            let (mut module, mut options) = (
                Module::parse(format!("{header} define void @k() {{ ret void }}")).unwrap(),
                Options::default(),
            );
            module
                .convert(format!("llvm-{before}").parse().unwrap(), &options)
                .unwrap();
            module.make_kernel(module.symbol("k").unwrap().id(), bounds).unwrap();
            let found = only_kernel(&module).bounds;
            assert_eq!(
                (found.required_size, found.min_occupancy),
                (bounds.required_size, bounds.min_occupancy)
            );

            options.dialect = Some(format!("llvm-{after}").parse().unwrap());
            let bitcode = module.to_bitcode(&options).unwrap();
            let assembly = text(silently(
                &format!("llc-{after}"),
                &[&format!("-mcpu={processor}")],
                &bitcode,
            ));
            for words in expected {
                assert!(
                    assembly.contains(words),
                    "no `{words}` from {before} to {after}: {assembly}"
                );
            }
        }
    }
}
