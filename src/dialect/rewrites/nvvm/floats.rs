//! Rounding and denormals.
//!
//! libNVVM fuses any product with a sum, where LLVM does so only if both say `contract`. And it goes by its own option `-ftz`
//! rather than by a function's denormal mode. So an operation that must round, or must flush, becomes one that says so.

use super::{OLDER_READER, is_for_at_least};
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::rewrites::denormals::flushes_on_nvptx;
use crate::dialect::rewrites::intrinsics::floats::in_float_or_double;
use crate::dialect::rewrites::ptx::registers::{reinterpreted, width_of};
use crate::dialect::rewrites::remainders;
use crate::ir::{Flag, Function, IdSet, Inst, InstId, Module, Opcode, Operand, Primitive, SymbolId, TypeId, View};
use crate::llvm::intrinsics::Intrinsic::{self, *};

/// The first GPU that computes with `half`.
pub const HALF_ARITHMETIC_SINCE: u32 = 53;

pub fn make_remainders_exact(conversion: &mut Conversion) -> Outcome {
    if conversion.is_from_libnvvm {
        return Ok(());
    }
    remainders::make_exact(conversion)
}

pub fn state_rounding(conversion: &mut Conversion) -> Outcome {
    let flushing: IdSet<SymbolId> = conversion.functions(flushes_on_nvptx).into_iter().collect();
    let (may_fuse_all, has_flushing) = (conversion.is_from_libnvvm, flushing.iter().next().is_some());
    let must_round = |inst: &Inst| !may_fuse_all && !inst.flags.has(Flag::AllowContract);
    conversion.edit_each(
        |module, function, inst| match inst.opcode {
            _ if is_negation(module, function, inst) => false,
            Opcode::FAdd | Opcode::FSub | Opcode::FMul => has_flushing || must_round(inst),
            Opcode::FDiv => has_flushing || !may_fuse_all,
            Opcode::FCmp | Opcode::FpExt | Opcode::FpTrunc | Opcode::Call => has_flushing,
            _ => false,
        },
        |builder, id| {
            let inst = builder.editor.inst(id);
            let mode = Mode {
                must_round: must_round(&inst),
                flushes: flushing.contains(builder.editor.symbol),
            };
            let value = match builder.editor.parts(id).view() {
                View::Binary { opcode, left, right } if opcode != Opcode::FDiv => {
                    arithmetic(builder, opcode, [left, right], mode)
                }
                View::Binary { left, right, .. }
                    if !mode.flushes || builder.format_of(left.value_type()) != Some(Primitive::Float) =>
                {
                    let is_exact =
                        !may_fuse_all && !inst.flags.has(Flag::ApproxFunc) && !inst.flags.has(Flag::AllowReciprocal);
                    is_exact.then(|| quotient(builder, left, right)).flatten()
                }
                _ if mode.flushes => with_flushing(builder, id),
                _ => None,
            };
            if let Some(value) = value {
                builder.replace_with(id, value);
            }
            Ok(())
        },
    )
}

/// `-0.0 - x`, which neither rounds nor flushes.
pub fn is_negation(module: &Module, function: &Function, inst: &Inst) -> bool {
    let View::Binary {
        opcode: Opcode::FSub,
        left,
        ..
    } = function.view(inst)
    else {
        return false;
    };
    let first = module.pools.as_float(module.pools.splat_value(left.value));
    first.is_some_and(|float| {
        float
            .format
            .float_width()
            .is_some_and(|width| float.bits == 1 << (width - 1))
    })
}

#[derive(Clone, Copy)]
struct Mode {
    must_round: bool,
    /// Whether a denormal `float` counts as zero. No other type flushes.
    flushes: bool,
}

/// A sum, a difference or a product. `None` leaves it as it is.
fn arithmetic(builder: &mut Builder, opcode: Opcode, args: [Operand; 2], mode: Mode) -> Option<Operand> {
    let ty = args[0].value_type();
    let format = builder.format_of(ty)?;
    let flushes = mode.flushes && format == Primitive::Float;
    let name = &opcode.word()[1..];
    match format {
        _ if !mode.must_round && !flushes => None,
        // No intrinsic both flushes and lets `ptxas` fuse.
        Primitive::Float if !mode.must_round => builder.for_each_lane(ty, &args, |builder, lanes| {
            Some(builder.pure_asm(&format!("{name}.ftz.f32 $0, $1, $2;"), "=f,f,f", TypeId::FLOAT, lanes))
        }),
        Primitive::Half | Primitive::Bfloat if is_for_at_least(builder, HALF_ARITHMETIC_SINCE) => {
            short_instruction(builder, &format!("{name}.rn"), &args)
        }
        _ => in_float_or_double(builder, &args, |builder, lanes| {
            let ty = lanes[0].value_type();
            let intrinsic = match (opcode == Opcode::FMul, ty) {
                (true, TypeId::DOUBLE) => NvvmMulRnD,
                (true, _) if flushes => NvvmMulRnFtzF,
                (true, _) => NvvmMulRnF,
                (false, TypeId::DOUBLE) => NvvmAddRnD,
                (false, _) if flushes => NvvmAddRnFtzF,
                (false, _) => NvvmAddRnF,
            };
            let right = if opcode == Opcode::FSub {
                negated(builder, lanes[1])?
            } else {
                lanes[1]
            };
            builder.call(intrinsic, &[], ty, &[lanes[0], right])
        }),
    }
}

