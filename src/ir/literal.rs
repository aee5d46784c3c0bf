//! Constants in their one canonical form, so that equal constants have equal ids.
//!
//! A constant that does not fit its type is left as it is, for the verifier to find.

use super::{Aggregate, Constant, Float, Keyword, Module, Operand, Pools, Type, TypeId, Value};

impl Value {
    pub fn boolean(is_true: bool) -> Self {
        Self::Keyword(if is_true { Keyword::True } else { Keyword::False })
    }

    /// Whether it is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        matches!(self, Self::Keyword(Keyword::Undef | Keyword::Poison))
    }
}

impl Pools {
    /// A number that has no type, or that fits its type as a signed one.
    pub fn int(&mut self, number: i128) -> Value {
        match i32::try_from(number) {
            Ok(small) => Value::Int(small),
            Err(_) => self.int_from_bytes(&number.to_le_bytes()),
        }
    }

    /// The integer of a type that has the low `width` bits of `number`.
    pub fn wrapped_int(&mut self, width: u32, number: i128) -> Value {
        if width == 1 {
            return Value::boolean(number & 1 == 1);
        }
        let unused = 128u32.saturating_sub(width);
        self.int(number << unused >> unused)
    }

    /// The integer that has these bytes in two's complement, the lowest first.
    pub fn int_from_bytes(&mut self, mut bytes: &[u8]) -> Value {
        while let [.., below, top] = *bytes
            && top == sign_fill(below)
        {
            bytes = &bytes[..bytes.len() - 1];
        }
        if bytes.len() <= size_of::<i32>() {
            Value::Int(sign_extended(bytes) as i32)
        } else {
            Value::WideInt(self.list(bytes))
        }
    }

    /// Like [`Self::wrapped_int`], for a number of any length.
    pub fn wrapped_int_from_bytes(&mut self, width: u32, bytes: &[u8]) -> Value {
        let length = width.div_ceil(8) as usize;
        if width <= 128 {
            return self.wrapped_int(width, sign_extended(&bytes[..bytes.len().min(16)]));
        } else if bytes.len() < length {
            return self.int_from_bytes(bytes);
        }
        let mut kept = bytes[..length].to_vec();
        let unused = 8 * length as u32 - width;
        kept[length - 1] = ((kept[length - 1] << unused) as i8 >> unused) as u8;
        self.int_from_bytes(&kept)
    }

    /// The signed value of an integer constant that fits. `true` is 1.
    pub fn as_int(&self, value: Value) -> Option<i128> {
        match value {
            Value::Int(number) => Some(number.into()),
            Value::Keyword(Keyword::True) => Some(1),
            Value::Keyword(Keyword::False | Keyword::Zero) => Some(0),
            Value::WideInt(bytes) if self[bytes].len() <= size_of::<i128>() => Some(sign_extended(&self[bytes])),
            _ => None,
        }
    }

    /// The value of an integer constant that is not negative and fits.
    pub fn as_u64(&self, value: Value) -> Option<u64> {
        self.as_int(value)?.try_into().ok()
    }

    pub fn float(&mut self, float: Float) -> Value {
        self.constant(Constant::Float(float))
    }

    pub fn as_float(&self, value: Value) -> Option<Float> {
        if let Constant::Float(float) = self.as_constant(value)? {
            Some(float)
        } else {
            None
        }
    }

    /// Whether all bits of a canonical constant are zero.
    pub fn is_zero(&self, value: Value) -> bool {
        matches!(
            value,
            Value::Int(0) | Value::Keyword(Keyword::Zero | Keyword::Null | Keyword::False)
        ) || self.as_float(value).is_some_and(|float| float.bits == 0)
    }

