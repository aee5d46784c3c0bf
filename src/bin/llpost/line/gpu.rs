//! `llpost link --gpu`: its switches, and where the vendors keep their libraries.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use llpost::{Gpu, LibraryFile, Module, Options, Source};

use crate::console::{self, Failure};
use crate::query::names::printable;

/// Where the files lie below what the user may name: their own folder, or an installation of CUDA or of ROCm.
const FOLDERS: [&str; 5] = ["", "nvvm/libdevice", "libdevice", "amdgcn/bitcode", "bitcode"];

#[derive(Args)]
#[command(next_help_heading = "GPU")]
pub struct GpuArgs {
    /// Link as a compiler for this GPU does, such as sm_80, gfx90a or gfx90a:xnack-; implies --target, and for link --no-undefined
    #[arg(long, value_name = "ARCH")]
    gpu: Option<Gpu>,
    /// libdevice, a CUDA folder, or ROCm's folder or its bitcode folder; -v lists the files that are taken
    #[arg(long, value_name = "PATH", requires = "gpu", value_hint = ValueHint::AnyPath)]
    device_libs: Option<PathBuf>,
    /// Both --finite-math and --unsafe-math
    #[arg(long, requires = "gpu")]
    fast_math: bool,
    /// Let library functions assume that there are no NaNs and no infinities
    #[arg(long, requires = "gpu", value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    finite_math: Option<bool>,
    /// Let library functions trade accuracy for speed
    #[arg(long, requires = "gpu", value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    unsafe_math: Option<bool>,
    /// Treat denormal floats as zero, in the program too
    #[arg(long, requires = "gpu", value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    flush_denormals: Option<bool>,
    /// Make library functions round float division and square root correctly
    #[arg(long, requires = "gpu", value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    correctly_rounded_divide_sqrt: Option<bool>,
    /// The size of a wavefront: 32 or 64
    #[arg(long, requires = "gpu", value_name = "N")]
    wavefront_size: Option<u32>,
    /// The version of AMD's code objects, such as 5
    #[arg(long, requires = "gpu", value_name = "N", value_parser = clap::value_parser!(u32).range(4..100))]
    code_object_version: Option<u32>,
    /// Inline nothing, as a build for a debugger wants
    #[arg(long, requires = "gpu")]
    no_inline: bool,
}

impl GpuArgs {
    /// The GPU with its switches, if one is named.
    pub fn gpu(&self) -> Option<Gpu> {
        let (mut gpu, fast) = (self.gpu.clone()?, self.fast_math.then_some(true));
        gpu.switches.finite_math = self.finite_math.or(fast);
        gpu.switches.unsafe_math = self.unsafe_math.or(fast);
        gpu.switches.flush_denormals = self.flush_denormals;
        gpu.switches.correctly_rounded_divide_sqrt = self.correctly_rounded_divide_sqrt;
        gpu.switches.wavefront_size = self.wavefront_size;
        gpu.switches.code_object_version = self.code_object_version;
        gpu.switches.inline = self.no_inline.then_some(false);
        Some(gpu)
    }

    /// Opens the device libraries that `modules` need.
    pub fn open_libraries(
        &self,
        gpu: &Gpu,
        modules: &[Module],
        options: &Options,
        is_verbose: bool,
        open: impl Fn(&PathBuf) -> Result<Source<'static>, Failure>,
    ) -> Result<Vec<Source<'static>>, Failure> {
        let Some(place) = &self.device_libs else {
            return Ok(Vec::new());
        };
        let files = gpu.library_files(modules)?;
        let is_folder = place
            .metadata()
            .map_err(|cause| Failure::io("read", place, &cause))?
            .is_dir();
        if !is_folder && files.len() > 1 {
            return Err(Failure::Message(format!(
                "{gpu} needs a folder of device libraries, not {}",
                place.display()
            )));
        }
        let has_any = |folder: &PathBuf| files.iter().any(|file| find(folder, file).is_some());
        let folder = FOLDERS
            .iter()
            .map(|below| place.join(below))
            .find(has_any)
            .unwrap_or_else(|| place.clone());
        let mut sources: Vec<Source> = Vec::new();
        for file in &files {
            let Some(path) = (if is_folder {
                find(&folder, file)
            } else {
                Some(place.clone())
            }) else {
                let is_read = |constant: &str| {
                    sources.iter().any(|source| {
                        source
                            .symbol_names(options)
                            .iter()
                            .any(|it| **it == *constant.as_bytes())
                    })
                };
                if file.constant.is_none_or(is_read) {
                    let path = folder.join(&file.name);
                    return Err(Failure::Message(format!(
                        "{gpu} needs the device library {}, which is missing",
                        path.display()
                    )));
                }
                continue;
            };
            if is_verbose {
                console::say(&format!("device library: {}", printable(&path.to_string_lossy())));
            }
            sources.push(open(&path)?);
        }
        Ok(sources)
    }
}

/// Older releases of ROCm have `.amdgcn.bc` for `.bc`.
fn find(folder: &Path, file: &LibraryFile) -> Option<PathBuf> {
    let path = folder.join(&file.name);
    [path.clone(), path.with_extension("amdgcn.bc")]
        .into_iter()
        .find(|path| path.is_file())
}
