//! `llpost.Source`

use llpost::{Used, sycl};
use pyo3::prelude::*;

use crate::arguments::{Text, read_options};
use crate::errors::{detached, exception};
use crate::module::Module;
use crate::records::{self, Object, list, record};

/// Input that is not read yet.
#[pyclass(frozen, module = "llpost")]
pub struct Source(pub llpost::Source<'static>);

#[pymethods]
impl Source {
    #[new]
    #[pyo3(signature = (text, *, name = "<input>"))]
    pub fn new(py: Python, text: Text, name: &str) -> PyResult<Self> {
        detached(py, || llpost::Source::new(name, text).map(Self).map_err(exception))
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[pyo3(signature = (passes = "default", *, options = None))]
    pub fn run(&self, py: Python, passes: &str, options: Option<Bound<PyAny>>) -> PyResult<(Module, Py<PyAny>)> {
        let options = read_options(options)?;
        let run = || self.0.run(&passes.parse()?, &options);
        let (module, report) = detached(py, || run().map_err(exception))?;
        Ok((module.into(), records::report(py, &report)?))
    }

    #[pyo3(signature = (globs, *, recursive = false, options = None))]
    fn extract(
        &self,
        py: Python,
        globs: Vec<String>,
        recursive: bool,
        options: Option<Bound<PyAny>>,
    ) -> PyResult<(Module, Py<PyAny>)> {
        let (options, used) = (
            read_options(options)?,
            if recursive { Used::Defined } else { Used::Declared },
        );
        let (module, report) = detached(py, || self.0.extract(&globs, used, &options).map_err(exception))?;
        Ok((module.into(), records::report(py, &report)?))
    }

    #[pyo3(signature = (flags, *, target = None, options = None))]
    fn sycl_post_link(
        &self,
        py: Python,
        flags: Vec<String>,
        target: Option<&str>,
        options: Option<Bound<PyAny>>,
    ) -> Object {
        let options = read_options(options)?;
        let post_link = || sycl::post_link(&self.0, &sycl::Flags::parse(&flags)?, &options);
        let (images, report) = detached(py, || post_link().map_err(exception))?;
        let images = list(images, |image| {
            let (entry_points, properties) = (image.entry_points().to_vec(), image.properties(target));
            let device_library = image.device_library().map(str::to_owned);
            record(
                py,
                "SyclImage",
                (
                    entry_points,
                    image.into_module().map(Module::from),
                    device_library,
                    properties,
                ),
            )
        })?;
        record(py, "SyclImages", (images, records::warnings(py, &report.warnings)?))
    }
}
