//! The `llpost` command: arguments, files and messages around the library.

mod args;
mod bitcode;
mod commands;
mod console;
mod input;
mod json;
mod output;
mod progress;

use std::process::ExitCode;

use clap::Parser;

use self::args::Cli;
use self::console::Failure;

fn main() -> ExitCode {
    commands::run(Cli::parse()).map_or_else(Failure::announce, |()| ExitCode::SUCCESS)
}
