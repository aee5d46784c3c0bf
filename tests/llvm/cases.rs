//! Runs the `RUN:` lines of each file in tests/cases as one bash script, much as LLVM's `lit` does.
//!
//! `%s` is the file and `%t` a scratch path. `CASE=text` runs only the files whose path holds that text.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::files::modules_under;
use crate::tools::{LLPOST, check_each, project_path, run, silently, text};

/// Makes every `llvm-as-N` of a script fail if it warns.
const STRICT_ASSEMBLERS: &str = r#"
strictly() { { command "$@" 2>&1 >&3 | { ! grep . >&2; }; } 3>&1; }
for release in {7..23}; do eval "llvm-as-$release() { strictly llvm-as-$release \"\$@\"; }"; done
"#;

#[test]
fn every_case_passes() {
    let llvm_tools = PathBuf::from(text(silently("llvm-config-22", &["--bindir"], b"")).trim());
    let own = Path::new(LLPOST).parent().unwrap().to_owned();
    let inherited = env::var_os("PATH").unwrap_or_default();
    let search_path = env::join_paths(
        [own, llvm_tools, project_path("scripts")]
            .into_iter()
            .chain(env::split_paths(&inherited)),
    )
    .unwrap();
    let mut cases = modules_under("tests/cases");
    cases.retain(|path| path.to_string_lossy().contains(&env::var("CASE").unwrap_or_default()));

    check_each(&cases, |path| {
        let content = fs::read(path).unwrap();
        let content = String::from_utf8_lossy(&content);
        let lines: Vec<&str> = content
            .lines()
            .filter_map(|line| Some(line.split_once("RUN: ")?.1))
            .collect();
        assert!(!lines.is_empty(), "{} has no RUN line", path.display());
        let script = lines
            .join("\n")
            .replace("%s", "\"$CASE_FILE\"")
            .replace("%t", "\"$SCRATCH\"/t");
        let scratch = tempfile::tempdir().unwrap();
        let mut bash = Command::new("bash");
        bash.args(["-eo", "pipefail", "-c", &format!("{STRICT_ASSEMBLERS}{script}")]);
        run(
            bash.env("PATH", &search_path)
                .env("CASE_FILE", path)
                .env("SCRATCH", scratch.path()),
            b"",
        );
    });
}
