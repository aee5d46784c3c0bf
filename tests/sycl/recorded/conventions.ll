; Some sets list only the functions that have SPIR's calling conventions.
; FLAGS: -split=auto -spec-const=emulation -emit-exported-symbols -emit-imported-symbols -emit-param-info -emit-kernel-names -emit-program-metadata
; FLAGS: -split=kernel -spec-const=emulation -emit-only-kernels-as-entry-points -emit-exported-symbols -emit-kernel-names
target triple = "nvptx64-nvidia-cuda"

define weak_odr ptx_kernel void @ptx(i32 %unused) #0 !sycl_kernel_omit_args !0 !max_linear_work_group_size !1 {
  call void @__devicelib_assert_fail()
  ret void
}

define weak_odr amdgpu_kernel void @amdgpu(i32 %unused) #0 !sycl_kernel_omit_args !0 {
  call void @__devicelib_assert_fail()
  ret void
}

define weak_odr spir_kernel void @spir(i32 %unused) #0 !sycl_kernel_omit_args !0 {
  call void @__devicelib_assert_fail()
  ret void
}

define weak void @__devicelib_assert_fail() #1 {
  ret void
}

define spir_func void @spir_function() #1 {
  ret void
}

define x86_regcallcc void @regcall_function() #1 {
  ret void
}

attributes #0 = { "sycl-module-id"="a.cpp" "sycl-work-group-static" }
attributes #1 = { "sycl-module-id"="b.cpp" }

!0 = !{i1 true}
!1 = !{i64 256}
