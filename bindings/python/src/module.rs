//! `llpost.Module`, and linking.

use std::sync::{Arc, RwLock};

use llpost::{LaunchBounds, MetadataItem, SplitOptions, SymbolId};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arguments::{Item, Text, read_options, with_dialect};
use crate::errors::{detached, exception, internal};
use crate::records::{self, Object, SymbolFacts, list, record, use_fields};
use crate::source::Source;
use crate::views::{self, Block, SymbolView, Value};

/// A parsed module. Copies and views share it until it is changed.
#[pyclass(frozen, module = "llpost")]
pub struct Module(RwLock<Arc<llpost::Module>>);

impl From<llpost::Module> for Module {
    fn from(module: llpost::Module) -> Self {
        Self(RwLock::new(Arc::new(module)))
    }
}

const BROKEN: &str = "an earlier call stopped halfway through changing this module";

/// Nobody waits for the lock while holding the GIL, so the two cannot deadlock.
impl Module {
    fn read<T: Send>(&self, py: Python, work: impl FnOnce(&Arc<llpost::Module>) -> PyResult<T> + Send) -> PyResult<T> {
        detached(py, || work(&*self.0.read().map_err(|_| internal(BROKEN))?))
    }

    /// The module as it is now, whatever other threads do to it later.
    fn snapshot(&self, py: Python) -> PyResult<Arc<llpost::Module>> {
        self.read(py, |module| Ok(Arc::clone(module)))
    }

    pub fn snapshots(py: Python, modules: &[Py<Self>]) -> PyResult<Vec<Arc<llpost::Module>>> {
        modules.iter().map(|module| module.get().snapshot(py)).collect()
    }

    fn write<T: Send>(&self, py: Python, work: impl FnOnce(&mut llpost::Module) -> PyResult<T> + Send) -> PyResult<T> {
        detached(py, || {
            work(Arc::make_mut(&mut *self.0.write().map_err(|_| internal(BROKEN))?))
        })
    }

    fn view<T: Send>(&self, py: Python, name: Text, look: impl FnOnce(SymbolView) -> T + Send) -> PyResult<T> {
        self.read(py, |module| {
            SymbolView::new(module, |module| find(module, &name)).map(look)
        })
    }

    fn edit<T: Send>(
        &self,
        py: Python,
        names: &[Text],
        edit: impl FnOnce(&mut llpost::Module, &[SymbolId]) -> Result<T, llpost::Error> + Send,
    ) -> PyResult<T> {
        self.write(py, |module| {
            let ids: PyResult<Vec<_>> = names
                .iter()
                .map(|name| find(module, name).map(|symbol| symbol.id()))
                .collect();
            edit(module, &ids?).map_err(exception)
        })
    }
}

fn find<'a>(module: &'a llpost::Module, name: &Text) -> PyResult<llpost::Symbol<'a>> {
    module
        .symbol(name)
        .ok_or_else(|| PyKeyError::new_err(String::from_utf8_lossy(name.as_ref()).into_owned()))
}

fn metadata_item(module: &llpost::Module, item: &Item) -> PyResult<MetadataItem> {
    Ok(match item {
        Item::Int(number) => MetadataItem::Int(*number),
        Item::String(text) => MetadataItem::String(text.as_ref().to_vec()),
        Item::Address { symbol } => MetadataItem::Symbol(find(module, symbol)?.id()),
    })
}

#[pymethods]
impl Module {
    #[new]
    #[pyo3(signature = (text, *, name = "<input>", options = None))]
    fn new(py: Python, text: Text, name: &str, options: Option<Bound<PyAny>>) -> PyResult<Self> {
        Source::new(py, text, name)?
            .run(py, "", options)
            .map(|(module, _)| module)
    }

    fn __bytes__(&self, py: Python) -> PyResult<Vec<u8>> {
        self.to_bytes(py, None, None)
    }

    #[pyo3(signature = (dialect = None, *, options = None))]
    fn to_bytes(&self, py: Python, dialect: Option<&str>, options: Option<Bound<PyAny>>) -> PyResult<Vec<u8>> {
        let options = with_dialect(read_options(options)?, dialect)?;
        self.read(py, |module| module.print(&options).map_err(exception))
    }

    #[pyo3(signature = (dialect = None, *, options = None))]
    fn to_bitcode(&self, py: Python, dialect: Option<&str>, options: Option<Bound<PyAny>>) -> PyResult<Vec<u8>> {
        let options = with_dialect(read_options(options)?, dialect)?;
        self.read(py, |module| module.to_bitcode(&options).map_err(exception))
    }

