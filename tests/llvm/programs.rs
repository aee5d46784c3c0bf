//! Generated programs print the same under `lli` before and after each pass.
//!
//! `SEEDS=500` tries more programs. One that fails is left in Cargo's folder for test files.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::{env, fs};

use crate::generator::{Pointers, generate};
use crate::tools::{check_each, llpost, silently, text};

const PIPELINES: [&str; 12] = [
    "dce",
    "clone-kernels",
    "unify-metadata",
    "pin-entry-points",
    "internalize",
    "unwrap-vectors",
    "unwrap-esimd-vectors",
    "fold-constants",
    "inline",
    "promote-allocas",
    "inline,promote-allocas,fold-constants",
    "default",
];

#[test]
fn typed_pointers_keep_their_results() {
    check_programs(Pointers::Typed, "lli-14", &PIPELINES, &[]);
}

#[test]
fn opaque_pointers_keep_their_results() {
    check_programs(
        Pointers::Opaque,
        "lli-22",
        &[&PIPELINES[..], &["lower-esimd"]].concat(),
        &["passed", "returned"],
    );
}

fn check_programs(pointers: Pointers, lli: &str, pipelines: &[&'static str], expected_rewrites: &[&str]) {
    let seeds: Vec<u64> = (0..env::var("SEEDS").map_or(16, |count| count.parse().unwrap())).collect();
    let fired: Mutex<BTreeMap<&str, usize>> = Mutex::default();
    let note = |what| *fired.lock().unwrap().entry(what).or_default() += 1;
    // Unoptimised code keeps every access, so a misaligned or stray one shows.
    let execute = |program: &str| text(silently(lli, &["-O0"], program.as_bytes()));
    let apply = |passes: &str, program: &str| text(llpost(&["--keep=main", "--passes", passes], program.as_bytes()));

    check_each(&seeds, |&seed| {
        let program = apply("", &generate(seed, pointers));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{pointers:?}-{seed}.ll"));
        fs::write(&path, &program).unwrap();
        let expected = execute(&program);
        assert!(!expected.is_empty(), "{} prints nothing", path.display());
        for &passes in pipelines {
            let result = apply(passes, &program);
            if result == program {
                continue;
            }
            note(passes);
            assert_eq!(
                execute(&result),
                expected,
                "{passes} changes what {} prints",
                path.display()
            );
            assert_eq!(
                apply(passes, &result),
                result,
                "{passes} changes {} again",
                path.display()
            );
            if passes == "unwrap-vectors" {
                signature_changes(&program, &result).for_each(note);
            }
        }
        fs::remove_file(path).unwrap();
    });

    let fired = fired.into_inner().unwrap();
    for what in pipelines.iter().chain(expected_rewrites).chain(&["unwrapped"]) {
        let count = fired.get(what).copied().unwrap_or(0);
        assert!(
            count * 4 >= seeds.len(),
            "`{what}` is rare among {} programs: {fired:?}",
            seeds.len()
        );
    }
}

/// The kinds of rewrite that the function headers show. The generator names each parameter after its role.
fn signature_changes(before: &str, after: &str) -> impl Iterator<Item = &'static str> {
    let count = |program: &str, part: &str| {
        program
            .lines()
            .filter(|line| line.starts_with("define") && line.contains(part))
            .count()
    };
    let kinds = [
        ("passed", count(after, "> %pointer") > 0),
        ("returned", count(after, "sret(") < count(before, "sret(")),
        ("unwrapped", count(after, "> %value") > 0),
    ];
    kinds
        .into_iter()
        .filter_map(|(kind, happened)| happened.then_some(kind))
}
