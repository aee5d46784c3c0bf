//! Floating-point constants, as the bits of their own format.

use rustc_apfloat::{Float as _, FloatConvert, ieee};

use super::Primitive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    pub format: Primitive,
    pub bits: u128,
}

const DOUBLE_FRACTION_BITS: u32 = 52;
const DOUBLE_INFINITY: u64 = 0x7FF << DOUBLE_FRACTION_BITS;

impl Float {
    pub fn double(number: f64) -> Self {
        Self {
            format: Primitive::Double,
            bits: number.to_bits().into(),
        }
    }

    /// A NaN with this fraction, or an infinity if it is zero.
    pub fn not_finite(format: Primitive, is_negative: bool, fraction: u128) -> Option<Self> {
        let (sign_place, fraction_bits) = (format.float_width()? - 1, format.fraction_bits()?);
        if fraction >> fraction_bits != 0 {
            return None;
        }
        let exponent = (1 << sign_place) - (1 << fraction_bits);
        Some(Self {
            format,
            bits: u128::from(is_negative) << sign_place | exponent | fraction,
        })
    }

    /// The value of a format no wider than a double that is nearest to `number`. A NaN keeps the top of its payload.
    pub fn nearest(format: Primitive, number: f64) -> Option<Self> {
        if number.is_nan() {
            let dropped = DOUBLE_FRACTION_BITS.checked_sub(format.fraction_bits()?)?;
            let fraction = (number.to_bits() & ((1 << DOUBLE_FRACTION_BITS) - 1)) >> dropped;
            return Self::not_finite(format, number.is_sign_negative(), fraction.max(1).into());
        }
        let bits = match format {
            Primitive::Double => number.to_bits(),
            Primitive::Float => (number as f32).to_bits().into(),
            Primitive::Half => rounded::<ieee::Half>(number),
            Primitive::Bfloat => rounded::<ieee::BFloat>(number),
            _ => return None,
        };
        Some(Self {
            format,
            bits: bits.into(),
        })
    }

    /// `number` in another format, if no bit of it is lost.
    pub fn exactly(format: Primitive, number: f64) -> Option<Self> {
        let float = Self::nearest(format, number)?;
        (float.to_double()?.to_bits() == number.to_bits()).then_some(float)
    }

    /// The same value as a double, if the format is no wider.
    pub fn to_double(self) -> Option<f64> {
        let number = match self.format {
            Primitive::Double => return Some(f64::from_bits(self.bits as u64)),
            Primitive::Float => f64::from(f32::from_bits(self.bits as u32)),
            Primitive::Half => half::f16::from_bits(self.bits as u16).to_f64(),
            Primitive::Bfloat => half::bf16::from_bits(self.bits as u16).to_f64(),
            _ => return None,
        };
        if !number.is_nan() {
            return Some(number);
        }
        // The processor's own conversion would make a signalling NaN quiet.
        let (bits, fraction_bits) = (self.bits as u64, self.format.fraction_bits()?);
        let sign = bits >> (self.format.float_width()? - 1) << 63;
        let fraction = (bits & ((1 << fraction_bits) - 1)) << (DOUBLE_FRACTION_BITS - fraction_bits);
        Some(f64::from_bits(sign | DOUBLE_INFINITY | fraction))
    }
}

/// The bits of the nearest value of a narrower format.
fn rounded<F: rustc_apfloat::Float>(number: f64) -> u64
where
    ieee::Double: FloatConvert<F>,
{
    let narrow: F = ieee::Double::from_bits(number.to_bits().into())
        .convert(&mut false)
        .value;
    narrow.to_bits() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_just_above_a_tie_rounds_up() {
        assert_eq!(Float::nearest(Primitive::Half, 1.0004883).unwrap().bits, 0x3C01);
        assert_eq!(Float::nearest(Primitive::Bfloat, 1.0039063).unwrap().bits, 0x3F81);
    }
}
