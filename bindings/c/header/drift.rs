//! The committed header is the one that the source gives.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_has_not_drifted() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("../src/lib.rs"))
        .generate()
        .unwrap();
    let (path, mut generated) = (folder.join("../include/llpost.h"), Vec::new());
    bindings.write(&mut generated);
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(
        fs::read(path).unwrap() == generated,
        "run `UPDATE_HEADER=1 cargo test -p llpost-c-header`"
    );
}
