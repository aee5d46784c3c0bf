//! The functions of the C library and the compiler's runtime that instructions and intrinsics may become.
//!
//! Which of them a back end really calls depends on the processor, so this names all that it could.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::ir::{Opcode, Primitive, Type, string};
use crate::llvm::intrinsics::{self, Intrinsic, Namespace};

/// A scalar type, by the letters that it has in the names of the runtime's functions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode(&'static str);

impl Mode {
    const HALF: Self = Self("hf");
    const BFLOAT: Self = Self("bf");
    const FLOAT: Self = Self("sf");
    const DOUBLE: Self = Self("df");
    const EXTENDED: Self = Self("xf");
    const QUAD: Self = Self("tf");
    const INT32: Self = Self("si");
    const INT64: Self = Self("di");
    const INT128: Self = Self("ti");

    pub fn of(scalar: Type) -> Option<Self> {
        Some(match scalar {
            Type::Int(..=32) => Self::INT32,
            Type::Int(..=64) => Self::INT64,
            Type::Int(_) => Self::INT128,
            Type::Primitive(Primitive::Half) => Self::HALF,
            Type::Primitive(Primitive::Bfloat) => Self::BFLOAT,
            Type::Primitive(Primitive::Float) => Self::FLOAT,
            Type::Primitive(Primitive::Double) => Self::DOUBLE,
            Type::Primitive(Primitive::X86Fp80) => Self::EXTENDED,
            Type::Primitive(Primitive::Fp128 | Primitive::PpcFp128) => Self::QUAD,
            _ => return None,
        })
    }

    /// The mode of `f32`, `v4f32` or `i64` in an intrinsic's name.
    fn of_suffix(suffix: &str) -> Option<Self> {
        let element = match suffix.trim_start_matches("nx").strip_prefix('v') {
            Some(vector) => vector.trim_start_matches(|c: char| c.is_ascii_digit()),
            None => suffix,
        };
        Some(match element {
            "f16" => Self::HALF,
            "bf16" => Self::BFLOAT,
            "f32" => Self::FLOAT,
            "f64" => Self::DOUBLE,
            "f80" => Self::EXTENDED,
            "f128" | "ppcf128" => Self::QUAD,
            _ => return Self::of(Type::Int(element.strip_prefix('i')?.parse().ok()?)),
        })
    }

    /// The mode that arithmetic is done in.
    fn widened(self) -> Self {
        if self == Self::HALF || self == Self::BFLOAT {
            Self::FLOAT
        } else {
            self
        }
    }

    fn is_float(self) -> bool {
        self.0.ends_with('f')
    }
}

/// The instructions that may become a call. Constrained intrinsics have the same names.
pub fn may_be_lowered(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | FAdd | FSub | FMul | FDiv | FRem | FNeg
    ) || matches!(opcode, FCmp | FpTrunc | FpExt | FpToUi | FpToSi | UiToFp | SiToFp)
}

/// What an instruction may become. `result` differs from `operand` only in a conversion.
pub fn of_instruction(opcode: Opcode, operand: Mode, result: Mode) -> Vec<String> {
    let (Mode(from), Mode(to)) = (operand.widened(), result.widened());
    let binary = |stems: &[&str]| stems.iter().map(|stem| format!("__{stem}{from}3")).collect();
    let mut names: Vec<String> = match opcode {
        // A product with a power of two becomes a shift, and one with 2.0 a sum.
        Opcode::Mul => binary(&["mul", "ashl"]),
        Opcode::FMul => binary(&["mul", "add"]),
        Opcode::SDiv | Opcode::UDiv | Opcode::SRem | Opcode::URem => division(opcode, operand),
        Opcode::Shl => binary(&["ashl"]),
        Opcode::LShr => binary(&["lshr"]),
        Opcode::AShr => binary(&["ashr", "lshr"]),
        Opcode::FAdd | Opcode::FSub => binary(&["add", "sub"]),
        Opcode::FDiv => binary(&["div", "mul", "add"]),
        Opcode::FRem => math_function("fmod", operand),
        Opcode::FNeg => vec![format!("__neg{from}2")],
        Opcode::FCmp => ["eq", "ne", "lt", "le", "gt", "ge", "unord"]
            .map(|test| format!("__{test}{from}2"))
            .into(),
        Opcode::FpExt => vec![
            format!("__extend{}{}2", operand.0, result.0),
            format!("__extend{from}{to}2"),
        ],
        Opcode::FpTrunc => vec![format!("__trunc{}{}2", operand.0, result.0)],
        Opcode::FpToSi => vec![format!("__fix{from}{to}"), format!("__fix{}{to}", operand.0)],
        Opcode::FpToUi => vec![format!("__fixuns{from}{to}"), format!("__fixuns{}{to}", operand.0)],
        // For a number that is not negative, either conversion may take the place of the other.
        Opcode::SiToFp | Opcode::UiToFp => {
            let stems = ["float", "floatun"].iter();
            stems
                .flat_map(|stem| [format!("__{stem}{from}{to}"), format!("__{stem}{from}{}", result.0)])
                .collect()
        }
        _ => Vec::new(),
    };
    add_widening(operand, &mut names);
    add_widening(result, &mut names);
    names
}

