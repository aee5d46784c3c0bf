; A library gives what code needs without mentioning it, what that needs in turn, and what its own runtime looks up.
; RUN: split-file %s %t.d
; RUN: llpost link %t.d/main.ll --lib %t.d/second.ll --lib %t.d/first.ll | llvm-as-22 | llvm-dis-22 > %t.ll
; RUN: FileCheck %s --implicit-check-not=dead < %t.ll
; CHECK-DAG: @hook = internal
; CHECK-DAG: @notes = internal
; CHECK-DAG: @version = protected
; CHECK-DAG: define {{.*}} @__printf_alloc(
; CHECK-DAG: define {{.*}} @__umodti3(
; CHECK-DAG: define {{.*}} @__tsan_read4(
; CHECK-DAG: define {{.*}} @amdgcn.device.init(

;--- main.ll
target triple = "amdgcn-amd-amdhsa"

@__start_hooks = external addrspace(1) global i8

declare i32 @printf(ptr addrspace(4), ...)

define amdgpu_kernel void @k() sanitize_thread {
  %first = load i8, ptr addrspace(1) @__start_hooks
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) null)
  ret void
}

;--- first.ll
@hook = internal addrspace(1) constant i8 1, section "hooks"
@notes = internal addrspace(1) constant i8 2, !associated !0
@version = protected addrspace(1) constant i8 3
@dead_variable = addrspace(1) global i8 4

define ptr addrspace(1) @__printf_alloc(i32 %bytes) {
  %wide = zext i32 %bytes to i128
  %rest = urem i128 %wide, 3
  ret ptr addrspace(1) null
}

define weak_odr amdgpu_kernel void @amdgcn.device.init() "device-init" { ret void }
define void @dead() { ret void }

!0 = !{ptr @__printf_alloc}

;--- second.ll
define i128 @__umodti3(i128 %a, i128 %b) { ret i128 %a }
define void @__tsan_read4(ptr %address) { ret void }
