//! Reductions, which are done lane by lane, and the intrinsics that are a `shufflevector`.

use super::calls::IntrinsicCall;
use super::{floats, integers};
use crate::dialect::builder::{Builder, int32, undefined};
use crate::ir::{Opcode, Operand, Type, TypeId, Value, View};
use crate::llvm::intrinsics::Intrinsic::{self, *};

pub fn expand(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let intrinsic = call.intrinsic;
    if let Some(step) = reduction_step(intrinsic) {
        return reduce(builder, step, call.args);
    }
    if matches!(intrinsic, Stepvector | ExperimentalStepvector) {
        let element = builder.pools().scalar_of(call.result);
        let steps: Vec<Operand> = (0..builder.lane_count(call.result)?)
            .map(|step| builder.int(element, step.into()))
            .collect();
        return Some(Operand::typed(
            call.result,
            builder.module().aggregate(call.result, &steps),
        ));
    }
    let first = *call.args.first()?;
    let length = builder.lane_count(first.value_type())?;
    let place = call.args.last().and_then(|last| builder.pools().as_int(last.value));
    let place = place
        .and_then(|place| i32::try_from(place).ok())
        .filter(|place| (-length..=length).contains(place));
    match (intrinsic, call.args) {
        (VectorReverse | ExperimentalVectorReverse, [_]) => Some(shuffle(builder, first, None, (0..length).rev())),
        (VectorSplice | ExperimentalVectorSplice | VectorSpliceLeft | VectorSpliceRight, &[_, second, _]) => {
            let start = match place? {
                offset if intrinsic == VectorSpliceRight => length - offset,
                offset @ 0.. => offset,
                offset => length + offset,
            };
            Some(shuffle(builder, first, Some(second), start..start + length))
        }
        (VectorInterleave2 | ExperimentalVectorInterleave2, &[_, second]) => Some(shuffle(
            builder,
            first,
            Some(second),
            (0..length).flat_map(|lane| [lane, length + lane]),
        )),
        (VectorDeinterleave2 | ExperimentalVectorDeinterleave2, [_]) => {
            let halves = [0, 1].map(|start| shuffle(builder, first, None, (start..length).step_by(2)));
            Some(builder.pair(call.result, halves))
        }
        (VectorExtract | ExperimentalVectorExtract, [_, _]) => {
            let part = place?..place? + builder.lane_count(call.result)?;
            Some(shuffle(builder, first, None, part))
        }
        (VectorInsert | ExperimentalVectorInsert, &[_, part, _]) => {
            let (start, count) = (place?, builder.lane_count(part.value_type())?);
            let widened = shuffle(builder, part, None, (0..length).map(|lane| lane % count));
            let source = |lane: i32| {
                if (start..start + count).contains(&lane) {
                    length + lane - start
                } else {
                    lane
                }
            };
            Some(shuffle(builder, first, Some(widened), (0..length).map(source)))
        }
        _ => None,
    }
}

/// The name that a reduction has had since it stopped being experimental.
///
/// The first forms of `fadd` and `fmul` have none, since they ignored their start if they had fast-math flags.
fn stable_reduction(intrinsic: Intrinsic) -> Option<Intrinsic> {
    Some(match intrinsic {
        ExperimentalVectorReduceAdd => VectorReduceAdd,
        ExperimentalVectorReduceAnd => VectorReduceAnd,
        ExperimentalVectorReduceFmax => VectorReduceFmax,
        ExperimentalVectorReduceFmin => VectorReduceFmin,
        ExperimentalVectorReduceMul => VectorReduceMul,
        ExperimentalVectorReduceOr => VectorReduceOr,
        ExperimentalVectorReduceSmax => VectorReduceSmax,
        ExperimentalVectorReduceSmin => VectorReduceSmin,
        ExperimentalVectorReduceUmax => VectorReduceUmax,
        ExperimentalVectorReduceUmin => VectorReduceUmin,
        ExperimentalVectorReduceXor => VectorReduceXor,
        ExperimentalVectorReduceV2Fadd => VectorReduceFadd,
        ExperimentalVectorReduceV2Fmul => VectorReduceFmul,
        _ => return None,
    })
}

/// The reductions of the releases in which they were experimental.
pub fn upgrade(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    let (stable, vector) = (stable_reduction(call.intrinsic)?, call.args.last()?.value_type());
    if !stable.exists_in(builder.release) {
        return reduce(builder, reduction_step(stable)?, call.args);
    }
    let flags = builder.editor.inst(call.id).flags;
    let value = builder.call(stable, &[vector], call.result, call.args)?;
    builder.editor.inst_mut(builder.newest()).flags = flags;
    Some(value)
}

fn shuffle(builder: &mut Builder, left: Operand, right: Option<Operand>, lanes: impl Iterator<Item = i32>) -> Operand {
    let lanes: Vec<Operand> = lanes.map(int32).collect();
    let ty = builder.pools().ty(Type::Vector {
        len: lanes.len() as u64,
        element: TypeId::I32,
        scalable: false,
    });
    let mask: Value = builder.module().aggregate(ty, &lanes);
    let right = right.unwrap_or(undefined(left.value_type()));
    builder.insert(View::ShuffleVector {
        left,
        right,
        mask: Operand::typed(ty, mask),
    })
}

/// How a reduction takes in one more lane.
#[derive(Clone, Copy)]
enum Step {
    Instruction(Opcode),
    /// An intrinsic that every release has.
    Call(Intrinsic),
    IntegerExtreme(Intrinsic),
    FloatExtreme(Intrinsic),
}

fn reduction_step(intrinsic: Intrinsic) -> Option<Step> {
    Some(match stable_reduction(intrinsic).unwrap_or(intrinsic) {
        VectorReduceAdd => Step::Instruction(Opcode::Add),
        VectorReduceMul => Step::Instruction(Opcode::Mul),
        VectorReduceAnd => Step::Instruction(Opcode::And),
        VectorReduceOr => Step::Instruction(Opcode::Or),
        VectorReduceXor => Step::Instruction(Opcode::Xor),
        VectorReduceFadd => Step::Instruction(Opcode::FAdd),
        VectorReduceFmul => Step::Instruction(Opcode::FMul),
        VectorReduceFmax => Step::Call(Maxnum),
        VectorReduceFmin => Step::Call(Minnum),
        VectorReduceSmax => Step::IntegerExtreme(Smax),
        VectorReduceSmin => Step::IntegerExtreme(Smin),
        VectorReduceUmax => Step::IntegerExtreme(Umax),
        VectorReduceUmin => Step::IntegerExtreme(Umin),
        VectorReduceFmaximum => Step::FloatExtreme(Maximum),
        VectorReduceFminimum => Step::FloatExtreme(Minimum),
        _ => return None,
    })
}

/// Goes through the lanes in order, as a reduction of floats must.
fn reduce(builder: &mut Builder, step: Step, args: &[Operand]) -> Option<Operand> {
    let (&vector, start) = args.split_last()?;
    let mut total = start.first().copied();
    for index in 0..builder.lane_count(vector.value_type())? {
        let lane = builder.extract_element(vector, index);
        total = Some(match (total, step) {
            (None, _) => lane,
            (Some(total), Step::Instruction(opcode)) => builder.binary(opcode, total, lane),
            (Some(total), Step::Call(intrinsic)) => builder.math(intrinsic, &[total, lane])?,
            (Some(total), Step::IntegerExtreme(intrinsic)) => integers::extreme(builder, intrinsic, total, lane)?,
            (Some(total), Step::FloatExtreme(intrinsic)) => floats::extreme(builder, intrinsic, total, lane)?,
        });
    }
    total
}
