//! What rustc emits and clang does not: quoted names, named blocks, packed constants, a vtable,
//! and an alias of two merged functions. There is no kernel: take `checksum` as the root.
#![no_std]

pub trait Mix {
    fn mix(&self, state: u32, word: u32) -> u32;
}

struct Rotate(u32);

impl Mix for Rotate {
    fn mix(&self, state: u32, word: u32) -> u32 {
        state.rotate_left(self.0) ^ word
    }
}

#[inline(never)]
pub fn fold(words: &[u32], mixer: &dyn Mix) -> u32 {
    let mut state = 0;
    for &word in words {
        state = mixer.mix(state, word);
    }
    state
}

#[unsafe(no_mangle)]
pub extern "C" fn checksum(words: &[u32; 8]) -> u32 {
    fold(words, &Rotate(5))
}

#[used]
static BUILD_TAG: [u8; 4] = *b"v1.0";

// `checksum` reaches nothing that follows.

#[unsafe(no_mangle)]
pub static NIBBLE_BITS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

#[unsafe(no_mangle)]
pub extern "C" fn nibble_bits(nibble: usize) -> u8 {
    NIBBLE_BITS[nibble]
}

#[unsafe(no_mangle)]
pub extern "C" fn swap_halves(word: u32) -> u32 {
    word.rotate_left(16)
}

#[unsafe(no_mangle)]
pub extern "C" fn unswap_halves(word: u32) -> u32 {
    word.rotate_left(16)
}
