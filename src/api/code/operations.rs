//! Instructions by their named parts.

use std::convert::Infallible;

use super::{
    AtomicOperation, CallingConv, DebugRecordKind, Flags, InstId, Opcode, Operation, Ordering, Tail, Type, TypeId,
    ValueId,
};
use crate::api::view::Scope;
use crate::ir::{self, Id, Operand, ValueType, string};
use crate::{Block, Instruction, Value};

/// What an instruction does, and to what. Its flags and the like are its [`Qualifiers`].
///
/// [`Instruction::view`] gives it with views of its parts, and the [`Editor`](super::Editor) gives and takes it with their ids.
///
/// ```
/// use llpost::code::{IntPredicate, Predicate, View};
///
/// let module = llpost::Module::parse("define i1 @f(i32 %x) { %less = icmp slt i32 %x, 7  ret i1 %less }")?;
/// let first = module.symbol("f").and_then(|f| f.instructions().next()).unwrap();
/// let View::Compare { predicate, right, .. } = first.view() else { panic!() };
/// assert_eq!((predicate, right.integer()), (Predicate::Int(IntPredicate::Slt), Some(7)));
/// # Ok::<(), llpost::Error>(())
/// ```
pub type View<V = ValueId, T = TypeId> = Operation<V, T, Vec<V>, Vec<[V; 2]>, Call<V, T>>;

/// The parts of a `call`, an `invoke` or a `callbr`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call<V = ValueId, T = TypeId> {
    /// Which of the three.
    pub opcode: Opcode,
    /// The signature that it takes the callee to have or, where the arguments tell the rest of that, only the result.
    pub ty: T,
    /// A function, a pointer or inline assembly.
    pub callee: V,
    /// In order.
    pub arguments: Vec<V>,
    /// Whether a `musttail` call passes on the variadic arguments of its own function.
    pub forwards_varargs: bool,
    /// The tag and the operands of each operand bundle.
    pub bundles: Vec<(String, Vec<V>)>,
    /// The blocks that an `invoke` or a `callbr` goes on to, the normal one first.
    pub destinations: Vec<V>,
}

impl<V, T> Call<V, T> {
    /// A plain `call`.
    pub fn new(ty: T, callee: V, arguments: Vec<V>) -> Self {
        Self {
            opcode: Opcode::Call,
            ty,
            callee,
            arguments,
            forwards_varargs: false,
            bundles: Vec::new(),
            destinations: Vec::new(),
        }
    }
}

/// How an instruction does what its [`View`] says. Start from the default, which says nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Qualifiers {
    /// `nsw`, `inbounds`, `volatile`, the fast-math flags and their like.
    pub flags: Flags,
    /// In bytes, of a stack slot or an access.
    pub alignment: Option<u64>,
    /// It makes an access atomic. A `fence`, a `cmpxchg` and an `atomicrmw` must have one.
    pub ordering: Option<Ordering>,
    /// That of a `cmpxchg` which fails.
    pub failure_ordering: Option<Ordering>,
    /// That of an `atomicrmw`.
    pub operation: Option<AtomicOperation>,
    /// The `syncscope` of what is atomic. Empty for the whole system.
    pub scope: String,
    /// The word before `call`.
    pub tail: Option<Tail>,
    /// That of a call.
    pub convention: CallingConv,
    /// What a debug record says.
    pub debug_record: Option<DebugRecordKind>,
}

impl Qualifiers {
    pub(super) fn of(module: &ir::Module, inst: &ir::Inst) -> Self {
        let atomic = inst.atomic();
        Self {
            flags: inst.flags,
            alignment: inst.alignment(),
            ordering: atomic.map(|atomic| atomic.ordering),
            failure_ordering: atomic.and_then(|atomic| atomic.failure_ordering),
            operation: atomic.and_then(|atomic| atomic.operation),
            scope: atomic.map_or(String::new(), |atomic| string::lossy(&module.pools[atomic.scope.0])),
            tail: inst.tail,
            convention: inst.convention(),
            debug_record: if let ir::Detail::DebugRecord(kind) = inst.detail {
                Some(kind)
            } else {
                None
            },
        }
    }
}

