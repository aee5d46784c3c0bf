//! The committed header is the one that the source gives, and so are the struct layouts of the JavaScript wrapper.

use std::path::Path;
use std::{env, fs};

const LAYOUTS_START: &str = "const STRUCTS = {\n";
const LAYOUTS_END: &str = "\n};\n";

fn header() -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("../src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);
    String::from_utf8(generated).unwrap()
}

fn expect_file(relative: &str, generate: impl FnOnce(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(relative);
    let generated = generate(&fs::read_to_string(&path).unwrap());
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == generated,
        "run `UPDATE_HEADER=1 cargo test -p llpost-c-header`"
    );
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut result = words.next().unwrap().to_owned();
    for word in words {
        result += &(word[..1].to_uppercase() + &word[1..]);
    }
    result
}

/// What the wrapper calls a C type, and whether the next field is its length.
fn field_type(c_type: &str) -> (String, bool) {
    if let Some(element) = c_type.strip_suffix("const *") {
        return (format!("[{}]", field_type(element).0), true);
    }
    let name = match c_type {
        "const char *" => "string",
        "uint8_t *" | "const uint8_t *" => return ("\"bytes\"".to_owned(), true),
        "bool " => "bool",
        "uint32_t " | "size_t " => "u32",
        "uint64_t " => "u64",
        "int64_t " => "i64",
        _ => c_type
            .strip_prefix("const struct Llpost")
            .and_then(|rest| rest.strip_suffix(" *"))
            .unwrap_or_else(|| panic!("the wrapper cannot read a `{c_type}`")),
    };
    (format!("\"{name}\""), false)
}

/// One line for each struct that the header spells out.
fn layouts(header: &str) -> String {
    let mut structs = Vec::new();
    for definition in header.split("\ntypedef struct Llpost").skip(1) {
        let Some((name, body)) = definition.split_once(" {\n").filter(|(name, _)| !name.contains(';')) else {
            continue;
        };
        let lines = body.lines().take_while(|line| !line.starts_with('}')).map(str::trim);
        let mut declarations = lines
            .filter(|line| !line.starts_with(['/', '*']))
            .filter_map(|line| line.strip_suffix(';'));
        let mut fields = Vec::new();
        while let Some(declaration) = declarations.next() {
            let (c_type, field) = declaration.split_at(declaration.rfind([' ', '*']).unwrap() + 1);
            let (ty, has_length) = field_type(c_type);
            assert!(
                !has_length || declarations.next().is_some_and(|next| next.starts_with("size_t ")),
                "{name}.{field} has no length"
            );
            fields.push(format!("{}: {ty}", camel_case(field)));
        }
        structs.push(format!("  {name}: {{ {} }},", fields.join(", ")));
    }
    structs.join("\n")
}

#[test]
fn the_header_has_not_drifted() {
    expect_file("../include/llpost.h", |_| header());
}

#[test]
fn the_wrapper_has_the_layouts_of_the_header() {
    expect_file("../../wasm/llpost.mjs", |wrapper| {
        let (before, rest) = wrapper.split_once(LAYOUTS_START).unwrap();
        let (_, after) = rest.split_once(LAYOUTS_END).unwrap();
        [before, LAYOUTS_START, &layouts(&header()), LAYOUTS_END, after].concat()
    });
}
