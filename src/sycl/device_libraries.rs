//! SYCL's fallback device libraries, which the runtime links into an image that asks for them.

use crate::ir::{Module, SymbolId, TypeId};

const PREFIX: &[u8] = b"__devicelib_";
pub const ASSERT_FAIL: &str = "__devicelib_assert_fail";

/// The files of the bfloat16 conversions, with the number by which the runtime tells them apart.
pub const BFLOAT16_LIBRARIES: [(&str, u32); 2] =
    [("libsycl-fallback-bfloat16.bc", 0), ("libsycl-native-bfloat16.bc", 1)];

/// Each has a `float` twin whose name ends in `f`.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 fdim fma fmod frexp \
    hypot ilogb ldexp lgamma log log10 log1p log2 logb modf nextafter pow remainder remquo scalbn sin sinh sqrt tan \
    tanh tgamma";
const COMPLEX: &str = "cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog cpolar cpow cproj \
    creal csin csinh csqrt ctan ctanh";

/// The bit of the library that defines a declared function, or 0.
pub fn library_bit(module: &Module, id: SymbolId) -> u32 {
    let Some(name) = module.name_of(id).strip_prefix(PREFIX) else {
        return 0;
    };
    let is_in = |list: &str, name: &[u8]| list.split(' ').any(|listed| listed.as_bytes() == name);
    let is_float_of = |list: &str| name.strip_suffix(b"f").is_some_and(|stem| is_in(list, stem));
    let has = |part: &str| memchr::memmem::find(name, part.as_bytes()).is_some();
    let takes_double = || {
        let signature = module.signature(module.symbols[id].ty);
        signature.is_some_and(|(result, params, _)| result == TypeId::DOUBLE || params.contains(&TypeId::DOUBLE))
    };
    let position = match () {
        () if is_in("assert_fail assert_read", name) => 0,
        () if is_in("abs labs llabs div ldiv lldiv", name) || is_float_of(MATH) => 1,
        () if is_in(MATH, name) => 2,
        () if is_in("__divsc3 __mulsc3", name) || is_float_of(COMPLEX) => 3,
        () if is_in("__divdc3 __muldc3", name) || is_in(COMPLEX, name) => 4,
        () if is_in("memcmp memcpy memset", name) => 5,
        () if !name.starts_with(b"imf_") => return 0,
        () if takes_double() => 7,
        () if has("bfloat16") || has("bf16") => 8,
        () => 6,
    };
    1 << position
}

pub fn bfloat16_conversions() -> impl Iterator<Item = String> {
    const WIDTHS: [&str; 7] = ["", "Vec1", "Vec2", "Vec3", "Vec4", "Vec8", "Vec16"];
    ["FToBF16", "BF16ToF"]
        .into_iter()
        .flat_map(|direction| WIDTHS.map(|width| format!("__devicelib_Convert{direction}INTEL{width}")))
}

pub fn is_bfloat16_conversion(name: &[u8]) -> bool {
    name.starts_with(b"__devicelib_Convert") && bfloat16_conversions().any(|conversion| conversion.as_bytes() == name)
}
