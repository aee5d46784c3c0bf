//! A parsed module.

use std::{fmt, io};

use super::Source;
use crate::text::Printer;
use crate::{Error, Options, Pipeline, Report, ir, passes};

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
pub struct Module(pub(crate) ir::Module);

impl Module {
    /// Parses all of a text, which messages call `<input>`. [`Source`] takes a name, and can skip dead code.
    ///
    /// # Errors
    /// If the text is not valid.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Source::new("<input>", text.as_ref())?.0.parse(0).map(Self)
    }

    /// Runs the passes of `pipeline`.
    ///
    /// # Errors
    /// If `options` do not fit the module, or a pass meets something that it cannot lower. The module is still
    /// whole then, with the passes before that one applied.
    pub fn run(&mut self, pipeline: &Pipeline, options: &Options) -> Result<Report, Error> {
        let mut report = Report::default();
        passes::run(&mut self.0, pipeline.passes(), options, &mut report).map(|()| report)
    }

    /// The module as text. It is bytes, since strings in IR need not be UTF-8.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.write(&mut text, &Options::default()).expect("writing to memory does not fail");
        text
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
        f.debug_struct("Module").field("name", &self.0.name).finish_non_exhaustive()
    }
}
