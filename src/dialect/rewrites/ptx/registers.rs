//! Puts values into the registers of inline PTX, which hold only integers, `float` and `double`, and takes them out again.

use crate::dialect::builder::Builder;
use crate::gpu::families::NVPTX;
use crate::ir::{AddrSpace, Module, Opcode, Operand, Pools, Type, TypeId};

pub const SHARED: AddrSpace = AddrSpace(3);

/// What an instruction says of an address in `space`, for the spaces that most instructions take.
pub fn space_word(space: AddrSpace) -> Option<&'static str> {
    match space {
        SHARED => Some(".shared"),
        _ if space == NVPTX.generic_space => Some(""),
        _ if space == NVPTX.global_space => Some(".global"),
        _ => None,
    }
}

/// The type of the register that a constraint names. A constant, `n`, is in none.
pub fn type_of(builder: &mut Builder, constraint: &str) -> Option<TypeId> {
    Some(match constraint.trim_start_matches('=') {
        "b" => TypeId::I1,
        "h" => builder.int_type(16),
        "r" => TypeId::I32,
        "l" => TypeId::I64,
        "f" => TypeId::FLOAT,
        "d" => TypeId::DOUBLE,
        _ => return None,
    })
}

/// The bits of a number, or of a vector of numbers.
pub fn width_of(pools: &Pools, ty: TypeId) -> Option<u32> {
    let lanes = u32::try_from(pools.lanes(ty).map_or(1, |lanes| lanes.len)).ok()?;
    pools.int_width(ty).or(pools.float_width(ty))?.checked_mul(lanes)
}

/// Narrower lanes share a register.
fn has_register_for_each_lane(pools: &Pools, ty: TypeId) -> bool {
    pools.lanes(ty).is_some() && width_of(pools, pools.scalar_of(ty)).is_some_and(|width| width >= 32)
}

/// The parts of a value that each fill one register.
pub fn split(builder: &mut Builder, value: Operand) -> Option<Vec<Operand>> {
    if !has_register_for_each_lane(builder.pools(), value.value_type()) {
        return Some(vec![value]);
    }
    let count = builder.lane_count(value.value_type())?;
    Some((0..count).map(|lane| builder.extract_element(value, lane)).collect())
}

/// The reverse of [`split`]. It takes as many registers as `ty` needs.
pub fn join(builder: &mut Builder, registers: &mut impl Iterator<Item = Operand>, ty: TypeId) -> Option<Operand> {
    if !has_register_for_each_lane(builder.pools(), ty) {
        return reinterpreted(builder, registers.next()?, ty);
    }
    let (element, mut lanes) = (builder.pools().scalar_of(ty), Vec::new());
    for _ in 0..builder.lane_count(ty)? {
        lanes.push(reinterpreted(builder, registers.next()?, element)?);
    }
    Some(builder.collect(ty, &lanes))
}

/// The same bits as another type, if that has as many. A pointer goes into an integer of any width.
pub fn reinterpreted(builder: &mut Builder, value: Operand, to: TypeId) -> Option<Operand> {
    let (from, pools) = (value.value_type(), &*builder.pools());
    let opcode = match (pools[from], pools[to]) {
        (Type::Pointer { .. }, Type::Int(_)) => Opcode::PtrToInt,
        (Type::Int(_), Type::Pointer { .. }) => Opcode::IntToPtr,
        _ if width_of(pools, from)? == width_of(pools, to)? => Opcode::BitCast,
        _ => return None,
    };
    Some(builder.cast(opcode, value, to))
}

/// The result of assembly that has these outputs.
pub fn result_type(builder: &mut Builder, outputs: &[TypeId]) -> TypeId {
    match *outputs {
        [] => TypeId::VOID,
        [only] => only,
        _ => builder.struct_type(outputs),
    }
}

/// The types of the outputs of assembly that has this result.
pub fn output_types(module: &Module, result: TypeId) -> Vec<TypeId> {
    match module.resolved(result) {
        Type::Struct { fields, .. } => module.pools[fields].to_vec(),
        _ if result == TypeId::VOID => Vec::new(),
        _ => vec![result],
    }
}

/// Each output in the result of assembly.
pub fn outputs_of(builder: &mut Builder, result: Operand) -> Vec<Operand> {
    match builder.module().resolved(result.value_type()) {
        Type::Struct { fields, .. } => {
            let count = builder.pools()[fields].len() as i32;
            (0..count).map(|index| builder.extract_value(result, index)).collect()
        }
        _ if result.value_type() == TypeId::VOID => Vec::new(),
        _ => vec![result],
    }
}
