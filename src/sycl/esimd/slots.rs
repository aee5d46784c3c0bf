//! Splits a stack slot into one for each field that code touches, so that each can become a value.
//!
//! A slot is split only if all that uses it are plain loads and stores at constant offsets. A variable that debug info
//! places in it is lost, unless one field covers the slot.

use std::cmp::Reverse;

use crate::analysis::Origins;
use crate::gpu::memory::{Builtin, builtin};
use crate::ir::{
    AddrSpace, Editor, Function, Id, InstId, Layout, Mention, Mentions, Module, Opcode, Operand, Type, TypeId, Value,
    View, Visit,
};

/// A load or a store.
#[derive(Clone, Copy)]
struct Access {
    id: InstId,
    offset: u64,
    size: u64,
    ty: TypeId,
}

struct SplittableAlloca {
    id: InstId,
    accesses: Vec<Access>,
    escapes: bool,
}

/// Bytes of a slot that are accessed as one value, or as the elements of one vector.
struct Field {
    /// The access whose place and type it has.
    whole: Access,
    accesses: Vec<Access>,
}

/// Returns whether it split any.
pub fn split(editor: &mut Editor, layout: &mut Layout) -> bool {
    let mut has_changed = false;
    for mut slot in find_slots(editor.module, editor.function(), layout) {
        let is_plain = |access: &Access| access.offset == 0 && access.ty == slot.accesses[0].ty;
        if slot.escapes || slot.accesses.iter().all(is_plain) {
            continue;
        }
        let Some(fields) = fields_of(editor.module, &mut slot.accesses) else {
            continue;
        };
        for field in &fields {
            let alloca = View::Alloca {
                ty: field.whole.ty,
                count: None,
                space: AddrSpace::DEFAULT,
            };
            let pointer = editor.before(slot.id).insert(alloca);
            field
                .accesses
                .iter()
                .for_each(|&access| redirect(editor, access, field.whole, pointer));
        }
        has_changed = true;
    }
    has_changed
}

fn find_slots(module: &Module, function: &Function, layout: &mut Layout) -> Vec<SplittableAlloca> {
    let (mut slots, mut positions) = (Vec::new(), vec![None; function.locals.len()]);
    let entry = function.iter().skip(1).take_while(|(_, inst)| !inst.opcode.is_label());
    for (id, inst) in entry {
        if let (View::Alloca { count: None, .. }, Some(result)) = (function.view(inst), inst.result) {
            positions[result.index()] = Some(slots.len());
            slots.push(SplittableAlloca {
                id,
                accesses: Vec::new(),
                escapes: !inst.is_simple(),
            });
        }
    }
    if slots.is_empty() {
        return slots;
    }
    let origins = Origins::new(module, layout, function);
    let slot_at = |pointer: Value| positions[origins.of(module, pointer).base.as_local()?.index()];
    for (id, inst) in function.iter() {
        let stored;
        let (accessed, escaping) = match function.view(inst) {
            View::Load { ty, pointer } if inst.is_simple() => (Some((pointer, ty)), &[][..]),
            View::Store { value, pointer } if inst.is_simple() => {
                stored = [value];
                (Some((pointer, value.value_type())), &stored[..])
            }
            View::Call(call) if builtin(module, call.callee) == Some(Builtin::Lifetime) => continue,
            view if view.derived_from().is_some() || module.debug_kind(function, inst).is_some() => continue,
            _ => (None, function.operands(inst)),
        };
        let escape = |mention: Mention| {
            if let Mention::Local(local) | Mention::LocalInMetadata(local) = mention
                && let Some(slot) = slot_at(Value::Local(local))
            {
                slots[slot].escapes = true;
            }
        };
        let mut mentions = Mentions::new(&module.pools, escape);
        escaping.iter().for_each(|operand| mentions.value(&operand.value));
        let Some((pointer, ty)) = accessed else { continue };
        let Some(slot) = slot_at(pointer.value) else { continue };
        match (origins.of(module, pointer.value).offset, layout.of(module, ty)) {
            (Some(offset), Some(shape)) if shape.store_size > 0 && offset.checked_add(shape.store_size).is_some() => {
                slots[slot].accesses.push(Access {
                    id,
                    offset,
                    size: shape.store_size,
                    ty,
                });
            }
            _ => slots[slot].escapes = true,
        }
    }
    slots
}

