//! `llpost install-shims`: puts llpost where a SYCL driver looks for Intel's tool.

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};
use std::{env, fs, io};
// Where there are no symbolic links.
#[cfg(not(any(unix, windows)))]
use std::fs::hard_link as symlink;

use clap::{Args, ValueHint};

use super::intels_tool::{self, program};
use super::sycl_post_link;
use crate::console::Failure;
use crate::output;

#[derive(Args)]
pub struct InstallShims {
    /// The folder to put them in; it is made if it is missing
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// Serve --offload-new-driver too, for the DPC++ that has bin/icpx under this folder
    #[arg(long, value_name = "PREFIX", value_hint = ValueHint::DirPath)]
    dpcpp: Option<PathBuf>,
}

/// The new driver leaves the device link to this program, which takes its tools from the folder that it really is in.
const LINKER_WRAPPER: &str = "clang-linker-wrapper";

pub fn run(args: &InstallShims) -> Result<(), Failure> {
    let folder = absolute(&args.folder)?;
    let llpost = env::current_exe().map_err(|cause| Failure::io("find", Path::new("llpost"), &cause))?;
    let tools = args.dpcpp.as_deref().map(tools_of).transpose()?;
    fs::create_dir_all(&folder).map_err(|cause| Failure::io("make", &folder, &cause))?;
    // This comes first: it fails in the compiler's own folder, where the rest would do harm.
    link(&llpost, &folder.join(program(sycl_post_link::NAME)))?;
    if let Some(tools) = tools {
        mirror(&tools, &folder)?;
    }
    output::print(&format!("-B{}\n", folder.display()))
}

fn absolute(path: &Path) -> Result<PathBuf, Failure> {
    std::path::absolute(path).map_err(|cause| Failure::io("find", path, &cause))
}

fn tools_of(prefix: &Path) -> Result<PathBuf, Failure> {
    let tools = absolute(prefix)?.join("bin").join("compiler");
    if !tools.join(program(LINKER_WRAPPER)).is_file() {
        return Err(Failure::Message(format!(
            "there is no {LINKER_WRAPPER} in {}",
            tools.display()
        )));
    }
    Ok(tools)
}

/// Gives `folder` a linker wrapper of its own, and links to the other tools that it runs.
fn mirror(tools: &Path, folder: &Path) -> Result<(), Failure> {
    let unreadable = |cause: io::Error| Failure::io("read", tools, &cause);
    for entry in fs::read_dir(tools).map_err(unreadable)? {
        let name = entry.map_err(unreadable)?.file_name();
        let (tool, place) = (tools.join(&name), folder.join(&name));
        if name == program(LINKER_WRAPPER) {
            duplicate(&tool, &place).map_err(|cause| Failure::io("write", &place, &cause))?;
        } else if name == program(sycl_post_link::NAME) {
            link(&tool, &folder.join(program(intels_tool::LINK_NAME)))?;
        } else if tool.is_file() {
            link(&tool, &place)?;
        }
    }
    Ok(())
}

/// Makes a link at `place`, where at most an older link may be.
fn link(target: &Path, place: &Path) -> Result<(), Failure> {
    if fs::symlink_metadata(place).is_ok_and(|found| !found.is_symlink()) {
        return Err(Failure::Message(format!(
            "{} is no link, so it is not replaced",
            place.display()
        )));
    }
    remove(place)
        .and_then(|()| symlink(target, place))
        .map_err(|cause| Failure::io("write", place, &cause))
}

fn duplicate(file: &Path, place: &Path) -> io::Result<()> {
    let file = fs::canonicalize(file)?;
    // Copying over an earlier hard link would empty the compiler's own file.
    remove(place)?;
    fs::hard_link(&file, place).or_else(|_| fs::copy(&file, place).map(drop))
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
