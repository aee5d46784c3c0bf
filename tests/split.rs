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
    analysis
        .roots()
        .filter(|(_, reason)| reason.is_entry_point())
        .map(|(symbol, _)| symbol.name())
        .collect()
}

fn pruned_corpus() -> Vec<Module> {
    let paths = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let texts = paths
        .filter(|path| path.extension().is_some_and(|end| end == "ll"))
        .map(|path| std::fs::read(path).unwrap());
    let mut modules: Vec<Module> = texts.map(|text| Module::parse(text).unwrap()).collect();
    modules
        .iter_mut()
        .for_each(|module| _ = module.run(&Pipeline::default(), &Options::default()).unwrap());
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
        for image in module
            .split(&how(SplitBy::Kernel, false), &Options::default())
            .unwrap()
            .images()
        {
            let (mut pruned, mut options) = (module.clone(), Options::default());
            options.entries = image.entry_points();
            pruned.run(&"dce".parse().unwrap(), &options).unwrap();
            let lines = |module: &Module| {
                // An image's compile unit lists less than `dce` leaves in it.
                let mut module = module.clone();
                module
                    .run(&"strip-debug".parse().unwrap(), &Options::default())
                    .unwrap();
                let text = String::from_utf8(module.to_bytes()).unwrap().replace(" weak_odr ", " ");
                text.lines().map(String::from).collect::<Vec<_>>()
            };
            assert_eq!(lines(&image.module()), lines(&pruned), "{}", image.name());
        }
    }
}

const UNITS: &str = r#"
    @counter = internal global i32 0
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
        module
            .split(&how(by, esimd), &Options::default())
            .unwrap()
            .map(|image| image.entry_points().concat())
    };
    assert_eq!(groups(SplitBy::Kernel, false), ["a", "b", "c"]);
    assert_eq!(groups(SplitBy::Source, false), ["ab", "c"]);
    assert_eq!(groups(SplitBy::Source, true), ["a", "b", "c"]);
    assert_eq!(groups(SplitBy::None, true), ["ac", "b"]);
}

#[test]
fn what_images_share_becomes_weak() {
    let module = Module::parse(UNITS).unwrap();
    let split = module.split(&how(SplitBy::Kernel, false), &Options::default()).unwrap();
    let texts = split.map(|image| String::from_utf8(image.module().to_bytes()).unwrap());
    for expected in [
        "define weak_odr void @shared()",
        "define void @own()",
        "[1 x ptr] [ptr @a]",
    ] {
        assert!(texts[0].contains(expected), "{}", texts[0]);
    }
    assert!(!texts[1].contains("llvm.used"), "{}", texts[1]);
}

/// The entry points of each image, each followed by the variables that tie them.
fn tied(text: &str, options: &Options) -> Vec<String> {
    let module = Module::parse(text).unwrap();
    let split = module.split(&how(SplitBy::Kernel, false), options).unwrap();
    split.map(|image| [image.entry_points(), image.tying_variables()].concat().join(" "))
}

#[test]
fn only_a_variable_that_may_be_written_ties_kernels() {
    let read = "%p = getelementptr i32, ptr @v, i32 1  load i32, ptr %p";
    let cases = [
        ("global", read, true),
        ("externally_initialized constant", read, true),
        ("internal global", "store i32 1, ptr @v", true),
        (
            "internal global",
            "%p = getelementptr i32, ptr @v, i32 1  store i32 1, ptr %p",
            true,
        ),
        ("internal global", "store ptr @v, ptr %out", true),
        ("internal global", read, false),
        ("constant", read, false),
    ];
    for (kind, code, is_tied) in cases {
        let text = format!(
            "@v = {kind} [2 x i32] zeroinitializer
             define ptx_kernel void @a(ptr %out) {{ {code} ret void }}
             define ptx_kernel void @b() {{ {read} ret void }}"
        );
        let expected: &[&str] = if is_tied { &["a b v"] } else { &["a", "b"] };
        assert_eq!(tied(&text, &Options::default()), expected, "{kind}: {code}");
    }
}

#[test]
fn ties_go_through_calls_tables_pointers_and_other_kernels() {
    let text = r#"@x = global i32 0  @y = global i32 0  @z = global i32 0  @table = constant ptr @y
        define void @helper() { store i32 1, ptr @x ret void }
        define void @virtual() "indirectly-callable" { store i32 1, ptr @z ret void }
        define ptx_kernel void @a() { call void @helper() ret void }
        define ptx_kernel void @alone() { ret void }
        define ptx_kernel void @b() { load ptr, ptr @table ret void }
        define ptx_kernel void @c() { load i32, ptr @x  load i32, ptr @y ret void }
        define ptx_kernel void @d(ptr %f) { call void %f() ret void }
        define ptx_kernel void @e() { load i32, ptr @z ret void }"#;
    assert_eq!(tied(text, &Options::default()), ["a b c x y", "alone", "d e z"]);
    let mut options = Options::default();
    options.copied_variables = vec!["[yz]".into()];
    assert_eq!(tied(text, &options), ["a c x", "alone", "b", "d", "e"]);
}

#[test]
fn a_tie_between_the_two_kinds_of_kernel_is_an_error() {
    let module = Module::parse(
        "@v = global i32 0
         define spir_kernel void @a() { load i32, ptr @v ret void }
         define spir_kernel void @b() !sycl_explicit_simd !{} { store i32 1, ptr @v ret void }",
    )
    .unwrap();
    let error = module
        .split(&how(SplitBy::None, true), &Options::default())
        .unwrap_err();
    assert!(error.message().contains("`v`"), "{error}");
}

#[test]
fn old_constructor_rows_run_once_when_the_images_are_linked() {
    let module = Module::parse(
        "@llvm.global_ctors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 1, void ()* @init }]
         define internal void @init() { ret void }
         define ptx_kernel void @a() { ret void }  define ptx_kernel void @b() { ret void }",
    )
    .unwrap();
    let images = module
        .split(&how(SplitBy::Kernel, false), &Options::default())
        .unwrap()
        .map(|image| image.module());
    let (linked, _) = llpost::link(images, &[], &Options::default()).unwrap();
    let text = String::from_utf8(linked.to_bytes()).unwrap();
    assert!(text.contains("@llvm.global_ctors = appending global [1 x"), "{text}");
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
