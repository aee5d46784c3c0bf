; A module without an entry point is a library, with a warning. A compile unit that nothing live reaches goes.
; RUN: llpost --passes=dce %s 2> %t.err | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=dead
; RUN: grep 'warning.*--keep' %t.err
; RUN: llpost --passes=dce --library %s 2>&1 > /dev/null | not grep .
; CHECK: define weak void @exported() !dbg
; CHECK: "live.c"

define weak void @exported() !dbg !6 { ret void }
define linkonce_odr void @dead() !dbg !7 { ret void }

!llvm.dbg.cu = !{!0, !1}
!llvm.module.flags = !{!4}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !3, emissionKind: FullDebug)
!2 = !DIFile(filename: "live.c", directory: "/src")
!3 = !DIFile(filename: "dead.c", directory: "/src")
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !DISubroutineType(types: !{null})
!6 = distinct !DISubprogram(name: "exported", file: !2, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!7 = distinct !DISubprogram(name: "dead", file: !3, type: !5, spFlags: DISPFlagDefinition, unit: !1)
