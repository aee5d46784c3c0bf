//! Constants, each built when it is first used.

use super::Extent;
use super::reader::{LocalValue, Reader};
use super::types::Types;
use crate::bitcode::codes::{self, constant, decode_signed, decode_wide};
use crate::bitcode::fault::{Fallible, damaged, past_limit, unknown};
use crate::bitcode::stream::{Block, Cursor, Record};
use crate::ir::{
    Attr, Attrs, Constant, Float, Id, Keyword, MAX_NESTING, Name, Opcode, Operand, Piece, PieceKind, Primitive,
    SymbolId, Type, TypeId, Value, View,
};

const MOST_PARTS: u32 = 1 << 28;

/// Where the records of some constants are.
#[derive(Default)]
pub struct ConstantTable {
    blocks: Vec<Block>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    start: usize,
    block: u32,
    ty: TypeId,
}

#[derive(Clone, Copy)]
pub struct Built {
    pub operand: Operand,
    extent: Extent,
}

impl ConstantTable {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.entries.clear();
    }

    pub fn scan(&mut self, bytes: &[u8], mut block: Block, types: &Types) -> Fallible {
        let (mut cursor, mut record, mut ty) = (Cursor::new(bytes, block.start), Record::default(), TypeId::I32);
        while cursor.skim(&mut block, &mut record, |code| code == constant::SET_TYPE)? {
            if record.code == constant::SET_TYPE {
                ty = record.get(0).and_then(|number| types.get(number)).map_err(|fault| fault.at(record.start))?;
            } else {
                self.entries.push(Entry { start: record.start, block: self.blocks.len() as u32, ty });
            }
        }
        self.blocks.push(block);
        Ok(())
    }
}

impl Reader<'_> {
    /// The id of a function's first parameter.
    #[inline]
    pub fn first_local_value(&self) -> usize {
        self.index.symbols.len() + self.index.constants.len()
    }

    /// The symbol or the constant that has a value id.
    pub fn constant(&mut self, number: u64) -> Fallible<Operand> {
        Ok(self.nested_constant(number, 0)?.operand)
    }

    fn nested_constant(&mut self, number: u64, depth: u32) -> Fallible<Built> {
        let number = usize::try_from(number).unwrap_or(usize::MAX);
        let Some(position) = number.checked_sub(self.index.symbols.len()) else {
            let address = Operand::typed(self.address_type(number)?, Value::Symbol(SymbolId::from_index(number)));
            return Ok(Built { operand: address, extent: Extent::default() });
        };
        let (position, is_local) =
            match number.checked_sub(self.first_local_value()).map(|local| self.local.values.get(local)) {
                None => (position, false),
                Some(Some(&LocalValue::Constant(position))) => (position, true),
                Some(_) => return Err(damaged("a value that must be a constant is none")),
            };
        if let Some(built) = *self.slot(position, is_local) {
            return Ok(built);
        } else if depth > MAX_NESTING {
            return Err(past_limit(format!("constants nest deeper than {MAX_NESTING}, or hold themselves")));
        }
        let built = self.with_record(|reader, record| {
            let table = if is_local { &reader.local.constants } else { &reader.index.constants };
            let Entry { start, block, ty } = table.entries[position];
            Cursor::new(reader.bytes, start).record_again(&table.blocks[block as usize], record)?;
            let mut builder = ConstantBuilder { reader, record, ty, depth, inner: Vec::new() };
            let operand = Operand::typed(ty, builder.build()?);
            Ok(Built { operand, extent: Extent::around(builder.inner, MOST_PARTS)? })
        })?;
        *self.slot(position, is_local) = Some(built);
        Ok(built)
    }

    fn slot(&mut self, position: usize, is_local: bool) -> &mut Option<Built> {
        if is_local { &mut self.local.built_constants[position] } else { &mut self.constants[position] }
    }
}

struct ConstantBuilder<'r, 'a> {
    reader: &'r mut Reader<'a>,
    record: &'r Record,
    ty: TypeId,
    depth: u32,
    /// The extents of the constants inside.
    inner: Vec<Extent>,
}

impl ConstantBuilder<'_, '_> {
    fn part(&mut self, number: u64) -> Fallible<Operand> {
        let built = self.reader.nested_constant(number, self.depth + 1)?;
        self.inner.push(built.extent);
        Ok(built.operand)
    }

    /// The constant whose id is an operand of the record.
    fn at(&mut self, position: usize) -> Fallible<Operand> {
        self.part(self.record.get(position)?)
    }

