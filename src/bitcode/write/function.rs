//! A function's block: its constants, its own metadata, its instructions, and their names and attachments.
//!
//! The ids of results follow those of the constants, so the records wait here until all constants have been seen.

use super::constants::{ConstantTable, Target};
use super::metadata::{Metadata, MetadataTable, Owner};
use super::{Writer, Written, blocks, refused};
use crate::bitcode::codes::{self, block, encode_signed, inst, metadata, name};
use crate::bitcode::stream::Stream;
use crate::collections::IndexSet;
use crate::ir::{Function, Id, Inst, LocalId, Opcode, Operand, Symbol, SymbolId, Value};

/// An operand of a record that waits.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Number(u64),
    Absolute(Target),
    /// The distance back from the id of the next result.
    Relative(Target),
    /// That distance with a sign.
    Signed(Target),
}

struct Waiting {
    code: u32,
    /// Where its operands end.
    end: u32,
    /// How many results come before it.
    results: u32,
}

/// The writer of bodies. It serves one after another, to keep its buffers.
pub(super) struct Body<'r, 'a> {
    pub writer: &'r mut Writer<'a>,
    metadata: &'r MetadataTable<'a>,
    /// The id of a function's first parameter, and of the first metadata of its own.
    first_value: u32,
    first_metadata: u32,
    pub constants: ConstantTable,
    /// By [`LocalId`]. A block has its number here.
    locals: Vec<Target>,
    pub parts: Vec<Part>,
    records: Vec<Waiting>,
    results: u32,
    /// The metadata that holds locals, and the number of the first.
    local_metadata: IndexSet<Metadata>,
    first_local_metadata: u32,
    record: Vec<u64>,
}

impl<'r, 'a> Body<'r, 'a> {
    pub fn new(writer: &'r mut Writer<'a>, metadata: &'r MetadataTable<'a>, first_value: u32) -> Self {
        let (constants, locals, parts, records, local_metadata, record) = Default::default();
        let first_metadata = metadata.owned_by(Owner::MODULE).len() as u32;
        Self {
            writer,
            metadata,
            first_value,
            first_metadata,
            constants,
            locals,
            parts,
            records,
            results: 0,
            local_metadata,
            first_local_metadata: 0,
            record,
        }
    }

    pub fn write(&mut self, id: SymbolId, stream: &mut Stream) -> Written {
        let module = self.writer.module;
        let (symbol, owner) = (&module.symbols[id], Owner::function(id));
        let Some(function) = symbol.body() else { return Ok(()) };
        self.constants.clear();
        self.parts.clear();
        self.records.clear();
        self.local_metadata = IndexSet::default();
        self.first_local_metadata = self.first_metadata + self.metadata.owned_by(owner).len() as u32;
        let block_count = self.number_locals(function);
        self.instructions(function)?;
        self.constants.number_from(self.first_value + function.params.len() as u32);

        stream.enter(blocks::FUNCTION);
        stream.record(inst::DECLARE_BLOCKS, &[block_count.into()]);
        self.constants.write(&module.pools, stream);
        if self.first_local_metadata > self.first_metadata || !self.local_metadata.is_empty() {
            stream.enter(blocks::METADATA);
            self.metadata.write(owner, stream);
            self.write_local_metadata(stream);
            stream.leave();
        }
        self.write_records(stream);
        self.write_names(function, stream);
        self.write_attachments(symbol, function, stream)?;
        stream.leave();
        Ok(())
    }

    /// Returns how many blocks there are.
    fn number_locals(&mut self, function: &Function) -> u32 {
        self.locals.clear();
        self.locals.resize(function.locals.len(), Target::Numbered(0));
        for (number, param) in (self.first_value..).zip(&function.params) {
            self.locals[param.local.index()] = Target::Numbered(number);
        }
        let (mut blocks, mut results) = (0, 0);
        for inst in &function.insts {
            let Some(local) = inst.result else { continue };
            if inst.opcode.is_label() {
                self.locals[local.index()] = Target::Numbered(blocks);
                blocks += 1;
            } else {
                self.locals[local.index()] = Target::Result(results);
                results += 1;
            }
        }
        blocks
    }

