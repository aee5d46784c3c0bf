; What no known release has passes through a copy, but is an error that names it under --dialect.
; RUN: split-file %s %t
; RUN: llpost --passes= %t/attribute.ll | grep from_next_year
; RUN: for file in attribute flag field intrinsic; do
; RUN:   not llpost --passes= --dialect llvm-22 %t/$file.ll 2>&1 | grep 'cannot say.*from.next.year'
; RUN: done
; RUN: not llpost --passes= --dialect llvm-22 %t/argument.ll 2>&1 | grep 'a variable as this argument of `llvm.vector.splice.left'

;--- attribute.ll
declare void @f() from_next_year

;--- flag.ll
define i32 @f(i32 %x) {
  %y = add from_next_year i32 %x, 1
  ret i32 %y
}

;--- field.ll
!named = !{!0}
!0 = !DIBasicType(name: "int", from_next_year: 1)

;--- intrinsic.ll
declare void @llvm.from.next.year()

define void @f() nooutline {
  call void @llvm.from.next.year()
  ret void
}

;--- argument.ll
define <2 x i32> @f(<2 x i32> %v, i32 %offset) {
  %r = call <2 x i32> @llvm.vector.splice.left.v2i32(<2 x i32> %v, <2 x i32> %v, i32 %offset)
  ret <2 x i32> %r
}
