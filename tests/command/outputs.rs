//! A run writes all of its outputs or none.

use std::fs;

use crate::command::{APP, Folder, Outcome, PRUNED};

impl Folder {
    /// Runs the command with a standard output whose reader has left.
    fn run_into_closed_pipe(&self, args: &[&str]) -> Outcome {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Outcome::of(self.command(args).stdout(writer), b"")
    }
}

#[test]
fn one_output_that_cannot_be_written_stops_all() {
    let folder = Folder::new();
    let outputs = [("-o", "out.ll"), ("--report", "out.json"), ("--depfile", "out.d")];
    for (failing, _) in outputs {
        let mut args = vec!["app.ll"];
        for (flag, name) in outputs {
            folder.write(name, "old");
            args.extend([flag, if flag == failing { "absent/file" } else { name }]);
        }
        folder.run(&args).fails(1, "cannot write absent/file");
        assert_eq!(outputs.map(|(_, name)| folder.read(name)), ["old"; 3]);
        assert_eq!(folder.names(), ["app.ll", "broken.ll", "out.d", "out.json", "out.ll"]);
    }
}

#[test]
fn one_file_cannot_be_two_outputs() {
    let folder = Folder::new();
    folder
        .run(&["app.ll", "-o", "out", "--depfile", "./out"])
        .fails(2, "named for two outputs");
    folder
        .run(&["split", "app.ll", "-o", "images", "--report", "images/manifest.json"])
        .fails(2, "two outputs");
    assert_eq!(folder.names(), ["app.ll", "broken.ll"]);
}

#[test]
fn a_reader_that_leaves_changes_neither_files_nor_verdicts() {
    let folder = Folder::new();
    folder
        .run_into_closed_pipe(&["app.ll", "-o", "out.ll", "--report", "-"])
        .prints("");
    assert_eq!(folder.read("out.ll"), PRUNED);
    folder
        .run_into_closed_pipe(&["app.ll", "--report", "out.json"])
        .prints("");
    assert!(folder.read("out.json").contains("\"dce\""));
    assert_eq!(
        folder.run_into_closed_pipe(&["check", "--json", "broken.ll"]).status,
        Some(1)
    );
    assert_eq!(
        folder
            .run_into_closed_pipe(&["diff", "--json", "app.ll", "out.ll"])
            .status,
        Some(1)
    );
    folder
        .run_into_closed_pipe(&["diff", "--json", "app.ll", "app.ll"])
        .prints("");
}

#[test]
fn a_failed_split_leaves_the_old_images_and_their_manifest() {
    let folder = Folder::new();
    let scalable = "define ptx_kernel void @z(ptr %p) { store <vscale x 4 x i32> zeroinitializer, ptr %p ret void }";
    folder.write(
        "two.ll",
        format!("define ptx_kernel void @a(ptr %p) {{ ret void }} {scalable}"),
    );
    let contents = || {
        let files = fs::read_dir(folder.path("images"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        files
            .map(|path| (fs::read(&path).unwrap(), path))
            .collect::<std::collections::BTreeSet<_>>()
    };
    folder.run(&["split", "two.ll", "-o", "images"]).prints("");
    let before = contents();
    assert_eq!(before.len(), 3);
    folder
        .run(&["split", "two.ll", "-o", "images", "--dialect=llvm-7", "--threads=1"])
        .fails(1, "llvm-7 cannot say");
    folder.run(&["split", "broken.ll", "-o", "images"]).fails(1, "@missing");
    assert_eq!(contents(), before);
}

#[test]
fn empty_standard_input_is_an_error_and_an_empty_file_in_a_link_is_not() {
    let folder = Folder::new();
    for args in [
        &["-o", "app.ll"][..],
        &["link", "app.ll", "-", "-o", "app.ll"],
        &["check"],
    ] {
        folder.run(args).fails(1, "<stdin> is empty");
    }
    assert_eq!(folder.read("app.ll"), APP);
    folder.write("empty.ll", "");
    folder
        .run(&["link", "app.ll", "empty.ll"])
        .warns(APP, "empty.ll is empty");
}

#[cfg(unix)]
#[test]
fn a_depfile_refuses_the_names_that_make_or_ninja_would_misread() {
    let folder = Folder::new();
    for name in [
        "a=b.ll", "a;b.ll", "a|b.ll", "a\\ b.ll", "a*.ll", "a[1].ll", "~a.ll", "lib(a)", "a\tb.ll",
    ] {
        folder.write(name, APP);
        folder
            .run(&[name, "-o", "out.ll", "--depfile", "out.d"])
            .fails(1, "--depfile cannot name");
    }
    folder
        .run(&["app.ll", "-o", "50%.ll", "--depfile", "out.d"])
        .fails(1, "--depfile cannot name");
    assert!(!folder.path("out.ll").exists() && !folder.path("out.d").exists());
}

#[test]
fn split_says_which_variable_keeps_kernels_together() {
    let folder = Folder::new();
    let kernel =
        |name: &str| format!("define ptx_kernel void @{name}() {{ store i32 1, ptr @_ZN2ns5countE ret void }}");
    folder.write(
        "shared.ll",
        format!("@_ZN2ns5countE = global i32 0 {} {}", kernel("a"), kernel("b")),
    );
    let images = |folder_name: &str| {
        folder
            .read(&format!("{folder_name}/manifest.json"))
            .matches("\"file\"")
            .count()
    };

    let said = folder.run(&["split", "shared.ll", "-v", "-o", "tied"]).stderr;
    assert!(said.contains("because they share `_ZN2ns5countE`"), "{said}");
    assert_eq!(images("tied"), 1);
    folder
        .run(&["split", "shared.ll", "--copy-variable", "ns::*", "-o", "apart"])
        .prints("");
    assert_eq!(images("apart"), 2);
    folder
        .run(&["split", "shared.ll", "--copy-variable", "x", "-o", "tied"])
        .warns("", "--copy-variable `x` matches no");
}