    /// The constant of a type whose bits are all zero.
    pub fn zero(&mut self, shape: Type) -> Value {
        match shape {
            Type::Int(width) => self.wrapped_int(width, 0),
            Type::Byte(_) => Value::Int(0),
            Type::Pointer { .. } => Value::NULL,
            Type::Primitive(format) if format.float_width().is_some() => self.float(Float { format, bits: 0 }),
            _ => Value::Keyword(Keyword::Zero),
        }
    }

    /// The canonical form of a constant of the type `shape`. Its parts must be canonical already.
    pub fn canonical(&mut self, shape: Type, value: Value) -> Value {
        match (shape, value) {
            (_, Value::Keyword(Keyword::Zero)) => self.zero(shape),
            (Type::Int(width), Value::Int(number)) => self.wrapped_int(width, number.into()),
            (Type::Byte(1), Value::Int(number)) => Value::Int(-(number & 1)),
            (Type::Byte(width), Value::Int(number)) => self.wrapped_int(width, number.into()),
            (Type::Int(width) | Type::Byte(width @ 2..), Value::WideInt(bytes)) => {
                let bytes = self[bytes].to_vec();
                self.wrapped_int_from_bytes(width, &bytes)
            }
            (_, Value::Constant(id)) => self.folded(shape, self[id]).unwrap_or(value),
            _ => value,
        }
    }

