; libNVVM orders nothing by itself, so the barriers must be there, in the scope that each access names.
; RUN: llpost --passes= --verify --dialect nvvm-20 %s | FileCheck %s
target triple = "nvptx64-unknown-unknown"
; CHECK: target triple = "nvptx64-nvidia-cuda"

; CHECK:      %seen = load volatile i32, ptr %p, align 4
; CHECK-NEXT: call void @llvm.nvvm.membar.cta()
; CHECK-NEXT: call void @llvm.nvvm.membar.gl()
; CHECK-NEXT: store volatile i32 %seen, ptr %p, align 4
; CHECK-NEXT: call void @llvm.nvvm.membar.cta()
; CHECK-NEXT: call void @llvm.nvvm.membar.sys()
; CHECK-NEXT: %old = call float asm sideeffect "atom.add.f32 $0, [$1], $2;"
; CHECK-NEXT: call void @llvm.nvvm.membar.sys()
; CHECK-NEXT: %relaxed = atomicrmw add ptr %p, i32 1 seq_cst
; CHECK-NEXT: ret void
define ptx_kernel void @kernel(ptr %p) {
  %seen = load atomic i32, ptr %p syncscope("block") acquire, align 4
  store atomic i32 %seen, ptr %p syncscope("device") release, align 4
  fence syncscope("block") seq_cst
  %old = atomicrmw fadd ptr %p, float 1.0 acq_rel
  %relaxed = atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}

; CHECK-DAG: !{ptr @kernel, !"kernel", i32 1}
; CHECK-DAG: !{i32 2, i32 0, i32 3, i32 1}
