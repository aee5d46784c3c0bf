; A module for libNVVM keeps its meaning there, as text and as bitcode, and with libdevice. Code for LLVM beside it does not lose its own.
; RUN: split-file %s %t.d
; RUN: llvm-as-22 %t.d/own.ll -o %t.bc
; RUN: for file in %t.d/own.ll %t.bc; do
; RUN:   llpost link $file --lib $LIBDEVICE --dialect nvvm-7 -o %t.7.bc
; RUN:   nvvm-compile %t.7.bc --arch compute_80 | FileCheck %s --implicit-check-not=membar
; RUN: done
; CHECK: fma.rn.f32
; CHECK: atom.global.cas.b32
; RUN: llpost link %t.d/own.ll %t.d/other.ll --dialect nvvm-7 -o %t.mixed.bc
; RUN: nvvm-compile %t.mixed.bc --arch compute_80 | FileCheck %s --check-prefix=MIXED --implicit-check-not=fma
; MIXED: .entry other

; On the way to LLVM, a mode that is no constant chooses by a branch, and an intrinsic that has no counterpart is an error.
; RUN: llpost --passes= --verify %t.d/modes.ll --dialect llvm-22 | llc-22 -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s --check-prefix=MODES
; RUN: llpost --passes= --verify %t.d/modes.ll --dialect llvm-7 | llc-7 -mcpu=sm_70 | FileCheck %s --check-prefix=MODES
; MODES-DAG: shfl.sync.idx
; MODES-DAG: shfl.sync.up
; MODES-DAG: shfl.sync.down
; MODES-DAG: shfl.sync.bfly
; MODES-DAG: match.all.sync.b32
; MODES-DAG: membar.sys
; MODES-DAG: barrier.cluster.wait
; RUN: sed 's/cluster.barrier/hmma.m16n16k16.ld/' %t.d/modes.ll | not llpost --passes= --dialect llvm-22 2>&1 | grep 'only libNVVM has it'

;--- own.ll
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @own(float* %out, i32* %lock, float %x, float %y) {
  %square = fmul float %x, %x
  %sum = fadd float %square, %y
  store volatile float %sum, float* %out
  %old = cmpxchg i32* %lock, i32 0, i32 1 seq_cst seq_cst
  ret void
}

!nvvm.annotations = !{!0}
!nvvmir.version = !{!1}
!0 = !{void (float*, i32*, float, float)* @own, !"kernel", i32 1}
!1 = !{i32 2, i32 0}

;--- other.ll
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @other(float* %out, float %x, float %y) {
  %square = fmul float %x, %x
  %sum = fadd float %square, %y
  store float %sum, float* %out
  ret void
}

;--- modes.ll
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare { i32, i1 } @llvm.nvvm.match.all.sync.i32(i32, i32)
declare void @llvm.nvvm.membar(i32)
declare void @llvm.nvvm.cluster.barrier(i32)

define { i32, i1 } @f(i32 %mode, i32 %x) {
  %both = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 %mode, i32 %x, i32 1, i32 31)
  %other = extractvalue { i32, i1 } %both, 0
  %same = call { i32, i1 } @llvm.nvvm.match.all.sync.i32(i32 -1, i32 %other)
  call void @llvm.nvvm.membar(i32 2)
  call void @llvm.nvvm.cluster.barrier(i32 1)
  ret { i32, i1 } %same
}

!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
