//! The constants of the module or of one function.

use std::ops::Range;

use super::{Writer, Written, blocks, refused};
use crate::bitcode::codes::{self, encode_signed};
use crate::bitcode::stream::Stream;
use crate::collections::HashMap;
use crate::ir::{
    AddrSpace, Attr, AttrKind, Attrs, Constant, Detail, Float, Keyword, Opcode, Operand, Pools, Primitive, Str, Type,
    TypeId, Value, View,
};

/// A value whose id may not be known yet.
#[derive(Clone, Copy)]
pub enum Target {
    Numbered(u32),
    /// A position in a [`ConstantTable`].
    Constant(u32),
    /// A position among a function's results, which follow its constants.
    Result(u32),
}

#[derive(Default)]
pub struct ConstantTable {
    positions: HashMap<Key, u32>,
    entries: Vec<Entry>,
    operands: Vec<ConstantOperand>,
    /// The positions, in the order that they are written.
    order: Vec<u32>,
    first: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub ty: u32,
    pub value: Value,
    /// Of inline assembly, whose own type is only a pointer.
    pub signature: u32,
}

#[derive(Clone)]
struct Entry {
    ty: u32,
    /// One more than that of the deepest constant inside it.
    depth: u32,
    code: u32,
    operands: Range<usize>,
    /// Further operands, one for each byte.
    bytes: Str,
    number: u32,
}

/// An operand of a constant's record.
#[derive(Clone, Copy)]
enum ConstantOperand {
    Number(u64),
    Id(Target),
}

impl ConstantTable {
    pub fn clear(&mut self) {
        // Clearing a table costs what its largest use did.
        self.positions.shrink_to(4 * self.positions.len().max(16));
        self.positions.clear();
        self.entries.clear();
        self.operands.clear();
    }

    /// A copy that can be written, but not added to.
    pub fn finished(&self) -> Self {
        Self {
            positions: HashMap::default(),
            entries: self.entries.clone(),
            operands: self.operands.clone(),
            order: self.order.clone(),
            first: self.first,
        }
    }

    /// Gives ids so that each constant follows its parts, and the type changes seldom.
    pub fn number_from(&mut self, first: u32) {
        let Self { order, entries, .. } = self;
        order.clear();
        order.extend(0..entries.len() as u32);
        order.sort_unstable_by_key(|&position| {
            (
                entries[position as usize].depth,
                entries[position as usize].ty,
                position,
            )
        });
        for (number, &position) in (first..).zip(order.iter()) {
            entries[position as usize].number = number;
        }
        self.first = first;
    }

    /// The id after the last constant's.
    pub fn end(&self) -> u32 {
        self.first + self.entries.len() as u32
    }

    #[inline]
    pub fn id(&self, target: Target) -> u32 {
        match target {
            Target::Numbered(number) => number,
            Target::Constant(position) => self.entries[position as usize].number,
            Target::Result(position) => self.end() + position,
        }
    }

    pub fn write(&self, pools: &Pools, stream: &mut Stream) {
        if self.entries.is_empty() {
            return;
        }
        stream.enter(blocks::CONSTANTS);
        let (mut last_type, mut record) = (None, Vec::new());
        for entry in self.order.iter().map(|&position| &self.entries[position as usize]) {
            if last_type.replace(entry.ty) != Some(entry.ty) {
                stream.record(codes::CST_CODE_SETTYPE, &[entry.ty.into()]);
            }
            record.clear();
            record.extend(
                self.operands[entry.operands.clone()]
                    .iter()
                    .map(|&operand| match operand {
                        ConstantOperand::Number(number) => number,
                        ConstantOperand::Id(target) => self.id(target).into(),
                    }),
            );
            record.extend(pools[entry.bytes].iter().map(|&byte| u64::from(byte)));
            if entry.code == codes::CST_CODE_CSTRING {
                record.pop();
            }
            stream.record(entry.code, &record);
        }
        stream.leave();
    }
}

