; A global that is bound to registers is accessed by intrinsics, another by plain loads, and a sub-group has one member.
; RUN: llpost --passes=lower-esimd %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; CHECK: @bound = linkonce_odr global <8 x i32> zeroinitializer, align 32 [[BOUND:#[0-9]+]]
; CHECK: @loose = linkonce_odr global <8 x i32> zeroinitializer, align 32 [[LOOSE:#[0-9]+]]
; CHECK: [[V:%.+]] = call <8 x i32> @llvm.genx.vload.v8i32.p0(ptr @bound)
; CHECK: [[W:%.+]] = load <8 x i32>, {{.*}}@loose
; CHECK: [[SUM:%.+]] = add <8 x i32> [[V]], [[W]]
; CHECK: call void @llvm.genx.vstore.v8i32.p0(<8 x i32> [[SUM]], ptr @bound)
; CHECK: store i32 1, ptr addrspace(1) %out
; CHECK: attributes [[BOUND]] = { "VCByteOffset"="192" "VCGlobalVariable" "VCVolatile"
; CHECK: attributes [[LOOSE]] = { "VCGlobalVariable" }
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::ext::intel::esimd::simd" = type { %"class.sycl::_V1::ext::intel::esimd::detail::simd_obj_impl" }
%"class.sycl::_V1::ext::intel::esimd::detail::simd_obj_impl" = type { <8 x i32> }

@bound = linkonce_odr global %"class.sycl::_V1::ext::intel::esimd::simd" zeroinitializer, align 32 #0
@loose = linkonce_odr global %"class.sycl::_V1::ext::intel::esimd::simd" zeroinitializer, align 32
@__spirv_BuiltInSubgroupSize = external addrspace(1) constant i32

declare spir_func <8 x i32> @_Z13__esimd_vloadIiLi8EEvv(ptr addrspace(4))
declare spir_func void @_Z14__esimd_vstoreIiLi8EEvv(ptr addrspace(4), <8 x i32>)

define spir_kernel void @k(ptr addrspace(1) %out) !sycl_explicit_simd !0 {
  %v = call spir_func <8 x i32> @_Z13__esimd_vloadIiLi8EEvv(ptr addrspace(4) addrspacecast (ptr @bound to ptr addrspace(4)))
  %w = call spir_func <8 x i32> @_Z13__esimd_vloadIiLi8EEvv(ptr addrspace(4) addrspacecast (ptr @loose to ptr addrspace(4)))
  %sum = add <8 x i32> %v, %w
  call spir_func void @_Z14__esimd_vstoreIiLi8EEvv(ptr addrspace(4) addrspacecast (ptr @bound to ptr addrspace(4)), <8 x i32> %sum)
  %size = load i32, ptr addrspace(1) @__spirv_BuiltInSubgroupSize
  store i32 %size, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "genx_byte_offset"="192" "genx_volatile" }

!0 = !{}
