; ModuleID = 'sources/opencl/library.cl'
source_filename = "sources/opencl/library.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@bayer = dso_local local_unnamed_addr addrspace(2) constant [4 x float] [float 0.000000e+00, float 5.000000e-01, float 7.500000e-01, float 2.500000e-01], align 4

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func float @luminance(<4 x float> noundef %0) local_unnamed_addr #0 {
  %2 = tail call spir_func float @_Z3dotDv4_fS_(<4 x float> noundef %0, <4 x float> noundef <float 2.500000e-01, float 6.250000e-01, float 1.250000e-01, float 0.000000e+00>) #3
  ret float %2
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3dotDv4_fS_(<4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none)
define dso_local spir_func noundef float @reinhard(float noundef %0) local_unnamed_addr #2 {
  %2 = fadd float %0, 1.000000e+00
  %3 = fdiv float %0, %2, !fpmath !8
  ret float %3
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func noundef <4 x float> @tone_map(<4 x float> noundef %0, float noundef %1) local_unnamed_addr #0 {
  %3 = tail call spir_func float @luminance(<4 x float> noundef %0) #4
  %4 = fmul float %1, %3
  %5 = tail call spir_func float @reinhard(float noundef %4) #5
  %6 = insertelement <4 x float> poison, float %5, i64 0
  %7 = shufflevector <4 x float> %6, <4 x float> poison, <4 x i32> zeroinitializer
  %8 = fmul <4 x float> %0, %7
  ret <4 x float> %8
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func <4 x float> @sepia(<4 x float> noundef %0) local_unnamed_addr #0 {
  %2 = tail call spir_func float @luminance(<4 x float> noundef %0) #4
  %3 = insertelement <4 x float> poison, float %2, i64 0
  %4 = shufflevector <4 x float> %3, <4 x float> poison, <4 x i32> zeroinitializer
  %5 = fmul <4 x float> %4, <float 1.000000e+00, float 8.750000e-01, float 6.250000e-01, float 1.000000e+00>
  ret <4 x float> %5
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func float @gamma_encode(float noundef %0) local_unnamed_addr #0 {
  %2 = tail call spir_func float @_Z3powff(float noundef %0, float noundef 4.375000e-01) #3
  ret float %2
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3powff(float noundef, float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none)
define dso_local spir_func float @dither(float noundef %0, i32 noundef %1) local_unnamed_addr #0 {
  %3 = tail call spir_func float @gamma_encode(float noundef %0) #4
  %4 = and i32 %1, 3
  %5 = zext nneg i32 %4 to i64
  %6 = getelementptr inbounds nuw float, ptr addrspace(2) @bayer, i64 %5
  %7 = load float, ptr addrspace(2) %6, align 4, !tbaa !9
  %8 = fmul float %7, 3.906250e-03
  %9 = fadd float %3, %8
  ret float %9
}

attributes #0 = { convergent mustprogress nofree noinline norecurse nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind willreturn memory(none) }
attributes #4 = { convergent nounwind }
attributes #5 = { nounwind }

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
!8 = !{float 2.500000e+00}
!9 = !{!10, !10, i64 0}
!10 = !{!"float", !6, i64 0}
