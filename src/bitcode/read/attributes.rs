//! Attribute groups, and the lists of them that functions and calls have.

use super::file::Producer;
use super::types::Types;
use crate::bitcode::attributes::{
    CONSTANT_RANGE_ATTRIBUTE, CONSTANT_RANGE_LIST_ATTRIBUTE, ENUM_ATTRIBUTE, FUNCTION_INDEX, INT_ATTRIBUTE,
    INTEL_HINTS, STRING_ATTRIBUTE, STRING_ATTRIBUTE_WITH_VALUE, TYPE_ATTRIBUTE, TYPE_ATTRIBUTE_WITHOUT_TYPE,
    decode_memory,
};
use crate::bitcode::codes::{self, decode_signed, decode_wide};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::{Block, Cursor, Record};
use crate::collections::HashMap;
use crate::ir::{Attr, AttrGroup, AttrKind, Attrs, Module, Operand, Pools, Type, Value};
use crate::llvm::{ALL_BYTES, ALLOC_KINDS, Argument, CAPTURE_COMPONENTS, NamedBits, UWTABLE_ASYNC, UWTABLE_SYNC};

#[derive(Default)]
pub struct AttributeList {
    /// It names groups of the module.
    pub function: Attrs,
    pub result: Attrs,
    /// By the position of the parameter, in rising order.
    params: Vec<(u64, Attrs)>,
}

impl AttributeList {
    pub fn param(&self, position: usize) -> Attrs {
        self.params
            .binary_search_by_key(&(position as u64), |(own, _)| *own)
            .map_or(Attrs::EMPTY, |found| self.params[found].1)
    }
}

/// The lists by their numbers. The first is the empty one.
pub fn read(
    bytes: &[u8],
    group_blocks: Vec<Block>,
    list_blocks: Vec<Block>,
    module: &mut Module,
    types: &Types,
    producer: &Producer,
) -> Fallible<Vec<AttributeList>> {
    let mut record = Record::default();
    let mut groups: HashMap<u64, (u64, Attrs)> = HashMap::default();
    for mut block in group_blocks {
        let mut cursor = Cursor::new(bytes, block.start);
        while cursor.next_record(&mut block, &mut record)? {
            let (number, slot) = (record.get_or_zero(0), record.get_or_zero(1));
            let mut group = GroupReader {
                rest: record.from(2),
                pools: &mut module.pools,
                types,
                producer,
            };
            let mut attrs = group.all(record.code).map_err(|fault| fault.at(record.start))?;
            if slot == FUNCTION_INDEX && !attrs.is_empty() {
                module.groups.insert(number as u32, AttrGroup { line: 0, attrs });
                attrs = module.pools.list(&[Attr::Group(number as u32)]);
            }
            groups.insert(number, (slot, attrs));
        }
    }
    module.groups.sort_unstable_keys();

    let mut lists = vec![AttributeList::default()];
    for mut block in list_blocks {
        let mut cursor = Cursor::new(bytes, block.start);
        while cursor.next_record(&mut block, &mut record)? {
            lists.push(list(&record, &groups, &mut module.pools).map_err(|fault| fault.at(record.start))?);
        }
    }
    Ok(lists)
}

fn list(record: &Record, groups: &HashMap<u64, (u64, Attrs)>, pools: &mut Pools) -> Fallible<AttributeList> {
    if record.code != codes::PARAMATTR_CODE_ENTRY {
        return Err(unknown(format!("the attribute record {}", record.code)));
    }
    let mut numbers = record.operands.clone();
    numbers.sort_unstable();
    numbers.dedup();
    let mut members = numbers
        .iter()
        .map(|number| groups.get(number).copied())
        .collect::<Option<Vec<_>>>()
        .ok_or_else(|| damaged("an attribute group is not defined"))?;
    members.sort_by_key(|(slot, _)| *slot);
    let mut list = AttributeList::default();
    for of_slot in members.chunk_by(|first, second| first.0 == second.0) {
        let attrs = match of_slot {
            [(_, only)] => *only,
            _ => pools.list(
                &of_slot
                    .iter()
                    .flat_map(|(_, attrs)| pools[*attrs].to_vec())
                    .collect::<Vec<Attr>>(),
            ),
        };
        match of_slot[0].0 {
            FUNCTION_INDEX => list.function = attrs,
            0 => list.result = attrs,
            slot => list.params.push((slot - 1, attrs)),
        }
    }
    Ok(list)
}

struct GroupReader<'a> {
    rest: &'a [u64],
    pools: &'a mut Pools,
    types: &'a Types,
    producer: &'a Producer,
}

