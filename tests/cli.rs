//! The command as a user meets it: exit status, messages, files and pipes.

#![cfg(feature = "cli")]

mod command;
#[path = "command/outputs.rs"]
mod outputs;

use std::fs;
use std::io::Read;
use std::process::Command;
use std::thread;

use command::{APP, BROKEN, Folder, Outcome, PRUNED};

/// A module of some megabytes, in which everything but the last function is live.
fn large_module() -> String {
    let function = |n: usize| {
        let convention = if n.is_multiple_of(100) {
            "spir_kernel"
        } else {
            "spir_func"
        };
        let sums: String = (0..20)
            .map(|i| format!("  %sum.{i} = add nuw nsw i{} {n}, {i}\n", n % 50 + 16))
            .collect();
        format!(
            "define {convention} void @f{n}() !x !{n} {{\n{sums}  call void @f{}()\n  ret void\n}}\n",
            (n + 1) % 4000
        ) + &format!("!{n} = !{{!\"text {n}\"}}\n")
    };
    (0..4000).map(function).collect::<String>() + "define void @dead() {\n  ret void\n}\n"
}

/// `text` as editors and shells save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{windows}").encode_utf16().flat_map(bytes).collect();
    vec![
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        format!("\u{FEFF}{text}").into(),
        text.replace(' ', "\t").into(),
        text.trim_end().into(),
        windows.into(),
    ]
}

#[test]
fn reads_a_file_or_standard_input() {
    let folder = Folder::new();
    folder.run(&["app.ll"]).prints(PRUNED);
    folder.pipe(&[], APP.as_bytes()).prints(PRUNED);
    folder.pipe(&["-", "-o", "-"], APP.as_bytes()).prints(PRUNED);
    folder.run(&["--passes=", "app.ll"]).prints(APP);
    folder.write("mein Kern ü 核.ll", APP);
    folder.run(&["mein Kern ü 核.ll"]).prints(PRUNED);
}

#[test]
fn verbose_counts_go_to_standard_error() {
    let outcome = Folder::new().run(&["-v", "--passes=dce", "app.ll"]);
    assert_eq!(
        (&*outcome.stdout, &*outcome.stderr),
        (PRUNED, "dce: 1 function removed\n")
    );
}

#[test]
fn bad_input_gets_a_place_a_line_and_a_caret() {
    let message = "broken.ll:2:13: error: `@missing` is not defined\n  call void @missing()\n            ^~~~~~~~\n";
    Folder::new().run(&["broken.ll"]).fails(1, message);
}

#[test]
fn unreadable_input_is_named() {
    let folder = Folder::new();
    folder.run(&["absent.ll"]).fails(1, "cannot read absent.ll");
    folder.run(&["."]).fails(1, "cannot read .");
    folder
        .run(&["app.ll", "--keep-file", "absent.txt"])
        .fails(1, "cannot read absent.txt");
}

#[test]
fn bad_usage_exits_2() {
    let folder = Folder::new();
    folder.run(&["--no-such-option"]).fails(2, "--no-such-option");
    folder.run(&["app.ll", "broken.ll"]).fails(2, "broken.ll");
    folder.run(&["--threads=0", "app.ll"]).fails(2, "--threads");
    folder.run(&["link"]).fails(2, "no input");
}

#[test]
fn near_names_are_suggested() {
    let folder = Folder::new();
    folder.run(&["--passes=dec", "app.ll"]).fails(2, "did you mean `dce`?");
    folder
        .run(&["--entry=saxpi", "app.ll"])
        .fails(1, "did you mean `saxpy`?");
    folder.run(&["--libary", "app.ll"]).fails(2, "--library");
}

#[test]
fn doubtful_input_gets_a_warning() {
    let folder = Folder::new();
    folder.write("empty.ll", "");
    folder
        .run(&["empty.ll"])
        .warns("; This module is empty.\n", "empty.ll is empty");
    folder.run(&["--keep=nothing*", "app.ll"]).warns(PRUNED, "nothing*");
    let no_kernel = "define void @f() {\n  ret void\n}\n";
    folder.pipe(&[], no_kernel.as_bytes()).warns(no_kernel, "--keep");
}

#[test]
fn an_option_without_effect_gets_a_warning() {
    let folder = Folder::new();
    folder
        .run(&["link", "app.ll", "--entry=saxpy"])
        .warns(APP, "--entry has no effect");
    folder
        .run(&["link", "app.ll", "--allow-undefined=*"])
        .warns(APP, "without --no-undefined");
}

