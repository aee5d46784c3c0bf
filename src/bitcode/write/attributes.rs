//! Attribute groups, and the lists of them that functions and calls have.

use super::constants::wide_words;
use super::{Writer, Written, blocks, refused};
use crate::bitcode::attributes::{
    CONSTANT_RANGE_ATTRIBUTE, CONSTANT_RANGE_LIST_ATTRIBUTE, ENUM_ATTRIBUTE, FUNCTION_INDEX, INT_ATTRIBUTE,
    INTEL_HINTS, STRING_ATTRIBUTE, STRING_ATTRIBUTE_WITH_VALUE, TYPE_ATTRIBUTE, encode_memory,
};
use crate::bitcode::codes::{self, encode_signed};
use crate::bitcode::stream::Stream;
use crate::collections::{HashMap, IndexSet};
use crate::ir::{Attr, AttrIndex, AttrKind, Attrs, Type, Value};
use crate::llvm::{ALL_BYTES, DEAD_BYTE_COUNTS, NO_CODE, UWTABLE_ASYNC};

/// Groups and lists are numbered from 1.
#[derive(Default)]
pub struct AttributeTable {
    /// Each is its slot and then its attributes.
    groups: IndexSet<Vec<u64>>,
    lists: IndexSet<Vec<u64>>,
    group_numbers: HashMap<(u64, Attrs), Option<u64>>,
    list_numbers: HashMap<Vec<Attrs>, u64>,
    /// The key that is being looked up, kept for its buffer.
    key: Vec<Attrs>,
}

impl AttributeTable {
    pub fn write(&self, stream: &mut Stream) {
        if self.groups.is_empty() {
            return;
        }
        stream.enter(blocks::plain(codes::PARAMATTR_GROUP_BLOCK_ID));
        for (number, group) in (1..).zip(&self.groups) {
            stream.record(codes::PARAMATTR_GRP_CODE_ENTRY, &[&[number], &group[..]].concat());
        }
        stream.leave();
        stream.enter(blocks::plain(codes::PARAMATTR_BLOCK_ID));
        self.lists
            .iter()
            .for_each(|list| stream.record(codes::PARAMATTR_CODE_ENTRY, list));
        stream.leave();
    }
}

impl Writer<'_> {
    /// The number of a list, or 0 if it is empty. `own` and `result` may hold other words than attributes too.
    #[inline]
    pub fn attribute_list(&mut self, own: Attrs, result: Attrs, params: impl Iterator<Item = Attrs>) -> Written<u64> {
        let table = &mut self.attributes;
        table.key.clear();
        table.key.extend([own, result]);
        table.key.extend(params);
        match table.list_numbers.get(&table.key) {
            Some(&known) => Ok(known),
            None => self.add_attribute_list(),
        }
    }

    fn add_attribute_list(&mut self) -> Written<u64> {
        let (key, mut list) = (self.attributes.key.clone(), Vec::new());
        for (slot, &attrs) in [FUNCTION_INDEX].into_iter().chain(0..).zip(&key) {
            list.extend(self.attribute_group(slot, attrs)?);
        }
        let number = if list.is_empty() {
            0
        } else {
            self.attributes.lists.insert_full(list).0 as u64 + 1
        };
        self.attributes.list_numbers.insert(key, number);
        Ok(number)
    }

    fn attribute_group(&mut self, slot: u64, attrs: Attrs) -> Written<Option<u64>> {
        if let Some(&known) = self.attributes.group_numbers.get(&(slot, attrs)) {
            return Ok(known);
        }
        let place = match slot {
            FUNCTION_INDEX => AttrIndex::Function,
            0 => AttrIndex::Result,
            _ => AttrIndex::Param(slot as usize - 1),
        };
        let mut record = vec![slot];
        for attr in self.module.attrs_in_list(place, attrs) {
            if attr.is_any(&INTEL_HINTS) {
                continue;
            }
            if self.attribute(attr, &mut record).is_none() {
                return Err(refused(format!(
                    "the attribute `{}`",
                    self.module.pools.attr_name(attr)
                )));
            }
        }
        let number = (record.len() > 1).then(|| self.attributes.groups.insert_full(record).0 as u64 + 1);
        self.attributes.group_numbers.insert((slot, attrs), number);
        Ok(number)
    }

    /// Appends one attribute, if it is known.
    fn attribute(&mut self, attr: Attr, record: &mut Vec<u64>) -> Option<()> {
        let pools = &self.module.pools;
        if let Attr::String(key, value) = attr {
            let value = value.filter(|value| !value.is_empty());
            record.push(if value.is_some() {
                STRING_ATTRIBUTE_WITH_VALUE
            } else {
                STRING_ATTRIBUTE
            });
            for text in [key].into_iter().chain(value) {
                // A zero ends the string.
                if pools[text].contains(&0) {
                    return None;
                }
                record.extend(pools[text].iter().map(|&byte| u64::from(byte)).chain([0]));
            }
            return Some(());
        }
        let row = attr.kind()?.row();
        if row.code == NO_CODE {
            return None;
        }
        let code = u64::from(row.code);
        match attr {
            Attr::Enum(AttrKind::UwTable) if self.release >= 15 => record.extend([INT_ATTRIBUTE, code, UWTABLE_ASYNC]),
            Attr::Enum(AttrKind::DeadOnReturn) if DEAD_BYTE_COUNTS.contains(self.release) => {
                record.extend([INT_ATTRIBUTE, code, ALL_BYTES]);
            }
            Attr::Enum(_) => record.extend([ENUM_ATTRIBUTE, code]),
            Attr::Int(_, number) => record.extend([INT_ATTRIBUTE, code, number]),
            Attr::Type(_, ty) => record.extend([TYPE_ATTRIBUTE, code, self.types.number(ty).into()]),
            Attr::Memory(effects) => {
                // LLVM 21 passes over the kinds of memory that 22 added, so one layout serves a text of either.
                let is_text_of_21 = self.module.dialect.release.is_none() && self.release == 21;
                record.extend([
                    INT_ATTRIBUTE,
                    code,
                    encode_memory(effects, if is_text_of_21 { 22 } else { self.release }),
                ]);
            }
            Attr::Ranges(AttrKind::Range, bounds) => {
                let [lower, upper] = pools[bounds] else { return None };
                let Type::Int(width) = pools[lower.value_type()] else {
                    return None;
                };
                record.extend([CONSTANT_RANGE_ATTRIBUTE, code]);
                record.extend(self.range(width, [lower.value, upper.value])?);
            }
            Attr::Ranges(_, bounds) => {
                record.extend([CONSTANT_RANGE_LIST_ATTRIBUTE, code, pools[bounds].len() as u64 / 2, 64]);
                for bound in &pools[bounds] {
                    record.push(encode_signed(pools.as_int(bound.value)? as i64));
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// The width and the bounds of a range.
    pub fn range(&self, width: u32, [lower, upper]: [Value; 2]) -> Option<Vec<u64>> {
        let pools = &self.module.pools;
        if width <= 64 {
            let signed = |bound: Value| {
                Some(encode_signed(
                    (pools.as_int(bound)? as i64) << (64 - width) >> (64 - width),
                ))
            };
            return Some(vec![width.into(), signed(lower)?, signed(upper)?]);
        }
        let (lower, upper) = (wide_words(pools, lower, width)?, wide_words(pools, upper, width)?);
        Some(
            [
                vec![width.into(), lower.len() as u64 | (upper.len() as u64) << 32],
                lower,
                upper,
            ]
            .concat(),
        )
    }
}
