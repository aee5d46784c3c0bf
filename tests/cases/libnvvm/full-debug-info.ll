; The older reader crashes on a variant part. And a function that has a variable in memory keeps its frame.
; RUN: llpost --verify %s --dialect nvvm-7 -o %t.bc 2>&1 | grep 'which variant of an enum is active'
; RUN: nvvm-compile %t.bc --arch compute_80 > %t.ptx
; RUN: $PTXAS -arch=sm_80 %t.ptx -o %t.cubin
; RUN: grep -A1 call %t.ptx | grep helper
; RUN: llvm-dis-7 %t.bc -o - | grep 'DW_TAG_union_type, name: "Option"'
target triple = "nvptx64-nvidia-cuda"

define internal void @helper(ptr %out) !dbg !3 {
  %option = alloca i32
    #dbg_declare(ptr %option, !5, !DIExpression(), !6)
  store volatile i32 1, ptr %option, !dbg !6
  store ptr %option, ptr %out, !dbg !6
  ret void, !dbg !6
}

define ptx_kernel void @k(ptr %out) !dbg !7 {
  call void @helper(ptr %out), !dbg !8
  ret void, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.rs", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "helper", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "option", scope: !3, file: !1, line: 2, type: !9)
!6 = !DILocation(line: 2, scope: !3)
!7 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 5, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!8 = !DILocation(line: 6, scope: !7)
!9 = !DICompositeType(tag: DW_TAG_structure_type, name: "Option", file: !1, size: 32, elements: !{!10})
!10 = !DICompositeType(tag: DW_TAG_variant_part, scope: !9, file: !1, size: 32, elements: !{!11}, discriminator: !12)
!11 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !10, baseType: !13, size: 32, extraData: i64 1)
!12 = !DIDerivedType(tag: DW_TAG_member, scope: !9, baseType: !13, size: 32, flags: DIFlagArtificial)
!13 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
