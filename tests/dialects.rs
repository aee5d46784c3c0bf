//! Conversions through the library. tests/llvm/dialects.rs and tests/cases/dialects have LLVM judge the results.

mod files;

use std::fs;

use llpost::{Dialect, ErrorKind, Module, Options, WarningKind};

use self::files::modules_under;

/// The text and the warnings of a conversion.
fn convert(text: &str, dialect: &str) -> (String, Vec<String>) {
    let mut module = Module::parse(text).unwrap();
    let warnings = module.convert(dialect.parse().unwrap(), &Options::default()).unwrap();
    module.verify(&Options::default()).unwrap();
    assert!(warnings.iter().all(|warning| warning.kind == WarningKind::Dialect));
    (
        String::from_utf8(module.to_bytes()).unwrap(),
        warnings.into_iter().map(|warning| warning.message).collect(),
    )
}

fn refusal(text: &str, dialect: &str) -> String {
    let error = Module::parse(text)
        .unwrap()
        .convert(dialect.parse().unwrap(), &Options::default())
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    error.to_string()
}

#[test]
fn the_corpus_goes_to_every_dialect_and_stays_there() {
    for path in modules_under("corpus") {
        let original = Module::parse(fs::read(&path).unwrap()).unwrap();
        for dialect in Dialect::all() {
            let (mut module, place) = (original.clone(), format!("{} as {dialect}", path.display()));
            module.convert(dialect, &Options::default()).expect(&place);
            module.verify(&Options::default()).expect(&place);
            Module::parse(module.to_bytes()).expect(&place);
            // Only bitcode states its release. A text may be of a later one, and is made safe for that too.
            let module = Module::parse(module.to_bitcode(&Options::default()).expect(&place)).expect(&place);
            let mut again = module.clone();
            assert_eq!(
                again
                    .convert(dialect, &Options::default())
                    .expect(&place)
                    .iter()
                    .filter(|warning| !warning.message.contains("libNVVM"))
                    .count(),
                0
            );
            assert!(again.to_bytes() == module.to_bytes(), "{place} changes again");
        }
    }
}

#[test]
fn the_result_does_not_depend_on_threads() {
    let function = |n: usize| {
        format!(
            "@g{n} = global i{0} 0
            define i{0} @f{n}(ptr captures(none) %p) {{ %x = load i{0}, ptr %p  store ptr @g{n}, ptr %p
                %y = call i{0} @llvm.smax(i{0} %x, i{0} poison)  ret i{0} %y }}\n",
            n % 61 + 2
        )
    };
    let module = Module::parse((0..2000).map(function).collect::<String>()).unwrap();
    let [one, many] = [1, 5].map(|threads| {
        let (mut module, mut options) = (module.clone(), Options::default());
        options.threads = threads;
        module.convert("nvvm-7".parse().unwrap(), &options).unwrap();
        (module.to_bytes(), module.to_bitcode(&options).unwrap())
    });
    assert!(one == many);
}

#[test]
fn an_error_names_the_construct_its_function_and_its_release() {
    assert_eq!(
        refusal(
            "define i32 @f() {\n  %n = call i32 @llvm.vscale.i32()\n  ret i32 %n\n}",
            "llvm-7"
        ),
        "<input>:2:1: llvm-7 cannot say the intrinsic `llvm.vscale.i32`, which `@f` has; the first release that has it is LLVM 11"
    );
    assert_eq!(
        refusal("declare void @g(bfloat)", "llvm-10"),
        "<input>:1:1: llvm-10 cannot say the type `bfloat`, which `@g` has; the first release that has it is LLVM 11"
    );
    assert!(refusal("declare void @g(ptr byref(i32))", "llvm-11").contains("`byref`, which `@g` has"));
    assert!(
        refusal("@s = addrspace(3) global i32 1", "nvvm-20").ends_with("which `@s` has; libNVVM does not support it")
    );
}

#[test]
fn a_layout_never_changes_under_a_type() {
    let header = "target triple = \"x86_64-pc-linux-gnu\" target datalayout = \"e-i64:64-i128:128\" declare void @f(i8 range(i8 0, 2))";
    assert!(
        convert(&format!("{header} @g = global i128 0"), "llvm-14")
            .0
            .contains("\"e-i64:64\"")
    );
    assert!(
        refusal(&format!("{header} @g = global {{ i8, i128 }} undef"), "llvm-14")
            .contains("the layout of the type `{ i8, i128 }`")
    );
}

