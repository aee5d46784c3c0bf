//! The device code that clang puts in variables of the host's module, where `-flto` leaves it.

use super::{Input, by_section};
use crate::bitcode::containers::{self, Contents, DEVICE_SECTIONS};
use crate::error::Error;
use crate::ir::{Constant, Depth};

/// A module that embeds device code has one of these symbols, so no other module's headers need be searched.
const SIGNS: [&str; 3] = ["llvm.embedded.object", "__hip_fatbin_wrapper", "__cuda_fatbin_wrapper"];

pub fn contents(input: &dyn Input, threads: usize) -> Result<Contents<'static>, Error> {
    input.index(threads)?;
    if SIGNS.iter().all(|name| input.find(name.as_bytes()).is_none()) {
        return Ok(Contents::default());
    }
    let (mut sections, mut selection, mut entries) = (by_section(input), input.select(1), Vec::new());
    for section in DEVICE_SECTIONS {
        for entry in sections.remove(section).unwrap_or_default() {
            selection.need(entry, Depth::Whole);
            entries.push((section, entry));
        }
    }
    selection.close_with(&mut |_| Depth::Header);
    let part = selection.read()?;
    let (module, mut variables) = (&part.module, Vec::new());
    for (section, entry) in entries {
        let initializer = part.symbol(entry).and_then(|id| module.symbols[id].initializer());
        // Anything but a string is refused as an empty section is.
        let bytes = match initializer.and_then(|value| module.pools.as_constant(value)) {
            Some(Constant::Bytes(bytes)) => module.pools[bytes].to_vec(),
            _ => Vec::new(),
        };
        variables.push((section, bytes));
    }
    containers::contents_of_variables(input.name(), variables)
}
