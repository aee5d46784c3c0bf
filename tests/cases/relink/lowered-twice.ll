; One run lowers a call inside a helper too, and a second changes nothing. A local helper stays local.
; RUN: llpost --passes=lower-invoke-simd %s -o %t.ll
; RUN: llpost --passes=lower-invoke-simd %t.ll | diff %t.ll -
; RUN: llvm-as-22 < %t.ll | llvm-dis-22 | FileCheck %s
; CHECK-DAG: define internal void @inner(
; CHECK-DAG: define weak_odr void @outer_for_step(
; CHECK-DAG: define internal void @inner_for_step(

declare void @__builtin_invoke_simd(ptr, ptr, ptr)

define spir_kernel void @k(ptr %unknown) {
  call void @__builtin_invoke_simd(ptr @outer, ptr @step, ptr @step)
  call void @__builtin_invoke_simd(ptr @inner, ptr %unknown, ptr null)
  ret void
}

define linkonce_odr void @outer(ptr %target, ptr %next) {
  call void %target(ptr %next)
  call void %next(ptr null)
  call void @__builtin_invoke_simd(ptr @inner, ptr %target, ptr null)
  ret void
}

define internal void @inner(ptr %target, ptr %data) {
  call void %target(ptr %data)
  ret void
}

define void @step(ptr %data) { ret void }
