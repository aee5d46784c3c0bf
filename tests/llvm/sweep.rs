//! Runs each operation that has a rewrite with every release's own tools, against the program that was not converted.
//!
//! By default each release gets a sample, which `SEED` chooses. `SWEEP=all` gives each release everything.

use std::process::Command;
use std::{env, fs};

use crate::generator::next_random;
use crate::operations::{
    self, COMPILED_FOR_GPUS, EXACT_ON_GPUS, LIBRARY_CALLS, LOGARITHMS, NEWER, NEWEST, Operation, REMAINDERS,
};
use crate::tools::{assemble, check_each, llpost, run, text};

const AMDGPU: &str = "amdgcn-amd-amdhsa";
const NVPTX: &str = "nvptx64-nvidia-cuda";

fn releases() -> Vec<u32> {
    (7..=23).collect()
}

pub fn seed() -> u64 {
    env::var("SEED").map_or(1, |seed| seed.parse().unwrap())
}

/// The operations that one release gets.
pub fn sample(operations: Vec<Operation>, release: u32) -> Vec<Operation> {
    const ONE_IN: u64 = 8;
    let mut state = seed() << 8 | u64::from(release);
    let wants_all = env::var("SWEEP").is_ok_and(|value| value == "all");
    operations
        .into_iter()
        .filter(|_| wants_all || (next_random(&mut state) >> 8).is_multiple_of(ONE_IN))
        .collect()
}

/// The program is read as bitcode of 23, so that it states its release.
fn convert(release: u32, bitcode: &[u8]) -> Vec<u8> {
    llpost(
        &["--passes=", "--verify", &format!("--dialect=llvm-{release}")],
        bitcode,
    )
}

/// The output of a tool of LLVM, or the first line of its complaint.
pub fn attempt(tool: &str, flags: &[&str], module: &[u8]) -> Result<Vec<u8>, String> {
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, module).unwrap();
    let mut command = Command::new(tool);
    let output = command
        .args(flags)
        .args(["-o", "-"])
        .arg(input.path())
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .output()
        .unwrap();
    if output.status.success() && output.stderr.is_empty() {
        Ok(output.stdout)
    } else {
        Err(format!(
            "{tool}: {}",
            text(output.stderr).lines().next().unwrap_or_default()
        ))
    }
}

/// What a program prints if a release's own back end compiles it.
pub fn execute(release: u32, module: &[u8]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let [object, program] = ["program.o", "program"].map(|name| folder.path().join(name));
    let flags = [
        "-mtriple=x86_64-linux-gnu",
        "-relocation-model=pic",
        "-filetype=obj",
        "-O1",
    ];
    fs::write(&object, attempt(&format!("llc-{release}"), &flags, module)?).unwrap();
    // The runtime library of LLVM 23 rounds to `bfloat`.
    run(
        Command::new("clang-23")
            .args(["--rtlib=compiler-rt", "-lm", "-o"])
            .arg(&program)
            .arg(&object),
        b"",
    );
    Ok(text(run(&mut Command::new(&program), b"").stdout))
}

/// Requires that `check` passes on all operations together, and else names those that it fails on, found by halves.
pub fn assert_passes(what: &str, operations: &[Operation], check: &dyn Fn(&[Operation]) -> Result<(), String>) {
    fn failures(operations: &[Operation], check: &dyn Fn(&[Operation]) -> Result<(), String>) -> Vec<String> {
        match (check(operations), operations) {
            (Ok(()), _) => Vec::new(),
            (Err(message), [only]) => vec![format!("{} on {}: {message:.200}", only.name, only.ty)],
            (Err(message), _) => {
                let halves = operations.chunks(operations.len().div_ceil(2));
                let found: Vec<String> = halves.flat_map(|half| failures(half, check)).collect();
                if found.is_empty() { vec![message] } else { found }
            }
        }
    }
    println!("{what}: {} operations", operations.len());
    // Some back ends overflow their stack on a `main` into which more were inlined.
    let found: Vec<String> = operations.chunks(64).flat_map(|some| failures(some, check)).collect();
    assert!(found.is_empty(), "{what}: {found:#?}");
}