/// What a division or a remainder may become. The optimizer makes it unsigned or narrower where the operands allow, and
/// gets a remainder from a quotient.
fn division(opcode: Opcode, operand: Mode) -> Vec<String> {
    let signs: &[&str] = if matches!(opcode, Opcode::SDiv | Opcode::SRem) {
        &["", "u"]
    } else {
        &["u"]
    };
    let mut names = vec![format!("__mul{}3", operand.0)];
    for mode @ Mode(width) in [Mode::INT32, Mode::INT64, Mode::INT128] {
        for sign in signs {
            names.extend([format!("__{sign}div{width}3"), format!("__{sign}divmod{width}4")]);
            if matches!(opcode, Opcode::SRem | Opcode::URem) {
                names.push(format!("__{sign}mod{width}3"));
            }
        }
        if mode == operand {
            break;
        }
    }
    names
}

/// Adds the conversions to and from `float` that surround work on a 16-bit number.
fn add_widening(mode: Mode, names: &mut Vec<String>) {
    if mode.widened() != mode {
        names.extend([format!("__extend{}sf2", mode.0), format!("__truncsf{}2", mode.0)]);
    }
    if mode == Mode::HALF {
        names.extend(["__gnu_h2f_ieee", "__gnu_f2h_ieee"].map(String::from));
    }
}

fn math_function(stem: &str, mode: Mode) -> Vec<String> {
    let suffixes: &[&str] = match mode.widened() {
        Mode::FLOAT => &["f"],
        Mode::DOUBLE => &[""],
        _ => &["l", "f128"],
    };
    suffixes.iter().map(|suffix| format!("{stem}{suffix}")).collect()
}

/// What an atomic instruction on a `value` may become where the processor has no such instruction.
pub fn of_atomic(opcode: Opcode, value: Type) -> Vec<String> {
    let sizes: &[u32] = match value {
        Type::Int(bits) => &[bits / 8],
        _ => &[2, 4, 8, 16],
    };
    let stems: &[&str] = match opcode {
        Opcode::Load => &["load"],
        Opcode::Store => &["store"],
        Opcode::CmpXchg => &["compare_exchange"],
        _ => &[
            "compare_exchange",
            "exchange",
            "fetch_add",
            "fetch_sub",
            "fetch_and",
            "fetch_or",
            "fetch_xor",
            "fetch_nand",
        ],
    };
    let mut names = Vec::new();
    for stem in stems {
        names.push(format!("__atomic_{stem}"));
        names.extend(sizes.iter().map(|bytes| format!("__atomic_{stem}_{bytes}")));
    }
    names
}

/// The intrinsics that have a namesake in the math library.
const MATH: [Intrinsic; 35] = {
    use Intrinsic::*;
    [
        Acos, Asin, Atan, Atan2, Ceil, Copysign, Cos, Cosh, Exp, Exp10, Exp2, Floor, Fma, Frexp, Ldexp, Llrint,
        Llround, Log, Log10, Log2, Lrint, Lround, Modf, Nearbyint, Pow, Rint, Round, Roundeven, Sin, Sincos, Sinh,
        Sqrt, Tan, Tanh, Trunc,
    ]
};

