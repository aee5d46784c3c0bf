//! Faults as the user gets them.

use super::{Fault, Place, verify};
use crate::error::{Error, ErrorKind, Location};
use crate::ir::Module;
use crate::warning::{Warning, WarningKind};

/// Verifies a module whose text is not at hand. `after` is the step that made it, if llpost did.
pub fn check(module: &Module, after: Option<&str>, threads: usize) -> Result<Vec<Warning>, Error> {
    let locate = |line: u32, _: &str| (!module.merged).then(|| Location::of_line(&module.name, line));
    let (errors, warnings) = check_with(module, after, threads, &locate);
    Error::gather(errors).map(|()| warnings)
}

/// The faults of a module, and those that only some releases see. `locate` finds a text on a line.
pub fn check_with(
    module: &Module,
    after: Option<&str>,
    threads: usize,
    locate: &dyn Fn(u32, &str) -> Option<Location>,
) -> (Vec<Error>, Vec<Warning>) {
    let location = |place: &Place| {
        if place.line == 0 || place.line == Module::LAST_LINE { None } else { locate(place.line, &place.near) }
    };
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for Fault { mut message, place, other, since } in verify(module, threads) {
        let found = location(&place);
        if found.is_none() {
            let symbol = place.symbol.map_or(String::new(), |id| format!(", in `{}`", module.display_symbol(id)));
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
        match since {
            Some(release) if module.dialect.oldest_release() < release => {
                warnings.push(WarningKind::Release.saying(format!("{error} (LLVM refuses this from {release} on)")));
            }
            _ => errors.push(error),
        }
    }
    (errors, warnings)
}
