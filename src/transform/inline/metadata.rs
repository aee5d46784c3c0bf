//! The metadata that each copy of a body needs for itself: locations, alias scopes, loops and assignments.

use crate::collections::{HashMap, IndexMap};
use crate::ir::{
    Attachment, Constant, Copier, Field, Function, Id, Mapping, Module, Node, NodeId, NodeKind, Pools, Str, Value,
    VisitMut,
};
use crate::llvm::intrinsics::Intrinsic;
use crate::llvm::{DebugNode, MetadataKind};
use crate::transform::clone::is_local_identity;

const LOCATION: NodeKind = NodeKind::Known(DebugNode::Location);

/// The nodes of one callee that no two copies can share. `true` marks a scope that only a string identifies.
pub struct OwnNodes(IndexMap<NodeId, bool>);

impl OwnNodes {
    pub fn of(module: &Module, body: &Function) -> Self {
        /// What else than locations and assignments a node may lead to.
        #[derive(Clone, Copy, PartialEq)]
        enum Holds {
            Nothing,
            Identities,
            Scopes,
        }
        let pools = &module.pools;
        let mut work: Vec<(NodeId, Holds)> = Vec::new();
        let add = |work: &mut Vec<(NodeId, Holds)>, value: Value, holds: Holds| {
            pools.for_each_node_in(value, |id| work.push((id, holds)));
        };
        for inst in &body.insts {
            let callee = body.call(inst).and_then(|call| module.callee_intrinsic(call.callee));
            let declares_scopes = callee == Some(Intrinsic::ExperimentalNoaliasScopeDecl);
            for operand in body.operands(inst) {
                add(
                    &mut work,
                    operand.value,
                    if declares_scopes { Holds::Scopes } else { Holds::Nothing },
                );
            }
            for attached in body.attachments(inst) {
                let holds = match attached.known_kind(pools) {
                    Some(MetadataKind::AliasScope | MetadataKind::NoAlias) => Holds::Scopes,
                    _ if is_local_identity(pools, attached) => Holds::Identities,
                    _ => Holds::Nothing,
                };
                add(&mut work, attached.node, holds);
            }
        }
        let mut own = IndexMap::default();
        while let Some((id, holds)) = work.pop() {
            let node = &module.nodes[id];
            let leads_on = || {
                node.fields
                    .iter()
                    .any(|field| field.ty.is_none() && is_node(field.value))
            };
            let is_own = match node.kind {
                Some(kind) => matches!(kind.known(), Some(DebugNode::Location | DebugNode::AssignId)),
                None => holds != Holds::Nothing && (node.distinct || leads_on()),
            };
            if is_own && !own.contains_key(&id) {
                let is_named = node
                    .fields
                    .first()
                    .is_some_and(|first| module.metadata_string(first.value).is_some());
                own.insert(id, holds == Holds::Scopes && is_named);
                node.fields.iter().for_each(|field| add(&mut work, field.value, holds));
            }
        }
        Self(own)
    }
}

fn is_node(value: Value) -> bool {
    matches!(value, Value::Node(_) | Value::Constant(_))
}

/// Maps a callee's locals and nodes to those of one copy.
struct Renewal<'a> {
    locals: &'a [Value],
    nodes: HashMap<NodeId, Value>,
    call_location: Option<Value>,
    inlined_at: Str,
}

impl Mapping for Renewal<'_> {
    fn entity(&mut self, value: Value, _: &mut Pools) -> Value {
        match value {
            Value::Local(local) => self.locals[local.index()],
            Value::Node(id) => self.nodes.get(&id).copied().unwrap_or(value),
            _ => value,
        }
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        match constant {
            Constant::Node {
                kind: Some(LOCATION),
                fields,
            } => {
                if self.call_location.is_none() {
                    return Value::Nothing;
                }
                let fields = pools.edited(fields, |fields, _| self.place_at_call(fields));
                pools.constant(Constant::Node {
                    kind: Some(LOCATION),
                    fields,
                })
            }
            _ => pools.constant(constant),
        }
    }
}

impl Renewal<'_> {
    /// Makes a location that was not inlined before one that is inlined at the call.
    fn place_at_call(&self, fields: &mut Vec<Field>) {
        fields.retain(|field| field.name != Some(self.inlined_at) || field.value != Value::NULL);
        if fields.iter().all(|field| field.name != Some(self.inlined_at)) {
            fields.extend(
                self.call_location
                    .map(|location| Field::named(self.inlined_at, location)),
            );
        }
    }
}

/// Turns `body` into a copy with these locals, and with nodes of its own.
///
/// Without a `call_location` the copy can have no locations, and each becomes [`Value::Nothing`].
pub fn make_copy(
    module: &mut Module,
    body: &mut Function,
    own: &OwnNodes,
    locals: &[Value],
    call_location: Option<Value>,
) {
    // Two calls may have equal locations, and a debugger must tell their copies apart.
    let call_location = call_location.map(|location| {
        let (kind, fields) = (Some(LOCATION), module.fields(location).into());
        Value::Node(module.nodes.push(Node {
            number: None,
            line: Module::LAST_LINE,
            distinct: true,
            kind,
            fields,
        }))
    });
    let mut nodes = HashMap::default();
    for &id in own.0.keys() {
        let is_lost = call_location.is_none() && module.node_is(id, DebugNode::Location);
        nodes.insert(
            id,
            if is_lost {
                Value::Nothing
            } else {
                Value::Node(module.nodes.reserve())
            },
        );
    }
    let inlined_at = module.pools.str("inlinedAt");
    let mut copier = Copier::within(
        &mut module.pools,
        Renewal {
            locals,
            nodes,
            call_location,
            inlined_at,
        },
    );
    for (&old, &needs_identity) in &own.0 {
        let Value::Node(new) = copier.mapping.nodes[&old] else {
            continue;
        };
        let Node {
            distinct, kind, fields, ..
        } = copier.copy(&module.nodes[old], Copier::node);
        let mut fields = fields.into_vec();
        if kind == Some(LOCATION) {
            copier.mapping.place_at_call(&mut fields);
        }
        fields.retain(|field| field.value != Value::Nothing);
        let distinct = distinct || needs_identity;
        module.nodes.fill(
            new,
            Node {
                number: None,
                line: Module::LAST_LINE,
                distinct,
                kind,
                fields: fields.into(),
            },
        );
    }
    for inst in &body.insts {
        body.operands[inst.operands.range()]
            .iter_mut()
            .for_each(|operand| copier.value(&mut operand.value));
        let attachments: &mut [Attachment] = &mut body.attachments[inst.attachments.range()];
        attachments
            .iter_mut()
            .for_each(|attached| copier.value(&mut attached.node));
    }
}
