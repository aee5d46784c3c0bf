//! The library's values as the plain classes of `llpost._records`. Fields are passed in the order of their declaration.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

pub type Object = PyResult<Py<PyAny>>;

pub fn record<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> Object {
    py.import("llpost._records")?
        .getattr(class)?
        .call1(fields)
        .map(Bound::unbind)
}

pub fn list<T>(items: impl IntoIterator<Item = T>, convert: impl FnMut(T) -> Object) -> PyResult<Vec<Py<PyAny>>> {
    items.into_iter().map(convert).collect()
}

pub fn warnings(py: Python, warnings: &[llpost::Warning]) -> PyResult<Vec<Py<PyAny>>> {
    list(warnings, |warning| {
        record(py, "JobWarning", (warning.kind.name(), &warning.message))
    })
}

pub fn report(py: Python, report: &llpost::Report) -> Object {
    let passes = list(&report.passes, |pass| {
        let counts = list(&pass.counts, |count| {
            record(py, "Count", (count.action.name(), count.kind, count.count))
        })?;
        let changes = list(&pass.changes, |change| {
            record(
                py,
                "Change",
                (change.action.name(), change.kind, &change.name, &change.detail),
            )
        })?;
        record(py, "PassReport", (pass.pass, pass.to_string(), counts, changes))
    })?;
    record(py, "Report", (passes, warnings(py, &report.warnings)?))
}

pub fn kernels(py: Python, found: &llpost::Kernels) -> Object {
    let kernels = list(&found.kernels, |kernel| {
        let parameters = list(&kernel.parameters, |it| {
            record(
                py,
                "KernelParameter",
                (&it.name, &it.ty, it.size, it.alignment, it.offset, it.address_space),
            )
        })?;
        let fields = (
            &kernel.name,
            parameters,
            kernel.parameter_bytes,
            kernel.bounds.max_threads,
            kernel.bounds.required_size.map(<(u32, u32, u32)>::from),
            kernel.bounds.min_occupancy,
            kernel.work_group_bytes,
            kernel.has_dynamic_work_group_memory,
        );
        record(py, "Kernel", fields)
    })?;
    let variables = list(&found.variables, |it| {
        record(
            py,
            "HostVariable",
            (&it.name, it.size, it.alignment, it.address_space, it.is_constant),
        )
    })?;
    record(py, "Kernels", (kernels, variables))
}

/// The fields of a `Use`.
pub fn use_fields(found: &llpost::Use) -> (String, &'static str, u32) {
    (found.symbol.name(), found.kind.name(), found.line)
}

/// A `Symbol`, gathered without the GIL.
pub struct SymbolFacts {
    name: String,
    name_bytes: Vec<u8>,
    kind: &'static str,
    linkage: &'static str,
    ty: String,
    calling_convention: Option<String>,
    line: u32,
    attributes: Vec<String>,
    root_reason: Option<&'static str>,
    is_definition: bool,
    is_kernel: bool,
    is_live: bool,
    is_undefined: bool,
    own_size: llpost::Size,
    retained_size: llpost::Size,
}

impl SymbolFacts {
    pub fn new(symbol: llpost::Symbol, analysis: &llpost::Analysis) -> Self {
        Self {
            name: symbol.name(),
            name_bytes: symbol.name_bytes().to_vec(),
            kind: symbol.kind().name(),
            linkage: symbol.linkage().name(),
            ty: symbol.ty(),
            calling_convention: symbol.calling_convention(),
            line: symbol.line(),
            attributes: symbol.attributes().collect(),
            root_reason: analysis.root_reason(symbol).map(llpost::RootReason::name),
            is_definition: symbol.is_definition(),
            is_kernel: analysis.is_kernel(symbol),
            is_live: analysis.is_live(symbol),
            is_undefined: analysis.is_undefined(symbol),
            own_size: analysis.own_size(symbol),
            retained_size: analysis.retained_size(symbol),
        }
    }

    pub fn record(self, py: Python) -> Object {
        let size = |size: llpost::Size| record(py, "Size", (size.instructions, size.bytes));
        // PyO3 makes a tuple of twelve at most.
        let own = (
            self.name,
            self.name_bytes,
            self.kind,
            self.linkage,
            self.ty,
            self.calling_convention,
            self.line,
        );
        let marks = (
            self.attributes,
            self.root_reason,
            self.is_definition,
            self.is_kernel,
            self.is_live,
        );
        let rest = (self.is_undefined, size(self.own_size)?, size(self.retained_size)?);
        record(
            py,
            "Symbol",
            own.into_pyobject(py)?.add(marks)?.add(rest)?.cast_into::<PyTuple>()?,
        )
    }
}
