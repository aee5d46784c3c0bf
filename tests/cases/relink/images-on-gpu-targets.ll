; Images with a constructor, an alias and printf formats compile alone, and again once they are linked.
; RUN: llpost split %s -o %t.d
; RUN: llpost link %t.d/*.ll -o %t.ll
; RUN: for image in %t.d/*.ll %t.ll; do llc-22 -mcpu=sm_70 -mattr=+ptx70 $image -o /dev/null; done
; RUN: llvm-as-22 < %t.ll | llvm-dis-22 | FileCheck %s
; CHECK: @llvm.global_ctors = appending global [1 x
; CHECK: @other_name = alias
; CHECK: !llvm.printf.fmts = !{!0}

target triple = "nvptx64-nvidia-cuda"

@count.local = internal addrspace(1) global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @prepare, ptr null }]
@other_name = alias void (), ptr @work

define internal void @prepare() {
  store i32 1, ptr addrspace(1) @count.local
  ret void
}

define void @work() { ret void }

define ptx_kernel void @first() {
  call void @other_name()
  ret void
}

define ptx_kernel void @second() {
  call void @other_name()
  ret void
}

!llvm.printf.fmts = !{!0}
!0 = !{!"1:1:4:count %d"}
