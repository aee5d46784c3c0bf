; Template arguments come from the mangled name, masks become vectors of i1, and what LLVM can say is said in LLVM.
; RUN: llpost --passes=lower-esimd %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=__esimd_
; CHECK: define spir_kernel void @k(
; CHECK: [[V:%.+]] = load <16 x i32>, ptr addrspace(4) %p, align 4
; CHECK: [[R:%.+]] = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> [[V]], i32 0, i32 4, i32 2, i16 8, i32 0)
; CHECK: [[M:%.+]] = icmp ne <4 x i16> %mask, zeroinitializer
; CHECK: call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.v4i1(<16 x i32> [[V]], <4 x i32> [[R]], i32 0, i32 4, i32 1, i16 16, i32 0, <4 x i1> [[M]])
; CHECK: call <4 x i32> @llvm.genx.svm.atomic.xor.v4i32.v4i1.v4i64(<4 x i1> splat (i1 true), <4 x i64> %addresses, <4 x i32> [[R]], <4 x i32> undef)
; CHECK: call <4 x i32> @llvm.masked.gather.v4i32.v4p4(
; CHECK: call i1 @llvm.genx.any.v4i1(
; CHECK: call void @llvm.genx.barrier()
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

declare spir_func <16 x i32> @_Z20__esimd_svm_block_ldIiLi16ELm4EEvv(ptr addrspace(4))
declare spir_func void @_Z20__esimd_svm_block_stIiLi16ELm16EEvv(ptr addrspace(4), <16 x i32>)
declare spir_func <4 x i32> @_Z16__esimd_rdregionIiLi16ELi4ELi0ELi4ELi2ELi0EEvv(<16 x i32>, i16)
declare spir_func <16 x i32> @_Z16__esimd_wrregionIiLi16ELi4ELi0ELi4ELi1ELi0EEvv(<16 x i32>, <4 x i32>, i16, <4 x i16>)
declare spir_func <4 x i32> @_Z19__esimd_svm_atomic1IL9atomic_op10EiLi4EEvv(<4 x i64>, <4 x i32>, <4 x i16>)
declare spir_func <4 x i32> @_Z17__esimd_gather_ldIiLi4ELm4EEvv(<4 x i64>, <4 x i16>, <4 x i32>)
declare spir_func i16 @_Z11__esimd_anyIiLi4EEvv(<4 x i32>)
declare spir_func void @_Z15__esimd_barrierv()

define spir_kernel void @k(ptr addrspace(1) %out, <4 x i16> %mask, <4 x i64> %addresses) !sycl_explicit_simd !0 {
  %p = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %v = call spir_func <16 x i32> @_Z20__esimd_svm_block_ldIiLi16ELm4EEvv(ptr addrspace(4) %p)
  %read = call spir_func <4 x i32> @_Z16__esimd_rdregionIiLi16ELi4ELi0ELi4ELi2ELi0EEvv(<16 x i32> %v, i16 8)
  %written = call spir_func <16 x i32> @_Z16__esimd_wrregionIiLi16ELi4ELi0ELi4ELi1ELi0EEvv(<16 x i32> %v, <4 x i32> %read, i16 16, <4 x i16> %mask)
  call spir_func void @_Z20__esimd_svm_block_stIiLi16ELm16EEvv(ptr addrspace(4) %p, <16 x i32> %written)
  %old = call spir_func <4 x i32> @_Z19__esimd_svm_atomic1IL9atomic_op10EiLi4EEvv(<4 x i64> %addresses, <4 x i32> %read, <4 x i16> <i16 1, i16 1, i16 1, i16 1>)
  %gathered = call spir_func <4 x i32> @_Z17__esimd_gather_ldIiLi4ELm4EEvv(<4 x i64> %addresses, <4 x i16> %mask, <4 x i32> %old)
  %any = call spir_func i16 @_Z11__esimd_anyIiLi4EEvv(<4 x i32> %gathered)
  call spir_func void @_Z15__esimd_barrierv()
  store i16 %any, ptr addrspace(1) %out
  ret void
}

!0 = !{}
