//! Reads a bitstream. Past the end it reads zeros, and each record is checked once for having gone there.

use std::ops::Range;
use std::sync::Arc;

use super::{
    BLOCKINFO_CODE_SETBID, CHAR6, DEFINE_ABBREV, END_BLOCK, ENTER_SUBBLOCK, FIRST_APPLICATION_ABBREV, MORE_BITS,
    OUTER_WIDTH, Op, UNABBREV_RECORD,
};
use crate::bitcode::codes;
use crate::bitcode::fault::{Fallible, damaged, past_limit};
use crate::collections::HashMap;

/// Empty if no record may use it. LLVM refuses such an abbreviation only when one does.
type Abbreviation = Box<[Op]>;

/// The abbreviations that all blocks of a kind start with.
#[derive(Default)]
pub struct BlockInfo(HashMap<u32, Arc<[Abbreviation]>>);

/// A block that has been entered.
#[derive(Clone)]
pub struct Block {
    pub id: u32,
    /// In bits, like all positions.
    pub start: usize,
    pub end: usize,
    width: u8,
    shared: Option<Arc<[Abbreviation]>>,
    own: Vec<Abbreviation>,
}

#[derive(Clone, Copy)]
pub struct BlockExtent {
    first_word: u32,
    end_word: u32,
    width: u8,
}

#[derive(Default)]
pub struct Record {
    pub code: u32,
    pub operands: Vec<u64>,
    /// In bytes.
    pub blob: Range<usize>,
    pub start: usize,
}

pub enum Next {
    End,
    /// The cursor has passed over it.
    Block(Block),
    Record,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl Block {
    /// The outside of all blocks, up to the byte `end`.
    pub fn outermost(end: usize) -> Self {
        Self {
            id: u32::MAX,
            start: 0,
            end: 8 * end,
            width: OUTER_WIDTH,
            shared: None,
            own: Vec::new(),
        }
    }

    /// Where the block is, in few bytes.
    pub fn extent(&self) -> BlockExtent {
        BlockExtent {
            first_word: (self.start / 32) as u32,
            end_word: (self.end / 32) as u32,
            width: self.width,
        }
    }

    pub fn at(
        id: u32,
        BlockExtent {
            first_word,
            end_word,
            width,
        }: BlockExtent,
    ) -> Self {
        Self {
            id,
            start: 32 * first_word as usize,
            end: 32 * end_word as usize,
            width,
            shared: None,
            own: Vec::new(),
        }
    }

    /// The block inside this one that ends at the bit `end`, if it has one of `ids`. This reads no records: it looks
    /// backwards for a word that states its own distance from there, and that follows the rest of a header.
    pub fn inner_ending_at(&self, bytes: &[u8], end: usize, ids: &[u32]) -> Option<(usize, Block)> {
        let (words, _) = bytes.get(self.start / 8..end / 8)?.as_chunks::<4>();
        const GROUP: usize = 32;
        for (group, nearest) in words.rchunks(GROUP).zip((0u32..).step_by(GROUP)) {
            // Few words are that small, and a test without branches passes a group at once.
            let is_near = |word: &[u8; 4]| u32::from_le_bytes(*word).wrapping_sub(nearest) < GROUP as u32;
            if !group.iter().fold(false, |any, word| any | is_near(word)) {
                continue;
            }
            for (word, distance) in group.iter().rev().zip(nearest..) {
                if u32::from_le_bytes(*word) == distance
                    && distance > 0
                    && let Some(found) = self.header_before(bytes, end - 32 * (distance as usize + 1), ids)
                {
                    return Some(found);
                }
            }
        }
        None
    }

    /// The start of the header whose word with the length is at `length_word`, and its block.
    fn header_before(&self, bytes: &[u8], length_word: usize, ids: &[u32]) -> Option<(usize, Block)> {
        // The id takes eight bits and the width four, and then up to 31 bits align the length.
        let last_start = length_word.checked_sub(usize::from(self.width) + 12)?;
        for start in last_start.saturating_sub(31).max(self.start)..=last_start {
            let mut cursor = Cursor::new(bytes, start);
            let (entry, id, width) = (cursor.fixed(self.width), cursor.fixed(8), cursor.fixed(4));
            let padding = cursor.fixed((last_start - start) as u8);
            if entry == ENTER_SUBBLOCK && ids.contains(&(id as u32)) && (2..8).contains(&width) && padding == 0 {
                let inner = Cursor::new(bytes, start + usize::from(self.width)).pass_block(self);
                return Some((start, inner.ok()?));
            }
        }
        None
    }

    /// Gives the block the abbreviations for its kind.
    pub fn informed(mut self, info: &BlockInfo) -> Self {
        self.shared = info.0.get(&self.id).cloned();
        self
    }

    #[inline]
    fn abbreviation(&self, id: u64) -> Fallible<&[Op]> {
        let (index, shared) = (
            (id - FIRST_APPLICATION_ABBREV) as usize,
            self.shared.as_deref().unwrap_or_default(),
        );
        match shared.get(index).or_else(|| self.own.get(index - shared.len())) {
            Some(ops) if !ops.is_empty() => Ok(ops),
            Some(_) => Err(damaged("a record has an abbreviation that is malformed")),
            None => Err(damaged("a record has an abbreviation that is not defined")),
        }
    }
}

impl BlockExtent {
    pub fn bytes(self) -> usize {
        4 * (self.end_word - self.first_word) as usize
    }
}

impl Record {
    #[inline]
    pub fn get(&self, index: usize) -> Fallible<u64> {
        self.operands
            .get(index)
            .copied()
            .ok_or_else(|| damaged("a record is too short"))
    }

