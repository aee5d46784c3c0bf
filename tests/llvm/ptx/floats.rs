//! The instructions of PTX on floats. Each is done in 113 bits, and then rounded once.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use super::integers::{Kind, Type};
use super::parse::Instruction;

fn read_as<F: Float + FloatConvert<Quad>>(bits: u128, flushes: bool) -> Quad {
    flushed(F::from_bits(bits), flushes).convert(&mut false).value
}

fn write_as<F: Float>(value: Quad, round: Round, flushes: bool) -> u128
where
    Quad: FloatConvert<F>,
{
    flushed(value.convert_r(round, &mut false).value, flushes).to_bits()
}

fn flushed<F: Float>(value: F, flushes: bool) -> F {
    if flushes && value.is_denormal() {
        F::ZERO.copy_sign(value)
    } else {
        value
    }
}

fn read(instruction: &Instruction, ty: Type, bits: u128) -> Quad {
    let bits = bits & ty.mask();
    match (ty.kind, ty.bits) {
        (Kind::Bfloat, _) => read_as::<BFloat>(bits, false),
        (_, 16) => read_as::<Half>(bits, instruction.has("ftz") && instruction.name() != "cvt"),
        (_, 32) => read_as::<Single>(bits, instruction.has("ftz")),
        _ => read_as::<Double>(bits, false),
    }
}

fn write(instruction: &Instruction, ty: Type, mut value: Quad) -> u128 {
    if instruction.has("sat") {
        value = value.max(Quad::ZERO).min(Quad::from_u128(1).value);
    }
    let round = rounding(instruction);
    match (ty.kind, ty.bits) {
        (Kind::Bfloat, _) => write_as::<BFloat>(value, round, false),
        (_, 16) => write_as::<Half>(value, round, instruction.has("ftz") && instruction.name() != "cvt"),
        (_, 32) => write_as::<Single>(value, round, instruction.has("ftz")),
        _ => write_as::<Double>(value, round, false),
    }
}

fn rounding(instruction: &Instruction) -> Round {
    let named = instruction.words.iter().find_map(|word| match word.as_str() {
        "rz" | "rzi" => Some(Round::TowardZero),
        "rm" | "rmi" => Some(Round::TowardNegative),
        "rp" | "rpi" => Some(Round::TowardPositive),
        _ => None,
    });
    named.unwrap_or(Round::NearestTiesToEven)
}

/// A result that was cut off, with its last bit set if that lost anything. No later rounding then takes it for a tie.
fn sticky(cut: StatusAnd<Quad>) -> Quad {
    Quad::from_bits(cut.value.to_bits() | u128::from(cut.status.contains(Status::INEXACT)))
}

pub fn order(instruction: &Instruction, ty: Type, left: u128, right: u128) -> Option<Ordering> {
    read(instruction, ty, left).partial_cmp(&read(instruction, ty, right))
}

/// The result of an instruction, or `None` if it is not known. Of the approximations, it knows those that may be exact.
pub fn compute(instruction: &Instruction, name: &str, ty: Type, args: &[u128]) -> Option<u128> {
    let number = |position: usize| {
        args.get(position)
            .map_or(Quad::ZERO, |&bits| read(instruction, ty, bits))
    };
    let (a, b, c, cut) = (number(0), number(1), number(2), Round::TowardZero);
    let is_nearest = rounding(instruction) == Round::NearestTiesToEven;
    let result = match name {
        "add" => sticky(a.add_r(b, cut)),
        "sub" => sticky(a.sub_r(b, cut)),
        "mul" => sticky(a.mul_r(b, cut)),
        "div" => sticky(a.div_r(b, cut)),
        "rcp" => sticky(Quad::from_u128(1).value.div_r(a, cut)),
        "fma" | "mad" => sticky(a.mul_add_r(b, c, cut)),
        "sqrt" if is_nearest => {
            let double = f64::from_bits(write_as::<Double>(a, cut, false) as u64);
            read_as::<Double>(double.sqrt().to_bits().into(), false)
        }
        "neg" => -a,
        "abs" => a.abs(),
        "copysign" => b.copy_sign(a),
        "min" | "max" if args.len() == 2 && !instruction.has("abs") => match (a.is_nan(), b.is_nan()) {
            (false, false) if name == "min" => a.minimum(b),
            (false, false) => a.maximum(b),
            _ if instruction.has("NaN") => Quad::NAN,
            (true, _) => b,
            (false, _) => a,
        },
        "testp" if instruction.has("infinite") => return Some(a.is_infinite().into()),
        "testp" if instruction.has("finite") => return Some(a.is_finite().into()),
        "testp" if instruction.has("notanumber") => return Some(a.is_nan().into()),
        _ => return None,
    };
    Some(write(instruction, ty, result))
}

/// `cvt` of one number, where one of the types is a float.
pub fn convert(instruction: &Instruction, to: Type, from: Type, bits: u128) -> u128 {
    let mut value = if from.is_float() {
        read(instruction, from, bits)
    } else {
        Quad::from_i128(from.read(bits)).value
    };
    if ["rni", "rzi", "rmi", "rpi"].iter().any(|word| instruction.has(word)) {
        value = value.round_to_integral(rounding(instruction)).value;
    }
    if to.is_float() {
        write(instruction, to, value)
    } else if value.is_nan() {
        // From a `double`, or to 64 bits, a NaN gives the highest bit.
        u128::from(from.bits == 64 || to.bits == 64) << (to.bits - 1)
    } else {
        to.clamp(value.to_i128(128).value) as u128
    }
}
