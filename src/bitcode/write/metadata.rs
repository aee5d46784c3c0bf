//! The table of all metadata. What only one function uses is written in that function, so that it is skipped with it.

use std::ops::Range;

use super::constants::{ConstantTable, Target};
use super::debug::Vocabulary;
use super::node_records::{BATCH, Child, Class, NodeRecord, Records, UNRESOLVED, fixed_item};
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Owner(u32);

impl Owner {
    pub const MODULE: Self = Self(0);
    const NOBODY: Self = Self(u32::MAX);

    pub fn function(id: SymbolId) -> Self {
        Self(id.index() as u32 + 1)
    }
}

/// An *item* is the index of some metadata here: first the nodes by their ids, then the strings by theirs, and then the others.
pub struct MetadataTable<'a> {
    module: &'a Module,
    pub vocabulary: Vocabulary,
    pub attachment_kinds: IndexSet<Str>,
    /// The records of the nodes, in batches.
    batches: Vec<Records>,
    /// The records that are made only when their items are reached, and the position there of each such item.
    late: Records,
    late_positions: HashMap<u32, u32>,
    strings: Range<u32>,
    others: IndexSet<Metadata>,
    /// These two are by item.
    owners: Vec<Owner>,
    numbers: Vec<u32>,
    /// The late records that hold the id of a value.
    values: Vec<(usize, Target)>,
    /// The items that are used. They stand in the order in which they were reached, and after [`Self::number`] by owner and number.
    order: Vec<u32>,
    /// Where the items of each owner stand in `order`.
    blocks: HashMap<Owner, Range<usize>>,
    scratch: NodeRecord,
    claims: Vec<(u32, Owner)>,
}

const UNNUMBERED: u32 = u32::MAX;
const BEING_NUMBERED: u32 = u32::MAX - 1;

impl<'a> MetadataTable<'a> {
    pub fn new(module: &'a Module, release: u8, threads: usize) -> Self {
        let first_string = module.nodes.bound();
        let end = first_string + module.pools.all_lists::<u8>().count();
        Self {
            module,
            vocabulary: Vocabulary::new(&module.pools),
            attachment_kinds: IndexSet::default(),
            batches: Records::of_nodes(module, release, threads),
            late: Records::default(),
            late_positions: HashMap::default(),
            strings: first_string as u32..end as u32,
            others: IndexSet::default(),
            owners: vec![Owner::NOBODY; end],
            numbers: Vec::new(),
            values: Vec::new(),
            order: Vec::new(),
            blocks: HashMap::default(),
            scratch: NodeRecord::default(),
            claims: Vec::new(),
        }
    }

    #[inline]
    fn item(&mut self, metadata: Metadata) -> u32 {
        fixed_item(self.module, metadata).unwrap_or_else(|| {
            let (position, is_new) = self.others.insert_full(metadata);
            self.owners.extend(is_new.then_some(Owner::NOBODY));
            self.strings.end + position as u32
        })
    }

    /// The batch and the position of an item's record, if that was made in advance.
    #[inline]
    fn early_place(&self, item: u32) -> Option<(usize, usize)> {
        let (batch, position) = (item as usize / BATCH, item as usize % BATCH);
        (item < self.strings.start && self.batches[batch].list[position].code != 0).then_some((batch, position))
    }

    /// Where the record of an item is that has been reached. A string has none.
    #[inline]
    fn record(&self, item: u32) -> Option<(&Records, usize)> {
        match self.early_place(item) {
            Some((batch, position)) => Some((&self.batches[batch], position)),
            None if self.strings.contains(&item) => None,
            None => Some((&self.late, self.late_positions[&item] as usize)),
        }
    }

    #[inline]
    fn children(&self, item: u32) -> &[Child] {
        self.record(item).map_or(&[], |(records, position)| {
            &records.children[records.children_of(position)]
        })
    }

    fn class(&self, item: u32) -> Class {
        self.record(item)
            .map_or(Class::String, |(records, position)| records.list[position].class)
    }

    /// Puts some metadata, and all that it leads to, in an owner's block or, if another has it, in the module's.
    #[inline]
    pub(super) fn add(
        &mut self,
        metadata: Metadata,
        owner: Owner,
        writer: &mut Writer,
        constants: &mut ConstantTable,
    ) -> Written {
        let is_settled = |own: Owner, claimant: Owner| own == claimant || own == Owner::MODULE;
        let first = self.item(metadata);
        if is_settled(self.owners[first as usize], owner) {
            return Ok(());
        }
        let mut claims = std::mem::take(&mut self.claims);
        claims.push((first, owner));
        while let Some((item, claimant)) = claims.pop() {
            let new_owner = match self.owners[item as usize] {
                own if is_settled(own, claimant) => continue,
                Owner::NOBODY => {
                    self.reach(item, writer, constants)?;
                    claimant
                }
                _ => Owner::MODULE,
            };
            self.owners[item as usize] = new_owner;
            for child in self.children(item).iter().rev() {
                if !is_settled(self.owners[child.item as usize], new_owner) {
                    claims.push((child.item, new_owner));
                }
            }
        }
        self.claims = claims;
        Ok(())
    }

