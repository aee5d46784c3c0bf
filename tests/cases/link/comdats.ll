; A comdat comes whole from one input: the first, or the largest. The loser's local members and its constructor go.
; RUN: split-file %s %t.d
; RUN: llpost link %t.d/a.ll %t.d/b.ll | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=lost
; CHECK-DAG: @once = linkonce_odr global i32 1, comdat
; CHECK-DAG: @big = weak global i64 4, comdat
; CHECK-DAG: @llvm.global_ctors = appending global [1 x {{.*}} ptr @fill, ptr @once }]

;--- a.ll
$once = comdat any
$big = comdat largest

@once = linkonce_odr global i32 1, comdat
@big = weak global i8 3, comdat
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @fill, ptr @once }]

define internal void @fill() comdat($once) {
  ret void
}

;--- b.ll
$once = comdat any
$big = comdat largest

@once = linkonce_odr global i32 2, comdat
@lost_guard = linkonce_odr global i8 0, comdat($once)
@big = weak global i64 4, comdat
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @lost_fill, ptr @once }]

define internal void @lost_fill() comdat($once) {
  store i8 1, ptr @lost_guard
  ret void
}
