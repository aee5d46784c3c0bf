//! Chooses a target among those that a file has code for.

use crate::bitcode::containers::OffloadTarget;
use crate::collections::IndexSet;
use crate::error::{Error, ErrorKind};
use crate::gpu::processor::Processor;

/// The target that `wanted` stands for. `all` is not empty.
pub fn choose(file: &str, all: &IndexSet<&OffloadTarget>, wanted: Option<&str>) -> Result<OffloadTarget, Error> {
    let meant = meant_by(wanted.unwrap_or_default(), all);
    if let Some((first, others)) = meant.split_first()
        && let Some(joined) = others
            .iter()
            .try_fold(first.clone(), |joined, other| joined.joined(other))
    {
        return Ok(joined);
    }
    let problem = match wanted {
        Some(wanted) if meant.is_empty() => format!("no target of {file} has `{wanted}` in its name"),
        Some(wanted) => format!("several targets of {file} have `{wanted}` in their names"),
        None => format!("{file} holds code for several targets"),
    };
    let names = all.iter().map(|target| target.name.clone());
    Err(Error::new(ErrorKind::Argument, format!("{problem}; it has:"))
        .listing(names)
        .about("target"))
}

/// Whether `wanted` stands for any of the targets.
pub fn has_any(all: &IndexSet<&OffloadTarget>, wanted: &str) -> bool {
    !meant_by(wanted, all).is_empty()
}

/// Of the targets for other processors whose code runs on the GPU `wanted`, the one that is nearest to it.
pub fn nearest_that_runs(all: &IndexSet<&OffloadTarget>, wanted: &str) -> Option<OffloadTarget> {
    let gpu = Processor::parse(wanted).ok()?;
    let runs_code_for = |processor: &str, stated: &str| (gpu.vendor.runs_code_for)(processor, stated.as_bytes());
    let mut nearest: Option<OffloadTarget> = None;
    for target in all {
        let other = Processor {
            name: target.processor.clone(),
            ..gpu.clone()
        };
        let request = OffloadTarget::of_image(gpu.triple(), &other.to_string());
        let is_nearer = |earlier: &OffloadTarget| runs_code_for(&target.processor, &earlier.processor);
        if target.serves(&request) && runs_code_for(&gpu.name, &other.name) && nearest.as_ref().is_none_or(is_nearer) {
            nearest = Some(target.with_id(&other.to_string()));
        }
    }
    nearest
}

/// Each target that `wanted` may mean, by the first rule that gives any.
fn meant_by(wanted: &str, all: &IndexSet<&OffloadTarget>) -> Vec<OffloadTarget> {
    // A GPU may have several names.
    let wanted = &Processor::parse(wanted).map_or(wanted.to_owned(), |gpu| gpu.to_string());
    // A whole target id may set features that the code leaves open.
    let (head, features) = wanted.split_at(wanted.find(':').unwrap_or(wanted.len()));
    let is_id = !head.is_empty() && features.split(':').skip(1).all(|feature| feature.ends_with(['+', '-']));
    let mut meant = Vec::new();
    for target in all.iter().filter(|target| is_id && !target.processor.is_empty()) {
        let request = target.with_id(&format!("{}{features}", target.processor));
        if target.name.split(':').next().is_some_and(|name| name.ends_with(head)) && target.serves(&request) {
            meant.push(request);
        }
    }
    // `sm_90` is in `sm_90a` too, so a name that ends in the text comes first.
    if meant.is_empty() && !wanted.is_empty() {
        meant.extend(
            all.iter()
                .filter(|target| target.name.ends_with(wanted))
                .map(|&target| target.clone()),
        );
    }
    if meant.is_empty() {
        meant.extend(
            all.iter()
                .filter(|target| target.name.contains(wanted))
                .map(|&target| target.clone()),
        );
    }
    // Code that names no processor serves every GPU of its triple.
    if meant.is_empty()
        && let Ok(gpu) = Processor::parse(wanted)
    {
        let request = OffloadTarget::of_image(gpu.triple(), wanted);
        meant.extend(
            all.iter()
                .filter(|target| target.serves(&request))
                .map(|target| target.with_id(wanted)),
        );
    }
    meant
}
