//! Makes programs that apply newer intrinsics and instructions to edge cases and random bits, and print the results.

use std::fmt::Write;

use crate::generator::next_random;

const INTEGERS: &[&str] = &["i7", "i8", "i16", "i32", "i33", "i64", "<2 x i32>"];
const SCALARS: &[&str] = &["i8", "i16", "i32", "i64"];
const FLOATS: &[&str] = &["float", "double", "<2 x float>"];
const SCALAR_FLOATS: &[&str] = &["float", "double"];
const INTEGER_VECTORS: &[&str] = &["<4 x i16>", "<2 x i32>"];
const BFLOATS: &[&str] = &["bfloat", "<2 x bfloat>"];
const FLOAT_VECTORS: &[&str] = &["<2 x float>"];
const ALL_WIDTHS: &[&str] = &[
    "i3",
    "i8",
    "i16",
    "i24",
    "i32",
    "i48",
    "i64",
    "i96",
    "i128",
    "i200",
    "<4 x i8>",
    "<2 x i16>",
    "<8 x i1>",
];
const ROTATED: &[&str] = &[
    "i3",
    "i8",
    "i16",
    "i24",
    "i32",
    "i48",
    "i64",
    "i96",
    "i128",
    "i256",
    "<2 x i16>",
    "<8 x i1>",
];
const WIDE: &[&str] = &["i24", "i96", "i128"];
const ALL_FLOATS: &[&str] = &["half", "<2 x half>", "float", "double", "<2 x float>"];

/// Code that makes `%r` of `%a` and `%b`, for each of some names and types. `OP` is the name, `TY` the type, `EL` its
/// element, `IN` and `BOOL` the types of `i32`s and `i1`s with as many lanes, and `BITS` the width of a lane as a `TY`.
pub struct Family {
    pub names: &'static str,
    types: &'static [&'static str],
    result: &'static str,
    code: &'static str,
}

const fn family(
    names: &'static str,
    types: &'static [&'static str],
    result: &'static str,
    code: &'static str,
) -> Family {
    Family {
        names,
        types,
        result,
        code,
    }
}

const UNARY: &str = "%r = call TY @llvm.OP(TY %a)";
const BINARY: &str = "%r = call TY @llvm.OP(TY %a, TY %b)";
const REDUCTION: &str = "%r = call EL @llvm.vector.reduce.OP(TY %a)";
const OVERFLOW: &str = "%p = call {TY, BOOL} @llvm.OP.with.overflow(TY %a, TY %b)
    %v = extractvalue {TY, BOOL} %p, 0  %o = extractvalue {TY, BOOL} %p, 1  %r = select BOOL %o, TY %b, TY %v";
/// The neighbours of the place must stay as they are, so the whole of the memory is printed too.
const ATOMIC: &str = "store i128 -81985529216486896, ptr @memory  %p = getelementptr TY, ptr @memory, i32 1
    store TY %a, ptr %p  %r = atomicrmw OP ptr %p, TY %b monotonic  %n = load TY, ptr %p  call void @SHOW(TY %n)
    store TY %a, ptr %p  %w = load i64, ptr @memory  call void @print(i64 %w)";

