; Each release finds the group's size and the global offset where its own code object has them.
; RUN: llvm-as-22 %s -o %t.bc
; RUN: for release in {17..22}; do
; RUN:   llpost %t.bc --dialect llvm-$release | llc-$release -mcpu=gfx900 | grep hidden_group_size_x
; RUN: done
; RUN: for release in {8..16}; do
; RUN:   llpost %t.bc --dialect llvm-$release | llc-$release -mcpu=gfx900 | FileCheck %s --check-prefix=OLD
; RUN: done
; OLD: .amdhsa_user_sgpr_dispatch_ptr 1
; OLD: hidden_global_offset_y
;
; On a CPU, with a made-up launch of 1000 work-items in groups of 64 at the offset 5 in y, the program exits with 0.
; RUN: llpost --passes= %t.bc --dialect llvm-16 | sed -E '/^target|^declare.*amdgcn/d; s/ addrspace\([14]\)//g; s/amdgpu_kernel//' \
; RUN:   | sed -E 's/@llvm.amdgcn.(dispatch|implicitarg).ptr/@\1/' > %t.ll
; RUN: cat >> %t.ll <<'END'
; RUN: @packet = constant { [6 x i16], [3 x i32] } { [6 x i16] [i16 0, i16 2, i16 64, i16 3, i16 1, i16 0], [3 x i32] [i32 1000, i32 9, i32 1] }
; RUN: @hidden = constant [3 x i64] [i64 0, i64 5, i64 0]
; RUN: define ptr @dispatch() { ret ptr @packet }
; RUN: define ptr @implicitarg() { ret ptr @hidden }
; RUN: define i32 @main() {
; RUN:   %out = alloca <4 x i64>  call void @k(ptr %out)  %got = load <4 x i64>, ptr %out
; RUN:   %differ = icmp ne <4 x i64> %got, <i64 15, i64 196672, i64 40, i64 5>
; RUN:   %bits = bitcast <4 x i1> %differ to i4  %failed = zext i4 %bits to i32  ret i32 %failed
; RUN: }
; RUN: END
; RUN: lli-22 %t.ll
;
; A field that version 4 lacks is an error.
; RUN: sed 's/i64 48/i64 96/' %s | llvm-as-22 | not llpost --dialect llvm-16 2>&1 | grep 'code object version 5'
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-no-dispatch-ptr" {
  %hidden = call dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %count = load i32, ptr addrspace(4) %hidden
  %sizes.at = getelementptr i16, ptr addrspace(4) %hidden, i64 6
  %sizes = load i32, ptr addrspace(4) %sizes.at
  %rest.at = getelementptr i16, ptr addrspace(4) %sizes.at, i64 3
  %rest = load i16, ptr addrspace(4) %rest.at
  %offset.at = getelementptr i8, ptr addrspace(4) %hidden, i64 48
  %offset = load i64, ptr addrspace(4) %offset.at
  %count.wide = zext i32 %count to i64
  %sizes.wide = zext i32 %sizes to i64
  %rest.wide = zext i16 %rest to i64
  %one = insertelement <4 x i64> poison, i64 %count.wide, i32 0
  %two = insertelement <4 x i64> %one, i64 %sizes.wide, i32 1
  %three = insertelement <4 x i64> %two, i64 %rest.wide, i32 2
  %all = insertelement <4 x i64> %three, i64 %offset, i32 3
  store <4 x i64> %all, ptr addrspace(1) %out
  ret void
}
