//! Each release takes what is converted for it, and the converted code does what it did.

use std::process::Command;
use std::{env, fs};

use crate::files::modules_under;
use crate::generator::{self, Pointers};
use crate::tools::{
    assemble, canonical, check_each, corpus_file, llpost, project_path, release_of, run, silently, text,
};

const RELEASES: [u32; 7] = [7, 14, 15, 16, 19, 22, 23];

fn convert(dialect: &str, module: &[u8]) -> Vec<u8> {
    llpost(&["--passes=", "--verify", "--dialect", dialect], module)
}

pub fn seeds(count: u64) -> Vec<u64> {
    (0..env::var("SEEDS").map_or(count, |count| count.parse().unwrap())).collect()
}

pub fn compile(clang: &str, flags: &str, source: &str) -> Vec<u8> {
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
