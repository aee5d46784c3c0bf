; With typed pointers, a slot that only debug info names must be named there with its new type.
; RUN: llpost --passes=unwrap-vectors %s | llvm-as-14 | llvm-dis-14 | FileCheck %s

%W = type { <4 x float> }

; CHECK: [[SLOT:%[^ ]+]] = alloca <4 x float>
; CHECK: call void @llvm.dbg.declare(metadata <4 x float>* [[SLOT]],
define spir_kernel void @kernel() !dbg !3 {
  %unread = alloca %W
  call void @llvm.dbg.declare(metadata %W* %unread, metadata !5, metadata !DIExpression()), !dbg !6
  ret void
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "kernel", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "unread", scope: !3, file: !1)
!6 = !DILocation(line: 1, scope: !3)