    #[pyo3(signature = (dialect, *, options = None))]
    fn convert(&self, py: Python, dialect: &str, options: Option<Bound<PyAny>>) -> PyResult<Vec<Py<PyAny>>> {
        let (dialect, options) = (dialect.parse().map_err(exception)?, read_options(options)?);
        let warnings = self.write(py, |module| module.convert(dialect, &options).map_err(exception))?;
        records::warnings(py, &warnings)
    }

    #[pyo3(signature = (*, options = None))]
    fn verify(&self, py: Python, options: Option<Bound<PyAny>>) -> PyResult<Vec<Py<PyAny>>> {
        let options = read_options(options)?;
        records::warnings(py, &self.read(py, |module| module.verify(&options).map_err(exception))?)
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        Ok(Self(RwLock::new(self.snapshot(py)?)))
    }

    #[pyo3(signature = (passes = "default", *, options = None))]
    fn run(&self, py: Python, passes: &str, options: Option<Bound<PyAny>>) -> Object {
        let (pipeline, options) = (passes.parse().map_err(exception)?, read_options(options)?);
        records::report(
            py,
            &self.write(py, |module| module.run(&pipeline, &options).map_err(exception))?,
        )
    }

    #[pyo3(signature = (by = "kernel", *, esimd = false, options = None))]
    fn split(&self, py: Python, by: &str, esimd: bool, options: Option<Bound<PyAny>>) -> Object {
        let (options, mut how) = (read_options(options)?, SplitOptions::default());
        (how.by, how.esimd) = (by.parse().map_err(exception)?, esimd);
        let (images, warnings) = self.read(py, |module| {
            let split = module.split(&how, &options).map_err(exception)?;
            let images = split.map(|image| {
                (
                    image.name().to_owned(),
                    image.entry_points(),
                    Self::from(image.module()),
                )
            });
            Ok((images, split.warnings().to_vec()))
        })?;
        record(
            py,
            "Split",
            (
                list(images, |fields| record(py, "Image", fields))?,
                records::warnings(py, &warnings)?,
            ),
        )
    }

    #[pyo3(signature = (*, options = None))]
    fn analyze(&self, py: Python, options: Option<Bound<PyAny>>) -> Object {
        let options = read_options(options)?;
        let (symbols, warnings) = self.read(py, |module| {
            let analysis = module.analyze(&options).map_err(exception)?;
            let symbols: Vec<_> = module
                .symbols()
                .map(|symbol| SymbolFacts::new(symbol, &analysis))
                .collect();
            Ok((symbols, analysis.warnings().to_vec()))
        })?;
        record(
            py,
            "Analysis",
            (
                list(symbols, |facts| facts.record(py))?,
                records::warnings(py, &warnings)?,
            ),
        )
    }

    #[pyo3(signature = (symbol, *, options = None))]
    fn why(&self, py: Python, symbol: Text, options: Option<Bound<PyAny>>) -> Object {
        let options = read_options(options)?;
        let path = self.read(py, |module| {
            let path = module.analyze(&options).map_err(exception)?.why(find(module, &symbol)?);
            Ok(path.map(|path| {
                (
                    path.root.name(),
                    path.reason,
                    path.steps.iter().map(use_fields).collect::<Vec<_>>(),
                )
            }))
        })?;
        let Some((root, reason, steps)) = path else {
            return Ok(py.None());
        };
        record(
            py,
            "Path",
            (root, reason.name(), list(steps, |fields| record(py, "Use", fields))?),
        )
    }

    fn users(&self, py: Python, symbol: Text) -> PyResult<Vec<Py<PyAny>>> {
        let users = self.read(py, |module| {
            let analysis = module.analyze(&llpost::Options::default()).map_err(exception)?;
            Ok(analysis
                .users(find(module, &symbol)?)
                .iter()
                .map(use_fields)
                .collect::<Vec<_>>())
        })?;
        list(users, |fields| record(py, "Use", fields))
    }

    #[pyo3(signature = (allowed = Vec::new(), *, options = None))]
    fn require_defined(&self, py: Python, allowed: Vec<String>, options: Option<Bound<PyAny>>) -> PyResult<()> {
        let options = read_options(options)?;
        self.read(py, |module| {
            module.require_defined(&allowed, &options).map_err(exception)
        })
    }

    fn differences(&self, py: Python, newer: &Self) -> PyResult<Vec<Py<PyAny>>> {
        let (old, new) = (self.snapshot(py)?, newer.snapshot(py)?);
        let found = detached(py, || Ok(old.differences(&new)))?;
        list(found, |it| {
            record(py, "Difference", (it.subject, it.is_in_old, it.is_in_new, it.lines))
        })
    }

