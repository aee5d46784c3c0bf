; Each way to be a root, and a near miss of each.
; RUN: llpost --passes=dce --keep 'kept_*' %s | llvm-as-22 | llvm-dis-22 > %t.ll
; RUN: not grep dead %t.ll
; RUN: grep -cE '^(define|@[a-z_]+ =)' %t.ll | grep -x 11
; RUN: echo 'kept_*' > %t.list
; RUN: llpost --passes=dce --keep-file %t.list %s | llvm-as-22 | llvm-dis-22 | diff %t.ll -
; RUN: llpost --passes=dce --keep nothing %s 2>&1 > /dev/null | grep 'warning.*`nothing`'
; RUN: not llpost --entry by_numbre %s 2>&1 | grep by_number

module asm "call in_module_asm"

@from_host = externally_initialized global i8 0
@dead_local = internal externally_initialized global i8 0
@device_global = internal global i8 0 "sycl-unique-id"="a"
@dead_hidden = hidden global i8 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @constructor, ptr null }]

define internal cc76 void @by_number() { ret void }
define void @opencl() { ret void }
define void @genx() { ret void }
define void @igc() { ret void }
define void @dead_igc_function() { ret void }
define void @pointer_target() "referenced-indirectly" { ret void }
define void @virtual() "indirectly-callable" { ret void }
define void @in_module_asm() { ret void }
define internal void @constructor() { ret void }
define void @kept_by_name() { ret void }
declare spir_kernel void @dead_declaration()

!opencl.kernels = !{!0}
!genx.kernels = !{!1}
!igc.functions = !{!2, !3}

!0 = !{ptr @opencl}
!1 = !{ptr @genx}
!2 = !{ptr @igc, !{!{!"function_type", i32 0}}}
!3 = !{ptr @dead_igc_function, !{!{!"function_type", i32 2}}}
