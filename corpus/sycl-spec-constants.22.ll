; ModuleID = 'llvm-link'
source_filename = "llvm-link"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

%struct.Constant = type { i32 }
%struct.Constant.0 = type { i8 }
%struct.Constant.1 = type { %struct.Shape }
%struct.Shape = type { i8, [2 x i32], float }

$_ZTSZ3runPiP5ShapeE4Read = comdat any

@__usid_str = private unnamed_addr addrspace(4) constant [34 x i8] c"uid_spec_constants____ZL8depth_id\00", align 1
@_ZL8depth_id = internal addrspace(1) constant %struct.Constant { i32 7 }, align 4
@__usid_str.1 = private unnamed_addr addrspace(4) constant [33 x i8] c"uid_spec_constants____ZL7flag_id\00", align 1
@_ZL7flag_id = internal addrspace(1) constant %struct.Constant.0 { i8 1 }, align 1
@__usid_str.2 = private unnamed_addr addrspace(4) constant [34 x i8] c"uid_spec_constants____ZL8count_id\00", align 1
@_ZL8count_id = internal addrspace(1) constant %struct.Constant { i32 42 }, align 4
@__usid_str.3 = private unnamed_addr addrspace(4) constant [34 x i8] c"uid_spec_constants____ZL8shape_id\00", align 1
@_ZL8shape_id = internal addrspace(1) constant %struct.Constant.1 { %struct.Shape { i8 97, [2 x i32] [i32 3, i32 4], float 5.000000e-01 } }, align 4

; Function Attrs: convergent mustprogress norecurse nounwind
define dso_local spir_func noundef i32 @_Z5depthv() local_unnamed_addr #0 {
  %1 = tail call spir_func noundef i32 @_Z37__sycl_getScalar2020SpecConstantValueIiET_PKcPKvS4_(ptr addrspace(4) noundef @__usid_str, ptr addrspace(4) noundef addrspacecast (ptr addrspace(1) @_ZL8depth_id to ptr addrspace(4)), ptr addrspace(4) noundef null) #5
  ret i32 %1
}

; Function Attrs: convergent nounwind
declare dso_local spir_func noundef i32 @_Z37__sycl_getScalar2020SpecConstantValueIiET_PKcPKvS4_(ptr addrspace(4) noundef, ptr addrspace(4) noundef, ptr addrspace(4) noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress norecurse nounwind
define weak_odr dso_local spir_kernel void @_ZTSZ3runPiP5ShapeE4Read(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1) local_unnamed_addr #2 comdat !kernel_arg_buffer_location !6 {
  %3 = alloca %struct.Shape, align 4
  %4 = tail call spir_func noundef zeroext i1 @_Z37__sycl_getScalar2020SpecConstantValueIbET_PKcPKvS4_(ptr addrspace(4) noundef @__usid_str.1, ptr addrspace(4) noundef addrspacecast (ptr addrspace(1) @_ZL7flag_id to ptr addrspace(4)), ptr addrspace(4) noundef null) #5
  br i1 %4, label %5, label %7

5:                                                ; preds = %2
  %6 = tail call spir_func noundef i32 @_Z37__sycl_getScalar2020SpecConstantValueIiET_PKcPKvS4_(ptr addrspace(4) noundef @__usid_str.2, ptr addrspace(4) noundef addrspacecast (ptr addrspace(1) @_ZL8count_id to ptr addrspace(4)), ptr addrspace(4) noundef null) #5
  store i32 %6, ptr addrspace(1) %0, align 4, !tbaa !7
  br label %7

7:                                                ; preds = %2, %5
  %8 = addrspacecast ptr %3 to ptr addrspace(4)
  call void @llvm.lifetime.start.p0(ptr %3)
  call spir_func void @_Z40__sycl_getComposite2020SpecConstantValueI5ShapeET_PKcPKvS5_(ptr addrspace(4) dead_on_unwind writable sret(%struct.Shape) align 4 %8, ptr addrspace(4) noundef @__usid_str.3, ptr addrspace(4) noundef addrspacecast (ptr addrspace(1) @_ZL8shape_id to ptr addrspace(4)), ptr addrspace(4) noundef null) #5
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 4 %1, ptr align 4 %3, i64 16, i1 false), !tbaa.struct !11
  call void @llvm.lifetime.end.p0(ptr %3)
  ret void
}

; Function Attrs: convergent nounwind
declare dso_local spir_func noundef zeroext i1 @_Z37__sycl_getScalar2020SpecConstantValueIbET_PKcPKvS4_(ptr addrspace(4) noundef, ptr addrspace(4) noundef, ptr addrspace(4) noundef) local_unnamed_addr #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z40__sycl_getComposite2020SpecConstantValueI5ShapeET_PKcPKvS5_(ptr addrspace(4) dead_on_unwind writable sret(%struct.Shape) align 4, ptr addrspace(4) noundef, ptr addrspace(4) noundef, ptr addrspace(4) noundef) local_unnamed_addr #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

attributes #0 = { convergent mustprogress norecurse nounwind "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/spec_constants.cpp" "sycl-optlevel"="1" "unsafe-fp-math"="true" }
attributes #1 = { convergent nounwind "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "unsafe-fp-math"="true" }
attributes #2 = { convergent mustprogress norecurse nounwind "approx-func-fp-math"="true" "denormal-fp-math"="preserve-sign,preserve-sign" "frame-pointer"="all" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "sycl-module-id"="sources/sycl/spec_constants.cpp" "sycl-optlevel"="1" "uniform-work-group-size"="true" "unsafe-fp-math"="true" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { convergent nounwind }

!opencl.spir.version = !{!0}
!spirv.Source = !{!1}
!llvm.ident = !{!2}
!llvm.module.flags = !{!3, !4, !5}

!0 = !{i32 1, i32 2}
!1 = !{i32 4, i32 100000}
!2 = !{!"Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)"}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{i32 1, !"sycl-device", i32 1}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{i32 -1, i32 -1}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C++ TBAA"}
!11 = !{i64 0, i64 1, !12, i64 4, i64 8, !13, i64 12, i64 4, !15}
!12 = !{!9, !9, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"array@_ZTSA2_i", !8, i64 0}
!15 = !{!16, !16, i64 0}
!16 = !{!"float", !9, i64 0}
