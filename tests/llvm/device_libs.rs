//! Links with the vendors' device libraries, held against clang's own link.
//!
//! They need ROCm's libraries in their Debian place, or in `$ROCM_BITCODE`, and a CUDA folder in `$CUDA_HOME`.

use std::collections::BTreeSet;
use std::process::Command;
use std::{env, fs};

use crate::tools::{LLPOST, check_each, project_path, run, silently, text};

fn rocm() -> String {
    let debian = format!("/usr/lib/{}-linux-gnu/amdgcn/bitcode", env::consts::ARCH);
    env::var("ROCM_BITCODE").unwrap_or(debian)
}

pub fn libdevice() -> String {
    env::var("CUDA_HOME").expect("CUDA_HOME must name a CUDA folder") + "/nvvm/libdevice/libdevice.10.bc"
}

/// A program, and how clang compiles it.
#[derive(Debug)]
struct Job {
    source: &'static str,
    gpu: &'static str,
    flags: &'static str,
    /// The switches that mean what `flags` do.
    switches: &'static str,
}

const fn job(source: &'static str, gpu: &'static str, flags: &'static str, switches: &'static str) -> Job {
    Job {
        source,
        gpu,
        flags,
        switches,
    }
}

impl Job {
    fn is_cuda(&self) -> bool {
        self.source.ends_with(".cu")
    }

    fn tool(&self, name: &str) -> String {
        format!("{name}-{}", if self.is_cuda() { 22 } else { 19 })
    }

    fn clang(&self, flags: &str) -> Command {
        let device = match self.source.rsplit('.').next() {
            Some("cl") => format!("--target=amdgcn-amd-amdhsa -mcpu={} -mcode-object-version=5", self.gpu),
            Some("hip") => format!(
                "--cuda-device-only -nogpuinc --offload-arch={} -mcode-object-version=5",
                self.gpu
            ),
            _ => format!(
                "--cuda-device-only -nogpuinc -nogpulib --offload-arch={} --cuda-feature=+ptx70",
                self.gpu
            ),
        };
        let mut clang = Command::new(self.tool("clang"));
        clang
            .args(device.split(' '))
            .args("-O1 -Xclang -disable-llvm-passes -S -emit-llvm -o -".split(' '));
        clang
            .args(flags.split_whitespace())
            .arg(project_path("tests/device-libs").join(self.source));
        clang
    }

    /// Clang's own link, with the branches that its constants decide folded by LLVM, and the files that it takes.
    fn reference(&self) -> (String, Vec<String>) {
        let mut clang = self.clang(self.flags);
        if self.is_cuda() {
            clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang", &libdevice()]);
        } else {
            clang.arg(format!("--rocm-device-lib-path={}", rocm()));
        }
        let linked = run(&mut clang, b"").stdout;
        let reflect = if self.is_cuda() { "nvvm-reflect," } else { "" };
        let passes = format!("-passes={reflect}function(sccp,simplifycfg,adce),globaldce");
        let processor = format!("-mcpu={}", self.processor());
        let folded = silently(&self.tool("opt"), &["-S", &passes, &processor], &linked);
        (text(folded), library_names(&text(run(clang.arg("-###"), b"").stderr)))
    }

    fn processor(&self) -> &str {
        self.gpu.split(':').next().unwrap()
    }

