//! A parsed module.

use std::{fmt, io};

use std::sync::OnceLock;

use super::Source;
use super::holders::Holders;
use crate::pipeline::Runner;
use crate::text::Printer;
use crate::{Error, Options, Pipeline, Report, ir};

/// A whole module. It owns its data, and is `Send`, `Sync` and `Clone`.
///
/// ```
/// use llpost::{Module, Options};
///
/// let mut module = Module::parse("@used = global i8 0  @unused = global i8 1")?;
/// let mut options = Options::default();
/// options.keep.push("used".into());
/// module.run(&"dce".parse()?, &options)?;
/// assert_eq!(module.to_bytes(), b"@used = global i8 0\n");
/// # Ok::<(), llpost::Error>(())
/// ```
#[derive(Clone)]
pub struct Module(pub(crate) ir::Module, pub(super) OnceLock<Box<Holders>>);

impl Module {
    pub(crate) fn new(module: ir::Module) -> Self {
        Self(module, OnceLock::new())
    }
    /// Reads all of a text or of some bitcode, which messages call `<input>`. [`Source`] takes a name, and can skip dead code.
    ///
    /// # Errors
    /// If the text is not valid.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(Source::new("<input>", text.as_ref())?
            .run(&Pipeline::new([]), &Options::default())?
            .0)
    }

    /// Runs the passes of `pipeline`.
    ///
    /// # Errors
    /// If `options` do not fit the module, or a pass meets something that it cannot lower. The module is still
    /// whole then, with the passes before that one applied.
    pub fn run(&mut self, pipeline: &Pipeline, options: &Options) -> Result<Report, Error> {
        self.1.take();
        let mut report = Report::default();
        Runner::new(options, &mut report).run(&mut self.0, pipeline.passes())?;
        Ok(report)
    }

    /// Checks what LLVM's verifier checks in ordinary code: types, dominance, linkage and debug locations. Of
    /// `options`, only `threads` counts. It returns warnings of what only some releases refuse.
    ///
    /// A module does not keep its text, so places are only lines. [`Options::verify`] gives columns too.
    ///
    /// ```
    /// let module = llpost::Module::parse("define i64 @f(i32 %x) { ret i32 %x }")?;
    /// let error = module.verify(&llpost::Options::default()).unwrap_err();
    /// assert_eq!(error.message(), "the function returns `i64`, not `i32`");
    /// # Ok::<(), llpost::Error>(())
    /// ```
    ///
    /// # Errors
    /// If LLVM would refuse the module. [`Error::faults`] lists up to 20.
    pub fn verify(&self, options: &Options) -> Result<Vec<crate::Warning>, Error> {
        crate::verify::check(&self.0, None, options.threads)
    }

    /// What differs between this module and `new`, item by item. The names and numbers of locals, the numbers of nodes,
    /// attribute groups, unnamed symbols and unnamed types, the order of items and of attachments, the order of the
    /// attributes of a function, a call or a parameter, and the name of the source do not count.
    pub fn differences(&self, new: &Self) -> Vec<crate::Difference> {
        crate::diff::differences(&self.0, &new.0)
    }

    /// The module as text. It is bytes, since strings in IR need not be UTF-8.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.write(&mut text, &Options::default())
            .expect("writing to memory does not fail");
        text
    }

    /// The module as bitcode, for the release that it was read from or [converted](Self::convert) to. A text does
    /// not state its release, so it is written for the oldest that has all that it uses. Of `options`, only `threads`
    /// counts, and the bytes do not depend on it.
    ///
    /// ```
    /// let module = llpost::Module::parse("@answer = constant i32 42")?;
    /// let bitcode = module.to_bitcode(&llpost::Options::default())?;
    /// assert_eq!(llpost::Module::parse(bitcode)?.to_bytes(), module.to_bytes());
    /// # Ok::<(), llpost::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the module is ill typed, or has an attribute, a flag or a debug field whose number llpost does not know.
    pub fn to_bitcode(&self, options: &Options) -> Result<Vec<u8>, Error> {
        crate::verify::check_types(&self.0, options.threads)?;
        let release = self
            .0
            .dialect
            .release
            .unwrap_or_else(|| crate::dialect::oldest_release(&self.0, options.threads));
        crate::bitcode::write(&self.0, release.min(ir::NEWEST_RELEASE), options.threads)
    }

    /// Prints the module to `sink`, in large pieces, so it needs no buffering. Of `options`, only `threads` counts.
    ///
    /// # Errors
    /// Those of `sink`.
    pub fn write(&self, sink: impl io::Write, options: &Options) -> io::Result<()> {
        Printer::new(&self.0).write(sink, options.threads)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("name", &self.0.name)
            .finish_non_exhaustive()
    }
}
