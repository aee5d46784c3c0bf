//! Constants as little-endian bytes, and back. A default may have another type than the value that is read, so the
//! two are matched by offset.

use crate::ir::{
    Aggregate, Constant, Keyword, Layout, Module, Opcode, Operand, Primitive, Type, TypeId, Value, string,
};
use crate::text::MAX_NESTING;

/// `None` is a byte that is undefined, or padding.
pub type Bytes = Vec<Option<u8>>;

/// Each leaf becomes a call, so a length in the text must not be taken at its word.
const LARGEST: u64 = 1 << 16;

/// The type and offset of each element of an aggregate; nothing for a scalar.
pub fn elements(module: &Module, layout: &mut Layout, ty: TypeId) -> Option<Vec<(TypeId, u64)>> {
    match module.shape(ty) {
        Type::Array { len, element } | Type::Vector { len, element, .. } => {
            let size = layout.of(module, element)?.size;
            Some((0..len).map(|index| (element, index * size)).collect())
        }
        _ => layout.fields(module, ty).map(<[_]>::to_vec),
    }
}

/// The size of a type, if it is small and made of whole numbers and floats. The other functions here rely on that.
pub fn plain_size(module: &Module, layout: &mut Layout, ty: TypeId) -> Option<u64> {
    let (mut work, mut parts) = (vec![(ty, 0, 1u64)], 0u64);
    while let Some((ty, depth, copies)) = work.pop() {
        parts = parts.checked_add(copies).filter(|&parts| parts <= 2 * LARGEST && depth <= MAX_NESTING)?;
        match module.shape(ty) {
            Type::Array { len, element } => work.push((element, depth + 1, copies.checked_mul(len.max(1))?)),
            Type::Vector { len, element, .. } if element != TypeId::I1 => {
                work.push((element, depth + 1, copies.checked_mul(len.max(1))?))
            }
            Type::Struct { fields, .. } => {
                work.extend(module.pools[fields].iter().map(|&field| (field, depth + 1, copies)))
            }
            Type::Int(..=64)
            | Type::Primitive(Primitive::Half | Primitive::Bfloat | Primitive::Float | Primitive::Double) => {}
            _ => return None,
        }
    }
    layout.of(module, ty).map(|shape| shape.stored).filter(|&size| size <= LARGEST)
}

pub fn encode(module: &Module, layout: &mut Layout, constant: Operand) -> Option<Bytes> {
    let ty = constant.ty?;
    let mut bytes = vec![None; plain_size(module, layout, ty)? as usize];
    let mut work = vec![(ty, constant.value, 0u64)];
    while let Some((ty, value, offset)) = work.pop() {
        let data = match (value, module.pools.as_constant(value), elements(module, layout, ty)) {
            (Value::Keyword(Keyword::Undef | Keyword::Poison), ..) => continue,
            (Value::Keyword(Keyword::Zero), ..) => vec![0; layout.of(module, ty)?.stored as usize],
            (_, Some(Constant::Bytes(text)), _) => string::unescape(&module.pools[text]).into_owned(),
            (
                _,
                Some(
                    Constant::Aggregate { elements: given, .. }
                    | Constant::Expr { opcode: Opcode::Splat, operands: given, .. },
                ),
                Some(places),
            ) => {
                // A splat gives one value for all places.
                work.extend(
                    places
                        .iter()
                        .zip(module.pools[given].iter().cycle())
                        .map(|(&(ty, place), given)| (ty, given.value, offset + place)),
                );
                continue;
            }
            _ => bits_of(module, ty, value)?.to_le_bytes().get(..layout.of(module, ty)?.stored as usize)?.to_vec(),
        };
        bytes.get_mut(offset as usize..)?.iter_mut().zip(data).for_each(|(slot, byte)| *slot = Some(byte));
    }
    Some(bytes)
}

