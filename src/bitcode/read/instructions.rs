//! The record of each instruction but calls.

use super::function::Body;
use super::reader::Reader;
use super::symbols::{alignment, word_at};
use crate::bitcode::codes::{self, decode_signed, inst};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::Record;
use crate::ir::{AddrSpace, Attr, Attrs, Opcode, Operand, TypeId, Value, View};

pub fn cast_opcode(number: u64) -> Fallible<Opcode> {
    codes::CASTS.get(number as usize).copied().ok_or_else(|| unknown(format!("the cast {number}")))
}

/// The opcode and the word of a predicate.
pub fn comparison(predicate: u64) -> Fallible<(Opcode, &'static str)> {
    match predicate.checked_sub(codes::FIRST_INTEGER_PREDICATE) {
        Some(position) => Ok((Opcode::ICmp, word_at(&codes::INTEGER_PREDICATES, position, "integer predicate")?)),
        None => Ok((Opcode::FCmp, word_at(&codes::FLOAT_PREDICATES, predicate, "predicate")?)),
    }
}

impl Reader<'_> {
    /// Operations on floats have the numbers of those on integers.
    pub fn binary_opcode(&self, number: u64, ty: TypeId) -> Fallible<Opcode> {
        let opcode = match self.module.pools.float_width(ty) {
            Some(_) => codes::meaning(&codes::FLOAT_OPERATIONS, number),
            None => codes::INTEGER_OPERATIONS.get(number as usize).copied(),
        };
        opcode.ok_or_else(|| unknown(format!("the binary operation {number}")))
    }
}

/// The operands of a record that are yet to be read.
pub(super) struct Rest<'a>(pub &'a [u64]);

