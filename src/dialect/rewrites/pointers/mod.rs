//! Typed and opaque pointers.
//!
//! On the way down, a pointer is an `i8*` unless its definition tells more, and its uses get casts.

pub mod attributes;
mod builtins;
mod casts;
mod constants;
mod pointees;
mod signatures;

use super::intrinsics::names::Names;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::substitution::substitute;
use crate::dialect::survey::Survey;
use crate::ir::{Constant, Mapping, Module, Opcode, Operand, PointerStyle, Pools, SymbolKind, Type, TypeId, Value};
use crate::llvm::OPAQUE_POINTERS;
use crate::llvm::Releases;

pub fn releases(module: &Module, _: &Survey) -> Releases {
    match module.dialect.pointers {
        // LLVM 15 has both kinds.
        Some(PointerStyle::Typed) => Releases::until(OPAQUE_POINTERS.first),
        Some(PointerStyle::Opaque) => Releases::since(OPAQUE_POINTERS.first),
        None => Releases::ALL,
    }
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    if conversion.release < OPAQUE_POINTERS.first {
        make_typed(conversion)
    } else {
        make_opaque(conversion)
    }
}

pub fn make_opaque(conversion: &mut Conversion) -> Outcome {
    attributes::add_types_for(conversion, conversion.release.max(OPAQUE_POINTERS.first))?;
    add_types_to_aliasees(conversion.module);
    let names = Names::of(conversion.module);
    substitute(conversion.module, Opaque, conversion.threads);
    conversion.module.dialect.pointers = Some(PointerStyle::Opaque);
    names.remangle(conversion.module);
    Ok(())
}

/// Gives the target of each alias and `ifunc` a type. A target that is a cast has none, and needs one when the cast goes.
fn add_types_to_aliasees(module: &mut Module) {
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

impl Mapping for Opaque {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        if let Type::Pointer { space, .. } = ty {
            Type::Pointer { pointee: None, space }
        } else {
            ty
        }
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        match constant {
            Constant::Expr {
                opcode: Opcode::BitCast,
                ty,
                operands,
                ..
            } if let [source] = pools[operands]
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
    take_structs_from_ifuncs(conversion.module);
    substitute(conversion.module, BytePointers, conversion.threads);
    conversion.module.dialect.pointers = Some(PointerStyle::Typed);
    let plain_types = signatures::make_exact(conversion);
    casts::insert(conversion, &plain_types)?;
    names.remangle(conversion.module);
    Ok(())
}

/// Until LLVM 15, `opt -S` and `llvm-dis` do not define a struct that only an `ifunc` names, and so print a text that nothing
/// reads. The signature of an `ifunc` means nothing, since each call has its own.
fn take_structs_from_ifuncs(module: &mut Module) {
    for id in module.symbols.ids() {
        if let SymbolKind::Ifunc(_) = module.symbols[id].kind
            && let Some((result, params, _)) = module.signature(module.symbols[id].ty)
            && params
                .iter()
                .chain([&result])
                .any(|&ty| module.member_type(ty, 0).is_some())
        {
            module.symbols[id].ty = module.function_type(TypeId::VOID, &[], false);
        }
    }
}

struct BytePointers;

impl Mapping for BytePointers {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        if let Type::Pointer { pointee: None, space } = ty {
            Type::Pointer {
                pointee: Some(TypeId::I8),
                space,
            }
        } else {
            ty
        }
    }
}
