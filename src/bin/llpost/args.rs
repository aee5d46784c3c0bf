//! The command line. Help, the man page and completions all come from these definitions.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};
use llpost::{Dialect, Options, Pass, Pipeline, SpecConstantMode, VersionPolicy};

use crate::bitcode::Disassembler;
use crate::commands::{diff::Diff, extract::Extract, install_shims::InstallShims, link::Link, split::Split};
use crate::console::Failure;
use crate::line::{Line, Setting};
use crate::progress::Progress;
use crate::query::{Question, graph::Graph, size::SizeArgs, symbols::Symbols, why::Why};
use crate::writing::Writing;

/// Prune, rewrite, link and split GPU device code in LLVM IR, as text or bitcode of any release.
///
/// Without a command, it runs passes on one module: llpost app.bc -o small.bc
#[derive(Parser)]
#[command(name = "llpost", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 on success, 1 for bad input or a failed write, 2 for bad usage.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub main: MainJob,
}

// Only the command that is run gets its arguments defined, which shows in a small job. A doc comment on a group of
// arguments would then become the command's description, so the groups have plain comments.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Link modules, with what they need from libraries
    Link(Link),
    /// Write an image for each kernel or source file
    Split(Split),
    /// Write only the named functions and variables
    Extract(Extract),
    /// Stand in for Intel's tool of this name
    #[command(disable_help_flag = true)]
    SyclPostLink {
        /// The arguments of Intel's tool; --help lists them
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Put the stand-in for sycl-post-link in a folder, and print the flag that makes a SYCL driver use it
    InstallShims(InstallShims),
    /// Verify files whole, as LLVM would, and only report their faults
    Check(Check),
    /// Show what differs between two modules, whatever their numbering
    Diff(Diff),
    /// Show how a root reaches a symbol, or that none does
    Why(Why),
    /// Show where the instructions and the bytes are
    Size(SizeArgs),
    /// List the kernels and other roots, what is undefined, or every symbol
    Symbols(Symbols),
    /// Describe each kernel as a launcher needs it: parameters, launch bounds and work-group memory
    Kernels(Question),
    /// Draw the call and use graph as DOT, JSON or SVG
    Graph(Graph),
    /// List the passes
    Passes,
    /// Print a script that completes llpost's arguments in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

#[derive(Args)]
pub struct MainJob {
    /// The module to read [default: standard input]
    #[arg(value_hint = ValueHint::FilePath)]
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputFile,
    /// The passes to run, separated by commas; none if empty
    #[arg(long, value_name = "LIST", default_value = "default")]
    pub passes: Pipeline,
    #[command(flatten)]
    pub job: Job,
}

#[derive(Args)]
pub struct Check {
    /// The modules to read [default: standard input]
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub inputs: Vec<PathBuf>,
    /// Print the faults as JSON, on standard output
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct OutputFile {
    /// Where to write the result; a name that ends in .bc gets bitcode [default: standard output]
    #[arg(id = "output", short = 'o', long = "output", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub writing: Writing,
}

// What every command that reads a module takes.
#[derive(Args)]
pub struct Reading {
    /// The most threads to use; the result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    /// Of the targets in an offload bundle, package or object, take this GPU, or the one that has this in its name
    #[arg(long, value_name = "TEXT")]
    target: Option<String>,
    /// Verify all of each input, and the result
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    pub disassembler: Disassembler,
}

#[derive(Args)]
#[command(next_help_heading = "Roots")]
pub struct RootOptions {
    /// Treat the symbols that match, mangled or demangled, as entry points (repeatable)
    #[arg(long, value_name = "GLOB")]
    keep: Vec<String>,
    /// Read such globs from a file, one a line; blank lines and lines that start with # are skipped
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    keep_file: Vec<PathBuf>,
    /// Of the kernels, keep only this one, mangled or demangled (repeatable)
    #[arg(long, value_name = "NAME")]
    entry: Vec<String>,
    /// The module will be linked again: keep every exported definition
    #[arg(long)]
    library: bool,
    /// Treat SYCL_EXTERNAL functions as entry points
    #[arg(long)]
    sycl_external: bool,
}

// What every command that runs passes takes.
#[derive(Args)]
pub struct Job {
    /// Print a line of counts for each pass on standard error
    #[arg(short, long)]
    pub verbose: bool,
    /// Write JSON of what each pass did, and of what it left alone and why
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub report: Option<PathBuf>,
    /// Print the time of each phase on standard error
    #[arg(long)]
    pub time: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub roots: RootOptions,
    /// Which version record unify-metadata keeps
    #[arg(long, value_name = "POLICY", default_value = "first", help_heading = "Passes")]
    #[arg(value_parser = one_of::<VersionPolicy>(["first", "max"]))]
    version_policy: VersionPolicy,
    /// Make fold-constants fix a constant or a key of __nvvm_reflect (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value, help_heading = "Passes")]
    define: Vec<(String, String)>,
    /// Make lower-spec-constants fix a scalar constant's value (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value, help_heading = "Passes")]
    spec_const: Vec<(String, String)>,
    /// How lower-spec-constants reads the other constants
    #[arg(long, value_name = "MODE", default_value = "native", help_heading = "Passes")]
    #[arg(value_parser = one_of::<SpecConstantMode>(["native", "emulation"]))]
    spec_const_mode: SpecConstantMode,
}

/// Reads one of `names` with the library's own parser; help and completions list them.
pub fn one_of<T>(names: impl Into<PossibleValuesParser>) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = llpost::Error> + Clone + Send + Sync + 'static,
{
    names.into().try_map(|name| name.parse())
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.rsplit_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("expected NAME=VALUE")
}

impl Reading {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.threads = self.threads.map_or(0, usize::from);
        options.verify = self.verify;
        options.target.clone_from(&self.target);
        options
    }
}

impl RootOptions {
    pub fn options(&self, reading: &Reading) -> Result<Options, Failure> {
        let mut options = reading.options();
        options.keep.clone_from(&self.keep);
        for path in &self.keep_file {
            options.keep.extend(crate::input::read_list(path)?);
        }
        options.entries.clone_from(&self.entry);
        options.library = self.library;
        options.sycl_external = self.sycl_external;
        Ok(options)
    }
}

impl Job {
    pub fn setting<'a>(&'a self, dialect: Option<Dialect>, progress: &'a Progress) -> Setting<'a> {
        Setting {
            reading: &self.reading,
            dialect,
            is_verbose: self.verbose,
            progress,
        }
    }

    /// The options for linking `line`, and then running `passes`.
    pub fn options_for_line(&self, line: &Line, passes: &Pipeline) -> Result<Options, Failure> {
        let folding = line.has_gpu().then_some(Pass::FoldConstants);
        self.options(&Pipeline::new(passes.passes().iter().copied().chain(folding)))
    }

    /// The options for running `passes`.
    pub fn options(&self, passes: &Pipeline) -> Result<Options, Failure> {
        // The result would compute with other values than the user gave.
        if !self.spec_const.is_empty() && !passes.passes().contains(&Pass::LowerSpecConstants) {
            return Err(Failure::Usage(
                "--spec-const needs lower-spec-constants in --passes".to_owned(),
            ));
        }
        if !self.define.is_empty() && !passes.passes().contains(&Pass::FoldConstants) {
            return Err(Failure::Usage(
                "--define needs --gpu, or fold-constants in --passes".to_owned(),
            ));
        }
        let mut options = self.roots.options(&self.reading)?;
        options.list_changes = self.report.is_some();
        options.version_policy = self.version_policy;
        options.spec_constants.clone_from(&self.spec_const);
        options.definitions.clone_from(&self.define);
        options.spec_constant_mode = self.spec_const_mode;
        Ok(options)
    }
}
