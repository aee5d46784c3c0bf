//! Bitcode through the library, with no LLVM at hand.

mod files;

use std::fs;

use llpost::{ErrorKind, Module, Options, Pipeline, Source};

use self::files::modules_under;

fn bitcode(text: &str) -> Vec<u8> {
    Module::parse(text).unwrap().to_bitcode(&Options::default()).unwrap()
}

fn refusal(text: &str) -> llpost::Error {
    Module::parse(text)
        .unwrap()
        .to_bitcode(&Options::default())
        .unwrap_err()
}

#[test]
fn what_is_written_reads_back_and_writes_the_same_again() {
    for path in [modules_under("corpus"), modules_under("tests/bitcode")].concat() {
        let once = Module::parse(bitcode(&fs::read_to_string(&path).unwrap())).unwrap();
        let twice = Module::parse(once.to_bitcode(&Options::default()).unwrap()).unwrap();
        assert_eq!(
            String::from_utf8(twice.to_bytes()),
            String::from_utf8(once.to_bytes()),
            "{}",
            path.display()
        );
    }
}

#[test]
fn the_bytes_do_not_depend_on_threads() {
    let function = |n: usize| {
        format!(
            "define i{0} @f{n}(i{0} %x) !x !{n} {{\n  %y = add i{0} %x, {n}\n  ret i{0} %y\n}}\n!{n} = !{{!\"{n}\"}}\n",
            n % 97 + 20
        )
    };
    let text: String = (0..20_000).map(function).collect();
    let [one, many] = [1, 5].map(|threads| {
        let mut options = Options::default();
        options.threads = threads;
        let written = Source::new("big.ll", &text)
            .unwrap()
            .run(&Pipeline::new([]), &options)
            .unwrap()
            .0
            .to_bitcode(&options)
            .unwrap();
        let read = Source::new("big.bc", &written)
            .unwrap()
            .run(&Pipeline::new([]), &options)
            .unwrap()
            .0;
        [read.to_bytes(), read.to_bitcode(&options).unwrap(), written]
    });
    assert!(one == many);
}

/// Over a megabyte as bitcode. `@k` calls two of each three functions, which share nodes and have nodes of their own. Each
/// function's nodes name the next function, and a `GenericDINode` and a bundle refer to both kinds.
fn partly_live_module() -> String {
    const COUNT: usize = 6_000;
    let (mut text, mut calls) = (String::new(), String::new());
    for n in 0..COUNT {
        let (next, shared) = ((n + 1) % COUNT, n / 2);
        text += &format!(
            "define internal void @f{n}(ptr %p) !x !1{n:05} {{\n  store i32 {n}, ptr %p, !y !2{n:05}\n\
             call void @outside() [ \"tag\"(metadata !2{n:05}, metadata !3{shared:05}) ]\n  ret void\n}}\n\
             !1{n:05} = !GenericDINode(tag: DW_TAG_entry_point, header: \"{n:0100}\", operands: {{!2{n:05}, !3{shared:05}}})\n\
             !2{n:05} = !{{ptr @f{next}, i32 {n}}}\n"
        );
        if n % 2 == 0 {
            text += &format!(
                "!3{shared:05} = !GenericDINode(tag: DW_TAG_label, operands: {{!4{shared:05}}})\n!4{shared:05} = !{{!\"s{n}\", ptr @f{n}}}\n"
            );
        }
        if n % 3 != 0 {
            calls += &format!("  call void @f{n}(ptr %p)\n");
        }
    }
    text + &format!("declare void @outside()\ndefine spir_kernel void @k(ptr %p) {{\n{calls}  ret void\n}}\n")
}

#[test]
fn threads_read_the_live_part_as_it_is_in_the_whole() {
    let text = partly_live_module();
    let (written, dce) = (bitcode(&text), "dce".parse().unwrap());
    assert!(written.len() > 1 << 20, "smaller modules are read by one thread");
    let mut of_text = Module::parse(&text).unwrap();
    of_text.run(&dce, &Options::default()).unwrap();
    let mut results = Vec::new();
    for threads in [1, 5] {
        let mut options = Options::default();
        options.threads = threads;
        let source = Source::new("big.bc", &written).unwrap();
        let live_part = source.run(&dce, &options).unwrap().0;
        let mut whole = source.run(&Pipeline::new([]), &options).unwrap().0;
        whole.run(&dce, &options).unwrap();
        results.extend([live_part, whole]);
    }
    assert_eq!(results[0].symbols().count(), 4_002);
    assert_eq!(results[0].differences(&of_text).len(), 0);
    assert!(results.iter().all(|result| result.to_bytes() == results[0].to_bytes()));
}

#[test]
fn debug_fields_keep_all_their_bits() {
    for size in [u64::from(u32::MAX) - 1, u32::MAX.into(), 1 << 32, u64::MAX] {
        let text = format!("!types = !{{!0}}\n\n!0 = !DIBasicType(name: \"wide\", size: {size})\n");
        assert_eq!(
            String::from_utf8(Module::parse(bitcode(&text)).unwrap().to_bytes()).unwrap(),
            text
        );
    }
}

