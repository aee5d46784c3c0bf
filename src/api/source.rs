//! Input that is not yet parsed.

use std::borrow::Cow;
use std::{fmt, io};

use super::Module;
use crate::load::Input;
use crate::text::{self, Text};
use crate::{Error, Options, Pipeline, Report, load};

/// Textual LLVM IR that is not parsed yet.
///
/// The first job scans it for its top-level items, which is fast, and the scan is kept. Jobs parse only the items that
/// they need, so one `Source` of a device library can serve any number of links, from any number of threads.
///
/// ```
/// use llpost::{Options, Pipeline, Source};
///
/// let text = "define spir_kernel void @k() { ret void } define void @unused() { ret void }";
/// let (module, report) = Source::new("app.ll", text)?.run(&Pipeline::default(), &Options::default())?;
/// assert_eq!(module.to_bytes(), b"define spir_kernel void @k() {\n  ret void\n}\n");
/// assert_eq!(report.passes[0].to_string(), "dce: 1 function removed");
/// # Ok::<(), llpost::Error>(())
/// ```
pub struct Source<'a>(pub(crate) Box<dyn Input + 'a>);

impl<'a> Source<'a> {
    /// Takes bytes, borrowed or owned, without copying them. `name` is what messages call them.
    ///
    /// # Errors
    /// If they are over 2 GiB, or are bitcode or another format that is not textual IR.
    pub fn new(name: impl Into<String>, bytes: impl AsRef<[u8]> + Send + Sync + 'a) -> Result<Self, Error> {
        Text::new(name.into(), Box::new(bytes)).map(|text| Self(Box::new(text)))
    }

    /// Reads to the end of `reader`, and scans the text while it arrives.
    ///
    /// # Errors
    /// As [`Source::new`], and if reading fails.
    pub fn read(name: impl Into<String>, reader: impl io::Read) -> Result<Self, Error> {
        Text::read(name.into(), reader).map(|text| Self(Box::new(text)))
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The names of the symbols that it defines or declares, found without parsing. Of `options`, only `threads` counts.
    pub fn symbol_names(&self, options: &Options) -> Vec<Cow<'_, [u8]>> {
        if self.0.index(options.threads).is_err() {
            return Vec::new();
        }
        self.0.entries().into_iter().map(|entry| self.0.name_of(entry)).filter(|name| !name.is_empty()).collect()
    }

    /// Parses the text and runs `pipeline`. If that starts with `dce`, dead items are never parsed, so a fault in
    /// one may go unnoticed; an empty pipeline parses, and so checks, everything.
    ///
    /// # Errors
    /// If the text is not valid, or `options` do not fit it.
    pub fn run(&self, pipeline: &Pipeline, options: &Options) -> Result<(Module, Report), Error> {
        let mut report = Report::default();
        let module = load::run(&*self.0, pipeline.passes(), options, &mut report)?;
        Ok((Module::new(module), report))
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// Text as llpost reads it: without a byte order mark, and as UTF-8 if the mark says UTF-16. [`Source`] does this
/// itself; it serves other files, such as lists of names.
///
/// # Errors
/// If it is broken UTF-16.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    text::plain_text(bytes)
}
