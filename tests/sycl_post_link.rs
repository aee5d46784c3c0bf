//! `llpost sycl-post-link`, with text out, so that no LLVM is needed.
//!
//! Each tests/sycl/recorded/NAME.ll gives flags in `; FLAGS:` lines, and is the input unless it has an `; INPUT:`
//! line. NAME.txt is what Intel's tool made of that; `scripts/test-sycl --record recorded/` writes it.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const LLPOST: &str = env!("CARGO_BIN_EXE_llpost");
const TWO_KERNELS: &str = r#"
define spir_kernel void @doubles() !sycl_used_aspects !{!{!"fp64", i32 6}} { ret void }
define spir_kernel void @narrow() !intel_reqd_sub_group_size !{i32 8} { ret void }
"#;

/// One run of the tool, in a folder of its own.
struct Run {
    folder: TempDir,
    output: Output,
}

impl Run {
    fn new(module: &str, flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in.ll"), module).unwrap();
        fs::create_dir(folder.path().join("sub")).unwrap();
        let mut command = Command::new(LLPOST);
        command
            .args(["sycl-post-link", "-S"])
            .args(flags.split_whitespace())
            .arg("in.ll");
        Self {
            output: command.current_dir(&folder).output().unwrap(),
            folder,
        }
    }

    #[track_caller]
    fn succeeding(module: &str, flags: &str) -> Self {
        let run = Self::new(module, flags);
        assert!(run.output.status.success(), "{flags}: {}", run.stderr());
        run
    }

    fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.output.stderr).into_owned()
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let names = fs::read_dir(&self.folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        sorted(names.filter(|name| name != "in.ll" && name != "sub"))
    }

    /// The images of x.table, in the form of the recordings.
    fn listing(&self) -> String {
        let describe = |row: &str| {
            let [code, properties, symbols] = row.split('|').collect::<Vec<_>>()[..] else {
                panic!("odd row {row}")
            };
            let entry_points: String = self.read(symbols).lines().map(|name| format!(" {name}")).collect();
            let lines = [symbol_lines(&self.read(code)), property_lines(&self.read(properties))].concat();
            format!("image{entry_points}\n  {}\n", lines.join("\n  "))
        };
        sorted(self.read("x.table").lines().skip(1).map(describe)).concat()
    }
}

fn sorted(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut items: Vec<String> = items.collect();
    items.sort();
    items
}

fn symbol_lines(code: &str) -> Vec<String> {
    sorted(code.lines().filter_map(|line| {
        let kinds = ["define internal ", "define ", "declare "];
        let kind = kinds.into_iter().find(|kind| line.starts_with(kind));
        let kind = kind.or(line.starts_with('@').then_some("variable "))?;
        Some(format!("{kind}{}", line[line.find('@')?..].split(['(', ' ']).next()?))
    }))
}

/// Only the order of the specialization constants means anything, so they are numbered.
fn property_lines(properties: &str) -> Vec<String> {
    let (mut heading, mut place) = ("", 0);
    sorted(properties.lines().map(|line| {
        place += 1;
        if line.starts_with('[') {
            (heading, place) = (line, 0);
            line.to_owned()
        } else if heading == "[SYCL/specialization constants]" {
            format!("{heading} #{place} {line}")
        } else {
            format!("{heading} {line}")
        }
    }))
}

#[track_caller]
fn assert_refused(module: &str, flags: &str, message: &str) {
    let run = Run::new(module, &format!("{flags} -o x.table"));
    assert!(
        !run.output.status.success() && run.stderr().contains(message),
        "{flags}: {}",
        run.stderr()
    );
    assert_eq!(run.files(), [""; 0], "a refusal must leave no files");
}

#[test]
fn images_and_properties_are_those_of_intels_tool() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut compared = 0;
    for entry in fs::read_dir(root.join("tests/sycl/recorded")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "ll") {
            continue;
        }
        let case = fs::read_to_string(&path).unwrap();
        let input = case.lines().find_map(|line| line.strip_prefix("; INPUT: "));
        let module = input.map_or_else(|| case.clone(), |input| fs::read_to_string(root.join(input)).unwrap());
        let recording = fs::read_to_string(path.with_extension("txt")).unwrap();
        let recorded: Vec<_> = recording
            .split("== ")
            .filter_map(|part| part.split_once('\n'))
            .collect();
        let asked = case.lines().filter_map(|line| line.strip_prefix("; FLAGS: "));
        assert!(
            asked.eq(recorded.iter().map(|(flags, _)| *flags)),
            "{} needs a new recording",
            path.display()
        );
        for (flags, expected) in recorded {
            let ours = Run::succeeding(&module, &format!("-symbols -properties {flags} -o x.table")).listing();
            assert!(
                ours == expected,
                "{} with {flags} gives\n{ours}\nand not\n{expected}",
                path.display()
            );
            compared += 1;
        }
    }
    assert!(compared > 0);
}

