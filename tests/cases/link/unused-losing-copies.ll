; A losing copy that its input does not use is left out, unless it has a say in the winner's header.
; RUN: split-file %s %t.d
; RUN: llpost link -v %t.d/a.ll %t.d/b.ll 2>%t.log | llvm-as-22 | llvm-dis-22 | FileCheck %s
; RUN: grep -F "link: 4 definitions merged" %t.log
; RUN: llvm-as-22 %t.d/a.ll && llvm-as-22 %t.d/b.ll
; RUN: llpost link -v %t.d/a.bc %t.d/b.bc 2>%t.log | llvm-as-22 | llvm-dis-22 | FileCheck %s
; RUN: grep -F "link: 4 definitions merged" %t.log
; CHECK: define linkonce_odr i32 @same() unnamed_addr {
; CHECK-NEXT: ret i32 1
; CHECK: define linkonce_odr hidden i32 @hidden_there() {
; CHECK: define linkonce_odr i32 @compared_there() local_unnamed_addr {
; CHECK: define linkonce_odr i32 @used_there() {
; CHECK: call i32 @used_there()

; Comdats of other kinds than `any` still compete.
; RUN: not llpost link %t.d/any.ll %t.d/exact.ll 2>&1 | grep -F "has different selection kinds"

;--- a.ll
define linkonce_odr i32 @same() unnamed_addr { ret i32 1 }
define linkonce_odr i32 @hidden_there() { ret i32 1 }
define linkonce_odr i32 @compared_there() unnamed_addr { ret i32 1 }
define linkonce_odr i32 @used_there() { ret i32 1 }

;--- b.ll
define linkonce_odr i32 @same() unnamed_addr { ret i32 2 }
define linkonce_odr hidden i32 @hidden_there() { ret i32 2 }
define linkonce_odr i32 @compared_there() local_unnamed_addr { ret i32 2 }
define linkonce_odr i32 @used_there() { ret i32 2 }

define i32 @user() {
  %r = call i32 @used_there()
  ret i32 %r
}

;--- any.ll
$f = comdat any
define linkonce_odr void @f() comdat { ret void }

;--- exact.ll
$f = comdat exactmatch
define linkonce_odr void @f() comdat { ret void }
