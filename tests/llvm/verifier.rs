//! What our verifier refuses, LLVM refuses too.

use std::process::Command;

#[test]
fn llvm_refuses_the_invalid_modules() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("invalid.ll");
    for case in crate::invalid::cases() {
        std::fs::write(&path, &case.text).unwrap();
        let output = Command::new("llvm-as-22").arg(&path).output().unwrap();
        assert!(
            !output.stderr.is_empty(),
            "LLVM takes what we refuse at `{}` ({}):\n{}",
            case.culprit,
            case.words,
            case.text
        );
    }
}
