//! Reads an input whose length is not known, up to one byte past the limit.

use std::io::{self, Read};

use crate::error::MAX_INPUT_BYTES;

/// Appends `wanted` bytes, or a megabyte if that is more. Returns false once the input has ended or is too large.
pub fn read_more(reader: &mut impl Read, bytes: &mut Vec<u8>, wanted: usize) -> io::Result<bool> {
    const SMALLEST_STEP: usize = 1 << 20;
    read_within(reader, bytes, wanted.max(SMALLEST_STEP), MAX_INPUT_BYTES + 1)
}

fn read_within(reader: &mut impl Read, bytes: &mut Vec<u8>, wanted: usize, most: usize) -> io::Result<bool> {
    let step = wanted.min(most - bytes.len());
    // Left to itself, a vector would double for the one byte past the limit. A small input never gets here.
    if bytes.len() >= most / 8 && bytes.capacity() < bytes.len() + step {
        let capacity = (bytes.len() + step).max(bytes.capacity().saturating_mul(2)).min(most);
        bytes.try_reserve_exact(capacity - bytes.len())?;
    }
    let arrived = reader.take(step as u64).read_to_end(bytes)?;
    Ok(arrived == step && bytes.len() < most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_input_takes_no_more_memory_than_the_limit() {
        const MOST: usize = (1 << 16) + 1;
        for doubles in [false, true] {
            let (mut bytes, mut step) = (Vec::new(), 64);
            while read_within(&mut io::repeat(b';'), &mut bytes, step, MOST).unwrap() {
                step = if doubles { bytes.len() } else { step };
            }
            assert_eq!((bytes.len(), bytes.capacity()), (MOST, MOST));
        }
    }
}
