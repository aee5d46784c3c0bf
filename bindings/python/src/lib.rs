//! `llpost._native`: the part of the Python package that calls the library. `_native.pyi` documents it for users.
//!
//! All work on IR happens inside `Python::detach`, so that other Python threads run meanwhile.

mod arguments;
mod module;
mod records;
mod source;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::module::{Module, link};
    #[pymodule_export]
    use crate::source::Source;
}
