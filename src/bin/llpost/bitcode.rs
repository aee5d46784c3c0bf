//! Bitcode in and out through LLVM's programs, if the user names them. We never guess which LLVM to run.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use clap::{Args, ValueHint};
use llpost::{ErrorKind, Module, Options, Source};

use crate::console::Failure;

#[derive(Args, Clone)]
pub struct Disassembler {
    /// Read bitcode through this program, and not by ourselves
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName, value_parser = any_path())]
    llvm_dis: Option<PathBuf>,
}

#[derive(Args, Clone)]
pub struct Assembler {
    /// Write bitcode through this program, and not by ourselves
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName, value_parser = any_path())]
    llvm_as: Option<PathBuf>,
}

/// Takes an empty value too, which is what a script passes for a variable that is not set.
fn any_path() -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    clap::builder::TypedValueParser::map(clap::builder::OsStringValueParser::new(), PathBuf::from)
}

fn named(program: Option<&PathBuf>) -> Option<&Path> {
    program
        .map(PathBuf::as_path)
        .filter(|program| !program.as_os_str().is_empty())
}

impl Disassembler {
    /// For the one command whose arguments clap does not read.
    pub fn new(program: Option<OsString>) -> Self {
        Self {
            llvm_dis: program.map(PathBuf::from),
        }
    }

    pub fn program(&self) -> Option<&Path> {
        named(self.llvm_dis.as_ref())
    }
}

pub fn disassemble(program: &Path, name: String, mut bitcode: impl Read + Send) -> Result<Source<'static>, Failure> {
    let feed = |mut stdin: ChildStdin| io::copy(&mut bitcode, &mut stdin).map(drop);
    let drain = |stdout: ChildStdout| {
        let mut text = BufReader::new(stdout);
        if text
            .fill_buf()
            .map_err(|cause| Failure::io("read from", program, &cause))?
            .is_empty()
        {
            return Err(Failure::Message(format!(
                "{} gave no text for {name}",
                program.display()
            )));
        }
        Ok(Source::read(name.clone(), text)?)
    };
    filter(program, &name, feed, drain)?
}

impl Assembler {
    pub fn new(program: Option<OsString>) -> Self {
        Self {
            llvm_as: program.map(PathBuf::from),
        }
    }

    /// The module as bitcode, which is our own unless a program is named.
    pub fn assemble(&self, module: &Module, options: &Options) -> Result<Vec<u8>, Failure> {
        let Some(program) = named(self.llvm_as.as_ref()) else {
            return Ok(module.to_bitcode(options)?);
        };
        let collect = |mut stdout: ChildStdout| {
            let mut bitcode = Vec::new();
            stdout.read_to_end(&mut bitcode).map(|_| bitcode)
        };
        let bitcode = filter(program, "the result", |stdin| module.write(stdin, options), collect)?;
        let bitcode = bitcode.map_err(|cause| Failure::io("read from", program, &cause))?;
        if !starts_as_bitcode(&bitcode) {
            return Err(Failure::Message(format!(
                "{} gave no bitcode for the result",
                program.display()
            )));
        }
        Ok(bitcode)
    }
}

/// Whether the first four bytes are those of bitcode, which the library then takes for a file that is cut off.
pub fn starts_as_bitcode(bytes: &[u8]) -> bool {
    let magic = &bytes[..bytes.len().min(4)];
    Source::new("", magic).is_err_and(|error| error.kind() == ErrorKind::Bitcode)
}

/// Runs `program` from standard input to standard output. Its messages go straight to ours.
fn filter<T>(
    program: &Path,
    subject: &str,
    feed: impl FnOnce(ChildStdin) -> io::Result<()> + Send,
    drain: impl FnOnce(ChildStdout) -> T,
) -> Result<T, Failure> {
    let failed = |cause: io::Error| Failure::Message(format!("cannot run {}: {cause}", program.display()));
    let mut child: Child = Command::new(program)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let (stdin, stdout) = child
        .stdin
        .take()
        .zip(child.stdout.take())
        .expect("both ends are piped");
    crate::input::widen_pipe(&stdout);
    let (fed, drained) = std::thread::scope(|scope| {
        let feeder = scope.spawn(|| feed(stdin));
        let drained = drain(stdout);
        (feeder.join().expect("feeding does not panic"), drained)
    });
    let status = child.wait().map_err(failed)?;
    if !status.success() {
        return Err(Failure::Message(format!(
            "{} failed on {subject} ({status})",
            program.display()
        )));
    }
    fed.map_err(failed).map(|()| drained)
}
