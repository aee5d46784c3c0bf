//! Turns loads of the hidden arguments of code object version 5 into what gives the same under version 4.

use crate::collections::HashMap;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::intrinsics::calls::replace_calls;
use crate::gpu::choices::ABI_CONSTANT;
use crate::ir::{AttrKind, InstId, Layout, Opcode, Operand, SymbolId, Type, TypeId, Value, View};
use crate::llvm::intrinsics::Intrinsic;

/// One hidden argument. Each number is a dimension, from 0 for x.
#[derive(Clone, Copy)]
enum Field {
    /// The number of whole work-groups.
    BlockCount(u64),
    GroupSize(u64),
    /// The size of the last work-group, if that is not whole.
    Remainder(u64),
    GlobalOffset(u64),
    GridDimensions,
    HostcallBuffer,
}

/// The field that starts at an offset of version 5, and its size in bytes.
fn field_at(offset: u64) -> Option<(Field, u64)> {
    Some(match offset {
        0 | 4 | 8 => (Field::BlockCount(offset / 4), 4),
        12 | 14 | 16 => (Field::GroupSize((offset - 12) / 2), 2),
        18 | 20 | 22 => (Field::Remainder((offset - 18) / 2), 2),
        40 | 48 | 56 => (Field::GlobalOffset((offset - 40) / 8), 8),
        64 => (Field::GridDimensions, 2),
        80 => (Field::HostcallBuffer, 8),
        _ => return None,
    })
}

fn refusal() -> Unsupported {
    Unsupported::because(
        "this use of the hidden arguments of code object version 5",
        "its back end makes version 4, so compile with -mcode-object-version=4",
    )
}

/// `readers` are the declarations of `llvm.amdgcn.implicitarg.ptr`.
pub fn read_from_old_layout(conversion: &mut Conversion, readers: &[SymbolId]) -> Outcome {
    // Code that asks for the version as it runs may hold loads for either layout.
    if let Some(constant) = conversion.module.find_symbol(ABI_CONSTANT)
        && conversion.survey.escaping.contains(constant)
        && !readers.is_empty()
    {
        return Err(conversion.refusal(None, refusal()));
    }
    let (mut layout, mut uses) = (Layout::new(conversion.module), Uses::default());
    replace_calls(conversion, readers, |builder, call| {
        let Some(result) = builder.editor.inst(call.id).result else {
            return Ok(None);
        };
        let hidden = Operand::typed(call.result, Value::Local(result));
        let attrs = builder.editor.inst(call.id).result_attrs();
        let attrs = builder.pools().without_attrs(attrs, &[AttrKind::Dereferenceable]);
        builder.editor.inst_mut(call.id).set_result_attrs(attrs);
        for (load, offset) in uses.loads(builder, hidden.value, &mut layout).ok_or_else(refusal)? {
            builder.move_before(load);
            let value = loaded(builder, hidden, load, offset, &mut layout).ok_or_else(refusal)?;
            builder.replace_with(load, value);
        }
        Ok(None)
    })
}

/// The instructions that use each local of one function.
#[derive(Default)]
struct Uses {
    function: Option<SymbolId>,
    users: HashMap<Value, Vec<InstId>>,
}

impl Uses {
    /// The loads through `pointer`, each with its offset. `None` if the pointer has any other use.
    fn loads(&mut self, builder: &Builder, pointer: Value, layout: &mut Layout) -> Option<Vec<(InstId, u64)>> {
        let editor = &*builder.editor;
        if self.function.replace(editor.symbol) != Some(editor.symbol) {
            self.users.clear();
            for id in editor.ids() {
                for operand in editor.function().operands(&editor.inst(id)) {
                    self.users.entry(operand.value).or_default().push(id);
                }
            }
        }
        let (mut loads, mut work) = (Vec::new(), vec![(pointer, 0)]);
        while let Some((pointer, offset)) = work.pop() {
            for id in self.users.remove(&pointer).unwrap_or_default() {
                let step = match editor.view(id) {
                    View::Load { .. } => {
                        loads.push((id, u64::try_from(offset).ok()?));
                        continue;
                    }
                    View::GetElementPtr { source, indices, .. } => layout.offset(editor.module, source, indices)?.bytes,
                    View::Cast {
                        opcode: Opcode::BitCast,
                        ..
                    } => 0,
                    _ => return None,
                };
                work.extend(
                    editor
                        .inst(id)
                        .result
                        .map(|result| (Value::Local(result), step.saturating_add(offset))),
                );
            }
        }
        Some(loads)
    }
}

