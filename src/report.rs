//! What a job did.

use std::fmt;
use std::time::Duration;

use crate::Warning;

/// What a job did, and what it warns of.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// One entry for each pass that ran, in order. Linking counts as a pass named `link`.
    pub passes: Vec<PassReport>,
    /// Things that are no error, but that the user should hear of.
    pub warnings: Vec<Warning>,
    /// How long each phase took. Empty where there is no clock, as in WebAssembly.
    pub timings: Vec<Timing>,
}

/// What one pass did. It displays as one line of counts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassReport {
    /// The name of the pass.
    pub pass: &'static str,
    /// How often it did each kind of thing.
    pub counts: Vec<Count>,
    /// Each change to something that has a name, if [`Options::list_changes`](crate::Options::list_changes) is set.
    pub changes: Vec<Change>,
}

/// What a pass did to something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// It is gone.
    Removed,
    /// It has a new copy.
    Cloned,
    /// It became one with its equal.
    Merged,
    /// It was changed in place.
    Rewritten,
    /// It was considered and left alone.
    Kept,
}

/// How often a pass did one action to one kind of thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// What was done.
    pub action: Action,
    /// The kind of thing, in the singular: `function`, `metadata node`.
    pub kind: &'static str,
    /// How many.
    pub count: usize,
}

/// One thing that a pass did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// What was done.
    pub action: Action,
    /// The kind of thing, as in [`Count::kind`].
    pub kind: &'static str,
    /// Its name.
    pub name: String,
    /// How or why, for a person to read. May be empty.
    pub detail: String,
}

/// How long a phase took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// `scan`, `parse`, `link`, or the name of a pass.
    pub phase: &'static str,
    /// Its wall time.
    pub duration: Duration,
}

impl Action {
    /// The action as reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Cloned => "cloned",
            Self::Merged => "merged",
            Self::Rewritten => "rewritten",
            Self::Kept => "kept",
        }
    }
}

impl fmt::Display for PassReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.pass)?;
        for (position, Count { action, kind, count }) in self.counts.iter().enumerate() {
            let plural = match count {
                1 => "",
                _ if kind.ends_with('s') => "es",
                _ => "s",
            };
            write!(
                f,
                "{} {count} {kind}{plural} {}",
                if position > 0 { "," } else { "" },
                action.name()
            )?;
        }
        if self.counts.is_empty() {
            write!(f, " nothing to do")
        } else {
            Ok(())
        }
    }
}

impl Report {
    pub(crate) fn warn(&mut self, warning: Warning) {
        // A pass may run twice, and would repeat itself. Only a few warnings can be general enough for that.
        if !self.warnings.iter().take(64).any(|earlier| *earlier == warning) {
            self.warnings.push(warning);
        }
    }

    /// Adds the report of a later job.
    pub fn append(&mut self, later: Self) {
        self.passes.extend(later.passes);
        self.timings.extend(later.timings);
        later.warnings.into_iter().for_each(|warning| self.warn(warning));
    }

    pub(crate) fn timed<T>(&mut self, phase: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        // Asking the time panics on this target.
        let start = (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(std::time::Instant::now);
        let result = work(self);
        self.timings.extend(start.map(|start| Timing {
            phase,
            duration: start.elapsed(),
        }));
        result
    }
}

/// Where a pass notes what it does. That becomes its entry in the [`Report`].
pub struct Journal {
    entry: PassReport,
    warnings: Vec<Warning>,
    lists_changes: bool,
}

impl Journal {
    pub(crate) fn new(pass: &'static str, options: &crate::Options) -> Self {
        let entry = PassReport {
            pass,
            counts: Vec::new(),
            changes: Vec::new(),
        };
        Self {
            entry,
            warnings: Vec::new(),
            lists_changes: options.list_changes,
        }
    }

    /// Counts things that have no names worth listing.
    pub fn count(&mut self, action: Action, kind: &'static str, count: usize) {
        match self
            .entry
            .counts
            .iter_mut()
            .find(|found| (found.action, found.kind) == (action, kind))
        {
            Some(found) => found.count += count,
            None if count > 0 => self.entry.counts.push(Count { action, kind, count }),
            None => {}
        }
    }

    /// Counts one thing. `describe` gives its name and the detail, and is only called if changes are listed.
    pub fn note(&mut self, action: Action, kind: &'static str, describe: impl FnOnce() -> (String, String)) {
        self.count(action, kind, 1);
        if self.lists_changes {
            let (name, detail) = describe();
            self.entry.changes.push(Change {
                action,
                kind,
                name,
                detail,
            });
        }
    }

    pub(crate) fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        self.warnings.extend(warnings);
    }

    pub(crate) fn close(self, report: &mut Report) {
        report.passes.push(self.entry);
        self.warnings.into_iter().for_each(|warning| report.warn(warning));
    }
}
