//! What linking takes from libraries, and what it refuses. tests/cases/link holds the cases that LLVM judges.

use llpost::{Error, ErrorKind, Module, Options, Pipeline, Report, Source};

/// Links programs named `p0.ll`, `p1.ll`, ... with libraries named `l0.ll`, ...
fn link(programs: &[&str], libraries: &[&str]) -> Result<(Module, Report), Error> {
    let sources = |texts: &[&str], prefix| -> Vec<Source> {
        texts
            .iter()
            .enumerate()
            .map(|(n, text)| Source::new(format!("{prefix}{n}.ll"), text.to_string()).unwrap())
            .collect()
    };
    let options = Options::default();
    let modules = sources(programs, "p")
        .into_iter()
        .map(|source| source.run(&Pipeline::new([]), &options).unwrap().0);
    llpost::link(modules, &sources(libraries, "l").iter().collect::<Vec<_>>(), &options)
}

fn text(programs: &[&str], libraries: &[&str]) -> String {
    String::from_utf8(link(programs, libraries).unwrap().0.to_bytes()).unwrap()
}

fn refusal(programs: &[&str], libraries: &[&str]) -> String {
    let error = link(programs, libraries).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Link);
    error.to_string()
}

const CALLS_F: &str = "declare i32 @f() define spir_kernel void @k() { call i32 @f() ret void }";

#[test]
fn the_first_library_wins_without_an_error() {
    let linked = text(
        &[CALLS_F],
        &["define weak i32 @f() { ret i32 1 }", "define i32 @f() { ret i32 2 }"],
    );
    assert!(
        linked.contains("ret i32 1") && !linked.contains("ret i32 2"),
        "{linked}"
    );
}

#[test]
fn a_library_never_replaces_even_a_weak_definition() {
    let program = format!("{CALLS_F} define weak i32 @g() {{ ret i32 1 }}");
    let linked = text(
        &[&program],
        &["define i32 @g() { ret i32 2 } define i32 @f() { %x = call i32 @g() ret i32 %x }"],
    );
    assert!(
        linked.contains("ret i32 1") && !linked.contains("ret i32 2"),
        "{linked}"
    );
}

#[test]
fn unneeded_bodies_are_not_parsed() {
    let linked = text(
        &[CALLS_F],
        &["define void @broken() { this is no IR }\ndefine i32 @f() { ret i32 1 }"],
    );
    assert!(
        linked.contains("define i32 @f()") && !linked.contains("broken"),
        "{linked}"
    );
}

#[test]
fn an_unused_declaration_needs_nothing() {
    assert_eq!(
        text(&["declare i32 @f()"], &["define i32 @f() { ret i32 1 }"]),
        "declare i32 @f()\n"
    );
}

