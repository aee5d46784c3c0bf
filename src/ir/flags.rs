//! Sets of flags.

use std::ops::BitOr;

use super::{Flag, Opcode};
use crate::llvm::Releases;

/// The flags of an instruction, a constant expression or inline assembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u32);

impl Flags {
    /// No flag.
    pub const NONE: Self = Self(0);
    /// All that `fast` stands for.
    pub const FAST_MATH: Self = Self::of(&Flag::FAST_MATH);

    /// The set of these flags.
    pub const fn of(flags: &[Flag]) -> Self {
        match flags {
            [] => Self::NONE,
            [first, rest @ ..] => Self::of(rest).with(*first),
        }
    }

    /// The set with one more flag.
    pub const fn with(self, flag: Flag) -> Self {
        Self(self.0 | 1 << flag as u32)
    }

    /// The set without a flag.
    pub fn without(self, flag: Flag) -> Self {
        Self(self.0 & !(1 << flag as u32))
    }

    /// Those of them that `other` has too.
    pub fn only(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Those of them that `other` lacks.
    pub fn except(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether the flag is in the set.
    pub fn has(self, flag: Flag) -> bool {
        self.0 >> flag as u32 & 1 == 1
    }

    /// Whether each flag of `other` is in the set.
    pub fn has_all(self, other: Self) -> bool {
        self.only(other) == other
    }

    /// Whether the set has no flag.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// The releases that allow all of them on an opcode. A flag that no release allows there does not count.
    pub(crate) fn releases_on(self, opcode: Opcode) -> Releases {
        Releases::common(
            self.iter()
                .filter_map(|flag| Some(Releases::since(flag.use_on(opcode)?.since))),
        )
    }

    /// Without the hints that `release` does not allow on an opcode.
    pub(crate) fn for_release(self, opcode: Opcode, release: u8) -> Self {
        let mut kept = self;
        for flag in self.iter().filter(|flag| flag.row().is_hint) {
            if flag.use_on(opcode).is_some_and(|allowed| release < allowed.since) {
                kept = kept.without(flag);
            }
        }
        kept
    }

    /// The flags, in the order of their table.
    pub fn iter(self) -> impl Iterator<Item = Flag> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = *Flag::ALL.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(lowest)
        })
    }
}

const _: () = assert!(Flag::ALL.len() < u32::BITS as usize);

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl From<Flag> for Flags {
    fn from(flag: Flag) -> Self {
        Self::NONE.with(flag)
    }
}
