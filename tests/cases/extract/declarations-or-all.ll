; What was asked for must outlive the next optimizer. An alias and a block address need a definition.
; RUN: llpost extract 'inner()' through_alias blocks %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=unrelated --implicit-check-not=@leaf
; CHECK-DAG: @table = external constant ptr
; CHECK-DAG: @through_alias = alias void (), ptr @aliased
; CHECK-DAG: define weak_odr void @_Z5innerv()
; CHECK-DAG: declare void @helper()
; CHECK-DAG: define internal void @aliased()
; CHECK-DAG: define void @jumps()
; RUN: llpost extract -r _Z5innerv < %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --check-prefix=ALL --implicit-check-not=unrelated
; ALL: @table = constant ptr @leaf
; ALL: define internal void @helper()
; ALL: define void @leaf()
; RUN: not llpost extract helpr %s 2>&1 | FileCheck %s --check-prefix=SLIP
; SLIP: defines no symbol `helpr`; did you mean `helper`?

@table = constant ptr @leaf
@blocks = constant ptr blockaddress(@jumps, %target)
@through_alias = alias void (), ptr @aliased

define linkonce_odr void @_Z5innerv() {
  call void @helper()
  %f = load ptr, ptr @table
  ret void
}

define internal void @helper() {
  call void @leaf()
  ret void
}

define void @leaf() {
  ret void
}

define internal void @aliased() {
  ret void
}

define void @jumps() {
  br label %target
target:
  ret void
}

define spir_kernel void @unrelated() {
  call void @_Z5innerv()
  ret void
}
