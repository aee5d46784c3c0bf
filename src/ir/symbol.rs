//! Global symbols and comdats.

use super::arena::id;
use super::{
    AddrSpace, Attachment, Attr, Attrs, CallingConv, DllStorage, Function, Linkage, Operand, Pools, Property,
    SelectionKind, Str, ThreadLocalMode, TypeId, UnnamedAddr, Value, Visibility,
};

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

/// The words of a header that say how a symbol is found, placed and called, beside its linkage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modifiers {
    /// Whether `dso_local` is stated. LLVM leaves it out where the linkage or the visibility implies it.
    pub is_dso_local: bool,
    /// `hidden` or `protected`.
    pub visibility: Visibility,
    /// `dllimport` or `dllexport`.
    pub dll_storage: Option<DllStorage>,
    /// Whether each thread has its own, and how that is found.
    pub thread_local: Option<ThreadLocalMode>,
    /// Whether its address has no meaning of its own.
    pub unnamed_addr: Option<UnnamedAddr>,
    /// The address space of a variable or a function, if it is stated. The type of its address has it always.
    pub space: Option<AddrSpace>,
    /// Only of a variable: the host may fill it before the program starts.
    pub is_externally_initialized: bool,
    /// Only of a function.
    pub convention: CallingConv,
}

#[derive(Clone)]
pub struct Symbol {
    pub name: Name,
    pub line: u32,
    pub linkage: Linkage,
    pub modifiers: Modifiers,
    /// The attributes of a function's result. Any symbol also has here the unknown words that stand before its type.
    pub result_attrs: Attrs,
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
    /// A symbol that has no modifiers, attributes or metadata.
    pub fn new(name: Name, line: u32, linkage: Linkage, ty: TypeId, kind: SymbolKind) -> Self {
        Self {
            name,
            line,
            linkage,
            modifiers: Modifiers::default(),
            result_attrs: Attrs::EMPTY,
            ty,
            properties: Attrs::EMPTY,
            attachments: Vec::new(),
            kind,
        }
    }

    pub fn is_definition(&self) -> bool {
        match &self.kind {
            SymbolKind::Variable(variable) => variable.initializer.is_some(),
            SymbolKind::Function(function) => !function.insts.is_empty(),
            SymbolKind::Alias(_) | SymbolKind::Ifunc(_) => true,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        if let SymbolKind::Function(function) = &self.kind {
            Some(function)
        } else {
            None
        }
    }

    pub fn function_mut(&mut self) -> Option<&mut Function> {
        if let SymbolKind::Function(function) = &mut self.kind {
            Some(function)
        } else {
            None
        }
    }

    /// The function, if this defines one.
    pub fn body(&self) -> Option<&Function> {
        self.function().filter(|function| !function.insts.is_empty())
    }

    pub fn variable(&self) -> Option<&Variable> {
        if let SymbolKind::Variable(variable) = &self.kind {
            Some(variable)
        } else {
            None
        }
    }

    pub fn initializer(&self) -> Option<Value> {
        self.variable()?.initializer
    }

    /// The list that holds its attribute groups and string attributes.
    pub fn attrs(&self) -> Attrs {
        self.variable().map_or(self.properties, |variable| variable.attrs)
    }

    pub fn attrs_mut(&mut self) -> &mut Attrs {
        if let SymbolKind::Variable(variable) = &mut self.kind {
            &mut variable.attrs
        } else {
            &mut self.properties
        }
    }

    /// The comdat that is written on it. An alias has none of its own.
    pub fn comdat(&self, pools: &Pools) -> Option<ComdatId> {
        pools[self.properties]
            .iter()
            .find_map(|attr| if let Attr::Comdat(id) = attr { Some(*id) } else { None })
    }

    pub fn section(&self, pools: &Pools) -> Option<Str> {
        pools.property_text(self.properties, Property::Section)
    }

    pub fn leave_comdat(&mut self, pools: &mut Pools) {
        self.properties = pools.edited(self.properties, |attrs, _| {
            attrs.retain(|a| !matches!(a, Attr::Comdat(_)))
        });
    }

    /// Changes the linkage. A local symbol may have no visibility or storage class, so it loses them.
    pub fn set_linkage(&mut self, linkage: Linkage) {
        self.linkage = linkage;
        if linkage.is_local() {
            self.modifiers.is_dso_local = false;
            self.modifiers.visibility = Visibility::Default;
            self.modifiers.dll_storage = None;
        }
    }
}

/// `$name = comdat any`
#[derive(Clone)]
pub struct Comdat {
    pub name: Str,
    pub line: u32,
    pub selection: SelectionKind,
}

/// How much of a symbol a reader reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Skipped,
    /// It is read without its metadata, and a function gets a stub for its body.
    Header,
    Whole,
}
