//! The spellings of numbers: from text to value, and from value to the text that `llvm-dis` gives it.

use num_bigint::BigInt;
use rustc_apfloat::{Round, Status, StatusAnd, ieee, ppc};

use crate::ir::{Float, Pools, Primitive, Value};

/// Converting between decimal and binary takes quadratic time, so a longer literal is only passed through.
const MOST_DIGITS: usize = 20_000;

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

/// Whether a literal has one of the forms that came after LLVM 22.
pub fn is_later_float(text: &[u8]) -> bool {
    matches!(text, [b'f', ..] | [b'+' | b'-', b'i' | b'q' | b'n' | b's', ..])
        || text.contains(&b'p')
        || text.contains(&b'P')
}

/// The value of a floating-point literal that is meant to have `format`. It has another if it does not fit that.
pub fn float(text: &[u8], format: Primitive) -> Option<Float> {
    let text = std::str::from_utf8(text).ok()?;
    let hex = |digits: &str| {
        if digits.is_empty() {
            Some(0)
        } else {
            u128::from_str_radix(digits, 16).ok()
        }
    };
    let of_width = |format: Primitive, bits: u128| {
        let fits = bits.checked_shr(format.float_width()?).unwrap_or(0) == 0;
        fits.then_some(Float { format, bits })
    };
    let number = match text.as_bytes() {
        [b'f', ..] => return of_width(format, hex(&text[3..])?),
        [b'+' | b'-', b'i' | b'q' | b'n' | b's', ..] => return not_finite(text, format),
        [b'0', b'x', b'H', ..] => return of_width(Primitive::Half, hex(&text[3..])?),
        [b'0', b'x', b'R', ..] => return of_width(Primitive::Bfloat, hex(&text[3..])?),
        [b'0', b'x', b'K', ..] => {
            let (high, low) = text[3..].split_at(4.min(text.len() - 3));
            return of_width(
                Primitive::X86Fp80,
                hex(high)? << 64 | u128::from(u64::try_from(hex(low)?).ok()?),
            );
        }
        [b'0', b'x', letter @ (b'L' | b'M'), ..] => {
            let (low, high) = text[3..].split_at_checked(16).unwrap_or(("", &text[3..]));
            let format = if *letter == b'L' {
                Primitive::Fp128
            } else {
                Primitive::PpcFp128
            };
            return of_width(format, u128::from(u64::try_from(hex(high)?).ok()?) << 64 | hex(low)?);
        }
        _ if text.contains(['p', 'P']) => return rounded(text, format),
        // These are the bits of a double, whatever the type.
        [b'0', b'x', ..] => f64::from_bits(hex(&text[2..])?.try_into().ok()?),
        _ if text.contains('.') => match rounded(text, format) {
            Some(float) => return Some(float),
            None => text.parse().ok()?,
        },
        _ => return None,
    };
    Some(Float::exactly(format, number).unwrap_or(Float::double(number)))
}

/// `+inf`, `-qnan`, `+nan(0x1)` or `+snan(0x1)`.
fn not_finite(text: &str, format: Primitive) -> Option<Float> {
    let quiet = 1 << (format.fraction_bits()? - 1);
    let payload = || {
        let payload = u128::from_str_radix(text.split_once("(0x")?.1.strip_suffix(')')?, 16).ok()?;
        (payload < quiet).then_some(payload)
    };
    let fraction = match text.as_bytes()[1] {
        b'i' => 0,
        b'q' => quiet,
        b'n' => quiet | payload()?,
        _ => payload().filter(|&payload| payload != 0)?,
    };
    Float::not_finite(format, text.starts_with('-'), fraction)
}

