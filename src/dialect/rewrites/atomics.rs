//! Atomic operations that came later. Each is a loop around `cmpxchg`, unless the target has an intrinsic for it.

use super::intrinsics::floats;
use crate::dialect::builder::{Builder, int32};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::freezing::Excluding;
use crate::dialect::survey::{AtomicAccess, Qualifier, Survey};
use crate::gpu::families::NVPTX;
use crate::ir::{
    Align, Atomic, AtomicOperation, Detail, Flag, Function, Inst, InstId, IntPredicate, Layout, LocalId, Module,
    Opcode, Operand, Ordering, Pools, Qualifiers, Type, TypeId, Value, ValueType, View,
};
use crate::llvm::Releases;
use crate::llvm::intrinsics::Intrinsic;

const ALIGNMENT_SINCE: u8 = 13;
/// From this release a `cmpxchg` may fail with a stronger ordering than it succeeds with.
const FREE_ORDERINGS_SINCE: u8 = 13;

fn type_since(pools: &Pools, opcode: Opcode, ty: TypeId) -> u8 {
    match (opcode, pools[ty]) {
        (Opcode::AtomicRmw, Type::Primitive(_)) => 9,
        (Opcode::AtomicRmw, Type::Pointer { .. }) => 15,
        (Opcode::AtomicRmw, Type::Vector { .. }) => 19,
        (Opcode::Load | Opcode::Store, Type::Vector { .. }) => 22,
        _ => 0,
    }
}

/// The orderings with the one that a `cmpxchg` must succeed with in older releases.
fn with_stronger_success(atomic: Atomic) -> Atomic {
    let ordering = match (atomic.ordering, atomic.failure_ordering) {
        (_, Some(Ordering::SeqCst)) => Ordering::SeqCst,
        (Ordering::Monotonic, Some(Ordering::Acquire)) => Ordering::Acquire,
        (Ordering::Release, Some(Ordering::Acquire)) => Ordering::AcqRel,
        (success, _) => success,
    };
    Atomic { ordering, ..atomic }
}

fn operation_since(atomic: Atomic) -> u8 {
    atomic.operation.map_or(0, |operation| operation.row().releases.first)
}

pub fn releases(module: &Module, survey: &Survey) -> Releases {
    let mut first = 0;
    for &AtomicAccess {
        opcode,
        ty,
        atomic,
        is_aligned,
    } in &survey.atomics
    {
        first = first
            .max(type_since(&module.pools, opcode, ty))
            .max(operation_since(atomic));
        if is_aligned && matches!(opcode, Opcode::AtomicRmw | Opcode::CmpXchg) {
            first = first.max(ALIGNMENT_SINCE);
        }
        // Older releases read `release acquire`, but their back ends go by the first ordering alone.
        if with_stronger_success(atomic) != atomic {
            first = first.max(FREE_ORDERINGS_SINCE);
        }
    }
    Releases::ALL.and(Releases::since(first))
}

/// The type of what an atomic instruction reads or writes.
pub fn accessed_type(function: &Function, inst: &Inst) -> TypeId {
    match function.view(inst) {
        View::Load { ty, .. } => ty,
        View::Store { value, .. } | View::AtomicRmw { value, .. } | View::CmpXchg { new: value, .. } => {
            value.value_type()
        }
        _ => TypeId::VOID,
    }
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let mut layout = Layout::new(conversion.module);
    conversion.edit_each(
        |_, _, inst| inst.atomic().is_some() && inst.opcode != Opcode::Fence,
        |builder, id| {
            let (inst, release) = (builder.editor.inst(id), builder.release);
            let ty = accessed_type(builder.editor.function(), &inst);
            let size = layout.of(builder.editor.module, ty).map_or(0, |shape| shape.store_size);
            let Some(atomic) = inst.atomic() else { return Ok(()) };
            if release < ALIGNMENT_SINCE && matches!(inst.opcode, Opcode::AtomicRmw | Opcode::CmpXchg) {
                if inst.alignment().is_some_and(|align| align < size) {
                    return Err(Unsupported::since(
                        ALIGNMENT_SINCE,
                        format!("a misaligned `{}`", inst.opcode.word()),
                    ));
                }
                builder.editor.inst_mut(id).align = None;
                builder.editor.inst_mut(id).detail = Detail::from(with_stronger_success(atomic));
            }
            let since = operation_since(atomic).max(type_since(builder.pools(), inst.opcode, ty));
            if release >= since {
                return Ok(());
            }
            let what = match atomic.operation {
                Some(operation) => format!("this atomic `{} {}`", inst.opcode.word(), operation.word()),
                None => format!("this atomic `{}`", inst.opcode.word()),
            };
            expand(builder, id, size).ok_or(Unsupported::since(since, what))
        },
    )
}

