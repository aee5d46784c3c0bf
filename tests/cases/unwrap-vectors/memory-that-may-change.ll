; A parameter is loaded before the call only if nothing can write it before its last read.
; RUN: llpost --passes=unwrap-vectors --library %s | llvm-as-22 | llvm-dis-22 | FileCheck %s

%W = type { <4 x i32> }

declare void @unknown()
declare void @fill(ptr captures(none), i32) nounwind willreturn memory(argmem: write)

; CHECK: @other_pointer_first(ptr %p,
define internal %W @other_pointer_first(ptr %p, ptr %q) {
  store i32 0, ptr %q
  %v = load %W, ptr %p
  ret %W %v
}

; CHECK: @other_pointer_last(<4 x i32> %p,
define internal %W @other_pointer_last(ptr %p, ptr %q) {
  %v = load %W, ptr %p
  store i32 0, ptr %q
  ret %W %v
}

; CHECK: @not_aliased(<4 x i32> %p,
define internal %W @not_aliased(ptr noalias %p, ptr %q) {
  store i32 0, ptr %q
  %v = load %W, ptr %p
  ret %W %v
}

; CHECK: @after_unknown_call(ptr
define internal %W @after_unknown_call(ptr dereferenceable(16) %p) {
  call void @unknown()
  %v = load %W, ptr %p
  ret %W %v
}

; CHECK: @after_call_that_writes_a_slot(<4 x i32> %p
define internal %W @after_call_that_writes_a_slot(ptr %p) {
  %slot = alloca i32
  call void @fill(ptr %slot, i32 1)
  %v = load %W, ptr %p
  ret %W %v
}

; CHECK: @after_call_that_writes_an_argument(ptr %p
define internal %W @after_call_that_writes_an_argument(ptr %p, ptr %q) {
  call void @fill(ptr %q, i32 1)
  %v = load %W, ptr %p
  ret %W %v
}

; CHECK: @after_fence(ptr
define internal %W @after_fence(ptr dereferenceable(16) %p) {
  fence acquire
  %v = load %W, ptr %p
  ret %W %v
}

; CHECK: @volatile(ptr
define internal %W @volatile(ptr %p) {
  %v = load volatile %W, ptr %p
  ret %W %v
}

define internal void @in_assembly(ptr %p) naked nounwind willreturn {
  call void asm sideeffect "incl (%rdi); ret", ""()
  unreachable
}

; CHECK: @given_to_assembly(ptr
define internal %W @given_to_assembly(ptr noalias %p) {
  %v = load %W, ptr %p
  call void @in_assembly(ptr %p)
  ret %W %v
}
