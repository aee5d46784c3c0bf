//! What one instruction gives, from what is known of its operands.

use super::integers::{self, Int};
use super::solve::{Fact, Solution};
use super::{Folder, floats, vectors};
use crate::gpu::reflect;
use crate::ir::{Call, Inst, Module, Opcode, Operand, Predicate, SymbolId, Type, TypeId, Value, View};

/// A longer vector is not folded, since its text may be far shorter than its lanes.
const MOST_LANES: u64 = 256;

pub struct Evaluator<'a> {
    pub folder: &'a mut Folder,
    pub module: &'a mut Module,
    /// The function that is folded.
    pub symbol: SymbolId,
}

impl Evaluator<'_> {
    /// `None` if the result varies, or is not ours to work out.
    pub fn instruction(&mut self, inst: &Inst, view: View, known: &Solution) -> Option<Fact> {
        let constant = |operand: Operand| match known.fact(operand.value) {
            Fact::Constant(value) => Some(Operand {
                value,
                ..operand.plain()
            }),
            _ => None,
        };
        let value = match view {
            View::Binary { opcode, left, right } => match (constant(left), constant(right)) {
                (Some(left), Some(right)) => {
                    self.lanewise(left.value_type(), [left, right], |this, _, [left, right]| {
                        Some(integers::binary(opcode, this.int(left)?, this.int(right)?)?.value(&mut this.module.pools))
                    })?
                }
                (one, other) => self.absorbing(opcode, one.or(other)?)?,
            },
            View::Compare { predicate, left, right } => {
                let operands = [constant(left)?, constant(right)?];
                let ty = self.module.result_type(view)?.intern(&mut self.module.pools);
                self.lanewise(ty, operands, |this, _, [left, right]| {
                    this.compare(predicate, left, right)
                })?
            }
            View::Cast {
                opcode: Opcode::BitCast | Opcode::AddrSpaceCast,
                value,
                to,
            } if self.is_pointer(to) => {
                return self
                    .address(known.fact(value.value))
                    .map(|(symbol, offset)| Fact::Address(symbol, offset));
            }
            View::Cast {
                opcode: opcode @ Opcode::BitCast,
                value,
                to,
            } if self.folder.builds_vectors => {
                let value = constant(value)?;
                vectors::evaluate(self.module, View::Cast { opcode, value, to })
                    .or_else(|| self.cast(opcode, value, to))?
            }
            View::InsertElement { vector, element, index } if self.folder.builds_vectors => {
                let (vector, element, index) = (constant(vector)?, constant(element)?, constant(index)?);
                vectors::evaluate(self.module, View::InsertElement { vector, element, index })?
            }
            View::ShuffleVector { left, right, mask } if self.folder.builds_vectors => vectors::evaluate(
                self.module,
                View::ShuffleVector {
                    left: constant(left)?,
                    right: constant(right)?,
                    mask,
                },
            )?,
            View::Cast { opcode, value, to } => {
                self.lanewise(to, [constant(value)?], |this, to, [value]| this.cast(opcode, value, to))?
            }
            View::Unary { opcode, value } => {
                self.lanewise(value.value_type(), [constant(value)?], |this, _, [value]| {
                    this.unary(opcode, value)
                })?
            }
            View::Select {
                condition,
                then,
                otherwise,
            } => {
                let (then, otherwise, pools) =
                    (known.fact(then.value), known.fact(otherwise.value), &self.module.pools);
                return match constant(condition).and_then(|it| pools.as_int(pools.splat_value(it.value))) {
                    Some(0) => Some(otherwise),
                    Some(_) => Some(then),
                    None => (then == otherwise).then_some(then),
                };
            }
            View::ExtractElement { vector, index } => {
                let index = self.int(constant(index)?)?.unsigned().try_into().ok()?;
                self.module.element(constant(vector)?, index)?.value
            }
            View::ExtractValue { aggregate, indices } => {
                let mut part = constant(aggregate)?;
                for index in indices {
                    part = self.module.element(part, self.module.pools.as_u64(index.value)?)?;
                }
                part.value
            }
            View::GetElementPtr {
                source,
                pointer,
                indices,
            } => {
                let (symbol, start) = self.address(known.fact(pointer.value))?;
                let indices: Vec<Operand> = indices.iter().map(|&index| constant(index)).collect::<Option<_>>()?;
                return Some(Fact::Address(
                    symbol,
                    start.checked_add(self.offset(source, &indices)?)?,
                ));
            }
            View::Load { ty, pointer } if inst.is_simple() => {
                let (symbol, offset) = self.address(known.fact(pointer.value))?;
                self.load(symbol, offset, ty)?
            }
            View::Call(call) if call.opcode == Opcode::Call && call.rest.is_empty() => return self.call(call, known),
            _ => return None,
        };
        Some(Fact::Constant(value))
    }

    fn is_pointer(&self, ty: TypeId) -> bool {
        matches!(self.module.pools[ty], Type::Pointer { .. })
    }

    pub fn int(&self, operand: Operand) -> Option<Int> {
        let Type::Int(width) = self.module.pools[operand.value_type()] else {
            return None;
        };
        Int::of(&self.module.pools, width, operand.value)
    }

    /// Applies `fold` to scalars, or to each lane of vectors. It gets the type of the scalar that it must give.
    fn lanewise<const N: usize>(
        &mut self,
        ty: TypeId,
        operands: [Operand; N],
        fold: impl Fn(&mut Self, TypeId, [Operand; N]) -> Option<Value>,
    ) -> Option<Value> {
        let lanes = self.module.pools.lanes(ty);
        if operands
            .iter()
            .any(|operand| self.module.pools.lanes(operand.value_type()) != lanes)
        {
            return None;
        }
        let Some(lanes) = lanes else {
            return fold(self, ty, operands);
        };
        if lanes.scalable || lanes.len > MOST_LANES {
            return None;
        }
        let (scalar, mut results) = (self.module.pools.scalar_of(ty), Vec::new());
        for lane in 0..lanes.len {
            let mut parts = operands;
            for part in &mut parts {
                *part = self.module.element(*part, lane)?;
            }
            results.push(Operand::typed(scalar, fold(self, scalar, parts)?));
        }
        Some(self.module.aggregate(ty, &results))
    }

    /// The result of an operation that one operand decides alone, as the zero does in `and %x, 0`.
    fn absorbing(&self, opcode: Opcode, operand: Operand) -> Option<Value> {
        let pools = &self.module.pools;
        let number = Int::of(
            pools,
            pools.int_width(operand.value_type())?,
            pools.splat_value(operand.value),
        )?;
        integers::decides_alone(opcode, number).then_some(operand.value)
    }

    fn compare(&self, predicate: Predicate, left: Operand, right: Operand) -> Option<Value> {
        let pools = &self.module.pools;
        let holds = match predicate {
            Predicate::Float(predicate) => {
                floats::compare(predicate, pools.as_float(left.value)?, pools.as_float(right.value)?)?
            }
            Predicate::Int(predicate) if left.value == Value::NULL && right.value == Value::NULL => {
                predicate.row().relation.holds(std::cmp::Ordering::Equal)
            }
            Predicate::Int(predicate) => integers::compare(predicate, self.int(left)?, self.int(right)?),
        };
        Some(Value::boolean(holds))
    }

    fn cast(&mut self, opcode: Opcode, value: Operand, to: TypeId) -> Option<Value> {
        let (number, pools) = (self.int(value), &mut self.module.pools);
        match (number, pools.as_float(value.value), pools[to]) {
            (Some(number), _, Type::Int(width)) => Some(integers::cast(opcode, number, width)?.value(pools)),
            (Some(number), _, Type::Primitive(format)) => Some(pools.float(floats::from_int(opcode, number, format)?)),
            (_, Some(float), Type::Int(width)) => Some(floats::to_int(opcode, float, width)?.value(pools)),
            (_, Some(float), Type::Primitive(format)) => Some(pools.float(floats::convert(opcode, float, format)?)),
            _ => None,
        }
    }

    fn unary(&mut self, opcode: Opcode, value: Operand) -> Option<Value> {
        let pools = &mut self.module.pools;
        match opcode {
            Opcode::Freeze => pools.is_number(value).then_some(value.value),
            _ => Some(pools.float(floats::negate(pools.as_float(value.value)?)?)),
        }
    }

    fn call(&mut self, call: Call, known: &Solution) -> Option<Fact> {
        let first = known.fact(call.args.first()?.value);
        if first == Fact::Varies
            || call
                .callee
                .as_symbol()
                .is_some_and(|id| self.module.symbols[id].is_definition())
        {
            return None;
        }
        let result = self.module.call_result(call);
        if reflect::is_pointer_conversion(self.module, call.callee) {
            return self
                .address(first)
                .map(|(symbol, offset)| Fact::Address(symbol, offset));
        }
        let Type::Int(width) = self.module.pools[result] else {
            return None;
        };
        let number = if reflect::is_query(self.module, call.callee) {
            Int::new(width, self.reflect(first)?.into())?
        } else {
            let argument = |operand: &Operand| match known.fact(operand.value) {
                Fact::Constant(value) => self.int(Operand { value, ..*operand }),
                _ => None,
            };
            let [left, right] = call.args else { return None };
            let intrinsic = self.module.callee_intrinsic(call.callee)?;
            integers::intrinsic(intrinsic, argument(left)?, argument(right)?).filter(|number| number.width == width)?
        };
        Some(Fact::Constant(number.value(&mut self.module.pools)))
    }

    fn reflect(&mut self, pointer: Fact) -> Option<i64> {
        let (variable, offset) = self.address(pointer)?;
        let key = self.string_at(variable, offset)?;
        let own = || {
            self.folder
                .answers
                .get(self.module, &self.module.symbols[self.symbol], &key)
        };
        let answer = self.folder.keys.get(&key).copied().or_else(own);
        self.folder.asked_keys.insert(key);
        answer
    }
}
