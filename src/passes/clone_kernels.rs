//! `clone-kernels`: gives each kernel that is called an ordinary function to be called instead.

use crate::Options;
use crate::error::Error;
use crate::ir::Module;
use crate::report::Journal;
use crate::transform::clone_called_kernels;

pub fn run(module: &mut Module, _: &Options, journal: &mut Journal) -> Result<bool, Error> {
    Ok(clone_called_kernels(module, journal))
}
