; DPC++ 2022 keeps the name and the default of a lowered constant.
; FLAGS: -spec-const=rt -split=auto
; FLAGS: -spec-const=default -split=auto
target triple = "spir64-unknown-unknown"

@count = private constant [6 x i8] c"count\00"
@count_id = internal constant { i32 } { i32 42 }

declare i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(i8*, i8*, i8*)

define spir_kernel void @k(i8* %buffer) "sycl-module-id"="a.cpp" {
  %count = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(i8* getelementptr ([6 x i8], [6 x i8]* @count, i64 0, i64 0), i8* bitcast ({ i32 }* @count_id to i8*), i8* %buffer)
  ret void
}
