//! Writes a bitstream.

use super::{
    BLOCKINFO_CODE_SETBID, CHAR6, DEFINE_ABBREV, END_BLOCK, ENTER_SUBBLOCK, FIRST_APPLICATION_ABBREV, MORE_BITS,
    OUTER_WIDTH, Op, UNABBREV_RECORD,
};

/// A shorter form for the records of one code whose operands it can hold.
pub struct Abbreviation {
    pub code: u32,
    pub ops: &'static [Op],
}

/// A kind of block.
#[derive(Clone, Copy)]
pub struct Kind {
    pub id: u32,
    pub abbreviations: &'static [Abbreviation],
}

pub struct Stream {
    bytes: Vec<u8>,
    /// The bits that do not fill a byte yet, and how many they are.
    pending: u64,
    pending_bits: u8,
    width: u8,
    abbreviations: &'static [Abbreviation],
    open: Vec<OpenBlock>,
}

struct OpenBlock {
    /// The byte that follows the word with its length.
    start: usize,
    outer_width: u8,
    outer_abbreviations: &'static [Abbreviation],
}

/// The position of each byte in [`CHAR6`], or `NO_CHAR6`.
const CHAR6_POSITIONS: [u8; 256] = {
    let (mut positions, mut position) = ([NO_CHAR6; 256], 0);
    while position < CHAR6.len() {
        positions[CHAR6[position] as usize] = position as u8;
        position += 1;
    }
    positions
};
const NO_CHAR6: u8 = u8::MAX;

impl Kind {
    fn width(self) -> u8 {
        (FIRST_APPLICATION_ABBREV + self.abbreviations.len() as u64 - 1).ilog2() as u8 + 1
    }
}

impl Op {
    #[inline]
    fn can_hold(self, number: u64) -> bool {
        match self {
            Self::Literal(own) => own == number,
            Self::Fixed(width) => number >> width == 0,
            Self::Vbr(_) => true,
            Self::Char6 => CHAR6_POSITIONS
                .get(number as usize)
                .is_some_and(|&position| position != NO_CHAR6),
            Self::Array | Self::Blob => false,
        }
    }
}

impl Abbreviation {
    /// The ops of the first operands, and that of all others if there may be more.
    #[inline]
    fn parts(&self) -> (&[Op], Option<Op>) {
        match self.ops {
            [scalars @ .., Op::Array, element] => (scalars, Some(*element)),
            scalars => (scalars, None),
        }
    }

    #[inline]
    fn can_hold(&self, operands: &[u64]) -> bool {
        let (scalars, element) = self.parts();
        let Some((first, others)) = operands.split_at_checked(scalars.len()) else {
            return false;
        };
        scalars.iter().zip(first).all(|(op, &number)| op.can_hold(number))
            && element.map_or(others.is_empty(), |op| others.iter().all(|&number| op.can_hold(number)))
    }
}

impl Stream {
    /// The start of a file.
    pub fn new() -> Self {
        Self {
            bytes: Vec::new(),
            pending: 0,
            pending_bits: 0,
            width: OUTER_WIDTH,
            abbreviations: &[],
            open: Vec::new(),
        }
    }

    /// A piece of the inside of a block, for [`Self::append`].
    pub fn inside(kind: Kind) -> Self {
        Self {
            width: kind.width(),
            abbreviations: kind.abbreviations,
            ..Self::new()
        }
    }

    /// In bits.
    pub fn position(&self) -> usize {
        8 * self.bytes.len() + usize::from(self.pending_bits)
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }

    /// Both streams must be at the end of a block, so that they are whole words.
    pub fn append(&mut self, piece: Self) {
        debug_assert!(self.position().is_multiple_of(32) && piece.position().is_multiple_of(32));
        if piece.bytes.len() <= self.bytes.len() {
            return self.bytes.extend_from_slice(&piece.bytes);
        }
        // Fresh memory costs more than moving bytes does, so the larger buffer is the one that stays.
        let front = std::mem::replace(&mut self.bytes, piece.bytes);
        let length = self.bytes.len();
        self.bytes.resize(length + front.len(), 0);
        self.bytes.copy_within(..length, front.len());
        self.bytes[..front.len()].copy_from_slice(&front);
    }

