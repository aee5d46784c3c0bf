//! Several modules to one.
//!
//! Libraries are cut down first to what is needed, and are then parts like any other. All names are resolved
//! across all parts before anything is copied, so the cost does not grow with what has been linked so far.

mod appending;
mod comdats;
mod equality;
mod flags;
mod formats;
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
use crate::dialect;
use crate::error::{Error, ErrorKind, Location};
use crate::ir::{Header, Module, PointerStyle, Pools, Str, string};
use crate::load::Input;
use crate::report::Journal;
use crate::warning::WarningKind;

/// One input of the link.
struct Part {
    module: Module,
    is_library: bool,
}

impl Part {
    /// `file:line`, or the file alone if it has no lines.
    fn place(&self, line: u32) -> String {
        if line == 0 { self.module.name.clone() } else { format!("{}:{line}", self.module.name) }
    }

    fn error(&self, line: u32, message: String) -> Error {
        if line == 0 {
            return Error::new(ErrorKind::Link, format!("{}: {message}", self.module.name));
        }
        Error::new(ErrorKind::Link, message).at(Location::of_line(&self.module.name, line))
    }
}

/// Links, and times, reports and verifies that like a pass.
pub fn link_and_report(
    programs: Vec<Module>,
    libraries: &[&dyn Input],
    options: &Options,
    report: &mut crate::Report,
) -> Result<Module, Error> {
    let mut journal = Journal::new("link", options);
    let linked = report.timed("link", |_| link(programs, libraries, options, &mut journal))?;
    journal.close(report);
    if options.verify {
        report.timed("verify", |_| crate::verify::check(&linked, Some("link"), options.threads))?;
    }
    Ok(linked)
}

fn link(
    programs: Vec<Module>,
    libraries: &[&dyn Input],
    options: &Options,
    journal: &mut Journal,
) -> Result<Module, Error> {
    let needed = libraries::needed_parts(&programs, libraries, options, journal)?;
    let programs = programs.into_iter().map(|module| Part { module, is_library: false });
    let mut parts: Vec<Part> =
        programs.chain(needed.into_iter().map(|module| Part { module, is_library: true })).collect();
    let unified = dialect::unify(&mut Vec::from_iter(parts.iter_mut().map(|part| &mut part.module)), options.threads)?;
    journal.warn(unified.warnings.iter().cloned());

    let name = parts.first().map(|first| first.module.name.clone()).unwrap_or_default();
    let mut linked = Module { name, merged: true, ..Module::default() };
    parts.iter().for_each(|part| linked.dialect.adopt(part.module.dialect));
    for part in &mut parts {
        // Where no input has a pointer, none is brought in: only typed pointers need a cast between prototypes.
        part.module.dialect.pointers = linked.dialect.pointers.or(Some(PointerStyle::Opaque));
        part.module.forget_derived_tables();
    }
    linked.header = header(&parts, &mut linked.pools, journal);
    formats::reconcile(&mut parts)?;
    let resolution = resolve::resolve(&mut parts, journal)?;
    journal.warn(mismatches::find(&parts, &resolution));
    merge::merge(&mut parts, &resolution, &mut linked, journal)?;
    journal.warn(unified.finish(&mut linked, options.threads)?);
    Ok(linked)
}

/// Each line comes from the first part that has it. Vendors' libraries are built for a generic target, so only
/// programs are expected to agree.
fn header(parts: &[Part], pools: &mut Pools, journal: &mut Journal) -> Header {
    let mut choose = |line: fn(&Header) -> Option<Str>, must_agree: Option<&str>| {
        let mut having = parts.iter().filter_map(|part| {
            Some((part, &part.module.pools[line(&part.module.header).filter(|text| !text.is_empty())?]))
        });
        let (first, chosen) = having.next()?;
        if let Some(what) = must_agree {
            journal.warn(having.filter(|(part, text)| !part.is_library && *text != chosen).map(|(part, text)| {
                let (text, chosen) = (string::lossy(text), string::lossy(chosen));
                WarningKind::Mismatch.saying(format!(
                    "{} has the {what} \"{text}\", but {} has \"{chosen}\", which is used",
                    part.module.name, first.module.name
                ))
            }));
        }
        Some(pools.list(chosen))
    };
    Header {
        source_filename: choose(|header| header.source_filename, None),
        data_layout: choose(|header| header.data_layout, Some("data layout")),
        triple: choose(|header| header.triple, Some("target triple")),
    }
}
