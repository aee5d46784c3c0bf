//! The table of all metadata. What only one function uses is written in that function, so that it is skipped with it.

use std::ops::Range;

use super::constants::{ConstantTable, Target};
use super::debug::Vocabulary;
use super::{Writer, Written, refused};
use crate::bitcode::codes::metadata;
use crate::bitcode::stream::Stream;
use crate::collections::HashMap;
use crate::ir::{
    Attachment, ConstId, Constant, Field, Function, Id, Module, NodeId, Opcode, Operand, Str, SymbolId, TypeId, Value,
};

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
        Ok(Some(match (field.ty, field.value, module.pools.as_constant(field.value)) {
            (Some(ty), value, _) => Self::Value(ty, value),
            (None, Value::NULL, _) => return Ok(None),
            (None, Value::MetadataString(text), _) => Self::String(text),
            (None, Value::Node(id), _) => Self::Node(id),
            (None, Value::Constant(id), Some(Constant::Node { .. })) => Self::Inline(id),
            (None, _, Some(Constant::AsMetadata(inner))) => Self::Value(inner.value_type(), inner.value),
            _ => return Err(refused("something else in place of metadata")),
        }))
    }

    pub fn of_operand(module: &Module, value: Value) -> Written<Self> {
        Self::of(module, Field::bare(value))?.ok_or_else(|| refused("`null` in place of metadata"))
    }

    /// The values of a `DIArgList`.
    pub fn listed_arguments(self, module: &Module) -> Option<&[Field]> {
        let Self::Inline(id) = self else { return None };
        (module.node_kind(Value::Constant(id)) == b"DIArgList").then(|| module.fields(Value::Constant(id)))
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
    metadata: Metadata,
    owner: Owner,
    class: Class,
    code: u32,
    operands: Range<u32>,
    children: Range<u32>,
    number: u32,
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
    items: Vec<Item>,
    operands: Vec<u64>,
    children: Vec<Child>,
    /// The item of each node, by [`NodeId`], and those of all other metadata.
    of_nodes: Vec<Option<u32>>,
    of_others: HashMap<Metadata, u32>,
    /// How many of the items have their records.
    built: usize,
    /// The operands that are ids of values.
    values: Vec<(usize, Target)>,
    /// The items by owner, and then by number.
    order: Vec<u32>,
    scratch: NodeRecord,
    claims: Vec<(u32, Owner)>,
}

const UNNUMBERED: u32 = u32::MAX;
const BEING_NUMBERED: u32 = u32::MAX - 1;

fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl<'a> MetadataTable<'a> {
    pub fn new(module: &'a Module, release: u8) -> Self {
        let (items, operands, children, of_others, values, order, scratch, claims) = Default::default();
        let (vocabulary, of_nodes) = (Vocabulary::new(&module.pools, release), vec![None; module.nodes.bound()]);
        Self {
            module,
            vocabulary,
            items,
            operands,
            children,
            of_nodes,
            of_others,
            built: 0,
            values,
            order,
            scratch,
            claims,
        }
    }

    #[inline]
    fn item(&mut self, metadata: Metadata) -> u32 {
        let next = self.items.len() as u32;
        let item = match metadata {
            Metadata::Node(id) => *self.of_nodes[id.index()].get_or_insert(next),
            _ => *self.of_others.entry(metadata).or_insert(next),
        };
        if item == next {
            self.items.push(Item {
                metadata,
                owner: Owner::NOBODY,
                class: Class::String,
                code: 0,
                operands: 0..0,
                children: 0..0,
                number: UNNUMBERED,
            });
        }
        item
    }

    /// Puts an item, and all that it leads to, in an owner's block or, if another has it, in the module's.
    fn claim(&mut self, item: u32, owner: Owner) {
        self.claims.push((item, owner));
        while let Some((item, claimant)) = self.claims.pop() {
            let item = &mut self.items[item as usize];
            if item.owner != claimant && item.owner != Owner::MODULE {
                item.owner = if item.owner == Owner::NOBODY { claimant } else { Owner::MODULE };
                self.claims.extend(self.children[indices(&item.children)].iter().map(|child| (child.item, item.owner)));
            }
        }
    }

    /// Numbers the items of each block, and fills in the records.
    pub fn number(&mut self, constants: &ConstantTable) {
        let mut sorted: Vec<(Owner, Class, u32)> =
            self.items.iter().zip(0..).map(|(item, position)| (item.owner, item.class, position)).collect();
        sorted.sort_unstable_by_key(|&(Owner(owner), class, position)| {
            u64::from(owner) << 34 | (class as u64) << 32 | u64::from(position)
        });
        let mut stack = Vec::new();
        let of_module = sorted.partition_point(|&(owner, ..)| owner == Owner::MODULE) as u32;
        for block in sorted.chunk_by(|first, second| first.0 == second.0) {
            let mut next = if block[0].0 == Owner::MODULE { 0 } else { of_module };
            block.iter().for_each(|&(.., item)| self.number_after_children(item, &mut next, &mut stack));
        }
        for child in &self.children {
            self.operands[child.operand as usize] += u64::from(self.items[child.item as usize].number);
        }
        for &(operand, target) in &self.values {
            self.operands[operand] = constants.id(target).into();
        }
    }

    fn number_after_children(&mut self, first: u32, next: &mut u32, stack: &mut Vec<u32>) {
        if self.items[first as usize].number != UNNUMBERED {
            return;
        }
        stack.push(first);
        while let Some(&position) = stack.last() {
            let item = &mut self.items[position as usize];
            if item.number == UNNUMBERED && item.class == Class::Uniqued {
                item.number = BEING_NUMBERED;
                let children = self.children[indices(&item.children)].iter().map(|child| child.item);
                stack.extend(children.filter(|&child| self.items[child as usize].number == UNNUMBERED));
                continue;
            } else if item.number >= BEING_NUMBERED {
                item.number = *next;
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
            _ => self.of_others.get(&metadata).copied(),
        };
        self.items[item.expect("all metadata is gathered before any is written") as usize].number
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
        let mut items = self.owned_by(owner).iter().map(|&item| &self.items[item as usize]).peekable();
        let (mut lengths, mut texts, mut count) = (Stream::new(), Vec::new(), 0);
        while let Some(&&Item { metadata: Metadata::String(text), .. }) = items.peek() {
            lengths.vbr(self.module.pools[text].len() as u64, 6);
            texts.extend_from_slice(&self.module.pools[text]);
            count += 1;
            items.next();
        }
        if count > 0 {
            let lengths = lengths.finish();
            stream.blob_record(&[count, lengths.len() as u64], &[lengths, texts].concat());
        }
        items.for_each(|item| stream.record(item.code, &self.operands[indices(&item.operands)]));
    }
}

/// Finds all the metadata that a module uses, and makes its records.
struct Gatherer<'g, 'a> {
    writer: &'g mut Writer<'a>,
    table: &'g mut MetadataTable<'a>,
    constants: &'g mut ConstantTable,
    owner: Owner,
}

impl<'a> Writer<'a> {
    pub fn gather_metadata(&mut self, table: &mut MetadataTable<'a>, constants: &mut ConstantTable) -> Written {
        let (module, order) = (self.module, self.symbols.order.clone());
        let mut gatherer = Gatherer { writer: self, table, constants, owner: Owner::MODULE };
        for list in module.named_metadata.values() {
            list.rows.iter().try_for_each(|&row| gatherer.operand(row)).map_err(|refusal| refusal.on(list.line))?;
        }
        for id in order {
            let symbol = &module.symbols[id];
            gatherer.owner = if symbol.body().is_some() { Owner::function(id) } else { Owner::MODULE };
            let of_header = symbol.attachments.iter().try_for_each(|&attached| gatherer.attachment(attached));
            of_header
                .and_then(|()| symbol.body().map_or(Ok(()), |body| gatherer.body(body)))
                .map_err(|refusal| refusal.within(module, id))?;
        }
        Ok(())
    }

    /// The pairs of a kind and a node for some attachments.
    pub fn attachment_pairs<'x>(
        &self,
        table: &MetadataTable,
        attachments: impl IntoIterator<Item = &'x Attachment>,
        record: &mut Vec<u64>,
    ) -> Written {
        for attached in attachments {
            record.push(self.attachment_kinds.get_index_of(&attached.kind).unwrap_or_default() as u64);
            record.push(table.id_of_operand(attached.node)?);
        }
        Ok(())
    }

    /// Named metadata, and the attachments of the symbols that have no body.
    pub fn metadata_lists(&self, table: &MetadataTable, stream: &mut Stream) -> Written {
        let module = self.module;
        for (&name, list) in &module.named_metadata {
            stream.text_record(metadata::NAME, &[], &module.pools[name]);
            stream.record(
                metadata::NAMED,
                &list.rows.iter().map(|&row| table.id_of_operand(row)).collect::<Written<Vec<u64>>>()?,
            );
        }
        for &id in &self.symbols.order {
            let symbol = &module.symbols[id];
            if symbol.body().is_none() && !symbol.attachments.is_empty() {
                let mut record = vec![self.symbols.number(id).into()];
                self.attachment_pairs(table, &symbol.attachments, &mut record)?;
                stream.record(metadata::SYMBOL_ATTACHMENT, &record);
            }
        }
        Ok(())
    }
}

