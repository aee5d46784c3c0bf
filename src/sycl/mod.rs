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
mod mangling;
mod matrices;
mod properties;
mod property_file;
mod requirements;

use std::fmt;

use self::blueprint::Blueprint;
pub use self::flags::Flags;
use self::groups::Planner;
use self::properties::{COMPILE_TARGET, DEVICE_REQUIREMENTS, Sets};
use self::property_file::{Property, write_set};
use crate::analysis::Roots;
use crate::gpu::roots::{COMPILER_USED, USED};
use crate::gpu::targets::Target;
use crate::ir::{self, IdSet};
use crate::passes::invoke_simd;
use crate::report::Journal;
use crate::split::Extractor;
use crate::transform;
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
        if let Code::Module(module) = &self.code { Some(module) } else { None }
    }

    /// Like [`Self::module`], to own.
    pub fn into_module(self) -> Option<Module> {
        if let Code::Module(module) = self.code { Some(*module) } else { None }
    }

    /// If it has no module, the name of the bitcode file among the compiler's device libraries that is its code.
    pub fn device_library(&self) -> Option<&str> {
        if let Code::DeviceLibrary(file) = self.code { Some(file) } else { None }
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
        let mut for_target = target.map(|target| (COMPILE_TARGET.to_owned(), Property::bytes(target)));
        let mut text = String::new();
        for (name, set) in &self.sets {
            write_set(&mut text, name, set.iter().chain(&for_target.take_if(|_| *name == DEVICE_REQUIREMENTS)));
        }
        for_target.iter().for_each(|only| write_set(&mut text, DEVICE_REQUIREMENTS, [only]));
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
/// or if live code needs sanitizer support or OpenMP offload tables.
pub fn post_link(source: &Source, flags: &Flags, options: &Options) -> Result<(Vec<Image>, Report), Error> {
    let mut report = Report::default();
    let mut module = report.timed("parse", |report| {
        let [input] = source.inputs(options)?[..] else {
            return Ok(source.run(&crate::Pipeline::new([]), options)?.0.0);
        };
        report.warnings.extend(load::open(input, options)?);
        // The 2022 rules look at dead code too.
        let marked = Options { sycl_external: !flags.only_kernels, threads: options.threads, ..Options::default() };
        if flags.wanted.since_2025 && !options.verify {
            load::read_marked_and_variables(input, &marked)
        } else {
            load::read_all(input, options, report)
        }
    })?;
    if flags.wanted.since_2025 {
        // Whatever is visible may be an entry point, with callers in other images.
        let open = Options { library: true, ..Options::default() };
        if invoke_simd::run(&mut module, &open, &mut Journal::new("", &open))? {
            module.forget_derived_tables();
        }
        esimd::mark_calling_kernels(&mut module);
    }
    let mut images = make_images(module, flags, options, &mut report)?;
    if options.verify {
        for module in images.iter().filter_map(Image::module) {
            crate::verify::check(&module.0, Some("sycl-post-link"), options.threads)?;
        }
    }
    if images.iter().any(|image| image.needs_bfloat16) {
        images.extend(device_libraries::BFLOAT16_LIBRARIES.map(Image::of_bfloat16_library));
    }
    let undefined: indexmap::IndexSet<&String> = images.iter().flat_map(|image| &image.undefined).collect();
    report.warnings.extend(undefined.iter().map(|name| {
        WarningKind::Undefined
            .saying(format!("the function `{name}` is used but not defined, which may fail at run time"))
    }));
    Ok((images, report))
}

fn make_images(
    mut module: ir::Module,
    flags: &Flags,
    options: &Options,
    report: &mut Report,
) -> Result<Vec<Image>, Error> {
    /// Up to this many images are each carved from all of the input. For more, that would take quadratic time.
    const MOST_CARVED: usize = 8;
    let guarded = shorten_used_lists(&mut module, flags);
    let roots = Roots::without_kernels(&module, &Options::default())?;
    report.warnings.extend_from_slice(&roots.warnings);
    let (planner, extractor) = (Planner::new(&module, flags, &roots, &guarded), Extractor::new(&module, &guarded));
    let (groups, plan) = (planner.groups()?, |group: &Vec<_>| Blueprint::of_group(&planner, &extractor, group, flags));
    let built = if groups.len() > MOST_CARVED {
        let build = |blueprint: Blueprint| image::build(blueprint.extract(&extractor), flags);
        let by_group =
            parallel::map(options.threads, groups, |group| Vec::from_iter(plan(&group).into_iter().map(build)));
        by_group.into_iter().flatten().collect()
    } else {
        let blueprints: Vec<Blueprint> = groups.iter().flat_map(plan).collect();
        if let [only] = &blueprints[..] {
            return image::build(only.carve(module), flags);
        }
        parallel::map(options.threads, blueprints, |blueprint| image::build(blueprint.carve(module.clone()), flags))
    };
    Ok(built.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// The lists only had to protect their members until now. Left in, they would pull them into every image.
///
/// Only SPIR-V tells its optimizer that the host writes a device global. On other targets each keeps its row, in the
/// images that hold it; those are returned.
fn shorten_used_lists(module: &mut ir::Module, flags: &Flags) -> IdSet<ir::SymbolId> {
    let device_global = |module: &ir::Module, row: &ir::Operand| {
        module.pools.first_symbol(row.value).filter(|&id| properties::is_device_global(module, &module.symbols[id]))
    };
    let needs_guards = !Target::of(module).may_be_spir();
    transform::retain_rows(module, USED, |module, row| needs_guards && device_global(module, row).is_some());
    transform::retain_rows(module, COMPILER_USED, |module, row| {
        needs_guards || !flags.wanted.since_2025 || device_global(module, row).is_none()
    });
    let mut guarded = IdSet::default();
    for list in [USED, COMPILER_USED].into_iter().filter_map(|list| module.find_symbol(list)).collect::<Vec<_>>() {
        // An empty list is not valid. As a private variable that nothing uses, it lands in no image.
        let Some(rows) = module.symbols[list].initializer().map(|rows| module.pools.elements(rows)) else { continue };
        if rows.is_empty() {
            module.symbols[list].linkage = ir::Linkage::Private;
        } else if needs_guards {
            rows.iter().filter_map(|row| device_global(module, row)).for_each(|id| _ = guarded.insert(id));
        }
    }
    guarded
}
