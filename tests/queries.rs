//! The JSON and the pictures of the commands that ask. Their text is tested by the examples in docs/.
#![cfg(feature = "cli")]

use std::process::Command;

use serde_json::{Value, json};

const MODULE: &str = r#"$pair = comdat any
@table = global ptr @_ZN2ns4leafEi
@mate = global i8 0, comdat($pair)
declare void @missing()
define void @_ZN2ns4leafEi(i32 %n) comdat($pair) {
  call void @_ZN2ns4leafEi(i32 %n)
  call void @"a<b>&\22\5Cc\0A"()
  ret void
}
define void @"a<b>&\22\5Cc\0A"() {
  call void @missing()
  ret void
}
define spir_kernel void @far() {
  load ptr, ptr @table
  ret void
}
define spir_kernel void @near() {
  call void @_ZN2ns4leafEi(i32 1)
  ret void
}
define void @_ZN4core3fmt5write17h0123456789abcdefE() {
  call void @unused()
  ret void
}
define void @unused() {
  ret void
}
"#;

fn llpost(args: &[&str]) -> String {
    llpost_on(MODULE, args)
}

fn llpost_on(module: &str, args: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.ll"), module).unwrap();
    std::fs::write(
        folder.path().join("new.ll"),
        module.replace("  load ptr, ptr @table\n", ""),
    )
    .unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_llpost"))
        .args(args)
        .current_dir(&folder)
        .env("COLUMNS", "50")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let written = ["report.json", "out/manifest.json"]
        .iter()
        .find_map(|file| std::fs::read(folder.path().join(file)).ok());
    String::from_utf8(written.unwrap_or(output.stdout)).unwrap()
}

