//! The files that a build gives to its device link.

use super::{Module, Source};
use crate::bitcode::containers::OffloadTarget;
use crate::gpu::processor::Processor;
use crate::load::{self, Input, LinkedInput};
use crate::{Error, ErrorKind, Options, Report, WarningKind, parallel};

/// The files of a link, which it reads together. That is faster than reading each, since the copies of a function that
/// will lose are left unread. Open the files of a build with [`Source::on_link_line`].
///
/// ```
/// use llpost::{LinkLine, Options, Source};
///
/// let main = Source::new("main.ll", "declare void @f()  define ptx_kernel void @k() { call void @f()  ret void }")?;
/// let needed = Source::new("f.ll", "define void @f() { ret void }  define void @beside_f() { ret void }")?;
/// let unneeded = Source::new("g.ll", "define void @g() { ret void }")?;
///
/// let mut line = LinkLine::default();
/// line.inputs.push(&main);
/// line.archives.extend([&needed, &unneeded]);
/// let (modules, _) = line.read(&Options::default())?;
/// let (linked, _) = llpost::link(modules, &[], &Options::default())?;
/// assert!(linked.symbol("beside_f").is_some() && linked.symbol("g").is_none());
/// # Ok::<(), llpost::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkLine<'a> {
    /// The files that are linked whole.
    pub inputs: Vec<&'a Source<'a>>,
    /// The files whose definitions win over all others, as after [`Module::override_others`].
    pub overriding: Vec<&'a Source<'a>>,
    /// The archives of `-l`. A module in one is taken whole, if it defines a name that is undefined so far, that the host
    /// could look up, or that [`Options::keep`] matches.
    pub archives: Vec<&'a Source<'a>>,
    /// The libraries that the link will be given. They are only checked for their targets here.
    pub libraries: Vec<&'a Source<'a>>,
}

impl LinkLine<'_> {
    /// The modules to give to [`link`](super::link()) or [`Gpu::link`](super::Gpu::link), all together: in one of them, a
    /// `linkonce` function or a debug type that another defines too may be only declared. Of `options`, only `threads`, `target`, `keep` and
    /// `verify` count.
    ///
    /// # Errors
    /// If a file is not valid, if the files give code for targets that cannot run together, or if a target is chosen and none has
    /// code for it.
    pub fn read(&self, options: &Options) -> Result<(Vec<Module>, Report), Error> {
        let mut report = Report::default();
        let inputs = report.timed("scan", |report| self.choose(options, report))?;
        let modules = report.timed("parse", |report| load::read_for_link(&inputs, options, report))?;
        Ok((modules.into_iter().map(Module::new).collect(), report))
    }

    /// The modules that take part.
    fn choose(&self, options: &Options, report: &mut Report) -> Result<Vec<LinkedInput<'_>>, Error> {
        let named: Vec<&Source> = self.inputs.iter().chain(&self.overriding).copied().collect();
        let choices = parallel::map(options.threads, named.clone(), |source| source.0.choose(options));
        let (mut inputs, mut targets, mut for_other_targets) = (Vec::new(), Targets::default(), Vec::new());
        for (position, (source, choice)) in named.iter().zip(choices).enumerate() {
            let choice = choice?;
            targets.add(source, choice.target, options)?;
            if choice.modules.is_empty() {
                for_other_targets.extend(choice.other_targets.map(|error| (source.name(), error)));
            }
            let overrides = position >= self.inputs.len();
            for chosen in choice.modules {
                inputs.push(LinkedInput {
                    input: chosen.input,
                    overrides,
                });
            }
        }

        report.warnings.extend(load::open_all(&inputs, options)?);

        for library in &self.libraries {
            targets.add(library, library.0.choose(options)?.target, options)?;
        }
        let mut members = Vec::new();
        for archive in &self.archives {
            let choice = archive.0.choose_members(options)?;
            targets.add(archive, choice.target, options)?;
            for member in choice.modules {
                member.input.index(options.threads)?;
                members.push(member);
            }
        }
        let whole: Vec<&dyn Input> = inputs.iter().map(|linked| linked.input).collect();
        for input in load::take_members(&whole, &members, options)? {
            inputs.push(LinkedInput {
                input,
                overrides: false,
            });
        }

        let Some(target) = &options.target else {
            return Ok(inputs);
        };
        if inputs.is_empty() {
            let none = Error::new(ErrorKind::Argument, format!("no input has device code for {target}"));
            return Err(for_other_targets.into_iter().next().map_or(none, |(_, error)| error));
        }
        for (name, _) in for_other_targets {
            let message = format!("{name} adds nothing, because its device code is not for {target}");
            report.warn(WarningKind::Mismatch.saying(message));
        }
        Ok(inputs)
    }
}

/// Each container chooses its target by itself, so a link checks that they have chosen alike.
#[derive(Default)]
struct Targets {
    /// Each target id, with the first file that gave code for it.
    seen: Vec<(String, String)>,
}

impl Targets {
    fn add(&mut self, source: &Source, target: Option<OffloadTarget>, options: &Options) -> Result<(), Error> {
        let Some(id) = target
            .filter(|target| !target.processor.is_empty())
            .map(|target| target.id())
        else {
            return Ok(());
        };
        // If the target is a GPU, every file has chosen a processor whose code runs on it.
        let is_gpu_named = options
            .target
            .as_ref()
            .is_some_and(|name| Processor::parse(name).is_ok());
        let fits = |other: &str| {
            let has_same_processor = id.split(':').next() == other.split(':').next();
            (is_gpu_named || has_same_processor) && !contradicts(&id, other) && !contradicts(other, &id)
        };
        if let Some((other, file)) = self.seen.iter().find(|(other, _)| !fits(other)) {
            let message = format!("{file} gives code for {other}, but {} for {id}", source.name());
            return Err(Error::new(ErrorKind::Argument, message).about("target"));
        }
        if self.seen.iter().all(|(other, _)| *other != id) {
            self.seen.push((id, source.name().to_owned()));
        }
        Ok(())
    }
}

/// Whether the second target id turns off a feature that the first turns on.
fn contradicts(on: &str, off: &str) -> bool {
    let mut turned_on = on.split(':').filter_map(|feature| feature.strip_suffix('+'));
    turned_on.any(|feature| off.split(':').any(|other| other.strip_suffix('-') == Some(feature)))
}
