//! `llpost.Gpu`

use std::sync::Arc;

use pyo3::prelude::*;

use crate::arguments::read_options;
use crate::errors::{detached, exception};
use crate::module::Module;
use crate::records::{self, list, record};
use crate::source::Source;

/// A GPU to link for, with its switches.
#[pyclass(frozen, module = "llpost")]
pub struct Gpu(llpost::Gpu);

#[pymethods]
impl Gpu {
    #[new]
    #[pyo3(signature = (
        name, *, flush_denormals = None, finite_math = None, unsafe_math = None, correctly_rounded_divide_sqrt = None,
        wavefront_size = None, code_object_version = None, dialect = None, inline = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "each is a keyword in Python")]
    fn new(
        name: &str,
        flush_denormals: Option<bool>,
        finite_math: Option<bool>,
        unsafe_math: Option<bool>,
        correctly_rounded_divide_sqrt: Option<bool>,
        wavefront_size: Option<u32>,
        code_object_version: Option<u32>,
        dialect: Option<&str>,
        inline: Option<bool>,
    ) -> PyResult<Self> {
        let mut gpu: llpost::Gpu = name.parse().map_err(exception)?;
        gpu.switches.flush_denormals = flush_denormals;
        gpu.switches.finite_math = finite_math;
        gpu.switches.unsafe_math = unsafe_math;
        gpu.switches.correctly_rounded_divide_sqrt = correctly_rounded_divide_sqrt;
        gpu.switches.wavefront_size = wavefront_size;
        gpu.switches.code_object_version = code_object_version;
        gpu.switches.inline = inline;
        gpu.dialect = dialect.map(str::parse).transpose().map_err(exception)?;
        Ok(Self(gpu))
    }

    #[getter]
    fn name(&self) -> String {
        self.0.to_string()
    }

    fn library_files(&self, py: Python, modules: Vec<Py<Module>>) -> PyResult<Vec<Py<PyAny>>> {
        let modules = Module::snapshots(py, &modules)?;
        let files = detached(py, || {
            self.0.library_files(modules.iter().map(Arc::as_ref)).map_err(exception)
        })?;
        list(files, |file| record(py, "LibraryFile", (file.name, file.constant)))
    }

    #[pyo3(signature = (modules, libraries = Vec::new(), *, options = None))]
    fn link(
        &self,
        py: Python,
        modules: Vec<Py<Module>>,
        libraries: Vec<Py<Source>>,
        options: Option<Bound<PyAny>>,
    ) -> PyResult<(Module, Py<PyAny>)> {
        let options = read_options(options)?;
        let modules = Module::snapshots(py, &modules)?.into_iter().map(Arc::unwrap_or_clone);
        let libraries: Vec<_> = libraries.iter().map(|library| &library.get().0).collect();
        let (linked, report) = detached(py, || self.0.link(modules, &libraries, &options).map_err(exception))?;
        Ok((linked.into(), records::report(py, &report)?))
    }
}
