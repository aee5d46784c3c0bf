//! The code that takes the place of a read.

use super::bytes;
use super::reads::{Destination, Read};
use super::table::{Part, Source};
use crate::gpu::spec_constants::{composite_builtin, scalar_builtin};
use crate::ir::{
    AddrSpace, Attrs, Emitter, Function, Inst, Keyword, Layout, Linkage, Module, Name, Opcode, Operand, Symbol,
    SymbolKind, Type, TypeId, Value,
};

pub struct Lowering<'a, 'f> {
    pub module: &'a mut Module,
    pub layout: &'a mut Layout,
    pub emitter: &'a mut Emitter<'f>,
    pub read: &'a Read,
}

impl Lowering<'_, '_> {
    pub fn value(&mut self, source: &Source) -> Value {
        match source {
            Source::Native(part) => self.part(part).value,
            Source::Buffer { offset } => self.load(*offset),
        }
    }

    /// Puts the value where the call put it, and returns what stands for the call's result.
    pub fn deliver(&mut self, value: Value, result_type: TypeId) -> Value {
        let value = Operand::typed(self.read.ty, value);
        match self.read.destination {
            Destination::Result => value.value,
            Destination::Pointer(out) => {
                let align = self.align_of(self.read.ty);
                self.emitter.store(self.module, value, out, align);
                Value::Nothing
            }
            Destination::Slot { element, align } => {
                let slot = self.emitter.define(
                    None,
                    Opcode::Alloca,
                    Some(element),
                    &[value],
                    self.module.pools.aligned(align),
                );
                let own_type = self.module.pointer_to(element, AddrSpace::DEFAULT);
                if own_type == result_type {
                    slot
                } else {
                    self.emitter.cast(None, Opcode::AddrSpaceCast, Operand::typed(own_type, slot), result_type)
                }
            }
        }
    }

    fn align_of(&mut self, ty: TypeId) -> u64 {
        self.layout.of(self.module, ty).map_or(1, |shape| shape.align)
    }

    /// A `bool` is a byte in the buffer and in SPIR-V.
    fn as_bool_if_asked(&mut self, ty: TypeId, read: impl FnOnce(&mut Self, TypeId) -> Value) -> Value {
        if ty != TypeId::I1 {
            return read(self, ty);
        }
        let byte = read(self, TypeId::I8);
        self.emitter.cast(None, Opcode::Trunc, Operand::typed(TypeId::I8, byte), ty)
    }

    fn load(&mut self, offset: u64) -> Value {
        let buffer = Operand { attrs: Attrs::EMPTY, ..self.read.buffer };
        let indexed = [buffer, Operand::typed(TypeId::I32, self.module.pools.int(offset.into()))];
        let mut address = Operand {
            value: self.emitter.define(None, Opcode::GetElementPtr, Some(TypeId::I8), &indexed, Attrs::EMPTY),
            ..buffer
        };
        self.as_bool_if_asked(self.read.ty, |this, ty| {
            if let Some(Type::Pointer { pointee: Some(_), space }) = buffer.ty.map(|ty| this.module.shape(ty)) {
                let pointer = this.module.pointer_to(ty, space);
                address = Operand::typed(pointer, this.emitter.cast(None, Opcode::BitCast, address, pointer));
            }
            let align = this.align_of(ty);
            this.emitter.load(this.module, ty, address, align)
        })
    }

    fn part(&mut self, part: &Part) -> Operand {
        match *part {
            Part::Undefined(ty) => Operand::typed(ty, Value::Keyword(Keyword::Undef)),
            Part::Leaf { ty, id, offset } => Operand::typed(
                ty,
                self.as_bool_if_asked(ty, |this, ty| {
                    let default = bytes::decode(this.module, this.layout, ty, &this.read.default_bytes, offset);
                    let args = [Operand::typed(TypeId::I32, Value::Int(id)), Operand::typed(ty, default)];
                    this.call(&scalar_builtin(this.module, ty), ty, &args)
                }),
            ),
            Part::Composite(ty, ref parts) => {
                let args: Vec<Operand> = parts.iter().map(|part| self.part(part)).collect();
                let name = composite_builtin(self.module, &args.iter().flat_map(|arg| arg.ty).collect::<Vec<_>>(), ty);
                Operand::typed(ty, self.call(&name, ty, &args))
            }
        }
    }

    /// Calls a built-in with the convention of the function that it replaces, and declares it if need be.
    fn call(&mut self, name: &str, result: TypeId, args: &[Operand]) -> Value {
        let module = &mut *self.module;
        let Symbol { modifiers, line, .. } = module.symbols[self.read.function];
        let convention = crate::gpu::kernels::ordinary_convention(module, modifiers);
        let callee = module.find_symbol(name).unwrap_or_else(|| {
            let declaration = Symbol {
                name: Name::Named(module.pools.str(name)),
                line,
                linkage: Linkage::External,
                modifiers: module.pools.with_calling_convention(Attrs::EMPTY, convention),
                ty: module.function_type(result, &args.iter().flat_map(|arg| arg.ty).collect::<Vec<_>>(), false),
                properties: Attrs::EMPTY,
                attachments: Vec::new(),
                kind: SymbolKind::Function(Function::declared(args.iter().map(|_| Attrs::EMPTY))),
            };
            module.add_symbol(declaration)
        });
        let convention = module.pools.calling_convention(module.symbols[callee].modifiers);
        let flags = module.pools.with_calling_convention(Attrs::EMPTY, convention);
        let inst = self.emitter.function.new_inst(
            Opcode::Call,
            self.emitter.line,
            &[&[Operand::bare(Value::Symbol(callee))], args].concat(),
        );
        let local = self.emitter.function.new_local();
        self.emitter.keep(Inst { result: Some(local), ty: Some(result), flags, ..inst });
        Value::Local(local)
    }
}
