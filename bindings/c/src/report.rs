//! Reports, as C reads them.

use std::ffi::c_char;

use crate::memory::{Store, give};

/// What a job did, and what it warns of.
#[repr(C)]
pub struct Report {
    warnings: *const *const Warning,
    warning_count: usize,
    passes: *const *const PassReport,
    pass_count: usize,
}

/// Something that is no error, but that the user should hear of.
#[repr(C)]
pub struct Warning {
    /// Such as `no entry point` or `unused option`.
    kind: *const c_char,
    /// For a person to read.
    message: *const c_char,
}

/// What one pass did. Linking counts as a pass named `link`.
#[repr(C)]
pub struct PassReport {
    name: *const c_char,
    /// The counts in one line, for a person to read.
    summary: *const c_char,
    counts: *const *const Count,
    count_count: usize,
    /// Empty without llpost_options_set_list_changes.
    changes: *const *const Change,
    change_count: usize,
}

/// How often a pass did one action, such as `removed`, to one kind of thing, such as `function`.
#[repr(C)]
pub struct Count {
    action: *const c_char,
    kind: *const c_char,
    count: usize,
}

/// One thing that a pass did.
#[repr(C)]
pub struct Change {
    action: *const c_char,
    kind: *const c_char,
    name: *const c_char,
    /// How or why, for a person to read. May be empty.
    detail: *const c_char,
}

/// Gives C the report, if it has asked for it.
pub fn deliver(report: &llpost::Report, place: Option<&mut *mut Report>) {
    let Some(place) = place else { return };
    *place = give(|store| Report {
        warnings: store.list(&report.warnings, warning),
        warning_count: report.warnings.len(),
        passes: store.list(&report.passes, pass),
        pass_count: report.passes.len(),
    });
}

pub fn deliver_warnings(warnings: Vec<llpost::Warning>, place: Option<&mut *mut Report>) {
    let mut report = llpost::Report::default();
    report.warnings = warnings;
    deliver(&report, place);
}

pub fn warning(warning: &llpost::Warning, store: &mut Store) -> Warning {
    Warning {
        kind: store.string(warning.kind.name()),
        message: store.string(&warning.message),
    }
}

fn pass(pass: &llpost::PassReport, store: &mut Store) -> PassReport {
    PassReport {
        name: store.string(pass.pass),
        summary: store.string(pass.to_string()),
        counts: store.list(&pass.counts, |count, store| Count {
            action: store.string(count.action.name()),
            kind: store.string(count.kind),
            count: count.count,
        }),
        count_count: pass.counts.len(),
        changes: store.list(&pass.changes, |change, store| Change {
            action: store.string(change.action.name()),
            kind: store.string(change.kind),
            name: store.string(&change.name),
            detail: store.string(&change.detail),
        }),
        change_count: pass.changes.len(),
    }
}
