//! Attribute groups, and the lists of them that functions and calls have.

use super::file::Producer;
use super::types::Types;
use crate::bitcode::attributes::{FUNCTION_SLOT, KINDS, form, unpack};
use crate::bitcode::codes::{attribute, decode_signed, decode_wide};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::{Block, Cursor, Record};
use crate::collections::HashMap;
use crate::ir::{Attr, AttrGroup, Attrs, Module, Piece, PieceKind, Pools, Type, Value};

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
                is_of_function: slot == FUNCTION_SLOT,
            };
            let mut attrs = group.all(record.code).map_err(|fault| fault.at(record.start))?;
            if slot == FUNCTION_SLOT && !attrs.is_empty() {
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
    if record.code != attribute::LIST {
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
            _ => pools.list(&of_slot.iter().flat_map(|(_, attrs)| pools[*attrs].to_vec()).collect::<Vec<Attr>>()),
        };
        match of_slot[0].0 {
            FUNCTION_SLOT => list.function = attrs,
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
    is_of_function: bool,
}

impl GroupReader<'_> {
    fn all(&mut self, code: u32) -> Fallible<Attrs> {
        if code != attribute::GROUP {
            return Err(unknown(format!("the attribute record {code}")));
        }
        let mut attrs = Vec::new();
        while !self.rest.is_empty() {
            attrs.extend(self.attribute()?);
        }
        Ok(self.pools.list(&attrs))
    }

    fn next(&mut self) -> Fallible<u64> {
        self.rest.split_off_first().copied().ok_or_else(|| damaged("an attribute is cut off"))
    }

    fn string(&mut self) -> Fallible<crate::ir::Str> {
        let mut bytes = Vec::new();
        while let byte @ 1.. = self.next()? {
            bytes.push(byte as u8);
        }
        Ok(self.pools.str(bytes))
    }

    fn word(&mut self) -> Fallible<&'static str> {
        const INTELS: [&str; 2] = ["alwaysinline_recursive", "inlinehint_recursive"];
        let number = self.next()? as usize;
        // Intel's follow those of the LLVM that it was built on, so they are only known for some of its releases.
        let word = match self.producer.release {
            Some(15) if self.producer.is_intel && number >= 84 => INTELS.get(number - 84),
            Some(21) if self.producer.is_intel && number >= 104 => INTELS.get(number - 104),
            _ => KINDS.get(number),
        };
        word.copied().filter(|word| !word.is_empty()).ok_or_else(|| unknown(format!("the attribute {number}")))
    }

    /// `None` for what LLVM reads as no attribute.
    fn attribute(&mut self) -> Fallible<Option<Attr>> {
        const ABSENT_IF_ZERO: [&str; 7] = [
            "align",
            "alignstack",
            "dereferenceable",
            "dereferenceable_or_null",
            "nofpclass",
            "uwtable",
            "vscale_range",
        ];
        let form = self.next()?;
        if matches!(form, form::KEY | form::KEY_AND_VALUE) {
            let key = self.string()?;
            let value = if form == form::KEY { None } else { Some(self.string()?) };
            return Ok(Some(Attr::String(key, value.filter(|value| !value.is_empty()))));
        }
        let word = self.word()?;
        if form == form::NUMBER && self.rest.first() == Some(&0) && ABSENT_IF_ZERO.contains(&word) {
            self.next()?;
            return Ok(None);
        }
        self.with_arguments(word, form).map(Some)
    }

    fn with_arguments(&mut self, word: &str, form: u64) -> Fallible<Attr> {
        match form {
            form::WORD | form::WITHOUT_TYPE => Ok(self.pools.word(word)),
            form::NUMBER => {
                let number = self.next()?;
                let attr = unpack(self.pools, word, number, self.is_of_function, self.producer.release);
                attr.ok_or_else(|| unknown(format!("the attribute `{word}` with the value {number}")))
            }
            form::TYPE => {
                let ty = self.types.get(self.next()?)?;
                Ok(self.pools.type_attr(word, ty))
            }
            form::RANGE => {
                let width = self.next()?;
                let [lower, upper] = range(self.pools, width, &mut self.rest)?;
                let kinds = [
                    PieceKind::Type(self.pools.ty(Type::Int(width as u32))),
                    PieceKind::Number(lower),
                    PieceKind::Token(self.pools.str(",")),
                    PieceKind::Number(upper),
                ];
                let pieces = kinds.map(|kind| Piece { spaced: matches!(kind, PieceKind::Number(_)), kind });
                Ok(Attr::Applied(self.pools.str(word), self.pools.list(&pieces)))
            }
            form::RANGES => {
                let (count, _width, mut pairs) = (self.next()?, self.next()?, Vec::new());
                for _ in 0..count {
                    pairs.push(format!("({}, {})", decode_signed(self.next()?), decode_signed(self.next()?)));
                }
                Ok(self.pools.applied(word, &pairs.join(", ")))
            }
            _ => Err(unknown(format!("the attribute form {form}"))),
        }
    }
}

/// Takes the two bounds of a range from the start of `rest`.
pub fn range(pools: &mut Pools, width: u64, rest: &mut &[u64]) -> Fallible<[Value; 2]> {
    let mut take = |count: u64| rest.split_off(..count as usize).ok_or_else(|| damaged("a range is cut off"));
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
