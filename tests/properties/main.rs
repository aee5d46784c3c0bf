//! Quick, seeded versions of the fuzz targets, and the inputs on which those once failed.

mod checks;
mod damage;
mod edits;
#[path = "../files/mod.rs"]
mod files;

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::files::modules_under;

/// Runs `check` on files of the project with a few edits each. It gets the edited text, and then the original.
fn check_edited_files(cases: u32, check: impl Fn(&[u8], &[u8])) {
    let files = [modules_under("corpus"), modules_under("tests/cases")].concat();
    let inputs = (
        prop::sample::select(files),
        prop::collection::vec(edits::any_edit(), 1..4),
    );
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let accepted = std::cell::Cell::new(0);
    let result = TestRunner::new(config).run(&inputs, |(path, edits)| {
        let original = fs::read(path).unwrap();
        let edited = edits.iter().fold(original.clone(), |text, edit| edit.apply(&text));
        accepted.set(accepted.get() + u32::from(llpost::Module::parse(&edited).is_ok()));
        check(&edited, &original);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    // Most properties say nothing of text that is refused.
    assert!(
        accepted.get() > cases / 5,
        "only {} of {cases} edited files parse",
        accepted.get()
    );
}

#[test]
fn the_reader_holds_up() {
    check_edited_files(600, |edited, _| checks::reader(edited));
}

#[test]
fn the_pipeline_holds_up() {
    check_edited_files(400, |edited, _| checks::pipeline(edited, edited.len()));
}

#[test]
fn the_linker_holds_up() {
    check_edited_files(200, |edited, original| {
        // With strong definitions on both sides, nearly every link would be refused.
        let yielding = String::from_utf8_lossy(original).replace("define dso_local", "define weak dso_local");
        checks::linker(&[edited, b"\n", checks::SEPARATOR, b"\n", yielding.as_bytes()].concat());
    });
}

#[test]
fn the_bitcode_reader_holds_up() {
    let write = |path| {
        llpost::Module::parse(fs::read(path).unwrap())
            .unwrap()
            .to_bitcode(&llpost::Options::default())
            .unwrap()
    };
    let files: Vec<Vec<u8>> = modules_under("corpus").into_iter().map(write).collect();
    damage::check_damaged_copies(&files, 1500, checks::bitcode);
}

#[test]
fn past_failures_stay_fixed() {
    let paths = modules_under("tests/regressions");
    assert!(!paths.is_empty(), "the inputs are missing");
    for path in paths {
        println!("{}", path.display());
        checks::all(&fs::read(path).unwrap());
    }
}
