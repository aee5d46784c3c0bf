//! A whole module.

use std::sync::{Arc, LazyLock};

use super::{
    AddrSpace, Arena, Attr, Attrs, Comdat, ComdatId, DataLayout, Dialect, List, Name, NamedMetadata, NamedType,
    NamedTypeId, Node, NodeId, Opcode, Operand, Piece, Pools, Str, Symbol, SymbolId, SymbolKind, Triple, Type, TypeId,
    Value, Visibility, string,
};
use crate::collections::IndexMap;
use crate::error::{Error, ErrorKind, Location};

#[derive(Clone, Default)]
pub struct Header {
    pub source_filename: Option<Str>,
    pub data_layout: Option<Arc<DataLayout>>,
    /// The line that the data layout was read from, or 0.
    pub data_layout_line: u32,
    pub triple: Option<Triple>,
}

/// `module asm "text"`, or the later form with properties and several lines.
#[derive(Clone)]
pub struct ModuleAsm {
    pub line: u32,
    pub properties: Vec<AsmProperty>,
    pub texts: Vec<Str>,
    /// Whether each text stands on a line of its own.
    pub indented: bool,
}

/// `target_cpu: "x86-64"`, which says how to assemble one part of a module's assembly.
#[derive(Clone, Copy)]
pub struct AsmProperty {
    pub key: Str,
    pub value: Str,
}

/// `attributes #3 = { ... }`
#[derive(Clone, Copy)]
pub struct AttrGroup {
    pub line: u32,
    /// Empty for a number that is used but not defined, which LLVM allows.
    pub attrs: Attrs,
}

/// A top-level `uselistorder`. For `uselistorder_bb`, the value is the block's address and has no type.
#[derive(Clone)]
pub struct UseListOrder {
    pub line: u32,
    pub value: Operand,
    pub indices: List<Operand>,
}

/// `^3 = ...`
#[derive(Clone)]
pub struct Summary {
    pub line: u32,
    pub tokens: List<Piece>,
}

/// Every item has the `line` that it was read from. The printer orders items by it.
#[derive(Clone, Default)]
pub struct Module {
    /// What messages call the input.
    pub name: String,
    pub identity: super::Identity,
    pub pools: Pools,
    pub header: Header,
    pub dialect: Dialect,
    /// Whether items are printed by kind, because their lines come from several inputs.
    pub merged: bool,
    /// Whether its definitions win over all others in a link.
    pub overrides: bool,
    /// The declarations that stand for definitions which were not read, because they lose the link that follows.
    pub unread_copies: super::IdSet<SymbolId>,
    /// The names of such definitions that have no declaration either, because nothing here uses them.
    pub skipped_copies: Vec<String>,
    /// `deplibs = [...]`, which LLVM read, and ignored, until 12.
    pub dependent_libraries: Option<Vec<Str>>,
    pub asm: Vec<ModuleAsm>,
    pub types: Arena<NamedTypeId, NamedType>,
    pub comdats: Arena<ComdatId, Comdat>,
    /// Add and rename these through the methods below, which keep `symbol_table` in step.
    pub symbols: Arena<SymbolId, Symbol, Box<Symbol>>,
    pub symbol_table: IndexMap<Str, SymbolId>,
    pub groups: IndexMap<u32, AttrGroup>,
    pub named_metadata: IndexMap<Str, NamedMetadata>,
    pub nodes: Arena<NodeId, Node>,
    pub use_list_orders: Vec<UseListOrder>,
    pub summaries: Vec<Summary>,
}

impl Module {
    /// The line of a new item that belongs after all others.
    pub const LAST_LINE: u32 = u32::MAX;
    pub const FLAGS: &str = "llvm.module.flags";
    pub const COMPILE_UNITS: &str = "llvm.dbg.cu";

    /// An error about something on `line`. After a link, a line alone does not tell the place.
    pub fn error_at(&self, line: u32, kind: ErrorKind, message: String) -> Error {
        let error = Error::new(kind, message);
        if self.merged || line == 0 || line == Self::LAST_LINE {
            error
        } else {
            error.at(Location::of_line(&self.name, line))
        }
    }

    /// The data layout; an empty one, with LLVM's defaults, if the module states none.
    pub fn data_layout(&self) -> &Arc<DataLayout> {
        static EMPTY: LazyLock<Arc<DataLayout>> = LazyLock::new(|| Arc::new(DataLayout::parse(b"")));
        self.header.data_layout.as_ref().unwrap_or_else(|| &EMPTY)
    }

