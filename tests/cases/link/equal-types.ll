; Types of one structure become one although they are cyclic, or were given other suffixes or names, so that no call
; needs a cast. A body completes an opaque type of its name.
; RUN: split-file %s %t.d
; RUN: llpost link %t.d/a.ll %t.d/b.ll | llvm-as-14 | llvm-dis-14 > %t.ll
; RUN: FileCheck %s --implicit-check-not=bitcast --implicit-check-not='= type' < %t.ll
; CHECK-DAG: %node = type { %list*, i32 }
; CHECK-DAG: %list = type { %node* }
; CHECK-DAG: %pair = type { i8, i8 }
; CHECK-DAG: %handle = type { i64 }

;--- a.ll
%node = type { %list*, i32 }
%list = type { %node* }
%pair = type { i8, i8 }
%handle = type opaque

declare void @walk(%node*, %pair, %handle*)

define void @main(%node* %n, %handle* %h) {
  call void @walk(%node* %n, %pair zeroinitializer, %handle* %h)
  ret void
}

;--- b.ll
%node.3 = type { %list.4*, i32 }
%list.4 = type { %node.3* }
%two = type { i8, i8 }
%handle = type { i64 }

define void @walk(%node.3* %n, %two %p, %handle* %h) {
  ret void
}
