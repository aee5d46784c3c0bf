//! Addresses inside variables, and what the constant ones hold there.

use super::evaluate::Evaluator;
use super::floats;
use super::integers::Int;
use super::solve::Fact;
use crate::ir::{Constant, Keyword, MAX_NESTING, Opcode, Operand, Symbol, SymbolId, Type, TypeId, Value, View};

impl Evaluator<'_> {
    /// The symbol that a pointer points into, and how many bytes.
    pub fn address(&mut self, pointer: Fact) -> Option<(SymbolId, i64)> {
        let (mut value, mut offset) = match pointer {
            Fact::Constant(value) => (value, 0i64),
            Fact::Address(symbol, offset) => return Some((symbol, offset)),
            Fact::Varies => return None,
        };
        loop {
            if let Value::Symbol(symbol) = value {
                return Some((symbol, offset));
            }
            value = match self.module.pools.view(value)? {
                View::GetElementPtr {
                    source,
                    pointer,
                    indices,
                } => {
                    let indices = indices.to_vec();
                    offset = offset.checked_add(self.offset(source, &indices)?)?;
                    pointer.value
                }
                cast => cast.same_address()?.value,
            };
        }
    }

    /// How many bytes a `getelementptr` with these constant indices moves.
    pub fn offset(&mut self, source: TypeId, indices: &[Operand]) -> Option<i64> {
        let offset = self.folder.layout.offset(self.module, source, indices)?;
        offset.is_certain.then_some(offset.bytes)
    }

    fn size(&mut self, ty: TypeId) -> Option<i64> {
        self.folder.layout.certain(self.module, ty)?.alloc_size.try_into().ok()
    }

    /// The fields of a struct whose offsets are certain, with those.
    fn fields(&mut self, ty: TypeId) -> Option<&[(TypeId, u64)]> {
        let is_certain = self.module.data_layout().is_certain();
        let fields = self.folder.layout.fields(self.module, ty)?;
        if is_certain { Some(fields) } else { fields.get(..1) }
    }

    /// What a variable holds, if neither code, nor the host, nor a later link can change it.
    fn fixed_content(&self, symbol: &Symbol) -> Option<Operand> {
        let variable = symbol.variable()?;
        // Attributes are how SYCL and others mark a variable that a runtime fills.
        let is_fixed = variable.constant
            && variable.attrs.is_empty()
            && !symbol.modifiers.is_externally_initialized
            && self.module.is_final(symbol);
        if is_fixed {
            Some(Operand::typed(symbol.ty, variable.initializer?))
        } else {
            None
        }
    }

    /// What a load of type `ty` gives.
    pub fn load(&mut self, variable: SymbolId, offset: i64, ty: TypeId) -> Option<Value> {
        let (whole, offset) = (
            self.fixed_content(&self.module.symbols[variable])?,
            u64::try_from(offset).ok()?,
        );
        let (part, rest) = self.part_at(whole, offset, Some(ty))?;
        if part.ty == Some(ty) && rest == 0 {
            return self.is_plain(part).then_some(part.value);
        }
        // The load has another type than what is stored, so it is put together from bytes.
        let width = self.whole_byte_width(ty)?;
        if !self.folder.is_little_endian {
            return None;
        }
        let mut bits = 0u128;
        for position in 0..width / 8 {
            bits |= u128::from(self.byte_at(whole, offset.checked_add(position.into())?)?) << (8 * position);
        }
        let (number, pools) = (Int::new(width, bits as i128)?, &mut self.module.pools);
        match pools[ty] {
            Type::Primitive(format) => Some(pools.float(floats::from_int(Opcode::BitCast, number, format)?)),
            _ => Some(number.value(pools)),
        }
    }

    /// Whether a constant can stand anywhere in code: a number, a vector of them, or the address of a symbol.
    fn is_plain(&self, constant: Operand) -> bool {
        let pools = &self.module.pools;
        match (pools[constant.value_type()], pools.as_constant(constant.value)) {
            (Type::Pointer { .. }, _) => matches!(pools.strip_casts(constant.value), Value::Symbol(_) | Value::NULL),
            (Type::Vector { .. }, Some(Constant::Aggregate { elements, .. })) => {
                pools[elements].iter().all(|&element| pools.is_number(element))
            }
            (Type::Vector { .. }, Some(Constant::Splat { .. })) => true,
            _ => constant.value == Value::Keyword(Keyword::Zero) || pools.is_number(constant),
        }
    }

    /// The width of an integer or a float that fills whole bytes, up to 16 of them.
    fn whole_byte_width(&self, ty: TypeId) -> Option<u32> {
        let width = match self.module.pools[ty] {
            Type::Int(width) => width,
            Type::Primitive(format) if format.fraction_bits().is_some() => format.float_width()?,
            _ => return None,
        };
        (width % 8 == 0 && width <= 128).then_some(width)
    }

    fn byte_at(&mut self, whole: Operand, offset: u64) -> Option<u8> {
        let (scalar, position) = self.part_at(whole, offset, None)?;
        let bytes = self.whole_byte_width(scalar.value_type())? / 8;
        let bits = self.module.pools.as_float(scalar.value).map(|float| float.bits);
        let bits = bits.or_else(|| self.int(scalar).map(Int::unsigned))?;
        (position < u64::from(bytes)).then(|| (bits >> (8 * position)) as u8)
    }

    /// The part of a constant that starts at `offset` and has the `wanted` type, or else the innermost one there,
    /// with the rest of the offset.
    fn part_at(&mut self, mut part: Operand, mut offset: u64, wanted: Option<TypeId>) -> Option<(Operand, u64)> {
        // Named types can nest without limit, and each load would walk them again.
        for _ in 0..MAX_NESTING {
            if part.ty == wanted && offset == 0 {
                break;
            }
            let ty = part.value_type();
            let (index, start) = match self.module.resolved(ty) {
                Type::Struct { .. } => {
                    let fields = self.fields(ty)?;
                    let index = fields.partition_point(|&(_, start)| start <= offset).checked_sub(1)?;
                    (index as u64, fields[index].1)
                }
                Type::Array { .. } | Type::Vector { .. } => {
                    let element = self.folder.layout.element_type(self.module, ty)?;
                    let size = self.size(element)? as u64;
                    let index = offset.checked_div(size)?;
                    (index, index * size)
                }
                _ => break,
            };
            (part, offset) = (self.module.element(part, index)?, offset - start);
        }
        Some((part, offset))
    }

    /// The bytes of a variable from `offset` up to the next zero.
    pub fn string_at(&self, variable: SymbolId, offset: i64) -> Option<Vec<u8>> {
        const LONGEST_KEY: usize = 1024;
        let content = self.module.symbols[variable].initializer()?;
        let Constant::Bytes(bytes) = self.module.pools.as_constant(content)? else {
            return None;
        };
        let rest = self.module.pools[bytes].get(usize::try_from(offset).ok()?..)?;
        Some(rest[..rest.iter().take(LONGEST_KEY).position(|&byte| byte == 0)?].to_vec())
    }
}
