//! Gives constants the casts that typed pointers need.

use super::pointees::pointing_at;
use crate::collections::HashMap;
use crate::ir::{
    Attr, ConstId, Constant, Detail, Field, Id, IdSet, Module, Opcode, Operand, Pools, SymbolKind, TypeId, Value, View,
};

/// The constants that may change: those that hold a symbol, a local or a `getelementptr`.
pub struct Affected {
    all: IdSet<ConstId>,
    with_locals: IdSet<ConstId>,
}

impl Affected {
    pub fn new(pools: &Pools) -> Self {
        let mut affected = Self {
            all: IdSet::default(),
            with_locals: IdSet::default(),
        };
        // A constant is interned after its parts.
        for id in pools.all_constants() {
            let parts: Vec<Value> = match pools[id] {
                Constant::Expr { operands, .. }
                | Constant::Aggregate { elements: operands, .. }
                | Constant::Bundle { operands, .. } => pools[operands].iter().map(|part| part.value).collect(),
                Constant::Node { fields, .. } | Constant::Operator { fields, .. } => {
                    pools[fields].iter().map(|field| field.value).collect()
                }
                Constant::AsMetadata(Operand { value, .. }) | Constant::WrappedSymbol { symbol: value, .. } => {
                    vec![value]
                }
                _ => continue,
            };
            let is_offset = matches!(
                pools[id],
                Constant::Expr {
                    opcode: Opcode::GetElementPtr,
                    ..
                }
            );
            let has_local = parts
                .iter()
                .any(|&part| part.as_local().is_some() || affected.has_local(part));
            if has_local {
                affected.with_locals.insert(id);
            }
            if is_offset || has_local || parts.iter().any(|&part| affected.has(part)) {
                affected.all.insert(id);
            }
        }
        affected
    }

    #[inline]
    pub fn has(&self, value: Value) -> bool {
        match value {
            Value::Symbol(_) => true,
            Value::Constant(id) => self.all.contains(id),
            _ => false,
        }
    }

    fn has_local(&self, value: Value) -> bool {
        matches!(value, Value::Constant(id) if self.with_locals.contains(id))
    }
}

pub struct Typist<'a> {
    pub module: &'a mut Module,
    affected: &'a Affected,
    /// For each local of the function at hand, what it points at, if that is not what its uses state.
    pub pointees: Vec<Option<TypeId>>,
    done: HashMap<ConstId, Operand>,
    pointer_types: HashMap<(TypeId, TypeId), TypeId>,
}

impl<'a> Typist<'a> {
    pub fn new(module: &'a mut Module, affected: &'a Affected) -> Self {
        Self {
            module,
            affected,
            pointees: Vec::new(),
            done: HashMap::default(),
            pointer_types: HashMap::default(),
        }
    }

    pub fn pointing_at(&mut self, ty: TypeId, pointee: TypeId) -> TypeId {
        *self
            .pointer_types
            .entry((ty, pointee))
            .or_insert_with(|| pointing_at(&mut self.module.pools, ty, pointee))
    }

    /// An operand with the type that its value has by itself.
    pub fn own(&mut self, operand: Operand) -> Operand {
        match operand.value {
            Value::Local(local) => {
                let pointee = self.pointees.get(local.index()).copied().flatten();
                Operand {
                    ty: operand
                        .ty
                        .map(|ty| pointee.map_or(ty, |pointee| self.pointing_at(ty, pointee))),
                    ..operand
                }
            }
            Value::Symbol(id) => Operand {
                ty: Some(self.module.address_type(id)),
                ..operand
            },
            Value::Constant(id) if self.affected.has(operand.value) => {
                let new = self.done.get(&id).copied().unwrap_or_else(|| self.rebuild(id));
                if !self.affected.has_local(operand.value) {
                    self.done.insert(id, new);
                }
                Operand {
                    ty: new.ty.or(operand.ty),
                    value: new.value,
                    ..operand
                }
            }
            _ => operand,
        }
    }

    /// A constant as one of the type `to`, which differs from its own at most in the pointee.
    pub fn cast(&mut self, operand: Operand, to: TypeId) -> Operand {
        let own = self.own(operand);
        let value = match (own.value, self.module.pools.view(own.value)) {
            _ if own.ty == Some(to) => own.value,
            (Value::Keyword(_), _) => own.value,
            (_, Some(View::Cast { opcode, value, .. })) => self.module.pools.cast(opcode, value, to),
            _ => self.module.pools.cast(Opcode::BitCast, own.plain(), to),
        };
        Operand {
            ty: Some(to),
            value,
            ..operand
        }
    }

    fn as_stated(&mut self, operand: Operand) -> Operand {
        operand.ty.map_or(operand, |ty| self.cast(operand, ty))
    }

    fn field(&mut self, field: Field) -> Field {
        let own = self.own(Operand {
            ty: field.ty,
            ..Operand::bare(field.value)
        });
        Field {
            ty: field.ty.and(own.ty),
            value: own.value,
            ..field
        }
    }

