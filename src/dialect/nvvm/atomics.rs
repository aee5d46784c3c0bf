//! libNVVM has no atomic load or store, no `fence`, and only integer atomics of 32 bits and more. It never orders
//! those.

use crate::dialect::atomics::{self, Loop, accessed_type, is_atomic, orderings};
use crate::dialect::builder::{Builder, NOTHING};
use crate::dialect::conversion::{Conversion, Lack, Outcome};
use crate::dialect::intrinsics::{declared, names::after, rewrite_calls};
use crate::ir::{AddrSpace, Attr, Attrs, InstId, Layout, Opcode, Operand, SymbolId, TypeId, ValueType, View, string};

const NATIVE: [&[u8]; 10] = [b"xchg", b"add", b"sub", b"and", b"or", b"xor", b"max", b"min", b"umax", b"umin"];

pub fn lower(conversion: &mut Conversion) -> Outcome {
    if conversion.release > 7 {
        // Its reader would make an `atomicrmw fadd` of these, and then refuse that.
        let sums = declared(conversion.module).filter(|(_, name)| after(name, "nvvm.atomic.load.add").is_some());
        let sums: Vec<SymbolId> = sums.map(|(id, _)| id).collect();
        rewrite_calls(conversion, &sums, |builder, _, site| {
            let &[pointer, value] = site.args else { return Ok(false) };
            Ok(add_float(builder, pointer, value).map(|old| builder.replace_with(site.id, old)).is_some())
        })?;
    }
    let mut layout = Layout::new(conversion.module);
    // A loop brings in an atomic load, so the loads come last.
    for opcodes in [&[Opcode::AtomicRmw][..], &[Opcode::CmpXchg], &[Opcode::Load, Opcode::Store, Opcode::Fence]] {
        conversion.edit_each(
            |module, _, inst| {
                opcodes.contains(&inst.opcode) && (inst.opcode == Opcode::Fence || is_atomic(&module.pools, inst))
            },
            |builder, id| {
                let inst = builder.editor.inst(id);
                let ty = accessed_type(builder.editor.function(), &inst);
                let size = layout.of(builder.editor.module, ty).map_or(0, |shape| shape.stored);
                let lowered = match inst.opcode {
                    Opcode::AtomicRmw | Opcode::CmpXchg => lower_update(builder, id, ty, size),
                    _ => lower_access(builder, id, size),
                };
                lowered.ok_or_else(|| Lack::in_libnvvm(format!("this atomic `{}` of {size} bytes", inst.opcode.word())))
            },
        )?;
    }
    Ok(())
}

/// Orders memory accesses in the scope that an instruction's suffix names.
fn barrier(builder: &mut Builder, suffix: Attrs) -> Option<Operand> {
    let pools = builder.pools();
    let level = match pools.find_attr(suffix, "syncscope").and_then(|scope| pools.string_in(scope)).as_deref() {
        Some(b"singlethread" | b"block") => "cta",
        Some(b"cluster" | b"device") => "gl",
        _ => "sys",
    };
    builder.call(&format!("nvvm.membar.{level}"), &[], TypeId::VOID, &[])
}

/// Puts barriers around an instruction, and leaves the builder ahead of it.
fn surround(builder: &mut Builder, id: InstId, before: bool, after: bool) -> Option<()> {
    let suffix = builder.editor.inst(id).suffix;
    if before {
        barrier(builder, suffix)?;
    }
    if after {
        builder.placed().after(id);
        barrier(builder, suffix)?;
    }
    builder.move_before(id);
    Some(())
}

/// A volatile access is one that other threads see whole.
fn lower_access(builder: &mut Builder, id: InstId, size: u64) -> Option<()> {
    let inst = builder.editor.inst(id);
    if inst.opcode == Opcode::Fence {
        // The scope of a fence comes right after its opcode.
        let has_flags = !inst.flags.is_empty();
        barrier(builder, if has_flags { inst.flags } else { inst.suffix })?;
        builder.replace_with(id, NOTHING);
        return Some(());
    }
    if size > 8 {
        return None;
    }
    let ordering = *orderings(builder.pools(), inst.suffix).first()?;
    let acquires = inst.opcode == Opcode::Load && matches!(ordering, "acquire" | "seq_cst");
    surround(builder, id, matches!(ordering, "release" | "seq_cst"), acquires)?;
    let align = builder.pools().alignment(inst.suffix).map(Attr::Align);
    builder.editor.inst_mut(id).suffix = builder.pools().list(align.as_slice());
    builder.editor.inst_mut(id).flags = builder.words(&["volatile"]);
    Some(())
}

