//! Copies entities into another module, with whatever they refer to. The cost is that of what is copied.

use super::{
    Arena, AttrGroup, Comdat, ComdatId, Constant, Copier, Id, Mapping, Mention, Module, NamedType, NamedTypeId, Node,
    NodeId, Pools, Symbol, SymbolId, Value, VisitMut,
};
use crate::collections::{HashMap, IndexMap, map_for};

/// What stands in the new module for each entity of the old. What is missing is added when it is met.
#[derive(Default)]
pub struct Imports {
    /// A symbol that is missing gets an id, but is not copied.
    pub symbols: HashMap<SymbolId, Value>,
    pub nodes: NodeCopies,
    pub types: HashMap<NamedTypeId, NamedTypeId>,
    pub comdats: HashMap<ComdatId, ComdatId>,
    pub groups: HashMap<u32, u32>,
}

/// The copy of each node.
#[derive(Default)]
pub struct NodeCopies {
    /// By [`NodeId`], where most of a module is copied. The ids beyond it are in `sparse`.
    dense: Vec<Option<NodeId>>,
    sparse: HashMap<NodeId, NodeId>,
    /// The nodes that have a copy, in the order in which they were met.
    pub met: Vec<NodeId>,
}

impl NodeCopies {
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<NodeId> {
        match self.dense.get(id.index()) {
            Some(&copy) => copy,
            None => self.sparse.get(&id).copied(),
        }
    }

    /// Each node with its copy.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        self.met.iter().filter_map(|&id| Some((id, self.get(id)?)))
    }

    #[inline]
    pub fn insert(&mut self, id: NodeId, copy: NodeId) {
        let earlier = match self.dense.get_mut(id.index()) {
            Some(slot) => slot.replace(copy),
            None => self.sparse.insert(id, copy),
        };
        if earlier.is_none() {
            self.met.push(id);
        }
    }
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
        let nodes = NodeCopies {
            dense: vec![None; from.nodes.bound()],
            ..NodeCopies::default()
        };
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
                    let place = copier.mapping.imports.nodes.get(id).expect("what is pending has an id");
                    copier.mapping.nodes.fill(place, copy);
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
    #[inline]
    fn entity(&mut self, value: Value, _: &mut Pools) -> Value {
        match value {
            Value::Symbol(id) => *self
                .imports
                .symbols
                .entry(id)
                .or_insert_with(|| Value::Symbol(self.symbols.reserve())),
            Value::Node(id) => Value::Node(self.imports.nodes.get(id).unwrap_or_else(|| {
                let copy = self.nodes.reserve();
                self.imports.nodes.insert(id, copy);
                self.pending.push(Mention::Node(id));
                copy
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
