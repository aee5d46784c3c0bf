//! Writing files, so that a run changes all of them or none.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

use crate::console::Failure;

/// Prints text on standard output, with its colours only if that is a terminal.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = anstream::stdout().lock();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    judge_stream(Path::new("standard output"), written)
}

/// Lets `fill` write the only output of a run to `path`; no path, or `-`, means standard output.
pub fn write(path: Option<&Path>, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut batch = Batch::default();
    batch.write(path.unwrap_or(Path::new("-")), fill)?;
    batch.commit()
}

/// The outputs of one run. Files are written beside their places, and only move there once all are whole.
#[derive(Default)]
pub struct Batch {
    files: Vec<StagedFile>,
    /// What goes to standard output, devices and FIFOs. That cannot be taken back, so it waits for the files.
    streams: Vec<(PathBuf, Vec<u8>)>,
}

struct StagedFile {
    temporary: TempPath,
    target: PathBuf,
}

impl Batch {
    /// For the main result, which may be too large to hold back: a stream gets it at once. So call this last.
    pub fn write(&mut self, path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        match replaceable(path) {
            Some(target) => self.stage(path, target, fill),
            None => write_stream(path, fill),
        }
    }

    pub fn write_bytes(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        match replaceable(path) {
            Some(target) => self.stage(path, target, |sink| sink.write_all(bytes)),
            None => {
                self.streams.push((path.to_owned(), bytes.to_vec()));
                Ok(())
            }
        }
    }

    fn stage(
        &mut self,
        path: &Path,
        target: Target,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let temporary = write_beside(&target, fill).map_err(|cause| Failure::io("write", path, &cause))?;
        self.files.push(StagedFile {
            temporary,
            target: target.path,
        });
        Ok(())
    }

    /// Takes over what another thread has written.
    pub fn append(&mut self, other: Self) {
        self.files.extend(other.files);
        self.streams.extend(other.streams);
    }

    /// Puts every output in its place. If one cannot be, those before it are put back as they were.
    pub fn commit(self) -> Result<(), Failure> {
        refuse_repeated_targets(&self.files)?;
        for (path, bytes) in &self.streams {
            write_stream(path, |sink| sink.write_all(bytes))?;
        }
        let count = self.files.len();
        let mut replaced: Vec<(PathBuf, Previous)> = Vec::new();
        for (position, StagedFile { temporary, target }) in self.files.into_iter().enumerate() {
            // Nothing can fail after the last, and a plain rename makes some file systems guard it against a power cut.
            let outcome = if position + 1 == count {
                temporary
                    .persist(&target)
                    .map(|()| Previous::NotSaved)
                    .map_err(io::Error::from)
            } else {
                Previous::replace(temporary, &target)
            };
            match outcome {
                Ok(previous) => replaced.push((target, previous)),
                Err(cause) => {
                    for (earlier, previous) in replaced {
                        previous.restore(&earlier);
                    }
                    return Err(Failure::io("write", &target, &cause));
                }
            }
        }
        delete_old_files(replaced);
        Ok(())
    }
}

/// Freeing the blocks of many files is much of a split's time, and the system can do it for two at once.
fn delete_old_files(mut replaced: Vec<(PathBuf, Previous)>) {
    const WORTH_A_THREAD: usize = 64;
    replaced.retain(|(_, previous)| matches!(previous, Previous::Saved(_)));
    if replaced.len() >= WORTH_A_THREAD {
        let half = replaced.split_off(replaced.len() / 2);
        std::thread::scope(|scope| {
            // If no thread starts, its half is dropped here.
            _ = std::thread::Builder::new().spawn_scoped(scope, || drop(half));
            drop(replaced);
        });
    }
}

/// Lets two files swap their names in one step. Returns whether the system could.
#[cfg(target_os = "linux")]
fn exchange(one: &Path, other: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
}

/// What was at a path before a new file took its place.
enum Previous {
    Nothing,
    /// A second name for the old file.
    Saved(TempPath),
    NotSaved,
}