impl Writer<'_> {
    /// A symbol or a constant. One that is written without its type must be an expression.
    #[inline]
    pub fn constant(&mut self, table: &mut ConstantTable, operand: Operand) -> Written<Target> {
        if let Value::Symbol(id) = operand.value {
            return Ok(Target::Numbered(self.symbols.number(id)));
        }
        let ty = match operand.ty {
            Some(ty) => self.types.number(ty),
            None => {
                let ty = self
                    .module
                    .pools
                    .view(operand.value)
                    .and_then(|view| self.module.result_type(view));
                self.types
                    .number_of_result(ty.ok_or_else(|| refused("a constant without a type"))?)
            }
        };
        self.keyed_constant(
            table,
            Key {
                ty,
                value: operand.value,
                signature: 0,
            },
            operand.value_type(),
        )
    }

    /// `ty` is the key's type if the pools have it, and else `void`.
    #[inline]
    pub fn keyed_constant(&mut self, table: &mut ConstantTable, key: Key, ty: TypeId) -> Written<Target> {
        if let Some(&known) = table.positions.get(&key) {
            return Ok(Target::Constant(known));
        }
        let mut builder = RecordBuilder {
            writer: self,
            table,
            key,
            ty,
            operands: Vec::new(),
            depth: 0,
            bytes: Str::EMPTY,
        };
        let code = builder.build()?;
        let RecordBuilder {
            operands, depth, bytes, ..
        } = builder;
        let (position, start) = (table.entries.len() as u32, table.operands.len());
        table.operands.extend(operands);
        table.entries.push(Entry {
            ty: key.ty,
            depth,
            code,
            operands: start..table.operands.len(),
            bytes,
            number: 0,
        });
        table.positions.insert(key, position);
        Ok(Target::Constant(position))
    }
}

/// Makes the record of one constant. The readers' limit on nesting bounds its recursion.
struct RecordBuilder<'r, 'a> {
    writer: &'r mut Writer<'a>,
    table: &'r mut ConstantTable,
    key: Key,
    ty: TypeId,
    operands: Vec<ConstantOperand>,
    depth: u32,
    bytes: Str,
}

impl RecordBuilder<'_, '_> {
    fn numbers(&mut self, numbers: impl IntoIterator<Item = u64>) {
        self.operands.extend(numbers.into_iter().map(ConstantOperand::Number));
    }

    fn ids(&mut self, operands: impl IntoIterator<Item = Operand>) -> Written {
        for operand in operands {
            let target = self.writer.constant(self.table, operand)?;
            if let Target::Constant(position) = target {
                self.depth = self.depth.max(self.table.entries[position as usize].depth + 1);
            }
            self.operands.push(ConstantOperand::Id(target));
        }
        Ok(())
    }

    fn type_and_id(&mut self, operand: Operand) -> Written {
        let ty = self.writer.types.number(operand.value_type());
        self.numbers([ty.into()]);
        self.ids([operand])
    }

    /// The type of a symbol's address, and the symbol.
    fn symbol(&mut self, value: Value) -> Written<crate::ir::SymbolId> {
        let id = value
            .as_symbol()
            .ok_or_else(|| refused("the address of an intrinsic that is not declared"))?;
        let ty = self
            .writer
            .types
            .number_of_result(self.writer.module.address_value_type(id));
        self.numbers([ty.into(), self.writer.symbols.number(id).into()]);
        Ok(id)
    }

