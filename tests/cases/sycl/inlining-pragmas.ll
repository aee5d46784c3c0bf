; The hints that Intel's inlining pragmas leave on calls have no number in LLVM's bitcode, so an image goes without them.
; RUN: mkdir %t.d
; RUN: llpost sycl-post-link -o %t.d/x.table %s
; RUN: llvm-dis-22 < %t.d/x_0.bc | FileCheck %s
; CHECK: call spir_func void @callee(){{$}}
; CHECK-NEXT: call spir_func void @callee() [[REST:#[0-9]+]]
; CHECK: attributes [[REST]] = { convergent }
target triple = "spir64-unknown-unknown"

define spir_kernel void @kernel() {
  call spir_func void @callee() #0
  call spir_func void @callee() #1
  ret void
}

define spir_func void @callee() {
  ret void
}

attributes #0 = { alwaysinline_recursive }
attributes #1 = { convergent inlinehint_recursive }