impl Previous {
    /// Moves `new` to `target`.
    fn replace(new: TempPath, target: &Path) -> io::Result<Self> {
        let previous = match fs::symlink_metadata(target) {
            Ok(old) if old.is_file() && exchange(&new, target) => return Ok(Self::Saved(new)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Self::Nothing,
            _ => Self::save(target),
        };
        new.persist(target)?;
        Ok(previous)
    }

    fn save(target: &Path) -> Self {
        match temporary_name().make_in(folder_of(target), |name| fs::hard_link(target, name)) {
            Ok(saved) => Self::Saved(saved.into_temp_path()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Self::Nothing,
            // Some file systems have no hard links, which is no reason to refuse the run.
            Err(_) => Self::NotSaved,
        }
    }

    /// The run is failing already, so a failure here has nothing to add.
    fn restore(self, target: &Path) {
        match self {
            Self::Nothing => _ = fs::remove_file(target),
            Self::Saved(old) => _ = old.persist(target),
            Self::NotSaved => {}
        }
    }
}

/// One file cannot hold two outputs, however its name is spelled.
fn refuse_repeated_targets(files: &[StagedFile]) -> Result<(), Failure> {
    if files.len() < 2 {
        return Ok(());
    }
    let mut real_folders: HashMap<&Path, PathBuf> = HashMap::new();
    let mut seen: HashSet<PathBuf> = HashSet::new();
    for StagedFile { target, .. } in files {
        let folder = folder_of(target);
        if !real_folders.contains_key(folder) {
            let real = fs::canonicalize(folder).map_err(|cause| Failure::io("write", target, &cause))?;
            real_folders.insert(folder, real);
        }
        if !seen.insert(real_folders[folder].join(target.file_name().unwrap_or_default())) {
            return Err(Failure::Usage(format!("{} is named for two outputs", target.display())));
        }
    }
    Ok(())
}

fn write_stream(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    if path == Path::new("-") {
        let mut stdout = io::stdout().lock();
        let written = fill(&mut stdout).and_then(|()| stdout.flush());
        return judge_stream(Path::new("standard output"), written);
    }
    let written = OpenOptions::new()
        .append(true)
        .open(path)
        .and_then(|mut stream| fill(&mut stream));
    judge_stream(path, written)
}

/// A reader may leave early, as `head` does. The run goes on, so that its other outputs and its verdict stand.
fn judge_stream(name: &Path, written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Failure::io("write", name, &cause)),
        _ => Ok(()),
    }
}

/// A regular file that is to be replaced or created.
struct Target {
    path: PathBuf,
    /// Those of the file that is there now.
    permissions: Option<Permissions>,
}

/// The regular file that `path` leads to, or would create. Standard output, devices and FIFOs have none.
fn replaceable(path: &Path) -> Option<Target> {
    const MOST_LINKS: usize = 40;
    if path == Path::new("-") {
        return None;
    }
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        // `/dev/stdout` leads here, and on to whatever file the shell opened, which must not be replaced.
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return None;
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => {
                path = path.parent().unwrap_or(Path::new("")).join(fs::read_link(&path).ok()?)
            }
            Ok(found) if !found.is_file() => return None,
            found => {
                let permissions = found.ok().map(|found| found.permissions());
                return Some(Target { path, permissions });
            }
        }
    }
    None
}

fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

fn temporary_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".llpost");
    builder
}

fn write_beside(target: &Target, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<TempPath> {
    // Made like any new file, and not privately as a temporary one is, since it is going to stay.
    let mut temporary = temporary_name().make_in(folder_of(&target.path), |path| File::create_new(path))?;
    // Asking is cheaper than changing.
    if let Some(old) = &target.permissions
        && *old != temporary.as_file().metadata()?.permissions()
    {
        temporary.as_file().set_permissions(old.clone())?;
    }
    fill(temporary.as_file_mut())?;
    Ok(temporary.into_temp_path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_put_in_place_undoes_the_others() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        fs::write(&old, "before").unwrap();
        let mut batch = Batch::default();
        for path in [&old, &new, &blocked] {
            batch.write_bytes(path, b"after").unwrap();
        }
        // No file can be renamed over a folder.
        fs::create_dir(&blocked).unwrap();

        assert!(batch.commit().is_err());
        assert_eq!(fs::read_to_string(&old).unwrap(), "before");
        assert!(!new.exists());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
