//! The flags of instructions, of constant expressions and of inline assembly.

use super::Opcode::{self, *};
use super::{NO_CODE, OLDEST_RELEASE, table};

/// Some opcodes that may have a flag.
#[derive(Clone, Copy)]
pub struct FlagUse {
    pub opcodes: &'static [Opcode],
    /// The first release that allows it there.
    pub since: u8,
    /// The flag's bit in the record's operand of flags. `None` if the record has an operand for this flag alone.
    pub bit: Option<u8>,
}

pub struct FlagRow {
    /// Unused: a flag's bit depends on the opcode.
    pub code: u32,
    pub uses: &'static [FlagUse],
    /// Whether it only lets the optimizer assume more, so that dropping it keeps the program right.
    pub is_hint: bool,
}

impl FlagRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        uses: &[],
        is_hint: true,
    };
}

impl FlagUse {
    const fn on(opcodes: &'static [Opcode]) -> Self {
        Self {
            opcodes,
            since: OLDEST_RELEASE,
            bit: None,
        }
    }

    const fn bit(self, bit: u8) -> Self {
        Self { bit: Some(bit), ..self }
    }

    const fn since(self, since: u8) -> Self {
        Self { since, ..self }
    }
}

const fn on(opcodes: &'static [Opcode]) -> FlagUse {
    FlagUse::on(opcodes)
}

/// All fast-math flags may stand in the same places.
const fn fast_math(bit: u8) -> [FlagUse; 6] {
    [
        on(&[FNeg, FAdd, FSub, FMul, FDiv, FRem, FCmp, Call]).bit(bit),
        on(&[Select]).bit(bit).since(9),
        on(&[Phi]).bit(bit).since(10),
        on(&[FpTrunc, FpExt]).bit(bit).since(20),
        on(&[SiToFp]).bit(bit).since(23),
        // Its lowest bit was taken by `nneg`.
        on(&[UiToFp]).bit(bit + 1).since(23),
    ]
}

table! {
    /// A word after an opcode. The rows are in the order in which LLVM prints them.
    pub enum Flag: FlagRow {
        Weak = "weak" { uses: &[on(&[CmpXchg])], is_hint: false },
        Volatile = "volatile" { uses: &[on(&[Load, Store, CmpXchg, AtomicRmw])], is_hint: false },
        Elementwise = "elementwise" { uses: &[on(&[AtomicRmw]).since(23)], is_hint: false },
        InAlloca = "inalloca" { uses: &[on(&[Alloca]).bit(5)], is_hint: false },
        SwiftError = "swifterror" { uses: &[on(&[Alloca]).bit(7)], is_hint: false },
        Cleanup = "cleanup" { uses: &[on(&[LandingPad])], is_hint: false },

        AllowReassoc = "reassoc" { uses: &fast_math(7) },
        NoNaNs = "nnan" { uses: &fast_math(1) },
        NoInfs = "ninf" { uses: &fast_math(2) },
        NoSignedZeros = "nsz" { uses: &fast_math(3) },
        AllowReciprocal = "arcp" { uses: &fast_math(4) },
        AllowContract = "contract" { uses: &fast_math(5) },
        ApproxFunc = "afn" { uses: &fast_math(6) },

        InBounds = "inbounds" { uses: &[on(&[GetElementPtr]).bit(0)] },
        NoUnsignedSignedWrap = "nusw" { uses: &[on(&[GetElementPtr]).bit(1).since(19)] },
        NoUnsignedWrap = "nuw" {
            uses: &[
                on(&[Add, Sub, Mul, Shl]).bit(0),
                on(&[Trunc]).bit(0).since(19),
                on(&[GetElementPtr]).bit(2).since(19),
            ]
        },
        NoSignedWrap = "nsw" { uses: &[on(&[Add, Sub, Mul, Shl]).bit(1), on(&[Trunc]).bit(1).since(19)] },
        Exact = "exact" { uses: &[on(&[UDiv, SDiv, LShr, AShr]).bit(0)] },
        Disjoint = "disjoint" { uses: &[on(&[Or]).bit(0).since(18)] },
        NonNeg = "nneg" { uses: &[on(&[ZExt]).bit(0).since(18), on(&[UiToFp]).bit(0).since(19)] },
        SameSign = "samesign" { uses: &[on(&[ICmp]).bit(0).since(20)] },

        SideEffect = "sideeffect" { uses: &[on(&[Asm]).bit(0)], is_hint: false },
        AlignStack = "alignstack" { uses: &[on(&[Asm]).bit(1)], is_hint: false },
        IntelDialect = "inteldialect" { uses: &[on(&[Asm]).bit(2)], is_hint: false },
        Unwind = "unwind" { uses: &[on(&[Asm]).bit(3).since(13)], is_hint: false },
    }
}

impl Flag {
    /// The word that stands for all of [`Self::FAST_MATH`].
    pub const FAST: &str = "fast";
    /// The fast-math flags.
    pub const FAST_MATH: [Self; 7] = [
        Self::AllowReassoc,
        Self::NoNaNs,
        Self::NoInfs,
        Self::NoSignedZeros,
        Self::AllowReciprocal,
        Self::AllowContract,
        Self::ApproxFunc,
    ];

    /// `None` if no release has this flag on this opcode.
    pub fn use_on(self, opcode: Opcode) -> Option<&'static FlagUse> {
        self.row().uses.iter().find(|allowed| allowed.opcodes.contains(&opcode))
    }
}
