; Each fallback library's bit, and the kernels that may fail an assertion.
; FLAGS: -split=kernel -emit-only-kernels-as-entry-points -emit-imported-symbols
; FLAGS: -emit-only-kernels-as-entry-points
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

declare spir_func void @__devicelib_assert_fail()
declare spir_func float @__devicelib_sinf(float)
declare spir_func double @__devicelib_sin(double)
declare spir_func double @__devicelib_floor(double)
declare spir_func void @__devicelib_cexpf()
declare spir_func void @__devicelib___muldc3()
declare spir_func void @__devicelib_memcpy()
declare spir_func float @__devicelib_imf_saturatef(float)
declare spir_func double @__devicelib_imf_floor(double)
declare spir_func float @__devicelib_imf_bfloat162float(i16)
declare spir_func i16 @__devicelib_ConvertFToBF16INTEL(ptr)

define spir_func void @check() {
  call spir_func void @__devicelib_assert_fail()
  ret void
}

define spir_kernel void @asserts() {
  call spir_func void @check()
  ret void
}

define spir_kernel void @floats() {
  call spir_func float @__devicelib_sinf(float 1.0)
  call spir_func double @__devicelib_floor(double 1.0)
  call spir_func void @__devicelib_cexpf()
  call spir_func float @__devicelib_imf_saturatef(float 1.0)
  ret void
}

define spir_kernel void @doubles() {
  call spir_func double @__devicelib_sin(double 1.0)
  call spir_func void @__devicelib___muldc3()
  call spir_func double @__devicelib_imf_floor(double 1.0)
  ret void
}

define spir_kernel void @converts() {
  call spir_func void @__devicelib_memcpy()
  call spir_func float @__devicelib_imf_bfloat162float(i16 0)
  call spir_func i16 @__devicelib_ConvertFToBF16INTEL(ptr null)
  ret void
}
