; Calls through constant casts, cast instructions and aliases move, and so does a kernel's call of itself.
; The clone's name is free and has no dot. A kernel that is only declared gets a warning.
; RUN: llpost --passes=clone-kernels %s 2> %t.err | llvm-as-14 | llvm-dis-14 > %t.ll
; RUN: sed -n '/^define.* @outer(/,/^}/p' %t.ll | FileCheck %s
; RUN: sed -n '/^define internal/,/^}/p' %t.ll | FileCheck %s --check-prefix=CLONE
; RUN: grep 'warning.*`elsewhere`' %t.err
; CHECK: call spir_func void bitcast ({{.*}} @in_ner_callable_2 to
; CHECK: call spir_func void bitcast ({{.*}} @in_ner_callable_2 to
; CHECK: call spir_func void @in_ner_callable_2(
; CLONE: define internal spir_func void @in_ner_callable_2(
; CLONE-NEXT: call spir_func void @in_ner_callable_2(
; CLONE-NEXT: {{^}}  call spir_kernel void @elsewhere(

target triple = "spir64-unknown-unknown"

@in_ner_callable = global i8 0
@other_name = alias void (i32*), void (i32*)* @in.ner

declare spir_kernel void @elsewhere(i32*)

define hidden spir_kernel void @in.ner(i32* %p) {
  call spir_kernel void @in.ner(i32* %p)
  musttail call spir_kernel void @elsewhere(i32* %p)
  ret void
}

define spir_kernel void @outer(i8* %p) {
  call spir_kernel void bitcast (void (i32*)* @in.ner to void (i8*)*)(i8* %p)
  %cast = bitcast void (i32*)* @in.ner to void (i8*)*
  call spir_kernel void %cast(i8* %p)
  call spir_kernel void @other_name(i32* null)
  ret void
}
