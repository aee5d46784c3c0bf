//! `llpost._native`: the part of the Python package that calls the library. `_native.pyi` documents it for users.
//!
//! Every job runs inside `errors::detached`, so that other Python threads run meanwhile.

mod arguments;
mod errors;
mod gpu;
mod module;
mod records;
mod source;
mod views;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::gpu::Gpu;
    #[pymodule_export]
    use crate::module::{Module, link};
    #[pymodule_export]
    use crate::source::Source;
    #[pymodule_export]
    use crate::views::{Block, Instruction, Value};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
