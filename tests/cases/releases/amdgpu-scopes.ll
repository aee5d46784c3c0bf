; A scope that a back end lacks becomes the next wider one.
; RUN: for release in 7 8 9 21; do llpost %s --dialect llvm-$release | llc-$release -mcpu=gfx900 -o /dev/null; done
; RUN: llpost %s --dialect llvm-8 | FileCheck %s
; CHECK: fence syncscope("workgroup") release
; CHECK-NEXT: fence syncscope("agent") release
; CHECK-NEXT: fence acquire
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() {
  fence syncscope("workgroup-one-as") release
  fence syncscope("cluster") release
  fence syncscope("one-as") acquire
  ret void
}
