; From LLVM 23 a subprogram retains its static variables and its enumerations. Before, the unit lists them. No assembler
; may drop the debug info on the way down or up.
; RUN: echo 'int f(int i) { static int calls; enum E { A, B } e = i; return calls += e; }' > %t.c
; RUN: clang-23 -O1 -g -c -emit-llvm %t.c -o %t.23.bc
; RUN: clang-22 -O1 -g -c -emit-llvm %t.c -o %t.22.bc
; RUN: for release in 7 14 19 22; do
; RUN:   llpost --passes= --dialect llvm-$release %t.23.bc | llvm-as-$release | llvm-dis-$release | grep 'DICompileUnit.*enums:.*globals:'
; RUN: done
; RUN: llpost --passes= --dialect llvm-23 %t.22.bc | llvm-as-23 | llvm-dis-23 | FileCheck %s
; CHECK-DAG: name: "calls"
; CHECK-DAG: name: "E"