    fn build(&mut self) -> Fallible<Value> {
        let (record, ty, shape) = (self.record, self.ty, self.reader.module.shape(self.ty));
        let pools = &mut self.reader.module.pools;
        match record.code {
            constant::NULL if shape == Type::Primitive(Primitive::Token) => Ok(Value::Keyword(Keyword::None)),
            constant::NULL => Ok(pools.zero(shape)),
            constant::UNDEF => Ok(Value::Keyword(Keyword::Undef)),
            constant::POISON => Ok(Value::Keyword(Keyword::Poison)),
            constant::INTEGER | constant::WIDE_INTEGER | constant::FLOAT => self.number(),
            constant::STRING | constant::C_STRING => {
                let mut bytes = record.bytes_from(0);
                bytes.extend((record.code == constant::C_STRING).then_some(0));
                let bytes = pools.list(&bytes);
                let string = pools.constant(Constant::Bytes(bytes));
                Ok(pools.canonical(shape, string))
            }
            constant::DATA => {
                let (Type::Array { element, .. } | Type::Vector { element, .. }) = shape else {
                    return Err(damaged("data is of no sequence"));
                };
                let mut elements = Vec::with_capacity(record.operands.len());
                for &bits in &record.operands {
                    elements.push(Operand::typed(
                        element,
                        match pools[element] {
                            Type::Int(width) => pools.wrapped_int(width, bits.into()),
                            Type::Primitive(format) => pools.float(float(format, &[bits])?),
                            _ => return Err(damaged("data is not made of numbers")),
                        },
                    ));
                }
                Ok(self.reader.module.aggregate(ty, &elements))
            }
            constant::AGGREGATE => {
                let elements =
                    record.operands.iter().map(|&number| self.part(number)).collect::<Fallible<Vec<Operand>>>()?;
                Ok(self.reader.module.aggregate(ty, &elements))
            }
            constant::BLOCK_ADDRESS => {
                let address = Constant::BlockAddress {
                    function: self.at(1)?.value,
                    block: Name::Numbered(record.get(2)? as u32),
                };
                self.reader.block_address.get_or_insert(record.start);
                Ok(self.reader.pools().constant(address))
            }
            constant::DSO_LOCAL_EQUIVALENT | constant::NO_CFI => {
                let word = pools.str(if record.code == constant::NO_CFI { "no_cfi" } else { "dso_local_equivalent" });
                let symbol = self.at(1)?.value;
                Ok(self.reader.pools().constant(Constant::Marked { word, symbol }))
            }
            constant::ASM => self.asm(record.from(1)),
            constant::ASM_7 | constant::ASM_13 => self.asm(record.from(0)),
            constant::GEP_OLD
            | constant::GEP_INBOUNDS
            | constant::GEP_INRANGE_INDEX
            | constant::GEP
            | constant::GEP_INRANGE => self.address(),
            _ => self.expression(),
        }
    }

    /// A number or, under the type of a vector, a splat of it.
    fn number(&mut self) -> Fallible<Value> {
        let (record, module) = (self.record, &mut self.reader.module);
        let pools = &mut module.pools;
        let scalar = pools.scalar_of(self.ty);
        let number = match (record.code, pools[scalar]) {
            (constant::INTEGER, Type::Int(width)) => pools.wrapped_int(width, decode_signed(record.get(0)?).into()),
            (constant::WIDE_INTEGER, Type::Int(width)) => {
                pools.wrapped_int_from_bytes(width, &decode_wide(&record.operands))
            }
            (constant::FLOAT, Type::Primitive(format)) => pools.float(float(format, &record.operands)?),
            _ => return Err(damaged("a number has a type of another kind")),
        };
        if scalar == self.ty {
            return Ok(number);
        }
        module.dialect.splats = true;
        let splat = pools.expr(
            Attrs::EMPTY,
            View::Other { opcode: Opcode::Splat, ty: None, operands: &[Operand::typed(scalar, number)] },
        );
        Ok(pools.canonical(pools[self.ty], splat))
    }

    fn asm(&mut self, mut rest: &[u64]) -> Fallible<Value> {
        let mut take =
            |count: u64| rest.split_off(..count as usize).ok_or_else(|| damaged("inline assembly is cut off"));
        let flags = self.reader.flag_words(codes::ASM_FLAGS, take(1)?[0], "asm")?;
        let pools = self.reader.pools();
        let mut string = || -> Fallible<_> {
            let length = take(1)?[0];
            Ok(pools.str(take(length)?.iter().map(|&byte| byte as u8).collect::<Vec<u8>>()))
        };
        let (text, constraints) = (string()?, string()?);
        let flags = pools.list(&flags);
        Ok(pools.constant(Constant::Asm { flags, text, constraints }))
    }

