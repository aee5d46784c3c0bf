//! Newer intrinsics on floats, in the instructions and intrinsics of LLVM 7.

use super::calls::IntrinsicCall;
use crate::dialect::builder::Builder;
use crate::gpu::families::MathFunction;
use crate::ir::{FloatPredicate, IntPredicate, Opcode, Operand, Primitive, Type, TypeId};
use crate::llvm::intrinsics::Intrinsic::{self, *};

pub fn expand(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let first = *call.args.first()?;
    builder.pools().float_width(first.value_type())?;
    match (call.intrinsic, call.args) {
        (Minimum | Maximum | Minimumnum | Maximumnum, &[left, right]) => extreme(builder, call.intrinsic, left, right),
        // Code that is not `strictfp` runs in the default rounding mode.
        (Roundeven, [_]) => builder.math(Rint, &[first]),
        (Round, [_]) => {
            let whole = builder.math(Trunc, &[first])?;
            rounded_away(builder, first, whole)
        }
        (Canonicalize, [_]) => {
            let one = builder.float(call.result, 1.0)?;
            Some(builder.binary(Opcode::FMul, first, one))
        }
        (Lrint | Llrint | Lround | Llround, [_]) => {
            let rounded = builder.math(
                if matches!(call.intrinsic, Lrint | Llrint) {
                    Rint
                } else {
                    Round
                },
                &[first],
            )?;
            Some(builder.cast(Opcode::FpToSi, rounded, call.result))
        }
        (FptosiSat | FptouiSat, [_]) => saturated(builder, first, call.result, call.intrinsic == FptosiSat),
        (IsFpclass, &[_, classes]) => {
            let classes = builder.pools().as_u64(classes.value)?;
            is_in_classes(builder, first, classes, call.result)
        }
        (Ldexp, &[_, exponent]) => builder.for_each_lane(call.result, &[first, exponent], scaled),
        (Frexp, [_]) => fraction_and_exponent(builder, first, call.result),
        (Sincos, [_]) => {
            let both = [builder.math(Sin, &[first])?, builder.math(Cos, &[first])?];
            Some(builder.pair(call.result, both))
        }
        (Modf, [_]) => {
            let whole = builder.math(Trunc, &[first])?;
            let (is_whole, rest) = (
                builder.compare(FloatPredicate::Oeq, first, whole),
                builder.binary(Opcode::FSub, first, whole),
            );
            let zero = builder.float(first.value_type(), 0.0)?;
            let rest = builder.select(is_whole, zero, rest);
            let signed_rest = with_sign_of(builder, rest, first)?;
            Some(builder.pair(call.result, [signed_rest, whole]))
        }
        // A back end turns these into calls of the C function with their name.
        (Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Exp10, _) => {
            library_call(builder, call.intrinsic, call.args)
        }
        _ => None,
    }
}

/// The conversions that stood for `half` before every target had that type.
pub fn upgrade(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let half = builder.pools().ty(Type::Primitive(Primitive::Half));
    let (first, second) = match call.intrinsic {
        ConvertFromFp16 => (Opcode::BitCast, Opcode::FpExt),
        ConvertToFp16 => (Opcode::FpTrunc, Opcode::BitCast),
        _ => return None,
    };
    let value = builder.cast(first, *call.args.first()?, half);
    Some(builder.cast(second, value, call.result))
}

/// The whole number that is nearest to `value`; of two, the one further from zero. `whole` is `value` without its fraction.
pub fn rounded_away(builder: &mut Builder, value: Operand, whole: Operand) -> Option<Operand> {
    let ty = value.value_type();
    let (half, one) = (builder.float(ty, 0.5)?, builder.float(ty, 1.0)?);
    let rest = builder.binary(Opcode::FSub, value, whole);
    let (rest, step) = (magnitude(builder, rest)?, with_sign_of(builder, one, value)?);
    let goes_on = builder.compare(FloatPredicate::Oge, rest, half);
    let next = builder.binary(Opcode::FAdd, whole, step);
    Some(builder.select(goes_on, next, whole))
}

/// The fields of a format of IEEE's plain layout.
#[derive(Clone, Copy)]
struct Format {
    width: u32,
    fraction_bits: u32,
}

impl Format {
    fn of(builder: &mut Builder, ty: TypeId) -> Option<Self> {
        let primitive = builder.format_of(ty)?;
        Some(Self {
            width: primitive.float_width()?,
            fraction_bits: primitive.fraction_bits()?,
        })
    }

