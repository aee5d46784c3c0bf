; Beside a global that is bound to registers even `noinline` functions are inlined, since a reference may lead to it.
; RUN: llpost --passes=lower-esimd %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=@twice
; CHECK: [[OLD:%.+]] = call <8 x i32> @llvm.genx.vload.v8i32.p0(ptr @bound)
; CHECK-NEXT: [[NEW:%.+]] = add <8 x i32> [[OLD]], [[OLD]]
; CHECK-NEXT: call void @llvm.genx.vstore.v8i32.p0(<8 x i32> [[NEW]], ptr @bound)
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::ext::intel::esimd::simd" = type { %"class.sycl::_V1::ext::intel::esimd::detail::simd_obj_impl" }
%"class.sycl::_V1::ext::intel::esimd::detail::simd_obj_impl" = type { <8 x i32> }

@bound = linkonce_odr global %"class.sycl::_V1::ext::intel::esimd::simd" zeroinitializer, align 32 #0

declare spir_func <8 x i32> @_Z13__esimd_vloadIiLi8EEvv(ptr addrspace(4))
declare spir_func void @_Z14__esimd_vstoreIiLi8EEvv(ptr addrspace(4), <8 x i32>)

define internal spir_func void @twice(ptr addrspace(4) %v) noinline !sycl_explicit_simd !0 {
  %old = call spir_func <8 x i32> @_Z13__esimd_vloadIiLi8EEvv(ptr addrspace(4) %v)
  %new = add <8 x i32> %old, %old
  call spir_func void @_Z14__esimd_vstoreIiLi8EEvv(ptr addrspace(4) %v, <8 x i32> %new)
  ret void
}

define spir_kernel void @k() !sycl_explicit_simd !0 {
  call spir_func void @twice(ptr addrspace(4) addrspacecast (ptr @bound to ptr addrspace(4)))
  ret void
}

attributes #0 = { "genx_byte_offset"="192" "genx_volatile" }

!0 = !{}
