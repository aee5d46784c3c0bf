//! The types that each operation takes, as an instruction or in a constant.

use super::{Checked, Problem, Verifier, require};
use crate::ir::{Flags, Opcode, Operand, Predicate, Primitive, Type, TypeId, View};

impl Verifier<'_> {
    pub(super) fn operation(&self, view: View, flags: Flags) -> Checked {
        let (module, pools) = (self.module, &self.module.pools);
        match view {
            View::Unary {
                opcode: Opcode::FNeg,
                value,
            } => self.floats(value, "the operand"),
            View::Binary { opcode, left, right } => {
                self.expect(right, left.value_type(), "the second operand")?;
                if opcode.is_float_arithmetic() {
                    self.floats(left, "the operands")
                } else {
                    self.integers(left, "the operands")
                }
            }
            View::Compare { predicate, left, right } => {
                self.expect(right, left.value_type(), "the second operand")?;
                self.comparison(predicate, left)
            }
            View::Cast { opcode, value, to } => self.cast(opcode, value, to),
            View::Select {
                condition,
                then,
                otherwise,
            } => {
                self.expect(otherwise, then.value_type(), "the second choice")?;
                self.fast_math(flags, then.value_type())?;
                let lanes = pools.lanes(condition.value_type());
                let fits = pools.int_width(condition.value_type()) == Some(1)
                    && (lanes.is_none() || lanes == pools.lanes(then.value_type()));
                self.expect_class(condition, fits, "the condition", "an `i1`, or one for each lane")
            }
            View::GetElementPtr {
                source,
                pointer,
                indices,
            } => self.address(source, pointer, indices),
            View::ExtractElement { vector, index } => self.lane(vector, index),
            View::InsertElement { vector, element, index } => {
                self.lane(vector, index)?;
                self.expect(element, pools.scalar_of(vector.value_type()), "the new element")
            }
            View::ShuffleVector { left, right, mask } => self.shuffle(left, right, mask),
            View::ExtractValue { aggregate, indices } | View::InsertValue { aggregate, indices, .. } => {
                let Some(member) = module.extracted_type(aggregate.value_type(), indices) else {
                    return Err(Problem::new(format!(
                        "`{}` has no member at these indices",
                        self.spell_type(aggregate.value_type())
                    )));
                };
                if let View::InsertValue { element, .. } = view {
                    self.expect(element, member, "the new member")
                } else {
                    Ok(())
                }
            }
            _ => Ok(()),
        }
    }

    fn integers(&self, operand: Operand, role: &str) -> Checked {
        self.expect_class(
            operand,
            self.module.pools.int_width(operand.value_type()).is_some(),
            role,
            "of an integer type",
        )
    }

    fn floats(&self, operand: Operand, role: &str) -> Checked {
        self.expect_class(
            operand,
            self.module.pools.float_width(operand.value_type()).is_some(),
            role,
            "of a floating-point type",
        )
    }

    /// Only a result that is made of floats can have fast-math flags.
    pub(super) fn fast_math(&self, flags: Flags, result: TypeId) -> Checked {
        if flags.is_empty() || self.holds_floats(result) {
            return Ok(());
        }
        require(
            flags.only(Flags::FAST_MATH).is_empty(),
            "fast-math flags need a floating-point result",
        )
    }

    pub(super) fn holds_floats(&self, ty: TypeId) -> bool {
        let pools = &self.module.pools;
        match pools[ty] {
            Type::Array { element, .. } => self.holds_floats(element),
            Type::Struct { fields, .. } => pools[fields].iter().all(|&field| self.holds_floats(field)),
            _ => pools.float_width(ty).is_some(),
        }
    }

    fn comparison(&self, predicate: Predicate, left: Operand) -> Checked {
        let pools = &self.module.pools;
        if let Predicate::Float(_) = predicate {
            return self.floats(left, "the operands");
        }
        let fits = matches!(
            pools[pools.scalar_of(left.value_type())],
            Type::Int(_) | Type::Pointer { .. }
        );
        self.expect_class(left, fits, "the operands", "integers or pointers")
    }

    fn cast(&self, opcode: Opcode, value: Operand, to: TypeId) -> Checked {
        use Opcode::*;
        let (pools, from) = (&self.module.pools, value.value_type());
        self.well_formed(to)?;
        let ints = || [from, to].map(|ty| pools.int_width(ty));
        let floats = || [from, to].map(|ty| pools.float_width(ty));
        let spaces = || [from, to].map(|ty| pools.pointer_space(ty));
        let fits = match opcode {
            BitCast => self.can_bitcast(from, to),
            _ if pools.lanes(from) != pools.lanes(to) => false,
            Trunc => matches!(ints(), [Some(from), Some(to)] if from > to),
            ZExt | SExt => matches!(ints(), [Some(from), Some(to)] if from < to),
            FpTrunc => matches!(floats(), [Some(from), Some(to)] if from > to),
            FpExt => matches!(floats(), [Some(from), Some(to)] if from < to),
            FpToUi | FpToSi => pools.float_width(from).is_some() && pools.int_width(to).is_some(),
            UiToFp | SiToFp => pools.int_width(from).is_some() && pools.float_width(to).is_some(),
            PtrToInt | PtrToAddr => pools.pointer_space(from).is_some() && pools.int_width(to).is_some(),
            IntToPtr => pools.int_width(from).is_some() && pools.pointer_space(to).is_some(),
            _ => matches!(spaces(), [Some(from), Some(to)] if from != to),
        };
        if fits {
            return Ok(());
        }
        Err(Problem::new(format!(
            "`{}` cannot turn `{}` into `{}`",
            opcode.word(),
            self.spell_type(from),
            self.spell_type(to)
        )))
    }

    fn can_bitcast(&self, from: TypeId, to: TypeId) -> bool {
        let pools = &self.module.pools;
        let lanes = |ty: TypeId| pools.lanes(ty).map_or((1, false), |lanes| (lanes.len, lanes.scalable));
        let bits = |ty: TypeId| {
            let scalar = match pools[pools.scalar_of(ty)] {
                Type::Int(width) => width,
                Type::Primitive(Primitive::X86Mmx) => 64,
                Type::Primitive(Primitive::X86Amx) => 8192,
                Type::Primitive(format) => format.float_width()?,
                _ => return None,
            };
            Some((u128::from(scalar) * u128::from(lanes(ty).0), lanes(ty).1))
        };
        match [from, to].map(|ty| pools[pools.scalar_of(ty)]) {
            [Type::Pointer { space: own, .. }, Type::Pointer { space, .. }] => own == space && lanes(from) == lanes(to),
            // No release that could be run here has bytes, so their rules are left to LLVM.
            [Type::Byte(_), _] | [_, Type::Byte(_)] | [Type::Target { .. }, Type::Target { .. }] => true,
            _ => bits(from).is_some() && bits(from) == bits(to),
        }
    }

    /// With typed pointers, an access must state the type that its pointer has.
    pub(super) fn points_at(&self, pointer: Operand, ty: TypeId) -> Checked {
        match self.module.pools.pointee(pointer.value_type()) {
            Some(pointee) if pointee != ty => Err(self.unfit(
                pointer,
                "the address",
                &format!("a pointer to `{}`", self.spell_type(ty)),
            )),
            _ => Ok(()),
        }
    }

    fn address(&self, source: TypeId, pointer: Operand, indices: &[Operand]) -> Checked {
        let pools = &self.module.pools;
        self.expect_class(
            pointer,
            pools.pointer_space(pointer.value_type()).is_some(),
            "the base",
            "a pointer",
        )?;
        self.points_at(pointer, source)?;
        let mut lanes = pools.lanes(pointer.value_type());
        for &index in indices {
            self.integers(index, "an index")?;
            if let Some(own) = pools.lanes(index.value_type()) {
                require(
                    lanes.replace(own).is_none_or(|earlier| earlier == own),
                    "the vectors of a `getelementptr` must have one length",
                )?;
            }
        }
        if !indices.is_empty() {
            self.require_size(source, "the type that is indexed")?;
        }
        if self.module.indexed_type(source, indices).is_none() {
            let ty = self.spell_type(source);
            return Err(Problem::new(format!(
                "these indices do not fit `{ty}`; a struct takes a constant `i32` that is one of its fields"
            )));
        }
        Ok(())
    }

    fn lane(&self, vector: Operand, index: Operand) -> Checked {
        let pools = &self.module.pools;
        self.expect_class(
            vector,
            pools.lanes(vector.value_type()).is_some(),
            "the first operand",
            "a vector",
        )?;
        self.expect_class(
            index,
            matches!(pools[index.value_type()], Type::Int(_)),
            "the index",
            "an integer",
        )
    }

    fn shuffle(&self, left: Operand, right: Operand, mask: Operand) -> Checked {
        let pools = &self.module.pools;
        let Some(lanes) = pools.lanes(left.value_type()) else {
            return Err(self.unfit(left, "the first operand", "a vector"));
        };
        self.expect(right, left.value_type(), "the second operand")?;
        let is_mask = matches!(pools[mask.value_type()], Type::Vector { element: TypeId::I32, scalable, .. } if scalable == lanes.scalable);
        self.expect_class(mask, is_mask, "the mask", "a vector of `i32`")?;
        if mask.value.as_local().is_some() {
            return Err(Problem::new("the mask must be a constant").at(mask.value));
        }
        for chosen in pools
            .elements(mask.value)
            .iter()
            .map(|lane| lane.value)
            .chain([pools.splat_value(mask.value)])
        {
            if pools
                .as_int(chosen)
                .is_some_and(|lane| !(0..2 * i128::from(lanes.len)).contains(&lane))
            {
                return Err(Problem::new(format!(
                    "the mask picks a lane that two vectors of {} do not have",
                    lanes.len
                ))
                .at(chosen));
            }
        }
        Ok(())
    }
}
