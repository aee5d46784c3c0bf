; Debug info goes down to LLVM 7 and up again. A place that cannot be said becomes unknown.
; RUN: llpost --passes= --verify --dialect llvm-7 %s > %t.ll 2> %t.log
; RUN: llvm-as-7 %t.ll -o /dev/null
; RUN: FileCheck %s < %t.ll
; RUN: grep -c 'warning: llvm-7 cannot say all of the debug info' %t.log | grep -x 1
; RUN: llpost --passes= --dialect llvm-22 %t.ll | llvm-as-22 | llvm-dis-22 | grep -c '#dbg_' | grep -x 4

; CHECK: call void @llvm.dbg.declare(metadata i32* %slot,
; CHECK: call void @llvm.dbg.value(metadata i32 %a, metadata !6, metadata !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value))
; CHECK: call void @llvm.dbg.value(metadata i32 undef, metadata !6, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 16))
; CHECK: store i32 %b, i32* %slot{{$}}
; CHECK: call void @llvm.dbg.value(metadata i32 %b,
define void @f(i32 %a, i32 %b) !dbg !3 {
  %slot = alloca i32
    #dbg_declare(ptr %slot, !5, !DIExpression(), !8)
    #dbg_value(!DIArgList(i32 %a), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_plus_uconst, 1, DW_OP_stack_value), !8)
    #dbg_value(!DIArgList(i32 %a, i32 %b), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 16), !8)
  store i32 %b, ptr %slot, !DIAssignID !9
    #dbg_assign(i32 %b, !6, !DIExpression(), !9, ptr %slot, !DIExpression(), !8)
  ret void
}

; CHECK: !DICompileUnit(language: 43, {{.*}}imports:
; CHECK: !DISubprogram(name: "f", {{.*}}isLocal: false, isDefinition: true, isOptimized: true
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_20, file: !1, emissionKind: FullDebug, nameTableKind: None)
!1 = !DIFile(filename: "f.cpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, type: !4, flags: DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !{!5, !10})
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "slot", scope: !3, type: !7)
!6 = !DILocalVariable(name: "sum", scope: !3, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocation(line: 1, scope: !3, atomGroup: 1, atomRank: 1)
!9 = distinct !DIAssignID()
!10 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !3, entity: !7)