    /// The greatest exponent of a finite number, which is also what is added to a stored one.
    fn bias(self) -> i128 {
        (1 << (self.width - self.fraction_bits - 2)) - 1
    }

    /// The bits of two to the power of `exponent`; of infinity, if that is too large.
    fn power(self, exponent: i128) -> i128 {
        (exponent.min(self.bias() + 1) + self.bias()) << self.fraction_bits
    }

    fn infinity(self) -> i128 {
        self.power(self.bias() + 1)
    }

    fn all_but_sign(self) -> i128 {
        i128::MAX >> (i128::BITS - self.width)
    }
}

pub fn power_of_two(builder: &mut Builder, ty: TypeId, exponent: i128) -> Option<Operand> {
    let bits = Format::of(builder, ty)?.power(exponent);
    builder.float_from_bits(ty, bits as u128)
}

/// `fabs`, on the bits.
pub fn magnitude(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let bits = magnitude_bits(builder, value)?;
    Some(builder.cast(Opcode::BitCast, bits, value.value_type()))
}

fn magnitude_bits(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let (format, bits) = (Format::of(builder, value.value_type())?, builder.bits_of(value)?);
    Some(builder.binary_with_int(Opcode::And, bits, format.all_but_sign()))
}

/// `copysign`, on the bits.
pub fn with_sign_of(builder: &mut Builder, value: Operand, signed: Operand) -> Option<Operand> {
    let (format, magnitude) = (
        Format::of(builder, value.value_type())?,
        magnitude_bits(builder, value)?,
    );
    let bits = builder.bits_of(signed)?;
    let sign = builder.binary_with_int(Opcode::And, bits, !format.all_but_sign());
    let both = builder.binary(Opcode::Or, magnitude, sign);
    Some(builder.cast(Opcode::BitCast, both, value.value_type()))
}

/// `minimum` and `maximum`, which pass a NaN on, or `minimumnum` and `maximumnum`, which prefer a number. For all of
/// them, -0 is less than +0.
pub fn extreme(builder: &mut Builder, operation: Intrinsic, left: Operand, right: Operand) -> Option<Operand> {
    Format::of(builder, left.value_type())?;
    let is_maximum = matches!(operation, Maximum | Maximumnum);
    let ordinary = builder.compare_and_select(
        if is_maximum {
            FloatPredicate::Ogt
        } else {
            FloatPredicate::Olt
        },
        left,
        right,
    );
    // Equal numbers can differ only in the sign of zero.
    let (left_bits, right_bits) = (builder.bits_of(left)?, builder.bits_of(right)?);
    let joined = builder.binary(if is_maximum { Opcode::And } else { Opcode::Or }, left_bits, right_bits);
    let (joined, are_equal) = (
        builder.cast(Opcode::BitCast, joined, left.value_type()),
        builder.compare(FloatPredicate::Oeq, left, right),
    );
    // This is `right` if either is a NaN.
    let ordered = builder.select(are_equal, joined, ordinary);
    let watched = if matches!(operation, Minimumnum | Maximumnum) {
        right
    } else {
        left
    };
    let is_nan = builder.compare(FloatPredicate::Uno, watched, watched);
    Some(builder.select(is_nan, left, ordered))
}

fn saturated(builder: &mut Builder, value: Operand, to: TypeId, is_signed: bool) -> Option<Operand> {
    let (ty, width) = (
        value.value_type(),
        builder.pools().int_width(to).filter(|&width| width <= i128::BITS)?,
    );
    let greatest = if is_signed {
        i128::MAX >> (i128::BITS - width)
    } else {
        -1
    };
    let least = if is_signed { !greatest } else { 0 };
    // The first number above the range is a power of two, so it is exact, or infinite.
    let above = power_of_two(builder, ty, (width - u32::from(is_signed)).into())?;
    let zero = builder.float(ty, 0.0).or_else(|| builder.float_from_bits(ty, 0))?;
    let lowest = if is_signed {
        builder.binary(Opcode::FSub, zero, above)
    } else {
        zero
    };
    let mut result = builder.cast(if is_signed { Opcode::FpToSi } else { Opcode::FpToUi }, value, to);
    for (predicate, bound, limit) in [
        (FloatPredicate::Oge, above, greatest),
        (FloatPredicate::Ole, lowest, least),
        (FloatPredicate::Uno, value, 0),
    ] {
        let (applies, limit) = (builder.compare(predicate, value, bound), builder.int(to, limit));
        result = builder.select(applies, limit, result);
    }
    Some(result)
}

