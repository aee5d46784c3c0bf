//! Whatever the host side of a real program names is still there, and visible, on its device side.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::tools::{canonical, check_each, llpost, project_path, run, silently, text};

#[derive(Debug)]
struct Build {
    source: &'static str,
    flags: &'static str,
}

const BUILDS: [Build; 5] = [
    Build {
        source: "openmp.cpp",
        flags: "-fopenmp -fopenmp-version=52 --offload-arch=gfx90a",
    },
    Build {
        source: "openmp.cpp",
        flags: "-fopenmp -fopenmp-version=52 --offload-arch=sm_70 --cuda-feature=+ptx70",
    },
    Build {
        source: "openmp.cpp",
        flags: "-fopenmp -fopenmp-version=52 --offload-arch=gfx90a -fvisibility=default",
    },
    Build {
        source: "kernels.cu",
        flags: "-x hip -fgpu-rdc --offload-arch=gfx90a -cuid=unit",
    },
    Build {
        source: "kernels.cu",
        flags: "-x cuda -fgpu-rdc --offload-arch=sm_70 --cuda-feature=+ptx70 --offload-new-driver -cuid=unit",
    },
];

fn compile(build: &Build, extra: &[&str], side: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut clang = Command::new("clang++-22");
    clang
        .args(build.flags.split(' '))
        .args(extra)
        .args([side, "-nogpulib", "-nogpuinc", "-w", "-S", "-emit-llvm"]);
    let output = folder.path().join("side.ll");
    run(
        clang
            .arg(project_path("tests/offload").join(build.source))
            .arg("-o")
            .arg(&output),
        b"",
    );
    fs::read_to_string(output).unwrap()
}

/// The names of the definitions that other modules, and the host, can see.
fn visible(module: &str) -> BTreeSet<String> {
    let listing = text(silently(
        "llvm-nm-22",
        &["--defined-only", "--extern-only", "-j", "-"],
        &assembled(module),
    ));
    listing.lines().map(String::from).collect()
}

fn assembled(module: &str) -> Vec<u8> {
    crate::tools::assemble(22, module.as_bytes())
}

/// The host names a device symbol by a string.
fn strings(module: &str) -> BTreeSet<String> {
    module
        .lines()
        .filter_map(|line| Some(line.split_once(" c\"")?.1.split_once("\\00\"")?.0.to_owned()))
        .collect()
}

#[test]
fn the_device_keeps_what_the_host_names() {
    let extras: [&[&str]; 3] = [&["-O0"], &["-O2"], &["-O1", "-fprofile-instr-generate"]];
    let jobs: Vec<_> = BUILDS
        .iter()
        .flat_map(|build| extras.map(|extra| (build, extra)))
        .collect();
    check_each(&jobs, |&(build, extra)| {
        let (host, device) = (
            compile(build, extra, "--offload-host-only"),
            compile(build, extra, "--offload-device-only"),
        );
        let before = visible(&device);
        let mut needed: BTreeSet<String> = strings(&host).intersection(&before).cloned().collect();
        // The profile runtime has these names built in.
        needed.extend(
            before
                .iter()
                .filter(|name| name.starts_with("__llvm_prof") || name.starts_with("__prof"))
                .cloned(),
        );
        assert!(needed.len() >= 6, "the host names only {needed:?}");
        assert!(before.iter().any(|name| name == "_Z12never_calledi"), "{before:?}");

        for passes in ["--passes=default", "--passes=default,internalize"] {
            let result = canonical(22, &llpost(&[passes], device.as_bytes()));
            let optimized = text(silently(
                "opt-22",
                &["-passes=globalopt,globaldce", "-S"],
                result.as_bytes(),
            ));
            let after = visible(&optimized);
            assert!(
                after.is_superset(&needed),
                "{passes} loses {:?}",
                needed.difference(&after).collect::<Vec<_>>()
            );
            // A profile's records hold the address of every function.
            assert!(
                extra.len() > 1 || !after.contains("_Z12never_calledi"),
                "{passes} removes nothing"
            );
        }
    });
}
