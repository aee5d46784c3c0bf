//! Changing a module's dialect.

use super::Module;
use crate::{Dialect, Error, Options, Warning};

impl Module {
    /// Rewrites the module so that the reader of `dialect` takes it, as text or as bitcode. Of `options`, only `threads`
    /// counts.
    ///
    /// # Errors
    /// If the module has something that the dialect cannot say. It is then left half converted, and of no use.
    pub fn convert(&mut self, dialect: Dialect, options: &Options) -> Result<Vec<Warning>, Error> {
        self.1.take();
        crate::dialect::convert(&mut self.0, dialect, options.threads)
    }
}
