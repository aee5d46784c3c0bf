; Each disagreement gets one warning that names both files. What only looks different gets none.
; RUN: split-file %s %t.d
; RUN: llpost link %t.d/a.ll %t.d/b.ll 2>&1 > /dev/null | FileCheck %s --implicit-check-not=warning
; CHECK: warning: `table` is declared with 16 bytes at {{.*}}a.ll:1, but defined with 8 bytes at {{.*}}b.ll:1
; CHECK: warning: `flag` is declared in address space 4 at {{.*}}a.ll:2, but defined in address space 1 at {{.*}}b.ll:2
; CHECK: warning: `quick` is called with the convention `ccc` at {{.*}}a.ll:{{.*}}, but defined with `fastcc` at {{.*}}b.ll
; CHECK: warning: `few` is called as `void (i32)` at {{.*}}a.ll:{{.*}}, but defined as `void (i32, i32)` at {{.*}}b.ll
; Inputs without pointers give a result without them, whatever they disagree on.
; RUN: llpost link %t.d/c.ll %t.d/b.ll 2> /dev/null | not grep -F '*'
; The alignment that a type implies counts like one that is stated.
; RUN: llpost link %t.d/b.ll %t.d/a.ll 2> /dev/null | grep '@open = global .*, align 8'

;--- a.ll
@table = external global [4 x i32]
@flag = external addrspace(4) global i8
@open = external global [0 x double]

declare void @quick()
declare void @few(i32)
declare cc 75 void @numbered()
declare void @old_style(...)
declare void @uncalled(i64)

define void @user() {
  call void @quick()
  call void @few(i32 1)
  call void @few(i32 2)
  call cc 75 void @numbered()
  call void (i32, ...) @old_style(i32 1)
  ret void
}

;--- b.ll
@table = global [2 x i32] zeroinitializer
@flag = addrspace(1) global i8 0
@open = global [16 x i8] zeroinitializer, align 1

define fastcc void @quick() { ret void }
define void @few(i32 %a, i32 %b) { ret void }
define spir_func void @numbered() { ret void }
define void @old_style(i32 %a) { ret void }
define void @uncalled() { ret void }

;--- c.ll
declare void @few(float)

define void @user() {
  call void @few(float 1.0)
  ret void
}
