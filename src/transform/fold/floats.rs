//! The operations on floats whose results no target and no mode can change.
//!
//! Arithmetic is never folded. Nor is anything that rounds, or that reads or gives a denormal, which a GPU may flush.

use super::integers::Int;
use crate::ir::{Float, FloatPredicate, Opcode, Primitive};

/// The value of a float that is not denormal.
fn plain(float: Float) -> Option<f64> {
    let (width, fraction_bits) = (float.format.float_width()?, float.format.fraction_bits()?);
    let magnitude = float.bits & ((1 << (width - 1)) - 1);
    let is_denormal = magnitude != 0 && magnitude >> fraction_bits == 0;
    if is_denormal { None } else { float.to_double() }
}

/// `number` as a float, if it is one exactly, and is neither denormal nor a NaN.
fn exact(format: Primitive, number: f64) -> Option<Float> {
    Float::exactly(format, number).filter(|&float| plain(float).is_some() && !number.is_nan())
}

/// Whether a format has IEEE's plain layout and this width.
fn has_width(format: Primitive, width: u32) -> bool {
    format.fraction_bits().is_some() && format.float_width() == Some(width)
}

pub fn compare(predicate: FloatPredicate, left: Float, right: Float) -> Option<bool> {
    Some(match plain(left)?.partial_cmp(&plain(right)?) {
        Some(order) => predicate.row().relation.holds(order),
        None => predicate.row().holds_for_nan,
    })
}

pub fn negate(float: Float) -> Option<Float> {
    exact(float.format, -plain(float)?)
}

pub fn from_int(opcode: Opcode, number: Int, format: Primitive) -> Option<Float> {
    let number = match opcode {
        Opcode::BitCast if has_width(format, number.width) => {
            return Some(Float {
                format,
                bits: number.unsigned(),
            });
        }
        Opcode::SiToFp => number.signed(),
        Opcode::UiToFp => number.unsigned().try_into().ok()?,
        _ => return None,
    };
    if number.unsigned_abs() > 1 << f64::MANTISSA_DIGITS {
        None
    } else {
        exact(format, number as f64)
    }
}

pub fn to_int(opcode: Opcode, float: Float, width: u32) -> Option<Int> {
    if opcode == Opcode::BitCast {
        return if has_width(float.format, width) {
            Int::new(width, float.bits as i128)
        } else {
            None
        };
    }
    let whole = plain(float).filter(|number| number.abs() < u64::MAX as f64)? as i128;
    let result = Int::new(width, whole)?;
    match opcode {
        Opcode::FpToSi if result.signed() == whole => Some(result),
        Opcode::FpToUi if whole.try_into() == Ok(result.unsigned()) => Some(result),
        _ => None,
    }
}

pub fn convert(opcode: Opcode, float: Float, format: Primitive) -> Option<Float> {
    if matches!(opcode, Opcode::FpExt | Opcode::FpTrunc) {
        exact(format, plain(float)?)
    } else {
        None
    }
}
