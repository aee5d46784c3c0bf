//! Changing a module's dialect.

use super::Module;
use crate::{Dialect, Error, Options, Warning};

impl Module {
    /// Rewrites the module so that the reader of `dialect` takes it, as text or as bitcode.
    ///
    /// # Errors
    /// If the module has something that the dialect cannot say. It is then left half converted, and of no use.
    pub fn convert(&mut self, dialect: Dialect) -> Result<Vec<Warning>, Error> {
        self.convert_with(dialect, &Options::default())
    }

    /// Like [`Self::convert`], on as many threads as `options` allow.
    ///
    /// # Errors
    /// As for [`Self::convert`].
    pub fn convert_with(&mut self, dialect: Dialect, options: &Options) -> Result<Vec<Warning>, Error> {
        self.1.take();
        crate::dialect::convert(&mut self.0, dialect, options.threads)
    }
}
