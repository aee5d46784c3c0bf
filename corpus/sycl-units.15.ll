; ModuleID = 'llvm-link'
source_filename = "llvm-link"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

$_Z6squareIiET_S0_ = comdat any

$_Z6squareIfET_S0_ = comdat any

; Function Attrs: mustprogress norecurse nounwind
define dso_local spir_kernel void @_ZTSZ8run_mainPiE6Square(i32 addrspace(1)* noundef align 4 %0) local_unnamed_addr #0 !kernel_arg_buffer_location !6 {
  %2 = addrspacecast i32 addrspace(1)* %0 to i32 addrspace(4)*
  %3 = load i32, i32 addrspace(4)* %2, align 4, !tbaa !7
  %4 = call spir_func noundef i32 @_Z6squareIiET_S0_(i32 noundef %3) #6
  store i32 %4, i32 addrspace(4)* %2, align 4, !tbaa !7
  ret void
}

; Function Attrs: mustprogress noinline norecurse nounwind
define linkonce_odr dso_local spir_func noundef i32 @_Z6squareIiET_S0_(i32 noundef %0) local_unnamed_addr #1 comdat {
  %2 = mul nsw i32 %0, %0
  ret i32 %2
}

; Function Attrs: convergent mustprogress norecurse
define dso_local spir_kernel void @_ZTSZ8run_mainPiE4Cube(i32 addrspace(1)* noundef align 4 %0) local_unnamed_addr #2 !kernel_arg_buffer_location !6 !reqd_work_group_size !11 {
  %2 = addrspacecast i32 addrspace(1)* %0 to i32 addrspace(4)*
  %3 = load i32, i32 addrspace(4)* %2, align 4, !tbaa !7
  %4 = call spir_func noundef i32 @_Z4cubei(i32 noundef %3) #7
  store i32 %4, i32 addrspace(4)* %2, align 4, !tbaa !7
  ret void
}

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local spir_func noundef i32 @_Z4cubei(i32 noundef %0) local_unnamed_addr #3 {
  %2 = call spir_func noundef i32 @_Z6squareIiET_S0_(i32 noundef %0)
  %3 = mul nsw i32 %2, %0
  ret i32 %3
}

; Function Attrs: convergent mustprogress norecurse nounwind
define dso_local spir_func noundef float @_Z11circle_areaf(float noundef %0) local_unnamed_addr #4 {
  %2 = call fast spir_func noundef float @_Z6squareIfET_S0_(float noundef %0)
  %3 = fmul fast float %2, 0x4009200000000000
  ret float %3
}

; Function Attrs: mustprogress noinline norecurse nounwind
define linkonce_odr dso_local spir_func noundef float @_Z6squareIfET_S0_(float noundef %0) local_unnamed_addr #1 comdat {
  %2 = fmul fast float %0, %0
  ret float %2
}

; Function Attrs: mustprogress norecurse nounwind
define dso_local spir_kernel void @_ZTSZ7run_libPiE6Offset(i32 addrspace(1)* noundef align 4 %0) local_unnamed_addr #5 !kernel_arg_buffer_location !6 {
  %2 = addrspacecast i32 addrspace(1)* %0 to i32 addrspace(4)*
  %3 = load i32, i32 addrspace(4)* %2, align 4, !tbaa !7
  %4 = call spir_func noundef i32 @_Z6squareIiET_S0_(i32 noundef %3) #6
  %5 = add nsw i32 %4, 1
  store i32 %5, i32 addrspace(4)* %2, align 4, !tbaa !7
  ret void
}

attributes #0 = { mustprogress norecurse nounwind "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "min-legal-vector-width"="0" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/units_main.cpp" "uniform-work-group-size"="true" "unsafe-fp-math"="true" }
attributes #1 = { mustprogress noinline norecurse nounwind "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "min-legal-vector-width"="0" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "unsafe-fp-math"="true" }
attributes #2 = { convergent mustprogress norecurse "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "min-legal-vector-width"="0" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/units_main.cpp" "uniform-work-group-size"="true" "unsafe-fp-math"="true" }
attributes #3 = { convergent mustprogress noinline norecurse nounwind "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "min-legal-vector-width"="0" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/units_lib.cpp" "unsafe-fp-math"="true" }
attributes #4 = { convergent mustprogress norecurse nounwind "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "min-legal-vector-width"="0" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/units_lib.cpp" "unsafe-fp-math"="true" }
attributes #5 = { mustprogress norecurse nounwind "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "min-legal-vector-width"="0" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/units_lib.cpp" "uniform-work-group-size"="true" "unsafe-fp-math"="true" }
attributes #6 = { nounwind }
attributes #7 = { convergent }

!opencl.spir.version = !{!0, !0}
!spirv.Source = !{!1, !1}
!opencl.compiler.options = !{!2, !2}
!llvm.ident = !{!3, !3}
!llvm.module.flags = !{!4, !5}

!0 = !{i32 1, i32 2}
!1 = !{i32 4, i32 100000}
!2 = !{}
!3 = !{!"Intel(R) oneAPI DPC++/C++ Compiler 2022.2.0 (2022.2.0.20220730)"}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{i32 -1}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C++ TBAA"}
!11 = !{i32 1, i32 1, i32 8}
