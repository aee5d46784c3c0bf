//! The examples in docs/passes are real: each `llvm before ARGUMENTS` block gives the `llvm after` block below it.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn every_before_gives_its_after() {
    let scratch = tempfile::tempdir().unwrap();
    let input = scratch.path().join("before.ll");
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/passes")).unwrap() {
        let path = entry.unwrap().path();
        let (page, name) = (fs::read_to_string(&path).unwrap(), path.display());
        let mut blocks = page
            .split("```")
            .skip(1)
            .step_by(2)
            .map(|block| block.split_once('\n').unwrap());
        let mut examples = 0;
        while let Some((heading, before)) = blocks.next() {
            let Some(arguments) = heading.strip_prefix("llvm before") else {
                continue;
            };
            let Some(("llvm after", after)) = blocks.next() else {
                panic!("{name}: `{heading}` has no after")
            };
            fs::write(&input, before).unwrap();
            let mut llpost = Command::new(env!("CARGO_BIN_EXE_llpost"));
            let output = llpost.args(arguments.split_whitespace()).arg(&input).output().unwrap();
            assert!(
                output.status.success(),
                "{name}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            assert_eq!(String::from_utf8_lossy(&output.stdout), after, "{name}: `{heading}`");
            examples += 1;
        }
        assert!(examples > 0, "{name} has no example");
    }
}
