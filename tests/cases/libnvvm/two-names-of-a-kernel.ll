; Each name of a kernel becomes an entry, with the launch bounds.
; RUN: for reader in 7:80 20:100; do
; RUN:   llpost --verify %s --dialect nvvm-${reader%:*} -o %t.bc
; RUN:   nvvm-compile %t.bc --arch compute_${reader#*:} > %t.ptx
; RUN:   grep -E 'visible .entry (first|second)\(' %t.ptx | count 2
; RUN:   grep 'maxntid 64' %t.ptx | count 2
; RUN: done
target triple = "nvptx64-nvidia-cuda"

@second = alias void (ptr), ptr @first

define ptx_kernel void @first(ptr %out) "nvvm.maxntid"="64" {
  store i32 1, ptr %out
  ret void
}
