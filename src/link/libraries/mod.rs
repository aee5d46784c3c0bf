//! Finds what each library must give, and reads only that.

mod providers;
mod search;

use self::search::Search;
use crate::Options;
use crate::dialect::BackEnd;
use crate::error::Error;
use crate::glob::Globs;
use crate::ir::{Depth, Id, IdSet, Mention, Mentions, Module, SymbolId, Visit};
use crate::load::{self, Input, PartialModule, Selection};
use crate::report::Journal;
use crate::transform::sweep;

/// For each library that gives anything, a module of what it gives.
pub fn needed_parts(
    programs: &[Module],
    libraries: &[&dyn Input],
    back_end: Option<BackEnd>,
    options: &Options,
    journal: &mut Journal,
) -> Result<Vec<Module>, Error> {
    if libraries.is_empty() {
        return Ok(Vec::new());
    }
    for &library in libraries {
        journal.warn(load::open(library, options)?);
        if options.verify {
            journal.warn(library.read_verified(options.threads)?.1);
        }
    }
    let mut search = Search::new(programs, libraries, back_end, options);
    for program in programs {
        search.want_uses_of(program);
    }
    if !options.keep.is_empty() {
        search.want_matching(&Globs::new(&options.keep));
    }
    // What a definition needs without mentioning it shows only once it is read.
    const MOST_ROUNDS: usize = 16;
    let mut parts: Vec<Option<Module>> = libraries.iter().map(|_| None).collect();
    for round in 1.. {
        let grown = search.select();
        if grown.is_empty() {
            break;
        }
        for library in grown {
            let Some(selection) = search.selection(library) else {
                continue;
            };
            let part = read(libraries[library], selection, options)?;
            search.want_needs_of(&part);
            parts[library] = Some(part);
        }
        // Real chains of such needs are short. Ending a longer one at once keeps the time linear.
        if round == MOST_ROUNDS {
            search.want_everything();
        }
    }
    // A library may give nothing just because it is cut off.
    for (library, _) in libraries.iter().zip(&parts).filter(|(_, part)| part.is_none()) {
        let mut nothing = library.select(options.threads);
        nothing.close_with(&mut |_| Depth::Header);
        nothing.read()?;
    }
    Ok(parts.into_iter().flatten().collect())
}

fn read(library: &dyn Input, selection: &mut dyn Selection, options: &Options) -> Result<Module, Error> {
    // A fault elsewhere in the input may be the cause of one in these parts.
    let first_fault = |in_part: Error| library.read_all(options.threads).err().unwrap_or(in_part);
    let PartialModule { mut module, entries } = selection.read().map_err(first_fault)?;
    // What is not whole is either given by another input, or only named by metadata.
    let (whole, stubs): (Vec<SymbolId>, Vec<SymbolId>) = module
        .symbols
        .ids()
        .into_iter()
        .partition(|id| selection.depth(entries[id.index()]) == Depth::Whole);
    let mut kept: IdSet<SymbolId> = whole.iter().copied().collect();
    let found = |mention: Mention| {
        if let Mention::Symbol(id) = mention {
            kept.insert(id);
        }
    };
    let mut mentions = Mentions::new(&module.pools, found);
    whole.iter().for_each(|&id| mentions.symbol(&module.symbols[id]));
    stubs.into_iter().for_each(|id| module.make_declaration(id));
    sweep(&mut module, &kept, 1);
    Ok(module)
}
