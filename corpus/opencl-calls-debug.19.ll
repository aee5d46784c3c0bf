; ModuleID = 'sources/opencl/calls.cl'
source_filename = "sources/opencl/calls.cl"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@primes = hidden local_unnamed_addr addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4, !dbg !0
@__oclc_ABI_version = weak_odr hidden local_unnamed_addr addrspace(4) constant i32 500

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: write)
define protected amdgpu_kernel void @fill(ptr addrspace(1) nocapture noundef writeonly align 4 %0, i32 noundef %1, i32 noundef %2) local_unnamed_addr #0 !dbg !16 !kernel_arg_addr_space !26 !kernel_arg_access_qual !27 !kernel_arg_type !28 !kernel_arg_base_type !28 !kernel_arg_type_qual !29 !reqd_work_group_size !30 {
    #dbg_value(ptr addrspace(1) %0, !21, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !31)
    #dbg_value(i32 %1, !22, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !31)
    #dbg_value(i32 %2, !23, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !31)
    #dbg_value(i32 0, !24, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !32)
  %4 = icmp sgt i32 %2, 0, !dbg !33
  br i1 %4, label %6, label %5, !dbg !35

5:                                                ; preds = %6, %3
  ret void, !dbg !36

6:                                                ; preds = %3, %6
  %7 = phi i32 [ %12, %6 ], [ 0, %3 ]
    #dbg_value(i32 %7, !24, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !32)
    #dbg_value(i32 %1, !37, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !43)
    #dbg_value(i32 %7, !42, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !43)
  %8 = shl nuw nsw i32 %7, 1, !dbg !45
  %9 = add nsw i32 %8, %1, !dbg !46
  %10 = zext nneg i32 %7 to i64, !dbg !47
  %11 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %10, !dbg !47
  store i32 %9, ptr addrspace(1) %11, align 4, !dbg !48, !tbaa !49
  %12 = add nuw nsw i32 %7, 1, !dbg !53
    #dbg_value(i32 %12, !24, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !32)
  %13 = icmp eq i32 %12, %2, !dbg !33
  br i1 %13, label %5, label %6, !dbg !35, !llvm.loop !54
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: write)
define protected amdgpu_kernel void @fill_both(ptr addrspace(1) nocapture noundef writeonly align 4 %0, ptr addrspace(1) nocapture noundef writeonly align 4 %1, i32 noundef %2) local_unnamed_addr #1 !dbg !57 !kernel_arg_addr_space !64 !kernel_arg_access_qual !27 !kernel_arg_type !65 !kernel_arg_base_type !65 !kernel_arg_type_qual !29 {
    #dbg_value(ptr addrspace(1) %0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !66)
    #dbg_value(ptr addrspace(1) %1, !62, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !66)
    #dbg_value(i32 %2, !63, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !66)
  tail call amdgpu_kernel void @fill(ptr addrspace(1) noundef align 4 %0, i32 noundef 0, i32 noundef %2) #3, !dbg !67
  tail call amdgpu_kernel void @fill(ptr addrspace(1) noundef align 4 %1, i32 noundef 1, i32 noundef %2) #3, !dbg !68
  ret void, !dbg !69
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
define hidden i32 @prime_ramp(i32 noundef %0) local_unnamed_addr #2 !dbg !70 {
    #dbg_value(i32 %0, !74, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !75)
  %2 = and i32 %0, 3, !dbg !76
  %3 = zext nneg i32 %2 to i64, !dbg !77
  %4 = getelementptr inbounds [4 x i32], ptr addrspace(4) @primes, i64 0, i64 %3, !dbg !77
  %5 = load i32, ptr addrspace(4) %4, align 4, !dbg !77, !tbaa !49
    #dbg_value(i32 %5, !37, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !78)
    #dbg_value(i32 %0, !42, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !78)
  %6 = shl nsw i32 %0, 1, !dbg !80
  %7 = add nsw i32 %5, %6, !dbg !81
  ret i32 %7, !dbg !82
}

