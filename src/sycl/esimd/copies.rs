//! Turns small `memcpy`s and `memset`s of stack slots into loads and stores, so that the slots can be split.

use crate::analysis::Origins;
use crate::collections::HashMap;
use crate::ir::{Call, Editor, InstId, Layout, MAX_NESTING, Module, Opcode, Operand, Type, TypeId, Value, View};
use crate::llvm::intrinsics::Intrinsic;

/// A larger copy stays a call.
const MOST_PIECES: usize = 32;

/// A part of a copy that one load or store moves.
#[derive(Clone, Copy)]
struct Piece {
    ty: TypeId,
    /// From the start of the copy.
    offset: u64,
}

struct Copy {
    id: InstId,
    to: Operand,
    /// `None` if it writes zeros.
    from: Option<Operand>,
    length: u64,
}

/// Returns whether it replaced any.
pub fn expand(editor: &mut Editor, layout: &mut Layout) -> bool {
    let function = editor.function();
    let copies: Vec<Copy> = function
        .calls()
        .filter_map(|(id, call)| as_copy(editor.module, id, call))
        .collect();
    if copies.is_empty() {
        return false;
    }
    let origins = Origins::new(editor.module, layout, function);
    let mut slots: HashMap<Value, TypeId> = HashMap::default();
    for inst in &function.insts {
        if let (View::Alloca { ty, count: None, .. }, Some(result)) = (function.view(inst), inst.result) {
            slots.insert(Value::Local(result), ty);
        }
    }
    let mut planned = Vec::new();
    for copy in copies {
        let attrs_in_list = |pointer: Operand| {
            let origin = origins.of(editor.module, pointer.value);
            Some((*slots.get(&origin.base)?, origin.offset?))
        };
        if let Some((slot, start)) = attrs_in_list(copy.to).or_else(|| attrs_in_list(copy.from?))
            && let Some(pieces) = cut(editor.module, layout, slot, start, copy.length)
        {
            planned.push((copy, pieces));
        }
    }
    for (copy, pieces) in &planned {
        editor.before(copy.id);
        pieces.iter().for_each(|&piece| move_piece(editor, copy, piece));
        editor.remove(copy.id);
    }
    !planned.is_empty()
}

fn as_copy(module: &Module, id: InstId, call: Call) -> Option<Copy> {
    let (intrinsic, pools) = (module.callee_intrinsic(call.callee), &module.pools);
    let &[to, source, length, is_volatile] = call.args else {
        return None;
    };
    let from = if intrinsic == Some(Intrinsic::Memcpy) {
        Some(source)
    } else if intrinsic == Some(Intrinsic::Memset) && pools.is_zero(source.value) {
        None
    } else {
        return None;
    };
    let is_plain = call.opcode == Opcode::Call && pools.is_zero(is_volatile.value);
    is_plain.then_some(Copy {
        id,
        to,
        from,
        length: pools.as_u64(length.value)?,
    })
}

/// The pieces of `length` bytes from `start` in a value of type `whole`: its fields, and integers for the padding.
fn cut(module: &mut Module, layout: &mut Layout, whole: TypeId, start: u64, length: u64) -> Option<Vec<Piece>> {
    let (mut pieces, mut offset) = (Vec::new(), 0);
    while offset < length {
        if pieces.len() == MOST_PIECES {
            return None;
        }
        let ty = field_at(module, layout, whole, start.checked_add(offset)?).unwrap_or(TypeId::I8);
        let stored = layout.of(module, ty)?.store_size;
        let scalar = module.pools.scalar_of(ty);
        if stored == 0 || stored > length - offset || module.pools.int_width(scalar).is_some_and(|bits| bits % 8 != 0) {
            return None;
        }
        pieces.push(Piece { ty, offset });
        offset += stored;
    }
    Some(pieces)
}

/// The type of the number, pointer or vector that starts at `offset`.
fn field_at(module: &Module, layout: &mut Layout, mut ty: TypeId, mut offset: u64) -> Option<TypeId> {
    for _ in 0..MAX_NESTING {
        (ty, offset) = match module.resolved(ty) {
            Type::Array { element, .. } => (element, offset.checked_rem(layout.of(module, element)?.alloc_size)?),
            Type::Struct { .. } => {
                let fields = layout.fields(module, ty)?;
                let (field, start) = fields[fields.partition_point(|&(_, start)| start <= offset).checked_sub(1)?];
                (field, offset - start)
            }
            _ => return (offset == 0).then_some(ty),
        };
    }
    None
}

fn move_piece(editor: &mut Editor, copy: &Copy, piece: Piece) {
    let value = match copy.from {
        Some(from) => {
            let (pointer, align) = place(editor, from, piece.offset);
            editor.insert_aligned(View::Load { ty: piece.ty, pointer }, align)
        }
        None => Operand::typed(piece.ty, editor.module.pools.zero(editor.module.resolved(piece.ty))),
    };
    let (pointer, align) = place(editor, copy.to, piece.offset);
    editor.insert_aligned(View::Store { value, pointer }, align);
}

/// The address `offset` bytes after an argument, and what its alignment is known to be.
fn place(editor: &mut Editor, pointer: Operand, offset: u64) -> (Operand, u64) {
    let align = editor.module.pools.alignment(pointer.attrs).unwrap_or(1);
    if offset == 0 {
        return (pointer, align);
    }
    let indices = &[Operand::typed(TypeId::I64, editor.module.pools.int(offset.into()))];
    let moved = editor.insert(View::GetElementPtr {
        source: TypeId::I8,
        pointer,
        indices,
    });
    (moved, align.min(1 << offset.trailing_zeros()))
}
