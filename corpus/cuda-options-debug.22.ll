; ModuleID = 'sources/cuda/options.cu'
source_filename = "sources/cuda/options.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

$_Z8exerciseIfEvPT_S0_ = comdat any

$_Z6payoffIfET_S0_S0_ = comdat any

$_Z6payoffIdET_S0_S0_ = comdat any

@rate = dso_local addrspace(4) externally_initialized constant float 0.000000e+00, align 4, !dbg !0
@abi_version = dso_local local_unnamed_addr addrspace(1) externally_initialized global i32 7, align 4, !dbg !5
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @rate to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @_Z8exerciseIfEvPT_S0_(ptr noundef captures(none) %0, float noundef %1) local_unnamed_addr #0 comdat !dbg !20 {
    #dbg_value(ptr %0, !25, !DIExpression(), !30)
    #dbg_value(float %1, !26, !DIExpression(), !30)
  %3 = tail call noundef i32 asm "mov.u32 $0, %tid.x;", "=r"() #6, !dbg !31, !srcloc !38
    #dbg_value(i32 %3, !36, !DIExpression(), !39)
    #dbg_value(i32 %3, !27, !DIExpression(), !30)
  %4 = sext i32 %3 to i64, !dbg !40
  %5 = getelementptr inbounds float, ptr %0, i64 %4, !dbg !40
  %6 = load float, ptr %5, align 4, !dbg !40, !tbaa !41
  %7 = tail call contract noundef float @_Z6payoffIfET_S0_S0_(float noundef %6, float noundef %1) #7, !dbg !43
  store float %7, ptr %5, align 4, !dbg !44, !tbaa !41
  ret void, !dbg !45
}

; Function Attrs: mustprogress noinline nounwind
define linkonce_odr dso_local noundef float @_Z6payoffIfET_S0_S0_(float noundef %0, float noundef %1) local_unnamed_addr #1 comdat !dbg !46 {
    #dbg_value(float %0, !50, !DIExpression(), !52)
    #dbg_value(float %1, !51, !DIExpression(), !52)
  %3 = fcmp contract ogt float %0, %1, !dbg !53
  %4 = fsub contract float %0, %1, !dbg !54
  %5 = select contract i1 %3, float %4, float 0.000000e+00, !dbg !54
  ret float %5, !dbg !55
}

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @discount(ptr noundef captures(none) %0, float noundef %1) local_unnamed_addr #2 !dbg !56 {
    #dbg_value(ptr %0, !58, !DIExpression(), !60)
    #dbg_value(float %1, !59, !DIExpression(), !60)
  %3 = load float, ptr addrspacecast (ptr addrspace(4) @rate to ptr), align 4, !dbg !61, !tbaa !41
  %4 = fneg contract float %3, !dbg !62
  %5 = fmul contract float %1, %4, !dbg !63
  %6 = tail call contract float @__nv_expf(float noundef %5) #8, !dbg !64
  %7 = tail call noundef i32 asm "mov.u32 $0, %tid.x;", "=r"() #6, !dbg !65, !srcloc !38
    #dbg_value(i32 %7, !36, !DIExpression(), !67)
  %8 = sext i32 %7 to i64, !dbg !68
  %9 = getelementptr inbounds float, ptr %0, i64 %8, !dbg !68
  %10 = load float, ptr %9, align 4, !dbg !69, !tbaa !41
  %11 = fmul contract float %6, %10, !dbg !69
  store float %11, ptr %9, align 4, !dbg !69, !tbaa !41
  ret void, !dbg !70
}

; Function Attrs: convergent nounwind
declare dso_local float @__nv_expf(float noundef) local_unnamed_addr #3

; Function Attrs: mustprogress nounwind
define dso_local noundef double @_Z12exact_payoffd(double noundef %0) local_unnamed_addr #4 !dbg !71 {
    #dbg_value(double %0, !76, !DIExpression(), !77)
  %2 = tail call contract noundef double @_Z6payoffIdET_S0_S0_(double noundef %0, double noundef 1.000000e+02) #7, !dbg !78
  ret double %2, !dbg !79
}

