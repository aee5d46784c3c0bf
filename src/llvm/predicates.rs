//! The predicates of `icmp` and `fcmp`.

use std::cmp::Ordering;

use super::{NO_CODE, Opcode, table};
use Relation::*;

/// What a predicate asks of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Never,
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
    Always,
}

impl Relation {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Never => false,
            Equal => order.is_eq(),
            NotEqual => order.is_ne(),
            Greater => order.is_gt(),
            GreaterOrEqual => order.is_ge(),
            Less => order.is_lt(),
            LessOrEqual => order.is_le(),
            Always => true,
        }
    }
}

pub struct PredicateRow {
    /// The number of LLVM's `CmpInst::Predicate`.
    pub code: u32,
    pub relation: Relation,
    /// For integers.
    pub is_signed: bool,
    /// For floats: the result if either is a NaN.
    pub holds_for_nan: bool,
}

impl PredicateRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        relation: Never,
        is_signed: false,
        holds_for_nan: false,
    };
}

table! {
    /// A predicate of `icmp`.
    pub enum IntPredicate: PredicateRow {
        Eq = "eq" { code: 32, relation: Equal },
        Ne = "ne" { code: 33, relation: NotEqual },
        Ugt = "ugt" { code: 34, relation: Greater },
        Uge = "uge" { code: 35, relation: GreaterOrEqual },
        Ult = "ult" { code: 36, relation: Less },
        Ule = "ule" { code: 37, relation: LessOrEqual },
        Sgt = "sgt" { code: 38, relation: Greater, is_signed: true },
        Sge = "sge" { code: 39, relation: GreaterOrEqual, is_signed: true },
        Slt = "slt" { code: 40, relation: Less, is_signed: true },
        Sle = "sle" { code: 41, relation: LessOrEqual, is_signed: true },
    }
}

table! {
    /// A predicate of `fcmp`.
    pub enum FloatPredicate: PredicateRow {
        False = "false" { code: 0, relation: Never },
        Oeq = "oeq" { code: 1, relation: Equal },
        Ogt = "ogt" { code: 2, relation: Greater },
        Oge = "oge" { code: 3, relation: GreaterOrEqual },
        Olt = "olt" { code: 4, relation: Less },
        Ole = "ole" { code: 5, relation: LessOrEqual },
        One = "one" { code: 6, relation: NotEqual },
        Ord = "ord" { code: 7, relation: Always },
        Uno = "uno" { code: 8, relation: Never, holds_for_nan: true },
        Ueq = "ueq" { code: 9, relation: Equal, holds_for_nan: true },
        Ugt = "ugt" { code: 10, relation: Greater, holds_for_nan: true },
        Uge = "uge" { code: 11, relation: GreaterOrEqual, holds_for_nan: true },
        Ult = "ult" { code: 12, relation: Less, holds_for_nan: true },
        Ule = "ule" { code: 13, relation: LessOrEqual, holds_for_nan: true },
        Une = "une" { code: 14, relation: NotEqual, holds_for_nan: true },
        True = "true" { code: 15, relation: Always, holds_for_nan: true },
    }
}

/// What a comparison asks. The two kinds share some words, such as `ult`, so each has a table of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// That of an `icmp`.
    Int(IntPredicate),
    /// That of an `fcmp`.
    Float(FloatPredicate),
}

impl Predicate {
    pub(crate) fn from_word(opcode: Opcode, word: &[u8]) -> Option<Self> {
        match opcode {
            Opcode::ICmp => IntPredicate::from_word(word).map(Self::Int),
            Opcode::FCmp => FloatPredicate::from_word(word).map(Self::Float),
            _ => None,
        }
    }

    pub(crate) fn from_code(code: u64) -> Option<Self> {
        IntPredicate::from_code(code)
            .map(Self::Int)
            .or_else(|| FloatPredicate::from_code(code).map(Self::Float))
    }

    /// `icmp` or `fcmp`.
    pub fn opcode(self) -> Opcode {
        match self {
            Self::Int(_) => Opcode::ICmp,
            Self::Float(_) => Opcode::FCmp,
        }
    }

    /// The word as LLVM spells it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Int(predicate) => predicate.word(),
            Self::Float(predicate) => predicate.word(),
        }
    }

    pub(crate) fn code(self) -> u64 {
        match self {
            Self::Int(predicate) => predicate.code(),
            Self::Float(predicate) => predicate.code(),
        }
    }
}

impl From<IntPredicate> for Predicate {
    fn from(predicate: IntPredicate) -> Self {
        Self::Int(predicate)
    }
}

impl From<FloatPredicate> for Predicate {
    fn from(predicate: FloatPredicate) -> Self {
        Self::Float(predicate)
    }
}