// A leak checker takes a static hash table for lost memory, which would trouble programs that embed llpost.
static MATH_BY_NAME: LazyLock<BTreeMap<&[u8], Intrinsic>> = LazyLock::new(|| {
    MATH.into_iter()
        .map(|intrinsic| (intrinsic.short_name().as_bytes(), intrinsic))
        .collect()
});

/// What a call of `intrinsic` may become, if it is declared as `name`.
pub fn of_intrinsic(intrinsic: Intrinsic, name: &[u8]) -> Vec<String> {
    let suffix = string::lossy(intrinsic.suffix_of(name));
    let modes: Vec<Mode> = suffix.split('.').filter_map(Mode::of_suffix).collect();
    let names: &[&str] = match intrinsic {
        Intrinsic::Memcpy | Intrinsic::MemcpyElementUnorderedAtomic => &["memcpy"],
        // A move becomes a copy once the two sides are known to be apart.
        Intrinsic::Memmove | Intrinsic::MemmoveElementUnorderedAtomic => &["memmove", "memcpy"],
        Intrinsic::Memset | Intrinsic::MemsetElementUnorderedAtomic => &["memset"],
        _ => return of_arithmetic(unconstrained(intrinsic).unwrap_or(intrinsic), &modes),
    };
    names.iter().map(|&name| name.to_owned()).collect()
}

/// The plain intrinsic that a constrained one is named after.
fn unconstrained(intrinsic: Intrinsic) -> Option<Intrinsic> {
    if Namespace::resolve(intrinsic.name().as_bytes()) != Some(Namespace::Constrained) {
        return None;
    }
    let operation = intrinsic.name().rsplit('.').next()?;
    Intrinsic::resolve([intrinsics::PREFIX, operation].concat().as_bytes())
}

/// The instruction that does the main work of an intrinsic.
fn main_instruction(intrinsic: Intrinsic) -> Option<Opcode> {
    use Intrinsic::*;
    Some(match intrinsic {
        ExperimentalConstrainedFadd => Opcode::FAdd,
        ExperimentalConstrainedFsub => Opcode::FSub,
        ExperimentalConstrainedFmul => Opcode::FMul,
        ExperimentalConstrainedFdiv => Opcode::FDiv,
        ExperimentalConstrainedFrem => Opcode::FRem,
        ExperimentalConstrainedFcmp | ExperimentalConstrainedFcmps => Opcode::FCmp,
        ExperimentalConstrainedFpext => Opcode::FpExt,
        ExperimentalConstrainedFptrunc | FptruncRound => Opcode::FpTrunc,
        ExperimentalConstrainedFptosi | FptosiSat => Opcode::FpToSi,
        ExperimentalConstrainedFptoui | FptouiSat => Opcode::FpToUi,
        ExperimentalConstrainedSitofp => Opcode::SiToFp,
        ExperimentalConstrainedUitofp => Opcode::UiToFp,
        SdivFix | SdivFixSat | MaskedSdiv => Opcode::SDiv,
        UdivFix | UdivFixSat | MaskedUdiv => Opcode::UDiv,
        MaskedSrem => Opcode::SRem,
        MaskedUrem => Opcode::URem,
        _ => return None,
    })
}

