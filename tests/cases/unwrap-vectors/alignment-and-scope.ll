; This layout aligns structs more than vectors, so the old alignment is written out.
; unwrap-esimd-vectors changes only what explicit-SIMD functions reach.
; RUN: llpost --passes=unwrap-esimd-vectors %s | llvm-as-14 | llvm-dis-14 | FileCheck %s
; CHECK: @reached = global <2 x i16> zeroinitializer, align 8
; CHECK: @unreached = global %W
; CHECK: define void @callee(<2 x i16>* nocapture %p)
; CHECK: alloca <2 x i16>, align 8
; CHECK: define void @scalar(%W* %p)
; CHECK: alloca %W

target datalayout = "a:0:64"

%W = type { <2 x i16> }

@reached = global %W zeroinitializer
@unreached = global %W zeroinitializer

define void @callee(%W* nocapture %p) {
  %slot = alloca %W
  ret void
}

define void @simd() !sycl_explicit_simd !0 {
  call void @callee(%W* @reached)
  call addrspace(4) void addrspacecast (void (%W*)* @callee to void (%W*) addrspace(4)*)(%W* @reached)
  ret void
}

define void @scalar(%W* %p) {
  %slot = alloca %W
  call void @callee(%W* @unreached)
  ret void
}

!0 = !{}
