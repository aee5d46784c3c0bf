; OpenMP's optimizer adds calls to a kernel, so their definitions stay visible, whichever command prunes.
; RUN: llpost --passes=default,internalize %s | FileCheck %s --implicit-check-not=dead
; RUN: llpost sycl-post-link -S -ir-output-only -device-globals -split=auto -o %t.ll %s
; RUN: FileCheck %s --implicit-check-not=dead < %t.ll
; CHECK: define hidden void @__kmpc_barrier_simple_spmd(
; CHECK: define weak_odr amdgpu_kernel void @amdgcn.device.init(

target triple = "amdgcn-amd-amdhsa"

define weak_odr protected amdgpu_kernel void @region() { ret void }
define hidden void @__kmpc_barrier_simple_spmd(ptr %place, i32 %thread) { ret void }
define hidden void @__kmpc_dead() { ret void }
define weak_odr amdgpu_kernel void @amdgcn.device.init() "device-init" { ret void }

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
