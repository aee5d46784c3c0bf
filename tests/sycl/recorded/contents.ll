; What an image keeps, what it exports and imports, and what becomes internal.
; FLAGS: -split=kernel -emit-only-kernels-as-entry-points -emit-kernel-names
; FLAGS: -split=auto -emit-exported-symbols -emit-imported-symbols
; FLAGS: -split=auto -emit-exported-symbols -emit-imported-symbols -allow-device-image-dependencies
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

@everywhere = addrspace(1) global i32 0
@where_used = internal addrspace(1) global i32 0
@only_listed = internal global i32 0
@llvm.used = appending global [1 x ptr] [ptr @only_listed]

declare spir_func void @missing()
declare spir_func void @never_called()

define spir_kernel void @caller() #0 {
  store i32 1, ptr addrspace(1) @where_used
  call spir_func void @exported()
  call spir_func void @__devicelib_helper()
  ret void
}

define spir_kernel void @through_pointer(ptr %f) #0 {
  call spir_func void %f(i32 1)
  store ptr @taken, ptr %f
  ret void
}

define linkonce_odr spir_kernel void @discardable() #0 { ret void }

define spir_func void @exported() #1 {
  call spir_func void @missing()
  ret void
}

define weak spir_func void @__devicelib_helper() #2 { ret void }
define spir_func void @_Z15__spirv_builtinv() #2 { ret void }
define spir_func void @same_type(i32 %x) "referenced-indirectly" { ret void }
define spir_func void @exported_target(i32 %x) #1 "referenced-indirectly" { ret void }
define spir_func void @taken(i64 %x) "referenced-indirectly" { ret void }
define spir_func void @other_type(float %x) "referenced-indirectly" { ret void }

attributes #0 = { "sycl-module-id"="a.cpp" }
attributes #1 = { "sycl-module-id"="b.cpp" }
attributes #2 = { "sycl-module-id"="library.cpp" }