/// What an intrinsic may become that is overloaded on numbers of these `modes`.
fn of_arithmetic(intrinsic: Intrinsic, modes: &[Mode]) -> Vec<String> {
    use Intrinsic::*;
    let mut names = Vec::new();
    let (Some(&result), Some(&operand)) = (modes.first(), modes.last()) else {
        return names;
    };
    let float = modes.iter().copied().find(|mode| mode.is_float());
    let mut add_math = |stems: &[&str]| {
        if let Some(mode) = float {
            names.extend(stems.iter().flat_map(|stem| math_function(stem, mode)));
            // A double that was widened from a float, and is narrowed again, is worked on as a float.
            if mode == Mode::DOUBLE {
                names.extend(stems.iter().flat_map(|stem| math_function(stem, Mode::FLOAT)));
            }
            add_widening(mode, &mut names);
        }
    };
    match intrinsic {
        Sin | Cos => add_math(&[intrinsic.short_name(), "sincos"]),
        Sincos => add_math(&["sincos", "sin", "cos"]),
        Pow => add_math(&["pow", "exp", "exp2", "exp10", "ldexp", "sqrt", "cbrt"]),
        Exp2 => add_math(&["exp2", "ldexp"]),
        Minnum => add_math(&["fmin"]),
        Maxnum => add_math(&["fmax"]),
        Minimum => add_math(&["fminimum"]),
        Maximum => add_math(&["fmaximum"]),
        Minimumnum => add_math(&["fminimum_num"]),
        Maximumnum => add_math(&["fmaximum_num"]),
        _ if MATH.contains(&intrinsic) => add_math(&[intrinsic.short_name()]),
        Fmuladd => names.extend(
            [Opcode::FMul, Opcode::FAdd]
                .into_iter()
                .flat_map(|opcode| of_instruction(opcode, result, result)),
        ),
        Powi => names.push(format!("__powi{}2", result.widened().0)),
        Ctpop => names.push(format!("__popcount{}2", result.0)),
        Ctlz => names.push(format!("__clz{}2", result.0)),
        Cttz => names.push(format!("__ctz{}2", result.0)),
        SmulWithOverflow | UmulWithOverflow | SmulFix | SmulFixSat | UmulFix | UmulFixSat => {
            names.extend([format!("__mulo{}4", result.0), format!("__mul{}3", result.0)])
        }
        _ => {
            if let Some(opcode) = main_instruction(intrinsic) {
                names.extend(of_instruction(opcode, operand, result));
            }
        }
    }
    names
}

/// What the optimizer may put in place of a call of the C library's function `name`.
pub fn simpler_than(name: &[u8]) -> Vec<String> {
    let names: &[&str] = match name {
        b"printf" => &["puts", "putchar", "iprintf", "__small_printf"],
        b"puts" => &["putchar"],
        b"fprintf" => &["fputs", "fputc", "fwrite", "fiprintf", "__small_fprintf"],
        b"fputs" | b"fwrite" => &["fputc", "fwrite"],
        b"sprintf" | b"snprintf" => &["memcpy", "strcpy", "stpcpy", "strlen", "siprintf", "__small_sprintf"],
        b"strcpy" | b"stpcpy" | b"strcat" | b"strncat" | b"strlcpy" => &["memcpy", "strcpy", "stpcpy", "strlen"],
        b"strncpy" | b"stpncpy" => &["memcpy", "memset"],
        b"strcmp" | b"strncmp" | b"memcmp" => &["memcmp", "bcmp"],
        b"strchr" | b"strpbrk" | b"strcspn" => &["memchr", "strchr", "strlen"],
        b"strrchr" => &["memrchr", "memchr", "strchr", "strlen"],
        b"strstr" => &["strchr", "memchr", "strlen", "strncmp", "memcmp"],
        b"strndup" => &["strdup"],
        b"memmove" | b"mempcpy" | b"memccpy" => &["memcpy"],
        b"bcopy" => &["memmove", "memcpy"],
        b"bzero" => &["memset"],
        b"malloc" | b"realloc" => &["calloc", "malloc"],
        _ => {
            return simpler_than_fortified(name)
                .or_else(|| simpler_than_math(name))
                .unwrap_or_default();
        }
    };
    names.iter().map(|&name| name.to_owned()).collect()
}

/// `__memcpy_chk` becomes `memcpy` once the size is known to fit.
fn simpler_than_fortified(name: &[u8]) -> Option<Vec<String>> {
    let plain = name
        .strip_prefix(b"__")?
        .strip_suffix(b"_chk")
        .filter(|plain| !plain.starts_with(b"__"))?;
    let mut names = simpler_than(plain);
    names.extend([String::from_utf8_lossy(plain).into_owned(), "__memcpy_chk".to_owned()]);
    Some(names)
}

/// A call of a math function is optimized as its intrinsic is.
fn simpler_than_math(name: &[u8]) -> Option<Vec<String>> {
    let (intrinsic, mode) = match name {
        _ if let Some(&intrinsic) = MATH_BY_NAME.get(name) => (intrinsic, Mode::DOUBLE),
        [stem @ .., b'f'] => (*MATH_BY_NAME.get(stem)?, Mode::FLOAT),
        [stem @ .., b'l'] => (*MATH_BY_NAME.get(stem)?, Mode::EXTENDED),
        _ => return None,
    };
    let mut names = of_arithmetic(intrinsic, &[mode]);
    names.retain(|other| other.as_bytes() != name);
    Some(names)
}
