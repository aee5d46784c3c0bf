//! The bitstream: nested blocks of records, each a code and some numbers, packed as its abbreviation says.

mod read;
mod write;

pub use read::{Block, BlockExtent, BlockInfo, Cursor, Next, Record};
pub use write::{Abbreviation, Kind, Stream};

/// How an abbreviation packs one operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Literal(u64),
    Fixed(u8),
    /// In chunks of this width, whose top bit says that more follow.
    Vbr(u8),
    Char6,
    /// All remaining operands, each packed as the next op says.
    Array,
    Blob,
}

// What the first field of each entry in a block can say. Higher numbers are abbreviations.
const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// The width of that field outside all blocks.
const OUTER_WIDTH: u8 = 2;

/// In nine chunks of six bits, the bits that say that more follow.
const MORE_BITS: u64 = 0x20_8208_2082_0820;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// The record that says for which block the next abbreviations in the block-info block are.
const SET_BLOCK: u32 = 1;