    /// The shorter form that LLVM has for a compound constant, if there is one.
    fn folded(&mut self, shape: Type, constant: Constant) -> Option<Value> {
        match (shape, constant) {
            (
                Type::Array {
                    len,
                    element: TypeId::I8,
                },
                Constant::Bytes(bytes),
            ) => {
                let is_zero = self[bytes].len() as u64 == len && self[bytes].iter().all(|&byte| byte == 0);
                is_zero.then_some(Value::Keyword(Keyword::Zero))
            }
            (
                Type::Vector {
                    len,
                    element,
                    scalable: false,
                },
                Constant::Expr {
                    opcode: super::Opcode::Splat,
                    operands,
                    ..
                },
            ) => {
                let [only] = self[operands] else { return None };
                if only.ty != Some(element) {
                    None
                } else if self.is_number(only) {
                    self.splat(len, only)
                } else if only.value == Value::NULL {
                    Some(Value::Keyword(Keyword::Zero))
                } else {
                    // LLVM lists any other lanes. A few bytes of text must not ask for any amount of memory.
                    const MOST_LISTED: u64 = 1024;
                    let lanes = (len <= MOST_LISTED).then(|| vec![only; len as usize])?;
                    let listed = self.aggregate(Aggregate::Vector, &lanes);
                    Some(self.canonical(shape, listed))
                }
            }
            (_, Constant::Aggregate { kind, elements }) => {
                let first = *self[elements].first()?;
                let is_uniform = self[elements].iter().all(|other| other.value == first.value);
                let is_zero = self[elements].iter().all(|element| self.is_zero(element.value));
                let is_string = matches!(
                    shape,
                    Type::Array {
                        element: TypeId::I8,
                        ..
                    }
                );
                if !(is_uniform || is_zero || is_string) || !self.has_elements(shape, kind, &self[elements]) {
                    None
                } else if is_zero {
                    Some(Value::Keyword(Keyword::Zero))
                } else if is_uniform && first.value.is_undefined() {
                    Some(first.value)
                } else if is_string {
                    let as_byte = |element: &Operand| {
                        if let Value::Int(byte) = element.value {
                            Some(byte as u8)
                        } else {
                            None
                        }
                    };
                    let bytes: Vec<u8> = self[elements].iter().map(as_byte).collect::<Option<_>>()?;
                    let bytes = self.list(&bytes);
                    Some(self.constant(Constant::Bytes(bytes)))
                } else if kind == Aggregate::Vector {
                    self.splat(self[elements].len() as u64, first)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// The vector of `len` copies of a number.
    pub fn splat(&mut self, len: u64, element: Operand) -> Option<Value> {
        if !self.is_number(element) {
            None
        } else if self.is_zero(element.value) {
            Some(Value::Keyword(Keyword::Zero))
        } else {
            Some(self.constant(Constant::Splat { len, element }))
        }
    }

    /// Whether an operand is an integer or a float of its type.
    pub fn is_number(&self, operand: Operand) -> bool {
        match (self[operand.value_type()], operand.value) {
            (Type::Int(1), Value::Keyword(Keyword::True | Keyword::False)) => true,
            (Type::Int(_) | Type::Byte(_), Value::Int(_) | Value::WideInt(_)) => true,
            (Type::Primitive(format), value) => self.as_float(value).is_some_and(|float| float.format == format),
            _ => false,
        }
    }

    /// Whether `elements` are those of the type `shape`, and no scalar among them is of another kind than it claims.
    fn has_elements(&self, shape: Type, kind: Aggregate, elements: &[Operand]) -> bool {
        let mut types = elements.iter().map(|element| element.value_type());
        let has_types = match (shape, kind) {
            (Type::Array { len, element }, Aggregate::Array)
            | (
                Type::Vector {
                    len,
                    element,
                    scalable: false,
                },
                Aggregate::Vector,
            ) => elements.len() as u64 == len && types.all(|ty| ty == element),
            (Type::Struct { fields, packed: false }, Aggregate::Struct)
            | (Type::Struct { fields, packed: true }, Aggregate::PackedStruct) => {
                types.eq(self[fields].iter().copied())
            }
            _ => false,
        };
        let is_plausible = |element: &Operand| match element.value {
            Value::Keyword(Keyword::Zero | Keyword::Undef | Keyword::Poison) => true,
            Value::NULL => matches!(self[element.value_type()], Type::Pointer { .. }),
            _ => self.is_number(*element),
        };
        has_types && elements.iter().all(is_plausible)
    }
}

impl Module {
    /// The array, vector or struct of type `ty` that has these elements.
    pub fn aggregate(&mut self, ty: TypeId, elements: &[Operand]) -> Value {
        let shape = self.resolved(ty);
        let kind = match shape {
            Type::Array { .. } => Aggregate::Array,
            Type::Vector { .. } => Aggregate::Vector,
            Type::Struct { packed: true, .. } => Aggregate::PackedStruct,
            _ => Aggregate::Struct,
        };
        let listed = self.pools.aggregate(kind, elements);
        self.pools.canonical(shape, listed)
    }

    /// One element of a constant array, vector or struct, in whichever form that is kept.
    pub fn element(&mut self, whole: Operand, index: u64) -> Option<Operand> {
        let ty = self.member_type(whole.value_type(), index)?;
        match whole.value {
            Value::Keyword(Keyword::Zero) => Some(Operand::typed(ty, self.pools.zero(self.resolved(ty)))),
            Value::Keyword(Keyword::Undef | Keyword::Poison) => Some(Operand::typed(ty, whole.value)),
            _ => self.listed_element(whole, index),
        }
    }

    /// Like [`Self::element`], for a constant that is not one word.
    pub fn listed_element(&self, whole: Operand, index: u64) -> Option<Operand> {
        let ty = self.member_type(whole.value_type(), index)?;
        let value = match self.pools.as_constant(whole.value)? {
            Constant::Splat { element, .. } => element.value,
            Constant::Bytes(bytes) => Value::Int((*self.pools[bytes].get(index as usize)? as i8).into()),
            _ => self.pools.elements(whole.value).get(index as usize)?.value,
        };
        Some(Operand::typed(ty, value))
    }
}

/// The byte that extends the sign of `byte`.
fn sign_fill(byte: u8) -> u8 {
    (byte as i8 >> 7) as u8
}

/// The number in at most 16 bytes.
fn sign_extended(bytes: &[u8]) -> i128 {
    let mut all = [bytes.last().map_or(0, |&top| sign_fill(top)); 16];
    all[..bytes.len()].copy_from_slice(bytes);
    i128::from_le_bytes(all)
}
