; Without a rewrite, the older reader deletes both stores of @chosen, and its inliner may not finish among
; functions that call each other.
; RUN: llpost --passes= --verify %s --dialect nvvm-7 -o %t.bc
; RUN: nvvm-compile %t.bc --arch compute_80 | FileCheck %s
; CHECK-LABEL: .func chosen(
; CHECK-COUNT-2: st.{{[ub]}}32
; RUN: llvm-dis-7 %t.bc -o - | FileCheck %s --check-prefix=CYCLE
; CYCLE: noinline
; CYCLE-NEXT: define void @panic
target triple = "nvptx64-nvidia-cuda"

define void @chosen(i1 %condition, ptr %other) {
  %first = alloca i32
  %second = alloca i32
  %one = select i1 %condition, ptr %first, ptr %other
  store i32 7, ptr %one
  %next = getelementptr i32, ptr %other, i32 1
  %two = select i1 %condition, ptr %second, ptr %next
  store i32 8, ptr %two
  ret void
}

define void @panic() {
  call void @format()
  unreachable
}

define void @format() {
  call void @panic()
  ret void
}