    fn build(&mut self) -> Written<u32> {
        let (module, value) = (self.writer.module, self.key.value);
        let pools = &module.pools;
        let constant = match value {
            Value::Keyword(Keyword::Undef) => return Ok(codes::CST_CODE_UNDEF),
            Value::Keyword(Keyword::Poison) => return Ok(codes::CST_CODE_POISON),
            Value::Keyword(Keyword::None) => return Ok(codes::CST_CODE_NULL),
            _ if pools.is_zero(value) => return Ok(codes::CST_CODE_NULL),
            Value::Constant(id) => pools[id],
            _ => return self.number(Operand::typed(self.ty, value)),
        };
        match constant {
            Constant::Float(_) => self.number(Operand::typed(self.ty, value)),
            Constant::Bytes(bytes) => {
                self.bytes = bytes;
                let is_c_string = memchr::memchr(0, &pools[bytes]).is_some_and(|zero| zero + 1 == pools[bytes].len());
                Ok(if pools[bytes].is_empty() {
                    codes::CST_CODE_NULL
                } else if is_c_string {
                    codes::CST_CODE_CSTRING
                } else {
                    codes::CST_CODE_STRING
                })
            }
            Constant::Splat { len, element } => self.splat(len, element),
            Constant::Aggregate { elements, .. } if elements.is_empty() => Ok(codes::CST_CODE_NULL),
            Constant::Aggregate { elements, .. } => self.aggregate(pools[elements].iter().copied()),
            Constant::Expr {
                opcode,
                flags,
                predicate,
                attrs,
                ty,
                operands,
            } => {
                let view = View::new(
                    opcode,
                    predicate.map_or(Detail::None, Detail::Compare),
                    ty,
                    &pools[operands],
                );
                let flags = self.writer.flags(opcode, flags, attrs)?;
                self.expression(view, opcode, flags, attrs)
            }
            Constant::BlockAddress { function, block } => {
                let function = self.symbol(function)?;
                let block = self.writer.symbols.block_number(module, function, block);
                self.numbers([block.ok_or_else(|| refused("the address of a block that is gone"))?]);
                Ok(codes::CST_CODE_BLOCKADDRESS)
            }
            Constant::WrappedSymbol { word, symbol } => {
                self.symbol(symbol)?;
                Ok(if pools.is(word, "no_cfi") {
                    codes::CST_CODE_NO_CFI_VALUE
                } else {
                    codes::CST_CODE_DSO_LOCAL_EQUIVALENT
                })
            }
            Constant::Asm {
                flags,
                attrs,
                text,
                constraints,
            } => {
                let flags = self.writer.flags(Opcode::Asm, flags, attrs)?;
                self.asm(flags, [text, constraints])
            }
            Constant::Bundle { .. } | Constant::AsMetadata(_) | Constant::Node { .. } | Constant::Operator { .. } => {
                Err(refused("metadata in place of a constant"))
            }
        }
    }

    fn number(&mut self, Operand { ty, value, .. }: Operand) -> Written<u32> {
        let pools = &self.writer.module.pools;
        if let Some(Float { format, bits }) = pools.as_float(value) {
            match format.float_width() {
                Some(80) => self.numbers([(bits >> 16) as u64, (bits as u16).into()]),
                Some(128) => self.numbers([bits as u64, (bits >> 64) as u64]),
                _ => self.numbers([bits as u64]),
            }
            return Ok(codes::CST_CODE_FLOAT);
        }
        let unknown = || refused("a constant that is not known");
        match pools[ty.ok_or_else(unknown)?] {
            // `true` is -1 as a signed number.
            Type::Int(1) => self.numbers([encode_signed(-1)]),
            Type::Byte(..=64) => {
                self.numbers([encode_signed(pools.as_int(value).ok_or_else(unknown)? as i64)]);
                return Ok(codes::CST_CODE_BYTE);
            }
            Type::Byte(width) => {
                self.numbers(wide_words(pools, value, width).ok_or_else(unknown)?);
                return Ok(codes::CST_CODE_WIDE_BYTE);
            }
            Type::Int(..=64) => self.numbers([encode_signed(pools.as_int(value).ok_or_else(unknown)? as i64)]),
            Type::Int(width) => {
                self.numbers(wide_words(pools, value, width).ok_or_else(unknown)?);
                return Ok(codes::CST_CODE_WIDE_INTEGER);
            }
            _ => return Err(unknown()),
        }
        Ok(codes::CST_CODE_INTEGER)
    }

