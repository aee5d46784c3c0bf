//! One function for each command.

use llpost::{Pass, Pipeline, Report};

use crate::args::{Check, Cli, Command, Job, MainJob, OutputFile};
use crate::console::{self, BOLD, Failure};
use crate::{input, output};

pub fn run(cli: Cli) -> Result<(), Failure> {
    match cli.command {
        None => main_job(&cli.main),
        Some(Command::Check(args)) => check(&args),
        Some(Command::Passes) => list_passes(),
    }
}

fn main_job(args: &MainJob) -> Result<(), Failure> {
    input::require_input(args.input.as_deref())?;
    require_assembler(&args.output)?;
    let options = args.job.options()?;
    let source = input::open(args.input.as_deref(), &args.job.reading.disassembler)?;
    let (module, report) = source.run(&args.passes, &options)?;
    announce(&report, &args.job);
    output::write_module(args.output.path.as_deref(), &module, &args.output.assembler, &options)?;
    // The process ends here, and freeing a large module piece by piece takes a while.
    std::mem::forget((source, module));
    Ok(())
}

fn require_assembler(output: &OutputFile) -> Result<(), Failure> {
    if output.path.as_deref().is_some_and(output::wants_bitcode) {
        output.assembler.program().map(drop)
    } else {
        Ok(())
    }
}

fn announce(report: &Report, job: &Job) {
    console::warn(&report.warnings);
    report.passes.iter().filter(|_| job.verbose).for_each(|pass| console::say(&pass.to_string()));
}

fn check(args: &Check) -> Result<(), Failure> {
    input::require_input(args.inputs.first().map(AsRef::as_ref))?;
    let paths = args.inputs.iter().map(|path| Some(path.as_path())).chain(args.inputs.is_empty().then_some(None));
    let check_one = |path| -> Result<(), Failure> {
        let (_, report) =
            input::open(path, &args.reading.disassembler)?.run(&Pipeline::new([]), &args.reading.options())?;
        console::warn(&report.warnings);
        Ok(())
    };
    let faulty = paths.filter_map(|path| check_one(path).err()).map(Failure::announce).count();
    if faulty == 0 { Ok(()) } else { Err(Failure::Announced) }
}

fn list_passes() -> Result<(), Failure> {
    let width = Pass::ALL.iter().map(|pass| pass.name().len()).max().unwrap_or(0);
    let lines = Pass::ALL.iter().map(|pass| format!("{BOLD}{:width$}{BOLD:#}  {}\n", pass.name(), pass.summary()));
    output::print(&format!("{}\ndefault = {}\n", lines.collect::<String>(), Pipeline::default()))
}
