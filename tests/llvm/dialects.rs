//! Each release takes what is converted for it, and the converted code does what it did.
//!
//! The CUDA tests need the paths of libNVVM 12.9, libdevice and ptxas in `$LIBNVVM`, `$LIBDEVICE` and `$PTXAS`.

use std::process::Command;
use std::{env, fs};

use crate::files::modules_under;
use crate::generator::{self, Pointers};
use crate::operations::{self, BEYOND_LIBNVVM, NEWER};
use crate::sweep::compare_results;
use crate::tools::{
    assemble, canonical, check_each, corpus_file, llpost, project_path, release_of, run, silently, text,
};

const RELEASES: [u32; 7] = [7, 14, 15, 16, 19, 22, 23];

fn convert(dialect: &str, module: &[u8]) -> Vec<u8> {
    llpost(&["--passes=", "--verify", "--dialect", dialect], module)
}

fn seeds(count: u64) -> Vec<u64> {
    (0..env::var("SEEDS").map_or(count, |count| count.parse().unwrap())).collect()
}

fn compile(clang: &str, flags: &str, source: &str) -> Vec<u8> {
    let mut command = Command::new(clang);
    command
        .args(flags.split(' '))
        .args(["-S", "-emit-llvm", "-o", "-"])
        .arg(project_path("tests/dialects").join(source));
    run(&mut command, b"").stdout
}

#[test]
fn every_release_takes_the_corpus_as_text_and_as_bitcode() {
    let jobs: Vec<_> = modules_under("corpus")
        .into_iter()
        .flat_map(|path| RELEASES.map(|release| (path.clone(), release)))
        .collect();
    check_each(&jobs, |(path, release)| {
        let (input, dialect) = (fs::read(path).unwrap(), format!("llvm-{release}"));
        let expected = canonical(*release, &convert(&dialect, &input));
        let bitcode = llpost(&["--passes=", "--emit=bc", "--dialect", &dialect], &input);
        let read = canonical(*release, &silently(&format!("llvm-dis-{release}"), &[], &bitcode));
        assert_eq!(read, canonical(*release, expected.as_bytes()));
        assert_eq!(expected.contains("DISubprogram"), text(input).contains("DISubprogram"));
    });
}

#[test]
fn a_module_is_already_in_its_own_dialect() {
    check_each(&modules_under("corpus"), |path| {
        let bitcode = assemble(release_of(path), &fs::read(path).unwrap());
        let converted = convert(&format!("llvm-{}", release_of(path)), &bitcode);
        assert_eq!(text(converted), text(llpost(&["--passes="], &bitcode)));
    });
}

#[test]
fn generated_programs_keep_their_results() {
    let execute = |release: u32, program: &[u8]| {
        text(silently(
            if release <= 14 { "lli-14" } else { "lli-22" },
            &["-O0"],
            &assemble(release, program),
        ))
    };
    check_each(&seeds(8), |&seed| {
        for (pointers, own, others) in [(Pointers::Typed, 14, [7, 22]), (Pointers::Opaque, 22, [7, 14])] {
            let program = generator::generate(seed, pointers).into_bytes();
            let expected = text(silently(&format!("lli-{own}"), &["-O0"], &program));
            assert!(!expected.is_empty());
            for other in others {
                let there = convert(&format!("llvm-{other}"), &program);
                assert_eq!(execute(other, &there), expected, "{pointers:?} to {other}");
                assert_eq!(
                    execute(own, &convert(&format!("llvm-{own}"), &there)),
                    expected,
                    "{pointers:?} back from {other}"
                );
            }
        }
    });
}

#[test]
fn a_pointer_mask_of_another_width_keeps_its_result() {
    check_each(&[("i32", "23456780"), ("i128", "123456780")], |&(width, masked)| {
        let program = format!(
            "@format = constant [4 x i8] c\"%lx\\00\"
            declare i32 @printf(i8*, ...)
            declare i8* @llvm.ptrmask.p0i8.{width}(i8*, {width})
            define i32 @main() {{
              %masked = call i8* @llvm.ptrmask.p0i8.{width}(i8* inttoptr (i64 u0x123456789 to i8*), {width} -16)
              call i32 (i8*, ...) @printf(i8* bitcast ([4 x i8]* @format to i8*), i8* %masked)
              ret i32 0
            }}"
        );
        let [old, new] = ["llvm-7", "llvm-22"].map(|dialect| convert(dialect, program.as_bytes()));
        for (lli, module) in [
            ("lli-14", program.into_bytes()),
            ("lli-14", assemble(7, &old)),
            ("lli-22", new),
        ] {
            assert_eq!(text(silently(lli, &["-O0"], &module)), masked);
        }
    });
}

