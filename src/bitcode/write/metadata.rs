//! The table of all metadata. What only one function uses is written in that function, so that it is skipped with it.

use std::collections::VecDeque;
use std::ops::Range;

use super::constants::{ConstantTable, Target};
use super::debug::Vocabulary;
use super::{Writer, Written, refused};
use crate::bitcode::codes;
use crate::bitcode::stream::Stream;
use crate::collections::{HashMap, IndexSet};
use crate::ir::{Attachment, ConstId, Constant, Field, Id, Module, NodeId, Operand, Str, SymbolId, TypeId, Value};
use crate::llvm::DebugNode;

/// Anything that has a number as metadata.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(Str),
    Value(TypeId, Value),
    Node(NodeId),
    /// A node that is written in place.
    Inline(ConstId),
    /// The expression that pushes one number, which the text gives as that number.
    Pushed(i64),
}

impl Metadata {
    /// What a field holds; `None` for `null`.
    pub fn of(module: &Module, field: Field) -> Written<Option<Self>> {
        Ok(Some(
            match (field.ty, field.value, module.pools.as_constant(field.value)) {
                (Some(ty), value, _) => Self::Value(ty, value),
                (None, Value::NULL, _) => return Ok(None),
                (None, Value::MetadataString(text), _) => Self::String(text),
                (None, Value::Node(id), _) => Self::Node(id),
                (None, Value::Constant(id), Some(Constant::Node { .. })) => Self::Inline(id),
                (None, _, Some(Constant::AsMetadata(inner))) => Self::Value(inner.value_type(), inner.value),
                _ => return Err(refused("something else in place of metadata")),
            },
        ))
    }

    pub fn of_operand(module: &Module, value: Value) -> Written<Self> {
        Self::of(module, Field::bare(value))?.ok_or_else(|| refused("`null` in place of metadata"))
    }

    /// The values of a `DIArgList`.
    pub fn listed_arguments(self, module: &Module) -> Option<&[Field]> {
        let Self::Inline(id) = self else { return None };
        (module.debug_node(Value::Constant(id)) == Some(DebugNode::ArgList)).then(|| module.fields(Value::Constant(id)))
    }
}

/// The block that some metadata is written in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner(u32);

impl Owner {
    pub const MODULE: Self = Self(0);
    const NOBODY: Self = Self(u32::MAX);

    pub fn function(id: SymbolId) -> Self {
        Self(id.index() as u32 + 1)
    }
}

/// The order of the items in a block. LLVM reads a node fastest when all that it names has come before, unless it is
/// distinct.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    String,
    Value,
    Distinct,
    Uniqued,
}

struct Item {
    owner: Owner,
    class: Class,
    code: u8,
    /// A string has the index of its text for its only operand.
    operands: Range<u32>,
    children: Range<u32>,
}

/// An operand to which the number of an item is yet to be added.
#[derive(Clone, Copy)]
struct Child {
    operand: u32,
    item: u32,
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

pub struct MetadataTable<'a> {
    module: &'a Module,
    pub vocabulary: Vocabulary,
    pub attachment_kinds: IndexSet<Str>,
    items: Vec<Item>,
    /// What each item is, from when it is met until it has its record.
    unbuilt: VecDeque<Metadata>,
    /// By item. They stand apart since they are looked up far more often than the rest.
    numbers: Vec<u32>,
    /// Most operands are small. Any other is [`WIDE`] here, and has its value in `wide_operands`.
    operands: Vec<u32>,
    wide_operands: HashMap<usize, u64>,
    children: Vec<Child>,
    /// The item of each node, by [`NodeId`], of each string, by [`Str`], and of all other metadata.
    of_nodes: Vec<u32>,
    of_strings: Vec<u32>,
    of_others: HashMap<Metadata, u32>,
    /// The operands that are ids of values.
    values: Vec<(usize, Target)>,
    /// The items by owner, and then by number.
    order: Vec<u32>,
    scratch: NodeRecord,
    claims: Vec<(u32, Owner)>,
}

const NO_ITEM: u32 = u32::MAX;
const WIDE: u32 = u32::MAX;
const UNNUMBERED: u32 = u32::MAX;
const BEING_NUMBERED: u32 = u32::MAX - 1;

fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl<'a> MetadataTable<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self {
            module,
            vocabulary: Vocabulary::new(&module.pools),
            attachment_kinds: IndexSet::default(),
            items: Vec::new(),
            unbuilt: VecDeque::new(),
            numbers: Vec::new(),
            operands: Vec::new(),
            wide_operands: HashMap::default(),
            children: Vec::new(),
            of_nodes: vec![NO_ITEM; module.nodes.bound()],
            of_strings: module.pools.all_lists().map(|_: Str| NO_ITEM).collect(),
            of_others: HashMap::default(),
            values: Vec::new(),
            order: Vec::new(),
            scratch: NodeRecord::default(),
            claims: Vec::new(),
        }
    }

    #[inline]
    fn item(&mut self, metadata: Metadata) -> u32 {
        let item = match metadata {
            Metadata::Node(id) => &mut self.of_nodes[id.index()],
            Metadata::String(text) => &mut self.of_strings[text.index()],
            _ => self.of_others.entry(metadata).or_insert(NO_ITEM),
        };
        if *item == NO_ITEM {
            *item = self.items.len() as u32;
            self.items.push(Item {
                owner: Owner::NOBODY,
                class: Class::String,
                code: 0,
                operands: 0..0,
                children: 0..0,
            });
            self.unbuilt.push_back(metadata);
        }
        *item
    }

    fn push_operands(&mut self, operands: &[u64]) {
        let start = self.operands.len();
        self.operands
            .extend(operands.iter().map(|&operand| operand.min(WIDE.into()) as u32));
        for (position, &operand) in (start..).zip(operands).filter(|&(_, &operand)| operand >= WIDE.into()) {
            self.wide_operands.insert(position, operand);
        }
    }

    /// Makes the records of some metadata and of all that it leads to.
    pub(super) fn add(
        &mut self,
        metadata: Metadata,
        owner: Owner,
        writer: &mut Writer,
        constants: &mut ConstantTable,
    ) -> Written {
        let item = self.item(metadata);
        while let Some(next) = self.unbuilt.pop_front() {
            self.build(self.items.len() - self.unbuilt.len() - 1, next, writer, constants)?;
        }
        self.claim(item, owner);
        Ok(())
    }

    fn build(
        &mut self,
        position: usize,
        metadata: Metadata,
        writer: &mut Writer,
        constants: &mut ConstantTable,
    ) -> Written {
        let (start, first_child) = (self.operands.len(), self.children.len());
        let (class, code) = match metadata {
            Metadata::String(text) => {
                self.operands.push(text.index() as u32);
                (Class::String, codes::METADATA_STRING_OLD)
            }
            Metadata::Value(ty, value) => {
                self.values
                    .push((start + 1, writer.constant(constants, Operand::typed(ty, value))?));
                self.operands.extend([writer.types.number(ty), 0]);
                (Class::Value, codes::METADATA_VALUE)
            }
            node => {
                let mut record = std::mem::take(&mut self.scratch);
                self.vocabulary
                    .node_record(self.module, writer.release, node, &mut record)?;
                self.push_operands(&record.operands);
                record.operands.clear();
                for (operand, metadata) in record.references.drain(..) {
                    let child = Child {
                        operand: (start + operand) as u32,
                        item: self.item(metadata),
                    };
                    self.children.push(child);
                }
                self.scratch = record;
                (
                    if self.scratch.is_distinct {
                        Class::Distinct
                    } else {
                        Class::Uniqued
                    },
                    self.scratch.code,
                )
            }
        };
        let item = &mut self.items[position];
        (item.class, item.code) = (class, code as u8);
        item.operands = start as u32..self.operands.len() as u32;
        item.children = first_child as u32..self.children.len() as u32;
        Ok(())
    }

    /// Puts an item, and all that it leads to, in an owner's block or, if another has it, in the module's.
    fn claim(&mut self, item: u32, owner: Owner) {
        if self.items[item as usize].owner == owner {
            return;
        }
        self.claims.push((item, owner));
        while let Some((item, claimant)) = self.claims.pop() {
            let item = &mut self.items[item as usize];
            if item.owner != claimant && item.owner != Owner::MODULE {
                item.owner = if item.owner == Owner::NOBODY {
                    claimant
                } else {
                    Owner::MODULE
                };
                self.claims.extend(
                    self.children[indices(&item.children)]
                        .iter()
                        .map(|child| (child.item, item.owner)),
                );
            }
        }
    }

    /// Numbers the items of each block, and fills in the records.
    pub fn number(&mut self, constants: &ConstantTable) {
        // An owner, a class and a position, in one number that sorts by them. No module has 2^30 symbols.
        let key = |(item, position): (&Item, u64)| u64::from(item.owner.0) << 34 | (item.class as u64) << 32 | position;
        let (owner_in, item_in) = (|key: u64| Owner((key >> 34) as u32), |key: u64| key as u32);
        let mut sorted: Vec<u64> = self.items.iter().zip(0..).map(key).collect();
        sorted.sort_unstable();
        self.numbers = vec![UNNUMBERED; self.items.len()];
        let mut stack = Vec::new();
        let of_module = sorted.partition_point(|&key| owner_in(key) == Owner::MODULE) as u32;
        for block in sorted.chunk_by(|&first, &second| owner_in(first) == owner_in(second)) {
            let mut next = if owner_in(block[0]) == Owner::MODULE {
                0
            } else {
                of_module
            };
            block
                .iter()
                .for_each(|&key| self.number_after_children(item_in(key), &mut next, &mut stack));
        }
        for child in std::mem::take(&mut self.children) {
            self.operands[child.operand as usize] += self.numbers[child.item as usize];
        }
        for &(operand, target) in &self.values {
            self.operands[operand] = constants.id(target);
        }
    }

    fn number_after_children(&mut self, first: u32, next: &mut u32, stack: &mut Vec<u32>) {
        if self.numbers[first as usize] != UNNUMBERED {
            return;
        }
        stack.push(first);
        while let Some(&position) = stack.last() {
            let (item, number) = (&self.items[position as usize], &mut self.numbers[position as usize]);
            if *number == UNNUMBERED && item.class == Class::Uniqued {
                *number = BEING_NUMBERED;
                let children = self.children[indices(&item.children)].iter().map(|child| child.item);
                stack.extend(children.filter(|&child| self.numbers[child as usize] == UNNUMBERED));
                continue;
            } else if *number >= BEING_NUMBERED {
                *number = *next;
                *next += 1;
                self.order.push(position);
            }
            stack.pop();
        }
    }

    /// The number of some metadata that has been gathered.
    #[inline]
    pub fn id(&self, metadata: Metadata) -> u32 {
        let item = match metadata {
            Metadata::Node(id) => self.of_nodes[id.index()],
            Metadata::String(text) => self.of_strings[text.index()],
            _ => self.of_others.get(&metadata).copied().unwrap_or(NO_ITEM),
        };
        *self
            .numbers
            .get(item as usize)
            .expect("all metadata is gathered before any is written")
    }

    pub fn id_of_operand(&self, value: Value) -> Written<u64> {
        Ok(self.id(Metadata::of_operand(self.module, value)?).into())
    }

    pub fn owned_by(&self, owner: Owner) -> &[u32] {
        let owner_of = |&item: &u32| self.items[item as usize].owner;
        &self.order[self.order.partition_point(|item| owner_of(item) < owner)
            ..self.order.partition_point(|item| owner_of(item) <= owner)]
    }

    /// Writes an owner's records into a block that is open.
    pub fn write(&self, owner: Owner, stream: &mut Stream) {
        let mut items = self
            .owned_by(owner)
            .iter()
            .map(|&item| &self.items[item as usize])
            .peekable();
        let (mut lengths, mut texts, mut count) = (Stream::new(), Vec::new(), 0);
        while let Some(item) = items.next_if(|item| item.class == Class::String) {
            let text = &self.module.pools[Str::from_index(self.operands[item.operands.start as usize] as usize)];
            lengths.vbr(text.len() as u64, 6);
            texts.extend_from_slice(text);
            count += 1;
        }
        if count > 0 {
            let lengths = lengths.finish();
            stream.blob_record(&[count, lengths.len() as u64], &[lengths, texts].concat());
        }
        let mut record = Vec::new();
        for item in items {
            record.clear();
            record.extend(indices(&item.operands).map(|position| match self.operands[position] {
                WIDE => self.wide_operands[&position],
                small => small.into(),
            }));
            stream.record(item.code.into(), &record);
        }
    }

    /// The pairs of a kind and a node for some attachments.
    pub fn attachment_pairs<'x>(
        &self,
        attachments: impl IntoIterator<Item = &'x Attachment>,
        record: &mut Vec<u64>,
    ) -> Written {
        for attached in attachments {
            record.push(self.attachment_kinds.get_index_of(&attached.kind).unwrap_or_default() as u64);
            record.push(self.id_of_operand(attached.node)?);
        }
        Ok(())
    }
}

impl Writer<'_> {
    /// Named metadata, and the attachments of the symbols that have no body.
    pub fn metadata_lists(&self, table: &MetadataTable, stream: &mut Stream) -> Written {
        let module = self.module;
        for (&name, list) in &module.named_metadata {
            stream.text_record(codes::METADATA_NAME, &[], &module.pools[name]);
            stream.record(
                codes::METADATA_NAMED_NODE,
                &list
                    .rows
                    .iter()
                    .map(|&row| table.id_of_operand(row))
                    .collect::<Written<Vec<u64>>>()?,
            );
        }
        for &id in &self.symbols.order {
            let symbol = &module.symbols[id];
            if symbol.body().is_none() && !symbol.attachments.is_empty() {
                let mut record = vec![self.symbols.number(id).into()];
                table.attachment_pairs(&symbol.attachments, &mut record)?;
                stream.record(codes::METADATA_GLOBAL_DECL_ATTACHMENT, &record);
            }
        }
        Ok(())
    }
}
