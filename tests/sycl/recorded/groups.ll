; What parts two kernels, and what does not.
; FLAGS: -split=auto -emit-only-kernels-as-entry-points
; FLAGS: -split=source -spec-const=rt
; FLAGS: -emit-only-kernels-as-entry-points
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

define spir_kernel void @plain() #0 { ret void }
define spir_kernel void @hinted() #0 !work_group_size_hint !0 !sycl_declared_aspects !1 { ret void }
define spir_kernel void @other_source() #1 { ret void }
define spir_kernel void @other_level() #2 { ret void }
define spir_kernel void @registers() #3 { ret void }
define spir_kernel void @sized() #0 !reqd_work_group_size !0 !work_group_num_dim !2 { ret void }
define spir_kernel void @sub_grouped() #0 !intel_reqd_sub_group_size !3 { ret void }
define spir_kernel void @aspects() #0 !sycl_used_aspects !4 { ret void }
define spir_kernel void @same_aspects() #0 !sycl_used_aspects !6 { ret void }
define spir_kernel void @matrix() #0 !sycl_joint_matrix !7 !sycl_joint_matrix_mad !8 !sycl_fixed_targets !2 { ret void }

attributes #0 = { "sycl-module-id"="a.cpp" "sycl-optlevel"="2" }
attributes #1 = { "sycl-module-id"="b.cpp" "sycl-optlevel"="2" }
attributes #2 = { "sycl-module-id"="a.cpp" "sycl-optlevel"="0" }
attributes #3 = { "sycl-module-id"="a.cpp" "sycl-optlevel"="2" "sycl-grf-size"="256" }

!0 = !{i32 8, i32 4, i32 1}
!1 = !{i32 6}
!2 = !{i32 2}
!3 = !{i32 16}
!4 = !{!5, i32 5, i32 -1}
!5 = !{!"fp64", i32 6}
!6 = !{i32 -1, i32 5, i32 6}
!7 = !{!"matrix_type::sint8,use::a,8,32"}
!8 = !{!"matrix_type::sint8,matrix_type::sint8"}