impl GroupReader<'_> {
    fn all(&mut self, code: u32) -> Fallible<Attrs> {
        if code != codes::PARAMATTR_GRP_CODE_ENTRY {
            return Err(unknown(format!("the attribute record {code}")));
        }
        let mut attrs = Vec::new();
        while !self.rest.is_empty() {
            attrs.extend(self.attribute()?);
        }
        Ok(self.pools.list(&attrs))
    }

    fn next(&mut self) -> Fallible<u64> {
        self.rest
            .split_off_first()
            .copied()
            .ok_or_else(|| damaged("an attribute is cut off"))
    }

    fn string(&mut self) -> Fallible<crate::ir::Str> {
        let mut bytes = Vec::new();
        while let byte @ 1.. = self.next()? {
            bytes.push(byte as u8);
        }
        Ok(self.pools.str(bytes))
    }

    fn kind(&mut self) -> Fallible<AttrKind> {
        let number = self.next()?;
        // Intel's follow those of the LLVM that it was built on, so they are only known for some of its releases.
        let kind = match self.producer.release {
            Some(15) if self.producer.is_intel && number >= 84 => INTEL_HINTS.get(number as usize - 84).copied(),
            Some(21) if self.producer.is_intel && number >= 104 => INTEL_HINTS.get(number as usize - 104).copied(),
            _ => AttrKind::from_code(number),
        };
        kind.ok_or_else(|| unknown(format!("the attribute {number}")))
    }

    /// `None` for what LLVM reads as no attribute.
    fn attribute(&mut self) -> Fallible<Option<Attr>> {
        const ABSENT_IF_ZERO: [AttrKind; 7] = {
            use AttrKind::*;
            [
                Alignment,
                StackAlignment,
                Dereferenceable,
                DereferenceableOrNull,
                NoFpClass,
                UwTable,
                VScaleRange,
            ]
        };
        let form = self.next()?;
        if matches!(form, STRING_ATTRIBUTE | STRING_ATTRIBUTE_WITH_VALUE) {
            let key = self.string()?;
            let value = if form == STRING_ATTRIBUTE {
                None
            } else {
                Some(self.string()?)
            };
            return Ok(Some(Attr::String(key, value.filter(|value| !value.is_empty()))));
        }
        let kind = self.kind()?;
        if form == INT_ATTRIBUTE && self.rest.first() == Some(&0) && ABSENT_IF_ZERO.contains(&kind) {
            self.next()?;
            return Ok(None);
        }
        self.with_arguments(kind, form).map(Some)
    }

    fn with_arguments(&mut self, kind: AttrKind, form: u64) -> Fallible<Attr> {
        let bounds = match (form, kind.row().argument) {
            (ENUM_ATTRIBUTE, Argument::None | Argument::Type | Argument::UnwindTable | Argument::OptionalBytes)
            | (TYPE_ATTRIBUTE_WITHOUT_TYPE, Argument::Type) => {
                return Ok(Attr::Enum(kind));
            }
            (INT_ATTRIBUTE, _) => {
                let number = self.next()?;
                let problem = || unknown(format!("the attribute `{}` with the value {number}", kind.word()));
                return self.with_number(kind, number).ok_or_else(problem);
            }
            (TYPE_ATTRIBUTE, Argument::Type) => return Ok(Attr::Type(kind, self.types.get(self.next()?)?)),
            (CONSTANT_RANGE_ATTRIBUTE, Argument::Range) => {
                let width = self.next()?;
                let bounds = range(self.pools, width, &mut self.rest)?;
                let ty = self.pools.ty(Type::Int(width as u32));
                bounds.map(|bound| Operand::typed(ty, bound)).to_vec()
            }
            (CONSTANT_RANGE_LIST_ATTRIBUTE, Argument::RangeList) => {
                let (count, _width, mut bounds) = (self.next()?, self.next()?, Vec::new());
                for _ in 0..count {
                    for bound in [self.next()?, self.next()?] {
                        bounds.push(Operand::bare(self.pools.int(decode_signed(bound).into())));
                    }
                }
                bounds
            }
            (..=CONSTANT_RANGE_LIST_ATTRIBUTE, _) => {
                return Err(damaged("an attribute lacks its argument, or has one of another kind"));
            }
            _ => return Err(unknown(format!("the attribute form {form}"))),
        };
        Ok(Attr::Ranges(kind, self.pools.list(&bounds)))
    }

    /// `None` if the number means nothing for this attribute.
    fn with_number(&self, kind: AttrKind, number: u64) -> Option<Attr> {
        let is_known = match kind.row().argument {
            Argument::Memory => return decode_memory(number, self.producer.release).map(Attr::Memory),
            Argument::UnwindTable if number == UWTABLE_ASYNC => return Some(Attr::Enum(kind)),
            Argument::UnwindTable => number == UWTABLE_SYNC,
            Argument::OptionalBytes if number == ALL_BYTES => return Some(Attr::Enum(kind)),
            Argument::DenormalModes => number <= u8::MAX.into(),
            Argument::OptionalBytes
            | Argument::Int
            | Argument::AllocSize
            | Argument::VScaleRange
            | Argument::FpClasses => true,
            Argument::AllocKinds => NamedBits::spell(ALLOC_KINDS, number).is_some(),
            Argument::Captures => [number >> 4, number & 15]
                .iter()
                .all(|&bits| NamedBits::spell(CAPTURE_COMPONENTS, bits).is_some()),
            Argument::None | Argument::Type | Argument::Range | Argument::RangeList => false,
        };
        is_known.then_some(Attr::Int(kind, number))
    }
}

/// Takes the two bounds of a range from the start of `rest`.
pub fn range(pools: &mut Pools, width: u64, rest: &mut &[u64]) -> Fallible<[Value; 2]> {
    let mut take = |count: u64| {
        rest.split_off(..count as usize)
            .ok_or_else(|| damaged("a range is cut off"))
    };
    match width {
        1..=64 => Ok([take(1)?, take(1)?].map(|bound| pools.int(decode_signed(bound[0]).into()))),
        65..0x100_0000 => {
            let counts = take(1)?[0];
            Ok([take(counts & u64::from(u32::MAX))?, take(counts >> 32)?]
                .map(|words| pools.wrapped_int_from_bytes(width as u32, &decode_wide(words))))
        }
        _ => Err(damaged("a range has an impossible width")),
    }
}
