//! The record of each instruction but calls.

use super::function::Body;
use super::reader::Reader;
use super::symbols::{alignment, required};
use crate::bitcode::codes::{self, decode_signed};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::Record;
use crate::ir::{
    AddrSpace, Atomic, AtomicOperation, Attr, AttrKind, Attrs, Detail, Flag, Flags, Opcode, Operand, Ordering,
    Predicate, Qualifiers, SyncScope, TypeId, Value, View,
};
use crate::llvm::Syntax;

pub fn cast_opcode(number: u64) -> Fallible<Opcode> {
    required(number, |code| Opcode::with_code(Syntax::Cast, false, code), "cast")
}

pub fn predicate(number: u64) -> Fallible<Predicate> {
    required(number, Predicate::from_code, "predicate")
}

impl Reader<'_> {
    /// Operations on floats have the numbers of those on integers.
    pub fn binary_opcode(&self, number: u64, ty: TypeId) -> Fallible<Opcode> {
        let opcode = Opcode::with_code(Syntax::Binary, self.module.pools.float_width(ty).is_some(), number);
        opcode.ok_or_else(|| unknown(format!("the binary operation {number}")))
    }
}

/// The operands of a record that are yet to be read.
pub(super) struct Rest<'a>(pub &'a [u64]);

impl Rest<'_> {
    #[inline]
    pub fn next(&mut self) -> Fallible<u64> {
        self.0
            .split_off_first()
            .copied()
            .ok_or_else(|| damaged("the record of an instruction is too short"))
    }

    /// An operand that is left out when it is zero, or that older releases do not have.
    pub fn next_or_zero(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The flag, if the operand that stands for it is set.
fn flag_if(flag: Flag, operand: u64) -> Flags {
    if operand != 0 { flag.into() } else { Flags::NONE }
}

impl Body<'_, '_> {
    /// A value, which is followed by its type if it is defined later.
    #[inline]
    pub fn value_and_type(&mut self, rest: &mut Rest) -> Fallible<Operand> {
        let number = self.absolute(rest.next()?);
        let ty = if number < self.next_value() {
            None
        } else {
            Some(self.ty(rest)?)
        };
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

    fn flagged(&mut self, opcode: Opcode, rest: &mut Rest) -> Fallible<Qualifiers> {
        Ok(Qualifiers::with_flags(self.reader.flags(opcode, rest.next_or_zero())?))
    }

    /// The flags of an instruction that may have any type. LLVM passes over them on integers and pointers.
    fn fast_math(&mut self, opcode: Opcode, ty: TypeId, rest: &mut Rest) -> Fallible<Qualifiers> {
        let (qualifiers, pools) = (self.flagged(opcode, rest)?, &self.reader.module.pools);
        Ok(if pools.int_width(ty).is_some() || pools.pointer_space(ty).is_some() {
            Qualifiers::default()
        } else {
            qualifiers
        })
    }

    #[inline]
    pub fn instruction(&mut self, record: &Record) -> Fallible {
        let rest = &mut Rest(&record.operands);
        let (mut list, pairs): (Vec<Operand>, Vec<[Operand; 2]>);
        list = std::mem::take(&mut self.reader.local.list);
        list.clear();
        let (view, qualifiers) = match record.code {
            codes::FUNC_CODE_INST_CALL | codes::FUNC_CODE_INST_INVOKE | codes::FUNC_CODE_INST_CALLBR => {
                return self.call(record.code, rest, list);
            }
            codes::FUNC_CODE_OPERAND_BUNDLE => return self.bundle(rest),
            codes::FUNC_CODE_INST_LOAD | codes::FUNC_CODE_INST_LOADATOMIC => {
                let (pointer, ty) = (self.value_and_type(rest)?, self.ty(rest)?);
                (
                    View::Load { ty, pointer },
                    self.access(record.code == codes::FUNC_CODE_INST_LOADATOMIC, rest)?,
                )
            }
            codes::FUNC_CODE_INST_STORE | codes::FUNC_CODE_INST_STOREATOMIC => {
                let (pointer, value) = (self.value_and_type(rest)?, self.value_and_type(rest)?);
                (
                    View::Store { value, pointer },
                    self.access(record.code == codes::FUNC_CODE_INST_STOREATOMIC, rest)?,
                )
            }
            codes::FUNC_CODE_INST_BINOP => {
                let left = self.value_and_type(rest)?;
                let right = self.value_of(left.value_type(), rest)?;
                let opcode = self.reader.binary_opcode(rest.next()?, left.value_type())?;
                (View::Binary { opcode, left, right }, self.flagged(opcode, rest)?)
            }
            codes::FUNC_CODE_INST_CAST => {
                let (value, to, opcode) = (self.value_and_type(rest)?, self.ty(rest)?, cast_opcode(rest.next()?)?);
                (View::Cast { opcode, value, to }, self.flagged(opcode, rest)?)
            }
            codes::FUNC_CODE_INST_CMP2 => {
                let left = self.value_and_type(rest)?;
                let (right, predicate) = (self.value_of(left.value_type(), rest)?, predicate(rest.next()?)?);
                (
                    View::Compare { predicate, left, right },
                    self.flagged(predicate.opcode(), rest)?,
                )
            }
            codes::FUNC_CODE_INST_GEP => {
                let (qualifiers, source, pointer) = (
                    self.flagged(Opcode::GetElementPtr, rest)?,
                    self.ty(rest)?,
                    self.value_and_type(rest)?,
                );
                while !rest.is_empty() {
                    list.push(self.value_and_type(rest)?);
                }
                (
                    View::GetElementPtr {
                        source,
                        pointer,
                        indices: &list,
                    },
                    qualifiers,
                )
            }
            codes::FUNC_CODE_INST_VSELECT => {
                let then = self.value_and_type(rest)?;
                let (otherwise, condition) = (self.value_of(then.value_type(), rest)?, self.value_and_type(rest)?);
                (
                    View::Select {
                        condition,
                        then,
                        otherwise,
                    },
                    self.fast_math(Opcode::Select, then.value_type(), rest)?,
                )
            }
            codes::FUNC_CODE_INST_UNOP => match (self.value_and_type(rest)?, rest.next()?) {
                (value, 0) => (
                    View::Unary {
                        opcode: Opcode::FNeg,
                        value,
                    },
                    self.flagged(Opcode::FNeg, rest)?,
                ),
                (_, number) => return Err(unknown(format!("the unary operation {number}"))),
            },
            codes::FUNC_CODE_INST_FREEZE => (
                View::Unary {
                    opcode: Opcode::Freeze,
                    value: self.value_and_type(rest)?,
                },
                Qualifiers::default(),
            ),
            codes::FUNC_CODE_INST_EXTRACTELT => (
                View::ExtractElement {
                    vector: self.value_and_type(rest)?,
                    index: self.value_and_type(rest)?,
                },
                Qualifiers::default(),
            ),
            codes::FUNC_CODE_INST_INSERTELT => {
                let vector = self.value_and_type(rest)?;
                let element = self.value_of(self.reader.module.pools.scalar_of(vector.value_type()), rest)?;
                (
                    View::InsertElement {
                        vector,
                        element,
                        index: self.value_and_type(rest)?,
                    },
                    Qualifiers::default(),
                )
            }
            codes::FUNC_CODE_INST_SHUFFLEVEC => {
                let left = self.value_and_type(rest)?;
                (
                    View::ShuffleVector {
                        left,
                        right: self.value_of(left.value_type(), rest)?,
                        mask: self.value_and_type(rest)?,
                    },
                    Qualifiers::default(),
                )
            }
            codes::FUNC_CODE_INST_EXTRACTVAL => {
                let aggregate = self.value_and_type(rest)?;
                list = self.indices(rest)?;
                (
                    View::ExtractValue {
                        aggregate,
                        indices: &list,
                    },
                    Qualifiers::default(),
                )
            }
            codes::FUNC_CODE_INST_INSERTVAL => {
                let (aggregate, element) = (self.value_and_type(rest)?, self.value_and_type(rest)?);
                list = self.indices(rest)?;
                (
                    View::InsertValue {
                        aggregate,
                        element,
                        indices: &list,
                    },
                    Qualifiers::default(),
                )
            }
            codes::FUNC_CODE_INST_RET => (
                View::Return {
                    value: if rest.is_empty() {
                        None
                    } else {
                        Some(self.value_and_type(rest)?)
                    },
                },
                Qualifiers::default(),
            ),
            codes::FUNC_CODE_INST_BR => match self.target(rest)? {
                target if rest.is_empty() => (View::Jump { target }, Qualifiers::default()),
                then => (
                    View::Branch {
                        then,
                        otherwise: self.target(rest)?,
                        condition: self.value_of(TypeId::I1, rest)?,
                    },
                    Qualifiers::default(),
                ),
            },
            codes::FUNC_CODE_INST_SWITCH => {
                let ty = self.ty(rest)?;
                let (value, default) = (self.value_of(ty, rest)?, self.target(rest)?);
                pairs = self.all(rest, |body, rest| {
                    Ok([body.reader.constant(rest.next()?)?, body.target(rest)?])
                })?;
                (
                    View::Switch {
                        value,
                        default,
                        cases: &pairs,
                    },
                    Qualifiers::default(),
                )
            }
            codes::FUNC_CODE_INST_PHI => {
                let ty = self.ty(rest)?;
                let mut entries = Rest(rest.0.split_off(..rest.0.len() & !1).unwrap_or_default());
                pairs = self.all(&mut entries, |body, rest| {
                    let number = body.absolute(decode_signed(rest.next()?) as u64);
                    Ok([body.reader.value(number, Some(ty))?, body.destination(rest)?])
                })?;
                (
                    View::Phi { ty, incoming: &pairs },
                    self.fast_math(Opcode::Phi, ty, rest)?,
                )
            }
            codes::FUNC_CODE_INST_ALLOCA => self.alloca(rest)?,
            codes::FUNC_CODE_INST_CMPXCHG => self.exchange(rest)?,
            codes::FUNC_CODE_INST_ATOMICRMW | codes::FUNC_CODE_INST_ATOMICRMW_OLD => {
                self.atomic_update(record.code, rest)?
            }
            code => {
                let (opcode, ty, qualifiers);
                (opcode, ty, list, qualifiers) = self.other(code, rest)?;
                (
                    View::Other {
                        opcode,
                        ty,
                        operands: &list,
                    },
                    qualifiers,
                )
            }
        };
        if !rest.is_empty() {
            return Err(unknown(format!(
                "more operands in the instruction record {}",
                record.code
            )));
        }
        self.emit(view, qualifiers)?;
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
        self.all(rest, |body, rest| {
            Ok(Operand::bare(body.reader.pools().int(rest.next()?.into())))
        })
    }

    fn atomic(&mut self, ordering: u64, scope: u64) -> Fallible<Atomic> {
        let name = match self.reader.index.sync_scopes.get(scope as usize) {
            Some(name) => name,
            None => required(scope, |scope| codes::FIXED_SCOPES.get(scope as usize), "scope")?.as_bytes(),
        };
        let ordering = required(ordering, Ordering::from_code, "ordering")?;
        Ok(Atomic::new(ordering, SyncScope(self.reader.module.pools.str(name))))
    }

    #[inline]
    fn access(&mut self, is_atomic: bool, rest: &mut Rest) -> Fallible<Qualifiers> {
        let (align, flags) = (alignment(rest.next()?)?, flag_if(Flag::Volatile, rest.next()?));
        let detail = if is_atomic {
            Detail::from(self.atomic(rest.next()?, rest.next()?)?)
        } else {
            Detail::None
        };
        Ok(Qualifiers {
            align,
            flags,
            detail,
            attrs: Attrs::EMPTY,
        })
    }

    fn alloca(&mut self, rest: &mut Rest) -> Fallible<(View<'static>, Qualifiers)> {
        let (ty, count_type) = (self.ty(rest)?, self.ty(rest)?);
        let (count, packed) = (self.reader.value(rest.next()?, Some(count_type))?, rest.next()?);
        if packed & codes::ALLOCA_HAS_TYPE == 0 {
            return Err(unknown("an `alloca` without its type"));
        }
        let align = alignment(packed & 31 | packed >> 8 << 5)?;
        let space = if rest.is_empty() {
            self.reader.index.stack_space
        } else {
            Some(AddrSpace(rest.next()? as u32))
        };
        let flags = self
            .reader
            .flags(Opcode::Alloca, packed & 0xE0 & !codes::ALLOCA_HAS_TYPE)?;
        let count = (count != Operand::typed(TypeId::I32, Value::Int(1))).then_some(count);
        let view = View::Alloca {
            ty,
            count,
            space: space.unwrap_or(AddrSpace::DEFAULT),
        };
        Ok((
            view,
            Qualifiers {
                align,
                ..Qualifiers::with_flags(flags)
            },
        ))
    }

    fn exchange(&mut self, rest: &mut Rest) -> Fallible<(View<'static>, Qualifiers)> {
        let (pointer, expected) = (self.value_and_type(rest)?, self.value_and_type(rest)?);
        let new = self.value_of(expected.value_type(), rest)?;
        let (volatile, mut atomic) = (
            flag_if(Flag::Volatile, rest.next()?),
            self.atomic(rest.next()?, rest.next()?)?,
        );
        atomic.failure_ordering = Some(required(rest.next()?, Ordering::from_code, "ordering")?);
        let flags = volatile | flag_if(Flag::Weak, rest.next()?);
        let qualifiers = Qualifiers {
            flags,
            ..Qualifiers::atomic(atomic, alignment(rest.next_or_zero())?)
        };
        Ok((View::CmpXchg { pointer, expected, new }, qualifiers))
    }

    fn atomic_update(&mut self, code: u32, rest: &mut Rest) -> Fallible<(View<'static>, Qualifiers)> {
        let pointer = self.value_and_type(rest)?;
        let value = match self.reader.module.pools.pointee(pointer.value_type()) {
            _ if code == codes::FUNC_CODE_INST_ATOMICRMW => self.value_and_type(rest)?,
            Some(ty) => self.value_of(ty, rest)?,
            None => return Err(damaged("an `atomicrmw` has no type")),
        };
        let number = rest.next()?;
        let operation = required(
            number & !codes::RMW_ELEMENTWISE_FLAG,
            AtomicOperation::from_code,
            "atomic operation",
        )?;
        let flags =
            flag_if(Flag::Elementwise, number & codes::RMW_ELEMENTWISE_FLAG) | flag_if(Flag::Volatile, rest.next()?);
        let atomic = Atomic {
            operation: Some(operation),
            ..self.atomic(rest.next()?, rest.next()?)?
        };
        let qualifiers = Qualifiers {
            flags,
            ..Qualifiers::atomic(atomic, alignment(rest.next_or_zero())?)
        };
        Ok((View::AtomicRmw { pointer, value }, qualifiers))
    }

    /// The pad that a pad or a return belongs to.
    fn pad(&mut self, rest: &mut Rest) -> Fallible<Operand> {
        let token = self
            .reader
            .pools()
            .ty(crate::ir::Type::Primitive(crate::ir::Primitive::Token));
        Ok(Operand::bare(self.value_of(token, rest)?.value))
    }

    fn unwinding(&self, rest: &mut Rest) -> Fallible<Operand> {
        if rest.is_empty() {
            Ok(Operand::bare(Value::Nothing))
        } else {
            self.destination(rest)
        }
    }

    /// The instructions that have no named parts: their opcode, type and operands.
    fn other(&mut self, code: u32, rest: &mut Rest) -> Fallible<(Opcode, Option<TypeId>, Vec<Operand>, Qualifiers)> {
        let (mut ty, mut operands, mut qualifiers) = (None, Vec::new(), Qualifiers::default());
        let opcode = match code {
            codes::FUNC_CODE_INST_UNREACHABLE => Opcode::Unreachable,
            codes::FUNC_CODE_INST_RESUME => {
                operands.push(self.value_and_type(rest)?);
                Opcode::Resume
            }
            codes::FUNC_CODE_INST_FENCE => {
                qualifiers.detail = Detail::from(self.atomic(rest.next()?, rest.next()?)?);
                Opcode::Fence
            }
            codes::FUNC_CODE_INST_VAARG => {
                operands.push(self.value_of(self.ty(rest)?, rest)?);
                ty = Some(self.ty(rest)?);
                Opcode::VaArg
            }
            codes::FUNC_CODE_INST_INDIRECTBR => {
                operands.push(self.value_of(self.ty(rest)?, rest)?);
                operands.extend(self.all(rest, |body, rest| body.destination(rest))?);
                Opcode::IndirectBr
            }
            codes::FUNC_CODE_INST_LANDINGPAD => {
                ty = Some(self.ty(rest)?);
                qualifiers.flags = flag_if(Flag::Cleanup, rest.next()?);
                for _ in 0..rest.next()? {
                    let clause = if rest.next()? == 0 {
                        AttrKind::Catch
                    } else {
                        AttrKind::Filter
                    };
                    let attrs = self.reader.pools().list(&[Attr::Enum(clause)]);
                    operands.push(Operand {
                        attrs,
                        ..self.value_and_type(rest)?
                    });
                }
                Opcode::LandingPad
            }
            codes::FUNC_CODE_INST_CATCHPAD | codes::FUNC_CODE_INST_CLEANUPPAD => {
                operands.push(self.pad(rest)?);
                for _ in 0..rest.next()? {
                    operands.push(self.value_and_type(rest)?);
                }
                if code == codes::FUNC_CODE_INST_CATCHPAD {
                    Opcode::CatchPad
                } else {
                    Opcode::CleanupPad
                }
            }
            codes::FUNC_CODE_INST_CATCHSWITCH => {
                operands.push(self.pad(rest)?);
                for _ in 0..rest.next()? {
                    operands.push(self.destination(rest)?);
                }
                operands.push(self.unwinding(rest)?);
                Opcode::CatchSwitch
            }
            codes::FUNC_CODE_INST_CATCHRET | codes::FUNC_CODE_INST_CLEANUPRET => {
                operands.extend([self.pad(rest)?, self.unwinding(rest)?]);
                if code == codes::FUNC_CODE_INST_CATCHRET {
                    Opcode::CatchRet
                } else {
                    Opcode::CleanupRet
                }
            }
            _ => return Err(unknown(format!("the instruction record {code}"))),
        };
        Ok((opcode, ty, operands, qualifiers))
    }
}
