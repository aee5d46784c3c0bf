; A result that is passed down a chain of calls is as private as the slot at the chain's top.
; RUN: llpost --passes=unwrap-vectors %s | llvm-as-22 | llvm-dis-22 | FileCheck %s

%W = type { <4 x float> }

declare void @barrier()

; CHECK: define internal <4 x float> @private_inner()
define internal void @private_inner(ptr sret(%W) %result) {
  store <4 x float> zeroinitializer, ptr %result
  call void @barrier()
  ret void
}

; CHECK: define internal <4 x float> @private_outer()
define internal void @private_outer(ptr sret(%W) %result) {
  call void @private_inner(ptr sret(%W) %result)
  ret void
}

; Another work item may read the kernel's buffer at the barrier.
; CHECK: define internal void @shared_inner(ptr sret(<4 x float>) %result)
define internal void @shared_inner(ptr sret(%W) %result) {
  store <4 x float> zeroinitializer, ptr %result
  call void @barrier()
  ret void
}

; CHECK: define internal void @shared_outer(ptr sret(<4 x float>) %result)
define internal void @shared_outer(ptr sret(%W) %result) {
  call void @shared_inner(ptr sret(%W) %result)
  ret void
}

define spir_kernel void @kernel(ptr %buffer) {
  %slot = alloca %W
  call void @private_outer(ptr sret(%W) %slot)
  call void @shared_outer(ptr sret(%W) %buffer)
  ret void
}
