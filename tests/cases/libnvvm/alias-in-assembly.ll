; PTX has no alias of a variable. If inline assembly names a local alias, the variable takes that name.
; RUN: llpost %s --dialect nvvm-7 -o %t.bc
; RUN: nvvm-compile %t.bc --arch compute_80 | FileCheck %s
; CHECK: .global .align 4 .u32 second_name
; CHECK: ld.global.u32 {{.*}}, [second_name];

; Assembly that is dead asks for no name, even if it has been read.
; RUN: llpost %s --verify --dialect nvvm-7 -o %t.bc

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@counter = internal addrspace(1) global i32 0, align 4
@second_name = internal alias i32, ptr addrspace(1) @counter

define ptx_kernel void @k(ptr %out, i32 %x) {
  store volatile i32 %x, ptr addrspace(1) @counter
  %value = call i32 asm sideeffect "ld.global.u32 $0, [second_name];", "=r"()
  store i32 %value, ptr %out
  ret void
}

define internal void @dead() {
  call void asm sideeffect "prefetch.global.L1 [counter];", ""()
  ret void
}
