; There is always an image.
; FLAGS: -split=kernel -emit-only-kernels-as-entry-points -emit-param-info
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

@kept = addrspace(1) global i32 0

define spir_func void @unused() "sycl-module-id"="a.cpp" { ret void }
