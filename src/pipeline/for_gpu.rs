//! What follows a link with a GPU's device libraries.

use super::{DEFAULT, Pass, Runner};
use crate::analysis::UseGraph;
use crate::collections::HashSet;
use crate::dialect::{self, BackEnd};
use crate::error::Error;
use crate::gpu::choices::Choices;
use crate::ir::{IdSet, Linkage, Module, SymbolId};
use crate::passes::{fold_constants, linkage};
use crate::transform::retarget;
use crate::{Options, Report};

/// The visible names that a program defines. Any other that is defined after the link came from a library.
pub struct OwnNames(HashSet<Vec<u8>>);

impl OwnNames {
    pub fn of(programs: &[&Module]) -> Self {
        let mut names = HashSet::default();
        for program in programs {
            for (id, symbol) in program.symbols.iter() {
                if symbol.is_definition()
                    && !symbol.linkage.is_local()
                    && symbol.linkage != Linkage::AvailableExternally
                {
                    names.insert(program.name_of(id).to_vec());
                }
            }
        }
        Self(names)
    }

    /// The definitions that came from libraries: the visible ones, and the local ones that those use.
    fn others(&self, linked: &Module, uses: &UseGraph) -> IdSet<SymbolId> {
        let is_local = |id: SymbolId| linked.symbols[id].linkage.is_local();
        let is_given = |id: SymbolId| {
            let symbol = &linked.symbols[id];
            symbol.is_definition()
                && !matches!(symbol.linkage, Linkage::Appending | Linkage::AvailableExternally)
                && (is_local(id) || !self.0.contains(linked.name_of(id)))
        };
        let visible = linked
            .symbols
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| !is_local(id) && is_given(id));
        uses.reach_by_mentions(visible, |id| !is_given(id))
            .into_iter()
            .filter(|&id| is_given(id))
            .collect()
    }
}

/// Makes the libraries' code the program's own, settles their choices, inlines, and runs the default pipeline.
pub fn run(
    module: &mut Module,
    own_names: &OwnNames,
    choices: &Choices,
    back_end: BackEnd,
    options: &Options,
    report: &mut Report,
) -> Result<(), Error> {
    let mut options = options.clone();
    // Of two definitions of one key, the later counts.
    options.definitions.splice(..0, choices.reflect_keys());
    let mut runner = Runner::new(&options, report);
    runner.step(module, Pass::Internalize, |module, journal| {
        dialect::call_math_library(module, back_end, options.threads)?;
        let uses = UseGraph::new(module);
        let library = own_names.others(module, &uses);
        retarget(module, choices, &library);
        linkage::internalize_library(module, &uses, &library, &options, journal)?;
        Ok(true)
    })?;
    // Folding first shows the inliner the true sizes, and which calls are left.
    runner.run(module, &[Pass::FoldConstants, Pass::Dce])?;
    if choices.switches.inline != Some(false) {
        runner.run(module, &[Pass::Inline])?;
        runner.step(module, Pass::FoldConstants, |module, journal| {
            Ok(fold_constants::run_again(module, &options, journal))
        })?;
    }
    runner.run(module, &DEFAULT)
}