    pub fn set_data_layout(&mut self, data_layout: DataLayout) {
        self.header.data_layout = Some(Arc::new(data_layout));
    }

    /// The triple; an empty one if the module states none.
    pub fn triple(&self) -> &Triple {
        static EMPTY: Triple = Triple::EMPTY;
        self.header.triple.as_ref().unwrap_or(&EMPTY)
    }

    pub fn find_symbol(&self, name: impl AsRef<[u8]>) -> Option<SymbolId> {
        self.symbol_table.get(&self.pools.find_str(name)?).copied()
    }

    /// The name of a symbol; empty if it is only numbered.
    pub fn name_of(&self, id: SymbolId) -> &[u8] {
        &self.pools[self.symbols[id].name.as_str().unwrap_or_default()]
    }

    /// The name, or else the number, as messages and reports give it.
    pub fn display(&self, name: Name) -> String {
        match name {
            Name::Named(name) => string::lossy(&self.pools[name]),
            Name::Numbered(number) => number.to_string(),
            Name::Unnamed => "<unnamed>".to_owned(),
        }
    }

    pub fn display_symbol(&self, id: SymbolId) -> String {
        self.display(self.symbols[id].name)
    }

    /// The name of the function that `callee` is, through casts; empty if it is none.
    pub fn callee_name(&self, callee: Value) -> &[u8] {
        &self.pools[self.callee_str(callee).unwrap_or_default()]
    }

    pub(super) fn callee_str(&self, callee: Value) -> Option<Str> {
        match self.pools.strip_casts(callee) {
            // A pass may be holding the symbol outside the arena.
            Value::Symbol(id) => self.symbols.get(id)?.name.as_str(),
            Value::Undeclared(name) => Some(name),
            _ => None,
        }
    }

