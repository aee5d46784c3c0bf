//! What counts as a difference between two modules.

mod files;

use std::fs;

use llpost::{Module, Options};

/// The subjects that differ, and the lines that are marked.
fn differences(old: &str, new: &str) -> Vec<String> {
    let mut found = Vec::new();
    for difference in Module::parse(old).unwrap().differences(&Module::parse(new).unwrap()) {
        found.push(difference.subject);
        found.extend(difference.lines.into_iter().filter(|line| !line.starts_with(' ')));
    }
    found
}

#[test]
fn numbering_and_order_do_not_count() {
    let old = r#"
        source_filename = "a.c"
        @0 = private constant i8 1
        @1 = private constant i8 2
        define i8 @f(i8 %0) #0 !tag !0 { %2 = load i8, ptr @0, !tag !1  %3 = add i8 %0, %2  br label %4  4: ret i8 %3 }
        declare void @g(i8) #1
        attributes #0 = { nounwind }
        attributes #1 = { cold }
        !0 = distinct !{!0, !1}
        !1 = !{i32 1}"#;
    let new = r#"
        source_filename = "b.c"
        declare void @g(i8 %named) cold
        @0 = private constant i8 2
        @1 = private constant i8 1
        define i8 @f(i8 %x) #7 !tag !5 { entry: %0 = load i8, ptr @1, !tag !{i32 1}  %sum = add i8 %x, %0  br label %end  end: ret i8 %sum }
        attributes #7 = { nounwind }
        !4 = !{i32 1}
        !5 = distinct !{!5, !4}"#;
    assert_eq!(differences(old, new), [""; 0]);
}

#[test]
fn an_inserted_instruction_changes_only_its_users() {
    let old = "define i8 @f(i8 %0) { %2 = add i8 %0, 1  %3 = mul i8 %2, %2  %4 = xor i8 %3, %2  ret i8 %4 }";
    let new = "define i8 @f(i8 %0) { %2 = shl i8 %0, 1  %3 = add i8 %0, 1  %4 = mul i8 %3, %2  %5 = xor i8 %4, %3  ret i8 %5 }";
    assert_eq!(
        differences(old, new),
        [
            "@f",
            "+  %2 = shl i8 %0, 1",
            "-  %3 = mul i8 %2, %2",
            "+  %4 = mul i8 %3, %2"
        ]
    );
}

#[test]
fn swapped_operands_and_targets_count() {
    let function = |first: &str, second: &str| {
        format!("define i8 @f(i8 %a, i8 %b) {{ %x = sub i8 {first}, {second}  ret i8 %x }}")
    };
    assert_eq!(
        differences(&function("%a", "%b"), &function("%b", "%a")),
        ["@f", "-  %x = sub i8 %a, %b", "+  %x = sub i8 %b, %a"]
    );
    let branch = |targets: &str| format!("define i8 @f(i1 %c) {{ br i1 %c, {targets}  a: ret i8 0  b: ret i8 1 }}");
    assert_eq!(
        differences(&branch("label %a, label %b"), &branch("label %b, label %a")).len(),
        3
    );
}

#[test]
fn what_the_numbers_stand_for_counts() {
    let with_group = |word: &str| format!("declare void @f() #0  attributes #0 = {{ {word} }}");
    assert_eq!(
        differences(&with_group("cold"), &with_group("hot")),
        ["@f", "-declare void @f() cold", "+declare void @f() hot"]
    );
    let with_node = |number: u8| format!("@v = global i8 0, !tag !0  !0 = !{{!1}}  !1 = !{{i8 {number}}}");
    assert_eq!(
        differences(&with_node(1), &with_node(2)),
        ["@v", "-!1 = !{i8 1}", "+!1 = !{i8 2}"]
    );
    let with_string = |letter: char| format!("@0 = constant [1 x i8] c\"{letter}\"  @p = global ptr @0");
    assert_eq!(differences(&with_string('a'), &with_string('b'))[0], "@0");
    let with_scopes =
        |second: u8| format!("@v = global i8 0, !a !0, !b !{second}  !0 = distinct !{{}}  !1 = distinct !{{}}");
    assert_eq!(differences(&with_scopes(0), &with_scopes(1))[0], "@v");
}

#[test]
fn every_kind_of_item_is_compared() {
    let old = r#"target triple = "spir"  %t = type { i8 }  $c = comdat any  @gone = global i8 0  !list = !{}"#;
    let new = r#"target triple = "spir64"  %t = type { i16 }  $c = comdat largest  @new = global i8 0  !list = !{!0}  !0 = !{}"#;
    let mut subjects = differences(old, new);
    subjects.retain(|line| !line.starts_with(['-', '+']));
    assert_eq!(subjects, ["header", "%t", "$c", "!list", "@gone", "@new"]);
}

#[test]
fn a_module_agrees_with_its_own_bitcode() {
    for path in files::modules_under("corpus") {
        let text = Module::parse(fs::read(&path).unwrap()).unwrap();
        let bitcode = Module::parse(text.to_bitcode(&Options::default()).unwrap()).unwrap();
        assert_eq!(text.differences(&bitcode), [], "{}", path.display());
    }
}

#[test]
fn the_order_of_attachments_does_not_count() {
    let module = |first: &str, second: &str| {
        format!(
            "@v = global i8 0, {first}, {second}  define void @f() {first} {second} {{ ret void, {first}, {second} }}
            !0 = !{{i32 6}}  !1 = !{{}}"
        )
    };
    assert_eq!(
        differences(&module("!a !0", "!b !1"), &module("!b !1", "!a !0")),
        [""; 0]
    );
    assert_eq!(
        differences(&module("!a !0", "!b !1"), &module("!b !0", "!a !1"))[0],
        "@v"
    );
}

#[test]
fn the_order_of_attributes_does_not_count() {
    let old = r#"define void @f(ptr align 4 noundef nonnull %p) #0 { call void @f(ptr nonnull noundef %p) cold nounwind  ret void }
        attributes #0 = { "b" nounwind "a"="1" cold }"#;
    let new = r#"define void @f(ptr noundef nonnull align 4 %p) cold #0 { call void @f(ptr noundef nonnull %p) #1  ret void }
        attributes #0 = { nounwind "a"="1" "b" }  attributes #1 = { nounwind cold }"#;
    assert_eq!(differences(old, new), [""; 0]);
    let exchange =
        |orderings: &str| format!("define void @f(ptr %p) {{ cmpxchg ptr %p, i8 0, i8 1 {orderings}  ret void }}");
    assert_eq!(
        differences(&exchange("acquire monotonic"), &exchange("monotonic acquire"))[0],
        "@f"
    );
}

#[test]
fn unnamed_types_are_paired_by_their_uses() {
    let old = "%0 = type { %1, i8 }  %1 = type { i64 }  @a = external global %0  @b = external global %1";
    let new = |inner: &str, of_b: &str| {
        format!("%0 = type {{ {inner} }}  %1 = type {{ %0, i8 }}  @a = external global %1  @b = external global {of_b}")
    };
    assert_eq!(differences(old, &new("i64", "%0")), [""; 0]);
    assert_eq!(
        differences(old, &new("i32", "%0")),
        ["%1", "-%1 = type { i64 }", "+%0 = type { i32 }"]
    );
    assert_eq!(differences(old, &new("i64", "%1"))[0], "@b");
}
