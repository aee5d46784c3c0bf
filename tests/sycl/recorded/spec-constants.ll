; Ids, padding and defaults. The reads lie on both sides of their declaration, which sets the order without -split.
; FLAGS: -spec-const=native -split=auto
; FLAGS: -spec-const=native
; FLAGS: -spec-const=native -split=kernel
; FLAGS: -spec-const=emulation -split=auto -generate-device-image-default-spec-consts
; FLAGS: -spec-const=emulation
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

%Inner = type { double, i8 }
%Outer = type { i8, [2 x %Inner], <2 x i16>, half }
%Aligned = type { i32, [12 x i8] }

@a = private constant [2 x i8] c"a\00"
@b = private constant [2 x i8] c"b\00"
@c = private constant [2 x i8] c"c\00"
@flag = private constant [5 x i8] c"flag\00"
@outer = private constant [6 x i8] c"outer\00"
@aligned = private constant [8 x i8] c"aligned\00"
@a_id = internal constant { i32 } { i32 -1 }
@b_id = internal constant { i32 } zeroinitializer
@c_id = internal constant { i32 } { i32 3 }
@flag_id = internal constant { i8 } { i8 1 }
@outer_id = internal constant { %Outer } { %Outer { i8 7, [2 x %Inner] [%Inner { double 0.5, i8 1 }, %Inner zeroinitializer], <2 x i16> <i16 2, i16 3>, half 1.0 } }
@aligned_id = internal constant { %Aligned } { %Aligned { i32 9, [12 x i8] undef } }

define spir_kernel void @before(ptr %buffer) {
  %a = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr @a, ptr @a_id, ptr %buffer)
  %b = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr @b, ptr @b_id, ptr %buffer)
  %flag = call i1 @_Z37__sycl_getScalar2020SpecConstantValueIbE(ptr @flag, ptr @flag_id, ptr %buffer)
  ret void
}

declare i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr, ptr, ptr)
declare i1 @_Z37__sycl_getScalar2020SpecConstantValueIbE(ptr, ptr, ptr)
declare void @_Z40__sycl_getComposite2020SpecConstantValueI7AlignedE(ptr sret(%Aligned), ptr, ptr, ptr)
declare void @_Z40__sycl_getComposite2020SpecConstantValueI5OuterE(ptr sret(%Outer), ptr, ptr, ptr)

define spir_kernel void @after(ptr %buffer, ptr %out) {
  %c = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr @c, ptr @c_id, ptr %buffer)
  call void @_Z40__sycl_getComposite2020SpecConstantValueI5OuterE(ptr sret(%Outer) %out, ptr @outer, ptr @outer_id, ptr %buffer)
  call void @_Z40__sycl_getComposite2020SpecConstantValueI7AlignedE(ptr sret(%Aligned) %out, ptr @aligned, ptr @aligned_id, ptr %buffer)
  ret void
}