#[test]
fn a_value_that_no_pass_would_apply_is_refused() {
    let folder = Folder::new();
    folder
        .run(&["app.ll", "--spec-const=size=1"])
        .fails(2, "lower-spec-constants");
    folder.run(&["app.ll", "--define=size=1"]).fails(2, "fold-constants");
}

#[test]
fn names_in_messages_stay_text() {
    let folder = Folder::new();
    let text = r#"declare void @"a\0Ab\1B[2J"() define ptx_kernel void @k() { call void @"a\0Ab\1B[2J"() ret void }"#;
    folder
        .pipe(&["link", "-", "--no-undefined"], text.as_bytes())
        .fails(1, "\n  `a\\0Ab\\1B[2J`, needed");
    folder.run(&["app.ll", "--keep=a\nb"]).warns(PRUNED, "`a\\0Ab`");
    folder.run(&["a\nb.ll"]).fails(1, "cannot read a\\0Ab.ll");
}

#[test]
fn the_variables_of_other_tools_choose_nothing() {
    let folder = Folder::new();
    let with_variables = |args: &[&str]| {
        Outcome::of(
            folder
                .command(args)
                .env("LLVM_AS", "absent-program")
                .env("LLVM_DIS", "absent-program"),
            b"",
        )
    };
    with_variables(&["app.ll", "-o", "app.bc"]).prints("");
    with_variables(&["app.bc"]).prints(PRUNED);
}

#[test]
fn check_reports_every_file_and_reads_dead_code() {
    let folder = Folder::new();
    folder.write(
        "dead.ll",
        format!("define void @dead() {{\n  retrun void\n}}\n{PRUNED}"),
    );
    folder.run(&["dead.ll"]).prints(PRUNED);
    folder.run(&["check", "app.ll"]).prints("");
    folder.pipe(&["check"], BROKEN.as_bytes()).fails(1, "<stdin>:2:13: ");
    for place in ["dead.ll:2:3: ", "broken.ll:2:13: "] {
        folder.run(&["check", "dead.ll", "app.ll", "broken.ll"]).fails(1, place);
    }
}

#[test]
fn every_command_writes_and_reads_bitcode() {
    let folder = Folder::new();
    folder.run(&["--passes=", "app.ll", "-o", "app.bc"]).prints("");
    folder.run(&["link", "app.ll", "--emit=bc", "-o", "linked"]).prints("");
    folder.run(&["split", "app.bc", "--emit=bc", "-o", "images"]).prints("");
    let image = folder
        .read("images/manifest.json")
        .split('"')
        .find(|word| word.ends_with(".bc"))
        .unwrap()
        .to_owned();
    for name in ["app.bc", "linked", &format!("images/{image}")] {
        let bytes = fs::read(folder.path(name)).unwrap();
        assert!(bytes.starts_with(b"BC\xC0\xDE"), "{name}");
        folder.pipe(&[], &bytes).prints(PRUNED);
    }
    folder.run(&["app.bc", "--emit=ll", "-o", "text.bc"]).prints("");
    assert_eq!(folder.read("text.bc"), PRUNED);
    folder
        .pipe(&["--passes=", "-o", "new.bc"], b"declare void @f() brand_new")
        .fails(1, "--llvm-as");
}

#[test]
fn arguments_may_come_from_a_file() {
    let folder = Folder::new();
    folder.write("my app.ll", APP);
    folder.write("inner", "'my app.ll'");
    for bytes in saved_forms("--keep \"unused\"\n@inner\n") {
        folder.write("arguments", bytes);
        folder.run(&["@arguments"]).prints(APP);
    }
    folder.write("endless", "@endless");
    folder.run(&["@endless"]).fails(2, "endless");
}

#[test]
fn other_formats_are_recognised() {
    let formats: [(&[u8], &str); 6] = [
        (b"BC\xC0\xDE\x35\x14\0\0", "damaged bitcode"),
        (b"\xDE\xC0\x17\x0B\0\0\0\0", "damaged bitcode"),
        (b"\x03\x02\x23\x07\0\0\x01\0", "llvm-spirv -r"),
        (b"; SPIR-V\n; Version: 1.0\n  OpCapability Kernel\n", "spirv-as"),
        (
            b"//\n// Generated by LLVM NVPTX Back-End\n//\n\n.version 7.0\n",
            "is PTX",
        ),
        (b"\x7FELF\x02\x01\x01\0", "is an ELF file"),
    ];
    for (bytes, advice) in formats {
        Folder::new().pipe(&[], bytes).fails(1, advice);
    }
}

