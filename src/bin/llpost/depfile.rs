//! The files that a run has read, as a rule for Make and Ninja.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::console::Failure;

/// Argument files are read before the options are known, so every file is noted.
static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn note_input(path: &Path) {
    // A pipe has no age to compare.
    if path.is_file() {
        INPUTS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(path.to_owned());
    }
}

/// The rule that `target` depends on every file that was read.
pub fn rule(target: &Path) -> Result<Vec<u8>, Failure> {
    let mut inputs = std::mem::take(&mut *INPUTS.lock().unwrap_or_else(PoisonError::into_inner));
    inputs.sort_unstable();
    inputs.dedup();
    let mut rule = escaped(target)?;
    // These would make it a pattern rule, or a rule for a group of targets.
    if rule.contains(&b'%') {
        return Err(refusal(target, "`%`"));
    } else if rule.ends_with(b"&") {
        return Err(refusal(target, "`&` at its end"));
    }
    rule.push(b':');
    for input in inputs {
        rule.extend(b" \\\n  ");
        rule.extend(escaped(&input)?);
    }
    rule.push(b'\n');
    Ok(rule)
}

/// The name as both Make and Ninja read it, or an error if they have no such spelling in common.
fn escaped(path: &Path) -> Result<Vec<u8>, Failure> {
    let name = path.as_os_str().as_encoded_bytes();
    if name.starts_with(b"~") {
        return Err(refusal(path, "`~` at its start"));
    } else if name.ends_with(b")") {
        // Make would take it for a member of an archive.
        return Err(refusal(path, "`)` at its end"));
    }
    let mut word = Vec::new();
    for (position, &byte) in name.iter().enumerate() {
        match byte {
            _ if byte.is_ascii_control() => return Err(refusal(path, "a line break, a tab or the like")),
            b'=' | b';' | b'|' | b'*' | b'?' | b'[' | b'<' | b'>' | b'^' | b'`' => {
                return Err(refusal(path, &format!("`{}`", char::from(byte))));
            }
            b'\\' if matches!(name.get(position + 1), None | Some(b' ' | b'#' | b':' | b'$' | b'%')) => {
                return Err(refusal(path, "a backslash that would be read as an escape"));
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

fn refusal(path: &Path, what: &str) -> Failure {
    Failure::Message(format!(
        "--depfile cannot name {}: Make or Ninja would misread {what}",
        path.display()
    ))
}
