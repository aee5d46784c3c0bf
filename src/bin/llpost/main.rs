//! The `llpost` command: arguments, files and messages around the library.

mod args;
mod argument_files;
mod bitcode;
mod commands;
mod console;
mod depfile;
mod hints;
mod input;
mod json;
mod output;
mod progress;
mod query;
mod spellings;
mod writing;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use self::args::Cli;
use self::console::Failure;

fn main() -> ExitCode {
    let mut arguments = match argument_files::expand(std::env::args_os()) {
        Ok(arguments) => arguments,
        Err(failure) => return failure.announce(),
    };
    // A link to this binary under the name of Intel's tool is that command.
    let command = commands::sycl_post_link::NAME;
    if arguments
        .first()
        .and_then(|program| Path::new(program).file_stem())
        .is_some_and(|name| name == command)
    {
        arguments.insert(1, command.into());
    }
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => match hints::instead_of(&error, &arguments) {
            Some(hint) => return Failure::Usage(hint).announce(),
            None => error.exit(),
        },
    };
    commands::run(cli).map_or_else(Failure::announce, |()| ExitCode::SUCCESS)
}