pub fn has_elementwise(_: &Module, survey: &Survey) -> bool {
    survey
        .qualifiers
        .keys()
        .any(|used| matches!(used, Qualifier::Flags(_, flags) if flags.has(Flag::Elementwise)))
}

/// An `elementwise` update of a vector is one update for each lane.
pub fn split_elementwise(conversion: &mut Conversion) -> Outcome {
    let mut layout = Layout::new(conversion.module);
    conversion.edit_each(
        |_, _, inst| inst.flags.has(Flag::Elementwise),
        |builder, id| {
            let old = update_each_lane(builder, id, &mut layout)
                .ok_or_else(|| Unsupported::since(23, "this `atomicrmw elementwise`"))?;
            builder.replace_with(id, old);
            Ok(())
        },
    )?;
    conversion.survey_again();
    Ok(())
}

fn update_each_lane(builder: &mut Builder, id: InstId, layout: &mut Layout) -> Option<Operand> {
    let (inst, View::AtomicRmw { pointer, value }) = (builder.editor.inst(id), builder.editor.view(id)) else {
        return None;
    };
    let element = layout.element_type(builder.editor.module, value.value_type())?;
    let size = layout.of(builder.editor.module, element)?.alloc_size;
    let qualifiers = Qualifiers {
        flags: inst.flags.without(Flag::Elementwise),
        align: Align::new(inst.alignment().map_or(size, |align| align.min(size))),
        ..inst.qualifiers()
    };
    let mut index = 0;
    builder.for_each_lane(value.value_type(), &[value], |builder, lanes| {
        let pointer = builder.insert(View::GetElementPtr {
            source: element,
            pointer,
            indices: &[int32(index)],
        });
        index += 1;
        let old = builder.insert_with(
            View::AtomicRmw {
                pointer,
                value: lanes[0],
            },
            qualifiers,
        );
        let newest = builder.newest();
        builder.editor.inst_mut(newest).attachments = inst.attachments;
        Some(old)
    })
}

/// Rewrites an atomic access of `size` bytes with integer types and the operations that LLVM 7 has.
pub fn expand(builder: &mut Builder, id: InstId, size: u64) -> Option<()> {
    let inst = builder.editor.inst(id);
    let width = u32::try_from(size).ok().filter(|size| (1..=16).contains(size))? * 8;
    let integer = builder.pools().ty(Type::Int(width));
    let result = match builder.editor.parts(id).view() {
        View::Store { value, pointer } => {
            let (value, pointer) = (
                as_integer(builder, value, integer)?,
                builder.pointer_to(integer, pointer, None)?,
            );
            builder.editor.replace(id, View::Store { value, pointer });
            return Some(());
        }
        View::Load { ty, pointer } => {
            let pointer = builder.pointer_to(integer, pointer, None)?;
            let bits = builder.insert_with(View::Load { ty: integer, pointer }, inst.qualifiers());
            from_integer(builder, bits, ty)?
        }
        View::AtomicRmw { pointer, value } => {
            let operation = inst.atomic()?.operation?;
            if operation == AtomicOperation::Xchg && (size >= 4 || builder.family != &NVPTX) {
                let (new, pointer) = (
                    as_integer(builder, value, integer)?,
                    builder.pointer_to(integer, pointer, None)?,
                );
                let old = builder.insert_with(View::AtomicRmw { pointer, value: new }, inst.qualifiers());
                from_integer(builder, old, value.value_type())?
            } else if let Some(intrinsic) = nvvm_intrinsic(builder, inst.atomic()?, value) {
                let ty = value.value_type();
                builder.call(intrinsic, &[pointer.value_type()], ty, &[pointer, value])?
            } else {
                return update_in_loop(builder, id, size);
            }
        }
        View::CmpXchg { pointer, expected, new } => {
            let (ty, pointer) = (new.value_type(), builder.pointer_to(integer, pointer, None)?);
            let (expected, new) = (
                as_integer(builder, expected, integer)?,
                as_integer(builder, new, integer)?,
            );
            let outcome = builder.insert_with(View::CmpXchg { pointer, expected, new }, inst.qualifiers());
            let (old, has_succeeded) = (builder.extract_value(outcome, 0), builder.extract_value(outcome, 1));
            let (old, result) = (
                from_integer(builder, old, ty)?,
                ValueType::Exchanged(ty).intern(builder.pools()),
            );
            builder.pair(result, [old, has_succeeded])
        }
        _ => return None,
    };
    builder.replace_with(id, result);
    Some(())
}

