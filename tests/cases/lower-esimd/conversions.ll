; Vectors reach narrow integers by way of 32 bits, and the scalar bfloat16 conversions are SPIR-V's own.
; RUN: llpost --passes=lower-esimd %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=__devicelib_
; CHECK: [[UNSIGNED:%.+]] = fptoui <8 x float> %x to <8 x i32>
; CHECK-NEXT: %bytes = trunc <8 x i32> [[UNSIGNED]] to <8 x i8>
; CHECK: [[SIGNED:%.+]] = fptosi <8 x float> %x to <8 x i32>
; CHECK-NEXT: %shorts = trunc <8 x i32> [[SIGNED]] to <8 x i16>
; CHECK: %longs = fptosi <8 x float> %x to <8 x i64>
; CHECK: %scalar = fptosi float %y to i8
; CHECK: [[FLOAT:%.+]] = load float, ptr addrspace(4) %wide
; CHECK-NEXT: call spir_func i16 @__spirv_ConvertFToBF16INTEL(float [[FLOAT]])
; CHECK: [[BITS:%.+]] = load i16, ptr addrspace(4) %narrow
; CHECK-NEXT: call spir_func float @__spirv_ConvertBF16ToFINTEL(i16 [[BITS]])
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

declare spir_func zeroext i16 @__devicelib_ConvertFToBF16INTEL(ptr addrspace(4))
declare spir_func float @__devicelib_ConvertBF16ToFINTEL(ptr addrspace(4))

define spir_kernel void @k(ptr addrspace(1) %out, <8 x float> %x, float %y, ptr addrspace(4) %wide, ptr addrspace(4) %narrow) !sycl_explicit_simd !0 {
  %bytes = fptoui <8 x float> %x to <8 x i8>
  store volatile <8 x i8> %bytes, ptr addrspace(1) %out
  %shorts = fptosi <8 x float> %x to <8 x i16>
  store volatile <8 x i16> %shorts, ptr addrspace(1) %out
  %longs = fptosi <8 x float> %x to <8 x i64>
  store volatile <8 x i64> %longs, ptr addrspace(1) %out
  %scalar = fptosi float %y to i8
  store volatile i8 %scalar, ptr addrspace(1) %out
  %bits = call spir_func zeroext i16 @__devicelib_ConvertFToBF16INTEL(ptr addrspace(4) %wide)
  store volatile i16 %bits, ptr addrspace(1) %out
  %back = call spir_func float @__devicelib_ConvertBF16ToFINTEL(ptr addrspace(4) %narrow)
  store volatile float %back, ptr addrspace(1) %out
  ret void
}

!0 = !{}
