//! Messages on standard error, and the exit status. Colour follows the terminal and `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Style};
use llpost::{Warning, WarningKind};

use crate::query::names::printable;

pub const BOLD: Style = Style::new().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// Why a command stops.
#[derive(Debug)]
pub enum Failure {
    Library(llpost::Error),
    /// Bad input or a failed write.
    Message(String),
    Usage(String),
    /// The messages are out already, and this is the exit status.
    Announced(u8),
}

impl From<llpost::Error> for Failure {
    fn from(error: llpost::Error) -> Self {
        Self::Library(error)
    }
}

impl Failure {
    pub fn io(verb: &str, path: &Path, cause: &io::Error) -> Self {
        Self::Message(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// Prints the failure, and returns the exit status that goes with it.
    pub fn announce(self) -> ExitCode {
        match &self {
            Self::Library(error) => error.faults().for_each(say_fault),
            Self::Message(message) | Self::Usage(message) => say_error("llpost", &printable(message)),
            Self::Announced(status) => return ExitCode::from(*status),
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn say(line: &str) {
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}

fn say_fault(fault: &llpost::Error) {
    let message = error_message(fault);
    match fault.location() {
        Some(location) => say(&with_excerpt(error_line(&location.to_string(), &message), location)),
        None => say_error("llpost", &message),
    }
    if let Some((note, location)) = fault.related() {
        say(&with_excerpt(
            format!("{BOLD}{location}: note:{BOLD:#} {note}"),
            location,
        ));
    }
}

fn error_line(subject: &str, message: &str) -> String {
    format!("{BOLD}{subject}:{BOLD:#} {ERROR}error:{ERROR:#} {message}")
}

fn say_error(subject: &str, message: &str) {
    say(&error_line(subject, message));
}

pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        let warning = printable(&warning.to_string());
        say(&format!("{BOLD}llpost:{BOLD:#} {WARNING}warning:{WARNING:#} {warning}"));
    }
}

/// Prints the library's warnings.
pub fn relay(warnings: &[Warning]) {
    warn(warnings.iter().map(warning_message));
}

/// A warning of the library, with the flags that bear on it.
pub fn warning_message(warning: &Warning) -> String {
    let message = with_flag(warning.option, &warning.message);
    match warning.kind {
        WarningKind::NoEntryPoint => format!("{message}; name an entry point with --keep NAME, or give --library"),
        _ => message,
    }
}

fn error_message(error: &llpost::Error) -> String {
    let message = with_flag(error.option(), error.message());
    match error.option() {
        Some("entries") if !message.ends_with('?') => format!("{message}; use --keep for other symbols"),
        Some("copied_variables") => format!("{message}; if each image may have a copy, say so with --copy-variable"),
        Some("target") => format!("{message}\nchoose one with --target TEXT"),
        Some("disassembler") => format!("{message}; name that program with --llvm-dis PROGRAM"),
        Some("assembler") => format!("{message}; name that program with --llvm-as PROGRAM"),
        _ => message,
    }
}

/// Puts the flag that sets `option` in place of the library's words for it, which end where the value is quoted.
fn with_flag(option: Option<&str>, message: &str) -> String {
    let flag = match option {
        Some("keep") => "--keep",
        Some("entries") => "--entry",
        Some("copied_variables") if message.starts_with("the pattern") => "--copy-variable",
        Some("spec_constants") => "--spec-const",
        Some("definitions") => "--define",
        _ => return message.to_owned(),
    };
    format!("{flag} {}", &message[message.find('`').unwrap_or(0)..])
}

/// The message, and under it the line with a caret.
fn with_excerpt(heading: String, location: &llpost::Location) -> String {
    let llpost::Location { excerpt, highlight, .. } = location;
    if excerpt.is_empty() {
        return heading;
    }
    let indent = " ".repeat(excerpt[..highlight.start].chars().count());
    let underline = "~".repeat(excerpt[highlight.clone()].chars().count().saturating_sub(1));
    format!("{heading}\n{excerpt}\n{indent}{ERROR}^{underline}{ERROR:#}")
}
