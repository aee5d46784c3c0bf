//! Jobs that read only a part of their input give what a full read gives, from text and from bitcode.

mod files;

use std::fs;

use llpost::{Analysis, Module, Options, Pipeline, Source, Symbol, Used};

use self::files::modules_under;

/// Each valid module of the corpus and the cases, as text and as bitcode.
fn inputs() -> Vec<(String, Vec<u8>)> {
    let mut inputs = Vec::new();
    for path in modules_under("corpus").into_iter().chain(modules_under("tests/cases")) {
        let text = fs::read(&path).unwrap();
        if String::from_utf8_lossy(&text).contains("RUN: split-file") {
            continue;
        }
        let module = Module::parse(&text).unwrap();
        // One has typed pointers that only the releases without them take.
        if module.verify(&Options::default()).is_err() {
            continue;
        }
        let bitcode = module.to_bitcode(&Options::default());
        // A few call kernels, which newer releases refuse.
        if let Ok(bitcode) = bitcode
            && Module::parse(&bitcode).unwrap().verify(&Options::default()).is_ok()
        {
            inputs.push((format!("{} as bitcode", path.display()), bitcode));
        }
        inputs.push((path.display().to_string(), text));
    }
    assert!(inputs.len() > 150, "inputs are missing");
    inputs
}

/// Options under which every job reads, and checks, all of its input.
fn reading_all() -> Options {
    let mut options = Options::default();
    options.verify = true;
    options
}

fn printed(module: &Module) -> String {
    String::from_utf8_lossy(&module.to_bytes()).into_owned()
}

#[test]
fn stripping_while_reading_equals_stripping_afterwards() {
    for (name, bytes) in inputs() {
        let source = Source::new("<input>", &bytes).unwrap();
        for passes in [
            "strip-debug",
            "strip-to-line-tables",
            "strip-debug,dce",
            "dce,strip-to-line-tables",
        ] {
            let pipeline: Pipeline = passes.parse().unwrap();
            let mut whole = Module::parse(&bytes).unwrap();
            whole.run(&pipeline, &reading_all()).unwrap();
            let (skipping, _) = source.run(&pipeline, &Options::default()).unwrap();
            assert_eq!(printed(&skipping), printed(&whole), "{name}, {passes}");
        }
    }
}

#[test]
fn an_extract_is_valid_and_does_not_depend_on_what_is_read() {
    for (name, bytes) in inputs() {
        let (source, whole) = (Source::new("<input>", &bytes).unwrap(), Module::parse(&bytes).unwrap());
        for symbol in whole
            .symbols()
            .filter(|symbol| symbol.is_definition() && !symbol.name_bytes().is_empty())
            .take(6)
        {
            for used in [Used::Declared, Used::Defined] {
                let extract = |options: &Options| printed(&source.extract(&[symbol.name()], used, options).unwrap().0);
                assert_eq!(
                    extract(&Options::default()),
                    extract(&reading_all()),
                    "{name}, {symbol:?}, {used:?}"
                );
            }
        }
    }
}

/// All that `why` says of a symbol.
fn explanation(analysis: &Analysis, symbol: Symbol) -> String {
    match analysis.why(symbol) {
        Some(path) => format!(
            "{path:?} {:?} {:?}",
            analysis.root_mark(path.root),
            analysis.why_all(symbol)
        ),
        None => format!("{:?} {:?}", analysis.users(symbol), analysis.comdat_mates(symbol)),
    }
}

#[test]
fn reading_around_a_symbol_explains_it_as_the_whole_does() {
    let (options, mut dead_and_partial) = (Options::default(), 0);
    for (name, bytes) in inputs() {
        let (source, whole) = (Source::new("<input>", &bytes).unwrap(), Module::parse(&bytes).unwrap());
        let of_whole = whole.analyze(&options).unwrap();
        for symbol in whole
            .symbols()
            .filter(|symbol| !symbol.name_bytes().is_empty())
            .take(16)
        {
            let (part, _) = source.read_around(&[symbol.name_bytes()], &options).unwrap();
            let of_part = part.analyze(&options).unwrap();
            let found = explanation(&of_part, part.symbol(symbol.name_bytes()).unwrap());
            assert_eq!(found, explanation(&of_whole, symbol), "{name}, {symbol:?}");
            let summary =
                |analysis: &Analysis| format!("{:?} {:?}", Vec::from_iter(analysis.roots()), analysis.undefined());
            assert_eq!(summary(&of_part), summary(&of_whole), "{name}, {symbol:?}");
            dead_and_partial +=
                usize::from(!of_whole.is_live(symbol) && part.symbols().count() < whole.symbols().count());
        }
    }
    assert!(dead_and_partial > 0, "no dead symbol was explained from a part");
}

#[test]
fn a_dead_symbol_has_its_users_however_they_name_it() {
    let text = br#"
        define spir_kernel void @k() { ret void }
        define void @_Z4deadv() { ret void }
        define void @escaped() { call void @"\5FZ4deadv"()  ret void }
        define void @assembly() { call void asm "call _Z4deadv", ""()  ret void }
        define void @trap() "trap-func-name"="_Z4deadv" { ret void }
        define void @unrelated() { ret void }"#;
    let (part, _) = Source::new("", text)
        .unwrap()
        .read_around(&["_Z4deadv"], &Options::default())
        .unwrap();
    let analysis = part.analyze(&Options::default()).unwrap();
    let users: Vec<String> = analysis
        .users(part.symbol("_Z4deadv").unwrap())
        .iter()
        .map(|by| by.symbol.name())
        .collect();
    assert_eq!(users, ["escaped", "assembly", "trap"]);
    assert!(part.symbol("unrelated").is_none());
}
