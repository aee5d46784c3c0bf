//! The one copier. Under a map of ids it serves cloning, rewriting, linking and splitting.

use super::{
    Attrs, ComdatId, ConstId, Constant, Field, Id, List, NamedTypeId, Operand, Piece, Pooled, Pools, Str, TypeId,
    Value, VisitMut,
};
use crate::collections::HashMap;

/// What a copy puts in place of each entity. The default is the entity itself.
///
/// The copier remembers its results, so the answers must not change while it lives.
pub trait Mapping {
    /// Maps a symbol, a numbered node or a local. The result belongs to `pools`, the copy's.
    fn entity(&mut self, value: Value, _pools: &mut Pools) -> Value {
        value
    }

    /// Finishes a constant whose parts are copied.
    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        pools.constant(constant)
    }

    fn named_type(&mut self, id: NamedTypeId) -> NamedTypeId {
        id
    }

    fn comdat(&mut self, id: ComdatId) -> ComdatId {
        id
    }

    fn group(&mut self, number: u32) -> u32 {
        number
    }
}

/// A function of values is a mapping of entities.
impl<F: FnMut(Value) -> Value> Mapping for F {
    fn entity(&mut self, value: Value, _: &mut Pools) -> Value {
        self(value)
    }
}

/// Turns whatever it visits into its copy. The cost is that of what is visited, however large the pools are.
pub struct Copier<'a, M> {
    /// `None` when copying within one module.
    from: Option<&'a Pools>,
    to: &'a mut Pools,
    pub mapping: M,
    types: HashMap<TypeId, TypeId>,
    attrs: HashMap<Attrs, Attrs>,
    constants: HashMap<ConstId, Value>,
}

impl<'a, M: Mapping> Copier<'a, M> {
    pub fn within(pools: &'a mut Pools, mapping: M) -> Self {
        let (types, attrs, constants) = Default::default();
        Self { from: None, to: pools, mapping, types, attrs, constants }
    }

    pub fn between(from: &'a Pools, to: &'a mut Pools, mapping: M) -> Self {
        Self { from: Some(from), ..Self::within(to, mapping) }
    }

    /// The copy of `item`, where `visit` is the method of [`VisitMut`] for its kind.
    pub fn copy<T: Clone>(&mut self, item: &T, visit: fn(&mut Self, &mut T)) -> T {
        let mut copy = item.clone();
        visit(self, &mut copy);
        copy
    }

    fn source(&self) -> &Pools {
        self.from.unwrap_or(self.to)
    }

    fn list<T: Pooled>(&mut self, list: &mut List<T>, visit: fn(&mut Self, &mut T)) {
        let mut items = self.source()[*list].to_vec();
        items.iter_mut().for_each(|item| visit(self, item));
        *list = self.to.list(&items);
    }
}

impl<M: Mapping> VisitMut for Copier<'_, M> {
    fn string(&mut self, string: &mut Str) {
        if let Some(from) = self.from {
            *string = self.to.list(&from[*string]);
        }
    }

    fn ty(&mut self, ty: &mut TypeId) {
        if ty.index() < TypeId::COMMON.len() {
            return;
        }
        *ty = self.types.get(ty).copied().unwrap_or_else(|| {
            let mut parts = self.source()[*ty];
            self.type_parts(&mut parts);
            let copy = self.to.ty(parts);
            self.types.insert(*ty, copy);
            copy
        });
    }

    fn attrs(&mut self, attrs: &mut Attrs) {
        if attrs.is_empty() {
            return;
        }
        *attrs = self.attrs.get(attrs).copied().unwrap_or_else(|| {
            let mut copy = *attrs;
            self.list(&mut copy, Self::attr_parts);
            self.attrs.insert(*attrs, copy);
            copy
        });
    }

    fn value(&mut self, value: &mut Value) {
        match *value {
            Value::Symbol(_) | Value::Node(_) | Value::Local(_) => *value = self.mapping.entity(*value, self.to),
            Value::Constant(id) => {
                *value = self.constants.get(&id).copied().unwrap_or_else(|| {
                    let mut parts = self.source()[id];
                    self.constant_parts(&mut parts);
                    let copy = self.mapping.constant(parts, self.to);
                    self.constants.insert(id, copy);
                    copy
                });
            }
            _ => self.value_parts(value),
        }
    }

    fn named_type(&mut self, id: &mut NamedTypeId) {
        *id = self.mapping.named_type(*id);
    }

    fn comdat(&mut self, id: &mut ComdatId) {
        *id = self.mapping.comdat(*id);
    }

    fn group(&mut self, number: &mut u32) {
        *number = self.mapping.group(*number);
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

/// The copies of everything in one set of pools, as tables that many threads can apply at once.
///
/// It serves entities that hold no pooled list directly: symbols, nodes and named types.
pub struct Translation {
    strings: Vec<Str>,
    types: Vec<TypeId>,
    attrs: Vec<Attrs>,
    constants: Vec<Value>,
}

impl Translation {
    pub fn new(from: &Pools, to: &mut Pools) -> Self {
        let mut copier = Copier::between(from, to, |entity| entity);
        Self {
            strings: from.all_lists().map(|string| copier.copy(&string, Copier::string)).collect(),
            types: from.all_types().map(|ty| copier.copy(&ty, Copier::ty)).collect(),
            attrs: from.all_lists().map(|attrs| copier.copy(&attrs, Copier::attrs)).collect(),
            constants: from.all_constants().map(|id| copier.copy(&Value::Constant(id), Copier::value)).collect(),
        }
    }
}

impl VisitMut for &Translation {
    fn string(&mut self, string: &mut Str) {
        *string = self.strings[string.index()];
    }

    fn ty(&mut self, ty: &mut TypeId) {
        *ty = self.types[ty.index()];
    }

    fn attrs(&mut self, attrs: &mut Attrs) {
        *attrs = self.attrs[attrs.index()];
    }

    fn value(&mut self, value: &mut Value) {
        match *value {
            Value::Constant(id) => *value = self.constants[id.index()],
            _ => self.value_parts(value),
        }
    }
}
