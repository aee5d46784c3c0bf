//! The device code that clang puts in a variable of the host's module, where `-flto` leaves it.

use super::{Input, by_section};
use crate::bitcode::containers::{PACKAGE_SECTION, is_package};
use crate::error::{Error, ErrorKind};
use crate::ir::{Constant, Depth};

/// The name of the first such variable. Any others have a number after it.
const VARIABLE: &str = "llvm.embedded.object";

/// The bytes of each variable that holds offload packages.
pub fn packages(input: &dyn Input, threads: usize) -> Result<Vec<Vec<u8>>, Error> {
    input.index(threads)?;
    if input.find(VARIABLE.as_bytes()).is_none() {
        return Ok(Vec::new());
    }
    let entries = by_section(input).remove(PACKAGE_SECTION).unwrap_or_default();
    let mut selection = input.select(threads);
    entries.iter().for_each(|&entry| selection.need(entry, Depth::Whole));
    selection.close_with(&mut |_| Depth::Header);
    let part = selection.read()?;
    let mut packages = Vec::new();
    for entry in entries {
        let initializer = part.symbol(entry).and_then(|id| part.module.symbols[id].initializer());
        match initializer.and_then(|value| part.module.pools.as_constant(value)) {
            Some(Constant::Bytes(bytes)) if is_package(&part.module.pools[bytes]) => {
                packages.push(part.module.pools[bytes].to_vec())
            }
            _ => {
                let message =
                    format!("{} is damaged: `{}` holds no offload package", input.name(), input.display(entry));
                return Err(Error::new(ErrorKind::Format, message));
            }
        }
    }
    Ok(packages)
}
