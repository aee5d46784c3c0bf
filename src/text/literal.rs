//! The spellings of integers: from text to value, and from value to the text that `llvm-dis` gives it.

use num_bigint::BigInt;

use crate::ir::{Pools, Value};

/// Converting between decimal and binary takes quadratic time, so a longer literal is only passed through.
pub const MOST_DIGITS: usize = 20_000;

/// The value of an integer literal.
pub fn integer(text: &[u8], pools: &mut Pools) -> Option<Value> {
    let text = std::str::from_utf8(text).ok()?;
    if let Ok(number) = text.parse() {
        return Some(pools.int(number));
    }
    let number = if let Some(digits) = text.strip_prefix("u0x") {
        BigInt::parse_bytes(digits.as_bytes(), 16)?
    } else if let Some(digits) = text.strip_prefix("s0x") {
        // The highest bit that is set is the sign.
        let unsigned = BigInt::parse_bytes(digits.as_bytes(), 16)?;
        let bits = unsigned.bits();
        if bits == 0 {
            unsigned
        } else {
            unsigned - (BigInt::from(1) << bits)
        }
    } else if text.len() <= MOST_DIGITS {
        BigInt::parse_bytes(text.as_bytes(), 10)?
    } else {
        return None;
    };
    Some(pools.int_from_bytes(&number.to_signed_bytes_le()))
}

/// The digits of an integer that is given by its bytes.
pub fn spell_wide_integer(bytes: &[u8]) -> String {
    let number = BigInt::from_signed_bytes_le(bytes);
    if bytes.len() <= MOST_DIGITS / 2 {
        number.to_string()
    } else if number.sign() == num_bigint::Sign::Minus {
        format!("s0x{:X}", (BigInt::from(1) << (8 * bytes.len())) + number)
    } else {
        format!("u0x{number:X}")
    }
}
