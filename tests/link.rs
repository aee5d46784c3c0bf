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
    let modules = sources(programs, "p").into_iter().map(|source| source.run(&Pipeline::new([]), &options).unwrap().0);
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
    let linked = text(&[CALLS_F], &["define weak i32 @f() { ret i32 1 }", "define i32 @f() { ret i32 2 }"]);
    assert!(linked.contains("ret i32 1") && !linked.contains("ret i32 2"), "{linked}");
}

#[test]
fn a_library_never_replaces_even_a_weak_definition() {
    let program = format!("{CALLS_F} define weak i32 @g() {{ ret i32 1 }}");
    let linked =
        text(&[&program], &["define i32 @g() { ret i32 2 } define i32 @f() { %x = call i32 @g() ret i32 %x }"]);
    assert!(linked.contains("ret i32 1") && !linked.contains("ret i32 2"), "{linked}");
}

#[test]
fn unneeded_bodies_are_not_parsed() {
    let linked = text(&[CALLS_F], &["define void @broken() { this is no IR }\ndefine i32 @f() { ret i32 1 }"]);
    assert!(linked.contains("define i32 @f()") && !linked.contains("broken"), "{linked}");
}

#[test]
fn an_unused_declaration_needs_nothing() {
    assert_eq!(text(&["declare i32 @f()"], &["define i32 @f() { ret i32 1 }"]), "declare i32 @f()\n");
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
        assert!(linked.contains(&format!("{part}_f")) && !linked.contains(&format!("{part}_g")), "{linked}");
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
    assert!(linked.matches("#dbg_label(").count() == 2 && !linked.contains("llvm.dbg.label"), "{linked}");
}

#[test]
fn inputs_of_one_release_stay_as_they_are() {
    let first = "declare void @f(i8* nocapture) readonly define i32 @a() { ret i32 udiv (i32 ptrtoint (i32 ()* @a to i32), i32 3) }";
    let linked = text(&[first, "@b = global i8* null"], &[]);
    assert!(linked.contains("@f(i8* nocapture) readonly") && linked.contains("ret i32 udiv ("), "{linked}");
}

#[test]
fn a_renamed_local_has_a_name_that_ptx_takes() {
    let part = |triple: &str| format!("target triple = \"{triple}\" @.str = private constant i8 0");
    assert!(text(&[&part("nvptx64-nvidia-cuda"), &part("nvptx64-nvidia-cuda")], &[]).contains("@\"_$_str_1\" ="));
    assert!(text(&[&part("spir64"), &part("spir64")], &[]).contains("@.str.1 ="));
}

#[test]
fn only_programs_warn_of_another_triple() {
    let program = format!("target triple = \"a\" {CALLS_F}");
    let (_, report) =
        link(&[&program, "target triple = \"b\""], &["target triple = \"c\" define i32 @f() { ret i32 1 }"]).unwrap();
    let warnings: Vec<_> = report.warnings.iter().map(|warning| (warning.kind.name(), &*warning.message)).collect();
    assert_eq!(warnings, [("mismatch", "p1.ll has the target triple \"b\", but p0.ll has \"a\", which is used")]);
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
    linked.require_defined(&["miss*".to_owned()], &Options::default()).unwrap();
}

#[test]
fn a_library_that_is_cut_off_or_empty_is_noticed_although_it_gives_nothing() {
    let error = link(&[CALLS_F], &["define void @other() {\n  ret"]).unwrap_err().to_string();
    assert!(error.starts_with("l0.ll:2:") && error.contains("cut off"), "{error}");
    assert_eq!(link(&[CALLS_F], &[""]).unwrap().1.warnings[0].kind, llpost::WarningKind::EmptyInput);
}

#[test]
fn appending_uniquely_compares_nodes_by_content() {
    let flag = |elements: &str| {
        format!("!llvm.module.flags = !{{!0}} !0 = !{{i32 6, !\"k\", !{{{elements}}}}} !1 = !{{!{{!{{i32 1}}}}}}")
    };
    let linked = text(&[&flag("!1, !\"a\""), &flag("!\"\\61\", !{!{!{i32 1}}}, !{!{!{i32 2}}}")], &[]);
    assert!(linked.contains(" = !{!2, !\"a\", !{!{!{i32 2}}}}\n"), "{linked}");
}

#[test]
fn types_still_merge_after_long_chains_that_differ() {
    let part = |leaf: &str| {
        let chain: String = (1..500).map(|n| format!("%T.{n} = type {{ %T.{} }}\n", n - 1)).collect();
        format!("%T.0 = type {{ {leaf} }}\n{chain}%Same = type {{ i8 }}")
    };
    let linked = text(&[&part("i32"), &part("i64")], &[]);
    assert_eq!((linked.matches("%Same").count(), linked.matches(" = type ").count()), (1, 1001));
}
