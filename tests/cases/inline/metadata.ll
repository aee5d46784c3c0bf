; Each copy gets alias scopes of its own, and locations that say where it was inlined.
; RUN: llpost --passes=inline --keep caller %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; CHECK-LABEL: define void @caller
; CHECK-NEXT: load i32, ptr %a, {{.*}}!dbg ![[FIRST:[0-9]+]], !alias.scope ![[FIRST_SCOPES:[0-9]+]]
; CHECK-NEXT: store {{.*}} ptr %b, {{.*}}!noalias ![[FIRST_SCOPES]]
; CHECK-NEXT: load i32, ptr %b, {{.*}}!dbg ![[SECOND:[0-9]+]], !alias.scope ![[SECOND_SCOPES:[0-9]+]]
; CHECK-NEXT: store {{.*}} ptr %a, {{.*}}!noalias ![[SECOND_SCOPES]]
; CHECK: ![[FIRST]] = !DILocation(line: 2, scope: !{{[0-9]+}}, inlinedAt: ![[FIRST_CALL:[0-9]+]])
; CHECK: ![[FIRST_CALL]] = distinct !DILocation(line: 9,
; CHECK: ![[FIRST_SCOPES]] = !{
; CHECK: ![[SECOND]] = !DILocation(line: 2, scope: !{{[0-9]+}}, inlinedAt: ![[SECOND_CALL:[0-9]+]])
; CHECK: ![[SECOND_CALL]] = distinct !DILocation(line: 9,
; CHECK: ![[SECOND_SCOPES]] = !{

define void @caller(ptr %a, ptr %b) !dbg !4 {
  call void @copy(ptr %a, ptr %b), !dbg !6
  call void @copy(ptr %b, ptr %a), !dbg !6
  ret void
}

define internal void @copy(ptr %from, ptr %to) !dbg !5 {
  %x = load i32, ptr %from, !dbg !7, !alias.scope !8
  store i32 %x, ptr %to, !noalias !8
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "copy.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "caller", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "copy", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 9, scope: !4)
!7 = !DILocation(line: 2, scope: !5)
!8 = !{!9}
!9 = distinct !{!9, !10}
!10 = distinct !{!10}
