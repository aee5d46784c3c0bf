//! LLVM accepts whatever llpost makes of the corpus.

use std::collections::BTreeSet;
use std::fs;

use llpost::Pass;

use crate::files::modules_under;
use crate::tools::{assemble, canonical, check_each, llpost, release_of};

#[test]
fn no_passes_leave_a_module_as_it_was() {
    check_each(&modules_under("corpus"), |path| {
        let (input, release) = (fs::read(path).unwrap(), release_of(path));
        assert_eq!(
            canonical(release, &llpost(&["--passes="], &input)),
            canonical(release, &input)
        );
    });
}

#[test]
fn every_result_assembles_silently() {
    check_each(&modules_under("corpus"), |path| {
        let input = fs::read(path).unwrap();
        // `lower-esimd` refuses typed pointers.
        let passes = Pass::ALL
            .iter()
            .filter(|&&pass| pass != Pass::LowerEsimd || release_of(path) > 15);
        let pipelines = passes.map(|pass| pass.name()).chain(["default"]);
        // Most passes leave most files alone, and one look at each text is enough.
        let results: BTreeSet<Vec<u8>> = pipelines.map(|passes| llpost(&["--passes", passes], &input)).collect();
        for result in results {
            assemble(release_of(path), &result);
        }
    });
}
