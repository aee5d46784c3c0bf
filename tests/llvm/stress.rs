//! LLVM cannot tell a module of `llvm-stress` from what llpost prints of it.

use llpost::Module;

use crate::tools::{canonical, check_each, silently, text};

const MODULES: u32 = 1000;

/// The lines without comments, which `llvm-stress` puts in no string.
fn code(module: &str) -> Vec<&str> {
    module
        .lines()
        .filter_map(|line| line.split(';').next())
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .collect()
}

#[test]
fn random_modules_round_trip() {
    check_each(&Vec::from_iter(0..MODULES), |seed| {
        // One release with typed pointers, and one with opaque ones.
        let release = if seed % 2 == 0 { 14 } else { 22 };
        let generated = silently(
            &format!("llvm-stress-{release}"),
            &[&format!("-seed={seed}"), "-size=100"],
            &[],
        );
        let printed = Module::parse(&generated).unwrap().to_bytes();
        if seed % 25 == 0 {
            assert_eq!(canonical(release, &printed), canonical(release, &generated));
        }
        // LLVM's own text comes back line for line, which is a stricter test than the one above, and far cheaper.
        assert_eq!(code(&text(printed)), code(&text(generated)));
    });
}
