//! Metadata, each piece built when it is first used.

use std::collections::hash_map;
use std::ops::Range;

use super::reader::Reader;
use crate::bitcode::codes;
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::{Block, Cursor, Record};
use crate::collections::HashMap;
use crate::ir::{Attachment, Constant, DebugDetail, Field, Id, Node, NodeId, Operand, Value};
use crate::llvm::{DebugNode, RecordVersion, Storage};

/// Where the records of some metadata are.
#[derive(Default)]
pub struct MetadataTable {
    blocks: Vec<Block>,
    entries: Vec<Entry>,
    /// How many of the entries are nodes that have an identity.
    pub node_count: u32,
    pub named: Vec<NamedList>,
    /// Pairs of a kind and a node, by the symbol that has them. A function that has a body keeps its own there.
    pub attached: HashMap<usize, Vec<u64>>,
}

pub struct NamedList {
    pub name: Vec<u8>,
    /// The numbers of its nodes.
    pub rows: Vec<u64>,
    pub start: usize,
}

#[derive(Clone)]
enum Entry {
    /// These bytes of the file.
    String(Range<u32>),
    /// `node` is its position among the nodes, if it is one.
    Record {
        start: usize,
        block: u16,
        code: u8,
        node: u32,
    },
}

/// The operands of a `DILocation` after its flags.
pub type LocationKey = [u64; 7];

/// The text has all other metadata in place.
fn is_node(code: u32) -> bool {
    !matches!(
        code,
        codes::METADATA_STRING_OLD | codes::METADATA_VALUE | codes::METADATA_EXPRESSION | codes::METADATA_ARG_LIST
    )
}

impl MetadataTable {
    /// The number of each node.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        let is_node = |entry: &Entry| matches!(*entry, Entry::Record { code, .. } if is_node(code.into()));
        self.entries
            .iter()
            .enumerate()
            .filter(move |(_, entry)| is_node(entry))
            .map(|(number, _)| number)
    }

    /// The position among the nodes of the one that has this number.
    pub fn node_position(&self, number: usize) -> usize {
        match self.entries[number] {
            Entry::Record { node, .. } => node as usize,
            Entry::String(_) => unreachable!("a string is no node"),
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.entries.clear();
        self.node_count = 0;
    }

    /// Returns the kinds of attachments that the block declares, as those of old releases do.
    pub fn scan(&mut self, bytes: &[u8], mut block: Block) -> Fallible<Vec<(u64, Vec<u8>)>> {
        let (mut cursor, mut record) = (Cursor::new(bytes, block.start), Record::default());
        let mut kinds = Vec::new();
        let position =
            u16::try_from(self.blocks.len()).map_err(|_| damaged("there are too many blocks of metadata"))?;
        while cursor.skim(&mut block, &mut record, |code| !super::debug::is_known(code))? {
            match record.code {
                codes::METADATA_STRINGS => self
                    .add_strings(bytes, &record)
                    .map_err(|fault| fault.at(record.start))?,
                codes::METADATA_NAME => {
                    let name = record.bytes_from(0);
                    if !cursor.next_record(&mut block, &mut record)? || record.code != codes::METADATA_NAMED_NODE {
                        return Err(damaged("the name of a list of metadata has no list").at(record.start));
                    }
                    self.named.push(NamedList {
                        name,
                        rows: record.operands.clone(),
                        start: record.start,
                    });
                }
                codes::METADATA_NAMED_NODE => return Err(damaged("a list of metadata has no name").at(record.start)),
                codes::METADATA_GLOBAL_DECL_ATTACHMENT if record.operands.len().is_multiple_of(2) => {
                    return Err(damaged("an attachment is cut off").at(record.start));
                }
                codes::METADATA_KIND => kinds.push((record.get_or_zero(0), record.bytes_from(1))),
                codes::METADATA_GLOBAL_DECL_ATTACHMENT => self
                    .attached
                    .entry(record.get_or_zero(0) as usize)
                    .or_default()
                    .extend(record.from(1)),
                codes::METADATA_INDEX | codes::METADATA_INDEX_OFFSET => {}
                // A record that we do not know may or may not take a number, so all later numbers are in doubt.
                code if !super::debug::is_known(code) => {
                    return Err(unknown(format!("the metadata record {code}")).at(record.start));
                }
                code => {
                    self.entries.push(Entry::Record {
                        start: record.start,
                        block: position,
                        code: code as u8,
                        node: self.node_count,
                    });
                    self.node_count += u32::from(is_node(code));
                }
            }
        }
        self.blocks.push(block);
        Ok(kinds)
    }

    /// The blob has the lengths of all strings, and then their bytes.
    fn add_strings(&mut self, bytes: &[u8], record: &Record) -> Fallible {
        let (count, offset) = (record.get(0)?, record.get(1)?);
        if offset > record.blob.len() as u64 || count > offset * 8 / 6 {
            return Err(damaged("there are fewer strings than are claimed"));
        }
        let (mut lengths, mut start) = (
            Cursor::new(bytes, 8 * record.blob.start),
            record.blob.start as u64 + offset,
        );
        for _ in 0..count {
            let end = start.saturating_add(lengths.vbr(6));
            if end > record.blob.end as u64 {
                return Err(damaged("a string is cut off"));
            }
            self.entries.push(Entry::String(start as u32..end as u32));
            start = end;
        }
        Ok(())
    }
}

