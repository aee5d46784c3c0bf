//! Writing files, so that a failed run leaves the old ones whole.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

use crate::console::Failure;

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    write(Some(path), |sink| sink.write_all(bytes))
}

/// Prints text on standard output, with its colours only if that is a terminal.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = anstream::stdout().lock();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    written.map_err(|cause| Failure::io("write", Path::new("standard output"), &cause))
}

/// Lets `fill` write to `path`; no path, or `-`, means standard output.
pub fn write(path: Option<&Path>, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut batch = Batch::default();
    batch.write(path.unwrap_or(Path::new("-")), fill)?;
    batch.commit()
}

/// Files that are written beside their places, and only move there once all are whole.
#[derive(Default)]
pub struct Batch(Vec<(TempPath, PathBuf)>);

impl Batch {
    /// Standard output (`-`), devices and FIFOs are written at once.
    pub fn write(&mut self, path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        if path == Path::new("-") {
            let mut stdout = io::stdout().lock();
            let written = fill(&mut stdout).and_then(|()| stdout.flush());
            return written.map_err(|cause| Failure::io("write", Path::new("standard output"), &cause));
        }
        let written = match replaceable(path) {
            Some(target) => write_beside(&target, fill).map(|temporary| self.0.push((temporary, target))),
            None => OpenOptions::new().append(true).open(path).and_then(|mut stream| fill(&mut stream)),
        };
        written.map_err(|cause| Failure::io("write", path, &cause))
    }

    pub fn write_bytes(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        self.write(path, |sink| sink.write_all(bytes))
    }

    pub fn commit(self) -> Result<(), Failure> {
        self.0.into_iter().try_for_each(|(temporary, target)| {
            temporary.persist(&target).map_err(|failed| Failure::io("write", &target, &failed.error))
        })
    }
}

/// The regular file that `path` leads to, or would create. Devices, FIFOs and descriptors have none.
fn replaceable(path: &Path) -> Option<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        // `/dev/stdout` leads here, and on to whatever file the shell opened, which must not be replaced.
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return None;
        }
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return fs::metadata(&path).map_or(true, |found| found.is_file()).then_some(path),
        }
    }
    None
}

fn write_beside(target: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<TempPath> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made like any new file, and not privately as a temporary one is, since it is going to stay.
    let mut temporary = tempfile::Builder::new().prefix(".llpost").make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(target) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    fill(temporary.as_file_mut())?;
    Ok(temporary.into_temp_path())
}
