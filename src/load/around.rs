//! Reads enough of an input to say why some symbols are live, or what uses them if they are dead.

use super::live::{LivePart, read_live};
use super::{Entry, Input};
use crate::Options;
use crate::gpu::later_calls;
use crate::ir::{DebugDetail, Module};
use crate::llvm::intrinsics::Namespace;
use crate::passes::dce::{self, Census};
use crate::report::Journal;

/// What is live, `entries`, and the users of those that are dead. `None` if all of the input must be read for that.
pub fn read_around(input: &dyn Input, entries: &[Entry], options: &Options) -> Option<Module> {
    // Stripping takes these away.
    if entries
        .iter()
        .any(|&entry| Namespace::resolve(&input.name_of(entry)) == Some(Namespace::Debug))
    {
        return None;
    }
    // No other use goes through debug info.
    let read = |also: &[Entry]| read_live(input, also, DebugDetail::Nothing, options);
    let mut found = read(&[])?;
    let is_dead = |entry: &Entry| !found.part.symbol(*entry).is_some_and(|id| found.live.contains(id));
    let mut dead: Vec<Entry> = entries.iter().copied().filter(is_dead).collect();
    if !dead.is_empty() {
        if may_have_silent_users(input, &dead) {
            return None;
        }
        dead.extend(input.users(&dead, options.threads)?);
        found = read(&dead)?;
    }
    let LivePart { mut part, roots, live } = found;
    let mut unheard = Journal::new("dce", options);
    dce::remove_dead(
        &mut part.module,
        roots,
        &live,
        Census::default(),
        options.threads,
        &mut unheard,
    );
    crate::passes::strip_debug::run(&mut part.module, options, &mut unheard).ok()?;
    Some(part.module)
}

/// Whether a symbol could use one of `entries` without naming it.
fn may_have_silent_users(input: &dyn Input, entries: &[Entry]) -> bool {
    let mut has_section = false;
    input.headers(entries, &mut |_, header| has_section |= header.section.is_some());
    let is_special = |entry: &Entry| later_calls::may_be_called_later(&input.name_of(*entry));
    has_section || entries.iter().any(is_special) || !input.associates(1).is_empty()
}
