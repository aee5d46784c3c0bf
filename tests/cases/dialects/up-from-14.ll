; Everything takes the spelling of LLVM 22, and the called kernel gets a copy that may be called.
; RUN: llpost --passes= --verify --dialect llvm-22 %s > %t.ll
; RUN: llvm-as-22 %t.ll -o /dev/null
; RUN: FileCheck %s < %t.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: @same = alias i8, ptr @g
@g = global i32 0
@same = alias i8, bitcast (i32* @g to i8*)

; CHECK: declare void @reads(ptr captures(none)) memory(argmem: read)
declare void @reads(i8* nocapture) argmemonly readonly
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
declare void @llvm.nvvm.barrier0()
declare i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32*, i32)
declare <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>*, i32, <2 x i1>, <2 x i32>)

; CHECK: define ptx_kernel void @kernel(ptr %p, <2 x i1> %mask) "nvvm.maxntid"="64,1,2"
; CHECK: call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK: call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
; CHECK: [[LIMIT:%.*]] = udiv i32 ptrtoint (ptr @g to i32), 3
; CHECK: %old = atomicrmw uinc_wrap ptr %slot, i32 [[LIMIT]] seq_cst
; CHECK: @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %mask, <2 x i32> undef)
define void @kernel(<2 x i32>* %p, <2 x i1> %mask) {
  %slot = alloca i32
  %bytes = bitcast i32* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  call void @llvm.nvvm.barrier0()
  %old = call i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32* %slot, i32 udiv (i32 ptrtoint (i32* @g to i32), i32 3))
  %some = call <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>* %p, i32 8, <2 x i1> %mask, <2 x i32> undef)
  ret void
}

; An end without its start would free a slot that is in use, so both go.
; CHECK-LABEL: define void @unknown_slot(
; CHECK-NOT: lifetime
; CHECK: call void @kernel_callable(
define void @unknown_slot(i1 %first) {
  %a = alloca i8
  %b = alloca i8
  %either = select i1 %first, i8* %a, i8* %b
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %either)
  call void @llvm.lifetime.end.p0i8(i64 1, i8* %a)
  call void @kernel(<2 x i32>* null, <2 x i1> zeroinitializer)
  ret void
}

; CHECK: !{i32 8, !"PIC Level", i32 2}
; CHECK: !{ptr @kernel, !"other", i32 5}
!nvvm.annotations = !{!0}
!llvm.module.flags = !{!1}
!0 = !{void (<2 x i32>*, <2 x i1>)* @kernel, !"kernel", i32 1, !"maxntidx", i32 64, !"other", i32 5, !"maxntidz", i32 2}
!1 = !{i32 7, !"PIC Level", i32 2}
