; A `!dbg` that is no location must not pass as valid: stripping drops it, and the call then lacks one.

define void @caller(ptr %a, ptr %b) !dbg !4 {
  call void @copy(ptr %a, ptr %b), !dbg !3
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