/// Requires that the printed bits differ by at most `tolerance`, and else names the first operation for which they do not.
pub fn compare_results(operations: &[Operation], expected: &str, got: &str, tolerance: u64) -> Result<(), String> {
    assert!(expected.lines().count() >= operations.len() && expected.lines().count() == got.lines().count());
    let parse = |line: &str| {
        let (position, bits) = line.split_once(' ').unwrap();
        (
            position.parse::<usize>().unwrap(),
            u64::from_str_radix(bits, 16).unwrap(),
        )
    };
    for ((position, want), (_, have)) in expected.lines().map(parse).zip(got.lines().map(parse)) {
        if want.abs_diff(have) > tolerance {
            return Err(format!("{have:x} is not {want:x}, in {:?}", operations[position]));
        }
    }
    Ok(())
}

fn assert_same_on(release: u32, operations: &[Operation], tolerance: u64, generate: impl Fn(&[Operation]) -> String) {
    assert_passes(&format!("LLVM {release}"), operations, &|operations| {
        let bitcode = assemble(23, generate(operations).as_bytes());
        let expected = execute(23, &bitcode)?;
        let converted = assemble(release, &convert(release, &bitcode));
        let optimized = attempt(
            &format!("opt-{release}"),
            &["-O2", "-mtriple=x86_64-linux-gnu"],
            &converted,
        )?;
        for (stage, module) in [("as converted", converted), ("after -O2", optimized)] {
            compare_results(operations, &expected, &execute(release, &module)?, tolerance)
                .map_err(|it| format!("{stage}, {it}"))?;
        }
        Ok(())
    });
}

#[test]
fn operations_keep_their_results_before_and_after_the_optimizer() {
    check_each(&releases(), |&release| {
        let generate = |some: &[Operation]| operations::generate(seed() + u64::from(release), some);
        assert_same_on(
            release,
            &sample(operations::all_of(&[NEWER, NEWEST]), release),
            0,
            generate,
        );
        assert_same_on(release, &operations::all_of(&[LIBRARY_CALLS]), 2, generate);
    });
}

#[test]
fn an_operand_that_was_never_written_gives_a_possible_result() {
    let mut operations = operations::all_of(&[NEWER]);
    operations.retain(Operation::is_on_two_bytes);
    // From LLVM 12, these are the release's own.
    check_each(&releases()[..=12 - 7], |&release| {
        assert_same_on(release, &operations, 0, operations::generate_uninitialized);
    });
}

fn compile(triple: &str, release: u32, operations: &[Operation]) -> Result<(), String> {
    let kernels = assemble(23, operations::generate_kernels(triple, operations).as_bytes());
    let converted = llpost(
        &["--passes=", "--emit=bc", &format!("--dialect=llvm-{release}")],
        &kernels,
    );
    let flags: &[&str] = if triple == AMDGPU {
        &["-mcpu=gfx900"]
    } else {
        &["-mcpu=sm_70", "-mattr=+ptx63"]
    };
    let flags = if release == 7 { &flags[..1] } else { flags };
    let assembly = text(attempt(&format!("llc-{release}"), flags, &converted)?);
    match ["llvm.", ".NaN.", ".bf16"]
        .into_iter()
        .find(|word| assembly.contains(word))
    {
        Some(word) => Err(format!(
            "`{word}` shows an unknown intrinsic, or an instruction that sm_70 lacks"
        )),
        None => Ok(()),
    }
}

/// The build of LLVM 23 that the tests use has no back end for a GPU.
#[test]
fn the_back_ends_for_gpus_compile_each_operation() {
    let jobs: Vec<(&str, u32)> = (7..=22)
        .flat_map(|release| [(AMDGPU, release), (NVPTX, release)])
        .collect();
    check_each(&jobs, |&(triple, release)| {
        let families = [NEWER, NEWEST, EXACT_ON_GPUS, REMAINDERS, COMPILED_FOR_GPUS];
        let operations = sample(operations::all_of(&families), release);
        assert_passes(&format!("LLVM {release} for {triple}"), &operations, &|some| {
            compile(triple, release, some)
        });
    });
}

