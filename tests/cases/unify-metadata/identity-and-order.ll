; Equal nodes merge at any depth; distinct and self-referring ones never do. Unknown lists keep their rows,
; and option strings their order. Versions compare as numbers.
; RUN: llpost --passes=unify-metadata --version-policy=max %s > %t.ll
; RUN: llvm-as-22 < %t.ll > /dev/null
; RUN: FileCheck %s < %t.ll
; CHECK: !opencl.ocl.version = !{!1}
; CHECK: !opencl.compiler.options = !{!3, !4}
; CHECK: !llvm.printf.fmts = !{!6, !6}
; CHECK: !nested = !{!8, !8}
; CHECK: !identities = !{!10, !11, !12, !13}
; CHECK: !3 = !{!"-O2 -g", !"-w"}

!opencl.ocl.version = !{!0, !1, !2}
!opencl.compiler.options = !{!3, !4, !5}
!llvm.printf.fmts = !{!6, !7}
!nested = !{!8, !9}
!identities = !{!10, !11, !12, !13}

!0 = !{i32 2, i32 2}
!1 = !{i32 2, i32 10}
!2 = !{i32 1, i32 20}
!3 = !{!"-O2 -g", !"-w"}
!4 = !{!"-w", !"-O2 -g"}
!5 = !{!"-O2 -g", !"-w"}
!6 = !{!"1:0:x"}
!7 = !{!"1:0:x"}
!8 = !{!6}
!9 = !{!7}
!10 = distinct !{}
!11 = distinct !{}
!12 = !{!12}
!13 = !{!12}
