//! Instructions and constant expressions by their named parts. Passes use these, and need not know the order of
//! the operands.

use super::{
    AddrSpace, Attrs, Constant, Detail, Flags, Function, Inst, Opcode, Operand, Operation, Pools, TypeId, Value,
};

/// What an instruction does, and to what. Its flags, alignment and metadata stay with the [`Inst`].
pub type View<'a> = Operation<Operand, TypeId, &'a [Operand], &'a [[Operand; 2]], Call<'a>>;

/// A `call`, `invoke` or `callbr`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub opcode: Opcode,
    /// The signature or, where the arguments tell the rest of it, just the result.
    pub ty: TypeId,
    pub callee: Value,
    pub args: &'a [Operand],
    /// A forwarded `...`, then bundles, then destinations.
    pub rest: &'a [Operand],
}

impl<'a> Call<'a> {
    /// Positions among the instruction's operands.
    pub const CALLEE: usize = 0;
    pub const FIRST_ARGUMENT: usize = 1;

    /// A plain `call`.
    pub fn new(ty: TypeId, callee: Value, args: &'a [Operand]) -> Self {
        Self {
            opcode: Opcode::Call,
            ty,
            callee,
            args,
            rest: &[],
        }
    }

    #[inline]
    fn of(opcode: Opcode, ty: TypeId, callee: &Operand, others: &'a [Operand]) -> Self {
        let (args, rest) = others.split_at(others.iter().take_while(|arg| arg.ty.is_some()).count());
        Self {
            opcode,
            ty,
            callee: callee.value,
            args,
            rest,
        }
    }

