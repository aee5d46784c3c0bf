//! Types that libNVVM computes with, but cannot pass or keep. A *carrier* is a type that it can, and that holds the same bits.

use crate::dialect::builder::Builder;
use crate::ir::{Module, Opcode, Operand, Pools, Type, TypeId};

/// The widest integer that can be passed.
const WIDEST: u32 = 128;
/// The most members that an array is taken apart into.
const MOST_MEMBERS: u64 = 1 << 12;
/// The limits on a type that the readers of text and bitcode have too.
const MOST_DEPTH: u32 = 256;
const MOST_PARTS: u32 = 1 << 20;

fn is_usual_width(width: u32) -> bool {
    width.is_power_of_two() && (8..=WIDEST).contains(&width)
}

/// The bits of a vector whose lanes have an unusual width, such as `<8 x i1>`. They lie packed in memory.
pub fn packed_width(pools: &Pools, ty: TypeId) -> Option<u32> {
    let width = pools.int_width(ty).filter(|&width| !is_usual_width(width))?;
    u32::try_from(pools.lanes(ty)?.len).ok()?.checked_mul(width)
}

/// Whether a function cannot take or give a value of this type, nor a variable hold it.
pub fn needs_carrier(module: &Module, ty: TypeId) -> bool {
    let mut parts_left = MOST_PARTS;
    has_unusual_part(module, ty, MOST_DEPTH, &mut parts_left) == Some(true)
}

/// `None` if the type is beyond the limits, as one is that contains itself. All that takes a type apart thus comes to an end.
fn has_unusual_part(module: &Module, ty: TypeId, depth_left: u32, parts_left: &mut u32) -> Option<bool> {
    let depth_left = depth_left.checked_sub(1)?;
    *parts_left = parts_left.checked_sub(1)?;
    match module.resolved(ty) {
        Type::Int(width) => Some(width != 1 && !is_usual_width(width)),
        Type::Array { element, .. } => has_unusual_part(module, element, depth_left, parts_left),
        Type::Struct { fields, .. } => {
            let mut has_one = false;
            for &field in &module.pools[fields] {
                has_one |= has_unusual_part(module, field, depth_left, parts_left)?;
            }
            Some(has_one)
        }
        _ => Some(packed_width(&module.pools, ty).is_some()),
    }
}

/// The carrier of `ty`, or `ty` if it needs none.
pub fn carrier_of(module: &mut Module, ty: TypeId) -> TypeId {
    if !needs_carrier(module, ty) {
        return ty;
    }
    if let Some(width) = packed_width(&module.pools, ty) {
        let integer = module.pools.ty(Type::Int(width));
        return carrier_of(module, integer);
    }
    let carrier = match module.resolved(ty) {
        Type::Int(width @ ..=WIDEST) => Type::Int(width.next_power_of_two().max(8)),
        Type::Int(width) => Type::Array {
            len: width.div_ceil(WIDEST).into(),
            element: module.pools.ty(Type::Int(WIDEST)),
        },
        Type::Array { len, element } => Type::Array {
            len,
            element: carrier_of(module, element),
        },
        Type::Struct { fields, packed } => {
            let mut members = module.pools[fields].to_vec();
            for member in &mut members {
                *member = carrier_of(module, *member);
            }
            Type::Struct {
                fields: module.pools.list(&members),
                packed,
            }
        }
        other => other,
    };
    module.pools.ty(carrier)
}

/// The types of the members of a struct, or of an array that is short enough to take apart.
pub fn members_of(module: &Module, ty: TypeId) -> Option<Vec<TypeId>> {
    match module.resolved(ty) {
        Type::Array {
            len: len @ ..=MOST_MEMBERS,
            element,
        } => Some(vec![element; len as usize]),
        Type::Struct { fields, .. } => Some(module.pools[fields].to_vec()),
        _ => None,
    }
}

