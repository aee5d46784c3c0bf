; --spec-const takes the name in the source, the variable's symbol or the runtime's key. A fixed constant gets no id.
; RUN: lower() { llpost --passes=lower-spec-constants %s "$@"; }
; RUN: lower --spec-const scale=0.25 --spec-const _ZN1aL5countE=-3 | llvm-as-22 | llvm-dis-22 > %t.ll
; RUN: FileCheck %s --implicit-check-not='!"key_a"' --implicit-check-not='!"key_s"' < %t.ll
; RUN: lower --spec-const scale=0.25 --spec-const key_a=0xFD | llvm-as-22 | llvm-dis-22 | diff %t.ll -
; CHECK: [[OTHER:%.+]] = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 0, i8 2)
; CHECK: call void @use(i8 -3, i8 [[OTHER]], float 2.500000e-01)

; RUN: refused() { not llpost --passes=lower-spec-constants %s --spec-const "$1" 2>&1 | grep -F "$2"; }
; RUN: refused scael=1 '`scale`'
; RUN: refused count=1 'is ambiguous; name `key_a` or `key_b`'
; RUN: refused key_a=256 'has the type i8, and cannot be `256`'
; RUN: refused scale=big 'has the type float, and cannot be `big`'
; RUN: refused pair=1 'only a scalar can be fixed'
; RUN: refused scale 'NAME=VALUE'
; RUN: echo '@x = global i8 0' | llpost --passes=lower-spec-constants --spec-const a=1 2>&1 | grep 'has no effect'

target triple = "spir64-unknown-unknown"

@key_a = private constant [6 x i8] c"key_a\00"
@key_b = private constant [6 x i8] c"key_b\00"
@key_s = private constant [6 x i8] c"key_s\00"
@key_p = private constant [6 x i8] c"key_p\00"
@_ZN1aL5countE = internal constant { i8 } { i8 1 }
@_ZN1bL5countE = internal constant { i8 } { i8 2 }
@_ZL5scale = internal constant { float } { float 1.0 }
@_ZL4pair = internal constant { <2 x i32> } zeroinitializer

declare i8 @_Z37__sycl_getScalar2020SpecConstantValueIcE(ptr, ptr, ptr)
declare float @_Z37__sycl_getScalar2020SpecConstantValueIfE(ptr, ptr, ptr)
declare <2 x i32> @_Z40__sycl_getComposite2020SpecConstantValueIDv2_iE(ptr, ptr, ptr)
declare void @use(i8, i8, float)

define spir_kernel void @k() {
  %a = call i8 @_Z37__sycl_getScalar2020SpecConstantValueIcE(ptr @key_a, ptr @_ZN1aL5countE, ptr null)
  %b = call i8 @_Z37__sycl_getScalar2020SpecConstantValueIcE(ptr @key_b, ptr @_ZN1bL5countE, ptr null)
  %scale = call float @_Z37__sycl_getScalar2020SpecConstantValueIfE(ptr @key_s, ptr @_ZL5scale, ptr null)
  %pair = call <2 x i32> @_Z40__sycl_getComposite2020SpecConstantValueIDv2_iE(ptr @key_p, ptr @_ZL4pair, ptr null)
  call void @use(i8 %a, i8 %b, float %scale)
  ret void
}
