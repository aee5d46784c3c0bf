//! The records of `call`, `invoke` and `callbr`, and of their bundles.

use super::function::Body;
use super::instructions::Rest;
use crate::bitcode::codes::{self, call, inst};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::ir::{
    AddrSpace, Attrs, Call, Constant, DebugStyle, Keyword, Opcode, Operand, Tail, Type, TypeId, Value, View,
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
        let bundle = Constant::Bundle { tag, operands: pools.list(&operands) };
        self.bundles.push(Operand::bare(pools.constant(bundle)));
        Ok(())
    }

    #[inline]
    fn argument(&mut self, ty: TypeId, rest: &mut Rest) -> Fallible<Operand> {
        match ty {
            TypeId::LABEL => Ok(Operand::typed(ty, self.block(rest.next()?)?)),
            TypeId::METADATA => Ok(Operand::typed(ty, self.reader.metadata_operand(self.absolute(rest.next()?))?)),
            _ => self.value_of(ty, rest),
        }
    }

    /// `args` is an empty buffer.
    pub fn call(&mut self, code: u32, rest: &mut Rest, mut args: Vec<Operand>) -> Fallible {
        let (attributes, marks) = (rest.next()?, rest.next()?);
        let (mut destinations, mut fast_math, mut tail) = (Vec::new(), 0, None);
        let (opcode, convention, has_type) = match code {
            inst::INVOKE => {
                destinations = vec![self.destination(rest)?, self.destination(rest)?];
                (Opcode::Invoke, marks, marks & call::INVOKE_HAS_TYPE)
            }
            inst::CALL_BR => {
                destinations.push(self.destination(rest)?);
                for _ in 0..rest.next()? {
                    destinations.push(self.destination(rest)?);
                }
                (Opcode::CallBr, marks >> 1, marks & call::HAS_TYPE)
            }
            _ => {
                if marks & call::HAS_FAST_MATH != 0 {
                    fast_math = rest.next()?;
                }
                tail = codes::TAILS.into_iter().find(|(_, bit)| marks & bit != 0).map(|(tail, _)| tail);
                (Opcode::Call, marks >> 1, marks & call::HAS_TYPE)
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
            args.push(Operand { attrs: list.param(args.len()), ..self.argument(ty, rest)? });
        }
        while !rest.is_empty() && variadic {
            args.push(Operand { attrs: list.param(args.len()), ..self.value_and_type(rest)? });
        }
        if !rest.is_empty() {
            return Err(damaged("a call has more arguments than its signature"));
        }
        if args.first().is_some_and(|first| first.ty == Some(TypeId::METADATA)) && self.is_debug_intrinsic(callee.value)
        {
            self.reader.module.dialect.debug_style.get_or_insert(DebugStyle::Intrinsics);
        }

        let mut others = std::mem::take(&mut self.bundles);
        if tail == Some(Tail::Required) && self.is_variadic {
            others.insert(0, Operand::bare(Value::Keyword(Keyword::Ellipsis)));
        }
        others.append(&mut destinations);
        let space = self.reader.module.pools.pointer_space(callee.value_type()).unwrap_or(AddrSpace::DEFAULT);
        let flags = self.call_flags(fast_math, convention & call::CONVENTION_MASK, attributes, space)?;
        let call = Call {
            opcode,
            ty: self.reader.module.stated_call_type(signature),
            callee: callee.value,
            args: &args,
            rest: &others,
        };
        self.emit(View::Call(call), flags, list.function)?.tail = tail;
        self.reader.local.list = args;
        Ok(())
    }

    fn is_debug_intrinsic(&self, callee: Value) -> bool {
        callee.as_symbol().is_some_and(|id| {
            self.reader.index.name_of(self.reader.bytes, crate::ir::Id::index(id)).starts_with(b"llvm.dbg.")
        })
    }

    /// The words between a call's opcode and its type.
    fn call_flags(&mut self, fast_math: u64, convention: u64, attributes: u64, space: AddrSpace) -> Fallible<Attrs> {
        let key = [fast_math, convention, attributes, space.0.into()];
        if let Some(&known) = self.reader.words.call_flags.get(&key) {
            return Ok(known);
        }
        let reader = &mut *self.reader;
        let fast_math = reader.flags(Opcode::Call, fast_math, "")?;
        let mut flags = reader.module.pools[fast_math].to_vec();
        flags.extend(reader.convention(convention));
        flags.extend_from_slice(&reader.module.pools[reader.index.attribute_list(attributes)?.result]);
        flags.extend(reader.stated_code_space(space));
        let flags = reader.pools().list(&flags);
        reader.words.call_flags.insert(key, flags);
        Ok(flags)
    }
}
