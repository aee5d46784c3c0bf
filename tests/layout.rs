//! The shape of the source, as docs/architecture.md gives it.

use std::fs;
use std::path::{Path, PathBuf};

/// Each row may import from itself and from the rows before it. Names in one row may not import each other.
const LAYERS: &[&[&str]] = &[
    &["llvm"],
    &["ir"],
    &["text", "bitcode"],
    &["gpu", "diff"],
    &["analysis"],
    &["verify"],
    &["transform"],
    &["dialect"],
    &["passes"],
    &["load"],
    &["link", "split"],
    &["sycl"],
    &["pipeline"],
    &["api"],
];

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn sources_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                sources_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

fn row_of(layer: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&layer))
}

/// The first word of each path that starts with `prefix`, outside comments.
fn imports_from(source: &str, prefix: &str) -> Vec<String> {
    let code: String = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    let word = |text: &str| {
        text.trim_start()
            .chars()
            .take_while(|c| c.is_alphanumeric() || *c == '_')
            .collect()
    };
    let mut found = Vec::new();
    for rest in code.split(prefix).skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => found.extend(list.split(';').next().unwrap().split(',').map(word)),
            None => found.push(word(rest)),
        }
    }
    found
}

#[test]
fn imports_go_one_way() {
    let (mut wrong, mut between_layers) = (Vec::new(), 0);
    for entry in fs::read_dir(project_path("src")).unwrap() {
        let folder = entry.unwrap().path();
        let layer = folder.file_name().unwrap().to_str().unwrap();
        if !folder.is_dir() || layer == "bin" {
            continue;
        }
        let row = row_of(layer).unwrap_or_else(|| panic!("src/{layer} has no row"));
        for path in sources_under(&folder) {
            for import in imports_from(&fs::read_to_string(&path).unwrap(), "crate::") {
                let Some(other) = row_of(&import) else { continue };
                between_layers += 1;
                if other >= row && import != layer {
                    wrong.push(format!("{} imports {import}", path.display()));
                }
            }
        }
    }
    assert!(between_layers > 100, "the imports were not found");
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_guide_shows_the_example_that_is_tested() {
    let example = fs::read_to_string(project_path("src/passes/example.rs")).unwrap();
    let code = &example[example.find("pub fn run").unwrap()..];
    assert!(
        fs::read_to_string(project_path("docs/architecture.md"))
            .unwrap()
            .contains(code)
    );
}

#[test]
fn the_docs_list_the_kinds_of_warning_that_llpost_gives() {
    let definition = project_path("src/warning.rs");
    let others = sources_under(&project_path("src"))
        .into_iter()
        .filter(|path| *path != definition);
    let code: String = others.map(|path| fs::read_to_string(path).unwrap()).collect();
    let code: String = code.split_whitespace().collect();

    // Each arm of `WarningKind::name` has the form `Self::EmptyInput => "empty input",`.
    let definition = fs::read_to_string(definition).unwrap();
    let mut given = Vec::new();
    for arm in definition.lines().filter_map(|line| line.trim().strip_prefix("Self::")) {
        let (variant, name) = arm.split_once(" => ").unwrap();
        if code.contains(&format!("WarningKind::{variant}.saying(")) {
            given.push(name.trim_matches(['"', ',']));
        }
    }

    let page = fs::read_to_string(project_path("docs/json.md")).unwrap();
    let row = page
        .lines()
        .find_map(|line| line.strip_prefix("| a warning's `kind` |"))
        .unwrap();
    let listed: Vec<&str> = row.split('`').skip(1).step_by(2).collect();
    assert_eq!(listed, given);
}

/// The files and folders of `src/dialect/`. Each may import only those before it.
const DIALECT_PARTS: &[&str] = &[
    "name",
    "walks",
    "survey",
    "builder",
    "freezing",
    "substitution",
    "conversion",
    "rewrites/types",
    "rewrites/header",
    "rewrites/unknown",
    "rewrites/layouts",
    "rewrites/attributes",
    "rewrites/promises",
    "rewrites/denormals",
    "rewrites/string_attributes",
    "rewrites/progress",
    "rewrites/qualifiers",
    "rewrites/attachments",
    "rewrites/kernels",
    "rewrites/ptx",
    "rewrites/intrinsics",
    "rewrites/assumptions",
    "rewrites/bytes",
    "rewrites/short_floats",
    "rewrites/bfloat",
    "rewrites/debug",
    "rewrites/stricter",
    "rewrites/expressions",
    "rewrites/constants",
    "rewrites/instructions",
    "rewrites/atomics",
    "rewrites/partial_words",
    "rewrites/remainders",
    "rewrites/unselected",
    "rewrites/amdgpu",
    "rewrites/nvptx",
    "rewrites/images",
    "rewrites/pointers",
    "rewrites/nvvm",
    "rewrites/math_library",
    "table",
];

#[test]
fn the_parts_of_the_dialects_import_each_other_one_way() {
    let folder = project_path("src/dialect");
    let (mut wrong, mut seen) = (Vec::new(), 0);
    for path in sources_under(&folder) {
        let relative = path.strip_prefix(&folder).unwrap().with_extension("");
        if relative == Path::new("mod") || relative == Path::new("rewrites/mod") {
            continue;
        }
        let position = DIALECT_PARTS.iter().position(|part| relative.starts_with(part));
        let position = position.unwrap_or_else(|| panic!("{} is not listed", path.display()));
        let source = fs::read_to_string(&path).unwrap();
        let mut imported = imports_from(&source, "crate::dialect::");
        imported.extend(imports_from(&source, "rewrites::"));
        // Inside a folder, `super` is that folder.
        if relative == Path::new(DIALECT_PARTS[position]) || relative.ends_with("mod") {
            imported.extend(imports_from(&source, "super::"));
        }
        for import in imported {
            let Some(other) = DIALECT_PARTS.iter().position(|part| Path::new(part).ends_with(&import)) else {
                continue;
            };
            seen += 1;
            if other > position {
                wrong.push(format!("{} imports {import}", path.display()));
            }
        }
    }
    assert!(seen > 50, "the imports were not found");
    assert!(wrong.is_empty(), "{wrong:#?}");
}
