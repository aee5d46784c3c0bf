//! `llpost split`

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::builder::PossibleValue;
use clap::{Args, ValueHint};
use llpost::{Image, Module, Options, Pipeline, SplitBy, SplitOptions, Warning};
use serde_json::json;

use super::announce;
use crate::args::{Job, one_of};
use crate::console::{self, Failure};
use crate::progress::Progress;
use crate::writing::Writing;
use crate::{input, json, output, spellings};

#[derive(Args)]
pub struct Split {
    /// The module to read [default: standard input]
    #[arg(value_hint = ValueHint::FilePath)]
    input: Option<PathBuf>,
    /// The folder for the images and manifest.json; it is made if need be
    #[arg(id = "output", short = 'o', long = "output", value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// Which kernels share an image
    #[arg(long, default_value = "kernel")]
    #[arg(value_parser = one_of::<SplitBy>([
        PossibleValue::new("kernel").help("An image for each kernel"),
        PossibleValue::new("source").help("An image for each \"sycl-module-id\""),
        PossibleValue::new("none").help("One image"),
    ]))]
    by: SplitBy,
    /// Also part explicit-SIMD kernels from the others
    #[arg(long)]
    esimd: bool,
    #[command(flatten)]
    writing: Writing,
    /// The passes to run before splitting, separated by commas; none if empty
    #[arg(long, value_name = "LIST", default_value = "default")]
    passes: Pipeline,
    #[command(flatten)]
    job: Job,
}

pub fn run(args: &Split, progress: &Progress) -> Result<(), Failure> {
    input::require_input(args.input.as_deref())?;
    // A manifest says that all its images are there and current, so an old one goes first and the new one comes last.
    let manifest = args.folder.join("manifest.json");
    match fs::remove_file(&manifest) {
        Err(cause) if !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Err(Failure::io("remove", &manifest, &cause));
        }

        _ => {}
    }
    let mut options = args.job.options(&args.passes)?;
    let source = progress.phase("read", || input::open(args.input.as_deref(), &args.job.reading.disassembler))?;
    progress.phase("scan", || spellings::resolve(&mut options, &[&source]));
    let (module, mut report) = progress.working("run passes", || source.run(&args.passes, &options))?;
    let mut how = SplitOptions::default();
    how.esimd = args.esimd;
    how.by = args.by;
    let split = progress.phase("split", || module.split(&how, &options))?;
    report.warnings.extend_from_slice(split.warnings());
    announce(&report, &args.job, progress)?;

    fs::create_dir_all(&args.folder).map_err(|cause| Failure::io("create", &args.folder, &cause))?;
    if split.images().len() > 1 {
        // The images keep the threads busy already.
        options.threads = 1;
    }
    let has_failed = AtomicBool::new(false);
    let write = |image: Image| {
        let file = format!("{}.{}", image.name(), args.writing.extension());
        let written = write_image(args, &file, image.module(), &options);
        has_failed.fetch_or(written.is_err(), Ordering::Relaxed);
        written.map(|warnings| (json!({ "file": file, "entry_points": image.entry_points() }), warnings))
    };
    let images =
        progress.phase("write", || split.map(|image| (!has_failed.load(Ordering::Relaxed)).then(|| write(image))));
    let (images, warnings): (Vec<_>, Vec<_>) = images.into_iter().flatten().collect::<Result<_, _>>()?;
    // The images mostly lose the same things.
    console::warn(warnings.iter().flatten().map(console::warning_message).collect::<BTreeSet<String>>());
    output::write_bytes(&manifest, json::document(json!({ "images": images })).as_bytes())?;
    args.writing.write_depfile(Some(&manifest))?;
    if args.job.time {
        progress.print_times();
    }
    Ok(())
}

fn write_image(args: &Split, file: &str, mut module: Module, options: &Options) -> Result<Vec<Warning>, Failure> {
    if options.verify {
        module.verify(options)?;
    }
    let warnings = args.writing.convert(&mut module, options)?;
    args.writing.write(Some(&args.folder.join(file)), &module, options)?;
    Ok(warnings)
}
