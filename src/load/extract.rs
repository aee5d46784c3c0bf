//! Reads some named symbols, with declarations of what they use or with all that they reach.

use super::catalog::Catalog;
use super::live::{need_whole, needed_unmentioned};
use super::{Entry, Input};
use crate::error::Error;
use crate::ir::{Depth, Id, Module};
use crate::transform::Excerpt;

/// A module in which the excerpt for `entries` is whole. `None` if the input has a fault.
pub fn read_excerpt(input: &dyn Input, entries: &[Entry], has_all_uses: bool, threads: usize) -> Option<Module> {
    /// Each alias of an alias takes a round.
    const ROUNDS: usize = 8;
    let (mut selection, catalog) = (input.select(threads), Catalog::new(input));
    need_whole(&mut *selection, entries.to_vec());
    if has_all_uses {
        need_whole(
            &mut *selection,
            input.associates(threads).into_values().flatten().collect(),
        );
    }
    selection.need_tables(|_| true);
    for _ in 0..ROUNDS {
        selection.close_with(&mut |_| if has_all_uses { Depth::Whole } else { Depth::Header });
        let mut part = selection.read().ok()?;
        let named: Vec<_> = entries.iter().filter_map(|&entry| part.symbol(entry)).collect();
        let excerpt = Excerpt::new(&part.module, &named, has_all_uses);
        let mut needed: Vec<Entry> = excerpt.defined.iter().map(|id| part.entries[id.index()]).collect();
        if has_all_uses {
            needed.extend(needed_unmentioned(
                &excerpt.uses.needs,
                |id| excerpt.defined.contains(id),
                &catalog,
            ));
            needed.extend(super::live::named_in_strings(&part.module, input));
        }
        if !need_whole(&mut *selection, needed) {
            excerpt.cut_out(&mut part.module);
            return Some(part.module);
        }
    }
    None
}

/// The definitions among `symbols` that `globs` match. Each must match some.
pub fn matching<T>(
    globs: &[String],
    file: &str,
    definitions: impl Iterator<Item = (T, impl AsRef<[u8]>)>,
) -> Result<Vec<T>, Error> {
    let (patterns, mut is_matched) = (crate::Globs::new(globs), vec![false; globs.len()]);
    let (mut found, mut names) = (Vec::new(), Vec::new());
    for (symbol, name) in definitions {
        let matching = patterns.matching(name.as_ref());
        matching.iter().for_each(|&position| is_matched[position] = true);
        if !matching.is_empty() {
            found.push(symbol);
        }
        names.push(name);
    }
    let Some(unmatched) = is_matched.iter().position(|is_matched| !is_matched) else {
        return Ok(found);
    };
    let wanted = &globs[unmatched];
    let near = crate::error::suggestion(wanted, names.iter().map(|name| crate::ir::string::lossy(name.as_ref())));
    Err(Error::new(
        crate::ErrorKind::Argument,
        format!("{file} defines no symbol `{wanted}`{near}"),
    ))
}
