//! Slips on the command line that deserve a better answer than the parser's.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};

const LIBRARY_HINT: &str = "--library takes no file: it says that the result will be linked again; \
    to take only what is needed from a file, use `llpost link INPUT --lib FILE`";

fn is_flag(argument: &OsString) -> bool {
    argument.len() > 1 && argument.as_encoded_bytes().starts_with(b"-")
}

/// What the user probably meant by arguments that the parser refuses.
pub fn instead_of(error: &clap::Error, arguments: &[OsString]) -> Option<String> {
    let culprit = error
        .get(ContextKind::InvalidArg)
        .or(error.get(ContextKind::InvalidSubcommand))?
        .to_string();
    let has_command = arguments
        .get(1)
        .and_then(|first| first.to_str())
        .is_some_and(is_command);
    match error.kind() {
        ErrorKind::TooManyValues if culprit == "--library" => Some(LIBRARY_HINT.to_owned()),
        _ if has_command => None,
        ErrorKind::UnknownArgument if culprit == "--lib" => {
            Some("--lib belongs to the link command: llpost link INPUT... --lib FILE".to_owned())
        }
        ErrorKind::UnknownArgument | ErrorKind::ArgumentConflict | ErrorKind::InvalidSubcommand
            if !is_flag(&OsString::from(&culprit)) && !culprit.starts_with(['[', '<']) && !is_command(&culprit) =>
        {
            Some(format!(
                "`{culprit}` is a second input; to join several modules, use `llpost link INPUT...`"
            ))
        }
        _ => None,
    }
}

fn is_command(word: &str) -> bool {
    word == "help" || <crate::args::Command as clap::Subcommand>::has_subcommand(word)
}

/// A warning if `link` is given `--library FILE` where `--lib FILE` seems meant: after an input, or to no effect.
pub fn library_slip(inputs: &[std::path::PathBuf], has_effect: bool) -> Option<&'static str> {
    let arguments: Vec<OsString> = std::env::args_os().skip(2).collect();
    let is_input = |argument: &OsString| inputs.iter().any(|input| input.as_os_str() == argument);
    let position = arguments.iter().position(|argument| argument == "--library")?;
    let precedes_file = arguments.get(position + 1).is_some_and(is_input);
    let follows_input = arguments[..position].iter().any(is_input);
    (precedes_file && inputs.len() > 1 && (follows_input || !has_effect)).then_some(LIBRARY_HINT)
}