#[test]
fn one_warning_lists_the_debug_info_that_is_dropped() {
    let text = "!a = !{!0, !1} !0 = !DIStringType(name: \"s\") !1 = !DIBasicType(name: \"b\", size: 8, dataSize: 3)";
    assert_eq!(convert(text, "llvm-22").1, [""; 0]);
    assert_eq!(
        convert(text, "llvm-11").1,
        ["llvm-11 cannot say all of the debug info, so this was dropped: `DIStringType`, `dataSize`"]
    );
}

#[test]
fn a_pointer_mask_gets_the_width_of_a_plain_address() {
    let upgraded = |space: u32, mask: &str| {
        let (pointer, callee) = (
            format!("ptr addrspace({space})"),
            format!("@llvm.ptrmask.p{space}.{mask}"),
        );
        let text = format!(
            "target datalayout = \"p3:32:32-p7:160:256:256:32\"
            declare {pointer} {callee}({pointer}, {mask})
            define void @f({pointer} %p, {mask} %m) {{ %q = call {pointer} {callee}({pointer} %p, {mask} %m)  ret void }}"
        );
        convert(&text, "llvm-22").0
    };
    let [widened, cut, fat] = [upgraded(1, "i32"), upgraded(3, "i64"), upgraded(7, "i32")];
    assert!(
        widened.contains("zext i32 %m to i64") && !widened.contains("ptrmask.p1.i32"),
        "{widened}"
    );
    assert!(
        cut.contains("trunc i64 %m to i32") && !cut.contains("ptrmask.p3.i64"),
        "{cut}"
    );
    assert!(
        fat.contains("@llvm.ptrmask.p7.i32(ptr addrspace(7) %p, i32 %m)"),
        "{fat}"
    );
}

/// A function that returns what `call` gives, and the declaration of its callee.
fn module_that_calls(result: &str, callee: &str, params: &str, args: &str) -> String {
    let body = format!("%r = call {result} @{callee}({args})\nret {result} %r");
    format!("declare {result} @{callee}({params})\ndefine {result} @f(<2 x i8> %a, <2 x i8> %b) {{\n{body}\n}}")
}

#[test]
fn an_intrinsic_is_not_taken_for_one_whose_name_it_continues() {
    let (params, args) = ("<2 x i8>, <2 x i8>, i32", "<2 x i8> %a, <2 x i8> %b, i32 2");
    let right = module_that_calls("<2 x i8>", "llvm.vector.splice.right.v2i8", params, args);
    for dialect in ["llvm-16", "llvm-19"] {
        let text = convert(&right, dialect).0;
        assert!(
            text.contains("%r = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 0, i32 1>"),
            "{text}"
        );
    }
    let unknown = module_that_calls("<2 x i8>", "llvm.vector.splice.sideways.v2i8", params, args);
    assert!(
        convert(&unknown, "llvm-16")
            .0
            .contains("call <2 x i8> @llvm.vector.splice.sideways.v2i8(")
    );
}

#[test]
fn an_intrinsic_with_misspelled_types_is_still_expanded() {
    let text = module_that_calls(
        "<2 x i8>",
        "llvm.smax.2i8",
        "<2 x i8>, <2 x i8>",
        "<2 x i8> %a, <2 x i8> %b",
    );
    assert!(convert(&text, "llvm-9").0.contains("icmp sgt <2 x i8> %a, %b"));
}

#[test]
fn an_intrinsic_gets_the_overloads_of_the_release() {
    let text = module_that_calls("ptr", "llvm.returnaddress.p0", "i32", "i32 0");
    assert!(
        convert(&text, "llvm-22")
            .0
            .contains("call ptr @llvm.returnaddress(i32 0)")
    );
    // The first parameter has the type of the result in every release.
    let global = "ptr addrspace(1)";
    let params = format!("{global}, ptr, ptr, i32, ptr");
    let args = format!("{global} null, ptr null, ptr null, i32 0, ptr null");
    let text = convert(
        &module_that_calls(global, "llvm.ptr.annotation.p1.p0", &params, &args),
        "llvm-15",
    )
    .0;
    assert!(text.contains(&format!("@llvm.ptr.annotation.p1({args})")), "{text}");
}

