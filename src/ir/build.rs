//! Short ways to insert common instructions at the [editor](Editor)'s place, and to make their constants.

use super::{
    AddrSpace, Editor, Float, Id, InstId, IntPredicate, Keyword, Opcode, Operand, Predicate, Primitive, Type, TypeId,
    Value, View,
};

// Instructions. Each method returns the result.
impl Editor<'_> {
    /// The instruction that was inserted last.
    pub fn newest(&self) -> InstId {
        InstId::from_index(self.function().insts.len() - 1)
    }

    pub fn binary(&mut self, opcode: Opcode, left: Operand, right: Operand) -> Operand {
        self.insert(View::Binary { opcode, left, right })
    }

    /// An operation whose second operand is a number.
    pub fn binary_with_int(&mut self, opcode: Opcode, left: Operand, number: i128) -> Operand {
        let right = self.int(left.value_type(), number);
        self.binary(opcode, left, right)
    }

    pub fn compare(&mut self, predicate: impl Into<Predicate>, left: Operand, right: Operand) -> Operand {
        self.insert(View::Compare {
            predicate: predicate.into(),
            left,
            right,
        })
    }

    pub fn compare_to(&mut self, predicate: IntPredicate, left: Operand, number: i128) -> Operand {
        let right = self.int(left.value_type(), number);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.insert(View::Select {
            condition,
            then,
            otherwise,
        })
    }

    /// `left` if the comparison holds, and else `right`.
    pub fn compare_and_select(&mut self, predicate: impl Into<Predicate>, left: Operand, right: Operand) -> Operand {
        let holds = self.compare(predicate, left, right);
        self.select(holds, left, right)
    }

    /// A cast, unless the value has the type already.
    pub fn cast(&mut self, opcode: Opcode, value: Operand, to: TypeId) -> Operand {
        if value.ty == Some(to) {
            value.plain()
        } else {
            self.insert(View::Cast { opcode, value, to })
        }
    }

    /// An integer in another width. `extension` is `sext` or `zext`.
    pub fn resize(&mut self, extension: Opcode, value: Operand, to: TypeId) -> Operand {
        let shrinks = self.module.pools.int_width(value.value_type()) > self.module.pools.int_width(to);
        self.cast(if shrinks { Opcode::Trunc } else { extension }, value, to)
    }

    /// The integers that hold the bits of some floats.
    pub fn bits_of(&mut self, float: Operand) -> Option<Operand> {
        let width = self.module.pools.float_width(float.value_type())?;
        let ty = self.with_scalar(float.value_type(), Type::Int(width));
        Some(self.cast(Opcode::BitCast, float, ty))
    }

    /// A struct of two values.
    pub fn pair(&mut self, ty: TypeId, members: [Operand; 2]) -> Operand {
        let mut aggregate = Operand::typed(ty, Value::Keyword(Keyword::Undef));
        for (index, element) in (0..).zip(members) {
            let indices = &[Operand::bare(Value::Int(index))];
            aggregate = self.insert(View::InsertValue {
                aggregate,
                element,
                indices,
            });
        }
        aggregate
    }

    pub fn extract_value(&mut self, aggregate: Operand, index: i32) -> Operand {
        self.insert(View::ExtractValue {
            aggregate,
            indices: &[Operand::bare(Value::Int(index))],
        })
    }

    pub fn extract_element(&mut self, vector: Operand, index: i32) -> Operand {
        self.insert(View::ExtractElement {
            vector,
            index: Operand::typed(TypeId::I32, Value::Int(index)),
        })
    }

    /// A pointer through which a `pointee` can be accessed.
    pub fn pointer_to(&mut self, pointee: TypeId, pointer: Operand, space: Option<AddrSpace>) -> Option<Operand> {
        let own_space = self.module.pools.pointer_space(pointer.value_type())?;
        let ty = self.module.pointer_to(pointee, space.unwrap_or(own_space));
        let keeps_space = space.is_none_or(|space| space == own_space);
        Some(self.cast(
            if keeps_space {
                Opcode::BitCast
            } else {
                Opcode::AddrSpaceCast
            },
            pointer,
            ty,
        ))
    }
}

// Types and constants.
impl Editor<'_> {
    /// `scalar`, in a vector like `ty` if that is one.
    pub fn with_scalar(&mut self, ty: TypeId, scalar: Type) -> TypeId {
        let scalar = self.module.pools.ty(scalar);
        self.module
            .pools
            .lanes(ty)
            .map_or(scalar, |lanes| self.module.pools.ty(lanes.of(scalar)))
    }

    /// A number in every lane of `ty`.
    fn splat(&mut self, ty: TypeId, number: Value) -> Operand {
        let pools = &mut self.module.pools;
        let element = Operand::typed(pools.scalar_of(ty), number);
        Operand::typed(
            ty,
            pools
                .lanes(ty)
                .and_then(|lanes| pools.splat(lanes.len, element))
                .unwrap_or(number),
        )
    }

    /// The integer, or the vector of it, that has the low bits of `number`.
    pub fn int(&mut self, ty: TypeId, number: i128) -> Operand {
        let width = self.module.pools.int_width(ty).unwrap_or(i128::BITS);
        let number = self.module.pools.wrapped_int(width, number);
        self.splat(ty, number)
    }

    pub fn format_of(&self, ty: TypeId) -> Option<Primitive> {
        let pools = &self.module.pools;
        if let Type::Primitive(format) = pools[pools.scalar_of(ty)] {
            Some(format)
        } else {
            None
        }
    }

    pub fn float_from_bits(&mut self, ty: TypeId, bits: u128) -> Option<Operand> {
        let format = self.format_of(ty)?;
        let number = self.module.pools.float(Float { format, bits });
        Some(self.splat(ty, number))
    }

    /// The float that is nearest to `number`, if its format is no wider than a double.
    pub fn float(&mut self, ty: TypeId, number: f64) -> Option<Operand> {
        let bits = Float::nearest(self.format_of(ty)?, number)?.bits;
        self.float_from_bits(ty, bits)
    }
}
