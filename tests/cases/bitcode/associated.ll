; A function is kept for the symbol that its !associated names, whatever else its body ends in: names of locals, the
; attachments of instructions, or use-list orders.
; RUN: llpost %s | FileCheck %s --implicit-check-not=@dead
; RUN: for release in 15 22; do for orders in true false; do
; RUN:   llvm-as-$release -preserve-bc-uselistorder=$orders %s -o %t.bc
; RUN:   llpost %t.bc | FileCheck %s --implicit-check-not=@dead
; RUN: done; done
; RUN: llpost --passes= %s --emit bc | llpost | FileCheck %s --implicit-check-not=@dead
; RUN: echo '@anchor = external global i32  define spir_kernel void @user() { store i32 2, ptr @anchor  ret void }' > %t.ll
; RUN: llpost link %t.ll --lib %t.bc | FileCheck %s --implicit-check-not=@dead
; CHECK: define void @plain(
; CHECK: define internal i32 @with_orders(

@anchor = global i32 0
@dead_anchor = global i32 0

define spir_kernel void @k() {
  store i32 1, ptr @anchor
  ret void
}

define void @plain() !associated !0 {
  ret void
}

define internal i32 @with_orders(ptr %p) !note !2 !associated !0 {
  %x = load i32, ptr %p, !note !2
  %y = add i32 %x, 1
  %z = add i32 %x, %y
  ret i32 %z
  uselistorder i32 %x, { 1, 0 }
}

define void @dead() !associated !1 {
  ret void
}

!0 = !{ptr @anchor}
!1 = !{ptr @dead_anchor}
!2 = !{}
