//! Folding, inlining and promotion keep what programs print under `lli`, and fold to what LLVM folds to.
//!
//! `SEEDS=500` tries more programs. One that fails is left in Cargo's folder for test files.

mod programs;

use std::path::Path;
use std::{env, fs};

use self::programs::{KEYS, generate, with_run_time_answers};
use crate::generator::Pointers;
use crate::tools::{canonical, check_each, llpost, silently, text};

#[test]
fn typed_pointers_keep_their_results() {
    check_programs(Pointers::Typed, 14);
}

#[test]
fn opaque_pointers_keep_their_results() {
    check_programs(Pointers::Opaque, 22);
}

fn check_programs(pointers: Pointers, release: u32) {
    let seeds: Vec<u64> = (0..env::var("SEEDS").map_or(10, |count| count.parse().unwrap())).collect();
    let (lli, opt) = (format!("lli-{release}"), format!("opt-{release}"));
    let execute = |program: &str| {
        text(silently(
            &lli,
            &["-O0"],
            with_run_time_answers(program, pointers).as_bytes(),
        ))
    };
    let [first_key, second_key] = KEYS.map(|(key, answer)| format!("--define={key}={answer}"));
    let apply = |passes: &str, program: &str| {
        let mut args = vec!["--keep=main", "--verify", "--passes", passes];
        if passes.contains("fold-constants") {
            args.extend([first_key.as_str(), second_key.as_str()]);
        }
        text(llpost(&args, program.as_bytes()))
    };

    check_each(&seeds, |&seed| {
        let with_slots = generate(seed, pointers);
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("folding-{pointers:?}-{seed}.ll"));
        fs::write(&path, &with_slots).unwrap();
        let expected = execute(&with_slots);
        assert!(!expected.is_empty(), "{} prints nothing", path.display());
        // LLVM's own promotion gives the passes phis and debug records that are not of our making.
        let with_phis = text(silently(&opt, &["-S", "-passes=mem2reg"], with_slots.as_bytes()));
        for (program, passes) in [
            (&with_phis, "fold-constants"),
            (&with_phis, "inline"),
            (&with_slots, "promote-allocas"),
            (&with_slots, "inline,promote-allocas,fold-constants"),
            (&with_phis, "fold-constants,inline,fold-constants,default"),
        ] {
            let result = apply(passes, program);
            assert_eq!(
                execute(&result),
                expected,
                "{passes} changes what {} prints",
                path.display()
            );
            if passes.contains("fold-constants") {
                assert!(
                    !result.contains("call i32 @__nvvm_reflect"),
                    "{passes} leaves a query in {}",
                    path.display()
                );
                assert!(
                    !result.contains("br i1 true") && !result.contains("br i1 false"),
                    "{}",
                    path.display()
                );
            }
            if !passes.contains(',') {
                assert_eq!(
                    apply(passes, &result),
                    result,
                    "{passes} changes {} again",
                    path.display()
                );
            }
        }
        fs::remove_file(path).unwrap();
    });
}

/// Folds each instruction with llpost and with LLVM. Returns the instructions that llpost leaves alone, after requiring
/// LLVM's result of all others. An instruction comes with the type of its result.
fn left_unfolded(instructions: &[(String, String)]) -> Vec<&str> {
    let function = |(number, (ty, instruction)): (usize, &(String, String))| {
        format!("define {ty} @f{number}() {{\n  %x = {instruction}\n  ret {ty} %x\n}}\n")
    };
    let module: String = instructions.iter().enumerate().map(function).collect();
    let ours = canonical(22, &llpost(&["--passes=fold-constants"], module.as_bytes()));
    let theirs = text(silently("opt-22", &["-S", "-passes=instsimplify"], module.as_bytes()));
    let results = |module: &str| Vec::from_iter(module.lines().filter(|it| it.starts_with("  ret ")).map(String::from));
    let (ours, theirs) = (results(&ours), results(&theirs));
    assert_eq!((ours.len(), theirs.len()), (instructions.len(), instructions.len()));
    let mut left = Vec::new();
    for (((_, instruction), ours), theirs) in instructions.iter().zip(ours).zip(theirs) {
        if ours.ends_with("%x") {
            left.push(instruction.as_str());
        } else {
            assert_eq!(ours, theirs, "{instruction}");
        }
    }
    left
}

/// The numbers at which arithmetic of a width changes its ways.
fn edges(width: u32) -> Vec<i128> {
    let least = i128::MIN >> (128 - width);
    if width == 1 {
        vec![0, 1]
    } else {
        vec![0, 1, -1, 3, -6, i128::from(width) - 1, width.into(), least, !least]
    }
}

