//! Attribute groups, and the lists of them that functions and calls have.

use super::constants::wide_words;
use super::{Writer, Written, blocks, refused};
use crate::bitcode::attributes::{FUNCTION_SLOT, INTEL_HINTS, KINDS, form, pack};
use crate::bitcode::codes::{attribute, block, encode_signed};
use crate::bitcode::stream::Stream;
use crate::collections::{HashMap, IndexSet};
use crate::ir::{Attr, Attrs, NEWEST_RELEASE, Slot, Type, Value};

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
        stream.enter(blocks::plain(block::ATTRIBUTE_GROUPS));
        for (number, group) in (1..).zip(&self.groups) {
            stream.record(attribute::GROUP, &[&[number], &group[..]].concat());
        }
        stream.leave();
        stream.enter(blocks::plain(block::ATTRIBUTE_LISTS));
        self.lists.iter().for_each(|list| stream.record(attribute::LIST, list));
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
        for (slot, &attrs) in [FUNCTION_SLOT].into_iter().chain(0..).zip(&key) {
            list.extend(self.attribute_group(slot, attrs)?);
        }
        let number = if list.is_empty() { 0 } else { self.attributes.lists.insert_full(list).0 as u64 + 1 };
        self.attributes.list_numbers.insert(key, number);
        Ok(number)
    }

    fn attribute_group(&mut self, slot: u64, attrs: Attrs) -> Written<Option<u64>> {
        if let Some(&known) = self.attributes.group_numbers.get(&(slot, attrs)) {
            return Ok(known);
        }
        let place = match slot {
            FUNCTION_SLOT => Slot::Function,
            0 => Slot::Result,
            _ => Slot::Param(slot as usize - 1),
        };
        let mut record = vec![slot];
        for attr in self.module.in_slot(place, attrs) {
            if self.module.pools.attr_is(attr, &INTEL_HINTS) {
                continue;
            }
            if self.attribute(attr, &mut record).is_none() {
                return Err(refused(format!("the attribute {}", self.quoted(attr.key().unwrap_or_default()))));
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
            record.push(if value.is_some() { form::KEY_AND_VALUE } else { form::KEY });
            for text in [key].into_iter().chain(value) {
                // A zero ends the string.
                if pools[text].contains(&0) {
                    return None;
                }
                record.extend(pools[text].iter().map(|&byte| u64::from(byte)).chain([0]));
            }
            return Some(());
        }
        let kind = KINDS.iter().position(|word| pools.attr_is(attr, &[word]))?;
        let (word, kind, numbers) = (KINDS[kind], kind as u64, pools.attr_numbers(attr));
        match (word, attr, pools.type_in(attr)) {
            ("range", _, Some(ty)) => {
                let (Type::Int(width), &[lower, upper]) = (pools[ty], &numbers[..]) else { return None };
                record.extend([form::RANGE, kind]);
                record.extend(self.range(width, [lower, upper])?);
            }
            ("initializes", ..) => {
                record.extend([form::RANGES, kind, numbers.len() as u64 / 2, 64]);
                for bound in numbers {
                    record.push(encode_signed(pools.as_int(bound)? as i64));
                }
            }
            (_, _, Some(ty)) => record.extend([form::TYPE, kind, self.types.number(ty).into()]),
            (_, Attr::Word(_), _) if word != "uwtable" || self.release < 15 => record.extend([form::WORD, kind]),
            _ => {
                // LLVM 21 passes over the kinds of memory that 22 added, so one layout serves a text of either.
                let release = if self.module.dialect.release.is_none() && self.release == 21 {
                    NEWEST_RELEASE
                } else {
                    self.release
                };
                record.extend([form::NUMBER, kind, pack(pools, word, attr, release)?]);
            }
        }
        Some(())
    }

    /// The width and the bounds of a range.
    pub fn range(&self, width: u32, [lower, upper]: [Value; 2]) -> Option<Vec<u64>> {
        let pools = &self.module.pools;
        if width <= 64 {
            let signed =
                |bound: Value| Some(encode_signed((pools.as_int(bound)? as i64) << (64 - width) >> (64 - width)));
            return Some(vec![width.into(), signed(lower)?, signed(upper)?]);
        }
        let (lower, upper) = (wide_words(pools, lower, width)?, wide_words(pools, upper, width)?);
        Some([vec![width.into(), lower.len() as u64 | (upper.len() as u64) << 32], lower, upper].concat())
    }
}
