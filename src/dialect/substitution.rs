//! Puts other types and constants wherever a module has them.
//!
//! The rules are applied once to each entry of the pools. The module is then rewritten by table, on all threads.

use super::conversion::{SYMBOLS_PER_JOB, for_each_in, for_each_symbol};
use crate::ir::{
    Attr, Attrs, Constant, Field, Id, Keyword, List, Module, Operand, Piece, Pooled, Pools, Symbol, SymbolKind, Type,
    TypeId, Value, VisitMut,
};

/// Each rule gets something whose parts have been substituted already.
pub trait Rules {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        ty
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        pools.constant(constant)
    }

    fn attrs(&mut self, _: &mut Vec<Attr>, _: &mut Pools) {}

    /// What stands in place of `poison`.
    fn poison(&self) -> Keyword {
        Keyword::Poison
    }
}

pub fn substitute(module: &mut Module, rules: &mut impl Rules, threads: usize) {
    let tables = Tables::new(&mut module.pools, rules);
    for_each_symbol(module, threads, |symbol| (&tables).symbol(symbol));
    for_each_in(module.nodes.slots_mut(), 32 * SYMBOLS_PER_JOB, threads, |node| (&tables).node(node));
    let mut tables = &tables;
    module.types.iter_mut().for_each(|(_, ty)| tables.type_definition(ty));
    module.groups.values_mut().for_each(|group| tables.attrs(&mut group.attrs));
    module.named_metadata.values_mut().flat_map(|list| &mut list.rows).for_each(|row| tables.value(row));
}

/// What takes the place of each entry of the pools, as far as that is worked out.
struct Tables {
    types: Vec<Option<TypeId>>,
    attrs: Vec<Option<Attrs>>,
    constants: Vec<Option<Value>>,
    /// For each old type, whether its zero is now spelled otherwise: a pointer's is `null`.
    zeros: Vec<Option<Value>>,
    poison: Keyword,
}

impl Tables {
    fn new(pools: &mut Pools, rules: &mut impl Rules) -> Self {
        let (types, lists, constants) = (pools.all_types(), pools.all_lists(), pools.all_constants());
        let tables = Self {
            types: pools.all_types().map(|_| None).collect(),
            attrs: pools.all_lists().map(|_: Attrs| None).collect(),
            constants: pools.all_constants().map(|_| None).collect(),
            zeros: pools.all_types().map(|_| None).collect(),
            poison: rules.poison(),
        };
        let mut filler = Filler { pools, rules, tables };
        types.for_each(|mut ty| filler.ty(&mut ty));
        lists.for_each(|mut attrs| filler.attrs(&mut attrs));
        constants.for_each(|id| filler.value(&mut Value::Constant(id)));
        filler.tables
    }

    #[inline]
    fn respell_zero(&self, old_type: Option<TypeId>, value: &mut Value) {
        if let (Some(ty), Value::Keyword(Keyword::Null | Keyword::Zero)) = (old_type, *value) {
            *value = self.zeros[ty.index()].unwrap_or(*value);
        }
    }
}

impl VisitMut for &Tables {
    #[inline]
    fn ty(&mut self, ty: &mut TypeId) {
        *ty = self.types[ty.index()].unwrap_or(*ty);
    }

    #[inline]
    fn attrs(&mut self, attrs: &mut Attrs) {
        *attrs = self.attrs[attrs.index()].unwrap_or(*attrs);
    }

    #[inline]
    fn value(&mut self, value: &mut Value) {
        match value {
            Value::Constant(id) => *value = self.constants[id.index()].unwrap_or(*value),
            Value::Keyword(keyword @ Keyword::Poison) => *keyword = self.poison,
            _ => {}
        }
    }

    #[inline]
    fn operand(&mut self, Operand { ty, attrs, value }: &mut Operand) {
        self.respell_zero(*ty, value);
        ty.iter_mut().for_each(|ty| self.ty(ty));
        self.attrs(attrs);
        self.value(value);
    }

    fn field(&mut self, Field { name: _, ty, value }: &mut Field) {
        self.respell_zero(*ty, value);
        ty.iter_mut().for_each(|ty| self.ty(ty));
        self.value(value);
    }

    fn symbol_header(&mut self, symbol: &mut Symbol) {
        if let SymbolKind::Variable(variable) = &mut symbol.kind {
            variable.initializer.iter_mut().for_each(|value| self.respell_zero(Some(symbol.ty), value));
        }
        self.ty(&mut symbol.ty);
        self.attrs(&mut symbol.modifiers);
        self.attrs(&mut symbol.properties);
        symbol.attachments.iter_mut().for_each(|attached| self.attachment(attached));
    }
}

/// Works the tables out. The reader's nesting limit bounds its recursion.
struct Filler<'a, R> {
    pools: &'a mut Pools,
    rules: &'a mut R,
    tables: Tables,
}

impl<R: Rules> Filler<'_, R> {
    fn list<T: Pooled>(&mut self, list: &mut List<T>, visit: fn(&mut Self, &mut T)) {
        let mut items = self.pools[*list].to_vec();
        items.iter_mut().for_each(|item| visit(self, item));
        if items != self.pools[*list] {
            *list = self.pools.list(&items);
        }
    }

    fn typed_value(&mut self, ty: &mut Option<TypeId>, value: &mut Value) {
        let old_type = *ty;
        ty.iter_mut().for_each(|ty| self.ty(ty));
        self.tables.respell_zero(old_type, value);
        self.value(value);
    }
}

impl<R: Rules> VisitMut for Filler<'_, R> {
    fn ty(&mut self, ty: &mut TypeId) {
        let (old, index) = (*ty, ty.index());
        if self.tables.types[index].is_none() {
            let mut parts = self.pools[old];
            self.type_parts(&mut parts);
            let new = self.rules.ty(parts, self.pools);
            if matches!(new, Type::Pointer { .. }) != matches!(parts, Type::Pointer { .. }) {
                self.tables.zeros[index] = Some(self.pools.zero(new));
            }
            self.tables.types[index] = Some(self.pools.ty(new));
        }
        (&self.tables).ty(ty);
    }

    fn attrs(&mut self, attrs: &mut Attrs) {
        if self.tables.attrs[attrs.index()].is_none() {
            let mut new = *attrs;
            self.list(&mut new, Self::attr_parts);
            new = self.pools.edited(new, |attrs, pools| self.rules.attrs(attrs, pools));
            self.tables.attrs[attrs.index()] = Some(new);
        }
        (&self.tables).attrs(attrs);
    }

    fn value(&mut self, value: &mut Value) {
        if let Value::Constant(id) = *value
            && self.tables.constants[id.index()].is_none()
        {
            let mut parts = self.pools[id];
            self.constant_parts(&mut parts);
            self.tables.constants[id.index()] = Some(self.rules.constant(parts, self.pools));
        }
        (&self.tables).value(value);
    }

    fn operand(&mut self, Operand { ty, attrs, value }: &mut Operand) {
        self.typed_value(ty, value);
        self.attrs(attrs);
    }

    fn field(&mut self, Field { name: _, ty, value }: &mut Field) {
        self.typed_value(ty, value);
    }

    fn type_list(&mut self, list: &mut List<TypeId>) {
        self.list(list, Self::ty);
    }

    fn operand_list(&mut self, list: &mut List<Operand>) {
        self.list(list, Self::operand);
    }

    fn field_list(&mut self, list: &mut List<Field>) {
        self.list(list, Self::field);
    }

    fn piece_list(&mut self, list: &mut List<Piece>) {
        self.list(list, Self::piece_parts);
    }
}
