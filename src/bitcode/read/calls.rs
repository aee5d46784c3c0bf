//! The records of `call`, `invoke` and `callbr`, and of their bundles.

use super::function::Body;
use super::instructions::Rest;
use crate::bitcode::codes;
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::ir::{
    AddrSpace, Attr, Call, Constant, DebugStyle, Detail, Keyword, Opcode, Operand, Qualifiers, Tail, Type, TypeId,
    Value, View,
};

impl Body<'_, '_> {
    pub fn bundle(&mut self, rest: &mut Rest) -> Fallible {
        let tag = *self
            .reader
            .index
            .bundle_tags
            .get(rest.next()? as usize)
            .ok_or_else(|| damaged("the tag of a bundle is not defined"))?;
        let operands = self.all(rest, |body, rest| match rest.0 {
            [codes::METADATA_IN_BUNDLE, ..] => {
                rest.next()?;
                body.argument(TypeId::METADATA, rest)
            }
            _ => body.value_and_type(rest),
        })?;
        let pools = self.reader.pools();
        let bundle = Constant::Bundle {
            tag,
            operands: pools.list(&operands),
        };
        self.bundles.push(Operand::bare(pools.constant(bundle)));
        Ok(())
    }

    #[inline]
    fn argument(&mut self, ty: TypeId, rest: &mut Rest) -> Fallible<Operand> {
        match ty {
            TypeId::LABEL => Ok(Operand::typed(ty, self.block(rest.next()?)?)),
            TypeId::METADATA => Ok(Operand::typed(
                ty,
                self.reader.metadata_operand(self.absolute(rest.next()?))?,
            )),
            _ => self.value_of(ty, rest),
        }
    }

    /// `args` is an empty buffer.
    pub fn call(&mut self, code: u32, rest: &mut Rest, mut args: Vec<Operand>) -> Fallible {
        let (attributes, marks) = (rest.next()?, rest.next()?);
        let (mut destinations, mut fast_math, mut tail) = (Vec::new(), 0, None);
        let (opcode, convention, has_type) = match code {
            codes::FUNC_CODE_INST_INVOKE => {
                destinations = vec![self.destination(rest)?, self.destination(rest)?];
                (Opcode::Invoke, marks, marks & 1 << codes::INVOKE_EXPLICIT_TYPE)
            }
            codes::FUNC_CODE_INST_CALLBR => {
                destinations.push(self.destination(rest)?);
                for _ in 0..rest.next()? {
                    destinations.push(self.destination(rest)?);
                }
                (Opcode::CallBr, marks >> 1, marks & 1 << codes::CALL_EXPLICIT_TYPE)
            }
            _ => {
                if marks & 1 << codes::CALL_FMF != 0 {
                    fast_math = rest.next()?;
                }
                // A `musttail` call has the bit of `tail` too.
                tail = Tail::ALL
                    .iter()
                    .rev()
                    .copied()
                    .find(|tail| marks >> tail.code() & 1 == 1);
                (Opcode::Call, marks >> 1, marks & 1 << codes::CALL_EXPLICIT_TYPE)
            }
        };
        if has_type == 0 {
            return Err(unknown("a call without its type"));
        }
        let (signature, callee) = (self.ty(rest)?, self.value_and_type(rest)?);
        let Type::Function { params, variadic, .. } = self.reader.module.pools[signature] else {
            return Err(damaged("a call has no signature"));
        };

        let list = self.reader.index.attribute_list(attributes)?;

        while let Some(&ty) = self.reader.module.pools[params].get(args.len()) {
            args.push(Operand {
                attrs: list.param(args.len()),
                ..self.argument(ty, rest)?
            });
        }
        while !rest.is_empty() && variadic {
            args.push(Operand {
                attrs: list.param(args.len()),
                ..self.value_and_type(rest)?
            });
        }
        if !rest.is_empty() {
            return Err(damaged("a call has more arguments than its signature"));
        }
        if args.first().is_some_and(|first| first.ty == Some(TypeId::METADATA)) && self.is_debug_intrinsic(callee.value)
        {
            self.reader
                .module
                .dialect
                .debug_style
                .get_or_insert(DebugStyle::Intrinsics);
        }

        let mut others = std::mem::take(&mut self.bundles);
        if tail == Some(Tail::Required) && self.is_variadic {
            others.insert(0, Operand::bare(Value::Keyword(Keyword::Ellipsis)));
        }
        others.append(&mut destinations);
        let space = self
            .reader
            .module
            .pools
            .pointer_space(callee.value_type())
            .unwrap_or(AddrSpace::DEFAULT);
        let mut result_attrs = list.result;
        if let Some(space) = self.reader.stated_code_space(space) {
            result_attrs = self
                .reader
                .pools()
                .edited(result_attrs, |attrs, _| attrs.push(Attr::AddrSpace(space)));
        }
        let qualifiers = Qualifiers {
            align: None,
            flags: self.reader.flags(Opcode::Call, fast_math)?,
            detail: Detail::Call {
                convention: self.reader.convention(convention),
                result_attrs,
            },
            attrs: list.function,
        };
        let call = Call {
            opcode,
            ty: self.reader.module.stated_call_type(signature),
            callee: callee.value,
            args: &args,
            rest: &others,
        };
        self.emit(View::Call(call), qualifiers)?.tail = tail;
        self.reader.local.list = args;
        Ok(())
    }

    fn is_debug_intrinsic(&self, callee: Value) -> bool {
        callee.as_symbol().is_some_and(|id| {
            self.reader
                .index
                .name_of(self.reader.bytes, crate::ir::Id::index(id))
                .starts_with(b"llvm.dbg.")
        })
    }
}
