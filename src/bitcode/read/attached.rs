//! Finds the symbols that have a kind of attachment, without building any instruction.
//!
//! A function keeps its attachments in a block near the end of its body. LLVM writes only the use-list orders after that
//! block, and the function's own record first in it, so it is found from the end. Other writers' bodies are skimmed.

use std::ops::Range;

use super::file::Bitcode;
use super::index::Index;
use crate::bitcode::codes;
use crate::bitcode::fault::Fallible;
use crate::bitcode::stream::{Block, Cursor, Next, Record};
use crate::collections::HashMap;
use crate::parallel;

#[derive(Default)]
pub struct AttachedInBodies {
    /// The functions, by the number of the kind.
    by_kind: HashMap<u64, Vec<usize>>,
    /// The functions whose attachments cannot be read.
    damaged: Vec<usize>,
}

impl Bitcode<'_> {
    /// The symbols that have an attachment of `kind`, and those that are too damaged to tell, in their order.
    pub fn with_attachment(&self, index: &Index, kind: &str, threads: usize) -> Vec<usize> {
        let mut found = Vec::new();
        for (number, _) in index
            .metadata_kinds
            .iter()
            .filter(|(_, name)| index.base.pools.is(**name, kind))
        {
            for (&entry, pairs) in &index.metadata.attached {
                if entry < index.symbols.len() && pairs.iter().step_by(2).any(|own| own == number) {
                    found.push(entry);
                }
            }
            let in_bodies = index
                .attached_in_bodies
                .get_or_init(|| AttachedInBodies::find(self.bytes(), index, threads));
            found.extend(
                in_bodies
                    .by_kind
                    .get(number)
                    .into_iter()
                    .flatten()
                    .chain(&in_bodies.damaged),
            );
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl AttachedInBodies {
    fn find(bytes: &[u8], index: &Index, threads: usize) -> Self {
        const BATCH: usize = 2048;
        let count = index.symbols.len();
        let find_from = |start: usize| Self::find_among(bytes, index, start..count.min(start + BATCH));
        let mut found = Self::default();
        for part in parallel::map(threads, (0..count).step_by(BATCH).collect(), find_from) {
            found.damaged.extend(part.damaged);
            for (kind, entries) in part.by_kind {
                found.by_kind.entry(kind).or_default().extend(entries);
            }
        }
        found
    }

    fn find_among(bytes: &[u8], index: &Index, entries: Range<usize>) -> Self {
        let (mut found, mut record) = (Self::default(), Record::default());
        for entry in entries {
            let Some(extent) = index.symbols[entry].body else {
                continue;
            };
            let body = Block::at(codes::FUNCTION_BLOCK_ID, extent);
            let outcome = if !index.producer.is_llvm() {
                found.skim(bytes, index, entry, body, &mut record)
            } else if let Some(attachments) = find_from_end(bytes, &body) {
                found.note(bytes, index, entry, attachments, &mut record)
            } else {
                Ok(())
            };
            if outcome.is_err() {
                found.damaged.push(entry);
            }
        }
        found
    }

    fn skim(&mut self, bytes: &[u8], index: &Index, entry: usize, body: Block, record: &mut Record) -> Fallible {
        let (mut cursor, mut body) = (Cursor::new(bytes, body.start), body.informed(&index.info));
        loop {
            match cursor.next(&mut body, record)? {
                Next::End => return Ok(()),
                Next::Block(inner) if inner.id == codes::METADATA_ATTACHMENT_ID => {
                    self.note(bytes, index, entry, inner, record)?
                }
                Next::Block(_) | Next::Record => {}
            }
        }
    }

    fn note(&mut self, bytes: &[u8], index: &Index, entry: usize, attachments: Block, record: &mut Record) -> Fallible {
        let (mut cursor, mut attachments) = (Cursor::new(bytes, attachments.start), attachments.informed(&index.info));
        while cursor.next_record(&mut attachments, record)? {
            // An instruction's record starts with its number, and so has an odd length.
            if record.code == codes::METADATA_ATTACHMENT && record.operands.len().is_multiple_of(2) {
                for &kind in record.operands.iter().step_by(2) {
                    self.by_kind.entry(kind).or_default().push(entry);
                }
            }
            if index.producer.is_llvm() {
                break;
            }
        }
        Ok(())
    }
}

/// The block of attachments in a body that LLVM wrote.
fn find_from_end(bytes: &[u8], body: &Block) -> Option<Block> {
    // After an inner block, the end of the body is a word of zeros.
    let last_word = body.end.checked_sub(32)?;
    if Cursor::new(bytes, last_word).fixed(32) != 0 {
        return None;
    }
    let (header, last) = body.inner_ending_at(
        bytes,
        last_word,
        &[
            codes::VALUE_SYMTAB_BLOCK_ID,
            codes::METADATA_ATTACHMENT_ID,
            codes::USELIST_BLOCK_ID,
        ],
    )?;
    match last.id {
        codes::METADATA_ATTACHMENT_ID => Some(last),
        codes::USELIST_BLOCK_ID if header.is_multiple_of(32) => body
            .inner_ending_at(bytes, header, &[codes::METADATA_ATTACHMENT_ID])
            .map(|(_, attachments)| attachments),
        _ => None,
    }
}
