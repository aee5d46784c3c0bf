//! The byte types of LLVM 23, such as `b32`. Older releases keep raw memory in integers.

use super::intrinsics::names::Names;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::substitution::substitute;
use crate::dialect::survey::Survey;
use crate::ir::{Constant, DataLayout, Mapping, Module, Opcode, Operand, Pools, Type, TypeId, Value, View};
use crate::llvm::BYTE_TYPES;

pub fn is_used(module: &Module, survey: &Survey) -> bool {
    survey.types.keys().any(|&ty| matches!(module.pools[ty], Type::Byte(_)))
}

pub fn lower(conversion: &mut Conversion) -> Outcome {
    // Its constants are numbers, where those of `i1` are words.
    if let Some(&user) = conversion
        .module
        .pools
        .find_type(Type::Byte(1))
        .and_then(|ty| conversion.survey.types.get(&ty))
    {
        return Err(conversion.refusal(user, Unsupported::since(BYTE_TYPES.first, "the type `b1`")));
    }
    let (names, data_layout) = (Names::of(conversion.module), conversion.module.data_layout().clone());
    substitute(conversion.module, BytesAsIntegers(&data_layout), conversion.threads);
    names.remangle(conversion.module);
    conversion.edit_each(
        |module, function, inst| match function.view(inst) {
            View::Cast {
                opcode: Opcode::BitCast,
                value,
                to,
            } => has_one_pointer(&module.pools, value.value_type(), to),
            _ => false,
        },
        |builder, id| {
            if let View::Cast { mut value, to, .. } = builder.editor.view(id) {
                for (opcode, to) in casts(builder.pools(), &data_layout, value.value_type(), to) {
                    value = builder.cast(opcode, value, to);
                }
                builder.replace_with(id, value);
            }
            Ok(())
        },
    )?;
    conversion.survey_again();
    Ok(())
}

fn has_one_pointer(pools: &Pools, from: TypeId, to: TypeId) -> bool {
    pools.pointer_space(from).is_some() != pools.pointer_space(to).is_some()
}

/// The casts that stand for a `bitcast` between pointers and what were bytes, each with its result.
fn casts(pools: &mut Pools, data_layout: &DataLayout, from: TypeId, to: TypeId) -> [(Opcode, TypeId); 2] {
    let pointers = if pools.pointer_space(from).is_some() { from } else { to };
    let bits = pools
        .pointer_space(pointers)
        .map_or(0, |space| data_layout.pointer(space).bits);
    let address = pools.ty(Type::Int(bits));
    let addresses = pools
        .lanes(pointers)
        .map_or(address, |lanes| pools.ty(lanes.of(address)));
    if pointers == from {
        [(Opcode::PtrToInt, addresses), (Opcode::BitCast, to)]
    } else {
        [(Opcode::BitCast, addresses), (Opcode::IntToPtr, to)]
    }
}

struct BytesAsIntegers<'a>(&'a DataLayout);

impl Mapping for BytesAsIntegers<'_> {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        if let Type::Byte(width) = ty {
            Type::Int(width)
        } else {
            ty
        }
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        if let Constant::Expr {
            opcode: Opcode::BitCast,
            ty: Some(to),
            operands,
            ..
        } = constant
            && let [mut value] = pools[operands]
            && has_one_pointer(pools, value.value_type(), to)
        {
            for (opcode, to) in casts(pools, self.0, value.value_type(), to) {
                if value.ty != Some(to) {
                    value = Operand::typed(to, pools.cast(opcode, value, to));
                }
            }
            return value.value;
        }
        pools.constant(constant)
    }
}
