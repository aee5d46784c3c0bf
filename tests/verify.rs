//! The verifier names each fault with its place. `tests/llvm/verifier.rs` holds the same modules against LLVM.

mod invalid;

use llpost::{Error, ErrorKind, Options, Pipeline, Report, Source, WarningKind};

fn check(text: &str) -> Result<Report, Error> {
    let mut options = Options::default();
    options.verify = true;
    Ok(Source::new("a.ll", text)?.run(&Pipeline::new([]), &options)?.1)
}

#[test]
fn each_fault_is_named_and_pointed_at() {
    for case in invalid::cases() {
        let error = check(&case.text).expect_err(&case.text);
        let place = error.location().unwrap_or_else(|| panic!("{error} has no place"));
        assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
        assert!(error.message().contains(case.words), "{error}\n{}", case.text);
        assert_eq!(&place.excerpt[place.highlight.clone()], case.culprit, "{error}");
    }
}

#[test]
fn a_fault_names_the_other_place() {
    let error = check("define void @f() {\n  %x = add i8 1, 2\n  %y = add i32 %x, 2\n  ret void\n}").unwrap_err();
    let (note, definition) = error.related().unwrap();
    assert_eq!(
        (error.location().unwrap().line, note, definition.line),
        (3, "it is defined here", 2)
    );
    let error = check("define void @f() {\n  %x = add i8 1, 2\n  %x = add i8 1, 2\n  ret void\n}").unwrap_err();
    assert_eq!(error.related().unwrap().1.line, 2);
}

#[test]
fn faults_of_all_kinds_come_in_one_run() {
    let text = "define i8 @a() { ret i8 %nothing }\ndefine i8 @b() { ret i32 0 }\ndefine i8 @c() { add i8 1, 2 }\n@d = global i8 1.0";
    let lines: Vec<u32> = check(text)
        .unwrap_err()
        .faults()
        .map(|fault| fault.location().unwrap().line)
        .collect();
    assert_eq!(lines, [1, 2, 3, 4]);
    let many: String = (0..100)
        .map(|index| format!("define i8 @f{index}() {{ ret void }}\n"))
        .collect();
    assert_eq!(check(&many).unwrap_err().faults().count(), 20);
}

#[test]
fn names_are_not_called_undefined_when_the_rest_of_the_text_is_lost() {
    let (before, after) = ("@a = global ptr @b, !kind !0\n", "\n@b = global i8 0\n!0 = !{}\n");
    let open_brackets = [
        "define void @f() { ret void",
        "declare void @f((i8)",
        "@c = global [1 x i8] [i8 0",
    ];
    let cuts = [
        "define void @f() { ret",
        "@c = global",
        "@c = global [1 x i8] c\"",
        "/* ",
        "!1 = !",
    ];
    let broken = open_brackets.map(|item| format!("{before}{item}{after}"));
    for text in broken.into_iter().chain(cuts.map(|item| format!("{before}{item}"))) {
        let error = check(&text).unwrap_err();
        assert_eq!(error.faults().count(), 1, "{text}");
        assert!(!error.message().contains("is not defined"), "{error}");
    }
}

#[test]
fn an_intrinsic_for_arithmetic_must_have_its_signature_once_it_is_called() {
    let declaration = "declare i32 @llvm.fabs.i32(i32)\n";
    check(declaration).unwrap();
    let call = "define void @f() { call i32 @llvm.fabs.i32(i32 0) ret void }";
    let error = check(&format!("{declaration}{call}")).unwrap_err();
    assert!(
        error
            .message()
            .contains("`llvm.fabs` is declared wrongly: its result has the wrong type"),
        "{error}"
    );
    // LLVM upgrades this old form.
    check("declare i8 @llvm.ctlz.i8(i8)\ndefine void @f() { call i8 @llvm.ctlz.i8(i8 0) ret void }").unwrap();
}

#[test]
fn what_only_later_releases_refuse_is_a_warning() {
    let text = "define spir_kernel void @k() { call spir_kernel void @k() ret void }";
    assert_eq!(check(text).unwrap().warnings[0].kind, WarningKind::Release);
}

#[test]
fn a_large_module_gives_its_first_twenty_warnings() {
    let kernel = |index| format!("define spir_kernel void @k{index}() {{ call spir_kernel void @k0() ret void }}\n");
    let warnings = check(&(0..1000).map(kernel).collect::<String>()).unwrap().warnings;
    assert_eq!(warnings.len(), 20);
    assert!(warnings[19].to_string().starts_with("a.ll:20:"), "{}", warnings[19]);
}

#[test]
fn unreachable_code_and_unknown_words_pass() {
    check("define void @f() newattr { ret void dead: %x = add i8 %y, 1  %y = add i8 %x, 1  br label %dead }").unwrap();
    check("declare void @llvm.new(i8)  define void @f() { call void @llvm.new(i8 1), !new !{}  ret void }").unwrap();
}
