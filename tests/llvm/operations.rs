//! Makes programs that apply newer intrinsics and instructions to edge cases and random bits, and print the results.

use std::fmt::Write;

use crate::generator::next_random;

const INTEGERS: &[&str] = &["i8", "i16", "i32", "i64", "<2 x i32>"];
const SCALARS: &[&str] = &["i8", "i16", "i32", "i64"];
const FLOATS: &[&str] = &["float", "double", "<2 x float>"];
const SCALAR_FLOATS: &[&str] = &["float", "double"];
const INTEGER_VECTORS: &[&str] = &["<4 x i16>", "<2 x i32>"];
const FLOAT_VECTORS: &[&str] = &["<2 x float>"];

/// Code that makes `%r` of `%a` and `%b`, for each of some names and types. `OP` is the name, `TY` the type, `EL` its
/// element, and `IN` and `BOOL` the types of `i32`s and `i1`s with as many lanes.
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
    family("tanh asin exp10", FLOATS, "TY", UNARY),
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

/// What libNVVM lacks, and gets code for that any target can run.
#[rustfmt::skip]
pub const BEYOND_LIBNVVM: &[Family] = &[
    family("sadd usub umul smul", &["i8"], "TY", OVERFLOW),
    family("fabs trunc rint round", FLOATS, "TY", UNARY),
    family("copysign", FLOATS, "TY", BINARY),
    family("xchg add sub and nand or xor max min umax umin", &["i8", "i16"], "TY", ATOMIC),
    family("%a %b", &["i8", "i16"], "TY", "%p = getelementptr TY, ptr @memory, i32 3  store TY %a, ptr %p
        %c = cmpxchg ptr %p, TY OP, TY 7 monotonic monotonic  %r = extractvalue {TY, i1} %c, 0
        %is = extractvalue {TY, i1} %c, 1  %z = zext i1 %is to i64  call void @print(i64 %z)
        %w = load i64, ptr @memory  call void @print(i64 %w)"),
];

/// The lanes, the element and its width.
fn shape(ty: &str) -> (u32, &str, u32) {
    let (lanes, element) = ty
        .trim_matches(['<', '>'])
        .split_once(" x ")
        .map_or((1, ty), |(lanes, element)| (lanes.parse().unwrap(), element));
    let width = match element {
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
            "double" => EDGES[choice % EDGES.len()].to_bits() | random & sign,
            _ => [0, 1, 2, u64::MAX, sign, sign - 1, sign + 1][choice % 7],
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
        "float" | "double" => {
            format!("%is = fcmp ord {ty} %x, %x  %v = select {flags} %is, {ty} %x, {ty} splat ({element} 12345.0)")
        }
        _ => format!("%v = bitcast {ty} %x to {ty}"),
    };
    let plain = if lanes == 1 {
        plain.replace(&format!("splat ({element} 12345.0)"), "12345.0")
    } else {
        plain
    };
    format!(
        "define void @{name}({ty} %x) {{ {plain}  %n = bitcast {ty} %v to {integer}  %w = zext {integer} %n to i128
            %t = trunc i128 %w to i64  call void @print(i64 %t)  ret void }}\n"
    )
}

/// A program for LLVM 22. Each line that it prints has the number of its function and some bits.
pub fn generate(seed: u64, families: &[Family]) -> String {
    const INPUTS: usize = 24;
    let mut text = String::from(
        "@memory = global i128 0, align 16  @current = global i32 0  @format = constant [9 x i8] c\"%d %llx\\0A\\00\"
        declare i32 @printf(ptr, ...)
        define void @print(i64 %x) { %n = load i32, ptr @current  call i32 (ptr, ...) @printf(ptr @format, i32 %n, i64 %x)  ret void }\n",
    );
    let (mut main, mut state, mut number) = (String::new(), seed, 0);
    for Family {
        names,
        types,
        result,
        code,
    } in families
    {
        for (name, &ty) in names.split(' ').flat_map(|name| types.iter().map(move |ty| (name, ty))) {
            number += 1;
            let (lanes, element, width) = shape(ty);
            let filled = |template: &str| {
                let words = [
                    ("OP", name),
                    ("TY", ty),
                    ("EL", element),
                    ("IN", &like(ty, "i32")),
                    ("BOOL", &like(ty, "i1")),
                    ("SHOW", &format!("own{number}")),
                ];
                words
                    .into_iter()
                    .fold(template.to_owned(), |text, (word, value)| text.replace(word, value))
            };
            let (result, code, integer) = (filled(result), filled(code), format!("i{}", lanes * width));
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
                let [a, b, more] =
                    [bits(ty, &mut state), bits(ty, &mut state), next_random(&mut state)].map(|bits| bits as i64);
                writeln!(main, "call void @f{number}({integer} {a}, {integer} {b}, i64 {more})").unwrap();
            }
        }
    }
    text + "define i32 @main() {\n" + &main + "ret i32 0 }\n"
}
