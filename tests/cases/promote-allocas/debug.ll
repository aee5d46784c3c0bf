; A variable that lived in a slot follows its values.
; RUN: llpost --passes=promote-allocas %s | llvm-as-14 | llvm-dis-14 | FileCheck %s
; CHECK-LABEL: define i32 @f
; CHECK-NEXT: @llvm.dbg.value(metadata i32 %x, metadata ![[VARIABLE:[0-9]+]]
; CHECK-NEXT: ret i32 %x
; CHECK: ![[VARIABLE]] = !DILocalVariable(name: "x"

declare void @llvm.dbg.declare(metadata, metadata, metadata)

define i32 @f(i32 %x) !dbg !3 {
  %slot = alloca i32
  store i32 %x, i32* %slot
  call void @llvm.dbg.declare(metadata i32* %slot, metadata !4, metadata !DIExpression()), !dbg !5
  %value = load i32, i32* %slot
  ret i32 %value
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 1, scope: !3)