    /// Fills in 32 bits that were written as zeros.
    pub fn patch(&mut self, position: usize, number: u32) {
        let bits = (u64::from(number) << (position % 8)).to_le_bytes();
        for (byte, part) in self.bytes[position / 8..].iter_mut().zip(bits) {
            *byte |= part;
        }
    }

    /// `width` is at most [`WIDEST`].
    #[inline(always)]
    pub fn fixed(&mut self, number: u64, width: u8) {
        self.pending |= number << self.pending_bits;
        self.pending_bits += width;
        // Writing too much and taking some back is faster than a branch that cannot be predicted.
        let (length, whole_bytes) = (self.bytes.len(), self.pending_bits / 8);
        self.bytes.extend_from_slice(&self.pending.to_le_bytes());
        self.bytes.truncate(length + usize::from(whole_bytes));
        self.pending >>= 8 * whole_bytes;
        self.pending_bits %= 8;
    }

    pub fn vbr(&mut self, mut number: u64, width: u8) {
        let more = 1 << (width - 1);
        while number >= more {
            self.fixed(number & (more - 1) | more, width);
            number >>= width - 1;
        }
        self.fixed(number, width);
    }

    fn align(&mut self) {
        self.fixed(0, (self.position().next_multiple_of(32) - self.position()) as u8);
    }

    /// Starts a block whose abbreviations [`Self::share`] has defined.
    pub fn enter(&mut self, kind: Kind) {
        self.fixed(ENTER_SUBBLOCK, self.width);
        self.vbr(kind.id.into(), 8);
        self.vbr(kind.width().into(), 4);
        self.align();
        self.fixed(0, 32);
        self.open.push(OpenBlock {
            start: self.bytes.len(),
            outer_width: self.width,
            outer_abbreviations: self.abbreviations,
        });
        (self.width, self.abbreviations) = (kind.width(), kind.abbreviations);
    }

    /// Starts a block, and defines its abbreviations in it.
    pub fn enter_and_define(&mut self, kind: Kind) {
        self.enter(kind);
        kind.abbreviations
            .iter()
            .for_each(|abbreviation| self.define(abbreviation));
    }

    /// In the block-info block, defines the abbreviations of all blocks of a kind.
    pub fn share(&mut self, kind: Kind) {
        self.record(BLOCKINFO_CODE_SETBID, &[kind.id.into()]);
        kind.abbreviations
            .iter()
            .for_each(|abbreviation| self.define(abbreviation));
    }

    pub fn leave(&mut self) {
        self.fixed(END_BLOCK, self.width);
        self.align();
        let OpenBlock {
            start,
            outer_width,
            outer_abbreviations,
        } = self.open.pop().expect("a block is open");
        self.patch(8 * start - 32, ((self.bytes.len() - start) / 4) as u32);
        (self.width, self.abbreviations) = (outer_width, outer_abbreviations);
    }

    fn define(&mut self, abbreviation: &Abbreviation) {
        self.fixed(DEFINE_ABBREV, self.width);
        self.vbr(1 + abbreviation.ops.len() as u64, 5);
        for &op in [Op::Literal(abbreviation.code.into())].iter().chain(abbreviation.ops) {
            let (encoding, width) = match op {
                Op::Literal(number) => {
                    self.fixed(1, 1);
                    self.vbr(number, 8);
                    continue;
                }
                Op::Fixed(width) => (1, Some(width)),
                Op::Vbr(width) => (2, Some(width)),
                Op::Array => (3, None),
                Op::Char6 => (4, None),
                Op::Blob => (5, None),
            };
            self.fixed(0, 1);
            self.fixed(encoding, 3);
            if let Some(width) = width {
                self.vbr(width.into(), 5);
            }
        }
    }

