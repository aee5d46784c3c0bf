//! The job of Intel's `sycl-post-link`, in memory: a linked SYCL module to images and their properties.
//!
//! ```
//! use llpost::{Options, Source, sycl};
//!
//! let source = Source::new("app.ll", "define spir_kernel void @k() { ret void }")?;
//! let flags = sycl::Flags::parse(["-split=kernel", "-spec-const=native"])?;
//! let (images, _) = sycl::post_link(&source, &flags, &Options::default())?;
//! assert_eq!(images[0].entry_points(), ["k"]);
//! assert!(images[0].properties(None).is_some_and(|text| text.contains("DeviceLibReqMask=1|0")));
//! # Ok::<(), llpost::Error>(())
//! ```

mod aot_targets;
mod blueprint;
mod device_libraries;
pub(crate) mod esimd;
mod flags;
mod groups;
mod image;
mod lists;
mod matrices;
mod properties;
mod property_file;
mod registered;
mod requirements;

use std::fmt;

use self::blueprint::{Blueprint, Cutout};
pub use self::flags::Flags;
use self::groups::Planner;
use self::properties::{COMPILE_TARGET, DEVICE_REQUIREMENTS, Sets};
use self::property_file::{Property, write_set};
use self::registered::Registry;
use crate::analysis::Roots;
use crate::collections::IndexSet;
use crate::ir;
use crate::passes::invoke_simd;
use crate::report::Journal;
use crate::split::Extractor;
use crate::warning::WarningKind;
use crate::{Error, Module, Options, Report, Source, load, parallel};

/// What an image's code is.
#[derive(Debug)]
enum Code {
    /// A part of the input.
    Module(Box<Module>),
    /// The bitcode file of this name among the compiler's device libraries, as it is.
    DeviceLibrary(&'static str),
}

/// One row of the file table.
pub struct Image {
    code: Code,
    entry_points: Vec<String>,
    sets: Sets,
    aspects: Vec<String>,
    sub_group_size: Option<i128>,
    undefined: Vec<String>,
    needs_bfloat16: bool,
    is_esimd: bool,
}

impl Image {
    /// Its code, unless a [device library](Self::device_library) stands for that.
    pub fn module(&self) -> Option<&Module> {
        if let Code::Module(module) = &self.code {
            Some(module)
        } else {
            None
        }
    }

    /// Like [`Self::module`], to own.
    pub fn into_module(self) -> Option<Module> {
        if let Code::Module(module) = self.code {
            Some(*module)
        } else {
            None
        }
    }

    /// If it has no module, the name of the bitcode file among the compiler's device libraries that is its code.
    pub fn device_library(&self) -> Option<&str> {
        if let Code::DeviceLibrary(file) = self.code {
            Some(file)
        } else {
            None
        }
    }

    /// The lines of its `.sym` file.
    pub fn entry_points(&self) -> &[String] {
        &self.entry_points
    }

    /// Whether its entry points are explicit SIMD code, and not ordinary code or both.
    pub fn is_esimd(&self) -> bool {
        self.is_esimd
    }

    /// The text of its `.prop` file, for the target of an ahead-of-time build if one is given.
    /// `None` if that target cannot run the image.
    pub fn properties(&self, target: Option<&str>) -> Option<String> {
        if target.is_some_and(|target| !aot_targets::can_run(target, &self.aspects, self.sub_group_size)) {
            return None;
        }
        let mut for_target = target.map(|target| properties::entry(COMPILE_TARGET, Property::bytes(target)));
        let mut text = String::new();
        for (name, set) in &self.sets {
            write_set(
                &mut text,
                name,
                set.iter().chain(&for_target.take_if(|_| *name == DEVICE_REQUIREMENTS)),
            );
        }
        for_target
            .iter()
            .for_each(|only| write_set(&mut text, DEVICE_REQUIREMENTS, [only]));
        Some(text)
    }