    fn link(&self, flags: &str, switches: &str) -> Linked {
        let program = run(self.clang(flags).arg("-nogpulib"), b"").stdout;
        let scratch = tempfile::tempdir().unwrap();
        let report = scratch.path().join("report.json");
        let mut llpost = Command::new(LLPOST);
        llpost
            .args(["link", "-", "-v", "--verify", "--gpu", self.gpu, "--report"])
            .arg(&report);
        llpost
            .arg("--device-libs")
            .arg(if self.is_cuda() { libdevice() } else { rocm() });
        let output = run(llpost.args(switches.split_whitespace()), &program);
        let (module, messages) = (text(output.stdout), text(output.stderr));
        assert!(!messages.contains("warning"), "{messages}");

        let report: serde_json::Value = serde_json::from_slice(&fs::read(report).unwrap()).unwrap();
        let inline = report["passes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|pass| pass["pass"] == "inline")
            .unwrap();
        let mut live = library_functions(&module);
        for change in inline["changes"].as_array().unwrap() {
            assert_ne!(change["action"], "kept", "{change}");
            live.extend(
                change["name"]
                    .as_str()
                    .filter(|name| name.starts_with('_'))
                    .map(String::from),
            );
        }
        Linked {
            module,
            files: library_names(&messages),
            has_abi_constant: text(program).contains("@__oclc_ABI_version = weak_odr"),
            live,
        }
    }
}

struct Linked {
    module: String,
    files: Vec<String>,
    /// Whether the program defines `__oclc_ABI_version` itself.
    has_abi_constant: bool,
    /// The library functions that are left or were inlined.
    live: BTreeSet<String>,
}

fn library_names(messages: &str) -> Vec<String> {
    let paths = messages.split(['"', '\n']).filter(|word| word.ends_with(".bc"));
    paths.map(|path| path.rsplit('/').next().unwrap().to_owned()).collect()
}

/// The names after `@` in the lines that start with `start`, if they start with `prefix`.
fn names(module: &str, start: &str, prefix: &str) -> BTreeSet<String> {
    let headers = module.lines().filter(|line| line.starts_with(start));
    let names = headers.filter_map(|line| line.split_once('@')?.1.split('(').next());
    names
        .filter(|name| name.starts_with(prefix))
        .map(String::from)
        .collect()
}

fn library_functions(module: &str) -> BTreeSet<String> {
    names(module, "define internal", "_")
}

#[test]
fn each_switch_leaves_the_functions_of_clangs_link() {
    let jobs = [
        job("math.hip", "gfx90a", "", ""),
        job("math.hip", "gfx90a:xnack-", "-ffast-math", "--fast-math"),
        job("math.hip", "gfx906", "-ffinite-math-only", "--finite-math"),
        job("math.hip", "gfx908", "-funsafe-math-optimizations", "--unsafe-math"),
        job(
            "math.hip",
            "gfx90a",
            "-fgpu-flush-denormals-to-zero",
            "--flush-denormals",
        ),
        job("math.hip", "gfx803", "", ""),
        job(
            "math.hip",
            "gfx803",
            "-fno-gpu-flush-denormals-to-zero",
            "--flush-denormals=false",
        ),
        job(
            "math.hip",
            "gfx900",
            "-fno-hip-fp32-correctly-rounded-divide-sqrt",
            "--correctly-rounded-divide-sqrt=false",
        ),
        job("math.hip", "gfx1030", "", ""),
        job("math.hip", "gfx1030", "-mwavefrontsize64", ""),
        job("math.hip", "gfx90a", "-mcode-object-version=4", ""),
        job("math.cl", "gfx900", "", ""),
        job(
            "math.cl",
            "gfx701",
            "-cl-fp32-correctly-rounded-divide-sqrt",
            "--correctly-rounded-divide-sqrt",
        ),
        job("math.cu", "sm_80", "", ""),
        job("math.cu", "sm_52", "-ffast-math", "--fast-math"),
        job("math.cu", "sm_80", "-fgpu-flush-denormals-to-zero", "--flush-denormals"),
    ];
    check_each(&jobs, |job| {
        let (reference, files) = job.reference();
        assert!(library_functions(&reference).len() > 5, "{reference}");
        // The choice is made once by what the module says, and once by the switch.
        let by_switch = (!job.switches.is_empty()).then(|| job.link("", job.switches));
        let by_module = job.link(job.flags, "");
        for linked in by_switch.iter().chain([&by_module]) {
            let is_needed = |file: &&String| !(linked.has_abi_constant && file.starts_with("oclc_abi_version"));
            assert_eq!(linked.files, Vec::from_iter(files.iter().filter(is_needed).cloned()));
            assert_eq!(linked.live, library_functions(&reference));
            assert!(!linked.module.contains("@__oclc_") && !linked.module.contains("reflect("));
            // On NVIDIA's GPUs the choices are between intrinsics, of which LLVM replaces some as it reads them.
            let read = text(silently(&job.tool("opt"), &["-S"], linked.module.as_bytes()));
            assert_eq!(
                names(&read, "declare", "llvm.nvvm."),
                names(&reference, "declare", "llvm.nvvm.")
            );
        }
        let last = by_switch.unwrap_or(by_module).module;
        silently(
            &job.tool("llc"),
            &[&format!("-mcpu={}", job.processor()), "-mattr=", "-o", "-"],
            last.as_bytes(),
        );
    });
}

#[test]
fn a_module_that_says_nothing_gets_clangs_defaults_but_keeps_its_denormals() {
    let program = b"define amdgpu_kernel void @k() { ret void }";
    check_each(
        &[
            "gfx600", "gfx701", "gfx801", "gfx803", "gfx900", "gfx90a", "gfx1010", "gfx1036",
        ],
        |gpu| {
            let mut clang = job("math.hip", gpu, "", "").clang("-###");
            clang.arg("-fno-gpu-flush-denormals-to-zero");
            let mut expected = library_names(&text(
                run(clang.arg(format!("--rocm-device-lib-path={}", rocm())), b"").stderr,
            ));
            expected.retain(|name| name != "hip.bc");
            let output = run(
                Command::new(LLPOST).args(["link", "-", "-v", "--gpu", gpu, "--device-libs", &rocm()]),
                program,
            );
            assert_eq!(library_names(&text(output.stderr)), expected);
        },
    );
}

#[test]
fn unoptimized_code_compiles_without_the_branches_of_other_gpus() {
    let jobs = [
        job("math.hip", "gfx90a", "-O0 -g", ""),
        job("math.hip", "gfx1030", "-O0", ""),
        job("math.cu", "sm_52", "-O0 -g", ""),
    ];
    check_each(&jobs, |job| {
        let linked = job.link(job.flags, "").module;
        assert!(linked.contains("optnone") && !linked.contains("@__oclc_") && !linked.contains("reflect("));
        silently(
            &job.tool("llc"),
            &["-O0", &format!("-mcpu={}", job.gpu), "-o", "-"],
            linked.as_bytes(),
        );
    });
}
