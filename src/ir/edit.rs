//! Edits that several passes need.

use rustc_hash::FxHashMap;

use super::{
    Attr, AttrGroup, Attrs, Constant, Copier, Mapping, Module, Opcode, Operand, Pools, SymbolId, Type, TypeId, Value,
    VisitMut,
};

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
            Constant::BlockAddress { function, block } => {
                self.constant(Constant::BlockAddress { function: self.strip_casts(function), block })
            }
            Constant::Marked { word, symbol } => match self.as_constant(symbol) {
                Some(Constant::Expr { opcode, ty: Some(to), operands, .. }) if opcode.is_cast() => {
                    let inner = self[operands][0];
                    let value = self.constant_around_casts(Constant::Marked { word, symbol: inner.value });
                    self.cast(opcode, Operand { value, ..inner }, to)
                }
                _ => self.constant(constant),
            },
            _ => self.constant(constant),
        }
    }
}

/// Puts other values in place of symbols and nodes.
pub struct Replacements<'a>(pub &'a FxHashMap<Value, Value>);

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

    /// Applies a mapping to everything in the module.
    pub fn rewrite(&mut self, mapping: impl Mapping) {
        let mut copier = Copier::within(&mut self.pools, mapping);
        self.symbols.iter_mut().for_each(|(_, symbol)| copier.symbol(symbol));
        self.nodes.iter_mut().for_each(|(_, node)| copier.node(node));
        self.named_metadata.values_mut().flat_map(|list| &mut list.rows).for_each(|row| copier.value(row));
    }

    /// Adds a group, under a number that is neither defined nor used.
    pub fn add_group(&mut self, attrs: Attrs) -> u32 {
        let (highest, line) = self
            .groups
            .iter()
            .fold((None, 0), |(highest, line), (number, group)| (highest.max(Some(*number)), line.max(group.line)));
        let after_highest = highest.map_or(Some(0), |highest| highest.checked_add(1));
        let number = after_highest.or_else(|| (0..).find(|number| !self.groups.contains_key(number))).unwrap_or(0);
        self.groups.insert(number, AttrGroup { line, attrs });
        number
    }

    /// A symbol's attributes without those that `unwanted` picks. Groups are shared, so one that changes is replaced.
    pub fn remove_attrs(&mut self, id: SymbolId, unwanted: impl Fn(&Pools, Attr) -> bool) {
        let mut attrs = self.pools[self.symbols[id].attrs()].to_vec();
        attrs.retain_mut(|attr| {
            let Attr::Group(number) = attr else { return !unwanted(&self.pools, *attr) };
            let Some(old) = self.groups.get(number).map(|group| group.attrs) else { return true };
            let new = self.pools.edited(old, |attrs, pools| attrs.retain(|&attr| !unwanted(pools, attr)));
            if new != old && !new.is_empty() {
                let equal = self.groups.iter().find(|(_, group)| group.attrs == new).map(|(number, _)| *number);
                *number = equal.unwrap_or_else(|| self.add_group(new));
            }
            new == old || !new.is_empty()
        });
        *self.symbols[id].attrs_mut() = self.pools.list(&attrs);
    }

    /// Adds an attribute to a function or a variable, ahead of the section and whatever else must come after it.
    pub fn add_attr(&mut self, id: SymbolId, new: Attr) {
        let attrs = self.pools.edited(self.symbols[id].attrs(), |attrs, _| {
            let place =
                attrs.iter().position(|attr| matches!(attr, Attr::Spaced(..) | Attr::Comdat(_) | Attr::Data(..)));
            attrs.insert(place.unwrap_or(attrs.len()), new);
        });
        *self.symbols[id].attrs_mut() = attrs;
    }

    /// Adds a string attribute without a value, and returns whether it is new.
    pub fn mark(&mut self, id: SymbolId, key: &str) -> bool {
        let is_new = !self.has_string_attr(&self.symbols[id], key);
        if is_new {
            let attr = Attr::String(self.pools.str(key), None);
            self.add_attr(id, attr);
        }
        is_new
    }

    /// Lets `edit` work on a function's body while it is out of the arena, so that the module can change too.
    pub fn edit_function<T>(
        &mut self,
        id: SymbolId,
        edit: impl FnOnce(&mut Self, &mut super::Function) -> T,
    ) -> Option<T> {
        let mut function = std::mem::take(self.symbols[id].function_mut()?);
        let result = edit(self, &mut function);
        *self.symbols[id].function_mut()? = function;
        Some(result)
    }

    /// What a call returns, whether its text gives only that or the whole signature.
    pub fn call_result(&self, call: &super::Inst) -> TypeId {
        let written = call.ty.unwrap_or(TypeId::VOID);
        self.signature(written).map_or(written, |(result, ..)| result)
    }
}
