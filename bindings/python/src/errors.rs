//! The library's errors, and its panics, as `llpost.Error`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::prelude::*;

use crate::records::record;

/// Runs `work` without the GIL. PyO3 would raise a panic as something that `except Exception` does not catch.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|_| Err(internal("a panic")))
}

pub fn exception(error: llpost::Error) -> PyErr {
    raise(&error.to_string(), error.kind().name(), error.message(), error.location())
}

pub fn internal(cause: &str) -> PyErr {
    let message = format!("a bug in llpost: {cause}");
    raise(&message, "internal", &message, None)
}

fn raise(text: &str, kind: &str, message: &str, place: Option<&llpost::Location>) -> PyErr {
    let (file, line, column) = (place.map(|at| &at.file), place.map(|at| at.line), place.map(|at| at.column));
    Python::attach(|py| match record(py, "Error", (text, kind, message, file, line, column)) {
        Ok(exception) => PyErr::from_value(exception.into_bound(py)),
        Err(failure) => failure,
    })
}
