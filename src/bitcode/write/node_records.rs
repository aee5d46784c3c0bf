//! The records of metadata, before anything in them has a number. Those of the nodes are made on all threads.

use std::ops::Range;

use super::debug::Vocabulary;
use super::metadata::Metadata;
use crate::collections::HashMap;
use crate::ir::{Id, Module, NodeId, Value};
use crate::llvm::DebugNode;
use crate::parallel;

/// How many nodes share one [`Records`].
pub const BATCH: usize = 4096;

/// The order of the items in a block. LLVM reads a node fastest when all that it names has come before, unless it is
/// distinct.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    String,
    Value,
    Distinct,
    Uniqued,
}

/// The record of a node, as it is put together.
#[derive(Default)]
pub struct NodeRecord {
    pub code: u32,
    pub is_distinct: bool,
    pub operands: Vec<u64>,
    /// The operands to which the number of some metadata is added.
    pub references: Vec<(usize, Metadata)>,
}

/// An operand of a record, to which the number of an item is added when it is written.
#[derive(Clone, Copy)]
pub struct Child {
    /// Counted from the record's first.
    pub operand: u32,
    /// An item or, with [`UNRESOLVED`], a position in [`Records::others`].
    pub item: u32,
}

pub const UNRESOLVED: u32 = 1 << 31;
const WIDE: u32 = u32::MAX;

/// Where a record's operands and children start. They end where those of the next record start.
#[derive(Clone, Copy)]
pub struct Record {
    pub class: Class,
    /// 0 if it is only a gap.
    pub code: u8,
    first_operand: u32,
    first_child: u32,
}

#[derive(Default)]
pub struct Records {
    pub list: Vec<Record>,
    /// Most operands are small. Any other is [`WIDE`] here, and has its value in `wide_operands`.
    operands: Vec<u32>,
    wide_operands: HashMap<usize, u64>,
    pub children: Vec<Child>,
    /// The children that are neither nodes nor strings. They become items when they are reached.
    pub others: Vec<Metadata>,
}

/// The item of a node or a string. The nodes come first, and then the strings.
#[inline]
pub fn fixed_item(module: &Module, metadata: Metadata) -> Option<u32> {
    match metadata {
        Metadata::Node(id) => Some(id.index() as u32),
        Metadata::String(text) => Some((module.nodes.bound() + text.index()) as u32),
        _ => None,
    }
}

impl Records {
    /// The records of all nodes, by their ids. There is a gap for a location, since few of those need a record, and for a node that
    /// is refused, since nothing may use it.
    pub fn of_nodes(module: &Module, release: u8, threads: usize) -> Vec<Self> {
        let count = module.nodes.bound();
        let starts: Vec<usize> = (0..count).step_by(BATCH).collect();
        let new_state = |_| (Vocabulary::new(&module.pools), NodeRecord::default());
        let mut states: Vec<_> = (0..parallel::thread_count(threads, starts.len()))
            .map(new_state)
            .collect();
        parallel::map_with_states(&mut states, starts, |(vocabulary, record), start| {
            let mut records = Self::default();
            for id in (start..count.min(start + BATCH)).map(NodeId::from_index) {
                let is_wanted =
                    module.nodes.get(id).is_some() && module.debug_node(Value::Node(id)) != Some(DebugNode::Location);
                if is_wanted
                    && vocabulary
                        .node_record(module, release, Metadata::Node(id), record)
                        .is_ok()
                {
                    records.push_node(module, record);
                } else {
                    records.push(Class::Uniqued, 0, &[]);
                }
            }
            records
        })
    }

    pub fn push(&mut self, class: Class, code: u32, operands: &[u64]) {
        let start = self.operands.len();
        self.list.push(Record {
            class,
            code: code as u8,
            first_operand: start as u32,
            first_child: self.children.len() as u32,
        });
        self.operands
            .extend(operands.iter().map(|&operand| operand.min(WIDE.into()) as u32));
        if self.operands[start..].contains(&WIDE) {
            let wide = (start..).zip(operands).filter(|&(_, &operand)| operand >= WIDE.into());
            self.wide_operands
                .extend(wide.map(|(position, &operand)| (position, operand)));
        }
    }

    pub fn push_node(&mut self, module: &Module, record: &NodeRecord) {
        let class = if record.is_distinct {
            Class::Distinct
        } else {
            Class::Uniqued
        };
        self.push(class, record.code, &record.operands);
        for &(operand, metadata) in &record.references {
            let item = fixed_item(module, metadata).unwrap_or_else(|| {
                self.others.push(metadata);
                UNRESOLVED | (self.others.len() - 1) as u32
            });
            self.children.push(Child {
                operand: operand as u32,
                item,
            });
        }
    }

    pub fn set_operand(&mut self, record: usize, operand: usize, number: u32) {
        self.operands[self.list[record].first_operand as usize + operand] = number;
    }

    /// Positions in `children`.
    #[inline]
    pub fn children_of(&self, record: usize) -> Range<usize> {
        let end = self
            .list
            .get(record + 1)
            .map_or(self.children.len(), |next| next.first_child as usize);
        self.list[record].first_child as usize..end
    }

    /// Fills `operands` with those of a record. `numbers` has the number of each item.
    pub fn finish(&self, record: usize, numbers: &[u32], operands: &mut Vec<u64>) {
        let start = self.list[record].first_operand as usize;
        let end = self
            .list
            .get(record + 1)
            .map_or(self.operands.len(), |next| next.first_operand as usize);
        operands.clear();
        operands.extend(self.operands[start..end].iter().map(|&operand| u64::from(operand)));
        if !self.wide_operands.is_empty() {
            for (operand, position) in operands
                .iter_mut()
                .zip(start..)
                .filter(|(operand, _)| **operand == WIDE.into())
            {
                *operand = self.wide_operands[&position];
            }
        }
        for child in &self.children[self.children_of(record)] {
            operands[child.operand as usize] += u64::from(numbers[child.item as usize]);
        }
    }
}
