; Scalars, a bool and a padded struct in both modes. A name may pass through a stack slot, as it does at -O0.
; Two reads of one constant share its ids, the names and defaults go, and a second run changes nothing.
; RUN: llpost --passes=lower-spec-constants %s | llvm-as-22 | llvm-dis-22 > %t.ll
; RUN: FileCheck %s --check-prefix=NATIVE --implicit-check-not=__sycl_get --implicit-check-not=_id < %t.ll
; RUN: llpost --passes=lower-spec-constants %t.ll | llvm-as-22 | llvm-dis-22 | diff %t.ll -
; RUN: llpost --passes=lower-spec-constants --spec-const-mode emulation %s | llvm-as-22 | llvm-dis-22 > %t.ll
; RUN: FileCheck %s --check-prefix=BUFFER --implicit-check-not=__sycl_get --implicit-check-not=__spirv < %t.ll

; NATIVE: [[COUNT:%.+]] = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 42)
; NATIVE: [[AGAIN:%.+]] = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 42)
; NATIVE: [[BYTE:%.+]] = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 1, i8 1)
; NATIVE: [[FLAG:%.+]] = trunc i8 [[BYTE]] to i1
; NATIVE: [[X:%.+]] = call spir_func float @_Z20__spirv_SpecConstantif(i32 2, float 5.000000e-01)
; NATIVE: [[Y:%.+]] = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 3, i8 7)
; NATIVE: [[PAIR:%.+]] = call spir_func %Pair @_Z29__spirv_SpecConstantCompositefa_RPair(float [[X]], i8 [[Y]])
; NATIVE: store %Pair [[PAIR]], ptr %out, align 4
; NATIVE: select i1 [[FLAG]], i32 [[COUNT]], i32 [[AGAIN]]
; NATIVE: !{!"pair", i32 2, i32 0, i32 4, i32 3, i32 4, i32 1, i32 -1, i32 5, i32 3}

; BUFFER: [[AT:%.+]] = getelementptr i8, ptr %buffer, i32 0
; BUFFER: load i32, ptr [[AT]], align 4
; BUFFER: [[AT:%.+]] = getelementptr i8, ptr %buffer, i32 4
; BUFFER: load i8, ptr [[AT]], align 1
; BUFFER: [[AT:%.+]] = getelementptr i8, ptr %buffer, i32 8
; BUFFER: [[PAIR:%.+]] = load %Pair, ptr [[AT]], align 4
; BUFFER: store %Pair [[PAIR]], ptr %out, align 4
; BUFFER: !{!"flag", i32 1, i32 0, i32 1, i32 -1, i32 1, i32 3}
; BUFFER: !{!"pair", i32 2, i32 0, i32 8}

target triple = "spir64-unknown-unknown"

%Pair = type { float, i8 }

@count = private constant [6 x i8] c"count\00"
@flag = private constant [5 x i8] c"flag\00"
@pair = private constant [5 x i8] c"pair\00"
@count_id = internal constant { i32 } { i32 42 }
@flag_id = internal constant { i8 } { i8 1 }
@pair_id = internal constant { %Pair } { %Pair { float 0.5, i8 7 } }

declare i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr, ptr, ptr)
declare i1 @_Z37__sycl_getScalar2020SpecConstantValueIbE(ptr, ptr, ptr)
declare void @_Z40__sycl_getComposite2020SpecConstantValueI4PairE(ptr sret(%Pair), ptr, ptr, ptr)

define spir_kernel void @k(ptr %buffer, ptr %out) {
  %slot = alloca ptr
  store ptr @count, ptr %slot
  %name = load ptr, ptr %slot
  %count = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr %name, ptr @count_id, ptr %buffer)
  %again = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr @count, ptr @count_id, ptr %buffer)
  %flag = call i1 @_Z37__sycl_getScalar2020SpecConstantValueIbE(ptr @flag, ptr @flag_id, ptr %buffer)
  call void @_Z40__sycl_getComposite2020SpecConstantValueI4PairE(ptr sret(%Pair) %out, ptr @pair, ptr @pair_id, ptr %buffer)
  %either = select i1 %flag, i32 %count, i32 %again
  store i32 %either, ptr %out
  ret void
}
