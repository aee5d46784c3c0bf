//! `llpost extract`

use std::ffi::OsString;
use std::path::Path;

use clap::Args;
use llpost::Used;

use crate::args::{OutputFile, Reading};
use crate::console::{self, Failure};
use crate::output::Batch;
use crate::progress::Progress;
use crate::{input, spellings};

#[derive(Args)]
#[command(override_usage = "llpost extract [OPTIONS] <NAME>... [INPUT]")]
pub struct Extract {
    /// Mangled names, demangled names or globs, and last the module to read [default: standard input]
    #[arg(required = true, value_name = "NAME")]
    names: Vec<OsString>,
    /// Keep the definitions of all that they reach, too
    #[arg(short, long)]
    recursive: bool,
    #[command(flatten)]
    output: OutputFile,
    #[command(flatten)]
    reading: Reading,
}

/// Whether the last of several arguments is the input, and no name.
fn is_input(last: &Path) -> bool {
    last == Path::new("-") || last.exists() || last.extension().is_some_and(|end| end == "ll" || end == "bc")
}

pub fn run(args: &Extract, progress: &Progress) -> Result<(), Failure> {
    let (path, names) = match args.names.split_last() {
        Some((last, names @ [_, ..])) if is_input(Path::new(last)) => (Some(Path::new(last)), names),
        _ => (None, &args.names[..]),
    };
    input::require_input(path)?;
    let OutputFile { path: to, writing } = &args.output;
    writing.refuse_terminal(to.as_deref())?;
    let source = progress.working("read", || input::open(path, &args.reading.disassembler))?;

    let mut options = args.reading.options();
    for name in names.iter().map(|name| name.to_string_lossy()) {
        options.keep.push(name.strip_prefix('@').unwrap_or(&name).to_owned());
    }
    spellings::resolve(&mut options, &[&source]);
    let used = if args.recursive { Used::Defined } else { Used::Declared };
    let (module, report) = progress.working("extract", || source.extract(&options.keep, used, &options))?;
    console::relay(&report.warnings);
    let (module, warnings) = writing.convert(module, &options)?;
    console::relay(&warnings);
    let mut batch = Batch::default();
    writing.write_depfile(&mut batch, to.as_deref())?;
    writing.write(&mut batch, to.as_deref(), &module, &options)?;
    batch.commit()
}
