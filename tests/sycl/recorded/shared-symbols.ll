; What an image exports and imports. A name that starts with two underscores once demangled is never shared.
; FLAGS: -split=kernel -emit-exported-symbols -emit-imported-symbols -allow-device-image-dependencies
; FLAGS: -split=source -emit-exported-symbols -emit-imported-symbols -allow-device-image-dependencies
; FLAGS: -split=source -emit-exported-symbols -emit-imported-symbols
; FLAGS: -split=source -emit-exported-symbols -emit-imported-symbols -emit-only-kernels-as-entry-points
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

declare spir_func void @_Z7missingv()
declare spir_func void @_Z9__missingv()

define spir_func void @_Z5plainv() #1 { ret void }
define spir_func void @_Z10__reservedv() #1 { ret void }
define weak_odr spir_func void @_Z10__templateIiEvv() #1 { ret void }
define spir_func void @_Z8unmarkedv() { ret void }

define spir_kernel void @k() #0 {
  call spir_func void @_Z7missingv()
  call spir_func void @_Z9__missingv()
  call spir_func void @_Z5plainv()
  call spir_func void @_Z10__reservedv()
  call spir_func void @_Z10__templateIiEvv()
  call spir_func void @_Z8unmarkedv()
  ret void
}

attributes #0 = { "sycl-module-id"="app.cpp" }
attributes #1 = { "sycl-module-id"="lib.cpp" }
