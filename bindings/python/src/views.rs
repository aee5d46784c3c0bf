//! Read-only views. A Python object cannot borrow, so each holds on to the module as it was when the view was made.

use std::sync::Arc;

use pyo3::prelude::*;
use yoke::{Yoke, Yokeable};

type Held<T> = Yoke<T, Arc<llpost::Module>>;

/// The library's views, each under a name that `yoke` can be told about.
mod borrowed {
    use super::Yokeable;

    #[derive(Clone, Copy, Yokeable)]
    pub struct Module<'a>(pub &'a llpost::Module);
    #[derive(Clone, Copy, Yokeable)]
    pub struct Symbol<'a>(pub llpost::Symbol<'a>);
    #[derive(Clone, Copy, Yokeable)]
    pub struct Block<'a>(pub llpost::Block<'a>);
    #[derive(Clone, Copy, Yokeable)]
    pub struct Instruction<'a>(pub llpost::Instruction<'a>);
    #[derive(Clone, Copy, Yokeable)]
    pub struct Value<'a>(pub llpost::Value<'a>);
}

/// A `Vec` of the class `$Class`, with an object for each view that `$views` yields of the one in `$parent`.
macro_rules! each {
    ($Class:ident of $parent:expr, |$view:ident| $views:expr) => {{
        #[derive(Yokeable)]
        struct All<'a>(Vec<borrowed::$Class<'a>>);
        let all: Held<All<'static>> = $parent.map_project_cloned(|parent, _| {
            let $view = parent.0;
            All($views.into_iter().map(borrowed::$Class).collect())
        });
        Vec::from_iter((0..all.get().0.len()).map(|position| $Class(all.map_project_cloned(|all, _| all.0[position]))))
    }};
}

/// Each attachment's kind and node.
macro_rules! attachments {
    ($owner:expr) => {{
        let nodes = each!(Value of $owner, |owner| owner.attachments().map(|(_, node)| node));
        $owner.get().0.attachments().map(|(kind, _)| kind).zip(nodes).collect()
    }};
}

pub fn named_metadata(module: &Arc<llpost::Module>) -> Vec<(String, Vec<Value>)> {
    let held: Held<borrowed::Module<'static>> = Yoke::attach_to_cart(Arc::clone(module), |own| borrowed::Module(own));
    let mut all_rows = each!(Value of held, |module| module.named_metadata().flat_map(|(_, rows)| rows)).into_iter();
    module
        .named_metadata()
        .map(|(name, rows)| (name, all_rows.by_ref().take(rows.len()).collect()))
        .collect()
}

/// Python names a symbol, so this is no class.
pub struct SymbolView(Held<borrowed::Symbol<'static>>);

impl SymbolView {
    pub fn new(
        module: &Arc<llpost::Module>,
        find: impl FnOnce(&llpost::Module) -> PyResult<llpost::Symbol>,
    ) -> PyResult<Self> {
        Yoke::try_attach_to_cart(Arc::clone(module), |module| find(module).map(borrowed::Symbol)).map(Self)
    }

    pub fn blocks(self) -> Vec<Block> {
        each!(Block of self.0, |symbol| symbol.blocks())
    }

    pub fn parameters(self) -> Vec<Value> {
        each!(Value of self.0, |symbol| symbol.parameters())
    }

    pub fn initializer(self) -> Option<Value> {
        each!(Value of self.0, |symbol| symbol.initializer()).pop()
    }

    pub fn attachments(self) -> Vec<(String, Value)> {
        attachments!(self.0)
    }
}

#[pyclass(frozen, module = "llpost")]
pub struct Block(Held<borrowed::Block<'static>>);

#[pymethods]
impl Block {
    #[getter]
    fn name(&self) -> String {
        self.0.get().0.name()
    }

    fn instructions(&self) -> Vec<Instruction> {
        each!(Instruction of self.0, |block| block.instructions())
    }
}

#[pyclass(frozen, module = "llpost")]
pub struct Instruction(Held<borrowed::Instruction<'static>>);

#[pymethods]
impl Instruction {
    #[getter]
    fn opcode(&self) -> &str {
        self.0.get().0.opcode()
    }

    #[getter]
    fn line(&self) -> u32 {
        self.0.get().0.line()
    }

    #[getter]
    fn result(&self) -> Option<Value> {
        each!(Value of self.0, |instruction| instruction.result()).pop()
    }

    #[getter]
    fn callee(&self) -> Option<String> {
        self.0.get().0.callee().map(llpost::Symbol::name)
    }

    fn operands(&self) -> Vec<Value> {
        each!(Value of self.0, |instruction| instruction.operands())
    }

    fn arguments(&self) -> Vec<Value> {
        each!(Value of self.0, |instruction| instruction.arguments())
    }

    fn attachments(&self) -> Vec<(String, Value)> {
        attachments!(self.0)
    }
}

#[pyclass(frozen, eq, hash, str, module = "llpost")]
pub struct Value(Held<borrowed::Value<'static>>);

impl Value {
    fn view(&self) -> llpost::Value<'_> {
        self.0.get().0
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl std::hash::Hash for Value {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.view().hash(state);
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.view().fmt(f)
    }
}

#[pymethods]
impl Value {
    #[getter]
    fn r#type(&self) -> Option<String> {
        self.view().ty()
    }

    #[getter]
    fn symbol(&self) -> Option<String> {
        self.view().symbol().map(llpost::Symbol::name)
    }

    #[getter]
    fn integer(&self) -> Option<i128> {
        self.view().integer()
    }

    #[getter]
    fn string(&self) -> Option<Vec<u8>> {
        self.view().string()
    }

    #[getter]
    fn node_kind(&self) -> Option<String> {
        self.view().node_kind()
    }

    #[getter]
    fn field_name(&self) -> Option<String> {
        self.view().field_name()
    }

    fn parts(&self) -> Vec<Self> {
        each!(Value of self.0, |value| value.parts())
    }
}
