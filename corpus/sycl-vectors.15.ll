; ModuleID = 'llvm-link'
source_filename = "llvm-link"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

%struct.Simd = type { %struct.Storage }
%struct.Storage = type { <16 x i32> }
%struct.Simd.0 = type { %struct.Storage.1 }
%struct.Storage.1 = type { <8 x float> }

@total = dso_local global %struct.Simd zeroinitializer, align 64

; Function Attrs: argmemonly mustprogress nofree noinline norecurse nosync nounwind willreturn
define dso_local spir_func void @_Z3sum4SimdIiLi16EERKS0_(%struct.Simd addrspace(4)* noalias nocapture writeonly sret(%struct.Simd) align 64 %0, %struct.Simd* nocapture noundef readonly byval(%struct.Simd) align 64 %1, %struct.Simd addrspace(4)* nocapture noundef readonly align 64 dereferenceable(64) %2) local_unnamed_addr #0 !sycl_explicit_simd !2 !intel_reqd_sub_group_size !6 {
  %4 = addrspacecast %struct.Simd* %1 to %struct.Simd addrspace(4)*
  %5 = getelementptr inbounds %struct.Simd, %struct.Simd addrspace(4)* %0, i64 0, i32 0, i32 0
  %6 = getelementptr inbounds %struct.Simd, %struct.Simd addrspace(4)* %4, i64 0, i32 0, i32 0
  %7 = load <16 x i32>, <16 x i32> addrspace(4)* %6, align 64, !tbaa !7
  %8 = getelementptr inbounds %struct.Simd, %struct.Simd addrspace(4)* %2, i64 0, i32 0, i32 0
  %9 = load <16 x i32>, <16 x i32> addrspace(4)* %8, align 64, !tbaa !7
  %10 = add <16 x i32> %7, %9
  store <16 x i32> %10, <16 x i32> addrspace(4)* %5, align 64, !tbaa !7
  ret void
}

; Function Attrs: argmemonly mustprogress nofree noinline norecurse nosync nounwind willreturn
define dso_local spir_func void @_Z10accumulateR4SimdIiLi16EERKS0_(%struct.Simd addrspace(4)* nocapture noundef align 64 dereferenceable(64) %0, %struct.Simd addrspace(4)* nocapture noundef readonly align 64 dereferenceable(64) %1) local_unnamed_addr #0 !sycl_explicit_simd !2 !intel_reqd_sub_group_size !6 {
  %3 = getelementptr inbounds %struct.Simd, %struct.Simd addrspace(4)* %1, i64 0, i32 0, i32 0
  %4 = load <16 x i32>, <16 x i32> addrspace(4)* %3, align 64, !tbaa !7
  %5 = getelementptr inbounds %struct.Simd, %struct.Simd addrspace(4)* %0, i64 0, i32 0, i32 0
  %6 = load <16 x i32>, <16 x i32> addrspace(4)* %5, align 64, !tbaa !7
  %7 = add <16 x i32> %6, %4
  store <16 x i32> %7, <16 x i32> addrspace(4)* %5, align 64, !tbaa !7
  ret void
}

