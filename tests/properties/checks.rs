//! What must hold for any bytes at all. The property tests and the targets in `fuzz/` share these checks.
//! Each panics if a property is broken, and so of course if the library does.

use llpost::{Error, ErrorKind, Module, Options, Pass, Pipeline, Report, Source, SplitBy, SplitOptions, Used};

/// How many different sets of options [`pipeline`] has.
const VARIANTS: usize = 6;

/// The line that parts the modules in an input of [`linker`]. It is a comment to the other checks.
pub const SEPARATOR: &[u8] = b";---";

/// Every check, with every set of options.
pub fn all(text: &[u8]) {
    reader(text);
    (0..VARIANTS).for_each(|variant| pipeline(text, variant));
    linker(text);
    bitcode(text);
}

/// Bitcode is refused with its place, or gives a module that is safe to print, prune, verify and write.
pub fn bitcode(bytes: &[u8]) {
    let Ok(source) = Source::new("<input>", bytes) else {
        return;
    };
    let mut options = Options::default();
    options.library = bytes.len().is_multiple_of(8);
    let skipping = source.run(&Pipeline::new([Pass::Dce]), &options);
    let mut whole = match Module::parse(bytes) {
        Ok(whole) => whole,
        Err(error) => {
            return assert!(
                error.kind() != ErrorKind::Bitcode || error.message().contains(" at byte "),
                "{error}"
            );
        }
    };
    whole.to_bytes();
    if whole.verify(&options).is_err() {
        let _ = whole.to_bitcode(&options);
        return drop(whole.run(&Pipeline::default(), &options));
    }
    write_and_read_back(&whole);
    if let (Ok((skipping, _)), Ok(_)) = (skipping, whole.run(&Pipeline::new([Pass::Dce]), &options)) {
        let names = |module: &Module| module.symbols().map(|symbol| symbol.name()).collect::<Vec<_>>();
        assert_eq!(names(&skipping), names(&whole), "skipping dead symbols");
    }
}

/// A valid module is refused by name, or its bitcode can be read.
fn write_and_read_back(module: &Module) {
    match module.to_bitcode(&Options::default()) {
        Ok(bitcode) => match Module::parse(bitcode) {
            Ok(read) => assert_eq!(
                read.symbols().filter(|symbol| symbol.is_definition()).count(),
                module.symbols().filter(|symbol| symbol.is_definition()).count()
            ),
            Err(error) => {
                assert!(
                    error.kind() == ErrorKind::Limit,
                    "{error}\n{}",
                    String::from_utf8_lossy(&module.to_bytes())
                )
            }
        },
        Err(error) => assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}"),
    }
}

/// A fault's place is in the text, and what is accepted prints as text that prints as itself.
pub fn reader(text: &[u8]) {
    match Module::parse(text) {
        Ok(module) => {
            let printed = module.to_bytes();
            assert_same(
                &read_back(&module, "printing").to_bytes(),
                &printed,
                "printing a second time",
            );
        }
        Err(error) => assert_well_placed(&error, text),
    }
    if let Ok(source) = Source::read("<input>", text)
        && let Err(error) = source.run(&Pipeline::new([Pass::Dce]), &Options::default())
    {
        assert_well_placed(&error, text);
    }
}