/// What LLVM 7 lacks.
#[rustfmt::skip]
pub const NEWER: &[Family] = &[
    family("smax smin umax umin uadd.sat usub.sat sadd.sat ssub.sat", INTEGERS, "TY", BINARY),
    family("abs", INTEGERS, "TY", "%r = call TY @llvm.OP(TY %a, i1 false)"),
    family("scmp ucmp", INTEGERS, "IN", "%r = call IN @llvm.OP(TY %a, TY %b)"),
    family("ushl.sat sshl.sat", SCALARS, "TY", "%n = and TY %b, 7  %r = call TY @llvm.OP(TY %a, TY %n)"),
    family("sadd usub umul smul", INTEGER_VECTORS, "TY", OVERFLOW),
    family("ptrmask", &["i64"], "TY", "%p = inttoptr TY %a to ptr  %q = call ptr @llvm.OP(ptr %p, TY %b)  %r = ptrtoint ptr %q to TY"),
    family("freeze", INTEGERS, "TY", "%r = OP TY %a"),
    family("fneg", FLOATS, "TY", "%r = OP TY %a"),
    family("minimum maximum minimumnum maximumnum", FLOATS, "TY", BINARY),
    family("roundeven", FLOATS, "TY", UNARY),
    family("lrint lround", SCALAR_FLOATS, "i64", "%m = frem TY %a, 1.0e6  %is = fcmp ord TY %m, %m
        %s = select i1 %is, TY %m, TY 0.0  %r = call i64 @llvm.OP(TY %s)"),
    family("fptosi.sat fptoui.sat", FLOATS, "IN", "%r = call IN @llvm.OP(TY %a)"),
    family("fptosi.sat fptoui.sat", SCALAR_FLOATS, "i64", "%r = call i64 @llvm.OP(TY %a)"),
    family("1 2 3 4 8 16 32 64 128 256 512 96 264 504 519 1023", FLOATS, "IN",
        "%is = call BOOL @llvm.is.fpclass(TY %a, i32 OP)  %r = zext BOOL %is to IN"),
    family("30 300 3000", SCALAR_FLOATS, "TY", "%t = trunc i64 %bits to i32  %e = srem i32 %t, OP  %r = call TY @llvm.ldexp(TY %a, i32 %e)"),
    family("frexp", SCALAR_FLOATS, "TY", "%p = call {TY, i32} @llvm.OP(TY %a)  %r = extractvalue {TY, i32} %p, 0
        %e = extractvalue {TY, i32} %p, 1  %is = call i1 @llvm.is.fpclass(TY %a, i32 504)
        %k = select i1 %is, i32 %e, i32 0  %w = sext i32 %k to i64  call void @print(i64 %w)"),
    family("0 1", SCALAR_FLOATS, "TY", "%p = call {TY, TY} @llvm.modf(TY %a)  %r = extractvalue {TY, TY} %p, OP"),
    family("add mul and or xor smax smin umax umin", INTEGER_VECTORS, "EL", REDUCTION),
    family("fmaximum fminimum", FLOAT_VECTORS, "EL", REDUCTION),
    family("fadd fmul", FLOAT_VECTORS, "EL", "%r = call EL @llvm.vector.reduce.OP(EL 3.0, TY %a)"),
    family("vector.reverse", INTEGER_VECTORS, "TY", UNARY),
    family("vector.splice.left vector.splice.right", &["<4 x i16>"], "TY", "%r = call TY @llvm.OP(TY %a, TY %b, i32 1)"),
    family("0 1", &["<4 x i16>"], "TY", "%p = call {<2 x i16>, <2 x i16>} @llvm.vector.deinterleave2(TY %a)
        %h = extractvalue {<2 x i16>, <2 x i16>} %p, OP  %t = call <2 x i16> @llvm.vector.extract(TY %b, i64 2)
        %j = call TY @llvm.vector.interleave2(<2 x i16> %h, <2 x i16> %t)  %r = call TY @llvm.vector.insert(TY %j, <2 x i16> %h, i64 2)"),
    family("uinc_wrap udec_wrap usub_cond usub_sat", SCALARS, "TY", ATOMIC),
    family("fadd fsub fmaximum fminimum xchg", SCALAR_FLOATS, "TY", ATOMIC),
];

/// What becomes a call of the math library, whose results may differ in the last place from those of the optimizer.
pub const LIBRARY_CALLS: &[Family] = &[family("tanh asin exp10", SCALAR_FLOATS, "TY", UNARY)];

/// What only LLVM 23 has.
#[rustfmt::skip]
pub const NEWEST: &[Family] = &[
    family("pdep pext", &["i7", "i16", "i64", "<2 x i32>"], "TY", BINARY),
    family("sdiv srem udiv urem", INTEGER_VECTORS, "TY", "%m = icmp sgt TY %b, zeroinitializer
        %q = call TY @llvm.masked.OP(TY %a, TY %b, BOOL %m)  %r = select BOOL %m, TY %q, TY %b"),
    family("fmaximumnum fminimumnum", SCALAR_FLOATS, "TY", ATOMIC),
    family("b64", &["i64"], "TY", "store TY %a, ptr @memory  %y1 = load OP, ptr @memory  %p = bitcast OP %y1 to ptr
        %y2 = bitcast ptr %p to <8 x b8>  %y3 = insertelement <8 x b8> %y2, b8 -3, i32 1  %r = bitcast <8 x b8> %y3 to TY"),
];

/// What LLVM 7 has, and some releases compile only for a CPU, or compute otherwise on a GPU. The results are exact.
#[rustfmt::skip]
pub const EXACT_ON_GPUS: &[Family] = &[
    family("sqrt round", FLOATS, "TY", UNARY),
    family("fadd fsub fmul fdiv", BFLOATS, "TY", "%r = OP TY %a, %b"),
    family("fneg", BFLOATS, "TY", "%r = OP TY %a"),
    family("oeq olt uge", BFLOATS, "TY", "%is = fcmp OP TY %a, %b  %r = select BOOL %is, TY %a, TY %b"),
    family("fabs sqrt floor", &["bfloat"], "TY", UNARY),
    family("fptrunc", SCALAR_FLOATS, "bfloat", "%r = OP TY %a to bfloat"),
    family("fpext", &["bfloat"], "double", "%r = OP TY %a to double"),
    family("sitofp uitofp", &["i16"], "bfloat", "%r = OP TY %a to bfloat"),
];

pub const REMAINDERS: &[Family] = &[family("frem", FLOATS, "TY", "%r = OP TY %a, %b")];

/// What is accurate to a few units in the last place.
#[rustfmt::skip]
pub const LOGARITHMS: &[Family] = &[
    family("log log2 log10", &["float"], "TY", "%m = call TY @llvm.fabs(TY %a)  %r = call TY @llvm.OP(TY %m)"),
    family("exp exp2", &["float"], "TY", UNARY),
    family("exp exp2", &["float"], "TY", "%t = trunc i64 %bits to i16  %f = sitofp i16 %t to TY  %e = fdiv TY %f, 219.0  %r = call TY @llvm.OP(TY %e)"),
];

/// What a GPU's back end must only compile, since it needs the GPU or its math library to run.
#[rustfmt::skip]
pub const COMPILED_FOR_GPUS: &[Family] = &[
    family("sin cos tan exp exp2 log log2 log10 canonicalize", SCALAR_FLOATS, "TY", UNARY),
    family("add umax uinc_wrap", &["<2 x i32>"], "TY", "store TY %a, ptr @memory
        %r = atomicrmw elementwise OP ptr @memory, TY %b monotonic  %n = load TY, ptr @memory  call void @SHOW(TY %n)"),
    family("tanh asin exp10", FLOATS, "TY", UNARY),
    family("sin cos", &["float"], "TY", "%r = call afn TY @llvm.OP(TY %a)"),
    family("pow atan2", SCALAR_FLOATS, "TY", BINARY),
    family("minimum maximumnum", &["half"], "TY", BINARY),
    family("round roundeven", &["half"], "TY", UNARY),
    family("0", SCALAR_FLOATS, "TY", "%p = call {TY, TY} @llvm.sincos(TY %a)  %r = extractvalue {TY, TY} %p, OP"),
    family("xchg add sub and nand or xor max umin", SCALARS, "TY", ATOMIC),
    family("fadd fmax", &["half", "float", "double"], "TY", ATOMIC),
    family("acquire seq_cst", SCALARS, "TY", "fence OP  %r = load atomic TY, ptr @memory OP, align 8
        store atomic TY %a, ptr @memory release, align 8  %c = cmpxchg ptr @memory, TY %a, TY %b OP OP
        %u = atomicrmw add ptr @memory, TY %a OP  %v = atomicrmw umax ptr @memory, TY %a OP"),
];

/// What every release of LLVM has, and libNVVM may lack or get wrong.
#[rustfmt::skip]
pub const ORDINARY: &[Family] = &[
    family("add sub mul and", ALL_WIDTHS, "TY", "%r = OP TY %a, %b"),
    family("shl lshr ashr", ALL_WIDTHS, "TY", "%n = urem TY %b, BITS  %r = OP TY %a, %n"),
    family("sdiv udiv srem urem", &["i8", "i24", "i32", "i64", "i96", "i128", "i200"], "TY",
        "%next = add TY %b, 1  %is = icmp ult TY %next, 2  %d = select i1 %is, TY 7, TY %b  %r = OP TY %a, %d"),
    family("slt ule", ALL_WIDTHS, "TY", "%is = icmp OP TY %a, %b  %r = select BOOL %is, TY %a, TY %b"),
    family("ctpop bitreverse", ALL_WIDTHS, "TY", UNARY),
    family("ctlz cttz abs", ALL_WIDTHS, "TY", "%r = call TY @llvm.OP(TY %a, i1 false)"),
    family("bswap", &["i16", "i32", "i48", "i64", "i96", "i128", "<2 x i16>", "<2 x i32>"], "TY", UNARY),
    family("fshl fshr", ROTATED, "TY", "%n = xor TY %a, %b  %r = call TY @llvm.OP(TY %a, TY %b, TY %n)"),
    family("fshl fshr", ROTATED, "TY", "%r = call TY @llvm.OP(TY %a, TY %a, TY %b)"),
    family("or", &["i32", "i64"], "TY", "%most = sub TY BITS, 1  %n = and TY %b, %most  %minus = sub TY 0, %b
        %m = and TY %minus, %most  %left = shl TY %a, %n  %right = lshr TY %a, %m  %r = OP TY %left, %right"),
    family("sadd uadd ssub usub umul smul", &["i3", "i8", "i16", "i24", "i32", "i64", "i96", "i128"], "TY", OVERFLOW),
    family("smax umin uadd.sat ssub.sat", WIDE, "TY", BINARY),
    family("sitofp uitofp", &["i1", "i8", "i24", "i32", "i64", "i96", "i128"], "double", "%r = OP TY %a to double"),
    family("sitofp uitofp", &["i16", "i32", "i64", "i128"], "float", "%r = OP TY %a to float"),
    family("sitofp uitofp", &["i16", "i64"], "half", "%r = OP TY %a to half"),
    family("fptosi.sat fptoui.sat", &["double"], "i96", "%r = call i96 @llvm.OP(TY %a)"),
    family("fptosi.sat fptoui.sat", &["half", "float", "double"], "i128", "%r = call i128 @llvm.OP(TY %a)"),
    family("fadd fsub fmul fdiv", ALL_FLOATS, "TY", "%r = OP TY %a, %b"),
    family("fadd fsub", ALL_FLOATS, "TY", "%p = fmul TY %a, %a  %r = OP TY %p, %b  %q = fmul contract TY %b, %b
        %e = OP TY %a, %q  call void @SHOW(TY %e)  %square = fsub TY %p, %p  call void @SHOW(TY %square)"),
    family("frem", &["half"], "TY", "%r = OP TY %a, %b"),
    family("oeq one olt ule uno", ALL_FLOATS, "TY", "%is = fcmp OP TY %a, %b  %r = select BOOL %is, TY %a, TY %b"),
    family("fabs sqrt floor ceil trunc rint nearbyint round roundeven", ALL_FLOATS, "TY", UNARY),
    family("copysign minimum maximumnum", ALL_FLOATS, "TY", BINARY),
    family("minnum maxnum", ALL_FLOATS, "TY", "%x1 = fadd TY %a, zeroinitializer  %y1 = fadd TY %b, zeroinitializer
        %r = call TY @llvm.OP(TY %x1, TY %y1)"),
    family("fma", ALL_FLOATS, "TY", "%r = call TY @llvm.OP(TY %a, TY %a, TY %b)"),
    family("fptrunc", SCALAR_FLOATS, "half", "%r = OP TY %a to half"),
    family("fptrunc", &["double"], "float", "%r = OP TY %a to float"),
    family("fpext", &["half", "float"], "double", "%r = OP TY %a to double"),
    family("load", &["i24", "i48", "i96", "<8 x i1>", "<3 x i1>", "<4 x i3>", "<3 x i8>"], "TY", "store i128 -1, ptr @memory
        store volatile TY %a, ptr @memory  %r = OP volatile TY, ptr @memory  %after = getelementptr i8, ptr @memory, i32 12
        %n = load volatile i32, ptr %after  %w = zext i32 %n to i64  call void @print(i64 %w)"),
    family("zext sext", &["i8"], "<8 x i8>", "store volatile i8 %a, ptr @memory  %v = load volatile <8 x i1>, ptr @memory
        %r = OP <8 x i1> %v to <8 x i8>"),
    family("alloca", &["i32"], "TY", "%top = call ptr @llvm.stacksave()  %low = and i32 %b, 7  %n = add i32 %low, 2
        %p = OP i32, i32 %n  %q = getelementptr i32, ptr %p, i32 %low  store volatile i32 0, ptr %p  store volatile i32 %a, ptr %q
        %r = load volatile i32, ptr %p  call void @llvm.stackrestore(ptr %top)"),
    family("xchg add sub and nand or xor max min umax umin", SCALARS, "TY", ATOMIC),
    family("fadd fmin", &["half"], "TY", ATOMIC),
    family("%a %b", SCALARS, "TY", "%p = getelementptr TY, ptr @memory, i32 1  store TY %a, ptr %p
        %c = cmpxchg ptr %p, TY OP, TY 7 seq_cst seq_cst  %r = extractvalue {TY, i1} %c, 0
        %is = extractvalue {TY, i1} %c, 1  %z = zext i1 %is to i64  call void @print(i64 %z)
        %w = load atomic i64, ptr @memory acquire, align 8  call void @print(i64 %w)"),
];

/// What must take a denormal for zero in a function that flushes.
#[rustfmt::skip]
pub const FLUSHING: &[Family] = &[
    family("fadd fsub fmul fdiv", &["float", "<2 x float>", "double"], "TY", "%r = OP TY %a, %b"),
    family("fadd fsub fmul", &["float"], "TY", "%r = OP contract TY %a, %b"),
    family("oeq olt", &["float"], "i1", "%r = fcmp OP TY %a, 0.0"),
    family("sqrt floor ceil", &["float"], "TY", UNARY),
    family("fma", &["float"], "TY", "%r = call TY @llvm.OP(TY %a, TY 1.0, TY %b)"),
    family("fpext", &["float"], "double", "%r = OP TY %a to double"),
    family("fptrunc", &["double"], "float", "%r = OP TY %a to float"),
];

/// The lanes, the element and its width.
fn shape(ty: &str) -> (u32, &str, u32) {
    let (lanes, element) = ty
        .trim_matches(['<', '>'])
        .split_once(" x ")
        .map_or((1, ty), |(lanes, element)| (lanes.parse().unwrap(), element));
    let width = match element {
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        integer => integer[1..].parse().unwrap(),
    };
    (lanes, element, width)
}

fn like(ty: &str, element: &str) -> String {
    if ty.starts_with('<') {
        format!("<{} x {element}>", shape(ty).0)
    } else {
        element.to_owned()
    }
}

/// The bits of a value: in each lane, an edge case or anything.
fn bits(ty: &str, state: &mut u64) -> u64 {
    const EDGES: [f64; 14] = [
        0.0,
        0.5,
        1.0,
        1.5,
        2.5,
        0.49999997,
        1e-40,
        1e-310,
        2147483648.0,
        4294967296.0,
        9.3e18,
        1e38,
        f64::INFINITY,
        f64::NAN,
    ];
    let (lanes, element, width) = shape(ty);
    let mut all = 0;
    for lane in 0..lanes {
        let (choice, random, sign) = (next_random(state) as usize, next_random(state), 1 << (width - 1));
        let edge = match element {
            "float" => u64::from((EDGES[choice % EDGES.len()] as f32).to_bits()) | random & sign,
            "bfloat" => u64::from((EDGES[choice % EDGES.len()] as f32).to_bits() >> 16) | random & sign,
            "half" => [0, 1, 0x3800, 0x3C00, 0x3E00, 0x4100, 0x7BFF, 0x7C00, 0x7E00][choice % 9] | random & sign,
            "double" => EDGES[choice % EDGES.len()].to_bits() | random & sign,
            _ => [0, 1, 2, u64::MAX, sign, sign - 1, sign.wrapping_add(1)][choice % 7],
        };
        let lane_bits = if choice / 100 % 3 == 0 { random } else { edge };
        all |= (lane_bits & u64::MAX >> (64 - width)) << (lane * width);
    }
    all
}

/// A function that prints a value's bits. All NaNs count as one.
fn printer(name: &str, ty: &str) -> String {
    let (lanes, element, width) = shape(ty);
    let (integer, flags) = (format!("i{}", lanes * width), like(ty, "i1"));
    let plain = match element {
        "half" | "bfloat" | "float" | "double" => {
            format!("%is = fcmp ord {ty} %x, %x  %v = select {flags} %is, {ty} %x, {ty} splat ({element} 12288.0)")
        }
        _ => format!("%v = bitcast {ty} %x to {ty}"),
    };
    let plain = if lanes == 1 {
        plain.replace(&format!("splat ({element} 12288.0)"), "12288.0")
    } else {
        plain
    };
    let mut text = format!("define void @{name}({ty} %x) {{ {plain}  %n = bitcast {ty} %v to {integer}");
    let wide = format!("i{}", lanes * width + 64);
    write!(text, "  %w = zext {integer} %n to {wide}").unwrap();
    for shift in (0..lanes * width).step_by(64) {
        write!(
            text,
            "  %s{shift} = lshr {wide} %w, {shift}  %t{shift} = trunc {wide} %s{shift} to i64"
        )
        .unwrap();
        write!(text, "  call void @print(i64 %t{shift})").unwrap();
    }
    text + "  ret void }\n"
}

/// The text of a constant integer that has the bits of a value. A wide integer is made of words that are each an edge case
/// or anything, or just extend the sign.
fn constant(ty: &str, state: &mut u64) -> String {
    let (lanes, _, width) = shape(ty);
    if lanes * width <= 64 {
        return (bits(ty, state) as i64).to_string();
    }
    if next_random(state).is_multiple_of(4) {
        return (bits("i64", state) as i64).to_string();
    }
    let mut text = format!("u0x{:X}", bits(&format!("i{}", (width - 1) % 64 + 1), state));
    for _ in 1..width.div_ceil(64) {
        write!(text, "{:016X}", bits("i64", state)).unwrap();
    }
    text
}

/// One operation at one type.
#[derive(Clone, Copy)]
pub struct Operation {
    family: &'static Family,
    pub name: &'static str,
    pub ty: &'static str,
}

impl std::fmt::Debug for Operation {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.filled(self.family.code, 0))
    }
}

pub fn all_of(families: &[&'static [Family]]) -> Vec<Operation> {
    let mut operations = Vec::new();
    for family in families.iter().copied().flatten() {
        for name in family.names.split(' ') {
            operations.extend(family.types.iter().map(|ty| Operation { family, name, ty }));
        }
    }
    operations
}

impl Operation {
    fn filled(&self, template: &str, number: usize) -> String {
        let (lanes, element, width) = shape(self.ty);
        let width = if lanes == 1 {
            width.to_string()
        } else {
            format!("splat ({element} {width})")
        };
        let words = [
            ("BITS", width.as_str()),
            ("OP", self.name),
            ("TY", self.ty),
            ("EL", element),
            ("IN", &like(self.ty, "i32")),
            ("BOOL", &like(self.ty, "i1")),
            ("SHOW", &format!("own{number}")),
        ];
        words
            .into_iter()
            .fold(template.to_owned(), |text, (word, value)| text.replace(word, value))
    }

    /// Whether it is a function of two `i8`s alone.
    pub fn is_on_two_bytes(&self) -> bool {
        self.ty == "i8" && self.family.result == "TY" && !self.family.code.contains("@memory")
    }
}

const PRINTING: &str = "@memory = global i128 0, align 16  @current = global i32 0
    @format = constant [9 x i8] c\"%d %llx\\0A\\00\"
    declare i32 @printf(ptr, ...)
    define void @print(i64 %x) { %n = load i32, ptr @current  call i32 (ptr, ...) @printf(ptr @format, i32 %n, i64 %x)  ret void }\n";

/// A program that applies each operation to some inputs. Each line that it prints has the position of its operation, and some
/// bits.
pub fn generate(seed: u64, operations: &[Operation]) -> String {
    const INPUTS: usize = 24;
    let (mut text, mut main) = (String::from(PRINTING), String::new());
    for (number, operation) in operations.iter().enumerate() {
        let (ty, (lanes, _, width)) = (operation.ty, shape(operation.ty));
        let [result, code] = [operation.family.result, operation.family.code].map(|it| operation.filled(it, number));
        let integer = format!("i{}", lanes * width);
        // The inputs do not depend on the other operations, so that a failure can be found by halves.
        let mut state = operation
            .name
            .bytes()
            .fold(seed, |state, byte| state.rotate_left(8) ^ u64::from(byte));
        text += &(printer(&format!("own{number}"), ty) + &printer(&format!("show{number}"), &result));
        writeln!(
            text,
            "define void @f{number}({integer} %x, {integer} %y, i64 %bits) {{ store i32 {number}, ptr @current
                %a = bitcast {integer} %x to {ty}  %b = bitcast {integer} %y to {ty}
                {code}
                call void @show{number}({result} %r)  ret void }}"
        )
        .unwrap();
        for _ in 0..INPUTS {
            let (a, b, more) = (
                constant(ty, &mut state),
                constant(ty, &mut state),
                next_random(&mut state) as i64,
            );
            writeln!(main, "call void @f{number}({integer} {a}, {integer} {b}, i64 {more})").unwrap();
        }
    }
    text + "define i32 @main() {\n" + &main + "ret i32 0 }\n"
}

/// A program that gives each operation on two bytes one that was never written. It prints 1 if some byte gives that result.
pub fn generate_uninitialized(operations: &[Operation]) -> String {
    let (mut text, mut main) = (String::from(PRINTING), String::new());
    for (number, operation) in operations.iter().enumerate() {
        let code = operation.filled(operation.family.code, number);
        writeln!(
            text,
            "define i8 @f{number}(i8 %a, i8 %b) alwaysinline {{ {code}  ret i8 %r }}
            define void @check{number}(i8 %other, i1 %is_first) noinline {{
            entry:
              store i32 {number}, ptr @current  %seen = load volatile i8, ptr @memory  br label %again
            again:
              %try = phi i8 [0, %entry], [%next, %again]  %was = phi i1 [false, %entry], [%is, %again]
              %a = select i1 %is_first, i8 %try, i8 %other  %b = select i1 %is_first, i8 %other, i8 %try
              %r = call i8 @f{number}(i8 %a, i8 %b)  %same = icmp eq i8 %r, %seen  %is = or i1 %was, %same
              %next = add i8 %try, 1  %is_done = icmp eq i8 %next, 0  br i1 %is_done, label %done, label %again
            done:
              %answer = zext i1 %is to i64  call void @print(i64 %answer)  ret void
            }}"
        )
        .unwrap();
        for (case, (other, is_first)) in [(7, true), (7, false), (-100, true), (-100, false)]
            .into_iter()
            .enumerate()
        {
            let id = format!("{number}.{case}");
            let args = if is_first {
                format!("i8 %u{id}, i8 {other}")
            } else {
                format!("i8 {other}, i8 %u{id}")
            };
            writeln!(
                main,
                "%u{id} = load i8, ptr %slot  %r{id} = call i8 @f{number}({args})  store volatile i8 %r{id}, ptr @memory
                call void @check{number}(i8 {other}, i1 {is_first})"
            )
            .unwrap();
        }
    }
    text + "define i32 @main() { %slot = alloca i8\n" + &main + "ret i32 0 }\n"
}

/// A kernel for each operation, which stores what a program would print.
pub fn generate_kernels(triple: &str, operations: &[Operation]) -> String {
    let convention = if triple.starts_with("amdgcn") {
        "amdgpu_kernel"
    } else {
        "ptx_kernel"
    };
    let mut text = format!("target triple = \"{triple}\"\n");
    for (number, operation) in operations.iter().enumerate() {
        let [result, code] = [operation.family.result, operation.family.code].map(|it| operation.filled(it, number));
        let mut pieces = code.split("call void @");
        let mut body = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (value, rest) = piece.split_once('(').unwrap().1.split_once(')').unwrap();
            write!(body, "store volatile {value}, ptr addrspace(1) %out {rest}").unwrap();
        }
        let (ty, body) = (operation.ty, body.replace("@memory", "%memory"));
        writeln!(
            text,
            "define {convention} void @k{number}(ptr addrspace(1) %out, ptr %memory, i64 %bits) {{
                %a = load volatile {ty}, ptr addrspace(1) %out  %b = load {ty}, ptr %memory
                {body}
                store {result} %r, ptr addrspace(1) %out  ret void }}"
        )
        .unwrap();
    }
    text
}