#[test]
fn a_dead_body_is_never_decoded() {
    let sums: String = (0..200).map(|n| format!("%sum{n} = add i32 %x, {n}\n")).collect();
    let mut bytes = bitcode(&format!(
        "define spir_kernel void @k() {{ ret void }} define void @dead(i32 %x) {{ {sums} ret void }}"
    ));
    let middle = bytes.len() / 2;
    bytes[middle..middle + 64].fill(0xFF);

    let (pruned, _) = Source::new("app.bc", &bytes)
        .unwrap()
        .run(&Pipeline::default(), &Options::default())
        .unwrap();
    assert_eq!(pruned.to_bytes(), b"define spir_kernel void @k() {\n  ret void\n}\n");
    let error = Source::new("app.bc", &bytes)
        .unwrap()
        .run(&Pipeline::new([]), &Options::default())
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Bitcode);
    assert!(
        ["app.bc", " at byte ", "`dead`"]
            .iter()
            .all(|part| error.message().contains(part)),
        "{error}"
    );
}

#[test]
fn every_cut_is_noticed() {
    let bytes = bitcode("@named = global i32 1  define void @f() { ret void }");
    for length in 4..bytes.len() {
        let error = Module::parse(&bytes[..length]).expect_err("a cut file is refused");
        assert!(
            error.kind() == ErrorKind::Bitcode && error.message().contains("cut off"),
            "{length}: {error}"
        );
    }
}

#[test]
fn a_cut_in_the_second_of_two_joined_files_is_noticed() {
    let [first, second] = ["@first = global i32 1", "@second = global i32 2"].map(bitcode);
    let joined = [&first[..], &second].concat();
    assert_eq!(Module::parse(&joined).unwrap().symbols().count(), 2);
    for length in first.len() + 4..joined.len() {
        let error = Module::parse(&joined[..length]).expect_err("a cut file is refused");
        assert!(error.message().contains("cut off"), "{length}: {error}");
    }
    assert_eq!(
        Module::parse([first, vec![0; second.len()]].concat())
            .unwrap_err()
            .kind(),
        ErrorKind::Bitcode
    );
}

#[test]
fn zeroed_bytes_never_give_another_module() {
    let function = |n: usize| format!("define i32 @function{n}(i32 %x) {{ %y = add i32 %x, {n}  ret i32 %y }}");
    let bytes = bitcode(&(0..8).map(function).collect::<String>());
    let whole = Module::parse(&bytes).unwrap().to_bytes();
    for start in 4..bytes.len() - 32 {
        let mut damaged = bytes.clone();
        damaged[start..start + 32].fill(0);
        match Module::parse(damaged) {
            // The offsets of the bodies are not read.
            Ok(module) => assert_eq!(module.to_bytes(), whole, "{start}"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Bitcode, "{start}: {error}"),
        }
    }
}

#[test]
fn what_has_no_number_is_refused_by_name() {
    let cases = [
        ("declare void @f() brand_new", "`brand_new` in `f`"),
        ("declare void @f(ptr dead_on_return(4, 8))", "`dead_on_return` in `f`"),
        ("declare void @f() memory(elsewhere: read)", "`memory` in `f`"),
        ("@g = brand_new global i8 0", "`brand_new` in `g`"),
        (
            "!n = !{!0}  !0 = !DIBasicType(name: \"a\", brandNew: 1)",
            "`brandNew` of `DIBasicType`",
        ),
        (
            "!n = !{!0}  !0 = !DIBasicType(encoding: DW_ATE_brand_new)",
            "DW_ATE_brand_new",
        ),
        ("!n = !{!0}  !0 = !DIBrandNew()", "`DIBrandNew`"),
    ];
    for (text, words) in cases {
        let error = refusal(&format!("\n{text}"));
        assert!(
            error.message().contains(words) && error.message().contains("llvm-as"),
            "{error}"
        );
        assert_eq!(
            (error.kind(), error.location().unwrap().line),
            (ErrorKind::Unsupported, 2),
            "{error}"
        );
    }
    let error = refusal("define i8 @f() { %x = add brand_new i8 1, 2  ret i8 %x }");
    assert_eq!(
        error.message(),
        "`add` has no flag `brand_new` in any release that llpost knows"
    );
}

#[test]
fn an_ill_typed_module_is_refused_with_its_place() {
    let error = refusal("define i64 @f(i32 %x) {\n  ret i32 %x\n}");
    assert_eq!((error.kind(), error.location().unwrap().line), (ErrorKind::Invalid, 2));
}

#[test]
fn pointers_stay_opaque_where_only_symbols_have_them() {
    let text = "@table = constant [2 x float] zeroinitializer
        define float @first() { %x = load float, ptr @table  ret float %x }";
    let module = llpost::Module::parse(text).unwrap();
    let read = llpost::Module::parse(module.to_bitcode(&llpost::Options::default()).unwrap()).unwrap();
    assert_eq!(String::from_utf8(read.to_bytes()), String::from_utf8(module.to_bytes()));
}