impl<V, T> View<V, T> {
    /// The same operation, with what `map_value` and `map_type` make of its parts. Both get `context`, such as an editor.
    ///
    /// # Errors
    /// The first that they return.
    pub fn try_map<C, W, U, E>(
        self,
        context: &mut C,
        map_value: impl Fn(&mut C, V) -> Result<W, E>,
        map_type: impl Fn(&mut C, T) -> Result<U, E>,
    ) -> Result<View<W, U>, E> {
        let list = |context: &mut C, list: Vec<V>| -> Result<Vec<W>, E> {
            list.into_iter().map(|item| map_value(context, item)).collect()
        };
        let pairs = |context: &mut C, pairs: Vec<[V; 2]>| -> Result<Vec<[W; 2]>, E> {
            let convert = |[first, second]: [V; 2]| Ok([map_value(context, first)?, map_value(context, second)?]);
            pairs.into_iter().map(convert).collect()
        };
        Ok(match self {
            Self::Return { value } => View::Return {
                value: value.map(|it| map_value(context, it)).transpose()?,
            },
            Self::Jump { target } => View::Jump {
                target: map_value(context, target)?,
            },
            Self::Branch {
                condition,
                then,
                otherwise,
            } => View::Branch {
                condition: map_value(context, condition)?,
                then: map_value(context, then)?,
                otherwise: map_value(context, otherwise)?,
            },
            Self::Switch { value, default, cases } => View::Switch {
                value: map_value(context, value)?,
                default: map_value(context, default)?,
                cases: pairs(context, cases)?,
            },
            Self::Unary { opcode, value } => View::Unary {
                opcode,
                value: map_value(context, value)?,
            },
            Self::Binary { opcode, left, right } => View::Binary {
                opcode,
                left: map_value(context, left)?,
                right: map_value(context, right)?,
            },
            Self::Compare { predicate, left, right } => View::Compare {
                predicate,
                left: map_value(context, left)?,
                right: map_value(context, right)?,
            },
            Self::Cast { opcode, value, to } => View::Cast {
                opcode,
                value: map_value(context, value)?,
                to: map_type(context, to)?,
            },
            Self::Select {
                condition,
                then,
                otherwise,
            } => View::Select {
                condition: map_value(context, condition)?,
                then: map_value(context, then)?,
                otherwise: map_value(context, otherwise)?,
            },
            Self::Phi { ty, incoming } => View::Phi {
                ty: map_type(context, ty)?,
                incoming: pairs(context, incoming)?,
            },
            Self::Alloca { ty, count, space } => View::Alloca {
                ty: map_type(context, ty)?,
                count: count.map(|it| map_value(context, it)).transpose()?,
                space,
            },
            Self::Load { ty, pointer } => View::Load {
                ty: map_type(context, ty)?,
                pointer: map_value(context, pointer)?,
            },
            Self::Store { value, pointer } => View::Store {
                value: map_value(context, value)?,
                pointer: map_value(context, pointer)?,
            },
            Self::CmpXchg { pointer, expected, new } => View::CmpXchg {
                pointer: map_value(context, pointer)?,
                expected: map_value(context, expected)?,
                new: map_value(context, new)?,
            },
            Self::AtomicRmw { pointer, value } => View::AtomicRmw {
                pointer: map_value(context, pointer)?,
                value: map_value(context, value)?,
            },
            Self::GetElementPtr {
                source,
                pointer,
                indices,
            } => View::GetElementPtr {
                source: map_type(context, source)?,
                pointer: map_value(context, pointer)?,
                indices: list(context, indices)?,
            },
            Self::ExtractElement { vector, index } => View::ExtractElement {
                vector: map_value(context, vector)?,
                index: map_value(context, index)?,
            },
            Self::InsertElement { vector, element, index } => View::InsertElement {
                vector: map_value(context, vector)?,
                element: map_value(context, element)?,
                index: map_value(context, index)?,
            },
            Self::ShuffleVector { left, right, mask } => View::ShuffleVector {
                left: map_value(context, left)?,
                right: map_value(context, right)?,
                mask: map_value(context, mask)?,
            },
            Self::ExtractValue { aggregate, indices } => View::ExtractValue {
                aggregate: map_value(context, aggregate)?,
                indices: list(context, indices)?,
            },
            Self::InsertValue {
                aggregate,
                element,
                indices,
            } => View::InsertValue {
                aggregate: map_value(context, aggregate)?,
                element: map_value(context, element)?,
                indices: list(context, indices)?,
            },
            Self::Other { opcode, ty, operands } => View::Other {
                opcode,
                ty: ty.map(|it| map_type(context, it)).transpose()?,
                operands: list(context, operands)?,
            },
            Self::Call(call) => {
                let mut bundles = Vec::new();
                for (tag, operands) in call.bundles {
                    bundles.push((tag, list(context, operands)?));
                }
                View::Call(Call {
                    opcode: call.opcode,
                    ty: map_type(context, call.ty)?,
                    callee: map_value(context, call.callee)?,
                    arguments: list(context, call.arguments)?,
                    forwards_varargs: call.forwards_varargs,
                    bundles,
                    destinations: list(context, call.destinations)?,
                })
            }
        })
    }
}

