; Instructions and intrinsics become calls of the runtime's functions, each of its own width.
; RUN: llpost %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=dead --implicit-check-not=__divdi3 --implicit-check-not=@memset --implicit-check-not='@sin('
; RUN: llpost --passes=default,internalize %s | opt-22 -passes=globaldce -S | FileCheck %s
; RUN: llpost why __divti3 %s | FileCheck %s --check-prefix=WHY
; RUN: sed 's/amdgcn-amd-amdhsa/spir64/' %s | llpost | not grep define.*memcpy
; CHECK-DAG: define {{.*}} @memcpy(
; CHECK-DAG: define {{.*}} @__divti3(
; CHECK-DAG: define {{.*}} @__udivmodti4(
; CHECK-DAG: define {{.*}} @__addtf3(
; CHECK-DAG: define {{.*}} @__fixtfdi(
; CHECK-DAG: define {{.*}} @sinf(
; WHY: library call __divti3

target triple = "amdgcn-amd-amdhsa"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare <2 x float> @llvm.sin.v2f32(<2 x float>)

define amdgpu_kernel void @k(ptr %p, ptr %q, i128 %n, fp128 %x, <2 x float> %v) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4096, i1 false)
  %ratio = sdiv i128 %n, 7
  %sum = fadd fp128 %x, %x
  %whole = fptosi fp128 %sum to i64
  %wave = call <2 x float> @llvm.sin.v2f32(<2 x float> %v)
  ret void
}

define void @dead(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  %ratio = sdiv i64 %n, 7
  ret void
}

define hidden ptr @memcpy(ptr %p, ptr %q, i64 %n) { ret ptr %p }
define hidden ptr @memset(ptr %p, i32 %byte, i64 %n) { ret ptr %p }
define hidden i128 @__divti3(i128 %a, i128 %b) {
  %ratio = call i128 @__udivmodti4(i128 %a, i128 %b, ptr null)
  ret i128 %ratio
}
define hidden i128 @__udivmodti4(i128 %a, i128 %b, ptr %rest) {
  %ratio = udiv i128 %a, %b
  ret i128 %ratio
}
define hidden i64 @__divdi3(i64 %a, i64 %b) { ret i64 %a }
define hidden fp128 @__addtf3(fp128 %a, fp128 %b) { ret fp128 %a }
define hidden i64 @__fixtfdi(fp128 %a) { ret i64 0 }
define hidden float @sinf(float %a) { ret float %a }
define hidden double @sin(double %a) { ret double %a }
