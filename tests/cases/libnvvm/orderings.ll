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
; CHECK-NEXT: ptrtoint
; CHECK-NEXT: %old = call float asm sideeffect "atom.sys.global.add.f32 $0, [$1], $2;"
; CHECK-NEXT: call void @llvm.nvvm.membar.sys()
; CHECK-NEXT: %relaxed = call i32 @llvm.nvvm.atomic.add.gen.i.sys
; CHECK-NEXT: call void @llvm.nvvm.membar.gl()
; CHECK-NEXT: %meant = atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
; CHECK-NEXT: call void @llvm.nvvm.membar.gl()
; CHECK-NEXT: ret void

; Only clang writes `seq_cst` for a relaxed atomic.
; RUN: (cat %s; echo '!llvm.ident = !{!0}  !0 = !{!"rustc"}') | llpost --passes= --dialect nvvm-7 | FileCheck %s --check-prefix=RUST
; RUST:      %relaxed = call
; RUST-NEXT: call void @llvm.nvvm.membar.sys()
define ptx_kernel void @kernel(ptr %p, ptr addrspace(1) %sum) {
  %seen = load atomic i32, ptr %p syncscope("block") acquire, align 4
  store atomic i32 %seen, ptr %p syncscope("device") release, align 4
  fence syncscope("block") seq_cst
  %old = atomicrmw fadd ptr addrspace(1) %sum, float 1.0 acq_rel
  %relaxed = atomicrmw add ptr %p, i32 1 seq_cst
  %meant = atomicrmw add ptr %p, i32 1 syncscope("device") seq_cst
  ret void
}

; CHECK-DAG: !{ptr @kernel, !"kernel", i32 1}
; CHECK-DAG: !{i32 2, i32 0, i32 3, i32 1}
