//! Copies entities into another module, with whatever they refer to. The cost is that of what is copied.

use super::{
    Arena, AttrGroup, Comdat, ComdatId, Constant, Copier, Mapping, Mention, Module, NamedType, NamedTypeId, Node,
    NodeId, Pools, Symbol, SymbolId, Value, VisitMut,
};
use crate::collections::{HashMap, IndexMap, map_for};

/// What stands in the new module for each entity of the old. What is missing is added when it is met.
#[derive(Default)]
pub struct Imports {
    /// A symbol that is missing gets an id, but is not copied.
    pub symbols: HashMap<SymbolId, Value>,
    /// In the order in which they were met.
    pub nodes: IndexMap<NodeId, NodeId>,
    pub types: HashMap<NamedTypeId, NamedTypeId>,
    pub comdats: HashMap<ComdatId, ComdatId>,
    pub groups: HashMap<u32, u32>,
}

pub struct OnDemand<'a> {
    pub imports: &'a mut Imports,
    /// The new module's, as are the next ones.
    pub symbols: &'a mut Arena<SymbolId, Symbol, Box<Symbol>>,
    pub nodes: &'a mut Arena<NodeId, Node>,
    types: &'a mut Arena<NamedTypeId, NamedType>,
    comdats: &'a mut Arena<ComdatId, Comdat>,
    groups: &'a mut IndexMap<u32, AttrGroup>,
    /// What has an id in the new module, but is not copied yet.
    pending: Vec<Mention>,
}

pub type Importer<'a> = Copier<'a, OnDemand<'a>>;

impl Imports {
    /// With room for every symbol and node of `from`.
    pub fn for_all_of(from: &Module) -> Self {
        let nodes = IndexMap::with_capacity_and_hasher(from.nodes.bound(), Default::default());
        Self {
            symbols: map_for(from.symbols.bound()),
            nodes,
            ..Self::default()
        }
    }

    /// Lets `work` copy from one module to the other, and then copies what those copies refer to.
    pub fn import<T>(&mut self, from: &Module, to: &mut Module, work: impl FnOnce(&mut Importer) -> T) -> T {
        self.import_with(from, to, &HashMap::default(), work)
    }

    /// Like [`Self::import`], where some nodes are copied as `stand_ins` has them, and not as they are in `from`.
    pub fn import_with<T>(
        &mut self,
        from: &Module,
        to: &mut Module,
        stand_ins: &HashMap<NodeId, Node>,
        work: impl FnOnce(&mut Importer) -> T,
    ) -> T {
        let Module {
            pools,
            symbols,
            nodes,
            types,
            comdats,
            groups,
            ..
        } = to;
        let mapping = OnDemand {
            imports: self,
            symbols,
            nodes,
            types,
            comdats,
            groups,
            pending: Vec::new(),
        };
        let mut copier = Copier::between(&from.pools, pools, mapping);
        let result = work(&mut copier);
        while let Some(mention) = copier.mapping.pending.pop() {
            match mention {
                Mention::Node(id) => {
                    let copy = copier.copy(stand_ins.get(&id).unwrap_or(&from.nodes[id]), Copier::node);
                    copier.mapping.nodes.fill(copier.mapping.imports.nodes[&id], copy);
                }
                Mention::Type(id) => {
                    let copy = copier.copy(&from.types[id], Copier::type_definition);
                    copier.mapping.types.fill(copier.mapping.imports.types[&id], copy);
                }
                Mention::Comdat(id) => {
                    let copy = copier.copy(&from.comdats[id], Copier::comdat_definition);
                    copier.mapping.comdats.fill(copier.mapping.imports.comdats[&id], copy);
                }
                Mention::Group(number) => {
                    let Some(mut copy) = from.groups.get(&number).copied() else {
                        continue;
                    };
                    copier.attrs(&mut copy.attrs);
                    copier.mapping.groups.insert(number, copy);
                }
                _ => {}
            }
        }
        result
    }
}

impl Mapping for OnDemand<'_> {
    fn entity(&mut self, value: Value, _: &mut Pools) -> Value {
        match value {
            Value::Symbol(id) => *self
                .imports
                .symbols
                .entry(id)
                .or_insert_with(|| Value::Symbol(self.symbols.reserve())),
            Value::Node(id) => Value::Node(*self.imports.nodes.entry(id).or_insert_with(|| {
                self.pending.push(Mention::Node(id));
                self.nodes.reserve()
            })),
            local => local,
        }
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        pools.constant_around_casts(constant)
    }

    fn named_type(&mut self, id: NamedTypeId) -> NamedTypeId {
        *self.imports.types.entry(id).or_insert_with(|| {
            self.pending.push(Mention::Type(id));
            self.types.reserve()
        })
    }

    fn comdat(&mut self, id: ComdatId) -> ComdatId {
        *self.imports.comdats.entry(id).or_insert_with(|| {
            self.pending.push(Mention::Comdat(id));
            self.comdats.reserve()
        })
    }

    fn group(&mut self, number: u32) -> u32 {
        *self.imports.groups.entry(number).or_insert_with(|| {
            self.pending.push(Mention::Group(number));
            number
        })
    }
}