/// The value of `format` that is nearest to `0.1` or `-0x1.8p-3`. As in LLVM, there is none if the number is too large
/// for the format, or so small that it would become zero.
fn rounded(text: &str, format: Primitive) -> Option<Float> {
    fn bits_in<F: rustc_apfloat::Float>(text: &str) -> Option<u128> {
        let StatusAnd { status, value } = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
        let is_lost = status.contains(Status::OVERFLOW) || status.contains(Status::UNDERFLOW) && value.is_zero();
        (!is_lost).then(|| value.to_bits())
    }
    if text.len() > MOST_DIGITS {
        return None;
    }
    let bits = match format {
        Primitive::Half => bits_in::<ieee::Half>(text)?,
        Primitive::Bfloat => bits_in::<ieee::BFloat>(text)?,
        Primitive::Float => bits_in::<ieee::Single>(text)?,
        Primitive::Double => bits_in::<ieee::Double>(text)?,
        Primitive::X86Fp80 => bits_in::<ieee::X87DoubleExtended>(text)?,
        Primitive::Fp128 => bits_in::<ieee::Quad>(text)?,
        Primitive::PpcFp128 => bits_in::<ppc::DoubleDouble>(text)?,
        _ => return None,
    };
    Some(Float { format, bits })
}

pub fn spell_float(float: Float, own_bits: bool) -> String {
    let Float { format, bits } = float;
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    let number = float.to_double().unwrap_or(f64::NAN);
    if matches!(format, Primitive::Float | Primitive::Double)
        && let Some(decimal) = short_decimal(number)
    {
        return decimal;
    }
    match format {
        _ if own_bits => spell_own_bits(float),
        Primitive::Half => format!("0xH{low:04X}"),
        Primitive::Bfloat => format!("0xR{low:04X}"),
        Primitive::X86Fp80 => format!("0xK{high:04X}{low:016X}"),
        Primitive::Fp128 => format!("0xL{low:016X}{high:016X}"),
        Primitive::PpcFp128 => format!("0xM{low:016X}{high:016X}"),
        _ => format!("0x{:X}", number.to_bits()),
    }
}

fn spell_own_bits(float: Float) -> String {
    for word in ["+inf", "-inf", "+qnan", "-qnan"] {
        if not_finite(word, float.format) == Some(float) {
            return word.to_owned();
        }
    }
    format!(
        "f0x{:0digits$X}",
        float.bits,
        digits = float.format.float_width().unwrap_or(0) as usize / 4
    )
}

/// Six digits, if they give the number back.
fn short_decimal(number: f64) -> Option<String> {
    // Working out forty digits is slow, and few numbers are short.
    if !number.is_finite() || format!("{:e}", number.abs()).find('e')? > "1.23456".len() {
        return None;
    }
    let exact = format!("{:.40e}", number.abs());
    let (exact_digits, exact_exponent) = exact.split_once('e')?;
    let rounded = format!("{:.5e}", number.abs());
    let (digits, exponent) = match number != 0.0 && llvm_cuts_instead_of_rounding(number, exact_exponent.parse().ok()?)
    {
        true => (&exact_digits[.."1.23456".len()], exact_exponent),
        false => rounded.split_once('e')?,
    };
    let sign = if number.is_sign_negative() { "-" } else { "" };
    let text = format!("{sign}{digits}0e{:+03}", exponent.parse::<i32>().ok()?);
    (text.parse() == Ok(number)).then_some(text)
}

/// LLVM writes a number as a long integer, drops the digits that its bit count shows to be spare, and rounds what is
/// left. If just six are left, nothing is rounded up: that is why it prints 1e-6 in hexadecimal.
fn llvm_cuts_instead_of_rounding(number: f64, decimal_exponent: i32) -> bool {
    const BITS_OF_SIX_DIGITS: i32 = 20;
    let (biased, fraction) = (
        (number.to_bits() >> 52 & 0x7FF) as i32,
        number.to_bits() & ((1 << 52) - 1),
    );
    let significand = if biased == 0 { fraction } else { fraction | 1 << 52 };
    let odd = significand >> significand.trailing_zeros();
    let exponent = biased.max(1) - 1075 + significand.trailing_zeros() as i32;
    let bits = if exponent >= 0 {
        odd.ilog2() as i32 + 1 + exponent
    } else {
        ((odd as f64).log2() - f64::from(exponent) * 5f64.log2()) as i32 + 1
    };
    let digits = decimal_exponent + 1 - exponent.min(0);
    digits - (bits - BITS_OF_SIX_DIGITS).max(0) * 59 / 196 <= 6
}
