//! Changing a module's dialect.

use super::Module;
use crate::{Dialect, Error, Warning};

impl Module {
    /// Rewrites the module so that the reader of `dialect` takes it, as text or as bitcode.
    ///
    /// # Errors
    /// If the module has something that the dialect cannot say.
    pub fn convert(&mut self, dialect: Dialect) -> Result<Vec<Warning>, Error> {
        self.1.take();
        crate::dialect::convert(&mut self.0, dialect)
    }
}