; Function Attrs: argmemonly mustprogress nofree norecurse nosync nounwind willreturn
define dso_local spir_func void @_Z7negated4SimdIfLi8EE(%struct.Simd.0 addrspace(4)* noalias nocapture writeonly sret(%struct.Simd.0) align 32 %0, %struct.Simd.0* nocapture noundef readonly byval(%struct.Simd.0) align 32 %1) local_unnamed_addr #1 !sycl_explicit_simd !2 !intel_reqd_sub_group_size !6 {
  %3 = addrspacecast %struct.Simd.0* %1 to %struct.Simd.0 addrspace(4)*
  %4 = getelementptr inbounds %struct.Simd.0, %struct.Simd.0 addrspace(4)* %0, i64 0, i32 0, i32 0
  %5 = getelementptr inbounds %struct.Simd.0, %struct.Simd.0 addrspace(4)* %3, i64 0, i32 0, i32 0
  %6 = load <8 x float>, <8 x float> addrspace(4)* %5, align 32, !tbaa !7
  %7 = fneg fast <8 x float> %6
  store <8 x float> %7, <8 x float> addrspace(4)* %4, align 32, !tbaa !7
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn
define dso_local spir_kernel void @_ZTSZ3runPiE7Vectors(i32 addrspace(1)* noundef align 4 %0) local_unnamed_addr #2 !sycl_explicit_simd !2 !intel_reqd_sub_group_size !6 !kernel_arg_addr_space !6 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 !kernel_arg_accessor_ptr !13 {
  %2 = alloca %struct.Simd, align 64
  %3 = alloca %struct.Simd, align 64
  %4 = addrspacecast i32 addrspace(1)* %0 to i32 addrspace(4)*
  %5 = addrspacecast %struct.Simd* %2 to %struct.Simd addrspace(4)*
  %6 = addrspacecast %struct.Simd* %3 to %struct.Simd addrspace(4)*
  %7 = bitcast %struct.Simd* %2 to i8*
  call void @llvm.lifetime.start.p0i8(i64 64, i8* nonnull %7) #4
  %8 = getelementptr inbounds %struct.Simd, %struct.Simd addrspace(4)* %5, i64 0, i32 0, i32 0
  %9 = load i32, i32 addrspace(4)* %4, align 4, !tbaa !14
  %10 = insertelement <16 x i32> poison, i32 %9, i64 0
  %11 = shufflevector <16 x i32> %10, <16 x i32> poison, <16 x i32> zeroinitializer
  store <16 x i32> %11, <16 x i32> addrspace(4)* %8, align 64, !tbaa !7
  %12 = bitcast %struct.Simd* %3 to i8*
  call void @llvm.lifetime.start.p0i8(i64 64, i8* nonnull %12) #4
  call spir_func void @_Z3sum4SimdIiLi16EERKS0_(%struct.Simd addrspace(4)* sret(%struct.Simd) align 64 %6, %struct.Simd* noundef nonnull byval(%struct.Simd) align 64 %2, %struct.Simd addrspace(4)* noundef align 64 dereferenceable(64) %5) #4
  call spir_func void @_Z10accumulateR4SimdIiLi16EERKS0_(%struct.Simd addrspace(4)* noundef align 64 dereferenceable(64) addrspacecast (%struct.Simd* @total to %struct.Simd addrspace(4)*), %struct.Simd addrspace(4)* noundef align 64 dereferenceable(64) %6) #4
  %13 = load <16 x i32>, <16 x i32>* getelementptr inbounds (%struct.Simd, %struct.Simd* @total, i64 0, i32 0, i32 0), align 64, !tbaa !7
  %14 = extractelement <16 x i32> %13, i64 3
  store i32 %14, i32 addrspace(4)* %4, align 4, !tbaa !14
  call void @llvm.lifetime.end.p0i8(i64 64, i8* nonnull %12) #4
  call void @llvm.lifetime.end.p0i8(i64 64, i8* nonnull %7) #4
  ret void
}

; Function Attrs: argmemonly nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #3

; Function Attrs: argmemonly nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #3

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn
define dso_local spir_kernel void @_ZTSZ3runPiE6Scalar(i32 addrspace(1)* noundef align 4 %0) local_unnamed_addr #2 !kernel_arg_buffer_location !16 {
  %2 = addrspacecast i32 addrspace(1)* %0 to i32 addrspace(4)*
  %3 = load i32, i32 addrspace(4)* %2, align 4, !tbaa !14
  %4 = add nsw i32 %3, 1
  store i32 %4, i32 addrspace(4)* %2, align 4, !tbaa !14
  ret void
}

attributes #0 = { argmemonly mustprogress nofree noinline norecurse nosync nounwind willreturn "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "min-legal-vector-width"="0" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/vectors.cpp" "unsafe-fp-math"="true" }
attributes #1 = { argmemonly mustprogress nofree norecurse nosync nounwind willreturn "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "min-legal-vector-width"="0" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/vectors.cpp" "unsafe-fp-math"="true" }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "min-legal-vector-width"="0" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/vectors.cpp" "uniform-work-group-size"="true" "unsafe-fp-math"="true" }
attributes #3 = { argmemonly nocallback nofree nosync nounwind willreturn }
attributes #4 = { nounwind }

!opencl.spir.version = !{!0}
!spirv.Source = !{!1}
!opencl.compiler.options = !{!2}
!llvm.ident = !{!3}
!llvm.module.flags = !{!4, !5}

!0 = !{i32 1, i32 2}
!1 = !{i32 0, i32 100000}
!2 = !{}
!3 = !{!"Intel(R) oneAPI DPC++/C++ Compiler 2022.2.0 (2022.2.0.20220730)"}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{i32 1}
!7 = !{!8, !8, i64 0}
!8 = !{!"omnipotent char", !9, i64 0}
!9 = !{!"Simple C++ TBAA"}
!10 = !{!"none"}
!11 = !{!"int*"}
!12 = !{!""}
!13 = !{i1 false}
!14 = !{!15, !15, i64 0}
!15 = !{!"int", !8, i64 0}
!16 = !{i32 -1}
