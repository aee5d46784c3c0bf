; `why` names each mark, and a near miss of each is dead.
; RUN: llpost --entry k %s 2> %t.err | not grep dead
; RUN: grep 'warning.*`numbered` has the unknown calling convention `cc 900`' %t.err
; RUN: llpost why --entry k --top 0 --mangled '*' %s 2> /dev/null | FileCheck %s
; RUN: llpost --entry vertex %s 2> /dev/null | grep 'define amdgpu_vs void @vertex'
; CHECK-DAG: root: section ("llvm_offload_entries") entry
; CHECK-DAG: root: section ("plugins") plugin
; CHECK-DAG: root: host variable (protected) looked_up
; CHECK-DAG: root: host variable (texture) picture
; CHECK-DAG: root: host variable (omp_offload.info) mapped
; CHECK-DAG: root: host variable (named __llvm_profile_*) __llvm_profile_filename
; CHECK-DAG: root: runtime kernel (named nvptx$device$fini) nvptx$device$fini
; CHECK-DAG: root: shader (named __continuation_callable__*) __continuation_callable__next
; CHECK-DAG: root: unknown convention (cc 900) numbered
; CHECK-DAG: root: listed (dx.entryPoints) patch_constants

@entry = internal constant i8 0, section "llvm_offload_entries"
@looked_up = linkonce_odr protected global i8 0
@__ocmltbl_dead = linkonce_odr protected constant i8 0
@picture = internal global i64 0
@mapped = hidden global i8 0
@__llvm_profile_filename = hidden constant i8 0
@dead_data = global i8 0, section ".data.rel.ro"

define ptx_kernel void @k() { ret void }
define ptx_kernel void @"nvptx$device$fini"() { ret void }
define void @plugin() section "plugins" { ret void }
define void @dead_code() section ".text.startup" { ret void }
define void @__continuation_callable__next() { ret void }
define void @__miss__dead() { ret void }
define amdgpu_vs void @vertex() { ret void }
define cc 89 void @dead_pixel() { ret void }
define cc 900 void @numbered() { ret void }
define cc 8 void @dead_fast() { ret void }
define new_result_attribute i8 @dead_result() { ret i8 0 }
define void @hull() { ret void }
define void @patch_constants() { ret void }

!nvvm.annotations = !{!0}
!omp_offload.info = !{!1}
!dx.entryPoints = !{!2}

!0 = !{ptr @picture, !"texture", i32 1}
!1 = !{i32 1, !"mapped", i32 0, i32 0}
!2 = !{ptr @hull, !"hull", !3}
!3 = !{ptr @patch_constants}
