//! Python's arguments as the library takes them.

use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyDict;

use crate::errors::exception;

/// `str` or `bytes`, held without a copy.
#[derive(FromPyObject)]
pub enum Text {
    #[pyo3(annotation = "bytes")]
    Bytes(PyBackedBytes),
    #[pyo3(annotation = "str")]
    Str(PyBackedStr),
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Str(text) => text.as_bytes(),
        }
    }
}

/// An item of metadata.
#[derive(FromPyObject)]
pub enum Item {
    #[pyo3(annotation = "int")]
    Int(i32),
    #[pyo3(annotation = "str | bytes")]
    String(Text),
    #[pyo3(annotation = "Address")]
    Address { symbol: Text },
}

pub fn with_dialect(mut options: llpost::Options, dialect: Option<&str>) -> PyResult<llpost::Options> {
    options.dialect = dialect.map(str::parse).transpose().map_err(exception)?;
    Ok(options)
}

/// Reads an `llpost.Options`.
pub fn read_options(given: Option<Bound<PyAny>>) -> PyResult<llpost::Options> {
    let mut options = llpost::Options::default();
    let Some(given) = given else { return Ok(options) };
    let word = |name: &str| given.getattr(name)?.extract::<String>();
    options.keep = given.getattr("keep")?.extract()?;
    options.entries = given.getattr("entries")?.extract()?;
    options.library = given.getattr("library")?.extract()?;
    options.sycl_external = given.getattr("sycl_external")?.extract()?;
    options.version_policy = word("version_policy")?.parse().map_err(exception)?;
    options.spec_constants = given
        .getattr("spec_constants")?
        .cast_into::<PyDict>()?
        .items()
        .extract()?;
    options.spec_constant_mode = word("spec_constant_mode")?.parse().map_err(exception)?;
    options.definitions = given.getattr("definitions")?.cast_into::<PyDict>()?.items().extract()?;
    options.copied_variables = given.getattr("copied_variables")?.extract()?;
    options.target = given.getattr("target")?.extract()?;
    options.verify = given.getattr("verify")?.extract()?;
    options.list_changes = given.getattr("list_changes")?.extract()?;
    options.threads = given.getattr("threads")?.extract()?;
    Ok(options)
}
