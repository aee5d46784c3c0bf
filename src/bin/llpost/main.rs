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
mod line;
mod output;
mod progress;
mod query;
mod spellings;
mod writing;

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
    if commands::sycl_post_link::shim_path().is_some() {
        arguments.insert(1, commands::sycl_post_link::NAME.into());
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