    fn of_bfloat16_library((file, number): (&'static str, u32)) -> Self {
        let (entry_points, aspects, undefined) = Default::default();
        let (code, sets) = (Code::DeviceLibrary(file), properties::of_bfloat16_library(number));
        Self {
            code,
            entry_points,
            sets,
            aspects,
            sub_group_size: None,
            undefined,
            needs_bfloat16: false,
            is_esimd: false,
        }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image")
            .field("code", &self.code)
            .field("entry_points", &self.entry_points)
            .finish_non_exhaustive()
    }
}

/// Groups the entry points, and makes an image of each group. Of `options`, only `threads` and `verify` count.
///
/// # Errors
/// If the text is not valid, if two images use one image-scoped device global, if ESIMD code cannot be lowered,
/// if a name cannot stand in a `.sym` or `.prop` file, or if live code needs sanitizer support or OpenMP offload tables.
pub fn post_link(source: &Source, flags: &Flags, options: &Options) -> Result<(Vec<Image>, Report), Error> {
    let mut images = Vec::new();
    let keep = |image| {
        images.push(image);
        Ok::<(), Error>(())
    };
    let report = post_link_each(source, flags, options, |image, _| image, keep)?;
    Ok((images, report))
}

/// Like [`post_link`], but holds only a few images at a time.
///
/// Each image goes to `prepare`, which may run on several threads at once, with options whose `threads` is its share.
/// The results go to `consume`, on the caller's thread and in the order of the images.
///
/// # Errors
/// Those of [`post_link`], and the first of `consume`. Some images may have been consumed by then.
pub fn post_link_each<T: Send, E: From<Error>>(
    source: &Source,
    flags: &Flags,
    options: &Options,
    prepare: impl Fn(Image, &Options) -> T + Sync,
    mut consume: impl FnMut(T) -> Result<(), E>,
) -> Result<Report, E> {
    let mut report = Report::default();
    let module = read(source, flags, options, &mut report)?;

    let finish = |mut image: Image, options: &Options| {
        if let Some(module) = image.module().filter(|_| options.verify) {
            crate::verify::check(&module.0, Some("sycl-post-link"), options.threads)?;
        }
        let (undefined, needs_bfloat16) = (std::mem::take(&mut image.undefined), image.needs_bfloat16);
        Ok(Finished {
            prepared: prepare(image, options),
            undefined,
            needs_bfloat16,
        })
    };
    let (mut undefined, mut needs_bfloat16) = (IndexSet::default(), false);
    make_images(module, flags, options, &mut report, finish, |finished: Finished<T>| {
        undefined.extend(finished.undefined);
        needs_bfloat16 |= finished.needs_bfloat16;
        consume(finished.prepared)
    })?;
    if needs_bfloat16 {
        for library in device_libraries::BFLOAT16_LIBRARIES {
            consume(prepare(Image::of_bfloat16_library(library), options))?;
        }
    }
    report.warnings.extend(undefined.iter().map(|name| {
        WarningKind::Undefined.saying(format!(
            "the function `{name}` is used but not defined, which may fail at run time"
        ))
    }));
    Ok(report)
}

/// What the caller has made of an image, and what the run as a whole must know of it.
struct Finished<T> {
    prepared: T,
    undefined: Vec<String>,
    needs_bfloat16: bool,
}

fn read(source: &Source, flags: &Flags, options: &Options, report: &mut Report) -> Result<ir::Module, Error> {
    let mut module = report.timed("parse", |report| {
        let [input] = source.inputs(options)?[..] else {
            return Ok(source.run(&crate::Pipeline::new([]), options)?.0.0);
        };
        report.warnings.extend(load::open(input, options)?);
        // The 2022 rules look at dead code too.
        let marked = Options {
            sycl_external: !flags.only_kernels,
            threads: options.threads,
            ..Options::default()
        };
        if flags.wanted.since_2025 && !options.verify {
            load::read_marked_and_variables(input, &marked)
        } else {
            load::read_all(input, options, report)
        }
    })?;
    if flags.wanted.since_2025 {
        // Whatever is visible may be an entry point, with callers in other images.
        let open = Options {
            library: true,
            ..Options::default()
        };
        if invoke_simd::run(&mut module, &open, &mut Journal::new("", &open))? {
            module.forget_derived_tables();
        }
        esimd::mark_calling_kernels(&mut module);
    }
    Ok(module)
}

/// Makes and finishes the images side by side, and consumes them in order.
fn make_images<T: Send, E: From<Error>>(
    mut module: ir::Module,
    flags: &Flags,
    options: &Options,
    report: &mut Report,
    finish: impl Fn(Image, &Options) -> Result<T, Error> + Sync,
    mut consume: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    /// Up to this many images are each carved from all of the input. For more, that would take quadratic time.
    const MOST_CARVED: usize = 8;
    let guarded = lists::shorten_used_lists(&mut module, flags);
    lists::drop_repeated_rows(&mut module);
    let registry = Registry::take_from(&mut module);
    let roots = Roots::without_kernels(&module, &Options::default())?;
    report.warnings.extend_from_slice(&roots.warnings);
    let planner = Planner::new(&module, flags, &roots, guarded);
    let (extractor, groups) = (Extractor::new(&module, &planner.row_owners), planner.groups()?);

    let plan = |group: &Vec<_>| Blueprint::of_group(&planner, &extractor, group);
    let build = |cutout: Cutout, options: &Options| -> Result<Vec<T>, Error> {
        image::build(cutout, &registry, flags)?
            .into_iter()
            .map(|image| finish(image, options))
            .collect()
    };
    let mut consume_all = |built: Result<Vec<T>, Error>| built?.into_iter().try_for_each(&mut consume);
    // Several images keep the threads busy by themselves.
    let on_one_thread = Options {
        threads: 1,
        ..options.clone()
    };
    if groups.len() > MOST_CARVED {
        let build_group = |position: usize| {
            let mut built = Vec::new();
            for blueprint in plan(&groups[position]) {
                built.extend(build(blueprint.extract(&extractor), &on_one_thread)?);
            }
            Ok(built)
        };
        return parallel::stream(options.threads, groups.len(), build_group, consume_all);
    }
    let blueprints: Vec<Blueprint> = groups.iter().flat_map(plan).collect();
    if let [only] = &blueprints[..] {
        return consume_all(build(only.carve(module), options));
    }
    let carve = |blueprint: Blueprint| build(blueprint.carve(module.clone()), &on_one_thread);
    parallel::map(options.threads, blueprints, carve)
        .into_iter()
        .try_for_each(consume_all)
}
