; Unoptimized code hands an offset on through a copied object and a call. The intrinsic must get it as a constant.
; RUN: llpost --passes=lower-esimd %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=alloca --implicit-check-not=@read
; CHECK: define spir_kernel void @k(
; CHECK: call <4 x float> @llvm.genx.rdregionf.v4f32.v8f32.i16(<8 x float> %v, i32 0, i32 4, i32 1, i16 12, i32 0)
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

%simd = type { <8 x float> }
%view = type { ptr addrspace(4), i16 }

declare spir_func <8 x float> @_Z13__esimd_vloadIfLi8EEvv(ptr addrspace(4))
declare spir_func void @_Z14__esimd_vstoreIfLi8EEvv(ptr addrspace(4), <8 x float>)
declare spir_func <4 x float> @_Z16__esimd_rdregionIfLi8ELi4ELi0ELi4ELi1ELi0EEvv(<8 x float>, i16)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define linkonce_odr spir_func <4 x float> @read(ptr %view) {
  %object = load ptr addrspace(4), ptr %view
  %field = getelementptr %view, ptr %view, i32 0, i32 1
  %index = load i16, ptr %field
  %offset = mul i16 %index, 4
  %all = call spir_func <8 x float> @_Z13__esimd_vloadIfLi8EEvv(ptr addrspace(4) %object)
  %part = call spir_func <4 x float> @_Z16__esimd_rdregionIfLi8ELi4ELi0ELi4ELi1ELi0EEvv(<8 x float> %all, i16 %offset)
  ret <4 x float> %part
}

define spir_kernel void @k(ptr addrspace(1) %out, <8 x float> %v) !sycl_explicit_simd !0 {
  %object = alloca %simd
  %view = alloca %view
  %copy = alloca %view
  %generic = addrspacecast ptr %object to ptr addrspace(4)
  call spir_func void @_Z14__esimd_vstoreIfLi8EEvv(ptr addrspace(4) %generic, <8 x float> %v)
  store ptr addrspace(4) %generic, ptr %view
  %field = getelementptr %view, ptr %view, i32 0, i32 1
  store i16 3, ptr %field
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 %view, i64 16, i1 false)
  %part = call spir_func <4 x float> @read(ptr %copy)
  store <4 x float> %part, ptr addrspace(1) %out
  ret void
}

!0 = !{}