impl Rest<'_> {
    #[inline]
    pub fn next(&mut self) -> Fallible<u64> {
        self.0.split_off_first().copied().ok_or_else(|| damaged("the record of an instruction is too short"))
    }

    /// An operand that is left out when it is zero, or that older releases do not have.
    pub fn next_or_zero(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// An instruction, but for its operands.
struct Words {
    flags: Attrs,
    suffix: Attrs,
}

const NO_WORDS: Words = Words { flags: Attrs::EMPTY, suffix: Attrs::EMPTY };

impl Body<'_, '_> {
    /// A value, which is followed by its type if it is defined later.
    #[inline]
    pub fn value_and_type(&mut self, rest: &mut Rest) -> Fallible<Operand> {
        let number = self.absolute(rest.next()?);
        let ty = if number < self.next_value() { None } else { Some(self.ty(rest)?) };
        self.reader.value(number, ty)
    }

    /// A value whose type is known.
    #[inline]
    pub fn value_of(&mut self, ty: TypeId, rest: &mut Rest) -> Fallible<Operand> {
        self.reader.value(self.absolute(rest.next()?), Some(ty))
    }

    #[inline]
    pub fn ty(&self, rest: &mut Rest) -> Fallible<TypeId> {
        self.reader.index.types.get(rest.next()?)
    }

    /// A block, as a branch has it.
    fn target(&self, rest: &mut Rest) -> Fallible<Operand> {
        Ok(Operand::typed(TypeId::LABEL, self.block(rest.next()?)?))
    }

    /// A block where the text gives it no type.
    pub fn destination(&self, rest: &mut Rest) -> Fallible<Operand> {
        Ok(Operand::bare(self.block(rest.next()?)?))
    }

    fn flagged(&mut self, opcode: Opcode, rest: &mut Rest) -> Fallible<Words> {
        Ok(Words { flags: self.reader.flags(opcode, rest.next_or_zero(), "")?, ..NO_WORDS })
    }

    /// The flags of an instruction that may have any type. LLVM passes over them on integers and pointers.
    fn fast_math(&mut self, opcode: Opcode, ty: TypeId, rest: &mut Rest) -> Fallible<Words> {
        let (words, pools) = (self.flagged(opcode, rest)?, &self.reader.module.pools);
        Ok(if pools.int_width(ty).is_some() || pools.pointer_space(ty).is_some() { NO_WORDS } else { words })
    }

    #[inline]
    pub fn instruction(&mut self, record: &Record) -> Fallible {
        let rest = &mut Rest(&record.operands);
        let (mut list, pairs): (Vec<Operand>, Vec<[Operand; 2]>);
        list = std::mem::take(&mut self.reader.local.list);
        list.clear();
        let (view, Words { flags, suffix }) = match record.code {
            inst::CALL | inst::INVOKE | inst::CALL_BR => return self.call(record.code, rest, list),
            inst::BUNDLE => return self.bundle(rest),
            inst::LOAD | inst::ATOMIC_LOAD => {
                let (pointer, ty) = (self.value_and_type(rest)?, self.ty(rest)?);
                (View::Load { ty, pointer }, self.access(record.code == inst::ATOMIC_LOAD, rest)?)
            }
            inst::STORE | inst::ATOMIC_STORE => {
                let (pointer, value) = (self.value_and_type(rest)?, self.value_and_type(rest)?);
                (View::Store { value, pointer }, self.access(record.code == inst::ATOMIC_STORE, rest)?)
            }
            inst::BINARY => {
                let left = self.value_and_type(rest)?;
                let right = self.value_of(left.value_type(), rest)?;
                let opcode = self.reader.binary_opcode(rest.next()?, left.value_type())?;
                (View::Binary { opcode, left, right }, self.flagged(opcode, rest)?)
            }
            inst::CAST => {
                let (value, to, opcode) = (self.value_and_type(rest)?, self.ty(rest)?, cast_opcode(rest.next()?)?);
                (View::Cast { opcode, value, to }, self.flagged(opcode, rest)?)
            }
            inst::COMPARE => {
                let left = self.value_and_type(rest)?;
                let (right, (opcode, predicate)) = (self.value_of(left.value_type(), rest)?, comparison(rest.next()?)?);
                (
                    View::Compare { opcode, left, right },
                    Words { flags: self.reader.flags(opcode, rest.next_or_zero(), predicate)?, ..NO_WORDS },
                )
            }
            inst::GEP => {
                let (words, source, pointer) =
                    (self.flagged(Opcode::GetElementPtr, rest)?, self.ty(rest)?, self.value_and_type(rest)?);
                while !rest.is_empty() {
                    list.push(self.value_and_type(rest)?);
                }
                (View::GetElementPtr { source, pointer, indices: &list }, words)
            }
            inst::SELECT => {
                let then = self.value_and_type(rest)?;
                let (otherwise, condition) = (self.value_of(then.value_type(), rest)?, self.value_and_type(rest)?);
                (View::Select { condition, then, otherwise }, self.fast_math(Opcode::Select, then.value_type(), rest)?)
            }
            inst::UNARY => match (self.value_and_type(rest)?, rest.next()?) {
                (value, 0) => (View::Unary { opcode: Opcode::FNeg, value }, self.flagged(Opcode::FNeg, rest)?),
                (_, number) => return Err(unknown(format!("the unary operation {number}"))),
            },
            inst::FREEZE => (View::Unary { opcode: Opcode::Freeze, value: self.value_and_type(rest)? }, NO_WORDS),
            inst::EXTRACT_ELEMENT => (
                View::ExtractElement { vector: self.value_and_type(rest)?, index: self.value_and_type(rest)? },
                NO_WORDS,
            ),
            inst::INSERT_ELEMENT => {
                let vector = self.value_and_type(rest)?;
                let element = self.value_of(self.reader.module.pools.scalar_of(vector.value_type()), rest)?;
                (View::InsertElement { vector, element, index: self.value_and_type(rest)? }, NO_WORDS)
            }
            inst::SHUFFLE => {
                let left = self.value_and_type(rest)?;
                (
                    View::ShuffleVector {
                        left,
                        right: self.value_of(left.value_type(), rest)?,
                        mask: self.value_and_type(rest)?,
                    },
                    NO_WORDS,
                )
            }
            inst::EXTRACT_VALUE => {
                let aggregate = self.value_and_type(rest)?;
                list = self.indices(rest)?;
                (View::ExtractValue { aggregate, indices: &list }, NO_WORDS)
            }
            inst::INSERT_VALUE => {
                let (aggregate, element) = (self.value_and_type(rest)?, self.value_and_type(rest)?);
                list = self.indices(rest)?;
                (View::InsertValue { aggregate, element, indices: &list }, NO_WORDS)
            }
            inst::RET => (
                View::Return { value: if rest.is_empty() { None } else { Some(self.value_and_type(rest)?) } },
                NO_WORDS,
            ),
            inst::BR => match self.target(rest)? {
                target if rest.is_empty() => (View::Jump { target }, NO_WORDS),
                then => (
                    View::Branch { then, otherwise: self.target(rest)?, condition: self.value_of(TypeId::I1, rest)? },
                    NO_WORDS,
                ),
            },
            inst::SWITCH => {
                let ty = self.ty(rest)?;
                let (value, default) = (self.value_of(ty, rest)?, self.target(rest)?);
                pairs = self.all(rest, |body, rest| Ok([body.reader.constant(rest.next()?)?, body.target(rest)?]))?;
                (View::Switch { value, default, cases: &pairs }, NO_WORDS)
            }
            inst::PHI => {
                let ty = self.ty(rest)?;
                let mut entries = Rest(rest.0.split_off(..rest.0.len() & !1).unwrap_or_default());
                pairs = self.all(&mut entries, |body, rest| {
                    let number = body.absolute(decode_signed(rest.next()?) as u64);
                    Ok([body.reader.value(number, Some(ty))?, body.destination(rest)?])
                })?;
                (View::Phi { ty, incoming: &pairs }, self.fast_math(Opcode::Phi, ty, rest)?)
            }
            inst::ALLOCA => self.alloca(rest)?,
            inst::CMPXCHG => self.exchange(rest)?,
            inst::ATOMIC_RMW | inst::ATOMIC_RMW_7 => self.atomic_update(record.code, rest)?,
            code => {
                let (opcode, ty, words);
                (opcode, ty, list, words) = self.other(code, rest)?;
                (View::Other { opcode, ty, operands: &list }, words)
            }
        };
        if !rest.is_empty() {
            return Err(unknown(format!("more operands in the instruction record {}", record.code)));
        }
        self.emit(view, flags, suffix)?;
        self.reader.local.list = list;
        Ok(())
    }

    /// Reads things until the record ends.
    pub fn all<T>(
        &mut self,
        rest: &mut Rest,
        mut one: impl FnMut(&mut Self, &mut Rest) -> Fallible<T>,
    ) -> Fallible<Vec<T>> {
        let mut all = Vec::with_capacity(rest.0.len());
        while !rest.is_empty() {
            all.push(one(self, rest)?);
        }
        Ok(all)
    }

    fn indices(&mut self, rest: &mut Rest) -> Fallible<Vec<Operand>> {
        if rest.is_empty() {
            return Err(damaged("an index is missing"));
        }
        self.all(rest, |body, rest| Ok(Operand::bare(body.reader.pools().int(rest.next()?.into()))))
    }

    fn words(&mut self, words: &[(bool, &str)]) -> Attrs {
        let pools = self.reader.pools();
        let attrs: Vec<Attr> =
            words.iter().filter(|(is_there, _)| *is_there).map(|(_, word)| pools.word(word)).collect();
        pools.list(&attrs)
    }

    /// What follows the operands of an atomic instruction.
    fn ordered(&mut self, scope: u64, orderings: &[u64], stored_alignment: u64) -> Fallible<Attrs> {
        let scope = match self.reader.index.sync_scopes.get(scope as usize) {
            Some(name) => name,
            None => word_at(&codes::FIXED_SCOPES, scope, "scope")?.as_bytes(),
        };
        let pools = &mut self.reader.module.pools;
        let mut suffix = Vec::new();
        if !scope.is_empty() {
            suffix.push(pools.applied_to_string("syncscope", scope));
        }
        for &ordering in orderings {
            suffix.push(pools.word(word_at(&codes::ORDERINGS[1..], ordering.wrapping_sub(1), "ordering after")?));
        }
        suffix.extend(alignment(stored_alignment)?);
        Ok(pools.list(&suffix))
    }

    #[inline]
    fn access(&mut self, is_atomic: bool, rest: &mut Rest) -> Fallible<Words> {
        let (alignment, is_volatile) = (rest.next()?, rest.next()? != 0);
        let flags = if is_atomic || is_volatile {
            self.words(&[(is_atomic, "atomic"), (is_volatile, "volatile")])
        } else {
            Attrs::EMPTY
        };
        if !is_atomic {
            return Ok(Words { flags, suffix: self.aligned(alignment)? });
        }
        let (ordering, scope) = (rest.next()?, rest.next()?);
        Ok(Words { flags, suffix: self.ordered(scope, &[ordering], alignment)? })
    }

    fn alloca(&mut self, rest: &mut Rest) -> Fallible<(View<'static>, Words)> {
        let (ty, count_type) = (self.ty(rest)?, self.ty(rest)?);
        let (count, packed) = (self.reader.value(rest.next()?, Some(count_type))?, rest.next()?);
        if packed & codes::ALLOCA_HAS_TYPE == 0 {
            return Err(unknown("an `alloca` without its type"));
        }
        let mut suffix = self.aligned(packed & 31 | packed >> 8 << 5)?;
        let space = if rest.is_empty() { self.reader.index.stack_space } else { Some(AddrSpace(rest.next()? as u32)) };
        if let Some(space) = space.filter(|&space| space != AddrSpace::DEFAULT) {
            suffix = self.reader.pools().edited(suffix, |suffix, _| suffix.push(Attr::AddrSpace(space)));
        }
        let flags = self.reader.flags(Opcode::Alloca, packed & 0xE0 & !codes::ALLOCA_HAS_TYPE, "")?;
        let count = (count != Operand::typed(TypeId::I32, Value::Int(1))).then_some(count);
        Ok((View::Alloca { ty, count }, Words { flags, suffix }))
    }

    fn exchange(&mut self, rest: &mut Rest) -> Fallible<(View<'static>, Words)> {
        let (pointer, expected) = (self.value_and_type(rest)?, self.value_and_type(rest)?);
        let new = self.value_of(expected.value_type(), rest)?;
        let (is_volatile, success, scope, failure, is_weak) =
            (rest.next()? != 0, rest.next()?, rest.next()?, rest.next()?, rest.next()? != 0);
        let flags = self.words(&[(is_weak, "weak"), (is_volatile, "volatile")]);
        Ok((
            View::CmpXchg { pointer, expected, new },
            Words { flags, suffix: self.ordered(scope, &[success, failure], rest.next_or_zero())? },
        ))
    }

    fn atomic_update(&mut self, code: u32, rest: &mut Rest) -> Fallible<(View<'static>, Words)> {
        let pointer = self.value_and_type(rest)?;
        let value = match self.reader.module.pools.pointee(pointer.value_type()) {
            _ if code == inst::ATOMIC_RMW => self.value_and_type(rest)?,
            Some(ty) => self.value_of(ty, rest)?,
            None => return Err(damaged("an `atomicrmw` has no type")),
        };
        let operation = word_at(&codes::ATOMIC_OPERATIONS, rest.next()?, "atomic operation")?;
        let (is_volatile, ordering, scope) = (rest.next()? != 0, rest.next()?, rest.next()?);
        let flags = self.words(&[(is_volatile, "volatile"), (true, operation)]);
        Ok((
            View::AtomicRmw { pointer, value },
            Words { flags, suffix: self.ordered(scope, &[ordering], rest.next_or_zero())? },
        ))
    }

    /// The pad that a pad or a return belongs to.
    fn pad(&mut self, rest: &mut Rest) -> Fallible<Operand> {
        let token = self.reader.pools().ty(crate::ir::Type::Primitive(crate::ir::Primitive::Token));
        Ok(Operand::bare(self.value_of(token, rest)?.value))
    }

    fn unwinding(&self, rest: &mut Rest) -> Fallible<Operand> {
        if rest.is_empty() { Ok(Operand::bare(Value::Nothing)) } else { self.destination(rest) }
    }

    /// The instructions that have no named parts: their opcode, type and operands.
    fn other(&mut self, code: u32, rest: &mut Rest) -> Fallible<(Opcode, Option<TypeId>, Vec<Operand>, Words)> {
        let (mut ty, mut operands, mut words) = (None, Vec::new(), NO_WORDS);
        let opcode = match code {
            inst::UNREACHABLE => Opcode::Unreachable,
            inst::RESUME => {
                operands.push(self.value_and_type(rest)?);
                Opcode::Resume
            }
            inst::FENCE => {
                let (ordering, scope) = (rest.next()?, rest.next()?);
                words.suffix = self.ordered(scope, &[ordering], 0)?;
                Opcode::Fence
            }
            inst::VA_ARG => {
                operands.push(self.value_of(self.ty(rest)?, rest)?);
                ty = Some(self.ty(rest)?);
                Opcode::VaArg
            }
            inst::INDIRECT_BR => {
                operands.push(self.value_of(self.ty(rest)?, rest)?);
                operands.extend(self.all(rest, |body, rest| body.destination(rest))?);
                Opcode::IndirectBr
            }
            inst::LANDING_PAD => {
                ty = Some(self.ty(rest)?);
                words.suffix = self.words(&[(rest.next()? != 0, "cleanup")]);
                for _ in 0..rest.next()? {
                    let attrs = self.words(&[(true, if rest.next()? == 0 { "catch" } else { "filter" })]);
                    operands.push(Operand { attrs, ..self.value_and_type(rest)? });
                }
                Opcode::LandingPad
            }
            inst::CATCH_PAD | inst::CLEANUP_PAD => {
                operands.push(self.pad(rest)?);
                for _ in 0..rest.next()? {
                    operands.push(self.value_and_type(rest)?);
                }
                if code == inst::CATCH_PAD { Opcode::CatchPad } else { Opcode::CleanupPad }
            }
            inst::CATCH_SWITCH => {
                operands.push(self.pad(rest)?);
                for _ in 0..rest.next()? {
                    operands.push(self.destination(rest)?);
                }
                operands.push(self.unwinding(rest)?);
                Opcode::CatchSwitch
            }
            inst::CATCH_RET | inst::CLEANUP_RET => {
                operands.extend([self.pad(rest)?, self.unwinding(rest)?]);
                if code == inst::CATCH_RET { Opcode::CatchRet } else { Opcode::CleanupRet }
            }
            _ => return Err(unknown(format!("the instruction record {code}"))),
        };
        Ok((opcode, ty, operands, words))
    }
}
