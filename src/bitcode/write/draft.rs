//! Packs a function's block: its constants, its own metadata, its instructions, and their names and attachments.
//!
//! Packing numbers nothing, so another thread can do it while the next bodies are drafted.

use std::ops::Range;

use super::constants::{ConstantTable, Target};
use super::metadata::{MetadataTable, Owner};
use super::{Written, blocks};
use crate::bitcode::codes::{self, encode_signed};
use crate::bitcode::stream::Stream;
use crate::ir::{Function, Id, Module, Symbol, SymbolId};

/// An operand of a record that waits.
#[derive(Clone, Copy)]
pub enum PendingOperand {
    Number(u64),
    Absolute(Target),
    /// The distance back from the id of the next result.
    Relative(Target),
    /// That distance with a sign.
    Signed(Target),
}

pub struct Waiting {
    pub code: u32,
    /// Where its operands end.
    pub end: u32,
    /// How many results come before it.
    pub results: u32,
}

/// The drafts of some bodies. Their records share buffers, which serve one batch after another.
#[derive(Default)]
pub struct Batch<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub pending: Vec<PendingOperand>,
    pub records: Vec<Waiting>,
}

impl Batch<'_> {
    pub fn clear(&mut self) {
        self.drafts.clear();
        self.pending.clear();
        self.records.clear();
    }
}

/// The records of one body.
pub struct Draft<'a> {
    pub id: SymbolId,
    pub function: &'a Function,
    pub block_count: u32,
    pub constants: ConstantTable,
    /// By [`crate::ir::LocalId`]. A block has its number here.
    pub locals: Vec<Target>,
    /// These two are positions in its batch.
    pub first_operand: usize,
    pub records: Range<usize>,
    /// The code and the operands of each piece of metadata that holds locals.
    pub local_metadata: Vec<(u32, Vec<u64>)>,
}

/// Packs one draft after another.
pub struct Packer<'a> {
    module: &'a Module,
    metadata: &'a MetadataTable<'a>,
    pub stream: Stream,
    /// Each function, and the word of the stream at which its block starts.
    pub offsets: Vec<(SymbolId, u64)>,
    record: Vec<u64>,
}

impl<'a> Packer<'a> {
    pub fn new(module: &'a Module, metadata: &'a MetadataTable<'a>) -> Self {
        Self {
            module,
            metadata,
            stream: Stream::inside(blocks::MODULE),
            offsets: Vec::new(),
            record: Vec::new(),
        }
    }

    pub fn pack(&mut self, batch: &Batch) -> Written {
        for draft in &batch.drafts {
            self.body(draft, batch)
                .map_err(|refusal| refusal.within(self.module, draft.id))?;
        }
        Ok(())
    }

    fn body(&mut self, draft: &Draft, batch: &Batch) -> Written {
        let Draft { id, function, .. } = *draft;
        let (stream, owner) = (&mut self.stream, Owner::function(id));
        self.offsets.push((id, super::word_offset(stream)));
        stream.enter(blocks::FUNCTION);
        stream.record(codes::FUNC_CODE_DECLAREBLOCKS, &[draft.block_count.into()]);
        draft.constants.write(&self.module.pools, stream);
        if !self.metadata.owned_by(owner).is_empty() || !draft.local_metadata.is_empty() {
            stream.enter(blocks::METADATA);
            self.metadata.write(owner, stream);
            draft
                .local_metadata
                .iter()
                .for_each(|(code, operands)| stream.record(*code, operands));
            stream.leave();
        }
        self.instructions(draft, batch);
        self.names(function, draft);
        self.attachments(&self.module.symbols[id], function)?;
        self.stream.leave();
        Ok(())
    }

    fn instructions(&mut self, draft: &Draft, Batch { pending, records, .. }: &Batch) {
        let (constants, mut start) = (&draft.constants, draft.first_operand);
        for &Waiting { code, end, results } in &records[draft.records.clone()] {
            let next = constants.end() + results;
            self.record.clear();
            self.record
                .extend(pending[start..end as usize].iter().map(|&operand| match operand {
                    PendingOperand::Number(number) => number,
                    PendingOperand::Absolute(target) => constants.id(target).into(),
                    PendingOperand::Relative(target) => next.wrapping_sub(constants.id(target)).into(),
                    PendingOperand::Signed(target) => encode_signed(i64::from(next) - i64::from(constants.id(target))),
                }));
            self.stream.record(code, &self.record);
            start = end as usize;
        }
    }

    fn names(&mut self, function: &Function, draft: &Draft) {
        let params = function.params.iter().map(|param| (param.local, codes::VST_CODE_ENTRY));
        let results = function.insts.iter().filter_map(|inst| {
            Some((
                inst.result?,
                if inst.opcode.is_label() {
                    codes::VST_CODE_BBENTRY
                } else {
                    codes::VST_CODE_ENTRY
                },
            ))
        });
        let mut has_block = false;
        for (local, code) in params.chain(results) {
            let Some(name) = function.locals[local.index()].as_str() else {
                continue;
            };
            if !std::mem::replace(&mut has_block, true) {
                self.stream.enter(blocks::NAMES);
            }
            self.record.clear();
            self.record.push(draft.constants.id(draft.locals[local.index()]).into());
            self.record
                .extend(self.module.pools[name].iter().map(|&byte| u64::from(byte)));
            self.stream.record(code, &self.record);
        }
        if has_block {
            self.stream.leave();
        }
    }

    fn attachments(&mut self, symbol: &Symbol, function: &Function) -> Written {
        let Self {
            metadata: table,
            stream,
            record,
            ..
        } = self;
        let dbg = table.vocabulary.dbg;
        let mut attachments = function.insts.iter().flat_map(|inst| function.attachments(inst));
        if symbol.attachments.is_empty() && attachments.all(|attached| Some(attached.kind) == dbg) {
            return Ok(());
        }
        stream.enter(blocks::plain(codes::METADATA_ATTACHMENT_ID));
        if !symbol.attachments.is_empty() {
            record.clear();
            table.attachment_pairs(&symbol.attachments, record)?;
            stream.record(codes::METADATA_ATTACHMENT, record);
        }
        for (number, inst) in (0..).zip(function.insts.iter().filter(|inst| inst.opcode.is_instruction())) {
            record.clear();
            record.push(number);
            table.attachment_pairs(
                function
                    .attachments(inst)
                    .iter()
                    .filter(|attached| Some(attached.kind) != dbg),
                record,
            )?;
            if record.len() > 1 {
                stream.record(codes::METADATA_ATTACHMENT, record);
            }
        }
        stream.leave();
        Ok(())
    }
}
