; A call that becomes direct needs a location, and the new declaration passes its arguments as the call does.
; RUN: llpost --passes=lower-invoke-simd %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; CHECK-DAG: declare void @__builtin_invoke_simd_direct(ptr, i8 signext)
; CHECK-DAG: call void @target(i8 signext %x), !dbg

declare void @__builtin_invoke_simd(ptr, ptr, i8 signext)

define spir_kernel void @kernel() {
  call void @__builtin_invoke_simd(ptr @helper, ptr @target, i8 signext 1)
  ret void
}

define linkonce_odr void @helper(ptr %f, i8 signext %x) !dbg !4 {
  call void %f(i8 signext %x)
  ret void
}

define void @target(i8 signext %x) !dbg !5 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "simd.cpp", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = distinct !DISubprogram(name: "helper", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "target", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
