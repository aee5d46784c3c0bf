//! Runs the command in a scratch folder.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;

use tempfile::TempDir;

pub const APP: &str = "define spir_kernel void @saxpy() {\n  ret void\n}\n\ndefine void @unused() {\n  ret void\n}\n";
pub const PRUNED: &str = "define spir_kernel void @saxpy() {\n  ret void\n}\n";
pub const BROKEN: &str = "define spir_kernel void @k() {\n  call void @missing()\n  ret void\n}\n";

/// A scratch folder that holds `app.ll` and `broken.ll`, and in which the command runs.
pub struct Folder(TempDir);

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("app.ll", APP);
        folder.write("broken.ll", BROKEN);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn program(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_llpost"), args)
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        self.pipe(args, b"")
    }

    pub fn pipe(&self, args: &[&str], input: &[u8]) -> Outcome {
        Outcome::of(&mut self.command(args), input)
    }
}

impl Outcome {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            // The command need not read all of it.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn prints(self, stdout: &str) {
        assert_eq!(
            self,
            Self {
                status: Some(0),
                stdout: stdout.to_owned(),
                stderr: String::new()
            }
        );
    }

    #[track_caller]
    pub fn warns(self, stdout: &str, words: &str) {
        let warned = self.stderr.starts_with("llpost: warning: ") && self.stderr.contains(words);
        assert!(self.status == Some(0) && self.stdout == stdout && warned, "{self:?}");
    }

    #[track_caller]
    pub fn fails(self, status: i32, words: &str) {
        assert!(
            self.status == Some(status) && self.stdout.is_empty() && self.stderr.contains(words),
            "{self:?}"
        );
    }
}
