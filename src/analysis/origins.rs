//! Where the pointers of one function come from.

use crate::ir::{Function, Id, Inst, Layout, LocalId, Module, Opcode, Type, Value};

/// What a pointer was computed from by casts and `getelementptr`s alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    /// A parameter, a stack slot, a symbol, or any other value that is not such a computation.
    pub base: Value,
    /// In bytes, if it is constant and not negative.
    pub offset: Option<u64>,
}

pub struct Origins(Vec<Origin>);

/// Whether an instruction's result is its first operand, perhaps moved or in another type.
pub fn derives_pointer(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast)
}

impl Origins {
    pub fn new(module: &Module, layout: &mut Layout, function: &Function) -> Self {
        let own = |local: usize| Origin { base: Value::Local(LocalId::from_index(local)), offset: Some(0) };
        let mut origins = Self((0..function.locals.len()).map(own).collect());
        let mut pending: Vec<Option<&Inst>> = vec![None; function.locals.len()];
        for inst in function.insts.iter().filter(|inst| derives_pointer(inst)) {
            inst.result.into_iter().for_each(|result| pending[result.index()] = Some(inst));
        }
        // A definition may stand after its use, so each chain is followed to its start and then filled in.
        for first in 0..pending.len() {
            let (mut chain, mut next) = (Vec::new(), Some(first));
            while let Some((local, inst)) = next.and_then(|local| Some((local, pending[local].take()?))) {
                chain.push((local, inst));
                next = function.operands(inst)[0].value.as_local().map(Id::index);
            }
            for (local, inst) in chain.into_iter().rev() {
                let source = origins.of(module, function.operands(inst)[0].value);
                let step = if inst.opcode == Opcode::GetElementPtr {
                    gep_offset(module, layout, function, inst)
                } else {
                    Some(0)
                };
                origins.0[local] =
                    Origin { offset: source.offset.zip(step).and_then(|(a, b)| a.checked_add(b)), ..source };
            }
        }
        origins
    }

    pub fn of(&self, module: &Module, value: Value) -> Origin {
        value.as_local().map_or_else(
            || Origin { base: module.pools.strip_casts(value), offset: Some(0) },
            |local| self.0[local.index()],
        )
    }
}

fn gep_offset(module: &Module, layout: &mut Layout, function: &Function, inst: &Inst) -> Option<u64> {
    let (mut ty, mut offset) = (inst.ty?, 0u64);
    for (level, operand) in function.operands(inst)[1..].iter().enumerate() {
        let Type::Int(bits) = module.shape(operand.ty?) else { return None };
        // An index is signed, so one that fills its type is negative.
        let index = module.pools.as_int(operand.value).filter(|index| index >> (bits.clamp(1, 64) - 1) == 0)? as u64;
        let step;
        (ty, step) = match module.shape(ty) {
            _ if level == 0 => (ty, layout.of(module, ty)?.size.checked_mul(index)?),
            Type::Array { element, .. } | Type::Vector { element, .. } => {
                (element, layout.of(module, element)?.size.checked_mul(index)?)
            }
            _ => *layout.fields(module, ty)?.get(usize::try_from(index).ok()?)?,
        };
        offset = offset.checked_add(step)?;
    }
    Some(offset)
}
