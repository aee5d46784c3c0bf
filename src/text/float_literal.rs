//! The spellings of floating-point numbers: from text to value, and from value to the text that `llvm-dis` gives it.

use rustc_apfloat::{Round, Status, StatusAnd, ieee, ppc};

use super::literal::MOST_DIGITS;
use crate::ir::{Dialect, Float, Primitive};

/// Calls a function that is generic over `rustc_apfloat`'s types with the one for a format. Other types give `None`.
macro_rules! in_format {
    ($format:expr, $function:ident($($argument:expr),*)) => {
        match $format {
            Primitive::Half => $function::<ieee::Half>($($argument),*),
            Primitive::Bfloat => $function::<ieee::BFloat>($($argument),*),
            Primitive::Float => $function::<ieee::Single>($($argument),*),
            Primitive::Double => $function::<ieee::Double>($($argument),*),
            Primitive::X86Fp80 => $function::<ieee::X87DoubleExtended>($($argument),*),
            Primitive::Fp128 => $function::<ieee::Quad>($($argument),*),
            Primitive::PpcFp128 => $function::<ppc::DoubleDouble>($($argument),*),
            _ => None,
        }
    };
}

/// Notes what the literal `text`, whose value is `float`, shows of the release that wrote it.
pub fn note_spelling(dialect: &mut Dialect, text: &[u8], float: Float) {
    let has_later_form = matches!(text, [b'f', ..] | [b'+' | b'-', b'i' | b'q' | b'n' | b's', ..])
        || text.contains(&b'p')
        || text.contains(&b'P');
    if has_later_form {
        dialect.spellings_of_23 = true;
    } else if text.contains(&b'.') && float.format != Primitive::Double {
        // Before 23, a decimal was read as a double, which the type had to hold exactly.
        let as_double = std::str::from_utf8(text).ok().and_then(|text| text.parse::<f64>().ok());
        dialect.spellings_of_23 |= float.to_double() != as_double;
        dialect.decimal_halves |= float.format.float_width() == Some(16);
    }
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
    fn bits_in<F: rustc_apfloat::Float>(text: &str) -> Option<u128> {
        let payload = || {
            let payload = u128::from_str_radix(text.split_once("(0x")?.1.strip_suffix(')')?, 16).ok()?;
            (payload >> (F::PRECISION - 2) == 0).then_some(payload)
        };
        let positive = match text.as_bytes()[1] {
            b'i' => F::INFINITY,
            b'q' => F::qnan(None),
            b'n' => F::qnan(Some(payload()?)),
            _ => F::snan(Some(payload().filter(|&payload| payload != 0)?)),
        };
        Some(if text.starts_with('-') { -positive } else { positive }.to_bits())
    }
    // Such a `ppc_fp128` is that double, and a second one that is zero.
    let own = if format == Primitive::PpcFp128 {
        Primitive::Double
    } else {
        format
    };
    let bits = in_format!(own, bits_in(text))?;
    Some(Float { format, bits })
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
    let bits = in_format!(format, bits_in(text))?;
    Some(Float { format, bits })
}

pub fn spell_float(float: Float, dialect: Dialect) -> String {
    let Float { format, bits } = float;
    if dialect.spellings_of_23 {
        let digits = format.float_width().unwrap_or(0) as usize / 4;
        return spell_for_23(float).unwrap_or_else(|| format!("f0x{bits:0digits$X}"));
    }
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    let number = float.to_double().unwrap_or(f64::NAN);
    if (dialect.decimal_halves || matches!(format, Primitive::Float | Primitive::Double))
        && let Some(decimal) = short_decimal(number)
    {
        return decimal;
    }
    match format {
        Primitive::Half => format!("0xH{low:04X}"),
        Primitive::Bfloat => format!("0xR{low:04X}"),
        Primitive::X86Fp80 => format!("0xK{high:04X}{low:016X}"),
        Primitive::Fp128 => format!("0xL{low:016X}{high:016X}"),
        Primitive::PpcFp128 => format!("0xM{low:016X}{high:016X}"),
        _ => format!("0x{:X}", number.to_bits()),
    }
}

/// A word or six digits, if LLVM 23 reads the same bits from that.
fn spell_for_23(own: Float) -> Option<String> {
    fn spell_in<F: rustc_apfloat::Float>(bits: u128) -> Option<String> {
        let number = F::from_bits(bits);
        let sign = if number.is_negative() { '-' } else { '+' };
        let payload = bits & ((1 << (F::PRECISION - 2)) - 1);
        Some(match payload {
            // The alternate form keeps the zeros at the end, and a width of zero always gives an exponent.
            _ if number.is_finite() => format!("{number:#0$.6}", 0),
            _ if number.is_infinite() => format!("{sign}inf"),
            _ if number.is_signaling() => format!("{sign}snan({payload:#X})"),
            0 => format!("{sign}qnan"),
            _ => format!("{sign}nan({payload:#X})"),
        })
    }
    let text = match own.format {
        Primitive::Double if let Some(number) = own.to_double().filter(|number| number.is_finite()) => {
            return short_decimal(number);
        }
        Primitive::PpcFp128 => spell_in::<ieee::Double>(u64::try_from(own.bits).ok()?.into())?,
        format => in_format!(format, spell_in(own.bits))?,
    };
    (float(text.as_bytes(), own.format) == Some(own)).then_some(text)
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