impl<'a> View<Value<'a>, Type<'a>> {
    /// The same operation with the ids of its parts.
    pub fn ids(self) -> View {
        let ids = self.try_map(
            &mut (),
            |(), value| Ok::<_, Infallible>(value.id()),
            |(), ty| Ok(ty.id()),
        );
        ids.unwrap_or_else(|never| match never {})
    }
}

impl<'a> Scope<'a> {
    /// A value whose type the text implies.
    fn implied(self, value: ir::Value, ty: ValueType) -> Value<'a> {
        Value {
            implied: Some(ty),
            ..self.value(None, value)
        }
    }

    fn block(self, block: Operand) -> Value<'a> {
        self.implied(block.value, ValueType::Known(ir::TypeId::LABEL))
    }

    /// The public form of a view. `body` is the function that it stands in.
    pub(in crate::api) fn view(self, view: ir::View, body: Option<&ir::Function>) -> View<Value<'a>, Type<'a>> {
        let view_of = |operand: Operand| self.value(operand.ty, operand.value);
        let list = |operands: &[Operand]| operands.iter().copied().map(view_of).collect();
        let type_of = |ty: ir::TypeId| Type::known(self.module, ty);
        let with_blocks = |pairs: &[[Operand; 2]]| {
            pairs
                .iter()
                .map(|&[first, block]| [view_of(first), self.block(block)])
                .collect()
        };
        let numbers = |indices: &[Operand]| {
            let typed = |index: &Operand| self.implied(index.value, ValueType::Known(ir::TypeId::I32));
            indices.iter().map(typed).collect()
        };
        match view {
            ir::View::Return { value } => View::Return {
                value: value.map(view_of),
            },
            ir::View::Jump { target } => View::Jump {
                target: view_of(target),
            },
            ir::View::Branch {
                condition,
                then,
                otherwise,
            } => View::Branch {
                condition: view_of(condition),
                then: view_of(then),
                otherwise: view_of(otherwise),
            },
            ir::View::Switch { value, default, cases } => View::Switch {
                value: view_of(value),
                default: view_of(default),
                cases: with_blocks(cases),
            },
            ir::View::Unary { opcode, value } => View::Unary {
                opcode,
                value: view_of(value),
            },
            ir::View::Binary { opcode, left, right } => View::Binary {
                opcode,
                left: view_of(left),
                right: view_of(right),
            },
            ir::View::Compare { predicate, left, right } => View::Compare {
                predicate,
                left: view_of(left),
                right: view_of(right),
            },
            ir::View::Cast { opcode, value, to } => View::Cast {
                opcode,
                value: view_of(value),
                to: type_of(to),
            },
            ir::View::Select {
                condition,
                then,
                otherwise,
            } => View::Select {
                condition: view_of(condition),
                then: view_of(then),
                otherwise: view_of(otherwise),
            },
            ir::View::Phi { ty, incoming } => View::Phi {
                ty: type_of(ty),
                incoming: with_blocks(incoming),
            },
            ir::View::Alloca { ty, count, space } => View::Alloca {
                ty: type_of(ty),
                count: count.map(view_of),
                space,
            },
            ir::View::Load { ty, pointer } => View::Load {
                ty: type_of(ty),
                pointer: view_of(pointer),
            },
            ir::View::Store { value, pointer } => View::Store {
                value: view_of(value),
                pointer: view_of(pointer),
            },
            ir::View::CmpXchg { pointer, expected, new } => View::CmpXchg {
                pointer: view_of(pointer),
                expected: view_of(expected),
                new: view_of(new),
            },
            ir::View::AtomicRmw { pointer, value } => View::AtomicRmw {
                pointer: view_of(pointer),
                value: view_of(value),
            },
            ir::View::GetElementPtr {
                source,
                pointer,
                indices,
            } => View::GetElementPtr {
                source: type_of(source),
                pointer: view_of(pointer),
                indices: list(indices),
            },
            ir::View::ExtractElement { vector, index } => View::ExtractElement {
                vector: view_of(vector),
                index: view_of(index),
            },
            ir::View::InsertElement { vector, element, index } => View::InsertElement {
                vector: view_of(vector),
                element: view_of(element),
                index: view_of(index),
            },
            ir::View::ShuffleVector { left, right, mask } => View::ShuffleVector {
                left: view_of(left),
                right: view_of(right),
                mask: view_of(mask),
            },
            ir::View::ExtractValue { aggregate, indices } => View::ExtractValue {
                aggregate: view_of(aggregate),
                indices: numbers(indices),
            },
            ir::View::InsertValue {
                aggregate,
                element,
                indices,
            } => View::InsertValue {
                aggregate: view_of(aggregate),
                element: view_of(element),
                indices: numbers(indices),
            },
            ir::View::Call(call) => View::Call(self.call(call, body)),
            ir::View::Other {
                opcode,
                ty: stated,
                operands,
            } => View::Other {
                opcode,
                ty: stated.map(type_of),
                operands: self.other_operands(opcode, operands),
            },
        }
    }

    fn call(self, call: ir::Call, body: Option<&ir::Function>) -> Call<Value<'a>, Type<'a>> {
        let values = |operands: &[Operand]| operands.iter().map(|it| self.value(it.ty, it.value)).collect();
        let pools = &self.module.pools;
        Call {
            opcode: call.opcode,
            ty: Type::known(self.module, call.ty),
            callee: Value {
                implied: body.and_then(|body| self.type_of_local(body, call.callee)),
                ..self.value(None, call.callee)
            },
            arguments: values(call.args),
            forwards_varargs: call
                .rest
                .iter()
                .any(|it| it.value == ir::Value::Keyword(ir::Keyword::Ellipsis)),
            bundles: call
                .bundles(pools)
                .map(|(tag, operands)| (string::lossy(&pools[tag]), values(operands)))
                .collect(),
            destinations: call.destinations().iter().map(|&block| self.block(block)).collect(),
        }
    }

    /// The operands of an instruction without named parts.
    fn other_operands(self, opcode: Opcode, operands: &[Operand]) -> Vec<Value<'a>> {
        let token = ValueType::Built {
            scalar: ir::Type::Primitive(ir::Primitive::Token),
            lanes: None,
        };
        let mut values = Vec::new();
        for (position, &operand) in operands.iter().enumerate() {
            values.push(match operand.ty {
                None if opcode == Opcode::DebugRecord => self.value(None, operand.value),
                None if position == 0 => self.implied(operand.value, token),
                // It stands for the caller.
                None if operand.value == ir::Value::Nothing => {
                    self.implied(ir::Value::Keyword(ir::Keyword::None), token)
                }
                None => self.block(operand),
                ty => self.value(ty, operand.value),
            });
        }
        values
    }

    /// The type of a parameter, a block or a result. It takes a search.
    pub(super) fn type_of_local(self, body: &ir::Function, local: ir::Value) -> Option<ValueType> {
        let id = local.as_local()?;
        if let Some(position) = body.param_position(local) {
            let (_, params, _) = self.module.signature(self.module.symbols[self.function?].ty)?;
            return Some(ValueType::Known(*params.get(position)?));
        }
        let definition = body.insts.iter().find(|inst| inst.result == Some(id))?;
        self.module.result_type(body.view(definition))
    }
}

