; DPC++ 2022 does not split of its own accord once a function's address is taken, and keeps that function everywhere.
; FLAGS: -split=auto -spec-const=rt -emit-exported-symbols -emit-param-info
; FLAGS: -split=kernel -spec-const=rt -emit-exported-symbols
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

define spir_kernel void @takes(void ()** %out) "sycl-module-id"="a.cpp" !sycl_kernel_omit_args !0 {
  store void ()* @taken, void ()** %out
  ret void
}

define spir_kernel void @other() "sycl-module-id"="b.cpp" { ret void }
define void @taken() { ret void }
define spir_func void @exported() "sycl-module-id"="b.cpp" { ret void }

!0 = !{i1 false, i1 true}