/// `value` in its carrier. `extension` is `sext` or `zext`.
pub fn wrap(builder: &mut Builder, value: Operand, extension: Opcode) -> Option<Operand> {
    let ty = value.value_type();
    let carrier = carrier_of(builder.module(), ty);
    if carrier == ty {
        return Some(value);
    }
    if packed_width(builder.pools(), ty).is_some() {
        let packed = pack(builder, value)?;
        return wrap(builder, packed, extension);
    }
    let mut members = Vec::new();
    match builder.module().resolved(ty) {
        Type::Int(..=WIDEST) => return Some(builder.cast(extension, value, carrier)),
        Type::Int(_) => {
            for (position, word) in (0..).zip(members_of(builder.module(), carrier)?) {
                let shifted = builder.binary_with_int(Opcode::LShr, value, position * i128::from(WIDEST));
                members.push(builder.cast(Opcode::Trunc, shifted, word));
            }
        }
        _ => {
            for (index, _) in (0..).zip(members_of(builder.module(), ty)?) {
                let member = builder.extract_value(value, index);
                members.push(wrap(builder, member, Opcode::ZExt)?);
            }
        }
    }
    Some(builder.collect(carrier, &members))
}

/// The reverse of [`wrap`].
pub fn unwrap(builder: &mut Builder, carried: Operand, ty: TypeId) -> Option<Operand> {
    if carried.value_type() == ty {
        return Some(carried);
    }
    if let Some(width) = packed_width(builder.pools(), ty) {
        let integer = builder.int_type(width);
        let packed = unwrap(builder, carried, integer)?;
        return unpack(builder, packed, ty);
    }
    match builder.module().resolved(ty) {
        Type::Int(..=WIDEST) => Some(builder.cast(Opcode::Trunc, carried, ty)),
        Type::Int(_) => {
            let mut whole = builder.int(ty, 0);
            for (index, _) in (0..).zip(members_of(builder.module(), carried.value_type())?) {
                let word = builder.extract_value(carried, index);
                whole = with_bits(builder, whole, word, i128::from(index) * i128::from(WIDEST));
            }
            Some(whole)
        }
        _ => {
            let mut members = Vec::new();
            for (index, member_type) in (0..).zip(members_of(builder.module(), ty)?) {
                let member = builder.extract_value(carried, index);
                members.push(unwrap(builder, member, member_type)?);
            }
            Some(builder.collect(ty, &members))
        }
    }
}

/// `whole` with the bits of `part` from `position` on, where it had zeros.
pub fn with_bits(builder: &mut Builder, whole: Operand, part: Operand, position: i128) -> Operand {
    let wide = builder.cast(Opcode::ZExt, part, whole.value_type());
    let moved = builder.binary_with_int(Opcode::Shl, wide, position);
    builder.binary(Opcode::Or, whole, moved)
}

/// The integer that has the lanes of a vector, the first in its lowest bits.
pub fn pack(builder: &mut Builder, vector: Operand) -> Option<Operand> {
    let ty = vector.value_type();
    let (lane_width, width) = (builder.pools().int_width(ty)?, packed_width(builder.pools(), ty)?);
    let integer = builder.int_type(width);
    let mut packed = builder.int(integer, 0);
    for index in 0..builder.lane_count(ty)? {
        let lane = builder.extract_element(vector, index);
        packed = with_bits(builder, packed, lane, i128::from(index) * i128::from(lane_width));
    }
    Some(packed)
}

/// The reverse of [`pack`].
pub fn unpack(builder: &mut Builder, packed: Operand, ty: TypeId) -> Option<Operand> {
    let (lane_type, lane_width) = (builder.pools().scalar_of(ty), builder.pools().int_width(ty)?);
    let mut lanes = Vec::new();
    for index in 0..builder.lane_count(ty)? {
        let shifted = builder.binary_with_int(Opcode::LShr, packed, i128::from(index) * i128::from(lane_width));
        lanes.push(builder.cast(Opcode::Trunc, shifted, lane_type));
    }
    Some(builder.collect(ty, &lanes))
}
