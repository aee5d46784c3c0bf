//! Reductions, which are done lane by lane, and the intrinsics that are a `shufflevector`.

use super::names::after;
use super::{Site, floats, integers};
use crate::dialect::builder::{Builder, int32, undefined};
use crate::ir::{Opcode, Operand, Type, TypeId, Value, View};

pub fn expand(builder: &mut Builder, site: &Site) -> Option<Operand> {
    let base = site.base.strip_prefix("experimental.").unwrap_or(site.base);
    if let Some(operation) = base.strip_prefix("vector.reduce.") {
        return reduce(builder, operation.trim_start_matches("v2."), site.args);
    }
    if base == "stepvector" {
        let element = builder.pools().scalar_of(site.result);
        let steps: Vec<Operand> =
            (0..builder.lane_count(site.result)?).map(|step| builder.int(element, step.into())).collect();
        return Some(Operand::typed(site.result, builder.module().aggregate(site.result, &steps)));
    }
    let first = *site.args.first()?;
    let length = builder.lane_count(first.value_type())?;
    let place = site.args.last().and_then(|last| builder.pools().as_int(last.value));
    let place = place.and_then(|place| i32::try_from(place).ok()).filter(|place| (-length..=length).contains(place));
    match (base, site.args) {
        ("vector.reverse", [_]) => Some(shuffle(builder, first, None, (0..length).rev())),
        ("vector.splice" | "vector.splice.left" | "vector.splice.right", &[_, second, _]) => {
            let start = match place? {
                offset if base.ends_with("right") => length - offset,
                offset @ 0.. => offset,
                offset => length + offset,
            };
            Some(shuffle(builder, first, Some(second), start..start + length))
        }
        ("vector.interleave2", &[_, second]) => {
            Some(shuffle(builder, first, Some(second), (0..length).flat_map(|lane| [lane, length + lane])))
        }
        ("vector.deinterleave2", [_]) => {
            let halves = [0, 1].map(|start| shuffle(builder, first, None, (start..length).step_by(2)));
            Some(builder.pair(site.result, halves))
        }
        ("vector.extract", [_, _]) => {
            let part = place?..place? + builder.lane_count(site.result)?;
            Some(shuffle(builder, first, None, part))
        }
        ("vector.insert", &[_, part, _]) => {
            let (start, count) = (place?, builder.lane_count(part.value_type())?);
            let widened = shuffle(builder, part, None, (0..length).map(|lane| lane % count));
            let source = |lane: i32| if (start..start + count).contains(&lane) { length + lane - start } else { lane };
            Some(shuffle(builder, first, Some(widened), (0..length).map(source)))
        }
        _ => None,
    }
}

/// The reductions of the releases in which they were experimental.
pub fn renew(builder: &mut Builder, site: &Site) -> Option<Operand> {
    let operation = site.base.strip_prefix("experimental.vector.reduce.")?;
    // The first form of these ignored its start if it had fast-math flags.
    if ["fadd", "fmul"].iter().any(|first_form| after(operation, first_form).is_some()) {
        return None;
    }
    let (operation, vector) = (operation.trim_start_matches("v2."), site.args.last()?.value_type());
    if builder.release < 12 {
        return reduce(builder, operation, site.args);
    }
    let flags = builder.editor.inst(site.id).flags;
    let value = builder.call(&format!("vector.reduce.{operation}"), &[vector], site.result, site.args)?;
    builder.editor.inst_mut(builder.newest()).flags = flags;
    Some(value)
}

fn shuffle(builder: &mut Builder, left: Operand, right: Option<Operand>, lanes: impl Iterator<Item = i32>) -> Operand {
    let lanes: Vec<Operand> = lanes.map(int32).collect();
    let ty = builder.pools().ty(Type::Vector { len: lanes.len() as u64, element: TypeId::I32, scalable: false });
    let mask: Value = builder.module().aggregate(ty, &lanes);
    let right = right.unwrap_or(undefined(left.value_type()));
    builder.insert(View::ShuffleVector { left, right, mask: Operand::typed(ty, mask) })
}

/// Goes through the lanes in order, as a reduction of floats must.
fn reduce(builder: &mut Builder, operation: &str, args: &[Operand]) -> Option<Operand> {
    let (&vector, start) = args.split_last()?;
    let mut total = start.first().copied();
    for index in 0..builder.lane_count(vector.value_type())? {
        let lane = builder.lane(vector, index);
        total = Some(match (total, operation) {
            (None, _) => lane,
            (Some(total), "fmax") => builder.math("maxnum", &[total, lane])?,
            (Some(total), "fmin") => builder.math("minnum", &[total, lane])?,
            (Some(total), "fmaximum" | "fminimum") => floats::extreme(builder, &operation[1..], total, lane)?,
            (Some(total), _) => match Opcode::from_word(operation.as_bytes()) {
                Some(opcode) => builder.binary(opcode, total, lane),
                None => integers::extreme(builder, operation, total, lane)?,
            },
        });
    }
    total
}
