; ModuleID = 'sources/openmp/scale.c'
source_filename = "sources/openmp/scale.c"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.ident_t = type { i32, i32, i32, i32, ptr }
%struct.DynamicEnvironmentTy = type { i16 }
%struct.KernelEnvironmentTy = type { %struct.ConfigurationEnvironmentTy, ptr, ptr }
%struct.ConfigurationEnvironmentTy = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

@0 = private unnamed_addr constant [23 x i8] c";unknown;unknown;0;0;;\00", align 1
@1 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 22, ptr @0 }, align 8
@__omp_offloading_1_2_scale_l15_dynamic_environment = weak_odr protected global %struct.DynamicEnvironmentTy zeroinitializer
@__omp_offloading_1_2_scale_l15_kernel_environment = weak_odr protected constant %struct.KernelEnvironmentTy { %struct.ConfigurationEnvironmentTy { i8 0, i8 0, i8 2, i32 1, i32 128, i32 1, i32 1, i32 0, i32 0 }, ptr @1, ptr @__omp_offloading_1_2_scale_l15_dynamic_environment }
@2 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 22, ptr @0 }, align 8
@gain = protected local_unnamed_addr global float 2.000000e+00, align 4
@generation = protected local_unnamed_addr global i32 1, align 4

; Function Attrs: alwaysinline mustprogress norecurse nounwind
define weak_odr protected ptx_kernel void @__omp_offloading_1_2_scale_l15(ptr noalias noundef %0, i64 noundef %1, ptr noundef %2) local_unnamed_addr #0 {
  %4 = alloca [2 x ptr], align 8
  %5 = tail call i32 @__kmpc_target_init(ptr nonnull @__omp_offloading_1_2_scale_l15_kernel_environment, ptr %0) #3
  %6 = icmp eq i32 %5, -1
  br i1 %6, label %8, label %7

7:                                                ; preds = %3, %8
  ret void

8:                                                ; preds = %3
  %9 = tail call i32 @__kmpc_global_thread_num(ptr nonnull @1) #3
  %10 = and i64 %1, 4294967295
  %11 = inttoptr i64 %10 to ptr
  %12 = addrspacecast ptr %4 to ptr addrspace(5)
  store ptr %11, ptr addrspace(5) %12, align 8, !tbaa !14
  %13 = getelementptr inbounds nuw i8, ptr %4, i64 8
  %14 = addrspacecast ptr %13 to ptr addrspace(5)
  store ptr %2, ptr addrspace(5) %14, align 8, !tbaa !14
  call void @__kmpc_parallel_60(ptr nonnull @1, i32 %9, i32 1, i32 -1, i32 -1, ptr nonnull @__omp_offloading_1_2_scale_l15_omp_outlined, ptr null, ptr nonnull %4, i64 2, i32 0) #3
  call void @__kmpc_target_deinit() #3
  br label %7
}

declare i32 @__kmpc_target_init(ptr, ptr) local_unnamed_addr

; Function Attrs: alwaysinline norecurse nounwind
define internal void @__omp_offloading_1_2_scale_l15_omp_outlined(ptr noalias noundef readonly captures(none) %0, ptr noalias readnone captures(none) %1, i64 noundef %2, ptr noundef captures(none) %3) #1 {
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  %8 = alloca i32, align 4
  %9 = trunc i64 %2 to i32
  %10 = add nsw i32 %9, -1
  %11 = icmp sgt i32 %9, 0
  br i1 %11, label %12, label %41

12:                                               ; preds = %4
  call void @llvm.lifetime.start.p0(ptr nonnull %5) #3
  %13 = addrspacecast ptr %5 to ptr addrspace(5)
  store i32 0, ptr addrspace(5) %13, align 4, !tbaa !10
  call void @llvm.lifetime.start.p0(ptr nonnull %6) #3
  %14 = addrspacecast ptr %6 to ptr addrspace(5)
  store i32 %10, ptr addrspace(5) %14, align 4, !tbaa !10
  call void @llvm.lifetime.start.p0(ptr nonnull %7) #3
  %15 = addrspacecast ptr %7 to ptr addrspace(5)
  store i32 1, ptr addrspace(5) %15, align 4, !tbaa !10
  call void @llvm.lifetime.start.p0(ptr nonnull %8) #3
  %16 = addrspacecast ptr %8 to ptr addrspace(5)
  store i32 0, ptr addrspace(5) %16, align 4, !tbaa !10
  %17 = load i32, ptr %0, align 4, !tbaa !10
  call void @__kmpc_for_static_init_4(ptr nonnull @2, i32 %17, i32 33, ptr nonnull %8, ptr nonnull %5, ptr nonnull %6, ptr nonnull %7, i32 1, i32 1) #3
  %18 = load i32, ptr addrspace(5) %14, align 4, !tbaa !10
  %19 = load i32, ptr addrspace(5) %13, align 4, !tbaa !10
  %20 = call i32 @llvm.smin.i32(i32 %18, i32 %10)
  store i32 %20, ptr addrspace(5) %14, align 4, !tbaa !10
  %21 = icmp sgt i32 %19, %20
  br i1 %21, label %40, label %22

