//! Reads an input of any format: all of it, or only the symbols that are live.

mod archives;
mod around;
mod bitcode;
mod catalog;
mod copies;
mod embedded;
mod extract;
mod file;
mod input;
mod live;
mod targets;
mod text;
mod text_headers;
mod text_users;

pub use self::archives::take_members;
pub use self::around::read_around;
pub use self::catalog::by_section;
pub use self::copies::{LinkedInput, read_for_link};
pub use self::extract::{matching, read_excerpt};
pub use self::file::{Chosen, File, Role, is_packed};
pub use self::input::{Entry, Input, PartialModule, Selection};
pub use self::live::{LivePart, read_live, read_marked_and_variables};
use crate::error::Error;
use crate::ir::Module;
use crate::{Options, Report, Warning, WarningKind};

/// Makes an input ready for questions, and warns if it is empty.
pub fn open(input: &dyn Input, options: &Options) -> Result<Option<Warning>, Error> {
    input.index(options.threads)?;
    let message = || {
        format!(
            "{} is empty; if it comes from a pipe, the command before may have failed",
            input.name()
        )
    };
    Ok(input.is_empty().then(|| WarningKind::EmptyInput.saying(message())))
}

/// Like [`open`], for many inputs at once.
pub fn open_all(inputs: &[LinkedInput], options: &Options) -> Result<Vec<Warning>, Error> {
    let (for_all, for_each) = crate::parallel::share(options.threads, inputs.len());
    // An input remembers its fault, so the first one is reported below.
    crate::parallel::map(for_all, inputs.iter().collect(), |linked| {
        _ = linked.input.index(for_each)
    });
    inputs
        .iter()
        .filter_map(|linked| open(linked.input, options).transpose())
        .collect()
}

/// Reads all of an input, and verifies it if the options say so.
pub fn read_all(input: &dyn Input, options: &Options, report: &mut Report) -> Result<Module, Error> {
    if !options.verify {
        return input.read_all(options.threads);
    }
    let (module, warnings) = input.read_verified(options.threads)?;
    report.warnings.extend(warnings);
    Ok(module)
}
