//! `llpost link`

use clap::Args;
use llpost::Pipeline;

use super::finish;
use crate::args::{Job, OutputFile};
use crate::console::{self, Failure};
use crate::hints;
use crate::line::Line;
use crate::progress::Progress;

#[derive(Args)]
pub struct Link {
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
    line: Line,
}

pub fn run(args: &Link, progress: &Progress) -> Result<(), Failure> {
    args.output.writing.refuse_terminal(args.output.path.as_deref())?;
    let mut options = args.job.options_for_line(&args.line, &args.passes)?;
    let no_undefined = args.no_undefined || args.line.has_gpu();
    if !options.entries.is_empty() && args.passes.passes().is_empty() && !no_undefined {
        console::warn(["--entry has no effect without --passes or --no-undefined"]);
    }
    if !args.allow_undefined.is_empty() && !no_undefined {
        console::warn(["--allow-undefined has no effect without --no-undefined"]);
    }
    if options.library {
        console::warn(hints::library_slip(
            &args.line.inputs,
            !args.passes.passes().is_empty() || no_undefined,
        ));
    }
    let setting = args.job.setting(args.output.writing.dialect, progress);
    let (mut linked, mut report) = args.line.link(&mut options, &setting)?;
    report.append(progress.working("run passes", || linked.run(&args.passes, &options))?);
    if no_undefined {
        linked.require_defined(&args.allow_undefined, &options)?;
    }
    finish(linked, report, &args.output, &args.job, &options, progress)
}
