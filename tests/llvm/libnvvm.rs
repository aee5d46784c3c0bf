//! What libNVVM makes of a converted module computes what the module says. The [interpreter](crate::ptx) runs the PTX.
//!
//! `$LIBNVVM` and `$LIBNVVM_13` must hold the paths of libNVVM 12.9 and 13.5, and `$LIBDEVICE` and `$PTXAS` those of 12.9's files.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::panic::catch_unwind;
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs};

use crate::dialects::{compile, seeds};
use crate::generator::{self, Pointers};
use crate::operations::{self, EXACT_ON_GPUS, FLUSHING, NEWER, NEWEST, ORDINARY, Operation, REMAINDERS};
use crate::ptx::{self, REPORT};
use crate::sweep::{assert_passes, attempt, compare_results, execute, sample, seed};
use crate::tools::{LLPOST, assemble, check_each, corpus_file, llpost, project_path, silently, text};

#[derive(Debug)]
pub struct Reader {
    pub dialect: &'static str,
    processor: u32,
    /// The variable that has the path of the library.
    library: &'static str,
}

#[rustfmt::skip]
pub const READERS: [Reader; 4] = [
    Reader { dialect: "nvvm-7", processor: 80, library: "LIBNVVM" },
    Reader { dialect: "nvvm-20", processor: 100, library: "LIBNVVM" },
    Reader { dialect: "nvvm-7", processor: 90, library: "LIBNVVM_13" },
    Reader { dialect: "nvvm-20", processor: 100, library: "LIBNVVM_13" },
];

fn path_in(variable: &str) -> String {
    env::var(variable).unwrap_or_else(|_| panic!("{variable} must hold a path"))
}

/// The output of a command that must neither fail nor complain.
fn output_of(command: &mut Command) -> Result<Vec<u8>, String> {
    let output = command.output().unwrap();
    if output.status.success() && output.stderr.is_empty() {
        Ok(output.stdout)
    } else {
        Err(format!(
            "{:?}, {}: {}",
            command.get_program(),
            output.status,
            text(output.stderr).replace('\n', " ")
        ))
    }
}

impl Reader {
    /// The PTX of a module. `ptxas` must take it, unless it is of the version that is too new for that.
    pub fn compile(&self, module: &[u8], has_debug_info: bool) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("module"), module).unwrap();
        let ptx = output_of(
            Command::new(project_path("scripts/nvvm-compile"))
                .args(["module", &format!("--arch=compute_{}", self.processor)])
                .args(has_debug_info.then_some("-g"))
                .env("LIBNVVM", path_in(self.library))
                .current_dir(&folder),
        )?;
        if self.library == "LIBNVVM" {
            fs::write(folder.path().join("module.ptx"), &ptx).unwrap();
            let flags = ["-c", "-O0", "module.ptx", &format!("-arch=sm_{}", self.processor)];
            output_of(Command::new(path_in("PTXAS")).args(flags).current_dir(&folder))?;
        }
        Ok(text(ptx))
    }

    fn run(&self, program: &[u8]) -> Result<Vec<(u32, u64)>, String> {
        let input = tempfile::NamedTempFile::new().unwrap();
        fs::write(&input, program).unwrap();
        let flags = ["--passes=", "--verify", "--emit=bc", "--dialect", self.dialect];
        let converted = output_of(Command::new(LLPOST).args(flags).arg(input.path()))?;
        interpret(&self.compile(&converted, false)?)
    }
}

fn interpret(ptx: &str) -> Result<Vec<(u32, u64)>, String> {
    catch_unwind(|| ptx::run(ptx)).map_err(|panic| panic.downcast_ref::<String>().cloned().unwrap_or_default())
}

fn run_through_llc(program: &[u8]) -> Result<Vec<(u32, u64)>, String> {
    let converted = llpost(&["--passes=", "--emit=bc", "--dialect=llvm-22"], program);
    interpret(&text(attempt("llc-22", &["-mcpu=sm_90", "-mattr=+ptx80"], &converted)?))
}

const HEADER: &str = "target triple = \"nvptx64-nvidia-cuda\"
    target datalayout = \"e-i64:64-i128:128-v16:16-v32:32-n16:32:64\"\n";