#[test]
fn the_table_has_the_columns_that_are_asked_for() {
    for (flags, table) in [
        ("-split=kernel", "[Code]\nx_0.ll\nx_1.ll\n"),
        ("--symbols", "[Code|Symbols]\nx_0.ll|x_0.sym\n"),
        ("-properties", "[Code|Properties]\nx_0.ll|x_0.prop\n"),
        (
            "-properties -symbols",
            "[Code|Properties|Symbols]\nx_0.ll|x_0.prop|x_0.sym\n",
        ),
        (
            "-spec-const=rt -symbols",
            "[Code|Properties|Symbols]\nx_0.ll|x_0.prop|x_0.sym\n",
        ),
    ] {
        assert_eq!(
            Run::succeeding(TWO_KERNELS, &format!("{flags} -o x.table")).read("x.table"),
            table,
            "{flags}"
        );
    }
}

#[test]
fn files_are_named_after_the_table_or_the_input() {
    assert_eq!(
        Run::succeeding(TWO_KERNELS, "-symbols -o a.b.table").files(),
        ["a.b.table", "a.b_0.ll", "a.b_0.sym"]
    );
    assert_eq!(
        Run::succeeding(TWO_KERNELS, "-symbols").files(),
        ["in.files", "in_0.ll", "in_0.sym"]
    );
    let moved = Run::succeeding(TWO_KERNELS, "-symbols --out-dir=sub -o x.table");
    assert_eq!(moved.files(), ["x.table"]);
    assert_eq!(moved.read("sub/x_0.sym"), "doubles\nnarrow\n");
}

#[test]
fn each_target_gets_a_table_of_the_images_that_it_can_run() {
    let outputs = "-o intel_gpu_tgllp,x.table -o intel_gpu_pvc,pvc.table -o unheard_of,all.table";
    let run = Run::succeeding(TWO_KERNELS, &format!("-split=auto -properties {outputs}"));
    assert_eq!(
        run.read("x.table"),
        "[Code|Properties]\nx_1.ll|x_intel_gpu_tgllp_1.prop\n"
    );
    assert_eq!(
        run.read("pvc.table"),
        "[Code|Properties]\nx_0.ll|x_intel_gpu_pvc_0.prop\n"
    );
    assert_eq!(run.read("all.table").lines().count(), 3);
    assert!(
        run.read("x_intel_gpu_pvc_0.prop")
            .contains("\ncompile_target=2|oBAAAAAAAAQauRXZs91ZwV3XwZ3Y\n")
    );
    let twice = Run::succeeding(TWO_KERNELS, "-properties -o x.table -o y.table");
    assert_eq!(twice.read("x.table"), twice.read("y.table"));
}

#[test]
fn the_bfloat16_libraries_follow_an_image_that_imports_from_them() {
    let libraries = tempfile::tempdir().unwrap();
    for kind in ["fallback", "native"] {
        let text = format!("define void @{kind}() {{\n  ret void\n}}\n");
        fs::write(libraries.path().join(format!("libsycl-{kind}-bfloat16.bc")), text).unwrap();
    }
    let module = "declare void @__devicelib_ConvertBF16ToFINTELVec4()
        define spir_kernel void @k() { call void @__devicelib_ConvertBF16ToFINTELVec4() ret void }";
    let flags = format!(
        "-properties -symbols --device-lib-dir={} -o x.table",
        libraries.path().display()
    );
    let run = Run::succeeding(module, &flags);
    assert_eq!(run.read("x.table").lines().count(), 4);
    for (number, kind, mark) in [(1, "fallback", 0), (2, "native", 1)] {
        assert!(run.read(&format!("x_{number}.ll")).contains(&format!("@{kind}(")));
        assert_eq!(run.read(&format!("x_{number}.sym")), "");
        let properties = run.read(&format!("x_{number}.prop"));
        assert_eq!(properties.matches("\n__devicelib_Convert").count(), 14);
        assert!(
            properties.ends_with(&format!("[SYCL/devicelib metadata]\nbfloat16=1|{mark}\n")),
            "{properties}"
        );
    }
}

