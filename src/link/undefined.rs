//! Refuses a module whose live code needs what nothing defines.

use petgraph::Direction;

use crate::Options;
use crate::analysis::{Paths, Roots, UseGraph, undefined};
use crate::error::{Error, ErrorKind};
use crate::glob::Globs;
use crate::gpu::later_calls::is_in_openmp_runtime;
use crate::gpu::roots::is_openmp_device;
use crate::ir::{Module, SymbolId};

pub fn require_defined(module: &Module, allowed: &[String], options: &Options) -> Result<(), Error> {
    const MOST_SYMBOLS: usize = 20;
    const LONGEST_PATH: usize = 24;
    let (roots, uses, allowed) = (
        Roots::find(module, options)?,
        UseGraph::new(module),
        Globs::new(allowed),
    );
    let mut missing = undefined(module, &uses.live(&roots));
    missing.retain(|&id| !allowed.is_match(module.name_of(id)));
    if !missing.is_empty() && is_openmp_device(module) {
        // The runtime's paths for faults and for debugging need a C library, until OpenMP's optimizer removes them.
        let is_in_runtime = |id: SymbolId| is_in_openmp_runtime(module.name_of(id));
        let starts = roots.reasons.keys().chain(&roots.pointer_targets).copied();
        let needed_by_program = uses.reach_by_mentions(starts, is_in_runtime);
        missing.retain(|id| needed_by_program.binary_search(id).is_ok());
    }
    if missing.is_empty() {
        return Ok(());
    }
    // A path from an entry point says the most, so other roots only explain what those do not reach.
    let mut paths = Paths::new(Direction::Outgoing);
    paths.extend(&uses, roots.entry_points(module));
    paths.extend(&uses, roots.reasons.keys().copied());
    paths.extend(&uses, roots.pointer_targets.iter().copied());
    let describe = |&id: &SymbolId| {
        let mut names: Vec<String> = paths
            .path(&uses, id)
            .unwrap_or_default()
            .iter()
            .map(|(step, _)| module.display_symbol(*step))
            .collect();
        if names.len() > LONGEST_PATH {
            names.splice(LONGEST_PATH / 2..names.len() - LONGEST_PATH / 2, ["...".to_owned()]);
        }
        format!("`{}`, needed through {}", module.display_symbol(id), names.join(" -> "))
    };
    let mut lines: Vec<String> = missing.iter().take(MOST_SYMBOLS).map(describe).collect();
    if missing.len() > MOST_SYMBOLS {
        lines.push(format!("and {} more", missing.len() - MOST_SYMBOLS));
    }
    let symbols = if missing.len() == 1 { "a symbol" } else { "symbols" };
    Err(Error::new(
        ErrorKind::Link,
        format!("live code needs {symbols} that nothing defines:"),
    )
    .listing(lines))
}
