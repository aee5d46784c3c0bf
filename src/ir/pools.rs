//! Interned values. Entries are never removed, so a pool may hold some that nothing uses any more.

use std::hash::Hash;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::Index;

use hashbrown::HashTable;

use super::{Attr, ConstId, Constant, Field, Id, Operand, Piece, Type, TypeId, Value};
use crate::collections::{HashMap, IndexSet, hash_of, widened};
use crate::llvm::intrinsics::{self, Intrinsic, Namespace};

/// An interned slice of `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List<T>(NonZeroU32, PhantomData<T>);

/// Interned bytes, with no escapes in them.
pub type Str = List<u8>;

impl<T> List<T> {
    pub const EMPTY: Self = Self(NonZeroU32::MIN, PhantomData);

    pub fn is_empty(&self) -> bool {
        self.0 == NonZeroU32::MIN
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Copy> Id for List<T> {
    fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Distinct slices, stored end to end.
#[derive(Clone)]
pub struct ListPool<T> {
    elements: Vec<T>,
    /// List `i` is `elements[bounds[i]..bounds[i + 1]]`; list 0 is the empty one.
    bounds: Vec<usize>,
    /// Each list with its hash, so that growing the table reads no list again.
    table: HashTable<(List<T>, u32)>,
}

impl<T> Default for ListPool<T> {
    fn default() -> Self {
        Self {
            elements: Vec::new(),
            bounds: vec![0, 0],
            table: HashTable::new(),
        }
    }
}

impl<T: Copy + Eq + Hash> ListPool<T> {
    pub fn reserve(&mut self, lists: usize) {
        self.table.reserve(lists, |entry| widened(entry.1));
    }

    fn get(&self, list: List<T>) -> &[T] {
        &self.elements[self.bounds[list.index()]..self.bounds[list.index() + 1]]
    }

    fn hash(items: &[T]) -> u32 {
        hash_of(items) as u32
    }

    pub fn find(&self, items: &[T]) -> Option<List<T>> {
        self.find_hashed(items, Self::hash(items))
    }

    fn find_hashed(&self, items: &[T], hash: u32) -> Option<List<T>> {
        if items.is_empty() {
            return Some(List::EMPTY);
        }
        let found = self
            .table
            .find(widened(hash), |&(list, other)| other == hash && self.get(list) == items);
        found.map(|entry| entry.0)
    }

    pub fn intern(&mut self, items: &[T]) -> List<T> {
        let hash = Self::hash(items);
        self.find_hashed(items, hash).unwrap_or_else(|| {
            let list = List::from_index(self.bounds.len() - 1);
            self.elements.extend_from_slice(items);
            self.bounds.push(self.elements.len());
            self.table
                .insert_unique(widened(hash), (list, hash), |entry| widened(entry.1));
            list
        })
    }
}

/// All the interned values of one module.
#[derive(Clone)]
pub struct Pools {
    types: IndexSet<Type>,
    constants: IndexSet<Constant>,
    strings: ListPool<u8>,
    type_lists: ListPool<TypeId>,
    attrs: ListPool<Attr>,
    pieces: ListPool<Piece>,
    operands: ListPool<Operand>,
    fields: ListPool<Field>,
    /// What each string stands for as the name of a function, if it is an intrinsic's or lies in a known namespace.
    /// It goes with the string, so it holds however a symbol comes by its name.
    intrinsics: HashMap<Str, ResolvedName>,
}

#[derive(Clone, Copy)]
struct ResolvedName {
    intrinsic: Option<Intrinsic>,
    namespace: Option<Namespace>,
}

impl Default for Pools {
    fn default() -> Self {
        Self {
            types: TypeId::COMMON.into_iter().collect(),
            constants: IndexSet::default(),
            strings: ListPool::default(),
            type_lists: ListPool::default(),
            attrs: ListPool::default(),
            pieces: ListPool::default(),
            operands: ListPool::default(),
            fields: ListPool::default(),
            intrinsics: HashMap::default(),
        }
    }
}

/// An element type that has a pool of lists.
pub trait Pooled: Copy + Eq + Hash {
    fn pool(pools: &Pools) -> &ListPool<Self>;
    fn intern(pools: &mut Pools, items: &[Self]) -> List<Self>;
}

macro_rules! pooled {
    ($($element:ty => $field:ident),*) => {$(
        impl Pooled for $element {
            fn pool(pools: &Pools) -> &ListPool<Self> {
                &pools.$field
            }

            fn intern(pools: &mut Pools, items: &[Self]) -> List<Self> {
                pools.$field.intern(items)
            }
        }
    )*};
}
pooled!(TypeId => type_lists, Attr => attrs, Piece => pieces, Operand => operands, Field => fields);

impl Pooled for u8 {
    fn pool(pools: &Pools) -> &ListPool<Self> {
        &pools.strings
    }

    fn intern(pools: &mut Pools, text: &[Self]) -> Str {
        let next_index = pools.strings.bounds.len() - 1;
        let string = pools.strings.intern(text);
        if string.index() == next_index && text.starts_with(intrinsics::PREFIX.as_bytes()) {
            let resolved = ResolvedName {
                intrinsic: Intrinsic::resolve(text),
                namespace: Namespace::resolve(text),
            };
            if resolved.intrinsic.is_some() || resolved.namespace.is_some() {
                pools.intrinsics.insert(string, resolved);
            }
        }
        string
    }
}

impl Pools {
    /// Makes room for what this many symbols and named types bring, since growing a large table is slow.
    pub fn reserve(&mut self, symbols: usize, named_types: usize) {
        self.strings.reserve(symbols + named_types);
        self.type_lists.reserve(named_types);
        // Each has a name and a body.
        self.types.reserve(2 * named_types);
    }

    pub fn list<T: Pooled>(&mut self, items: &[T]) -> List<T> {
        T::intern(self, items)
    }

    /// `list` as `edit` leaves it.
    pub fn edited<T: Pooled>(&mut self, list: List<T>, edit: impl FnOnce(&mut Vec<T>, &mut Self)) -> List<T> {
        let mut items = self[list].to_vec();
        edit(&mut items, self);
        self.list(&items)
    }

    pub fn str(&mut self, text: impl AsRef<[u8]>) -> Str {
        self.list(text.as_ref())
    }

    /// The id of `text`, if it has one.
    pub fn find_str(&self, text: impl AsRef<[u8]>) -> Option<Str> {
        self.strings.find(text.as_ref())
    }

    /// The intrinsic that a function of this name is, if the table knows it.
    pub fn intrinsic(&self, name: Str) -> Option<Intrinsic> {
        self.intrinsics.get(&name)?.intrinsic
    }

    /// The namespace of intrinsics that a function of this name belongs to.
    pub fn intrinsic_namespace(&self, name: Str) -> Option<Namespace> {
        self.intrinsics.get(&name)?.namespace
    }

    pub fn find_list<T: Pooled>(&self, items: &[T]) -> Option<List<T>> {
        T::pool(self).find(items)
    }

    pub fn find_type(&self, ty: Type) -> Option<TypeId> {
        self.types.get_index_of(&ty).map(TypeId::from_index)
    }

    /// Whether `string` is exactly `text`.
    pub fn is(&self, string: Str, text: &str) -> bool {
        self[string] == *text.as_bytes()
    }

    pub fn is_any(&self, string: Str, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(string, text))
    }

    pub fn ty(&mut self, ty: Type) -> TypeId {
        TypeId::from_index(self.types.insert_full(ty).0)
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        Value::Constant(ConstId::from_index(self.constants.insert_full(constant).0))
    }

    /// The constant that `value` stands for, if it is a compound one.
    pub fn as_constant(&self, value: Value) -> Option<Constant> {
        if let Value::Constant(id) = value {
            Some(self[id])
        } else {
            None
        }
    }

    pub fn all_lists<T: Pooled>(&self) -> impl Iterator<Item = List<T>> + use<T> {
        (0..T::pool(self).bounds.len() - 1).map(List::from_index)
    }

    pub fn all_types(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId::from_index)
    }

    pub fn all_constants(&self) -> impl Iterator<Item = ConstId> + use<> {
        (0..self.constants.len()).map(ConstId::from_index)
    }
}

impl<T: Pooled> Index<List<T>> for Pools {
    type Output = [T];

    fn index(&self, list: List<T>) -> &[T] {
        T::pool(self).get(list)
    }
}

impl Index<TypeId> for Pools {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }
}

impl Index<ConstId> for Pools {
    type Output = Constant;

    fn index(&self, id: ConstId) -> &Constant {
        &self.constants[id.index()]
    }
}