/// Skipping dead items equals a full parse, and what every pass and every split gives can be read again.
/// `variant` chooses the options.
pub fn pipeline(text: &[u8], variant: usize) {
    let Ok(source) = Source::new("<input>", text) else {
        return;
    };
    let options = options(text, variant);
    let skipping = outcome(&source.run(&Pipeline::new([Pass::Dce]), &options));
    let mut verifying = options.clone();
    verifying.verify = true;
    if let Err(error) = source.run(&Pipeline::new([]), &verifying) {
        error.faults().for_each(|fault| assert_well_placed(fault, text));
    }
    let Ok(whole) = Module::parse(text) else { return };

    if skipping != outcome_of_pruning(whole.clone(), &options) {
        // If a text mixes the spellings of two releases, what is read of it decides. Nothing else may differ.
        let settled = with_settled_spellings(text, &whole);
        let skipping = Source::new("<input>", &settled[..])
            .unwrap()
            .run(&Pipeline::new([Pass::Dce]), &options);
        let full = outcome_of_pruning(Module::parse(&settled).unwrap(), &options);
        assert_same(&outcome(&skipping), &full, "skipping dead items");
    }

    let is_valid = whole.verify(&options).is_ok();
    if is_valid {
        write_and_read_back(&whole);
    } else {
        let _ = whole.to_bitcode(&options);
    }
    assert_eq!(whole.differences(&whole), []);
    // What only some releases refuse is a warning.
    if whole.verify(&options).is_ok_and(|warnings| warnings.is_empty()) {
        convert(whole.clone(), variant);
        extract(&source, &whole, variant);
    }
    let mut module = whole.clone();
    // `dce` goes last, so that the others meet all of the input.
    for &pass in Pass::ALL.iter().rev() {
        // A pass may refuse, but must leave the module whole.
        let _ = module.run(&Pipeline::new([pass]), &options);
        if is_valid {
            assert_valid(&module, pass.name());
        }
    }
    read_back(&module, "the passes");

    let mut how = SplitOptions::default();
    how.by = [SplitBy::Kernel, SplitBy::Source, SplitBy::None][variant % 3];
    how.esimd = variant.is_multiple_of(2);
    if let Ok(split) = whole.split(&how, &options) {
        for image in split.images() {
            let image = read_back(&image.module(), "splitting");
            if is_valid {
                assert_valid(&image, "splitting");
            }
        }
    }
}

/// A valid module is refused by name, or is valid in the other dialect.
fn convert(mut module: Module, variant: usize) {
    let dialect = ["llvm-7", "llvm-14", "llvm-17", "llvm-22", "nvvm-7", "nvvm-20"][variant % VARIANTS];
    if module.convert(dialect.parse().unwrap(), &Options::default()).is_ok() {
        assert_valid(&read_back(&module, dialect), dialect);
        write_and_read_back(&module);
    }
}

/// An extract of a valid module is valid.
fn extract(source: &Source, whole: &Module, variant: usize) {
    let Some(symbol) = whole
        .symbols()
        .filter(|symbol| symbol.is_definition())
        .nth(variant % VARIANTS)
    else {
        return;
    };
    let used = if variant.is_multiple_of(2) {
        Used::Declared
    } else {
        Used::Defined
    };
    if let Ok((part, _)) = source.extract(&[symbol.name()], used, &Options::default()) {
        assert_valid(&read_back(&part, "extracting"), "extracting");
    }
}

/// What the linker gives can be read again, whether the last module is a program or a library.
/// A text without a [`SEPARATOR`] is linked with itself.
pub fn linker(text: &[u8]) {
    let mut parts = vec![Vec::new()];
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if line.starts_with(SEPARATOR) {
            parts.push(Vec::new());
        }
        parts.last_mut().unwrap().extend(line);
    }
    if parts.len() == 1 {
        parts.push(text.to_vec());
    }
    let (last, others) = parts.split_last().unwrap();
    let Ok(programs) = others.iter().map(Module::parse).collect::<Result<Vec<_>, _>>() else {
        return;
    };
    let are_valid = parts
        .iter()
        .all(|part| Module::parse(part).is_ok_and(|module| module.verify(&Options::default()).is_ok()));
    let check = |programs: Vec<Module>, libraries: &[&Source]| {
        let options = Options::default();
        let Ok((mut linked, _)) = llpost::link(programs, libraries, &options) else {
            return;
        };
        if are_valid {
            assert_valid(&linked, "linking");
        }
        read_back(&linked, "linking");
        let _ = linked.require_defined(&[], &options);
        let _ = linked.run(&Pipeline::default(), &options);
        read_back(&linked, "the passes after linking");
    };
    if let Ok(library) = Source::new("library", last) {
        check(programs.clone(), &[&library]);
    }
    if let Ok(program) = Module::parse(last) {
        check([programs, vec![program]].concat(), &[]);
    }
}