#[test]
fn only_a_library_that_gives_something_gives_its_lists() {
    let library = |name: &str| {
        format!(
            "module asm \"asm_of_{name}\"
             @llvm.used = appending global [1 x ptr] [ptr @used_of_{name}]
             @used_of_{name} = internal global i8 0
             define i32 @{name}() {{ ret i32 1 }}
             define void @unneeded_{name}() {{ ret void }}
             !notes = !{{!0, !1}} !0 = !{{!\"note_of_{name}\"}} !1 = !{{ptr @unneeded_{name}}}"
        )
    };
    let linked = text(&[CALLS_F], &[&library("g"), &library("f")]);
    for part in ["asm_of", "used_of", "note_of"] {
        assert!(
            linked.contains(&format!("{part}_f")) && !linked.contains(&format!("{part}_g")),
            "{linked}"
        );
    }
    assert!(!linked.contains("unneeded") && !linked.contains("null"), "{linked}");
}

#[test]
fn assembly_can_need_a_library() {
    assert!(text(&["module asm \"call f\""], &["define i32 @f() { ret i32 1 }"]).contains("define i32 @f()"));
}

#[test]
fn conflicts_name_both_places() {
    assert_eq!(
        refusal(&["\n@x = global i8 0", "\n\n@x = global i8 1"], &[]),
        "p1.ll:3:1: `@x` is defined both here and at p0.ll:2"
    );
    let flag = |value: u8| format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"size\", i32 {value}}}");
    assert_eq!(
        refusal(&[&flag(2), &flag(4)], &[]),
        "p1.ll:2:1: the module flag \"size\" has conflicting values here and at p0.ll:2"
    );
}

#[test]
fn inputs_take_the_newest_dialect_among_them() {
    assert_eq!(
        text(&["@a = global ptr null", "@b = global i8* null"], &[]),
        "@a = global ptr null\n@b = global ptr null\n"
    );
    let record = "define void @a() { #dbg_label(!{}, !{}) ret void }";
    let intrinsic = "define void @b() { call void @llvm.dbg.label(metadata !{}), !dbg !{} ret void }";
    let linked = text(&[record, intrinsic], &[]);
    assert!(
        linked.matches("#dbg_label(").count() == 2 && !linked.contains("llvm.dbg.label"),
        "{linked}"
    );
}

#[test]
fn inputs_of_one_release_stay_as_they_are() {
    let first = "declare void @f(i8* nocapture) readonly define i32 @a() { ret i32 udiv (i32 ptrtoint (i32 ()* @a to i32), i32 3) }";
    let linked = text(&[first, "@b = global i8* null"], &[]);
    assert!(
        linked.contains("@f(i8* nocapture) readonly") && linked.contains("ret i32 udiv ("),
        "{linked}"
    );
}

#[test]
fn a_renamed_local_has_a_name_that_ptx_takes() {
    let part = |triple: &str| format!("target triple = \"{triple}\" @.str = private constant i8 0");
    assert!(text(&[&part("nvptx64-nvidia-cuda"), &part("nvptx64-nvidia-cuda")], &[]).contains("@\"_$_str_1\" ="));
    assert!(text(&[&part("spir64"), &part("spir64")], &[]).contains("@.str.1 ="));
}

#[test]
fn triples_must_name_one_machine() {
    let with = |triple: &str, code: &str| format!("target triple = \"{triple}\" {code}");
    let program = with("nvptx64-nvidia-cuda", CALLS_F);
    let defines_f = |triple: &str| with(triple, "define i32 @f() { ret i32 1 }");

    let (_, report) = link(&[&program, &defines_f("nvptx64-nvidia-gpulibs")], &[]).unwrap();
    assert_eq!(report.warnings[0].kind, llpost::WarningKind::Mismatch);
    for generic in [
        "nvptx64-nvidia-gpulibs",
        "nvptx-unknown-unknown",
        "nvptx64--nvcl",
        "unknown-unknown-unknown",
    ] {
        assert!(
            link(&[&program], &[&defines_f(generic)]).unwrap().1.warnings.is_empty(),
            "{generic}"
        );
    }
    for other in ["amdgcn-amd-amdhsa", "nvptx-nvidia-cuda", "nvptx64-nvidia-nvcl"] {
        assert!(refusal(&[&program, &defines_f(other)], &[]).contains(other));
    }
    assert!(refusal(&[&program], &[&defines_f("x86_64-pc-linux-gnu")]).contains("two machines"));
}

#[test]
fn a_layout_must_not_move_what_a_part_uses() {
    let uses_pair = |layout: &str, name: &str| {
        let code = "{ %field = getelementptr { i8, i128 }, ptr %p, i32 0, i32 1  ret ptr %field }";
        format!("target datalayout = \"{layout}\" define ptr @{name}(ptr %p) {code}")
    };
    let (old, new) = ("e-i64:64", "e-i64:64-i128:128");
    let indifferent = format!("target datalayout = \"{old}\" {CALLS_F}");
    assert!(text(&[&indifferent, &uses_pair(new, "b")], &[]).contains(new));
    assert!(refusal(&[&uses_pair(old, "a"), &uses_pair(new, "b")], &[]).contains("`{ i8, i128 }`"));
    assert!(refusal(&[&indifferent, "target datalayout = \"E-i64:64\""], &[]).contains("order of bytes"));
    assert!(refusal(&[&indifferent, "target datalayout = \"e-p:32:32\""], &[]).contains("size of pointers"));
}

#[test]
fn parts_for_another_processor_are_refused() {
    let amd = |code: &str| format!("target triple = \"amdgcn-amd-amdhsa\" {code}");
    let program = amd(r#"declare i32 @f()
        define amdgpu_kernel void @k() "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" {
          call i32 @f() ret void
        }"#);
    let library = |attributes: &str| amd(&format!("define i32 @f() {attributes} {{ ret i32 1 }}"));
    let reads = |constant: &str| {
        amd(&format!(
            "@{constant} define i32 @f() {{ %x = load i32, ptr @{} ret i32 %x }}",
            constant.split(' ').next().unwrap()
        ))
    };
    let wrong = [
        (library(r#""target-cpu"="gfx90a""#), "gfx90a"),
        (library(r#""target-cpu"="gfx10-1-generic""#), "gfx10-1-generic"),
        (
            library(r#""target-cpu"="gfx1030" "target-features"="+wavefrontsize64""#),
            "wavefront size 64",
        ),
        (reads("__oclc_ISA_version = linkonce_odr constant i32 9010"), "9010"),
        (
            reads("__oclc_wavefrontsize64 = linkonce_odr constant i32 1"),
            "wavefront size 64",
        ),
    ];
    let gpu: llpost::Gpu = "gfx1030".parse().unwrap();
    for (other, words) in wrong {
        assert!(refusal(&[&program], &[&other]).contains(words), "{other}");
        assert!(refusal(&[&program, &other], &[]).contains(words), "{other}");
        let source = Source::new("l.ll", other.clone()).unwrap();
        let error = gpu
            .link([Module::parse(&program).unwrap()], &[&source], &Options::default())
            .unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
    let right = [
        library(r#""target-features"="+wavefrontsize64""#),
        library(r#""target-cpu"="gfx10-3-generic""#),
        reads("__oclc_ISA_version = linkonce_odr constant i32 10300"),
    ];
    for other in right {
        assert!(text(&[&program], &[&other]).contains("define i32 @f()"), "{other}");
    }

    let newer = Module::parse(r#"define ptx_kernel void @k() "target-cpu"="sm_90" { ret void }"#).unwrap();
    let files = |gpu: &str| gpu.parse::<llpost::Gpu>().unwrap().library_files([&newer]);
    assert!(files("sm_100").is_ok() && files("sm_80").unwrap_err().message().contains("sm_90"));
}

#[test]
fn libdevice_is_exact_unless_the_program_says_otherwise() {
    let library = r#"@key = private constant [17 x i8] c"__CUDA_PREC_SQRT\00"  declare i32 @__nvvm_reflect(ptr)
        define i32 @f() { %x = call i32 @__nvvm_reflect(ptr @key)  ret i32 %x }"#;
    let library = Source::new("libdevice", library).unwrap();
    let as_clang_writes = r#"!llvm.module.flags = !{!0}  !0 = !{i32 4, !"nvvm-reflect-ftz", i32 0}"#;
    for (flags, answer) in [("", "store i32 1,"), (as_clang_writes, "store i32 0,")] {
        let kernel = "define ptx_kernel void @k(ptr %p) { %x = call i32 @f()  store i32 %x, ptr %p  ret void }";
        let program = Module::parse(format!("declare i32 @f() {kernel} {flags}")).unwrap();
        let gpu: llpost::Gpu = "sm_80".parse().unwrap();
        let (linked, _) = gpu.link([program], &[&library], &Options::default()).unwrap();
        assert!(
            String::from_utf8(linked.to_bytes()).unwrap().contains(answer),
            "{flags}"
        );
    }
}

#[test]
fn a_local_that_is_looked_up_by_name_keeps_it() {
    let plain = "@add = internal global i32 1";
    let named = |name: &str| {
        format!(r#"@add = internal global i32 2  define void @{name}() {{ call void asm "inc add", ""() ret void }}"#)
    };
    assert!(text(&[plain, &named("f")], &[]).contains("@add = internal global i32 2"));
    assert!(refusal(&[&named("f"), &named("g")], &[]).contains("assembly names it"));
    assert!(refusal(&["@add = global i32 1", &named("f")], &[]).contains("assembly names it"));
    let mnemonic = |name: &str| named(name).replace("inc add", "add r0, r1");
    assert!(text(&[&mnemonic("f"), &mnemonic("g")], &[]).contains("@add.1"));

    let kernel = "define internal ptx_kernel void @add() { ret void }";
    assert!(text(&[plain, kernel], &[]).contains("ptx_kernel void @add()"));
    assert!(refusal(&[kernel, kernel], &[]).contains("launches by name"));
}

#[test]
fn equal_module_asm_of_two_sources_is_kept_twice() {
    let unit = |source: &str| format!("source_filename = \"{source}\" module asm \".quad hook\"");
    assert_eq!(
        text(&[&unit("a.c"), &unit("b.c")], &[]).matches("module asm").count(),
        2
    );
    assert_eq!(
        text(&[&unit("a.c"), &unit("a.c")], &[]).matches("module asm").count(),
        1
    );
}

#[test]
fn appending_arrays_of_different_lengths_link_in_silence() {
    let (short, long) = (
        "@list = appending global [1 x i8] [i8 1]",
        "@list = appending global [2 x i8] [i8 2, i8 3]",
    );
    assert_eq!(link(&[short, long], &[]).unwrap().1.warnings, []);
}

#[test]
fn an_undefined_symbol_is_shown_with_its_path() {
    let library = "declare void @missing() declare void @llvm.trap()
        define i32 @f() { call void @missing() call void @llvm.trap() ret i32 1 }";
    let dead = "declare void @unneeded() define void @dead() { call void @unneeded() ret void }";
    let (linked, _) = link(&[CALLS_F, dead], &[library]).unwrap();
    let error = linked.require_defined(&[], &Options::default()).unwrap_err();
    assert_eq!(
        error.message(),
        "live code needs a symbol that nothing defines:\n  `missing`, needed through k -> f -> missing"
    );
    linked
        .require_defined(&["miss*".to_owned()], &Options::default())
        .unwrap();
}

#[test]
fn a_library_that_is_cut_off_or_empty_is_noticed_although_it_gives_nothing() {
    let error = link(&[CALLS_F], &["define void @other() {\n  ret"])
        .unwrap_err()
        .to_string();
    assert!(error.starts_with("l0.ll:2:") && error.contains("cut off"), "{error}");
    assert_eq!(
        link(&[CALLS_F], &[""]).unwrap().1.warnings[0].kind,
        llpost::WarningKind::EmptyInput
    );
}

#[test]
fn appending_uniquely_compares_nodes_by_content() {
    let flag = |elements: &str| {
        format!("!llvm.module.flags = !{{!0}} !0 = !{{i32 6, !\"k\", !{{{elements}}}}} !1 = !{{!{{!{{i32 1}}}}}}")
    };
    let linked = text(
        &[&flag("!1, !\"a\""), &flag("!\"\\61\", !{!{!{i32 1}}}, !{!{!{i32 2}}}")],
        &[],
    );
    assert!(linked.contains(" = !{!2, !\"a\", !{!{!{i32 2}}}}\n"), "{linked}");
}

#[test]
fn types_still_merge_after_long_chains_that_differ() {
    let part = |leaf: &str| {
        let chain: String = (1..500)
            .map(|n| format!("%T.{n} = type {{ %T.{} }}\n", n - 1))
            .collect();
        format!("%T.0 = type {{ {leaf} }}\n{chain}%Same = type {{ i8 }}")
    };
    let linked = text(&[&part("i32"), &part("i64")], &[]);
    assert_eq!(
        (linked.matches("%Same").count(), linked.matches(" = type ").count()),
        (1, 1001)
    );
}

/// A unit with these functions, each of which has a parameter of the type `S`. Its one member has `bits` bits.
fn unit_with_a_type(functions: &[(&str, &str)], bits: u32) -> String {
    let mut text = format!(
        r#"!llvm.dbg.cu = !{{!0}}
        !llvm.module.flags = !{{!2}}
        !0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
        !1 = !DIFile(filename: "s.h", directory: "/")
        !2 = !{{i32 2, !"Debug Info Version", i32 3}}
        !3 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S", file: !1, size: {bits}, elements: !4, identifier: "_ZTS1S")
        !4 = !{{!5}}
        !5 = !DIDerivedType(tag: DW_TAG_member, name: "of_{bits}", scope: !3, baseType: !6, size: {bits})
        !6 = !DIBasicType(name: "number", size: {bits}, encoding: DW_ATE_signed)
        !7 = !DISubroutineType(types: !8)
        !8 = !{{null, !3}}
        define linkonce_odr void @common() {{ ret void }}
        @pointer{bits} = weak global ptr @common
        "#
    );
    for (number, (linkage, name)) in (9..).zip(functions) {
        text += &format!(
            "define {linkage} void @{name}() !dbg !{number} {{ ret void }}
            !{number} = distinct !DISubprogram(name: \"{name}\", scope: !1, type: !7, spFlags: DISPFlagDefinition, unit: !0)\n"
        );
    }
    text
}

/// Links the units as bitcode, of which later ones may be read without their types, and requires the result that text gives.
fn link_as_bitcode(units: &[String]) -> String {
    let options = Options::default();
    let link_line = |files: Vec<Vec<u8>>| {
        let sources: Vec<Source> = files
            .into_iter()
            .map(|bytes| Source::new("unit", bytes).unwrap())
            .collect();
        let mut line = llpost::LinkLine::default();
        line.inputs.extend(&sources);
        llpost::link(line.read(&options).unwrap().0, &[], &options).unwrap().0
    };
    let of_text = link_line(units.iter().map(|unit| unit.clone().into_bytes()).collect());
    let of_bitcode = link_line(
        units
            .iter()
            .map(|unit| Module::parse(unit).unwrap().to_bitcode(&options).unwrap())
            .collect(),
    );
    assert_eq!(of_text.differences(&of_bitcode), []);
    String::from_utf8(of_bitcode.to_bytes()).unwrap()
}

#[test]
fn a_debug_type_is_whole_whichever_unit_it_is_read_from() {
    let same = link_as_bitcode(&["a", "b", "c"].map(|name| unit_with_a_type(&[("", name)], 32)));
    // The first unit has the type only for a function that loses.
    let of_a_loser = link_as_bitcode(&["weak", ""].map(|linkage| unit_with_a_type(&[(linkage, "f")], 32)));
    for linked in [same, of_a_loser] {
        assert_eq!(
            (
                linked.matches("DICompositeType").count(),
                linked.matches("\"of_32\"").count()
            ),
            (1, 1)
        );
        assert!(!linked.contains("DIFlagFwdDecl"), "{linked}");
    }
}

#[test]
fn units_that_disagree_on_a_debug_type_keep_their_own() {
    // They are so many that the last is read after both sizes have been seen.
    let units =
        (0..9).map(|number| unit_with_a_type(&[("", &format!("f{number}"))], if number == 0 { 32 } else { 64 }));
    let linked = link_as_bitcode(&Vec::from_iter(units));
    assert_eq!(
        (linked.matches("\"of_32\"").count(), linked.matches("\"of_64\"").count()),
        (1, 8)
    );
}
