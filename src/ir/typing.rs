//! The type of every value. Operands carry theirs; those of results are worked out here, when something asks.

use super::{AddrSpace, Module, Opcode, Operand, Pools, Primitive, SymbolId, Type, TypeId, View};

/// The length of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    pub len: u64,
    pub scalable: bool,
}

/// A type that the pools may not hold yet, since a result's type need not be written anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueType {
    Known(TypeId),
    /// A type whose parts are known or, with `lanes`, a vector of it.
    Built {
        scalar: Type,
        lanes: Option<Lanes>,
    },
    /// What `cmpxchg` gives: the old value, and whether it was replaced.
    Exchanged(TypeId),
}

impl Lanes {
    pub fn of(self, element: TypeId) -> Type {
        Type::Vector {
            len: self.len,
            element,
            scalable: self.scalable,
        }
    }
}

impl ValueType {
    /// The one form that a type has whether or not the pools hold it, so that equal types compare equal.
    pub fn canonical(self, pools: &Pools) -> Self {
        let Self::Known(ty) = self else { return self };
        match pools[ty] {
            Type::Struct { fields, packed: false } if let [old, TypeId::I1] = pools[fields] => Self::Exchanged(old),
            _ => Self::Built {
                scalar: pools[pools.scalar_of(ty)],
                lanes: pools.lanes(ty),
            },
        }
    }

    /// Its id, unless nothing in the module has this type.
    pub fn find(self, pools: &Pools) -> Option<TypeId> {
        match self {
            Self::Known(ty) => Some(ty),
            Self::Built { scalar, lanes: None } => pools.find_type(scalar),
            Self::Built {
                scalar,
                lanes: Some(lanes),
            } => pools.find_type(lanes.of(pools.find_type(scalar)?)),
            Self::Exchanged(old) => pools.find_type(Type::Struct {
                fields: pools.find_list(&[old, TypeId::I1])?,
                packed: false,
            }),
        }
    }

    pub fn intern(self, pools: &mut Pools) -> TypeId {
        match self {
            Self::Known(ty) => ty,
            Self::Built { scalar, lanes } => {
                let scalar = pools.ty(scalar);
                lanes.map_or(scalar, |lanes| pools.ty(lanes.of(scalar)))
            }
            Self::Exchanged(old) => {
                let fields = pools.list(&[old, TypeId::I1]);
                pools.ty(Type::Struct { fields, packed: false })
            }
        }
    }
}

impl Pools {
    /// The types directly inside a type. A name hides its body.
    pub fn members(&self, ty: Type) -> impl Iterator<Item = TypeId> {
        let (single, listed, params) = match ty {
            Type::Pointer { pointee, .. } => (pointee, &[][..], &[][..]),
            Type::Vector { element, .. } | Type::Array { element, .. } => (Some(element), &[][..], &[][..]),
            Type::Struct { fields, .. } => (None, &self[fields], &[][..]),
            Type::Function { result, params, .. } => (Some(result), &self[params], &[][..]),
            Type::Target { params, .. } => (None, &[][..], &self[params]),
            Type::Primitive(_) | Type::Int(_) | Type::Byte(_) | Type::Named(_) => (None, &[][..], &[][..]),
        };
        single
            .into_iter()
            .chain(listed.iter().copied())
            .chain(params.iter().filter_map(|param| param.ty))
    }

    pub fn lanes(&self, ty: TypeId) -> Option<Lanes> {
        if let Type::Vector { len, scalable, .. } = self[ty] {
            Some(Lanes { len, scalable })
        } else {
            None
        }
    }

    /// The element of a vector; any other type is its own scalar.
    pub fn scalar_of(&self, ty: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self[ty] {
            element
        } else {
            ty
        }
    }

    /// The width of an integer, or of the integers in a vector.
    pub fn int_width(&self, ty: TypeId) -> Option<u32> {
        if let Type::Int(width) = self[self.scalar_of(ty)] {
            Some(width)
        } else {
            None
        }
    }

    /// The width of a float, or of the floats in a vector.
    pub fn float_width(&self, ty: TypeId) -> Option<u32> {
        if let Type::Primitive(format) = self[self.scalar_of(ty)] {
            format.float_width()
        } else {
            None
        }
    }

    /// The address space of a pointer, or of the pointers in a vector.
    pub fn pointer_space(&self, ty: TypeId) -> Option<AddrSpace> {
        if let Type::Pointer { space, .. } = self[self.scalar_of(ty)] {
            Some(space)
        } else {
            None
        }
    }

    /// What a typed pointer, or each in a vector, points at.
    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        if let Type::Pointer { pointee, .. } = self[self.scalar_of(ty)] {
            pointee
        } else {
            None
        }
    }
}

