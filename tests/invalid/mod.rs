//! Modules that LLVM refuses, each with what llpost must say of it and point at.

pub struct Case {
    pub text: String,
    /// A part of llpost's message.
    pub words: &'static str,
    /// The text that llpost points at.
    pub culprit: &'static str,
    /// A part of LLVM 22's message, which shows that it refuses the module for the same reason.
    #[allow(dead_code, reason = "only the tests that run LLVM read it")]
    pub llvm_words: &'static str,
}

/// A [`Case`] without the text around its fault.
struct Row {
    code: &'static str,
    words: &'static str,
    culprit: &'static str,
    llvm_words: &'static str,
}

/// Instructions in a function that has `i32 %i`, `float %x`, `ptr %p` and `<2 x i32> %v`.
const INSTRUCTIONS: &[Row] = &[
    Row {
        code: "%r = add i64 %i, 1",
        words: "has type `i32`, but is used as `i64`",
        culprit: "%i",
        llvm_words: "'%i' defined with type 'i32' but expected 'i64'",
    },
    Row {
        code: "%r = add float %x, %x",
        words: "of an integer type",
        culprit: "%x",
        llvm_words: "invalid operand type for instruction",
    },
    Row {
        code: "%r = fadd float %x, 1",
        words: "no constant of type `float`",
        culprit: "1",
        llvm_words: "integer constant must have integer type",
    },
    Row {
        code: "%r = fadd float %x, 0x3FB999999999999A",
        words: "cannot hold",
        culprit: "fadd",
        llvm_words: "floating point constant invalid for type",
    },
    Row {
        code: "%r = udiv nsw i32 %i, 3",
        words: "`udiv` has no flag `nsw`",
        culprit: "udiv",
        llvm_words: "expected type",
    },
    Row {
        code: "%r = load volatil i32, ptr %p",
        words: "`load` has no flag `volatil`",
        culprit: "load",
        llvm_words: "expected type",
    },
    Row {
        code: "%r = zext i32 %i to i8",
        words: "cannot turn `i32` into `i8`",
        culprit: "zext",
        llvm_words: "invalid cast opcode for cast from 'i32' to 'i8'",
    },
    Row {
        code: "%r = bitcast i32 %i to double",
        words: "cannot turn",
        culprit: "bitcast",
        llvm_words: "invalid cast opcode for cast from 'i32' to 'double'",
    },
    Row {
        code: "%r = select i32 %i, i8 1, i8 2",
        words: "the condition",
        culprit: "%i",
        llvm_words: "select condition must be i1 or <n x i1>",
    },
    Row {
        code: "%r = getelementptr { i8 }, ptr %p, i32 0, i32 1",
        words: "do not fit",
        culprit: "getelementptr",
        llvm_words: "invalid getelementptr indices",
    },
    Row {
        code: "%r = getelementptr i8, i32 %i, i32 0",
        words: "must be a pointer",
        culprit: "%i",
        llvm_words: "base of getelementptr must be a pointer",
    },
    Row {
        code: "%r = load i8, i32 %i",
        words: "must be a pointer",
        culprit: "%i",
        llvm_words: "load operand must be a pointer to a first class type",
    },
    Row {
        code: "%r = atomicrmw fadd ptr %p, i32 1 monotonic",
        words: "needs a float",
        culprit: "atomicrmw",
        llvm_words: "atomicrmw fadd operand must be a floating point type",
    },
    Row {
        code: "%r = insertelement <2 x i32> %v, float %x, i32 0",
        words: "the new element",
        culprit: "%x",
        llvm_words: "invalid insertelement operands",
    },
    Row {
        code: "%r = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 4>",
        words: "picks a lane",
        culprit: "4",
        llvm_words: "invalid shufflevector operands",
    },
    Row {
        code: "%r = extractvalue { i8 } undef, 1",
        words: "no member",
        culprit: "extractvalue",
        llvm_words: "invalid indices for extractvalue",
    },
    Row {
        code: "%r = add i32 %later, 1\n%later = add i32 1, 1",
        words: "does not dominate",
        culprit: "%later",
        llvm_words: "Instruction does not dominate all uses!",
    },
    Row {
        code: "br i1 true, label %a, label %b\na:\n%r = add i32 1, 1\nbr label %b\nb:\n%s = add i32 %r, 1",
        words: "does not dominate",
        culprit: "%r",
        llvm_words: "Instruction does not dominate all uses!",
    },
    Row {
        code: "br label %a\na:\n%r = phi i8 [ 1, %entry ], [ 2, %a ]",
        words: "no edge matches",
        culprit: "%a",
        llvm_words: "PHINode should have one entry for each predecessor of its parent basic block!",
    },
    Row {
        code: "br i1 true, label %a, label %b\na:\nbr label %b\nb:\n%r = phi i8 [ 1, %a ]",
        words: "lacks an entry",
        culprit: "phi",
        llvm_words: "PHINode should have one entry for each predecessor of its parent basic block!",
    },
    Row {
        code: "br label %a\na:\n%r = add i8 1, 1\n%s = phi i8 [ 1, %entry ]",
        words: "must come before",
        culprit: "phi",
        llvm_words: "PHI nodes not grouped at top of basic block!",
    },
    Row {
        code: "br label %entry\nnext:",
        words: "entry block",
        culprit: "br",
        llvm_words: "Entry block to function must not have predecessors!",
    },
    Row {
        code: "switch i32 %i, label %a [ i32 1, label %a i32 1, label %a ]\na:",
        words: "there twice",
        culprit: "switch",
        llvm_words: "duplicate case value in switch",
    },
    Row {
        code: "ret i32 %i\nnext:",
        words: "returns `void`, not `i32`",
        culprit: "ret",
        llvm_words: "value doesn't match function result type 'void'",
    },
    Row {
        code: "call void (i8) %p(i32 %i)",
        words: "argument 1",
        culprit: "%i",
        llvm_words: "argument is not of expected type 'i8'",
    },
    Row {
        code: "call void %p(float zeroext %x)",
        words: "does not suit",
        culprit: "call",
        llvm_words: "Attribute 'zeroext' applied to incompatible type!",
    },
    Row {
        code: "%r = call i64 @llvm.ctpop.i32(i32 %i)",
        words: "the call states `i64`",
        culprit: "@llvm.ctpop.i32",
        llvm_words: "Invalid user of intrinsic instruction!",
    },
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

const MODULES: &[Row] = &[
    Row {
        code: "@a = global [3 x i32] [i32 0, i32 0]",
        words: "has 3 elements",
        culprit: "[i32 0, i32 0]",
        llvm_words: "constant expression type mismatch: got type '[2 x i32]' but expected '[3 x i32]'",
    },
    Row {
        code: "@a = global { i8 } { i32 0 }",
        words: "element 0",
        culprit: "0",
        llvm_words: "element 0 of struct initializer doesn't match struct element type",
    },
    Row {
        code: "@a = addrspace(1) global i8 0\n@b = global ptr @a",
        words: "has type `ptr addrspace(1)`",
        culprit: "@a",
        llvm_words: "'@a' defined with type 'ptr addrspace(1)' but expected 'ptr'",
    },
    Row {
        code: "@a = common global i8 1",
        words: "starts as zero",
        culprit: "@a",
        llvm_words: "'common' global must have a zero initializer!",
    },
    Row {
        code: "@a = internal hidden global i8 1",
        words: "cannot be `hidden`",
        culprit: "@a",
        llvm_words: "symbol with local linkage must have default visibility",
    },
    Row {
        code: "declare internal void @f()",
        words: "a declaration must be",
        culprit: "@f",
        llvm_words: "invalid linkage for function declaration",
    },
    Row {
        code: "$c = comdat any\n@a = external global i8, comdat($c)",
        words: "cannot be in a comdat",
        culprit: "@a",
        llvm_words: "Declaration may not be in a Comdat!",
    },
    Row {
        code: "@a = external global i8\n@b = alias i8, ptr @a",
        words: "must point at a definition",
        culprit: "@b",
        llvm_words: "Alias must point to a definition",
    },
    Row {
        code: "@a = alias i8, ptr @b\n@b = alias i8, ptr @a",
        words: "cycle",
        culprit: "@a",
        llvm_words: "Aliases cannot form a cycle",
    },
    Row {
        code: "define spir_kernel i8 @k() { ret i8 0 }",
        words: "must return `void`",
        culprit: "@k",
        llvm_words: "Calling convention requires void return type",
    },
    Row {
        code: "!a = !{!1, !\"s\"}",
        words: "found a string",
        culprit: "!\"s\"",
        llvm_words: "expected integer",
    },
    Row {
        code: "!a = !{!DIArgList()}",
        words: "found a `DIArgList`",
        culprit: "!DIArgList()",
        llvm_words: "found DIArgList outside of function",
    },
    Row {
        code: "@a = global i8 0, !a !\"s\"",
        words: "found a string",
        culprit: "!\"s\"",
        llvm_words: "expected integer",
    },
    Row {
        code: "define void @f() { ret void, !a !DIArgList() }",
        words: "found a `DIArgList`",
        culprit: "!DIArgList()",
        llvm_words: "expected metadata type",
    },
    Row {
        code: "define void @f() !dbg !3 { ret void, !dbg !5 }",
        words: "lies in the subprogram `!4`",
        culprit: "!5",
        llvm_words: "!dbg attachment points at wrong subprogram for function",
    },
    Row {
        code: "define void @f() !dbg !3 { ret void, !dbg !1 }",
        words: "must be a `DILocation`",
        culprit: "!1",
        llvm_words: "invalid !dbg metadata attachment",
    },
    Row {
        code: "define void @f() { ret void, !dbg !1 }",
        words: "must be a `DILocation`",
        culprit: "!1",
        llvm_words: "invalid !dbg metadata attachment",
    },
    Row {
        code: "define void @f() {\n#dbg_label(!5, !1)\nret void }",
        words: "must be a `DILocation`",
        culprit: "!1",
        llvm_words: "invalid #dbg_label intrinsic variable",
    },
    Row {
        code: "define void @f() !dbg !1 { ret void }",
        words: "must be a `DISubprogram`",
        culprit: "!1",
        llvm_words: "function !dbg attachment must be a subprogram",
    },
    Row {
        code: "define void @f() !dbg !3 { ret void }\ndefine void @g() !dbg !3 { ret void }",
        words: "another function",
        culprit: "!3",
        llvm_words: "DISubprogram attached to more than one function",
    },
    Row {
        code: "target datalayout = \"e-i64:6t\"",
        words: "`6t` is no number",
        culprit: "\"e-i64:6t\"",
        llvm_words: "ABI alignment must be a 16-bit integer",
    },
];

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for &Row {
        code,
        words,
        culprit,
        llvm_words,
    } in INSTRUCTIONS
    {
        let head = "declare i32 @llvm.ctpop.i32(i32)\ndefine void @f(i32 %i, float %x, ptr %p, <2 x i32> %v) {\nentry:";
        cases.push(Case {
            text: format!("{head}\n{code}\nret void\n}}"),
            words,
            culprit,
            llvm_words,
        });
    }
    for &Row {
        code,
        words,
        culprit,
        llvm_words,
    } in MODULES
    {
        cases.push(Case {
            text: format!("{code}{DEBUG_INFO}"),
            words,
            culprit,
            llvm_words,
        });
    }
    cases
}