impl Reader<'_> {
    fn entry(&self, number: usize) -> Fallible<(&MetadataTable, &Entry)> {
        let (table, position) = match number.checked_sub(self.index.metadata.len()) {
            None => (&self.index.metadata, number),
            Some(position) => (&self.local.metadata, position),
        };
        Ok((
            table,
            table
                .entries
                .get(position)
                .ok_or_else(|| damaged("metadata is not defined"))?,
        ))
    }

    fn built(&mut self, number: usize) -> Option<&mut Option<Field>> {
        match number.checked_sub(self.index.metadata.len()) {
            None if number < self.metadata.len() => Some(&mut self.metadata[number]),
            None => Some(self.among_nodes.entry(number).or_default()),
            Some(position) => self.local.built_metadata.get_mut(position),
        }
    }

    fn read_again(&self, number: usize, record: &mut Record) -> Fallible {
        let (table, &Entry::Record { start, block, .. }) = self.entry(number)? else {
            return Err(damaged("a string is used as a node"));
        };
        Cursor::new(self.bytes, start).record_again(&table.blocks[usize::from(block)], record)
    }

    /// Any metadata, a local value too. A node gets only its id here.
    fn any_metadata(&mut self, number: u64) -> Fallible<Field> {
        let number = usize::try_from(number).unwrap_or(usize::MAX);
        if let Some(&Entry::Record { code, node, .. }) = self.index.metadata.entries.get(number)
            && is_node(code.into())
            && self.wants(code.into())
        {
            let id = NodeId::from_index(node as usize);
            if self.met_nodes.as_ref().is_some_and(|met| met.insert(id)) {
                self.new_nodes.push(number);
            }
            return Ok(Field::bare(Value::Node(id)));
        } else if let Some(&mut Some(built)) = self.built(number) {
            return Ok(built);
        }
        let built = match self.entry(number)?.1.clone() {
            Entry::String(range) => Field::bare(Value::MetadataString(
                self.module
                    .pools
                    .str(&self.bytes[range.start as usize..range.end as usize]),
            )),
            Entry::Record { code, .. } if !self.wants(code.into()) => Field::bare(self.pools().unread_node()),
            Entry::Record { code, .. } => {
                // An instruction's location has no record, but may equal one that its function has.
                if is_node(code.into()) && u32::from(code) != codes::METADATA_LOCATION {
                    Field::bare(Value::Node(self.await_node(number)))
                } else {
                    self.with_record(|reader, record| {
                        reader.read_again(number, record)?;
                        reader.written_in_place(number, record)
                    })?
                }
            }
        };
        if let Some(slot) = self.built(number) {
            *slot = Some(built);
        }
        Ok(built)
    }

    fn wants(&self, code: u32) -> bool {
        if self.debug_detail == DebugDetail::All
            || !is_node(code)
            || matches!(code, codes::METADATA_NODE | codes::METADATA_DISTINCT_NODE)
        {
            return true;
        }
        self.debug_detail.keeps_debug_node(DebugNode::from_code(code.into()))
    }

    fn first_own_node(&self) -> usize {
        self.index.metadata.node_count as usize
    }

    fn new_node(&mut self) -> NodeId {
        NodeId::from_index(self.first_own_node() + self.module.nodes.reserve().index())
    }

    fn fill_node(&mut self, id: NodeId, node: Node) {
        self.module
            .nodes
            .fill(NodeId::from_index(id.index() - self.first_own_node()), node);
    }

    fn await_node(&mut self, number: usize) -> NodeId {
        let id = self.new_node();
        self.unbuilt_nodes.push((number, id));
        id
    }

    fn written_in_place(&mut self, number: usize, record: &Record) -> Fallible<Field> {
        let value = match record.code {
            codes::METADATA_STRING_OLD => Value::MetadataString(self.pools().str(record.bytes_from(0))),
            codes::METADATA_VALUE => {
                let ty = self.index.types.get(record.get(0)?)?;
                let is_local = number >= self.index.metadata.len();
                let Operand { value, .. } = if is_local {
                    self.value(record.get(1)?, Some(ty))?
                } else {
                    self.constant(record.get(1)?)?
                };
                if matches!(value, Value::Symbol(_) | Value::Constant(_)) {
                    self.named_in_metadata.extend(self.module.pools.symbols_in(value));
                }
                return Ok(Field::typed(ty, value));
            }
            codes::METADATA_EXPRESSION => self.expression(record)?,
            codes::METADATA_ARG_LIST => {
                let mut arguments = Vec::new();
                for &argument in &record.operands {
                    if !matches!(self.entry(argument as usize)?.1, Entry::Record { code, .. } if u32::from(*code) == codes::METADATA_VALUE)
                    {
                        return Err(damaged("a list of arguments holds something else"));
                    }
                    arguments.push(self.any_metadata(argument)?);
                }
                self.pools().inline_node(Some(DebugNode::ArgList), &arguments)
            }
            _ if record.get(0)? == 0 && record.operands.len() <= 8 => {
                let key = std::array::from_fn(|position| record.get_or_zero(position + 1));
                let known = self.local.locations.get(&key).copied();
                let id = known.unwrap_or_else(|| self.await_node(number));
                self.local.locations.insert(key, id);
                Value::Node(id)
            }
            _ => Value::Node(self.await_node(number)),
        };
        Ok(Field::bare(value))
    }

    /// The location of an instruction.
    pub fn location(&mut self, key: LocationKey) -> Fallible<Value> {
        let id = NodeId::from_index(self.first_own_node() + self.module.nodes.bound());
        match self.local.locations.entry(key) {
            hash_map::Entry::Occupied(known) => return Ok(Value::Node(*known.get())),
            hash_map::Entry::Vacant(free) => free.insert(id),
        };
        self.new_node();
        let mut operands = [0; 8];
        operands[1..].copy_from_slice(&key);
        let node = self.debug_node(codes::METADATA_LOCATION, &operands)?;
        if node
            .fields
            .iter()
            .any(|field| field.ty.is_some() || matches!(field.value, Value::MetadataString(_)))
        {
            return Err(damaged("the scope of a location is no node"));
        }
        self.fill_node(id, node);
        Ok(Value::Node(id))
    }

    /// Metadata that stands in a node, and so cannot hold a local value.
    pub fn field(&mut self, number: u64) -> Fallible<Field> {
        let field = self.any_metadata(number)?;
        let holds_local = field.value.as_local().is_some()
            || matches!(field.value, Value::Constant(_))
                && self.module.debug_node(field.value) == Some(DebugNode::ArgList);
        if holds_local {
            Err(damaged("a node holds a local value"))
        } else {
            Ok(field)
        }
    }

    /// Like [`Self::field`], for a number that is stored plus one.
    pub fn field_or_null(&mut self, stored: u64) -> Fallible<Field> {
        stored
            .checked_sub(1)
            .map_or(Ok(Field::bare(Value::NULL)), |number| self.field(number))
    }

    pub fn node(&mut self, number: u64) -> Fallible<Value> {
        match self.field(number)? {
            Field {
                ty: None,
                value: node @ (Value::Node(_) | Value::Constant(_)),
                ..
            } => Ok(node),
            _ => Err(damaged("something that must be a node is none")),
        }
    }

    /// Metadata as an operand of a call or a debug record.
    pub fn metadata_operand(&mut self, number: u64) -> Fallible<Value> {
        let Field { ty, value, .. } = self.any_metadata(number)?;
        Ok(ty.map_or(value, |ty| {
            self.pools().constant(Constant::AsMetadata(Operand::typed(ty, value)))
        }))
    }

    /// Appends the attachments that are given as pairs of a kind and a node.
    pub fn attachments(&mut self, pairs: &[u64], attachments: &mut Vec<Attachment>) -> Fallible {
        for &[kind, node] in pairs.as_chunks().0 {
            let kind = *self
                .index
                .metadata_kinds
                .get(&kind)
                .ok_or_else(|| damaged("a kind of metadata is not defined"))?;
            attachments.push(Attachment {
                kind,
                node: self.node(node)?,
            });
        }
        Ok(())
    }

    /// Gives their fields to the function's nodes that wait for them, and to those of its nodes that these lead to.
    pub fn build_nodes(&mut self) -> Fallible {
        self.with_record(|reader, record| {
            while let Some((number, id)) = reader.unbuilt_nodes.pop() {
                let node = reader.node_at(number, record)?;
                reader.fill_node(id, node);
            }
            Ok(())
        })
    }

    /// A declaration in place of a composite type, if another module defines that. Its members are then never met.
    fn type_defined_elsewhere(&mut self, operands: &[u64]) -> Fallible<Option<Node>> {
        let Some(defined) = self.defined_elsewhere.clone() else {
            return Ok(None);
        };
        let (mut outline, mut scope) = (operands.to_vec(), 0);
        for row in DebugNode::CompositeType.row().fields {
            let Some(operand) = row
                .operand_in(RecordVersion::Current)
                .and_then(|at| outline.get_mut(at))
            else {
                continue;
            };
            match row.name {
                "scope" => scope = *operand,
                "file" => {}
                _ if matches!(row.storage, Storage::Node) => *operand = 0,
                _ => {}
            }
        }
        // A type inside a function is never shared.
        if let Some(scope) = scope.checked_sub(1)
            && let &Entry::Record { code, .. } = self.entry(usize::try_from(scope).unwrap_or(usize::MAX))?.1
            && DebugNode::from_code(code.into()).is_some_and(DebugNode::is_local_scope)
        {
            return Ok(None);
        }
        let mut node = self.debug_node(DebugNode::CompositeType.row().code, &outline)?;
        if !defined.has(&node, &self.module.pools) {
            return Ok(None);
        }
        node.declare_only(self.pools());
        Ok(Some(node))
    }

    /// Builds a node outside all functions. `record` is only a buffer.
    pub fn module_node(&mut self, number: usize, record: &mut Record) -> Fallible<Node> {
        self.node_at(number, record).map_err(|fault| fault.at(record.start))
    }

    fn node_at(&mut self, number: usize, record: &mut Record) -> Fallible<Node> {
        self.read_again(number, record)?;
        if record.code == DebugNode::CompositeType.row().code
            && let Some(declaration) = self.type_defined_elsewhere(&record.operands)?
        {
            return Ok(declaration);
        } else if !matches!(record.code, codes::METADATA_NODE | codes::METADATA_DISTINCT_NODE) {
            return self.debug_node(record.code, &record.operands);
        }
        let mut fields = Vec::with_capacity(record.operands.len());
        for &stored in &record.operands {
            fields.push(self.field_or_null(stored)?);
        }
        let distinct = record.code == codes::METADATA_DISTINCT_NODE;
        Ok(Node {
            number: None,
            line: 0,
            distinct,
            kind: None,
            fields: fields.into(),
        })
    }
}
