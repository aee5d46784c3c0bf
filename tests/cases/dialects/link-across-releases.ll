; A kernel with typed pointers calls one that a newer input defines. No option is needed.
; RUN: split-file %s %t.d
; RUN: llpost link --verify %t.d/old.ll %t.d/new.ll | llvm-as-22 | llvm-dis-22 | FileCheck %s
; CHECK-DAG: define amdgpu_kernel void @outer(ptr addrspace(1) captures(none) %p)
; CHECK-DAG: atomicrmw uinc_wrap ptr addrspace(1) %p, i32 9 syncscope("agent") monotonic
; CHECK-DAG: call void @inner_callable(ptr addrspace(1) %p)
; CHECK-DAG: !{i32 1, !"amdhsa_code_object_version", i32 500}
; RUN: llpost link --verify --dialect llvm-14 %t.d/old.ll %t.d/new.ll | llvm-as-14 | llvm-dis-14 | grep amdgpu_code_object

;--- old.ll
target triple = "amdgcn-amd-amdhsa"
declare amdgpu_kernel void @inner(i32 addrspace(1)*)
declare i32 @llvm.amdgcn.atomic.inc.i32.p1i32(i32 addrspace(1)*, i32, i32, i32, i1)

define amdgpu_kernel void @outer(i32 addrspace(1)* nocapture %p) {
  %old = call i32 @llvm.amdgcn.atomic.inc.i32.p1i32(i32 addrspace(1)* %p, i32 9, i32 2, i32 0, i1 false)
  call amdgpu_kernel void @inner(i32 addrspace(1)* %p)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdgpu_code_object_version", i32 500}

;--- new.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @inner(ptr addrspace(1) captures(none) %p) {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
