//! libNVVM has no atomic load or store, no `fence`, and only integer atomics of 32 bits and more. It orders none of those, and
//! each covers only one GPU.

use super::{OLDER_READER, is_for_at_least};
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::freezing::Excluding;
use crate::dialect::rewrites::atomics::{self, accessed_type};
use crate::dialect::rewrites::intrinsics::calls::rewrite_calls;
use crate::dialect::rewrites::intrinsics::declarations::declarations_of;
use crate::dialect::rewrites::nvptx::barriers::lower_access;
use crate::dialect::rewrites::nvptx::{order_update, update_in_system_scope};
use crate::dialect::rewrites::partial_words::exchange_in_word;
use crate::dialect::rewrites::ptx::registers::{SHARED, space_word};
use crate::gpu::families::NVPTX;
use crate::ir::{
    AddrSpace, AtomicOperation, Detail, InstId, IntPredicate, Layout, Module, Opcode, Operand, Ordering, SyncScope,
    Type, TypeId, ValueType, View,
};
use crate::llvm::intrinsics::Intrinsic::*;

/// The first GPU that has atomics for the whole system, and an atomic sum of doubles.
const SYSTEM_SCOPE_SINCE: u32 = 60;

/// What the atomics of a module mean.
#[derive(Clone, Copy)]
struct Meaning {
    /// Whether the default scope is that of the system, as in LLVM, and not that of the GPU.
    has_system_scope: bool,
    /// Whether a `seq_cst` `atomicrmw` in the default scope may be CUDA's relaxed atomic, as clang writes it until LLVM 22.
    has_relaxed_seq_cst: bool,
}

pub fn lower(conversion: &mut Conversion) -> Outcome {
    if conversion.release != OLDER_READER {
        let sums = declarations_of(conversion.module, |intrinsic| {
            matches!(intrinsic, NvvmAtomicLoadAddF32 | NvvmAtomicLoadAddF64)
        });
        rewrite_calls(conversion, &sums, |builder, call| {
            let &[pointer, value] = call.args else { return Ok(false) };
            let old =
                add_float(builder, call.id, pointer, value).ok_or_else(|| Unsupported::in_libnvvm(call.describe()))?;
            builder.replace_with(call.id, old);
            Ok(true)
        })?;
    }
    if conversion.survey.atomics.is_empty() && !conversion.survey.has(Opcode::Fence) {
        return Ok(());
    }
    let meaning = Meaning {
        has_system_scope: !conversion.is_from_libnvvm,
        has_relaxed_seq_cst: conversion.nearest_source() < 23 && !names_another_compiler(conversion.module),
    };
    let mut layout = Layout::new(conversion.module);
    // Each step may bring in the instructions of a later one.
    type Step = fn(&mut Builder, InstId, Access, Meaning) -> Option<()>;
    let steps: [(&[Opcode], Step); 6] = [
        (&[Opcode::AtomicRmw, Opcode::CmpXchg], order),
        (&[Opcode::AtomicRmw], simplify_update),
        (&[Opcode::AtomicRmw], scope_update),
        (&[Opcode::CmpXchg], simplify_exchange),
        (&[Opcode::CmpXchg], scope_exchange),
        (
            &[Opcode::Load, Opcode::Store, Opcode::Fence],
            |builder, id, access, _| lower_access(builder, id, access.size),
        ),
    ];
    for (opcodes, step) in steps {
        conversion.edit_each(
            |_, _, inst| opcodes.contains(&inst.opcode) && inst.atomic().is_some(),
            |builder, id| {
                let inst = builder.editor.inst(id);
                let ty = accessed_type(builder.editor.function(), &inst);
                let size = layout.of(builder.editor.module, ty).map_or(0, |shape| shape.store_size);
                let what = || Unsupported::in_libnvvm(format!("this atomic `{}` of {size} bytes", inst.opcode.word()));
                step(builder, id, Access { ty, size }, meaning).ok_or_else(what)
            },
        )?;
    }
    conversion.survey_again();
    Ok(())
}

fn names_another_compiler(module: &Module) -> bool {
    let rows = module.rows("llvm.ident").iter();
    let names: Vec<&[u8]> = rows
        .filter_map(|&row| module.metadata_string(module.fields(row).first()?.value))
        .collect();
    !names.is_empty() && names.iter().all(|name| memchr::memmem::find(name, b"clang").is_none())
}