22:                                               ; preds = %12
  %23 = load i32, ptr addrspace(5) %15, align 4, !tbaa !10
  br label %24

24:                                               ; preds = %22, %35
  %25 = phi i32 [ %20, %22 ], [ %38, %35 ]
  %26 = phi i32 [ %19, %22 ], [ %36, %35 ]
  br label %27

27:                                               ; preds = %24, %27
  %28 = phi i32 [ %26, %24 ], [ %33, %27 ]
  %29 = sext i32 %28 to i64
  %30 = getelementptr inbounds float, ptr %3, i64 %29
  %31 = load float, ptr %30, align 4, !tbaa !17
  %32 = call fastcc float @amplify.internalized(float noundef %31) #8
  store float %32, ptr %30, align 4, !tbaa !17
  %33 = add nsw i32 %28, 1
  %34 = icmp slt i32 %28, %25
  br i1 %34, label %27, label %35

35:                                               ; preds = %27
  %36 = add nsw i32 %23, %26
  store i32 %36, ptr addrspace(5) %13, align 4, !tbaa !10
  %37 = add nsw i32 %23, %25
  %38 = call i32 @llvm.smin.i32(i32 %37, i32 %10)
  store i32 %38, ptr addrspace(5) %14, align 4, !tbaa !10
  %39 = icmp sgt i32 %36, %38
  br i1 %39, label %40, label %24

40:                                               ; preds = %35, %12
  call void @__kmpc_for_static_fini(ptr nonnull @2, i32 %17) #3
  call void @llvm.lifetime.end.p0(ptr nonnull %8) #3
  call void @llvm.lifetime.end.p0(ptr nonnull %7) #3
  call void @llvm.lifetime.end.p0(ptr nonnull %6) #3
  call void @llvm.lifetime.end.p0(ptr nonnull %5) #3
  br label %41

41:                                               ; preds = %40, %4
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

; Function Attrs: nounwind
declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32) local_unnamed_addr #3

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define private fastcc float @amplify.internalized(float noundef %0) unnamed_addr #4 {
  %2 = load float, ptr @gain, align 4, !tbaa !17
  %3 = fmul float %0, %2
  ret float %3
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define hidden float @amplify(float noundef %0) local_unnamed_addr #4 {
  %2 = load float, ptr @gain, align 4, !tbaa !17
  %3 = fmul float %0, %2
  ret float %3
}

; Function Attrs: nounwind
declare void @__kmpc_for_static_fini(ptr, i32) local_unnamed_addr #3

; Function Attrs: nounwind
declare i32 @__kmpc_global_thread_num(ptr) local_unnamed_addr #3

; Function Attrs: alwaysinline
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32) local_unnamed_addr #5

declare void @__kmpc_target_deinit() local_unnamed_addr

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define hidden float @attenuate(float noundef %0) local_unnamed_addr #6 {
  %2 = load float, ptr @gain, align 4, !tbaa !17
  %3 = fdiv float %0, %2
  ret float %3
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #7

attributes #0 = { alwaysinline mustprogress norecurse nounwind "frame-pointer"="all" "kernel" "no-trapping-math"="true" "nvvm.maxclusterrank"="1" "nvvm.maxntid"="128" "omp_target_num_teams"="1" "omp_target_thread_limit"="128" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #1 = { alwaysinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nounwind }
attributes #4 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #5 = { alwaysinline }
attributes #6 = { mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #7 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { nosync nounwind memory(read) }

!omp_offload.info = !{!0, !1, !2}
!llvm.module.flags = !{!3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = !{i32 0, i32 1, i32 2, !"scale", i32 15, i32 0, i32 2}
!1 = !{i32 1, !"generation", i32 0, i32 1}
!2 = !{i32 1, !"gain", i32 0, i32 0}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!5 = !{i32 7, !"openmp", i32 51}
!6 = !{i32 7, !"openmp-device", i32 51}
!7 = !{i32 8, !"PIC Level", i32 2}
!8 = !{i32 7, !"frame-pointer", i32 2}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C/C++ TBAA"}
!14 = !{!15, !15, i64 0}
!15 = !{!"any p2 pointer", !16, i64 0}
!16 = !{!"any pointer", !12, i64 0}
!17 = !{!18, !18, i64 0}
!18 = !{!"float", !12, i64 0}