#[test]
fn ir_output_only_writes_one_pruned_module() {
    let module = format!("{TWO_KERNELS}define void @dead() {{ ret void }}");
    let run = Run::succeeding(&module, "-ir-output-only -split=auto -spec-const=native -o x.ll");
    assert_eq!(run.files(), ["x.ll"]);
    assert_eq!(symbol_lines(&run.read("x.ll")), ["define @doubles", "define @narrow"]);
    for flag in ["-split=kernel", "-symbols", "-properties"] {
        assert_refused(
            TWO_KERNELS,
            &format!("-ir-output-only {flag}"),
            "-ir-output-only writes one module",
        );
    }
    let both_kinds =
        format!("{TWO_KERNELS}define spir_kernel void @vectors() !sycl_explicit_simd !{{}} {{ ret void }}");
    assert_refused(&both_kinds, "-ir-output-only -split-esimd", "makes more of this input");
    assert_eq!(
        Run::succeeding(TWO_KERNELS, "-ir-output-only -o x.ll -o y.ll").files(),
        ["x.ll", "y.ll"]
    );
}

#[test]
fn an_image_scoped_global_may_serve_only_one_image() {
    let module = r#"
        @table = global i32 0 "sycl-device-global-size"="4" "sycl-device-image-scope" "sycl-unique-id"="id"
        define void @fill() { store i32 1, ptr @table ret void }
        define spir_kernel void @a() { call void @fill() ret void }
        define spir_kernel void @b() { store i32 2, ptr @table ret void }"#;
    let message = "variable 'table' with property \"device_image_scope\" is used in more than one device image";
    assert_refused(module, "-device-globals -split=kernel", message);
    Run::succeeding(module, "-device-globals -split=auto");
    Run::succeeding(
        &module.replace("scope\"", "scope\"=\"false\""),
        "-device-globals -split=kernel",
    );

    let esimd = module.replace("@b()", "@b() !sycl_explicit_simd !{}");
    assert_refused(&esimd, "-device-globals -split=auto -split-esimd", message);
    let through_pointer = module
        .replace("define void @fill()", r#"define void @fill() "referenced-indirectly""#)
        .replace("@a() { call void @fill()", "@a(ptr %f) { call void %f()");
    assert_refused(&through_pointer, "-device-globals -split=kernel", message);
}

#[test]
fn the_esimd_of_2022_is_refused_only_where_it_is_live() {
    let flags = "-split-esimd -lower-esimd -spec-const=rt";
    for (name, item) in [
        ("vectors", "define void @vectors() !sycl_explicit_simd !{} { ret void }"),
        ("_Z13__esimd_vloadv", "declare void @_Z13__esimd_vloadv()"),
        ("__builtin_invoke_simd", "declare void @__builtin_invoke_simd()"),
    ] {
        let module = format!("{item}\ndefine spir_kernel void @k() {{ call void @{name}() ret void }}");
        assert_refused(
            &module,
            flags,
            &format!("`{name}` needs the ESIMD lowering of DPC++ 2022"),
        );
        let unused = Run::succeeding(&format!("{item}{TWO_KERNELS}"), &format!("{flags} -o x.table"));
        assert!(!unused.read("x_0.ll").contains(name));
    }
}

#[test]
fn invoke_simd_gives_one_image_whose_entry_points_keep_their_linkage() {
    let module = r#"
        declare float @__builtin_invoke_simd(ptr, ptr, float)
        declare <8 x float> @_Z12__esimd_sqrtIfLi8EEvv(<8 x float>)
        define weak_odr spir_kernel void @ordinary(float %x) {
          %y = call float @__builtin_invoke_simd(ptr @helper, ptr @root, float %x)
          ret void
        }
        define spir_kernel void @vectors() !sycl_explicit_simd !{} { ret void }
        define linkonce_odr <8 x float> @helper(ptr %target, <8 x float> %v) "referenced-indirectly" "sycl-module-id"="a" {
          %result = call <8 x float> %target(<8 x float> %v)
          ret <8 x float> %result
        }
        define <8 x float> @root(<8 x float> %v) "referenced-indirectly" !sycl_explicit_simd !{} {
          %result = call <8 x float> @_Z12__esimd_sqrtIfLi8EEvv(<8 x float> %v)
          ret <8 x float> %result
        }"#;
    let run = Run::succeeding(
        module,
        "--verify -lower-esimd -emit-only-kernels-as-entry-points -symbols -o x.table",
    );
    assert_eq!(
        (run.read("x.table"), run.stderr()),
        ("[Code|Symbols]\nx_0.ll|x_0.sym\n".to_owned(), String::new())
    );
    let image = run.read("x_0.ll");
    for line in [
        "define weak_odr spir_kernel void @ordinary(float %x) {",
        "define spir_kernel void @vectors() \"CMGenxMain\"",
        "@__builtin_invoke_simd_direct(ptr @helper_for_root, float %x)",
        "call <8 x float> @llvm.genx.sqrt.v8f32(<8 x float> %v)",
    ] {
        assert!(image.contains(line), "no `{line}` in\n{image}");
    }
    // Where functions are entry points too, the helper that nothing passes any more gets no image.
    let exporting = Run::succeeding(module, "-lower-esimd -split=kernel -o x.table");
    assert_eq!(exporting.files(), ["x.table", "x_0.ll", "x_esimd_1.ll", "x_esimd_2.ll"]);
}

#[test]
fn a_stateful_kernel_takes_its_accessors_as_surfaces() {
    let module = "define spir_kernel void @k(ptr addrspace(1) %buffer, ptr addrspace(1) %plain)
            !sycl_explicit_simd !{} !kernel_arg_accessor_ptr !{i1 true, i1 false} {
          store ptr addrspace(1) %buffer, ptr addrspace(1) %plain
          ret void
        }";
    let image =
        |flag| Run::succeeding(module, &format!("--verify -lower-esimd {flag} -o x.table")).read("x_esimd_0.ll");
    let stateful = image("-lower-esimd-force-stateless-mem=false");
    assert!(
        stateful.contains("@k(target(\"spirv.BufferSurfaceINTEL\", 2) "),
        "{stateful}"
    );
    assert_eq!(
        stateful
            .matches("call ptr addrspace(1) @llvm.genx.address.convert.")
            .count(),
        1,
        "{stateful}"
    );
    assert!(!image("").contains("Surface"));
}

#[test]
fn sanitizers_and_offload_tables_are_refused() {
    for sanitizer in ["Asan", "Msan", "Tsan"] {
        let module = format!("@__{sanitizer}KernelMetadata = appending global [1 x i64] zeroinitializer{TWO_KERNELS}");
        assert_refused(&module, "-split=auto", "needs sanitizer support");
    }
    assert_refused(TWO_KERNELS, "--ompoffload-link-entries", "needs OpenMP offload tables");
    let entry = format!("@entry = weak constant i64 0, section \"omp_offloading_entries\"{TWO_KERNELS}");
    assert_refused(&entry, "-split=auto", "`entry` needs an OpenMP offload table");
}

#[test]
fn a_wrong_flag_is_named() {
    assert_refused(TWO_KERNELS, "-emit-parm-info", "-emit-param-info");
    assert_refused(TWO_KERNELS, "-split=file", "`-split=file`");
}

#[test]
fn an_undefined_function_is_warned_of() {
    let module = "declare void @missing()\ndefine spir_kernel void @k() { call void @missing() ret void }";
    assert!(
        Run::succeeding(module, "-split=auto")
            .stderr()
            .contains("`missing` is used but not defined")
    );
    assert_eq!(
        Run::succeeding(module, "-split=auto -allow-device-image-dependencies").stderr(),
        ""
    );
}

#[test]
fn a_typed_pointer_image_without_pointers_still_shows_one() {
    let module = "define spir_kernel void @a(i32* %p) { ret void }\ndefine spir_kernel void @b() { ret void }";
    let image = Run::succeeding(module, "-split=kernel -spec-const=rt -o x.table").read("x_1.ll");
    assert!(image.contains("@b()") && image.contains("i8*"), "{image}");
}

#[test]
fn an_access_to_a_matrix_starts_at_the_matrix() {
    const MATRIX: &str = r#"target("spirv.CooperativeMatrixKHR", i8, 3, 16, 64, 0)"#;
    let module = format!(
        "%class = type {{ {MATRIX} }}
        declare ptr @_Z19__spirv_AccessChainX(ptr addrspace(4), i64)
        define spir_kernel void @k(i64 %i) {{
          %untouched = alloca %class
          %one = alloca %class
          %many = alloca [2 x [3 x %class]]
          %generic = addrspacecast ptr %one to ptr addrspace(4)
          %a = call ptr @_Z19__spirv_AccessChainX(ptr addrspace(4) %generic, i64 %i)
          %picked = getelementptr [2 x [3 x %class]], ptr %many, i64 0, i64 %i, i64 1
          %cast = addrspacecast ptr %picked to ptr addrspace(4)
          %b = call ptr @_Z19__spirv_AccessChainX(ptr addrspace(4) %cast, i64 %i)
          ret void
        }}"
    );
    let image = Run::succeeding(&module, "-split=auto -o x.table").read("x_0.ll");
    for line in [
        "%untouched = alloca %class",
        &format!("%one = alloca {MATRIX}"),
        &format!("%many = alloca [2 x [3 x {MATRIX}]]"),
        "(ptr addrspace(4) %generic, i64 %i)",
        "%1 = getelementptr %class, ptr addrspace(4) %cast, i32 0, i32 0",
        "(ptr addrspace(4) %1, i64 %i)",
    ] {
        assert!(image.contains(line), "no `{line}` in\n{image}");
    }
}

#[test]
fn the_binary_answers_to_the_tools_name() {
    let run = Run::succeeding(TWO_KERNELS, "-symbols -o x.table");
    // A link, unlike a copy, is never open for writing while another test forks.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let renamed = folder
        .path()
        .join(format!("sycl-post-link{}", std::env::consts::EXE_SUFFIX));
    fs::hard_link(LLPOST, &renamed).unwrap();
    let status = Command::new(renamed)
        .args(["-S", "-o", "y.table", "in.ll"])
        .current_dir(&run.folder)
        .status();
    assert!(status.unwrap().success());
    assert_eq!(run.read("y_0.ll"), run.read("x_0.ll"));
}

#[cfg(unix)]
#[test]
fn install_shims_links_the_binary_and_replaces_nothing_but_links() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    let tools = root.join("dpcpp/bin/compiler");
    fs::create_dir_all(&tools).unwrap();
    for name in ["clang-linker-wrapper", "llvm-spirv", "sycl-post-link"] {
        fs::write(tools.join(name), name).unwrap();
    }
    let install = |arguments: &str| {
        Command::new(LLPOST)
            .arg("install-shims")
            .args(arguments.split(' '))
            .current_dir(&root)
            .output()
            .unwrap()
    };
    for arguments in ["shims", "shims --dpcpp dpcpp", "shims --dpcpp dpcpp"] {
        assert_eq!(
            String::from_utf8(install(arguments).stdout).unwrap(),
            format!("-B{}/shims\n", root.display())
        );
    }
    let resolved = |name: &str| root.join("shims").join(name).canonicalize().unwrap();
    assert_eq!(resolved("sycl-post-link"), Path::new(LLPOST).canonicalize().unwrap());
    assert_eq!(resolved("llvm-spirv"), tools.join("llvm-spirv"));
    assert_eq!(
        resolved("clang-linker-wrapper"),
        root.join("shims/clang-linker-wrapper")
    );

    assert!(!install("dpcpp/bin/compiler --dpcpp dpcpp").status.success());
    assert!(!install("others --dpcpp shims").status.success());
    for name in ["clang-linker-wrapper", "llvm-spirv", "sycl-post-link"] {
        assert_eq!(fs::read_to_string(tools.join(name)).unwrap(), name);
    }
}

