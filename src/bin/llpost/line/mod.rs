//! The link line: the files, libraries and GPU that `link`, `split` and the questions take.

mod gpu;
mod search;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use llpost::{Dialect, LinkLine, Module, Options, Report, Source};

use self::gpu::GpuArgs;
use self::search::Found;
use crate::args::Reading;
use crate::console::Failure;
use crate::progress::Progress;
use crate::{depfile, input, spellings};

// What every command that links takes.
#[derive(Args)]
pub struct Line {
    /// The modules, objects and archives to link; - is standard input, which all commands but link read by default
    #[arg(value_name = "INPUT", value_hint = ValueHint::FilePath)]
    pub inputs: Vec<PathBuf>,
    /// Search libNAME.a, or FILE for -l:FILE, and take the members that are needed or that the host may use (repeatable)
    #[arg(short = 'l', value_name = "NAME")]
    archives: Vec<OsString>,
    /// Look for the libraries of -l in this folder (repeatable)
    #[arg(short = 'L', value_name = "DIR", value_hint = ValueHint::DirPath)]
    folders: Vec<PathBuf>,
    /// A library, which gives only what is needed (repeatable; of several that define a symbol, the first gives it)
    #[arg(long = "lib", value_name = "FILE", value_hint = ValueHint::FilePath)]
    libraries: Vec<PathBuf>,
    /// A module whose definitions win over those of the inputs, and of earlier such modules (repeatable)
    #[arg(long = "override", value_name = "FILE", value_hint = ValueHint::FilePath)]
    overriding: Vec<PathBuf>,
    #[command(flatten)]
    gpu: GpuArgs,
}

/// What a command tells the link beside its line.
pub struct Setting<'a> {
    pub reading: &'a Reading,
    /// That of the output.
    pub dialect: Option<Dialect>,
    pub is_verbose: bool,
    pub progress: &'a Progress,
}

impl Line {
    pub fn has_gpu(&self) -> bool {
        self.gpu.gpu().is_some()
    }

    /// Whether there is nothing to link. The only input is then the first of `inputs`, or else standard input.
    pub fn is_one_file(&self) -> bool {
        let has_more = !self.archives.is_empty() || !self.libraries.is_empty() || !self.overriding.is_empty();
        self.inputs.len() <= 1 && !has_more && !self.has_gpu()
    }

    pub fn first_input(&self) -> Option<&Path> {
        self.inputs.first().map(PathBuf::as_path)
    }

    /// Links. In `options`, it spells out the names that were given demangled, and takes away what the link has applied.
    pub fn link(&self, options: &mut Options, setting: &Setting) -> Result<(Module, Report), Failure> {
        let Setting { reading, progress, .. } = *setting;
        if self.inputs.is_empty() && self.archives.is_empty() {
            return Err(Failure::Usage(
                "no input: name a file to link, or - for standard input".to_owned(),
            ));
        }
        let mut gpu = self.gpu.gpu();
        if let Some(gpu) = &mut gpu {
            gpu.dialect = setting.dialect;
            options.target.get_or_insert_with(|| gpu.to_string());
        }
        let open_all = |paths: &[PathBuf]| -> Result<Vec<Source<'static>>, Failure> {
            let open = |path: &PathBuf| input::open_on_link_line(path, &reading.disassembler);
            progress.phase("read", || paths.iter().map(open).collect())
        };
        let (inputs, overriding) = (open_all(&self.inputs)?, open_all(&self.overriding)?);
        let (archives, libraries) = (open_all(&self.find_archives()?)?, open_all(&self.libraries)?);
        let sources: Vec<&Source> = [&inputs, &overriding, &archives, &libraries]
            .into_iter()
            .flatten()
            .collect();
        progress.phase("scan", || spellings::resolve(options, &sources));

        let mut line = LinkLine::default();
        line.inputs.extend(&inputs);
        line.overriding.extend(&overriding);
        line.archives.extend(&archives);
        line.libraries.extend(&libraries);
        let (modules, mut report) = progress.working("parse", || line.read(options))?;
        let (linked, linking) = match &gpu {
            None => progress.working("link", || llpost::link(modules, &line.libraries, options))?,
            Some(gpu) => {
                let open = |path: &PathBuf| progress.phase("read", || input::open(Some(path), &reading.disassembler));
                let of_vendor = self
                    .gpu
                    .open_libraries(gpu, &modules, options, setting.is_verbose, open)?;
                let all: Vec<&Source> = libraries.iter().chain(&of_vendor).collect();
                progress.phase("scan", || spellings::resolve(options, &[&sources[..], &all].concat()));
                let result = progress.working("link", || gpu.link(modules, &all, options))?;
                // They are applied, and what they named may be gone.
                options.definitions.clear();
                std::mem::forget(of_vendor);
                result
            }
        };
        report.append(linking);
        // The process ends soon, and unmapping a large file takes a while.
        std::mem::forget((inputs, overriding, archives, libraries));
        Ok((linked, report))
    }

    /// The files that `-l` names, each once, but for the shared libraries.
    fn find_archives(&self) -> Result<Vec<PathBuf>, Failure> {
        let mut paths = Vec::new();
        for name in &self.archives {
            match search::find(name, &self.folders)? {
                Found::SharedLibrary(path) => depfile::note_input(&path),
                Found::Archive(path) if paths.contains(&path) => {}
                Found::Archive(path) => paths.push(path),
            }
        }
        Ok(paths)
    }
}
