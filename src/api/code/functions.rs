//! Edits of whole functions.

use super::InstId;
use crate::api::edit::refusal;
use crate::collections::HashSet;
use crate::report::Journal;
use crate::transform::{self, CommonNodes};
use crate::{Action, Error, Module, Options, Report, SymbolId};

impl Module {
    /// Adds an `internal` copy of a function that is defined, with debug info of its own. Calls in it, of the original too, stay
    /// as they are.
    ///
    /// # Errors
    /// If the symbol has no body, or if the name is empty, is taken or belongs to LLVM.
    pub fn clone_function(&mut self, function: SymbolId, name: impl AsRef<[u8]>) -> Result<SymbolId, Error> {
        let (id, name) = (self.own(function)?, name.as_ref());
        self.refuse_if(
            id,
            "be cloned",
            self.0.symbols[id].body().is_none().then_some("it has no body"),
        )?;
        self.refuse_if(
            id,
            "be cloned",
            crate::gpu::roots::is_reserved(name).then_some("`llvm.` names belong to LLVM"),
        )?;
        let mut builder = self.builder();
        builder.free_name(name)?;
        let name = builder.name(name)?;
        let clone = transform::clone_function(builder.module, id, name, &mut CommonNodes::default());
        Ok(SymbolId::new(&self.0, clone))
    }

    /// Puts the bodies of their callees in place of these calls, as the pass `inline` does, but whatever `noinline` says. A callee
    /// that LLVM may discard goes with its last call, unless `options` make it a root. This takes a pass over the module, so inline
    /// many calls at once.
    ///
    /// # Errors
    /// If one is no direct call of a defined function, or if inlining it could change the program's meaning. The module is then as
    /// it was.
    pub fn inline_calls(&mut self, calls: &[InstId], options: &Options) -> Result<(), Error> {
        let mut chosen = HashSet::default();
        for call in calls {
            chosen.insert((call.function, call.find_in(&self.0)?));
        }
        let listing = Options {
            list_changes: true,
            ..options.clone()
        };
        let (mut copy, mut journal) = (self.0.clone(), Journal::new("inline", &listing));
        transform::inline(&mut copy, options, &mut journal, |_, site| {
            chosen.remove(&(site.caller, site.call))
        })?;
        let mut report = Report::default();
        journal.close(&mut report);
        if let Some(kept) = report.passes[0]
            .changes
            .iter()
            .find(|change| change.action == Action::Kept)
        {
            return Err(refusal(format!("`{}` cannot be inlined {}", kept.name, kept.detail)));
        } else if !chosen.is_empty() {
            return Err(refusal(
                "only a direct call of a defined function can be inlined".to_owned(),
            ));
        }
        copy.forget_derived_tables();
        *self = Self::new(copy);
        Ok(())
    }
}
