//! AMDGPU's first intrinsics for buffers, which LLVM 19 removed without an upgrade.
//!
//! Each has two successors: a `struct` one that takes an index, and a `raw` one that the back end chose if the index was zero.

use super::calls::IntrinsicCall;
use crate::dialect::builder::{Builder, NOTHING, int32};
use crate::ir::{Opcode, Operand, Value};
use crate::llvm::intrinsics::Intrinsic::{self, *};

struct Successors {
    raw: Intrinsic,
    indexed: Intrinsic,
    /// How many operands stand before the buffer.
    data_count: usize,
}

#[rustfmt::skip]
fn successors(intrinsic: Intrinsic) -> Option<Successors> {
    let (raw, indexed, data_count) = match intrinsic {
        AmdgcnBufferLoad => (AmdgcnRawBufferLoad, AmdgcnStructBufferLoad, 0),
        AmdgcnBufferLoadFormat => (AmdgcnRawBufferLoadFormat, AmdgcnStructBufferLoadFormat, 0),
        AmdgcnTbufferLoad => (AmdgcnRawTbufferLoad, AmdgcnStructTbufferLoad, 0),
        AmdgcnBufferStore => (AmdgcnRawBufferStore, AmdgcnStructBufferStore, 1),
        AmdgcnBufferStoreFormat => (AmdgcnRawBufferStoreFormat, AmdgcnStructBufferStoreFormat, 1),
        AmdgcnTbufferStore => (AmdgcnRawTbufferStore, AmdgcnStructTbufferStore, 1),
        AmdgcnBufferAtomicSwap => (AmdgcnRawBufferAtomicSwap, AmdgcnStructBufferAtomicSwap, 1),
        AmdgcnBufferAtomicAdd => (AmdgcnRawBufferAtomicAdd, AmdgcnStructBufferAtomicAdd, 1),
        AmdgcnBufferAtomicSub => (AmdgcnRawBufferAtomicSub, AmdgcnStructBufferAtomicSub, 1),
        AmdgcnBufferAtomicSmin => (AmdgcnRawBufferAtomicSmin, AmdgcnStructBufferAtomicSmin, 1),
        AmdgcnBufferAtomicUmin => (AmdgcnRawBufferAtomicUmin, AmdgcnStructBufferAtomicUmin, 1),
        AmdgcnBufferAtomicSmax => (AmdgcnRawBufferAtomicSmax, AmdgcnStructBufferAtomicSmax, 1),
        AmdgcnBufferAtomicUmax => (AmdgcnRawBufferAtomicUmax, AmdgcnStructBufferAtomicUmax, 1),
        AmdgcnBufferAtomicAnd => (AmdgcnRawBufferAtomicAnd, AmdgcnStructBufferAtomicAnd, 1),
        AmdgcnBufferAtomicOr => (AmdgcnRawBufferAtomicOr, AmdgcnStructBufferAtomicOr, 1),
        AmdgcnBufferAtomicXor => (AmdgcnRawBufferAtomicXor, AmdgcnStructBufferAtomicXor, 1),
        AmdgcnBufferAtomicFadd => (AmdgcnRawBufferAtomicFadd, AmdgcnStructBufferAtomicFadd, 1),
        AmdgcnBufferAtomicCmpswap => (AmdgcnRawBufferAtomicCmpswap, AmdgcnStructBufferAtomicCmpswap, 2),
        _ => return None,
    };
    Some(Successors { raw, indexed, data_count })
}

pub fn upgrade(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let Successors {
        raw,
        indexed,
        data_count,
    } = successors(call.intrinsic)?;
    let (data, &[buffer, index, ref rest @ ..]) = call.args.split_at_checked(data_count)? else {
        return None;
    };
    let is_set = |flag: Operand| i32::from(flag.value == Value::boolean(true));
    let cache_policy = |glc, slc| int32(is_set(glc) | is_set(slc) << 1);
    let last = match *rest {
        [offset, slc] => vec![offset, int32(0), int32(is_set(slc) << 1)],
        [offset, glc, slc] => vec![offset, int32(0), cache_policy(glc, slc)],
        [
            offset,
            scalar_offset,
            fixed_offset,
            data_format,
            number_format,
            glc,
            slc,
        ] => {
            let (Value::Int(data_format), Value::Int(number_format)) = (data_format.value, number_format.value) else {
                return None;
            };
            let offset = builder.binary(Opcode::Add, offset, fixed_offset);
            vec![
                offset,
                scalar_offset,
                int32(data_format | number_format << 4),
                cache_policy(glc, slc),
            ]
        }
        _ => return None,
    };
    let (intrinsic, indices) = if index.value == Value::Int(0) {
        (raw, &[][..])
    } else {
        (indexed, &[index][..])
    };
    let overload = data.first().map_or(call.result, |value| value.value_type());
    if call.intrinsic.exists_in(builder.release) && call.intrinsic != AmdgcnBufferAtomicFadd {
        return None;
    }
    // Until LLVM 11, a sum of floats gave nothing.
    let result = if call.intrinsic == AmdgcnBufferAtomicFadd {
        overload
    } else {
        call.result
    };
    let value = builder.call(
        intrinsic,
        &[overload],
        result,
        &[data, &[buffer], indices, &last].concat(),
    )?;
    Some(if call.result == result { value } else { NOTHING })
}
