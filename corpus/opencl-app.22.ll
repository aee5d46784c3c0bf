; ModuleID = 'sources/opencl/app.cl'
source_filename = "sources/opencl/app.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @to_gray(ptr addrspace(1) noundef readonly align 16 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %4 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %0, i64 %3
  %5 = load <4 x float>, ptr addrspace(1) %4, align 16, !tbaa !13
  %6 = tail call spir_func float @luminance(<4 x float> noundef %5) #6
  %7 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %3
  store float %6, ptr addrspace(1) %7, align 4, !tbaa !14
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_to_gray(ptr addrspace(1) noundef readonly align 16 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1) local_unnamed_addr #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %4 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %0, i64 %3
  %5 = load <4 x float>, ptr addrspace(1) %4, align 16, !tbaa !13
  %6 = tail call spir_func float @luminance(<4 x float> noundef %5) #6
  %7 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %3
  store float %6, ptr addrspace(1) %7, align 4, !tbaa !14
  ret void
}

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @expose(ptr addrspace(1) noundef align 16 captures(none) %0, float noundef %1) local_unnamed_addr #0 !kernel_arg_addr_space !16 !kernel_arg_access_qual !9 !kernel_arg_type !17 !kernel_arg_base_type !18 !kernel_arg_type_qual !19 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %4 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %0, i64 %3
  %5 = load <4 x float>, ptr addrspace(1) %4, align 16, !tbaa !13
  %6 = tail call spir_func <4 x float> @tone_map(<4 x float> noundef %5, float noundef %1) #6
  store <4 x float> %6, ptr addrspace(1) %4, align 16, !tbaa !13
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_expose(ptr addrspace(1) noundef align 16 captures(none) %0, float noundef %1) local_unnamed_addr #1 !kernel_arg_addr_space !16 !kernel_arg_access_qual !9 !kernel_arg_type !17 !kernel_arg_base_type !18 !kernel_arg_type_qual !19 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %4 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %0, i64 %3
  %5 = load <4 x float>, ptr addrspace(1) %4, align 16, !tbaa !13
  %6 = tail call spir_func <4 x float> @tone_map(<4 x float> noundef %5, float noundef %1) #6
  store <4 x float> %6, ptr addrspace(1) %4, align 16, !tbaa !13
  ret void
}

; Function Attrs: convergent norecurse nounwind
define dso_local spir_func <4 x float> @preview(<4 x float> noundef %0) local_unnamed_addr #2 {
  %2 = tail call spir_func <4 x float> @tone_map(<4 x float> noundef %0, float noundef 1.000000e+00) #6
  %3 = tail call spir_func <4 x float> @sepia(<4 x float> noundef %2) #6
  ret <4 x float> %3
}

; Function Attrs: convergent nounwind
declare dso_local spir_func <4 x float> @sepia(<4 x float> noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func <4 x float> @tone_map(<4 x float> noundef, float noundef) local_unnamed_addr #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local spir_func float @luminance(<4 x float> noundef) local_unnamed_addr #3

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { convergent nounwind willreturn memory(none) }
attributes #6 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{i32 1, i32 1}
!9 = !{!"none", !"none"}
!10 = !{!"float4*", !"float*"}
!11 = !{!"float __attribute__((ext_vector_type(4)))*", !"float*"}
!12 = !{!"const", !""}
!13 = !{!6, !6, i64 0}
!14 = !{!15, !15, i64 0}
!15 = !{!"float", !6, i64 0}
!16 = !{i32 1, i32 0}
!17 = !{!"float4*", !"float"}
!18 = !{!"float __attribute__((ext_vector_type(4)))*", !"float"}
!19 = !{!"", !""}
