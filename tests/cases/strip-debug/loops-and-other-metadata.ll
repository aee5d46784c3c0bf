; Loops keep their hints, and other metadata keeps its shape.
; RUN: llpost --passes=strip-debug %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not='!DI' --implicit-check-not=dbg
; CHECK: br i1 %again, label %hinted, label %plain, !llvm.loop [[LOOP:![0-9]+]]
; CHECK: br i1 %again, label %plain, label %end{{$}}
; CHECK: !{null, i32 7}
; CHECK: [[LOOP]] = distinct !{[[LOOP]], [[HINT:![0-9]+]]}
; CHECK: [[HINT]] = !{!"llvm.loop.unroll.disable"}
; RUN: llpost --passes=strip-to-line-tables %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --check-prefix=LINES --implicit-check-not=Variable --implicit-check-not=DIBasicType --implicit-check-not=DINamespace
; LINES: label %end, !dbg !{{[0-9]+}}, !llvm.loop
; LINES-DAG: emissionKind: LineTablesOnly
; LINES-DAG: distinct !DISubprogram(name: "k", scope: [[FILE:![0-9]+]], file: [[FILE]], line: 2,
; LINES-DAG: !DILocation(line: 3, column: 5,

@count = global i32 0, !dbg !10

define spir_kernel void @k(i1 %again) !dbg !4 {
entry:
    #dbg_value(i1 %again, !7, !DIExpression(), !8)
  br label %hinted, !dbg !8
hinted:
  br i1 %again, label %hinted, label %plain, !dbg !8, !llvm.loop !12
plain:
  br i1 %again, label %plain, label %end, !dbg !8, !llvm.loop !14
end:
  ret void, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!vendor = !{!15}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug, globals: !{!10})
!1 = !DIFile(filename: "k.cpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DINamespace(name: "space", scope: null)
!4 = distinct !DISubprogram(name: "k", scope: !3, file: !1, line: 2, type: !5, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!7})
!5 = !DISubroutineType(types: !{null, !6})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "again", arg: 1, scope: !4, file: !1, line: 2, type: !6)
!8 = !DILocation(line: 3, column: 5, scope: !9)
!9 = distinct !DILexicalBlock(scope: !4, file: !1, line: 3)
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "count", scope: !0, file: !1, line: 1, type: !6, isDefinition: true)
!12 = distinct !{!12, !8, !13}
!13 = !{!"llvm.loop.unroll.disable"}
!14 = distinct !{!14, !8, !8}
!15 = !{!6, i32 7}