#[test]
fn what_stands_in_for_libnvvm_keeps_its_results() {
    check_each(&seeds(4), |&seed| {
        let operations = operations::all_of(&[BEYOND_LIBNVVM]);
        let program = operations::generate(seed, &operations);
        let mut converted = text(convert("nvvm-7", program.as_bytes()));
        for (own, in_c) in [("fabs", "fabs"), ("trunc", "trunc"), ("round", "rint")] {
            converted = converted
                .replace(&format!("llvm.nvvm.{own}.f"), &format!("{in_c}f"))
                .replace(&format!("llvm.nvvm.{own}.d"), in_c);
        }
        for (width, register) in [(16, 'h'), (32, 'r'), (64, 'l')] {
            let in_ptx = format!(r#""mov.b{width} $0, $1;", "={register},{register}""#);
            converted = converted.replace(&in_ptx, r#""", "=r,0""#);
        }
        assert!(
            !converted.contains("@llvm.") && !converted.contains("atomicrmw"),
            "{converted}"
        );
        let for_the_host: Vec<&str> = converted.lines().filter(|line| !line.starts_with("target ")).collect();
        let outputs = [program.into_bytes(), assemble(7, for_the_host.join("\n").as_bytes())];
        let [expected, got] = outputs.map(|program| text(silently("lli-22", &["-O0"], &program)));
        compare_results(&operations, &expected, &got, 0).unwrap();
    });
}

#[test]
fn older_back_ends_build_what_clang_23_wrote() {
    let jobs = [("-O0 -g", 19), ("-O2", 19), ("-O0 -g", 22), ("-O2", 22)];
    check_each(&jobs, |&(flags, release)| {
        let bitcode = assemble(23, &compile("clang++-23", &format!("-std=c++17 {flags}"), "host.cpp"));
        let converted = llpost(
            &["--keep=main", "--emit=bc", &format!("--dialect=llvm-{release}")],
            &bitcode,
        );
        let folder = tempfile::tempdir().unwrap();
        let [object, program] = ["host.o", "host"].map(|name| folder.path().join(name).display().to_string());
        let flags = ["-filetype=obj", "-relocation-model=pic", "-o", &object];
        silently(&format!("llc-{release}"), &flags, &converted);
        silently("clang++-22", &[&object, "-o", &program], b"");
        assert_eq!(text(run(&mut Command::new(&program), b"").stdout), "14\n");
    });
}

#[test]
fn clang_14_builds_what_clang_22_wrote() {
    check_each(&["-O0 -g", "-O2 -g"], |flags| {
        let program = compile("clang++-22", &format!("-std=c++17 {flags}"), "host.cpp");
        let converted = llpost(&["--keep=main", "--verify", "--dialect=llvm-14"], &program);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("host");
        silently(
            "clang++-14",
            &["-x", "ir", "-", "-Wno-override-module", "-o", path.to_str().unwrap()],
            &converted,
        );
        assert_eq!(text(run(&mut Command::new(&path), b"").stdout), "14\n");
        assert!(
            text(silently(
                "llvm-dwarfdump-14",
                &["--name=totals", path.to_str().unwrap()],
                b""
            ))
            .contains("DW_AT_location")
        );
    });
}

/// What Oclgrind prints for a launch.
fn simulate(module: &[u8], launch: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("module.bc"), assemble(14, module)).unwrap();
    fs::write(folder.path().join("launch.sim"), format!("module.bc\n{launch}")).unwrap();
    let output = run(
        Command::new("oclgrind-kernel").arg("launch.sim").current_dir(&folder),
        b"",
    );
    assert_eq!(text(output.stderr), "");
    text(output.stdout)
}

#[test]
fn oclgrind_computes_the_same_buffer_after_the_way_up_and_down() {
    const LAUNCH: &str = "smooth_and_compress\n32 1 1\n32 1 1\n\n<size=128 range=-16:1:15 float>\n<size=128 fill=0 float dump>\n<size=4 int> 32\n";
    let input = corpus_file("opencl-signal.14.ll");
    let (expected, up) = (simulate(&input, LAUNCH), convert("llvm-22", &input));
    assert!(expected.contains("[1] = -2.77"), "{expected}");
    assemble(22, &up);
    assert_eq!(simulate(&convert("llvm-14", &up), LAUNCH), expected);
}

#[test]
fn opencl_objects_and_built_ins_get_the_types_that_clang_gives_them() {
    const LAUNCH: &str =
        "gather\n8 1 1\n8 1 1\n\n<size=32 range=3:1:10 float>\n<size=32 fill=0 float dump>\n<size=4 fill=0 int dump>\n";
    let [old, new] = ["clang-14", "clang-22"].map(|clang| {
        compile(
            clang,
            "-target spir64 -cl-std=CL1.2 -cl-no-stdinc -include opencl-c.h -O1",
            "images.cl",
        )
    });
    // The types of the built-ins' parameters and results, without their attributes.
    let declarations = |release: u32, module: &[u8]| {
        let printed = canonical(release, module);
        let is_type = |word: &&str| {
            word.starts_with(['%', '<', '@']) || word.contains(['*', '"']) || ["float", "i32", "ptr"].contains(word)
        };
        let built_ins = printed
            .lines()
            .filter(|line| line.starts_with("declare") && !line.contains("@llvm."));
        let mut types: Vec<String> = built_ins
            .map(|line| {
                line.split([' ', '(', ','])
                    .filter(is_type)
                    .map(|word| word.trim_end_matches(')'))
                    .collect::<Vec<_>>()
                    .join(" ")
            })
            .collect();
        types.sort();
        types
    };
    let down = convert("llvm-14", &new);
    assert_eq!(declarations(14, &down), declarations(14, &old));
    assert_eq!(declarations(22, &convert("llvm-22", &old)), declarations(22, &new));
    let expected = simulate(&old, LAUNCH);
    assert!(
        expected.contains("[2] = 106.25") && expected.contains("[0] = 16"),
        "{expected}"
    );
    assert_eq!(simulate(&down, LAUNCH), expected);
}

fn path_in(variable: &str) -> String {
    env::var(variable).unwrap_or_else(|_| panic!("{variable} must hold a path"))
}

/// The PTX that libNVVM makes of a module, which ptxas must take.
fn through_libnvvm(module: &[u8], architecture: u32, has_debug_info: bool) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("module"), module).unwrap();
    let mut compile = Command::new(project_path("scripts/nvvm-compile"));
    compile
        .args(["module", &format!("--arch=compute_{architecture}")])
        .args(has_debug_info.then_some("-g"));
    let output = run(compile.current_dir(&folder), b"");
    assert_eq!(text(output.stderr), "");
    fs::write(folder.path().join("module.ptx"), &output.stdout).unwrap();
    run(
        Command::new(path_in("PTXAS"))
            .args(["module.ptx", &format!("-arch=sm_{architecture}")])
            .current_dir(&folder),
        b"",
    );
    text(output.stdout)
}

