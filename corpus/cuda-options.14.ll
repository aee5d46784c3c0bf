; ModuleID = 'sources/cuda/options.cu'
source_filename = "sources/cuda/options.cu"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

$_Z8exerciseIfEvPT_S0_ = comdat any

$_Z6payoffIfET_S0_S0_ = comdat any

$_Z6payoffIdET_S0_S0_ = comdat any

@rate = dso_local addrspace(4) externally_initialized global float 0.000000e+00, align 4
@abi_version = dso_local local_unnamed_addr addrspace(1) externally_initialized global i32 7, align 4
@llvm.compiler.used = appending global [1 x i8*] [i8* addrspacecast (i8 addrspace(4)* bitcast (float addrspace(4)* @rate to i8 addrspace(4)*) to i8*)], section "llvm.metadata"

; Function Attrs: convergent mustprogress norecurse nounwind
define dso_local void @_Z8exerciseIfEvPT_S0_(float* nocapture noundef %0, float noundef %1) local_unnamed_addr #0 comdat {
  %3 = call i32 asm "mov.u32 $0, %tid.x;", "=r"() #4, !srcloc !8
  %4 = sext i32 %3 to i64
  %5 = getelementptr inbounds float, float* %0, i64 %4
  %6 = load float, float* %5, align 4, !tbaa !9
  %7 = call contract noundef float @_Z6payoffIfET_S0_S0_(float noundef %6, float noundef %1) #5
  store float %7, float* %5, align 4, !tbaa !9
  ret void
}

; Function Attrs: mustprogress noinline nounwind
define linkonce_odr dso_local noundef float @_Z6payoffIfET_S0_S0_(float noundef %0, float noundef %1) local_unnamed_addr #1 comdat {
  %3 = fcmp contract ogt float %0, %1
  %4 = fsub contract float %0, %1
  %5 = select contract i1 %3, float %4, float 0.000000e+00
  ret float %5
}

; Function Attrs: convergent mustprogress norecurse nounwind
define dso_local void @discount(float* nocapture noundef %0, float noundef %1) local_unnamed_addr #0 {
  %3 = load float, float* addrspacecast (float addrspace(4)* @rate to float*), align 4, !tbaa !9
  %4 = fneg contract float %3
  %5 = fmul contract float %4, %1
  %6 = call contract float @__nv_expf(float noundef %5) #6
  %7 = call i32 asm "mov.u32 $0, %tid.x;", "=r"() #4, !srcloc !8
  %8 = sext i32 %7 to i64
  %9 = getelementptr inbounds float, float* %0, i64 %8
  %10 = load float, float* %9, align 4, !tbaa !9
  %11 = fmul contract float %6, %10
  store float %11, float* %9, align 4, !tbaa !9
  ret void
}

; Function Attrs: convergent nounwind
declare dso_local float @__nv_expf(float noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nounwind
define dso_local noundef double @_Z12exact_payoffd(double noundef %0) local_unnamed_addr #3 {
  %2 = call contract noundef double @_Z6payoffIdET_S0_S0_(double noundef %0, double noundef 1.000000e+02) #5
  ret double %2
}

; Function Attrs: mustprogress noinline nounwind
define linkonce_odr dso_local noundef double @_Z6payoffIdET_S0_S0_(double noundef %0, double noundef %1) local_unnamed_addr #1 comdat {
  %3 = fcmp contract ogt double %0, %1
  %4 = fsub contract double %0, %1
  %5 = select contract i1 %3, double %4, double 0.000000e+00
  ret double %5
}

; Function Attrs: convergent mustprogress nounwind
define dso_local noundef float @_Z10log_returnff(float noundef %0, float noundef %1) local_unnamed_addr #3 {
  %3 = fdiv contract float %1, %0
  %4 = call contract float @__nv_logf(float noundef %3) #6
  ret float %4
}

; Function Attrs: convergent nounwind
declare dso_local float @__nv_logf(float noundef) local_unnamed_addr #2

attributes #0 = { convergent mustprogress norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #1 = { mustprogress noinline nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #2 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #3 = { convergent mustprogress nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #4 = { convergent nounwind readnone }
attributes #5 = { nounwind }
attributes #6 = { convergent nounwind }

!nvvm.annotations = !{!0, !1, !2, !3}
!llvm.module.flags = !{!4, !5, !6}
!llvm.ident = !{!7}

!0 = !{void (float*, float)* @_Z8exerciseIfEvPT_S0_, !"kernel", i32 1}
!1 = !{void (float*, float)* @discount, !"kernel", i32 1}
!2 = !{void (float*, float)* @discount, !"maxntidx", i32 128}
!3 = !{void (float*, float)* @discount, !"minctasm", i32 2}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!6 = !{i32 7, !"frame-pointer", i32 2}
!7 = !{!"Debian clang version 14.0.6"}
!8 = !{i64 563}
!9 = !{!10, !10, i64 0}
!10 = !{!"float", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C++ TBAA"}
