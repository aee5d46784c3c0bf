//! A pass of the user's.

use super::Journal;
use crate::{Error, Module, Options};

/// A rewrite of your own, which [`Pipeline::then_own`](crate::Pipeline::then_own) puts between llpost's passes. It is timed and
/// reported as they are, and [`Options::verify`] checks its result.
///
/// ```
/// use llpost::code::{Journal, Pass};
/// use llpost::{Action, Error, Module, Options, Pipeline};
///
/// struct NeverInline;
///
/// impl Pass for NeverInline {
///     fn name(&self) -> &'static str {
///         "never-inline"
///     }
///
///     fn run(&self, module: &mut Module, _: &Options, journal: &mut Journal) -> Result<(), Error> {
///         let functions = module.symbols().filter(|symbol| symbol.blocks().next().is_some());
///         for id in Vec::from_iter(functions.map(|symbol| symbol.id())) {
///             module.add_attribute(id, "noinline")?;
///             journal.count(Action::Rewritten, "function", 1);
///         }
///         Ok(())
///     }
/// }
///
/// let pipeline = Pipeline::new([llpost::Pass::Dce]).then_own(NeverInline).then([llpost::Pass::Inline]);
/// let mut module = Module::parse("define spir_kernel void @k() { ret void }  define void @dead() { ret void }")?;
/// let report = module.run(&pipeline, &Options::default())?;
/// assert_eq!(report.passes[1].to_string(), "never-inline: 1 function rewritten");
/// # Ok::<(), llpost::Error>(())
/// ```
pub trait Pass: Send + Sync {
    /// What reports and messages call it.
    fn name(&self) -> &'static str;

    /// Does its work, and notes in `journal` what it did.
    ///
    /// # Errors
    /// Any. The pipeline stops there and returns it.
    fn run(&self, module: &mut Module, options: &Options, journal: &mut Journal) -> Result<(), Error>;
}