    /// The constant with its parts cast. The result has a type only if that may differ from the stated one.
    fn rebuild(&mut self, id: ConstId) -> Operand {
        let mut own_type = None;
        let mut constant = self.module.pools[id];
        match &mut constant {
            Constant::Expr {
                opcode, ty, operands, ..
            } => {
                let mut parts = self.module.pools[*operands].to_vec();
                match (View::new(*opcode, Detail::None, *ty, &parts), &*parts) {
                    (
                        View::GetElementPtr {
                            source,
                            pointer,
                            indices,
                        },
                        _,
                    ) => {
                        let indices: Vec<Operand> = indices.iter().map(|&index| self.as_stated(index)).collect();
                        let to = self.pointing_at(pointer.value_type(), source);
                        parts = [vec![self.cast(pointer, to)], indices].concat();
                        let result = self.module.result_type(View::new(*opcode, Detail::None, *ty, &parts));
                        own_type = result.map(|result| result.intern(&mut self.module.pools));
                    }
                    (View::Cast { value, to, .. }, _) if value.ty == Some(to) => return self.own(value),
                    (View::Cast { value, to, .. }, _) => (parts, own_type) = (vec![self.own(value)], Some(to)),
                    _ => parts.iter_mut().for_each(|part| *part = self.as_stated(*part)),
                }
                *operands = self.module.pools.list(&parts);
            }
            Constant::Aggregate { elements, .. } => {
                let old = self.module.pools[*elements].to_vec();
                let new: Vec<Operand> = old.into_iter().map(|element| self.as_stated(element)).collect();
                *elements = self.module.pools.list(&new);
            }
            Constant::Bundle { operands, .. } => {
                let old = self.module.pools[*operands].to_vec();
                let new: Vec<Operand> = old.into_iter().map(|operand| self.own(operand)).collect();
                *operands = self.module.pools.list(&new);
            }
            Constant::Node { fields, .. } | Constant::Operator { fields, .. } => {
                let old = self.module.pools[*fields].to_vec();
                let new: Vec<Field> = old.into_iter().map(|field| self.field(field)).collect();
                *fields = self.module.pools.list(&new);
            }
            Constant::AsMetadata(operand) => *operand = self.own(*operand),
            Constant::WrappedSymbol { symbol, .. } => own_type = self.own(Operand::bare(*symbol)).ty,
            _ => {}
        }
        Operand {
            ty: own_type,
            ..Operand::bare(self.module.pools.constant(constant))
        }
    }

    /// Casts the constants of everything but function bodies.
    pub fn cast_outside_bodies(&mut self) {
        for id in self.module.symbols.ids() {
            let (ty, space) = (
                self.module.symbols[id].ty,
                self.module.space_of(&self.module.symbols[id]),
            );
            let address = self.module.symbols[id]
                .function()
                .is_none()
                .then(|| self.module.pointer_to(ty, space));
            let kind = match (&self.module.symbols[id].kind, address) {
                (&SymbolKind::Variable(mut variable), _) => {
                    variable.initializer = variable
                        .initializer
                        .map(|value| self.as_stated(Operand::typed(ty, value)).value);
                    Some(SymbolKind::Variable(variable))
                }
                (&SymbolKind::Alias(target), Some(address)) => Some(SymbolKind::Alias(self.target(target, address))),
                (&SymbolKind::Ifunc(resolver), Some(address)) => {
                    let signature = self.module.function_type(address, &[], false);
                    let to = self.module.pointer_to(signature, space);
                    Some(SymbolKind::Ifunc(self.target(resolver, to)))
                }
                _ => None,
            };
            if let Some(kind) = kind {
                self.module.symbols[id].kind = kind;
            }
            self.cast_properties(id);
            let mut attachments = std::mem::take(&mut self.module.symbols[id].attachments);
            attachments
                .iter_mut()
                .for_each(|attached| attached.node = self.own(Operand::bare(attached.node)).value);
            self.module.symbols[id].attachments = attachments;
        }
        let affected = self.affected;
        let nodes = self
            .module
            .nodes
            .iter()
            .filter(|(_, node)| node.fields.iter().any(|field| affected.has(field.value)));
        for id in Vec::from_iter(nodes.map(|(id, _)| id)) {
            let fields = std::mem::take(&mut self.module.nodes[id].fields);
            self.module.nodes[id].fields = fields.iter().map(|&field| self.field(field)).collect();
        }
        let mut lists = std::mem::take(&mut self.module.named_metadata);
        for row in lists.values_mut().flat_map(|list| &mut list.rows) {
            *row = self.own(Operand::bare(*row)).value;
        }
        self.module.named_metadata = lists;
    }

    /// The target of an alias may lack its type, which is then like the one that it needs.
    fn target(&mut self, target: Operand, to: TypeId) -> Operand {
        let stated = target.ty.unwrap_or_else(|| self.pointing_at(to, TypeId::I8));
        self.cast(Operand::typed(stated, target.value), to)
    }

    /// The personality, the prefix and the prologue.
    fn cast_properties(&mut self, id: crate::ir::SymbolId) {
        let old = &self.module.pools[self.module.symbols[id].properties];
        if !old.iter().any(|attr| matches!(attr, Attr::Data(..))) {
            return;
        }
        let mut properties = old.to_vec();
        for property in &mut properties {
            if let Attr::Data(_, operand) = property {
                *operand = self.as_stated(*operand);
            }
        }
        self.module.symbols[id].properties = self.module.pools.list(&properties);
    }
}