    /// The tag and the operands of each bundle.
    pub fn bundles<'p>(self, pools: &'p Pools) -> impl Iterator<Item = (super::Str, &'p [Operand])> + use<'a, 'p> {
        self.rest
            .iter()
            .filter_map(move |operand| match pools.as_constant(operand.value)? {
                Constant::Bundle { tag, operands } => Some((tag, &pools[operands])),
                _ => None,
            })
    }

    /// The blocks that an `invoke` or a `callbr` goes on to, the normal one first.
    pub fn destinations(self) -> &'a [Operand] {
        let others = self
            .rest
            .iter()
            .take_while(|operand| operand.value.as_local().is_none())
            .count();
        &self.rest[others..]
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn new(opcode: Opcode, detail: Detail, ty: Option<TypeId>, operands: &'a [Operand]) -> Self {
        use Opcode::*;
        match (opcode, ty, operands) {
            (Ret, _, [] | [_]) => Self::Return {
                value: operands.first().copied(),
            },
            (Br, _, &[target]) => Self::Jump { target },
            (Br, _, &[condition, then, otherwise]) => Self::Branch {
                condition,
                then,
                otherwise,
            },
            (Switch, _, &[value, default, ref cases @ ..]) => Self::Switch {
                value,
                default,
                cases: cases.as_chunks().0,
            },
            (FNeg | Freeze, _, &[value]) => Self::Unary { opcode, value },
            (ICmp | FCmp, _, &[left, right]) if let Detail::Compare(predicate) = detail => {
                Self::Compare { predicate, left, right }
            }
            (Select, _, &[condition, then, otherwise]) => Self::Select {
                condition,
                then,
                otherwise,
            },
            (Phi, Some(ty), _) => Self::Phi {
                ty,
                incoming: operands.as_chunks().0,
            },
            (Alloca, Some(ty), [] | [_]) => {
                let space = if let Detail::Alloca(space) = detail {
                    space
                } else {
                    AddrSpace::DEFAULT
                };
                Self::Alloca {
                    ty,
                    count: operands.first().copied(),
                    space,
                }
            }
            (Load, Some(ty), &[pointer]) => Self::Load { ty, pointer },
            (Store, _, &[value, pointer]) => Self::Store { value, pointer },
            (CmpXchg, _, &[pointer, expected, new]) => Self::CmpXchg { pointer, expected, new },
            (AtomicRmw, _, &[pointer, value]) => Self::AtomicRmw { pointer, value },
            (GetElementPtr, Some(source), &[pointer, ref indices @ ..]) => Self::GetElementPtr {
                source,
                pointer,
                indices,
            },
            (ExtractElement, _, &[vector, index]) => Self::ExtractElement { vector, index },
            (InsertElement, _, &[vector, element, index]) => Self::InsertElement { vector, element, index },
            (ShuffleVector, _, &[left, right, mask]) => Self::ShuffleVector { left, right, mask },
            (ExtractValue, _, &[aggregate, ref indices @ ..]) => Self::ExtractValue { aggregate, indices },
            (InsertValue, _, &[aggregate, element, ref indices @ ..]) => Self::InsertValue {
                aggregate,
                element,
                indices,
            },
            (Call | Invoke | CallBr, Some(ty), [callee, others @ ..]) => {
                Self::Call(self::Call::of(opcode, ty, callee, others))
            }
            (_, _, &[left, right]) if opcode.is_binary() => Self::Binary { opcode, left, right },
            (_, Some(to), &[value]) if opcode.is_cast() => Self::Cast { opcode, value, to },
            _ => Self::Other { opcode, ty, operands },
        }
    }

    /// The reverse of [`Self::new`]: appends the operands to `out`, and returns the opcode and the type.
    pub(crate) fn flatten(self, out: &mut Vec<Operand>) -> (Opcode, Option<TypeId>) {
        let mut put = |opcode: Opcode, ty: Option<TypeId>, first: &[Operand], others: &[Operand]| {
            // An argument that is used elsewhere leaves its attributes behind.
            out.extend(first.iter().map(|operand| operand.plain()));
            out.extend_from_slice(others);
            (opcode, ty)
        };
        match self {
            Self::Return { value } => put(Opcode::Ret, None, value.as_slice(), &[]),
            Self::Jump { target } => put(Opcode::Br, None, &[target], &[]),
            Self::Branch {
                condition,
                then,
                otherwise,
            } => put(Opcode::Br, None, &[condition, then, otherwise], &[]),
            Self::Switch { value, default, cases } => {
                put(Opcode::Switch, None, &[value, default], cases.as_flattened())
            }
            Self::Unary { opcode, value } => put(opcode, None, &[value], &[]),
            Self::Binary { opcode, left, right } => put(opcode, None, &[left, right], &[]),
            Self::Compare { predicate, left, right } => put(predicate.opcode(), None, &[left, right], &[]),
            Self::Cast { opcode, value, to } => put(opcode, Some(to), &[value], &[]),
            Self::Select {
                condition,
                then,
                otherwise,
            } => put(Opcode::Select, None, &[condition, then, otherwise], &[]),
            Self::Phi { ty, incoming } => put(Opcode::Phi, Some(ty), &[], incoming.as_flattened()),
            Self::Alloca { ty, count, .. } => put(Opcode::Alloca, Some(ty), count.as_slice(), &[]),
            Self::Load { ty, pointer } => put(Opcode::Load, Some(ty), &[pointer], &[]),
            Self::Store { value, pointer } => put(Opcode::Store, None, &[value, pointer], &[]),
            Self::CmpXchg { pointer, expected, new } => put(Opcode::CmpXchg, None, &[pointer, expected, new], &[]),
            Self::AtomicRmw { pointer, value } => put(Opcode::AtomicRmw, None, &[pointer, value], &[]),
            Self::GetElementPtr {
                source,
                pointer,
                indices,
            } => put(Opcode::GetElementPtr, Some(source), &[pointer], indices),
            Self::ExtractElement { vector, index } => put(Opcode::ExtractElement, None, &[vector, index], &[]),
            Self::InsertElement { vector, element, index } => {
                put(Opcode::InsertElement, None, &[vector, element, index], &[])
            }
            Self::ShuffleVector { left, right, mask } => put(Opcode::ShuffleVector, None, &[left, right, mask], &[]),
            Self::ExtractValue { aggregate, indices } => put(Opcode::ExtractValue, None, &[aggregate], indices),
            Self::InsertValue {
                aggregate,
                element,
                indices,
            } => put(Opcode::InsertValue, None, &[aggregate, element], indices),
            Self::Call(call) => {
                put(call.opcode, None, &[Operand::bare(call.callee)], call.args);
                put(call.opcode, Some(call.ty), &[], call.rest)
            }
            Self::Other { opcode, ty, operands } => put(opcode, ty, &[], operands),
        }
    }

    /// The detail that an instruction with these parts has, if the parts decide it.
    pub(crate) fn detail(self) -> Option<Detail> {
        match self {
            Self::Compare { predicate, .. } => Some(Detail::Compare(predicate)),
            Self::Alloca {
                space: AddrSpace::DEFAULT,
                ..
            } => Some(Detail::None),
            Self::Alloca { space, .. } => Some(Detail::Alloca(space)),
            _ => None,
        }
    }

    /// The position of the operand that it reads, writes or indexes through, and the type that it takes to be there.
    pub(crate) fn dereferenced(self) -> Option<(usize, TypeId)> {
        match self {
            Self::Load { ty, .. } | Self::GetElementPtr { source: ty, .. } => Some((0, ty)),
            Self::AtomicRmw { value, .. } | Self::CmpXchg { new: value, .. } => Some((0, value.value_type())),
            Self::Store { value, .. } => Some((1, value.value_type())),
            _ => None,
        }
    }

    /// The pointer that the result is, perhaps moved or in another type.
    pub(crate) fn derived_from(self) -> Option<Operand> {
        match self {
            Self::GetElementPtr { pointer, .. } => Some(pointer),
            _ => self.same_address(),
        }
    }

    /// The value that a `bitcast` or an `addrspacecast` gives another type.
    pub(crate) fn same_address(self) -> Option<Operand> {
        match self {
            Self::Cast {
                opcode: Opcode::BitCast | Opcode::AddrSpaceCast,
                value,
                ..
            } => Some(value),
            _ => None,
        }
    }
}

