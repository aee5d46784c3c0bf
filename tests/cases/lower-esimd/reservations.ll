; Frames of local memory stack up above the share of slm_init, and a released one is used again. Barriers are numbered.
; RUN: llpost --passes=lower-esimd %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=__esimd_
; CHECK: define spir_kernel void @k({{.*}}) [[MARKS:#[0-9]+]]
; CHECK-NEXT: store volatile i32 128,
; CHECK-NEXT: store volatile i32 192,
; CHECK-NEXT: store volatile i32 192,
; CHECK-NEXT: store volatile i8 3,
; CHECK: attributes [[MARKS]] = { "CMGenxMain" "VCFunction" "VCNamedBarrierCount"="5" "VCSLMSize"="224" "oclrt"="1" }
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

declare spir_func void @_Z16__esimd_slm_initj(i32)
declare spir_func i32 @_Z17__esimd_slm_allocj(i32)
declare spir_func void @_Z16__esimd_slm_freej(i32)
declare spir_func void @_Z21__esimd_nbarrier_inith(i8)
declare spir_func i8 @_Z30__esimd_named_barrier_allocateh(i8)

define linkonce_odr spir_func void @borrow(ptr addrspace(1) %out, i32 %bytes) {
  %frame = call spir_func i32 @_Z17__esimd_slm_allocj(i32 %bytes)
  store volatile i32 %frame, ptr addrspace(1) %out
  call spir_func void @_Z16__esimd_slm_freej(i32 %frame)
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) !sycl_explicit_simd !0 {
  call spir_func void @_Z16__esimd_slm_initj(i32 128)
  call spir_func void @_Z21__esimd_nbarrier_inith(i8 3)
  %outer = call spir_func i32 @_Z17__esimd_slm_allocj(i32 64)
  store volatile i32 %outer, ptr addrspace(1) %out
  call spir_func void @borrow(ptr addrspace(1) %out, i32 32)
  call spir_func void @borrow(ptr addrspace(1) %out, i32 16)
  call spir_func void @_Z16__esimd_slm_freej(i32 %outer)
  %first = call spir_func i8 @_Z30__esimd_named_barrier_allocateh(i8 2)
  store volatile i8 %first, ptr addrspace(1) %out
  ret void
}

!0 = !{}
