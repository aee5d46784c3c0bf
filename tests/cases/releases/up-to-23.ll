; What LLVM 23 spells otherwise, refuses, or takes for a stronger promise.
; RUN: llvm-as-22 %s -o %t.bc
; RUN: llpost --passes= --dialect llvm-23 %t.bc | tee %t.ll | llvm-as-23 -o /dev/null
; RUN: FileCheck %s < %t.ll
; CHECK-NOT: llvm.nvvm.shfl
; CHECK: declare void @touches_state(){{( #[0-9]+)?$}}
; CHECK: fpext half
; CHECK: call void @llvm.assume(i1 true){{$}}
; CHECK: call void @kernel_{{.*}}()
; CHECK-NOT: inaccessiblemem: read)
; CHECK: "uniform-work-group-size" }
; RUN: llpost --passes= --dialect llvm-22 %t.ll | grep -F '"uniform-work-group-size"="true"'
target triple = "aarch64-unknown-linux-gnu"

declare float @llvm.nvvm.shfl.sync.down.f32(float, i32, i32, i32)
declare void @touches_state() memory(inaccessiblemem: read)

define float @f(i16 %bits, ptr %p) "uniform-work-group-size"="true" {
  %wide = call float @llvm.convert.from.fp16.f32(i16 %bits)
  call void @llvm.assume(i1 true) [ "nofree"(ptr %p) ]
  call ptx_kernel void @kernel()
  ret float %wide
}

define ptx_kernel void @kernel() !dbg !3 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "without_a_type", spFlags: DISPFlagDefinition, unit: !0)
