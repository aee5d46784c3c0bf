//! Loads and stores of integers and vectors of unusual widths.
//!
//! libNVVM gives each lane of a vector such as `<8 x i1>` a byte. And its optimizer turns a load of an `i24` into a parameter,
//! which it then cannot pass.

use super::carriers::{members_of, needs_carrier, pack, packed_width, unpack, with_bits};
use crate::dialect::builder::{Builder, NOTHING, int32};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::ir::{Align, Function, Inst, Layout, Module, Opcode, Operand, Qualifiers, TypeId, View};

fn has_unusual_bits(module: &Module, function: &Function, inst: &Inst) -> bool {
    let is_packed = |ty| packed_width(&module.pools, ty).is_some();
    match function.view(inst) {
        View::Load { ty, .. } => needs_carrier(module, ty),
        View::Store { value, .. } => needs_carrier(module, value.value_type()),
        View::Cast {
            opcode: Opcode::BitCast,
            value,
            to,
        } => is_packed(to) || is_packed(value.value_type()),
        _ => false,
    }
}

/// Makes each load and store of such a type one of usual integers, and each `bitcast` of such a vector go lane by lane.
pub fn split_accesses(conversion: &mut Conversion) -> Outcome {
    let mut layout = Layout::new(conversion.module);
    conversion.edit_each(has_unusual_bits, |builder, id| {
        let inst = builder.editor.inst(id);
        let (layout, qualifiers) = (&mut layout, inst.qualifiers());
        let value = match builder.editor.parts(id).view() {
            View::Load { ty, pointer } => Access {
                layout,
                pointer,
                qualifiers,
            }
            .load(builder, ty, 0),
            View::Store { value, pointer } => Access {
                layout,
                pointer,
                qualifiers,
            }
            .store(builder, value, 0)
            .map(|()| NOTHING),
            View::Cast { value, to, .. } => cast_by_lanes(builder, value, to),
            _ => None,
        };
        let what = || Unsupported::in_libnvvm(format!("a `{}` of this type", inst.opcode.word()));
        builder.replace_with(id, value.ok_or_else(what)?);
        Ok(())
    })
}

fn cast_by_lanes(builder: &mut Builder, mut value: Operand, to: TypeId) -> Option<Operand> {
    if packed_width(builder.pools(), value.value_type()).is_some() {
        value = pack(builder, value)?;
    }
    let Some(width) = packed_width(builder.pools(), to) else {
        return Some(builder.cast(Opcode::BitCast, value, to));
    };
    let integer = builder.int_type(width);
    let packed = builder.cast(Opcode::BitCast, value, integer);
    unpack(builder, packed, to)
}

/// One load or store, which becomes several at offsets from its pointer.
struct Access<'a> {
    layout: &'a mut Layout,
    pointer: Operand,
    qualifiers: Qualifiers,
}

impl Access<'_> {
    /// The address of a `ty` at `offset`, and the qualifiers of an access there.
    fn at(&self, builder: &mut Builder, ty: TypeId, offset: u64) -> Option<(Operand, Qualifiers)> {
        let mut pointer = builder.pointer_to(TypeId::I8, self.pointer, None)?;
        if offset > 0 {
            let indices = &[int32(offset.try_into().ok()?)];
            pointer = builder.insert(View::GetElementPtr {
                source: TypeId::I8,
                pointer,
                indices,
            });
        }
        let whole = self.qualifiers.align.map_or(1, Align::bytes);
        let align = Align::new(1 << (whole | offset).trailing_zeros());
        Some((
            builder.pointer_to(ty, pointer, None)?,
            Qualifiers {
                align,
                ..self.qualifiers
            },
        ))
    }

    /// The type and the offset of each member of a struct or an array.
    fn members(&mut self, module: &Module, ty: TypeId) -> Option<Vec<(TypeId, u64)>> {
        if let Some(fields) = self.layout.fields(module, ty) {
            return Some(fields.to_vec());
        }
        let types = members_of(module, ty)?;
        let size = types
            .first()
            .map_or(Some(0), |&element| Some(self.layout.of(module, element)?.alloc_size))?;
        Some(
            (0..)
                .zip(types)
                .map(|(index, element)| (element, index * size))
                .collect(),
        )
    }

    fn load(&mut self, builder: &mut Builder, ty: TypeId, offset: u64) -> Option<Operand> {
        if !needs_carrier(builder.editor.module, ty) {
            let (pointer, qualifiers) = self.at(builder, ty, offset)?;
            return Some(builder.insert_with(View::Load { ty, pointer }, qualifiers));
        }
        if let Some(width) = packed_width(builder.pools(), ty) {
            let integer = builder.int_type(width);
            let packed = self.load(builder, integer, offset)?;
            return unpack(builder, packed, ty);
        }
        if let Some(width) = builder.pools().int_width(ty) {
            let bytes = builder.int_type(width.next_multiple_of(8));
            let mut whole = builder.int(bytes, 0);
            for (start, bits) in pieces(width)? {
                let piece_type = builder.int_type(bits);
                let piece = self.load(builder, piece_type, offset + u64::from(start / 8))?;
                whole = with_bits(builder, whole, piece, start.into());
            }
            return Some(builder.cast(Opcode::Trunc, whole, ty));
        }
        let mut members = Vec::new();
        for (member, start) in self.members(builder.editor.module, ty)? {
            members.push(self.load(builder, member, offset + start)?);
        }
        Some(builder.collect(ty, &members))
    }

    fn store(&mut self, builder: &mut Builder, value: Operand, offset: u64) -> Option<()> {
        let ty = value.value_type();
        if !needs_carrier(builder.editor.module, ty) {
            let (pointer, qualifiers) = self.at(builder, ty, offset)?;
            builder.insert_with(View::Store { value, pointer }, qualifiers);
        } else if packed_width(builder.pools(), ty).is_some() {
            let packed = pack(builder, value)?;
            self.store(builder, packed, offset)?;
        } else if let Some(width) = builder.pools().int_width(ty) {
            let bytes = builder.int_type(width.next_multiple_of(8));
            let whole = builder.cast(Opcode::ZExt, value, bytes);
            for (start, bits) in pieces(width)? {
                let (shifted, piece_type) = (
                    builder.binary_with_int(Opcode::LShr, whole, start.into()),
                    builder.int_type(bits),
                );
                let piece = builder.cast(Opcode::Trunc, shifted, piece_type);
                self.store(builder, piece, offset + u64::from(start / 8))?;
            }
        } else {
            for (index, (_, start)) in (0..).zip(self.members(builder.editor.module, ty)?) {
                let member = builder.extract_value(value, index);
                self.store(builder, member, offset + start)?;
            }
        }
        Some(())
    }
}

/// The first bit and the width of each usual integer that the bytes of a wider or narrower one are cut into.
fn pieces(width: u32) -> Option<Vec<(u32, u32)>> {
    const WIDEST: u32 = 1 << 16;
    let (end, mut start, mut pieces) = (width.next_multiple_of(8), 0, Vec::new());
    while start < end && width <= WIDEST {
        let bits = (1 << (end - start).ilog2()).min(64);
        pieces.push((start, bits));
        start += bits;
    }
    (start == end).then_some(pieces)
}
