//! Linking with a GPU's device libraries.

use std::fmt;
use std::str::FromStr;

use super::link::link_for_machine;
use super::{Module, Source};
use crate::dialect::BackEnd;
use crate::gpu::choices::{Choices, GpuSwitches, LibraryFile};
use crate::gpu::families::{Family, UNSTATED};
use crate::gpu::processor::Processor;
use crate::link::ChosenGpu;
use crate::pipeline::for_gpu::{self, OwnNames};
use crate::{Dialect, Error, ErrorKind, Options, Report, ir};

/// A GPU to link for. It parses from, and displays as, a name such as `sm_80`, `gfx90a` or `gfx90a:xnack-`.
///
/// [`Gpu::library_files`] says which of the vendor's files a program needs. Open each as a [`Source`], once for any
/// number of links, and give them to [`Gpu::link`].
///
/// ```
/// use llpost::{Gpu, Module, Options, Source};
///
/// let mut gpu: Gpu = "sm_80".parse()?;
/// gpu.switches.flush_denormals = Some(true);
/// let programs = [Module::parse(
///     "declare i32 @flushes()
///      define ptx_kernel void @k(ptr %p) { %x = call i32 @flushes()  store i32 %x, ptr %p  ret void }",
/// )?];
/// assert_eq!(gpu.library_files(&programs)?[0].name, "libdevice.10.bc");
///
/// let library = Source::new(
///     "libdevice.10.bc",
///     r#"@key = private constant [11 x i8] c"__CUDA_FTZ\00"
///        declare i32 @__nvvm_reflect(ptr)
///        define i32 @flushes() { %x = call i32 @__nvvm_reflect(ptr @key)  ret i32 %x }"#,
/// )?;
/// let (linked, _) = gpu.link(programs, &[&library], &Options::default())?;
/// linked.require_defined(&[], &Options::default())?;
/// assert!(String::from_utf8_lossy(&linked.to_bytes()).contains("store i32 1, ptr %p"));
/// # Ok::<(), llpost::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gpu {
    processor: Processor,
    /// The choices that the caller makes.
    pub switches: GpuSwitches,
    /// The dialect that the result will be [converted](Module::convert) to, if any. Some defaults depend on it, and
    /// so does the math that is taken from the libraries.
    pub dialect: Option<Dialect>,
}

impl Gpu {
    /// The files that clang would link with these modules, in its order, but for those that would only define a constant
    /// which the modules define.
    ///
    /// # Errors
    /// If the modules were compiled for another GPU, or a switch contradicts them or does not fit the GPU.
    pub fn library_files<'a>(&self, modules: impl IntoIterator<Item = &'a Module>) -> Result<Vec<LibraryFile>, Error> {
        Ok(self.choices(&inner(modules))?.files())
    }

    /// Links as [`link`](super::link()) does, and makes what comes from `libraries` local, with the program's target and floating-point
    /// attributes. It calls their functions for the math that the back end lacks, and then runs `fold-constants`, `inline` and the default pipeline. Undefined symbols are left for
    /// [`Module::require_defined`].
    ///
    /// # Errors
    /// As [`Gpu::library_files`], [`link`](super::link()) and [`Module::run`].
    pub fn link(
        &self,
        modules: impl IntoIterator<Item = Module>,
        libraries: &[&Source],
        options: &Options,
    ) -> Result<(Module, Report), Error> {
        let mut modules: Vec<Module> = modules.into_iter().collect();
        let choices = self.choices(&inner(&modules))?;
        let own_names = OwnNames::of(&inner(&modules));
        // The link would otherwise take a library's triple, which names no real system.
        if modules.iter().all(|module| Family::of(&module.0) == &UNSTATED)
            && let Some(Module(first, _)) = modules.first_mut()
        {
            first.header.triple = Some(ir::Triple::parse(self.processor.triple().as_bytes()));
        }
        let triple = ir::Triple::parse(self.processor.triple().as_bytes());
        let gpu = ChosenGpu {
            machine: choices.machine(),
            back_end: BackEnd::new(&triple, self.dialect),
        };
        let (Module(mut linked, _), mut report) = link_for_machine(modules, libraries, Some(&gpu), options)?;
        for_gpu::run(&mut linked, &own_names, &choices, gpu.back_end, options, &mut report)?;
        Ok((Module::new(linked), report))
    }

    fn choices(&self, programs: &[&ir::Module]) -> Result<Choices<'_>, Error> {
        Choices::make(
            &self.processor,
            self.switches,
            self.dialect.map(|dialect| dialect.release),
            programs,
        )
    }
}

fn inner<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Vec<&'a ir::Module> {
    modules.into_iter().map(|module| &module.0).collect()
}

impl FromStr for Gpu {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let processor = Processor::parse(name).map_err(|problem| Error::new(ErrorKind::Argument, problem))?;
        Ok(Self {
            processor,
            switches: GpuSwitches::default(),
            dialect: None,
        })
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.processor.fmt(f)
    }
}
