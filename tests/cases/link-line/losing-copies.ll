; A copy of a function that loses is not read, nor is what only it uses. So a fault in it goes unnoticed without --verify.
; RUN: split-file %s %t && cd %t
; RUN: llpost link first.ll second.ll -v 2> counts | FileCheck %s --implicit-check-not=only_for_the_copy
; RUN: grep '2 definitions merged' counts
; RUN: sed 's/ret i32 22/ret i32 %undefined/' second.ll > damaged.ll && llpost link first.ll damaged.ll -o /dev/null
; RUN: not llpost link first.ll damaged.ll --verify 2>&1 | grep undefined
; RUN: llvm-as-22 second.ll && llpost link first.ll second.bc --verify | FileCheck %s --implicit-check-not=only_for_the_copy
; CHECK-DAG: @shared = private
; CHECK-DAG: ret i32 11
; CHECK-DAG: ret i32 23

; An alias keeps the body that it was written for.
; RUN: { sed 's/() comdat/()/' second.ll; echo '@alias = alias i32 (), ptr @inline'; } > aliased.ll
; RUN: llpost link first.ll aliased.ll | grep 'ret i32 22'

;--- first.ll
$inline = comdat any
define linkonce_odr i32 @inline() comdat { ret i32 11 }
define linkonce i32 @replaced() { ret i32 12 }
;--- second.ll
$inline = comdat any
@only_for_the_copy = private constant i8 1
@shared = private constant i8 2
define linkonce_odr i32 @inline() comdat {
  %own = load i8, ptr @only_for_the_copy
  %other = load i8, ptr @shared
  ret i32 22
}
define i32 @replaced() {
  %other = load i8, ptr @shared
  ret i32 23
}