    /// Adds a symbol whose name is free.
    pub fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        let id = self.symbols.reserve();
        self.fill_symbol(id, symbol);
        id
    }

    pub fn fill_symbol(&mut self, id: SymbolId, symbol: Symbol) {
        self.symbol_table.extend(symbol.name.as_str().map(|name| (name, id)));
        self.symbols.fill(id, symbol);
    }

    /// Gives a symbol a name that is free.
    pub fn rename_symbol(&mut self, id: SymbolId, name: Str) {
        if let Name::Named(old) = std::mem::replace(&mut self.symbols[id].name, Name::Named(name)) {
            self.symbol_table.swap_remove(&old);
        }
        self.symbol_table.insert(name, id);
    }

    /// A free name made of `base` and `suffix`, without dots: some back ends crash on those.
    pub fn free_name(&mut self, base: SymbolId, suffix: &str) -> Str {
        let undotted = self
            .name_of(base)
            .iter()
            .map(|&byte| if byte == b'.' { b'_' } else { byte });
        let mut name: Vec<u8> = undotted.chain(suffix.bytes()).collect();
        let stem = name.len();
        // All unnamed symbols share one stem. Counting from the number of symbols avoids trying _2, _3, ... for each.
        let mut attempt = if self.name_of(base).is_empty() {
            self.symbols.bound()
        } else {
            1
        };
        while self.find_symbol(&name).is_some() {
            attempt += 1;
            name.truncate(stem);
            name.extend(format!("_{attempt}").bytes());
        }
        self.pools.str(name)
    }

    /// The attributes of a list, with its groups spelled out.
    pub fn expanded(&self, attrs: Attrs) -> impl Iterator<Item = Attr> {
        self.pools[attrs]
            .iter()
            .flat_map(|attr| match attr {
                Attr::Group(number) => self
                    .groups
                    .get(number)
                    .map_or(&[][..], |group| &self.pools[group.attrs])
                    .iter(),
                _ => std::slice::from_ref(attr).iter(),
            })
            .copied()
    }

    /// The value of a symbol's string attribute; empty if it has the key alone.
    pub fn string_attr(&self, symbol: &Symbol, key: &str) -> Option<&[u8]> {
        self.expanded(symbol.attrs()).find_map(|attr| match attr {
            Attr::String(found, value) if self.pools.is(found, key) => Some(&self.pools[value.unwrap_or_default()]),
            _ => None,
        })
    }

    pub fn has_string_attr(&self, symbol: &Symbol, key: &str) -> bool {
        self.string_attr(symbol, key).is_some()
    }

    /// `ty` with its name looked through; an opaque type stays named.
    pub fn resolved(&self, ty: TypeId) -> Type {
        match self.pools[ty] {
            Type::Named(id) => self.pools[self.types[id].body.unwrap_or(ty)],
            unnamed => unnamed,
        }
    }

    /// Whether the named types that `ty` mentions are still in the module.
    pub fn has_all_types_of(&self, ty: TypeId) -> bool {
        match self.pools[ty] {
            Type::Named(id) => self.types.get(id).is_some(),
            unnamed => self.pools.members(unnamed).all(|member| self.has_all_types_of(member)),
        }
    }

    /// The result, the parameter types and whether there may be more, if `ty` is a signature.
    pub fn signature(&self, ty: TypeId) -> Option<(TypeId, &[TypeId], bool)> {
        let Type::Function {
            result,
            params,
            variadic,
        } = self.resolved(ty)
        else {
            return None;
        };
        Some((result, &self.pools[params], variadic))
    }

    pub fn function_type(&mut self, result: TypeId, params: &[TypeId], variadic: bool) -> TypeId {
        let params = self.pools.list(params);
        self.pools.ty(Type::Function {
            result,
            params,
            variadic,
        })
    }

    /// A pointer type as this module spells them.
    pub fn pointer_to(&mut self, pointee: TypeId, space: AddrSpace) -> TypeId {
        self.pools.ty(self.pointer_type(pointee, space))
    }

    /// The address space that a symbol lives in.
    pub fn space_of(&self, symbol: &Symbol) -> AddrSpace {
        let written = match &symbol.kind {
            SymbolKind::Variable(_) => symbol.modifiers.space,
            SymbolKind::Function(_) => symbol.modifiers.space.or(Some(self.data_layout().program_space)),
            SymbolKind::Alias(target) | SymbolKind::Ifunc(target) => self.target_space(*target),
        };
        written.unwrap_or(AddrSpace::DEFAULT)
    }

    /// An aliasee that is an expression has no type written before it.
    fn target_space(&self, target: Operand) -> Option<AddrSpace> {
        let ty = match self.pools.view(target.value) {
            Some(super::View::GetElementPtr { pointer, .. }) => pointer.ty,
            Some(super::View::Cast { to, .. }) => Some(to),
            _ => target.ty,
        };
        self.pools.pointer_space(ty?)
    }

    /// Whether a symbol is defined, and neither a later link nor the loader can give it another meaning.
    pub fn is_final(&self, symbol: &Symbol) -> bool {
        let may_be_interposed = || {
            !symbol.linkage.is_local()
                && !symbol.modifiers.is_dso_local
                && symbol.modifiers.visibility == Visibility::Default
                && self
                    .flag("SemanticInterposition")
                    .is_some_and(|value| !self.pools.is_zero(value))
        };
        symbol.is_definition() && !symbol.linkage.is_interposable() && !may_be_interposed()
    }

    /// The type of a symbol's address.
    pub fn address_type(&mut self, id: SymbolId) -> TypeId {
        let symbol = &self.symbols[id];
        self.pointer_to(symbol.ty, self.space_of(symbol))
    }

    /// Cuts some symbols into batches that are each worth a thread's while.
    pub fn batches<'a>(&self, symbols: &'a [SymbolId]) -> Vec<&'a [SymbolId]> {
        const INSTRUCTIONS: usize = 4096;
        /// A symbol costs about as much as this many instructions.
        const HEADER: usize = 8;
        let mut size = 0;
        let ends_batch = |&id: &SymbolId| {
            if size >= INSTRUCTIONS {
                size = 0;
            }
            size += HEADER + self.symbols[id].function().map_or(0, |function| function.insts.len());
            size >= INSTRUCTIONS
        };
        symbols.split_inclusive(ends_batch).collect()
    }

    /// Drops use-list orders and summaries, which any edit makes wrong.
    pub fn forget_derived_tables(&mut self) {
        self.use_list_orders.clear();
        self.summaries.clear();
        for function in self.symbols.iter_mut().filter_map(|(_, symbol)| symbol.function_mut()) {
            while function
                .insts
                .pop_if(|inst| inst.opcode == Opcode::UseListOrder)
                .is_some()
            {}
        }
    }
}
