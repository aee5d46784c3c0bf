//! Faults as the user gets them.

use super::{Fault, Position, verify};
use crate::error::{Error, ErrorKind, Location, MOST_FAULTS};
use crate::ir::Module;
use crate::warning::{Warning, WarningKind};

/// Verifies a module whose text is not at hand. `after` is the step that made it, if llpost did.
pub fn check(module: &Module, after: Option<&str>, threads: usize) -> Result<Vec<Warning>, Error> {
    let (errors, warnings) = check_with(module, after, threads, &|line, _| line_of(module, line));
    Error::gather(errors).map(|()| warnings)
}

/// Like [`check`], but lets faults of debug info pass, which LLVM survives.
pub fn check_types(module: &Module, threads: usize) -> Result<(), Error> {
    Error::gather(
        explain(module, verify(module, false, threads), None, &|line, _| {
            line_of(module, line)
        })
        .0,
    )
}

fn line_of(module: &Module, line: u32) -> Option<Location> {
    (!module.merged).then(|| Location::of_line(&module.name, line))
}

/// Finds a text on a line.
type Locate<'a> = &'a dyn Fn(u32, &str) -> Option<Location>;

/// The faults of a module, and those that only some releases see.
pub fn check_with(module: &Module, after: Option<&str>, threads: usize, locate: Locate) -> (Vec<Error>, Vec<Warning>) {
    explain(module, verify(module, true, threads), after, locate)
}

fn explain(module: &Module, faults: Vec<Fault>, after: Option<&str>, locate: Locate) -> (Vec<Error>, Vec<Warning>) {
    let location = |place: &Position| {
        if place.line == 0 || place.line == Module::LAST_LINE {
            None
        } else {
            locate(place.line, &place.near)
        }
    };
    let meant = module.dialect.releases();
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for Fault {
        mut message,
        place,
        other,
        releases,
    } in faults
    {
        let only_some =
            releases.filter(|refusing| !refusing.contains(meant.start()) || !refusing.contains(meant.end()));
        // Finding a place reads the text up to it, so only the faults that are shown get one.
        let shown = if only_some.is_some() {
            warnings.len()
        } else {
            errors.len()
        };
        if shown >= MOST_FAULTS {
            continue;
        }
        let found = location(&place);
        if found.is_none() {
            let symbol = place
                .symbol
                .map_or(String::new(), |id| format!(", in `{}`", module.display_symbol(id)));
            message = format!("{}{symbol}: {message}", module.name);
        }
        if let Some(step) = after {
            message = format!("{message} (in the result of `{step}`)");
        }
        let mut error = Error::new(ErrorKind::Invalid, message);
        if let Some(found) = found {
            error = error.at(found);
        }
        if let Some((note, place)) = other
            && let Some(found) = location(&place)
        {
            error = error.related_to(&note, found);
        }
        match only_some {
            Some(refusing) => {
                let which = match (*refusing.start(), *refusing.end()) {
                    (first, u8::MAX) => format!("from {first} on"),
                    (_, last) => format!("up to {last}"),
                };
                warnings.push(WarningKind::Release.saying(format!("{error} (LLVM refuses this {which})")));
            }
            None => errors.push(error),
        }
    }
    (errors, warnings)
}
