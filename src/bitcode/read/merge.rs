//! Joins what several readers have built. Each has pools of its own, and numbers the nodes of functions anew for each run.

use super::reader::Reader;
use crate::ir::{Attrs, Constant, Copier, Id, Mapping, NodeId, Pools, Str, Translation, TypeId, Value, VisitMut};

/// Lets the first reader take in what the others have besides their runs. Returns it, and for each reader the new ids of
/// what is in its pools.
pub fn merge_readers<'a>(readers: impl IntoIterator<Item = Reader<'a>>) -> (Reader<'a>, Vec<Option<Translation>>) {
    let mut readers = readers.into_iter();
    let mut first = readers.next().expect("there is a reader");
    let mut translations = vec![None];
    for mut other in readers {
        let translation = Translation::new(&other.module.pools, &mut first.module.pools);
        first.module.dialect.adopt(other.module.dialect);
        first.block_address = first.block_address.into_iter().chain(other.block_address).min();
        for (id, comdat) in other.module.comdats.iter_mut() {
            (&translation).comdat_definition(comdat);
            first.module.comdats.fill(id, comdat.clone());
        }
        translations.push(Some(translation));
    }
    (first, translations)
}

/// Gives what it visits of one run the final ids.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    /// `None` for what is in the first reader's pools already.
    pub translation: Option<&'a Translation>,
    /// How many nodes the file has outside all functions.
    pub module_nodes: usize,
    /// The final id of each of those. `None` if all are read, and keep their ids.
    pub places: Option<&'a [NodeId]>,
    /// The final id of the first node of the run's functions.
    pub first_own_node: usize,
}

impl Move<'_> {
    #[inline]
    pub fn place_of(&self, id: NodeId) -> NodeId {
        match id.index().checked_sub(self.module_nodes) {
            Some(own) => NodeId::from_index(self.first_own_node + own),
            None => self.places.map_or(id, |places| places[id.index()]),
        }
    }

    /// Moves the nodes inside pooled constants, which a visit passes over. It follows that visit.
    pub fn in_constants<'p>(self, pools: &'p mut Pools) -> InConstants<'p, impl Mapping> {
        InConstants(Copier::within(pools, move |value| match value {
            Value::Node(id) => Value::Node(self.place_of(id)),
            other => other,
        }))
    }
}

/// Whether [`Move::in_constants`] has anything to do. Few modules have a node in a bundle or in a `GenericDINode`'s list.
pub fn has_nodes_in_constants(pools: &Pools) -> bool {
    let is_node = |value: Value| value.as_node().is_some();
    pools.all_constants().any(|id| match pools[id] {
        Constant::Bundle { operands, .. } => pools[operands].iter().any(|operand| is_node(operand.value)),
        Constant::Node { fields, .. } | Constant::Operator { fields, .. } => {
            pools[fields].iter().any(|field| is_node(field.value))
        }
        Constant::AsMetadata(operand) => is_node(operand.value),
        _ => false,
    })
}

pub struct InConstants<'p, M>(Copier<'p, M>);

impl<M: Mapping> VisitMut for InConstants<'_, M> {
    fn value(&mut self, value: &mut Value) {
        if let Value::Constant(_) = value {
            self.0.value(value);
        }
    }
}

impl VisitMut for Move<'_> {
    #[inline]
    fn string(&mut self, string: &mut Str) {
        if let Some(translation) = &mut self.translation {
            translation.string(string);
        }
    }

    #[inline]
    fn ty(&mut self, ty: &mut TypeId) {
        if let Some(translation) = &mut self.translation {
            translation.ty(ty);
        }
    }

    #[inline]
    fn attrs(&mut self, attrs: &mut Attrs) {
        if let Some(translation) = &mut self.translation {
            translation.attrs(attrs);
        }
    }

    #[inline]
    fn value(&mut self, value: &mut Value) {
        match (*value, &mut self.translation) {
            (Value::Node(id), _) => *value = Value::Node(self.place_of(id)),
            (_, Some(translation)) => translation.value(value),
            (_, None) => {}
        }
    }
}