    fn override_others(&self, py: Python) -> PyResult<()> {
        self.write(py, |module| {
            module.override_others();
            Ok(())
        })
    }

    #[getter]
    fn triple(&self, py: Python) -> PyResult<Option<String>> {
        self.read(py, |module| Ok(module.triple()))
    }

    fn named_metadata<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.read(py, |module| Ok(views::named_metadata(module)))?
            .into_py_dict(py)
    }

    fn blocks(&self, py: Python, symbol: Text) -> PyResult<Vec<Block>> {
        self.view(py, symbol, SymbolView::blocks)
    }

    fn parameters(&self, py: Python, symbol: Text) -> PyResult<Vec<Value>> {
        self.view(py, symbol, SymbolView::parameters)
    }

    fn initializer(&self, py: Python, symbol: Text) -> PyResult<Option<Value>> {
        self.view(py, symbol, SymbolView::initializer)
    }

    fn attachments(&self, py: Python, symbol: Text) -> PyResult<Vec<(String, Value)>> {
        self.view(py, symbol, SymbolView::attachments)
    }

    fn rename(&self, py: Python, symbol: Text, name: Text) -> PyResult<()> {
        self.edit(py, &[symbol], |module, ids| module.rename(ids[0], name))
    }

    fn set_linkage(&self, py: Python, symbol: Text, linkage: &str) -> PyResult<()> {
        self.edit(py, &[symbol], |module, ids| {
            module.set_linkage(ids[0], linkage.parse()?)
        })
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

    #[pyo3(signature = (*, options = None))]
    fn kernels(&self, py: Python, options: Option<Bound<PyAny>>) -> Object {
        let options = read_options(options)?;
        records::kernels(
            py,
            &self.read(py, |module| module.kernels(&options).map_err(exception))?,
        )
    }

    #[pyo3(signature = (symbol, *, max_threads = None, required_size = None, min_occupancy = None))]
    fn make_kernel(
        &self,
        py: Python,
        symbol: Text,
        max_threads: Option<u32>,
        required_size: Option<[u32; 3]>,
        min_occupancy: Option<u32>,
    ) -> PyResult<()> {
        let mut bounds = LaunchBounds::default();
        (bounds.max_threads, bounds.required_size, bounds.min_occupancy) = (max_threads, required_size, min_occupancy);
        self.edit(py, &[symbol], |module, ids| module.make_kernel(ids[0], bounds))
    }

    fn set_calling_convention(&self, py: Python, symbol: Text, convention: &str) -> PyResult<()> {
        self.edit(py, &[symbol], |module, ids| {
            module.set_calling_convention(ids[0], convention.parse()?)
        })
    }

    fn set_triple(&self, py: Python, triple: &str) -> PyResult<()> {
        self.write(py, |module| {
            module.set_triple(triple);
            Ok(())
        })
    }

    fn set_data_layout(&self, py: Python, layout: &str) -> PyResult<()> {
        self.write(py, |module| module.set_data_layout(layout).map_err(exception))
    }

    fn set_flag(&self, py: Python, behavior: &str, key: &str, value: Item) -> PyResult<()> {
        let behavior = behavior.parse().map_err(exception)?;
        self.write(py, |module| {
            module
                .set_flag(behavior, key, metadata_item(module, &value)?)
                .map_err(exception)
        })
    }

    fn add_named_metadata(&self, py: Python, name: &str, row: Vec<Item>) -> PyResult<()> {
        self.write(py, |module| {
            let row: PyResult<Vec<_>> = row.iter().map(|item| metadata_item(module, item)).collect();
            module.add_named_metadata(name, &row?).map_err(exception)
        })
    }

    fn remove_named_metadata(&self, py: Python, name: &str) -> PyResult<bool> {
        self.write(py, |module| Ok(module.remove_named_metadata(name)))
    }
}

/// Links copies of `modules`, and takes from `libraries` what they need.
#[pyfunction]
#[pyo3(signature = (modules, libraries = Vec::new(), *, options = None))]
pub fn link(
    py: Python,
    modules: Vec<Py<Module>>,
    libraries: Vec<Py<Source>>,
    options: Option<Bound<PyAny>>,
) -> PyResult<(Module, Py<PyAny>)> {
    let options = read_options(options)?;
    let modules = Module::snapshots(py, &modules)?.into_iter().map(Arc::unwrap_or_clone);
    let libraries: Vec<_> = libraries.iter().map(|library| &library.get().0).collect();
    let (linked, report) = detached(py, || llpost::link(modules, &libraries, &options).map_err(exception))?;
    Ok((linked.into(), records::report(py, &report)?))
}
