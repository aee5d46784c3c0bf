//! A parsed module.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::{fmt, io};

use super::Source;
use super::code::Tables;
use super::holders::Holders;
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
pub struct Module(pub(crate) ir::Module, pub(super) EditState);

/// What edits remember of a module, so that each costs what it touches.
#[derive(Clone, Default)]
pub(super) struct EditState {
    pub holders: OnceLock<Box<Holders>>,
    pub tables: Tables,
    /// Whether the use-list orders and summaries, which any edit makes wrong, are gone already.
    pub is_edited: bool,
}

impl Module {
    pub(crate) fn new(module: ir::Module) -> Self {
        Self(module, EditState::default())
    }

    /// The module, about to be changed in a way that keeps all ids and all mentions of symbols.
    pub(super) fn edited(&mut self) -> &mut ir::Module {
        if !std::mem::replace(&mut self.1.is_edited, true) {
            self.0.forget_derived_tables();
        }
        &mut self.0
    }

    /// The module, about to be changed in any way. Only the ids of symbols stay valid.
    pub(super) fn rewritten(&mut self) -> &mut ir::Module {
        self.1 = EditState::default();
        self.0.identity.outdate_values();
        &mut self.0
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
        let mut report = Report::default();
        pipeline.run(self, 0, options, &mut report)?;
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

    /// The module as bitcode, for [`Options::dialect`], or else for the release that it was read from or [converted](Self::convert)
    /// to. A text does not state its release, so it is written for the oldest that has all that it uses. Of `options`, only
    /// `dialect` and `threads` count, and the bytes do not depend on the threads.
    ///
    /// ```
    /// let module = llpost::Module::parse("@answer = constant i32 42")?;
    /// let bitcode = module.to_bitcode(&llpost::Options::default())?;
    /// assert_eq!(llpost::Module::parse(bitcode)?.to_bytes(), module.to_bytes());
    /// # Ok::<(), llpost::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the module is ill typed, has something that the dialect cannot say, or has an attribute, a flag or a debug field whose number llpost does not know.
    pub fn to_bitcode(&self, options: &Options) -> Result<Vec<u8>, Error> {
        let module = &self.in_dialect_of(options)?.0;
        crate::verify::check_types(module, options.threads)?;
        let oldest = || crate::dialect::oldest_release(module, options.threads);
        let release = module.dialect.release.unwrap_or_else(oldest);
        crate::bitcode::write(module, release.min(ir::NEWEST_RELEASE), options.threads)
    }

    /// The module as text, for [`Options::dialect`] if that is set. Of `options`, only that and `threads` count.
    ///
    /// # Errors
    /// If the module has something that the dialect cannot say.
    pub fn print(&self, options: &Options) -> Result<Vec<u8>, Error> {
        let mut text = Vec::new();
        let written = Printer::new(&self.in_dialect_of(options)?.0, options.threads).write(&mut text, options.threads);
        written.expect("writing to memory does not fail");
        Ok(text)
    }

    fn in_dialect_of(&self, options: &Options) -> Result<Cow<'_, Self>, Error> {
        Ok(match options.dialect {
            Some(dialect) => Cow::Owned(self.clone().into_dialect(dialect, options)?.0),
            None => Cow::Borrowed(self),
        })
    }

    /// Prints the module to `sink`, in large pieces, so it needs no buffering. Of `options`, only `dialect` and `threads` count.
    ///
    /// # Errors
    /// Those of `sink`, and one that holds an [`Error`] if the dialect cannot say the module.
    pub fn write(&self, sink: impl io::Write, options: &Options) -> io::Result<()> {
        let module = self.in_dialect_of(options).map_err(io::Error::other)?;
        Printer::new(&module.0, options.threads).write(sink, options.threads)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("name", &self.0.name)
            .finish_non_exhaustive()
    }
}
