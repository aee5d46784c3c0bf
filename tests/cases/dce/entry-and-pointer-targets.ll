; With --entry, a function that is only marked as a pointer's target stays if live code calls through a pointer.
; RUN: llpost --passes=dce --entry indirect %s | llvm-as-22 | llvm-dis-22 | grep @pointer_target
; RUN: llpost --passes=dce --entry direct %s | llvm-as-22 | llvm-dis-22 | not grep @pointer_target

define spir_kernel void @direct() { ret void }

define spir_kernel void @indirect(ptr %f) {
  call void %f()
  ret void
}

define void @pointer_target() "referenced-indirectly" { ret void }