/// The intrinsic that NVPTX has for an operation. It has no ordering, as the back ends give `atomicrmw` none.
fn nvvm_intrinsic(builder: &Builder, atomic: Atomic, value: Operand) -> Option<Intrinsic> {
    let needs_no_fence = matches!(atomic.ordering, Ordering::Monotonic | Ordering::SeqCst);
    match (atomic.operation?, value.value_type()) {
        _ if builder.family != &NVPTX || !needs_no_fence => None,
        (AtomicOperation::FAdd, TypeId::FLOAT) if builder.release < 9 => Some(Intrinsic::NvvmAtomicLoadAddF32),
        (AtomicOperation::FAdd, TypeId::DOUBLE) if builder.release < 9 => Some(Intrinsic::NvvmAtomicLoadAddF64),
        (AtomicOperation::UIncWrap, TypeId::I32) => Some(Intrinsic::NvvmAtomicLoadInc32),
        (AtomicOperation::UDecWrap, TypeId::I32) => Some(Intrinsic::NvvmAtomicLoadDec32),
        _ => None,
    }
}

fn as_integer(builder: &mut Builder, value: Operand, integer: TypeId) -> Option<Operand> {
    let opcode = reinterpretation(builder.pools(), value.value_type(), Opcode::PtrToInt)?;
    Some(builder.cast(opcode, value, integer))
}

fn from_integer(builder: &mut Builder, bits: Operand, ty: TypeId) -> Option<Operand> {
    let opcode = reinterpretation(builder.pools(), ty, Opcode::IntToPtr)?;
    Some(builder.cast(opcode, bits, ty))
}

/// The cast between `ty` and one integer. A vector of pointers has none.
fn reinterpretation(pools: &Pools, ty: TypeId, for_pointers: Opcode) -> Option<Opcode> {
    match pools.pointer_space(ty) {
        None => Some(Opcode::BitCast),
        Some(_) => pools.lanes(ty).is_none().then_some(for_pointers),
    }
}

/// Replaces an `atomicrmw` of `size` bytes by a loop around `cmpxchg`.
pub fn update_in_loop(builder: &mut Builder, id: InstId, size: u64) -> Option<()> {
    let View::AtomicRmw { pointer, value } = builder.editor.view(id) else {
        return None;
    };
    let integer = builder.pools().ty(Type::Int(u32::try_from(size).ok()?.checked_mul(8)?));
    let pointer = builder.pointer_to(integer, pointer, None)?;
    let inst = builder.editor.inst(id);
    let Atomic {
        ordering,
        scope,
        operation,
        ..
    } = inst.atomic()?;
    let operation = operation?;
    let flags = inst.flags.only(Flag::Volatile.into());
    let load = Qualifiers::atomic(Atomic::new(Ordering::Monotonic, scope), inst.align.or(Align::new(size)));
    let exchange = Atomic {
        failure_ordering: Some(Ordering::Monotonic),
        ..Atomic::new(ordering, scope)
    };
    let exchange = Qualifiers {
        flags,
        ..Qualifiers::atomic(exchange, inst.align)
    };

    let value = if reads_value_twice(operation) {
        builder.frozen(value, Excluding::Undef)
    } else {
        value
    };
    let first = builder.insert_with(View::Load { ty: integer, pointer }, Qualifiers { flags, ..load });
    let retry = Loop::start(builder, id, first);
    let expected = retry.carried;
    let old = from_integer(builder, expected, value.value_type())?;
    let new = updated(builder, operation, old, value)?;
    let new = as_integer(builder, new, integer)?;
    let outcome = builder.insert_with(View::CmpXchg { pointer, expected, new }, exchange);
    builder.editor.defining(retry.next);
    builder.extract_value(outcome, 0);
    let has_succeeded = builder.extract_value(outcome, 1);
    retry.end(builder, has_succeeded);
    builder.replace_with(id, old);
    Some(())
}

