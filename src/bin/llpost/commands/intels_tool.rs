//! Finds and runs Intel's own `sycl-post-link`, for the jobs that the shim refuses.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::sycl_post_link::NAME;
use crate::console::{self, Failure};
use crate::query::names::printable;

/// The link that `install-shims --dpcpp` leaves beside the shim.
pub const LINK_NAME: &str = "sycl-post-link-of-intel";
/// It is set for the tool, so that no chain of shims and scripts goes round.
const HANDED_ON: &str = "LLPOST_HANDED_ON";

pub fn program(name: &str) -> OsString {
    format!("{name}{}", env::consts::EXE_SUFFIX).into()
}

/// The tool of the compiler that runs the shim, else the one that `--dpcpp` named, else that of the `icpx` on the path.
pub fn find(shim: &Path) -> Option<PathBuf> {
    if env::var_os(HANDED_ON).is_some() {
        return None;
    }
    let mut candidates = Vec::new();
    candidates.extend(parent_program().map(|driver| driver.with_file_name(program(NAME))));
    candidates.push(shim.with_file_name(program(LINK_NAME)));
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        let Ok(driver) = fs::canonicalize(folder.join(program("icpx"))) else {
            continue;
        };
        // DPC++ 2022 has its tools in the second.
        candidates.extend(["compiler", "../bin-llvm"].map(|tools| driver.with_file_name(tools).join(program(NAME))));
    }
    let own = env::current_exe().and_then(fs::canonicalize).ok()?;
    let mut found = candidates.into_iter().filter_map(|path| fs::canonicalize(path).ok());
    found.find(|path| *path != own && path.is_file())
}

#[cfg(target_os = "linux")]
fn parent_program() -> Option<PathBuf> {
    fs::read_link(format!("/proc/{}/exe", std::os::unix::process::parent_id())).ok()
}

#[cfg(not(target_os = "linux"))]
fn parent_program() -> Option<PathBuf> {
    None
}

/// Says why the job is handed on, and ends as the tool does.
pub fn run(tool: &Path, arguments: &[OsString], reason: &str) -> Result<(), Failure> {
    console::say(&printable(&format!(
        "llpost: note: {} takes this job: {reason}",
        tool.display()
    )));
    let status = Command::new(tool).args(arguments).env(HANDED_ON, "1").status();
    match status.map_err(|cause| Failure::io("run", tool, &cause))?.code() {
        Some(0) => Ok(()),
        Some(code) => Err(Failure::Announced(u8::try_from(code).unwrap_or(1))),
        None => Err(Failure::Message(format!("{} was killed", tool.display()))),
    }
}