    fn instructions(&mut self, function: &Function) -> Written {
        let (mut last_location, mut first_debug_record) = (Value::Nothing, 0);
        self.results = 0;
        for (position, inst) in function.insts.iter().enumerate() {
            if !inst.opcode.is_instruction() {
                continue;
            }
            let on_line = |refusal: Box<super::Refusal>| refusal.on(inst.line);
            let code = self.instruction(function, inst).map_err(on_line)?;
            self.end_record(code);
            self.results += u32::from(inst.result.is_some());
            match function.attachments(inst).iter().find(|attached| Some(attached.kind) == self.metadata.vocabulary.dbg)
            {
                Some(location) if location.node == last_location => self.end_record(inst::SAME_LOCATION),
                Some(location) => {
                    last_location = location.node;
                    self.location(location.node)?;
                }
                None => {}
            }
            // A debug record comes after the instruction that it stands before.
            for record in
                function.insts[first_debug_record..position].iter().filter(|inst| inst.opcode == Opcode::DebugRecord)
            {
                self.debug_record(function, record).map_err(|refusal| refusal.on(record.line))?;
            }
            first_debug_record = position + 1;
        }
        Ok(())
    }

    #[inline]
    pub fn end_record(&mut self, code: u32) {
        self.records.push(Waiting { code, end: self.parts.len() as u32, results: self.results });
    }

    #[inline]
    pub fn numbers<const N: usize>(&mut self, numbers: [u64; N]) {
        self.parts.extend(numbers.map(Part::Number));
    }

    #[inline]
    pub fn target(&mut self, operand: Operand) -> Written<Target> {
        match operand.value {
            Value::Local(local) => Ok(self.locals[local.index()]),
            _ => self.writer.constant(&mut self.constants, operand),
        }
    }

    /// Whether a value is defined only later, so that its use must give its type.
    #[inline]
    pub fn is_ahead(&self, target: Target) -> bool {
        matches!(target, Target::Result(position) if position >= self.results)
    }

    fn location(&mut self, node: Value) -> Written {
        let location = self.metadata.vocabulary.location(self.writer.module, node)?;
        let stored = |node: Metadata| u64::from(self.metadata.id(node)) + 1;
        self.numbers([location.line, location.column, stored(location.scope), location.inlined_at.map_or(0, stored)]);
        if self.writer.release >= 8 {
            self.numbers([location.is_implicit]);
        }
        if self.writer.release >= 21 {
            self.numbers([location.atom_group, location.atom_rank]);
        }
        self.end_record(inst::LOCATION);
        Ok(())
    }

    fn debug_record(&mut self, function: &Function, record: &Inst) -> Written {
        let (module, operands) = (self.writer.module, function.operands(record));
        let known = codes::DEBUG_RECORDS
            .iter()
            .find(|(word, _, places)| module.pools.has_attr(record.flags, &[word]) && places.len() == operands.len());
        let &(_, mut code, places) = known.ok_or_else(|| refused("this debug record"))?;
        let start = self.parts.len();
        self.parts.resize(start + places.len(), Part::Number(0));
        for (operand, &place) in operands.iter().zip(places) {
            self.parts[start + place] = match Metadata::of_operand(module, operand.value)? {
                Metadata::Value(_, Value::Local(local))
                    if code == inst::DEBUG_VALUE && !self.is_ahead(self.locals[local.index()]) =>
                {
                    code = inst::DEBUG_PLAIN_VALUE;
                    Part::Relative(self.locals[local.index()])
                }
                metadata => Part::Number(self.metadata_id(metadata).into()),
            };
        }
        self.end_record(code);
        Ok(())
    }

