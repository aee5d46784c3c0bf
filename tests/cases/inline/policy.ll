; Which calls are inlined, and why a wanted one is not.
; RUN: llpost --passes=inline --report %t %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; RUN: FileCheck %s --check-prefix=REPORT < %t
; REPORT-DAG: in kernel: it is recursive
; REPORT-DAG: in kernel: a later link may replace it
; REPORT-DAG: in kernel: its caller has other floating-point rules
; REPORT-DAG: in kernel: its caller lacks its processor or its features
; REPORT-DAG: in kernel: it allocates stack space as it runs

target triple = "amdgcn-amd-amdhsa"

declare void @mark(i32)
declare void @barrier() convergent

; CHECK-LABEL: define amdgpu_kernel void @kernel()
; CHECK-SAME: #[[KERNEL:[0-9]+]]
; CHECK-NEXT: @mark(i32 1)
; CHECK-NEXT: @mark(i32 2)
; CHECK-NEXT: @mark(i32 2)
; CHECK-NEXT: @barrier()
; CHECK-NEXT: @exported()
; CHECK-NEXT: @never()
; CHECK-NEXT: @small()
; CHECK-NEXT: @recursive()
; CHECK-NEXT: @replaceable()
; CHECK-NEXT: @flushing()
; CHECK-NEXT: @newer()
; CHECK-NEXT: @dynamic(i32 4)
define amdgpu_kernel void @kernel() "target-cpu"="gfx900" {
  call void @always()
  call void @small()
  call void @small()
  call void @once()
  call void @exported()
  call void @never()
  call void @small() noinline
  call void @recursive()
  call void @replaceable()
  call void @flushing()
  call void @newer()
  call void @dynamic(i32 4)
  ret void
}

; CHECK-LABEL: define amdgpu_kernel void @unoptimized()
; CHECK-NEXT: @mark(i32 1)
; CHECK-NEXT: @small()
define amdgpu_kernel void @unoptimized() noinline optnone {
  call void @always()
  call void @small()
  ret void
}

; CHECK-NOT: @once
; CHECK: attributes #[[KERNEL]] = { convergent
define void @always() alwaysinline { call void @mark(i32 1)  ret void }
define linkonce_odr void @small() { call void @mark(i32 2)  ret void }
define internal void @once() convergent { call void @barrier()  ret void }
define void @exported() { ret void }
define internal void @never() noinline { ret void }
define internal void @recursive() alwaysinline { call void @recursive()  ret void }
define weak void @replaceable() alwaysinline { ret void }
define internal void @flushing() "denormal-fp-math-f32"="preserve-sign,preserve-sign" { ret void }
define internal void @newer() "target-features"="+gfx11-insts" { ret void }
define internal void @dynamic(i32 %count) { %slots = alloca i8, i32 %count, addrspace(5)  ret void }
