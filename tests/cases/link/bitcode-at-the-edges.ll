; The programs that the user names read and write bitcode in our place, and their failures are ours.
; RUN: llvm-as-22 %s -o %t.bc
; RUN: llpost link - --llvm-dis llvm-dis-22 --llvm-as llvm-as-22 --passes=default -o %t.out.bc < %t.bc
; RUN: llvm-dis-22 < %t.out.bc | FileCheck %s --implicit-check-not=dead
; RUN: not llpost --llvm-dis llvm-dis-14 %t.bc 2> %t.err
; RUN: grep 'llvm-dis-14: error' %t.err
; RUN: llpost split --emit bc --llvm-as llvm-as-22 %s -o %t.d
; RUN: llvm-dis-22 < %t.d/k-*.bc | FileCheck %s
; RUN: not llpost split --emit bc --llvm-as false %s -o %t.failed
; RUN: test ! -e %t.failed
; CHECK: define spir_kernel void @k(

define spir_kernel void @k(ptr %p) memory(none) {
  ret void
}

define void @dead() {
  ret void
}
