//! We read what each release of LLVM writes, and it reads what we write.

use std::fs;

use crate::checks;
use crate::damage::check_damaged_copies;
use crate::files::modules_under;
use crate::tools::{assemble, canonical, check_each, corpus_file, llpost, project_path, release_of, silently, text};

const RELEASES: [u32; 6] = [7, 14, 15, 16, 19, 22];

/// Each sample with a release that reads it.
fn samples() -> Vec<(std::path::PathBuf, u32)> {
    let own = [modules_under("corpus"), modules_under("tests/bitcode")]
        .concat()
        .into_iter()
        .map(|path| (path.clone(), release_of(&path)));
    own.chain(
        RELEASES[1..]
            .iter()
            .map(|&release| (project_path("tests/bitcode/records.7.ll"), release)),
    )
    .collect()
}

fn disassembled(release: u32, bitcode: &[u8]) -> String {
    canonical(release, &silently(&format!("llvm-dis-{release}"), &[], bitcode))
}

#[test]
fn we_read_what_llvm_reads() {
    check_each(&samples(), |(path, release)| {
        let bitcode = assemble(*release, &fs::read(path).unwrap());
        let whole = llpost(&["--passes="], &bitcode);
        assert_eq!(canonical(*release, &whole), disassembled(*release, &bitcode));
        let [skipping, full] = [&bitcode, &whole].map(|input| canonical(*release, &llpost(&["--passes=dce"], input)));
        assert_eq!(skipping, full);
    });
}

#[test]
fn llvm_reads_what_we_write() {
    check_each(&samples(), |(path, release)| {
        let bitcode = assemble(*release, &fs::read(path).unwrap());
        let (expected, dialect) = (disassembled(*release, &bitcode), format!("--dialect=llvm-{release}"));
        let copied = llpost(&["--passes=", "--emit=bc"], &bitcode);
        assert_eq!(disassembled(*release, &copied), expected);
        assert!(
            copied.len() <= bitcode.len() + bitcode.len() / 10,
            "{} bytes against {}",
            copied.len(),
            bitcode.len()
        );
        // As a text, this one may be from a release that gives its loop and its `!range` another meaning.
        let input = if path.ends_with("records.7.ll") {
            &bitcode
        } else {
            expected.as_bytes()
        };
        assert_eq!(
            disassembled(*release, &llpost(&["--passes=", "--emit=bc", &dialect], input)),
            expected
        );
    });
}

/// A text states no release, and need not be spelled as `llvm-dis` would.
#[test]
fn any_text_is_written_as_llvm_would_assemble_it() {
    check_each(&samples(), |(path, release)| {
        let input = fs::read(path).unwrap();
        let sorted_lines = |bitcode: &[u8]| {
            // Intrinsics that are not declared come in another order, and kinds of memory depend on the release.
            let text = disassembled(*release, bitcode).replace(", target_mem0: none, target_mem1: none", "");
            let mut lines: Vec<String> = text.lines().map(String::from).collect();
            lines.sort();
            lines
        };
        assert_eq!(
            sorted_lines(&llpost(&["--passes=", "--emit=bc"], &input)),
            sorted_lines(&assemble(*release, &input))
        );
    });
}

#[test]
fn llvm_loads_our_bitcode_lazily() {
    let folder = tempfile::tempdir().unwrap();
    let [app, library] = ["opencl-app.22.ll", "opencl-library.22.ll"].map(corpus_file);
    let linked = [
        llpost(&["--passes=", "--emit=bc", "--dialect=llvm-22"], &library),
        assemble(22, &library),
    ]
    .map(|bitcode| {
        let path = folder.path().join("library.bc");
        fs::write(&path, bitcode).unwrap();
        text(silently(
            "llvm-link-22",
            &["--only-needed", "-S", "-", path.to_str().unwrap()],
            &app,
        ))
    });
    assert_eq!(linked[0], linked[1]);
    let dump = text(silently(
        "llvm-bcanalyzer-22",
        &["--dump"],
        &llpost(&["--passes=", "--emit=bc"], &library),
    ));
    assert!(
        ["<VSTOFFSET", "<FNENTRY", "<STRTAB_BLOCK"]
            .iter()
            .all(|part| dump.contains(part)),
        "{dump}"
    );
}

#[test]
fn damaged_bitcode_of_llvm_does_no_harm() {
    let files: Vec<Vec<u8>> = samples()
        .iter()
        .map(|(path, release)| assemble(*release, &fs::read(path).unwrap()))
        .collect();
    check_damaged_copies(&files, 2000, checks::bitcode);
}

#[test]
fn named_programs_still_do_the_work() {
    let input = corpus_file("opencl-signal.14.ll");
    let bitcode = llpost(&["--passes=", "--emit=bc", "--llvm-as=llvm-as-14"], &input);
    assert_eq!(bitcode, assemble(14, &llpost(&["--passes="], &input)));
    // Only LLVM 22 would make the pointers opaque.
    assert!(text(llpost(&["--passes=", "--llvm-dis=llvm-dis-22"], &bitcode)).contains("ptr addrspace(1)"));
}
