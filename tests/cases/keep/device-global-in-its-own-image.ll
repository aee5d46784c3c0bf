; Off SPIR, a device global stays in the used list, but only in the images that use it.
; RUN: mkdir %t.d
; RUN: llpost sycl-post-link -S -properties -device-globals -split=kernel -o %t.d/x.table %s
; RUN: grep 'llvm.compiler.used.*@gain' %t.d/x_0.ll
; RUN: not grep -E 'gain|llvm.compiler.used' %t.d/x_1.ll

target triple = "amdgcn-amd-amdhsa"

@gain = internal addrspace(1) global i32 0 "sycl-device-global-size"="4" "sycl-device-image-scope" "sycl-unique-id"="gain"
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @gain to ptr)], section "llvm.metadata"

define amdgpu_kernel void @reads() {
  %gain = load i32, ptr addrspace(1) @gain
  ret void
}

define amdgpu_kernel void @other() { ret void }
