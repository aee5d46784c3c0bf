//! Runs passes, and times, reports and verifies each.

use super::Pass;
use crate::error::Error;
use crate::ir::Module;
use crate::report::Journal;
use crate::{Options, Report};

/// Runs the passes of one job.
pub struct Runner<'a> {
    options: &'a Options,
    report: &'a mut Report,
    /// Whether nothing has changed since the last `dce`, so that another would find nothing.
    is_pruned: bool,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Options, report: &'a mut Report) -> Self {
        Self {
            options,
            report,
            is_pruned: false,
        }
    }

    pub fn run(&mut self, module: &mut Module, passes: &[Pass]) -> Result<(), Error> {
        for &pass in passes {
            let (options, is_needless) = (self.options, pass == Pass::Dce && self.is_pruned);
            self.step(module, pass, |module, journal| {
                if is_needless {
                    Ok(false)
                } else {
                    pass.function()(module, options, journal)
                }
            })?;
        }
        Ok(())
    }

    /// Lets `work` do the job of `pass`, and times, reports and verifies that.
    pub fn step(
        &mut self,
        module: &mut Module,
        pass: Pass,
        work: impl FnOnce(&mut Module, &mut Journal) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut journal = Journal::new(pass.name(), self.options);
        let has_changed = self.report.timed(pass.name(), |_| work(module, &mut journal))?;
        journal.close(self.report);
        self.is_pruned = pass == Pass::Dce || self.is_pruned && !has_changed;
        if has_changed {
            module.forget_derived_tables();
        }
        if has_changed && self.options.verify {
            self.report.timed("verify", |_| {
                crate::verify::check(module, Some(pass.name()), self.options.threads)
            })?;
        }
        Ok(())
    }
}
