//! Changing a module's dialect.

use super::Module;
use crate::{Dialect, Error, Options, Warning};

impl Module {
    /// Rewrites the module so that the reader of `dialect` takes it, as text or as bitcode. Of `options`, only `threads`
    /// counts.
    ///
    /// It works on a copy, which costs time and memory that [`Module::into_dialect`] saves.
    ///
    /// # Errors
    /// If the module has something that the dialect cannot say. The module is then as it was.
    pub fn convert(&mut self, dialect: Dialect, options: &Options) -> Result<Vec<Warning>, Error> {
        let (converted, warnings) = self.clone().into_dialect(dialect, options)?;
        *self = converted;
        Ok(warnings)
    }

    /// Like [`Module::convert`], for a caller that has no use for the module if it cannot be converted.
    ///
    /// # Errors
    /// If the module has something that the dialect cannot say.
    pub fn into_dialect(mut self, dialect: Dialect, options: &Options) -> Result<(Self, Vec<Warning>), Error> {
        let warnings = crate::dialect::convert(self.rewritten(), dialect, options.threads)?;
        Ok((self, warnings))
    }
}
