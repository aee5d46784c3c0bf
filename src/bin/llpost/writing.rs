//! The format and the dialect that a module is written in.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};
use llpost::{Dialect, Module, Options, Warning};

use crate::bitcode::Assembler;
use crate::console::Failure;
use crate::depfile;
use crate::output::Batch;

// What every command that writes IR takes.
#[derive(Args)]
pub struct Writing {
    /// Write text or bitcode [default: bitcode only to a file whose name ends in .bc]
    #[arg(long, value_name = "FORMAT")]
    emit: Option<Format>,
    /// Write IR for this reader: llvm-7 to llvm-23, nvvm-7 or nvvm-20 [default: that of the input]
    #[arg(long, value_name = "NAME")]
    pub dialect: Option<Dialect>,
    /// Write a rule for Make or Ninja that names every file that was read
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, requires = "output")]
    depfile: Option<PathBuf>,
    #[command(flatten)]
    assembler: Assembler,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Ll,
    Bc,
}

impl Writing {
    fn format(&self, path: Option<&Path>) -> Format {
        let by_name = if path.and_then(Path::extension).is_some_and(|own| own == "bc") {
            Format::Bc
        } else {
            Format::Ll
        };
        self.emit.unwrap_or(by_name)
    }

    /// The end of a name that llpost makes up.
    pub fn extension(&self) -> &'static str {
        if self.format(None) == Format::Bc { "bc" } else { "ll" }
    }

    /// Commands ask this before they start their work.
    pub fn refuse_terminal(&self, path: Option<&Path>) -> Result<(), Failure> {
        let is_standard_output = path.is_none_or(|path| path == Path::new("-"));
        if self.format(path) == Format::Bc && is_standard_output && io::stdout().is_terminal() {
            return Err(Failure::Usage(
                "bitcode would garble the terminal; give -o FILE, or pipe it on".to_owned(),
            ));
        }
        Ok(())
    }

    /// Brings a result to the dialect that the user names.
    pub fn convert(&self, module: Module, options: &Options) -> Result<(Module, Vec<Warning>), Failure> {
        let Some(dialect) = self.dialect else {
            return Ok((module, Vec::new()));
        };
        let (module, warnings) = module.into_dialect(dialect, options)?;
        if options.verify {
            module.verify(options)?;
        }
        Ok((module, warnings))
    }

    /// Says that `target` depends on the files that were read, if the user asks for that.
    pub fn write_depfile(&self, batch: &mut Batch, target: Option<&Path>) -> Result<(), Failure> {
        match (&self.depfile, target) {
            (Some(path), Some(target)) => batch.write_bytes(path, &depfile::rule(target)?),
            _ => Ok(()),
        }
    }

    /// Writes a module; no path means standard output.
    pub fn write(
        &self,
        batch: &mut Batch,
        path: Option<&Path>,
        module: &Module,
        options: &Options,
    ) -> Result<(), Failure> {
        let place = path.unwrap_or(Path::new("-"));
        match self.format(path) {
            // The next command in a pipe would take no text at all for a failure of this one.
            Format::Ll if place == Path::new("-") && is_empty(module) => {
                batch.write(place, |sink| sink.write_all(b"; This module is empty.\n"))
            }
            Format::Ll => batch.write(place, |sink| module.write(sink, options)),
            Format::Bc => {
                let bitcode = self.assembler.assemble(module, options)?;
                batch.write(place, |sink| sink.write_all(&bitcode))
            }
        }
    }
}

fn is_empty(module: &Module) -> bool {
    module.symbols().next().is_none() && module.to_bytes().is_empty()
}
