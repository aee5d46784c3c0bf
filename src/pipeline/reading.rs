//! Reads an input of any format and runs passes on it. When they start with `dce`, dead symbols are not read.

use super::{Pass, Runner};
use crate::error::Error;
use crate::ir::{DebugDetail, Depth, Id, Module};
use crate::load::{Input, LivePart, PartialModule, open, read_all, read_live};
use crate::passes::dce::{self, Census};
use crate::report::Action;
use crate::{Options, Report};

pub fn read_and_run(
    input: &dyn Input,
    passes: &[Pass],
    options: &Options,
    report: &mut Report,
) -> Result<Module, Error> {
    let warning = report.timed("scan", |_| open(input, options))?;
    report.warnings.extend(warning);
    let mut passes = passes.to_vec();
    // Either order gives the same, and this one reads the least.
    if let [strip, Pass::Dce, ..] = passes[..]
        && detail_after(strip) != DebugDetail::All
    {
        passes.swap(0, 1);
    }
    // On any fault the whole input is read, so that the message does not depend on what was skipped.
    let live_part = match &passes[..] {
        [Pass::Dce, rest @ ..] if !options.verify => {
            let detail = rest.first().map_or(DebugDetail::All, |&next| detail_after(next));
            report.timed("parse", |_| read_live(input, &[], detail, options))
        }
        _ => None,
    };
    let Some(LivePart {
        part: PartialModule { mut module, entries },
        roots,
        live,
    }) = live_part
    else {
        let mut module = report.timed("parse", |report| match read_for_stripping(input, &passes, options) {
            Some(module) => Ok(module),
            None => read_all(input, options, report),
        })?;
        return Runner::new(options, report).run(&mut module, &passes).map(|()| module);
    };
    let mut runner = Runner::new(options, report);
    runner.step(&mut module, Pass::Dce, |module, journal| {
        let mut live_entries = live.iter().map(|id| entries[id.index()]).peekable();
        let mut has_removed = false;
        for entry in input.entries() {
            if live_entries.next_if_eq(&entry).is_none() {
                has_removed = true;
                journal.note(Action::Removed, input.category(entry).name(), || {
                    (input.display(entry), String::new())
                });
            }
        }
        let before = input.census().unwrap_or_else(|| Census::of(module));
        Ok(dce::remove_dead(module, roots, &live, before, options.threads, journal) | has_removed)
    })?;
    runner.run(&mut module, &passes[1..]).map(|()| module)
}

/// How much debug info a pass leaves.
fn detail_after(pass: Pass) -> DebugDetail {
    match pass {
        Pass::StripDebug => DebugDetail::Nothing,
        Pass::StripToLineTables => DebugDetail::Lines,
        _ => DebugDetail::All,
    }
}

/// Every symbol, without the debug nodes that the first pass drops. `None` if it drops none, or on a fault.
fn read_for_stripping(input: &dyn Input, passes: &[Pass], options: &Options) -> Option<Module> {
    let detail = detail_after(*passes.first()?);
    if detail == DebugDetail::All || options.verify {
        return None;
    }
    let mut selection = input.select(options.threads);
    selection.limit_debug_info(detail);
    input
        .entries()
        .into_iter()
        .for_each(|entry| selection.need(entry, Depth::Whole));
    selection.need_tables(|_| true);
    selection.close();
    selection.read().ok().map(|part| part.module)
}
