//! `llpost.Module`, and linking.

use std::sync::{PoisonError, RwLock};

use llpost::{SplitOptions, SymbolId};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::arguments::{Text, read_options};
use crate::records::{self, Object, exception, list, record, use_fields};
use crate::source::Source;

/// A parsed module.
#[pyclass(frozen, module = "llpost")]
pub struct Module(RwLock<llpost::Module>);

impl From<llpost::Module> for Module {
    fn from(module: llpost::Module) -> Self {
        Self(RwLock::new(module))
    }
}

/// Nobody waits for the lock while holding the GIL, so the two cannot deadlock.
impl Module {
    fn read<T: Send>(&self, py: Python, work: impl FnOnce(&llpost::Module) -> T + Send) -> T {
        py.detach(|| work(&self.0.read().unwrap_or_else(PoisonError::into_inner)))
    }

    fn write<T: Send>(&self, py: Python, work: impl FnOnce(&mut llpost::Module) -> T + Send) -> T {
        py.detach(|| work(&mut self.0.write().unwrap_or_else(PoisonError::into_inner)))
    }

    fn edit<T: Send>(
        &self,
        py: Python,
        names: &[Text],
        edit: impl FnOnce(&mut llpost::Module, &[SymbolId]) -> Result<T, llpost::Error> + Send,
    ) -> PyResult<T> {
        self.write(py, |module| {
            let ids: PyResult<Vec<_>> = names.iter().map(|name| find(module, name).map(|symbol| symbol.id())).collect();
            edit(module, &ids?).map_err(exception)
        })
    }
}

fn find<'a>(module: &'a llpost::Module, name: &Text) -> PyResult<llpost::Symbol<'a>> {
    module.symbol(name).ok_or_else(|| PyKeyError::new_err(String::from_utf8_lossy(name.as_ref()).into_owned()))
}

#[pymethods]
impl Module {
    #[new]
    #[pyo3(signature = (text, name = "<input>"))]
    fn new(py: Python, text: Text, name: &str) -> PyResult<Self> {
        Source::new(py, text, name)?.run(py, "", None).map(|(module, _)| module)
    }

    fn __bytes__(&self, py: Python) -> Vec<u8> {
        self.read(py, llpost::Module::to_bytes)
    }

    fn copy(&self, py: Python) -> Self {
        self.read(py, Clone::clone).into()
    }

    #[pyo3(signature = (passes = "default", options = None))]
    fn run(&self, py: Python, passes: &str, options: Option<Bound<PyAny>>) -> Object {
        let options = read_options(options)?;
        records::report(py, &self.write(py, |module| module.run(&passes.parse()?, &options)).map_err(exception)?)
    }

    #[pyo3(signature = (by = "kernel", esimd = false, options = None))]
    fn split(&self, py: Python, by: &str, esimd: bool, options: Option<Bound<PyAny>>) -> Object {
        let (options, mut how) = (read_options(options)?, SplitOptions::default());
        (how.by, how.esimd) = (by.parse().map_err(exception)?, esimd);
        let made = self.read(py, |module| {
            let split = module.split(&how, &options)?;
            let images = split.map(|image| (image.name().to_owned(), image.entry_points(), Self::from(image.module())));
            Ok((images, split.warnings().to_vec()))
        });
        let (images, warnings) = made.map_err(exception)?;
        record(py, "Split", (list(images, |fields| record(py, "Image", fields))?, warnings))
    }

    #[pyo3(signature = (options = None))]
    fn symbols(&self, py: Python, options: Option<Bound<PyAny>>) -> PyResult<Vec<Py<PyAny>>> {
        let options = read_options(options)?;
        let symbols = self.read(py, |module| {
            let analysis = module.analyze(&options)?;
            let describe = |symbol: llpost::Symbol| {
                let sizes = [analysis.own_size(symbol), analysis.retained_size(symbol)];
                let fields = (
                    symbol.name(),
                    symbol.kind().name(),
                    symbol.linkage().word(),
                    symbol.line(),
                    symbol.attributes().collect::<Vec<_>>(),
                    analysis.root_reason(symbol).map(|reason| reason.name()),
                );
                let facts = (
                    symbol.is_definition(),
                    analysis.is_kernel(symbol),
                    analysis.is_live(symbol),
                    analysis.is_undefined(symbol),
                );
                (fields, facts, sizes)
            };
            Ok(module.symbols().map(describe).collect::<Vec<_>>())
        });
        list(symbols.map_err(exception)?, |(fields, facts, sizes)| {
            let [own, retained] = sizes.map(|size| record(py, "Size", (size.instructions, size.bytes)));
            let ((name, kind, linkage, line, attributes, reason), (defined, kernel, live, undefined)) = (fields, facts);
            record(
                py,
                "Symbol",
                (name, kind, linkage, line, attributes, reason, defined, kernel, live, undefined, own?, retained?),
            )
        })
    }

