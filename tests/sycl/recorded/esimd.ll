; ESIMD and ordinary kernels of one source get images of their own, or share one.
; FLAGS: -split=auto -split-esimd -lower-esimd -emit-only-kernels-as-entry-points
; FLAGS: -split=kernel -split-esimd -lower-esimd -emit-only-kernels-as-entry-points
; FLAGS: -split=auto -lower-esimd -emit-only-kernels-as-entry-points
; FLAGS: -split=auto -split-esimd -emit-only-kernels-as-entry-points
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

declare spir_func void @_Z15__esimd_barrierv()

define spir_func void @shared(ptr addrspace(1) %out) #0 {
  store i32 1, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @ordinary(ptr addrspace(1) %out) #0 {
  call spir_func void @shared(ptr addrspace(1) %out)
  ret void
}

define weak_odr spir_kernel void @vectors(ptr addrspace(1) %out) #0 !sycl_explicit_simd !0 {
  call spir_func void @shared(ptr addrspace(1) %out)
  call spir_func void @_Z15__esimd_barrierv()
  ret void
}

define spir_func void @inner(ptr addrspace(1) %out) #0 !sycl_explicit_simd !0 {
  store i32 2, ptr addrspace(1) %out
  ret void
}

; It is ESIMD only by what it calls.
define spir_kernel void @wrapper(ptr addrspace(1) %out) #0 {
  call spir_func void @inner(ptr addrspace(1) %out)
  ret void
}

attributes #0 = { "sycl-module-id"="a.cpp" "sycl-optlevel"="2" }

!0 = !{}