/// A loop of one block that carries one value round.
pub struct Loop {
    pub carried: Operand,
    /// The local that the body must define as the value for the next round.
    pub next: LocalId,
    body: LocalId,
    exit: LocalId,
    /// The first instruction after the loop.
    follower: InstId,
}

impl Loop {
    /// Starts a loop ahead of `follower`. New instructions then go into its body.
    pub fn start(builder: &mut Builder, follower: InstId, first: Operand) -> Self {
        let (editor, ty) = (&mut *builder.editor, first.value_type());
        let (entry, body, next) = (editor.block_of(follower), editor.new_local(), editor.new_local());
        let exit = editor.split_block(follower);
        editor.insert(View::Jump {
            target: Operand::block(body),
        });
        editor.start_block(body);
        let from = |block| Operand::bare(Value::Local(block));
        let incoming = &[
            [first, from(entry)],
            [Operand::typed(ty, Value::Local(next)), from(body)],
        ];
        Self {
            carried: editor.insert(View::Phi { ty, incoming }),
            next,
            body,
            exit,
            follower,
        }
    }

    pub fn end(self, builder: &mut Builder, is_done: Operand) {
        builder.insert(View::Branch {
            condition: is_done,
            then: Operand::block(self.exit),
            otherwise: Operand::block(self.body),
        });
        builder.move_before(self.follower);
    }
}

fn reads_value_twice(operation: AtomicOperation) -> bool {
    use AtomicOperation::*;
    !matches!(
        operation,
        Xchg | Add | Sub | And | Nand | Or | Xor | FAdd | FSub | FMax | FMin | UIncWrap
    )
}

/// What an operation writes in place of `old`.
pub fn updated(builder: &mut Builder, operation: AtomicOperation, old: Operand, value: Operand) -> Option<Operand> {
    use AtomicOperation::*;
    Some(match operation {
        Xchg => value,
        Add => builder.binary(Opcode::Add, old, value),
        Sub => builder.binary(Opcode::Sub, old, value),
        And => builder.binary(Opcode::And, old, value),
        Or => builder.binary(Opcode::Or, old, value),
        Xor => builder.binary(Opcode::Xor, old, value),
        FAdd => builder.binary(Opcode::FAdd, old, value),
        FSub => builder.binary(Opcode::FSub, old, value),
        Max => builder.compare_and_select(IntPredicate::Sgt, old, value),
        Min => builder.compare_and_select(IntPredicate::Slt, old, value),
        UMax => builder.compare_and_select(IntPredicate::Ugt, old, value),
        UMin => builder.compare_and_select(IntPredicate::Ult, old, value),
        FMax => builder.math(Intrinsic::Maxnum, &[old, value])?,
        FMin => builder.math(Intrinsic::Minnum, &[old, value])?,
        FMaximum => floats::extreme(builder, Intrinsic::Maximum, old, value)?,
        FMinimum => floats::extreme(builder, Intrinsic::Minimum, old, value)?,
        FMaximumNum => floats::extreme(builder, Intrinsic::Maximumnum, old, value)?,
        FMinimumNum => floats::extreme(builder, Intrinsic::Minimumnum, old, value)?,
        Nand => {
            let both = builder.binary(Opcode::And, old, value);
            builder.binary_with_int(Opcode::Xor, both, -1)
        }
        UIncWrap => {
            let (wraps, next) = (
                builder.compare(IntPredicate::Uge, old, value),
                builder.binary_with_int(Opcode::Add, old, 1),
            );
            let zero = builder.int(old.value_type(), 0);
            builder.select(wraps, zero, next)
        }
        UDecWrap => {
            // Zero less one is above any limit but the greatest, which it then equals.
            let previous = builder.binary_with_int(Opcode::Sub, old, 1);
            builder.compare_and_select(IntPredicate::Ult, previous, value)
        }
        USubCond | USubSat => {
            let (fits, difference) = (
                builder.compare(IntPredicate::Uge, old, value),
                builder.binary(Opcode::Sub, old, value),
            );
            let otherwise = if operation == USubCond {
                old
            } else {
                builder.int(old.value_type(), 0)
            };
            builder.select(fits, difference, otherwise)
        }
    })
}