/// A program of operations for the GPU. Each operation gets `attributes`.
fn for_gpu(program: &str, attributes: &str) -> Vec<u8> {
    let program = program
        .replace(
            "declare i32 @printf(ptr, ...)",
            &format!("declare void @{REPORT}(i32, i64)"),
        )
        .replace(
            "call i32 (ptr, ...) @printf(ptr @format, ",
            &format!("call void @{REPORT}("),
        )
        .replace("i64 %bits) {", &format!("i64 %bits) {attributes} {{"));
    silently("llvm-as-23", &[], format!("{HEADER}{program}").as_bytes())
}

fn printed(reports: Vec<(u32, u64)>) -> String {
    reports.into_iter().fold(String::new(), |mut text, (number, bits)| {
        writeln!(text, "{number} {bits:x}").unwrap();
        text
    })
}

fn exact_operations() -> Vec<Operation> {
    operations::all_of(&[ORDINARY, NEWER, NEWEST, EXACT_ON_GPUS, REMAINDERS])
}

/// The whole sweep asks about the same programs for each reader.
fn printed_on_cpu(program: &str) -> Result<String, String> {
    static KNOWN: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
    if let Some(known) = KNOWN.lock().unwrap().get(program) {
        return Ok(known.clone());
    }
    let printed = execute(23, &silently("llvm-as-23", &[], program.as_bytes()))?;
    KNOWN.lock().unwrap().insert(program.to_owned(), printed.clone());
    Ok(printed)
}

/// Requires that `run` gives what the CPU prints for the program as it was written.
fn assert_same_as_on_cpu(
    what: &str,
    operations: &[Operation],
    attributes: &str,
    run: impl Fn(&[u8]) -> Result<Vec<(u32, u64)>, String>,
) {
    assert_passes(what, operations, &|operations| {
        let program = operations::generate(seed(), operations);
        let expected = printed_on_cpu(&program)?;
        compare_results(operations, &expected, &printed(run(&for_gpu(&program, attributes))?), 0)
    });
}

#[test]
fn the_interpreter_gives_the_right_results_for_llcs_ptx() {
    let mut operations = sample(exact_operations(), 22);
    // `llc` does not compute `frem` exactly, passes vectors of bits wrongly, and cannot convert wide integers to and from floats.
    operations.retain(|operation| {
        let code = format!("{operation:?}");
        let has_any = |words: &[&str]| words.iter().any(|word| code.contains(word));
        !has_any(&["frem", " x i1> %a", " x i3> %a"]) && !(has_any(&["tofp", "fpto"]) && has_any(&["i96", "i128"]))
    });
    assert_same_as_on_cpu("llc", &operations, "noinline", run_through_llc);
}

