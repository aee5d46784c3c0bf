//! Atomics on fewer than 32 bits, for the back ends that have none.

use super::atomics::Loop;
use crate::dialect::builder::{Builder, NOTHING};
use crate::ir::{
    Align, Atomic, AtomicOperation, InstId, IntPredicate, Opcode, Operand, Ordering, Qualifiers, Type, TypeId,
    ValueType, View,
};

/// The address of the word that holds what `pointer` points at, and how many bits of the word lie below that.
fn word_and_shift(builder: &mut Builder, pointer: Operand) -> Option<(Operand, Operand)> {
    let address = builder.cast(Opcode::PtrToInt, pointer, TypeId::I32);
    let (offset, zero) = (
        builder.binary_with_int(Opcode::And, address, 3),
        builder.int(TypeId::I32, 0),
    );
    let (bytes, back) = (
        builder.pointer_to(TypeId::I8, pointer, None)?,
        builder.binary(Opcode::Sub, zero, offset),
    );
    let start = builder.insert(View::GetElementPtr {
        source: TypeId::I8,
        pointer: bytes,
        indices: &[back],
    });
    Some((
        builder.pointer_to(TypeId::I32, start, None)?,
        builder.binary_with_int(Opcode::Mul, offset, 8),
    ))
}

/// An atomic load of `size` bytes, which are one or two, from the word that holds them.
pub fn load_from_word(builder: &mut Builder, id: InstId, size: u64) -> Option<()> {
    let (inst, View::Load { ty, pointer }) = (builder.editor.inst(id), builder.editor.view(id)) else {
        return None;
    };
    let (pointer, shift) = word_and_shift(builder, pointer)?;
    let word = builder.insert_with(
        View::Load {
            ty: TypeId::I32,
            pointer,
        },
        Qualifiers {
            align: Align::new(4),
            ..inst.qualifiers()
        },
    );
    let (shifted, narrow) = (
        builder.binary(Opcode::LShr, word, shift),
        builder.pools().ty(Type::Int(8 * size as u32)),
    );
    let bits = builder.cast(Opcode::Trunc, shifted, narrow);
    let value = builder.cast(Opcode::BitCast, bits, ty);
    builder.replace_with(id, value);
    Some(())
}

/// Makes an atomic store an exchange, which can then be done on the word.
pub fn store_by_exchange(builder: &mut Builder, id: InstId) -> Option<()> {
    let (inst, View::Store { value, pointer }) = (builder.editor.inst(id), builder.editor.view(id)) else {
        return None;
    };
    let own = inst.atomic()?;
    let ordering = if own.ordering == Ordering::Unordered {
        Ordering::Monotonic
    } else {
        own.ordering
    };
    let atomic = Atomic {
        operation: Some(AtomicOperation::Xchg),
        ordering,
        ..own
    };
    builder.insert_with(
        View::AtomicRmw { pointer, value },
        Qualifiers {
            flags: inst.flags,
            ..Qualifiers::atomic(atomic, None)
        },
    );
    builder.replace_with(id, NOTHING);
    Some(())
}

/// A `cmpxchg` of one or two bytes, on the word that holds them. It tries again if only their neighbours differed.
pub fn exchange_in_word(
    builder: &mut Builder,
    id: InstId,
    pointer: Operand,
    values: [Operand; 2],
    size: u64,
) -> Option<()> {
    let (inst, ty) = (builder.editor.inst(id), values[0].value_type());
    let (pointer, shift) = word_and_shift(builder, pointer)?;
    let zero = builder.int(TypeId::I32, 0);
    let ones = builder.int(TypeId::I32, (1 << (8 * size)) - 1);
    let [ones, expected, new] = [ones, values[0], values[1]].map(|value| {
        let wide = builder.cast(Opcode::ZExt, value, TypeId::I32);
        builder.binary(Opcode::Shl, wide, shift)
    });
    let mask = builder.binary_with_int(Opcode::Xor, ones, -1);

    // The first guess of the neighbours may be anything.
    let retry = Loop::start(builder, id, zero);
    let [expected, new] = [expected, new].map(|own| builder.binary(Opcode::Or, retry.carried, own));
    let outcome = builder.insert_with(
        View::CmpXchg { pointer, expected, new },
        Qualifiers {
            align: None,
            ..inst.qualifiers()
        },
    );
    let (seen, has_succeeded) = (builder.extract_value(outcome, 0), builder.extract_value(outcome, 1));
    builder.editor.defining(retry.next);
    let neighbours = builder.binary(Opcode::And, seen, mask);
    let was_right_guess = builder.compare(IntPredicate::Eq, neighbours, retry.carried);
    retry.end(builder, was_right_guess);

    let old = builder.binary(Opcode::LShr, seen, shift);
    let (old, result) = (
        builder.cast(Opcode::Trunc, old, ty),
        ValueType::Exchanged(ty).intern(builder.pools()),
    );
    let result = builder.pair(result, [old, has_succeeded]);
    builder.replace_with(id, result);
    Some(())
}