    /// Completes the record of an item that is met for the first time.
    fn reach(&mut self, item: u32, writer: &mut Writer, constants: &mut ConstantTable) -> Written {
        self.order.push(item);
        let (records, position) = match self.early_place(item) {
            Some((batch, position)) => (&mut self.batches[batch], position),
            None if self.strings.contains(&item) => return Ok(()),
            None => {
                let position = self.late.list.len();
                self.make_late_record(item, writer, constants)?;
                (&mut self.late, position)
            }
        };
        let children = records.children_of(position);
        for child in records.children[children]
            .iter_mut()
            .filter(|child| child.item & UNRESOLVED != 0)
        {
            let (position, is_new) = self
                .others
                .insert_full(records.others[(child.item ^ UNRESOLVED) as usize]);
            self.owners.extend(is_new.then_some(Owner::NOBODY));
            child.item = self.strings.end + position as u32;
        }
        Ok(())
    }

    fn make_late_record(&mut self, item: u32, writer: &mut Writer, constants: &mut ConstantTable) -> Written {
        let position = self.late.list.len();
        self.late_positions.insert(item, position as u32);
        let metadata = match item.checked_sub(self.strings.end) {
            Some(other) => self.others[other as usize],
            None => Metadata::Node(NodeId::from_index(item as usize)),
        };
        if let Metadata::Value(ty, value) = metadata {
            self.values
                .push((position, writer.constant(constants, Operand::typed(ty, value))?));
            self.late.push(
                Class::Value,
                codes::METADATA_VALUE,
                &[writer.types.number(ty).into(), 0],
            );
        } else {
            self.vocabulary
                .node_record(self.module, writer.release, metadata, &mut self.scratch)?;
            self.late.push_node(self.module, &self.scratch);
        }
        Ok(())
    }

    /// Numbers the items of each block.
    pub fn number(&mut self, constants: &ConstantTable) {
        let reached = std::mem::take(&mut self.order);
        // An owner, a class and a position, in one number that sorts by them. No module has 2^30 symbols.
        let key = |(&item, position): (&u32, u64)| {
            u64::from(self.owners[item as usize].0) << 34 | (self.class(item) as u64) << 32 | position
        };
        let owner_in = |key: u64| Owner((key >> 34) as u32);
        let mut sorted: Vec<u64> = reached.iter().zip(0..).map(key).collect();
        sorted.sort_unstable();

        let (mut numbers, mut order) = (vec![UNNUMBERED; self.owners.len()], Vec::with_capacity(reached.len()));
        let of_module = sorted.partition_point(|&key| owner_in(key) == Owner::MODULE);
        let mut stack = Vec::new();
        for block in sorted.chunk_by(|&first, &second| owner_in(first) == owner_in(second)) {
            let (owner, start) = (owner_in(block[0]), order.len());
            let first_number = if owner == Owner::MODULE { 0 } else { of_module };
            for &key in block {
                stack.push(reached[key as u32 as usize]);
                // A uniqued node gets its number after its children.
                while let Some(&item) = stack.last() {
                    let number = numbers[item as usize];
                    if number == UNNUMBERED && self.class(item) == Class::Uniqued {
                        numbers[item as usize] = BEING_NUMBERED;
                        let children = self.children(item).iter().map(|child| child.item);
                        stack.extend(children.filter(|&child| numbers[child as usize] == UNNUMBERED));
                        continue;
                    } else if number >= BEING_NUMBERED {
                        numbers[item as usize] = (first_number + order.len() - start) as u32;
                        order.push(item);
                    }
                    stack.pop();
                }
            }
            self.blocks.insert(owner, start..order.len());
        }
        (self.numbers, self.order) = (numbers, order);
        for &(record, target) in &self.values {
            self.late.set_operand(record, 1, constants.id(target));
        }
    }

    /// The number of some metadata that has been gathered.
    #[inline]
    pub fn id(&self, metadata: Metadata) -> u32 {
        let other = || Some(self.strings.end + self.others.get_index_of(&metadata)? as u32);
        let number = fixed_item(self.module, metadata)
            .or_else(other)
            .map(|item| self.numbers[item as usize]);
        number
            .filter(|&number| number != UNNUMBERED)
            .expect("all metadata is gathered before any is written")
    }

    pub fn id_of_operand(&self, value: Value) -> Written<u64> {
        Ok(self.id(Metadata::of_operand(self.module, value)?).into())
    }

    pub fn owned_by(&self, owner: Owner) -> &[u32] {
        self.blocks.get(&owner).map_or(&[], |block| &self.order[block.clone()])
    }

    /// Writes an owner's records into a block that is open.
    pub fn write(&self, owner: Owner, stream: &mut Stream) {
        let items = self.owned_by(owner);
        let (strings, others) = items.split_at(items.partition_point(|item| self.strings.contains(item)));
        if !strings.is_empty() {
            let text_of = |&item: &u32| &self.module.pools[Str::from_index((item - self.strings.start) as usize)];
            let mut lengths = Stream::new();
            strings
                .iter()
                .for_each(|item| lengths.vbr(text_of(item).len() as u64, 6));
            let lengths = lengths.finish();
            let parts = [&lengths[..]].into_iter().chain(strings.iter().map(text_of));
            stream.blob_record(&[strings.len() as u64, lengths.len() as u64], parts);
        }
        let mut operands = Vec::new();
        for (records, position) in others.iter().filter_map(|&item| self.record(item)) {
            records.finish(position, &self.numbers, &mut operands);
            stream.record(records.list[position].code.into(), &operands);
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
