//! The commands that only ask: `why`, `size`, `symbols`, `kernels` and `graph`.

pub mod graph;
pub mod kernels;
pub mod names;
mod picture;
mod placement;
pub mod size;
pub mod symbols;
mod table;
pub mod why;

use std::path::Path;

use clap::Args;
use llpost::{Analysis, Module, Options, Pipeline, Report, Source};

use self::names::Names;
use crate::args::{Reading, RootOptions};
use crate::console::{self, Failure};
use crate::line::{Line, Setting};
use crate::progress::Progress;
use crate::{input, json, output, spellings};

// What every question takes.
#[derive(Args)]
pub struct Question {
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    /// Show names as they are in the module, without demangling
    #[arg(long)]
    mangled: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    roots: RootOptions,
    #[command(flatten)]
    line: Line,
}

/// The module that a question is about.
struct Subject<'a> {
    module: &'a Module,
    analysis: Analysis<'a>,
    options: Options,
    names: Names,
}

/// What a question is about.
enum Scope<'a> {
    Everything,
    Live,
    /// What is live, and the symbols that the user means by this.
    Around(&'a str),
}

impl Question {
    /// The module that the inputs are, or that their link gives.
    fn subject(&self, scope: Scope, progress: &Progress) -> Result<Subject<'static>, Failure> {
        if self.line.is_one_file() {
            return self.subject_in(self.line.first_input(), scope, progress);
        }
        let setting = Setting {
            reading: &self.reading,
            dialect: None,
            is_verbose: false,
            progress,
        };
        let mut options = self.roots.options(&self.reading)?;
        let (module, report) = self.line.link(&mut options, &setting)?;
        self.analyze(module, &report, &options, progress)
    }

    fn subject_in(&self, path: Option<&Path>, scope: Scope, progress: &Progress) -> Result<Subject<'static>, Failure> {
        input::require_input(path)?;
        let mut options = self.roots.options(&self.reading)?;
        let source = progress.working("read", || input::open(path, &self.reading.disassembler))?;
        progress.phase("scan", || spellings::resolve(&mut options, &[&source]));
        let (module, report) = progress.working("parse", || read(&source, scope, &options))?;
        // The process ends soon, and unmapping a large file takes a while.
        std::mem::forget(source);
        self.analyze(module, &report, &options, progress)
    }

    fn analyze(
        &self,
        module: Module,
        report: &Report,
        options: &Options,
        progress: &Progress,
    ) -> Result<Subject<'static>, Failure> {
        console::relay(&report.warnings);
        // The module is needed until the process ends, and freeing it would only take time.
        let module = &*Box::leak(Box::new(module));
        let analysis = progress.working("analyze", || module.analyze(options))?;
        console::relay(analysis.warnings());
        Ok(Subject {
            module,
            analysis,
            options: options.clone(),
            names: Names {
                demangles: !self.mangled,
            },
        })
    }

    fn answer(
        &self,
        as_json: impl FnOnce() -> serde_json::Value,
        as_text: impl FnOnce() -> String,
    ) -> Result<(), Failure> {
        if self.json {
            output::write(None, |sink| sink.write_all(json::document(as_json()).as_bytes()))
        } else {
            output::print(&as_text())
        }
    }
}

fn read(source: &Source, scope: Scope, options: &Options) -> Result<(Module, Report), llpost::Error> {
    let everything = || source.run(&Pipeline::new([]), options);
    match scope {
        Scope::Everything => everything(),
        Scope::Live => source.read_around(&[""; 0], options),
        Scope::Around(wanted) => {
            let all = source.symbol_names(options);
            let candidates = names::candidates(&all, wanted);
            // Unnamed symbols are not among these, and a hint for a slip needs every name.
            let may_be_unnamed = wanted.chars().all(|c| !c.is_alphabetic() && c != '_');
            if candidates.is_empty() || may_be_unnamed {
                everything()
            } else {
                source.read_around(&candidates, options)
            }
        }
    }
}
