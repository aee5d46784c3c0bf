; A read that cannot be lowered is an error, since no back end knows the function that would be left.
; RUN: split-file %s %t.d
; RUN: not llpost --passes=lower-spec-constants %t.d/k.ll 2>&1 | grep '`k` reads .* whose default value is not in this module'
; RUN: sed 's/(ptr @count,/(ptr %name,/' %t.d/k.ll > %t.ll
; RUN: not llpost --passes=lower-spec-constants %t.ll 2>&1 | grep '`k` reads .* whose name is not a constant'

;--- k.ll
@count = private constant [6 x i8] c"count\00"
@count_id = external constant { i32 }

declare i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr, ptr, ptr)

define spir_kernel void @k(ptr %name) {
  %count = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr @count, ptr @count_id, ptr null)
  ret void
}
