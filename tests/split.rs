//! Splitting.

use std::collections::BTreeSet;

use llpost::{Module, Options, Pipeline, SplitBy, SplitOptions};

fn how(by: SplitBy, esimd: bool) -> SplitOptions {
    let mut how = SplitOptions::default();
    (how.by, how.esimd) = (by, esimd);
    how
}

fn entry_points(module: &Module) -> BTreeSet<String> {
    let analysis = module.analyze(&Options::default()).unwrap();
    analysis.roots().filter(|(_, reason)| reason.is_entry_point()).map(|(symbol, _)| symbol.name()).collect()
}

fn pruned_corpus() -> Vec<Module> {
    let paths =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus")).unwrap().map(|entry| entry.unwrap().path());
    let texts =
        paths.filter(|path| path.extension().is_some_and(|end| end == "ll")).map(|path| std::fs::read(path).unwrap());
    let mut modules: Vec<Module> = texts.map(|text| Module::parse(text).unwrap()).collect();
    modules.iter_mut().for_each(|module| _ = module.run(&Pipeline::default(), &Options::default()).unwrap());
    assert!(modules.len() > 10);
    modules
}

#[test]
fn the_images_link_again_with_the_same_entry_points() {
    for module in pruned_corpus() {
        for by in [SplitBy::Kernel, SplitBy::Source, SplitBy::None] {
            let images = module
                .split(&how(by, true), &Options::default())
                .unwrap()
                .map(|image| Module::parse(image.module().to_bytes()).unwrap());
            let (linked, _) = llpost::link(images, &[], &Options::default()).unwrap();
            assert_eq!(entry_points(&linked), entry_points(&module));
        }
    }
}

#[test]
fn an_image_is_what_its_entry_would_give() {
    for module in pruned_corpus() {
        // New nodes are numbered when they are printed, so both sides start from text.
        let module = Module::parse(module.to_bytes()).unwrap();
        for image in module.split(&how(SplitBy::Kernel, false), &Options::default()).unwrap().images() {
            let (mut pruned, mut options) = (module.clone(), Options::default());
            options.entries = image.entry_points();
            pruned.run(&"dce".parse().unwrap(), &options).unwrap();
            let lines = |module: &Module| {
                let text = String::from_utf8(module.to_bytes()).unwrap().replace(" weak_odr ", " ");
                text.lines().map(String::from).collect::<Vec<_>>()
            };
            assert_eq!(lines(&image.module()), lines(&pruned), "{}", image.name());
        }
    }
}

const UNITS: &str = r#"
    @counter = global i32 0
    @scratch = addrspace(3) global i32 undef
    @table = constant i32 1
    @llvm.used = appending global [2 x ptr] [ptr @a, ptr @c]
    define void @shared() { load i32, ptr @counter  load i32, ptr @table  load i32, ptr addrspace(3) @scratch  ret void }
    define void @own() { ret void }
    define spir_kernel void @a() "sycl-module-id"="src/one.cpp" { call void @shared() call void @own() ret void }
    define spir_kernel void @b() "sycl-module-id"="src/one.cpp" !sycl_explicit_simd !{} { ret void }
    define spir_kernel void @c() "sycl-module-id"="src/two.cpp" { call void @shared() ret void }
"#;

#[test]
fn kernels_are_grouped_as_asked() {
    let module = Module::parse(UNITS).unwrap();
    let groups = |by, esimd| {
        module.split(&how(by, esimd), &Options::default()).unwrap().map(|image| image.entry_points().concat())
    };
    assert_eq!(groups(SplitBy::Kernel, false), ["a", "b", "c"]);
    assert_eq!(groups(SplitBy::Source, false), ["ab", "c"]);
    assert_eq!(groups(SplitBy::Source, true), ["a", "b", "c"]);
    assert_eq!(groups(SplitBy::None, true), ["ac", "b"]);
}

#[test]
fn what_images_share_becomes_weak_and_mutable_state_is_warned_of() {
    let module = Module::parse(UNITS).unwrap();
    let split = module.split(&how(SplitBy::Kernel, false), &Options::default()).unwrap();
    let texts = split.map(|image| String::from_utf8(image.module().to_bytes()).unwrap());
    for expected in ["define weak_odr void @shared()", "define void @own()", "[1 x ptr] [ptr @a]"] {
        assert!(texts[0].contains(expected), "{}", texts[0]);
    }
    assert!(!texts[1].contains("llvm.used"), "{}", texts[1]);
    assert!(matches!(split.warnings(), [only] if only.message.contains("`counter`")), "{:?}", split.warnings());
}

#[test]
fn a_kernel_keeps_the_helper_and_the_targets_of_its_invoke_simd() {
    let module = Module::parse(
        r#"declare void @_Z33__regcall3____builtin_invoke_simd(ptr, ptr)
        define void @helper(ptr %target) "referenced-indirectly" { call void %target() ret void }
        define void @target() "referenced-indirectly" !sycl_explicit_simd !{} { ret void }
        define spir_kernel void @invokes(ptr %p) { call void @_Z33__regcall3____builtin_invoke_simd(ptr @helper, ptr %p) ret void }
        define spir_kernel void @simd() !sycl_explicit_simd !{} { ret void }"#,
    )
    .unwrap();
    let split = module.split(&how(SplitBy::None, true), &Options::default()).unwrap();
    assert_eq!(
        split.map(|image| ["helper", "target"].map(|name| image.module().symbol(name).is_some())),
        [[true; 2], [false; 2]]
    );
}
