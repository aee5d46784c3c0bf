//! Typed and opaque pointers.
//!
//! On the way down, a pointer is an `i8*` unless its definition tells more, and its uses get casts.

pub mod attributes;
mod builtins;
mod casts;
mod constants;
mod signatures;

use super::conversion::{Conversion, Outcome};
use super::intrinsics::names::Names;
use super::substitution::{Rules, substitute};
use super::survey::Survey;
use super::table::Span;
use crate::ir::{Constant, Module, Opcode, Operand, PointerStyle, Pools, SymbolKind, Type, TypeId, Value};

pub const OPAQUE_SINCE: u8 = 15;

pub fn span(module: &Module, _: &Survey) -> Span {
    match module.dialect.pointers {
        // LLVM 15 has both kinds.
        Some(PointerStyle::Typed) => Span::until(OPAQUE_SINCE),
        Some(PointerStyle::Opaque) => Span::from(OPAQUE_SINCE),
        None => Span::ALL,
    }
}

pub fn fit(conversion: &mut Conversion) -> Outcome {
    if conversion.release < OPAQUE_SINCE { make_typed(conversion) } else { make_opaque(conversion) }
}

pub fn make_opaque(conversion: &mut Conversion) -> Outcome {
    attributes::add_types_for(conversion, conversion.release.max(OPAQUE_SINCE))?;
    type_targets(conversion.module);
    let names = Names::of(conversion.module);
    substitute(conversion.module, &mut Opaque, conversion.threads);
    conversion.module.dialect.pointers = Some(PointerStyle::Opaque);
    names.renew(conversion.module);
    Ok(())
}

/// The target of an alias has no type if it is a cast, which may now go.
fn type_targets(module: &mut Module) {
    for id in module.symbols.ids() {
        if let SymbolKind::Alias(Operand { ty: None, .. }) | SymbolKind::Ifunc(Operand { ty: None, .. }) =
            module.symbols[id].kind
        {
            let address = module.address_type(id);
            if let SymbolKind::Alias(target) | SymbolKind::Ifunc(target) = &mut module.symbols[id].kind {
                target.ty = Some(address);
            }
        }
    }
}

struct Opaque;

impl Rules for Opaque {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        if let Type::Pointer { space, .. } = ty { Type::Pointer { pointee: None, space } } else { ty }
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        match constant {
            Constant::Expr { opcode: Opcode::BitCast, ty, operands, .. }
                if let [source] = pools[operands]
                    && source.ty == ty =>
            {
                source.value
            }
            _ => pools.constant(constant),
        }
    }
}

pub fn make_typed(conversion: &mut Conversion) -> Outcome {
    let names = Names::of(conversion.module);
    substitute(conversion.module, &mut Bytes, conversion.threads);
    conversion.module.dialect.pointers = Some(PointerStyle::Typed);
    let plain_types = signatures::make_exact(conversion);
    casts::insert(conversion, &plain_types)?;
    names.renew(conversion.module);
    Ok(())
}

struct Bytes;

impl Rules for Bytes {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        if let Type::Pointer { pointee: None, space } = ty {
            Type::Pointer { pointee: Some(TypeId::I8), space }
        } else {
            ty
        }
    }
}

/// A pointer, or a vector of them, like `ty` but with another pointee.
fn pointing_at(pools: &mut Pools, ty: TypeId, pointee: TypeId) -> TypeId {
    let Some(space) = pools.pointer_space(ty) else { return ty };
    let scalar = pools.ty(Type::Pointer { pointee: Some(pointee), space });
    pools.lanes(ty).map_or(scalar, |lanes| pools.ty(lanes.of(scalar)))
}