const READERS: [(&str, u32); 2] = [("nvvm-7", 80), ("nvvm-20", 100)];

#[test]
fn libnvvm_compiles_clang_22s_kernels_with_libdevice() {
    const CUDA: &str = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_80 -nocudainc -nocudalib --cuda-feature=+ptx70";
    check_each(&["-O0 -g", "-O3"], |flags| {
        let (kernels, libdevice) = (
            compile("clang-22", &format!("{CUDA} {flags}"), "kernels.cu"),
            path_in("LIBDEVICE"),
        );
        assemble(22, &llpost(&["link", "-", &libdevice], &kernels));
        for (dialect, architecture) in READERS {
            for format in ["ll", "bc"] {
                let args = [
                    "link",
                    "-",
                    "--lib",
                    &libdevice,
                    "--verify",
                    "--dialect",
                    dialect,
                    "--emit",
                    format,
                ];
                let ptx = through_libnvvm(&llpost(&args, &kernels), architecture, flags.contains("-g"));
                assert_eq!(
                    (ptx.matches(".entry ").count(), ptx.matches(".maxntid ").count()),
                    (7, 2),
                    "{ptx}"
                );
                assert_eq!(
                    ptx.matches(".extern .func").count(),
                    1,
                    "only `vprintf` is missing:\n{ptx}"
                );
                assert_eq!(ptx.contains(".debug_info"), flags.contains("-g"));
            }
        }
    });
}

#[test]
fn libnvvm_compiles_every_expansion_and_two_compile_units() {
    let families = Vec::from_iter(NEWER.iter().chain(BEYOND_LIBNVVM).map(std::slice::from_ref));
    let declare = |family| {
        let mut operations = operations::all_of(&[family]);
        operations.retain(|operation| !["i7", "i33"].contains(&operation.ty));
        operations::generate(0, &operations)
            .replace("declare i32 @printf(ptr, ...)", "")
            .replace(
                "call i32 (ptr, ...) @printf(ptr @format, i32 %n, i64 %x)",
                "store volatile i64 %x, ptr @memory",
            )
    };
    check_each(&Vec::from_iter(0..families.len()), |&index| {
        for (dialect, architecture) in READERS {
            let ptx = through_libnvvm(
                &convert(dialect, declare(families[index]).as_bytes()),
                architecture,
                false,
            );
            assert!(
                !ptx.contains(".extern .func"),
                "{} for {dialect}",
                families[index][0].names
            );
        }
    });
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (corpus_file("cuda-options-debug.22.ll"), folder.path().join("second.ll"));
    let cuda = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_70 -nocudainc -nocudalib --cuda-feature=+ptx70 -O1 -g";
    fs::write(&second, compile("clang-19", cuda, "kernels.cu")).unwrap();
    for (dialect, architecture) in READERS {
        let linked = llpost(
            &[
                "link",
                "-",
                second.to_str().unwrap(),
                "--lib",
                &path_in("LIBDEVICE"),
                "--dialect",
                dialect,
            ],
            &first,
        );
        assert_eq!(
            through_libnvvm(&linked, architecture, true).matches(".entry ").count(),
            9
        );
    }
}