fn bits_of(module: &Module, ty: TypeId, value: Value) -> Option<u64> {
    let (Type::Primitive(kind), Value::Number(text)) = (module.shape(ty), value) else {
        return module
            .pools
            .as_int(value)
            .filter(|_| matches!(module.shape(ty), Type::Int(_)))
            .map(|number| number as u64);
    };
    let text = std::str::from_utf8(&module.pools[text]).ok()?;
    if let Some(own_bits) = ["0xH", "0xR", "f0x"].iter().find_map(|prefix| text.strip_prefix(prefix)) {
        return u64::from_str_radix(own_bits, 16).ok();
    }
    // Plain hexadecimal is the bits of a double, whatever the type.
    let number = text
        .strip_prefix("0x")
        .map_or_else(|| text.parse().ok(), |hex| u64::from_str_radix(hex, 16).ok().map(f64::from_bits))?;
    float_bits(kind, number)
}

fn float_bits(kind: Primitive, number: f64) -> Option<u64> {
    match kind {
        Primitive::Double => Some(number.to_bits()),
        Primitive::Float => Some((number as f32).to_bits().into()),
        Primitive::Half => Some(half::f16::from_f64(number).to_bits().into()),
        Primitive::Bfloat => Some(half::bf16::from_f64(number).to_bits().into()),
        _ => None,
    }
}

/// The constant of type `ty` at `offset`. Undefined bytes count as zero.
pub fn decode(module: &mut Module, layout: &mut Layout, ty: TypeId, bytes: &[Option<u8>], offset: u64) -> Value {
    let Some(places) = elements(module, layout, ty) else {
        let size = layout.of(module, ty).map_or(0, |shape| shape.stored as usize);
        let own = bytes.iter().skip(offset as usize).take(size);
        return scalar(module, ty, own.rev().fold(0, |bits, byte| bits << 8 | u64::from(byte.unwrap_or(0))));
    };
    let operands: Vec<Operand> = places
        .into_iter()
        .map(|(ty, place)| Operand::typed(ty, decode(module, layout, ty, bytes, offset + place)))
        .collect();
    let kind = match module.shape(ty) {
        Type::Array { .. } => Aggregate::Array,
        Type::Vector { .. } => Aggregate::Vector,
        Type::Struct { packed: true, .. } => Aggregate::PackedStruct,
        _ => Aggregate::Struct,
    };
    module.pools.aggregate(kind, &operands)
}

fn scalar(module: &mut Module, ty: TypeId, bits: u64) -> Value {
    let text = match module.shape(ty) {
        Type::Int(1) => return Value::Keyword(if bits & 1 == 1 { Keyword::True } else { Keyword::False }),
        Type::Int(width) => return module.pools.int(((bits << (64 - width)) as i64 >> (64 - width)).into()),
        Type::Primitive(Primitive::Half) => format!("0xH{bits:04X}"),
        Type::Primitive(Primitive::Bfloat) => format!("0xR{bits:04X}"),
        Type::Primitive(Primitive::Float) => format!("0x{:016X}", f64::from(f32::from_bits(bits as u32)).to_bits()),
        _ => format!("0x{bits:016X}"),
    };
    Value::Number(module.pools.str(text))
}

/// The scalar that a user wrote, if it is one of the type.
pub fn parse_scalar(module: &mut Module, ty: TypeId, text: &str) -> Option<Value> {
    let bits = match (module.shape(ty), text) {
        (Type::Int(..=8), "true") => 1,
        (Type::Int(..=8), "false") => 0,
        (Type::Int(width), _) => {
            let number =
                text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i128::from_str_radix(hex, 16)).ok()?;
            // IR does not say whether the type is signed.
            (-(1 << (width - 1))..1 << width).contains(&number).then_some(number as u64)?
        }
        (Type::Primitive(kind), _) => float_bits(kind, text.parse().ok()?)?,
        _ => return None,
    };
    Some(scalar(module, ty, bits))
}
