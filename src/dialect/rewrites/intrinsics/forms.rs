//! Rewrites the calls of intrinsics that kept their meaning, but changed their name, their parameters or their overloads.

use super::calls::IntrinsicCall;
use super::changes::{Change, Changes, Position, SHORT_MASKS_SINCE, releases_of_result};
use super::lifetimes::{self, MarkedSlots};
use crate::dialect::builder::{Builder, boolean, int32};
use crate::ir::{AddrSpace, Attr, AttrKind, Opcode, Operand, Primitive, Type, TypeId, Value, ValueType};
use crate::llvm::intrinsics::Intrinsic::{self, *};
use crate::llvm::intrinsics::signature::{Pattern, Signature};

/// An intrinsic that changed nothing but its name.
struct Renamed {
    old: Intrinsic,
    new: Intrinsic,
}

const RENAMED: [Renamed; 9] = [
    Renamed {
        old: ExperimentalStepvector,
        new: Stepvector,
    },
    Renamed {
        old: ExperimentalVectorDeinterleave2,
        new: VectorDeinterleave2,
    },
    Renamed {
        old: ExperimentalVectorExtract,
        new: VectorExtract,
    },
    Renamed {
        old: ExperimentalVectorInsert,
        new: VectorInsert,
    },
    Renamed {
        old: ExperimentalVectorInterleave2,
        new: VectorInterleave2,
    },
    Renamed {
        old: ExperimentalVectorPartialReduceAdd,
        new: VectorPartialReduceAdd,
    },
    Renamed {
        old: ExperimentalVectorReverse,
        new: VectorReverse,
    },
    Renamed {
        old: ExperimentalVectorSplice,
        new: VectorSplice,
    },
    Renamed {
        old: FltRounds,
        new: GetRounding,
    },
];

/// The other name of an intrinsic that was renamed.
fn other_name(intrinsic: Intrinsic) -> Option<Intrinsic> {
    let row = RENAMED
        .iter()
        .find(|row| row.old == intrinsic || row.new == intrinsic)?;
    Some(if row.old == intrinsic { row.new } else { row.old })
}

/// Gives a call the target's form of its intrinsic, if there is one.
pub fn rewrite(builder: &mut Builder, call: &IntrinsicCall, changes: &Changes, slots: &mut MarkedSlots) -> Option<()> {
    let (intrinsic, release) = (call.intrinsic, builder.release);
    let mut args = builder.args_of(call.id);
    if !intrinsic.exists_in(release) {
        let renamed = other_name(intrinsic).filter(|other| other.exists_in(release))?;
        let name = [renamed.name().as_bytes(), intrinsic.suffix_of(call.name.as_bytes())].concat();
        return builder.redirect(call.id, &name, call.result, &args);
    }
    if !releases_of_result(builder.pools(), intrinsic, call.result).contains(release) {
        let mask = if release < SHORT_MASKS_SINCE {
            TypeId::I64
        } else {
            TypeId::I32
        };
        let value = change_mask(builder, call, mask)?;
        builder.replace_call(call.id, value);
        return Some(());
    }
    if let Some(change) = &changes.parameter_count
        && [change.old, change.new].contains(&args.len())
        && args.len() != *change.in_release(release)
    {
        if matches!(intrinsic, LifetimeStart | LifetimeEnd) && release >= change.since {
            return lifetimes::upgrade(builder, call, slots);
        }
        change_arguments(builder, intrinsic, &mut args, call.result)?;
    }
    match (&changes.overloads, &changes.parameter_count) {
        (Some(change), _) => change_overloads(builder, call, change, args),
        (None, Some(_)) => builder.redirect(call.id, call.name.as_bytes(), call.result, &args),
        (None, None) => None,
    }
}

/// Adds the argument that one form of an intrinsic lacks, or removes it from the other form.
fn change_arguments(
    builder: &mut Builder,
    intrinsic: Intrinsic,
    args: &mut Vec<Operand>,
    result: TypeId,
) -> Option<()> {
    let pointer = usize::from(result == TypeId::VOID);
    match (intrinsic, args.len()) {
        // Whether the size may be worked out at run time. A bound is always a right answer.
        (Objectsize, 3) => args.push(boolean(false)),
        // The arguments of the annotation.
        (PtrAnnotation | VarAnnotation, 4) => args.push(Operand::typed(args[1].value_type(), Value::NULL)),
        (Objectsize | PtrAnnotation | VarAnnotation, _) => _ = args.pop(),
        (LifetimeStart | LifetimeEnd, _) => args.insert(0, Operand::typed(TypeId::I64, Value::Int(-1))),
        // The alignment of a masked access follows its pointer, or is that pointer's attribute.
        (_, 3) => {
            let pools = builder.pools();
            let align = pools.alignment(args[pointer].attrs).unwrap_or(1);
            args[pointer].attrs = pools.without_attrs(args[pointer].attrs, &[AttrKind::Alignment]);
            args.insert(pointer + 1, int32(align.try_into().ok()?));
        }
        _ => {
            let pools = builder.pools();
            let align = pools.as_u64(args.remove(pointer + 1).value)?.max(1);
            let others = pools.without_attrs(args[pointer].attrs, &[AttrKind::Alignment]);
            args[pointer].attrs = pools.edited(others, |attrs, _| attrs.push(Attr::align(align)));
        }
    }
    Some(())
}

