//! Global symbols and comdats.

use super::arena::id;
use super::{Attachment, Attr, Attrs, Function, Operand, Pools, Str, TypeId, Value, words};

id!(SymbolId);
id!(ComdatId);

/// What a symbol, a type or a local is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Named(Str),
    /// The number that it was read with.
    Numbered(u32),
    /// Made without a name; the printer numbers it.
    Unnamed,
}

impl Name {
    pub fn as_str(self) -> Option<Str> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }
}

words! {
    /// How a symbol resolves against others of its name.
    #[non_exhaustive]
    pub enum Linkage {
        External = "external",
        ExternWeak = "extern_weak",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        Linkonce = "linkonce",
        LinkonceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
    }
}

impl Linkage {
    /// Whether no other module can name the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether a later link may put a definition that behaves differently in its place.
    pub(crate) fn is_replaceable(self) -> bool {
        matches!(self, Self::Weak | Self::Linkonce | Self::Common | Self::ExternWeak | Self::Appending)
    }

    /// Whether LLVM may drop the definition when its module does not use it.
    pub fn is_discardable(self) -> bool {
        self.is_local() || matches!(self, Self::Linkonce | Self::LinkonceOdr | Self::AvailableExternally)
    }
}

#[derive(Clone)]
pub struct Symbol {
    pub name: Name,
    pub line: u32,
    pub linkage: Linkage,
    /// The words between the linkage and the type: visibility, address space, calling convention, result attributes.
    pub modifiers: Attrs,
    /// The type of its value; for a function, its signature.
    pub ty: TypeId,
    /// What follows a function's parameters, or the commas of any other symbol: section, comdat, alignment.
    pub properties: Attrs,
    pub attachments: Vec<Attachment>,
    pub kind: SymbolKind,
}

#[derive(Clone)]
pub enum SymbolKind {
    Variable(Variable),
    Alias(Operand),
    Ifunc(Operand),
    Function(Function),
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub constant: bool,
    pub initializer: Option<Value>,
    /// The attributes that end its line.
    pub attrs: Attrs,
}

impl Symbol {
    pub fn is_definition(&self) -> bool {
        match &self.kind {
            SymbolKind::Variable(variable) => variable.initializer.is_some(),
            SymbolKind::Function(function) => !function.insts.is_empty(),
            SymbolKind::Alias(_) | SymbolKind::Ifunc(_) => true,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        if let SymbolKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    pub fn function_mut(&mut self) -> Option<&mut Function> {
        if let SymbolKind::Function(function) = &mut self.kind { Some(function) } else { None }
    }

    /// The function, if this defines one.
    pub fn body(&self) -> Option<&Function> {
        self.function().filter(|function| !function.insts.is_empty())
    }

    pub fn variable(&self) -> Option<&Variable> {
        if let SymbolKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn initializer(&self) -> Option<Value> {
        self.variable()?.initializer
    }

    /// The list that holds its attribute groups and string attributes.
    pub fn attrs(&self) -> Attrs {
        self.variable().map_or(self.properties, |variable| variable.attrs)
    }

    pub fn attrs_mut(&mut self) -> &mut Attrs {
        if let SymbolKind::Variable(variable) = &mut self.kind { &mut variable.attrs } else { &mut self.properties }
    }

    /// The comdat that is written on it. An alias has none of its own.
    pub fn comdat(&self, pools: &Pools) -> Option<ComdatId> {
        pools[self.properties].iter().find_map(|attr| if let Attr::Comdat(id) = attr { Some(*id) } else { None })
    }

    pub fn leave_comdat(&mut self, pools: &mut Pools) {
        self.properties = pools.edited(self.properties, |attrs, _| attrs.retain(|a| !matches!(a, Attr::Comdat(_))));
    }

    /// Changes the linkage. A local symbol may have no visibility or storage class, so it loses them.
    pub fn set_linkage(&mut self, linkage: Linkage, pools: &mut Pools) {
        self.linkage = linkage;
        if linkage.is_local() {
            self.modifiers = pools.without_attrs(self.modifiers, &super::LINKING_WORDS);
        }
    }
}

/// `$name = comdat any`
#[derive(Clone)]
pub struct Comdat {
    pub name: Str,
    pub line: u32,
    pub selection: Str,
}

/// How much of a symbol a reader reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Skipped,
    /// It is read without its metadata, and a function gets a stub for its body.
    Header,
    Whole,
}
