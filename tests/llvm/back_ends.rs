//! Real back ends take the default pipeline's output.

use std::fs;
use std::process::Command;

use crate::tools::{assemble, corpus_file, llpost, run, silently, text};

#[test]
fn amdgcn_compiles_a_kernel_that_called_a_kernel() {
    let result = llpost(&[], &corpus_file("opencl-calls-debug.19.ll"));
    let assembly = text(silently("llc-19", &["-mcpu=gfx900"], &result));
    for expected in [
        ".amdhsa_kernel fill\n",
        ".amdhsa_kernel fill_both\n",
        "\nfill_callable:",
    ] {
        assert!(assembly.contains(expected), "no {expected:?} in:\n{assembly}");
    }
    // LLVM 22 refuses any call of a kernel. It has also renamed an enumerator in this file's debug info.
    assemble(22, &silently("opt-19", &["-strip-debug", "-S"], &result));
}

#[test]
fn nvptx_compiles_both_cuda_kernels() {
    for (llc, name) in [("llc-14", "cuda-options.14.ll"), ("llc-22", "cuda-options-debug.22.ll")] {
        let ptx = text(silently(
            llc,
            &["-mcpu=sm_70", "-mattr=+ptx70"],
            &llpost(&[], &corpus_file(name)),
        ));
        assert_eq!(ptx.matches(".entry ").count(), 2, "{name} gives:\n{ptx}");
    }
}

#[test]
fn oclgrind_computes_the_same_buffer() {
    const LAUNCH: &str = "signal.bc\nsmooth_and_compress\n32 1 1\n32 1 1\n\n\
        <size=128 range=-16:1:15 float>\n<size=128 fill=0 float dump>\n<size=4 int> 32\n";
    let simulate = |module: &[u8]| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("signal.bc"), assemble(14, module)).unwrap();
        fs::write(folder.path().join("launch.sim"), LAUNCH).unwrap();
        let output = run(
            Command::new("oclgrind-kernel").arg("launch.sim").current_dir(&folder),
            b"",
        );
        // Oclgrind reports a bad access there, and carries on.
        assert_eq!(text(output.stderr), "");
        text(output.stdout)
    };
    let input = corpus_file("opencl-signal.14.ll");
    let expected = simulate(&input);
    // The second element smooths to -15, and log(1 + 15) is 2.77.
    assert!(expected.contains("[1] = -2.77"), "{expected}");
    assert_eq!(simulate(&llpost(&[], &input)), expected);
}