    fn address(&mut self) -> Fallible<Value> {
        let record = self.record;
        let (mut rest, mut bits, mut marked_index, mut inrange) = (record.from(1), 0, None, None);
        match record.code {
            constant::GEP_OLD | constant::GEP_INBOUNDS if rest.len() % 2 == 1 => {
                return Err(unknown("a `getelementptr` without its type"));
            }
            constant::GEP_INBOUNDS => bits = 1,
            constant::GEP_INRANGE_INDEX => {
                (bits, marked_index, rest) = (record.get(1)? & 1, Some(record.get(1)? >> 1), record.from(2))
            }
            constant::GEP => (bits, rest) = (record.get(1)?, record.from(2)),
            constant::GEP_INRANGE => {
                (bits, rest) = (record.get(1)?, record.from(3));
                inrange = Some(super::attributes::range(self.reader.pools(), record.get(2)?, &mut rest)?);
            }
            _ => {}
        }
        let mut operands =
            rest.as_chunks().0.iter().map(|&[_, number]| self.part(number)).collect::<Fallible<Vec<Operand>>>()?;
        let (source, mut flags) =
            (self.reader.index.types.get(record.get(0)?)?, self.reader.flags(Opcode::GetElementPtr, bits, "")?);
        let pools = self.reader.pools();
        let (word, comma) = (pools.str("inrange"), pools.str(","));
        let [pointer, indices @ ..] = &mut operands[..] else {
            return Err(damaged("a `getelementptr` has no pointer"));
        };
        if let Some(index) = marked_index.and_then(|index| indices.get_mut(index as usize)) {
            index.attrs = pools.list(&[Attr::Word(word)]);
        }
        if let Some([lower, upper]) = inrange {
            let pieces =
                [(false, PieceKind::Number(lower)), (false, PieceKind::Token(comma)), (true, PieceKind::Number(upper))];
            let range = Attr::Applied(word, pools.list(&pieces.map(|(spaced, kind)| Piece { spaced, kind })));
            flags = pools.edited(flags, |flags, _| flags.push(range));
        }
        Ok(pools.expr(flags, View::GetElementPtr { source, pointer: *pointer, indices }))
    }

    fn expression(&mut self) -> Fallible<Value> {
        let (record, mut flags, listed);
        (record, flags) = (self.record, Attrs::EMPTY);
        let view = match record.code {
            constant::BINARY => {
                let opcode = self.reader.binary_opcode(record.get(0)?, self.ty)?;
                flags = self.reader.flags(opcode, record.get_or_zero(3), "")?;
                View::Binary { opcode, left: self.at(1)?, right: self.at(2)? }
            }
            constant::CAST => View::Cast {
                opcode: super::instructions::cast_opcode(record.get(0)?)?,
                value: self.at(2)?,
                to: self.ty,
            },
            constant::UNARY => View::Unary { opcode: Opcode::FNeg, value: self.at(1)? },
            constant::SELECT => View::Select { condition: self.at(0)?, then: self.at(1)?, otherwise: self.at(2)? },
            constant::EXTRACT_ELEMENT => {
                View::ExtractElement { vector: self.at(1)?, index: self.at(record.operands.len().max(3) - 1)? }
            }
            constant::INSERT_ELEMENT => View::InsertElement {
                vector: self.at(0)?,
                element: self.at(1)?,
                index: self.at(record.operands.len().max(3) - 1)?,
            },
            constant::SHUFFLE => View::ShuffleVector { left: self.at(0)?, right: self.at(1)?, mask: self.at(2)? },
            constant::SHUFFLE_RESIZING => {
                View::ShuffleVector { left: self.at(1)?, right: self.at(2)?, mask: self.at(3)? }
            }
            constant::COMPARE => {
                let (opcode, predicate) = super::instructions::comparison(record.get(3)?)?;
                flags = self.reader.flags(opcode, 0, predicate)?;
                View::Compare { opcode, left: self.at(1)?, right: self.at(2)? }
            }
            constant::PTRAUTH | constant::PTRAUTH_22 => {
                let mut operands =
                    record.operands.iter().map(|&number| self.part(number)).collect::<Fallible<Vec<Operand>>>()?;
                // The pointer and the key are always written.
                while operands.len() > 2
                    && operands.pop_if(|last| self.reader.module.pools.is_zero(last.value)).is_some()
                {}
                listed = operands;
                View::Other { opcode: Opcode::PtrAuth, ty: None, operands: &listed }
            }
            code => return Err(unknown(format!("the constant record {code}"))),
        };
        Ok(self.reader.pools().expr(flags, view))
    }
}

fn float(format: Primitive, words: &[u64]) -> Fallible<Float> {
    let bits = match (format.float_width(), words) {
        (Some(80), &[high, low, ..]) => u128::from(high) << 16 | u128::from(low as u16),
        (Some(128), &[low, high, ..]) => u128::from(high) << 64 | u128::from(low),
        (Some(width @ ..=64), &[bits, ..]) => (bits & u64::MAX >> (64 - width)).into(),
        _ => return Err(damaged("a float is malformed")),
    };
    Ok(Float { format, bits })
}
