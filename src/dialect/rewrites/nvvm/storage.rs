//! Gives variables and copied arguments the types that libNVVM gets right, with the same layout and the same bits.

use super::carriers::{carrier_of, members_of, needs_carrier};
use super::make_pointers_opaque;
use crate::collections::HashMap;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::substitution::substitute;
use crate::ir::{
    Attr, AttrKind, Keyword, Layout, Mapping, Module, Operand, Pools, Primitive, SymbolId, SymbolKind, Type, TypeId,
    Value,
};

/// Gives `byval` a type of usual integers with the same layout, since the reader copies such an argument member by member.
pub fn retype_copied_arguments(conversion: &mut Conversion) -> Outcome {
    let attributes = conversion.survey.attributes(&conversion.module.pools);
    let mut types: Vec<TypeId> = attributes
        .filter(|(_, attr)| attr.is(AttrKind::ByVal))
        .filter_map(|(_, attr)| attr.ty())
        .collect();
    types.retain(|&ty| needs_carrier(conversion.module, ty));
    if types.is_empty() {
        return Ok(());
    }
    if conversion.module.dialect.has_typed_pointers() {
        make_pointers_opaque(conversion)?;
        return retype_copied_arguments(conversion);
    }
    let (mut layout, mut stored) = (Layout::new(conversion.module), HashMap::default());
    for ty in types {
        let new = stored_type(conversion.module, &mut layout, ty);
        stored.insert(
            ty,
            new.ok_or_else(|| conversion.refusal(None, Unsupported::in_libnvvm("`byval` with this type")))?,
        );
    }
    substitute(conversion.module, CopiedTypes(stored), conversion.threads);
    conversion.survey_again();
    Ok(())
}

struct CopiedTypes(HashMap<TypeId, TypeId>);

impl Mapping for CopiedTypes {
    fn attrs(&mut self, attrs: &mut Vec<Attr>, _: &mut Pools) {
        for attr in attrs {
            if let Attr::Type(AttrKind::ByVal, ty) = attr {
                *ty = self.0.get(ty).copied().unwrap_or(*ty);
            }
        }
    }
}

/// libNVVM gets these right as members, but prints a variable that is just one as a `double`, or crashes.
fn is_short_float(module: &Module, ty: TypeId) -> bool {
    matches!(module.pools[ty], Type::Primitive(Primitive::Half | Primitive::Bfloat))
}

/// Gives each variable that libNVVM would misprint a type with the same layout, and an initializer with the same bits.
pub fn retype_variables(conversion: &mut Conversion) -> Outcome {
    let module = &*conversion.module;
    let mut variables: Vec<SymbolId> = Vec::new();
    for (id, symbol) in module.symbols.iter() {
        if symbol.variable().is_some() && (is_short_float(module, symbol.ty) || needs_carrier(module, symbol.ty)) {
            variables.push(id);
        }
    }
    if variables.is_empty() {
        return Ok(());
    }
    make_pointers_opaque(conversion)?;
    let mut layout = Layout::new(conversion.module);
    for id in variables {
        retype(conversion.module, &mut layout, id).ok_or_else(|| {
            conversion.refusal(Some(id), Unsupported::in_libnvvm("a variable with this type and value"))
        })?;
    }
    conversion.survey_again();
    Ok(())
}

fn retype(module: &mut Module, layout: &mut Layout, id: SymbolId) -> Option<()> {
    let (ty, initializer) = (module.symbols[id].ty, module.symbols[id].initializer());
    let whole = Operand::typed(ty, initializer.unwrap_or(Value::Keyword(Keyword::Undef)));
    let stored = if is_short_float(module, ty) {
        let bits = module.pools.as_float(whole.value).map(|float| float.bits as i128);
        let value = bits.map_or(whole.value, |bits| module.pools.wrapped_int(16, bits));
        Operand::typed(module.pools.ty(Type::Int(16)), value)
    } else {
        stored_form(module, layout, whole)?
    };
    module.symbols[id].ty = stored.value_type();
    if let SymbolKind::Variable(variable) = &mut module.symbols[id].kind {
        variable.initializer = initializer.and(Some(stored.value));
    }
    Some(())
}

