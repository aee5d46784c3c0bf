; Reads of one constant share a value, so a second type is an error. Loads from the buffer only need the same size.
; RUN: lower() { llpost --passes=lower-spec-constants "$@"; }
; RUN: refused() { not llpost --passes=lower-spec-constants "$@" 2>&1 | grep 'constant `count` as `.*`, but an earlier read takes it as `i32`'; }
; RUN: refused %s
; RUN: refused %s --spec-const-mode emulation --spec-const count=1
; RUN: lower %s --spec-const-mode emulation | llvm-as-22 | llvm-dis-22 | FileCheck %s
; RUN: sed 's/float/double/' %s > %t.ll
; RUN: refused %t.ll --spec-const-mode emulation
; CHECK: load i32
; CHECK: load float

@count = private constant [6 x i8] c"count\00"
@count_id = internal constant { i32 } { i32 7 }

declare i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr, ptr, ptr)
declare float @_Z37__sycl_getScalar2020SpecConstantValueIfE(ptr, ptr, ptr)

define spir_kernel void @k(ptr %buffer, ptr %out) {
  %whole = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr @count, ptr @count_id, ptr %buffer)
  %real = call float @_Z37__sycl_getScalar2020SpecConstantValueIfE(ptr @count, ptr @count_id, ptr %buffer)
  store i32 %whole, ptr %out
  store float %real, ptr %out
  ret void
}
