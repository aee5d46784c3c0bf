//! The intrinsics on the bits of an integer, at the widths that libNVVM lacks. Each works on words of 64 bits.

use crate::dialect::builder::{Builder, boolean};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::freezing::Excluding;
use crate::dialect::rewrites::intrinsics::calls::{IntrinsicCall, replace_calls};
use crate::dialect::rewrites::intrinsics::declarations::declarations_of;
use crate::ir::{IntPredicate, Opcode, Operand, TypeId};
use crate::llvm::intrinsics::Intrinsic::*;

const WORD: u32 = 64;
/// Each word costs instructions, and a short type can state any width.
const MOST_WORDS: u32 = 1 << 10;

/// `ctpop`, `ctlz`, `cttz`, `bswap` or `bitreverse` of one integer.
pub fn by_words(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let width = builder.pools().int_width(call.result)?;
    let count = Some(width.div_ceil(WORD)).filter(|&count| count <= MOST_WORDS)?;
    let (padded_type, padding) = (builder.int_type(count * WORD), i128::from(count * WORD - width));
    let value = builder.frozen(*call.args.first()?, Excluding::Undef);
    let padded = builder.cast(Opcode::ZExt, value, padded_type);
    let mut words = Vec::new();
    for position in 0..count {
        let shifted = builder.binary_with_int(Opcode::LShr, padded, (position * WORD).into());
        words.push(builder.cast(Opcode::Trunc, shifted, TypeId::I64));
    }
    let result = match call.intrinsic {
        Ctpop => {
            let mut sum = builder.int(TypeId::I64, 0);
            for word in words {
                let ones = builder.math(Ctpop, &[word])?;
                sum = builder.binary(Opcode::Add, sum, ones);
            }
            sum
        }
        Ctlz | Cttz => {
            // The last word in this order that is not zero decides.
            if call.intrinsic == Cttz {
                words.reverse();
            }
            let skipped = if call.intrinsic == Ctlz { padding } else { 0 };
            let mut zeros = builder.int(TypeId::I64, width.into());
            for (word, words_ahead) in words.into_iter().zip((0..count).rev()) {
                let own = builder.math(call.intrinsic, &[word, boolean(false)])?;
                let all = builder.binary_with_int(Opcode::Add, own, i128::from(words_ahead * WORD) - skipped);
                let has_ones = builder.compare_to(IntPredicate::Ne, word, 0);
                zeros = builder.select(has_ones, all, zeros);
            }
            zeros
        }
        _ => {
            let mut reversed = builder.int(padded_type, 0);
            for (word, position) in words.into_iter().zip((0..count).rev()) {
                let own = builder.math(call.intrinsic, &[word])?;
                let wide = builder.cast(Opcode::ZExt, own, padded_type);
                let moved = builder.binary_with_int(Opcode::Shl, wide, (position * WORD).into());
                reversed = builder.binary(Opcode::Or, reversed, moved);
            }
            builder.binary_with_int(Opcode::LShr, reversed, padding)
        }
    };
    Some(builder.resize(Opcode::ZExt, result, call.result))
}

/// `fshl` or `fshr` of one integer, as a shift in twice the width.
pub fn funnel_shift(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let &[high, low, amount] = call.args else { return None };
    let width = builder
        .pools()
        .int_width(call.result)
        .filter(|&width| width <= WORD * MOST_WORDS)?;
    let wide = builder.int_type((2 * width).next_power_of_two());
    let [high, low] = [high, low].map(|value| builder.cast(Opcode::ZExt, value, wide));
    let high = builder.binary_with_int(Opcode::Shl, high, width.into());
    let both = builder.binary(Opcode::Or, high, low);
    let amount = if width == 1 {
        builder.int(call.result, 0)
    } else {
        builder.binary_with_int(Opcode::URem, amount, width.into())
    };
    let amount = builder.cast(Opcode::ZExt, amount, wide);
    let shifted = if call.intrinsic == Fshl {
        let moved = builder.binary(Opcode::Shl, both, amount);
        builder.binary_with_int(Opcode::LShr, moved, width.into())
    } else {
        builder.binary(Opcode::LShr, both, amount)
    };
    Some(builder.cast(Opcode::Trunc, shifted, call.result))
}

/// The older reader does not take the amount of a rotation of 64 bits modulo 64.
pub fn mask_rotations(conversion: &mut Conversion) -> Outcome {
    let chosen = declarations_of(conversion.module, |intrinsic| matches!(intrinsic, Fshl | Fshr));
    replace_calls(conversion, &chosen, |builder, call| {
        let (&[high, low, amount], TypeId::I64) = (call.args, call.result) else {
            return Ok(None);
        };
        let amount = builder.binary_with_int(Opcode::And, amount, 63);
        Ok(builder.math(call.intrinsic, &[high, low, amount]))
    })
}
