//! Edits that several passes need.

use super::{
    AddrSpace, Attr, AttrGroup, AttrList, Attrs, CallingConv, Constant, Copier, Field, Function, Linkage, Mapping,
    Modifiers, Module, Name, NamedMetadata, Opcode, Operand, Pools, Symbol, SymbolId, SymbolKind, Type, TypeId, Value,
    Variable, VisitMut,
};
use crate::collections::HashMap;

impl Pools {
    /// A constant pointer, cast to another pointer type if it has to be.
    pub fn pointer_cast(&mut self, pointer: Operand, to: TypeId) -> Value {
        match pointer.ty.filter(|&from| from != to).map(|from| (self[from], self[to])) {
            Some((Type::Pointer { space: from, .. }, Type::Pointer { space, .. })) if from != space => {
                self.cast(Opcode::AddrSpaceCast, pointer, to)
            }
            Some((Type::Pointer { pointee: Some(_), .. }, _)) => self.cast(Opcode::BitCast, pointer, to),
            _ => pointer.value,
        }
    }

    /// Interns a constant in which symbols may have been replaced by casts. Some constants need the symbol itself.
    pub fn constant_around_casts(&mut self, constant: Constant) -> Value {
        match constant {
            Constant::BlockAddress { function, block } => self.constant(Constant::BlockAddress {
                function: self.strip_casts(function),
                block,
            }),
            Constant::WrappedSymbol { word, symbol } => match self.view(symbol) {
                Some(super::View::Cast {
                    opcode,
                    value: inner,
                    to,
                }) => {
                    let value = self.constant_around_casts(Constant::WrappedSymbol {
                        word,
                        symbol: inner.value,
                    });
                    self.cast(opcode, Operand { value, ..inner }, to)
                }
                _ => self.constant(constant),
            },
            _ => self.constant(constant),
        }
    }
}

/// Puts other values in place of symbols and nodes.
pub struct Replacements<'a>(pub &'a HashMap<Value, Value>);

impl Mapping for Replacements<'_> {
    fn entity(&mut self, value: Value, _: &mut Pools) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        pools.constant_around_casts(constant)
    }
}

impl Module {
    /// A symbol's address as a constant of type `to`.
    pub fn address_as(&mut self, id: SymbolId, to: TypeId) -> Value {
        let address = Operand::typed(self.address_type(id), Value::Symbol(id));
        self.pools.pointer_cast(address, to)
    }

    /// Makes a definition a plain external declaration. An alias becomes what its type says.
    pub fn make_declaration(&mut self, id: SymbolId) {
        if !self.symbols[id].is_definition() {
            return;
        }
        let (space, signature) = (
            self.space_of(&self.symbols[id]),
            self.signature(self.symbols[id].ty).map(|(_, params, _)| params.len()),
        );
        let (symbol, pools) = (&mut self.symbols[id], &mut self.pools);
        let stated_space = (space != AddrSpace::DEFAULT).then_some(space);
        match (&mut symbol.kind, signature) {
            (SymbolKind::Variable(variable), _) => variable.initializer = None,
            (SymbolKind::Function(function), _) => {
                *function = Function::declared(function.params.iter().map(|param| param.attrs))
            }
            (kind, Some(params)) => {
                *kind = SymbolKind::Function(Function::declared(std::iter::repeat_n(Attrs::EMPTY, params)));
                symbol.modifiers = Modifiers {
                    unnamed_addr: None,
                    thread_local: None,
                    space: stated_space,
                    ..symbol.modifiers
                };
                symbol.properties = Attrs::EMPTY;
            }
            (kind, None) => {
                *kind = SymbolKind::Variable(Variable {
                    constant: false,
                    initializer: None,
                    attrs: Attrs::EMPTY,
                });
                symbol.modifiers.space = stated_space;
            }
        }
        symbol.linkage = Linkage::External;
        symbol.attachments.clear();
        symbol.properties = pools.edited(symbol.properties, |attrs, _| {
            attrs.retain(|attr| !matches!(attr, Attr::Comdat(_) | Attr::Data(..)))
        });
    }

    /// Applies a mapping to the symbols, nodes and named metadata, but not to named types, comdats or attribute groups.
    pub fn rewrite(&mut self, mapping: impl Mapping) {
        let mut copier = Copier::within(&mut self.pools, mapping);
        self.symbols.iter_mut().for_each(|(_, symbol)| copier.symbol(symbol));
        self.nodes.iter_mut().for_each(|(_, node)| copier.node(node));
        self.named_metadata
            .values_mut()
            .flat_map(|list| &mut list.rows)
            .for_each(|row| copier.value(row));
    }

