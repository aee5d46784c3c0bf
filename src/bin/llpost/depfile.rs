//! The files that a run has read, as a rule for Make and Ninja.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::console::Failure;
use crate::output;

/// Argument files are read before the options are known, so every file is noted.
static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn note_input(path: &Path) {
    // A pipe has no age to compare.
    if path.is_file() {
        INPUTS.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
    }
}

/// Writes to `path` the rule that `target` depends on every file that was read.
pub fn write(path: &Path, target: &Path) -> Result<(), Failure> {
    let mut inputs = std::mem::take(&mut *INPUTS.lock().unwrap_or_else(PoisonError::into_inner));
    inputs.sort_unstable();
    inputs.dedup();
    let mut rule = escaped(target)?;
    rule.push(b':');
    for input in inputs {
        rule.extend(b" \\\n  ");
        rule.extend(escaped(&input)?);
    }
    rule.push(b'\n');
    output::write_bytes(path, &rule)
}

fn escaped(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut word = Vec::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\n' | b'\r' | b'\t' => {
                return Err(Failure::Message(format!(
                    "--depfile cannot name {path:?}, which has a line break or a tab"
                )));
            }
            b' ' | b'#' => word.push(b'\\'),
            // On Windows a colon follows the drive, where both tools expect it.
            b':' if !cfg!(windows) => word.push(b'\\'),
            b'$' => word.push(b'$'),
            _ => {}
        }
        word.push(byte);
    }
    Ok(word)
}