/// What an atomic reads or writes.
#[derive(Clone, Copy)]
struct Access {
    ty: TypeId,
    size: u64,
}

impl Access {
    fn is_whole_integer(self, builder: &mut Builder) -> bool {
        self.size >= 4 && matches!(builder.pools()[self.ty], Type::Int(_))
    }
}

/// Puts the ordering into barriers.
fn order(builder: &mut Builder, id: InstId, _: Access, meaning: Meaning) -> Option<()> {
    let inst = builder.editor.inst(id);
    let atomic = inst.atomic()?;
    let is_plain = atomic.ordering == Ordering::SeqCst && atomic.scope == SyncScope::SYSTEM;
    let is_relaxed = match inst.opcode {
        _ if !meaning.has_system_scope => is_plain,
        Opcode::AtomicRmw => is_plain && meaning.has_relaxed_seq_cst,
        _ => false,
    };
    if !is_relaxed {
        return order_update(builder, id);
    }
    builder.editor.inst_mut(id).detail = Detail::from(atomic.relaxed());
    Some(())
}

/// The instruction of PTX for an update, after its scope and its space.
fn instruction_for(operation: AtomicOperation, ty: TypeId) -> Option<&'static str> {
    Some(match (operation, ty) {
        (AtomicOperation::FAdd, TypeId::FLOAT) => "add.f32",
        (AtomicOperation::FAdd, TypeId::DOUBLE) => "add.f64",
        (AtomicOperation::UIncWrap, TypeId::I32) => "inc.u32",
        (AtomicOperation::UDecWrap, TypeId::I32) => "dec.u32",
        (AtomicOperation::UMax, TypeId::I32) => "max.u32",
        (AtomicOperation::UMax, TypeId::I64) => "max.u64",
        (AtomicOperation::UMin, TypeId::I32) => "min.u32",
        (AtomicOperation::UMin, TypeId::I64) => "min.u64",
        _ => return None,
    })
}

/// Leaves only the updates that are one instruction of PTX.
fn simplify_update(builder: &mut Builder, id: InstId, access: Access, _: Meaning) -> Option<()> {
    use AtomicOperation::*;
    let operation = builder.editor.inst(id).atomic()?.operation?;
    if operation == FAdd && access.ty == TypeId::DOUBLE && !is_for_at_least(builder, SYSTEM_SCOPE_SINCE) {
        return atomics::update_in_loop(builder, id, access.size);
    }
    let is_usual = matches!(operation, Xchg | Add | Sub | And | Or | Xor | Max | Min);
    if instruction_for(operation, access.ty).is_some()
        || is_usual && access.size <= 8 && access.is_whole_integer(builder)
    {
        Some(())
    } else if access.size > 8 {
        atomics::update_in_loop(builder, id, access.size)
    } else {
        atomics::expand(builder, id, access.size)
    }
}

/// Whether an atomic must be seen by the host and by other GPUs.
fn is_for_system(builder: &mut Builder, id: InstId, pointer: Operand, meaning: Meaning) -> bool {
    let space = builder.pools().pointer_space(pointer.value_type());
    meaning.has_system_scope
        && builder
            .editor
            .inst(id)
            .atomic()
            .is_some_and(|atomic| atomic.scope == SyncScope::SYSTEM)
        && [Some(NVPTX.generic_space), Some(NVPTX.global_space)].contains(&space)
        && is_for_at_least(builder, SYSTEM_SCOPE_SINCE)
}

fn scope_update(builder: &mut Builder, id: InstId, access: Access, meaning: Meaning) -> Option<()> {
    let (View::AtomicRmw { pointer, value }, atomic) = (builder.editor.view(id), builder.editor.inst(id).atomic()?)
    else {
        return None;
    };
    let (operation, is_for_system) = (atomic.operation?, is_for_system(builder, id, pointer, meaning));
    let instruction = instruction_for(operation, access.ty);
    let old = match (operation, instruction) {
        (_, Some(instruction)) if is_for_system => {
            update_in_assembly(builder, id, ".sys", instruction, pointer, &[value])?
        }
        (AtomicOperation::FAdd, _) if builder.release != OLDER_READER => add_float(builder, id, pointer, value)?,
        // These have an intrinsic.
        (AtomicOperation::FAdd | AtomicOperation::UIncWrap | AtomicOperation::UDecWrap, _) => {
            return atomics::expand(builder, id, access.size);
        }
        _ if is_for_system => {
            let mut layout = Layout::new(builder.editor.module);
            return update_in_system_scope(builder, id, &mut layout);
        }
        _ => return Some(()),
    };
    builder.replace_with(id, old);
    Some(())
}

