; ModuleID = 'llvm-link'
source_filename = "llvm-link"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@pixels_seen = dso_local addrspace(1) global i32 0, align 4
@bayer = dso_local local_unnamed_addr addrspace(2) constant [4 x float] [float 0.000000e+00, float 5.000000e-01, float 7.500000e-01, float 2.500000e-01], align 4

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @to_gray(ptr addrspace(1) nocapture noundef readonly align 16 %0, ptr addrspace(1) nocapture noundef writeonly align 4 %1) local_unnamed_addr #0 !kernel_arg_addr_space !5 !kernel_arg_access_qual !6 !kernel_arg_type !7 !kernel_arg_base_type !8 !kernel_arg_type_qual !9 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #8
  %4 = getelementptr inbounds <4 x float>, ptr addrspace(1) %0, i64 %3
  %5 = load <4 x float>, ptr addrspace(1) %4, align 16, !tbaa !10
  %6 = tail call spir_func float @luminance(<4 x float> noundef %5) #9
  %7 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %3
  store float %6, ptr addrspace(1) %7, align 4, !tbaa !13
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @expose(ptr addrspace(1) nocapture noundef align 16 %0, float noundef %1) local_unnamed_addr #0 !kernel_arg_addr_space !15 !kernel_arg_access_qual !6 !kernel_arg_type !16 !kernel_arg_base_type !17 !kernel_arg_type_qual !18 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #8
  %4 = getelementptr inbounds <4 x float>, ptr addrspace(1) %0, i64 %3
  %5 = load <4 x float>, ptr addrspace(1) %4, align 16, !tbaa !10
  %6 = tail call spir_func <4 x float> @tone_map(<4 x float> noundef %5, float noundef %1) #9
  store <4 x float> %6, ptr addrspace(1) %4, align 16, !tbaa !10
  ret void
}

; Function Attrs: convergent norecurse nounwind
define dso_local spir_func <4 x float> @preview(<4 x float> noundef %0) local_unnamed_addr #2 {
  %2 = tail call spir_func <4 x float> @tone_map(<4 x float> noundef %0, float noundef 1.000000e+00) #9
  %3 = tail call spir_func <4 x float> @sepia(<4 x float> noundef %2) #9
  ret <4 x float> %3
}

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @histogram(ptr addrspace(1) nocapture noundef readonly align 16 %0, ptr addrspace(1) noundef align 4 %1) local_unnamed_addr #3 !kernel_arg_addr_space !5 !kernel_arg_access_qual !6 !kernel_arg_type !19 !kernel_arg_base_type !20 !kernel_arg_type_qual !9 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #8
  %4 = getelementptr inbounds <4 x float>, ptr addrspace(1) %0, i64 %3
  %5 = load <4 x float>, ptr addrspace(1) %4, align 16, !tbaa !10
  %6 = tail call spir_func float @luminance(<4 x float> noundef %5) #9
  %7 = fmul float %6, 1.500000e+01
  %8 = fptosi float %7 to i32
  %9 = sext i32 %8 to i64
  %10 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %9
  %11 = tail call spir_func i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) noundef %10) #9
  %12 = tail call spir_func i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) noundef @pixels_seen) #9
  ret void
}

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) noundef) local_unnamed_addr #4

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
define dso_local spir_func noundef double @bin_centre(i32 noundef %0) local_unnamed_addr #5 {
  %2 = sitofp i32 %0 to double
  %3 = fadd double %2, 5.000000e-01
  %4 = fmul double %3, 6.250000e-02
  ret double %4
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func float @luminance(<4 x float> noundef %0) local_unnamed_addr #6 {
  %2 = tail call spir_func float @_Z3dotDv4_fS_(<4 x float> noundef %0, <4 x float> noundef <float 2.500000e-01, float 6.250000e-01, float 1.250000e-01, float 0.000000e+00>) #8
  ret float %2
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3dotDv4_fS_(<4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none)
define dso_local spir_func noundef float @reinhard(float noundef %0) local_unnamed_addr #7 {
  %2 = fadd float %0, 1.000000e+00
  %3 = fdiv float %0, %2, !fpmath !21
  ret float %3
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func <4 x float> @tone_map(<4 x float> noundef %0, float noundef %1) local_unnamed_addr #6 {
  %3 = tail call spir_func float @luminance(<4 x float> noundef %0) #9
  %4 = fmul float %3, %1
  %5 = tail call spir_func float @reinhard(float noundef %4) #10
  %6 = insertelement <4 x float> poison, float %5, i64 0
  %7 = shufflevector <4 x float> %6, <4 x float> poison, <4 x i32> zeroinitializer
  %8 = fmul <4 x float> %7, %0
  ret <4 x float> %8
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func <4 x float> @sepia(<4 x float> noundef %0) local_unnamed_addr #6 {
  %2 = tail call spir_func float @luminance(<4 x float> noundef %0) #9
  %3 = insertelement <4 x float> poison, float %2, i64 0
  %4 = shufflevector <4 x float> %3, <4 x float> poison, <4 x i32> zeroinitializer
  %5 = fmul <4 x float> %4, <float 1.000000e+00, float 8.750000e-01, float 6.250000e-01, float 1.000000e+00>
  ret <4 x float> %5
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func float @gamma_encode(float noundef %0) local_unnamed_addr #6 {
  %2 = tail call spir_func float @_Z3powff(float noundef %0, float noundef 4.375000e-01) #8
  ret float %2
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3powff(float noundef, float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func float @dither(float noundef %0, i32 noundef %1) local_unnamed_addr #6 {
  %3 = tail call spir_func float @gamma_encode(float noundef %0) #9
  %4 = and i32 %1, 3
  %5 = zext nneg i32 %4 to i64
  %6 = getelementptr inbounds [4 x float], ptr addrspace(2) @bayer, i64 0, i64 %5
  %7 = load float, ptr addrspace(2) %6, align 4, !tbaa !13
  %8 = fmul float %7, 3.906250e-03
  %9 = fadd float %3, %8
  ret float %9
}

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #6 = { convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #7 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #8 = { convergent nounwind willreturn memory(none) }
attributes #9 = { convergent nounwind }
attributes #10 = { nounwind }

!opencl.ocl.version = !{!0, !1, !0}
!opencl.spir.version = !{!0, !1, !0}
!llvm.ident = !{!2, !2, !2}
!llvm.module.flags = !{!3, !4}

!0 = !{i32 1, i32 2}
!1 = !{i32 2, i32 0}
!2 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{i32 1, i32 1}
!6 = !{!"none", !"none"}
!7 = !{!"float4*", !"float*"}
!8 = !{!"float __attribute__((ext_vector_type(4)))*", !"float*"}
!9 = !{!"const", !""}
!10 = !{!11, !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C/C++ TBAA"}
!13 = !{!14, !14, i64 0}
!14 = !{!"float", !11, i64 0}
!15 = !{i32 1, i32 0}
!16 = !{!"float4*", !"float"}
!17 = !{!"float __attribute__((ext_vector_type(4)))*", !"float"}
!18 = !{!"", !""}
!19 = !{!"float4*", !"int*"}
!20 = !{!"float __attribute__((ext_vector_type(4)))*", !"int*"}
!21 = !{float 2.500000e+00}
