//! `lower-esimd`, with no LLVM and no DPC++. `scripts/test-sycl recorded/` holds the same cases against Intel's tool.

mod files;

use std::fs;

use llpost::{Error, ErrorKind, Module, Options, Pass, Pipeline};

use self::files::modules_under;

const DECLARATIONS: &str = "
    declare void @_Z16__esimd_slm_initj(i32)
    declare i32 @_Z17__esimd_slm_allocj(i32)
    declare void @_Z21__esimd_nbarrier_inith(i8)
    declare void @_Z15__esimd_barrierv()";

fn lowered(text: &str) -> Result<String, Error> {
    let (mut module, mut options) = (Module::parse(text).unwrap(), Options::default());
    options.verify = true;
    let outcome = module.run(&Pipeline::new([Pass::LowerEsimd]), &options);
    module.verify(&options).expect("even a refusal leaves a valid module");
    outcome.map(|_| String::from_utf8(module.to_bytes()).unwrap())
}

fn kernel(body: &str) -> String {
    format!("define spir_kernel void @k(i32 %n, i8 %b, ptr %p) !sycl_explicit_simd !{{}} {{ {body} ret void }}")
}

#[track_caller]
fn assert_refused(text: &str, message: &str) {
    let error = lowered(&format!("{DECLARATIONS}\n{text}")).expect_err("it was lowered");
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains(message), "{error}");
}

#[test]
fn the_cases_match_their_snapshots() {
    let paths = modules_under("tests/cases/lower-esimd");
    assert!(!paths.is_empty());
    for path in paths {
        let name = format!("lower-esimd-{}", path.file_stem().unwrap().display());
        let snapshot = lowered(&fs::read_to_string(&path).unwrap()).unwrap();
        insta::with_settings!({ snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, snapshot);
        });
    }
}

#[test]
fn a_function_without_a_row_is_named_with_its_caller() {
    let text = "declare void @_Z13__esimd_novelIiEvv()
        define internal void @caller() { call void @_Z13__esimd_novelIiEvv() ret void }";
    let message = "`caller` calls `__esimd_novel`, which cannot be lowered: llpost does not know it";
    assert_refused(&format!("{text}\n{}", kernel("call void @caller()")), message);
}

#[test]
fn a_call_that_does_not_fit_its_row_is_refused() {
    for (result, name, argument, reason) in [
        (
            "<4 x i32>",
            "_Z16__esimd_rdregionIiLi4ELi4ELi0ELi4ELi1ELi0EEvv",
            "i32",
            "too few arguments",
        ),
        (
            "<4 x i32>",
            "_Z16__esimd_rdregionIiiiiEvv",
            "i32",
            "template argument 4 is no number",
        ),
        (
            "<4 x i32>",
            "_Z19__esimd_svm_block_ldv",
            "i32",
            "llpost does not know it",
        ),
        (
            "<4 x i32>",
            "_Z20__esimd_svm_block_ldIiLi4ELm4EEvv",
            "i32",
            "its address is no pointer",
        ),
        (
            "<4 x i32>",
            "_Z20__esimd_slm_block_ldIiLi4ELm3EEvv",
            "i32",
            "no valid alignment",
        ),
        ("float", "_Z11__esimd_invIfLi1EEvv", "i32", "cannot change the type"),
    ] {
        let call = kernel(&format!("%result = call {result} @{name}({argument} %n)"));
        assert_refused(&format!("declare {result} @{name}({argument})\n{call}"), reason);
    }
    assert_refused(
        &kernel("store ptr @_Z15__esimd_barrierv, ptr %p"),
        "other than by a plain call",
    );
}

#[test]
fn what_cannot_be_reserved_ahead_is_refused() {
    const FRAME: &str = "%frame = call i32 @_Z17__esimd_slm_allocj(i32 8)";
    for (body, reason) in [
        (
            "call void @_Z21__esimd_nbarrier_inith(i8 %b)",
            "named barriers that is not a constant",
        ),
        (
            "%frame = call i32 @_Z17__esimd_slm_allocj(i32 %n)",
            "`slm_allocator` of no constant size",
        ),
        (
            &format!("call void @_Z16__esimd_slm_initj(i32 %n) {FRAME}"),
            "`slm_init` whose size is not a constant",
        ),
        (
            &format!("br label %again again: {FRAME} br label %again end:"),
            "in a loop that is not seen to release it",
        ),
    ] {
        assert_refused(&kernel(body), reason);
    }
    let recursive = format!("define internal void @again() {{ {FRAME} call void @again() ret void }}");
    assert_refused(
        &format!("{recursive}\n{}", kernel("call void @again()")),
        "is recursive",
    );
    let apart = r#"define internal void @apart() "VCStackCall" { call void @_Z16__esimd_slm_initj(i32 8) ret void }"#;
    assert_refused(
        &format!("{apart}\n{}", kernel("call void @apart()")),
        "`apart` reserves local memory",
    );
}

#[test]
fn slm_init_must_have_the_start_of_local_memory_to_itself() {
    const INIT: &str = "call void @_Z16__esimd_slm_initj(i32 64)";
    assert_refused(
        &kernel(&format!("{INIT} {INIT}")),
        "`k` calls `slm_init` more than once",
    );
    let helper = format!("define internal void @helper() noinline {{ {INIT} ret void }}");
    assert_refused(
        &format!("{helper}\n{}", kernel(&format!("{INIT} call void @helper()"))),
        "more than once",
    );
    let with_accessor = |space: u32| {
        format!(
            "define spir_kernel void @k(ptr addrspace({space}) %p) !sycl_explicit_simd !{{}}
                !kernel_arg_accessor_ptr !{{i1 true}} {{ {INIT} ret void }}"
        )
    };
    assert_refused(&with_accessor(3), "`k` calls `slm_init`, and has a local accessor");
    assert!(
        lowered(&format!("{DECLARATIONS}\n{}", with_accessor(1)))
            .unwrap()
            .contains(r#""VCSLMSize"="64""#)
    );
}

#[test]
fn a_global_in_registers_has_no_address_to_hand_on() {
    const AROUND: &str = r#"@bound = global <8 x i32> zeroinitializer "genx_volatile"
        define void @apart(ptr %v) "VCStackCall" { store <8 x i32> zeroinitializer, ptr %v ret void }"#;
    for body in [
        "call void @apart(ptr @bound)",
        "store ptr @bound, ptr %p",
        "%c = trunc i8 %b to i1 %v = select i1 %c, ptr @bound, ptr %p store <8 x i32> zeroinitializer, ptr %v",
    ] {
        assert_refused(
            &format!("{AROUND}\n{}", kernel(body)),
            "the address of `bound`, which is bound to registers",
        );
    }
}

#[test]
fn typed_pointers_are_refused() {
    assert_refused(
        "define spir_kernel void @k(i8* %p) !sycl_explicit_simd !{} { ret void }",
        "typed pointers",
    );
}
