; Ordinary code stays as it is. ESIMD code gets its own copy of a function that both call and that asks not to be inlined.
; RUN: llpost --passes=lower-esimd %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; CHECK: define internal spir_func i32 @shared(i32 %x) [[PLAIN:#[0-9]+]]
; CHECK-NEXT: alloca
; CHECK: define internal spir_func i32 @shared_esimd(i32 %x) [[VECTOR:#[0-9]+]]
; CHECK-NEXT: mul i32 %x, %x
; CHECK: define spir_kernel void @ordinary(ptr addrspace(1) %out, i32 %x) {
; CHECK-NEXT: call spir_func i32 @shared(
; CHECK: define spir_kernel void @vectors(
; CHECK-NEXT: call spir_func i32 @shared_esimd(
; CHECK-DAG: attributes [[PLAIN]] = { noinline }
; CHECK-DAG: attributes [[VECTOR]] = { noinline "VCFunction" }
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @shared(i32 %x) noinline {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %again = load i32, ptr %slot
  %square = mul i32 %again, %x
  ret i32 %square
}

define spir_kernel void @ordinary(ptr addrspace(1) %out, i32 %x) {
  %y = call spir_func i32 @shared(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @vectors(ptr addrspace(1) %out, i32 %x) !sycl_explicit_simd !0 {
  %y = call spir_func i32 @shared(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

!0 = !{}
