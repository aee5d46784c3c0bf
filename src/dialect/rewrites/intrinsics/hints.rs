//! Intrinsics that only tell the optimizer something, and those that are an older one with a hint.

use super::calls::IntrinsicCall;
use crate::dialect::builder::{Builder, NOTHING, boolean};
use crate::ir::{Operand, TypeId};
use crate::llvm::intrinsics::Intrinsic::*;

pub fn expand(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    match (call.intrinsic, call.args) {
        (ExperimentalNoaliasScopeDecl | Pseudoprobe | FakeUse | ObjcClangArcNoopUse, _) => Some(NOTHING),
        (ExpectWithProbability | ThreadlocalAddress | PreserveStaticOffset, &[value, ..]) => Some(value),
        (IsConstant, _) => Some(boolean(false)),
        (AllowRuntimeCheck | AllowUbsanCheck | ExperimentalWidenableCondition, _) => Some(boolean(true)),
        (Ubsantrap, _) => builder.call(Trap, &[], TypeId::VOID, &[]),
        (MemcpyInline, &[to, from, size, _]) => {
            let overloads = [to, from, size].map(Operand::value_type);
            builder.call(Memcpy, &overloads, TypeId::VOID, &builder.args_of(call.id))
        }
        (MemsetInline, &[to, _, size, _]) => builder.call(
            Memset,
            &[to.value_type(), size.value_type()],
            TypeId::VOID,
            &builder.args_of(call.id),
        ),
        _ => None,
    }
}
