//! `@FILE` stands for the arguments in that file, as in LLVM's tools.

use std::ffi::OsString;
use std::path::Path;

use clap_lex::OsStrExt;

use crate::console::Failure;

/// An `@name` that is no file stays as it is, since symbols are written that way too.
pub fn expand(arguments: impl DoubleEndedIterator<Item = OsString>) -> Result<Vec<OsString>, Failure> {
    const MOST_FILES: usize = 1000;
    let (mut waiting, mut expanded, mut files) = (Vec::from_iter(arguments.rev()), Vec::new(), 0);
    while let Some(argument) = waiting.pop() {
        let path = argument
            .strip_prefix("@")
            .map(Path::new)
            .filter(|path| path.exists() && !path.is_dir());
        let Some(path) = path else {
            expanded.push(argument);
            continue;
        };
        files += 1;
        if files > MOST_FILES {
            return Err(Failure::Usage(format!(
                "@{} is one of over {MOST_FILES} argument files; does one name itself?",
                path.display()
            )));
        }
        waiting.extend(
            split(&crate::input::read_text(path)?)
                .into_iter()
                .rev()
                .map(OsString::from),
        );
    }
    Ok(expanded)
}

/// White space parts arguments, unless it is in quotes or after a backslash.
fn split(text: &str) -> Vec<String> {
    let (mut arguments, mut current, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            // On Windows a backslash is part of a path.
            '\\' if !cfg!(windows) => current.get_or_insert_default().extend(characters.next()),
            '"' | '\'' if quote.is_none() => {
                quote = Some(character);
                current.get_or_insert_default();
            }
            _ if quote == Some(character) => quote = None,
            _ if quote.is_none() && character.is_whitespace() => arguments.extend(current.take()),
            _ => current.get_or_insert_default().push(character),
        }
    }
    arguments.extend(current);
    arguments
}