impl<'a> Instruction<'a> {
    /// Its named parts. Where a `cleanupret` or a `catchswitch` unwinds to the caller, the token `none` stands for that block.
    pub fn view(self) -> View<Value<'a>, Type<'a>> {
        self.scope.view(self.function.view(self.inst), Some(self.function))
    }

    /// Its flags, alignment, ordering and the like.
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers::of(self.scope.module, self.inst)
    }

    /// Its id, for the editor.
    pub fn id(self) -> InstId {
        let function = self.scope.function.expect("an instruction stands in a function");
        InstId::new(self.scope.module, function, self.position())
    }

    pub(super) fn position(self) -> ir::InstId {
        let position = self.function.insts.element_offset(self.inst);
        ir::InstId::from_index(position.expect("an instruction lies in its function"))
    }
}

impl<'a> Block<'a> {
    /// The block as branches and phis name it.
    pub fn value(self) -> Value<'a> {
        let label = self.insts[0].result.expect("a block starts with its label");
        self.scope.block(Operand::block(label))
    }

    /// Its instructions and its debug records, whose opcode is [`Opcode::DebugRecord`].
    pub fn instructions_and_records(self) -> impl Iterator<Item = Instruction<'a>> {
        let Self { scope, function, insts } = self;
        let is_shown = |inst: &&ir::Inst| inst.opcode.is_instruction() || inst.opcode == Opcode::DebugRecord;
        insts
            .iter()
            .filter(is_shown)
            .map(move |inst| Instruction { scope, inst, function })
    }
}

