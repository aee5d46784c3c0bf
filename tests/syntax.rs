//! The language of every release reads and prints back, and faults are placed and explained.
//! No one assembler judges all of these forms, so each is held to its expected text.

use llpost::{ErrorKind, Module};

/// Blank lines only group items, so they are left out of comparisons.
fn printed(input: &[u8]) -> String {
    let module = Module::parse(input).unwrap_or_else(|error| panic!("{error}\n{}", input.escape_ascii()));
    let text = String::from_utf8(module.to_bytes()).unwrap();
    text.lines()
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

#[track_caller]
fn prints_as(cases: &[(&str, &str)]) {
    let compare = |&(input, expected): &(&str, &str)| {
        let found = printed(input.as_bytes());
        assert_eq!(printed(found.as_bytes()), found, "a second printing differs");
        (found != expected).then(|| format!("expected:\n{expected}\nfound:\n{found}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(compare).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

/// Each module prints as it is written.
#[track_caller]
fn modules(texts: &[impl AsRef<str>]) {
    prints_as(
        &texts
            .iter()
            .map(|text| (text.as_ref(), text.as_ref()))
            .collect::<Vec<_>>(),
    );
}

/// Each typed constant prints as it is written.
#[track_caller]
fn constants(constants: &[&str]) {
    modules(
        &constants
            .iter()
            .map(|text| format!("@a = global i8 0\n@b = global {text}"))
            .collect::<Vec<_>>(),
    );
}

/// Each typed constant prints as the other of its pair.
#[track_caller]
fn constants_print_as(pairs: &[(&str, &str)]) {
    for (written, printed) in pairs {
        prints_as(&[(&format!("@a = global {written}"), &format!("@a = global {printed}"))]);
    }
}

/// A module around some instructions, with a few things for them to name.
fn function(instructions: &str) -> String {
    let pointer = if instructions.contains('*') { "i8*" } else { "ptr" };
    format!(
        "%T = type {{ i8 }}\ndeclare void @g(...)\ndefine void @f(i8 %a, float %x, {pointer} %p) {{\n  {instructions}\n  \
        br label %b\nb:\n  ret void\n}}\n!0 = !{{}}"
    )
}

/// Each instruction prints as it is written.
#[track_caller]
fn instructions(instructions: &[&str]) {
    modules(&instructions.iter().copied().map(function).collect::<Vec<_>>());
}

/// Each text is refused at a `line:column`, with a message that holds some words.
#[track_caller]
fn faults(cases: &[(&str, &str, &str)]) {
    let compare = |&(text, place, words): &(&str, &str, &str)| {
        let error = Module::parse(text).expect_err(text);
        assert_eq!(error.kind(), ErrorKind::Syntax, "{text}");
        let is_right = error.to_string().starts_with(&format!("<input>:{place}: ")) && error.message().contains(words);
        (!is_right).then(|| format!("{text}\nexpected: {place}: {words}\nfound: {error}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(compare).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

// Forms that came or went between releases

#[test]
fn pointers_stay_typed_or_opaque() {
    modules(&["declare i8* @f(i8 addrspace(1)**, void (i8, ...)*)"]);
    prints_as(&[(
        "declare ptr @f(ptr addrspace(1), i8*)",
        "declare ptr @f(ptr addrspace(1), ptr)",
    )]);
}

#[test]
fn attributes_with_and_without_types() {
    modules(&[
        "declare void @f(i8* byval, i8* sret, i8* inalloca)",
        "declare void @f(i8* byval(i8), i8* sret({ i8 }), i8* byref([2 x i8]), i8* inalloca(<{ i8 }>))",
        "%T = type { i8 }\ndeclare void @f() #0\nattributes #0 = { preallocated(%T) }",
    ]);
    instructions(&[
        r#"call void asm "", "=*m"(i8* elementtype(i8) null)"#,
        r#"call void asm "", "=*m"(i8* null)"#,
    ]);
}

#[test]
fn memory_and_other_attributes() {
    modules(&[
        "declare void @f(i8* nocapture) argmemonly readonly",
        "declare void @f() memory(read, argmem: readwrite, errnomem: write, target_mem0: none)",
        "declare void @f(ptr captures(none), ptr captures(address, ret: address, provenance))",
        "declare noundef range(i8 0, -1) i8 @f(float nofpclass(nan ninf sub), ptr align 4 dead_on_return)",
        "declare void @f(ptr initializes((0, 4), (8, 12))) vscale_range(1,2) uwtable(sync) allockind(\"alloc\")",
    ]);
}

#[test]
fn arguments_keep_or_lack_their_numbers() {
    modules(&[
        "define i32 @f(i32, i32) {\n  %3 = add i32 %0, %1\n  ret i32 %3\n}",
        "define i32 @f(i32 %0, i32 %1) {\n  ret i32 %1\n}",
    ]);
    // The two ways to write this one each suit only some releases.
    let both = "define i32 @f(i32 %0, i32 %1) {\n  ret i32 %1\n}";
    prints_as(&[
        ("define i32 @f(i32, i32 %0) { ret i32 %1 }", both),
        ("define i32 @f(i32, i32 %1) { ret i32 %1 }", both),
    ]);
}

#[test]
fn blocks_keep_or_lack_their_labels() {
    modules(&["define void @f() {\n  br label %1\n1:\n  ret void\n}"]);
    let unlabelled = printed(b"define void @f() {\n  br label %1\n; <label>:1:\n  ret void\n}");
    assert!(
        unlabelled.contains("br label %1") && !unlabelled.lines().any(|line| line == "1:"),
        "{unlabelled}"
    );
}

#[test]
fn results_are_numbered_unless_void() {
    prints_as(&[(
        "declare void @v() define i8 @f() { call void @v() call i8 @f() call void () @v() add i8 %1, 1 ret i8 %2 }",
        "declare void @v()\ndefine i8 @f() {\n  call void @v()\n  %1 = call i8 @f()\n  call void () @v()\n  \
        %2 = add i8 %1, 1\n  ret i8 %2\n}",
    )]);
}

#[test]
fn gaps_close_in_values_and_stay_in_metadata() {
    prints_as(&[
        (
            "define i8 @f(i8 %3) { 5: %9 = add i8 %3, 1 br label %20 20: ret i8 %9 }",
            "define i8 @f(i8 %0) {\n1:\n  %2 = add i8 %0, 1\n  br label %3\n3:\n  ret i8 %2\n}",
        ),
        (
            "@2 = global ptr @7 declare void @7()",
            "@0 = global ptr @1\ndeclare void @1()",
        ),
    ]);
    modules(&["declare void @f() #7\nattributes #7 = { cold }\n!9 = !{!2}\n!2 = !{}"]);
}

#[test]
fn constant_expressions_of_any_release() {
    let address = "i64 ptrtoint (i8* @a to i64)";
    let integer = [
        "add",
        "sub nsw",
        "mul",
        "udiv",
        "sdiv exact",
        "urem",
        "srem",
        "and",
        "or",
        "xor",
        "shl",
        "lshr",
        "ashr",
    ];
    for opcode in integer {
        constants(&[&format!("i64 {opcode} ({address}, i64 1)")]);
    }
    for opcode in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
        constants(&[&format!("float {opcode} (float 1.000000e+00, float 2.000000e+00)")]);
    }
    constants(&[
        "float fneg (float 1.000000e+00)",
        "i8 extractvalue ({ i8 } { i8 1 }, 0)",
        "{ i8 } insertvalue ({ i8 } undef, i8 1, 0)",
        "i8 select (i1 icmp eq (i8* @a, i8* null), i8 1, i8 2)",
        "i1 fcmp true (float 1.000000e+00, float 2.000000e+00)",
        "i64 zext (i16 sext (i8 trunc (i32 1 to i8) to i16) to i64)",
        "float fptrunc (double fpext (float uitofp (i8 1 to float) to double) to float)",
        "i8 fptoui (float sitofp (i8 fptosi (float 1.000000e+00 to i8) to float) to i8)",
        "i8 extractelement (<1 x i8> insertelement (<1 x i8> undef, i8 1, i32 0), i32 0)",
        "<1 x i8> shufflevector (<1 x i8> <i8 1>, <1 x i8> undef, <1 x i32> zeroinitializer)",
        "i8 addrspace(1)* addrspacecast (i8* bitcast (i32* inttoptr (i64 1 to i32*) to i8*) to i8 addrspace(1)*)",
        "i64 ptrtoaddr (ptr @a to i64)",
        "i8* getelementptr inbounds (i8, i8* @a, inrange i32 0)",
        "ptr getelementptr inbounds inrange(-1, 1) (i8, ptr @a, i32 0)",
    ]);
}

#[test]
fn later_constants_and_types() {
    constants(&[
        "i8 poison",
        "ptr dso_local_equivalent @a",
        "ptr no_cfi @a",
        "<2 x i8> splat (i8 1)",
        "ptr ptrauth (ptr @a, i32 0)",
        "ptr ptrauth (ptr @a, i32 0, i64 1, ptr null, ptr @a)",
    ]);
    modules(&[r#"declare void @f(<vscale x 2 x i8>, bfloat, target("spirv.Image", void, 1, 0), x86_mmx)"#]);
    let layout = r#"target datalayout = "A5-G1-p3(shared):32:32""#;
    let spaces = r#"ptr addrspace("A"), ptr addrspace("G"), ptr addrspace("P"), ptr addrspace("shared")"#;
    prints_as(&[(
        &format!("{layout} declare void @f({spaces})"),
        &format!("{layout}\ndeclare void @f(ptr addrspace(5), ptr addrspace(1), ptr, ptr addrspace(3))"),
    )]);
}

#[test]
fn instruction_flags() {
    instructions(&[
        "%r = or disjoint i8 %a, 1",
        "%r = zext nneg i8 %a to i32",
        "%r = uitofp nneg i8 %a to float",
        "%r = trunc nuw nsw i8 %a to i1",
        "%r = getelementptr nusw nuw i8, ptr %p, i8 %a",
        "%r = icmp samesign ult i8 %a, 1",
        "%r = select fast i1 true, float %x, float %x",
        "%r = phi nnan float [ %x, %b ], [ 1.000000e+00, %b ]",
        "%r = fpext nnan ninf float %x to double",
    ]);
}

#[test]
fn later_instructions() {
    instructions(&[
        "%r = fneg float %x",
        "%r = freeze i8 %a",
        "%r = ptrtoaddr ptr %p to i64",
        "callbr void asm \"\", \"!i\"()\n          to label %b [label %b]\nc:",
    ]);
    assert!(
        printed(function("%r = phi i8").as_bytes())
            .lines()
            .any(|line| line.trim() == "%r = phi i8")
    );
    for operation in "xchg add and or xor nand fadd fsub fmax fmin uinc_wrap usub_cond usub_sat fmaximum".split(' ') {
        instructions(&[
            &format!("%r = atomicrmw {operation} ptr %p, i8 1 monotonic"),
            &format!("%r = atomicrmw volatile {operation} ptr %p, i8 1 syncscope(\"agent\") seq_cst, align 1"),
        ]);
    }
}

#[test]
fn debug_records_intrinsics_and_nodes() {
    instructions(&[
        "  #dbg_value(i8 0, !0, !DIExpression(), !0)",
        "  #dbg_value(!DIArgList(i8 %a, i8 1), !0, !DIExpression(DW_OP_LLVM_arg, 0), !0)",
        "  #dbg_assign(i8 %a, !0, !DIExpression(), !0, ptr %p, !DIExpression(), !0)",
        "  #dbg_declare(ptr %p, !0, !DIExpression(), !0)",
        "  #dbg_declare_value(ptr %p, !0, !DIExpression(), !0)",
        "  #dbg_label(!0, !0)",
        "call void @g(metadata i8 %a, metadata !0, metadata !DIExpression()), !dbg !0",
        "call void @g(metadata !DIArgList(i8 %a))",
    ]);
    modules(&[
        "!0 = distinct !DISubprogram(name: \"f\", isLocal: false, isDefinition: true, scope: null)",
        "!0 = !DISubprogram(spFlags: DISPFlagDefinition | DISPFlagOptimized, thisAdjustment: -8)",
        "!0 = !DIUnheardOf(newField: DW_NEW_thing, value: i8 1, operands: {!0, null})",
    ]);
}

#[test]
fn intrinsics_need_no_declaration() {
    instructions(&[
        "call void @llvm.lifetime.start(ptr %p)",
        "%r = call i8 @llvm.umax.i8(i8 %a, i8 1)",
    ]);
}

#[test]
fn properties_of_globals() {
    modules(&[
        "declare void @f() addrspace(1)",
        "@a = global i8 0, partition \"a\", code_model \"small\", no_sanitize_address",
        "$a = comdat noduplicates\n$b = comdat nodeduplicate\n@a = global i8 0, comdat\n@c = global i8 0, comdat($b)",
    ]);
}

#[test]
fn the_header_goes_first() {
    prints_as(&[(
        "@a = global i8 0 target triple = \"t\" target datalayout = \"e\" source_filename = \"s\"",
        "source_filename = \"s\"\ntarget datalayout = \"e\"\ntarget triple = \"t\"\n@a = global i8 0",
    )]);
    modules(&["deplibs = [\"m\", \"c\"]\n@a = global i8 0"]);
}

#[test]
fn kernels_by_name_number_or_annotation() {
    modules(&[
        "declare ptx_kernel void @f()",
        "declare cc11 void @f()",
        "declare riscv_vls_cc(32) void @f()",
        "declare void @f()\n!nvvm.annotations = !{!0}\n!0 = !{void ()* @f, !\"kernel\", i32 1, !\"maxntidx\", i32 64}",
        "!nvvm.annotations = !{}",
    ]);
    prints_as(&[("declare cc 71 void @f()", "declare ptx_kernel void @f()")]);
}

#[test]
fn literals_and_types_after_22() {
    constants(&[
        "float f0x3DCCCCCE",
        "half 1.000000e+00",
        "float +nan(0xDEAD)",
        "float +snan(0x1)",
        "float +inf",
        "double -inf",
        "float +qnan",
    ]);
    constants_print_as(&[
        ("float f0x3F800000", "float 1.000000e+00"),
        ("float -0x1.8p-3", "float -1.875000e-01"),
        ("float f0x7FC0DEAD", "float +nan(0xDEAD)"),
        ("float f0x3DCCCCCD", "float 1.000000e-01"),
    ]);
    constants(&["b8 1", "<4 x b64> zeroinitializer", "[2 x b8] c\"a\\00\""]);
}

#[test]
fn attributes_and_instructions_after_22() {
    modules(&[
        "declare void @f() #0\nattributes #0 = { denormal_fpenv(preservesign, float: preservesign|ieee) }",
        "declare void @f(ptr dead_on_return(4)) nooutline noipa nofreeobj memory(target_mem: read)",
        "define void @f() align 4 prefalign(16) {\n  ret void\n}",
        "target triple = \"amdgpu9.42-amd-amdhsa\"",
        "module asm(target_features: \"+a\", target_cpu: \"b\")\n    \"one\"\n    \"two\"",
        "module asm\n    \"one\"\n    \"two\"",
    ]);
    instructions(&[
        "%r = atomicrmw elementwise add ptr %p, <2 x i8> zeroinitializer monotonic, align 2",
        "%r = atomicrmw fmaximumnum ptr %p, float %x monotonic, align 4",
        "%r = sitofp nnan i8 %a to float",
    ]);
}

// Lexical traps

#[test]
fn names_are_compared_decoded() {
    prints_as(&[
        (r#"@"f\6Fo" = global ptr @foo"#, "@foo = global ptr @foo"),
        ("@a$b = global i8 0", r#"@"a$b" = global i8 0"#),
        (
            r#"@"0" = global ptr @00  @"" = global ptr @"0""#,
            "@\"0\" = global ptr @0\n@0 = global ptr @\"0\"",
        ),
        (
            "! 0 = ! { ! \"a\" } @a = global [1 x i8] c \"a\"",
            "@a = global [1 x i8] c\"a\"\n!0 = !{!\"a\"}",
        ),
    ]);
    modules(&[r#"@"\01a" = global i8 0"#, "@-._ = global i8 0", r"!\31a\20b = !{}"]);
}

#[test]
fn strings_keep_their_bytes() {
    constants(&[r#"[4 x i8] c";/*}""#, r#"[1 x i8] c"\5C""#, r#"[3 x i8] c"\\5C""#]);
    constants_print_as(&[
        (r#"[1 x i8] c"\""#, r#"[1 x i8] c"\\""#),
        (r#"[3 x i8] c"\q\61""#, r#"[3 x i8] c"\\qa""#),
    ]);
    assert_eq!(
        printed(b"; \xFE\n@a = global [5 x i8] c\"\xFF\r\n\0\n\""),
        r#"@a = global [5 x i8] c"\FF\0D\0A\00\0A""#
    );
    assert_eq!(printed(b"@\"\xFF\" = global i8 0"), r#"@"\FF" = global i8 0"#);
}

#[test]
fn white_space_and_comments() {
    let clean = "@a = global i8 0";
    prints_as(&[
        ("@a\t=\0global\r\ni8 0", clean),
        ("; comment\r@a = global i8 0", clean),
        ("/* a\n\" */ @a = /* x ***/ global /* x **/ y */ i8 0", clean),
        ("", ""),
    ]);
}

#[test]
fn anything_before_a_colon_is_a_label() {
    let bare = ["ret", "i32", "true", "-1", "."].map(|name| (name.to_owned(), name.to_owned()));
    let quoted = ["1a", "0x10", "1.5", "$a"].map(|name| (name.to_owned(), format!("\"{name}\"")));
    for (written, shown) in [&bare[..], &quoted, &[("\"a b\"".into(), "\"a b\"".into())]].concat() {
        let body = |label| format!("define void @f() {{\n  br label %{shown}\n{label}:\n  ret void\n}}");
        prints_as(&[(&body(&written), &body(&shown))]);
    }
}

#[test]
fn field_names() {
    let file = "!0 = !DIFile(filename: \"a\")";
    prints_as(&[
        ("!0 = !DIFile(filename:\"a\")", file),
        ("!0 = !DIFile(\"filename\": \"a\")", file),
    ]);
    prints_as(&[(
        "declare void @f() memory(argmem : read)",
        "declare void @f() memory(argmem: read)",
    )]);
    modules(&["declare void @f()\n^0 = gv: (name : \"f\")"]);
}

#[test]
fn numbers_are_spelled_as_llvm_spells_them() {
    constants(&[
        "float 0x3FB99999A0000000",
        "float 0x7FF4000000000000",
        "double 0x3EB0C6F7A0B5ED8D",
        "float -0.000000e+00",
    ]);
    constants_print_as(&[
        ("double 1.", "double 1.000000e+00"),
        ("double +1.5e3", "double 1.500000e+03"),
        ("double 0.1", "double 1.000000e-01"),
        ("double 1.0e-6", "double 0x3EB0C6F7A0B5ED8D"),
        ("float 0x3FF0000000000000", "float 1.000000e+00"),
        ("double 0x1", "double 4.940660e-324"),
        ("half 1.0", "half 1.000000e+00"),
    ]);
    constants(&["half 0xH3C00", "bfloat 0xR3F80", "x86_fp80 0xK3FFF8000000000000000"]);
    constants(&[
        "fp128 0xL00000000000000003FFF000000000000",
        "ppc_fp128 0xM3FF00000000000000000000000000000",
    ]);
    constants(&[
        "i256 123456789012345678901234567890123456789012345",
        "i256 -123456789012345678901234567890123456789012345",
    ]);
    constants_print_as(&[
        ("i32 u0xFF", "i32 255"),
        ("i32 s0x7F", "i32 -1"),
        ("i8 300", "i8 44"),
        ("i1 -1", "i1 true"),
        ("i64 18446744073709551615", "i64 -1"),
        ("i130 1361129467683753853853498429727072845823", "i130 -1"),
    ]);
    constants(&["i8388608 0", "i16777215 0"]);
    prints_as(&[("declare void @f(i032, [u0x10 x i8])", "declare void @f(i32, [16 x i8])")]);
}

#[test]
fn equal_constants_have_one_form() {
    constants_print_as(&[
        ("i8 zeroinitializer", "i8 0"),
        ("ptr zeroinitializer", "ptr null"),
        ("{ i8, float } { i8 0, float 0.0 }", "{ i8, float } zeroinitializer"),
        ("[2 x i8] [i8 32, i8 -1]", r#"[2 x i8] c" \FF""#),
        (r#"[2 x i8] c"\00\00""#, "[2 x i8] zeroinitializer"),
        ("[2 x i32] [i32 undef, i32 undef]", "[2 x i32] undef"),
        (
            "[2 x <2 x i8>] [<2 x i8> splat (i8 1), <2 x i8> <i8 1, i8 1>]",
            "[2 x <2 x i8>] [<2 x i8> splat (i8 1), <2 x i8> splat (i8 1)]",
        ),
    ]);
    constants(&["<2 x i8> <i8 1, i8 1>", "[3 x i32] [i32 0, i32 0]"]);
    prints_as(&[("%T = type i8 @a = global %T 255", "%T = type i8\n@a = global i8 -1")]);
}

#[test]
fn tokens_may_touch() {
    prints_as(&[
        ("@a = global i32-1", "@a = global i32 -1"),
        ("@a = external global [2x i8]", "@a = external global [2 x i8]"),
        (
            "@a = global ptr inttoptr(i8 0to ptr)",
            "@a = global ptr inttoptr (i8 0 to ptr)",
        ),
    ]);
}

// Where only LLVM's closed set of words says what ends a thing

#[test]
fn lines_do_not_matter() {
    prints_as(&[
        (
            &function("call void @g()\n nounwind\n #0 tail call\nvoid\n@g(\n)"),
            &function("call void @g() nounwind #0\n  tail call void @g()"),
        ),
        (
            &function("call void @g() \"a\" br label %\"c d\" \"c d\":"),
            &function("call void @g() \"a\"\n  br label %\"c d\"\n\"c d\":"),
        ),
        (
            "@a = external global i8 @b = global ptr @a",
            "@a = external global i8\n@b = global ptr @a",
        ),
        (
            "@a = global i8 0, comdat $a = comdat any",
            "$a = comdat any\n@a = global i8 0, comdat",
        ),
        ("declare void @f() !x = !{}", "declare void @f()\n!x = !{}"),
    ]);
}

#[test]
fn tails_of_globals_and_instructions() {
    modules(&["@a = global i8 0 \"a\"=\"b\" nounwind", "@a = global i8 0 align 4"]);
    prints_as(&[(
        "@a = global i8 0, !x !0, align 4 !0 = !{}",
        "@a = global i8 0, align 4, !x !0\n!0 = !{}",
    )]);
    instructions(&[
        "%r = alloca i8, i8 %a, align 4, addrspace(5), !x !0",
        "%r = extractvalue { { i8 } } undef, 0, 0, !x !0",
        "%r = phi i8 [ 1, %b ], !x !0",
        "%r = landingpad i8\n          cleanup\n          catch ptr null\n          filter [0 x ptr] zeroinitializer",
        "call void @g() nounwind [ \"a\"(i8 1), \"b\"() ]",
        "musttail call void (...) @g(i8 1, ...)",
    ]);
}

#[test]
fn function_headers() {
    modules(&[
        "declare !x !0 void @f()\n!0 = !{}",
        "define void @f() !x !{} {\n  ret void\n}",
        "define { i8 } @f() prefix { i8 } { i8 1 } prologue {} {} personality { i8 } { i8 2 } {\n  unreachable\n}",
        "declare void @f() prefix { i8 } { i8 1 }",
        "$f = comdat any\ndefine void @f() unnamed_addr cold section \"a\" comdat align 4 gc \"g\" {\n  ret void\n}",
        "declare void @f() align 4 section \"a\"",
        "declare void @f() #0\nattributes #0 = { align=4 alignstack=8 }",
    ]);
}

#[test]
fn types_and_values_by_position() {
    instructions(&[
        "call void (i8, ...) @g(i8 1)",
        "%r = call void ()* @g()",
        "%r = call void ()* () @g()",
        "%r = call %T %p()",
        "call void null()",
        "call void bitcast (void (...)* @g to void ()*)()",
        "%T = alloca %T",
    ]);
    modules(&[
        "%0 = type { i8 }\n%1 = type { %0 }\ndefine void @f() {\n  %1 = alloca %1\n  ret void\n}",
        "define void ()* @f() {\n  ret void ()* null\n}",
        "@a = global i8 0\n@b = alias i8, getelementptr (i8, i8* @a, i32 1)\n@c = alias i8, i8* @a",
    ]);
    prints_as(&[("@a = global < {i8} > < {i8 1} >", "@a = global <{ i8 }> <{ i8 1 }>")]);
}

#[test]
fn summaries_and_use_list_orders() {
    modules(&[
        "^0 = module: (path: \"a\", hash: (0, 0, 0, 0, 0))\n^1 = flags: 8",
        "define void @f(i8 %a) {\n  ret void\n  uselistorder i8 %a, { 1, 0 }\n}",
        "define void @f() {\nb:\n  ret void\n}\nuselistorder ptr @f, { 1, 0 }\nuselistorder_bb @f, %b, { 1, 0 }",
    ]);
    prints_as(&[(
        "^0 = flags: 8 define void @f() { b: ret void }",
        "define void @f() {\nb:\n  ret void\n}\n^0 = flags: 8",
    )]);
}

#[test]
fn what_may_come_early_twice_or_never() {
    prints_as(&[
        (
            "@a = external global %T %T = type { i8 }",
            "%T = type { i8 }\n@a = external global %T",
        ),
        (
            "!n = !{!0} !n = !{!1} !0 = !{} !1 = !{!0}",
            "!n = !{!0, !1}\n!0 = !{}\n!1 = !{!0}",
        ),
        (
            "declare void @f() #0 attributes #0 = { cold } attributes #0 = { hot }",
            "declare void @f() #0\nattributes #0 = { hot }",
        ),
    ]);
    modules(&["declare void @f() #9"]);
}

// Faults

#[test]
fn undefined_names() {
    faults(&[
        ("@a = global ptr @b", "1:17", "`@b` is not defined"),
        ("\n@a = external global %T", "2:22", "`%T` is not defined"),
        ("@a = global i8 0, comdat($c)", "1:26", "`$c` is not defined"),
        ("@a = global i8 0, comdat", "1:19", "comdat"),
        ("!n = !{!3}", "1:8", "`!3` is not defined"),
        ("define i8 @f() {\n  ret i8 %x\n}", "2:10", "`%x` is not defined"),
        ("define void @f() {\n  br label %7\n}", "2:12", "`%7` is not defined"),
        (
            "@a = global ptr blockaddress(@f, %c)\ndefine void @f() { b: ret void }",
            "1:34",
            "`%c` is not a block",
        ),
    ]);
}

#[test]
fn names_that_are_defined_twice() {
    faults(&[
        ("@a = global i8 0\n@\"a\" = global i8 0", "2:1", "is defined twice"),
        (
            "declare void @f()\ndefine void @f() { ret void }",
            "2:13",
            "`@f` is defined twice",
        ),
        ("%T = type {}\n%T = type opaque", "2:1", "`%T` is defined twice"),
        ("$c = comdat any\n$c = comdat any", "2:1", "`$c` is defined twice"),
        ("!0 = !{}\n!0 = !{}", "2:1", "`!0` is defined twice"),
        ("define void @f(i8 %a) {\na:\n  ret void\n}", "2:1", "is defined twice"),
        (
            "define void @f() {\n  %5 = alloca i8\n  %4 = alloca i8\n  ret void\n}",
            "3:3",
            "the next number is 6",
        ),
        ("%A = type %B\n%B = type %A", "2:1", "is used before it is defined"),
    ]);
}

#[test]
fn broken_syntax() {
    faults(&[
        ("hello", "1:1", "expected a top-level item, found `hello`"),
        ("@a = global i8", "1:15", "cut off"),
        ("@a = global [2 xi8] zeroinitializer\n", "1:16", "expected `x`"),
        ("@a =\u{A0}global i8 0\n", "1:5", "found the character U+00A0"),
        (
            "declare void @f() memory(read @f)\n",
            "1:31",
            "expected an attribute's argument, `)` or `,`",
        ),
        ("@a = global i0 0", "1:13", "expected a width"),
        ("@a = global ptr* null\n", "1:16", "found `*`"),
        ("@a = global [1 x i8] c\"a\n", "1:23", "this string never ends"),
        ("@a = global i8 0 /* x **/\n", "1:18", "this comment never ends"),
        (
            "define void @f() {\n  call void @f()\n  stroe i8 0, ptr null\n}\n",
            "3:3",
            "found `stroe`",
        ),
        ("define void @f() {\n  %a = add i8 1 2\n}\n", "2:17", "expected `,`"),
        (
            "define void @f() {\n  %a = icmp oeq i8 1, 2\n}\n",
            "2:8",
            "expected a predicate of `icmp`",
        ),
        ("$c = comdat sometimes\n", "1:13", "expected a selection kind"),
        (
            "define void @f() {\n  %a = alloca i8, align 3\n}\n",
            "2:25",
            "must be a power of two",
        ),
    ]);
}

#[test]
fn columns_count_characters_and_lines_count_line_feeds() {
    faults(&[("; é\r\n\r\n\t@\"é\" = global ptr @b", "3:20", "`@b` is not defined")]);
}

#[test]
fn a_long_line_is_cut_around_the_fault() {
    let padding = "ptr null, ".repeat(1000);
    let error = Module::parse(format!("@a = global [2002 x ptr] [{padding}ptr @b, {padding}ptr null]")).unwrap_err();
    let place = error.location().unwrap();
    assert_eq!(&place.excerpt[place.highlight.clone()], "@b");
    assert!(place.excerpt.len() < 200 && place.excerpt.starts_with("...") && place.excerpt.ends_with("..."));
}

#[test]
fn a_shuffle_mask_is_never_a_splat() {
    let shuffle = "%y = shufflevector <2 x i8> %x, <2 x i8> splat (i8 1), <2 x i32> <i32 1, i32 1>";
    let text = format!("define void @f(<2 x i8> %x) {{\n  {shuffle}\n  ret void\n}}\n");
    assert_eq!(llpost::Module::parse(&text).unwrap().to_bytes(), text.as_bytes());
}

/// The expected bits are those that `llvm-as-23` gives.
#[test]
fn a_decimal_is_rounded_to_its_type() {
    let cases = [
        ("half 0.1", "half 0xH2E66"),
        ("bfloat 0.1", "bfloat 0xR3DCD"),
        ("float 1.000000e-01", "float 0x3FB99999A0000000"),
        // Rounding to a double first would give the float below.
        ("float 1.0000000596046447754", "float 0x3FF0000020000000"),
        ("double 0.1", "double 1.000000e-01"),
        ("x86_fp80 0.1", "x86_fp80 0xK3FFBCCCCCCCCCCCCCCCD"),
        ("fp128 0.1", "fp128 0xL999999999999999A3FFB999999999999"),
        ("ppc_fp128 0.1", "ppc_fp128 0xM3FB999999999999ABC5999999999999A"),
    ];
    for (written, meant) in cases {
        let mut module = llpost::Module::parse(format!("@g = global {written}")).unwrap();
        // LLVM 22 spells the bits.
        module
            .convert("llvm-22".parse().unwrap(), &llpost::Options::default())
            .unwrap();
        assert_eq!(
            String::from_utf8(module.to_bytes()).unwrap(),
            format!("@g = global {meant}\n")
        );
    }
    for beyond_the_type in ["half 70000.0", "float 1.0e-60"] {
        let module = llpost::Module::parse(format!("@g = global {beyond_the_type}")).unwrap();
        assert!(module.verify(&llpost::Options::default()).is_err(), "{beyond_the_type}");
    }
}