; Function Attrs: mustprogress noinline nounwind
define linkonce_odr dso_local noundef double @_Z6payoffIdET_S0_S0_(double noundef %0, double noundef %1) local_unnamed_addr #1 comdat !dbg !80 {
    #dbg_value(double %0, !84, !DIExpression(), !88)
    #dbg_value(double %1, !85, !DIExpression(), !88)
  %3 = fcmp contract ogt double %0, %1, !dbg !89
  %4 = fsub contract double %0, %1, !dbg !90
  %5 = select contract i1 %3, double %4, double 0.000000e+00, !dbg !90
  ret double %5, !dbg !91
}

; Function Attrs: convergent mustprogress nounwind
define dso_local noundef float @_Z10log_returnff(float noundef %0, float noundef %1) local_unnamed_addr #5 !dbg !92 {
    #dbg_value(float %0, !94, !DIExpression(), !96)
    #dbg_value(float %1, !95, !DIExpression(), !96)
  %3 = fdiv contract float %1, %0, !dbg !97
  %4 = tail call contract float @__nv_logf(float noundef %3) #8, !dbg !98
  ret float %4, !dbg !99
}

; Function Attrs: convergent nounwind
declare dso_local float @__nv_logf(float noundef) local_unnamed_addr #3

attributes #0 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress noinline nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #2 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "nvvm.maxntid"="128" "nvvm.minctasm"="2" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" "uniform-work-group-size"="true" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #4 = { mustprogress nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #5 = { convergent mustprogress nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_70" "target-features"="+ptx70,+sm_70" }
attributes #6 = { convergent nounwind memory(none) }
attributes #7 = { nounwind }
attributes #8 = { convergent nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!9, !10, !11, !12, !13, !14}
!llvm.ident = !{!15}
!llvm.errno.tbaa = !{!16}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 4, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "rate", scope: !2, file: !3, line: 11, type: !8, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "sources/cuda/options.cu", directory: ".")
!4 = !{!0, !5}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "abi_version", scope: !2, file: !3, line: 13, type: !7, isLocal: false, isDefinition: true)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!9 = !{i32 7, !"Dwarf Version", i32 2}
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = !{i32 1, !"wchar_size", i32 4}
!12 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!13 = !{i32 7, !"frame-pointer", i32 2}
!14 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!15 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!16 = !{!17, !17, i64 0}
!17 = !{!"int", !18, i64 0}
!18 = !{!"omnipotent char", !19, i64 0}
!19 = !{!"Simple C++ TBAA"}
!20 = distinct !DISubprogram(name: "exercise<float>", linkageName: "_Z8exerciseIfEvPT_S0_", scope: !3, file: !3, line: 26, type: !21, scopeLine: 26, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, templateParams: !28, retainedNodes: !24)
!21 = !DISubroutineType(types: !22)
!22 = !{null, !23, !8}
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!24 = !{!25, !26, !27}
!25 = !DILocalVariable(name: "spot", arg: 1, scope: !20, file: !3, line: 26, type: !23)
!26 = !DILocalVariable(name: "strike", arg: 2, scope: !20, file: !3, line: 26, type: !8)
!27 = !DILocalVariable(name: "i", scope: !20, file: !3, line: 27, type: !7)
!28 = !{!29}
!29 = !DITemplateTypeParameter(name: "T", type: !8)
!30 = !DILocation(line: 0, scope: !20)
!31 = !DILocation(line: 18, column: 3, scope: !32, inlinedAt: !37)
!32 = distinct !DISubprogram(name: "thread_index", linkageName: "_ZL12thread_indexv", scope: !3, file: !3, line: 16, type: !33, scopeLine: 16, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !35)
!33 = !DISubroutineType(types: !34)
!34 = !{!7}
!35 = !{!36}
!36 = !DILocalVariable(name: "index", scope: !32, file: !3, line: 17, type: !7)
!37 = distinct !DILocation(line: 27, column: 11, scope: !20)
!38 = !{i64 563}
!39 = !DILocation(line: 0, scope: !32, inlinedAt: !37)
!40 = !DILocation(line: 28, column: 20, scope: !20)
!41 = !{!42, !42, i64 0}
!42 = !{!"float", !18, i64 0}
!43 = !DILocation(line: 28, column: 13, scope: !20)
!44 = !DILocation(line: 28, column: 11, scope: !20)
!45 = !DILocation(line: 29, column: 1, scope: !20)
!46 = distinct !DISubprogram(name: "payoff<float>", linkageName: "_Z6payoffIfET_S0_S0_", scope: !3, file: !3, line: 22, type: !47, scopeLine: 22, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, templateParams: !28, retainedNodes: !49)
!47 = !DISubroutineType(types: !48)
!48 = !{!8, !8, !8}
!49 = !{!50, !51}
!50 = !DILocalVariable(name: "spot", arg: 1, scope: !46, file: !3, line: 22, type: !8)
!51 = !DILocalVariable(name: "strike", arg: 2, scope: !46, file: !3, line: 22, type: !8)
!52 = !DILocation(line: 0, scope: !46)
!53 = !DILocation(line: 23, column: 15, scope: !46)
!54 = !DILocation(line: 23, column: 10, scope: !46)
!55 = !DILocation(line: 23, column: 3, scope: !46)
!56 = distinct !DISubprogram(name: "discount", scope: !3, file: !3, line: 32, type: !21, scopeLine: 32, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !57)
!57 = !{!58, !59}
!58 = !DILocalVariable(name: "value", arg: 1, scope: !56, file: !3, line: 32, type: !23)
!59 = !DILocalVariable(name: "years", arg: 2, scope: !56, file: !3, line: 32, type: !8)
!60 = !DILocation(line: 0, scope: !56)
!61 = !DILocation(line: 33, column: 39, scope: !56)
!62 = !DILocation(line: 33, column: 38, scope: !56)
!63 = !DILocation(line: 33, column: 44, scope: !56)
!64 = !DILocation(line: 33, column: 28, scope: !56)
!65 = !DILocation(line: 18, column: 3, scope: !32, inlinedAt: !66)
!66 = distinct !DILocation(line: 33, column: 9, scope: !56)
!67 = !DILocation(line: 0, scope: !32, inlinedAt: !66)
!68 = !DILocation(line: 33, column: 3, scope: !56)
!69 = !DILocation(line: 33, column: 25, scope: !56)
!70 = !DILocation(line: 34, column: 1, scope: !56)
!71 = distinct !DISubprogram(name: "exact_payoff", linkageName: "_Z12exact_payoffd", scope: !3, file: !3, line: 37, type: !72, scopeLine: 37, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !75)
!72 = !DISubroutineType(types: !73)
!73 = !{!74, !74}
!74 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!75 = !{!76}
!76 = !DILocalVariable(name: "spot", arg: 1, scope: !71, file: !3, line: 37, type: !74)
!77 = !DILocation(line: 0, scope: !71)
!78 = !DILocation(line: 37, column: 50, scope: !71)
!79 = !DILocation(line: 37, column: 43, scope: !71)
!80 = distinct !DISubprogram(name: "payoff<double>", linkageName: "_Z6payoffIdET_S0_S0_", scope: !3, file: !3, line: 22, type: !81, scopeLine: 22, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, templateParams: !86, retainedNodes: !83)
!81 = !DISubroutineType(types: !82)
!82 = !{!74, !74, !74}
!83 = !{!84, !85}
!84 = !DILocalVariable(name: "spot", arg: 1, scope: !80, file: !3, line: 22, type: !74)
!85 = !DILocalVariable(name: "strike", arg: 2, scope: !80, file: !3, line: 22, type: !74)
!86 = !{!87}
!87 = !DITemplateTypeParameter(name: "T", type: !74)
!88 = !DILocation(line: 0, scope: !80)
!89 = !DILocation(line: 23, column: 15, scope: !80)
!90 = !DILocation(line: 23, column: 10, scope: !80)
!91 = !DILocation(line: 23, column: 3, scope: !80)
!92 = distinct !DISubprogram(name: "log_return", linkageName: "_Z10log_returnff", scope: !3, file: !3, line: 39, type: !47, scopeLine: 39, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !93)
!93 = !{!94, !95}
!94 = !DILocalVariable(name: "before", arg: 1, scope: !92, file: !3, line: 39, type: !8)
!95 = !DILocalVariable(name: "after", arg: 2, scope: !92, file: !3, line: 39, type: !8)
!96 = !DILocation(line: 0, scope: !92)
!97 = !DILocation(line: 39, column: 77, scope: !92)
!98 = !DILocation(line: 39, column: 61, scope: !92)
!99 = !DILocation(line: 39, column: 54, scope: !92)
