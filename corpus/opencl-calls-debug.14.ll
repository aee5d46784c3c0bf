; ModuleID = 'sources/opencl/calls.cl'
source_filename = "sources/opencl/calls.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@primes = dso_local local_unnamed_addr addrspace(2) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4, !dbg !0

; Function Attrs: nofree noinline norecurse nosync nounwind writeonly
define dso_local spir_kernel void @fill(i32 addrspace(1)* nocapture noundef writeonly %0, i32 noundef %1, i32 noundef %2) local_unnamed_addr #0 !dbg !15 !kernel_arg_addr_space !25 !kernel_arg_access_qual !26 !kernel_arg_type !27 !kernel_arg_base_type !27 !kernel_arg_type_qual !28 !reqd_work_group_size !29 {
  call void @llvm.dbg.value(metadata i32 addrspace(1)* %0, metadata !20, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !30
  call void @llvm.dbg.value(metadata i32 %1, metadata !21, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !30
  call void @llvm.dbg.value(metadata i32 %2, metadata !22, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !30
  call void @llvm.dbg.value(metadata i32 0, metadata !23, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !31
  %4 = icmp sgt i32 %2, 0, !dbg !32
  br i1 %4, label %6, label %5, !dbg !34

5:                                                ; preds = %6, %3
  ret void, !dbg !35

6:                                                ; preds = %3, %6
  %7 = phi i32 [ %12, %6 ], [ 0, %3 ]
  call void @llvm.dbg.value(metadata i32 %7, metadata !23, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !31
  call void @llvm.dbg.value(metadata i32 %1, metadata !36, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !42
  call void @llvm.dbg.value(metadata i32 %7, metadata !41, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !42
  %8 = shl nuw nsw i32 %7, 1, !dbg !44
  %9 = add nsw i32 %8, %1, !dbg !45
  %10 = zext i32 %7 to i64, !dbg !46
  %11 = getelementptr inbounds i32, i32 addrspace(1)* %0, i64 %10, !dbg !46
  store i32 %9, i32 addrspace(1)* %11, align 4, !dbg !47, !tbaa !48
  %12 = add nuw nsw i32 %7, 1, !dbg !52
  call void @llvm.dbg.value(metadata i32 %12, metadata !23, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !31
  %13 = icmp slt i32 %12, %2, !dbg !32
  br i1 %13, label %6, label %5, !dbg !34, !llvm.loop !53
}

; Function Attrs: convergent nofree norecurse nosync nounwind writeonly
define dso_local spir_kernel void @fill_both(i32 addrspace(1)* nocapture noundef writeonly %0, i32 addrspace(1)* nocapture noundef writeonly %1, i32 noundef %2) local_unnamed_addr #1 !dbg !56 !kernel_arg_addr_space !63 !kernel_arg_access_qual !26 !kernel_arg_type !64 !kernel_arg_base_type !64 !kernel_arg_type_qual !28 {
  call void @llvm.dbg.value(metadata i32 addrspace(1)* %0, metadata !60, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !65
  call void @llvm.dbg.value(metadata i32 addrspace(1)* %1, metadata !61, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !65
  call void @llvm.dbg.value(metadata i32 %2, metadata !62, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !65
  call spir_kernel void @fill(i32 addrspace(1)* noundef %0, i32 noundef 0, i32 noundef %2) #4, !dbg !66
  call spir_kernel void @fill(i32 addrspace(1)* noundef %1, i32 noundef 1, i32 noundef %2) #4, !dbg !67
  ret void, !dbg !68
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind readnone willreturn
define dso_local spir_func i32 @prime_ramp(i32 noundef %0) local_unnamed_addr #2 !dbg !69 {
  call void @llvm.dbg.value(metadata i32 %0, metadata !73, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !74
  %2 = and i32 %0, 3, !dbg !75
  %3 = zext i32 %2 to i64
  %4 = getelementptr inbounds [4 x i32], [4 x i32] addrspace(2)* @primes, i64 0, i64 %3, !dbg !76
  %5 = load i32, i32 addrspace(2)* %4, align 4, !dbg !76, !tbaa !48
  call void @llvm.dbg.value(metadata i32 %5, metadata !36, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !77
  call void @llvm.dbg.value(metadata i32 %0, metadata !41, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !77
  %6 = shl nsw i32 %0, 1, !dbg !79
  %7 = add nsw i32 %5, %6, !dbg !80
  ret i32 %7, !dbg !81
}

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.value(metadata, metadata, metadata) #3

attributes #0 = { nofree noinline norecurse nosync nounwind writeonly "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent nofree norecurse nosync nounwind writeonly "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { mustprogress nofree norecurse nosync nounwind readnone willreturn "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #4 = { "uniform-work-group-size"="true" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!9, !10, !11, !12}
!opencl.ocl.version = !{!13}
!opencl.spir.version = !{!13}
!llvm.ident = !{!14}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 2, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "primes", scope: !2, file: !3, line: 17, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "Debian clang version 14.0.6", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "sources/opencl/calls.cl", directory: ".", checksumkind: CSK_MD5, checksum: "8bdf86a9626c0bef6089ea08739b9b0d")
!4 = !{!0}
!5 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 128, elements: !7)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !{!8}
!8 = !DISubrange(count: 4)
!9 = !{i32 7, !"Dwarf Version", i32 5}
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = !{i32 1, !"wchar_size", i32 4}
!12 = !{i32 7, !"frame-pointer", i32 2}
!13 = !{i32 1, i32 2}
!14 = !{!"Debian clang version 14.0.6"}
!15 = distinct !DISubprogram(name: "fill", scope: !3, file: !3, line: 6, type: !16, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !19)
!16 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !17)
!17 = !{null, !18, !6, !6}
!18 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64, dwarfAddressSpace: 1)
!19 = !{!20, !21, !22, !23}
!20 = !DILocalVariable(name: "out", arg: 1, scope: !15, file: !3, line: 6, type: !18)
!21 = !DILocalVariable(name: "base", arg: 2, scope: !15, file: !3, line: 6, type: !6)
!22 = !DILocalVariable(name: "n", arg: 3, scope: !15, file: !3, line: 6, type: !6)
!23 = !DILocalVariable(name: "i", scope: !24, file: !3, line: 7, type: !6)
!24 = distinct !DILexicalBlock(scope: !15, file: !3, line: 7, column: 3)
!25 = !{i32 1, i32 0, i32 0}
!26 = !{!"none", !"none", !"none"}
!27 = !{!"int*", !"int", !"int"}
!28 = !{!"", !"", !""}
!29 = !{i32 1, i32 1, i32 1}
!30 = !DILocation(line: 0, scope: !15)
!31 = !DILocation(line: 0, scope: !24)
!32 = !DILocation(line: 7, column: 21, scope: !33)
!33 = distinct !DILexicalBlock(scope: !24, file: !3, line: 7, column: 3)
!34 = !DILocation(line: 7, column: 3, scope: !24)
!35 = !DILocation(line: 9, column: 1, scope: !15)
!36 = !DILocalVariable(name: "base", arg: 1, scope: !37, file: !3, line: 3, type: !6)
!37 = distinct !DISubprogram(name: "ramp", scope: !3, file: !3, line: 3, type: !38, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !40)
!38 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !39)
!39 = !{!6, !6, !6}
!40 = !{!36, !41}
!41 = !DILocalVariable(name: "i", arg: 2, scope: !37, file: !3, line: 3, type: !6)
!42 = !DILocation(line: 0, scope: !37, inlinedAt: !43)
!43 = distinct !DILocation(line: 8, column: 14, scope: !33)
!44 = !DILocation(line: 3, column: 52, scope: !37, inlinedAt: !43)
!45 = !DILocation(line: 3, column: 48, scope: !37, inlinedAt: !43)
!46 = !DILocation(line: 8, column: 5, scope: !33)
!47 = !DILocation(line: 8, column: 12, scope: !33)
!48 = !{!49, !49, i64 0}
!49 = !{!"int", !50, i64 0}
!50 = !{!"omnipotent char", !51, i64 0}
!51 = !{!"Simple C/C++ TBAA"}
!52 = !DILocation(line: 7, column: 27, scope: !33)
!53 = distinct !{!53, !34, !54, !55}
!54 = !DILocation(line: 8, column: 26, scope: !24)
!55 = !{!"llvm.loop.unroll.disable"}
!56 = distinct !DISubprogram(name: "fill_both", scope: !3, file: !3, line: 11, type: !57, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !59)
!57 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !58)
!58 = !{null, !18, !18, !6}
!59 = !{!60, !61, !62}
!60 = !DILocalVariable(name: "left", arg: 1, scope: !56, file: !3, line: 11, type: !18)
!61 = !DILocalVariable(name: "right", arg: 2, scope: !56, file: !3, line: 11, type: !18)
!62 = !DILocalVariable(name: "n", arg: 3, scope: !56, file: !3, line: 11, type: !6)
!63 = !{i32 1, i32 1, i32 0}
!64 = !{!"int*", !"int*", !"int"}
!65 = !DILocation(line: 0, scope: !56)
!66 = !DILocation(line: 12, column: 3, scope: !56)
!67 = !DILocation(line: 13, column: 3, scope: !56)
!68 = !DILocation(line: 14, column: 1, scope: !56)
!69 = distinct !DISubprogram(name: "prime_ramp", scope: !3, file: !3, line: 19, type: !70, scopeLine: 19, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !72)
!70 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !71)
!71 = !{!6, !6}
!72 = !{!73}
!73 = !DILocalVariable(name: "i", arg: 1, scope: !69, file: !3, line: 19, type: !6)
!74 = !DILocation(line: 0, scope: !69)
!75 = !DILocation(line: 19, column: 46, scope: !69)
!76 = !DILocation(line: 19, column: 37, scope: !69)
!77 = !DILocation(line: 0, scope: !37, inlinedAt: !78)
!78 = distinct !DILocation(line: 19, column: 32, scope: !69)
!79 = !DILocation(line: 3, column: 52, scope: !37, inlinedAt: !78)
!80 = !DILocation(line: 3, column: 48, scope: !37, inlinedAt: !78)
!81 = !DILocation(line: 19, column: 25, scope: !69)
