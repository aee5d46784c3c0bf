//! The programs in `examples/` do what they say.

#[allow(dead_code, reason = "its `main` only handles files")]
#[path = "../../examples/count_accesses.rs"]
mod count_accesses;
#[allow(dead_code, reason = "its `main` only handles files")]
#[path = "../../examples/expression_compiler.rs"]
mod expression_compiler;

use std::fs;

use llpost::{Module, Options, Pipeline, Source};

use crate::device_libs::libdevice;
use crate::files::modules_under;
use crate::libnvvm::READERS;
use crate::ptx;
use crate::sweep::execute;
use crate::tools::{assemble, check_each, release_of, silently, text};

#[test]
fn the_expression_compilers_kernels_compute_their_formulas() {
    let libdevice = Source::new("libdevice", fs::read(libdevice()).unwrap()).unwrap();
    let input = [-3.5, -1.0, 0.0, 0.25, 1.0, 2.0, 7.75];
    // Each with the error that libdevice allows itself, in units of the last place.
    type Function = fn(f64) -> f64;
    let formulas: [(&str, Function, u64); 3] = [
        ("(x + 1.5) * -x / 3 - 2", |x| (x + 1.5) * -x / 3.0 - 2.0, 0),
        (
            "sqrt(x * x + 1) + fmax(floor(x), 0.5)",
            |x| (x * x + 1.0).sqrt() + x.floor().max(0.5),
            0,
        ),
        ("exp(-x * x / 2)", |x| (-x * x / 2.0).exp(), 2),
    ];
    assert_eq!(expression_compiler::DIALECTS, [READERS[0].dialect, "llvm-22"]);
    for (formula, function, tolerance) in formulas {
        let bitcode = expression_compiler::compile(formula, &libdevice).unwrap();
        let by_libnvvm = READERS[0].compile(&bitcode[0], false).unwrap();
        let by_llc = text(silently("llc-22", &["-mcpu=sm_80"], &bitcode[1]));
        for ptx in [by_libnvvm, by_llc] {
            assert!(ptx.contains(".maxntid 256"), "{ptx}");
            for (x, result) in input.iter().zip(ptx::launch(&ptx, "evaluate", &input, 4)) {
                assert!(
                    result.to_bits().abs_diff(function(*x).to_bits()) <= tolerance,
                    "{formula} of {x} is {result}"
                );
            }
        }
    }
    let missing = expression_compiler::compile("nonsense(x)", &libdevice).unwrap_err();
    assert!(missing.to_string().contains("__nv_nonsense"), "{missing}");
}

fn counting(text: &[u8]) -> Vec<u8> {
    let mut module = Module::parse(text).unwrap();
    module
        .run(
            &Pipeline::new([]).then_own(count_accesses::CountAccesses),
            &Options::default(),
        )
        .unwrap();
    module.to_bytes()
}

#[test]
fn llvm_takes_the_corpus_with_counters() {
    check_each(&modules_under("corpus"), |path| {
        let original = fs::read(path).unwrap();
        let result = counting(&original);
        assemble(release_of(path), &result);
        let count = |module: &[u8], words: &str| String::from_utf8_lossy(module).matches(words).count();
        assert_eq!(count(&result, "@counted_loads, i64 1"), count(&original, " = load "));
        assert_eq!(count(&result, "@counted_stores, i64 1"), count(&original, "  store "));
    });
}

#[test]
fn the_counters_survive_the_optimizer() {
    // Ten rounds, each with two loads in a function that promises only to read, and with one store.
    let program = r#"
        @format = constant [9 x i8] c"%ld %ld\0A\00"
        @cell = global i32 1
        declare i32 @printf(ptr, ...)
        define i32 @peek() noinline nounwind willreturn memory(read) {
          %value = load i32, ptr @cell
          ret i32 %value
        }
        define void @work() {
        entry:
          br label %loop
        loop:
          %round = phi i32 [ 0, %entry ], [ %next, %loop ]
          %unused = call i32 @peek() memory(read)
          %value = call i32 @peek()
          store i32 %value, ptr @cell
          %next = add i32 %round, 1
          %again = icmp ult i32 %next, 10
          br i1 %again, label %loop, label %end
        end:
          ret void
        }"#;
    let main = "define i32 @main() {
          call void @work()
          %loads = load i64, ptr @counted_loads
          %stores = load i64, ptr @counted_stores
          call i32 (ptr, ...) @printf(ptr @format, i64 %loads, i64 %stores)
          ret i32 0
        }";
    let whole = [counting(program.as_bytes()), main.into()].concat();
    assert_eq!(execute(22, &silently("opt-22", &["-O2"], &whole)).unwrap(), "20 10\n");
}