/// What AMDGPU's bare instructions give, for a CPU: they are a little off, and take denormals for zero.
const AMD_INSTRUCTIONS: &str = "
    define float @flushed(float %x) {
      %is = call i1 @llvm.is.fpclass(float %x, i32 144)  %zero = call float @llvm.copysign(float 0.0, float %x)
      %r = select i1 %is, float %zero, float %x  ret float %r
    }
    define float @off(float %x) {
      %bits = bitcast float %x to i32  %other = xor i32 %bits, 1  %near = bitcast i32 %other to float
      %is = call i1 @llvm.is.fpclass(float %x, i32 264)  %r = select i1 %is, float %near, float %x  ret float %r
    }
    define float @bare.sqrt.f32(float %x) { %f = call float @flushed(float %x)  %e = call float @llvm.sqrt(float %f)  %r = call float @off(float %e)  ret float %r }
    define float @bare.log2.f32(float %x) { %f = call float @flushed(float %x)  %r = call float @llvm.log2(float %f)  ret float %r }
    define float @bare.exp2.f32(float %x) { %e = call float @llvm.exp2(float %x)  %r = call float @flushed(float %e)  ret float %r }
    define float @bare.amdgcn.ldexp.f32(float %x, i32 %n) { %r = call float @llvm.ldexp(float %x, i32 %n)  ret float %r }
    define double @bare.amdgcn.rsq.f64(double %x) {
      %s = call double @llvm.sqrt(double %x)  %e = fdiv double 1.0, %s  %bits = bitcast double %e to i64
      %cut = and i64 %bits, -536870912  %r = bitcast i64 %cut to double  ret double %r
    }";

/// Converts a program as if it were for a GPU, and runs that on the CPU.
fn assert_same_as_for_gpu(triple: &str, release: u32, operations: &[Operation], tolerance: u64) {
    let program = operations::generate(seed(), operations);
    let expected = execute(23, &assemble(23, program.as_bytes())).unwrap();
    let converted = text(convert(
        release,
        &assemble(23, format!("target triple = \"{triple}\"\n{program}").as_bytes()),
    ));
    for own in [
        " frem ",
        "@llvm.round.f32(float %",
        "@llvm.exp.f32(float %",
        "fadd bfloat %a",
    ] {
        assert!(
            !converted.contains(own) || release > 8 && own.contains("round"),
            "the CPU would run `{own}` itself"
        );
    }
    // The newest tools read the older text, and let the stand-ins leave out their declarations.
    let mut for_cpu = String::new();
    for line in converted.lines().filter(|line| !line.starts_with("target ")) {
        let mut line = line.to_owned();
        for in_ptx in [r#""mov.b32 $0, $1;", "=r,r""#, r#""mov.b64 $0, $1;", "=l,l""#] {
            line = line.replace(in_ptx, r#""", "=r,0""#);
        }
        for bare in ["sqrt.f32", "log2.f32", "exp2.f32", "amdgcn.ldexp.f32", "amdgcn.rsq.f64"] {
            if triple == AMDGPU && line.contains(&format!("@llvm.{bare}(")) {
                line = if line.starts_with("declare") {
                    String::new()
                } else {
                    line.replace("@llvm.", "@bare.")
                };
            }
        }
        for_cpu += &(line + "\n");
    }
    let got = execute(23, (for_cpu + AMD_INSTRUCTIONS).as_bytes()).unwrap();
    compare_results(operations, &expected, &got, tolerance).unwrap();
}

#[test]
fn what_stands_in_on_gpus_keeps_its_results() {
    assert_same_as_for_gpu(AMDGPU, 14, &operations::all_of(&[EXACT_ON_GPUS, REMAINDERS]), 0);
    assert_same_as_for_gpu(AMDGPU, 16, &operations::all_of(&[EXACT_ON_GPUS]), 0);
    assert_same_as_for_gpu(AMDGPU, 16, &operations::all_of(&[LOGARITHMS]), 2);
    let mut rounding = operations::all_of(&[EXACT_ON_GPUS]);
    rounding.retain(|operation| operation.name == "round");
    assert_same_as_for_gpu(NVPTX, 8, &rounding, 0);
}
