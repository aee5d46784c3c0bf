//! What our verifier refuses, LLVM refuses too, and for the same reason.

use std::process::Command;

use crate::tools::{LLPOST, check_each};

#[test]
fn llvm_refuses_the_invalid_modules() {
    for case in crate::invalid::cases() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("invalid.ll");
        std::fs::write(&path, &case.text).unwrap();

        let ours = Command::new(LLPOST).arg("check").arg(&path).output().unwrap();
        let message = String::from_utf8_lossy(&ours.stderr);
        assert!(!ours.status.success(), "llpost takes:\n{}", case.text);
        assert!(
            message.contains(case.words) && message.contains(case.culprit),
            "llpost does not say \"{}\" of `{}`:\n{message}",
            case.words,
            case.culprit
        );

        // LLVM drops faulty debug info and exits with 0, so only its message tells.
        let theirs = Command::new("llvm-as-22").arg(&path).output().unwrap();
        let message = String::from_utf8_lossy(&theirs.stderr);
        assert!(
            message.contains(case.llvm_words),
            "LLVM does not say \"{}\":\n{message}\n{}",
            case.llvm_words,
            case.text
        );
    }
}

#[test]
fn a_data_layout_is_refused_if_no_release_takes_it() {
    const LAYOUTS: [&str; 16] = [
        "e-",
        "e1",
        "i64:6t",
        "i64:64:",
        "i8:16",
        "i32:24",
        "i32:64:32",
        "a8:8",
        "p:20:32",
        "p:64:64:64:128",
        "pu0:64:64",
        "p1(x):64:64",
        "n8:0",
        "S12",
        "Fx8",
        "m:z",
    ];
    check_each(&LAYOUTS, |layout| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("layout.ll");
        std::fs::write(&path, format!("target datalayout = \"{layout}\"\n")).unwrap();
        let succeeds = |command: &mut Command| command.arg(&path).output().unwrap().status.success();
        let llvm_takes = ["llvm-as-22", "llvm-as-15"]
            .iter()
            .any(|tool| succeeds(&mut Command::new(tool)));
        assert_eq!(succeeds(Command::new(LLPOST).arg("check")), llvm_takes, "{layout}");
    });
}
