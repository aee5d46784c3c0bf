; Append joins, append-unique leaves out repeats, a minimum that one input lacks is zero, and a requirement is checked.
; RUN: split-file %s %t.d
; RUN: llpost link %t.d/a.ll %t.d/b.ll | llvm-as-22 | llvm-dis-22 | FileCheck %s
; RUN: not llpost link %t.d/a.ll %t.d/needs.ll 2> %t.err
; RUN: grep 'needs.ll:2:.*"level".*a.ll:5' %t.err
; CHECK-DAG: !{!"x", !"x", !"y"}
; CHECK-DAG: !{!"p", !"q"}
; CHECK-DAG: !{i32 8, !"guard", i32 0}
; CHECK-DAG: !{i32 8, !"level", i32 2}

;--- a.ll
!llvm.module.flags = !{!0, !1, !2, !3}
!0 = !{i32 5, !"all", !{!"x"}}
!1 = !{i32 6, !"once", !{!"p"}}
!2 = !{i32 8, !"guard", i32 1}
!3 = !{i32 8, !"level", i32 3}

;--- b.ll
!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 5, !"all", !{!"x", !"y"}}
!1 = !{i32 6, !"once", !{!"q", !"p"}}
!2 = !{i32 8, !"level", i32 2}

;--- needs.ll
!llvm.module.flags = !{!0, !1}
!0 = !{i32 3, !"check", !{!"level", i32 9}}
!1 = !{i32 8, !"level", i32 9}
