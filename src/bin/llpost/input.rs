//! Reading files and standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek};
use std::path::Path;

use llpost::Source;
use memmap2::Mmap;

use crate::bitcode::{Disassembler, starts_as_bitcode};
use crate::console::Failure;
use crate::depfile;

/// Opens a module; no path, or `-`, means standard input.
pub fn open(path: Option<&Path>, disassembler: &Disassembler) -> Result<Source<'static>, Failure> {
    open_as(path, disassembler, false)
}

/// Opens any file that a build gives to its linker.
pub fn open_on_link_line(path: &Path, disassembler: &Disassembler) -> Result<Source<'static>, Failure> {
    open_as(Some(path), disassembler, true)
}

fn open_as(
    path: Option<&Path>,
    disassembler: &Disassembler,
    is_on_link_line: bool,
) -> Result<Source<'static>, Failure> {
    let path = path.filter(|path| *path != Path::new("-"));
    let shown = path.unwrap_or(Path::new("<stdin>"));
    let failed = |cause: io::Error| Failure::io("read", shown, &cause);
    let name = shown.display().to_string();

    let mut file = path.map_or_else(standard_input, File::open).map_err(failed)?;
    path.into_iter().for_each(depfile::note_input);
    let mapped = map(&mut file);
    let mut head = Vec::new();
    file.by_ref().take(4).read_to_end(&mut head).map_err(failed)?;
    if head.is_empty() && (path.is_none() || is_pipe(&file)) {
        return Err(Failure::Message(format!(
            "{name} is empty; the command that should fill it may have failed"
        )));
    }
    let is_bitcode = starts_as_bitcode(&head);
    let is_thin_archive = head == b"!<th";
    let is_regular = file.metadata().is_ok_and(|found| found.is_file());
    widen_pipe(&file);
    let mut whole = io::Cursor::new(head).chain(file);
    if is_bitcode && let Some(program) = disassembler.program() {
        return crate::bitcode::disassemble(program, name, whole);
    }
    let folder = shown.parent().unwrap_or(Path::new(""));
    let open_member = |member: &str| read(&folder.join(member));
    let mut read_whole = || {
        let mut bytes = Vec::new();
        whole.read_to_end(&mut bytes).map(|_| bytes).map_err(failed)
    };
    Ok(match mapped {
        Some(mapped) if is_on_link_line => Source::on_link_line(name, mapped, open_member)?,
        Some(mapped) => Source::with_members(name, mapped, open_member)?,
        None if is_on_link_line && is_regular => Source::on_link_line(name, read_whole()?, open_member)?,
        None if is_thin_archive => Source::with_members(name, read_whole()?, open_member)?,
        None => Source::read(name, whole)?,
    })
}

/// Whether a named file is a pipe, as the shell's `<(command)` is.
#[cfg(unix)]
fn is_pipe(file: &File) -> bool {
    use std::os::unix::fs::FileTypeExt;
    file.metadata().is_ok_and(|found| found.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_pipe(_: &File) -> bool {
    false
}

/// Refuses to wait for a module that nobody is going to type.
pub fn require_input(path: Option<&Path>) -> Result<(), Failure> {
    if path.is_none() && io::stdin().is_terminal() {
        return Err(Failure::Usage(
            "no input: name a file, pipe a module in, or see --help".to_owned(),
        ));
    }
    Ok(())
}

/// Standard input as a file, so that it can be mapped when it is one.
fn standard_input() -> io::Result<File> {
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    #[cfg(not(windows))]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    handle.map(File::from)
}

/// Maps a large regular file. Copying 50 MB would take longer than all the rest of the job.
#[allow(unsafe_code)]
fn map(file: &mut File) -> Option<Mmap> {
    const SMALLEST: u64 = 64 << 10;
    let metadata = file.metadata().ok()?;
    if !metadata.is_file() || metadata.len() < SMALLEST || file.stream_position().ok()? != 0 {
        return None;
    }
    // SAFETY: the map is only read, and is sound as long as no other process changes the file meanwhile, which
    // every linker assumes of its inputs. We never do so ourselves: a regular output file is replaced by renaming.
    unsafe { Mmap::map(&*file) }.ok()
}

/// A larger pipe lets the writer run on while we scan. It is only a hint, so failure does not matter.
pub fn widen_pipe(_pipe: &impl PipeEnd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}

#[cfg(not(windows))]
pub use std::os::fd::AsFd as PipeEnd;
#[cfg(windows)]
pub use std::os::windows::io::AsHandle as PipeEnd;

fn read(path: &Path) -> io::Result<Vec<u8>> {
    depfile::note_input(path);
    std::fs::read(path)
}

pub fn read_text(path: &Path) -> Result<String, Failure> {
    let bytes = read(path).map_err(|cause| Failure::io("read", path, &cause))?;
    let text = llpost::decode_text(&bytes).map_err(|error| Failure::Message(format!("{} {error}", path.display())))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// The lines of a file of names, without blank ones and comments.
pub fn read_list(path: &Path) -> Result<Vec<String>, Failure> {
    let text = read_text(path)?;
    let lines = text.split(['\n', '\r']).map(str::trim);
    Ok(lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(String::from)
        .collect())
}
