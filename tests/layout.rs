//! The shape of the source, as docs/architecture.md gives it.

use std::fs;
use std::path::{Path, PathBuf};

/// Each row may import from itself and from the rows before it. Names in one row may not import each other.
const LAYERS: &[&[&str]] = &[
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
    paths.flat_map(|path| if path.is_dir() { sources_under(&path) } else { vec![path] }).collect()
}

fn row_of(layer: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&layer))
}

/// The first word of each path that starts at `crate::`, outside comments.
fn imports(source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let word = |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let mut found = Vec::new();
    for rest in code.split("crate::").skip(1) {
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
            for import in imports(&fs::read_to_string(&path).unwrap()) {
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
    assert!(fs::read_to_string(project_path("docs/write-a-pass.md")).unwrap().contains(code));
}