fn document(args: &[&str]) -> Value {
    let document: Value = serde_json::from_str(&llpost(args)).unwrap();
    assert_eq!(document["version"], 1);
    document
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn why_gives_the_shortest_path_with_kinds_and_lines() {
    let path = &document(&["why", "--json", "mate", "m.ll"])["symbols"][0]["paths"][0];
    assert_eq!(
        path["root"],
        json!({ "name": "near", "demangled": null, "reason": "kernel", "line": 18 })
    );
    assert_eq!(
        [column(&path["steps"], "use"), column(&path["steps"], "line")],
        [json!(["call", "comdat"]), json!([19, 3])]
    );
}

#[test]
fn why_all_gives_a_path_from_each_kernel() {
    let paths = &document(&["why", "--json", "--all", "ns::leaf", "m.ll"])["symbols"][0]["paths"];
    assert_eq!(column(&column(paths, "root"), "name"), json!(["far", "near"]));
    assert_eq!(
        column(&paths[0]["steps"], "use"),
        json!(["address taken", "initializer"])
    );
}

#[test]
fn a_symbol_is_found_by_any_of_its_names() {
    for wanted in [
        "_ZN2ns4leafEi",
        "@_ZN2ns4leafEi",
        "ns::leaf",
        "ns::leaf(int)",
        "*::le?f*",
        "_ZN2ns*",
    ] {
        assert_eq!(
            column(&document(&["why", "--json", wanted, "m.ll"])["symbols"], "demangled"),
            json!(["ns::leaf(int)"]),
            "{wanted}"
        );
    }
    assert_eq!(
        document(&["why", "--json", "--mangled", "ns::leaf", "m.ll"])["symbols"][0]["demangled"],
        Value::Null
    );
}

#[test]
fn a_dead_symbol_has_its_dead_users() {
    let answer = &document(&["why", "--json", "unused", "m.ll"])["symbols"][0];
    assert_eq!(
        (&answer["live"], column(&answer["dead_users"], "demangled")),
        (&json!(false), json!(["core::fmt::write"]))
    );
}

#[test]
fn symbols_lists_roots_or_what_is_undefined() {
    assert_eq!(
        column(
            &document(&["symbols", "--json", "--keep", "unused", "m.ll"])["roots"],
            "reason"
        ),
        json!(["kernel", "kernel", "kept"])
    );
    let undefined = &document(&["symbols", "--json", "--undefined", "m.ll"])["undefined"];
    assert_eq!(column(undefined, "name"), json!(["missing"]));
    assert_eq!(
        undefined[0]["users"],
        json!([{ "name": "a<b>&\"\\c\n", "demangled": null }])
    );
}

#[test]
fn size_parts_live_from_dead_and_own_from_shared() {
    let sizes = document(&["size", "--json", "m.ll"]);
    assert_eq!([&sizes["live"]["instructions"], &sizes["dead"]["instructions"]], [9, 3]);
    let kernels = &document(&["size", "--json", "--by", "kernel", "m.ll"])["kernels"];
    assert_eq!(
        [
            &kernels[0]["reached"]["instructions"],
            &kernels[0]["shared"]["instructions"]
        ],
        [7, 5]
    );
    let diff = document(&["size", "--json", "--diff", "new.ll", "m.ll"]);
    assert_eq!(
        (
            column(&diff["changed"], "name"),
            &diff["total"]["growth"]["instructions"]
        ),
        (json!(["table", "far"]), &json!(1))
    );
}

#[test]
fn a_graph_can_be_narrowed_and_cut() {
    let names = |args: &[&str]| {
        column(
            &document(&[&["graph", "--json", "m.ll"], args].concat())["nodes"],
            "name",
        )
    };
    assert_eq!(names(&["--from", "far", "--depth", "1"]), json!(["far", "table"]));
    assert_eq!(names(&["--max-nodes", "2"]), json!(["far", "near"]));
    assert!(llpost(&["graph", "m.ll", "--max-nodes", "2"]).contains("cut to 2 of 7 symbols"));
    let all = document(&["graph", "--json", "--dead", "m.ll"]);
    let having = |key: &str, value: bool| {
        all["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|node| node[key] == value)
            .count()
    };
    assert_eq!(
        [having("kernel", true), having("recursive", true), having("live", false)],
        [2, 1, 2]
    );
}

#[test]
fn a_tangled_or_long_graph_is_still_drawn_whole() {
    for (count, callees) in [(50, 50), (30_000, 1)] {
        let function = |n: usize| {
            let calls: String = (n + 1..count)
                .take(callees)
                .map(|to| format!("call void @f{to}() "))
                .collect();
            format!(
                "define {} void @f{n}() {{ {calls} ret void }}\n",
                if n == 0 { "spir_kernel" } else { "" }
            )
        };
        let module: String = (0..count).map(function).collect();
        let svg = llpost_on(&module, &["graph", "--format=svg", "--max-nodes=0", "m.ll"]);
        assert_eq!(svg.matches("<g class=").count(), count);
        assert_eq!(svg.matches("marker-end").count(), module.matches("call").count());
    }
}

#[test]
fn a_name_that_would_demangle_to_gigabytes_stays_mangled() {
    let doublings: String = ('0'..='9')
        .chain('A'..='T')
        .map(|last| format!("S_IS{last}_S{last}_E"))
        .collect();
    let demangled = |count: usize| {
        let module = format!(
            "define spir_kernel void @_Z1f1PIiiE{}() {{ ret void }}",
            &doublings[..10 * count]
        );
        serde_json::from_str::<Value>(&llpost_on(&module, &["symbols", "--json", "m.ll"])).unwrap()["roots"][0]["demangled"].take()
    };
    assert_eq!(
        [demangled(1), demangled(30)],
        [json!("f(P<int, int>, P<P<int, int>, P<int, int> >)"), Value::Null]
    );
}

#[test]
fn names_stay_text_in_every_format() {
    assert!(llpost(&["graph", "m.ll"]).contains(r#"label="a<b>&amp;\"\\c\\0A""#));
    assert!(llpost(&["graph", "--format", "svg", "m.ll"]).contains(r">a&lt;b&gt;&amp;&quot;\c\0A</text>"));
    assert!(llpost(&["graph", "--format", "json", "m.ll"]).contains(r#""a<b>&\"\\c\n""#));
}

#[test]
fn answers_fit_the_width_and_have_no_colour_in_a_pipe() {
    let text = llpost(&["why", "--mangled", "unused", "m.ll"]);
    assert!(
        text.contains('…') && !text.contains('\x1b') && text.lines().all(|line| line.chars().count() <= 50),
        "{text}"
    );
}

#[test]
fn a_report_names_what_each_pass_did() {
    let dce = &document(&["m.ll", "-o", "out.ll", "--report", "report.json"])["passes"][0];
    assert_eq!(
        dce["counts"],
        json!([{ "action": "removed", "kind": "function", "count": 2 }])
    );
    assert_eq!(
        dce["changes"][1],
        json!({ "action": "removed", "kind": "function", "name": "unused", "detail": "" })
    );
}

#[test]
fn a_report_gives_each_warning_a_kind() {
    let warnings = &document(&["m.ll", "--keep=absent", "-o", "out.ll", "--report", "report.json"])["warnings"];
    assert_eq!(
        *warnings,
        json!([{ "kind": "unused option", "message": "--keep `absent` matches no symbol" }])
    );
}

#[test]
fn a_manifest_lists_files_and_entry_points() {
    let images = &document(&["split", "m.ll", "--by", "none", "-o", "out"])["images"];
    assert_eq!(*images, json!([{ "file": "all.ll", "entry_points": ["far", "near"] }]));
}

#[test]
fn completions_and_the_manual_cover_the_commands() {
    assert!(llpost(&["completions", "bash"]).contains("--allow-undefined"));
    assert!(llpost(&["man"]).contains(r"\-\-allow\-undefined"));
}

#[test]
fn kernels_tell_how_to_launch() {
    let module = r#"target triple = "spir64"
        @tile = internal addrspace(3) global [8 x float] undef
        define spir_kernel void @_Z1kPi(i8 %flag, ptr addrspace(3) %scratch) !reqd_work_group_size !{i32 8, i32 2, i32 1} {
          store float 0.0, ptr addrspace(3) @tile
          ret void
        }"#;
    let answer: Value = serde_json::from_str(&llpost_on(module, &["kernels", "--json", "m.ll"])).unwrap();
    let kernel = json!({
        "name": "_Z1kPi",
        "demangled": "k(int*)",
        "parameters": [
            { "name": "flag", "type": "i8", "size": 1, "alignment": 1, "offset": 0, "address_space": null },
            { "name": "scratch", "type": "ptr addrspace(3)", "size": 8, "alignment": 8, "offset": 8, "address_space": 3 },
        ],
        "parameter_bytes": 16,
        "max_threads": null,
        "required_size": [8, 2, 1],
        "min_occupancy": null,
        "work_group_bytes": 32,
        "dynamic_work_group_memory": true,
    });
    assert_eq!(answer, json!({ "version": 1, "kernels": [kernel], "variables": [] }));
}