/// Where inlining gives the older reader a constant division by zero, it then takes the result for a NaN. It leaves the intrinsic
/// alone. `None` leaves the instruction as it is.
fn quotient(builder: &mut Builder, left: Operand, right: Operand) -> Option<Operand> {
    let pools = &*builder.pools();
    let divisor = pools.as_float(pools.splat_value(right.value));
    let is_number =
        divisor.is_some_and(|float| float.bits.trailing_zeros() + 1 < float.format.float_width().unwrap_or(0));
    if builder.release != OLDER_READER || is_number {
        return None;
    }
    in_float_or_double(builder, &[left, right], |builder, lanes| {
        let ty = lanes[0].value_type();
        builder.call(
            if ty == TypeId::FLOAT { NvvmDivRnF } else { NvvmDivRnD },
            &[],
            ty,
            lanes,
        )
    })
}

/// An instruction, such as `add.rn`, on `half` or `bfloat`. Its operands and its result all have one type.
pub fn short_instruction(builder: &mut Builder, name: &str, args: &[Operand]) -> Option<Operand> {
    let ty = args.first()?.value_type();
    let suffix = if builder.format_of(ty)? == Primitive::Half {
        "f16"
    } else {
        "bf16"
    };
    if builder.lane_count(ty) == Some(2) {
        return in_one_register(builder, &format!("{name}.{suffix}x2"), args);
    }
    builder.for_each_lane(ty, args, |builder, lanes| {
        in_one_register(builder, &format!("{name}.{suffix}"), lanes)
    })
}

fn in_one_register(builder: &mut Builder, instruction: &str, args: &[Operand]) -> Option<Operand> {
    let ty = args.first()?.value_type();
    let width = width_of(builder.pools(), ty)?;
    let (register, letter) = (builder.int_type(width), if width == 16 { 'h' } else { 'r' });
    let (mut text, mut constraints, mut operands) = (format!("{instruction} $0"), format!("={letter}"), Vec::new());
    for &arg in args {
        operands.push(reinterpreted(builder, arg, register)?);
        text += &format!(", ${}", operands.len());
        constraints += &format!(",{letter}");
    }
    let bits = builder.pure_asm(&(text + ";"), &constraints, register, &operands);
    reinterpreted(builder, bits, ty)
}

fn negated(builder: &mut Builder, value: Operand) -> Option<Operand> {
    if builder.release == OLDER_READER {
        let zero = builder.float(value.value_type(), -0.0)?;
        return Some(builder.binary(Opcode::FSub, zero, value));
    }
    Some(builder.insert(View::Unary {
        opcode: Opcode::FNeg,
        value,
    }))
}

/// Any other instruction of a function that flushes. `None` leaves it as it is.
fn with_flushing(builder: &mut Builder, id: InstId) -> Option<Operand> {
    let (parts, flags) = (builder.editor.parts(id), builder.editor.inst(id).flags);
    let is_float = |builder: &Builder, ty| builder.format_of(ty) == Some(Primitive::Float);
    let is_approximate = flags.has(Flag::ApproxFunc);
    match parts.view() {
        View::Binary { left, right, .. } if is_float(builder, left.value_type()) => {
            let division = if is_approximate {
                NvvmDivApproxFtzF
            } else {
                NvvmDivRnFtzF
            };
            in_each_lane(builder, division, left.value_type(), &[left, right])
        }
        View::Compare { predicate, left, right } if is_float(builder, left.value_type()) => {
            let (left, right) = (flushed(builder, left)?, flushed(builder, right)?);
            builder.editor.replace(id, View::Compare { predicate, left, right });
            None
        }
        View::Cast {
            opcode: Opcode::FpExt,
            value,
            to,
        } if is_float(builder, value.value_type()) => {
            let value = flushed(builder, value)?;
            Some(builder.cast(Opcode::FpExt, value, to))
        }
        View::Cast {
            opcode: Opcode::FpTrunc,
            value,
            to,
        } if is_float(builder, to) => in_each_lane(builder, NvvmD2fRnFtz, to, &[value]),
        View::Call(call) if is_float(builder, builder.editor.module.call_result(call)) => {
            let flushing = match builder.module().callee_intrinsic(call.callee)? {
                Fma | Fmuladd => NvvmFmaRnFtzF,
                Sqrt if is_approximate => NvvmSqrtApproxFtzF,
                Sqrt | NvvmSqrtF => NvvmSqrtRnFtzF,
                Floor => NvvmFloorFtzF,
                Ceil => NvvmCeilFtzF,
                Minnum => NvvmFminFtzF,
                Maxnum => NvvmFmaxFtzF,
                _ => return None,
            };
            let args: Vec<Operand> = call.args.iter().map(|arg| arg.plain()).collect();
            in_each_lane(builder, flushing, args.first()?.value_type(), &args)
        }
        _ => None,
    }
}

fn in_each_lane(builder: &mut Builder, intrinsic: Intrinsic, result: TypeId, args: &[Operand]) -> Option<Operand> {
    builder.for_each_lane(result, args, |builder, lanes| {
        builder.call(intrinsic, &[], TypeId::FLOAT, lanes)
    })
}

/// `value`, or a zero with its sign if it is denormal.
fn flushed(builder: &mut Builder, value: Operand) -> Option<Operand> {
    const EXPONENT: u128 = 0x7F80_0000;
    if builder
        .pools()
        .as_float(value.value)
        .is_some_and(|float| float.bits & EXPONENT != 0 || float.bits == 0)
    {
        return Some(value);
    }
    let zero = builder.float(TypeId::FLOAT, -0.0)?;
    in_each_lane(builder, NvvmAddRnFtzF, value.value_type(), &[value, zero])
}