    /// The number of an operand that is metadata, and may hold locals.
    pub fn metadata_id(&mut self, metadata: Metadata) -> u32 {
        match (metadata, metadata.listed_arguments(self.writer.module)) {
            (Metadata::Value(_, Value::Local(_)), _) => {}
            (_, Some(arguments)) => _ = self.argument_ids(arguments),
            _ => return self.metadata.id(metadata),
        }
        self.first_local_metadata + self.local_metadata.insert_full(metadata).0 as u32
    }

    fn argument_ids(&mut self, arguments: &[crate::ir::Field]) -> Vec<u64> {
        let values = arguments.iter().filter_map(|argument| Some(Metadata::Value(argument.ty?, argument.value)));
        values.map(|value| self.metadata_id(value).into()).collect()
    }

    fn local_id(&self, local: LocalId) -> u64 {
        self.constants.id(self.locals[local.index()]).into()
    }

    fn write_local_metadata(&mut self, stream: &mut Stream) {
        for position in 0..self.local_metadata.len() {
            match self.local_metadata[position] {
                Metadata::Value(ty, Value::Local(local)) => {
                    stream.record(metadata::VALUE, &[self.writer.types.number(ty).into(), self.local_id(local)])
                }
                list => stream.record(
                    metadata::ARG_LIST,
                    &self.argument_ids(list.listed_arguments(self.writer.module).unwrap_or_default()),
                ),
            }
        }
    }

    fn write_records(&mut self, stream: &mut Stream) {
        let (constants, mut start) = (&self.constants, 0);
        for &Waiting { code, end, results } in &self.records {
            let next = constants.end() + results;
            self.record.clear();
            self.record.extend(self.parts[start..end as usize].iter().map(|&part| match part {
                Part::Number(number) => number,
                Part::Absolute(target) => constants.id(target).into(),
                Part::Relative(target) => next.wrapping_sub(constants.id(target)).into(),
                Part::Signed(target) => encode_signed(i64::from(next) - i64::from(constants.id(target))),
            }));
            stream.record(code, &self.record);
            start = end as usize;
        }
    }

    fn write_names(&mut self, function: &Function, stream: &mut Stream) {
        let params = function.params.iter().map(|param| (param.local, name::VALUE));
        let results = function
            .insts
            .iter()
            .filter_map(|inst| Some((inst.result?, if inst.opcode.is_label() { name::BLOCK } else { name::VALUE })));
        let mut has_block = false;
        for (local, code) in params.chain(results) {
            let Some(name) = function.locals[local.index()].as_str() else { continue };
            if !std::mem::replace(&mut has_block, true) {
                stream.enter(blocks::NAMES);
            }
            self.record.clear();
            self.record.push(self.local_id(local));
            self.record.extend(self.writer.module.pools[name].iter().map(|&byte| u64::from(byte)));
            stream.record(code, &self.record);
        }
        if has_block {
            stream.leave();
        }
    }

    fn write_attachments(&mut self, symbol: &Symbol, function: &Function, stream: &mut Stream) -> Written {
        let dbg = self.metadata.vocabulary.dbg;
        let mut attachments = function.insts.iter().flat_map(|inst| function.attachments(inst));
        if symbol.attachments.is_empty() && attachments.all(|attached| Some(attached.kind) == dbg) {
            return Ok(());
        }
        stream.enter(blocks::plain(block::ATTACHMENTS));
        if !symbol.attachments.is_empty() {
            self.record.clear();
            self.writer.attachment_pairs(self.metadata, &symbol.attachments, &mut self.record)?;
            stream.record(metadata::ATTACHMENT, &self.record);
        }
        for (number, inst) in (0..).zip(function.insts.iter().filter(|inst| inst.opcode.is_instruction())) {
            self.record.clear();
            self.record.push(number);
            let others = function.attachments(inst).iter().filter(|attached| Some(attached.kind) != dbg);
            self.writer.attachment_pairs(self.metadata, others, &mut self.record)?;
            if self.record.len() > 1 {
                stream.record(metadata::ATTACHMENT, &self.record);
            }
        }
        stream.leave();
        Ok(())
    }
}