fn change_overloads(
    builder: &mut Builder,
    call: &IntrinsicCall,
    change: &Change<Vec<Position>>,
    mut args: Vec<Operand>,
) -> Option<()> {
    let Change { since, old, new } = change;
    let mut result = call.result;
    if builder.release < *since {
        let Signature {
            result: old_result,
            params,
            ..
        } = call.intrinsic.signature(builder.release)?;
        // Where an `i32` stood, a pointer must be taken apart.
        if old_result == Pattern::Int(32) && builder.pools().pointer_space(result).is_some() {
            return None;
        }
        for (index, arg) in args.iter_mut().enumerate() {
            let is_pointer = builder.pools().pointer_space(arg.value_type()).is_some();
            let follows_result = old.is_empty() && *new == [Position::Result] && arg.ty == Some(call.result);
            let is_fixed = !matches!(params.get(index)?.pattern, Pattern::Overload(_) | Pattern::Match(_));
            if is_fixed && (is_pointer || follows_result || new.contains(&Position::Param(index))) {
                *arg = as_fixed_type(builder, *arg)?;
            }
        }
        if new.contains(&Position::Result) && !old.contains(&Position::Result) {
            result = fixed_type(builder, result)?;
        }
    }
    let type_at = |position: &Position| match *position {
        Position::Result => Some(result),
        Position::Param(index) => args.get(index)?.ty,
    };
    let overloads: Vec<TypeId> = change
        .in_release(builder.release)
        .iter()
        .map(type_at)
        .collect::<Option<_>>()?;
    let name = builder
        .editor
        .module
        .intrinsic_name(call.intrinsic, &overloads, builder.release);
    if result == call.result {
        return builder.redirect(call.id, &name, result, &args);
    }
    let value = builder.call_named(name, result, &args)?;
    let opcode = if builder.pools().pointer_space(result).is_some() {
        Opcode::AddrSpaceCast
    } else {
        Opcode::BitCast
    };
    let value = builder.cast(opcode, value, call.result);
    builder.replace_call(call.id, value);
    Some(())
}

/// The type that stood where an overload now has `ty`, if it can hold the same.
fn fixed_type(builder: &mut Builder, ty: TypeId) -> Option<TypeId> {
    match builder.pools()[ty] {
        Type::Pointer { .. } => Some(builder.module().pointer_to(TypeId::I8, AddrSpace::DEFAULT)),
        Type::Int(32) | Type::Primitive(Primitive::Float) => Some(TypeId::I32),
        _ => None,
    }
}

fn as_fixed_type(builder: &mut Builder, arg: Operand) -> Option<Operand> {
    let to = fixed_type(builder, arg.value_type())?;
    match arg.value {
        _ if arg.ty == Some(to) => Some(arg),
        _ if to == TypeId::I32 => Some(builder.cast(Opcode::BitCast, arg, to)),
        Value::Local(_) => builder.pointer_to(TypeId::I8, arg, Some(AddrSpace::DEFAULT)),
        Value::Keyword(_) => Some(Operand::typed(to, arg.value)),
        _ => Some(Operand::typed(to, builder.pools().pointer_cast(arg.plain(), to))),
    }
}

/// Calls an intrinsic that [compares 64 bits](super::changes::is_wide_match) with another type of mask.
pub fn change_mask(builder: &mut Builder, call: &IntrinsicCall, mask: TypeId) -> Option<Operand> {
    let Some(own) = builder.module().member_type(call.result, 0) else {
        let value = builder.call(call.intrinsic, &[], mask, call.args)?;
        return Some(builder.resize(Opcode::ZExt, value, call.result));
    };
    let result = ValueType::Exchanged(mask).intern(builder.pools());
    let both = builder.call(call.intrinsic, &[], result, call.args)?;
    let (value, is_uniform) = (builder.extract_value(both, 0), builder.extract_value(both, 1));
    let value = builder.resize(Opcode::ZExt, value, own);
    Some(builder.pair(call.result, [value, is_uniform]))
}