    /// Takes from each symbol the attributes that `unwanted` picks. Groups are shared, so one that changes is
    /// replaced: by an equal one, or by a new one whose number is neither defined nor used.
    pub fn remove_attrs(&mut self, ids: &[SymbolId], unwanted: impl Fn(&Pools, Attr) -> bool) {
        let Self {
            symbols, groups, pools, ..
        } = self;
        let mut by_content: HashMap<Attrs, u32> = groups
            .iter()
            .rev()
            .map(|(number, group)| (group.attrs, *number))
            .collect();
        let line = groups.values().map(|group| group.line).max().unwrap_or(Self::LAST_LINE);
        let mut number = groups.keys().copied().max().unwrap_or(0);
        for &id in ids {
            let mut attrs = pools[symbols[id].attrs()].to_vec();
            attrs.retain_mut(|attr| {
                let Attr::Group(own) = attr else {
                    return !unwanted(pools, *attr);
                };
                let Some(old) = groups.get(own).map(|group| group.attrs) else {
                    return true;
                };
                let new = pools.edited(old, |attrs, pools| attrs.retain(|&attr| !unwanted(pools, attr)));
                if new != old && !new.is_empty() {
                    *own = *by_content.entry(new).or_insert_with(|| {
                        while groups.contains_key(&number) {
                            number = number.wrapping_add(1);
                        }
                        groups.insert(number, AttrGroup { line, attrs: new });
                        number
                    });
                }
                // The reference goes only if this edit emptied the group.
                new == old || !new.is_empty()
            });
            *symbols[id].attrs_mut() = pools.list(&attrs);
        }
    }

    /// Lets `edit` change the attributes of functions, but not their sections and the like. Each function gets one group.
    pub fn edit_attrs(&mut self, ids: &[SymbolId], edit: impl Fn(&mut AttrList)) {
        let mut by_content: HashMap<Attrs, u32> = self
            .groups
            .iter()
            .rev()
            .map(|(number, group)| (group.attrs, *number))
            .collect();
        let line = self
            .groups
            .values()
            .map(|group| group.line)
            .max()
            .unwrap_or(Self::LAST_LINE);
        let mut number = self.groups.keys().copied().max().unwrap_or(0);
        let mut results: HashMap<Attrs, Attrs> = HashMap::default();
        for &id in ids {
            let old = self.symbols[id].attrs();
            if let Some(&known) = results.get(&old) {
                *self.symbols[id].attrs_mut() = known;
                continue;
            }
            let (editable, others): (Vec<Attr>, Vec<Attr>) = self.pools[old]
                .iter()
                .partition(|attr| attr.is_function_attribute() && !matches!(attr, Attr::Unknown(..)));
            let editable = self.pools.list(&editable);
            let mut content: Vec<Attr> = self.expanded(editable).collect();
            edit(&mut AttrList {
                attrs: &mut content,
                pools: &mut self.pools,
            });
            *self.symbols[id].attrs_mut() = self.pools.list(&others);
            if !content.is_empty() {
                let attrs = self.pools.list(&content);
                let group = *by_content.entry(attrs).or_insert_with(|| {
                    while self.groups.contains_key(&number) {
                        number = number.wrapping_add(1);
                    }
                    self.groups.insert(number, AttrGroup { line, attrs });
                    number
                });
                self.add_attr(id, Attr::Group(group));
            }
            results.insert(old, self.symbols[id].attrs());
        }
    }

    /// Gives the module flag `key` an integer value. `behavior` says how a link merges it.
    pub fn set_flag(&mut self, behavior: i32, key: &str, value: i32) {
        let key = Value::MetadataString(self.pools.str(key));
        let number = |number: i32| Field::typed(TypeId::I32, Value::Int(number));
        let row = self.add_tuple(&[number(behavior), Field::bare(key), number(value)]);
        self.set_flag_row(row);
    }

    /// Makes a node of a behavior, a key and a value the module flag of that key.
    pub fn set_flag_row(&mut self, row: Value) {
        let (name, key) = (self.pools.str(Self::FLAGS), self.fields(row)[1].value);
        let is_old = |&row: &Value| matches!(self.fields(row), [_, found, _] if found.value == key);
        let position = self.rows(Self::FLAGS).iter().position(is_old);
        let list = self.named_metadata.entry(name).or_insert(NamedMetadata {
            line: Self::LAST_LINE,
            rows: Vec::new(),
        });
        match position {
            Some(position) => list.rows[position] = row,
            None => list.rows.push(row),
        }
    }

    /// Adds an attribute to a function or a variable, ahead of the section and whatever else must come after it.
    pub fn add_attr(&mut self, id: SymbolId, new: Attr) {
        let attrs = self.pools.edited(self.symbols[id].attrs(), |attrs, _| {
            let place = attrs.iter().position(|attr| !attr.is_function_attribute());
            attrs.insert(place.unwrap_or(attrs.len()), new);
        });
        *self.symbols[id].attrs_mut() = attrs;
    }

    /// Adds a string attribute without a value, and returns whether it is new.
    pub fn add_string_attr(&mut self, id: SymbolId, key: &str) -> bool {
        let is_new = !self.has_string_attr(&self.symbols[id], key);
        if is_new {
            let attr = Attr::String(self.pools.str(key), None);
            self.add_attr(id, attr);
        }
        is_new
    }

    /// Declares an external function, unless the module has a symbol of that name.
    pub fn declare(&mut self, name: &[u8], signature: TypeId, convention: CallingConv, line: u32) -> SymbolId {
        if let Some(id) = self.find_symbol(name) {
            return id;
        }
        let params = self.signature(signature).map_or(0, |(_, params, _)| params.len());
        let kind = SymbolKind::Function(Function::declared(std::iter::repeat_n(Attrs::EMPTY, params)));
        let mut declaration = Symbol::new(
            Name::Named(self.pools.str(name)),
            line,
            Linkage::External,
            signature,
            kind,
        );
        declaration.modifiers.convention = convention;
        self.add_symbol(declaration)
    }
}
