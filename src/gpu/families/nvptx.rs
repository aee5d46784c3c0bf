//! NVIDIA's GPUs, and libdevice.

use super::other::BASE;
use super::{Family, ModuleFlag, Vendor};
use crate::gpu::choices::{Choices, LibraryFile};
use crate::gpu::reflect::{self, architecture_number};
use crate::gpu::statements::Statements;
use crate::ir::{AddrSpace, Module};

pub static NVPTX: Family = Family {
    name: "NVPTX",
    global_space: AddrSpace(1),
    generic_space: AddrSpace::DEFAULT,
    usual_layout: "e-i64:64-i128:128-v16:16-v32:32",
    // All of a module is compiled for one processor and one version of PTX.
    has_features_of: |_, _, _| true,
    // The code runs on later GPUs too.
    machine_of: |_| None,
    supplied_functions: &[
        "__nvvm_reflect",
        "__nvvm_reflect_ocl",
        "vprintf",
        "malloc",
        "free",
        "__assertfail",
    ],
    has_c_runtime: false,
    math_function: |function| format!("__nv_{}", function.name_in_c()),
    has_weak_aliases: false,
    has_ptx_names: true,
    ..BASE
};

pub static NVIDIA: Vendor = Vendor {
    family: &NVPTX,
    triple: "nvptx64-nvidia-cuda",
    is_processor: |name| architecture_number(name).is_some(),
    target_id_features: &[],
    wavefront_sizes: |_| &[32],
    runs_code_for: |processor, stated| architecture_number(stated) <= architecture_number(processor.as_bytes()),
    // libdevice does not read the constant.
    has_isa_number: |_, _| true,
    needs_exact_processor: false,
    has_code_object_versions: false,
    rounds_correctly,
    library_files: |_| vec![LibraryFile::new("libdevice.10", None)],
    missing_flag: flush_flag,
};

fn rounds_correctly(program: &Statements, unsafe_math: bool) -> bool {
    // A front end that sets one of LLVM's reflect flags says no to the other by leaving it out.
    let is_for_llvm = program.flag(reflect::FLUSH_FLAG).is_some();
    match program.flag(reflect::PRECISE_SQRT_FLAG) {
        Some(value) => value != 0,
        None => !is_for_llvm && !unsafe_math,
    }
}

fn flush_flag(_: &Module, choices: &Choices) -> Option<ModuleFlag> {
    const OVERRIDES: i32 = 4;
    let flushes = choices.switches.flush_denormals?;
    Some(ModuleFlag {
        behavior: OVERRIDES,
        key: reflect::FLUSH_FLAG,
        value: flushes.into(),
    })
}