/// The bits of the zeros, the subnormal or normal numbers, the infinities, or the signaling or quiet NaNs.
struct Magnitudes {
    first: i128,
    last: i128,
    /// The bits that ask for them in the mask of `is.fpclass`.
    positive_bit: u32,
    negative_bit: u32,
}

fn is_in_classes(builder: &mut Builder, value: Operand, classes: u64, result: TypeId) -> Option<Operand> {
    let (format, bits) = (Format::of(builder, value.value_type())?, builder.bits_of(value)?);
    let magnitude = builder.binary_with_int(Opcode::And, bits, format.all_but_sign());
    let (normal, infinity, quiet) = (
        1 << format.fraction_bits,
        format.infinity(),
        1 << (format.fraction_bits - 1),
    );
    let kinds = [
        Magnitudes {
            first: 0,
            last: 0,
            positive_bit: 6,
            negative_bit: 5,
        },
        Magnitudes {
            first: 1,
            last: normal - 1,
            positive_bit: 7,
            negative_bit: 4,
        },
        Magnitudes {
            first: normal,
            last: infinity - 1,
            positive_bit: 8,
            negative_bit: 3,
        },
        Magnitudes {
            first: infinity,
            last: infinity,
            positive_bit: 9,
            negative_bit: 2,
        },
        Magnitudes {
            first: infinity + 1,
            last: infinity + quiet - 1,
            positive_bit: 0,
            negative_bit: 0,
        },
        Magnitudes {
            first: infinity + quiet,
            last: format.all_but_sign(),
            positive_bit: 1,
            negative_bit: 1,
        },
    ];
    let mut found = None;
    for Magnitudes {
        first,
        last,
        positive_bit,
        negative_bit,
    } in kinds
    {
        let (tested, sign) = match (classes >> positive_bit & 1, classes >> negative_bit & 1) {
            (0, 0) => continue,
            (1, 1) => (magnitude, 0),
            (1, _) => (bits, 0),
            _ => (bits, !format.all_but_sign()),
        };
        let is_inside = if first == last {
            builder.compare_to(IntPredicate::Eq, tested, first | sign)
        } else {
            let offset = builder.binary_with_int(Opcode::Sub, tested, first | sign);
            builder.compare_to(IntPredicate::Ule, offset, last - first)
        };
        found = Some(found.map_or(is_inside, |earlier| builder.binary(Opcode::Or, earlier, is_inside)));
    }
    Some(found.unwrap_or_else(|| builder.int(result, 0)))
}

/// `ldexp` of one number, which rounds only once.
fn scaled(builder: &mut Builder, args: &[Operand]) -> Option<Operand> {
    let &[mut value, exponent] = args else { return None };
    let (ty, format) = (value.value_type(), Format::of(builder, value.value_type())?);
    let is_short = builder.pools().int_width(exponent.value_type())? <= 32;
    let mut exponent = if is_short {
        builder.resize(Opcode::SExt, exponent, TypeId::I32)
    } else {
        exponent
    };
    if builder.family.has_ldexp_intrinsic
        && AmdgcnLdexp.exists_in(builder.release)
        && is_short
        && builder.format_of(ty) != Some(Primitive::Bfloat)
    {
        return builder.call(AmdgcnLdexp, &[ty], ty, &[value, exponent]);
    }
    if format.width < 32 {
        let is_bfloat = builder.format_of(ty) == Some(Primitive::Bfloat);
        let wide = builder.cast(
            Opcode::FpExt,
            value,
            if is_bfloat { TypeId::DOUBLE } else { TypeId::FLOAT },
        );
        let exact = scaled(builder, &[wide, exponent])?;
        return Some(builder.cast(Opcode::FpTrunc, exact, ty));
    }
    // A step down leaves room for all the digits, so only the last product can be subnormal and still matter.
    let (most, least) = (format.bias(), 1 - format.bias());
    let down = least + i128::from(format.fraction_bits) + 1;
    for (predicate, bound, step) in [
        (IntPredicate::Sgt, most, most),
        (IntPredicate::Sgt, most, most),
        (IntPredicate::Slt, least, down),
        (IntPredicate::Slt, least, down),
    ] {
        let (is_beyond, factor) = (
            builder.compare_to(predicate, exponent, bound),
            power_of_two(builder, ty, step)?,
        );
        let (stepped, rest) = (
            builder.binary(Opcode::FMul, value, factor),
            builder.binary_with_int(Opcode::Sub, exponent, step),
        );
        (value, exponent) = (
            builder.select(is_beyond, stepped, value),
            builder.select(is_beyond, rest, exponent),
        );
    }
    for (predicate, bound) in [(IntPredicate::Slt, most), (IntPredicate::Sgt, least)] {
        let bound = builder.int(exponent.value_type(), bound);
        exponent = builder.compare_and_select(predicate, exponent, bound);
    }
    let (stored, integer) = (
        builder.binary_with_int(Opcode::Add, exponent, most),
        builder.pools().ty(Type::Int(format.width)),
    );
    let stored = builder.resize(Opcode::ZExt, stored, integer);
    let bits = builder.binary_with_int(Opcode::Shl, stored, format.fraction_bits.into());
    let factor = builder.cast(Opcode::BitCast, bits, ty);
    Some(builder.binary(Opcode::FMul, value, factor))
}

