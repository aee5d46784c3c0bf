//! Whatever edit the library accepts leaves a module that LLVM accepts.

use std::fs;

use llpost::{Error, Linkage, Module, SymbolId};

use crate::files::modules_under;
use crate::tools::{assemble, check_each, release_of};

/// Symbols of the kinds that LLVM has rules for, few of which a compiler's output holds.
const AWKWARD: &str = r#"
$group = comdat any
@zero = hidden global i8 0, section "data", align 4
@grouped = linkonce_odr global i8 0, comdat($group)
@imported = external dllimport global i8
@inlined = available_externally dllimport global i8 0
@local = thread_local global i8 0
@llvm.used = appending global [1 x ptr] [ptr @zero], section "llvm.metadata"
@alias = alias void (), ptr @plain
@outer = alias void (), ptr @alias
@picked = ifunc void (), ptr @resolver
declare void @llvm.donothing()
declare ptr @llvm.threadlocal.address.p0(ptr)
declare extern_weak void @optional()
define dllexport void @plain() { ret void }
define ptr @resolver() { ret ptr @optional }
define linkonce_odr void @group() comdat align 8 {
  call void @llvm.donothing()
  call ptr @llvm.threadlocal.address.p0(ptr @local)
  ret void
}
"#;

const LINKAGES: [&str; 11] = [
    "external",
    "extern_weak",
    "private",
    "internal",
    "available_externally",
    "linkonce",
    "linkonce_odr",
    "weak",
    "weak_odr",
    "common",
    "appending",
];

type Edit = Box<dyn Fn(&mut Module, SymbolId) -> Result<(), Error> + Sync>;

/// The edits of one symbol, each with its name.
fn edits() -> Vec<(String, Edit)> {
    let mut edits: Vec<(String, Edit)> = vec![
        (
            "rename".into(),
            Box::new(|module, id| module.rename(id, format!("new {}", module.get(id).unwrap().name()))),
        ),
        (
            "add".into(),
            Box::new(|module, id| module.add_attribute(id, r#""key"="value""#)),
        ),
        (
            "take".into(),
            Box::new(|module, id| module.remove_attribute(id, "nounwind").map(drop)),
        ),
        ("remove".into(), Box::new(|module, id| module.remove(&[id]))),
    ];
    for word in LINKAGES {
        let linkage: Linkage = word.parse().unwrap();
        edits.push((word.into(), Box::new(move |module, id| module.set_linkage(id, linkage))));
    }
    edits
}

fn ids(module: &Module) -> Vec<SymbolId> {
    module.symbols().map(|symbol| symbol.id()).collect()
}

#[test]
fn each_edit_of_all_symbols_of_the_corpus_assembles() {
    check_each(&modules_under("corpus"), |path| {
        let original = Module::parse(fs::read(path).unwrap()).unwrap();
        for (name, edit) in edits() {
            let mut module = original.clone();
            let accepted = ids(&original)
                .into_iter()
                .filter(|&id| edit(&mut module, id).is_ok())
                .count();
            assert!(accepted > 0 || name != "rename");
            assemble(release_of(path), &module.to_bytes());
        }
    });
}

#[test]
fn each_edit_of_each_awkward_symbol_assembles() {
    let original = Module::parse(AWKWARD).unwrap();
    let mut edits = edits();
    for new in original.symbols() {
        let id = new.id();
        edits.push((
            format!("replace by {}", new.name()),
            Box::new(move |module, old| module.replace_uses(old, id)),
        ));
    }
    let cases: Vec<(String, &String)> = original
        .symbols()
        .flat_map(|symbol| edits.iter().map(move |(name, _)| (symbol.name(), name)))
        .collect();
    check_each(&cases, |(symbol, wanted)| {
        let (_, edit) = edits.iter().find(|(name, _)| name == *wanted).unwrap();
        let mut module = original.clone();
        match edit(&mut module, original.symbol(symbol).unwrap().id()) {
            Ok(()) => drop(assemble(22, &module.to_bytes())),
            Err(_) => assert_eq!(module.to_bytes(), original.to_bytes()),
        }
    });
}
