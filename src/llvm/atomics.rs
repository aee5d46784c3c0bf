//! Orderings, and the operations of `atomicrmw`.

use super::release::{ALL, since};
use super::{NO_CODE, Releases, Row, table};

table! {
    /// How an atomic access is ordered with others. The code is an `ORDERING_*`.
    pub enum Ordering: Row {
        Unordered = "unordered" { code: 1 },
        Monotonic = "monotonic" { code: 2 },
        Acquire = "acquire" { code: 3 },
        Release = "release" { code: 4 },
        AcqRel = "acq_rel" { code: 5 },
        SeqCst = "seq_cst" { code: 6 },
    }
}

impl Ordering {
    /// Whether no later access may move before it.
    pub fn is_acquire_or_stronger(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::SeqCst)
    }

    /// Whether no earlier access may move after it.
    pub fn is_release_or_stronger(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::SeqCst)
    }
}

pub struct OperationRow {
    /// An `RMW_*`.
    pub code: u32,
    pub releases: Releases,
    pub is_on_floats: bool,
}

impl OperationRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        releases: ALL,
        is_on_floats: false,
    };
}

table! {
    /// What an `atomicrmw` does.
    pub enum AtomicOperation: OperationRow {
        Xchg = "xchg" { code: 0 },
        Add = "add" { code: 1 },
        Sub = "sub" { code: 2 },
        And = "and" { code: 3 },
        Nand = "nand" { code: 4 },
        Or = "or" { code: 5 },
        Xor = "xor" { code: 6 },
        Max = "max" { code: 7 },
        Min = "min" { code: 8 },
        UMax = "umax" { code: 9 },
        UMin = "umin" { code: 10 },
        FAdd = "fadd" { code: 11, releases: since(9), is_on_floats: true },
        FSub = "fsub" { code: 12, releases: since(9), is_on_floats: true },
        FMax = "fmax" { code: 13, releases: since(15), is_on_floats: true },
        FMin = "fmin" { code: 14, releases: since(15), is_on_floats: true },
        UIncWrap = "uinc_wrap" { code: 15, releases: since(16) },
        UDecWrap = "udec_wrap" { code: 16, releases: since(16) },
        USubCond = "usub_cond" { code: 17, releases: since(20) },
        USubSat = "usub_sat" { code: 18, releases: since(20) },
        FMaximum = "fmaximum" { code: 19, releases: since(21), is_on_floats: true },
        FMinimum = "fminimum" { code: 20, releases: since(21), is_on_floats: true },
        FMaximumNum = "fmaximumnum" { code: 21, releases: since(23), is_on_floats: true },
        FMinimumNum = "fminimumnum" { code: 22, releases: since(23), is_on_floats: true },
    }
}
