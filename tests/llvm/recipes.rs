//! The commands of docs/recipes.md give the code object that clang's driver gives.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::tools::{LLPOST, project_path, run, silently, text};

struct Build {
    heading: &'static str,
    release: u32,
    /// For compiling and for linking.
    flags: &'static str,
    compiling: &'static str,
    linking: &'static str,
    /// What the driver and the recipe call their code objects.
    results: [&'static str; 2],
}

/// Runs a script in `folder`, with llpost, NVIDIA's tools and those of one release on the path.
fn run_script(script: &str, folder: &Path, release: u32) {
    let llvm = text(silently(&format!("llvm-config-{release}"), &["--bindir"], b""));
    let cuda = PathBuf::from(env::var_os("CUDA_HOME").expect("CUDA_HOME names a CUDA folder"));
    let own = [
        Path::new(LLPOST).parent().unwrap().to_owned(),
        llvm.trim().into(),
        cuda.join("bin"),
    ];
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(own.into_iter().chain(env::split_paths(&inherited))).unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-euc", script]).current_dir(folder).env("PATH", path);
    run(bash.env("SOURCES", project_path("tests/link-line")), b"");
}

fn recipe(heading: &str) -> String {
    let page = fs::read_to_string(project_path("docs/recipes.md")).unwrap();
    let section = page.split_once(&format!("\n## {heading}\n")).unwrap().1;
    section
        .split_once("```sh\n")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0
        .to_owned()
}

/// The kernels and variables that the host can look up, and the bytes of code.
fn contents(path: &Path, is_amd: bool) -> (BTreeSet<String>, u64) {
    let bytes = fs::read(path).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let mut visible = BTreeSet::new();
    for symbol in file
        .symbols()
        .filter(|symbol| symbol.is_global() && !symbol.is_undefined())
    {
        // `ptxas` adds helpers of its own.
        if !symbol.name().unwrap().contains("__cuda_sm") {
            visible.insert(symbol.name().unwrap().to_owned());
        }
    }
    // AMD's code ends in padding, and a cubin's symbols overlap.
    let size = if is_amd {
        let functions = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
        functions.map(|symbol| symbol.size()).sum()
    } else {
        let code = file
            .sections()
            .filter(|section| section.name().unwrap().starts_with(".text"));
        code.map(|section| section.size()).sum()
    };
    (visible, size)
}

fn check(build: Build) {
    let Build {
        flags,
        compiling,
        linking,
        ..
    } = build;
    let folder = tempfile::tempdir().unwrap();
    let with_driver = format!(
        r#"
        for unit in main filter solver weight polynomial unused; do
            clang++ {compiling} {flags} -nogpuinc -nogpulib -w -O2 -c "$SOURCES/$unit.cpp"
        done
        clang++ -c "$SOURCES/host.cpp"
        llvm-ar rcs libsolver.a solver.o host.o
        llvm-ar rcs libgeometry.a weight.o polynomial.o unused.o
        # The vendors' host libraries are not installed.
        clang++ {flags} -nogpulib -w -O2 main.o filter.o -L. -lgeometry -lsolver -lm {linking} -save-temps \
            -Wl,--unresolved-symbols=ignore-all -o app
        "#
    );
    run_script(&with_driver, folder.path(), build.release);
    run_script(&recipe(build.heading), folder.path(), build.release);

    let is_amd = flags.contains("gfx");
    let [(expected, their_size), (found, our_size)] =
        build.results.map(|name| contents(&folder.path().join(name), is_amd));
    println!(
        "{}: {our_size} bytes of code, and {their_size} with the driver",
        build.heading
    );
    for name in ["blur", "solve", "damping"] {
        assert!(expected.iter().any(|own| own.contains(name)), "{expected:?}");
    }
    assert_eq!(found, expected);
    assert!(
        their_size > 0 && our_size * 100 <= their_size * 105,
        "{our_size} against {their_size}"
    );
}

#[test]
fn hip() {
    check(Build {
        heading: "HIP",
        release: 22,
        flags: "-fgpu-rdc --offload-new-driver --offload-arch=gfx90a",
        compiling: "-x hip",
        linking: "--offload-link",
        results: ["app.amdgcn.gfx90a.img", "app.hsaco"],
    });
}

#[test]
fn cuda() {
    check(Build {
        heading: "CUDA",
        release: 22,
        flags: "-fgpu-rdc --offload-new-driver -foffload-lto --offload-arch=sm_80 --cuda-feature=+ptx78 --cuda-path=$CUDA_HOME",
        compiling: "-x cuda -Xclang -target-sdk-version=12.0",
        linking: "--offload-link",
        results: ["app.nvptx64.sm_80.img", "app.cubin"],
    });
}

#[test]
fn openmp() {
    check(Build {
        heading: "OpenMP",
        release: 19,
        flags: "-fopenmp -foffload-lto --offload-arch=gfx90a",
        compiling: "",
        linking: "-L$(llvm-config --libdir) -lomptarget.devicertl",
        results: ["app.amdgcn.gfx90a.img", "app.hsaco"],
    });
}
