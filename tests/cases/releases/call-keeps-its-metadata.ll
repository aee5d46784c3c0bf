; A call that gets another intrinsic keeps its attributes and its metadata.
; RUN: llvm-as-22 %s -o %t.bc
; RUN: llpost --passes= --dialect llvm-19 %t.bc | llvm-as-19 | llvm-dis-19 | FileCheck %s
; CHECK: call void @llvm.nvvm.barrier0() [[GROUP:#[0-9]+]], !srcloc
; CHECK: call nnan noundef float @llvm.nvvm.fabs.f(float %x)
; CHECK: attributes [[GROUP]] = { nomerge }
target triple = "nvptx64-nvidia-cuda"

define float @f(float %x) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) nomerge, !srcloc !0
  %size = call nnan noundef float @llvm.nvvm.fabs.f32(float %x)
  ret float %size
}

!0 = !{i64 7}