    /// An operand that older releases do not write.
    pub fn get_or_zero(&self, index: usize) -> u64 {
        self.operands.get(index).copied().unwrap_or(0)
    }

    pub fn from(&self, index: usize) -> &[u64] {
        self.operands.get(index..).unwrap_or_default()
    }

    /// The operands from `index` on, as a string.
    pub fn bytes_from(&self, index: usize) -> Vec<u8> {
        self.from(index).iter().map(|&byte| byte as u8).collect()
    }
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position }
    }

    /// The next 57 bits or more.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    /// `width` is at most 32.
    #[inline(always)]
    pub fn fixed(&mut self, width: u8) -> u64 {
        let bits = self.peek() & ((1 << width) - 1);
        self.position += usize::from(width);
        bits
    }

    #[inline(always)]
    pub fn vbr(&mut self, width: u8) -> u64 {
        let more = 1 << (width - 1);
        let mut chunk = self.fixed(width);
        let (mut number, mut shift) = (chunk & (more - 1), 0u32);
        while chunk & more != 0 {
            chunk = self.fixed(width);
            shift = shift.saturating_add(u32::from(width) - 1);
            number |= (chunk & (more - 1)).checked_shl(shift).unwrap_or(0);
        }
        number
    }

    /// Most numbers have chunks of six bits and lengths that no processor can predict, so this takes no branch on them.
    #[inline(always)]
    fn vbr6(&mut self) -> u64 {
        let word = self.peek();
        let length = (!word & MORE_BITS).trailing_zeros() + 1;
        if length > 36 {
            return self.vbr(6);
        }
        self.position += length as usize;
        joined(word & ((1 << length) - 1))
    }

    /// Reads `count` numbers in chunks of six bits. It takes all that end in one word, since finding where the next word
    /// starts is what a processor must wait for.
    #[inline]
    fn vbr6_list(&mut self, count: usize, numbers: &mut Vec<u64>) {
        const SIX_CHUNKS: u64 = (1 << 36) - 1;
        let (mut word, mut ends, mut used) = (0, 0, 0);
        numbers.extend((0..count).map(|_| {
            let mut end = u64::trailing_zeros(ends) + 1;
            if end - used > 36 || ends == 0 {
                self.position += used as usize;
                (word, used) = (self.peek(), 0);
                ends = !word & MORE_BITS;
                if ends & SIX_CHUNKS == 0 {
                    ends = 0;
                    return self.vbr(6);
                }
                end = ends.trailing_zeros() + 1;
            }
            let chunks = (word & ((1 << end) - 1)) >> used;
            (used, ends) = (end, ends & (ends - 1));
            joined(chunks)
        }));
        self.position += used as usize;
    }

    /// Passes over numbers in chunks of six bits, nine chunks at a time.
    #[inline]
    fn skip_vbr6(&mut self, mut count: usize) {
        while count > 0 {
            let mut ends = !self.peek() & MORE_BITS;
            // The product has the sum of the nine bits in its ninth chunk.
            let ended = ((ends >> 5).wrapping_mul(MORE_BITS >> 5) >> 48 & 63) as usize;
            if ended >= count {
                (1..count).for_each(|_| ends &= ends - 1);
                self.position += ends.trailing_zeros() as usize + 1;
                return;
            }
            count -= ended;
            self.position += 9 * 6;
        }
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Reads up to the next record or block, or to the end of `block`.
    #[inline]
    pub fn next(&mut self, block: &mut Block, record: &mut Record) -> Fallible<Next> {
        self.next_wanted(block, record, |_| true)
    }

    /// Like [`Self::next`], but a record whose code is not wanted may come without its operands.
    #[inline]
    fn next_wanted(
        &mut self,
        block: &mut Block,
        record: &mut Record,
        is_wanted: impl Fn(u32) -> bool + Copy,
    ) -> Fallible<Next> {
        loop {
            record.start = self.position;
            let outcome = match self.fixed(block.width) {
                _ if self.position > block.end => Err(damaged("a block has no end")),
                END_BLOCK if self.position + 32 <= block.end => Err(damaged("a block ends before its header says")),
                END_BLOCK => Ok(Next::End),
                ENTER_SUBBLOCK => self.pass_block(block).map(Next::Block),
                DEFINE_ABBREV => {
                    block
                        .own
                        .push(self.abbreviation(block).map_err(|fault| fault.at(record.start))?);
                    continue;
                }
                id => self.record(id, block, record, is_wanted).map(|()| Next::Record),
            };
            return outcome.map_err(|fault| fault.at(record.start));
        }
    }

    /// Reads the next record of a block, passing over any blocks inside it. Returns false at its end.
    pub fn next_record(&mut self, block: &mut Block, record: &mut Record) -> Fallible<bool> {
        self.skim(block, record, |_| true)
    }

    /// Like [`Self::next_record`], but a record whose code is not wanted may come without its operands.
    #[inline]
    pub fn skim(
        &mut self,
        block: &mut Block,
        record: &mut Record,
        is_wanted: impl Fn(u32) -> bool + Copy,
    ) -> Fallible<bool> {
        loop {
            match self.next_wanted(block, record, is_wanted)? {
                Next::End => return Ok(false),
                Next::Record => return Ok(true),
                Next::Block(_) => {}
            }
        }
    }

    /// Reads the record at the cursor, which [`Self::next`] has read before.
    pub fn record_again(&mut self, block: &Block, record: &mut Record) -> Fallible {
        record.start = self.position;
        let id = self.fixed(block.width);
        self.record(id, block, record, |_| true)
    }

    fn pass_block(&mut self, outer: &Block) -> Fallible<Block> {
        let (id, width) = (self.vbr(8), self.vbr(4));
        self.align();
        let words = self.fixed(32);
        let (start, end) = (self.position, (self.position as u64).saturating_add(32 * words));
        if end > outer.end as u64 {
            return Err(damaged("a block runs past the end, so the file seems cut off"));
        } else if !(1..=32).contains(&width) {
            return Err(damaged("a block has an impossible width"));
        }
        self.position = end as usize;
        Ok(Block {
            id: id.try_into().unwrap_or(u32::MAX),
            start,
            end: end as usize,
            width: width as u8,
            shared: None,
            own: Vec::new(),
        })
    }

    fn abbreviation(&mut self, block: &Block) -> Fallible<Abbreviation> {
        // Literals take no bits, so many of them would make a few bytes stand for many operands.
        const MOST_LITERALS: usize = 256;
        let count = self.vbr(5);
        if count == 0 || count > block.end.saturating_sub(self.position) as u64 {
            return Err(damaged("an abbreviation is malformed"));
        }
        let mut ops = Vec::new();
        for _ in 0..count {
            let op = if self.fixed(1) == 1 {
                Op::Literal(self.vbr(8))
            } else {
                match self.fixed(3) {
                    kind @ (1 | 2) => match self.vbr(5) {
                        0 => Op::Literal(0),
                        width @ 1..=32 if kind == 1 => Op::Fixed(width as u8),
                        width @ 1..=32 => Op::Vbr(width as u8),
                        _ => return Err(damaged("an abbreviation has an impossible width")),
                    },
                    3 => Op::Array,
                    4 => Op::Char6,
                    5 => Op::Blob,
                    _ => return Err(damaged("an abbreviation has an impossible encoding")),
                }
            };
            ops.push(op);
        }
        if self.position > block.end {
            return Err(damaged("an abbreviation is longer than its block"));
        } else if ops.iter().filter(|op| matches!(op, Op::Literal(_))).count() > MOST_LITERALS {
            return Err(past_limit(format!(
                "an abbreviation has more than {MOST_LITERALS} literals"
            )));
        }
        Ok(if is_usable(&ops) {
            ops.into()
        } else {
            Abbreviation::default()
        })
    }

    #[inline(always)]
    fn scalar(&mut self, op: Op) -> u64 {
        match op {
            Op::Literal(number) => number,
            Op::Fixed(width) => self.fixed(width),
            Op::Vbr(6) => self.vbr6(),
            Op::Vbr(width) => self.vbr(width),
            Op::Char6 | Op::Array | Op::Blob => CHAR6[self.fixed(6) as usize].into(),
        }
    }

    /// A length, which the rest of the block must have room for.
    #[inline(always)]
    fn length(&mut self, block: &Block, bits_each: u64) -> Fallible<usize> {
        let length = self.vbr6();
        if length.saturating_mul(bits_each) > block.end.saturating_sub(self.position) as u64 {
            return Err(damaged("a record is longer than its block"));
        }
        Ok(length as usize)
    }

    /// Only the blocks that have tables of strings expect a blob. In the others, its bytes are operands like any.
    #[cold]
    fn blob(&mut self, length: usize, block: &Block, record: &mut Record) {
        self.align();
        let blob = self.position / 8..self.position / 8 + length;
        if matches!(block.id, codes::METADATA_BLOCK_ID | codes::STRTAB_BLOCK_ID) {
            record.blob = blob;
        } else {
            record.operands.extend(
                self.bytes
                    .get(blob)
                    .unwrap_or_default()
                    .iter()
                    .map(|&byte| u64::from(byte)),
            );
        }
        self.position += 8 * length;
        self.align();
    }

    #[inline]
    fn record(&mut self, id: u64, block: &Block, record: &mut Record, is_wanted: impl Fn(u32) -> bool) -> Fallible {
        record.operands.clear();
        record.blob = 0..0;
        let code;
        if id == UNABBREV_RECORD {
            code = self.vbr6();
            let length = self.length(block, 6)?;
            if is_wanted(code as u32) {
                self.vbr6_list(length, &mut record.operands);
            } else {
                self.skip_vbr6(length);
            }
        } else {
            let ops = block.abbreviation(id)?;
            code = self.scalar(ops[0]);
            for &op in &ops[1..] {
                if op == Op::Array {
                    let (length, element) = (self.length(block, 1)?, ops[ops.len() - 1]);
                    record.operands.extend((0..length).map(|_| self.scalar(element)));
                    break;
                } else if op == Op::Blob {
                    let length = self.length(block, 8)?;
                    self.blob(length, block, record);
                } else {
                    record.operands.push(self.scalar(op));
                }
            }
        }
        record.code = code.try_into().unwrap_or(u32::MAX);
        if self.position > block.end {
            Err(damaged("a record is longer than its block"))
        } else {
            Ok(())
        }
    }
}

