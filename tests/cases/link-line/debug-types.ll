; Debug types with one identifier are one type, and a definition completes a declaration, whichever comes first.
; RUN: split-file %s %t && cd %t
; RUN: llpost link declared.ll first.ll second.ll | tee linked.ll | llvm-as-22 -o /dev/null
; RUN: FileCheck %s < linked.ll
; RUN: grep -c 'DICompositeType\|DW_TAG_member' linked.ll | grep -x 2
; RUN: llpost link first.ll declared.ll | grep -c DICompositeType | grep -x 1
; RUN: grep -c DW_TAG_pointer_type linked.ll | grep -x 1
; CHECK-DAG: DICompositeType({{.*}} size: 64, elements
; CHECK-DAG: DW_TAG_member

; Two definitions of different sizes are not one type.
; RUN: llpost link first.ll larger.ll | tee linked.ll | llvm-as-22 -o /dev/null
; RUN: grep -c DICompositeType linked.ll | grep -x 2

; Debug info tells the sources apart where nothing else does.
; RUN: llvm-link-22 first.ll second.ll | llpost split --by source -o images && ls images/first_hip-* images/second_hip-*

;--- declared.ll
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @declared() !dbg !4 { ret void }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "declared.hip", directory: "/src")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "declared", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !6)
!6 = !{null, !7}
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!8 = !DICompositeType(tag: DW_TAG_structure_type, name: "Cell", file: !1, flags: DIFlagFwdDecl, identifier: "_ZTS4Cell")
;--- first.ll
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @first() !dbg !4 { ret void }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "first.hip", directory: "/src")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "first", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !6)
!6 = !{null, !7}
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!8 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Cell", file: !1, size: 64, elements: !9, identifier: "_ZTS4Cell")
!9 = !{!10}
!10 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !8, file: !1, baseType: !7, size: 64)
;--- second.ll
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @second() !dbg !4 { ret void }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "second.hip", directory: "/src")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "second", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !6)
!6 = !{null, !7}
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!8 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Cell", file: !1, size: 64, elements: !9, identifier: "_ZTS4Cell")
!9 = !{!10}
!10 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !8, file: !1, baseType: !7, size: 64)
;--- larger.ll
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @larger() !dbg !4 { ret void }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "larger.hip", directory: "/src")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "larger", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !6)
!6 = !{null, !7}
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!8 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Cell", file: !1, size: 128, elements: !9, identifier: "_ZTS4Cell")
!9 = !{!10}
!10 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !8, file: !1, baseType: !7, size: 64)
