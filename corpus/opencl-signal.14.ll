; ModuleID = 'sources/opencl/signal.cl'
source_filename = "sources/opencl/signal.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@taps = dso_local local_unnamed_addr addrspace(2) constant [3 x float] [float 2.500000e-01, float 5.000000e-01, float 2.500000e-01], align 4
@hann = dso_local local_unnamed_addr addrspace(2) constant [4 x float] [float 0.000000e+00, float 7.500000e-01, float 7.500000e-01, float 0.000000e+00], align 4

; Function Attrs: convergent nofree noinline norecurse nounwind
define dso_local spir_kernel void @smooth(float addrspace(1)* nocapture noundef readonly %0, float addrspace(1)* nocapture noundef writeonly %1, i32 noundef %2) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 !reqd_work_group_size !8 {
  %4 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #9
  %5 = trunc i64 %4 to i32
  %6 = add i32 %5, -1
  %7 = add nsw i32 %2, -1
  br label %11

8:                                                ; preds = %11
  %9 = sext i32 %5 to i64
  %10 = getelementptr inbounds float, float addrspace(1)* %1, i64 %9
  store float %22, float addrspace(1)* %10, align 4, !tbaa !9
  ret void

11:                                               ; preds = %3, %11
  %12 = phi i32 [ 0, %3 ], [ %23, %11 ]
  %13 = phi float [ 0.000000e+00, %3 ], [ %22, %11 ]
  %14 = zext i32 %12 to i64
  %15 = getelementptr inbounds [3 x float], [3 x float] addrspace(2)* @taps, i64 0, i64 %14
  %16 = load float, float addrspace(2)* %15, align 4, !tbaa !9
  %17 = add i32 %6, %12
  %18 = call spir_func i32 @_Z5clampiii(i32 noundef %17, i32 noundef 0, i32 noundef %7) #9
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds float, float addrspace(1)* %0, i64 %19
  %21 = load float, float addrspace(1)* %20, align 4, !tbaa !9
  %22 = call float @llvm.fmuladd.f32(float %16, float %21, float %13)
  %23 = add nuw nsw i32 %12, 1
  %24 = icmp ult i32 %12, 2
  br i1 %24, label %11, label %8, !llvm.loop !13
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i32 @_Z5clampiii(i32 noundef, i32 noundef, i32 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fmuladd.f32(float, float, float) #2

; Function Attrs: convergent nofree norecurse nounwind
define dso_local spir_kernel void @smooth_and_compress(float addrspace(1)* nocapture noundef readonly %0, float addrspace(1)* nocapture noundef %1, i32 noundef %2) local_unnamed_addr #3 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 !reqd_work_group_size !15 {
  call spir_kernel void @smooth(float addrspace(1)* noundef %0, float addrspace(1)* noundef %1, i32 noundef %2) #10
  %4 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #9
  %5 = shl i64 %4, 32
  %6 = ashr exact i64 %5, 32
  %7 = getelementptr inbounds float, float addrspace(1)* %1, i64 %6
  %8 = load float, float addrspace(1)* %7, align 4, !tbaa !9
  %9 = call spir_func float @_Z4fabsf(float noundef %8) #9
  %10 = call spir_func float @_Z5log1pf(float noundef %9) #9
  %11 = call spir_func float @_Z8copysignff(float noundef %10, float noundef %8) #9
  store float %11, float addrspace(1)* %7, align 4, !tbaa !9
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func float @_Z8copysignff(float noundef, float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func float @_Z5log1pf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func float @_Z4fabsf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn writeonly
define dso_local spir_kernel void @chirp(<4 x float> addrspace(1)* nocapture noundef writeonly %0, float noundef %1) local_unnamed_addr #4 !kernel_arg_addr_space !16 !kernel_arg_access_qual !17 !kernel_arg_type !18 !kernel_arg_base_type !19 !kernel_arg_type_qual !20 {
  %3 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #9
  %4 = trunc i64 %3 to i32
  %5 = shl nsw i32 %4, 2
  %6 = sitofp i32 %5 to float
  %7 = insertelement <4 x float> poison, float %6, i64 0
  %8 = shufflevector <4 x float> %7, <4 x float> poison, <4 x i32> zeroinitializer
  %9 = fadd <4 x float> %8, <float 0.000000e+00, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00>
  %10 = insertelement <4 x float> poison, float %1, i64 0
  %11 = shufflevector <4 x float> %10, <4 x float> poison, <4 x i32> zeroinitializer
  %12 = fmul <4 x float> %11, %9
  %13 = fmul <4 x float> %9, %12
  %14 = call spir_func <4 x float> @_Z3sinDv4_f(<4 x float> noundef %13) #9
  %15 = fneg <4 x float> %9
  %16 = fmul <4 x float> %11, %15
  %17 = call spir_func <4 x float> @_Z3expDv4_f(<4 x float> noundef %16) #9
  %18 = fmul <4 x float> %14, %17
  %19 = sext i32 %4 to i64
  %20 = getelementptr inbounds <4 x float>, <4 x float> addrspace(1)* %0, i64 %19
  store <4 x float> %18, <4 x float> addrspace(1)* %20, align 16, !tbaa !21
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func <4 x float> @_Z3sinDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func <4 x float> @_Z3expDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @energy(float addrspace(1)* nocapture noundef readonly %0, float addrspace(1)* nocapture noundef writeonly %1, float addrspace(3)* nocapture noundef %2) local_unnamed_addr #5 !kernel_arg_addr_space !22 !kernel_arg_access_qual !5 !kernel_arg_type !23 !kernel_arg_base_type !23 !kernel_arg_type_qual !7 {
  %4 = call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #9
  %5 = trunc i64 %4 to i32
  %6 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #9
  %7 = getelementptr inbounds float, float addrspace(1)* %0, i64 %6
  %8 = load float, float addrspace(1)* %7, align 4, !tbaa !9
  %9 = call spir_func float @_Z4pownfi(float noundef %8, i32 noundef 2) #9
  %10 = sext i32 %5 to i64
  %11 = getelementptr inbounds float, float addrspace(3)* %2, i64 %10
  store float %9, float addrspace(3)* %11, align 4, !tbaa !9
  %12 = call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #9
  %13 = lshr i64 %12, 1
  %14 = trunc i64 %13 to i32
  %15 = icmp sgt i32 %14, 0
  br i1 %15, label %18, label %16

16:                                               ; preds = %28, %3
  %17 = icmp eq i32 %5, 0
  br i1 %17, label %31, label %36

18:                                               ; preds = %3, %28
  %19 = phi i32 [ %29, %28 ], [ %14, %3 ]
  call spir_func void @_Z7barrierj(i32 noundef 1) #11
  %20 = icmp sgt i32 %19, %5
  br i1 %20, label %21, label %28

21:                                               ; preds = %18
  %22 = add nsw i32 %19, %5
  %23 = sext i32 %22 to i64
  %24 = getelementptr inbounds float, float addrspace(3)* %2, i64 %23
  %25 = load float, float addrspace(3)* %24, align 4, !tbaa !9
  %26 = load float, float addrspace(3)* %11, align 4, !tbaa !9
  %27 = fadd float %25, %26
  store float %27, float addrspace(3)* %11, align 4, !tbaa !9
  br label %28

28:                                               ; preds = %18, %21
  %29 = sdiv i32 %19, 2
  %30 = icmp sgt i32 %19, 1
  br i1 %30, label %18, label %16, !llvm.loop !24

31:                                               ; preds = %16
  %32 = load float, float addrspace(3)* %2, align 4, !tbaa !9
  %33 = call spir_func float @_Z4sqrtf(float noundef %32) #9
  %34 = call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #9
  %35 = getelementptr inbounds float, float addrspace(1)* %1, i64 %34
  store float %33, float addrspace(1)* %35, align 4, !tbaa !9
  br label %36

36:                                               ; preds = %31, %16
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func float @_Z4pownfi(float noundef, i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z14get_local_sizej(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #6

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func float @_Z4sqrtf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_group_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind readnone willreturn
define dso_local spir_func float @decibels(float noundef %0) local_unnamed_addr #7 {
  %2 = call spir_func float @_Z5log10f(float noundef %0) #9
  %3 = fmul float %2, 1.000000e+01
  ret float %3
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func float @_Z5log10f(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree norecurse nounwind readnone willreturn
define dso_local spir_func float @windowed_decibels(float noundef %0, i32 noundef %1) local_unnamed_addr #8 {
  %3 = and i32 %1, 3
  %4 = zext i32 %3 to i64
  %5 = getelementptr inbounds [4 x float], [4 x float] addrspace(2)* @hann, i64 0, i64 %4
  %6 = load float, float addrspace(2)* %5, align 4, !tbaa !9
  %7 = fmul float %6, %0
  %8 = call spir_func float @decibels(float noundef %7) #12
  ret float %8
}

attributes #0 = { convergent nofree noinline norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { convergent nofree norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #4 = { convergent mustprogress nofree norecurse nounwind willreturn writeonly "frame-pointer"="all" "min-legal-vector-width"="128" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #5 = { convergent norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #6 = { convergent "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #7 = { convergent mustprogress nofree noinline norecurse nounwind readnone willreturn "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #8 = { convergent mustprogress nofree norecurse nounwind readnone willreturn "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #9 = { convergent nounwind readnone willreturn }
attributes #10 = { convergent "uniform-work-group-size"="true" }
attributes #11 = { convergent nounwind }
attributes #12 = { convergent }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 14.0.6"}
!4 = !{i32 1, i32 1, i32 0}
!5 = !{!"none", !"none", !"none"}
!6 = !{!"float*", !"float*", !"int"}
!7 = !{!"const", !"", !""}
!8 = !{i32 1, i32 1, i32 1}
!9 = !{!10, !10, i64 0}
!10 = !{!"float", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C/C++ TBAA"}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.unroll.disable"}
!15 = !{i32 32, i32 1, i32 1}
!16 = !{i32 1, i32 0}
!17 = !{!"none", !"none"}
!18 = !{!"float4*", !"float"}
!19 = !{!"float __attribute__((ext_vector_type(4)))*", !"float"}
!20 = !{!"", !""}
!21 = !{!11, !11, i64 0}
!22 = !{i32 1, i32 1, i32 3}
!23 = !{!"float*", !"float*", !"float*"}
!24 = distinct !{!24, !14}