attributes #0 = { nofree noinline norecurse nosync nounwind memory(argmem: write) "amdgpu-flat-work-group-size"="1,1" "amdgpu-no-agpr" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+dpp,+gfx8-insts,+gfx9-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { nofree norecurse nosync nounwind memory(argmem: write) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-agpr" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+dpp,+gfx8-insts,+gfx9-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) "amdgpu-no-agpr" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="4,10" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+dpp,+gfx8-insts,+gfx9-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #3 = { nounwind "uniform-work-group-size"="true" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!9, !10, !11, !12, !13}
!opencl.ocl.version = !{!14}
!llvm.ident = !{!15}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "primes", scope: !2, file: !3, line: 17, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "Debian clang version 19.1.7 (3~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "sources/opencl/calls.cl", directory: ".", checksumkind: CSK_MD5, checksum: "8bdf86a9626c0bef6089ea08739b9b0d")
!4 = !{!0}
!5 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 128, elements: !7)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !{!8}
!8 = !DISubrange(count: 4)
!9 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!10 = !{i32 7, !"Dwarf Version", i32 5}
!11 = !{i32 2, !"Debug Info Version", i32 3}
!12 = !{i32 1, !"wchar_size", i32 4}
!13 = !{i32 8, !"PIC Level", i32 2}
!14 = !{i32 1, i32 2}
!15 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!16 = distinct !DISubprogram(name: "fill", scope: !3, file: !3, line: 6, type: !17, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !20)
!17 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !18)
!18 = !{null, !19, !6, !6}
!19 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!20 = !{!21, !22, !23, !24}
!21 = !DILocalVariable(name: "out", arg: 1, scope: !16, file: !3, line: 6, type: !19)
!22 = !DILocalVariable(name: "base", arg: 2, scope: !16, file: !3, line: 6, type: !6)
!23 = !DILocalVariable(name: "n", arg: 3, scope: !16, file: !3, line: 6, type: !6)
!24 = !DILocalVariable(name: "i", scope: !25, file: !3, line: 7, type: !6)
!25 = distinct !DILexicalBlock(scope: !16, file: !3, line: 7, column: 3)
!26 = !{i32 1, i32 0, i32 0}
!27 = !{!"none", !"none", !"none"}
!28 = !{!"int*", !"int", !"int"}
!29 = !{!"", !"", !""}
!30 = !{i32 1, i32 1, i32 1}
!31 = !DILocation(line: 0, scope: !16)
!32 = !DILocation(line: 0, scope: !25)
!33 = !DILocation(line: 7, column: 21, scope: !34)
!34 = distinct !DILexicalBlock(scope: !25, file: !3, line: 7, column: 3)
!35 = !DILocation(line: 7, column: 3, scope: !25)
!36 = !DILocation(line: 9, column: 1, scope: !16)
!37 = !DILocalVariable(name: "base", arg: 1, scope: !38, file: !3, line: 3, type: !6)
!38 = distinct !DISubprogram(name: "ramp", scope: !3, file: !3, line: 3, type: !39, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !41)
!39 = !DISubroutineType(types: !40)
!40 = !{!6, !6, !6}
!41 = !{!37, !42}
!42 = !DILocalVariable(name: "i", arg: 2, scope: !38, file: !3, line: 3, type: !6)
!43 = !DILocation(line: 0, scope: !38, inlinedAt: !44)
!44 = distinct !DILocation(line: 8, column: 14, scope: !34)
!45 = !DILocation(line: 3, column: 52, scope: !38, inlinedAt: !44)
!46 = !DILocation(line: 3, column: 48, scope: !38, inlinedAt: !44)
!47 = !DILocation(line: 8, column: 5, scope: !34)
!48 = !DILocation(line: 8, column: 12, scope: !34)
!49 = !{!50, !50, i64 0}
!50 = !{!"int", !51, i64 0}
!51 = !{!"omnipotent char", !52, i64 0}
!52 = !{!"Simple C/C++ TBAA"}
!53 = !DILocation(line: 7, column: 27, scope: !34)
!54 = distinct !{!54, !35, !55, !56}
!55 = !DILocation(line: 8, column: 26, scope: !25)
!56 = !{!"llvm.loop.unroll.disable"}
!57 = distinct !DISubprogram(name: "fill_both", scope: !3, file: !3, line: 11, type: !58, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !60)
!58 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !59)
!59 = !{null, !19, !19, !6}
!60 = !{!61, !62, !63}
!61 = !DILocalVariable(name: "left", arg: 1, scope: !57, file: !3, line: 11, type: !19)
!62 = !DILocalVariable(name: "right", arg: 2, scope: !57, file: !3, line: 11, type: !19)
!63 = !DILocalVariable(name: "n", arg: 3, scope: !57, file: !3, line: 11, type: !6)
!64 = !{i32 1, i32 1, i32 0}
!65 = !{!"int*", !"int*", !"int"}
!66 = !DILocation(line: 0, scope: !57)
!67 = !DILocation(line: 12, column: 3, scope: !57)
!68 = !DILocation(line: 13, column: 3, scope: !57)
!69 = !DILocation(line: 14, column: 1, scope: !57)
!70 = distinct !DISubprogram(name: "prime_ramp", scope: !3, file: !3, line: 19, type: !71, scopeLine: 19, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !73)
!71 = !DISubroutineType(types: !72)
!72 = !{!6, !6}
!73 = !{!74}
!74 = !DILocalVariable(name: "i", arg: 1, scope: !70, file: !3, line: 19, type: !6)
!75 = !DILocation(line: 0, scope: !70)
!76 = !DILocation(line: 19, column: 46, scope: !70)
!77 = !DILocation(line: 19, column: 37, scope: !70)
!78 = !DILocation(line: 0, scope: !38, inlinedAt: !79)
!79 = distinct !DILocation(line: 19, column: 32, scope: !70)
!80 = !DILocation(line: 3, column: 52, scope: !38, inlinedAt: !79)
!81 = !DILocation(line: 3, column: 48, scope: !38, inlinedAt: !79)
!82 = !DILocation(line: 19, column: 25, scope: !70)
