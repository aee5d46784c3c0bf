//! The one copier. Under a map of ids it serves cloning, inlining, linking, splitting and the dialects.

use super::{
    Attr, Attrs, ComdatId, ConstId, Constant, Field, Id, Keyword, List, NamedTypeId, Operand, Piece, Pooled, Pools,
    Str, Symbol, SymbolKind, Type, TypeId, Value, Variable, VisitMut,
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

    /// Finishes a type whose parts are copied.
    fn ty(&mut self, ty: Type, _pools: &mut Pools) -> Type {
        ty
    }

    /// Finishes a list of attributes whose parts are copied.
    fn attrs(&mut self, _attrs: &mut Vec<Attr>, _pools: &mut Pools) {}

    /// What stands in place of `poison`.
    fn poison(&self) -> Keyword {
        Keyword::Poison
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
    /// Some strings with their copies, each at its id modulo the length. A few names and words fill most metadata.
    recent_strings: Vec<(Str, Str)>,
}

const RECENT_STRINGS: usize = 256;

impl<'a, M: Mapping> Copier<'a, M> {
    pub fn within(pools: &'a mut Pools, mapping: M) -> Self {
        let (types, attrs, constants) = Default::default();
        Self {
            from: None,
            to: pools,
            mapping,
            types,
            attrs,
            constants,
            recent_strings: Vec::new(),
        }
    }

    pub fn between(from: &'a Pools, to: &'a mut Pools, mapping: M) -> Self {
        Self {
            from: Some(from),
            recent_strings: vec![(Str::EMPTY, Str::EMPTY); RECENT_STRINGS],
            ..Self::within(to, mapping)
        }
    }

    /// The copy of `item`, where `visit` is the method of [`VisitMut`] for its kind.
    pub fn copy<T: Clone>(&mut self, item: &T, visit: fn(&mut Self, &mut T)) -> T {
        let mut copy = item.clone();
        visit(self, &mut copy);
        copy
    }

    /// Those of the copy.
    pub fn pools(&mut self) -> &mut Pools {
        self.to
    }

    fn source(&self) -> &Pools {
        self.from.unwrap_or(self.to)
    }

    fn list<T: Pooled>(&mut self, list: &mut List<T>, visit: fn(&mut Self, &mut T)) {
        let mut items = self.source()[*list].to_vec();
        items.iter_mut().for_each(|item| visit(self, item));
        if self.from.is_some() || items != self.to[*list] {
            *list = self.to.list(&items);
        }
    }

    /// Copies a value and its type. The zero of a pointer is `null`, so it changes if its type becomes or ceases to be one.
    fn typed_value(&mut self, ty: &mut Option<TypeId>, value: &mut Value) {
        if let Some(ty) = ty {
            let old = *ty;
            self.ty(ty);
            if is_zero_keyword(*value) {
                *value = self.new_zero(old, *ty).unwrap_or(*value);
            }
        }
        self.value(value);
    }

    fn new_zero(&mut self, old: TypeId, new: TypeId) -> Option<Value> {
        let is_pointer = |ty: Type| matches!(ty, Type::Pointer { .. });
        (is_pointer(self.source()[old]) != is_pointer(self.to[new])).then(|| self.to.zero(self.to[new]))
    }
}

fn is_zero_keyword(value: Value) -> bool {
    matches!(value, Value::Keyword(Keyword::Null | Keyword::Zero))
}

impl<M: Mapping> VisitMut for Copier<'_, M> {
    fn string(&mut self, string: &mut Str) {
        if let Some(from) = self.from {
            let recent = &mut self.recent_strings[string.index() % RECENT_STRINGS];
            if recent.0 != *string {
                *recent = (*string, self.to.list(&from[*string]));
            }
            *string = recent.1;
        }
    }

    fn ty(&mut self, ty: &mut TypeId) {
        if let Some(&common) = TypeId::COMMON.get(ty.index()) {
            // These have no parts, and the same id in all pools.
            let new = self.mapping.ty(common, self.to);
            if new != common {
                *ty = self.to.ty(new);
            }
            return;
        }
        *ty = self.types.get(ty).copied().unwrap_or_else(|| {
            let mut parts = self.source()[*ty];
            self.type_parts(&mut parts);
            let parts = self.mapping.ty(parts, self.to);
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
            let mut items = self.source()[*attrs].to_vec();
            items.iter_mut().for_each(|attr| self.attr_parts(attr));
            self.mapping.attrs(&mut items, self.to);
            let copy = self.to.list(&items);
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
            Value::Keyword(Keyword::Poison) => *value = Value::Keyword(self.mapping.poison()),
            _ => self.value_parts(value),
        }
    }

    fn operand(&mut self, Operand { ty, attrs, value }: &mut Operand) {
        self.typed_value(ty, value);
        self.attrs(attrs);
    }

    fn field(&mut self, Field { name, ty, value }: &mut Field) {
        name.iter_mut().for_each(|name| self.string(name));
        self.typed_value(ty, value);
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

/// What a copier makes of everything in one set of pools, as tables that many threads can apply at once.
///
/// It serves entities that hold no pooled list directly: symbols, nodes and named types.
pub struct Translation {
    /// Empty within one module, where strings stay.
    strings: Vec<Str>,
    types: Vec<TypeId>,
    attrs: Vec<Attrs>,
    constants: Vec<Value>,
    /// For each old type, its zero if that is now spelled otherwise.
    zeros: Vec<Option<Value>>,
    poison: Keyword,
}

impl Translation {
    /// From one set of pools to another, with nothing changed.
    pub fn new(from: &Pools, to: &mut Pools) -> Self {
        Self::of(&mut Copier::between(from, to, |entity| entity))
    }

    pub fn of<M: Mapping>(copier: &mut Copier<M>) -> Self {
        // Within one module the pools grow, and only what they hold now is translated.
        let pools = copier.source();
        let mut strings: Vec<Str> = copier.from.map_or(Vec::new(), |from| from.all_lists().collect());
        let mut types: Vec<TypeId> = pools.all_types().collect();
        let mut attrs: Vec<Attrs> = pools.all_lists().collect();
        let mut constants: Vec<Value> = pools.all_constants().map(Value::Constant).collect();
        let mut zeros = Vec::new();
        strings.iter_mut().for_each(|string| copier.string(string));
        for ty in &mut types {
            let old = *ty;
            copier.ty(ty);
            zeros.push(copier.new_zero(old, *ty));
        }
        attrs.iter_mut().for_each(|attrs| copier.attrs(attrs));
        constants.iter_mut().for_each(|constant| copier.value(constant));
        Self {
            strings,
            types,
            attrs,
            constants,
            zeros,
            poison: copier.mapping.poison(),
        }
    }

    #[inline]
    fn typed_value(mut self: &Self, ty: &mut Option<TypeId>, value: &mut Value) {
        if let Some(ty) = ty {
            self.respell_zero(*ty, value);
            self.ty(ty);
        }
        self.value(value);
    }

    #[inline]
    fn respell_zero(&self, old_type: TypeId, value: &mut Value) {
        if is_zero_keyword(*value) {
            *value = self.zeros[old_type.index()].unwrap_or(*value);
        }
    }

    /// Translates a whole symbol, whose initializer has its type apart from it.
    pub fn apply(mut self: &Self, symbol: &mut Symbol) {
        if let SymbolKind::Variable(Variable {
            initializer: Some(value),
            ..
        }) = &mut symbol.kind
        {
            self.respell_zero(symbol.ty, value);
        }
        self.symbol(symbol);
    }
}

impl VisitMut for &Translation {
    #[inline]
    fn string(&mut self, string: &mut Str) {
        *string = self.strings.get(string.index()).copied().unwrap_or(*string);
    }

    #[inline]
    fn ty(&mut self, ty: &mut TypeId) {
        *ty = self.types[ty.index()];
    }

    #[inline]
    fn attrs(&mut self, attrs: &mut Attrs) {
        *attrs = self.attrs[attrs.index()];
    }

    #[inline]
    fn value(&mut self, value: &mut Value) {
        match *value {
            Value::Constant(id) => *value = self.constants[id.index()],
            Value::Keyword(Keyword::Poison) => *value = Value::Keyword(self.poison),
            _ => self.value_parts(value),
        }
    }

    #[inline]
    fn operand(&mut self, Operand { ty, attrs, value }: &mut Operand) {
        self.typed_value(ty, value);
        self.attrs(attrs);
    }

    #[inline]
    fn field(&mut self, Field { name, ty, value }: &mut Field) {
        name.iter_mut().for_each(|name| self.string(name));
        self.typed_value(ty, value);
    }
}