    /// Writes a record with the first abbreviation that can hold it, or with none.
    pub fn record(&mut self, code: u32, operands: &[u64]) {
        let abbreviations = self.abbreviations;
        let Some(position) = abbreviations
            .iter()
            .position(|own| own.code == code && own.can_hold(operands))
        else {
            let mut burst = Burst::new(self, UNABBREV_RECORD);
            burst.vbr6(code.into());
            burst.array(Op::Vbr(6), operands);
            return burst.flush();
        };
        let mut burst = Burst::new(self, FIRST_APPLICATION_ABBREV + position as u64);
        let (scalars, element) = abbreviations[position].parts();
        for (&op, &number) in scalars.iter().zip(operands) {
            burst.scalar(op, number);
        }
        if let Some(op) = element {
            burst.array(op, &operands[scalars.len()..]);
        }
        burst.flush();
    }

    /// A record of some numbers, and then one operand for each byte of a text.
    pub fn text_record(&mut self, code: u32, first: &[u64], text: &[u8]) {
        let operands: Vec<u64> = first
            .iter()
            .copied()
            .chain(text.iter().map(|&byte| u64::from(byte)))
            .collect();
        self.record(code, &operands);
    }

    /// A record that ends in a blob, which comes in parts. Its abbreviation is the block's first.
    pub fn blob_record<'b>(&mut self, operands: &[u64], parts: impl Iterator<Item = &'b [u8]> + Clone) {
        let ops = self.abbreviations[0].ops;
        let mut burst = Burst::new(self, FIRST_APPLICATION_ABBREV);
        for (&op, &number) in ops.iter().zip(operands) {
            burst.scalar(op, number);
        }
        burst.flush();
        let length: usize = parts.clone().map(<[u8]>::len).sum();
        self.vbr(length as u64, 6);
        self.align();
        self.bytes.reserve(length);
        parts.for_each(|part| self.bytes.extend_from_slice(part));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }
}

/// The most bits that a stream takes at once: with the pending ones, they must leave a bit of a word free.
const WIDEST: u8 = 56;

/// The fields of a record, gathered in a register. Most records then reach the stream in one step.
struct Burst<'s> {
    stream: &'s mut Stream,
    bits: u64,
    width: u8,
}

impl<'s> Burst<'s> {
    #[inline(always)]
    fn new(stream: &'s mut Stream, abbreviation: u64) -> Self {
        Self {
            bits: abbreviation,
            width: stream.width,
            stream,
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        self.stream.fixed(self.bits, self.width);
        (self.bits, self.width) = (0, 0);
    }

    #[inline(always)]
    fn fixed(&mut self, number: u64, width: u8) {
        if self.width + width > WIDEST {
            self.flush();
        }
        self.bits |= number << self.width;
        self.width += width;
    }

    #[inline(always)]
    fn vbr(&mut self, number: u64, width: u8) {
        if number >> (width - 1) == 0 {
            return self.fixed(number, width);
        }
        self.flush();
        self.stream.vbr(number, width);
    }

    /// The most common packing, without a branch on the number's length.
    #[inline(always)]
    fn vbr6(&mut self, number: u64) {
        if number >> 20 != 0 {
            return self.vbr(number, 6);
        }
        let more_bits = 6 * ((number | 1).ilog2() / 5);
        let pairs = number & 0x3FF | (number & 0xF_FC00) << 2;
        let chunks = pairs & 0x1_F01F | (pairs & 0x3E_03E0) << 1;
        self.fixed(chunks | MORE_BITS & ((1 << more_bits) - 1), more_bits as u8 + 6);
    }

    #[inline(always)]
    fn scalar(&mut self, op: Op, number: u64) {
        match op {
            Op::Fixed(width) => self.fixed(number, width),
            Op::Vbr(6) => self.vbr6(number),
            Op::Vbr(width) => self.vbr(number, width),
            Op::Char6 => self.fixed(CHAR6_POSITIONS[number as usize].into(), 6),
            Op::Literal(_) | Op::Array | Op::Blob => {}
        }
    }

    #[inline(always)]
    fn array(&mut self, element: Op, numbers: &[u64]) {
        self.vbr6(numbers.len() as u64);
        for &number in numbers {
            self.scalar(element, number);
        }
    }
}
