; An older back end takes `dynamic` for "flush". The library's function gets the mode of the kernels instead.
; RUN: llpost --passes= --dialect llvm-15 %s | llvm-as-15 | llvm-dis-15 | FileCheck %s
; CHECK: define float @library(float %x) #0
; CHECK: define amdgpu_kernel void @k() #0
; CHECK: attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
target triple = "amdgcn-amd-amdhsa"

define float @library(float %x) denormal_fpenv(dynamic) {
  ret float %x
}

define amdgpu_kernel void @k() denormal_fpenv(float: preservesign) {
  ret void
}
