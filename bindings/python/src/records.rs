//! The library's values as the plain classes of `llpost._records`. Fields are passed in the order of their declaration.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

pub type Object = PyResult<Py<PyAny>>;

pub fn record<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> Object {
    py.import("llpost._records")?.getattr(class)?.call1(fields).map(Bound::unbind)
}

pub fn list<T>(items: impl IntoIterator<Item = T>, convert: impl FnMut(T) -> Object) -> PyResult<Vec<Py<PyAny>>> {
    items.into_iter().map(convert).collect()
}

pub fn exception(error: llpost::Error) -> PyErr {
    let place = error.location();
    let (file, line, column) = (place.map(|at| &at.file), place.map(|at| at.line), place.map(|at| at.column));
    let fields = (error.to_string(), error.kind().name(), error.message(), file, line, column);
    Python::attach(|py| match record(py, "Error", fields) {
        Ok(exception) => PyErr::from_value(exception.into_bound(py)),
        Err(failure) => failure,
    })
}

pub fn report(py: Python, report: &llpost::Report) -> Object {
    let passes = list(&report.passes, |pass| {
        let counts = list(&pass.counts, |count| record(py, "Count", (count.action.name(), count.kind, count.count)))?;
        let changes = list(&pass.changes, |change| {
            record(py, "Change", (change.action.name(), change.kind, &change.name, &change.detail))
        })?;
        record(py, "PassReport", (pass.pass, pass.to_string(), counts, changes))
    })?;
    record(py, "Report", (passes, &report.warnings))
}

/// The fields of a `Use`.
pub fn use_fields(found: &llpost::Use) -> (String, &'static str, u32) {
    (found.symbol.name(), found.kind.name(), found.line)
}
