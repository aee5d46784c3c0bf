//! The library's errors, and its panics, as `llpost.Error`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::prelude::*;

use crate::records::{Object, list, record};

/// Runs `work` without the GIL. PyO3 would raise a panic as something that `except Exception` does not catch.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    py.detach(|| catch_unwind(AssertUnwindSafe(work)))
        .unwrap_or_else(|_| Err(internal("a panic")))
}

pub fn exception(error: llpost::Error) -> PyErr {
    raise(|py| instance(py, &error))
}

pub fn internal(cause: &str) -> PyErr {
    let message = format!("a bug in llpost: {cause}");
    raise(|py| {
        record(
            py,
            "Error",
            (&message, "internal", &message, py.None(), py.None(), py.None()),
        )
    })
}

fn instance(py: Python, error: &llpost::Error) -> Object {
    let place = error.location();
    let (file, line, column) = (
        place.map(|at| &at.file),
        place.map(|at| at.line),
        place.map(|at| at.column),
    );
    let others = list(error.faults().skip(1), |other| instance(py, other))?;
    record(
        py,
        "Error",
        (
            error.to_string(),
            error.kind().name(),
            error.message(),
            file,
            line,
            column,
            others,
        ),
    )
}

fn raise(make: impl FnOnce(Python) -> Object) -> PyErr {
    Python::attach(|py| match make(py) {
        Ok(exception) => PyErr::from_value(exception.into_bound(py)),
        Err(failure) => failure,
    })
}
