//! Modules that LLVM refuses, each with what llpost must say of it and point at.

pub struct Case {
    pub text: String,
    pub words: &'static str,
    pub culprit: &'static str,
}

/// Instructions in a function that has `i32 %i`, `float %x`, `ptr %p` and `<2 x i32> %v`.
const INSTRUCTIONS: &[(&str, &str, &str)] = &[
    ("%r = add i64 %i, 1", "has type `i32`, but is used as `i64`", "%i"),
    ("%r = add float %x, %x", "of an integer type", "%x"),
    ("%r = fadd float %x, 1", "no constant of type `float`", "1"),
    ("%r = fadd float %x, 0x3FB999999999999A", "cannot hold", "fadd"),
    ("%r = icmp oeq i32 %i, 1", "needs one of the predicates", "icmp"),
    ("%r = zext i32 %i to i8", "cannot turn `i32` into `i8`", "zext"),
    ("%r = bitcast i32 %i to double", "cannot turn", "bitcast"),
    ("%r = select i32 %i, i8 1, i8 2", "the condition", "%i"),
    ("%r = getelementptr { i8 }, ptr %p, i32 0, i32 1", "do not fit", "getelementptr"),
    ("%r = getelementptr i8, i32 %i, i32 0", "must be a pointer", "%i"),
    ("%r = load i8, i32 %i", "must be a pointer", "%i"),
    ("%r = load i8, ptr %p, align 3", "power of two", "load"),
    ("%r = atomicrmw fadd ptr %p, i32 1 monotonic", "needs a float", "atomicrmw"),
    ("%r = insertelement <2 x i32> %v, float %x, i32 0", "the new element", "%x"),
    ("%r = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 4>", "picks a lane", "4"),
    ("%r = extractvalue { i8 } undef, 1", "no member", "extractvalue"),
    ("%r = add i32 %later, 1\n%later = add i32 1, 1", "does not dominate", "%later"),
    (
        "br i1 true, label %a, label %b\na:\n%r = add i32 1, 1\nbr label %b\nb:\n%s = add i32 %r, 1",
        "does not dominate",
        "%r",
    ),
    ("br label %a\na:\n%r = phi i8 [ 1, %entry ], [ 2, %a ]", "no edge matches", "%a"),
    ("br i1 true, label %a, label %b\na:\nbr label %b\nb:\n%r = phi i8 [ 1, %a ]", "lacks an entry", "phi"),
    ("br label %a\na:\n%r = add i8 1, 1\n%s = phi i8 [ 1, %entry ]", "must come before", "phi"),
    ("br label %entry\nnext:", "entry block", "br"),
    ("switch i32 %i, label %a [ i32 1, label %a i32 1, label %a ]\na:", "there twice", "switch"),
    ("ret i32 %i\nnext:", "returns `void`, not `i32`", "ret"),
    ("call void (i8) %p(i32 %i)", "argument 1", "%i"),
    ("call void %p(float zeroext %x)", "does not suit", "call"),
    ("%r = call i64 @llvm.ctpop.i32(i32 %i)", "the call states `i64`", "@llvm.ctpop.i32"),
];

const DEBUG_INFO: &str = r#"
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0)
!4 = distinct !DISubprogram(name: "g", unit: !0)
!5 = !DILocation(line: 1, scope: !4)
"#;

const MODULES: &[(&str, &str, &str)] = &[
    ("@a = global [3 x i32] [i32 0, i32 0]", "has 3 elements", "[i32 0, i32 0]"),
    ("@a = global { i8 } { i32 0 }", "element 0", "0"),
    ("@a = addrspace(1) global i8 0\n@b = global ptr @a", "has type `ptr addrspace(1)`", "@a"),
    ("@a = common global i8 1", "starts as zero", "@a"),
    ("@a = internal hidden global i8 1", "cannot be `hidden`", "@a"),
    ("declare internal void @f()", "a declaration must be", "@f"),
    ("$c = comdat any\n@a = external global i8, comdat($c)", "cannot be in a comdat", "@a"),
    ("@a = external global i8\n@b = alias i8, ptr @a", "must point at a definition", "@b"),
    ("@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "cycle", "@a"),
    ("define spir_kernel i8 @k() { ret i8 0 }", "must return `void`", "@k"),
    ("!a = !{!1, !\"s\"}", "found a string", "!\"s\""),
    ("!a = !{!DIArgList()}", "found a `DIArgList`", "!DIArgList()"),
    ("@a = global i8 0, !a !\"s\"", "found a string", "!\"s\""),
    ("define void @f() { ret void, !a !DIArgList() }", "found a `DIArgList`", "!DIArgList()"),
    ("define void @f() !dbg !3 { ret void, !dbg !5 }", "lies in the subprogram `!4`", "!5"),
    ("define void @f() !dbg !3 { ret void, !dbg !1 }", "must be a `DILocation`", "!1"),
    ("define void @f() { ret void, !dbg !1 }", "must be a `DILocation`", "!1"),
    ("define void @f() {\n#dbg_label(!5, !1)\nret void }", "must be a `DILocation`", "!1"),
    ("define void @f() !dbg !1 { ret void }", "must be a `DISubprogram`", "!1"),
    ("define void @f() !dbg !3 { ret void }\ndefine void @g() !dbg !3 { ret void }", "another function", "!3"),
];

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for &(instructions, words, culprit) in INSTRUCTIONS {
        let head = "declare i32 @llvm.ctpop.i32(i32)\ndefine void @f(i32 %i, float %x, ptr %p, <2 x i32> %v) {\nentry:";
        cases.push(Case { text: format!("{head}\n{instructions}\nret void\n}}"), words, culprit });
    }
    for &(module, words, culprit) in MODULES {
        cases.push(Case { text: format!("{module}{DEBUG_INFO}"), words, culprit });
    }
    cases
}
