//! The archives, bundles, packages and objects that real tools put bitcode in.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::tools::{LLPOST, check_each, run, text};

const KERNEL: &str = "extern \"C\" __attribute__((device)) int twice(int);
extern \"C\" __attribute__((global)) void apply(int *x) { *x = twice(*x); }";
const HELPER: &str = "extern \"C\" __attribute__((device)) int twice(int x) { return 2 * x; }";
const UNUSED: &str = "extern \"C\" __attribute__((device)) int thrice(int x) { return 3 * x; }";
const HIP: &str = "clang-22 -x hip -O1 -nogpuinc -nogpulib -fgpu-rdc -include launch.h";
const LAUNCH: &str = "struct dim3 { unsigned x, y, z; };
extern \"C\" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, struct Stream *);";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for (name, source) in [
            ("kernel.hip", KERNEL),
            ("helper.hip", HELPER),
            ("unused.hip", UNUSED),
            ("launch.h", LAUNCH),
        ] {
            fs::write(folder.path().join(name), source).unwrap();
        }
        Self(folder)
    }

    /// The output of a script, in which `llpost` is ours.
    fn script(&self, script: &str) -> String {
        let script = format!("llpost() {{ '{LLPOST}' \"$@\"; }}; {script}");
        text(
            run(
                Command::new("bash")
                    .args(["-eo", "pipefail", "-c", &script])
                    .current_dir(self.0.path()),
                b"",
            )
            .stdout,
        )
    }
}

#[test]
fn code_for_two_targets_goes_through_link_to_llc() {
    let forms = [
        "--cuda-device-only -c",
        "--cuda-device-only -c --offload-compress",
        "--cuda-device-only -S -emit-llvm",
        "-c",
        "-c --offload-new-driver",
    ];
    check_each(&forms, |form| {
        let folder = Folder::new();
        let driver = if form.contains("new-driver") {
            ""
        } else {
            "--no-offload-new-driver --gpu-bundle-output"
        };
        folder.script(&format!("for unit in kernel helper; do {HIP} {driver} --offload-arch=gfx900,gfx90a {form} $unit.hip -o $unit.o; done"));
        for gpu in ["gfx900", "gfx90a"] {
            let code = folder.script(&format!(
                "llpost link kernel.o helper.o --target {gpu} --no-undefined --emit bc | llc-22 -mcpu={gpu}"
            ));
            assert!(code.contains("\napply:") && code.contains("\ntwice:"), "{code}");
            assert!(
                folder
                    .script(&format!("llpost helper.o --passes= --target {gpu}"))
                    .contains(&format!("\"target-cpu\"=\"{gpu}\""))
            );
        }
        let refusal = folder.script("! llpost kernel.o 2>&1");
        assert!(
            ["gfx900\n", "gfx90a\n", "--target"]
                .iter()
                .all(|part| refusal.contains(part)),
            "{refusal}"
        );
    });
}

#[test]
fn an_archive_is_linked_whole_or_gives_what_is_needed() {
    let folder = Folder::new();
    folder.script(&format!(
        "for unit in kernel helper unused; do {HIP} --offload-arch=gfx90a --cuda-device-only -c $unit.hip -o $unit.o; done
         mkdir lib; llvm-ar-22 rc lib/plain.a helper.o unused.o; llvm-ar-22 rc --thin lib/thin.a helper.o unused.o"
    ));
    for archive in ["lib/plain.a", "lib/thin.a"] {
        let whole = folder.script(&format!(
            "llpost link kernel.o {archive} --emit bc | llc-22 -mcpu=gfx90a"
        ));
        assert!(whole.contains("\ntwice:") && whole.contains("\nthrice:"), "{whole}");
        let needed = folder.script(&format!(
            "llpost link kernel.o --lib {archive} --emit bc | llc-22 -mcpu=gfx90a"
        ));
        assert!(needed.contains("\ntwice:") && !needed.contains("thrice"), "{needed}");
    }
}

#[test]
fn objects_wrappers_and_joined_files_give_their_modules() {
    let folder = Folder::new();
    folder.script("echo 'int one(void) { return 1; }' > one.c; echo 'int two(void) { return 2; }' > two.c");
    let makers = [
        "clang-22 -c -fembed-bitcode one.c -o input",
        "clang-22 -c -flto -ffat-lto-objects one.c -o input",
        "clang-22 -c -flto=thin one.c -o input",
        "clang-22 -c -emit-llvm --target=arm64-apple-macosx one.c -o input",
        "clang-22 -c -emit-llvm one.c two.c; llvm-cat-22 two.bc one.bc -o input",
    ];
    for maker in makers {
        let names = folder.script(&format!(
            "{maker}; llpost --passes= < input | llvm-as-22 | llvm-nm-22 -j -"
        ));
        assert!(
            names.contains("one\n") && names.contains("two\n") == maker.contains("two"),
            "{maker}: {names}"
        );
    }
}