#[test]
fn the_interpreter_refuses_what_it_does_not_know_or_a_gpu_would_trap_on() {
    for (code, complaint) in [
        ("sin.approx.f32 %f1, 0f00000000;", "does not know `sin.approx.f32`"),
        ("mov.u32 %r1, %tid.x;", "does not know the operand `%tid.x`"),
        ("ld.global.u32 %r1, [0];", "an access at 0"),
    ] {
        let message = interpret(&format!(".func main() {{ {code} ret; }}")).unwrap_err();
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn the_sweep_of_operations_keeps_its_results() {
    // Without `noinline`, the reader's optimizer computes most results itself.
    let jobs: Vec<(usize, &str)> = (0..READERS.len())
        .flat_map(|reader| [(reader, "noinline"), (reader, "")])
        .collect();
    check_each(&jobs, |&(number, attributes)| {
        let (reader, choice) = (&READERS[number], 100 + 2 * number + attributes.len().min(1));
        let what = format!("{} of ${} {attributes}", reader.dialect, reader.library);
        let operations = sample(exact_operations(), choice as u32);
        assert_same_as_on_cpu(&what, &operations, attributes, |program| reader.run(program));
    });
}

#[test]
fn a_function_that_flushes_denormals_computes_what_it_does_with_llc() {
    let operations = operations::all_of(&[FLUSHING]);
    let program = operations::generate(seed(), &operations);
    let flushing = for_gpu(&program, "noinline denormal_fpenv(float: preservesign)");
    let expected = printed(run_through_llc(&flushing).unwrap());
    assert_ne!(
        expected,
        printed(run_through_llc(&for_gpu(&program, "noinline")).unwrap())
    );
    check_each(&READERS, |reader| {
        compare_results(&operations, &expected, &printed(reader.run(&flushing).unwrap()), 0).unwrap();
    });
}

/// Requires that a program which calls [`REPORT`] gives these numbers through each reader.
fn assert_reports(program: &str, expected: &[u64]) {
    let program = format!("{HEADER}{program}").into_bytes();
    let numbers = |reports: Vec<(u32, u64)>| Vec::from_iter(reports.into_iter().map(|(_, bits)| bits));
    for reader in &READERS {
        assert_eq!(numbers(reader.run(&program).unwrap()), expected, "{reader:?}");
    }
}

#[test]
fn generated_programs_keep_their_results() {
    check_each(&seeds(5), |&seed| {
        let pointers = if seed % 2 == 0 {
            Pointers::Opaque
        } else {
            Pointers::Typed
        };
        let program = generator::generate(seed, pointers);
        let lli = if pointers == Pointers::Typed {
            "lli-14"
        } else {
            "lli-22"
        };
        let output = text(silently(lli, &["-O0"], program.as_bytes()));
        let expected: Vec<u64> = output.lines().map(|line| line.parse().unwrap()).collect();
        let mut for_gpu = format!("declare void @{REPORT}(i32, i64)\n");
        for line in program.lines().filter(|line| !line.starts_with("declare i32 @printf")) {
            let line = match line.split_once("@printf(") {
                Some((_, args)) => format!("call void @{REPORT}(i32 0,{}", args.split_once(',').unwrap().1),
                // The program's generic address space is NVPTX's for constants.
                None => line.replace(" addrspace(4)", "").replace("addrspacecast", "bitcast"),
            };
            for_gpu += &(line + "\n");
        }
        let through_llc = run_through_llc(format!("{HEADER}{for_gpu}").as_bytes()).unwrap();
        assert!(through_llc.iter().map(|report| report.1).eq(expected.iter().copied()));
        assert_reports(&for_gpu, &expected);
    });
}

#[test]
fn variables_and_arguments_of_unusual_types_keep_their_bits() {
    let program = fs::read_to_string(project_path("tests/dialects/unusual-types.ll")).unwrap();
    let lines = program.lines().filter_map(|line| line.split_once("; gives 0x"));
    let expected: Vec<u64> = lines
        .map(|(_, digits)| u64::from_str_radix(digits, 16).unwrap())
        .collect();
    assert!(expected.len() > 10);
    assert_reports(&program, &expected);
}

#[test]
fn libnvvm_compiles_clang_22s_kernels_with_libdevice() {
    const CUDA: &str = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_80 -nocudainc -nocudalib --cuda-feature=+ptx70";
    check_each(&["-O0 -g", "-O3"], |flags| {
        let (kernels, libdevice) = (
            compile("clang-22", &format!("{CUDA} {flags}"), "kernels.cu"),
            path_in("LIBDEVICE"),
        );
        assemble(22, &llpost(&["link", "-", &libdevice], &kernels));
        for reader in &READERS[..2] {
            for format in ["ll", "bc"] {
                let args = [
                    "link",
                    "-",
                    "--lib",
                    &libdevice,
                    "--verify",
                    "--dialect",
                    reader.dialect,
                    "--emit",
                    format,
                ];
                let ptx = reader.compile(&llpost(&args, &kernels), flags.contains("-g")).unwrap();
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
fn libnvvm_compiles_two_compile_units() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (corpus_file("cuda-options-debug.22.ll"), folder.path().join("second.ll"));
    let cuda = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_70 -nocudainc -nocudalib --cuda-feature=+ptx70 -O1 -g";
    fs::write(&second, compile("clang-19", cuda, "kernels.cu")).unwrap();
    for reader in &READERS[..2] {
        let linked = llpost(
            &[
                "link",
                "-",
                second.to_str().unwrap(),
                "--lib",
                &path_in("LIBDEVICE"),
                "--dialect",
                reader.dialect,
            ],
            &first,
        );
        assert_eq!(reader.compile(&linked, true).unwrap().matches(".entry ").count(), 9);
    }
}

#[test]
fn older_back_ends_rotate_by_any_amount() {
    let mut operations = exact_operations();
    operations.retain(|operation| operation.name.starts_with("fsh") && operation.ty == "i64");
    check_each(&Vec::from_iter(7..=19), |release| {
        assert_same_as_on_cpu(&format!("llc-{release}"), &operations, "noinline", |program| {
            let converted = llpost(
                &["--passes=", "--emit=bc", &format!("--dialect=llvm-{release}")],
                program,
            );
            interpret(&text(attempt(&format!("llc-{release}"), &["-mcpu=sm_70"], &converted)?))
        });
    });
}
