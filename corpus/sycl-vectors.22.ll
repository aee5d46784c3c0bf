; ModuleID = 'llvm-link'
source_filename = "llvm-link"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

%struct.Simd = type { %struct.Storage }
%struct.Storage = type { <16 x i32> }
%struct.Simd.0 = type { %struct.Storage.1 }
%struct.Storage.1 = type { <8 x float> }

$_ZTSZ3runPiE7Vectors = comdat any

$_ZTSZ3runPiE6Scalar = comdat any

@total = linkonce_odr dso_local global %struct.Simd zeroinitializer, align 64

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local spir_func void @_Z3sum4SimdIiLi16EERKS0_(ptr addrspace(4) dead_on_unwind noalias writable writeonly sret(%struct.Simd) align 64 captures(none) initializes((0, 64)) %0, ptr noundef readonly byval(%struct.Simd) align 64 captures(none) %1, ptr addrspace(4) noundef readonly align 64 captures(none) dereferenceable(64) %2) local_unnamed_addr #0 !sycl_explicit_simd !6 !intel_reqd_sub_group_size !7 {
  %4 = getelementptr inbounds nuw %struct.Storage, ptr addrspace(4) %0, i64 0, i32 0
  %5 = getelementptr inbounds %struct.Storage, ptr %1, i64 0, i32 0
  %6 = load <16 x i32>, ptr %5, align 64, !tbaa !8
  %7 = getelementptr inbounds nuw %struct.Storage, ptr addrspace(4) %2, i64 0, i32 0
  %8 = load <16 x i32>, ptr addrspace(4) %7, align 64, !tbaa !8
  %9 = add <16 x i32> %6, %8
  store <16 x i32> %9, ptr addrspace(4) %4, align 64, !tbaa !8
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local spir_func void @_Z10accumulateR4SimdIiLi16EERKS0_(ptr addrspace(4) noundef align 64 captures(none) dereferenceable(64) %0, ptr addrspace(4) noundef readonly align 64 captures(none) dereferenceable(64) %1) local_unnamed_addr #0 !sycl_explicit_simd !6 !intel_reqd_sub_group_size !7 {
  %3 = getelementptr inbounds nuw %struct.Storage, ptr addrspace(4) %1, i64 0, i32 0
  %4 = load <16 x i32>, ptr addrspace(4) %3, align 64, !tbaa !8
  %5 = getelementptr inbounds nuw %struct.Storage, ptr addrspace(4) %0, i64 0, i32 0
  %6 = load <16 x i32>, ptr addrspace(4) %5, align 64, !tbaa !8
  %7 = add <16 x i32> %6, %4
  store <16 x i32> %7, ptr addrspace(4) %5, align 64, !tbaa !8
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local spir_func void @_Z7negated4SimdIfLi8EE(ptr addrspace(4) dead_on_unwind noalias writable writeonly sret(%struct.Simd.0) align 32 captures(none) initializes((0, 32)) %0, ptr noundef readonly byval(%struct.Simd.0) align 32 captures(none) %1) local_unnamed_addr #1 !sycl_explicit_simd !6 !intel_reqd_sub_group_size !7 {
  %3 = getelementptr inbounds nuw %struct.Storage.1, ptr addrspace(4) %0, i64 0, i32 0
  %4 = getelementptr inbounds %struct.Storage.1, ptr %1, i64 0, i32 0
  %5 = load <8 x float>, ptr %4, align 32, !tbaa !8
  %6 = fneg reassoc nsz arcp contract afn <8 x float> %5
  store <8 x float> %6, ptr addrspace(4) %3, align 32, !tbaa !8
  ret void
}

; Function Attrs: mustprogress norecurse nounwind
define weak_odr dso_local spir_kernel void @_ZTSZ3runPiE7Vectors(ptr addrspace(1) noundef align 4 %0) local_unnamed_addr #2 comdat !sycl_explicit_simd !6 !intel_reqd_sub_group_size !7 !kernel_arg_accessor_ptr !11 {
  %2 = alloca %struct.Simd, align 64
  %3 = alloca %struct.Simd, align 64
  call void @llvm.lifetime.start.p0(ptr %2)
  %4 = addrspacecast ptr %2 to ptr addrspace(4)
  %5 = addrspacecast ptr %3 to ptr addrspace(4)
  %6 = getelementptr inbounds %struct.Storage, ptr %2, i64 0, i32 0
  %7 = load i32, ptr addrspace(1) %0, align 4, !tbaa !12
  %8 = insertelement <16 x i32> poison, i32 %7, i64 0
  %9 = shufflevector <16 x i32> %8, <16 x i32> poison, <16 x i32> zeroinitializer
  store <16 x i32> %9, ptr %6, align 64
  call void @llvm.lifetime.start.p0(ptr %3)
  call spir_func void @_Z3sum4SimdIiLi16EERKS0_(ptr addrspace(4) dead_on_unwind writable sret(%struct.Simd) align 64 %5, ptr noundef nonnull byval(%struct.Simd) align 64 %2, ptr addrspace(4) noundef align 64 dereferenceable(64) %4) #4
  call spir_func void @_Z10accumulateR4SimdIiLi16EERKS0_(ptr addrspace(4) noundef align 64 dereferenceable(64) addrspacecast (ptr @total to ptr addrspace(4)), ptr addrspace(4) noundef align 64 dereferenceable(64) %5) #4
  %10 = load <16 x i32>, ptr @total, align 64, !tbaa !8
  %11 = extractelement <16 x i32> %10, i64 3
  store i32 %11, ptr addrspace(1) %0, align 4, !tbaa !12
  call void @llvm.lifetime.end.p0(ptr %3)
  call void @llvm.lifetime.end.p0(ptr %2)
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

; Function Attrs: mustprogress norecurse nounwind
define weak_odr dso_local spir_kernel void @_ZTSZ3runPiE6Scalar(ptr addrspace(1) noundef align 4 %0) local_unnamed_addr #2 comdat !kernel_arg_buffer_location !14 {
  %2 = load i32, ptr addrspace(1) %0, align 4, !tbaa !12
  %3 = add nsw i32 %2, 1
  store i32 %3, ptr addrspace(1) %0, align 4, !tbaa !12
  ret void
}

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/vectors.cpp" "sycl-optlevel"="1" "unsafe-fp-math"="true" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/vectors.cpp" "sycl-optlevel"="1" "unsafe-fp-math"="true" }
attributes #2 = { mustprogress norecurse nounwind "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/vectors.cpp" "sycl-optlevel"="1" "uniform-work-group-size"="true" "unsafe-fp-math"="true" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nounwind }

!opencl.spir.version = !{!0}
!spirv.Source = !{!1}
!llvm.ident = !{!2}
!llvm.module.flags = !{!3, !4, !5}

!0 = !{i32 1, i32 2}
!1 = !{i32 0, i32 100000}
!2 = !{!"Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)"}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{i32 1, !"sycl-device", i32 1}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{}
!7 = !{i32 1}
!8 = !{!9, !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C++ TBAA"}
!11 = !{i1 false}
!12 = !{!13, !13, i64 0}
!13 = !{!"int", !9, i64 0}
!14 = !{i32 -1}
