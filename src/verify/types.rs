//! Which types are well formed, and which have a size.

use super::{Checked, Problem, Verifier};
use crate::collections::HashSet;
use crate::ir::{Id, IdSet, Module, Primitive, Type, TypeId};

pub struct TypeTable {
    /// By [`TypeId`]: what is wrong with the type, or with one inside it.
    flaws: Vec<Option<&'static str>>,
    sized: IdSet<TypeId>,
}

impl TypeTable {
    pub fn new(module: &Module) -> Self {
        let pools = &module.pools;
        let mut flaws: Vec<Option<&'static str>> = Vec::new();
        // A type is interned after its parts.
        for ty in pools.all_types() {
            let inner = pools.members(pools[ty]).find_map(|member| flaws[member.index()]);
            flaws.push(inner.or_else(|| flaw(module, pools[ty])));
        }
        Self {
            flaws,
            sized: sized_types(module),
        }
    }
}

fn flaw(module: &Module, ty: Type) -> Option<&'static str> {
    let pools = &module.pools;
    let holds_no_data = |ty: TypeId| {
        matches!(
            pools[ty],
            Type::Function { .. }
                | Type::Primitive(Primitive::Void | Primitive::Label | Primitive::Metadata | Primitive::Token)
        )
    };
    match ty {
        Type::Vector { len: 0, .. } => Some("a vector must have an element"),
        Type::Vector { len, .. } if len > u32::MAX.into() => Some("a vector's length must fit 32 bits"),
        Type::Vector { element, .. } => {
            let is_scalar = matches!(
                pools[element],
                Type::Int(_) | Type::Byte(_) | Type::Pointer { .. } | Type::Target { .. }
            ) || matches!(pools[element], Type::Primitive(format) if format.float_width().is_some());
            (!is_scalar).then_some("a vector can only hold integers, floats or pointers")
        }
        Type::Array { element, .. } if holds_no_data(element) => Some("an array cannot have such elements"),
        Type::Struct { fields, .. } if pools[fields].iter().any(|&field| holds_no_data(field)) => {
            Some("a struct cannot have such a field")
        }
        Type::Pointer {
            pointee: Some(TypeId::LABEL),
            ..
        } => Some("nothing can point at a label"),
        Type::Function { result, .. } if result == TypeId::LABEL || matches!(pools[result], Type::Function { .. }) => {
            Some("a function cannot return that")
        }
        Type::Function { params, .. }
            if pools[params]
                .iter()
                .any(|&param| matches!(pools[param], Type::Function { .. })) =>
        {
            Some("a parameter cannot be a function, only a pointer to one")
        }
        _ => None,
    }
}

/// Works outwards from the scalars, so a struct that holds itself is never reached.
fn sized_types(module: &Module) -> IdSet<TypeId> {
    let pools = &module.pools;
    let count = pools.all_types().count();
    let (mut waiting_for, mut holders, mut ready) = (vec![0; count], vec![Vec::new(); count], Vec::new());
    for ty in pools.all_types() {
        let members: Vec<TypeId> = match pools[ty] {
            Type::Primitive(Primitive::Void | Primitive::Label | Primitive::Metadata | Primitive::Token)
            | Type::Function { .. } => continue,
            Type::Named(id) => match module.types.get(id).and_then(|named| named.body) {
                Some(body) => vec![body],
                None => continue,
            },
            aggregate @ (Type::Array { .. } | Type::Struct { .. }) => pools.members(aggregate).collect(),
            _ => Vec::new(),
        };
        waiting_for[ty.index()] = members.len();
        members.iter().for_each(|member| holders[member.index()].push(ty));
        if members.is_empty() {
            ready.push(ty);
        }
    }
    let mut sized = IdSet::default();
    while let Some(ty) = ready.pop() {
        sized.insert(ty);
        for &holder in &holders[ty.index()] {
            waiting_for[holder.index()] -= 1;
            if waiting_for[holder.index()] == 0 {
                ready.push(holder);
            }
        }
    }
    sized
}

/// Like [`sized_types`], for one type that does not hold itself.
fn is_sized(module: &Module, ty: TypeId) -> bool {
    let (mut work, mut seen) = (vec![ty], HashSet::default());
    while let Some(ty) = work.pop() {
        match module.resolved(ty) {
            Type::Primitive(Primitive::Void | Primitive::Label | Primitive::Metadata | Primitive::Token)
            | Type::Function { .. }
            | Type::Named(_) => return false,
            aggregate @ (Type::Array { .. } | Type::Struct { .. }) if seen.insert(ty) => {
                work.extend(module.pools.members(aggregate));
            }
            _ => {}
        }
    }
    true
}

impl Verifier<'_> {
    #[inline]
    pub(super) fn well_formed(&self, ty: TypeId) -> Checked {
        let flaw = match &self.shared.types {
            Some(table) => table.flaws[ty.index()],
            None => flaw(self.module, self.module.pools[ty]),
        };
        match flaw {
            None => Ok(()),
            Some(flaw) => Err(Problem::new(format!(
                "`{}` is no valid type: {flaw}",
                self.spell_type(ty)
            ))),
        }
    }

    pub(super) fn require_size(&self, ty: TypeId, role: &str) -> Checked {
        self.well_formed(ty)?;
        let table = self.shared.types.as_ref();
        if table.map_or_else(|| is_sized(self.module, ty), |table| table.sized.contains(ty)) {
            return Ok(());
        }
        Err(Problem::new(format!(
            "{role} must have a size, and `{}` has none",
            self.spell_type(ty)
        )))
    }

    pub(super) fn named_types(&mut self) {
        self.current = None;
        for (_, named) in self.module.types.iter() {
            let outcome = named.body.map_or(Ok(()), |body| self.well_formed(body));
            self.report(outcome, named.line, |_| "type".to_owned());
        }
    }
}
