//! Constants as little-endian bytes, and back. A default may have another type than the value that is read, so the
//! two are matched by offset.

use crate::ir::{Float, Keyword, Layout, MAX_NESTING, Module, Operand, Primitive, Type, TypeId, Value};

/// `None` is a byte that is undefined, or padding.
pub type Bytes = Vec<Option<u8>>;

/// Each leaf becomes a call, so a length in the text must not be taken at its word.
const LARGEST: u64 = 1 << 16;

/// The type and offset of each element of an aggregate; nothing for a scalar.
pub fn elements(module: &Module, layout: &mut Layout, ty: TypeId) -> Option<Vec<(TypeId, u64)>> {
    match module.resolved(ty) {
        Type::Array { len, element } | Type::Vector { len, element, .. } => {
            let size = layout.of(module, element)?.alloc_size;
            Some((0..len).map(|index| (element, index * size)).collect())
        }
        _ => layout.fields(module, ty).map(<[_]>::to_vec),
    }
}

/// The size of a type, if it is small and made of whole numbers and floats. The other functions here rely on that.
pub fn plain_size(module: &Module, layout: &mut Layout, ty: TypeId) -> Option<u64> {
    let (mut work, mut parts) = (vec![(ty, 0, 1u64)], 0u64);
    while let Some((ty, depth, copies)) = work.pop() {
        parts = parts
            .checked_add(copies)
            .filter(|&parts| parts <= 2 * LARGEST && depth <= MAX_NESTING)?;
        match module.resolved(ty) {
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
    layout
        .of(module, ty)
        .map(|shape| shape.store_size)
        .filter(|&size| size <= LARGEST)
}

pub fn encode(module: &Module, layout: &mut Layout, constant: Operand) -> Option<Bytes> {
    let ty = constant.ty?;
    let mut bytes = vec![None; plain_size(module, layout, ty)? as usize];
    let mut work = vec![(constant, 0u64)];
    while let Some((part, offset)) = work.pop() {
        if part.value.is_undefined() {
            continue;
        }
        let size = layout.of(module, part.value_type())?.store_size as usize;
        let data = if part.value == Value::Keyword(Keyword::Zero) {
            vec![0; size]
        } else if let Some(places) = elements(module, layout, part.value_type()) {
            for (index, (_, place)) in places.into_iter().enumerate() {
                work.push((module.listed_element(part, index as u64)?, offset + place));
            }
            continue;
        } else {
            bits_of(module, part)?.to_le_bytes().get(..size)?.to_vec()
        };
        for (slot, byte) in bytes.get_mut(offset as usize..)?.iter_mut().zip(data) {
            *slot = Some(byte);
        }
    }
    Some(bytes)
}

fn bits_of(module: &Module, scalar: Operand) -> Option<u64> {
    match module.pools[scalar.value_type()] {
        Type::Int(width) => Some(module.pools.as_int(scalar.value)? as u64 & u64::MAX >> (64 - width)),
        Type::Primitive(format) => {
            Some(Float::nearest(format, module.pools.as_float(scalar.value)?.to_double()?)?.bits as u64)
        }
        _ => None,
    }
}

/// The constant of type `ty` at `offset`. Undefined bytes count as zero.
pub fn decode(module: &mut Module, layout: &mut Layout, ty: TypeId, bytes: &[Option<u8>], offset: u64) -> Value {
    let Some(places) = elements(module, layout, ty) else {
        let size = layout.of(module, ty).map_or(0, |shape| shape.store_size as usize);
        let own = bytes.iter().skip(offset as usize).take(size);
        return scalar(
            module,
            ty,
            own.rev().fold(0, |bits, byte| bits << 8 | u64::from(byte.unwrap_or(0))),
        );
    };
    let operands: Vec<Operand> = places
        .into_iter()
        .map(|(ty, place)| Operand::typed(ty, decode(module, layout, ty, bytes, offset + place)))
        .collect();
    module.aggregate(ty, &operands)
}

fn scalar(module: &mut Module, ty: TypeId, bits: u64) -> Value {
    match module.resolved(ty) {
        Type::Int(width) => module.pools.wrapped_int(width, bits.into()),
        Type::Primitive(format) => module.pools.float(Float {
            format,
            bits: bits.into(),
        }),
        _ => Value::Keyword(Keyword::Undef),
    }
}

/// The scalar that a user wrote, if it is one of the type.
pub fn parse_scalar(module: &mut Module, ty: TypeId, text: &str) -> Option<Value> {
    let bits = match (module.resolved(ty), text) {
        (Type::Int(..=8), "true") => 1,
        (Type::Int(..=8), "false") => 0,
        (Type::Int(width @ 1..=64), _) => {
            let number = text
                .strip_prefix("0x")
                .map_or_else(|| text.parse(), |hex| i128::from_str_radix(hex, 16))
                .ok()?;
            // IR does not say whether the type is signed.
            (-(1 << (width - 1))..1 << width)
                .contains(&number)
                .then_some(number as u64)?
        }
        (Type::Primitive(kind), _) => Float::nearest(kind, text.parse().ok()?)?.bits as u64,
        _ => return None,
    };
    Some(scalar(module, ty, bits))
}
