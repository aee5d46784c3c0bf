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
const ENTER_SUBBLOCK: u64 = 1;
const DEFINE_ABBREV: u64 = 2;
const UNABBREV_RECORD: u64 = 3;
const FIRST_APPLICATION_ABBREV: u64 = 4;

/// The width of that field outside all blocks.
const OUTER_WIDTH: u8 = 2;

/// In nine chunks of six bits, the bits that say that more follow.
const MORE_BITS: u64 = 0x20_8208_2082_0820;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// The record that says for which block the next abbreviations in the block-info block are.
const BLOCKINFO_CODE_SETBID: u32 = 1;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_come_back_from_every_position() {
        const KIND: Kind = Kind {
            id: 8,
            abbreviations: &[Abbreviation {
                code: 2,
                ops: &[Op::Vbr(8), Op::Array, Op::Vbr(6)],
            }],
        };
        let edges = (0..64).flat_map(|bits| [(1 << bits) - 1, 1 << bits]).chain([u64::MAX]);
        let mut records = Vec::new();
        for edge in edges {
            for before in 0..12 {
                let operands = [vec![7; before], vec![edge, 0, edge, 40]].concat();
                records.extend([(1, operands.clone()), (2, operands)]);
            }
        }
        let mut stream = Stream::new();
        stream.enter_and_define(KIND);
        records
            .iter()
            .for_each(|(code, operands)| stream.record(*code, operands));
        stream.leave();
        let bytes = stream.finish();

        let mut record = Record::default();
        let Ok(Next::Block(mut block)) = Cursor::new(&bytes, 0).next(&mut Block::outermost(bytes.len()), &mut record)
        else {
            panic!("a block was written");
        };
        let (mut cursor, mut read) = (Cursor::new(&bytes, block.start), Vec::new());
        while matches!(cursor.next_record(&mut block, &mut record), Ok(true)) {
            read.push((record.code, record.operands.clone()));
        }
        assert_eq!(read, records);
    }
}
