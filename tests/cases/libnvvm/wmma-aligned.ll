; libNVVM's older reader spells LLVM's wmma intrinsics without `.aligned`, which ptxas refuses. For nvvm-7 such a call
; becomes something that assembles.
; RUN: llpost %s --dialect nvvm-7 -o %t.bc
; RUN: nvvm-compile %t.bc --arch compute_80 > %t.ptx
; RUN: grep wmma.store %t.ptx
; RUN: $PTXAS -arch=sm_80 %t.ptx -o %t.cubin

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, float %f) {
  call void @llvm.nvvm.wmma.m16n16k16.store.d.row.stride.f32.p0(ptr %p, float %f, float %f, float %f, float %f, float %f, float %f, float %f, float %f, i32 16)
  ret void
}

declare void @llvm.nvvm.wmma.m16n16k16.store.d.row.stride.f32.p0(ptr, float, float, float, float, float, float, float, float, i32)
