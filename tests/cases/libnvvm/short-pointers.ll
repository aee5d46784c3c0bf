; Of the short pointers that Triton's data layout has, libNVVM takes only those to shared memory. With p4 and p5 too, 12.9
; writes PTX that ptxas refuses for any stack array, and 13.5 refuses the layout. Both must give PTX that assembles.
; RUN: llpost %s --dialect nvvm-7 -o %t.7.bc
; RUN: nvvm-compile %t.7.bc --arch compute_80 > %t.ptx
; RUN: $PTXAS -arch=sm_80 %t.ptx -o %t.cubin
; RUN: llpost %s --dialect nvvm-20 -o %t.20.bc
; RUN: LIBNVVM=$LIBNVVM_13 nvvm-compile %t.20.bc --arch compute_100 | grep -F '.entry k('
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %array = alloca [8 x i32]
  %place = getelementptr i32, ptr %array, i32 %i
  store volatile i32 1, ptr %place
  %first = load volatile i32, ptr %array
  store i32 %first, ptr addrspace(1) %out
  ret void
}
