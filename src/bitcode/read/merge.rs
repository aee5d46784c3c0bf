//! Joins what several readers have built. Each has pools of its own, and numbers the nodes of functions anew for each run.

use super::reader::Reader;
use crate::ir::{Attrs, Constant, Id, Node, NodeId, NodeKind, Pools, Str, Translation, TypeId, Value, VisitMut};
use crate::llvm::DebugNode;

/// Lets the first reader take in what the others have besides their runs. Returns it, and for each reader the new ids of
/// what is in its pools.
pub fn merge_readers<'a>(readers: impl IntoIterator<Item = Reader<'a>>) -> (Reader<'a>, Vec<Option<Translation>>) {
    let mut readers = readers.into_iter();
    let mut first = readers.next().expect("there is a reader");
    let mut translations = vec![None];
    for mut other in readers {
        let translation = Translation::new(&other.module.pools, &mut first.module.pools);
        first.module.dialect.adopt(other.module.dialect);
        first.block_address = first.block_address.or(other.block_address);
        first.has_generic_nodes |= other.has_generic_nodes;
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

    /// Finishes a node that has been visited. A `GenericDINode` refers to others from a pooled list, which a visit passes over.
    #[inline]
    pub fn finish_node(&self, node: &mut Node, pools: &mut Pools) {
        if node.kind != Some(NodeKind::Known(DebugNode::Generic)) {
            return;
        }
        for field in &mut node.fields {
            if let Some(Constant::Operator { name, fields }) = pools.as_constant(field.value) {
                let fields = pools.edited(fields, |operands, _| {
                    for operand in operands {
                        if let Value::Node(id) = &mut operand.value {
                            *id = self.place_of(*id);
                        }
                    }
                });
                field.value = pools.constant(Constant::Operator { name, fields });
            }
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