/// What the instruction `load` would read at `offset`. It may read several whole fields at once.
fn loaded(builder: &mut Builder, hidden: Operand, load: InstId, offset: u64, layout: &mut Layout) -> Option<Operand> {
    const MOST_BYTES: u64 = 24;
    let ty = builder.editor.inst(load).ty?;
    let size = layout
        .of(builder.editor.module, ty)
        .map(|layout| layout.store_size)
        .filter(|&size| size <= MOST_BYTES)?;
    let integer = builder.pools().ty(Type::Int(size as u32 * 8));
    let (mut bits, mut done) = (None, 0);
    while done < size {
        let (field, bytes) = field_at(offset + done)?;
        let value = read(builder, hidden, field)?;
        let value = builder.resize(Opcode::ZExt, value, integer);
        bits = Some(match bits {
            None => value,
            Some(lower) => {
                let shifted = builder.binary_with_int(Opcode::Shl, value, (8 * done).into());
                builder.binary(Opcode::Or, lower, shifted)
            }
        });
        done += bytes;
    }
    let shape = builder.pools()[ty];
    match shape {
        Type::Pointer { .. } => Some(builder.cast(Opcode::IntToPtr, bits?, ty)),
        Type::Int(_) => Some(builder.cast(Opcode::Trunc, bits?, ty)),
        Type::Vector { .. } if builder.pools().int_width(ty).is_some() => {
            Some(builder.cast(Opcode::BitCast, bits?, ty))
        }
        _ => None,
    }
}

/// Version 4 has the offsets among its hidden arguments, and the sizes only in the dispatch packet.
fn read(builder: &mut Builder, hidden: Operand, field: Field) -> Option<Operand> {
    /// Before this release, a kernel gets a buffer for hostcalls only if the module has ROCm's function for them.
    const HOSTCALLS_SINCE: u8 = 15;
    let from_packet = |builder: &mut Builder, offset, bytes| {
        let packet = builder.call(Intrinsic::AmdgcnDispatchPtr, &[], hidden.value_type(), &[])?;
        load_integer(builder, packet, offset, bytes)
    };
    let grid_by_group = |builder: &mut Builder, opcode, dimension: u64| {
        let (grid, group) = (
            from_packet(builder, 12 + 4 * dimension, 4)?,
            from_packet(builder, 4 + 2 * dimension, 2)?,
        );
        let group = builder.cast(Opcode::ZExt, group, TypeId::I32);
        Some(builder.binary(opcode, grid, group))
    };
    match field {
        Field::BlockCount(dimension) => grid_by_group(builder, Opcode::UDiv, dimension),
        Field::GroupSize(dimension) => from_packet(builder, 4 + 2 * dimension, 2),
        Field::Remainder(dimension) => grid_by_group(builder, Opcode::URem, dimension),
        Field::GlobalOffset(dimension) => load_integer(builder, hidden, 8 * dimension, 8),
        Field::GridDimensions => {
            let setup = from_packet(builder, 2, 2)?;
            Some(builder.binary_with_int(Opcode::And, setup, 3))
        }
        Field::HostcallBuffer if builder.release >= HOSTCALLS_SINCE => load_integer(builder, hidden, 24, 8),
        Field::HostcallBuffer => None,
    }
}

fn load_integer(builder: &mut Builder, base: Operand, offset: u64, bytes: u32) -> Option<Operand> {
    let (base, index) = (
        builder.pointer_to(TypeId::I8, base, None)?,
        builder.int(TypeId::I64, offset.into()),
    );
    let place = builder.insert(View::GetElementPtr {
        source: TypeId::I8,
        pointer: base,
        indices: &[index],
    });
    let ty = builder.pools().ty(Type::Int(8 * bytes));
    let pointer = builder.pointer_to(ty, place, None)?;
    Some(builder.insert_aligned(View::Load { ty, pointer }, bytes.into()))
}