/// `None` if two accesses overlap in a way that no cast or element expresses.
fn fields_of(module: &Module, accesses: &mut [Access]) -> Option<Vec<Field>> {
    // Among equals, the type that says the most comes first: an integer may only be moving a pointer or a vector.
    let is_integer = |ty: TypeId| matches!(module.pools[ty], Type::Int(_));
    accesses.sort_by_key(|access| (access.offset, Reverse(access.size), is_integer(access.ty)));
    let mut fields: Vec<Field> = Vec::new();
    for &access in accesses.iter() {
        match fields.last_mut() {
            Some(field) if access.offset < field.whole.offset + field.whole.size => {
                part_of(module, field.whole, access)?;
                field.accesses.push(access);
            }
            _ => fields.push(Field {
                whole: access,
                accesses: vec![access],
            }),
        }
    }
    Some(fields)
}

/// What an access touches of its field.
enum Extent {
    All,
    /// One lane of a vector.
    Lane(u64),
}

fn part_of(module: &Module, whole: Access, access: Access) -> Option<Extent> {
    let pools = &module.pools;
    if access.size == whole.size && access.offset == whole.offset {
        return cast_between(module, whole.ty, access.ty).map(|_| Extent::All);
    }
    let (lanes, element) = (pools.lanes(whole.ty)?.len, pools.scalar_of(whole.ty));
    let (offset, is_one_element) = (
        access.offset - whole.offset,
        access.size.checked_mul(lanes) == Some(whole.size),
    );
    cast_between(module, element, access.ty)?;
    (is_one_element && fills_its_bytes(module, element) && offset % access.size == 0)
        .then(|| Extent::Lane(offset / access.size))
}

/// Whether a type holds numbers with no spare bits.
fn fills_its_bytes(module: &Module, ty: TypeId) -> bool {
    module
        .pools
        .int_width(ty)
        .or(module.pools.float_width(ty))
        .is_some_and(|bits| bits % 8 == 0)
}

/// The cast that keeps the bits, between two types that take the same number of bytes.
fn cast_between(module: &Module, from: TypeId, to: TypeId) -> Option<Opcode> {
    let (fills, pools) = (|ty| fills_its_bytes(module, ty), &module.pools);
    match (pools[from], pools[to]) {
        _ if from == to || fills(from) && fills(to) => Some(Opcode::BitCast),
        (Type::Pointer { .. }, Type::Int(_)) if fills(to) => Some(Opcode::PtrToInt),
        (Type::Int(_), Type::Pointer { .. }) if fills(from) => Some(Opcode::IntToPtr),
        _ => None,
    }
}

fn converted(editor: &mut Editor, value: Operand, to: TypeId) -> Operand {
    match cast_between(editor.module, value.value_type(), to) {
        Some(opcode) => editor.cast(opcode, value, to),
        None => value,
    }
}

/// Makes an access go to the slot of its field, at `pointer`.
fn redirect(editor: &mut Editor, access: Access, whole: Access, pointer: Operand) {
    let lane = match part_of(editor.module, whole, access) {
        Some(Extent::Lane(lane)) => Some(Operand::typed(TypeId::I64, editor.module.pools.int(lane.into()))),
        _ => None,
    };
    let load = View::Load { ty: whole.ty, pointer };
    editor.before(access.id);
    if let View::Store { value, .. } = editor.view(access.id) {
        let value = match lane {
            Some(index) => {
                let element = converted(editor, value, editor.module.pools.scalar_of(whole.ty));
                let vector = editor.insert(load);
                editor.insert(View::InsertElement { vector, element, index })
            }
            None => converted(editor, value, whole.ty),
        };
        editor.insert(View::Store { value, pointer });
    } else if let Some(result) = editor.inst(access.id).result {
        let mut value = editor.insert(load);
        if let Some(index) = lane {
            value = editor.insert(View::ExtractElement { vector: value, index });
        }
        // A cast to the same type is folded away, which is cheaper than replacing the uses here.
        let opcode = cast_between(editor.module, value.value_type(), access.ty).unwrap_or(Opcode::BitCast);
        editor.defining(result).insert(View::Cast {
            opcode,
            value,
            to: access.ty,
        });
    }
    editor.remove(access.id);
}
