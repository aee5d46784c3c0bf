//! `llpost check`

use std::path::Path;

use llpost::{Location, Options, Pipeline, Report};
use serde_json::{Value, json};

use crate::args::Check;
use crate::console::{self, Failure};
use crate::progress::Progress;
use crate::{input, json, output};

pub fn run(args: &Check, progress: &Progress) -> Result<(), Failure> {
    input::require_input(args.inputs.first().map(AsRef::as_ref))?;
    let mut paths: Vec<&Path> = args.inputs.iter().map(AsRef::as_ref).collect();
    if paths.is_empty() {
        paths.push(Path::new("-"));
    }
    let mut options = args.reading.options();
    options.verify = true;
    let (mut faults, mut warnings, mut are_all_valid) = (Vec::new(), Vec::new(), true);
    for path in paths {
        match check(path, args, &options, progress) {
            Ok(report) if args.json => warnings.extend(report.warnings.iter().map(json::warning)),
            Ok(report) => console::relay(&report.warnings),
            Err(Failure::Library(error)) if args.json => faults.extend(error.faults().map(fault)),
            Err(Failure::Message(message)) if args.json => {
                faults.push(json!({ "kind": "io", "message": message, "place": null, "related": null }))
            }
            Err(failure) => {
                failure.announce();
                are_all_valid = false;
            }
        }
    }
    are_all_valid &= faults.is_empty();
    if args.json {
        let document = json::document(json!({ "faults": faults, "warnings": warnings }));
        output::write(None, |sink| sink.write_all(document.as_bytes()))?;
    }
    if are_all_valid {
        Ok(())
    } else {
        Err(Failure::Announced(1))
    }
}

fn check(path: &Path, args: &Check, options: &Options, progress: &Progress) -> Result<Report, Failure> {
    let source = progress.working("read", || input::open(Some(path), &args.reading.disassembler))?;
    Ok(progress
        .working("verify", || source.run(&Pipeline::new([]), options))?
        .1)
}

fn fault(fault: &llpost::Error) -> Value {
    let related = fault
        .related()
        .map(|(note, location)| json!({ "message": note, "place": place(location) }));
    json!({ "kind": fault.kind().name(), "message": fault.message(), "place": fault.location().map(place), "related": related })
}

fn place(location: &Location) -> Value {
    json!({ "file": location.file, "line": location.line, "column": location.column })
}