#[test]
fn an_overload_on_a_struct_without_a_name_loses_its_number_with_its_pointee() {
    let text = module_that_calls("%0*", "llvm.ssa.copy.p0s_s.0", "%0*", "%0* null");
    let text = convert(&format!("%0 = type {{ i8 }}\n{text}"), "llvm-17").0;
    assert!(text.contains("call ptr @llvm.ssa.copy.p0(ptr null)"), "{text}");
}

#[test]
fn only_a_visible_name_changes_with_a_warning() {
    let (text, warnings) = convert(
        "@a.b = global i8 0  @c.d = internal global i8 0  @a_$_b = global i8 1",
        "nvvm-7",
    );
    assert!(
        text.contains("@\"a_$_b_0\" = global i8 0") && text.contains("@\"c_$_d\" = internal"),
        "{text}"
    );
    assert_eq!(
        warnings,
        ["PTX does not take the name of the visible symbol `@a.b`, which is now `@a_$_b_0`"]
    );
}

#[test]
fn a_module_for_another_target_is_not_given_to_libnvvm() {
    let (text, warnings) = convert("target triple = \"spir64\" @a.b = global ptr null", "nvvm-7");
    assert_eq!(
        text,
        convert("target triple = \"spir64\" @a.b = global ptr null", "llvm-7").0
    );
    assert_eq!(
        warnings,
        ["libNVVM does not compile for \"spir64\", so the module is written as for llvm-7"]
    );
}

#[test]
fn a_new_need_for_the_math_library_is_told() {
    let (text, warnings) = convert(
        "define float @f(float %x) { %y = call float @llvm.sin(float %x)  ret float %y }",
        "nvvm-20",
    );
    assert!(
        text.contains("call float @__nv_sinf(float %x)") && !text.contains("llvm.sin"),
        "{text}"
    );
    assert_eq!(
        warnings,
        ["nvvm-20 lacks some intrinsics, so the target's math library must now give: `__nv_sinf`"]
    );
}

#[test]
fn a_text_becomes_bitcode_of_the_oldest_release_that_has_it_all() {
    let read_back = |text: &str| {
        let bitcode = Module::parse(text).unwrap().to_bitcode(&Options::default()).unwrap();
        String::from_utf8(Module::parse(bitcode).unwrap().to_bytes()).unwrap()
    };
    // Only the releases before 10 spell a backslash in hexadecimal, and only those from 20 print a splat.
    let common = "@s = global [1 x i8] c\"\\\\\" @v = global <2 x i8> <i8 1, i8 1>";
    let [oldest, middle, newest] = ["", "declare void @f(i8 noundef)", "declare void @f(ptr captures(none))"]
        .map(|newer| read_back(&format!("{common} {newer}")))
        .map(|text| (text.contains("\\5C"), text.contains("splat")));
    assert_eq!([oldest, middle, newest], [(true, false), (false, false), (false, true)]);
}

#[test]
fn a_failed_conversion_leaves_the_module_as_it_was() {
    // The attribute is dropped before the constant is refused.
    let text = "declare void @f() nocallback\n@g = global ptr no_cfi @f\n";
    let mut module = Module::parse(text).unwrap();
    let before = module.to_bytes();
    let error = module
        .convert("llvm-11".parse().unwrap(), &Options::default())
        .unwrap_err();
    assert!(error.message().contains("`no_cfi`"), "{error}");
    assert_eq!(module.to_bytes(), before);
}

#[test]
fn a_result_has_a_stack_alignment_only_from_21() {
    let (on_result, on_parameter) = ("declare alignstack(8) i32 @f()", "declare void @f(i32 alignstack(8))");
    assert!(refusal(on_result, "llvm-20").contains("alignstack"));
    assert!(convert(on_result, "llvm-21").0.contains("alignstack(8)"));
    assert!(convert(on_parameter, "llvm-13").0.contains("alignstack(8)"));
}

#[test]
fn the_debug_fields_of_23_are_dropped_with_a_warning() {
    let (text, warnings) = convert(
        "!types = !{!0}\n!0 = !DIBasicType(name: \"int\", line: 3, size: 32)",
        "llvm-22",
    );
    assert!(text.contains("!DIBasicType(name: \"int\", size: 32)"), "{text}");
    assert!(
        warnings.iter().any(|warning| warning.contains("`line`")),
        "{warnings:?}"
    );
}
