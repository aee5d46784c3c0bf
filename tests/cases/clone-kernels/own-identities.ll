; The clone jumps to its own blocks, also through a table, and has its own assignment ids and self-referring nodes.
; RUN: llpost --passes=clone-kernels %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; CHECK: @labels = internal constant ptr blockaddress(@inner, %next)
; CHECK: @labels_clone = internal constant ptr blockaddress(@inner_callable, %next)
; CHECK: define ptx_kernel void @inner(
; CHECK: !DIAssignID ![[ASSIGNMENT:[0-9]+]]
; CHECK: !llvm.loop ![[LOOP:[0-9]+]]
; CHECK: define internal void @inner_callable(
; CHECK-NOT: !DIAssignID ![[ASSIGNMENT]]{{$}}
; CHECK: load ptr, ptr @labels_clone
; CHECK-NOT: !llvm.loop ![[LOOP]]{{$}}
; CHECK: {{^}}}

@labels = internal constant ptr blockaddress(@inner, %next)

define ptx_kernel void @inner() {
  %slot = alloca i32, !DIAssignID !0
  %target = load ptr, ptr @labels
  indirectbr ptr %target, [label %next]
next:
  br label %next, !llvm.loop !1
}

define ptx_kernel void @outer() {
  call ptx_kernel void @inner()
  ret void
}

!llvm.module.flags = !{!2}

!0 = distinct !DIAssignID()
!1 = !{!1}
!2 = !{i32 2, !"Debug Info Version", i32 3}
