//! Finds the file that `-l NAME` stands for, as `ld` does.

use std::env::consts::ARCH;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use clap_lex::OsStrExt;

use crate::console::Failure;

pub enum Found {
    /// It has its own device code, if any, so it adds nothing to a device link.
    SharedLibrary(PathBuf),
    Archive(PathBuf),
}

/// The first of `folders`, and then of the system's folders, that has the library gives it.
pub fn find(name: &OsStr, folders: &[PathBuf]) -> Result<Found, Failure> {
    let with_extension = |extension: &str| OsString::from_iter([OsStr::new("lib"), name, OsStr::new(extension)]);
    let files = match name.strip_prefix(":") {
        Some(whole) => vec![whole.to_owned()],
        None => vec![with_extension(".so"), with_extension(".a")],
    };
    for folder in folders.iter().cloned().chain(system_folders()) {
        if let Some(path) = files.iter().map(|file| folder.join(file)).find(|path| path.is_file()) {
            let file = path.file_name().unwrap_or_default();
            let is_shared = path.extension().is_some_and(|own| own == "so") || file.contains(".so.");
            return Ok(if is_shared {
                Found::SharedLibrary(path)
            } else {
                Found::Archive(path)
            });
        }
    }
    let files = Vec::from_iter(files.iter().map(|file| file.to_string_lossy())).join(" or ");
    Err(Failure::Message(format!(
        "cannot find -l{}: no folder of -L or of the system has {files}",
        name.display()
    )))
}

/// Where GNU's linker looks by itself.
fn system_folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for below in [format!("lib/{ARCH}-linux-gnu"), "lib64".to_owned(), "lib".to_owned()] {
        folders.extend(["/usr/local", "/", "/usr"].map(|prefix| PathBuf::from(prefix).join(&below)));
    }
    folders
}