fn options(text: &[u8], variant: usize) -> Options {
    let text = String::from_utf8_lossy(text);
    let name = |line: &str| Some(line.split_once('@')?.1.split_once('(')?.0.trim_matches('"').to_owned());
    let mut definitions = text.lines().filter(|line| line.starts_with("define"));
    let mut options = Options::default();
    match variant % VARIANTS {
        0 => {}
        1 => options.library = true,
        2 => options.sycl_external = true,
        3 => options.keep.extend(definitions.next_back().and_then(name)),
        4 => options
            .entries
            .extend(definitions.find(|line| line.contains("_kernel ")).and_then(name)),
        _ => options.spec_constant_mode = llpost::SpecConstantMode::Emulation,
    }
    options
}

/// All that a user sees of a run.
fn outcome(result: &Result<(Module, Report), Error>) -> Vec<u8> {
    match result {
        Ok((module, report)) => {
            let counts: Vec<String> = report.passes.iter().map(ToString::to_string).collect();
            // Only a `Source` knows that it was empty.
            let warnings: Vec<_> = report
                .warnings
                .iter()
                .filter(|warning| warning.kind != llpost::WarningKind::EmptyInput)
                .collect();
            [module.to_bytes(), format!("{counts:?}\n{warnings:?}").into_bytes()].concat()
        }
        Err(error) => error.to_string().into_bytes(),
    }
}

fn outcome_of_pruning(mut module: Module, options: &Options) -> Vec<u8> {
    outcome(
        &module
            .run(&Pipeline::new([Pass::Dce]), options)
            .map(|report| (module, report)),
    )
}

/// The text of `whole` with a live node that has each spelling that prevails in a mix, so that dead code has no say.
fn with_settled_spellings(text: &[u8], whole: &Module) -> Vec<u8> {
    let ends_word = |byte: &u8| b" \n,()<>[]".contains(byte);
    let has_opaque_pointers = whole.to_bytes().split(ends_word).any(|word| word == b"ptr");
    let pointer = if has_opaque_pointers { ", ptr null" } else { "" };
    let spellings = format!(r#"!"\5C", <2 x i8> splat (i8 1), float f0x3F800000{pointer}"#);
    [
        text,
        format!("\n!spellings = !{{!987654321}}\n!987654321 = !{{{spellings}}}\n").as_bytes(),
    ]
    .concat()
}

fn assert_valid(module: &Module, step: &str) {
    if let Err(error) = module.verify(&Options::default()) {
        panic!(
            "{step} made a valid module invalid: {error}\n{}",
            String::from_utf8_lossy(&module.to_bytes())
        );
    }
}

fn read_back(module: &Module, step: &str) -> Module {
    let text = module.to_bytes();
    Module::parse(&text).unwrap_or_else(|error| {
        panic!(
            "{step} gave unreadable text: {error}\n{}",
            String::from_utf8_lossy(&text)
        )
    })
}

fn assert_same(found: &[u8], expected: &[u8], step: &str) {
    let show = String::from_utf8_lossy;
    assert!(
        found == expected,
        "{step} gave other text:\n{}\ninstead of:\n{}",
        show(found),
        show(expected)
    );
}

fn assert_well_placed(error: &Error, text: &[u8]) {
    let Some(place) = error.location() else { return };
    let lines = text.iter().filter(|&&byte| byte == b'\n').count() + 1;
    assert!(
        (1..=lines).contains(&(place.line as usize)) && place.column >= 1,
        "misplaced: {error}"
    );
    assert!(
        place.excerpt.get(place.highlight.clone()).is_some(),
        "the highlight is outside the excerpt: {error}"
    );
}
