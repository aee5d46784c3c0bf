//! `llpost split`

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::builder::PossibleValue;
use clap::{Args, ValueHint};
use llpost::{Image, Module, Options, Pipeline, Report, SplitBy, SplitOptions, Warning};
use serde_json::json;

use super::{announce, write_report};
use crate::args::{Job, one_of};
use crate::console::{self, Failure};
use crate::line::Line;
use crate::output::Batch;
use crate::progress::Progress;
use crate::query::names::printable;
use crate::writing::Writing;
use crate::{input, json, spellings};

#[derive(Args)]
pub struct Split {
    /// The folder for the images and manifest.json; it is made if need be
    #[arg(id = "output", short = 'o', long = "output", value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// Which kernels share an image
    #[arg(long, default_value = "kernel")]
    #[arg(value_parser = one_of::<SplitBy>([
        PossibleValue::new("kernel").help("An image for each kernel"),
        PossibleValue::new("source").help("An image for each source file"),
        PossibleValue::new("none").help("One image"),
    ]))]
    by: SplitBy,
    /// Also part explicit-SIMD kernels from the others
    #[arg(long)]
    esimd: bool,
    /// Let each image have its own copy of the variables that match, so that they keep no kernels together (repeatable)
    #[arg(long, value_name = "GLOB")]
    copy_variable: Vec<String>,
    #[command(flatten)]
    writing: Writing,
    /// The passes to run before splitting, separated by commas; none if empty
    #[arg(long, value_name = "LIST", default_value = "default")]
    passes: Pipeline,
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    line: Line,
}

pub fn run(args: &Split, progress: &Progress) -> Result<(), Failure> {
    let mut options = args.job.options_for_line(&args.line, &args.passes)?;
    options.copied_variables.clone_from(&args.copy_variable);
    let (module, mut report) = read_and_run(args, &mut options, progress)?;
    let mut how = SplitOptions::default();
    how.esimd = args.esimd;
    how.by = args.by;
    let split = progress.phase("split", || module.split(&how, &options))?;
    report.warnings.extend_from_slice(split.warnings());
    announce(&report, &args.job, progress);
    if args.job.verbose {
        split.images().for_each(say_what_ties);
    }

    let is_new_folder = !args.folder.exists();
    fs::create_dir_all(&args.folder).map_err(|cause| Failure::io("create", &args.folder, &cause))?;
    let written = progress.phase("write", || write_all(args, &split, report, options));
    if written.is_err() && is_new_folder {
        // It is empty again, unless another process has begun to use it.
        let _ = fs::remove_dir(&args.folder);
    }
    written?;
    if args.job.time {
        progress.print_times();
    }
    Ok(())
}

fn read_and_run(args: &Split, options: &mut Options, progress: &Progress) -> Result<(Module, Report), Failure> {
    if !args.line.is_one_file() {
        let (mut module, mut report) = args
            .line
            .link(options, &args.job.setting(args.writing.dialect, progress))?;
        report.append(progress.working("run passes", || module.run(&args.passes, options))?);
        return Ok((module, report));
    }
    let path = args.line.first_input();
    input::require_input(path)?;
    let source = progress.phase("read", || input::open(path, &args.job.reading.disassembler))?;
    progress.phase("scan", || spellings::resolve(options, &[&source]));
    Ok(progress.working("run passes", || source.run(&args.passes, options))?)
}

fn say_what_ties(image: Image) {
    for variable in image.tying_variables() {
        let (name, variable) = (image.name(), printable(&variable));
        console::say(&format!(
            "split: the kernels of {name} stay together, because they share `{variable}`"
        ));
    }
}

fn write_all(args: &Split, split: &llpost::Split, mut report: Report, mut options: Options) -> Result<(), Failure> {
    if split.images().len() > 1 {
        // The images keep the threads busy already.
        options.threads = 1;
    }
    let has_failed = AtomicBool::new(false);
    let results = split.map(|image| {
        if has_failed.load(Ordering::Relaxed) {
            return None;
        }
        let written = write_image(args, image, &options);
        has_failed.fetch_or(written.is_err(), Ordering::Relaxed);
        Some(written)
    });

    let mut batch = Batch::default();
    let mut rows = Vec::new();
    // The images mostly lose the same things, so each message counts once.
    let mut warnings: BTreeMap<String, Warning> = BTreeMap::new();
    for result in results.into_iter().flatten() {
        let image = result?;
        batch.append(image.batch);
        rows.push(image.manifest_row);
        warnings.extend(
            image
                .warnings
                .into_iter()
                .map(|warning| (warning.message.clone(), warning)),
        );
    }
    let warnings: Vec<Warning> = warnings.into_values().collect();
    console::relay(&warnings);
    report.warnings.extend(warnings);

    let manifest = args.folder.join("manifest.json");
    write_report(&mut batch, &report, &args.job)?;
    args.writing.write_depfile(&mut batch, Some(&manifest))?;
    // A build takes the manifest for the whole result, so it is the last file to move into place.
    batch.write_bytes(&manifest, json::document(json!({ "images": rows })).as_bytes())?;
    batch.commit()
}

/// An image that is written, and waits to be put in place.
struct WrittenImage {
    batch: Batch,
    manifest_row: serde_json::Value,
    warnings: Vec<Warning>,
}

fn write_image(args: &Split, image: Image, options: &Options) -> Result<WrittenImage, Failure> {
    let module = image.module();
    if options.verify {
        module.verify(options)?;
    }
    let (module, warnings) = args.writing.convert(module, options)?;
    let file = format!("{}.{}", image.name(), args.writing.extension());
    let mut batch = Batch::default();
    args.writing
        .write(&mut batch, Some(&args.folder.join(&file)), &module, options)?;
    Ok(WrittenImage {
        batch,
        manifest_row: json!({ "file": file, "entry_points": image.entry_points() }),
        warnings,
    })
}
