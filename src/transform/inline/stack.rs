//! The stack slots that come with an inlined body, and the copies of its `byval` arguments.

use crate::gpu::memory::{can_point_at_stack, stack_space};
use crate::ir::{
    AddrSpace, Attr, AttrKind, Attrs, CallingConv, Editor, Flag, Function, Inst, InstId, Layout, Module, Opcode,
    Operand, Type, TypeId, Value, View,
};
use crate::llvm::intrinsics::Intrinsic;

/// A smaller slot gets no marks for its lifetime: it will most likely live in registers.
const LEAST_MARKED_BYTES: u64 = 17;

/// Whether an instruction makes a slot of a fixed size.
pub fn is_static_slot(module: &Module, function: &Function, inst: &Inst) -> bool {
    let View::Alloca { count, .. } = function.view(inst) else {
        return false;
    };
    count.is_none_or(|count| module.pools.as_int(count.value).is_some()) && !inst.flags.has(Flag::InAlloca)
}

/// A slot whose life is one call.
#[derive(Clone, Copy)]
pub struct CallLocalAlloca {
    pub pointer: Operand,
    pub bytes: u64,
}

/// Puts new slots at the top of a function, in the order that they come.
pub struct Frame {
    last: InstId,
}

impl Frame {
    /// Gathers the function's own slots there first. One that followed a call would leave the entry block.
    pub fn new(editor: &mut Editor) -> Self {
        let mut frame = Self { last: InstId::ENTRY };
        let entry = editor.function().blocks().next().map_or(0, <[Inst]>::len);
        for id in editor.ids().into_iter().take(entry) {
            if is_static_slot(editor.module, editor.function(), &editor.inst(id)) {
                frame.take(editor, id);
            }
        }
        frame
    }

    /// Moves a slot to the top. The editor's place for new instructions moves with it.
    pub fn take(&mut self, editor: &mut Editor, slot: InstId) {
        editor.after(self.last).move_here(slot);
        self.last = slot;
    }
}

/// What a `byval` parameter makes of its argument.
pub struct ArgumentCopy {
    ty: TypeId,
    bytes: u64,
    align: u64,
}

impl ArgumentCopy {
    pub fn of(module: &Module, layout: &mut Layout, param: Attrs, arg: Operand) -> Option<Self> {
        let pools = &module.pools;
        let Type::Pointer { pointee, space } = pools[arg.value_type()] else {
            return None;
        };
        let ty = pools.attr_type(param, AttrKind::ByVal).or(pointee)?;
        let shape = layout.certain(module, ty)?;
        let align = pools
            .attr_number(param, AttrKind::Alignment)
            .unwrap_or(1)
            .max(shape.preferred_align);
        let can_copy = can_point_at_stack(module, space) && pointee.is_none_or(|pointee| pointee == ty);
        can_copy.then_some(Self {
            ty,
            bytes: shape.alloc_size,
            align,
        })
    }

    /// Makes the copy ahead of `call`. Returns its slot, and what the callee sees in place of `arg`.
    pub fn insert(
        &self,
        editor: &mut Editor,
        frame: &mut Frame,
        call: InstId,
        arg: Operand,
    ) -> (CallLocalAlloca, Value) {
        let space = stack_space(editor.module);
        let pointer = editor.after(frame.last).insert_aligned(
            View::Alloca {
                ty: self.ty,
                count: None,
                space,
            },
            self.align,
        );
        frame.last = editor.next(frame.last).unwrap_or(frame.last);

        let slot = CallLocalAlloca {
            pointer,
            bytes: self.bytes,
        };
        slot.mark(editor.before(call), Intrinsic::LifetimeStart);
        let source_align = editor
            .module
            .pools
            .attr_number(arg.attrs, AttrKind::Alignment)
            .unwrap_or(1);
        let destination = as_bytes(editor, pointer);
        let source = as_bytes(editor, arg.plain());
        let pools = &mut editor.module.pools;
        let args = [
            Operand {
                attrs: pools.list(&[Attr::align(self.align)]),
                ..destination
            },
            Operand {
                attrs: pools.list(&[Attr::align(source_align)]),
                ..source
            },
            Operand::typed(TypeId::I64, pools.wrapped_int(64, self.bytes.into())),
            Operand::typed(TypeId::I1, Value::boolean(false)),
        ];
        let overloads = [destination.value_type(), source.value_type(), TypeId::I64];
        let name = editor
            .module
            .overloaded_name(Intrinsic::Memcpy.name().as_bytes(), &overloads);
        call_intrinsic(editor, &name, &args);
        if pointer.ty == arg.ty {
            return (slot, pointer.value);
        }
        let cast = View::Cast {
            opcode: Opcode::AddrSpaceCast,
            value: pointer,
            to: arg.value_type(),
        };
        (slot, editor.insert(cast).value)
    }
}

impl CallLocalAlloca {
    /// Says where the slot's life starts or ends, so that a back end can let slots share their space.
    pub fn mark(self, editor: &mut Editor, marker: Intrinsic) {
        if self.bytes < LEAST_MARKED_BYTES || editor.module.dialect.pointers.is_none() {
            return;
        }
        let module = &mut *editor.module;
        let pointer_type = byte_pointer_type(module, self.pointer);
        let name = module.overloaded_name(marker.name().as_bytes(), &[pointer_type]);
        // LLVM 22 dropped the size, but still reads it.
        let takes_size = match module
            .find_symbol(&name)
            .and_then(|id| module.signature(module.symbols[id].ty))
        {
            Some((_, params, _)) => params.len() > 1,
            // Code may call it without a declaration, in either form.
            None if module.pools.find_str(&name).is_some() && module.dialect.release.is_none() => return,
            None => *module.dialect.releases().start() < 22,
        };
        let size = Operand::typed(TypeId::I64, module.pools.wrapped_int(64, self.bytes.into()));
        let pointer = as_bytes(editor, self.pointer);
        call_intrinsic(editor, &name, &[size, pointer][usize::from(!takes_size)..]);
    }
}

/// The type of a pointer to bytes in the address space of `pointer`.
fn byte_pointer_type(module: &mut Module, pointer: Operand) -> TypeId {
    let space = module
        .pools
        .pointer_space(pointer.value_type())
        .unwrap_or(AddrSpace::DEFAULT);
    module.pointer_to(TypeId::I8, space)
}

/// `pointer` as a pointer to bytes.
fn as_bytes(editor: &mut Editor, pointer: Operand) -> Operand {
    let to = byte_pointer_type(editor.module, pointer);
    if pointer.ty == Some(to) {
        return pointer;
    }
    editor.insert(View::Cast {
        opcode: Opcode::BitCast,
        value: pointer,
        to,
    })
}

fn call_intrinsic(editor: &mut Editor, name: &[u8], args: &[Operand]) {
    let params: Vec<TypeId> = args.iter().map(|arg| arg.value_type()).collect();
    let signature = editor.module.function_type(TypeId::VOID, &params, false);
    let line = editor.module.symbols[editor.symbol].line;
    let intrinsic = editor.module.declare(name, signature, CallingConv::C, line);
    editor.insert_call(intrinsic, args);
}
