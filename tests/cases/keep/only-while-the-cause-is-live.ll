; What a later pass will call goes with the code that brings the call about: in dce, and in each image of a split.
; RUN: llpost --entry plain %s | not grep -E '__asan|__printf_alloc|on_trap|on_entry|hook'
; RUN: llpost split %s -o %t.d
; RUN: not grep -E '__asan|__printf_alloc|on_trap|on_entry|hook' %t.d/plain-*.ll
; RUN: FileCheck %s < %t.d/checked-*.ll
; RUN: llpost why __asan_report_store8 %s | grep 'line 25 *later call *__asan_report_store8'
; RUN: llpost why second_hook %s | grep 'section bound *second_hook'
; RUN: llpost link --no-undefined %s -o /dev/null
; CHECK-DAG: @first_hook =
; CHECK-DAG: @second_hook =
; CHECK-DAG: define {{.*}} @__printf_alloc(
; CHECK-DAG: define {{.*}} @on_trap(
; CHECK-DAG: define {{.*}} @on_entry(
; CHECK-DAG: define {{.*}} @__asan_report_load4(
; CHECK-DAG: define {{.*}} @__asan_report_store8(

target triple = "amdgcn-amd-amdhsa"

@__stop_hooks = external addrspace(1) global i8
@first_hook = internal addrspace(1) constant i8 1, section "hooks"
@second_hook = internal addrspace(1) constant i8 2, section "hooks"

declare i32 @printf(ptr addrspace(4), ...)

define amdgpu_kernel void @checked() #0 {
  %last = load i8, ptr addrspace(1) @__stop_hooks
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) null)
  call void @llvm.trap() #1
  unreachable
}

define amdgpu_kernel void @plain() { ret void }
define hidden ptr addrspace(1) @__printf_alloc(i32 %bytes) { ret ptr addrspace(1) null }
define hidden void @on_trap() { ret void }
define hidden void @on_entry() { ret void }
define hidden void @__asan_report_load4(i64 %address) { ret void }
define hidden void @__asan_report_store8(i64 %address) { ret void }

attributes #0 = { sanitize_address "instrument-function-entry"="on_entry" }
attributes #1 = { "trap-func-name"="on_trap" }