/// `frexp`. Zero, infinity and NaN stay as they are, with the exponent 0.
fn fraction_and_exponent(builder: &mut Builder, value: Operand, result: TypeId) -> Option<Operand> {
    let (ty, format) = (value.value_type(), Format::of(builder, value.value_type())?);
    let (exponent_type, digits) = (
        builder.module().member_type(result, 1)?,
        i128::from(format.fraction_bits),
    );
    let magnitude = magnitude_bits(builder, value)?;
    let (is_subnormal, factor) = (
        builder.compare_to(IntPredicate::Ult, magnitude, 1 << digits),
        power_of_two(builder, ty, digits)?,
    );
    let raised = builder.binary(Opcode::FMul, value, factor);
    let normal = builder.select(is_subnormal, raised, value);
    let bits = builder.bits_of(normal)?;

    let stored = builder.binary_with_int(Opcode::And, bits, format.infinity());
    let is_zero = builder.compare_to(IntPredicate::Eq, stored, 0);
    let is_not_finite = builder.compare_to(IntPredicate::Eq, stored, format.infinity());
    let is_special = builder.binary(Opcode::Or, is_zero, is_not_finite);
    let stored = builder.binary_with_int(Opcode::LShr, stored, digits);
    let stored = builder.resize(Opcode::ZExt, stored, exponent_type);
    let [if_raised, otherwise] = [digits, 0].map(|raise| builder.int(exponent_type, format.bias() - 1 + raise));
    let offset = builder.select(is_subnormal, if_raised, otherwise);
    let (exponent, zero) = (
        builder.binary(Opcode::Sub, stored, offset),
        builder.int(exponent_type, 0),
    );

    let fraction = builder.binary_with_int(Opcode::And, bits, !format.infinity());
    let fraction = builder.binary_with_int(Opcode::Or, fraction, format.power(-1));
    let fraction = builder.cast(Opcode::BitCast, fraction, ty);
    let both = [
        builder.select(is_special, value, fraction),
        builder.select(is_special, zero, exponent),
    ];
    Some(builder.pair(result, both))
}

/// What `scalar` makes of each lane, as a `float` or a `double`. Narrower formats are widened for it.
pub fn in_float_or_double(
    builder: &mut Builder,
    args: &[Operand],
    mut scalar: impl FnMut(&mut Builder, &[Operand]) -> Option<Operand>,
) -> Option<Operand> {
    let result = args.first()?.ty?;
    let (own, width) = (builder.pools().scalar_of(result), builder.pools().float_width(result)?);
    let wide = match width {
        ..=32 => TypeId::FLOAT,
        64 => TypeId::DOUBLE,
        _ => return None,
    };
    builder.for_each_lane(result, args, |builder, lanes| {
        let mut lanes = lanes.to_vec();
        for lane in lanes.iter_mut().filter(|lane| lane.ty == Some(own)) {
            *lane = builder.cast(Opcode::FpExt, *lane, wide);
        }
        let value = scalar(builder, &lanes)?;
        Some(builder.cast(Opcode::FpTrunc, value, own))
    })
}

/// Calls the function that the target's math library has for an intrinsic that is named after a function of C.
pub fn library_call(builder: &mut Builder, intrinsic: Intrinsic, args: &[Operand]) -> Option<Operand> {
    call_by_name(builder, intrinsic.short_name(), args)
}

/// Calls what the target's math library has for the function of C whose name for `double` is `name`.
pub fn call_by_name(builder: &mut Builder, name: &str, args: &[Operand]) -> Option<Operand> {
    in_float_or_double(builder, args, |builder, lanes| {
        let ty = lanes[0].value_type();
        let function = MathFunction {
            name,
            is_float: ty == TypeId::FLOAT,
            argument_count: lanes.len(),
        };
        let name = (builder.family.math_function)(function);
        builder.call_library(name.as_bytes(), ty, lanes)
    })
}
