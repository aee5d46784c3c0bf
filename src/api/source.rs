//! Input that is not yet parsed.

use std::borrow::Cow;
use std::io::Read;
use std::{fmt, io};

use super::Module;

use crate::bitcode::Bytes;
use crate::load::{File, Input, LinkedInput, Role};
use crate::pipeline::{Runner, read_and_run};
use crate::reading::read_more;
use crate::text::{self, Text};
use crate::{Error, ErrorKind, Options, Pipeline, Report, link, load};

/// LLVM IR that is not read yet: text, bitcode, or an archive, a bundle or an object that holds some.
///
/// The first job scans it for its symbols, which is fast, and the scan is kept. Jobs read only the parts that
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
pub struct Source<'a>(pub(super) File<'a>);

impl<'a> Source<'a> {
    /// Takes bytes, borrowed or owned, without copying them. `name` is what messages call them.
    ///
    /// # Errors
    /// If they are over 2 GiB, are in a format that holds no IR, or are cut off. A thin archive needs
    /// [`Source::with_members`].
    pub fn new(name: impl Into<String>, bytes: impl AsRef<[u8]> + Send + Sync + 'a) -> Result<Self, Error> {
        Self::with_members(name, bytes, |_| Err(io::Error::other("only its bytes were given")))
    }

    /// Like [`Source::new`], where `open` reads a member of a thin archive, given the path that the archive has for it.
    ///
    /// # Errors
    /// As [`Source::new`], and if `open` fails.
    pub fn with_members(
        name: impl Into<String>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'a,
        mut open: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        File::new(name.into(), Bytes::new(bytes), Role::Named, &mut open).map(Self)
    }

    /// Like [`Source::with_members`], for any file that a build gives to its linker. If [`Options::target`] chooses a target,
    /// the file may have no device code for it, as a host's object has none, and then adds nothing to a link.
    ///
    /// # Errors
    /// If the bytes are over 2 GiB or are cut off, and if `open` fails.
    pub fn on_link_line(
        name: impl Into<String>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'a,
        mut open: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        File::new(name.into(), Bytes::new(bytes), Role::OnLinkLine, &mut open).map(Self)
    }

    /// Reads to the end of `reader`, and scans a text while it arrives.
    ///
    /// # Errors
    /// As [`Source::new`], and if reading fails.
    pub fn read(name: impl Into<String>, mut reader: impl io::Read) -> Result<Self, Error> {
        const LONGEST_MAGIC: u64 = 64;
        let (name, mut bytes) = (name.into(), Vec::new());
        let failed = |cause: io::Error| Error::new(ErrorKind::Io, format!("cannot read {name}: {cause}"));
        reader
            .by_ref()
            .take(LONGEST_MAGIC)
            .read_to_end(&mut bytes)
            .map_err(failed)?;
        if !load::is_packed(&bytes) {
            return Text::read(name, io::Cursor::new(bytes).chain(reader)).map(|text| Self(File::of_text(text)));
        }
        while read_more(&mut reader, &mut bytes, 0).map_err(failed)? {}
        Self::new(name, bytes)
    }

    pub(crate) fn inputs(&self, options: &Options) -> Result<Vec<&dyn Input>, Error> {
        let choice = self.0.choose(options)?;
        Ok(choice.modules.into_iter().map(|chosen| chosen.input).collect())
    }

    /// The processor and features of the target that `options` choose from it, such as `gfx90a:xnack+`. `None` if it has
    /// no parts that name a processor. Of `options`, only `threads` and `target` count.
    ///
    /// # Errors
    /// If `options` do not choose one of its targets, or the code for that target is no IR.
    pub fn target_id(&self, options: &Options) -> Result<Option<String>, Error> {
        let target = self.0.choose(options)?.target;
        Ok(target
            .filter(|target| !target.processor.is_empty())
            .map(|target| target.id()))
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The names of the symbols that it defines or declares, found without reading them. Of `options`, only
    /// `threads` and `target` count.
    pub fn symbol_names(&self, options: &Options) -> Vec<Cow<'_, [u8]>> {
        let mut names = Vec::new();
        for input in self.inputs(options).unwrap_or_default() {
            if input.index(options.threads).is_ok() {
                names.extend(
                    input
                        .entries()
                        .into_iter()
                        .map(|entry| input.name_of(entry))
                        .filter(|name| !name.is_empty()),
                );
            }
        }
        names
    }

    /// Reads the module and runs `pipeline`. If that starts with `dce`, dead symbols are not read, so a fault in one may
    /// go unnoticed; an empty pipeline reads every symbol. Several modules, as in an archive, are linked, and of a function
    /// that many define only the copy that wins is read.
    ///
    /// # Errors
    /// If the input is not valid, or `options` do not fit it.
    pub fn run(&self, pipeline: &Pipeline, options: &Options) -> Result<(Module, Report), Error> {
        let (mut report, leading) = (Report::default(), pipeline.leading_passes());
        let module = match report.timed("scan", |_| self.inputs(options))?[..] {
            [only] => read_and_run(only, leading, options, &mut report)?,
            ref several => {
                let inputs = several.iter().map(|&input| LinkedInput {
                    input,
                    overrides: false,
                });
                let inputs: Vec<LinkedInput> = inputs.collect();
                report.warnings.extend(load::open_all(&inputs, options)?);
                let parts = report.timed("parse", |report| load::read_for_link(&inputs, options, report))?;
                let mut linked = link::link_and_report(parts, &[], options, &mut report)?;
                linked.name.clone_from(&self.0.name);
                Runner::new(options, &mut report).run(&mut linked, leading)?;
                linked
            }
        };
        let mut module = Module::new(module);
        pipeline.run(&mut module, leading.len(), options, &mut report)?;
        Ok((module, report))
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("name", &self.name())
            .finish_non_exhaustive()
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
