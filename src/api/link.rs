//! Linking.

use super::{Module, Source};
use crate::link::ChosenGpu;
use crate::{Error, Options, Report};

/// Links modules, and takes from `libraries` what they need. Of `options`, `keep` can ask a library for more.
///
/// Only the needed parts of a library are parsed, and the library is not changed, so one can serve many links at once.
///
/// ```
/// use llpost::{Module, Options, Source};
///
/// let library = Source::new("math.ll", "define i32 @one() { ret i32 1 }  define i32 @two() { ret i32 2 }")?;
/// let program = Module::parse("declare i32 @one()  define i32 @main() { %x = call i32 @one()  ret i32 %x }")?;
/// let (linked, _) = llpost::link([program], &[&library], &Options::default())?;
/// assert!(linked.symbol("one").is_some_and(|one| one.is_definition()) && linked.symbol("two").is_none());
/// # Ok::<(), llpost::Error>(())
/// ```
///
/// # Errors
/// If the inputs are for different machines, if definitions, comdats or module flags conflict, if an input cannot be brought to the newest dialect among
/// them, or if a needed part of a library is not valid.
pub fn link(
    modules: impl IntoIterator<Item = Module>,
    libraries: &[&Source],
    options: &Options,
) -> Result<(Module, Report), Error> {
    link_for_machine(modules, libraries, None, options)
}

pub(super) fn link_for_machine(
    modules: impl IntoIterator<Item = Module>,
    libraries: &[&Source],
    gpu: Option<&ChosenGpu>,
    options: &Options,
) -> Result<(Module, Report), Error> {
    let modules = modules.into_iter().map(|module| module.0).collect();
    let (mut inputs, mut report) = (Vec::new(), Report::default());
    for library in libraries {
        inputs.extend(library.inputs(options)?);
    }
    let linked = crate::link::link_for_machine(modules, &inputs, gpu, options, &mut report)?;
    Ok((Module::new(linked), report))
}

impl Module {
    /// Makes its definitions win in a link, whatever the linkage of the others. Of several such modules, the last wins.
    pub fn override_others(&mut self) {
        self.0.overrides = true;
    }
    /// Checks that everything which live code needs is defined, except for intrinsics and what matches a glob of `allowed`.
    ///
    /// # Errors
    /// If something is not. The message shows how an entry point reaches it.
    pub fn require_defined(&self, allowed: &[String], options: &Options) -> Result<(), Error> {
        crate::link::require_defined(&self.0, allowed, options)
    }
}
