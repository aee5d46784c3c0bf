//! Runs every `console` block of the README and docs/, and compares what it prints. `BLESS=1` rewrites the blocks.
#![cfg(all(unix, feature = "cli"))]

use std::fs;
use std::path::Path;
use std::process::Command;

/// `page` with the real output under each `$ command`, and how many commands it has.
fn rerun(page: &str) -> (String, usize) {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(
        concat!(env!("CARGO_MANIFEST_DIR"), "/corpus"),
        folder.path().join("corpus"),
    )
    .unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_llpost")).parent().unwrap().display();
    let path = format!("{binaries}:{}", std::env::var("PATH").unwrap());
    let (mut result, mut in_block, mut commands) = (String::new(), false, 0);
    for line in page.split_inclusive('\n') {
        let command = if in_block { line.strip_prefix("$ ") } else { None };
        in_block = if line.starts_with("```") {
            line == "```console\n"
        } else {
            in_block
        };
        if !in_block || command.is_some() || line.starts_with("```") {
            result += line;
        }
        if let Some(command) = command {
            let mut shell = Command::new("sh");
            shell
                .arg("-c")
                .arg(format!("exec 2>&1; {command}"))
                .current_dir(&folder)
                .env("PATH", &path)
                .env("COLUMNS", "100");
            result += &String::from_utf8(shell.output().unwrap().stdout).unwrap();
            commands += 1;
        }
    }
    (result, commands)
}

#[test]
fn the_documented_commands_print_what_the_docs_say() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut total = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|end| end == "md")) {
        let written = fs::read_to_string(&page).unwrap();
        let (real, commands) = rerun(&written);
        total += commands;
        if std::env::var_os("BLESS").is_some() {
            fs::write(&page, real).unwrap();
        } else {
            assert!(
                real == written,
                "{} is out of date; with the real output it reads:\n{real}",
                page.display()
            );
        }
    }
    assert!(total > 10, "only {total} commands were found");
}