impl Function {
    #[inline]
    pub fn view(&self, inst: &Inst) -> View<'_> {
        View::new(inst.opcode, inst.detail, inst.ty, self.operands(inst))
    }

    #[inline]
    pub fn call(&self, inst: &Inst) -> Option<Call<'_>> {
        if !inst.opcode.is_call() {
            return None;
        }
        let (callee, others) = self.operands(inst).split_first()?;
        Some(Call::of(inst.opcode, inst.ty?, callee, others))
    }
}

impl Pools {
    /// The parts of a constant expression.
    pub fn view(&self, value: Value) -> Option<View<'_>> {
        let Constant::Expr {
            opcode,
            predicate,
            ty,
            operands,
            ..
        } = self.as_constant(value)?
        else {
            return None;
        };
        Some(View::new(
            opcode,
            predicate.map_or(Detail::None, Detail::Compare),
            ty,
            &self[operands],
        ))
    }

    /// The constant expression that has these parts.
    pub fn expr(&mut self, flags: Flags, view: View) -> Value {
        self.expr_with(flags, Attrs::EMPTY, view)
    }

    /// Like [`Self::expr`], for one that has `inrange` or unknown flags.
    pub fn expr_with(&mut self, flags: Flags, attrs: Attrs, view: View) -> Value {
        let mut operands = Vec::new();
        let (opcode, ty) = view.flatten(&mut operands);
        let predicate = if let View::Compare { predicate, .. } = view {
            Some(predicate)
        } else {
            None
        };
        let operands = self.list(&operands);
        self.constant(Constant::Expr {
            opcode,
            flags,
            predicate,
            attrs,
            ty,
            operands,
        })
    }
}