#[test]
fn integers_fold_as_in_llvm_unless_the_result_is_undefined() {
    let (mut instructions, mut undefined) = (Vec::new(), Vec::new());
    for width in [1, 8, 33, 64, 128] {
        let ty = format!("i{width}");
        for (left, right) in edges(width)
            .into_iter()
            .flat_map(|left| edges(width).into_iter().map(move |it| (left, it)))
        {
            let operands = format!("{ty} {left}, {right}");
            let overflows = width == 1 && left == 1 || left == i128::MIN >> (128 - width) && right == -1;
            for opcode in "add sub mul and or xor shl lshr ashr udiv urem sdiv srem".split(' ') {
                instructions.push((ty.clone(), format!("{opcode} {operands}")));
                let is_undefined = match opcode {
                    "shl" | "lshr" | "ashr" => !(0..width.into()).contains(&right),
                    "udiv" | "urem" => right == 0,
                    "sdiv" | "srem" => right == 0 || overflows,
                    _ => false,
                };
                undefined.extend(is_undefined.then(|| format!("{opcode} {operands}")));
            }
            for predicate in "eq ne ult ule ugt uge slt sle sgt sge".split(' ') {
                instructions.push(("i1".to_owned(), format!("icmp {predicate} {operands}")));
            }
            for name in ["smax", "smin", "umax", "umin"] {
                instructions.push((
                    ty.clone(),
                    format!("call {ty} @llvm.{name}.{ty}({ty} {left}, {ty} {right})"),
                ));
            }
        }
        for value in edges(width) {
            for (opcode, to) in [
                ("trunc", 1),
                ("trunc", 7),
                ("zext", 65),
                ("sext", 65),
                ("zext", 128),
                ("sext", 128),
            ] {
                if to != width && (opcode == "trunc") == (to < width) {
                    instructions.push((format!("i{to}"), format!("{opcode} {ty} {value} to i{to}")));
                }
            }
        }
    }
    for (ty, instruction) in [
        ("<2 x i8>", "add <2 x i8> <i8 127, i8 3>, splat (i8 1)"),
        ("<2 x i1>", "icmp slt <2 x i8> <i8 -1, i8 3>, zeroinitializer"),
        ("<2 x i32>", "sext <2 x i1> <i1 true, i1 false> to <2 x i32>"),
        ("i8", "extractelement <2 x i8> <i8 4, i8 5>, i1 true"),
        ("i8", "extractvalue { i32, [2 x i8] } { i32 1, [2 x i8] c\"ab\" }, 1, 1"),
    ] {
        instructions.push((ty.to_owned(), instruction.to_owned()));
    }
    assert_eq!(left_unfolded(&instructions), undefined);
}

#[test]
fn floats_fold_only_where_every_target_agrees() {
    const DENORMAL: &str = "0x36A0000000000000";
    const NAN: &str = "0x7FF8000000000000";
    let mut exact = Vec::new();
    let numbers = ["0.0", "-0.0", "1.5", "-2.0", "0x7FF0000000000000", NAN];
    for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(' ') {
        for (left, right) in numbers.iter().flat_map(|left| numbers.map(|right| (left, right))) {
            exact.push(("i1".to_owned(), format!("fcmp {predicate} float {left}, {right}")));
        }
    }
    let with_type = |instruction: &str| {
        let ty = instruction.rsplit_once(" to ").map_or("float", |(_, ty)| ty);
        (
            if instruction.starts_with("fcmp") { "i1" } else { ty }.to_owned(),
            instruction.to_owned(),
        )
    };
    exact.extend(
        [
            "fneg float 0.0",
            "sitofp i32 -16777216 to float",
            "sitofp i1 true to half",
            "uitofp i8 -1 to bfloat",
            "fptosi float -2.5 to i8",
            "fptoui double 255.9 to i8",
            "fpext half 0xH3C01 to double",
            "fptrunc double 1.5 to float",
            "bitcast float -0.0 to i32",
            "bitcast i32 2139095041 to float",
        ]
        .map(with_type),
    );
    assert_eq!(left_unfolded(&exact), [""; 0]);

    let inexact = [
        "fadd float 1.0, 2.0".to_owned(),
        "fdiv float 1.0, 3.0".to_owned(),
        "sitofp i32 16777217 to float".to_owned(),
        "uitofp i64 9007199254740993 to double".to_owned(),
        "fptosi float 128.0 to i8".to_owned(),
        "fptoui float -1.0 to i8".to_owned(),
        "fptrunc double 0.1 to float".to_owned(),
        format!("fptrunc double {DENORMAL} to float"),
        format!("fpext float {DENORMAL} to double"),
        format!("fpext float {NAN} to double"),
        format!("fcmp oeq float {DENORMAL}, 0.0"),
    ];
    assert_eq!(left_unfolded(&inexact.each_ref().map(|it| with_type(it))), inexact);
}
