; A target is known through a parameter on which all callers agree, but not through a slot that escapes or is
; stored twice. The older form, without a helper, only has its target marked.
; RUN: llpost --passes=lower-invoke-simd %s | llvm-as-14 | llvm-dis-14 | FileCheck %s

declare void @__builtin_invoke_simd_new(void (void (i8)*, i8)*, void (i8)*, i8)
declare void @__builtin_invoke_simd_old(void (i8)*, i8)
declare void @observe(void (i8)**)

; CHECK-LABEL: @agreed(
; CHECK-NEXT: @helper_for_one, i8 1
define void @agreed(void (i8)* %f) {
  call void @__builtin_invoke_simd_new(void (void (i8)*, i8)* @helper, void (i8)* %f, i8 1)
  ret void
}

; CHECK-LABEL: @disputed(
; CHECK-NEXT: @helper, {{.*}} %f,
define void @disputed(void (i8)* %f) {
  call void @__builtin_invoke_simd_new(void (void (i8)*, i8)* @helper, void (i8)* %f, i8 1)
  ret void
}

; CHECK-LABEL: @kernel(
; CHECK: @helper, {{.*}} %from.escaping,
; CHECK: @helper, {{.*}} %from.twice,
; CHECK: @__builtin_invoke_simd_old({{.*}} @old,
define spir_kernel void @kernel() {
  %escaping = alloca void (i8)*
  %twice = alloca void (i8)*
  store void (i8)* @one, void (i8)** %escaping
  call void @observe(void (i8)** %escaping)
  %from.escaping = load void (i8)*, void (i8)** %escaping
  call void @__builtin_invoke_simd_new(void (void (i8)*, i8)* @helper, void (i8)* %from.escaping, i8 1)
  store void (i8)* @one, void (i8)** %twice
  store void (i8)* @two, void (i8)** %twice
  %from.twice = load void (i8)*, void (i8)** %twice
  call void @__builtin_invoke_simd_new(void (void (i8)*, i8)* @helper, void (i8)* %from.twice, i8 1)
  call void @__builtin_invoke_simd_old(void (i8)* @old, i8 1)
  call void @agreed(void (i8)* @one)
  call void @agreed(void (i8)* @one)
  call void @disputed(void (i8)* @one)
  call void @disputed(void (i8)* @two)
  ret void
}

define void @helper(void (i8)* %f, i8 %v) {
  call void %f(i8 %v)
  ret void
}

; CHECK: @one(i8 %v) #[[KNOWN:[0-9]+]]
; CHECK: @old(i8 %v) #[[OLD:[0-9]+]]
; CHECK-DAG: #[[KNOWN]] = { "__invoke_simd_target" }
; CHECK-DAG: #[[OLD]] = { "VCStackCall" }
define void @one(i8 %v) { ret void }
define void @two(i8 %v) { ret void }
define void @old(i8 %v) { ret void }
