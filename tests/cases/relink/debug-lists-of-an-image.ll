; An image's compile unit lists its own variables, local types and imports, and what belongs to no function.
; RUN: llpost split %s -o %t.d
; RUN: cat %t.d/first-*.ll | llvm-as-22 | llvm-dis-22 | FileCheck %s --implicit-check-not=second
; RUN: cat %t.d/bare-*.ll | llvm-as-22 | llvm-dis-22 | FileCheck %s --check-prefix=BARE --implicit-check-not=tile
; CHECK-DAG: name: "first_tile"
; CHECK-DAG: name: "first_colour"
; CHECK-DAG: name: "limit"
; BARE: name: "limit"

@first_tile = internal addrspace(3) global i32 undef, !dbg !10
@second_tile = internal addrspace(3) global i32 undef, !dbg !20

define ptx_kernel void @first() !dbg !12 {
  store i32 0, ptr addrspace(3) @first_tile
  ret void
}

define ptx_kernel void @second() !dbg !22 {
  store i32 0, ptr addrspace(3) @second_tile
  ret void
}

define ptx_kernel void @bare() !dbg !40 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug, enums: !5, globals: !6)
!1 = !DIFile(filename: "a.cu", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !{!13, !23}
!6 = !{!10, !20, !30}
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "first_tile", scope: !12, type: !4, isLocal: true, isDefinition: true)
!12 = distinct !DISubprogram(name: "first", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!13 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "first_colour", scope: !12, size: 32)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "second_tile", scope: !22, type: !4, isLocal: true, isDefinition: true)
!22 = distinct !DISubprogram(name: "second", file: !1, line: 2, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!23 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "second_colour", scope: !22, size: 32)
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression(DW_OP_constu, 7, DW_OP_stack_value))
!31 = distinct !DIGlobalVariable(name: "limit", scope: !0, type: !4, isLocal: true, isDefinition: true)
!40 = distinct !DISubprogram(name: "bare", file: !1, line: 3, type: !3, spFlags: DISPFlagDefinition, unit: !0)
