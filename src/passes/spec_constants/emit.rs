//! The code that takes the place of a read.

use super::bytes;
use super::reads::{Destination, Read};
use super::table::{NativeValue, Source};
use crate::gpu::kernels::ordinary_convention;
use crate::gpu::spec_constants::{composite_builtin, scalar_builtin};
use crate::ir::{AddrSpace, Editor, Keyword, Layout, Opcode, Operand, Symbol, Type, TypeId, Value, View};

/// Its editor stands ahead of the read.
pub struct Lowering<'a, 'm> {
    pub editor: &'a mut Editor<'m>,
    pub layout: &'a mut Layout,
    pub read: &'a Read,
}

impl Lowering<'_, '_> {
    pub fn value(&mut self, source: &Source) -> Value {
        match source {
            Source::Native(part) => self.part(part).value,
            Source::Buffer { offset } => self.load(*offset).value,
        }
    }

    /// Puts the value where the call put it, and returns what stands for the call's result.
    pub fn deliver(&mut self, value: Value) -> Value {
        let value = Operand::typed(self.read.ty, value);
        match self.read.destination {
            Destination::Result => value.value,
            Destination::Pointer(pointer) => {
                let align = self.align_of(self.read.ty);
                self.editor.insert_aligned(View::Store { value, pointer }, align).value
            }
            Destination::AttrIndex {
                element,
                align,
                address,
            } => {
                let slot = self.editor.insert_aligned(
                    View::Alloca {
                        ty: element,
                        count: Some(value),
                        space: AddrSpace::DEFAULT,
                    },
                    align,
                );
                self.editor.cast(Opcode::AddrSpaceCast, slot, address).value
            }
        }
    }

    fn align_of(&mut self, ty: TypeId) -> u64 {
        self.layout
            .of(self.editor.module, ty)
            .map_or(1, |shape| shape.abi_align)
    }

    fn load(&mut self, offset: u64) -> Operand {
        let ty = stored_type(self.read.ty);
        let indices = &[Operand::typed(TypeId::I32, self.editor.module.pools.int(offset.into()))];
        let mut pointer = self.editor.insert(View::GetElementPtr {
            source: TypeId::I8,
            pointer: self.read.buffer,
            indices,
        });
        if let Type::Pointer {
            pointee: Some(_),
            space,
        } = self.editor.module.pools[pointer.value_type()]
        {
            let to = self.editor.module.pointer_to(ty, space);
            pointer = self.editor.cast(Opcode::BitCast, pointer, to);
        }
        let align = self.align_of(ty);
        let loaded = self.editor.insert_aligned(View::Load { ty, pointer }, align);
        self.editor.cast(Opcode::Trunc, loaded, self.read.ty)
    }

    fn part(&mut self, part: &NativeValue) -> Operand {
        match *part {
            NativeValue::Undefined(ty) => Operand::typed(ty, Value::Keyword(Keyword::Undef)),
            NativeValue::Leaf { ty: asked, id, offset } => {
                let ty = stored_type(asked);
                let default = bytes::decode(self.editor.module, self.layout, ty, &self.read.default_bytes, offset);
                let args = [Operand::typed(TypeId::I32, Value::Int(id)), Operand::typed(ty, default)];
                let value = self.call(&scalar_builtin(self.editor.module, ty), ty, &args);
                self.editor.cast(Opcode::Trunc, value, asked)
            }
            NativeValue::Composite(ty, ref parts) => {
                let args: Vec<Operand> = parts.iter().map(|part| self.part(part)).collect();
                let name = composite_builtin(self.editor.module, &types_of(&args), ty);
                self.call(&name, ty, &args)
            }
        }
    }

    /// Calls a built-in with the convention of the function that it replaces, and declares it if need be.
    fn call(&mut self, name: &str, result: TypeId, args: &[Operand]) -> Operand {
        let module = &mut *self.editor.module;
        let Symbol { modifiers, line, .. } = module.symbols[self.read.function];
        let convention = ordinary_convention(module, modifiers.convention);
        let signature = module.function_type(result, &types_of(args), false);
        let callee = module.declare(name.as_bytes(), signature, convention, line);
        self.editor.insert_call(callee, args)
    }
}

/// A `bool` is a byte in the buffer and in SPIR-V.
fn stored_type(ty: TypeId) -> TypeId {
    if ty == TypeId::I1 { TypeId::I8 } else { ty }
}

fn types_of(args: &[Operand]) -> Vec<TypeId> {
    args.iter().map(|arg| arg.value_type()).collect()
}