    fn splat(&mut self, len: u64, element: Operand) -> Written<u32> {
        // The format lists each lane, so a few bytes of text could ask for any amount of memory.
        const MOST_LANES: u64 = 1 << 20;
        if len > MOST_LANES {
            return Err(refused(format!("a splat of more than {MOST_LANES} lanes")));
        }
        self.aggregate(std::iter::repeat_n(element, len as usize))
    }

    /// Arrays and vectors of the common numbers hold them in their own record.
    fn aggregate(&mut self, elements: impl Iterator<Item = Operand> + Clone) -> Written<u32> {
        let pools = &self.writer.module.pools;
        let bits = |element: Operand| match pools[element.value_type()] {
            Type::Int(width @ (8 | 16 | 32 | 64)) => {
                Some(pools.as_int(element.value)? as u64 & u64::MAX >> (64 - width))
            }
            Type::Primitive(Primitive::Half | Primitive::Bfloat | Primitive::Float | Primitive::Double) => {
                Some(pools.as_float(element.value)?.bits as u64)
            }
            _ => None,
        };
        if matches!(pools[self.ty], Type::Array { .. } | Type::Vector { .. })
            && let Some(data) = elements.clone().map(bits).collect::<Option<Vec<u64>>>()
        {
            self.numbers(data);
            return Ok(codes::CST_CODE_DATA);
        }
        self.ids(elements)?;
        Ok(codes::CST_CODE_AGGREGATE)
    }

    fn asm(&mut self, flags: u64, texts: [Str; 2]) -> Written<u32> {
        let pools = &self.writer.module.pools;
        let code = match self.writer.release {
            ..13 => codes::CST_CODE_INLINEASM_OLD2,
            13 => codes::CST_CODE_INLINEASM_OLD3,
            14.. => codes::CST_CODE_INLINEASM,
        };
        if code == codes::CST_CODE_INLINEASM {
            self.numbers([self.key.signature.into()]);
        }
        self.numbers([flags]);
        for text in texts {
            self.numbers([pools[text].len() as u64]);
            self.numbers(pools[text].iter().map(|&byte| u64::from(byte)));
        }
        Ok(code)
    }

    fn expression(&mut self, view: View, opcode: Opcode, flags: u64, attrs: Attrs) -> Written<u32> {
        let pools = &self.writer.module.pools;
        Ok(match view {
            View::GetElementPtr {
                source,
                pointer,
                indices,
            } => self.address(source, pointer, indices, flags, attrs)?,
            View::Cast { value, .. } => {
                self.numbers([opcode.code()]);
                self.type_and_id(value)?;
                codes::CST_CODE_CE_CAST
            }
            View::Binary { left, right, .. } => {
                self.numbers([opcode.code()]);
                self.ids([left, right])?;
                self.numbers((flags != 0).then_some(flags));
                codes::CST_CODE_CE_BINOP
            }
            View::Unary { value, .. } => {
                self.numbers([0]);
                self.ids([value])?;
                codes::CST_CODE_CE_UNOP
            }
            View::Compare { predicate, left, right } => {
                self.type_and_id(left)?;
                self.ids([right])?;
                self.numbers([predicate.code()]);
                codes::CST_CODE_CE_CMP
            }
            View::Select {
                condition,
                then,
                otherwise,
            } => {
                self.ids([condition, then, otherwise])?;
                codes::CST_CODE_CE_SELECT
            }
            View::ExtractElement { vector, index } => {
                self.type_and_id(vector)?;
                self.type_and_id(index)?;
                codes::CST_CODE_CE_EXTRACTELT
            }
            View::InsertElement { vector, element, index } => {
                self.ids([vector, element])?;
                self.type_and_id(index)?;
                codes::CST_CODE_CE_INSERTELT
            }
            View::ShuffleVector { left, right, mask } if left.value_type() == self.ty => {
                self.ids([left, right, mask])?;
                codes::CST_CODE_CE_SHUFFLEVEC
            }
            View::ShuffleVector { left, right, mask } => {
                self.type_and_id(left)?;
                self.ids([right, mask])?;
                codes::CST_CODE_CE_SHUFVEC_EX
            }
            View::Other {
                opcode: Opcode::Splat,
                operands: &[element],
                ..
            } => match pools.lanes(self.ty) {
                Some(lanes) if !lanes.scalable => self.splat(lanes.len, element)?,
                _ if pools.is_zero(element.value) => codes::CST_CODE_NULL,
                _ if pools.is_number(element) && self.writer.release >= 19 => self.number(element)?,
                _ => return Err(refused("this `splat` of a scalable vector")),
            },
            View::Other {
                opcode: Opcode::PtrAuth,
                operands,
                ..
            } => {
                let defaults = [
                    Operand::typed(TypeId::I64, Value::Int(0)),
                    Operand::typed(TypeId::PTR, Value::NULL),
                ];
                self.ids(
                    operands
                        .iter()
                        .copied()
                        .chain(defaults.into_iter().skip(operands.len().saturating_sub(2))),
                )?;
                if operands.len() > 4 {
                    codes::CST_CODE_PTRAUTH2
                } else {
                    codes::CST_CODE_PTRAUTH
                }
            }
            _ => return Err(refused(format!("`{}` as a constant", opcode.word()))),
        })
    }