impl Gatherer<'_, '_> {
    fn body(&mut self, body: &Function) -> Written {
        let (pools, mut last_location) = (&self.writer.module.pools, Value::Nothing);
        for inst in &body.insts {
            let on_line = |refusal: Box<super::Refusal>| refusal.on(inst.line);
            if inst.opcode == Opcode::DebugRecord {
                body.operands(inst).iter().try_for_each(|operand| self.operand(operand.value)).map_err(on_line)?;
            } else if let Some(call) = body.call(inst) {
                let in_bundles = call.bundles(pools).flat_map(|(_, operands)| operands);
                let mut arguments =
                    call.args.iter().chain(in_bundles).filter(|arg: &&Operand| arg.ty == Some(TypeId::METADATA));
                arguments.try_for_each(|arg| self.operand(arg.value)).map_err(on_line)?;
            }
            for &attached in body.attachments(inst) {
                if Some(attached.kind) != self.table.vocabulary.dbg {
                    self.attachment(attached).map_err(on_line)?;
                } else if std::mem::replace(&mut last_location, attached.node) != attached.node {
                    // An instruction's location has a record of its own kind, and no number.
                    let location =
                        self.table.vocabulary.location(self.writer.module, attached.node).map_err(on_line)?;
                    [location.scope]
                        .into_iter()
                        .chain(location.inlined_at)
                        .try_for_each(|node| self.reach(node))
                        .map_err(on_line)?;
                }
            }
        }
        Ok(())
    }

    fn attachment(&mut self, attached: Attachment) -> Written {
        self.writer.attachment_kinds.insert(attached.kind);
        self.operand(attached.node)
    }

    /// What holds a local gets its number when its body is written.
    fn operand(&mut self, value: Value) -> Written {
        let module = self.writer.module;
        let metadata = Metadata::of_operand(module, value)?;
        match (metadata, metadata.listed_arguments(module)) {
            (Metadata::Value(_, Value::Local(_)), _) => Ok(()),
            (_, None) => self.reach(metadata),
            (_, Some(arguments)) => {
                for argument in arguments.iter().filter(|argument| argument.value.as_local().is_none()) {
                    self.reach(Metadata::Value(
                        argument.ty.ok_or_else(|| refused("this `DIArgList`"))?,
                        argument.value,
                    ))?;
                }
                Ok(())
            }
        }
    }

    fn reach(&mut self, metadata: Metadata) -> Written {
        let item = self.table.item(metadata);
        while self.table.built < self.table.items.len() {
            self.build(self.table.built)?;
            self.table.built += 1;
        }
        self.table.claim(item, self.owner);
        Ok(())
    }

    fn build(&mut self, position: usize) -> Written {
        let (module, table) = (self.writer.module, &mut *self.table);
        let (start, first_child) = (table.operands.len(), table.children.len());
        let (class, code) = match table.items[position].metadata {
            Metadata::String(_) => return Ok(()),
            Metadata::Value(ty, value) => {
                table.values.push((start + 1, self.writer.constant(self.constants, Operand::typed(ty, value))?));
                table.operands.extend([self.writer.types.number(ty).into(), 0]);
                (Class::Value, metadata::VALUE)
            }
            node => {
                let mut record = std::mem::take(&mut table.scratch);
                table.vocabulary.node_record(module, self.writer.release, node, &mut record)?;
                table.operands.append(&mut record.operands);
                for (operand, metadata) in record.references.drain(..) {
                    let child = Child { operand: (start + operand) as u32, item: table.item(metadata) };
                    table.children.push(child);
                }
                table.scratch = record;
                (if table.scratch.is_distinct { Class::Distinct } else { Class::Uniqued }, table.scratch.code)
            }
        };
        let item = &mut table.items[position];
        (item.class, item.code) = (class, code);
        item.operands = start as u32..table.operands.len() as u32;
        item.children = first_child as u32..table.children.len() as u32;
        Ok(())
    }
}
