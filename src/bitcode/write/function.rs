//! Drafts the records of a function's instructions.
//!
//! The ids of results follow those of the constants, so the records wait until all constants have been seen.

use super::constants::{ConstantTable, Target};
use super::draft::{Batch, Draft, PendingOperand, Waiting};
use super::metadata::{Metadata, MetadataTable, Owner};
use super::{Writer, Written, refused};
use crate::bitcode::codes;
use crate::collections::IndexSet;
use crate::ir::{Detail, Function, Id, Inst, Opcode, Operand, SymbolId, Value};

/// The drafter of bodies. It serves one after another, to keep its buffers.
pub(super) struct Body<'r, 'a> {
    pub writer: &'r mut Writer<'a>,
    metadata: &'r MetadataTable<'a>,
    /// The id of a function's first parameter, and of the first metadata of its own.
    first_value: u32,
    first_metadata: u32,
    pub constants: ConstantTable,
    /// By [`crate::ir::LocalId`]. A block has its number here.
    locals: Vec<Target>,
    pub pending: Vec<PendingOperand>,
    records: Vec<Waiting>,
    results: u32,
    /// The metadata that holds locals, and the number of the first.
    local_metadata: IndexSet<Metadata>,
    first_local_metadata: u32,
}

impl<'r, 'a> Body<'r, 'a> {
    pub fn new(writer: &'r mut Writer<'a>, metadata: &'r MetadataTable<'a>, first_value: u32) -> Self {
        let (constants, locals, pending, records, local_metadata) = Default::default();
        let first_metadata = metadata.owned_by(Owner::MODULE).len() as u32;
        Self {
            writer,
            metadata,
            first_value,
            first_metadata,
            constants,
            locals,
            pending,
            records,
            results: 0,
            local_metadata,
            first_local_metadata: 0,
        }
    }

    /// Fills an empty batch.
    pub fn draft_all(&mut self, functions: &[(SymbolId, &'a Function)], batch: &mut Batch<'a>) -> Written {
        std::mem::swap(&mut batch.pending, &mut self.pending);
        std::mem::swap(&mut batch.records, &mut self.records);
        for &(id, function) in functions {
            let draft = self.draft(id, function);
            batch
                .drafts
                .push(draft.map_err(|refusal| refusal.within(self.writer.module, id))?);
        }
        std::mem::swap(&mut batch.pending, &mut self.pending);
        std::mem::swap(&mut batch.records, &mut self.records);
        Ok(())
    }

    fn draft(&mut self, id: SymbolId, function: &'a Function) -> Written<Draft<'a>> {
        let (first_operand, first_record) = (self.pending.len(), self.records.len());
        self.constants.clear();
        self.local_metadata = IndexSet::default();
        self.first_local_metadata = self.first_metadata + self.metadata.owned_by(Owner::function(id)).len() as u32;
        let block_count = self.number_locals(function);
        self.instructions(function)?;
        self.constants
            .number_from(self.first_value + function.params.len() as u32);
        Ok(Draft {
            id,
            function,
            block_count,
            local_metadata: self.local_metadata_records(),
            constants: self.constants.finished(),
            locals: std::mem::take(&mut self.locals),
            first_operand,
            records: first_record..self.records.len(),
        })
    }

    /// Returns how many blocks there are.
    fn number_locals(&mut self, function: &Function) -> u32 {
        self.locals = vec![Target::Numbered(0); function.locals.len()];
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
            match function
                .attachments(inst)
                .iter()
                .find(|attached| Some(attached.kind) == self.metadata.vocabulary.dbg)
            {
                Some(location) if location.node == last_location => self.end_record(codes::FUNC_CODE_DEBUG_LOC_AGAIN),
                Some(location) => {
                    last_location = location.node;
                    self.location(location.node)?;
                }
                None => {}
            }
            // A debug record comes after the instruction that it stands before.
            for record in function.insts[first_debug_record..position]
                .iter()
                .filter(|inst| inst.opcode == Opcode::DebugRecord)
            {
                self.debug_record(function, record)
                    .map_err(|refusal| refusal.on(record.line))?;
            }
            first_debug_record = position + 1;
        }
        Ok(())
    }

    #[inline]
    pub fn end_record(&mut self, code: u32) {
        self.records.push(Waiting {
            code,
            end: self.pending.len() as u32,
            results: self.results,
        });
    }

    #[inline]
    pub fn numbers<const N: usize>(&mut self, numbers: [u64; N]) {
        self.pending
            .extend(numbers.iter().map(|&number| PendingOperand::Number(number)));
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
        self.numbers([
            location.line,
            location.column,
            stored(location.scope),
            location.inlined_at.map_or(0, stored),
        ]);
        if self.writer.release >= 8 {
            self.numbers([location.is_implicit]);
        }
        if self.writer.release >= 21 {
            self.numbers([location.atom_group, location.atom_rank]);
        }
        self.end_record(codes::FUNC_CODE_DEBUG_LOC);
        Ok(())
    }

    fn debug_record(&mut self, function: &Function, record: &Inst) -> Written {
        let (module, operands) = (self.writer.module, function.operands(record));
        let (mut code, places) = match record.detail {
            Detail::DebugRecord(kind) if kind.row().positions.len() == operands.len() => {
                (kind.row().code, kind.row().positions)
            }
            _ => return Err(refused("this debug record")),
        };
        let start = self.pending.len();
        self.pending.resize(start + places.len(), PendingOperand::Number(0));
        for (operand, &place) in operands.iter().zip(places) {
            self.pending[start + place] = match Metadata::of_operand(module, operand.value)? {
                Metadata::Value(_, Value::Local(local))
                    if code == codes::FUNC_CODE_DEBUG_RECORD_VALUE && !self.is_ahead(self.locals[local.index()]) =>
                {
                    code = codes::FUNC_CODE_DEBUG_RECORD_VALUE_SIMPLE;
                    PendingOperand::Relative(self.locals[local.index()])
                }
                metadata => PendingOperand::Number(self.metadata_id(metadata).into()),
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
        let values = arguments
            .iter()
            .filter_map(|argument| Some(Metadata::Value(argument.ty?, argument.value)));
        values.map(|value| self.metadata_id(value).into()).collect()
    }

    /// Makes the records of the metadata that holds locals.
    fn local_metadata_records(&mut self) -> Vec<(u32, Vec<u64>)> {
        let mut records = Vec::new();
        for position in 0..self.local_metadata.len() {
            records.push(match self.local_metadata[position] {
                Metadata::Value(ty, Value::Local(local)) => {
                    let id = self.constants.id(self.locals[local.index()]);
                    (
                        codes::METADATA_VALUE,
                        vec![self.writer.types.number(ty).into(), id.into()],
                    )
                }
                list => (
                    codes::METADATA_ARG_LIST,
                    self.argument_ids(list.listed_arguments(self.writer.module).unwrap_or_default()),
                ),
            });
        }
        records
    }
}
