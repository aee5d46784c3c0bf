//! `llpost diff`

use std::path::{Path, PathBuf};

use clap::builder::styling::{AnsiColor, Style};
use clap::{Args, ValueHint};
use llpost::{Difference, Module, Pipeline};
use serde_json::{Value, json};

use crate::args::{Reading, RootOptions};
use crate::console::{self, BOLD, Failure};
use crate::progress::Progress;
use crate::query::names::printable;
use crate::{input, json, output, spellings};

#[derive(Args)]
#[command(after_help = "Exit status: 0 if the modules agree, 1 if they differ, 2 on any error.")]
pub struct Diff {
    /// The first module; - is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    old: PathBuf,
    /// The second module
    #[arg(value_hint = ValueHint::FilePath)]
    new: PathBuf,
    /// Only name what differs
    #[arg(short = 'q', long)]
    brief: bool,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    /// The passes to run on both first, such as strip-debug or dce
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true)]
    passes: Pipeline,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    roots: RootOptions,
}

pub fn run(args: &Diff, progress: &Progress) -> Result<(), Failure> {
    match compare(args, progress) {
        Ok(true) => Ok(()),
        Ok(false) => Err(Failure::Announced(1)),
        Err(trouble) => {
            trouble.announce();
            Err(Failure::Announced(2))
        }
    }
}

/// Returns whether the modules agree.
fn compare(args: &Diff, progress: &Progress) -> Result<bool, Failure> {
    if args.old == Path::new("-") && args.new == args.old {
        return Err(Failure::Usage(
            "only one of the modules can come from standard input".to_owned(),
        ));
    }
    let (old, new) = (read(&args.old, args, progress)?, read(&args.new, args, progress)?);
    let differences = progress.working("compare", || old.differences(&new));
    if args.json {
        let document = json::document(json!({ "differences": differences.iter().map(as_json).collect::<Value>() }));
        output::write(None, |sink| sink.write_all(document.as_bytes()))?;
    } else if !differences.is_empty() {
        output::print(&as_text(args, &differences))?;
    }
    // The process ends here, and freeing large modules takes a while.
    std::mem::forget((old, new));
    Ok(differences.is_empty())
}

fn read(path: &Path, args: &Diff, progress: &Progress) -> Result<Module, Failure> {
    let mut options = args.roots.options(&args.reading)?;
    let source = progress.working("read", || input::open(Some(path), &args.reading.disassembler))?;
    spellings::resolve(&mut options, &[&source]);
    let (module, report) = progress.working("parse", || source.run(&args.passes, &options))?;
    console::relay(&report.warnings);
    Ok(module)
}

fn change(difference: &Difference) -> &'static str {
    match (difference.is_in_old, difference.is_in_new) {
        (true, true) => "changed",
        (true, false) => "removed",
        (false, _) => "added",
    }
}

fn as_json(difference: &Difference) -> Value {
    json!({ "subject": difference.subject, "change": change(difference), "lines": difference.lines })
}

fn as_text(args: &Diff, differences: &[Difference]) -> String {
    let heading = |difference: &Difference| format!("{} {}", change(difference), printable(&difference.subject));
    if args.brief {
        return differences
            .iter()
            .map(|difference| heading(difference) + "\n")
            .collect();
    }
    let [old, new] = [&args.old, &args.new].map(|path| printable(&path.to_string_lossy()));
    let mut text = format!("{BOLD}--- {old}\n+++ {new}{BOLD:#}\n");
    for difference in differences {
        text += &format!("{BOLD}@@ {} @@{BOLD:#}\n", heading(difference));
        for line in &difference.lines {
            let style = match line.chars().next() {
                Some('-') => AnsiColor::Red.on_default(),
                Some('+') => AnsiColor::Green.on_default(),
                _ => Style::new(),
            };
            text += &format!("{style}{line}{style:#}\n");
        }
    }
    text
}