#[test]
fn a_failed_run_leaves_all_the_old_files() {
    let old = Run::succeeding(TWO_KERNELS, "-split=kernel -o x.table");
    let contents = || {
        old.files()
            .iter()
            .map(|file| (file.clone(), old.read(file)))
            .collect::<Vec<_>>()
    };
    let before = contents();
    fs::write(
        old.folder.path().join("in.ll"),
        TWO_KERNELS.replace("doubles", "renamed"),
    )
    .unwrap();
    // The second table is the last file to be written, and its folder is missing.
    let flags = "sycl-post-link -S -split=kernel -o x.table -o absent/y.table in.ll".split(' ');
    assert!(
        !Command::new(LLPOST)
            .args(flags)
            .current_dir(&old.folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(contents(), before);
}

#[test]
fn a_comma_after_what_is_no_target_belongs_to_the_path() {
    let run = Run::succeeding("define spir_kernel void @k() { ret void }", "-o v1.2,final.table");
    assert_eq!(run.files(), ["v1.2,final.table", "v1.2,final_0.ll"]);
}

#[test]
fn a_name_that_a_file_cannot_hold_is_refused() {
    let kernel = |name: &str| format!("define spir_kernel void @{name}() {{ ret void }}");
    for (name, reason) in [
        (
            r#""a\0Ab""#,
            r"`a\nb` cannot be listed in a .sym file: its name holds a line break",
        ),
        (r#""a\0D""#, "its name holds a line break"),
        (r#""a\FF""#, "its name is not UTF-8"),
        ("0", "it has no name"),
    ] {
        assert_refused(&kernel(name), "-symbols", reason);
    }
    for (id, reason) in [
        (
            "a=b",
            "`a=b` cannot be listed under `device globals` in a .prop file: it holds `=`",
        ),
        ("[a]", "it starts with `[`"),
        (r"a\0Ab", "it holds a line break"),
        (r"a\FF", "it is not UTF-8"),
    ] {
        let module = format!(r#"@g = global i32 0 "sycl-device-global-size"="4" "sycl-unique-id"="{id}"{TWO_KERNELS}"#);
        assert_refused(&module, "-properties -device-globals", reason);
    }
    assert_refused(
        TWO_KERNELS,
        "-o a|b.table",
        "a table cannot list images whose paths start with `a|b`",
    );
    assert_refused(TWO_KERNELS, "--out-dir=a|b", "a table cannot list images");

    let run = Run::succeeding(
        &kernel(r#""ä |[""#),
        "-symbols -properties -emit-kernel-names -o x.table",
    );
    assert_eq!(run.read("x_0.sym"), "ä |[\n");
    assert!(run.read("x_0.prop").contains("[SYCL/kernel names]\nä |[=1|1\n"));
}

/// Kernels that each have a helper, and rows of their own in the lists that linking joins.
fn kernels_with_rows(count: usize) -> String {
    let mut module = "@text = private constant i8 0, section \"llvm.metadata\"\n".to_owned();
    module += "define internal void @unreached() { ret void }\n";
    let mut annotations = vec!["{ptr, ptr} {ptr @unreached, ptr @text}".to_owned()];
    let mut registered = Vec::new();
    for n in 0..count {
        module += &format!(
            "@text{n} = private constant i8 0, section \"llvm.metadata\"
            @argument{n} = private constant ptr @text{n}, section \"llvm.metadata\"
            define internal void @helper{n}() {{ ret void }}
            define spir_kernel void @kernel{n}() {{ call void @helper{n}() ret void }}
            !llvm.ident = !{{!{n}}}
            !{n} = !{{!\"clang\"}}\n"
        );
        annotations.push(format!("{{ptr, ptr}} {{ptr @kernel{n}, ptr @argument{n}}}"));
        annotations.push(format!("{{ptr, ptr}} {{ptr @helper{n}, ptr @text}}"));
        registered.push(format!("!{{!\"name{n}\", !\"kernel{n}\"}}"));
    }
    module += &format!(
        "!sycl_registered_kernels = !{{!{count}}}\n!{count} = !{{{}}}\n",
        registered.join(", ")
    );
    let (length, rows) = (annotations.len(), annotations.join(", "));
    module
        + &format!(
            "@llvm.global.annotations = appending global [{length} x {{ptr, ptr}}] [{rows}], section \"llvm.metadata\""
        )
}

#[test]
fn an_image_gets_only_its_own_rows_of_the_joined_lists() {
    // A few images are made in another way than many.
    for count in [2, 12] {
        let run = Run::succeeding(
            &kernels_with_rows(count),
            "--verify -split=kernel -properties -o x.table",
        );
        let image = run.read("x_1.ll");
        let functions = [
            "define @kernel1",
            "define internal @helper1",
            "define internal @unreached",
        ];
        let variables =
            ["argument1", "llvm.global.annotations", "text", "text1"].map(|name| format!("variable @{name}"));
        assert_eq!(
            symbol_lines(&image),
            [functions.map(String::from).as_slice(), &variables].concat()
        );
        assert!(image.contains("appending global [3 x "), "{image}");
        assert_eq!(image.matches("!\"clang\"").count(), 1, "{image}");
        assert_eq!(
            (image.matches("!\"name").count(), image.matches("!\"name1\"").count()),
            (1, 1),
            "{image}"
        );
        assert!(run.read("x_1.prop").contains("[SYCL/registered kernels]\nname1=2|"));
    }
}

#[test]
fn a_late_refusal_leaves_none_of_the_images_before_it() {
    let module = kernels_with_rows(20) + "\ndefine spir_kernel void @\"last\\0A\"() { ret void }";
    for threads in [1, 3] {
        assert_refused(
            &module,
            &format!("-split=kernel -symbols --threads={threads}"),
            "cannot be listed",
        );
    }
}