    fn address(
        &mut self,
        source: TypeId,
        pointer: Operand,
        indices: &[Operand],
        bits: u64,
        attrs: Attrs,
    ) -> Written<u32> {
        let module = self.writer.module;
        let source = self.writer.types.number(source);
        self.numbers([source.into()]);
        let code = if let Some(marked) = indices.iter().position(|index| !index.attrs.is_empty()) {
            self.numbers([(marked as u64) << 1 | bits & 1]);
            codes::CST_CODE_CE_GEP_WITH_INRANGE_INDEX_OLD
        } else if let Some(Attr::Ranges(_, bounds)) = module.pools.find_attr(attrs, AttrKind::InRange)
            && let [lower, upper] = module.pools[bounds]
        {
            let space = module
                .pools
                .pointer_space(pointer.value_type())
                .unwrap_or(AddrSpace::DEFAULT);
            let width = module.data_layout().pointer(space).index_bits;
            let range = self.writer.range(width, [lower.value, upper.value]);
            self.numbers([bits]);
            self.numbers(range.ok_or_else(|| refused("this `inrange`"))?);
            codes::CST_CODE_CE_GEP_WITH_INRANGE
        } else if self.writer.release >= 19 {
            self.numbers([bits]);
            codes::CST_CODE_CE_GEP
        } else if bits == 0 {
            codes::CST_CODE_CE_GEP_OLD
        } else {
            codes::CST_CODE_CE_INBOUNDS_GEP
        };
        [pointer]
            .iter()
            .chain(indices)
            .try_for_each(|&operand| self.type_and_id(operand))?;
        Ok(code)
    }
}

/// The words of an integer of some width, lowest first, as they are stored.
pub fn wide_words(pools: &Pools, value: Value, width: u32) -> Option<Vec<u64>> {
    let mut bytes = match value {
        Value::WideInt(bytes) => pools[bytes].to_vec(),
        _ => pools.as_int(value)?.to_le_bytes().to_vec(),
    };
    let (count, is_negative) = (width.div_ceil(64) as usize, bytes.last()? & 0x80 != 0);
    // Zeros above the highest word are left out.
    let kept = if is_negative {
        count
    } else {
        count.min(bytes.len().div_ceil(8))
    };
    bytes.resize(8 * kept, if is_negative { u8::MAX } else { 0 });
    let mut words: Vec<u64> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u64::from_le_bytes(word))
        .collect();
    if kept == count {
        *words.last_mut()? &= u64::MAX >> (64 * count as u32 - width);
    }
    Some(words.into_iter().map(|word| encode_signed(word as i64)).collect())
}