/// `seq_cst` gets no barrier: it is what compilers give CUDA's relaxed atomics.
fn lower_update(builder: &mut Builder, id: InstId, ty: TypeId, size: u64) -> Option<()> {
    let inst = builder.editor.inst(id);
    let own = orderings(builder.pools(), inst.suffix);
    let (releases, acquires) = (["release", "acq_rel"], ["acquire", "acq_rel"]);
    let has = |wanted: [&str; 2]| own.iter().any(|ordering| wanted.contains(ordering));
    if has(releases) || has(acquires) {
        surround(builder, id, has(releases), has(acquires))?;
        let align = builder.pools().alignment(inst.suffix);
        builder.editor.inst_mut(id).suffix =
            atomics::with_orderings(builder.pools(), inst.suffix, &vec!["monotonic"; own.len()], align);
    }
    let operation = string::lossy(atomics::operation(builder.pools(), inst.flags));
    let is_whole_integer = size >= 4 && builder.pools().int_width(ty).is_some() && builder.pools().lanes(ty).is_none();
    match builder.editor.parts(id).view() {
        View::CmpXchg { .. } if is_whole_integer => Some(()),
        View::CmpXchg { pointer, expected, new } if size < 4 => {
            exchange_in_word(builder, id, pointer, [expected, new], size)
        }
        View::AtomicRmw { .. } if is_whole_integer && NATIVE.contains(&operation.as_bytes()) => Some(()),
        View::AtomicRmw { pointer, value }
            if operation == "fadd" && builder.release > 7 && [TypeId::FLOAT, TypeId::DOUBLE].contains(&ty) =>
        {
            let old = add_float(builder, pointer, value)?;
            builder.replace_with(id, old);
            Some(())
        }
        _ => atomics::expand(builder, id, size),
    }
}

/// A `cmpxchg` of one or two bytes, on the word that holds them. It tries again if only their neighbours differed.
fn exchange_in_word(
    builder: &mut Builder,
    id: InstId,
    pointer: Operand,
    values: [Operand; 2],
    size: u64,
) -> Option<()> {
    let (inst, ty) = (builder.editor.inst(id), values[0].value_type());
    let address = builder.cast(Opcode::PtrToInt, pointer, TypeId::I32);
    let (offset, zero) = (builder.with_number(Opcode::And, address, 3), builder.int(TypeId::I32, 0));
    let (bytes, back) = (builder.pointer_to(TypeId::I8, pointer, None)?, builder.binary(Opcode::Sub, zero, offset));
    let start = builder.insert(View::GetElementPtr { source: TypeId::I8, pointer: bytes, indices: &[back] });
    let (pointer, shift) = (builder.pointer_to(TypeId::I32, start, None)?, builder.with_number(Opcode::Mul, offset, 8));
    let ones = builder.int(TypeId::I32, (1 << (8 * size)) - 1);
    let [ones, expected, new] = [ones, values[0], values[1]].map(|value| {
        let wide = builder.cast(Opcode::ZExt, value, TypeId::I32);
        builder.binary(Opcode::Shl, wide, shift)
    });
    let mask = builder.with_number(Opcode::Xor, ones, -1);

    // The first guess of the neighbours may be anything.
    let retry = Loop::start(builder, id, zero);
    let [expected, new] = [expected, new].map(|own| builder.binary(Opcode::Or, retry.carried, own));
    let own = orderings(builder.pools(), inst.suffix);
    let suffix = atomics::with_orderings(builder.pools(), inst.suffix, &own, None);
    let outcome = builder.insert_with(View::CmpXchg { pointer, expected, new }, inst.flags, suffix);
    let (seen, has_succeeded) = (builder.member(outcome, 0), builder.member(outcome, 1));
    builder.editor.defining(retry.next);
    let neighbours = builder.binary(Opcode::And, seen, mask);
    let was_right_guess = builder.compare("eq", neighbours, retry.carried);
    retry.end(builder, was_right_guess);

    let old = builder.binary(Opcode::LShr, seen, shift);
    let (old, result) = (builder.cast(Opcode::Trunc, old, ty), ValueType::Exchanged(ty).intern(builder.pools()));
    let result = builder.pair(result, [old, has_succeeded]);
    builder.replace_with(id, result);
    Some(())
}

fn add_float(builder: &mut Builder, pointer: Operand, value: Operand) -> Option<Operand> {
    let ty = value.value_type();
    let generic = builder.pointer_to(ty, pointer, Some(AddrSpace::DEFAULT))?;
    let (width, register) = if ty == TypeId::FLOAT { (32, 'f') } else { (64, 'd') };
    let constraints = format!("={register},l,{register},~{{memory}}");
    Some(builder.asm(&format!("atom.add.f{width} $0, [$1], $2;"), &constraints, ty, &[generic, value]))
}
