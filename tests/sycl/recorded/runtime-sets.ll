; The sets about arguments, variables and virtual functions.
; FLAGS: -split=auto -emit-only-kernels-as-entry-points -device-globals -emit-param-info -emit-exported-symbols
; FLAGS: -emit-only-kernels-as-entry-points -device-globals -emit-program-metadata
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

@shared = addrspace(1) global ptr null "sycl-device-global-size"="8" "sycl-unique-id"="shared_id"
@scoped = internal addrspace(1) global [3 x i32] zeroinitializer #0
@pipe = addrspace(1) global i8 0 "sycl-host-pipe" "sycl-host-pipe-size"="4" "sycl-unique-id"="pipe_id"
@table = linkonce_odr constant [1 x ptr] [ptr @method]
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @scoped to ptr)]

define spir_kernel void @omits() "sycl-module-id"="a.cpp" !sycl_kernel_omit_args !0 !reqd_work_group_size !1 {
  store i32 1, ptr addrspace(1) @scoped
  ret void
}

define spir_kernel void @scratch(i32 %n, ptr addrspace(3) "sycl-implicit-local-arg" %memory) #1 { ret void }

define spir_kernel void @constructs(ptr %object) "sycl-module-id"="b.cpp" "calls-indirectly"="steps" {
  store ptr @table, ptr %object
  ret void
}

define linkonce_odr spir_func void @method() "sycl-module-id"="b.cpp" "indirectly-callable"="steps" { ret void }

attributes #0 = { "sycl-device-global-size"="12" "sycl-device-image-scope" "sycl-unique-id"="scoped_id" }
attributes #1 = { "sycl-module-id"="b.cpp" "sycl-work-group-static" }

!sycl_registered_kernels = !{!2}

!0 = !{i1 false, i1 true, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true}
!1 = !{i32 8, i32 4, i32 1}
!2 = !{!3}
!3 = !{!"by_name", !"scratch"}
