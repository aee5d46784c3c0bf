//! AMD's GPUs, and ROCm's device libraries.

use super::amd_processors::{self, AmdVersion};
use super::other::BASE;
use super::{Family, MathFunction, ModuleFlag, Vendor};
use crate::gpu::choices::{ABI_CONSTANT, Choices, FINITE, FLUSH, ISA_CONSTANT, LibraryFile, ROUNDED, UNSAFE, WAVE_64};
use crate::gpu::machine::Machine;
use crate::gpu::processor::{Processor, decide_the_same, features, features_of, has_processor_of, processor_of};
use crate::gpu::statements::{CODE_OBJECT_FLAGS, Statements};
use crate::ir::{AddrSpace, Module, Symbol, string};

pub static AMDGPU: Family = Family {
    name: "AMDGPU",
    global_space: AddrSpace(1),
    generic_space: AddrSpace::DEFAULT,
    // LLVM takes no other, even in a module that has no data layout.
    stack_space: AddrSpace(5),
    usual_layout: "e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-i64:64-v24:32-v48:64-v96:128-v192:256",
    has_features_of,
    machine_of,
    supplied_functions: &["printf"],
    has_c_runtime: false,
    has_opencl_builtins: true,
    math_function: ocml_name,
    has_ldexp_intrinsic: true,
    ..BASE
};

pub static AMD: Vendor = Vendor {
    family: &AMDGPU,
    triple: "amdgcn-amd-amdhsa",
    is_processor: |name| AmdVersion::parse(name).is_some(),
    target_id_features: &["xnack", "sramecc"],
    wavefront_sizes: amd_processors::wavefront_sizes,
    runs_code_for: amd_processors::runs_code_for,
    has_isa_number: |processor, number| {
        AmdVersion::parse(processor.as_bytes()).is_some_and(|own| own.has_isa_number(number))
    },
    needs_exact_processor: true,
    has_code_object_versions: true,
    rounds_correctly: |program, _| !program.allows_inexact_division_and_root(),
    library_files,
    missing_flag: code_object_flag,
};

fn ocml_name(function: MathFunction) -> String {
    let name = if function.name == "powi" { "pown" } else { function.name };
    format!("__ocml_{name}_f{}", if function.is_float { 32 } else { 64 })
}

/// The caller must have each feature of the callee, by its own list or by its processor.
fn has_features_of(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    let (own, needed) = (features_of(module, caller), features_of(module, callee));
    let has_feature = |feature: &[u8]| match features(own).filter(|it| decide_the_same(it, feature)).last() {
        Some(stated) => stated == feature,
        None => amd_processors::implies(processor_of(module, caller), feature),
    };
    has_processor_of(module, caller, callee) && (own == needed || features(needed).all(has_feature))
}

/// The processor that a module's functions name, if they name one and it is not a generic one.
fn machine_of(module: &Module) -> Option<Machine> {
    let modules = [module];
    let statements = Statements::of(&modules);
    let mut names = statements.processors().map(|(_, name)| name);
    let name = names.next()?;
    if names.any(|other| other != name) || AmdVersion::parse(name)?.is_generic() {
        return None;
    }
    let mut processor = Processor::parse(&string::lossy(name)).ok()?;
    for (_, feature) in statements.features() {
        let is_in_target_id = AMD
            .target_id_features
            .iter()
            .any(|name| feature.get(1..) == Some(name.as_bytes()));
        if is_in_target_id
            && !processor
                .features
                .iter()
                .any(|own| decide_the_same(own.as_bytes(), feature))
        {
            processor.features.push(string::lossy(feature));
        }
    }
    Some(Machine {
        processor,
        wavefront_size: statements.compiled_wavefront_size(),
        code_object_version: None,
    })
}

fn library_files(choices: &Choices) -> Vec<LibraryFile> {
    let stems = choices.runtimes.iter().chain(&["ocml", "ockl"]);
    let mut files: Vec<_> = stems.map(|stem| LibraryFile::new(stem, None)).collect();
    files.extend([
        FLUSH.file(choices.flush_denormals),
        UNSAFE.file(choices.unsafe_math),
        FINITE.file(choices.finite_math),
        ROUNDED.file(choices.rounds_correctly),
        WAVE_64.file(choices.wavefront_size == 64),
    ]);
    let version = choices.processor.name.trim_start_matches("gfx");
    files.push(LibraryFile::new(
        &format!("oclc_isa_version_{version}"),
        Some(ISA_CONSTANT),
    ));
    files.push(LibraryFile::new(
        &format!("oclc_abi_version_{}00", choices.code_object_version),
        Some(ABI_CONSTANT),
    ));
    files
}

fn code_object_flag(module: &Module, choices: &Choices) -> Option<ModuleFlag> {
    const MUST_AGREE: i32 = 1;
    let [old_key, new_key] = CODE_OBJECT_FLAGS;
    if module.flag(old_key).is_some() || module.flag(new_key).is_some() {
        return None;
    }
    let key = if *module.dialect.releases().start() >= 19 {
        new_key
    } else {
        old_key
    };
    let hundreds = choices.code_object_version.saturating_mul(100);
    Some(ModuleFlag {
        behavior: MUST_AGREE,
        key,
        value: hundreds.try_into().unwrap_or(i32::MAX),
    })
}
