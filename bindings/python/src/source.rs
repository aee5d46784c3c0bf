//! `llpost.Source`

use llpost::sycl;
use pyo3::prelude::*;

use crate::arguments::{Text, read_options};
use crate::module::Module;
use crate::records::{self, Object, exception, list, record};

/// Text that is scanned, but not parsed.
#[pyclass(frozen, module = "llpost")]
pub struct Source(pub llpost::Source<'static>);

#[pymethods]
impl Source {
    #[new]
    #[pyo3(signature = (text, name = "<input>"))]
    pub fn new(py: Python, text: Text, name: &str) -> PyResult<Self> {
        py.detach(|| llpost::Source::new(name, text)).map(Self).map_err(exception)
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[pyo3(signature = (passes = "default", options = None))]
    pub fn run(&self, py: Python, passes: &str, options: Option<Bound<PyAny>>) -> PyResult<(Module, Py<PyAny>)> {
        let options = read_options(options)?;
        let (module, report) = py.detach(|| self.0.run(&passes.parse()?, &options)).map_err(exception)?;
        Ok((module.into(), records::report(py, &report)?))
    }

    #[pyo3(signature = (flags, target = None, options = None))]
    fn sycl_post_link(
        &self,
        py: Python,
        flags: Vec<String>,
        target: Option<&str>,
        options: Option<Bound<PyAny>>,
    ) -> Object {
        let options = read_options(options)?;
        let post_link = || sycl::post_link(&self.0, &sycl::Flags::parse(&flags)?, &options);
        let (images, report) = py.detach(post_link).map_err(exception)?;
        let images = list(&images, |image| {
            let (module, device_library) = match image.code() {
                sycl::Code::Module(module) => (Some(Module::from(py.detach(|| (**module).clone()))), None),
                sycl::Code::DeviceLibrary(file) => (None, Some(*file)),
                _ => (None, None),
            };
            record(py, "SyclImage", (image.entry_points(), module, device_library, image.properties(target)))
        })?;
        record(py, "SyclImages", (images, report.warnings))
    }
}
