; LLVM 19 dropped these without an upgrade. Their successors give the same instructions.
; RUN: llvm-as-14 %s -o %t.bc
; RUN: llc-14 -mcpu=gfx900 %t.bc -o - | FileCheck %s
; RUN: llpost --passes= %t.bc --dialect llvm-22 | llc-22 -mcpu=gfx900 | FileCheck %s
; CHECK: buffer_load_dword {{.*}} offen glc{{$}}
; CHECK: buffer_store_dword {{.*}} idxen offen slc{{$}}
; CHECK: buffer_atomic_add {{.*}} offen{{$}}
target triple = "amdgcn-amd-amdpal"

declare float @llvm.amdgcn.buffer.load.f32(<4 x i32>, i32, i32, i1, i1)
declare void @llvm.amdgcn.buffer.store.f32(float, <4 x i32>, i32, i32, i1, i1)
declare i32 @llvm.amdgcn.buffer.atomic.add.i32(i32, <4 x i32>, i32, i32, i1)

define amdgpu_ps void @shader(<4 x i32> inreg %buffer, i32 %index, i32 %offset) {
  %value = call float @llvm.amdgcn.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 %offset, i1 true, i1 false)
  call void @llvm.amdgcn.buffer.store.f32(float %value, <4 x i32> %buffer, i32 %index, i32 %offset, i1 false, i1 true)
  call i32 @llvm.amdgcn.buffer.atomic.add.i32(i32 1, <4 x i32> %buffer, i32 0, i32 %offset, i1 false)
  ret void
}