/// The code must be a number, and an array must come last with the encoding of its elements.
fn is_usable(ops: &[Op]) -> bool {
    let before_array = match ops {
        [before @ .., Op::Array, Op::Fixed(_) | Op::Vbr(_) | Op::Char6] => before,
        all => all,
    };
    !matches!(before_array, [] | [Op::Blob, ..]) && !before_array.contains(&Op::Array) && !ops.contains(&Op::Vbr(1))
}

/// The number in up to six chunks of six bits.
#[inline(always)]
fn joined(chunks: u64) -> u64 {
    let pairs = chunks & 0x0_1F01_F01F | (chunks & 0x7_C07C_07C0) >> 1;
    pairs & 0x3FF | (pairs >> 2) & 0xF_FC00 | (pairs >> 4) & 0x3FF0_0000
}

#[cold]
fn padded(rest: &[u8]) -> [u8; 8] {
    let mut word = [0; 8];
    word[..rest.len()].copy_from_slice(rest);
    word
}

impl BlockInfo {
    pub fn read(bytes: &[u8], mut block: Block) -> Fallible<Self> {
        let (mut cursor, mut record) = (Cursor::new(bytes, block.start), Record::default());
        let (mut lists, mut target) = (HashMap::<u32, Vec<Abbreviation>>::default(), u32::MAX);
        loop {
            let has_more = cursor.next_record(&mut block, &mut record)?;
            lists.entry(target).or_default().append(&mut block.own);
            if !has_more {
                return Ok(Self(lists.into_iter().map(|(id, list)| (id, list.into())).collect()));
            } else if record.code == BLOCKINFO_CODE_SETBID {
                target = record.get_or_zero(0) as u32;
            }
        }
    }
}
