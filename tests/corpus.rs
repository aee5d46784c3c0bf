//! What the passes make of the corpus and the cases, through the library. These tests need no LLVM.

mod files;

use std::fs;

use llpost::{Module, Options, Pass, Pipeline, Report, Source};

use self::files::modules_under;

/// The name and text of every corpus file and every case that is one module.
fn inputs() -> Vec<(String, Vec<u8>)> {
    let paths = modules_under("corpus").into_iter().chain(modules_under("tests/cases"));
    let mut inputs: Vec<_> = paths
        .map(|path| (path.display().to_string(), fs::read(path).unwrap()))
        .collect();
    inputs.retain(|(_, text)| !String::from_utf8_lossy(text).contains("RUN: split-file"));
    // Some cases have only commands, which make their own input.
    inputs.retain(|(_, text)| {
        text.split(|&byte| byte == b'\n')
            .any(|line| !matches!(line, [] | [b';', ..]))
    });
    assert!(inputs.len() > 40, "inputs are missing");
    inputs
}

fn printed(module: &Module) -> String {
    module.to_bytes().escape_ascii().to_string().replace("\\n", "\n")
}

fn pass_lines(report: &Report) -> Vec<String> {
    report.passes.iter().map(ToString::to_string).collect()
}

/// Each way to choose roots, with names that `text` defines.
fn root_choices(text: &[u8]) -> Vec<Options> {
    let text = String::from_utf8_lossy(text);
    let name = |line: &str| Some(line.split_once('@')?.1.split_once('(')?.0.trim_matches('"').to_owned());
    let definitions = || text.lines().filter(|line| line.starts_with("define"));
    let mut choices = vec![Options::default(); 5];
    choices[1].library = true;
    choices[2].sycl_external = true;
    choices[3].keep.extend(definitions().next_back().and_then(name));
    choices[4]
        .entries
        .extend(definitions().find(|line| line.contains("_kernel ")).and_then(name));
    choices
}

#[test]
fn the_default_pipeline_matches_its_snapshots() {
    for path in modules_under("corpus") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let source = Source::new(name, fs::read(&path).unwrap()).unwrap();
        let (module, report) = source.run(&Pipeline::default(), &Options::default()).unwrap();
        let warnings = report.warnings.iter().map(|warning| format!("warning: {warning}"));
        let header: String = pass_lines(&report)
            .into_iter()
            .chain(warnings)
            .map(|line| format!("; {line}\n"))
            .collect();
        let snapshot = header + "\n" + &String::from_utf8(module.to_bytes()).unwrap();
        insta::with_settings!({ snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, snapshot);
        });
    }
}

#[test]
fn skipping_dead_items_equals_a_full_parse() {
    for (name, text) in inputs() {
        let (source, whole) = (Source::new("<input>", &text).unwrap(), Module::parse(&text).unwrap());
        for options in root_choices(&text) {
            for pipeline in [Pipeline::new([Pass::Dce]), Pipeline::default()] {
                let mut module = whole.clone();
                let full = module
                    .run(&pipeline, &options)
                    .map(|report| (printed(&module), pass_lines(&report), report.warnings));
                let skipping = source
                    .run(&pipeline, &options)
                    .map(|(module, report)| (printed(&module), pass_lines(&report), report.warnings));
                let [full, skipping] = [full, skipping].map(|result| result.map_err(|error| error.to_string()));
                assert_eq!(skipping, full, "{name}, {pipeline}, {options:?}");
            }
        }
    }
}

#[test]
fn a_second_run_changes_nothing() {
    let apply = |text: &[u8], pipeline: &Pipeline| {
        let mut module = Module::parse(text).unwrap();
        if let Err(error) = module.run(pipeline, &Options::default()) {
            let refusals = ["is ESIMD code with typed pointers", "but an earlier read takes it as"];
            assert!(
                refusals.iter().any(|refusal| error.to_string().contains(refusal)),
                "{error}"
            );
        }
        module
    };
    for (name, text) in inputs() {
        for pipeline in Pass::ALL
            .iter()
            .map(|&pass| Pipeline::new([pass]))
            .chain([Pipeline::default()])
        {
            let once = apply(&text, &pipeline);
            assert_eq!(
                printed(&apply(&once.to_bytes(), &pipeline)),
                printed(&once),
                "{name}, {pipeline}"
            );
        }
    }
}
