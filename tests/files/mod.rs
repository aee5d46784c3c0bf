//! The project's own inputs, for every test target that reads them.

use std::fs;
use std::path::{Path, PathBuf};

/// The `.ll` files in a folder of the project and below it, in order.
pub fn modules_under(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let mut found: Vec<PathBuf> = paths
        .flat_map(|path| if path.is_dir() { modules_under(path) } else { vec![path] })
        .collect();
    found.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    found.sort();
    found
}
