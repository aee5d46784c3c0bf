//! Runs llpost and LLVM's tools. Each function panics unless its tool succeeds.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;
use std::{fs, thread};

pub const LLPOST: &str = env!("CARGO_BIN_EXE_llpost");

/// Runs a command on `input`, and requires that it exits 0.
pub fn run(command: &mut Command, input: &[u8]) -> Output {
    // The environment would drown the message.
    let name = format!(
        "{:?} {:?}",
        command.get_program(),
        command.get_args().collect::<Vec<_>>()
    );
    let spawned = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child = spawned.unwrap_or_else(|error| panic!("cannot run {name}; is it installed? {error}"));
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // A tool that stops reading says why through its status.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let (stdout, stderr) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    assert!(
        output.status.success(),
        "{name}: {}\n{stdout:.2000}\n{stderr}",
        output.status
    );
    output
}

/// The output of a tool that must print nothing else: `llvm-as` only warns when it throws debug info away.
pub fn silently(tool: &str, args: &[&str], input: &[u8]) -> Vec<u8> {
    let output = run(Command::new(tool).args(args), input);
    assert!(
        output.stderr.is_empty(),
        "{tool} {args:?} printed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// What llpost makes of `input`. It may warn.
pub fn llpost(args: &[&str], input: &[u8]) -> Vec<u8> {
    run(Command::new(LLPOST).args(args), input).stdout
}

pub fn assemble(release: u32, text: &[u8]) -> Vec<u8> {
    let bitcode = silently(&format!("llvm-as-{release}"), &[], text);
    // Whatever LLVM takes, our verifier must take too.
    llpost(&["check", "-"], text);
    bitcode
}

/// A module as LLVM itself prints it.
pub fn canonical(release: u32, module: &[u8]) -> String {
    text(silently(
        &format!("llvm-dis-{release}"),
        &[],
        &assemble(release, module),
    ))
}

pub fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn corpus_file(name: &str) -> Vec<u8> {
    fs::read(project_path("corpus").join(name)).unwrap()
}

/// The `N` of `NAME.N.ll`.
pub fn release_of(path: &Path) -> u32 {
    path.to_str().unwrap().rsplit('.').nth(1).unwrap().parse().unwrap()
}

/// Checks every item, on all cores, and then fails with a list of those whose check panicked.
pub fn check_each<T: std::fmt::Debug + Sync>(items: &[T], check: impl Fn(&T) + Sync) {
    assert!(!items.is_empty(), "there is nothing to check");
    let (queue, failed) = (Mutex::new(items.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(item) = next() {
                    if catch_unwind(AssertUnwindSafe(|| check(item))).is_err() {
                        failed.lock().unwrap().push(item);
                    }
                }
            });
        }
    });
    let failed = failed.into_inner().unwrap();
    assert!(
        failed.is_empty(),
        "{} of {} failed: {failed:#?}",
        failed.len(),
        items.len()
    );
}
