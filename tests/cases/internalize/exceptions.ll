; Every definition that is no root becomes local, unless something needs its name or its linkage.
; RUN: llpost --passes=internalize %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; CHECK: @plain = internal global
; CHECK: @beside_root = linkonce_odr global i8 0, comdat($kernel)
; CHECK: @rows = appending global
; CHECK: @llvm.private.note = linkonce global
; CHECK: @borrowed = available_externally global
; CHECK: @in_live_asm = global
; CHECK: @in_dead_asm = internal global
; CHECK: define weak_odr spir_kernel void @kernel() comdat
; CHECK: define internal void @helper() {

$kernel = comdat any
$helper = comdat any

@plain = hidden global i8 0
@beside_root = linkonce_odr global i8 0, comdat($kernel)
@rows = appending global [1 x i8] zeroinitializer
@llvm.private.note = linkonce global i8 0
@borrowed = available_externally global i8 0
@in_live_asm = global i8 0
@in_dead_asm = global i8 0

define weak_odr spir_kernel void @kernel() comdat {
  call void asm "touch in_live_asm", ""()
  ret void
}

define linkonce_odr protected void @helper() comdat {
  call void asm "touch in_dead_asm", ""()
  ret void
}
