//! Turns the public form of an instruction into the module's own, and refuses one that has no such form.

use super::{Builder, Call, Opcode, Qualifiers, View};
use crate::Error;
use crate::api::edit::refusal;
use crate::ir::{self, Attr, AttrKind, Detail, Operand, Primitive, TypeId, Value};
use crate::llvm::DebugNode;

/// An instruction or a constant expression, with the operands as the module stores them.
pub(super) struct Lowered {
    pub opcode: Opcode,
    /// What the parts say of it: a predicate or an address space.
    pub detail: Option<Detail>,
    pub ty: Option<TypeId>,
    pub operands: Vec<Operand>,
    /// The type of a callee.
    pub callee: Option<TypeId>,
}

impl Lowered {
    pub fn view(&self) -> ir::View<'_> {
        ir::View::new(self.opcode, self.detail.unwrap_or_default(), self.ty, &self.operands)
    }
}

fn require(holds: bool, complaint: &str) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(refusal(complaint.to_owned()))
    }
}

/// A block where the text writes no type for it.
fn bare_block(block: Operand) -> Result<Operand, Error> {
    require(block.ty == Some(TypeId::LABEL), "a value stands where a block must")?;
    Ok(Operand::bare(block.value))
}

impl Builder<'_> {
    /// `function` is the one that it will stand in.
    pub(super) fn lower(&mut self, view: View, function: Option<ir::SymbolId>) -> Result<Lowered, Error> {
        let mut view = view.try_map(
            self,
            |builder, value| builder.own_value(value, function),
            Self::own_type,
        )?;
        self.settle(&mut view)?;
        let (mut callee, mut rest) = (None, Vec::new());
        if let View::Call(call) = &view {
            (callee, rest) = (call.callee.ty, self.after_arguments(call)?);
        }
        let own = match view {
            View::Return { value } => ir::View::Return { value },
            View::Jump { target } => ir::View::Jump { target },
            View::Branch {
                condition,
                then,
                otherwise,
            } => ir::View::Branch {
                condition,
                then,
                otherwise,
            },
            View::Switch {
                value,
                default,
                ref cases,
            } => ir::View::Switch { value, default, cases },
            View::Unary { opcode, value } => ir::View::Unary { opcode, value },
            View::Binary { opcode, left, right } => ir::View::Binary { opcode, left, right },
            View::Compare { predicate, left, right } => ir::View::Compare { predicate, left, right },
            View::Cast { opcode, value, to } => ir::View::Cast { opcode, value, to },
            View::Select {
                condition,
                then,
                otherwise,
            } => ir::View::Select {
                condition,
                then,
                otherwise,
            },
            View::Phi { ty, ref incoming } => ir::View::Phi { ty, incoming },
            View::Alloca { ty, count, space } => ir::View::Alloca { ty, count, space },
            View::Load { ty, pointer } => ir::View::Load { ty, pointer },
            View::Store { value, pointer } => ir::View::Store { value, pointer },
            View::CmpXchg { pointer, expected, new } => ir::View::CmpXchg { pointer, expected, new },
            View::AtomicRmw { pointer, value } => ir::View::AtomicRmw { pointer, value },
            View::GetElementPtr {
                source,
                pointer,
                ref indices,
            } => ir::View::GetElementPtr {
                source,
                pointer,
                indices,
            },
            View::ExtractElement { vector, index } => ir::View::ExtractElement { vector, index },
            View::InsertElement { vector, element, index } => ir::View::InsertElement { vector, element, index },
            View::ShuffleVector { left, right, mask } => ir::View::ShuffleVector { left, right, mask },
            View::ExtractValue { aggregate, ref indices } => ir::View::ExtractValue { aggregate, indices },
            View::InsertValue {
                aggregate,
                element,
                ref indices,
            } => ir::View::InsertValue {
                aggregate,
                element,
                indices,
            },
            View::Other {
                opcode,
                ty,
                ref operands,
            } => ir::View::Other { opcode, ty, operands },
            View::Call(ref call) => ir::View::Call(ir::Call {
                opcode: call.opcode,
                ty: call.ty,
                callee: call.callee.value,
                args: &call.arguments,
                rest: &rest,
            }),
        };
        let mut operands = Vec::new();
        let (opcode, ty) = own.flatten(&mut operands);
        let lowered = Lowered {
            opcode,
            detail: own.detail(),
            ty,
            operands,
            callee,
        };
        let has_same_form = std::mem::discriminant(&lowered.view()) == std::mem::discriminant(&own);
        let is_comparison = matches!(opcode, Opcode::ICmp | Opcode::FCmp);
        if !has_same_form || is_comparison && lowered.detail.is_none() {
            return Err(refusal(format!(
                "`{}` does not go with this kind of view",
                opcode.word()
            )));
        }
        Ok(lowered)
    }

    /// Takes the types from the operands for which the text writes none, and checks what the readers would.
    fn settle(&mut self, view: &mut View<Operand, TypeId>) -> Result<(), Error> {
        match view {
            View::Phi { ty, incoming } => {
                for [value, block] in incoming {
                    require(value.ty == Some(*ty), "each value of a phi must have its type")?;
                    *block = bare_block(*block)?;
                }
            }
            View::ExtractValue { indices, .. } | View::InsertValue { indices, .. } => {
                require(!indices.is_empty(), "there must be an index")?;
                for index in indices {
                    require(
                        matches!(index.value, Value::Int(0..)),
                        "an index into a value must be a constant number",
                    )?;
                    *index = Operand::bare(index.value);
                }
            }
            View::Call(call) => {
                let callee = call.callee.value.as_symbol().map(|id| self.module.symbols[id].ty);
                let params = self
                    .module
                    .signature(callee.unwrap_or(call.ty))
                    .map(|(_, params, _)| params.to_vec());
                for (argument, param) in call.arguments.iter_mut().zip(params.unwrap_or_default()) {
                    if param == TypeId::METADATA {
                        *argument = Operand::typed(param, self.as_metadata(*argument));
                    }
                }
            }
            View::Other { opcode, ty, operands } => {
                let states_type = matches!(opcode, Opcode::VaArg | Opcode::LandingPad);
                require(
                    ty.is_some() == states_type,
                    "of the other instructions, just `va_arg` and `landingpad` state a type",
                )?;
                self.settle_other(*opcode, operands)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn settle_other(&mut self, opcode: Opcode, operands: &mut [Operand]) -> Result<(), Error> {
        use Opcode::*;
        let token = Some(self.module.pools.ty(ir::Type::Primitive(Primitive::Token)));
        let pad = |pad: Operand| require(pad.ty == token, "a pad must be a token").map(|()| Operand::bare(pad.value));
        let unwinding = |block: Operand| match block.value {
            Value::Keyword(ir::Keyword::None) => Ok(Operand::bare(Value::Nothing)),
            _ => bare_block(block),
        };
        match (opcode, operands) {
            (Unreachable | Fence, []) | (VaArg | Resume, [_]) => {}
            (IndirectBr, [_, blocks @ ..]) => {
                for block in blocks {
                    *block = bare_block(*block)?;
                }
            }
            (LandingPad, clauses) => {
                for clause in clauses {
                    let is_filter = matches!(self.module.pools[clause.value_type()], ir::Type::Array { .. });
                    let word = if is_filter { AttrKind::Filter } else { AttrKind::Catch };
                    clause.attrs = self.module.pools.list(&[Attr::Enum(word)]);
                }
            }
            (CatchPad | CleanupPad, [parent, ..]) => *parent = pad(*parent)?,
            (CatchRet, [from, to]) => (*from, *to) = (pad(*from)?, bare_block(*to)?),
            (CleanupRet, [from, to]) => (*from, *to) = (pad(*from)?, unwinding(*to)?),
            (CatchSwitch, [parent, handlers @ .., to]) if !handlers.is_empty() => {
                (*parent, *to) = (pad(*parent)?, unwinding(*to)?);
                for handler in handlers {
                    *handler = bare_block(*handler)?;
                }
            }
            (DebugRecord, operands @ [.., _]) => {
                let location = self.module.debug_node(operands[operands.len() - 1].value);
                require(
                    location == Some(DebugNode::Location),
                    "a debug record must end in a location",
                )?;
                for operand in operands {
                    *operand = Operand::bare(self.as_metadata(*operand));
                }
            }
            (Splat, [_]) | (PtrAuth, [_, _, ..]) => {}
            _ => return Err(refusal(format!("`{}` does not go with these operands", opcode.word()))),
        }
        Ok(())
    }

    fn as_metadata(&mut self, operand: Operand) -> Value {
        match operand.value_type() {
            TypeId::METADATA => operand.value,
            _ => self.module.pools.constant(ir::Constant::AsMetadata(operand)),
        }
    }

    /// What follows the arguments of a call.
    fn after_arguments(&mut self, call: &Call<Operand, TypeId>) -> Result<Vec<Operand>, Error> {
        let has_right_count = match call.opcode {
            Opcode::Invoke => call.destinations.len() == 2,
            Opcode::CallBr => !call.destinations.is_empty(),
            _ => call.destinations.is_empty(),
        };
        require(
            has_right_count,
            "a `call` has no destinations, an `invoke` two, and a `callbr` at least one",
        )?;
        let pools = &mut self.module.pools;
        require(
            pools.pointer_space(call.callee.value_type()).is_some(),
            "the callee must be a pointer",
        )?;
        let mut rest = Vec::from_iter(
            call.forwards_varargs
                .then_some(Operand::bare(Value::Keyword(ir::Keyword::Ellipsis))),
        );
        for (tag, operands) in &call.bundles {
            let (tag, operands) = (pools.str(tag), pools.list(operands));
            rest.push(Operand::bare(pools.constant(ir::Constant::Bundle { tag, operands })));
        }
        for &block in &call.destinations {
            rest.push(bare_block(block)?);
        }
        Ok(rest)
    }

    /// Gives an instruction, which has its opcode and its operands, these qualifiers in place of its own.
    pub(super) fn qualify(&mut self, inst: &mut ir::Inst, qualifiers: &Qualifiers) -> Result<(), Error> {
        use Opcode::*;
        let Qualifiers {
            flags,
            alignment,
            ordering,
            failure_ordering,
            operation,
            ref scope,
            tail,
            convention,
            debug_record,
        } = *qualifiers;
        let opcode = inst.opcode;
        let must_be_atomic = matches!(opcode, Fence | CmpXchg | AtomicRmw);
        // What it is, whether it is given, whether it may be, and whether it must be.
        let rules = [
            ("an alignment", alignment.is_some(), opcode.row().has_alignment, false),
            (
                "an ordering",
                ordering.is_some(),
                matches!(opcode, Load | Store),
                must_be_atomic,
            ),
            (
                "an ordering for failure",
                failure_ordering.is_some(),
                false,
                opcode == CmpXchg,
            ),
            ("an atomic operation", operation.is_some(), false, opcode == AtomicRmw),
            ("a scope", !scope.is_empty(), ordering.is_some(), false),
            ("a word such as `tail`", tail.is_some(), opcode == Call, false),
            (
                "a calling convention",
                convention != ir::CallingConv::C,
                opcode.is_call(),
                false,
            ),
            (
                "a kind of debug record",
                debug_record.is_some(),
                false,
                opcode == DebugRecord,
            ),
        ];
        for (what, is_given, is_allowed, is_needed) in rules {
            if is_given && !is_allowed && !is_needed {
                return Err(refusal(format!("this `{}` cannot have {what}", opcode.word())));
            } else if !is_given && is_needed {
                return Err(refusal(format!("`{}` needs {what}", opcode.word())));
            }
        }
        (inst.flags, inst.tail, inst.align) = (flags, tail, alignment.and_then(ir::Align::new));
        require(
            inst.align.is_some() == alignment.is_some(),
            "an alignment must be a power of two",
        )?;
        if let Some(ordering) = ordering {
            let is_too_weak = opcode == Fence && matches!(ordering, ir::Ordering::Unordered | ir::Ordering::Monotonic);
            require(!is_too_weak, "a `fence` must acquire or release")?;
            let scope = ir::SyncScope(self.module.pools.str(scope));
            inst.detail = Detail::Atomic {
                ordering,
                failure_ordering,
                operation,
                scope,
            };
        } else if let Some(kind) = debug_record {
            require(
                inst.operands.range().len() == kind.row().positions.len(),
                "this debug record has another number of operands",
            )?;
            inst.detail = Detail::DebugRecord(kind);
        } else if opcode.is_call() {
            inst.set_convention(convention);
        } else if inst.atomic().is_some() {
            inst.detail = Detail::None;
        }
        Ok(())
    }
}
