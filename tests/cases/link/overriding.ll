; An overriding definition wins whatever the linkages and comdats are, and the last of several wins. An alias keeps
; the body that it stood for.
; RUN: split-file %s %t.d
; RUN: llpost link %t.d/a.ll --override %t.d/b.ll --override %t.d/c.ll | llvm-as-22 | llvm-dis-22 | FileCheck %s
; CHECK-DAG: @strong = weak global i32 2
; CHECK-DAG: @twice = global i32 3
; CHECK-DAG: @grouped = linkonce_odr global i32 2, comdat
; CHECK-DAG: @only_declared = global i32 1
; CHECK-DAG: @strong_own = internal global i32 1
; CHECK-DAG: @other_name = alias i32, ptr @strong_own

;--- a.ll
$grouped = comdat any
@strong = global i32 1
@twice = global i32 1
@grouped = linkonce_odr global i32 1, comdat
@only_declared = global i32 1
@other_name = alias i32, ptr @strong

;--- b.ll
$grouped = comdat any
@strong = weak global i32 2
@twice = global i32 2
@grouped = linkonce_odr global i32 2, comdat
@only_declared = external global i32

;--- c.ll
@twice = global i32 3
