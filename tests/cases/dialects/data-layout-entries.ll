; An entry that a release refuses is dropped if it is a hint. One of a fork passes through, and only `check` refuses it.
; RUN: llpost --passes= --dialect llvm-22 %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llvm-as-22 %t.ll -o /dev/null

; CHECK: target datalayout = "e-i64:64"

; RUN: sed s/-S0/-pf200:128:128/ %s > %t.fork.ll
; RUN: llpost --passes= %t.fork.ll -o %t.bc
; RUN: llpost --passes= %t.bc | FileCheck %s --check-prefix=FORK
; RUN: not llpost check %t.fork.ll 2>&1 | FileCheck %s --check-prefix=CHECKED

; FORK: target datalayout = "e-pf200:128:128-i64:64"
; CHECKED: `f` is no flag of a pointer

target datalayout = "e-S0-i64:64"

define spir_kernel void @k() {
  ret void
}