/// An atomic sum for one GPU. The verifier of the newer reader of version 12.9 refuses every form of it that is no assembly.
fn add_float(builder: &mut Builder, follower: InstId, pointer: Operand, value: Operand) -> Option<Operand> {
    let instruction = instruction_for(AtomicOperation::FAdd, value.value_type())?;
    update_in_assembly(builder, follower, "", instruction, pointer, &[value])
}

fn update_in_assembly(
    builder: &mut Builder,
    follower: InstId,
    scope: &str,
    instruction: &str,
    pointer: Operand,
    values: &[Operand],
) -> Option<Operand> {
    let ty = values.first()?.value_type();
    let register = match ty {
        TypeId::FLOAT => 'f',
        TypeId::DOUBLE => 'd',
        TypeId::I32 => 'r',
        _ => 'l',
    };
    let update_in = |builder: &mut Builder, space: AddrSpace| {
        let scope = if space == SHARED { "" } else { scope };
        let mut text = format!("atom{scope}{}.{instruction} $0, [$1]", space_word(space)?);
        let pointer = builder.pointer_to(ty, pointer, Some(space))?;
        let (mut constraints, mut args) = (
            format!("={register},l"),
            vec![builder.cast(Opcode::PtrToInt, pointer, TypeId::I64)],
        );
        for &value in values {
            args.push(value);
            text += &format!(", ${}", args.len());
            constraints += &format!(",{register}");
        }
        Some(builder.asm(&(text + ";"), &(constraints + ",~{memory}"), ty, &args))
    };
    let own = builder.pools().pointer_space(pointer.value_type())?;
    if space_word(own).is_none() {
        return update_in(builder, NVPTX.generic_space);
    }
    if own != NVPTX.generic_space || builder.pools().float_width(ty).is_none() {
        return update_in(builder, own);
    }
    // On a generic address, `ptxas` makes much code of a sum of floats. libNVVM folds these tests where it can tell the space.
    let bytes = builder.pointer_to(TypeId::I8, pointer, None)?;
    let is_global = builder.call(NvvmIsspacepGlobal, &[], TypeId::I1, &[bytes])?;
    let is_shared = builder.call(NvvmIsspacepShared, &[], TypeId::I1, &[bytes])?;
    let spaces = [NVPTX.global_space, SHARED, own];
    builder.choose(follower, &[is_global, is_shared], |builder, case| {
        update_in(builder, spaces[case])
    })
}

fn simplify_exchange(builder: &mut Builder, id: InstId, access: Access, _: Meaning) -> Option<()> {
    match builder.editor.parts(id).view() {
        View::CmpXchg { pointer, expected, new } if access.size < 4 => {
            exchange_in_word(builder, id, pointer, [expected, new], access.size)
        }
        _ if access.is_whole_integer(builder) => Some(()),
        _ => atomics::expand(builder, id, access.size),
    }
}

fn scope_exchange(builder: &mut Builder, id: InstId, access: Access, meaning: Meaning) -> Option<()> {
    let View::CmpXchg { pointer, expected, new } = builder.editor.view(id) else {
        return None;
    };
    if !is_for_system(builder, id, pointer, meaning) {
        return Some(());
    }
    let instruction = match access.ty {
        TypeId::I32 => "cas.b32",
        TypeId::I64 => "cas.b64",
        _ => return None,
    };
    // The intrinsic for this would lose the address space.
    let expected = builder.frozen(expected, Excluding::Undef);
    let old = update_in_assembly(builder, id, ".sys", instruction, pointer, &[expected, new])?;
    let has_succeeded = builder.compare(IntPredicate::Eq, old, expected);
    let result = ValueType::Exchanged(access.ty).intern(builder.pools());
    let both = builder.pair(result, [old, has_succeeded]);
    builder.replace_with(id, both);
    Some(())
}
