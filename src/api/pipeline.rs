//! Lists of passes, llpost's and the user's.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::str::FromStr;
use std::sync::Arc;

use super::{Module, code};
use crate::pipeline::{DEFAULT, DEFAULT_NAME, Runner};
use crate::report::Journal;
use crate::{Error, Options, Pass, Report};

/// Passes in the order that they run. It parses from, and displays as, their names joined by commas;
/// `default` names the default pipeline, and the empty string has no passes. [`code::Pass`] shows how to add one of your own.
///
/// ```
/// let pipeline: llpost::Pipeline = "dce,dce".parse()?;
/// assert_eq!(pipeline.passes(), [llpost::Pass::Dce; 2]);
/// # Ok::<(), llpost::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Pipeline {
    passes: Vec<Pass>,
    own: Vec<OwnPass>,
}

/// A pass of the user's.
struct OwnPass {
    /// How many of llpost's passes run before it.
    position: usize,
    /// A pipeline only calls it, so what a panic leaves in it is its own business.
    pass: AssertUnwindSafe<Arc<dyn code::Pass>>,
}

impl Clone for OwnPass {
    fn clone(&self) -> Self {
        Self {
            position: self.position,
            pass: AssertUnwindSafe(self.pass.0.clone()),
        }
    }
}

impl PartialEq for OwnPass {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && Arc::ptr_eq(&self.pass.0, &other.pass.0)
    }
}

impl Eq for OwnPass {}

impl Pipeline {
    /// The pipeline of these passes.
    pub fn new(passes: impl IntoIterator<Item = Pass>) -> Self {
        Self {
            passes: passes.into_iter().collect(),
            own: Vec::new(),
        }
    }

    /// Its passes that are llpost's, in order.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// Adds some of llpost's passes at the end.
    #[must_use]
    pub fn then(mut self, passes: impl IntoIterator<Item = Pass>) -> Self {
        self.passes.extend(passes);
        self
    }

    /// Adds a pass of your own at the end.
    #[must_use]
    pub fn then_own(mut self, pass: impl code::Pass + 'static) -> Self {
        self.own.push(OwnPass {
            position: self.passes.len(),
            pass: AssertUnwindSafe(Arc::new(pass)),
        });
        self
    }

    /// The passes before the first of the user's. They may run on a module of which only a part is read.
    pub(super) fn leading_passes(&self) -> &[Pass] {
        &self.passes[..self.own.first().map_or(self.passes.len(), |first| first.position)]
    }

    /// Runs all but the first `done` passes, which are among the leading ones.
    pub(super) fn run(
        &self,
        module: &mut Module,
        mut done: usize,
        options: &Options,
        report: &mut Report,
    ) -> Result<(), Error> {
        for OwnPass { position, pass } in &self.own {
            Runner::new(options, report).run(module.rewritten(), &self.passes[done..*position])?;
            done = *position;
            let mut journal = Journal::new(pass.name(), options);
            report.timed(pass.name(), |_| pass.run(module, options, &mut journal))?;
            journal.close(report);
            if options.verify {
                report.timed("verify", |_| {
                    crate::verify::check(&module.0, Some(pass.name()), options.threads)
                })?;
            }
        }
        Runner::new(options, report).run(module.rewritten(), &self.passes[done..])
    }
}

impl Default for Pipeline {
    fn default() -> Self {
        Self::new(DEFAULT)
    }
}

impl FromStr for Pipeline {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self, Error> {
        let mut passes = Vec::new();
        for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            if name == DEFAULT_NAME {
                passes.extend(DEFAULT)
            } else {
                passes.push(name.parse()?)
            }
        }
        Ok(Self::new(passes))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<&str> = self.passes.iter().map(|pass| pass.name()).collect();
        for own in self.own.iter().rev() {
            names.insert(own.position, own.pass.name());
        }
        f.write_str(&names.join(","))
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pipeline").field(&self.to_string()).finish()
    }
}
