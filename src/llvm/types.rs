//! Types.

use super::release::{ALL, since, until};
use super::{NO_CODE, Releases, table};

pub struct PrimitiveRow {
    /// A `TYPE_CODE_*`.
    pub code: u32,
    pub releases: Releases,
    /// The width of a floating-point format.
    pub float_bits: Option<u32>,
    /// The bits below the exponent, in a format of IEEE's plain layout.
    pub fraction_bits: Option<u32>,
}

impl PrimitiveRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        releases: ALL,
        float_bits: None,
        fraction_bits: None,
    };
}

table! {
    /// A type that is one fixed word.
    pub enum Primitive: PrimitiveRow {
        Void = "void" { code: 2 },
        Label = "label" { code: 5 },
        Metadata = "metadata" { code: 16 },
        Token = "token" { code: 22 },
        Half = "half" { code: 10, float_bits: Some(16), fraction_bits: Some(10) },
        Bfloat = "bfloat" { code: 23, float_bits: Some(16), fraction_bits: Some(7), releases: since(11) },
        Float = "float" { code: 3, float_bits: Some(32), fraction_bits: Some(23) },
        Double = "double" { code: 4, float_bits: Some(64), fraction_bits: Some(52) },
        X86Fp80 = "x86_fp80" { code: 13, float_bits: Some(80) },
        Fp128 = "fp128" { code: 14, float_bits: Some(128), fraction_bits: Some(112) },
        PpcFp128 = "ppc_fp128" { code: 15, float_bits: Some(128) },
        X86Mmx = "x86_mmx" { code: 17, releases: until(19) },
        X86Amx = "x86_amx" { code: 24, releases: since(12) },
    }
}

impl Primitive {
    /// The width of a floating-point format; `None` for any other type.
    pub fn float_width(self) -> Option<u32> {
        self.row().float_bits
    }

    /// The bits below the exponent, in a format of IEEE's plain layout.
    pub fn fraction_bits(self) -> Option<u32> {
        self.row().fraction_bits
    }
}

// The types with parameters that not every release has.
/// `<vscale x 4 x i32>`
pub const SCALABLE_VECTORS: Releases = since(9);
/// `target("name")`
pub const TARGET_TYPES: Releases = since(16);
/// `b8`
pub const BYTE_TYPES: Releases = since(23);
/// `ptr`. The first of these releases has typed pointers too.
pub const OPAQUE_POINTERS: Releases = since(15);
