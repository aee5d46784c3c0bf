//! Flags and alignments, as records hold them.

use crate::ir::{Align, Flag, Flags, Opcode};

/// Before LLVM had separate fast-math flags, this bit stood for all of them.
const UNSAFE_ALGEBRA: u64 = 1;

/// The flags in an opcode's operand of flags. `None` if it has a bit that the tables do not know.
pub fn decode(opcode: Opcode, mut bits: u64) -> Option<Flags> {
    if bits & UNSAFE_ALGEBRA != 0 && Flag::NoNaNs.use_on(opcode).is_some() && opcode != Opcode::UiToFp {
        return Some(Flags::FAST_MATH);
    }
    let mut flags = Flags::NONE;
    for &flag in Flag::ALL {
        if let Some(bit) = flag.use_on(opcode).and_then(|allowed| allowed.bit)
            && bits >> bit & 1 == 1
        {
            flags = flags.with(flag);
            bits &= !(1 << bit);
        }
    }
    // The IR does not repeat what `inbounds` implies.
    if flags.has(Flag::InBounds) {
        flags = flags.without(Flag::NoUnsignedSignedWrap);
    }
    (bits == 0).then_some(flags)
}

/// The reverse of [`decode`]. The error is a flag that the record of this opcode cannot hold.
pub fn encode(opcode: Opcode, mut flags: Flags, release: u8) -> Result<u64, Flag> {
    if flags.has(Flag::InBounds) {
        flags = flags | Flags::from(Flag::NoUnsignedSignedWrap).for_release(opcode, release);
    }
    let mut bits = 0;
    for flag in flags.iter() {
        match flag.use_on(opcode) {
            Some(allowed) if let Some(bit) = allowed.bit => bits |= 1 << bit,
            // These have operands of their own.
            Some(_) if matches!(flag, Flag::Volatile | Flag::Weak | Flag::Cleanup | Flag::Elementwise) => {}
            _ => return Err(flag),
        }
    }
    Ok(bits)
}

/// An alignment is stored as its logarithm plus one, or as zero if there is none.
pub fn encode_alignment(align: Option<Align>) -> u64 {
    align.map_or(0, |align| u64::from(align.bytes().ilog2()) + 1)
}
