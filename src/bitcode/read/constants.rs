//! Constants, each built when it is first used.

use super::Extent;
use super::reader::{LocalValue, Reader};
use super::types::Types;
use crate::bitcode::codes::{self, decode_signed, decode_wide};
use crate::bitcode::fault::{Fallible, damaged, past_limit, unknown};
use crate::bitcode::stream::{Block, Cursor, Record};
use crate::ir::{
    Attr, AttrKind, Attrs, Constant, Flags, Float, Id, Keyword, MAX_NESTING, Name, Opcode, Operand, Primitive,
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
        while cursor.skim(&mut block, &mut record, |code| code == codes::CST_CODE_SETTYPE)? {
            if record.code == codes::CST_CODE_SETTYPE {
                ty = record
                    .get(0)
                    .and_then(|number| types.get(number))
                    .map_err(|fault| fault.at(record.start))?;
            } else {
                self.entries.push(Entry {
                    start: record.start,
                    block: self.blocks.len() as u32,
                    ty,
                });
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
            return Ok(Built {
                operand: address,
                extent: Extent::default(),
            });
        };
        let (position, is_local) = match number
            .checked_sub(self.first_local_value())
            .map(|local| self.local.values.get(local))
        {
            None => (position, false),
            Some(Some(&LocalValue::Constant(position))) => (position, true),
            Some(_) => return Err(damaged("a value that must be a constant is none")),
        };
        if let Some(built) = *self.slot(position, is_local) {
            return Ok(built);
        } else if depth > MAX_NESTING {
            return Err(past_limit(format!(
                "constants nest deeper than {MAX_NESTING}, or hold themselves"
            )));
        }
        let built = self.with_record(|reader, record| {
            let table = if is_local {
                &reader.local.constants
            } else {
                &reader.index.constants
            };
            let Entry { start, block, ty } = table.entries[position];
            Cursor::new(reader.bytes, start).record_again(&table.blocks[block as usize], record)?;
            let mut builder = ConstantBuilder {
                reader,
                record,
                ty,
                depth,
                inner: Vec::new(),
            };
            let operand = Operand::typed(ty, builder.build()?);
            Ok(Built {
                operand,
                extent: Extent::around(builder.inner, MOST_PARTS)?,
            })
        })?;
        *self.slot(position, is_local) = Some(built);
        Ok(built)
    }

    fn slot(&mut self, position: usize, is_local: bool) -> &mut Option<Built> {
        if is_local {
            &mut self.local.built_constants[position]
        } else {
            &mut self.constants[position]
        }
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
        let (record, ty, shape) = (self.record, self.ty, self.reader.module.resolved(self.ty));
        let pools = &mut self.reader.module.pools;
        match record.code {
            codes::CST_CODE_NULL if shape == Type::Primitive(Primitive::Token) => Ok(Value::Keyword(Keyword::None)),
            codes::CST_CODE_NULL => Ok(pools.zero(shape)),
            codes::CST_CODE_UNDEF => Ok(Value::Keyword(Keyword::Undef)),
            codes::CST_CODE_POISON => Ok(Value::Keyword(Keyword::Poison)),
            codes::CST_CODE_INTEGER
            | codes::CST_CODE_WIDE_INTEGER
            | codes::CST_CODE_FLOAT
            | codes::CST_CODE_BYTE
            | codes::CST_CODE_WIDE_BYTE => self.number(),
            codes::CST_CODE_STRING | codes::CST_CODE_CSTRING => {
                let mut bytes = record.bytes_from(0);
                bytes.extend((record.code == codes::CST_CODE_CSTRING).then_some(0));
                let bytes = pools.list(&bytes);
                let string = pools.constant(Constant::Bytes(bytes));
                Ok(pools.canonical(shape, string))
            }
            codes::CST_CODE_DATA => {
                let (Type::Array { element, .. } | Type::Vector { element, .. }) = shape else {
                    return Err(damaged("data is of no sequence"));
                };
                let mut elements = Vec::with_capacity(record.operands.len());
                for &bits in &record.operands {
                    elements.push(Operand::typed(
                        element,
                        match pools[element] {
                            Type::Int(width) | Type::Byte(width @ 2..) => pools.wrapped_int(width, bits.into()),
                            Type::Primitive(format) => pools.float(float(format, &[bits])?),
                            _ => return Err(damaged("data is not made of numbers")),
                        },
                    ));
                }
                Ok(self.reader.module.aggregate(ty, &elements))
            }
            codes::CST_CODE_AGGREGATE => {
                let elements = record
                    .operands
                    .iter()
                    .map(|&number| self.part(number))
                    .collect::<Fallible<Vec<Operand>>>()?;
                Ok(self.reader.module.aggregate(ty, &elements))
            }
            codes::CST_CODE_BLOCKADDRESS => {
                let address = Constant::BlockAddress {
                    function: self.at(1)?.value,
                    block: Name::Numbered(record.get(2)? as u32),
                };
                let first = self.reader.block_address.get_or_insert(record.start);
                *first = record.start.min(*first);
                Ok(self.reader.pools().constant(address))
            }
            codes::CST_CODE_DSO_LOCAL_EQUIVALENT | codes::CST_CODE_NO_CFI_VALUE => {
                let word = pools.str(if record.code == codes::CST_CODE_NO_CFI_VALUE {
                    "no_cfi"
                } else {
                    "dso_local_equivalent"
                });
                let symbol = self.at(1)?.value;
                Ok(self.reader.pools().constant(Constant::WrappedSymbol { word, symbol }))
            }
            codes::CST_CODE_INLINEASM => self.asm(record.from(1)),
            codes::CST_CODE_INLINEASM_OLD2 | codes::CST_CODE_INLINEASM_OLD3 => self.asm(record.from(0)),
            codes::CST_CODE_CE_GEP_OLD
            | codes::CST_CODE_CE_INBOUNDS_GEP
            | codes::CST_CODE_CE_GEP_WITH_INRANGE_INDEX_OLD
            | codes::CST_CODE_CE_GEP
            | codes::CST_CODE_CE_GEP_WITH_INRANGE => self.address(),
            _ => self.expression(),
        }
    }

    /// A number or, under the type of a vector, a splat of it.
    fn number(&mut self) -> Fallible<Value> {
        let (record, module) = (self.record, &mut self.reader.module);
        let pools = &mut module.pools;
        let scalar = pools.scalar_of(self.ty);
        let number = match (record.code, pools[scalar]) {
            (codes::CST_CODE_BYTE, Type::Byte(1)) => Value::Int(-((decode_signed(record.get(0)?) & 1) as i32)),
            (codes::CST_CODE_INTEGER, Type::Int(width)) | (codes::CST_CODE_BYTE, Type::Byte(width)) => {
                pools.wrapped_int(width, decode_signed(record.get(0)?).into())
            }
            (codes::CST_CODE_WIDE_INTEGER, Type::Int(width)) | (codes::CST_CODE_WIDE_BYTE, Type::Byte(width)) => {
                pools.wrapped_int_from_bytes(width, &decode_wide(&record.operands))
            }
            (codes::CST_CODE_FLOAT, Type::Primitive(format)) => pools.float(float(format, &record.operands)?),
            _ => return Err(damaged("a number has a type of another kind")),
        };
        if scalar == self.ty {
            return Ok(number);
        }
        module.dialect.splats = true;
        let splat = pools.expr(
            Flags::NONE,
            View::Other {
                opcode: Opcode::Splat,
                ty: None,
                operands: &[Operand::typed(scalar, number)],
            },
        );
        Ok(pools.canonical(pools[self.ty], splat))
    }

    fn asm(&mut self, mut rest: &[u64]) -> Fallible<Value> {
        let mut take = |count: u64| {
            rest.split_off(..count as usize)
                .ok_or_else(|| damaged("inline assembly is cut off"))
        };
        let flags = self.reader.flags(Opcode::Asm, take(1)?[0])?;
        let pools = self.reader.pools();
        let mut string = || -> Fallible<_> {
            let length = take(1)?[0];
            Ok(pools.str(take(length)?.iter().map(|&byte| byte as u8).collect::<Vec<u8>>()))
        };
        let (text, constraints) = (string()?, string()?);
        Ok(pools.constant(Constant::Asm {
            flags,
            attrs: Attrs::EMPTY,
            text,
            constraints,
        }))
    }

    fn address(&mut self) -> Fallible<Value> {
        let record = self.record;
        let (mut rest, mut bits, mut marked_index, mut inrange) = (record.from(1), 0, None, None);
        match record.code {
            codes::CST_CODE_CE_GEP_OLD | codes::CST_CODE_CE_INBOUNDS_GEP if rest.len() % 2 == 1 => {
                return Err(unknown("a `getelementptr` without its type"));
            }
            codes::CST_CODE_CE_INBOUNDS_GEP => bits = 1,
            codes::CST_CODE_CE_GEP_WITH_INRANGE_INDEX_OLD => {
                (bits, marked_index, rest) = (record.get(1)? & 1, Some(record.get(1)? >> 1), record.from(2))
            }
            codes::CST_CODE_CE_GEP => (bits, rest) = (record.get(1)?, record.from(2)),
            codes::CST_CODE_CE_GEP_WITH_INRANGE => {
                (bits, rest) = (record.get(1)?, record.from(3));
                inrange = Some(super::attributes::range(
                    self.reader.pools(),
                    record.get(2)?,
                    &mut rest,
                )?);
            }
            _ => {}
        }
        let mut operands = rest
            .as_chunks()
            .0
            .iter()
            .map(|&[_, number]| self.part(number))
            .collect::<Fallible<Vec<Operand>>>()?;
        let (source, flags) = (
            self.reader.index.types.get(record.get(0)?)?,
            self.reader.flags(Opcode::GetElementPtr, bits)?,
        );
        let pools = self.reader.pools();
        let [pointer, indices @ ..] = &mut operands[..] else {
            return Err(damaged("a `getelementptr` has no pointer"));
        };
        if let Some(index) = marked_index.and_then(|index| indices.get_mut(index as usize)) {
            index.attrs = pools.list(&[Attr::Enum(AttrKind::InRange)]);
        }
        let inrange = inrange.map(|bounds| Attr::Ranges(AttrKind::InRange, pools.list(&bounds.map(Operand::bare))));
        let attrs = pools.list(inrange.as_slice());
        Ok(pools.expr_with(
            flags,
            attrs,
            View::GetElementPtr {
                source,
                pointer: *pointer,
                indices,
            },
        ))
    }

    fn expression(&mut self) -> Fallible<Value> {
        let (record, mut flags, listed);
        (record, flags) = (self.record, Flags::NONE);
        let view = match record.code {
            codes::CST_CODE_CE_BINOP => {
                let opcode = self.reader.binary_opcode(record.get(0)?, self.ty)?;
                flags = self.reader.flags(opcode, record.get_or_zero(3))?;
                View::Binary {
                    opcode,
                    left: self.at(1)?,
                    right: self.at(2)?,
                }
            }
            codes::CST_CODE_CE_CAST => View::Cast {
                opcode: super::instructions::cast_opcode(record.get(0)?)?,
                value: self.at(2)?,
                to: self.ty,
            },
            codes::CST_CODE_CE_UNOP => View::Unary {
                opcode: Opcode::FNeg,
                value: self.at(1)?,
            },
            codes::CST_CODE_CE_SELECT => View::Select {
                condition: self.at(0)?,
                then: self.at(1)?,
                otherwise: self.at(2)?,
            },
            codes::CST_CODE_CE_EXTRACTELT => View::ExtractElement {
                vector: self.at(1)?,
                index: self.at(record.operands.len().max(3) - 1)?,
            },
            codes::CST_CODE_CE_INSERTELT => View::InsertElement {
                vector: self.at(0)?,
                element: self.at(1)?,
                index: self.at(record.operands.len().max(3) - 1)?,
            },
            codes::CST_CODE_CE_SHUFFLEVEC => View::ShuffleVector {
                left: self.at(0)?,
                right: self.at(1)?,
                mask: self.at(2)?,
            },
            codes::CST_CODE_CE_SHUFVEC_EX => View::ShuffleVector {
                left: self.at(1)?,
                right: self.at(2)?,
                mask: self.at(3)?,
            },
            codes::CST_CODE_CE_CMP => {
                let predicate = super::instructions::predicate(record.get(3)?)?;
                View::Compare {
                    predicate,
                    left: self.at(1)?,
                    right: self.at(2)?,
                }
            }
            codes::CST_CODE_PTRAUTH | codes::CST_CODE_PTRAUTH2 => {
                let mut operands = record
                    .operands
                    .iter()
                    .map(|&number| self.part(number))
                    .collect::<Fallible<Vec<Operand>>>()?;
                // The pointer and the key are always written.
                while operands.len() > 2
                    && operands
                        .pop_if(|last| self.reader.module.pools.is_zero(last.value))
                        .is_some()
                {}
                listed = operands;
                View::Other {
                    opcode: Opcode::PtrAuth,
                    ty: None,
                    operands: &listed,
                }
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
