//! One function for each command.

mod check;
pub mod diff;
pub mod extract;
mod help;
pub mod install_shims;
mod intels_tool;
pub mod link;
pub mod split;
pub mod sycl_post_link;

use std::io::{self, IsTerminal};

use llpost::{Module, Options, Report};

use crate::args::{Cli, Command, Job, MainJob, OutputFile};
use crate::console::{self, Failure};
use crate::output::Batch;
use crate::progress::Progress;
use crate::{input, json, query, spellings};

pub fn run(cli: Cli) -> Result<(), Failure> {
    let progress = &Progress::new();
    match cli.command {
        None => main_job(&cli.main, progress),
        Some(Command::Link(args)) => link::run(&args, progress),
        Some(Command::Split(args)) => split::run(&args, progress),
        Some(Command::SyclPostLink { arguments }) => sycl_post_link::run(&arguments, progress),
        Some(Command::Extract(args)) => extract::run(&args, progress),
        Some(Command::Diff(args)) => diff::run(&args, progress),
        Some(Command::InstallShims(args)) => install_shims::run(&args),
        Some(Command::Check(args)) => check::run(&args, progress),
        Some(Command::Why(args)) => query::why::run(&args, progress),
        Some(Command::Size(args)) => query::size::run(&args, progress),
        Some(Command::Kernels(question)) => query::kernels::run(&question, progress),
        Some(Command::Symbols(args)) => query::symbols::run(&args, progress),
        Some(Command::Graph(args)) => query::graph::run(&args, progress),
        Some(Command::Passes) => help::list_passes(),
        Some(Command::Completions { shell }) => help::completions(shell),
        Some(Command::Man) => help::manual(),
    }
}

fn main_job(args: &MainJob, progress: &Progress) -> Result<(), Failure> {
    input::require_input(args.input.as_deref())?;
    args.output.writing.refuse_terminal(args.output.path.as_deref())?;
    let mut options = args.job.options(&args.passes)?;
    let source = progress.phase("read", || {
        input::open(args.input.as_deref(), &args.job.reading.disassembler)
    })?;
    progress.phase("scan", || spellings::resolve(&mut options, &[&source]));
    let (module, report) = progress.working("run passes", || source.run(&args.passes, &options))?;
    // Writing then has the input's memory.
    drop(source);
    finish(module, report, &args.output, &args.job, &options, progress)
}

/// Reports on a job that has one result, and writes that.
fn finish(
    module: Module,
    mut report: Report,
    to: &OutputFile,
    job: &Job,
    options: &Options,
    progress: &Progress,
) -> Result<(), Failure> {
    let (module, warnings) = progress.phase("convert", || to.writing.convert(module, options))?;
    report.warnings.extend(warnings);
    announce(&report, job, progress);
    let mut batch = Batch::default();
    write_report(&mut batch, &report, job)?;
    to.writing.write_depfile(&mut batch, to.path.as_deref())?;
    let write = || {
        to.writing.write(&mut batch, to.path.as_deref(), &module, options)?;
        batch.commit()
    };
    // A spinner would be mixed into text that goes to the terminal.
    if to.path.is_none() && io::stdout().is_terminal() {
        progress.timed("write", write)
    } else {
        progress.phase("write", write)
    }?;
    if job.time {
        progress.print_times();
    }
    // Freeing a large module piece by piece takes a while too.
    std::mem::forget(module);
    Ok(())
}

fn announce(report: &Report, job: &Job, progress: &Progress) {
    console::relay(&report.warnings);
    if job.verbose {
        report.passes.iter().for_each(|pass| console::say(&pass.to_string()));
    }
    report
        .timings
        .iter()
        .for_each(|timing| progress.record(timing.phase, timing.duration));
}

fn write_report(batch: &mut Batch, report: &Report, job: &Job) -> Result<(), Failure> {
    match &job.report {
        Some(path) => batch.write_bytes(path, json::report(report).as_bytes()),
        None => Ok(()),
    }
}
