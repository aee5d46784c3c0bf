//! How a function treats denormal numbers.

use super::release::{ALL, since};
use super::{NO_CODE, Releases, table};

pub struct DenormalModeRow {
    /// Its two bits in the number of `denormal_fpenv`.
    pub code: u32,
    /// Its word in the string attributes that came before `denormal_fpenv`.
    pub old_word: &'static str,
    pub releases: Releases,
}

impl DenormalModeRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        old_word: "",
        releases: ALL,
    };
}

table! {
    /// What becomes of a denormal result, or of a denormal input.
    pub enum DenormalMode: DenormalModeRow {
        Ieee = "ieee" { code: 0, old_word: "ieee" },
        PreserveSign = "preservesign" { code: 1, old_word: "preserve-sign" },
        PositiveZero = "positivezero" { code: 2, old_word: "positive-zero" },
        Dynamic = "dynamic" { code: 3, old_word: "dynamic", releases: since(17) },
    }
}

/// The string attribute with the modes of all types, and the one that overrides it for `float`.
pub const DENORMAL_FP_MATH: &str = "denormal-fp-math";
pub const DENORMAL_FP_MATH_F32: &str = "denormal-fp-math-f32";
/// The releases whose GPU back ends go by those two.
pub const DENORMAL_STRINGS: Releases = Releases::between(11, 22);
