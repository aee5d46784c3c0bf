//! Takes `half` or `bfloat` out of a module, for the back ends that cannot even move it around.

use super::intrinsics::calls::replace_calls;
use super::intrinsics::declarations::declared;
use super::intrinsics::names::Names;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::substitution::substitute;
use crate::ir::{
    AttrKind, Constant, Flags, Function, Inst, Mapping, Module, Opcode, Pools, Primitive, Type, TypeId, Value, View,
};
use crate::llvm::MetadataKind;
use crate::llvm::intrinsics::Intrinsic;

fn is_of(format: Primitive, pools: &Pools, ty: TypeId) -> bool {
    pools[pools.scalar_of(ty)] == Type::Primitive(format)
}

/// Whether an instruction other than a call does more with such a float than move it.
pub fn computes_with(format: Primitive, module: &Module, function: &Function, inst: &Inst) -> bool {
    let has_format = |ty| is_of(format, &module.pools, ty);
    match function.view(inst) {
        _ if matches!(inst.opcode, Opcode::BitCast | Opcode::Freeze) => false,
        View::Cast { value, to, .. } => has_format(value.value_type()) || has_format(to),
        View::Unary { value, .. } | View::Binary { left: value, .. } | View::Compare { left: value, .. } => {
            has_format(value.value_type())
        }
        _ => false,
    }
}

/// Makes `i16` of a format that is now only moved around. `refusal` gives the error for what still computes with it.
pub fn store_as_integers(
    conversion: &mut Conversion,
    format: Primitive,
    refusal: fn(String) -> Unsupported,
) -> Outcome {
    let word = format.word();
    conversion.edit_each(
        |module, function, inst| {
            let result = module
                .result_type(function.view(inst))
                .and_then(|ty| ty.find(&module.pools));
            result.is_some_and(|ty| is_of(format, &module.pools, ty))
                && (!inst.flags.is_empty()
                    || !function.attachments(inst).is_empty()
                    || inst.opcode == Opcode::AtomicRmw)
        },
        |builder, id| {
            let inst = builder.editor.inst(id);
            let operation = inst.atomic().and_then(|atomic| atomic.operation);
            if operation.is_some_and(|operation| operation.row().is_on_floats) {
                return Err(refusal(format!("this `atomicrmw` on `{word}`")));
            }
            builder.editor.inst_mut(id).flags = inst.flags.except(Flags::FAST_MATH);
            builder.editor.detach(id, &[MetadataKind::FpMath]);
            Ok(())
        },
    )?;
    conversion.remove_attrs(|_, attr| attr.is(AttrKind::NoFpClass));
    let names = Names::of(conversion.module);
    substitute(conversion.module, AsInteger(format), conversion.threads);
    names.remangle(conversion.module);
    // What is left of the intrinsics on it must be one that only moves it too.
    let module = &*conversion.module;
    let is_ill_typed = |&(id, intrinsic): &(_, Intrinsic)| {
        let signature = module.symbols[id].ty;
        intrinsic.target().is_none()
            && intrinsic
                .spans()
                .all(|span| module.match_intrinsic(intrinsic, signature, span.first).is_err())
    };
    let ill_typed: Vec<_> = declared(module).filter(is_ill_typed).map(|(id, _)| id).collect();
    replace_calls(conversion, &ill_typed, |_, call| {
        Err(refusal(format!("`{}` on `{word}`", call.intrinsic.name())))
    })
}

struct AsInteger(Primitive);

impl Mapping for AsInteger {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        if ty == Type::Primitive(self.0) {
            Type::Int(16)
        } else {
            ty
        }
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        match constant {
            Constant::Float(float) if float.format == self.0 => pools.wrapped_int(16, float.bits as i128),
            _ => pools.constant(constant),
        }
    }
}