    #[pyo3(signature = (symbol, options = None))]
    fn why(&self, py: Python, symbol: Text, options: Option<Bound<PyAny>>) -> Object {
        let options = read_options(options)?;
        let path = self.read(py, |module| {
            let path = module.analyze(&options).map_err(exception)?.why(find(module, &symbol)?);
            PyResult::Ok(
                path.map(|path| (path.root.name(), path.reason, path.steps.iter().map(use_fields).collect::<Vec<_>>())),
            )
        })?;
        let Some((root, reason, steps)) = path else { return Ok(py.None()) };
        record(py, "Path", (root, reason.name(), list(steps, |fields| record(py, "Use", fields))?))
    }

    fn users(&self, py: Python, symbol: Text) -> PyResult<Vec<Py<PyAny>>> {
        let users = self.read(py, |module| {
            let analysis = module.analyze(&llpost::Options::default()).map_err(exception)?;
            PyResult::Ok(analysis.users(find(module, &symbol)?).iter().map(use_fields).collect::<Vec<_>>())
        })?;
        list(users, |fields| record(py, "Use", fields))
    }

    #[pyo3(signature = (allowed = Vec::new(), options = None))]
    fn require_defined(&self, py: Python, allowed: Vec<String>, options: Option<Bound<PyAny>>) -> PyResult<()> {
        let options = read_options(options)?;
        self.read(py, |module| module.require_defined(&allowed, &options)).map_err(exception)
    }

    fn rename(&self, py: Python, symbol: Text, name: Text) -> PyResult<()> {
        self.edit(py, &[symbol], |module, ids| module.rename(ids[0], name))
    }

    fn set_linkage(&self, py: Python, symbol: Text, linkage: &str) -> PyResult<()> {
        self.edit(py, &[symbol], |module, ids| module.set_linkage(ids[0], linkage.parse()?))
    }

    fn add_attribute(&self, py: Python, symbol: Text, attribute: &str) -> PyResult<()> {
        self.edit(py, &[symbol], |module, ids| module.add_attribute(ids[0], attribute))
    }

    fn remove_attribute(&self, py: Python, symbol: Text, key: Text) -> PyResult<bool> {
        self.edit(py, &[symbol], |module, ids| module.remove_attribute(ids[0], key))
    }

    fn replace_uses(&self, py: Python, old: Text, new: Text) -> PyResult<()> {
        self.edit(py, &[old, new], |module, ids| module.replace_uses(ids[0], ids[1]))
    }

    #[pyo3(signature = (*symbols))]
    fn remove(&self, py: Python, symbols: Vec<Text>) -> PyResult<()> {
        self.edit(py, &symbols, llpost::Module::remove)
    }
}

/// Links copies of `modules`, and takes from `libraries` what they need.
#[pyfunction]
#[pyo3(signature = (modules, libraries = Vec::new(), options = None))]
pub fn link(
    py: Python,
    modules: Vec<Py<Module>>,
    libraries: Vec<Py<Source>>,
    options: Option<Bound<PyAny>>,
) -> PyResult<(Module, Py<PyAny>)> {
    let options = read_options(options)?;
    let modules: Vec<_> = modules.iter().map(|module| module.get().read(py, Clone::clone)).collect();
    let libraries: Vec<_> = libraries.iter().map(|library| &library.get().0).collect();
    let (linked, report) = py.detach(|| llpost::link(modules, &libraries, &options)).map_err(exception)?;
    Ok((linked.into(), records::report(py, &report)?))
}