#[test]
fn input_may_be_saved_in_any_way() {
    let folder = Folder::new();
    let latin1_comment = [b"; gr\xFC\xDF\n", APP.as_bytes()].concat();
    for bytes in saved_forms(APP).into_iter().chain([latin1_comment]) {
        folder.write("saved.ll", &bytes);
        folder.run(&["saved.ll"]).prints(PRUNED);
        folder.pipe(&[], &bytes).prints(PRUNED);
    }
    folder.pipe(&[], b"\xFF\xFE;\0x").fails(1, "UTF-16");
}

#[test]
fn a_keep_file_may_be_saved_in_any_way() {
    let folder = Folder::new();
    let latin1_comment = b"# gr\xFC\xDF\nunused\n".to_vec();
    for bytes in saved_forms("unus* \n\n# a comment\n saxpy\n")
        .into_iter()
        .chain([latin1_comment])
    {
        folder.write("keep.txt", bytes);
        folder.run(&["app.ll", "--keep-file", "keep.txt"]).prints(APP);
    }
}

#[test]
fn each_command_is_described_as_the_list_of_commands_has_it() {
    let folder = Folder::new();
    let list = folder
        .run(&["--help"])
        .stdout
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    for command in [
        "link",
        "split",
        "extract",
        "install-shims",
        "check",
        "diff",
        "why",
        "size",
        "symbols",
        "graph",
    ] {
        let help = folder.run(&[command, "--help"]).stdout;
        let description = help.lines().next().unwrap();
        assert!(
            list.contains(&format!(" {command} {description} ")),
            "{command}: {description}"
        );
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let (folder, text) = (Folder::new(), large_module());
    folder.write("large.ll", &text);
    let expected = folder.run(&["--threads=1", "--passes=dce", "large.ll"]).stdout;
    assert!(expected.len() > 2 << 20 && !expected.contains("@dead"));
    for outcome in [
        folder.run(&["--threads=7", "--passes=dce", "large.ll"]),
        folder.pipe(&["--threads=2", "--passes=dce"], text.as_bytes()),
    ] {
        assert!(outcome.stdout == expected, "{}", outcome.stderr);
    }

    folder.write("faulty.ll", text.replace("i40 ", "i40 i40 "));
    let [one, many] = ["--threads=1", "--threads=7"].map(|threads| folder.run(&["check", threads, "faulty.ll"]));
    assert_eq!(one, many);
    many.fails(1, "faulty.ll:602:");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    folder.write("large.ll", large_module());
    let mut child = folder.command(&["--passes=", "large.ll"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 6]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_output_may_name_the_input() {
    let folder = Folder::new();
    // Large enough to be mapped.
    folder.write("app.ll", format!("{APP};{}", " ".repeat(1 << 20)));
    folder.run(&["app.ll", "-o", "app.ll"]).prints("");
    assert_eq!(folder.read("app.ll"), PRUNED);
    assert_eq!(folder.names(), ["app.ll", "broken.ll"]);
}

#[test]
fn a_failed_run_leaves_the_old_output() {
    let folder = Folder::new();
    folder.run(&["broken.ll", "-o", "app.ll"]).fails(1, "@missing");
    folder.run(&["broken.ll", "-o", "new.ll"]).fails(1, "@missing");
    folder
        .run(&["link", "app.ll", "app.ll", "-o", "app.ll"])
        .fails(1, "saxpy");
    assert_eq!(folder.read("app.ll"), APP);
    assert_eq!(folder.names(), ["app.ll", "broken.ll"]);
}

#[test]
fn an_unwritable_output_is_named() {
    // Permissions would not stop the superuser.
    for path in ["absent/out.ll", "app.ll/out.ll", "."] {
        Folder::new()
            .run(&["app.ll", "-o", path])
            .fails(1, &format!("cannot write {path}"));
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    use super::*;

    #[test]
    fn input_over_2_gib_is_refused() {
        let folder = Folder::new();
        // A file of holes takes no room.
        File::create(folder.path("huge.ll"))
            .unwrap()
            .set_len((2 << 30) + 1)
            .unwrap();
        folder
            .run(&["huge.ll"])
            .fails(1, "huge.ll is larger than the limit of 2 GiB");
    }

    #[test]
    fn the_old_output_is_replaced_and_never_written_to() {
        let folder = Folder::new();
        folder.write("out.ll", "old");
        fs::set_permissions(folder.path("out.ll"), fs::Permissions::from_mode(0o640)).unwrap();
        let old = File::open(folder.path("out.ll")).unwrap();
        folder.run(&["app.ll", "-o", "out.ll"]).prints("");
        assert_eq!(
            (&*std::io::read_to_string(old).unwrap(), &*folder.read("out.ll")),
            ("old", PRUNED)
        );
        assert_eq!(
            fs::metadata(folder.path("out.ll")).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    /// A limit on the size of files kills the writer, or, if it ignores the signal, fails it as a full disk does.
    #[test]
    fn a_write_that_is_cut_short_leaves_the_old_output() {
        let folder = Folder::new();
        folder.write(
            "large.ll",
            format!("@a = global [100000 x i8] c\"{}\"", "a".repeat(100_000)),
        );
        let limited = |setup: &str| {
            let script = format!("{setup}; ulimit -c 0; ulimit -f 8; exec \"$0\" --passes= large.ll -o app.ll");
            Outcome::of(
                &mut folder.program("sh", &["-c", &script, env!("CARGO_BIN_EXE_llpost")]),
                b"",
            )
        };
        limited("trap '' XFSZ").fails(1, "cannot write app.ll");
        assert_eq!(folder.names(), ["app.ll", "broken.ll", "large.ll"]);
        assert_eq!(limited(":").status, None);
        assert_eq!(folder.read("app.ll"), APP);
    }

    #[test]
    fn a_link_is_written_through() {
        let folder = Folder::new();
        symlink("target.ll", folder.path("link.ll")).unwrap();
        for (passes, expected) in [("--passes=", APP), ("--passes=dce", PRUNED)] {
            folder.run(&[passes, "app.ll", "-o", "link.ll"]).prints("");
            assert_eq!(folder.read("target.ll"), expected);
            assert!(folder.path("link.ll").is_symlink());
        }
        symlink("loop.ll", folder.path("loop.ll")).unwrap();
        folder
            .run(&["app.ll", "-o", "loop.ll"])
            .fails(1, "cannot write loop.ll");
    }

    #[test]
    fn devices_are_written_to() {
        let folder = Folder::new();
        folder.run(&["app.ll", "-o", "/dev/null"]).prints("");
        folder.run(&["app.ll", "-o", "/dev/stdout"]).prints(PRUNED);

        // As in `>> log`.
        folder.write("log", "before\n");
        let log = File::options().append(true).open(folder.path("log")).unwrap();
        Outcome::of(folder.command(&["app.ll", "-o", "/dev/stdout"]).stdout(log), b"").prints("");
        assert_eq!(folder.read("log"), format!("before\n{PRUNED}"));
    }

    #[test]
    fn a_fifo_is_written_to() {
        let folder = Folder::new();
        let fifo = folder.path("fifo");
        assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        let reader = thread::spawn(|| fs::read_to_string(fifo).unwrap());
        folder.run(&["app.ll", "-o", "fifo"]).prints("");
        assert!(fs::metadata(folder.path("fifo")).unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), PRUNED);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_device_is_an_error() {
        let folder = Folder::new();
        folder
            .run(&["app.ll", "-o", "/dev/full"])
            .fails(1, "cannot write /dev/full");
        let full = File::options().write(true).open("/dev/full").unwrap();
        Outcome::of(folder.command(&["app.ll"]).stdout(full), b"").fails(1, "cannot write standard output");
    }
}

#[test]
fn diff_exits_as_diff_does() {
    let folder = Folder::new();
    folder.write("pruned.ll", PRUNED);
    folder.run(&["diff", "app.ll", "app.ll"]).prints("");
    folder.run(&["diff", "--passes=dce", "app.ll", "pruned.ll"]).prints("");
    let differing = Outcome {
        status: Some(1),
        stdout: "removed @unused\n".to_owned(),
        stderr: String::new(),
    };
    assert_eq!(
        folder.pipe(&["diff", "-q", "-", "pruned.ll"], APP.as_bytes()),
        differing
    );
    folder.run(&["diff", "app.ll", "broken.ll"]).fails(2, "broken.ll:2:13");
    folder
        .run(&["diff", "app.ll", "absent.ll"])
        .fails(2, "cannot read absent.ll");
}

#[test]
fn a_depfile_names_every_file_that_was_read() {
    let folder = Folder::new();
    folder.write("my lib$.ll", "define void @extra() { ret void }");
    folder.write("kept", "extra\n");
    folder.write("arguments", "--keep-file kept --lib 'my lib$.ll'");
    folder
        .run(&["link", "app.ll", "@arguments", "-o", "out.bc", "--depfile", "out.d"])
        .prints("");
    assert_eq!(
        folder.read("out.d"),
        "out.bc: \\\n  app.ll \\\n  arguments \\\n  kept \\\n  my\\ lib$$.ll\n"
    );
    folder
        .run(&["split", "app.ll", "-o", "images", "--depfile", "images.d"])
        .prints("");
    assert_eq!(folder.read("images.d"), "images/manifest.json: \\\n  app.ll\n");
    folder.run(&["app.ll", "--depfile", "out.d"]).fails(2, "--output");
}
