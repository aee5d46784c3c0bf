//! Several modules to one.
//!
//! Libraries are cut down first to what is needed, and are then parts like any other. All names are resolved
//! across all parts before anything is copied, so the cost does not grow with what has been linked so far.

mod appending;
mod comdats;
mod constructors;
mod debug_types;
mod equality;
mod fixed_names;
mod flags;
mod formats;
mod header;
mod layouts;
mod libraries;
mod merge;
mod mismatches;
mod reconcile;
mod renamer;
mod resolve;
mod types;
mod undefined;

pub use undefined::require_defined;

use crate::Options;
use crate::dialect::{self, BackEnd};
use crate::error::{Error, ErrorKind, Location};
use crate::gpu::machine::Machine;
use crate::ir::{Module, PointerStyle};
use crate::load::Input;
use crate::parallel;
use crate::report::Journal;

/// One input of the link.
struct LinkInput {
    module: Module,
    is_library: bool,
}

impl LinkInput {
    /// `file:line`, or the file alone if it has no lines.
    fn place(&self, line: u32) -> String {
        if line == 0 {
            self.module.name.clone()
        } else {
            format!("{}:{line}", self.module.name)
        }
    }

    fn error(&self, line: u32, message: String) -> Error {
        if line == 0 {
            return Error::new(ErrorKind::Link, format!("{}: {message}", self.module.name));
        }
        Error::new(ErrorKind::Link, message).at(Location::of_line(&self.module.name, line))
    }
}

/// What a link knows if the user has chosen the GPU.
pub struct ChosenGpu {
    pub machine: Machine,
    pub back_end: BackEnd,
}

/// Links, and times, reports and verifies that like a pass.
pub fn link_and_report(
    programs: Vec<Module>,
    libraries: &[&dyn Input],
    options: &Options,
    report: &mut crate::Report,
) -> Result<Module, Error> {
    link_for_machine(programs, libraries, None, options, report)
}

/// Like [`link_and_report`], where the user may have chosen the GPU.
pub fn link_for_machine(
    programs: Vec<Module>,
    libraries: &[&dyn Input],
    gpu: Option<&ChosenGpu>,
    options: &Options,
    report: &mut crate::Report,
) -> Result<Module, Error> {
    let mut journal = Journal::new("link", options);
    let linked = report.timed("link", |_| link(programs, libraries, gpu, options, &mut journal))?;
    journal.close(report);
    if options.verify {
        report.timed("verify", |_| {
            crate::verify::check(&linked, Some("link"), options.threads)
        })?;
    }
    Ok(linked)
}

fn link(
    programs: Vec<Module>,
    libraries: &[&dyn Input],
    gpu: Option<&ChosenGpu>,
    options: &Options,
    journal: &mut Journal,
) -> Result<Module, Error> {
    let back_end = gpu.map(|gpu| gpu.back_end);
    let needed = libraries::needed_parts(&programs, libraries, back_end, options, journal)?;
    let programs = programs.into_iter().map(|module| LinkInput {
        module,
        is_library: false,
    });
    let mut parts: Vec<LinkInput> = programs
        .chain(needed.into_iter().map(|module| LinkInput {
            module,
            is_library: true,
        }))
        .collect();
    check_processors(&parts, gpu.map(|gpu| &gpu.machine))?;
    let unified = dialect::unify(
        &mut Vec::from_iter(parts.iter_mut().map(|part| &mut part.module)),
        options.threads,
    )?;
    journal.warn(unified.warnings.iter().cloned());

    let name = parts.first().map(|first| first.module.name.clone()).unwrap_or_default();
    let mut linked = Module {
        name,
        merged: true,
        ..Module::default()
    };
    parts.iter().for_each(|part| linked.dialect.adopt(part.module.dialect));
    for part in &mut parts {
        // Where no input has a pointer, none is brought in: only typed pointers need a cast between prototypes.
        part.module.dialect.pointers = linked.dialect.pointers.or(Some(PointerStyle::Opaque));
        part.module.forget_derived_tables();
    }
    linked.header = header::choose(&parts, &mut linked.pools, journal)?;
    formats::reconcile(&mut parts)?;
    let mut resolution = resolve::resolve(&mut parts, journal)?;
    constructors::drop_lost_rows(&mut parts, &mut resolution);
    journal.warn(mismatches::find(&parts, &resolution));
    merge::merge(&mut parts, &resolution, &mut linked, journal)?;
    let (threads, _) = parallel::share(options.threads, parts.len());
    parallel::map(threads, parts, drop);
    journal.warn(unified.finish(&mut linked, options.threads)?);
    Ok(linked)
}

/// Refuses a part that was compiled for another GPU than `chosen`, or than the first input that names one.
fn check_processors(parts: &[LinkInput], chosen: Option<&Machine>) -> Result<(), Error> {
    let mut programs = parts.iter().filter(|part| !part.is_library);
    let stated = match chosen {
        None if parts.len() > 1 => programs.find_map(|part| Machine::of(&part.module)),
        _ => None,
    };
    let Some(machine) = chosen.or(stated.as_ref()) else {
        return Ok(());
    };
    for part in parts {
        machine
            .check(&part.module)
            .map_err(|problem| Error::new(ErrorKind::Link, problem))?;
    }
    Ok(())
}