/// The type that stands for `ty` in memory: each unusual integer or vector becomes an integer that fills its padding too.
fn stored_type(module: &mut Module, layout: &mut Layout, ty: TypeId) -> Option<TypeId> {
    if !needs_carrier(module, ty) {
        return Some(ty);
    }
    let stored = match module.resolved(ty) {
        Type::Array { len, element } => Type::Array {
            len,
            element: stored_type(module, layout, element)?,
        },
        Type::Struct { fields, packed } => {
            let mut members = module.pools[fields].to_vec();
            for member in &mut members {
                *member = stored_type(module, layout, *member)?;
            }
            Type::Struct {
                fields: module.pools.list(&members),
                packed,
            }
        }
        _ => {
            let integer = Type::Int(u32::try_from(layout.of(module, ty)?.alloc_size.checked_mul(8)?).ok()?);
            let integer = module.pools.ty(integer);
            let carrier = carrier_of(module, integer);
            module.pools[carrier]
        }
    };
    let stored = module.pools.ty(stored);
    let (old, new) = (layout.of(module, ty)?, layout.of(module, stored)?);
    (old.alloc_size == new.alloc_size && old.abi_align == new.abi_align).then_some(stored)
}

fn stored_form(module: &mut Module, layout: &mut Layout, constant: Operand) -> Option<Operand> {
    let (ty, stored) = (
        constant.value_type(),
        stored_type(module, layout, constant.value_type())?,
    );
    if stored == ty || constant.value.is_undefined() {
        return Some(Operand::typed(stored, constant.value));
    }
    if module.pools.is_zero(constant.value) {
        let shape = module.resolved(stored);
        return Some(Operand::typed(stored, module.pools.zero(shape)));
    }
    let count = match module.resolved(ty) {
        Type::Array { len, .. } => len,
        Type::Struct { fields, .. } => module.pools[fields].len() as u64,
        _ => return Some(Operand::typed(stored, stored_integer(module, constant, stored)?)),
    };
    let mut members = Vec::new();
    for index in 0..count {
        let member = module.element(constant, index)?;
        members.push(stored_form(module, layout, member)?);
    }
    Some(Operand::typed(stored, module.aggregate(stored, &members)))
}

/// The bits of an integer or of a vector of integers, as `stored`, which is an integer or an array of them.
fn stored_integer(module: &mut Module, constant: Operand, stored: TypeId) -> Option<Value> {
    let (ty, words) = (
        constant.value_type(),
        members_of(module, stored).unwrap_or(vec![stored]),
    );
    let (lanes, word_width) = (module.pools.lanes(ty), module.pools.int_width(*words.first()?)?);
    let (lane_width, word_size) = (module.pools.int_width(ty)? as usize, word_width as usize / 8);
    let mut bytes = vec![0_u8; words.len() * word_size];
    for index in 0..lanes.map_or(1, |lanes| lanes.len) {
        let lane = if lanes.is_some() {
            module.element(constant, index)?
        } else {
            constant
        };
        let own = match lane.value {
            Value::WideInt(digits) => module.pools[digits].to_vec(),
            value if value.is_undefined() => vec![0],
            value => module.pools.as_int(value)?.to_le_bytes().to_vec(),
        };
        // The highest bit is the sign, which fills the rest.
        for bit in 0..lane_width {
            let (from, to) = (bit.min(8 * own.len() - 1), index as usize * lane_width + bit);
            bytes[to / 8] |= (own[from / 8] >> (from % 8) & 1) << (to % 8);
        }
    }
    let mut members = Vec::new();
    for (&word, bytes) in words.iter().zip(bytes.chunks(word_size)) {
        members.push(Operand::typed(
            word,
            module.pools.wrapped_int_from_bytes(word_width, bytes),
        ));
    }
    Some(if words[0] == stored {
        members[0].value
    } else {
        module.aggregate(stored, &members)
    })
}