impl<'a> Value<'a> {
    /// Its type, whether that is written with it or not. What a debug node holds besides metadata and constants, such as a line
    /// number, counts as `metadata`.
    pub fn value_type(self) -> Type<'a> {
        let (module, value) = (self.scope.module, self.field.value);
        let pointer = || ValueType::Built {
            scalar: module.pointer_type(ir::TypeId::I8, module.data_layout().program_space),
            lanes: None,
        };
        let of_untyped = || match (value, module.pools.as_constant(value)) {
            (ir::Value::Symbol(id), _) => Some(module.address_value_type(id)),
            (ir::Value::Local(_), _) => self
                .scope
                .type_of_local(module.symbols[self.scope.function?].body()?, value),
            (ir::Value::Undeclared(_), _) | (_, Some(ir::Constant::Asm { .. })) => Some(pointer()),
            (_, Some(ir::Constant::Expr { .. })) => module.result_type(module.pools.view(value)?),
            _ => None,
        };
        let ty = self.field.ty.map(ValueType::Known).or(self.implied).or_else(of_untyped);
        Type::new(module, ty.unwrap_or(ValueType::Known(ir::TypeId::METADATA)))
    }

    /// Its id, for the builder and the editor.
    pub fn id(self) -> ValueId {
        let value = self.field.value;
        let holds_local = |field: &ir::Field| field.value.as_local().is_some();
        let is_local = self.is_local()
            || matches!(value, ir::Value::Constant(_)) && self.scope.module.fields(value).iter().any(holds_local);
        ValueId::new(self.value_type().id(), value, self.scope.function.filter(|_| is_local))
    }

    /// Whether it is a parameter, a block or the result of an instruction.
    pub fn is_local(self) -> bool {
        self.field.value.as_local().is_some()
    }

    /// The name of such a value, without `%`, unless it has only a number.
    pub fn local_name(self) -> Option<&'a [u8]> {
        let name = self.scope.locals[self.field.value.as_local()?.index()].as_str()?;
        Some(&self.scope.module.pools[name])
    }
}
