//! What each release spells differently, and the rewrites between releases.

mod name;

pub use self::name::Dialect;
use crate::error::Error;
use crate::ir::Module;
use crate::warning::Warning;

pub fn convert(module: &mut Module, dialect: Dialect) -> Result<Vec<Warning>, Error> {
    module.dialect.set_release(dialect.release);
    Ok(Vec::new())
}
