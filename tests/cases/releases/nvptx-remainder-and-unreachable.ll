; NVPTX rounded the quotient of `frem` down until LLVM 12, and gave no PTX for `unreachable` until 16.
; RUN: llvm-as-22 %s -o %t.bc
; RUN: llpost %t.bc --dialect llvm-12 | llc-12 -mcpu=sm_70 | FileCheck %s
; CHECK-NOT: cvt.rmi
; CHECK: cvt.rzi.f32.f32
; CHECK: exit;
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, float %x, float %y) {
  %rest = frem float %x, %y
  store volatile float %rest, ptr %out
  call void asm sideeffect "trap;", ""()
  unreachable
}