impl Module {
    /// The type of one element of an array, a vector or a struct, if there is such an element.
    pub fn member_type(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        match self.resolved(ty) {
            Type::Array { len, element } | Type::Vector { len, element, .. } => (index < len).then_some(element),
            Type::Struct { fields, .. } => self.pools[fields].get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The type that the indices of an `extractvalue` or an `insertvalue` lead to.
    pub fn extracted_type(&self, mut ty: TypeId, indices: &[Operand]) -> Option<TypeId> {
        for index in indices {
            if self.pools.lanes(ty).is_some() {
                return None;
            }
            ty = self.member_type(ty, self.pools.as_u64(index.value)?)?;
        }
        Some(ty)
    }

    /// The type that the indices of a `getelementptr` lead to. The first steps over whole objects.
    pub fn indexed_type(&self, mut ty: TypeId, indices: &[Operand]) -> Option<TypeId> {
        for index in indices.iter().skip(1) {
            ty = match self.resolved(ty) {
                Type::Array { element, .. } | Type::Vector { element, .. } => element,
                _ if self.pools.scalar_of(index.value_type()) != TypeId::I32 => return None,
                _ => self.member_type(ty, self.pools.as_u64(self.pools.splat_value(index.value))?)?,
            };
        }
        Some(ty)
    }

    /// A pointer as this module spells them.
    pub fn pointer_type(&self, pointee: TypeId, space: AddrSpace) -> Type {
        Type::Pointer {
            pointee: (!self.dialect.has_opaque_pointers()).then_some(pointee),
            space,
        }
    }

    /// The type of a symbol's address.
    pub fn address_value_type(&self, id: SymbolId) -> ValueType {
        let symbol = &self.symbols[id];
        ValueType::Built {
            scalar: self.pointer_type(symbol.ty, self.space_of(symbol)),
            lanes: None,
        }
    }

    /// The type of what an instruction or a constant expression gives; `void` if it gives nothing. `None` means that
    /// its operands do not fit it.
    pub fn result_type(&self, view: View) -> Option<ValueType> {
        let pools = &self.pools;
        let known = match view {
            View::Return { .. }
            | View::Jump { .. }
            | View::Branch { .. }
            | View::Switch { .. }
            | View::Store { .. } => TypeId::VOID,
            View::Unary { value, .. } | View::AtomicRmw { value, .. } => value.value_type(),
            View::Binary { left, .. } => left.value_type(),
            View::Cast { to, .. } => to,
            View::Select { then, .. } => then.value_type(),
            View::Phi { ty, .. } | View::Load { ty, .. } => ty,
            View::ExtractElement { vector, .. } => pools.scalar_of(vector.value_type()),
            View::InsertElement { vector, .. } => vector.value_type(),
            View::ExtractValue { aggregate, indices } => self.extracted_type(aggregate.value_type(), indices)?,
            View::InsertValue { aggregate, .. } => aggregate.value_type(),
            View::Call(call) => self.call_result(call),
            View::CmpXchg { new, .. } => return Some(ValueType::Exchanged(new.value_type())),
            View::Compare { left, .. } => match pools.lanes(left.value_type()) {
                None => TypeId::I1,
                lanes => {
                    return Some(ValueType::Built {
                        scalar: Type::Int(1),
                        lanes,
                    });
                }
            },
            View::ShuffleVector { left, mask, .. } => {
                let scalar = pools[pools.scalar_of(left.value_type())];
                return Some(ValueType::Built {
                    scalar,
                    lanes: Some(pools.lanes(mask.value_type())?),
                });
            }
            View::Alloca { ty, space, .. } => {
                return Some(ValueType::Built {
                    scalar: self.pointer_type(ty, space),
                    lanes: None,
                });
            }
            View::GetElementPtr {
                source,
                pointer,
                indices,
            } => {
                let scalar = self.pointer_type(
                    self.indexed_type(source, indices)?,
                    pools.pointer_space(pointer.value_type())?,
                );
                let lanes = [pointer]
                    .iter()
                    .chain(indices)
                    .find_map(|operand| pools.lanes(operand.value_type()));
                return Some(ValueType::Built { scalar, lanes });
            }
            View::Other {
                opcode: Opcode::VaArg | Opcode::LandingPad,
                ty,
                ..
            } => ty?,
            View::Other {
                opcode: Opcode::Label | Opcode::ImplicitLabel,
                ..
            } => TypeId::LABEL,
            View::Other {
                opcode: Opcode::PtrAuth,
                operands,
                ..
            } => operands.first()?.value_type(),
            View::Other {
                opcode: Opcode::CatchPad | Opcode::CleanupPad | Opcode::CatchSwitch,
                ..
            } => {
                return Some(ValueType::Built {
                    scalar: Type::Primitive(Primitive::Token),
                    lanes: None,
                });
            }
            View::Other { .. } => TypeId::VOID,
        };
        Some(ValueType::Known(known))
    }

    /// What a call returns, whether it states only that or the whole signature.
    pub fn call_result(&self, call: super::Call) -> TypeId {
        self.signature(call.ty).map_or(call.ty, |(result, ..)| result)
    }

    /// The signature that a call takes its callee to have.
    pub fn call_signature(&mut self, call: super::Call) -> TypeId {
        if self.signature(call.ty).is_some() {
            return call.ty;
        }
        let params: Vec<TypeId> = call.args.iter().map(|arg| arg.value_type()).collect();
        self.function_type(call.ty, &params, false)
    }

    /// Whether a call passes and expects just what `signature` has.
    pub fn call_fits(&self, call: super::Call, signature: TypeId) -> bool {
        let Some((result, params, variadic)) = self.signature(signature) else {
            return false;
        };
        let count_fits = if variadic {
            call.args.len() >= params.len()
        } else {
            call.args.len() == params.len()
        };
        (call.ty == signature || !variadic && call.ty == result)
            && count_fits
            && call.args.iter().zip(params).all(|(arg, param)| arg.ty == Some(*param))
    }

    /// What a call of a function with this signature states: all of it only if the arguments cannot tell.
    pub fn stated_call_type(&self, signature: TypeId) -> TypeId {
        match self.signature(signature) {
            Some((result, _, false)) => result,
            _ => signature,
        }
    }
}
