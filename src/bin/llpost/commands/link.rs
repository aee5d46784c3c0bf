//! `llpost link`

mod gpu;
mod targets;

use std::path::PathBuf;

use clap::{Args, ValueHint};
use llpost::{Pass, Pipeline, Report};

use self::gpu::GpuArgs;
use self::targets::Targets;
use super::finish;
use crate::args::{Job, OutputFile};
use crate::console::{self, Failure};
use crate::progress::Progress;
use crate::{hints, input, spellings};

#[derive(Args)]
pub struct Link {
    /// The modules to link; - is standard input
    #[arg(required = true, value_name = "INPUT", value_hint = ValueHint::FilePath)]
    inputs: Vec<PathBuf>,
    /// A library, which gives only what is needed (repeatable; of several that define a symbol, the first gives it)
    #[arg(long = "lib", value_name = "FILE", value_hint = ValueHint::FilePath)]
    libraries: Vec<PathBuf>,
    /// A module whose definitions win over those of the inputs, and of earlier such modules (repeatable)
    #[arg(long = "override", value_name = "FILE", value_hint = ValueHint::FilePath)]
    overriding: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFile,
    /// The passes to run afterwards, separated by commas; `default` names the default pipeline
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true)]
    passes: Pipeline,
    /// Fail if live code needs a symbol that nothing defines
    #[arg(long)]
    no_undefined: bool,
    /// Let --no-undefined pass the symbols that match (repeatable)
    #[arg(long, value_name = "GLOB")]
    allow_undefined: Vec<String>,
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    gpu: GpuArgs,
}

pub fn run(args: &Link, progress: &Progress) -> Result<(), Failure> {
    args.output.writing.refuse_terminal(args.output.path.as_deref())?;
    let mut gpu = args.gpu.gpu();
    if let Some(gpu) = &mut gpu {
        gpu.dialect = args.output.writing.dialect;
    }
    let folding = gpu.is_some().then_some(Pass::FoldConstants);
    let mut options = args
        .job
        .options(&Pipeline::new(args.passes.passes().iter().copied().chain(folding)))?;
    let no_undefined = args.no_undefined || gpu.is_some();
    if !options.entries.is_empty() && args.passes.passes().is_empty() && !no_undefined {
        console::warn(["--entry has no effect without --passes or --no-undefined"]);
    }
    if !args.allow_undefined.is_empty() && !no_undefined {
        console::warn(["--allow-undefined has no effect without --no-undefined"]);
    }
    if options.library {
        console::warn(hints::library_slip(
            &args.inputs,
            !args.passes.passes().is_empty() || no_undefined,
        ));
    }
    let open = |path: &PathBuf| progress.phase("read", || input::open(Some(path), &args.job.reading.disassembler));
    let has_names = !options.keep.is_empty() || !options.entries.is_empty();
    let (mut modules, mut sources, mut report) = (Vec::new(), Vec::new(), Report::default());
    let mut targets = Targets::default();
    for (position, path) in args.inputs.iter().chain(&args.overriding).enumerate() {
        let source = open(path)?;
        let (mut module, parsing) = progress.working("parse", || source.run(&Pipeline::new([]), &options))?;
        if position >= args.inputs.len() {
            module.override_others();
        }
        targets.add(&source, &options)?;
        modules.push(module);
        report.append(parsing);
        if has_names {
            sources.push(source);
        }
    }
    let mut libraries = args.libraries.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    for library in &libraries {
        progress.phase("scan", || targets.add(library, &options))?;
    }
    if let Some(gpu) = &gpu {
        libraries.extend(
            args.gpu
                .open_libraries(gpu, &modules, &options, args.job.verbose, open)?,
        );
    }
    progress.phase("scan", || {
        spellings::resolve(&mut options, &sources.iter().chain(&libraries).collect::<Vec<_>>())
    });
    let given: Vec<_> = libraries.iter().collect();
    let (mut linked, linking) = progress.working("link", || match &gpu {
        Some(gpu) => gpu.link(modules, &given, &options),
        None => llpost::link(modules, &given, &options),
    })?;
    if gpu.is_some() {
        // They are applied, and what they named may be gone.
        options.definitions.clear();
    }
    report.append(linking);
    report.append(progress.working("run passes", || linked.run(&args.passes, &options))?);
    if no_undefined {
        linked.require_defined(&args.allow_undefined, &options)?;
    }
    // The process ends here, and unmapping a large file takes a while.
    std::mem::forget(libraries);
    finish(linked, report, &args.output, &args.job, &options, progress)
}
