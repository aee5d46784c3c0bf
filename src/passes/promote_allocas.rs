//! `promote-allocas`: turns stack slots that are only loaded and stored into values.
//!
//! It never touches an `optnone` function, nor a slot whose address is put to any other use.

use crate::Options;
use crate::error::Error;
use crate::ir::{AttrIndex, AttrKind, Module};
use crate::report::Journal;
use crate::transform::Promoter;

pub fn run(module: &mut Module, _: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let (mut promoter, mut has_changed) = (Promoter::new(module), false);
    for id in module.symbols.ids() {
        if !module.has_attr_at(&module.symbols[id], AttrIndex::Function, &[AttrKind::OptimizeNone]) {
            has_changed |= promoter.function(module, id, journal);
        }
    }
    Ok(has_changed)
}
